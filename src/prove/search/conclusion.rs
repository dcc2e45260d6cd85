//! What a search comes to, with the parameters fixed.

use crate::prove::obligation::Obligation;
use crate::prove::refute::Refutation;
use crate::prove::undecided::Undecided;

/// The obligations that together prove a rule.
pub struct Proof {
    pub obligations: Vec<Obligation>,
    /// What the rule that was proved first is called, and its own obligations.
    pub lemma: Option<(&'static str, Vec<Obligation>)>,
}

impl Proof {
    pub fn all_obligations(&self) -> impl Iterator<Item = &Obligation> {
        self.lemma.iter().flat_map(|(_, first)| first).chain(&self.obligations)
    }
}

pub enum Conclusion {
    Proved(Proof),
    Refuted(Box<Refutation>),
    Undecided(Undecided),
    /// The rule claims no legal position.
    Vacuous,
}

impl From<Refutation> for Conclusion {
    fn from(refutation: Refutation) -> Self {
        Conclusion::Refuted(Box::new(refutation))
    }
}
