//! The server behind `chiplab explore`. The page holds all the state and sends it with each
//! request; the server only remembers the last table and the last plot, to answer faster.

mod command;
mod download;
mod games;
mod guess;
mod http;
mod job;
mod map;
mod position;
mod shelf;
mod view;
mod walk;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

pub use games::Library;
pub use http::Server;
pub use view::View;

use crate::error::Error;
use crate::solve::Solver;
use job::{Answered, Errand};
use shelf::Shelf;

pub struct Workbench {
    library: Library,
    shelf: Shelf,
    solver: Solver,
    /// For each request; 0 for all cores.
    threads: usize,
}

/// Answers the JSON of one kind of request.
type Handler = fn(&Errand, &[u8]) -> Answered<Json>;

impl Workbench {
    pub fn new(library: Library, solver: Solver, threads: usize) -> Workbench {
        Workbench { library, shelf: Shelf::default(), solver, threads }
    }
}

fn handler(name: &str) -> Option<Handler> {
    Some(match name {
        "start" => |job, body| call(games::start, job, body),
        "game" => |job, body| call(games::describe, job, body),
        "map" => |job, body| call(map::draw, job, body),
        "tile" => |job, body| call(map::contents, job, body),
        "examples" => |job, body| call(map::examples, job, body),
        "position" => |job, body| call(position::describe, job, body),
        "check" => |job, body| call(guess::check, job, body),
        "prove" => |job, body| call(guess::prove, job, body),
        "discover" => |job, body| call(guess::discover, job, body),
        "download" => |job, body| call(download::send, job, body),
        _ => return None,
    })
}

fn call<Request: DeserializeOwned, Reply: Serialize>(
    answer: fn(&Errand, &Request) -> Answered<Reply>,
    job: &Errand,
    body: &[u8],
) -> Answered<Json> {
    let garbled =
        |cause| Error::new(format!("this request makes no sense ({cause}); reload the page"));
    let request = serde_json::from_slice(body).map_err(garbled)?;
    Ok(serde_json::to_value(answer(job, &request)?).map_err(garbled)?)
}
