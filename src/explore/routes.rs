//! What answers each kind of request.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::job::{Answered, Handler, PageJob};
use super::{download, games, guess, map, position};
use crate::error::Error;

pub fn handler(name: &str) -> Option<Handler> {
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
    answer: fn(&PageJob, &Request) -> Answered<Reply>,
    job: &PageJob,
    body: &[u8],
) -> Answered<Json> {
    let garbled =
        |cause| Error::new(format!("this request makes no sense ({cause}); reload the page"));
    let request = serde_json::from_slice(body).map_err(garbled)?;
    Ok(serde_json::to_value(answer(job, &request)?).map_err(garbled)?)
}
