//! Claims that cannot all be true, found by a shallow minimax over intervals of values, whose leaves
//! are the game's ends and the rule's own claims.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use smallvec::SmallVec;

use super::claim::{Claim, Rule};
use super::successors::{Successors, Transition};
use crate::deadline::Deadline;
use crate::error::Result;
use crate::game::{Arena, Ending, Game, Referee};
use crate::position::{Outcome, Position, Side};

/// Enough to reach Alice's next turn, of which every rule can speak.
const MOST_TURNS: u32 = 2;

/// How closely a claim is looked at. Each finds all that those before it do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scrutiny {
    /// Outcomes and scores.
    Results,
    /// Depths and Grundy values too.
    Details,
    /// Also the moves from a later position that has a claim of its own.
    PastClaims,
}

/// Lists up to so many of the game's moves from a position.
pub type MoveLister<'a> = &'a mut dyn FnMut(&Position, usize) -> Result<Successors>;

/// Holds a rule's claim at one position against its claims at the positions that follow.
#[derive(Clone, Copy)]
pub struct Lookahead<'a> {
    pub rule: &'a Rule,
    pub arena: &'a Arena,
    pub scrutiny: Scrutiny,
    /// In one search. Any others may lead to anything.
    pub most_moves: usize,
    pub deadline: Deadline,
}

pub struct Contradiction {
    pub claim: Claim,
    /// The later claims that rule it out, in table order: one where a single move does.
    pub later: Vec<(Position, Claim)>,
    /// Whether the side to move does better than is claimed. That is not said of a Grundy value.
    pub is_too_modest: bool,
}

impl Rule {
    /// Whether a claim for Alice's turn counts for Bob's too, with the names swapped. With `[start]`,
    /// play may reach a position with only one of the turns.
    pub fn counts_for_both_turns(&self, game: &Game) -> bool {
        !self.both_turns && game.start.is_none() && game.treats_players_alike()
    }
}

impl Lookahead<'_> {
    /// Why the claim at this legal position cannot be right, if that shows within two turns.
    pub fn contradiction(
        self,
        position: &Position,
        list_moves: MoveLister,
    ) -> Result<Option<Contradiction>> {
        let Some(claim) = self.claim(position)? else { return Ok(None) };
        let mut search = Minimax {
            lookahead: self,
            list_moves,
            referee: Referee::new(self.arena),
            root_turn: position.turn,
            swaps_names: self.rule.counts_for_both_turns(&self.arena.game),
            moves_left: 0,
            claims: Vec::new(),
        };
        if let Some(grundy) = claim.grundy.filter(|_| self.scrutiny >= Scrutiny::Details) {
            search.moves_left = self.most_moves;
            if let Some(grounds) = search.against_grundy(position, grundy)? {
                let later = search.listed(grounds, position);
                return Ok(Some(Contradiction { claim, later, is_too_modest: false }));
            }
        }
        let claimed = range_of_claim(&claim);
        let fewest = if self.scrutiny == Scrutiny::PastClaims { 1 } else { MOST_TURNS };
        for turns in fewest..=MOST_TURNS {
            search.moves_left = self.most_moves;
            let [least, most] = search.by_moves(position, turns)?;
            let (grounds, gainer) = if most.payoff < claimed[0] {
                (most.grounds, Side::Bob)
            } else if claimed[1] < least.payoff {
                (least.grounds, Side::Alice)
            } else {
                continue;
            };
            let later = search.listed(grounds, position);
            return Ok(Some(Contradiction {
                claim,
                later,
                is_too_modest: gainer == position.turn,
            }));
        }
        Ok(None)
    }

    fn claim(&self, position: &Position) -> Result<Option<Claim>> {
        // A user's formulas can take any time at one position.
        self.deadline.check()?;
        self.rule.claim(self.arena, position, self.scrutiny >= Scrutiny::Details)
    }
}

/// A value as Alice sees it. That is the score in a scoring game. Elsewhere it is `WON - depth` for
/// her win, 1 for one with no depth, 0 for a draw, and the negatives for Bob's wins.
type Payoff = i128;
/// Further from 0 than any sum of a few scores.
const WON: Payoff = 1 << 80;

/// The least and the greatest payoff that a position can have.
type PayoffRange = [Payoff; 2];

fn range_of(outcome: Outcome, depth: Option<i64>) -> PayoffRange {
    let [slowest, fastest] = depth.map_or([1, WON], |depth| [WON - Payoff::from(depth); 2]);
    match outcome {
        Outcome::Alice => [slowest, fastest],
        Outcome::Bob => [-fastest, -slowest],
        Outcome::Draw => [0, 0],
    }
}

fn range_of_claim(claim: &Claim) -> PayoffRange {
    claim.score.map_or(range_of(claim.outcome, claim.depth), |score| [score.into(); 2])
}

/// Places in [`Minimax::claims`].
type Grounds = SmallVec<[usize; 2]>;

/// One end of a range, and the claims on which it rests.
struct PayoffBound {
    payoff: Payoff,
    grounds: Grounds,
}

fn bounds(range: PayoffRange, grounds: &[usize]) -> [PayoffBound; 2] {
    range.map(|payoff| PayoffBound { payoff, grounds: grounds.into() })
}

fn anything() -> [PayoffBound; 2] {
    bounds([-WON, WON], &[])
}

fn ended(ending: Ending) -> [PayoffBound; 2] {
    match ending {
        Ending::Outcome(outcome) => bounds(range_of(outcome, Some(0)), &[]),
        Ending::Score(score) => bounds([score.into(); 2], &[]),
    }
}

impl PayoffBound {
    /// The one that `side` likes better, or else the one that needs fewer claims.
    fn better_for(self, side: Side, other: PayoffBound) -> PayoffBound {
        let merit = |it: &PayoffBound| (seen_by(side, it.payoff), Reverse(it.grounds.len()));
        if merit(&other) > merit(&self) { other } else { self }
    }
}

fn seen_by(side: Side, payoff: Payoff) -> Payoff {
    if side == Side::Alice { payoff } else { -payoff }
}

struct Minimax<'a, 'm> {
    lookahead: Lookahead<'a>,
    list_moves: MoveLister<'m>,
    referee: Referee<'a>,
    root_turn: Side,
    swaps_names: bool,
    moves_left: usize,
    /// Those that have been read, each with the position of which the rule makes it.
    claims: Vec<(Position, Claim)>,
}

impl Minimax<'_, '_> {
    fn moves(&mut self, position: &Position) -> Result<Successors> {
        if self.moves_left == 0 {
            return Ok(Successors::default());
        }
        let found = (self.list_moves)(position, self.moves_left)?;
        self.moves_left = self.moves_left.saturating_sub(found.moves.len());
        Ok(found)
    }

    /// The claim with this side to move, and its place among those that have been read.
    fn read(&mut self, position: &Position, turn: Side) -> Result<Option<(Claim, usize)>> {
        let mut position = position.clone();
        position.turn = turn;
        let Some(claim) = self.lookahead.claim(&position)? else { return Ok(None) };
        self.claims.push((position, claim));
        Ok(Some((claim, self.claims.len() - 1)))
    }

    fn listed(&self, grounds: Grounds, root: &Position) -> Vec<(Position, Claim)> {
        let mut later = BTreeMap::from_iter(grounds.into_iter().map(|at| self.claims[at].clone()));
        later.remove(root);
        later.into_iter().collect()
    }

    /// What the ends and the claims of the next `turns` turns leave open.
    fn by_moves(&mut self, position: &Position, turns: u32) -> Result<[PayoffBound; 2]> {
        let side = position.turn;
        if let Some(ending) = self.referee.ending(position)? {
            return Ok(ended(ending));
        }
        if turns == 0 {
            return Ok(anything());
        }
        let Successors { moves, are_all } = self.moves(position)?;
        // Turns the least and the greatest into the mover's worst and best, and back.
        let turned = |[a, b]: [PayoffBound; 2]| if side == Side::Alice { [a, b] } else { [b, a] };
        let mut joined = (!are_all).then(|| turned(anything()));
        for successor in &moves {
            let [low, high] = turned(self.by_playing(side, successor, turns - 1)?);
            // One move shows what the mover can get, but it takes all to show what they cannot.
            joined = Some(match joined {
                None => [low, high],
                Some([worst, mut best]) => {
                    if seen_by(side, high.payoff) > seen_by(side, best.payoff) {
                        best.payoff = high.payoff;
                    }
                    best.grounds.extend(high.grounds);
                    [worst.better_for(side, low), best]
                }
            });
        }
        let Some([worst, mut best]) = joined else {
            return Ok(ended(self.referee.stuck(position)?));
        };
        // No move does better than to win at once, whatever is claimed.
        if seen_by(side, best.payoff) >= WON - 1 {
            best.grounds.clear();
        }
        Ok(turned([worst, best]))
    }

    /// What one move of `side` is worth.
    fn by_playing(&mut self, side: Side, to: &Transition, turns: u32) -> Result<[PayoffBound; 2]> {
        let mut range = match &to.parts[..] {
            _ if to.captures => ended(Ending::Outcome(side.wins())),
            [next] => self.by_claim_and_moves(next, turns)?,
            parts => match self.grundy_of(parts)? {
                Some((grundy, grounds)) => {
                    bounds(range_of(Outcome::of_grundy(grundy, side.other()), None), &grounds)
                }
                None => anything(),
            },
        };
        let is_scoring = self.lookahead.arena.game.is_scoring();
        for bound in &mut range {
            if is_scoring {
                bound.payoff += seen_by(side, to.points.into());
            } else if bound.payoff.abs() > 1 {
                bound.payoff -= bound.payoff.signum();
            }
        }
        Ok(range)
    }

    fn by_claim_and_moves(&mut self, position: &Position, turns: u32) -> Result<[PayoffBound; 2]> {
        let turn = if self.swaps_names { Side::Alice } else { position.turn };
        let Some((claim, ground)) = self.read(position, turn)? else {
            return self.by_moves(position, turns);
        };
        let [least, most] = range_of_claim(&claim);
        let range = if turn == position.turn { [least, most] } else { [-most, -least] };
        let [least, most] = bounds(range, &[ground]);
        if self.lookahead.scrutiny < Scrutiny::PastClaims {
            return Ok([least, most]);
        }
        let [low, high] = self.by_moves(position, turns)?;
        Ok([least.better_for(Side::Alice, low), most.better_for(Side::Bob, high)])
    }

    /// Of a sum, if each part has ended or has a claim. It is the same for either side to move.
    fn grundy_of(&mut self, parts: &[Position]) -> Result<Option<(i64, Grounds)>> {
        let mut total = 0;
        let mut grounds = Grounds::new();
        for part in parts {
            if self.referee.ending(part)?.is_some() {
                continue;
            }
            let Some((Claim { grundy: Some(grundy), .. }, ground)) =
                self.read(part, self.root_turn)?
            else {
                return Ok(None);
            };
            total ^= grundy;
            grounds.push(ground);
        }
        Ok(Some((total, grounds)))
    }

    /// The claims that rule out this Grundy value, if it is ruled out.
    fn against_grundy(&mut self, position: &Position, own: i64) -> Result<Option<Grounds>> {
        if own < 0 || self.referee.ending(position)?.is_some() {
            return Ok((own != 0).then(Grounds::new));
        }
        let Successors { moves, mut are_all } = self.moves(position)?;
        let mut reached = BTreeSet::new();
        let mut all_grounds = Grounds::new();
        for successor in moves {
            match self.grundy_of(&successor.parts)? {
                Some((grundy, grounds)) if grundy == own => return Ok(Some(grounds)),
                Some((grundy, grounds)) => {
                    reached.insert(grundy);
                    all_grounds.extend(grounds);
                }
                None => are_all = false,
            }
        }
        Ok((are_all && (reached.range(0..own).count() as i64) < own).then_some(all_grounds))
    }
}
