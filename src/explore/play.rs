//! The values of positions, and moves played one after another.

use crate::error::Result;
use crate::game::Arena;
use crate::position::{Amount, Evaluation, Position, Side};
use crate::query::{Choice, Oracle, Play};
use crate::solve::{Solution, Solver};
use crate::table::Source;

/// Values from the table where it settles them, and from a search elsewhere.
pub struct Valuer<'a> {
    pub arena: &'a Arena,
    solution: Option<&'a Solution>,
    oracle: Oracle,
    /// Whether Grundy values are wanted.
    grundy: bool,
}

impl<'a> Valuer<'a> {
    pub fn new(source: &'a Source, setting: usize, arena: &'a Arena, grundy: bool) -> Self {
        let solution =
            if let Source::Kept(_, kept) = source { kept.solutions.get(setting) } else { None };
        let solver = source.settings().expect("the page reads no table").solver;
        Valuer { arena, solution, oracle: Oracle::new(None, Solver { grundy, ..solver }), grundy }
    }

    fn in_table(&self, position: &Position, grundy: bool) -> Result<Option<Evaluation>> {
        let found = self.solution.map(|it| it.evaluate(position)).transpose()?.flatten();
        let is_wanted = grundy || self.grundy || self.arena.game.has_sums();
        Ok(match found {
            Some(found) if !is_wanted => Some(Evaluation { grundy: Amount::None, ..found }),
            found => found.filter(|found| found.grundy != Amount::None),
        })
    }

    /// For the moves from these parts.
    pub fn play(&self, parts: &[Position]) -> Result<Play<'_>> {
        for part in parts {
            if self.in_table(part, parts.len() > 1)?.is_none_or(|it| it.has_doubt()) {
                self.oracle.evaluate(self.arena, parts)?;
                return Ok(self.oracle.play(self.arena));
            }
        }
        Ok(Play::new(self.arena, |position, grundy| match self.in_table(position, grundy)? {
            Some(evaluation) => Ok(evaluation),
            None => self.oracle.evaluate(self.arena, std::slice::from_ref(position)),
        }))
    }

    pub fn evaluate(&self, parts: &[Position]) -> Result<Evaluation> {
        self.play(parts)?.evaluate(parts, parts[0].turn)
    }
}

/// A game in progress.
pub struct Playthrough {
    /// After a capture that wins, they are no position.
    pub parts: Vec<Position>,
    pub turn: Side,
    pub played: Vec<(Side, Choice)>,
}

impl Playthrough {
    pub fn new(parts: Vec<Position>) -> Playthrough {
        Playthrough { turn: parts[0].turn, parts, played: Vec::new() }
    }

    pub fn has_captured(&self) -> bool {
        self.played.last().is_some_and(|(_, choice)| choice.captures)
    }

    /// The best first.
    pub fn choices(&self, valuer: &Valuer) -> Result<Vec<Choice>> {
        if self.has_captured() {
            return Ok(Vec::new());
        }
        valuer.play(&self.parts)?.choices(&self.parts)
    }

    pub fn play(&mut self, choice: Choice) {
        self.parts = choice.parts.clone();
        self.played.push((self.turn, choice));
        self.turn = self.turn.other();
    }

    pub fn points(&self, side: Side) -> i64 {
        let own = self.played.iter().filter(|&&(mover, _)| mover == side);
        own.fold(0, |sum, (_, choice)| sum.saturating_add(choice.points))
    }
}
