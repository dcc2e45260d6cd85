//! From a run that went wrong to the smallest input that shows it.

use std::time::{Duration, Instant};

use super::ask::{Failure, Program, Question, Reply};
use crate::error::Result;

/// Narrowing may take this many times the time limit of a run, and at least [`LEAST_BUDGET`].
const BUDGET_IN_TIMEOUTS: u32 = 4;
const LEAST_BUDGET: Duration = Duration::from_secs(20);
/// A trial counts as hanging after this, plus five times the slowest that has ended.
const LEAST_PATIENCE: Duration = Duration::from_millis(250);
/// The most trials that leave lines out of the middle of an input.
const MOST_CUTS: usize = 200;

/// An input that shows a program's fault.
pub struct Exhibit {
    /// Ready to be pasted.
    pub input: String,
    /// The positions in it; more than one if the fault shows only in a batch.
    pub lines: usize,
    /// The position that is to blame, as far as can be told.
    pub culprit: Question,
    /// `None` for a wrong answer.
    pub failure: Option<Failure>,
    /// Whether the fault showed again when it was looked for.
    pub is_repeatable: bool,
}

pub struct Narrower<'p> {
    program: &'p Program,
    deadline: Instant,
    slowest: Option<Duration>,
    /// The last input that showed the fault, with the failure if it was one.
    shown: Option<(Vec<Question>, Option<Failure>)>,
}

impl<'p> Narrower<'p> {
    pub fn new(program: &'p Program) -> Self {
        let budget = (program.timeout * BUDGET_IN_TIMEOUTS).max(LEAST_BUDGET);
        Self { program, deadline: Instant::now() + budget, slowest: None, shown: None }
    }

    /// For a run that gave no valid answers.
    pub fn failure(mut self, run: &[Question], failure: Failure) -> Result<Exhibit> {
        if run.len() == 1 {
            return self.exhibit(run, 0, Some(failure), true);
        }
        let fails = |_: &[Question], reply: &Reply| reply.is_err();
        let length = least(run.len(), |length| self.shows(&run[..length], fails))?;
        self.drop_context(run[..length].to_vec(), fails)?;
        // A trial with little patience proves no hang, and the whole run may never have been retried.
        let (lines, found) = self.shown.take().unwrap_or((run.to_vec(), None));
        let confirmed = match found {
            Some(found) if !found.timed_out || self.slowest.is_none() => Some(found),
            _ => self.program.ask(&lines, self.program.timeout)?.err(),
        };
        match confirmed {
            Some(found) => self.exhibit(&lines, lines.len() - 1, Some(found), true),
            None => self.exhibit(run, length - 1, Some(failure), false),
        }
    }

    /// For a run whose answer to question `wrong` was wrong.
    pub fn wrong_answer(mut self, run: &[Question], wrong: usize) -> Result<Exhibit> {
        let errs_last = |lines: &[Question], reply: &Reply| {
            reply.as_ref().is_ok_and(|answers| answers.last() != lines.last().map(|it| &it.actual))
        };
        if run.len() > 1 {
            self.drop_context(run[..=wrong].to_vec(), errs_last)?;
        }
        if let Some((lines, _)) = self.shown.take() {
            return self.exhibit(&lines, lines.len() - 1, None, true);
        }
        let errs = |lines: &[Question], reply: &Reply| {
            reply.as_ref().is_ok_and(|answers| answers[wrong] != lines[wrong].actual)
        };
        if run.len() > 1 {
            let shows = |more: usize| self.shows(&run[..wrong + more], errs);
            least(run.len() - wrong + 1, shows)?;
        }
        let is_repeatable = run.len() == 1 || self.shown.is_some();
        let lines = self.shown.take().map_or(run.to_vec(), |(lines, _)| lines);
        self.exhibit(&lines, wrong, None, is_repeatable)
    }

    /// Removes as many lines before the last as the fault can do without.
    fn drop_context(
        &mut self,
        mut lines: Vec<Question>,
        is_fault: impl Fn(&[Question], &Reply) -> bool + Copy,
    ) -> Result<()> {
        let all = lines.len();
        let kept = least(all + 1, |kept| self.shows(&lines[all - kept..], is_fault))?;
        if kept > all {
            return Ok(());
        }
        lines.drain(..all - kept);
        // The first line has just proved to be needed.
        let (mut cut, mut at) = (lines.len().saturating_sub(2), 1);
        for _ in 0..MOST_CUTS {
            if at + 1 >= lines.len() {
                (cut, at) = (cut / 2, 1);
            }
            if cut == 0 || lines.len() <= 2 {
                break;
            }
            let shorter = [&lines[..at], &lines[(at + cut).min(lines.len() - 1)..]].concat();
            if self.shows(&shorter, is_fault)? { lines = shorter } else { at += cut }
        }
        Ok(())
    }

    /// One trial. Once time has run out, none shows anything.
    fn shows(
        &mut self,
        lines: &[Question],
        is_fault: impl Fn(&[Question], &Reply) -> bool,
    ) -> Result<bool> {
        if let Some((shown, _)) = &self.shown
            && shown.iter().map(Question::key).eq(lines.iter().map(Question::key))
        {
            return Ok(true);
        }
        let (started, timeout) = (Instant::now(), self.program.timeout);
        if started > self.deadline {
            return Ok(false);
        }
        let patience = self.slowest.map_or(timeout, |it| timeout.min(LEAST_PATIENCE + 5 * it));
        let reply = self.program.ask(lines, patience)?;
        if !reply.as_ref().is_err_and(|failure| failure.timed_out) {
            self.slowest = self.slowest.max(Some(started.elapsed()));
        }
        let shows = is_fault(lines, &reply);
        if shows {
            self.shown = Some((lines.to_vec(), reply.err()));
        }
        Ok(shows)
    }

    fn exhibit(
        &self,
        lines: &[Question],
        culprit: usize,
        failure: Option<Failure>,
        is_repeatable: bool,
    ) -> Result<Exhibit> {
        let (input, culprit) = (self.program.input(lines)?, lines[culprit].clone());
        Ok(Exhibit { input, lines: lines.len(), culprit, failure, is_repeatable })
    }
}

/// The least number from 1 that passes the test, by doubling and then halving. `most` is taken to
/// pass, and the number below it is tried before that is the answer.
fn least(most: usize, mut passes: impl FnMut(usize) -> Result<bool>) -> Result<usize> {
    let (mut failing, mut passing) = (0, most);
    while passing - failing > 1 {
        let doubled = (2 * failing).max(1);
        let trial = if passing == most { doubled.min(most - 1) } else { failing.midpoint(passing) };
        *(if passes(trial)? { &mut passing } else { &mut failing }) = trial;
    }
    Ok(passing)
}
