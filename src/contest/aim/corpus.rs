//! Earlier cases to vary, kept by how the rule treats them, as a coverage-guided fuzzer keeps its
//! inputs. A rare kind is then as likely to be varied as a common one.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::terms::{Term, TermRole};
use crate::contest::draft::Draft;
use crate::contest::{Basis, Case, SolvedCase, Space};
use crate::position::Outcome;

/// Wider cases are too slow to vary.
const WIDEST: usize = 1000;
/// The latest few of each kind are kept.
const PER_KIND: usize = 4;

/// A line of the rule and an outcome.
pub type Class = (Basis, Outcome);

#[derive(Default)]
pub struct Corpus {
    /// Each with its drafts, by kind.
    classes: Vec<(Class, Vec<Vec<Draft>>)>,
    /// A kind's place in its class. It is a class, and the side of each of the rule's borders.
    kinds: FxHashMap<(usize, Vec<i8>), usize>,
}

pub fn class_of(question: &SolvedCase) -> Class {
    (question.basis, question.outcome)
}

/// The side of each of the rule's borders that a case is on.
pub fn sides(terms: &[Term], case: &Case) -> Vec<i8> {
    let borders = terms.iter().filter(|term| term.role == TermRole::Border);
    borders.map(|term| term.value(case).map_or(0, |it| it.signum() as i8)).collect()
}

impl Corpus {
    pub fn add(&mut self, space: &Space, terms: &[Term], question: &SolvedCase) {
        let class = class_of(question);
        let known = self.classes.iter().position(|(known, _)| *known == class);
        let index = known.unwrap_or_else(|| {
            self.classes.push((class, Vec::new()));
            self.classes.len() - 1
        });
        if question.case.width() > WIDEST {
            return;
        }
        let kinds = &mut self.classes[index].1;
        let kind = *self.kinds.entry((index, sides(terms, &question.case))).or_insert(kinds.len());
        kinds.resize_with(kinds.len().max(kind + 1), Vec::new);
        if kinds[kind].len() == PER_KIND {
            kinds[kind].remove(0);
        }
        kinds[kind].push(space.inputs.draft_of(&question.case));
    }

    /// The classes take turns.
    pub fn class(&self, turn: usize) -> Option<Class> {
        Some(self.classes[turn.checked_rem(self.classes.len())?].0)
    }

    pub fn parent(&self, rng: &mut Rng, class: Class) -> Option<&Draft> {
        let (_, kinds) = self.classes.iter().find(|(known, _)| *known == class)?;
        let drafts = rng.choice(kinds)?;
        rng.choice(drafts)
    }
}
