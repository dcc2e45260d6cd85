//! What is put to the prover, and what it answers.

use std::sync::Arc;

use super::refute::Refutation;
use super::search::Proof;
use super::undecided::Undecided;
use crate::formula::Formula;
use crate::game::{Common, Game};
use crate::rule::Rule;

/// A rule, as a statement about boards of every size.
#[derive(Clone, Copy)]
pub struct Conjecture<'a> {
    pub game: &'a Arc<Game>,
    /// Each choice of the parameters, as [`Sweep::settings`](crate::game::Sweep::settings) gives them.
    pub assignments: &'a [Vec<i64>],
    /// Has the values of the list parameters, which the `assignments` only number.
    pub common: &'a Arc<Common>,
    /// The parameters that may also have any value above a setting's, by their places.
    pub open: &'a [usize],
    pub rule: &'a Rule,
    /// Added to each line's condition; of [`Game::position_scope`].
    pub filter: Option<&'a Formula>,
    /// The game's own rule. It is leant on only if it is needed, and once it is proved.
    pub own_rule: Option<&'a Rule>,
}

pub enum ProofResult {
    /// By setting; `None` where the rule claims nothing, which is never so for all of them.
    Proved(Vec<Option<Proof>>),
    Refuted(Box<Refutation>),
    /// With the first setting that was not proved, as an index.
    Undecided(usize, Undecided),
}
