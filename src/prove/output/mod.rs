//! A result in words, as JSON and as SMT-LIB files. None of them tells which SMT solver was asked
//! or how long it took.

mod json;
mod listing;
mod smt_files;
mod words;

pub use smt_files::SMT_FILE_MARK;
