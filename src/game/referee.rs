//! Whether a position exists, and whether the game is over in it.

use std::ops::RangeInclusive;

use super::Arena;
use super::code::Checks;
use crate::error::{Error, Result};
use crate::formula::{Evaluator, Formula};
use crate::position::{Outcome, Position, Side};

/// The result of a game that is over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Outcome(Outcome),
    /// Points for Alice.
    Score(i64),
}

/// Why chips that may stand as they do are still no position.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Objection {
    OutOfRange { slot: usize, value: i64, range: RangeInclusive<i64> },
    Illegal,
    RoyalRemoved(usize),
    RoyalInCheck(usize),
}

enum RangeEnd<'a> {
    Fixed(i64),
    Computed(Evaluator<'a>),
}

/// Judges position after position of one arena.
pub struct Referee<'a> {
    arena: &'a Arena,
    ranges: Vec<[RangeEnd<'a>; 2]>,
    illegal: [Option<Evaluator<'a>>; 2],
    ends: [Vec<Evaluator<'a>>; 2],
    has_royals: bool,
}

impl Arena {
    /// Whether this is a position of the game.
    pub fn is_legal(&self, position: &Position) -> Result<bool> {
        Ok(self.misplaced_chip(position)?.is_none()
            && (self.is_plain() || Referee::new(self).objection(position)?.is_none()))
    }

    /// As [`Arena::is_legal`], with the reason why not as an error.
    pub fn require_legal(&self, position: &Position) -> Result<()> {
        if let Some(misplaced) = self.misplaced_chip(position)? {
            return Err(misplaced.explain(self, position));
        }
        if !self.is_plain()
            && let Some(objection) = Referee::new(self).objection(position)?
        {
            return Err(objection.explain(self, position));
        }
        Ok(())
    }

    pub(super) fn checks(&self) -> &Checks {
        self.compiled.checks.get_or_init(|| {
            let game = &self.game;
            let end = |formula: &Option<Formula>, open| match formula {
                Some(formula) => self.specialised(formula, None),
                None => Formula::constant(open),
            };
            let ranges = game.variables.iter().map(|variable| {
                [end(&variable.range[0], i64::MIN), end(&variable.range[1], i64::MAX)]
            });
            Checks {
                ranges: ranges.collect(),
                illegal: Side::BOTH
                    .map(|turn| game.illegal.as_ref().map(|it| self.specialised(it, Some(turn)))),
                ends: Side::BOTH.map(|turn| {
                    game.ends.iter().map(|end| self.specialised(&end.when, Some(turn))).collect()
                }),
            }
        })
    }
}

#[inline]
fn eval(arena: &Arena, evaluator: &mut Evaluator, position: &Position) -> Result<i64> {
    let value = evaluator.eval(&arena.lists, |var| arena.value_at(position, var));
    value.map_err(|fault| arena.fault(fault, evaluator.formula(), position))
}

impl<'a> Referee<'a> {
    pub fn new(arena: &'a Arena) -> Self {
        let checks = arena.checks();
        let bound = |end: &'a Formula| {
            end.as_constant()
                .map_or_else(|| RangeEnd::Computed(Evaluator::new(end)), RangeEnd::Fixed)
        };
        Self {
            arena,
            ranges: checks.ranges.iter().map(|ends| ends.each_ref().map(bound)).collect(),
            illegal: checks.illegal.each_ref().map(|it| it.as_ref().map(Evaluator::new)),
            ends: checks.ends.each_ref().map(|ends| ends.iter().map(Evaluator::new).collect()),
            has_royals: arena.game.has_royals(),
        }
    }

    /// A variable's range, given the values of those before it.
    #[inline]
    pub fn range(&mut self, variable: usize, position: &Position) -> Result<RangeInclusive<i64>> {
        let value = |bound: &mut RangeEnd| match bound {
            RangeEnd::Fixed(value) => Ok(*value),
            RangeEnd::Computed(evaluator) => eval(self.arena, evaluator, position),
        };
        let [low, high] = &mut self.ranges[variable];
        Ok(value(low)?..=value(high)?)
    }

    /// Ranges come first, so `illegal` does not excuse a move that leaves one.
    pub fn objection(&mut self, position: &Position) -> Result<Option<Objection>> {
        let arena = self.arena;
        for (index, variable) in arena.game.variables.iter().enumerate() {
            let range = self.range(index, position)?;
            let mut values = arena.columns.all_of(variable.slot).map(|it| position.values()[it]);
            if let Some(value) = values.find(|value| !range.contains(value)) {
                return Ok(Some(Objection::OutOfRange { slot: variable.slot, value, range }));
            }
        }
        let is_lost = |&it: &usize| arena.chip(it).is_royal && arena.is_removed(position.cell(it));
        if let Some(chip) = (0..arena.chips()).find(is_lost) {
            return Ok(Some(Objection::RoyalRemoved(chip)));
        }
        if let Some(illegal) = &mut self.illegal[position.turn as usize]
            && eval(arena, illegal, position)? != 0
        {
            return Ok(Some(Objection::Illegal));
        }
        if !self.has_royals {
            return Ok(None);
        }
        Ok(arena.royal_in_check(position)?.map(Objection::RoyalInCheck))
    }

    /// The result of the first `[[end]]` that holds.
    pub fn ending(&mut self, position: &Position) -> Result<Option<Ending>> {
        let arena = self.arena;
        for (end, when) in arena.game.ends.iter().zip(&mut self.ends[position.turn as usize]) {
            if eval(arena, when, position)? != 0 {
                return Ok(Some(match &end.score {
                    Some(score) => Ending::Score(arena.eval(score, position)?),
                    None => Ending::Outcome(end.winner.outcome(position.turn)),
                }));
            }
        }
        Ok(None)
    }

    /// Whether the other side could take a royal chip of the side to move.
    pub fn is_in_check(&self, position: &Position) -> Result<bool> {
        if !self.has_royals {
            return Ok(false);
        }
        let mut passed = position.clone();
        passed.turn = position.turn.other();
        Ok(self.arena.royal_in_check(&passed)?.is_some())
    }

    /// The result where the side to move has no move.
    pub fn stuck(&self, position: &Position) -> Result<Ending> {
        let game = &self.arena.game;
        Ok(if game.is_scoring() {
            Ending::Score(0)
        } else if self.is_in_check(position)? {
            Ending::Outcome(position.turn.other().wins())
        } else {
            Ending::Outcome(game.stuck.outcome(position.turn))
        })
    }
}

impl Objection {
    pub fn explain(&self, arena: &Arena, position: &Position) -> Error {
        let turn = position.turn;
        Error::new(match self {
            Objection::OutOfRange { slot, value, range } => format!(
                "`{}` cannot be {value}, since its range is {}; choose a value within it",
                arena.game.slot_name(*slot),
                written(range)
            ),
            Objection::Illegal => format!(
                "{} does not exist, since `illegal` holds there; choose another",
                arena.at(position)
            ),
            Objection::RoyalRemoved(chip) => format!(
                "chip {} is royal and cannot be removed; put it on the board",
                arena.chip(*chip).name
            ),
            Objection::RoyalInCheck(chip) => format!(
                "{}'s royal chip {} is in check with {turn} to move, who could take it; move it, or give the turn to {}",
                turn.other(),
                arena.chip(*chip).name,
                turn.other()
            ),
        })
    }
}

/// As in a game file, with open ends left out.
pub(super) fn written(range: &RangeInclusive<i64>) -> String {
    let end = |value: i64, open: i64| if value == open { String::new() } else { value.to_string() };
    format!("{}..{}", end(*range.start(), i64::MIN), end(*range.end(), i64::MAX))
}
