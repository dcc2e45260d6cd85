//! A game's report: its table, the verdicts on its rule, and a page that shows them with its figures.

mod draft;
mod folder;
mod gallery;
mod ledger;
mod markdown;
mod observer;
mod page;
mod pipeline;
mod proof;
pub mod table;

pub use folder::Root;
pub use observer::Observer;
pub use page::Page;
pub use pipeline::{FigurePlan, ProofPlan, ProofTime, Published, ReportPlan, RulePlan, in_figure};
