//! A decision procedure by finite automata, for linear arithmetic with either the bitwise operators
//! (Büchi arithmetic) or the golden ratio.

mod compiler;
mod dfa;
mod gave_up;
mod numeration;
mod relations;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use super::meter::Meter;
use super::smt::{Bool, LinearSum, SmtTerm, TermId, TermStore};
use compiler::{Compiler, conjuncts};
use dfa::Track;
pub use gave_up::GaveUp;
use numeration::Numeration;
use relations::Relations;

/// The longest chain of terms, which bounds the recursion.
const MAX_HEIGHT: usize = 600;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Decision {
    Unsat,
    /// With a value for each variable that matters, unless they are too large to give. Those with
    /// the fewest digits come first.
    Sat(Option<Vec<(String, i128)>>),
}

/// The numeration that `root` needs; `None` if it is linear, and so either will do.
fn numeration_of(terms: &TermStore, root: Bool) -> Result<Option<Numeration>, GaveUp> {
    let mut needs = terms.under(root).into_iter().filter_map(|id| match terms.term(id) {
        SmtTerm::Bitwise(..) => Some(Numeration::Binary),
        SmtTerm::Golden(_) => Some(Numeration::Zeckendorf),
        _ => None,
    });
    let first = needs.next();
    if needs.all(|other| Some(other) == first) { Ok(first) } else { Err(GaveUp::TwoNumerations) }
}

/// Whether some values of the variables make `root` true. The store must not be poisoned.
pub fn decide(terms: &TermStore, root: Bool, meter: &Meter) -> Result<Decision, GaveUp> {
    assert!(terms.poison().is_none(), "a poisoned store means nothing");
    let ids = terms.under(root);
    let mut heights = vec![0; root.id() + 1];
    for &id in &ids {
        heights[id] =
            terms.term(id).parts().into_iter().map(|it| heights[it] + 1).max().unwrap_or(0);
    }
    if heights[root.id()] > MAX_HEIGHT {
        return Err(GaveUp::TooDeep);
    }
    let numeration = numeration_of(terms, root)?.unwrap_or(Numeration::Binary);
    let relations = Relations { numeration, naturals: naturals(terms, root, &ids), meter };
    let Some(relation) = Compiler::new(terms, relations).solutions(root)? else {
        return Ok(Decision::Unsat);
    };
    let word = relation.shortest_word().expect("it is not empty");
    let value = |(at, &track): (usize, &Track)| match terms.term(track) {
        SmtTerm::Variable(name) => Some((name, numeration.read(&word, at)?)),
        _ => unreachable!("only variables are left free"),
    };
    Ok(Decision::Sat(relation.tracks().iter().enumerate().map(value).collect()))
}

/// The variables that a conjunct of the formula keeps from being negative.
fn bounded_by(terms: &TermStore, formula: Bool) -> BTreeSet<TermId> {
    let bounded = |conjunct: Bool| {
        // `not -x + c >= 0` is how `x > c` is stored.
        let (sum, sign) = match terms.term(conjunct.id()) {
            SmtTerm::NonNegative(sum) => (sum, 1),
            SmtTerm::Not(negated) => match terms.term(negated.id()) {
                SmtTerm::NonNegative(sum) => (sum, -1),
                _ => return None,
            },
            _ => return None,
        };
        let LinearSum { constant, parts } = terms.as_sum(sum);
        let least = if sign == 1 { -constant } else { constant + 1 };
        let (part, &factor) = parts.first_key_value().filter(|_| parts.len() == 1)?;
        (factor == sign && least >= 0).then_some(part.id())
    };
    conjuncts(terms, formula).into_iter().filter_map(bounded).collect()
}

/// The variables that need no sign, since a negative value makes false the whole query or the body
/// of each quantifier that binds them. That spares the automata half their states for each.
fn naturals(terms: &TermStore, root: Bool, ids: &[TermId]) -> BTreeSet<Track> {
    let free = bounded_by(terms, root);
    let is_natural = |&id: &TermId| match terms.term(id) {
        SmtTerm::Variable(_) => free.contains(&id),
        SmtTerm::BoundVariable(level) => ids.iter().all(|&other| match terms.term(other) {
            SmtTerm::Exists(own, body) if own == level => bounded_by(terms, body).contains(&id),
            _ => true,
        }),
        _ => false,
    };
    ids.iter().copied().filter(is_natural).collect()
}
