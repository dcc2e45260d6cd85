//! Lexicographic ranking functions, which order the positions so that an induction cannot go round
//! in a circle.

use super::lower_bound::breaks_lower_bound;
use crate::position::Side;
use crate::prove::encode::{GameEncoding, State};
use crate::prove::smt::{Bool, Int};
use crate::rule::{Rank, one_line};

/// A position's rank is the terms of the first line that holds, compared in order. A position
/// with no rank stands above all that have one.
#[derive(Debug, Clone)]
pub struct RankingFunction {
    pub lines: Vec<Rank>,
    /// Gives a rank only with this side to move.
    pub turn: Option<Side>,
}

impl RankingFunction {
    /// Whether there is a rank, and its terms, padded with zeros.
    fn of(&self, encoding: &GameEncoding, state: &State) -> (Bool, Vec<Int>) {
        let t = &encoding.terms;
        let length = self.lines.iter().map(|line| line.terms.len()).max().unwrap_or(0);
        let mut is_ranked = Bool::FALSE;
        let mut terms = vec![t.constant(0); length];
        let lines = self.lines.iter().filter(|_| self.turn.is_none_or(|turn| turn == state.turn));
        for line in lines.rev() {
            let holds =
                line.condition.as_ref().map_or(Bool::TRUE, |it| encoding.total_truth(it, state));
            is_ranked = t.any([holds, is_ranked]);
            for (index, term) in terms.iter_mut().enumerate() {
                let own =
                    line.terms.get(index).map(|formula| encoding.total_number(formula, state));
                *term = t.choose(holds, own.unwrap_or(t.constant(0)), *term);
            }
        }
        (is_ranked, terms)
    }

    /// Whether the position has a rank, and some term of that is below its bound.
    pub(super) fn is_unbounded(&self, encoding: &GameEncoding, state: &State) -> Bool {
        let t = &encoding.terms;
        let (is_ranked, terms) = self.of(encoding, state);
        let too_low = terms.into_iter().map(|term| breaks_lower_bound(encoding, state, term));
        t.all([is_ranked, t.any(too_low)])
    }

    /// A strict order, in which no chain falls for ever if each term is bounded below.
    pub fn is_lower(&self, encoding: &GameEncoding, later: &State, earlier: &State) -> Bool {
        let t = &encoding.terms;
        let (is_ranked, now) = self.of(encoding, later);
        let (was_ranked, before) = self.of(encoding, earlier);
        let fell =
            now.into_iter().zip(before).rev().fold(Bool::FALSE, |rest_fell, (now, before)| {
                t.any([t.less(now, before), t.all([t.at_most(now, before), rest_fell])])
            });
        t.all([is_ranked, t.any([t.not(was_ranked), fell])])
    }
}

impl std::fmt::Display for RankingFunction {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let line = |line: &Rank| {
            let terms: Vec<&str> = line.terms.iter().map(|term| term.text()).collect();
            let condition = line.condition.as_ref().map(|it| format!(" if {}", it.text()));
            format!("rank {}{}", terms.join(", "), condition.unwrap_or_default())
        };
        let lines = self.lines.iter().map(line).collect::<Vec<_>>().join("; ");
        write!(f, "`{}`", one_line(&lines))
    }
}
