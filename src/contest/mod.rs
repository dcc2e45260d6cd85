//! Contest problems: their input read and written, their answers, and cases within their limits.
//!
//! A [`Problem`] is a game with a statement, and its [`Space`] is every [`Case`] that the statement
//! allows. [`SmallCases`] lists the least of them, a [`Sampler`] draws large ones, and the [`Truth`]
//! answers both.

mod aim;
mod answer;
mod case;
mod draft;
mod fairness;
mod folder;
mod inputs;
mod items;
mod limits;
mod problem;
mod quantity;
mod read;
mod reader;
mod shrink;
mod small;
mod space;
mod suite;
mod truth;
mod write;

pub use aim::Sampler;
pub use answer::Answer;
pub use case::Case;
pub use fairness::Fairness;
pub use folder::TestFolder;
pub use problem::Problem;
pub use read::read_cases;
pub use shrink::shrink;
pub use small::SmallCases;
pub use space::{Extent, Space};
pub use suite::{TestFile, TestKind, test_files};
pub use truth::{Basis, SolvedCase, Truth};
