//! Contest problems: their input read and written, their answers, and cases within their limits.
//!
//! Each module uses only those before it: `case`, `problem`, `answer`, `write`, `inputs`, `read`,
//! `space`, `truth`, `fairness`, `small`, `aim`, `shrink`, `suite`, `folder`.

mod aim;
mod answer;
mod case;
mod fairness;
mod folder;
mod inputs;
mod problem;
mod read;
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
