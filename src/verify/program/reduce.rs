//! Reduces a run that went wrong to few of its cases; [`shrink`](crate::contest::shrink) then makes
//! one case smaller. Galloping search finds the shortest prefix and then the shortest suffix that show
//! the fault. Delta debugging (ddmin, with complements only) cuts ever smaller chunks out of the middle.

use std::time::{Duration, Instant};

use super::ask::{Program, Reply};
use crate::contest::{Answer, SolvedCase};
use crate::error::Result;
use crate::verify::reproducer::{Reproducer, RunFailure, Symptom};

/// Reducing may take this many times the time limit of a run, and at least [`LEAST_BUDGET`].
const BUDGET_IN_TIMEOUTS: u32 = 4;
const LEAST_BUDGET: Duration = Duration::from_secs(20);
/// A trial counts as hanging after this, plus [`PATIENCE_IN_RUNS`] times the slowest that has ended.
const LEAST_PATIENCE: Duration = Duration::from_millis(250);
const PATIENCE_IN_RUNS: u32 = 5;
/// The most trials that leave lines out of the middle of an input.
const MOST_CUTS: usize = 200;

pub struct Reducer<'p> {
    program: &'p Program,
    deadline: Instant,
    slowest: Option<Duration>,
    /// The last trial that showed the fault.
    shown: Option<Trial>,
}

struct Trial {
    lines: Vec<SolvedCase>,
    /// `None` if it gave valid answers.
    failure: Option<RunFailure>,
}

impl<'p> Reducer<'p> {
    pub fn new(program: &'p Program) -> Self {
        let budget = (program.timeout * BUDGET_IN_TIMEOUTS).max(LEAST_BUDGET);
        Self { program, deadline: Instant::now() + budget, slowest: None, shown: None }
    }

    /// For a run that gave no valid answers, more than once.
    pub fn failure(mut self, run: &[SolvedCase], failure: RunFailure) -> Result<Reproducer> {
        if run.len() == 1 {
            return self.reproducer(run, 0, Symptom::Failed(failure), true);
        }
        let fails = |_: &[SolvedCase], reply: &Reply| matches!(reply, Reply::Failed(_));
        let length = gallop(run.len(), |length| self.shows(&run[..length], fails))?;
        self.drop_context(run[..length].to_vec(), fails)?;
        // A trial with little patience proves no hang.
        let whole = || Trial { lines: run.to_vec(), failure: None };
        let Trial { lines, failure: found } = self.shown.take().unwrap_or_else(whole);
        let confirmed = match found {
            Some(found) if !found.timed_out || self.slowest.is_none() => Some(found),
            _ => self.program.ask(&lines, self.program.timeout)?.failure(),
        };
        match confirmed {
            Some(found) => self.reproducer(&lines, lines.len() - 1, Symptom::Failed(found), true),
            None => self.reproducer(run, run.len() - 1, Symptom::Failed(failure), true),
        }
    }

    /// For a run whose answer to question `wrong` was wrong.
    pub fn wrong_answer(
        mut self,
        run: &[SolvedCase],
        wrong: usize,
        answer: Answer,
    ) -> Result<Reproducer> {
        let errs_last = |lines: &[SolvedCase], reply: &Reply| reply.errs_on(lines, lines.len() - 1);
        if run.len() > 1 {
            self.drop_context(run[..=wrong].to_vec(), errs_last)?;
        }
        if let Some(Trial { lines, .. }) = self.shown.take() {
            return self.reproducer(&lines, lines.len() - 1, Symptom::Wrong(answer), true);
        }
        let errs = |lines: &[SolvedCase], reply: &Reply| reply.errs_on(lines, wrong);
        if run.len() > 1 {
            let shows = |more: usize| self.shows(&run[..wrong + more], errs);
            gallop(run.len() - wrong + 1, shows)?;
        }
        let is_repeatable = run.len() == 1 || self.shown.is_some();
        let lines = self.shown.take().map_or(run.to_vec(), |trial| trial.lines);
        self.reproducer(&lines, wrong, Symptom::Wrong(answer), is_repeatable)
    }

    /// The fault of a case by itself, if that is of the same kind as `like`.
    pub fn fault_alone(&self, question: &SolvedCase, like: &Symptom) -> Result<Option<Symptom>> {
        let reply = self.program.ask(std::slice::from_ref(question), self.program.timeout)?;
        Ok(match (reply, like) {
            (Reply::Answers(mut answers), Symptom::Wrong(_)) => {
                answers.pop().filter(|answer| *answer != question.actual).map(Symptom::Wrong)
            }
            (reply, Symptom::Failed(_)) if !reply.may_be_from_load() => {
                reply.failure().map(Symptom::Failed)
            }
            _ => None,
        })
    }

    pub fn has_time(&self) -> bool {
        Instant::now() < self.deadline
    }

    /// Removes as many lines before the last as the fault can do without.
    fn drop_context(
        &mut self,
        mut lines: Vec<SolvedCase>,
        is_fault: impl Fn(&[SolvedCase], &Reply) -> bool + Copy,
    ) -> Result<()> {
        let all = lines.len();
        let kept = gallop(all + 1, |kept| self.shows(&lines[all - kept..], is_fault))?;
        if kept > all {
            return Ok(());
        }
        lines.drain(..all - kept);
        self.ddmin(lines, is_fault)
    }

    /// The first and the last line are known to be needed.
    fn ddmin(
        &mut self,
        mut lines: Vec<SolvedCase>,
        is_fault: impl Fn(&[SolvedCase], &Reply) -> bool + Copy,
    ) -> Result<()> {
        let mut cut = lines.len().saturating_sub(2);
        let mut at = 1;
        for _ in 0..MOST_CUTS {
            if at + 1 >= lines.len() {
                cut /= 2;
                at = 1;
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
        lines: &[SolvedCase],
        is_fault: impl Fn(&[SolvedCase], &Reply) -> bool,
    ) -> Result<bool> {
        if let Some(Trial { lines: shown, .. }) = &self.shown
            && shown.iter().map(|it| it.case.digest()).eq(lines.iter().map(|it| it.case.digest()))
        {
            return Ok(true);
        }
        let started = Instant::now();
        let timeout = self.program.timeout;
        if started > self.deadline {
            return Ok(false);
        }
        let patience =
            self.slowest.map_or(timeout, |it| timeout.min(LEAST_PATIENCE + PATIENCE_IN_RUNS * it));
        let reply = self.program.ask(lines, patience)?;
        if !matches!(&reply, Reply::Failed(failure) if failure.timed_out) {
            self.slowest = self.slowest.max(Some(started.elapsed()));
        }
        let shows = is_fault(lines, &reply);
        if shows {
            self.shown = Some(Trial { lines: lines.to_vec(), failure: reply.failure() });
        }
        Ok(shows)
    }

    fn reproducer(
        &self,
        lines: &[SolvedCase],
        culprit: usize,
        fault: Symptom,
        is_repeatable: bool,
    ) -> Result<Reproducer> {
        let input = self.program.input(lines)?;
        let culprit = lines[culprit].clone();
        Ok(Reproducer { input, lines: lines.len(), culprit, fault, is_repeatable })
    }
}

/// Galloping search: the least number from 1 that passes the test, by doubling and then halving.
/// `most` is taken to pass, and the number below it is tried before that is the answer.
fn gallop(most: usize, mut passes: impl FnMut(usize) -> Result<bool>) -> Result<usize> {
    let mut failing = 0;
    let mut passing = most;
    while passing - failing > 1 {
        let doubled = (2 * failing).max(1);
        let trial = if passing == most { doubled.min(most - 1) } else { failing.midpoint(passing) };
        if passes(trial)? {
            passing = trial;
        } else {
            failing = trial;
        }
    }
    Ok(passing)
}
