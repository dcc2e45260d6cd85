//! Questions about single positions: how they are asked, their values, their moves, and best play.

mod cache;
mod input;
mod json;
mod named;
mod narrate;
mod oracle;
mod play;
mod question;

pub use cache::TableCache;
pub use input::{InputSource, Queries};
pub use json::AnswerJson;
pub use oracle::Oracle;
pub use play::{Choice, Finish, Play};
pub use question::{Presets, Question, with_named_values};
