//! What a check found.

use serde::Serialize;

use super::Counterexample;
use super::program_findings::ProgramFindings;
use crate::game::Arena;
use crate::position::{Outcome, Position};
use crate::table::Coverage;

/// What a check of finitely many positions can say. None of these is a proof.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// What was asked for was checked, and all of it was right.
    Holds,
    /// At least one claim is wrong.
    Refuted,
    /// Nothing was checked, a value is in doubt, or the table lacks some of what was asked for.
    Undecided,
}

/// How one line of a rule fared.
#[derive(Debug, Clone, Copy, Default)]
pub struct LineCount {
    pub claims: u64,
    pub wrong: u64,
    /// Further claims, of values that are in doubt.
    pub unknown: u64,
}

#[derive(Default)]
pub struct Findings {
    /// By the claimed outcome, then the actual one.
    pub confusion: [[u64; 3]; 3],
    /// Right outcomes with a wrong depth, Grundy value or score.
    pub wrong_details: u64,
    /// By turn.
    pub checked: [u64; 2],
    /// Claims that could not be checked, as the truth depends on who wins past the horizon.
    pub unknown: u64,
    /// By turn, then by actual outcome as a batch has it, [`UNKNOWN`](crate::game::UNKNOWN) too.
    pub unclaimed: [[u64; 4]; 2],
    /// The smallest such position on a turn that the claim speaks of.
    pub first_unclaimed: Option<(Arena, Position)>,
    /// For each line of a rule.
    pub lines: Vec<LineCount>,
    /// Whether any claims of these were held against the truth.
    pub compared_depths: bool,
    pub compared_grundy: bool,
    pub compared_scores: bool,
    pub counterexample: Option<Counterexample>,
    pub program: ProgramFindings,
    pub coverage: Coverage,
    /// What was asked for and is not in the table, in words.
    pub shortfall: Option<String>,
}

impl Findings {
    pub fn checked(&self) -> u64 {
        self.checked.iter().sum::<u64>() + u64::from(self.program.failed_run.is_some())
    }

    pub fn unclaimed(&self) -> u64 {
        self.unclaimed.as_flattened().iter().sum()
    }

    pub fn mismatches(&self) -> u64 {
        let agreeing: u64 = (0..Outcome::ALL.len()).map(|it| self.confusion[it][it]).sum();
        self.checked() - agreeing + self.wrong_details
    }

    pub fn verdict(&self) -> Verdict {
        match (self.mismatches(), self.checked()) {
            (1.., _) => Verdict::Refuted,
            (_, 0) => Verdict::Undecided,
            _ if self.unknown > 0 || self.shortfall.is_some() => Verdict::Undecided,
            _ => Verdict::Holds,
        }
    }

    /// The outcomes that some position was rightly claimed to have.
    pub fn confirmed_outcomes(&self) -> impl Iterator<Item = Outcome> {
        Outcome::ALL.into_iter().filter(|&it| self.confusion[it as usize][it as usize] > 0)
    }

    /// Whether a counterexample here would be the smallest so far.
    pub(super) fn would_keep(&self, arena: &Arena, position: &Position) -> bool {
        self.counterexample.as_ref().is_none_or(|it| precedes((arena, position), it.place()))
    }

    pub(super) fn offer(&mut self, counterexample: Counterexample) {
        if self.would_keep(&counterexample.arena, &counterexample.position) {
            self.counterexample = Some(counterexample);
        }
    }

    pub(super) fn would_note_unclaimed(&self, arena: &Arena, position: &Position) -> bool {
        let first = self.first_unclaimed.as_ref();
        first.is_none_or(|(other, first)| precedes((arena, position), (other, first)))
    }
}

/// The order of counterexamples.
fn precedes(one: (&Arena, &Position), other: (&Arena, &Position)) -> bool {
    one.0.smallness(one.1) < other.0.smallness(other.1)
}
