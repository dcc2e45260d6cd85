//! What a search is for, and so how hard it tries.

use crate::discover::language::DecisionList;
use crate::discover::learn::{FitLimits, MOST_CLAUSES};

const FIRST_TRY: FitLimits = FitLimits { revisions: 1500, clauses: 45 };
const FIRST_TRY_REFUTATIONS: u32 = 10;
const MOST_REFUTATIONS: u32 = 100;
/// The revisions for shortening the first rule that holds.
const WHOLE_REVISIONS: usize = 2000;
const BROAD_REVISIONS: usize = 400;
const NARROW_REVISIONS: usize = 100;

/// How much of the time that is left a proof may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ProofTime {
    All,
    /// There is more to do afterwards.
    Half,
}

#[derive(Clone, Copy)]
pub enum SearchScope<'a> {
    Whole,
    /// The whole domain, which can be split into [cases](super::cases) if it proves hard.
    FirstTry,
    Broad,
    /// With the decision list for the broad boards, which comes after this case's lines.
    Narrow(&'a DecisionList),
}

impl SearchScope<'_> {
    pub fn budget(self) -> FitLimits {
        match self {
            SearchScope::FirstTry => FIRST_TRY,
            _ => FitLimits { revisions: usize::MAX, clauses: MOST_CLAUSES },
        }
    }

    /// How often a rule may be refuted by larger boards or the prover.
    pub fn most_refutations(self) -> u32 {
        if matches!(self, SearchScope::FirstTry) { FIRST_TRY_REFUTATIONS } else { MOST_REFUTATIONS }
    }

    /// The revisions spent on shortening a rule that holds, after so many `earlier` ones.
    pub fn minimising_revisions(self, earlier: usize) -> usize {
        match self {
            SearchScope::Whole | SearchScope::FirstTry => WHOLE_REVISIONS / (earlier + 1).pow(2),
            _ if earlier > 0 => 0,
            SearchScope::Broad => BROAD_REVISIONS,
            SearchScope::Narrow(_) => NARROW_REVISIONS,
        }
    }

    /// With the lines that come after it.
    pub fn completed(self, list: &DecisionList) -> DecisionList {
        if let SearchScope::Narrow(general) = self { list.then(general) } else { list.clone() }
    }
}
