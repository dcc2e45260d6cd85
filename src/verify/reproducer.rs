//! An input that shows a program's fault.

use crate::contest::{Answer, SolvedCase};

/// Why a run gave no valid answers.
#[derive(Debug, Clone)]
pub struct RunFailure {
    /// Completes "the program ...".
    pub cause: String,
    pub timed_out: bool,
    /// By SIGKILL, which a machine that is short of memory sends to any program.
    pub was_killed: bool,
    /// The start of its standard output.
    pub output: String,
    /// The end of its standard error.
    pub errors: String,
}

#[derive(Clone)]
pub enum Symptom {
    Wrong(Answer),
    Failed(RunFailure),
}

pub struct Reproducer {
    /// Ready to be pasted.
    pub input: String,
    /// The cases in it; more than one if the fault shows only in a batch.
    pub lines: usize,
    /// The case that is to blame, as far as can be told.
    pub culprit: SolvedCase,
    pub fault: Symptom,
    /// Whether the fault showed again when it was looked for.
    pub is_repeatable: bool,
}

impl Reproducer {
    pub fn failure(&self) -> Option<&RunFailure> {
        if let Symptom::Failed(failure) = &self.fault { Some(failure) } else { None }
    }

    pub fn answer(&self) -> Option<&Answer> {
        if let Symptom::Wrong(answer) = &self.fault { Some(answer) } else { None }
    }
}
