//! The teacher: which tables to solve or read, and the examples that they give.

pub mod chips;
mod domain;
mod encode;
mod given;
mod numbers;
mod rows;
mod rung;
mod scan;
mod table;
mod tally;
mod teacher;
mod windows;

pub use domain::Domain;
pub use given::{GivenRows, GivenTable};
pub use numbers::outlying;
pub use scan::{collect_tally, winners};
pub use table::{Counterexamples, SolvedTable};
pub use tally::{CheckTally, least_priority};
pub use teacher::{Checked, Teacher};
pub use windows::Windows;
