//! From a game file to a checked game, and from a game in one setting to its legal moves.
//!
//! A [`Game`] is what the file says, and with a [`Setting`] it makes an [`Arena`]. There a
//! [`Referee`] judges one position and a [`MoveGenerator`] lists its moves; [`wiring`] says the same
//! for many at once.

mod arena;
mod batch;
mod bounds;
pub mod catalogue;
mod chips;
mod code;
mod common;
mod compile;
mod contest;
mod definition;
mod describe;
mod file;
mod generator;
mod graph6;
mod horizon;
mod label;
mod names;
mod notation;
mod param_values;
mod playing;
mod referee;
mod roots;
mod setting;
mod setup;
mod start;
mod sweep;
mod traits;
mod values;
pub mod wiring;

pub use arena::Arena;
pub use batch::{
    ABSENT, Batch, BatchBuffer, IN_DOUBT, MAX_LANES, SCORE_IN_DOUBT, UNKNOWN, VisitBatch,
};
pub use chips::{Map, Ray};
pub use common::Common;
pub use contest::{Cases, Contest, Limit, Total};
pub use definition::{
    Action, Assignment, Capturing, Chip, End, Figure, Game, Given, MapMark, Meeting, Param, Slide,
    Variable, Winner,
};
pub use describe::describe_settings;
#[cfg(test)]
pub use file::FIGURE_KEYS;
pub use generator::{Edge, MoveGenerator};
pub use label::Label;
pub use param_values::read_json;
#[cfg(any(test, fuzzing))]
pub(crate) use param_values::{read_graphs, read_json_values};
pub use referee::{Ending, Referee};
pub use setting::Setting;
pub use setup::MAX_COLUMNS;
pub use sweep::Sweep;
