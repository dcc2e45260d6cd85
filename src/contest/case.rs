//! One case of a problem: a position and its setting.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use crate::error::Result;
use crate::formula::{Datum, Fault, Formula, Var};
use crate::game::{Arena, UNKNOWN};
use crate::position::{Evaluation, Position, Side};

/// The most numbers in one run, and in one list.
pub(super) const MAX_NUMBERS: usize = 4_000_000;

#[derive(Clone)]
pub struct Case {
    pub arena: Arc<Arena>,
    pub position: Position,
    /// The position in the order of the input, if the game keeps it in another.
    pub(super) unsorted: Option<Box<Position>>,
}

impl Case {
    pub fn new(arena: Arc<Arena>, position: Position) -> Self {
        Self { arena, position, unsorted: None }
    }

    /// The same with this side to move, if it is legal so.
    pub fn with_turn(&self, turn: Side) -> Result<Self> {
        let mut case = Self::new(self.arena.clone(), self.position.clone());
        if std::mem::replace(&mut case.position.turn, turn) != turn {
            case.arena.require_legal(&case.position)?;
        }
        Ok(case)
    }

    pub(super) fn as_written(&self) -> &Position {
        self.unsorted.as_deref().unwrap_or(&self.position)
    }

    /// Ascending in the order of counterexamples. Lists that no sweep numbers go by their bulk.
    pub fn key(&self) -> impl Ord + use<'_> {
        let mut length = 0usize;
        let mut sum = 0u128;
        for list in self.list_params() {
            for_each_number(list, &mut |number| {
                length += 1;
                sum += u128::from(number.unsigned_abs());
            });
        }
        (self.arena.setting.smallness(), length, sum, self.arena.smallness(&self.position))
    }

    /// The start of it, as `solve --position` takes it.
    pub fn line(&self) -> String {
        self.arena.short_line(&self.position)
    }

    /// For a message.
    pub(super) fn at(&self) -> String {
        self.arena.at(&self.position)
    }

    fn list_params(&self) -> impl Iterator<Item = &Datum> {
        self.arena.lists.params.iter().filter(|value| value.number().is_err())
    }

    /// Equal for equal cases, and as good as never for others.
    pub fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.arena.grid.size, &self.arena.lists.params, self.as_written()).hash(&mut hasher);
        hasher.finish()
    }

    /// The numbers in its position and its lists.
    pub fn width(&self) -> usize {
        let mut width = self.position.values().len();
        self.list_params().for_each(|list| for_each_number(list, &mut |_| width += 1));
        width
    }

    /// The value of a formula of the position, as the input has that.
    pub(super) fn datum(&self, formula: &Formula) -> Result<Datum> {
        let written = self.as_written();
        let value = formula.datum(&self.arena.lists, |var| self.arena.value_at(written, var));
        value.and_then(walkable).map_err(|fault| self.arena.fault(fault, formula, written))
    }

    pub(super) fn number(&self, formula: &Formula) -> Result<i64> {
        self.arena.eval(formula, self.as_written())
    }

    /// The value of a formula that may ask what the position is worth.
    pub(super) fn solved(&self, formula: &Formula, evaluation: &Evaluation) -> Result<Datum> {
        let value_of = |var| match var {
            Var::Outcome => evaluation.outcome.map_or(UNKNOWN.into(), |outcome| outcome as i64),
            Var::Depth => evaluation.depth.known().unwrap_or(-1),
            Var::Grundy => evaluation.grundy.known().unwrap_or(-1),
            Var::Score => evaluation.score.known().unwrap_or(0),
            _ => self.arena.value_at(&self.position, var),
        };
        let value = formula.datum(&self.arena.lists, value_of);
        value.and_then(walkable).map_err(|fault| self.arena.fault(fault, formula, &self.position))
    }
}

/// Refuses a range or a product that is too long to write out.
fn walkable(datum: Datum) -> Result<Datum, Fault> {
    fn size(datum: &Datum) -> Result<i64, Fault> {
        match datum {
            Datum::Number(_) => Ok(1),
            Datum::Items(items) => {
                items.iter().try_fold(0, |sum: i64, item| Ok(sum.saturating_add(size(item)?)))
            }
            lazy => lazy.length(),
        }
    }
    if size(&datum)? > MAX_NUMBERS as i64 { Err(Fault::TooManyItems) } else { Ok(datum) }
}

/// Visits a number, or the numbers of a list and of the lists within it.
pub(super) fn for_each_number(datum: &Datum, visit: &mut dyn FnMut(i64)) {
    match datum {
        Datum::Number(number) => visit(*number),
        Datum::Items(items) => items.iter().for_each(|item| for_each_number(item, visit)),
        lazy => {
            let items = lazy.items().into_iter().flatten().flatten();
            items.for_each(|item| for_each_number(&item, visit));
        }
    }
}

pub(super) fn numbers_of(datum: &Datum) -> Vec<i64> {
    let mut numbers = Vec::new();
    for_each_number(datum, &mut |number| numbers.push(number));
    numbers
}
