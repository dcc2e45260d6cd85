//! The values that `[start]` gives.

use super::{Arena, Given};
use crate::error::Result;
use crate::formula::{Datum, Var};
use crate::position::{Position, Side};

impl Arena {
    /// Fills in all that `[start]` gives but the slots that are `named`, and sorts what is sorted.
    pub fn complete(&self, position: &mut Position, named: impl Fn(usize) -> bool) -> Result<()> {
        self.columns.canonicalise(position);
        for &slot in self.game.listing_order.iter().filter(|&&slot| !named(slot)) {
            if let Some(given) = self.game.given_for(slot) {
                self.give(given, position)?;
            }
        }
        Ok(())
    }

    /// Whether the position is a start, whatever the window. A start that cannot be computed is none.
    pub fn is_start(&self, position: &Position) -> bool {
        let mut start = position.clone();
        position.turn == Side::Alice
            && self.complete(&mut start, |_| false).is_ok()
            && start == *position
    }

    pub(super) fn give(&self, given: usize, position: &mut Position) -> Result<()> {
        let fixed = self.compiled.fixed_starts.get_or_init(|| {
            let is_fixed =
                |it: &Given| it.value.vars().all(|var| self.fixed_value(var, None).is_some());
            let values = |it: &Given| is_fixed(it).then(|| self.given_values(it, position).ok())?;
            self.game.givens().iter().map(values).collect()
        });
        let definition = &self.game.givens()[given];
        let computed;
        let values = match &fixed[given] {
            Some(values) => values,
            None => {
                computed = self.given_values(definition, position)?;
                &computed
            }
        };
        self.columns.fill_from(definition.slot, values, position);
        Ok(())
    }

    /// The integers of a variable, or of a chip or like chips.
    fn given_values(&self, given: &Given, position: &Position) -> Result<Vec<i64>> {
        let mistake = |problem: String| {
            self.game
                .error_at(&given.span, format!("for {}, this start {problem}", self.describe()))
        };
        let datum = given.value.datum(&self.lists, |var| self.stored_value(position, var));
        let datum = datum.map_err(|fault| mistake(fault.met()))?;
        let length = self.columns.length(given.slot);
        let is_list = self.game.schema.slots()[given.slot].is_list;
        let (values, wanted) = match (self.game.chip_of(Var::Slot(given.slot)), &datum) {
            (Some(_), _) if is_list => {
                let cells = (datum.length() == Ok(length as i64)).then(|| datum.cells()).flatten();
                (cells.map(Vec::into_flattened), format!("a list of {length} cells"))
            }
            (Some(_), _) => (datum.numbers(2), "a cell, as in [1, 1]".to_owned()),
            (None, &Datum::Number(number)) => return Ok(vec![number; length]),
            (None, _) if is_list => (datum.numbers(length), format!("a list of {length} numbers")),
            (None, _) => (None, "a number".to_owned()),
        };
        values.ok_or_else(|| mistake(format!("must be {wanted}")))
    }
}
