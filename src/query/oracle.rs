//! Answers single positions: from a rule where it says enough, and else by solving.

use std::cell::{Cell, RefCell};

use super::play::Finish;
use super::{Play, TableCache};
use crate::error::{Error, Result, bail};
use crate::game::Arena;
use crate::position::{Amount, Evaluation, Outcome, Position};
use crate::rule::{Claim, Rule};
use crate::solve::Solver;

pub struct Oracle {
    rule: Option<Rule>,
    solver: Solver,
    /// Whether a claim without a depth is not enough.
    needs_depth: bool,
    cache: RefCell<TableCache>,
    /// That of the last position which was asked about, and so of those that follow from it.
    horizon: Cell<i64>,
}

impl Oracle {
    /// Its answers have a depth and a Grundy value if the solver's do.
    pub fn new(rule: Option<Rule>, solver: Solver) -> Self {
        let cache = TableCache::new(solver).into();
        Self { rule, solver, needs_depth: solver.depth, cache, horizon: Cell::new(0) }
    }

    /// Also gives the depth where the rule has one, and wherever it has to solve.
    pub fn with_depth_where_known(self) -> Self {
        Self {
            needs_depth: self.needs_depth,
            ..Self::new(self.rule, Solver { depth: true, ..self.solver })
        }
    }

    /// The values of a legal position, or of the sum of several with one side to move.
    pub fn evaluate(&self, arena: &Arena, parts: &[Position]) -> Result<Evaluation> {
        let largest = parts.iter().map(|part| arena.largest_open(part)).max();
        self.horizon.set(arena.horizon(largest.unwrap_or(0)));
        self.play(arena).evaluate(parts, parts[0].turn)
    }

    /// Whether or not the solver's answers have one.
    pub fn grundy(&self, arena: &Arena, position: &Position) -> Result<Amount> {
        self.horizon.set(arena.horizon(arena.largest_open(position)));
        Ok(self.evaluate_part(arena, position, true)?.grundy)
    }

    /// For the moves from the position that was last evaluated.
    pub fn play<'a>(&'a self, arena: &'a Arena) -> Play<'a> {
        let play =
            Play::new(arena, move |position, grundy| self.evaluate_part(arena, position, grundy));
        if self.needs_depth { play } else { play.ignoring_depth() }
    }

    fn evaluate_part(
        &self,
        arena: &Arena,
        position: &Position,
        grundy: bool,
    ) -> Result<Evaluation> {
        let grundy = grundy || self.solver.grundy;
        if let Some(evaluation) = self.claimed(arena, position, grundy)? {
            return Ok(evaluation);
        }
        let solved =
            self.cache.borrow_mut().evaluate_within(arena, position, grundy, self.horizon.get());
        solved.map_err(|refusal| self.explained(refusal, arena, position, grundy))
    }

    /// Adds to the refusal of a table why the rule could not stand in for it.
    fn explained(&self, refusal: Error, arena: &Arena, position: &Position, grundy: bool) -> Error {
        match self.rule.as_ref().filter(|_| refusal.is_out_of_memory()) {
            Some(rule) => {
                let lack = lack(rule, arena, position, grundy);
                refusal.followed_by(format_args!("A table is needed because the rule {lack}"))
            }
            None => refusal,
        }
    }

    /// Why the rule, if there is one, cannot answer at a position, or `after_moves` from it.
    pub fn lack(&self, arena: &Arena, position: &Position, after_moves: bool) -> Option<String> {
        let rule = self.rule.as_ref()?;
        let grundy = self.solver.grundy;
        if self.claimed(arena, position, grundy).ok()?.is_none() {
            return Some(lack(rule, arena, position, grundy));
        }
        (after_moves && !rule.speaks_of(position.turn.other())).then(|| LACKS_TURN.to_owned())
    }

    /// Whether the values along best play from a legal position fail to follow from the moves.
    pub fn contradicts_itself(
        &self,
        arena: &Arena,
        parts: &[Position],
        turns: usize,
    ) -> Result<bool> {
        Ok(self.rule.is_some()
            && self.play(arena).best_line(parts, turns)?.1 == Finish::Contradiction)
    }

    fn claimed(
        &self,
        arena: &Arena,
        position: &Position,
        grundy: bool,
    ) -> Result<Option<Evaluation>> {
        let Some(rule) = &self.rule else { return Ok(None) };
        let needs_depth = self.needs_depth && arena.game.has_depth();
        let Some(claim) = rule.claim(arena, position, self.solver.depth)? else { return Ok(None) };
        let Claim { outcome, depth, score, .. } = claim;
        if depth.or(claim.grundy).is_some_and(i64::is_negative) {
            bail!(
                "line {} of {} claims a negative {} at {}; mend it, or use --no-rule",
                rule.lines[claim.line].number,
                rule.name,
                if depth.is_some() { "depth" } else { "Grundy value" },
                arena.line(position)
            );
        }
        let lacks_depth = needs_depth && depth.is_none() && outcome != Outcome::Draw;
        let lacks_score = arena.game.is_scoring() && score.is_none();
        let is_enough = !lacks_depth && !lacks_score && (claim.grundy.is_some() || !grundy);
        let mut evaluation = claim.evaluation();
        if !grundy && !arena.game.has_sums() {
            evaluation.grundy = Amount::None;
        }
        Ok(is_enough.then_some(evaluation))
    }
}

const LACKS_TURN: &str = "lacks `turn both`, and so says nothing with Bob to move";

/// What a rule that does not answer at a position lacks.
fn lack(rule: &Rule, arena: &Arena, position: &Position, grundy: bool) -> String {
    match rule.claim(arena, position, false) {
        Ok(Some(claim)) if grundy && claim.grundy.is_none() => "gives no Grundy value".to_owned(),
        Ok(Some(_)) if arena.game.is_scoring() => "gives no score".to_owned(),
        Ok(Some(_)) => "gives no depth, which --depth and --explain need; without them it answers at any size, --moves too".to_owned(),
        _ if !rule.speaks_of(position.turn) => LACKS_TURN.to_owned(),
        _ => format!("claims nothing at {}", arena.at(position)),
    }
}
