//! Reads tables from anywhere: other programs, spreadsheets, data frames, printed grids.
//!
//! ```text
//!   input -> records -> opening -> columns -> row -> validator -> depths -> batches
//!         -> grid ------------------^                  \-> settings -> coverage
//! ```

mod allowance;
mod batches;
mod columns;
mod coverage;
mod depths;
mod fields;
mod file;
mod format;
mod grid;
mod input;
mod opening;
mod placement;
mod plain_text;
mod records;
mod roles;
mod row;
mod scan;
mod settings;
mod validator;
mod without_game;
mod words;

pub use coverage::Coverage;
pub use fields::{integer, unwrapped};
pub use file::TableFile;
pub use format::{Labels, TableFormat};
pub use input::TableInput;
pub use plain_text::{BUFFER, PlainText, unreadable};
pub use without_game::game_of;
