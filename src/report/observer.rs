//! How a report tells of its progress.

use std::path::Path;

use crate::error::Result;

/// Hears what a report is doing.
pub trait Observer {
    /// A step begins, and lasts until the result is dropped. That is told each share that is done.
    fn progress(&self, doing: &str) -> Box<dyn Fn(f64) + Sync>;

    fn wrote(&self, path: &Path) -> Result<()>;
}
