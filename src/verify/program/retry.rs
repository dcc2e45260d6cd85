//! Tells a program's own faults from flaky runs, by running it again with nothing beside it.

use super::ask::{Program, Reply};
use crate::contest::SolvedCase;
use crate::error::{Result, bail};
use crate::parallel::each;
use crate::text::counted;

/// How often a run is repeated in search of its fault.
const RETRIES: usize = 3;

pub struct Retrier<'p> {
    program: &'p Program,
    /// Until a run fails beside others and passes alone.
    is_parallel: bool,
    /// Whether copies of the program disturb each other, as through a scratch file.
    clashes: bool,
    /// Whether a fault has repeated, after which wrong answers are taken as they come.
    is_refuted: bool,
    /// A fault that neither repeated nor has an excuse; it completes "the program ...".
    unexplained: Option<String>,
    /// Faulty runs that passed when they were repeated.
    excused: u64,
}

impl<'p> Retrier<'p> {
    pub fn new(program: &'p Program) -> Self {
        let is_parallel = rayon::current_num_threads() > 1;
        Self {
            program,
            is_parallel,
            clashes: false,
            is_refuted: false,
            unexplained: None,
            excused: 0,
        }
    }

    pub fn is_parallel(&self) -> bool {
        self.is_parallel
    }

    /// The reply that counts for a run whose first was `reply`, given among the runs of `company`.
    pub fn confirm(
        &mut self,
        run: &[SolvedCase],
        reply: Reply,
        company: &[&[SolvedCase]],
    ) -> Result<Reply> {
        if reply.is_right(run) || self.is_refuted && matches!(reply, Reply::Answers(_)) {
            return Ok(reply);
        }
        let mut from_load = reply.may_be_from_load();
        let mut own_fault = (!from_load).then(|| reply.clone());
        let mut right = None;
        for _ in 0..RETRIES {
            let again = self.program.ask(run, self.program.timeout)?;
            if again.is_right(run) {
                right = Some(again);
                if own_fault.is_none() {
                    break;
                }
                continue;
            }
            let has_repeated = if again.may_be_from_load() {
                std::mem::replace(&mut from_load, true)
            } else {
                own_fault.replace(again.clone()).is_some()
            };
            if has_repeated {
                self.is_refuted = true;
                return Ok(again);
            }
        }
        self.is_parallel = false;
        match own_fault {
            Some(fault) if !self.clashes_in(company)? => {
                // A second such fault, on whatever input, is a repeat.
                if self.unexplained.replace(in_words(&fault, run)).is_some() {
                    self.is_refuted = true;
                    return Ok(fault);
                }
            }
            _ => self.excused += 1,
        }
        Ok(right.unwrap_or(reply))
    }

    fn clashes_in(&mut self, company: &[&[SolvedCase]]) -> Result<bool> {
        if company.len() < 2 {
            return Ok(false);
        }
        let program = self.program;
        let passes = |run: &&[SolvedCase]| Ok(program.ask(run, program.timeout)?.is_right(run));
        for _ in 0..RETRIES {
            self.clashes = self.clashes || each(true, company, passes)?.contains(&false);
        }
        Ok(self.clashes)
    }

    /// For a program that is not refuted: a note on any runs that were excused. One that went wrong
    /// with no excuse has not passed either, and that is an error.
    pub fn finish(self) -> Result<Option<String>> {
        if let Some(fault) = self.unexplained {
            bail!(
                "there is no verdict: the program once {fault}, and not again on the same input; look for a dependence on chance, timing or uninitialised memory"
            );
        }
        let runs = counted(self.excused, "run");
        Ok((self.excused > 0).then(|| {
            format!("{runs} went wrong at first, and passed when repeated with no other beside it.")
        }))
    }
}

fn in_words(fault: &Reply, run: &[SolvedCase]) -> String {
    match fault {
        Reply::Failed(failure) => failure.cause.clone(),
        Reply::Answers(answers) => {
            let wrong = run.iter().zip(answers).filter(|(it, answer)| it.actual != **answer);
            let first = wrong.take(1).map(|(SolvedCase { case, actual, .. }, answer)| {
                format!("answered {answer} for {actual} at {}", case.line())
            });
            first.collect()
        }
    }
}
