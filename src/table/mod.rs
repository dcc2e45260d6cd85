//! Solved positions as rows: from a fresh solve or a file, in batches, and out as CSV.

mod filter;
mod folder;
mod header;
mod kept;
mod manifest;
mod read;
mod rows;
mod selection;
mod sink;
mod source;
mod summary;
mod write;

pub use filter::Filter;
pub use header::Header;
pub use kept::Kept;
pub use read::{
    BUFFER, Coverage, Labels, PlainText, TableFile, TableFormat, TableInput, game_of, integer,
    unreadable, unwrapped,
};
pub use selection::{Needs, Selection};
pub use sink::{Chunk, Sink};
pub use source::Source;
pub use write::Tabulation;
