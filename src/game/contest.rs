//! A contest problem's format and limits, as `[contest]` gives them.

use crate::formula::{Formula, Var};

/// The default says nothing.
#[derive(Debug, Clone, Default)]
pub struct Contest {
    /// One case, line by line.
    pub line: Option<Vec<Vec<Formula>>>,
    pub cases: Cases,
    pub header: Vec<Vec<Formula>>,
    pub last: Option<String>,
    /// The lists that are written as one word, each with its letters for 0, 1 and so on.
    pub letters: Vec<(Var, Vec<char>)>,
    /// By outcome. A game without draws needs only two.
    pub words: Option<Vec<String>>,
    pub answer: Option<Vec<Formula>>,
    pub limits: Vec<Limit>,
    pub valid: Option<Formula>,
    pub max_cases: Option<usize>,
    pub totals: Vec<Total>,
}

impl Contest {
    /// The most cases in one run of any problem.
    pub const MAX_CASES: usize = 10_000_000;
}

/// How a program knows the number of its cases.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Cases {
    /// A count comes first
    #[default]
    Count,
    /// One case in each run
    Single,
    /// Cases up to the end of the input, or to a closing line
    Eof,
}

/// The range of a number, or of each item of a list.
#[derive(Debug, Clone)]
pub struct Limit {
    pub subject: Formula,
    pub ends: [Formula; 2],
}

/// The most that a formula may sum to over the cases of a run.
#[derive(Debug, Clone)]
pub struct Total {
    pub term: Formula,
    pub most: i64,
}
