//! The cases and the runs that a problem's statement allows.

use super::case::{MAX_NUMBERS, for_each_number};
use super::{Case, Problem};
use crate::error::Result;
use crate::formula::Formula;
use crate::game::{Limit, Total};

/// Why the statement rules a case out.
pub(super) enum Breach<'p> {
    Limit { limit: &'p Limit, value: i64, low: i64, high: i64 },
    Invalid(&'p Formula),
    Total(&'p Total),
    Closing,
}

/// A run that is being filled.
pub(super) struct OpenRun<'p> {
    problem: &'p Problem,
    cases: usize,
    numbers: usize,
    /// By total.
    sums: Vec<i64>,
    header: String,
}

impl Problem {
    /// Whether a legal position keeps every promise of the statement.
    pub fn admits(&self, case: &Case) -> Result<bool> {
        Ok(self.breach(case)?.is_none())
    }

    pub(super) fn breach(&self, case: &Case) -> Result<Option<Breach<'_>>> {
        let contest = &self.contest;
        for limit in &contest.limits {
            let low = case.number(&limit.ends[0])?;
            let high = case.number(&limit.ends[1])?;
            let mut outside = None;
            for_each_number(&case.datum(&limit.subject)?, &mut |value| {
                outside = outside.or((value < low || value > high).then_some(value));
            });
            if let Some(value) = outside {
                return Ok(Some(Breach::Limit { limit, value, low, high }));
            }
        }
        if let Some(valid) = &contest.valid
            && case.number(valid)? == 0
        {
            return Ok(Some(Breach::Invalid(valid)));
        }
        for total in &contest.totals {
            if case.number(&total.term)? > total.most {
                return Ok(Some(Breach::Total(total)));
            }
        }
        Ok(self.looks_like_closing_line(case)?.then_some(Breach::Closing))
    }

    /// The largest part of any of the totals that the case takes.
    pub(super) fn share(&self, case: &Case) -> f64 {
        let share = |total: &Total| {
            case.number(&total.term).map_or(0.0, |value| value as f64 / total.most.max(1) as f64)
        };
        self.contest.totals.iter().map(share).fold(0.0, f64::max)
    }

    /// Adds a case to the `sums` of a run, by total, up to the first total that it passes. Gives
    /// the place of that.
    pub(super) fn add_to_totals(&self, case: &Case, sums: &mut [i64]) -> Result<Option<usize>> {
        for (at, (sum, total)) in sums.iter_mut().zip(&self.contest.totals).enumerate() {
            *sum = sum.saturating_add(case.number(&total.term)?);
            if *sum > total.most {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    /// How many cases from the front make one run; at least one.
    pub fn run_length<'c>(&self, cases: impl IntoIterator<Item = &'c Case>) -> Result<usize> {
        let mut run = OpenRun::new(self);
        for case in cases {
            if !run.accepts(case)? {
                break;
            }
        }
        Ok(run.cases.max(1))
    }
}

impl<'p> OpenRun<'p> {
    pub fn new(problem: &'p Problem) -> Self {
        let sums = vec![0; problem.contest.totals.len()];
        Self { problem, cases: 0, numbers: 0, sums, header: String::new() }
    }

    pub fn is_full(&self) -> bool {
        self.cases == self.problem.cases_per_run()
    }

    /// Adds the case if there is room for it.
    pub fn accepts(&mut self, case: &Case) -> Result<bool> {
        let problem = self.problem;
        let header = problem.header(case)?;
        // The count that was asked for is kept to, unless lists make the input vast.
        let numbers = self.numbers + if problem.game.is_all_numbers() { 0 } else { case.width() };
        if self.is_full() || self.cases > 0 && (header != self.header || numbers > MAX_NUMBERS) {
            return Ok(false);
        }
        let mut sums = self.sums.clone();
        if problem.add_to_totals(case, &mut sums)?.is_some() {
            return Ok(false);
        }
        *self = Self { problem, cases: self.cases + 1, numbers, sums, header };
        Ok(true)
    }
}

impl std::fmt::Display for Breach<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Breach::Limit { limit, value, low, high } => {
                write!(f, "`{}` has {value}, outside its limit of {low}..{high}", limit.subject)
            }
            Breach::Invalid(valid) => write!(f, "`valid` does not hold: {valid}"),
            Breach::Total(total) => {
                write!(f, "`{}` alone passes its total of {}", total.term, total.most)
            }
            Breach::Closing => f.write_str("it reads as the closing line"),
        }
    }
}
