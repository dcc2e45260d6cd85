//! Checks a contest program. It is blamed only for what repeats, and for what some program could
//! have passed.

mod ask;
mod check;
mod command;
mod exam;
mod grade;
mod json;
mod reduce;
mod retry;
mod tester;
mod words;

pub use ask::Program;
pub use check::screen_rule;
pub use exam::{Exam, LargeCases, SmallSource};
