//! What a search is for, and so how hard it tries.

use super::learn::{Budget, MOST_LINES};
use super::sketch::Sketch;

#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Whole,
    /// The whole domain, which can be split into [cases](super::cases) if it proves hard.
    FirstTry,
    Broad,
    /// With the sketch for the broad boards, which comes after this case's lines.
    Narrow(&'a Sketch),
}

impl Scope<'_> {
    pub fn budget(self) -> Budget {
        match self {
            Scope::FirstTry => Budget { revisions: 1500, lines: 45 },
            _ => Budget { revisions: usize::MAX, lines: MOST_LINES },
        }
    }

    /// How often a rule may be refuted by larger boards or the prover.
    pub fn most_setbacks(self) -> u32 {
        if matches!(self, Scope::FirstTry) { 10 } else { 100 }
    }

    /// The revisions spent on shortening a rule that holds, after so many `earlier` ones.
    pub fn polish(self, earlier: usize) -> usize {
        match self {
            Scope::Whole | Scope::FirstTry => 2000 / (earlier + 1).pow(2),
            _ if earlier > 0 => 0,
            Scope::Broad => 400,
            Scope::Narrow(_) => 100,
        }
    }

    /// With the lines that come after it.
    pub fn completed(self, sketch: &Sketch) -> Sketch {
        if let Scope::Narrow(general) = self { sketch.then(general) } else { sketch.clone() }
    }
}
