//! Reads tables from anywhere: other programs, spreadsheets, data frames, printed grids.
//!
//! ```text
//!   input -> lines -> columns -> row -> intake -> depths -> pending -> batches
//!         -> grid  ------^                 \-> census -> survey -> coverage
//! ```

mod alone;
mod census;
mod columns;
mod coverage;
mod depths;
mod fields;
mod file;
mod format;
mod grid;
mod input;
mod intake;
mod lines;
mod pending;
mod placement;
mod plain_text;
mod roles;
mod row;
mod scan;
mod survey;
mod words;

pub use alone::game_of;
pub use coverage::Coverage;
pub use fields::{integer, unwrapped};
pub use file::TableFile;
pub use format::{Labels, TableFormat};
pub use input::TableInput;
pub use plain_text::{BUFFER, PlainText, unreadable};
use words::Words;
