//! Claims that cannot all be true, found with the game's own moves and no SMT solver.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use crate::error::Result;
use crate::game::Arena;
use crate::position::{Outcome, Position, Side};
use crate::rule::{Claim, Rule};

/// The most moves that are looked at in all. Any others may lead to anything.
const MOST_MOVES: usize = 200_000;

/// A value as Alice sees it: `WON - depth` for her win, 1 for one with no depth, 0 for a draw, and
/// the negatives for Bob's wins.
type Score = i128;
const WON: Score = 1 << 80;

/// The least and the greatest score that a position can have.
type Range = [Score; 2];
const ANYTHING: Range = [-WON, WON];

fn range_of(outcome: Outcome, depth: Option<i64>) -> Range {
    let [slowest, fastest] = depth.map_or([1, WON], |depth| [WON - Score::from(depth); 2]);
    match outcome {
        Outcome::Alice => [slowest, fastest],
        Outcome::Bob => [-fastest, -slowest],
        Outcome::Draw => [0, 0],
    }
}

/// The position and the later ones whose claims contradict its own, if there are any within two
/// turns.
pub fn inconsistent_claims(
    rule: &Rule,
    arena: &Arena,
    position: &Position,
) -> Result<Option<Vec<(Position, Claim)>>> {
    let Some(claim) = rule.claim(arena, position, true)? else { return Ok(None) };
    for turns in 1..=2 {
        let mut search = Search { rule, arena, consulted: BTreeMap::new(), moves_left: MOST_MOVES };
        let is_wrong = match claim.grundy {
            Some(grundy) if turns == 1 => search.rules_out_grundy(position, grundy)?,
            _ => {
                let ([least, most], claimed) =
                    (search.by_moves(position, turns)?, range_of(claim.outcome, claim.depth));
                most < claimed[0] || claimed[1] < least
            }
        };
        if is_wrong {
            search.consulted.remove(position);
            return Ok(Some([(*position, claim)].into_iter().chain(search.consulted).collect()));
        }
    }
    Ok(None)
}

struct Search<'a> {
    rule: &'a Rule,
    arena: &'a Arena,
    consulted: BTreeMap<Position, Claim>,
    moves_left: usize,
}

impl Search<'_> {
    fn claim(&mut self, position: &Position) -> Result<Option<Claim>> {
        let claim = self.rule.claim(self.arena, position, true)?;
        self.consulted.extend(claim.map(|claim| (*position, claim)));
        Ok(claim)
    }

    /// Where each move leads and whether it captures, and whether those are all the moves.
    fn moves(&mut self, position: &Position) -> Result<(Vec<(Position, bool)>, bool)> {
        let mut moves = Vec::new();
        let flow = self.arena.for_each_move(position, |&next, captures| {
            moves.push((next, captures));
            if moves.len() < self.moves_left {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        self.moves_left = self.moves_left.saturating_sub(moves.len());
        Ok((moves, flow.is_continue()))
    }

    /// What the ends and the claims of the next `turns` turns leave open.
    fn by_moves(&mut self, position: &Position, turns: u32) -> Result<Range> {
        if let Some(result) = self.arena.ended(position)? {
            return Ok(range_of(result, Some(0)));
        }
        if turns == 0 {
            return Ok(ANYTHING);
        }
        let (moves, are_all) = self.moves(position)?;
        let mut ranges = Vec::from_iter((!are_all).then_some(ANYTHING));
        for (next, captures) in moves {
            let range = match captures {
                true => range_of(position.turn.wins(), Some(0)),
                false => self.by_claim_and_moves(&next, turns - 1)?,
            };
            ranges.push(
                range.map(|score| if score.abs() > 1 { score - score.signum() } else { score }),
            );
        }
        let better = if position.turn == Side::Alice { Score::max } else { Score::min };
        let best = ranges.into_iter().reduce(|a, b| [better(a[0], b[0]), better(a[1], b[1])]);
        Ok(best.unwrap_or(range_of(self.arena.game.stuck.outcome(position.turn), Some(0))))
    }

    fn by_claim_and_moves(&mut self, position: &Position, turns: u32) -> Result<Range> {
        let claim = self.claim(position)?;
        let claimed = claim.map_or(ANYTHING, |claim| range_of(claim.outcome, claim.depth));
        let [least, most] = self.by_moves(position, turns)?;
        Ok([least.max(claimed[0]), most.min(claimed[1])])
    }

    fn rules_out_grundy(&mut self, position: &Position, own: i64) -> Result<bool> {
        if own < 0 || self.arena.ended(position)?.is_some() {
            return Ok(own != 0);
        }
        let ((moves, mut are_all), mut reached) = (self.moves(position)?, BTreeSet::new());
        for (mut next, _) in moves {
            // In an impartial game, the value is the same for either side to move.
            next.turn = position.turn;
            let grundy = match self.arena.ended(&next)? {
                Some(_) => Some(0),
                None => self.claim(&next)?.and_then(|claim| claim.grundy),
            };
            are_all &= grundy.is_some();
            reached.extend(grundy);
        }
        Ok(reached.contains(&own) || are_all && (reached.range(0..own).count() as i64) < own)
    }
}
