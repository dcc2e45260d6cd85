//! The server behind `chiplab explore`. The page holds all the state and sends it with each
//! request; the server only remembers the last table and the last plot, to answer faster.

mod command;
mod download;
mod games;
mod guess;
mod http;
mod job;
mod library;
mod map;
mod play;
mod position;
mod routes;
mod solving;
mod spot;
mod view;
mod workbench;

pub use http::Server;
pub use library::Library;
pub use view::View;
pub use workbench::Workbench;
