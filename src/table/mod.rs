//! Solved positions as rows: from a fresh solve or a file, in batches, and out as CSV.

mod batch;
mod read;
mod selection;
mod source;

pub use batch::{Batch, Batcher};
pub use read::{Coverage, TableFile};
pub use selection::Selection;
pub use source::{Needs, Source};
