//! Holds a rule's claim at one position against its claims at the positions that follow.

use crate::error::{Error, Result};
use crate::game::{Arena, Ending, MoveGenerator};
use crate::position::{Outcome, Position, Side};
use crate::rule::{Claim, Rule};

/// The most moves that are looked at, and the most integers in the positions that they lead to.
const MOST_MOVES: usize = 4096;
const MOST_INTEGERS: usize = 1 << 16;
/// Enough to reach Alice's next turn, of which every rule can speak.
const TURNS_AHEAD: u32 = 2;

/// A report, if the claim at this legal position cannot be right.
pub fn contradiction(rule: &Rule, arena: &Arena, position: &Position) -> Result<Option<String>> {
    let moves_left = MOST_MOVES.min(MOST_INTEGERS / position.values().len().max(1));
    let Some(claim) = rule.claim(arena, position, false)?.filter(|_| moves_left > 0) else {
        return Ok(None);
    };
    let mut search = Lookahead { rule, arena, generator: MoveGenerator::new(arena), moves_left };
    let found = search.by_moves(position, TURNS_AHEAD)?;
    let claimed = search.of_claim(&claim, position.turn);
    if claimed.most >= found.least && claimed.least <= found.most {
        return Ok(None);
    }
    let line = &rule.lines[claim.line];
    Ok(Some(format!(
        "Refuted: the rule contradicts itself at {}, {} to move.\nIt claims {}{}, by line {}: {}\nBy the game's moves and its claims for the positions that follow, {} {}.\n",
        arena.line(position),
        position.turn,
        claim.outcome,
        claim.score.map_or(String::new(), |score| format!(" with score {score}")),
        line.number,
        line.text,
        position.turn,
        if claimed.most < found.least { "does better" } else { "does worse" }
    )))
}

/// Further from 0 than any sum of a few scores.
const FAR: i128 = 1 << 100;

/// On the score of the side to move. In a game without scores, that is 1 for a win.
#[derive(Clone, Copy)]
struct Bounds {
    least: i128,
    most: i128,
}

impl Bounds {
    fn exact(score: i128) -> Self {
        Self { least: score, most: score }
    }

    fn of_score(alices: i64, mover: Side) -> Self {
        Self::exact(if mover == Side::Alice { alices.into() } else { -i128::from(alices) })
    }

    /// For the side whose move, worth `points`, led here.
    fn one_turn_earlier(self, points: i64) -> Self {
        Self { least: i128::from(points) - self.most, most: i128::from(points) - self.least }
    }
}

/// A search of bounded size, whose leaves are the rule's claims.
struct Lookahead<'a> {
    rule: &'a Rule,
    arena: &'a Arena,
    generator: MoveGenerator<'a>,
    moves_left: usize,
}

impl Lookahead<'_> {
    fn unknown(&self) -> Bounds {
        let most = if self.arena.game.is_scoring() { FAR } else { 1 };
        Bounds { least: -most, most }
    }

    fn of_outcome(&self, outcome: Outcome, mover: Side) -> Bounds {
        match outcome.winner() {
            None => Bounds::exact(0),
            Some(winner) if winner == mover => Bounds { least: 1, ..self.unknown() },
            Some(_) => Bounds { most: -1, ..self.unknown() },
        }
    }

    fn of_claim(&self, claim: &Claim, mover: Side) -> Bounds {
        self.of_ending(claim.score.map_or(Ending::Outcome(claim.outcome), Ending::Score), mover)
    }

    fn of_ending(&self, ending: Ending, mover: Side) -> Bounds {
        match ending {
            Ending::Outcome(outcome) => self.of_outcome(outcome, mover),
            Ending::Score(score) => Bounds::of_score(score, mover),
        }
    }

    /// For a position, or a sum of any number of them.
    fn by_claims(&mut self, parts: &[Position], mover: Side, turns: u32) -> Result<Bounds> {
        if let [position] = parts {
            return match self.rule.claim(self.arena, position, false)? {
                Some(claim) => Ok(self.of_claim(&claim, mover)),
                None => self.by_moves(position, turns),
            };
        }
        let mut total = 0;
        for part in parts {
            // A Grundy value is the same whoever is to move.
            let part = Position::new(Side::Alice, part.values().iter().copied());
            match self.rule.claim(self.arena, &part, false)?.and_then(|claim| claim.grundy) {
                Some(grundy) => total ^= grundy,
                None => return Ok(self.unknown()),
            }
        }
        Ok(self.of_outcome(Outcome::of_grundy(total, mover), mover))
    }

    fn by_moves(&mut self, position: &Position, turns: u32) -> Result<Bounds> {
        let mover = position.turn;
        if let Some(ending) = self.generator.referee().ending(position)? {
            return Ok(self.of_ending(ending, mover));
        }
        // Such a slide may cross any number of cells before it comes to a move.
        let rays = self.arena.rays(mover);
        let is_vast = rays.iter().any(|it| it.may_skip_more_than(MOST_MOVES as u64));
        if turns == 0 || is_vast || self.moves_left == 0 {
            return Ok(self.unknown());
        }
        let mut moves = Vec::new();
        // Whatever stops the listing, the moves so far still bound the value from below.
        let listing = self.generator.for_each(position, &mut |edge| {
            self.moves_left =
                self.moves_left.checked_sub(1).ok_or_else(|| Error::new("enough moves"))?;
            moves.push(((!edge.captures).then(|| edge.parts.to_vec()), edge.points));
            Ok(())
        });
        if listing.is_ok() && moves.is_empty() {
            let ending = self.generator.referee().stuck(position)?;
            return Ok(self.of_ending(ending, mover));
        }
        let mut best =
            if listing.is_ok() { Bounds::exact(self.unknown().least) } else { self.unknown() };
        for (parts, points) in moves {
            let played = match parts {
                Some(parts) => {
                    self.by_claims(&parts, mover.other(), turns - 1)?.one_turn_earlier(points)
                }
                None => self.of_outcome(mover.wins(), mover),
            };
            best = Bounds { least: best.least.max(played.least), most: best.most.max(played.most) };
        }
        Ok(best)
    }
}
