//! Counterexamples. The solver only says where to look: a table or the game's own moves decide.

mod far_move;
mod inconsistency;
mod playout;
mod successors;
mod witness;

pub use inconsistency::inconsistent_claims;
pub use playout::random_position;
pub use successors::successors;

use self::inconsistency::{Clash, clash};
use super::meter::ProofBudget;
use super::obligation::Obligation;
use super::query::Query;
use super::session::Session;
use super::smt::SatResult;
use super::undecided::may_be_out_of_reach;
use crate::error::Result;
use crate::game::Arena;
use crate::memory::resident_bytes;
use crate::position::{Position, Size};
use crate::query::TableCache;
use crate::rule::{Claim, Rule, Successors};
use crate::solve::{Settings, Solver, Usage};
use crate::table::{Selection, Source};
use crate::verify::{Assessment, Check, Claimant, Counterexample};

/// The work of a look at the smallest boards, in places, before any proof is tried.
pub const GLANCE_PLACES: u128 = 1 << 19;
/// The same for a smaller counterexample than the one at hand.
const SHRINK_PLACES: u128 = 1 << 21;
/// The same where no proof was found.
pub const SEARCH_PLACES: u128 = 1 << 24;
/// What any board costs beside its places.
const OVERHEAD: u128 = 1 << 12;
/// What one move of a game with variables costs.
const MOVE_PLACES: f64 = 16.0;
/// The most places on a board that is solved because the solver points to it.
const LARGEST_SOLVED: u128 = 1 << 26;
/// The most moves that are searched from a position that a model points to.
const MOST_SEARCHED: u64 = 1 << 20;
/// From how many of the later positions in a contradiction that is done.
const MOST_SUSPECTS: usize = 3;
/// A failed step may show its error only on a board this much higher or wider.
const NEARBY: i64 = 3;
/// A model that may be far larger than need be gets one part in this many of the time left.
const TIME_SHARES: u32 = 4;

pub struct Refutation {
    pub counterexample: Counterexample,
    /// Where the board is too large to solve: the position, then the later ones whose claims
    /// contradict its own.
    pub inconsistent: Vec<(Position, Claim)>,
    /// The query at which the search for a proof stopped, if it was begun.
    pub open: Option<Obligation>,
}

impl Refutation {
    fn by_table(counterexample: Counterexample) -> Refutation {
        Refutation { counterexample, inconsistent: Vec::new(), open: None }
    }

    pub(super) fn smallness(&self) -> impl Ord {
        let Counterexample { arena, position, .. } = &self.counterexample;
        arena.smallness(position)
    }
}

pub struct Refuter<'a> {
    pub session: &'a Session<'a>,
    pub rule: &'a Rule,
}

impl Refuter<'_> {
    /// The smallest counterexample on the smallest boards.
    pub fn on_small_boards(&self, places: u128) -> Result<Option<Refutation>> {
        let session = self.session;
        let game = session.game;
        if game.has_board() {
            let arena = |size: Size| session.arena_within(size, size.h.max(size.w));
            return self.on_tables(sizes_by_area().map(arena), places);
        }
        let is_open = game.variables.iter().any(|variable| variable.is_open());
        let windows = std::iter::successors(Some(1), |upto| is_open.then(|| upto + upto / 2 + 1));
        let windows = windows.take_while(|&upto| upto < i64::from(i32::MAX));
        self.on_tables(windows.map(|upto| session.arena_within(game.size, upto)), places)
    }

    /// Solves the least board on which the solver finds a position for `query`.
    pub fn on_least_board(&self, query: &Query) -> Result<Option<Refutation>> {
        if !self.is_told_by_size() {
            return self.at_least_witness(query);
        }
        let size = self.session.least_size(query)?;
        Ok(self.on_any_tables(size, LARGEST_SOLVED + OVERHEAD))
    }

    /// Whether a board's size is all that it takes to name a table that holds a given position.
    fn is_told_by_size(&self) -> bool {
        self.session.is_plain() && self.session.space.open_params.is_empty()
    }

    /// For any game: looks at the least such position. With `[start]`, only a start is known to be
    /// reached.
    fn at_least_witness(&self, query: &Query) -> Result<Option<Refutation>> {
        let witness = self.session.least_witness(query)?;
        let reached = witness.filter(|(arena, position)| !may_be_out_of_reach(arena, position));
        Ok(reached.and_then(|(arena, position)| self.at_reached(arena, position)))
    }

    /// Looks along random play, which needs no solver.
    pub fn by_playouts(&self) -> Option<Refutation> {
        let (arena, position) = playout::inconsistent_position(self.session, self.rule)?;
        self.at_reached(arena, position)
    }

    /// Looks for one move, among too many to list, that does better than the rule says. The
    /// `reading` is the rule, or the same with its claims for Bob's turn where it counts for both.
    pub fn by_far_move(&self, reading: &Rule) -> Result<Option<Refutation>> {
        let suspect = far_move::suspect_move(self.session, reading)?;
        let Some((arena, pair)) = suspect.filter(|it| !may_be_out_of_reach(&it.0, &it.1[0])) else {
            return Ok(None);
        };
        let [position, _] = &pair;
        let claims = clash(self.rule, &arena, position, self.session.budget(), &mut |from, _| {
            if from == position {
                far_move::moves_towards(&arena, &pair)
            } else {
                Ok(Successors::default())
            }
        });
        Ok(self.of_clash(arena, claims))
    }

    /// Searches forward from a position that play reaches, or else plays its moves.
    fn at_reached(&self, arena: Arena, position: Position) -> Option<Refutation> {
        if let Some(found) = self.by_value(&arena, &position) {
            return Some(found);
        }
        let found = self.by_inconsistency(arena, position, self.share_of_budget())?;
        // One of those claims is false, and a search may tell which.
        let arena = &found.counterexample.arena;
        let later = found.inconsistent.iter().skip(1).take(MOST_SUSPECTS);
        let culprit = later.into_iter().find_map(|(it, _)| self.by_value(arena, it));
        Some(culprit.unwrap_or(found))
    }

    /// A value in doubt confirms nothing.
    fn by_value(&self, arena: &Arena, position: &Position) -> Option<Refutation> {
        let claim = self.rule.claim(arena, position, true).ok()??;
        let budget = self.share_of_budget();
        let mut cache =
            TableCache::new(Solver { deadline: budget.deadline, depth: true, ..self.solver() });
        cache.allow_moves(MOST_SEARCHED);
        let evaluation = cache.evaluate(arena, position, claim.grundy.is_some()).ok()?;
        let actual = Assessment::known(&evaluation, claim.depth.is_some())?;
        let differ =
            |claimed: Option<i64>, actual| claimed.zip(actual).is_some_and(|(a, b)| a != b);
        let is_wrong = actual.outcome != claim.outcome
            || actual.depth.is_some_and(|depth| depth != claim.depth)
            || differ(claim.grundy, actual.grundy)
            || differ(claim.score, actual.score);
        let counterexample = Counterexample {
            arena: arena.clone(),
            position: position.clone(),
            claimed: Some(claim.into()),
            actual: Some(actual),
            line: Some(claim.line),
        };
        is_wrong.then(|| Refutation::by_table(counterexample))
    }

    /// Confirms the solver's first model, if that is quick.
    fn at_first_model(&self, query: &Query) -> Result<Option<Refutation>> {
        if self.session.decide(query)? != SatResult::Sat {
            return Ok(None);
        }
        let Some((arena, position)) = self.session.witness(query)? else { return Ok(None) };
        let size = arena.grid.size;
        Ok(self
            .on_any_tables([size], GLANCE_PLACES)
            .or_else(|| self.by_inconsistency(arena, position, self.share_of_budget())))
    }

    /// Looks at the least board, at the least such position on it, and at the boards around it.
    /// Finding those may take all the time, so the first model is confirmed beforehand.
    pub fn near_model(&self, query: &Query) -> Result<Option<Refutation>> {
        if !self.is_told_by_size() {
            return self.at_least_witness(query);
        }
        if self.session.prover.small_enough.is_some()
            && let Some((arena, position)) = self.session.least_witness(query)?
            && let Some(found) = self.by_inconsistency(arena, position, self.share_of_budget())
        {
            return Ok(Some(found));
        }
        let first = self.at_first_model(query)?;
        let mut found = self.on_least_board(query)?;
        if found.is_none()
            && let Some((arena, position)) = self.session.least_witness(query)?
        {
            let Size { h, w } = arena.grid.size;
            let grown = |side: i64| side..=side.saturating_add(NEARBY);
            let nearby = grown(h).flat_map(|h| grown(w).map(move |w| Size { h, w }));
            let mut nearby: Vec<Size> = nearby.skip(1).collect();
            nearby.sort_by_key(|size| (size.area(), *size));
            found = self.by_inconsistency(arena, position, self.session.budget());
            found = found.or_else(|| self.on_any_tables(nearby, LARGEST_SOLVED));
        }
        let Some(found) = found.or(first) else { return Ok(None) };
        let size = found.counterexample.arena.grid.size;
        let smaller = sizes_by_area().take_while(|it| (it.area(), *it) < (size.area(), size));
        Ok(self.on_any_tables(smaller, SHRINK_PLACES).or(Some(found)))
    }

    /// For boards of any size, on which 64 bits may overflow where unbounded integers do not.
    fn on_any_tables(
        &self,
        sizes: impl IntoIterator<Item = Size>,
        places: u128,
    ) -> Option<Refutation> {
        self.on_tables(sizes.into_iter().map(|size| self.session.arena(size)), places)
            .unwrap_or(None)
    }

    fn solver(&self) -> Solver {
        let tables = self.session.prover.tables;
        Solver {
            grundy: self.rule.claims_grundy(),
            parallel: false,
            beside: tables.beside.max(resident_bytes()),
            ..tables
        }
    }

    /// Solves boards, in order, until one refutes the rule, or the `places` or the time are spent.
    fn on_tables(
        &self,
        arenas: impl Iterator<Item = Result<Arena>>,
        mut places: u128,
    ) -> Result<Option<Refutation>> {
        let solver = self.solver();
        let claimant = Claimant::Rule(self.rule.clone());
        for arena in arenas.take_while(|_| !solver.deadline.has_passed()) {
            let arena = arena?;
            let Some(left) = places.checked_sub(work_of(&arena).saturating_add(OVERHEAD)) else {
                break;
            };
            places = left;
            if solver.check(&arena, Usage::Stream).is_err() {
                break;
            }
            let settings = Settings { game: arena.game, settings: vec![arena.setting], solver };
            let source = Source::Solve(settings);
            let check =
                Check { source: &source, selection: &Selection::default(), progress: &|_| () };
            let findings = match check.run(&claimant, None) {
                Err(error) if error.is_timeout() || error.is_out_of_memory() => break,
                report => report?.findings,
            };
            if let Some(counterexample) = findings.counterexample {
                return Ok(Some(Refutation::by_table(counterexample)));
            }
        }
        Ok(None)
    }

    fn share_of_budget(&self) -> ProofBudget {
        self.session.budget_within(self.session.deadline().remaining() / TIME_SHARES)
    }

    fn by_inconsistency(
        &self,
        arena: Arena,
        position: Position,
        budget: ProofBudget,
    ) -> Option<Refutation> {
        let claims = inconsistent_claims(self.rule, &arena, &position, budget);
        self.of_clash(arena, claims)
    }

    /// A formula that overflows on so large a board only leaves the claim unconfirmed.
    fn of_clash(&self, arena: Arena, claims: Result<Option<Clash>>) -> Option<Refutation> {
        if claims.as_ref().is_err_and(|error| error.is_out_of_memory()) {
            self.session.note_lack_of_memory();
        }
        let inconsistent = claims.ok()??;
        let (position, claim) = inconsistent[0].clone();
        let counterexample = Counterexample {
            arena,
            position,
            claimed: Some(claim.into()),
            actual: None,
            line: Some(claim.line),
        };
        Some(Refutation { counterexample, inconsistent, open: None })
    }
}

/// In places. With variables, a position may have a move to each of the others.
fn work_of(arena: &Arena) -> u128 {
    if arena.is_plain() {
        return arena.places();
    }
    let (roots, _) = arena.root_count();
    (MOVE_PLACES * roots * roots).max(arena.size_bound()) as u128
}

/// Every size, in the order of counterexamples.
fn sizes_by_area() -> impl Iterator<Item = Size> {
    (1..).flat_map(|area| {
        (1..=area).filter(move |h| area % h == 0).map(move |h| Size { h, w: area / h })
    })
}
