//! One run of a contest program: its input, and what to make of its output.

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::time::Duration;

use super::command;
use crate::contest::{Answer, Problem, SolvedCase};
use crate::error::{Error, Result, excerpt};
use crate::process::{self, Termination};
use crate::text::bytes;
use crate::verify::reproducer::RunFailure;

/// A run may print this many bytes, and [`OUTPUT_PER_ITEM`] more for each word or number.
const OUTPUT_PER_RUN: usize = 1 << 20;
const OUTPUT_PER_ITEM: usize = 256;

/// An answer to each question, or why there is none.
#[derive(Clone)]
pub enum Reply {
    Answers(Vec<Answer>),
    Failed(RunFailure),
}

impl Reply {
    pub fn failure(self) -> Option<RunFailure> {
        match self {
            Reply::Answers(_) => None,
            Reply::Failed(failure) => Some(failure),
        }
    }

    pub fn is_right(&self, questions: &[SolvedCase]) -> bool {
        matches!(self, Reply::Answers(answers) if answers.iter().eq(questions.iter().map(|it| &it.actual)))
    }

    /// Whether it gives a valid but wrong answer to the question at `index`.
    pub fn errs_on(&self, questions: &[SolvedCase], index: usize) -> bool {
        matches!(self, Reply::Answers(answers) if answers[index] != questions[index].actual)
    }

    /// Whether a busy machine could make a right program fail so.
    pub fn may_be_from_load(&self) -> bool {
        matches!(self, Reply::Failed(failure) if failure.timed_out || failure.was_killed)
    }
}

pub struct Program {
    /// As it was given.
    pub command: String,
    arguments: Vec<String>,
    pub problem: Arc<Problem>,
    pub timeout: Duration,
}

impl Program {
    pub fn new(command: &str, problem: &Arc<Problem>, timeout: Duration) -> Result<Program> {
        let arguments = command::split(command)?;
        Ok(Program { command: command.to_owned(), arguments, problem: problem.clone(), timeout })
    }

    /// What the program reads.
    pub fn input(&self, questions: &[SolvedCase]) -> Result<String> {
        self.problem.input(questions.iter().map(|question| &question.case))
    }

    /// The error is for a program that cannot be started.
    pub fn ask(&self, questions: &[SolvedCase], timeout: Duration) -> Result<Reply> {
        let right = Vec::from_iter(questions.iter().map(|question| &question.actual));
        let most_output =
            OUTPUT_PER_RUN + OUTPUT_PER_ITEM * right.iter().map(|it| it.items()).sum::<usize>();
        let mut command = Command::new(&self.arguments[0]);
        command.args(&self.arguments[1..]);
        let run = process::run(&mut command, self.input(questions)?.into(), timeout, most_output)
            .map_err(|cause| self.cannot_start(&cause))?;
        let answers = match run.ending {
            Termination::Exited(status) if status.success() => {
                self.problem.read_answers(&run.output, &right)
            }
            Termination::Exited(status) => Err(crash(status)),
            Termination::TimedOut => Err(format!("timed out after {} s", timeout.as_secs_f64())),
            Termination::Flooded => {
                Err(format!("printed more than {}", bytes(most_output as u128)))
            }
        };
        let timed_out = run.ending == Termination::TimedOut;
        let was_killed =
            matches!(run.ending, Termination::Exited(it) if it.signal() == Some(libc::SIGKILL));
        let failed = |cause| {
            let output = excerpt(run.output.trim());
            Reply::Failed(RunFailure { cause, timed_out, was_killed, output, errors: run.errors })
        };
        Ok(answers.map_or_else(failed, Reply::Answers))
    }

    fn cannot_start(&self, cause: &std::io::Error) -> Error {
        let name = &self.arguments[0];
        let remedy = if !std::path::Path::new(name).is_file() {
            "check the path; no shell is used, so write `sh -c '...'` for one".to_owned()
        } else if !name.contains(std::path::is_separator) {
            format!("did you mean `./{name}`?")
        } else {
            "make it executable, or name its interpreter first".to_owned()
        };
        Error::new(format!("cannot start the program {}: {cause}; {remedy}", excerpt(name)))
    }
}

fn crash(status: ExitStatus) -> String {
    match status.code() {
        Some(code) => format!("crashed with exit code {code}"),
        None => format!("crashed with {status}"),
    }
}
