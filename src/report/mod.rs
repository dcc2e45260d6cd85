//! A game's report: its table, the verdicts on its rule, and a page that shows them with its figures.

mod folder;
mod gallery;
mod ledger;
mod markdown;
mod page;
mod pipeline;
mod proof;
pub mod table;

use std::path::Path;

pub use folder::Root;
pub use page::Page;
pub use pipeline::{FigurePlan, ProofPlan, ProofTime, Published, ReportPlan, RulePlan, in_figure};

use crate::error::Result;

/// Hears what a report is doing.
pub trait Observer {
    /// A step begins, and lasts until the result is dropped. That is told each share that is done.
    fn progress(&self, doing: &str) -> Box<dyn Fn(f64) + Sync>;

    fn wrote(&self, path: &Path) -> Result<()>;
}
