//! The oracle: which tables to solve or read, and the examples that they give.

mod domain;
mod encode;
mod errata;
mod given;
mod numbers;
mod rows;
mod rung;
mod scan;
mod table;
mod teacher;
mod windows;

pub use domain::Domain;
pub use encode::{encode, term_values};
pub use errata::{Errata, least_priority};
pub use given::{GivenRows, GivenTable};
pub use numbers::{greatest_constant, outlying};
pub use scan::{collect_errata, winners};
pub use table::{Counterexamples, SolvedTable};
pub use teacher::{Checked, Teacher};
pub use windows::Windows;
