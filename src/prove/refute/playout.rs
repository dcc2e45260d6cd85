//! Random play, with the rule's claims held against each other at every step. That needs no
//! solver and no table, so it suits any rule and positions of many variables.

use fastrand::Rng;

use super::successors::successors;
use crate::error::Result;
use crate::game::{Arena, Referee};
use crate::position::{Position, Side, Size};
use crate::prove::meter::Meter;
use crate::prove::session::Session;
use crate::rule::{Lookahead, Rule, Scrutiny};

/// How far from 0, or from an end of their range, the values are at which play begins.
const SPREADS: [i64; 9] = [3, 6, 12, 24, 48, 100, 200, 400, 1000];
/// The work for each spread, in integers of the positions that are looked at.
const WORK_PER_SPREAD: usize = 1 << 16;
/// What a step or a fresh start counts for, beside its moves.
const WORK_OF_A_STEP: usize = 32;
const MOST_MOVES: usize = 4096;
const MOST_STEPS: usize = 40;

/// A position that play reaches, and whose claim is at odds with those of later ones.
pub fn inconsistent_position(session: &Session, rule: &Rule) -> Option<(Arena, Position)> {
    let game = session.game;
    let meter = &session.budget().meter();
    let mut rng = Rng::with_seed(0);
    SPREADS.into_iter().find_map(|spread| {
        let size = if game.has_board() { Size { h: spread, w: spread } } else { game.size };
        let arena = session.arena(size).ok()?;
        let mut playout =
            Playout { rule, arena: &arena, meter, rng: rng.fork(), work_left: WORK_PER_SPREAD };
        let position = playout.search(spread)?;
        Some((arena, position))
    })
}

struct Playout<'a> {
    rule: &'a Rule,
    arena: &'a Arena,
    meter: &'a Meter,
    rng: Rng,
    work_left: usize,
}

impl Playout<'_> {
    fn search(&mut self, spread: i64) -> Option<Position> {
        while self.spend(0) {
            let Some(opening) = self.opening(spread) else { continue };
            // Errors are for the obligations to find.
            if let Some(found) = self.play(opening).ok()? {
                return Some(found);
            }
        }
        None
    }

    /// Counts a step with so many moves, and says whether to go on.
    fn spend(&mut self, moves: usize) -> bool {
        let work = WORK_OF_A_STEP + moves * self.arena.columns.width();
        self.work_left = self.work_left.saturating_sub(work);
        self.work_left > 0 && !self.meter.budget.deadline.has_passed()
    }

    /// A start, if the game has any, and otherwise any position.
    fn opening(&mut self, spread: i64) -> Option<Position> {
        let mut position = random_position(self.arena, &mut self.rng, Side::Alice, spread)?;
        self.arena.complete(&mut position, |_| false).ok()?;
        self.arena.is_legal(&position).ok()?.then_some(position)
    }

    /// The last position of one game at which the claims clash, since that is mostly the smallest.
    fn play(&mut self, mut position: Position) -> Result<Option<Position>> {
        let Self { rule, arena, meter, .. } = *self;
        let lookahead = Lookahead {
            rule,
            arena,
            scrutiny: Scrutiny::Details,
            most_moves: MOST_MOVES.min(WORK_PER_SPREAD / arena.columns.width().max(1)),
            deadline: meter.budget.deadline,
        };
        let mut found = None;
        for _ in 0..MOST_STEPS {
            let mut moves = 0;
            let mut list_moves = |from: &Position, most: usize| {
                let listed = successors(arena, from, most, meter)?;
                moves += listed.moves.len();
                Ok(listed)
            };
            if lookahead.contradiction(&position, &mut list_moves)?.is_some() {
                found = Some(position.clone());
            }
            if arena.end_at(&position)?.is_some() {
                break;
            }
            let listed = list_moves(&position, lookahead.most_moves)?.moves;
            let played = listed.into_iter().filter(|it| !it.captures).flat_map(|it| it.parts);
            match self.choice(position.turn, played.collect())? {
                Some(next) if self.spend(moves) || found.is_some() => position = next,
                _ => break,
            }
        }
        Ok(found)
    }

    /// One that the rule calls a win for the mover, if there is one. Such positions are few in most
    /// games, and a fault among them is seldom met by chance.
    fn choice(&mut self, mover: Side, mut all: Vec<Position>) -> Result<Option<Position>> {
        let mut winner = mover;
        if self.rule.counts_for_both_turns(&self.arena.game) {
            all.iter_mut().for_each(|next| next.turn = Side::Alice);
            winner = Side::Bob;
        }
        self.rng.shuffle(&mut all);
        for next in &all {
            self.meter.spend_on_position()?;
            let claim = self.rule.claim(self.arena, next, false)?;
            if claim.is_some_and(|claim| claim.outcome == winner.wins()) {
                return Ok(Some(next.clone()));
            }
        }
        Ok(all.pop())
    }
}

/// A position within the ranges, which may not be legal.
pub fn random_position(arena: &Arena, rng: &mut Rng, turn: Side, spread: i64) -> Option<Position> {
    let mut position = Position::new(turn, vec![0; arena.columns.width()]);
    for chip in 0..arena.chips() {
        position.place(chip, arena.grid.cell(rng.usize(..arena.grid.area())));
    }
    let mut referee = Referee::new(arena);
    for (index, variable) in arena.game.variables.iter().enumerate() {
        let range = referee.range(index, &position).ok().filter(|range| !range.is_empty())?;
        let (least, most) = range.into_inner();
        let centre = 0.clamp(least, most);
        let near =
            centre.saturating_sub(spread).max(least)..=centre.saturating_add(spread).min(most);
        for column in arena.columns.all_of(variable.slot) {
            position.values_mut()[column] = rng.i64(near.clone());
        }
    }
    arena.columns.canonicalise(&mut position);
    Some(position)
}
