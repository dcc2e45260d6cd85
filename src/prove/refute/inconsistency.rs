//! Claims that cannot all be true, by the game's own moves and with no solver.

use super::successors::successors;
use crate::error::Result;
use crate::game::Arena;
use crate::position::Position;
use crate::prove::meter::ProofBudget;
use crate::rule::{Claim, Lookahead, MoveLister, Rule, Scrutiny};

/// The most moves that are looked at from one position.
const MOST_MOVES: usize = 200_000;

/// A position's claim, and then the later ones that contradict it.
pub type Clash = Vec<(Position, Claim)>;

/// The clash at this legal position, if there is one within two turns.
pub fn inconsistent_claims(
    rule: &Rule,
    arena: &Arena,
    position: &Position,
    budget: ProofBudget,
) -> Result<Option<Clash>> {
    let meter = &budget.meter();
    clash(rule, arena, position, budget, &mut |from, most| successors(arena, from, most, meter))
}

/// The same, by the moves that are listed.
pub(super) fn clash(
    rule: &Rule,
    arena: &Arena,
    position: &Position,
    budget: ProofBudget,
    list_moves: MoveLister,
) -> Result<Option<Clash>> {
    // Grundy values are read with the other side to move, which play from a start may not reach.
    if arena.game.start.is_some() && rule.claims_grundy() {
        return Ok(None);
    }
    let lookahead = Lookahead {
        rule,
        arena,
        scrutiny: Scrutiny::PastClaims,
        most_moves: MOST_MOVES,
        deadline: budget.deadline,
    };
    let found = lookahead.contradiction(position, list_moves)?;
    Ok(found.map(|it| [(position.clone(), it.claim)].into_iter().chain(it.later).collect()))
}
