//! Puts questions to a program, in batches side by side, and keeps count.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::ask::{Program, Reply};
use super::reduce::Reducer;
use super::retry::Retrier;
use crate::contest::{Answer, Basis, Fairness, SolvedCase};
use crate::error::{Error, Result};
use crate::parallel::each;
use crate::verify::{Findings, Mismatches};

/// So many cases wait for each thread, or one run if that is more.
const WAITING_PER_THREAD: usize = 40_000;
/// A question's room in a list that doubles, and then as a copy and as text.
pub const QUESTION_BYTES: u128 = 4 * size_of::<SolvedCase>() as u128;

pub struct Tester<'a> {
    program: &'a Program,
    /// The most bytes for the questions that wait to be asked.
    memory: u128,
    mismatches: Option<&'a mut Mismatches>,
    fairness: Fairness<'a>,
    retrier: Retrier<'a>,
    pub found: Findings,
    waiting: Vec<SolvedCase>,
    smallest_wrong: Option<WrongAnswer>,
}

struct WrongAnswer {
    run: Vec<SolvedCase>,
    index: usize,
    answer: Answer,
}

impl<'a> Tester<'a> {
    pub fn new(program: &'a Program, memory: u128, mismatches: Option<&'a mut Mismatches>) -> Self {
        let mut found = Findings::default();
        found.program.compares_numbers = !program.problem.answers_in_words();
        Self {
            program,
            memory,
            mismatches,
            fairness: Fairness::new(&program.problem),
            retrier: Retrier::new(program),
            found,
            waiting: Vec::new(),
            smallest_wrong: None,
        }
    }

    /// Enough questions to keep every thread busy.
    pub fn most_waiting(program: &Program) -> usize {
        program.problem.cases_per_run().max(WAITING_PER_THREAD) * rayon::current_num_threads()
    }

    /// The question is asked once there are enough.
    pub fn push(&mut self, question: SolvedCase) -> Result<()> {
        self.fairness.admit(&question)?;
        self.found.program.first_case.get_or_insert_with(|| question.case.digest());
        self.waiting.push(question);
        if QUESTION_BYTES * self.waiting.len() as u128 + self.fairness.bytes() > self.memory {
            return Err(Error::out_of_memory(
                "the program's input does not fit in memory; lower --batch or --threads, check fewer boards, or allow more with --max-memory",
            ));
        }
        if self.waiting.len() > Self::most_waiting(self.program) {
            self.ask_waiting(false)?;
        }
        Ok(())
    }

    pub fn ask_all(&mut self) -> Result<()> {
        self.ask_waiting(true)
    }

    /// Unless `is_last`, a last run that is not full waits for more. After a run that gives no valid
    /// answers, only smaller cases are asked about.
    fn ask_waiting(&mut self, is_last: bool) -> Result<()> {
        loop {
            let mut questions = std::mem::take(&mut self.waiting);
            if let Some(failed) = &self.found.program.failed_run {
                // A fault that needs a batch would strike again, and say nothing new.
                let is_alone = failed.lines == 1;
                questions.retain(|it| is_alone && it.case.key() < failed.culprit.case.key());
                questions.sort_by(|one, other| one.case.key().cmp(&other.case.key()));
            }
            let mut runs = self.runs(&questions)?;
            if !is_last {
                runs.pop();
            }
            let company = if self.retrier.is_parallel() { &runs[..] } else { &[] };
            let replies = self.ask_until_failure(&runs)?;
            let mut answered = 0;
            let mut is_done = replies.len() == runs.len();
            for (index, reply) in replies.into_iter().enumerate() {
                let run = runs[index];
                match self.retrier.confirm(run, reply, neighbours(company, index))? {
                    Reply::Answers(answers) => self.record(run, answers)?,
                    Reply::Failed(failure) => {
                        let reproducer = Reducer::new(self.program).failure(run, failure)?;
                        self.found.program.failed_run = Some(reproducer);
                        is_done = false;
                        break;
                    }
                }
                answered += run.len();
            }
            questions.drain(..answered);
            self.waiting = questions;
            if is_done {
                return Ok(());
            }
        }
    }

    /// The replies up to the first that has no valid answers.
    fn ask_until_failure(&self, runs: &[&[SolvedCase]]) -> Result<Vec<Reply>> {
        let program = self.program;
        let first_failed = AtomicUsize::new(usize::MAX);
        let replies = each(self.retrier.is_parallel(), runs.iter().enumerate(), |(index, run)| {
            if index > first_failed.load(Relaxed) {
                return Ok(None);
            }
            let reply = program.ask(run, program.timeout)?;
            if let Reply::Failed(_) = reply {
                first_failed.fetch_min(index, Relaxed);
            }
            Ok(Some(reply))
        })?;
        Ok(replies.into_iter().map_while(|reply| reply).collect())
    }

    fn runs<'q>(&self, mut questions: &'q [SolvedCase]) -> Result<Vec<&'q [SolvedCase]>> {
        let mut runs = Vec::new();
        while !questions.is_empty() {
            let length = self.program.problem.run_length(questions.iter().map(|it| &it.case))?;
            runs.extend(questions.split_off(..length));
        }
        Ok(runs)
    }

    fn record(&mut self, run: &[SolvedCase], answers: Vec<Answer>) -> Result<()> {
        let mut smallest: Option<(usize, Answer)> = None;
        for (index, (question, answer)) in run.iter().zip(answers).enumerate() {
            self.count(question, &answer);
            if answer == question.actual {
                continue;
            }
            if let Some(mismatches) = &mut self.mismatches {
                mismatches.push_answers(&question.case, [Some(&answer), Some(&question.actual)])?;
            }
            let earlier = self.smallest_wrong.as_ref().map(|it| &it.run[it.index]);
            let least = smallest.as_ref().map(|(index, _)| &run[*index]).or(earlier);
            if least.is_none_or(|least| question.case.key() < least.case.key()) {
                smallest = Some((index, answer));
            }
        }
        if let Some((index, answer)) = smallest {
            self.smallest_wrong = Some(WrongAnswer { run: run.to_vec(), index, answer });
        }
        Ok(())
    }

    fn count(&mut self, question: &SolvedCase, answer: &Answer) {
        let SolvedCase { case, actual, outcome, basis } = question;
        let found = &mut self.found;
        found.checked[case.position.turn as usize] += 1;
        let claimed = match answer {
            Answer::Word(claimed) => claimed,
            Answer::Numbers(_) => {
                found.wrong_details += u64::from(answer != actual);
                outcome
            }
        };
        found.confusion[*claimed as usize][*outcome as usize] += 1;
        let own = &mut found.program;
        own.by_rule += u64::from(*basis != Basis::Search);
        let first = own.first_answer.get_or_insert_with(|| actual.clone());
        own.answers_differ =
            own.answers_differ || !self.program.problem.prints_alike(first, actual);
    }

    /// Once every question has been asked.
    pub fn finish(mut self) -> Result<Findings> {
        if let Some(WrongAnswer { run, index, answer }) = self.smallest_wrong {
            let reproducer = Reducer::new(self.program).wrong_answer(&run, index, answer)?;
            self.found.program.wrong_run = Some(reproducer);
        }
        if let Some((mismatches, failed)) =
            self.mismatches.zip(self.found.program.failed_run.as_ref())
        {
            mismatches.push_answers(&failed.culprit.case, [None, Some(&failed.culprit.actual)])?;
        }
        if self.found.mismatches() == 0 {
            self.found.coverage.notes.extend(self.retrier.finish()?);
        }
        Ok(self.found)
    }
}

/// The runs that may have been under way together with the one at `index`, and that one.
fn neighbours<T>(runs: &[T], index: usize) -> &[T] {
    let reach = rayon::current_num_threads();
    runs.get(index.saturating_sub(reach)..runs.len().min(index + reach + 1)).unwrap_or_default()
}
