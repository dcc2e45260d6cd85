//! Counterexample-guided inductive synthesis (CEGIS) of ranking functions: tuples of terms are
//! enumerated against sampled positions, and each one that the solver rejects adds samples. A guess
//! proves nothing until the solver has passed it.

use std::collections::{HashSet, VecDeque};
use std::ops::ControlFlow;

use super::rank_terms::rank_terms;
use crate::error::Result;
use crate::formula::Formula;
use crate::game::Arena;
use crate::position::{Cell, Outcome, Position, Side, Size};
use crate::prove::meter::Meter;
use crate::prove::obligation::{ObligationKind, ROUND, RankingFunction};
use crate::prove::query::Query;
use crate::prove::session::Session;
use crate::rule::{Rank, Rule};

const LONGEST_RANK: usize = 3;
const MOST_TUPLES: usize = 300_000;
const SAMPLE_SIDES: [i64; 6] = [1, 2, 3, 4, 5, 8];
/// How many placements of the chips are drawn on each board, and how many of them are kept.
const DRAWN: usize = 200;
const KEPT: usize = 20;
/// The longest slide that is played out.
const LONGEST_REACH: i64 = 200;

/// Two turns of play, as a condition on the ranks of the positions that they lead to.
enum AndOrTree {
    Lower(Position),
    Any(Vec<AndOrTree>),
    All(Vec<AndOrTree>),
}

impl AndOrTree {
    fn known(is_good: bool) -> AndOrTree {
        if is_good { AndOrTree::All(Vec::new()) } else { AndOrTree::Any(Vec::new()) }
    }

    fn holds(&self, is_lower: &impl Fn(&Position) -> bool) -> bool {
        match self {
            AndOrTree::Lower(position) => is_lower(position),
            AndOrTree::Any(plays) => plays.iter().any(|play| play.holds(is_lower)),
            AndOrTree::All(plays) => plays.iter().all(|play| play.holds(is_lower)),
        }
    }
}

struct RankSample {
    arena: Arena,
    start: Position,
    play: AndOrTree,
}

/// Gives the tuples of terms that suit every sample, shortest first. Their order is fixed, so the
/// first that is truly a rank does not depend on the samples.
pub struct RankSynthesis<'a> {
    session: &'a Session<'a>,
    rule: &'a Rule,
    kind: ObligationKind,
    player: Side,
    terms: Vec<Formula>,
    /// By the side to move; the one that last failed a tuple is first.
    samples: [Vec<RankSample>; 2],
    /// The tuples, each for one turn, that can be kept from rising, so that a further term may make
    /// them fall. The first is being extended.
    prefixes: VecDeque<(Side, Vec<usize>)>,
    /// How many tuples have been made so far.
    made: usize,
    meter: Meter,
}

impl<'a> RankSynthesis<'a> {
    /// The rank will be for positions with one of `turns` to move.
    pub fn new(
        session: &'a Session<'a>,
        rule: &'a Rule,
        kind: ObligationKind,
        player: Side,
        turns: &[Side],
    ) -> Self {
        let mut search = RankSynthesis {
            session,
            rule,
            kind,
            player,
            terms: rank_terms(session.game),
            samples: Default::default(),
            prefixes: turns.iter().map(|&turn| (turn, Vec::new())).collect(),
            made: 0,
            meter: session.budget().meter(),
        };
        let sizes = SAMPLE_SIDES.into_iter().flat_map(|h| SAMPLE_SIDES.map(|w| Size { h, w }));
        for arena in sizes.filter_map(|size| session.arena(size).ok()) {
            turns.iter().for_each(|&turn| search.sample_board(&arena, turn));
        }
        search
    }

    /// Takes samples where the solver finds that the last guess fails.
    pub fn learn_from(&mut self, failure: &Query) -> Result<()> {
        if let Some((arena, position)) = self.session.witness(failure)? {
            self.sample(&arena, position.clone());
            self.sample_board(&arena, position.turn);
        }
        Ok(())
    }

    fn sample_board(&mut self, arena: &Arena, turn: Side) {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut seen = HashSet::new();
        let first = arena.grid.origin;
        let last = arena.grid.last();
        let enough = self.samples[turn as usize].len() + KEPT;
        for _ in 0..DRAWN {
            let cell = || Cell { x: rng.i64(first..=last.x), y: rng.i64(first..=last.y) };
            let position =
                Position::of_cells(turn, std::iter::repeat_with(cell).take(arena.chips()));
            if self.samples[turn as usize].len() < enough && seen.insert(position.clone()) {
                self.sample(arena, position);
            }
        }
    }

    /// A position at which a formula has no value is left to the solver.
    fn sample(&mut self, arena: &Arena, start: Position) {
        let mut rays = Side::BOTH.into_iter().flat_map(|side| arena.rays(side));
        let is_wanted = rays.all(|ray| ray.reach <= LONGEST_REACH)
            && self.meter.spend_on_position().is_ok()
            && arena.is_legal(&start).unwrap_or(false)
            && matches!(self.as_claimed(arena, &start), Ok(AndOrTree::Lower(_)));
        if let Some(Ok(play)) = is_wanted.then(|| self.play(arena, &start, ROUND))
            && !play.holds(&|_| false)
        {
            self.samples[start.turn as usize].push(RankSample {
                arena: arena.clone(),
                start,
                play,
            });
        }
    }

    fn is_good(&self, result: Outcome) -> bool {
        result == self.player.wins() || result == Outcome::Draw && self.is_about_draws()
    }

    fn is_about_draws(&self) -> bool {
        matches!(self.kind, ObligationKind::NotLose(_))
    }

    fn as_claimed(&self, arena: &Arena, position: &Position) -> Result<AndOrTree> {
        let claim = self.rule.claim(arena, position, true)?;
        Ok(match claim.filter(|claim| self.is_good(claim.outcome)) {
            None => AndOrTree::known(false),
            Some(claim) if claim.outcome == Outcome::Draw => AndOrTree::Lower(position.clone()),
            Some(claim) if self.is_about_draws() || claim.depth.is_some() => AndOrTree::known(true),
            Some(_) => AndOrTree::Lower(position.clone()),
        })
    }

    fn play(&self, arena: &Arena, position: &Position, turns: u32) -> Result<AndOrTree> {
        self.meter.spend_on_position()?;
        if let Some(result) = arena.ended(position)? {
            return Ok(AndOrTree::known(self.is_good(result)));
        }
        if turns == 0 {
            return self.as_claimed(arena, position);
        }
        let is_own_turn = position.turn == self.player;
        let mut plays = Vec::new();
        let _ = arena.for_each_move(position, |next, captures| {
            let is_settled = turns == ROUND
                && self.as_claimed(arena, next).is_ok_and(|claimed| claimed.holds(&|_| false));
            plays.push(if captures || is_settled {
                Ok(AndOrTree::known(is_own_turn || !captures))
            } else {
                self.play(arena, next, turns - 1)
            });
            let goes_on = self.meter.spend_on_position().is_ok();
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        let plays = plays.into_iter().collect::<Result<Vec<_>>>()?;
        self.meter.spend_on_position()?;
        Ok(if plays.is_empty() {
            AndOrTree::known(self.is_good(arena.game.stuck.outcome(position.turn)))
        } else if is_own_turn {
            AndOrTree::Any(plays)
        } else {
            AndOrTree::All(plays)
        })
    }

    /// Whether in every sample the player can lower the tuple, or else keep it if `may_stay`.
    fn suits(&mut self, turn: Side, tuple: &[usize], may_stay: bool) -> bool {
        let terms = &self.terms;
        let samples = &mut self.samples[turn as usize];
        let failing = samples.iter().position(|RankSample { arena, start, play }| {
            let value = |term: usize, at: &Position| arena.eval(&terms[term], at).unwrap_or(0);
            let before: Vec<i64> = tuple.iter().map(|&term| value(term, start)).collect();
            !play.holds(&|later| {
                if self.meter.spend_on_position().is_err() {
                    return false;
                }
                let now = tuple.iter().map(|&term| value(term, later));
                let order = now.cmp(before.iter().copied());
                order.is_lt() || may_stay && order.is_eq()
            })
        });
        failing.inspect(|&failing| samples[..=failing].rotate_right(1)).is_none()
    }

    fn next_tuple(&mut self) -> Option<(Side, Vec<usize>)> {
        let (turn, mut tuple) = self.prefixes.front()?.clone();
        tuple.push(self.made.checked_rem(self.terms.len())?);
        self.made += 1;
        if self.made.is_multiple_of(self.terms.len()) {
            self.prefixes.pop_front();
        }
        (self.made <= MOST_TUPLES && self.meter.spend_on_position().is_ok())
            .then_some((turn, tuple))
    }
}

impl Iterator for RankSynthesis<'_> {
    type Item = RankingFunction;

    fn next(&mut self) -> Option<RankingFunction> {
        loop {
            if self.meter.spend_on_position().is_err_and(|error| error.is_out_of_memory()) {
                self.session.note_lack_of_memory();
            }
            let (turn, tuple) = self.next_tuple()?;
            if tuple[..tuple.len() - 1].contains(&tuple[tuple.len() - 1]) {
                continue;
            }
            if tuple.len() < LONGEST_RANK && self.suits(turn, &tuple, true) {
                self.prefixes.push_back((turn, tuple.clone()));
            }
            if self.suits(turn, &tuple, false) {
                let terms = tuple.iter().map(|&term| self.terms[term].clone()).collect();
                let lines = vec![Rank { terms, condition: None }];
                return Some(RankingFunction { lines, turn: Some(turn) });
            }
        }
    }
}
