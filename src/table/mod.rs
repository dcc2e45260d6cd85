//! Solved positions as rows: from a fresh solve or a file, in batches, and out as CSV.

mod batch;
mod folder;
mod read;
mod rows;
mod selection;
mod sink;
mod source;
mod summary;
mod write;

pub use batch::{Batch, Batcher, MAX_LANES};
pub use read::{Coverage, Given, Queries, Query, TableFile};
pub use selection::Selection;
pub use sink::{Chunk, Sink};
pub use source::{Needs, Source};
pub use write::Tabulation;
