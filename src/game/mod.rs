//! From a game file to a checked game, and from a game in one setting to its legal moves.

mod arena;
mod batch;
mod bounds;
pub mod catalogue;
mod chips;
mod code;
mod compile;
mod definition;
mod file;
mod generator;
mod graph6;
mod horizon;
mod names;
mod notation;
mod param_values;
mod referee;
mod roots;
mod setting;
mod start;
mod sweep;
mod traits;
pub mod wiring;

pub use arena::Arena;
pub use batch::{ABSENT, Batch, BatchBuffer, IN_DOUBT, MAX_LANES, SCORE_IN_DOUBT, UNKNOWN};
pub use chips::{Map, REMOVED, Ray};
pub use definition::{
    Action, Assignment, Capturing, Chip, End, Figure, Game, Given, MapMark, Meeting, Param, Slide,
    Variable, Winner,
};
#[cfg(test)]
pub use file::FIGURE_KEYS;
pub use file::{Cases, Contest, Limit, Total};
pub use generator::{Edge, MoveGenerator};
pub use notation::Label;
pub use param_values::read_json;
#[cfg(any(test, fuzzing))]
pub(crate) use param_values::{read_graphs, read_json_values};
pub use referee::{Ending, Referee};
pub use setting::{Common, Setting};
pub use sweep::{Sweep, describe_settings};
