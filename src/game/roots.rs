//! The roots of a table: every position in the window, or in a game with `[start]` the starts.

use std::ops::{ControlFlow, RangeInclusive};

use super::{Arena, Referee};
use crate::deadline::Deadline;
use crate::error::Result;
use crate::formula::Var;
use crate::position::{Position, REMOVED, Side};

/// One wheel of the odometer that lists positions.
#[derive(Clone, Copy)]
enum Wheel {
    /// Runs over cell indices, with -1 for a removed chip.
    Chip(usize),
    Item {
        variable: usize,
        item: usize,
    },
    /// Has one notch.
    Given(usize),
}

impl Arena {
    /// Visits the roots, until told to stop. In a game without `[start]` they come in table order.
    pub fn for_each_root(
        &self,
        deadline: Deadline,
        visit: &mut dyn FnMut(&Position) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        const BETWEEN_CHECKS: u64 = 1 << 16;
        let wheels = self.wheels();
        let mut referee = Referee::new(self);
        let mut tried = 0;
        for &turn in self.root_turns() {
            let mut position = Position::new(turn, vec![0; self.columns.width()]);
            let mut notches: Vec<RangeInclusive<i64>> = Vec::new();
            'odometer: loop {
                if let Some(&wheel) = wheels.get(notches.len()) {
                    notches.push(self.notches(wheel, &mut position, &mut referee)?);
                } else if self.misplaced_chip(&position)?.is_none()
                    && referee.objection(&position)?.is_none()
                    && visit(&position)?.is_break()
                {
                    return Ok(());
                }
                tried += 1;
                if tried % BETWEEN_CHECKS == 0 {
                    deadline.check()?;
                }
                let notch = loop {
                    let Some(last) = notches.last_mut() else { break 'odometer };
                    match last.next() {
                        Some(notch) => break notch,
                        None => notches.pop(),
                    };
                };
                self.turn_wheel(wheels[notches.len() - 1], notch, &mut position);
            }
        }
        Ok(())
    }

    pub fn root_turns(&self) -> &'static [Side] {
        if self.game.start.is_some() { &[Side::Alice] } else { &Side::BOTH }
    }

    fn wheels(&self) -> Vec<Wheel> {
        let mut wheels = Vec::new();
        for &slot in &self.game.listing_order {
            if let Some(given) = self.game.given_for(slot) {
                wheels.push(Wheel::Given(given));
            } else if let Some(kind) = self.game.chip_of(Var::Slot(slot)) {
                let chips = (0..self.chips()).filter(|&chip| self.kinds[chip] == kind);
                wheels.extend(chips.map(Wheel::Chip));
            } else if let Some(variable) = self.game.variable_of(Var::Slot(slot)) {
                let items = 0..self.columns.length(slot);
                wheels.extend(items.map(|item| Wheel::Item { variable, item }));
            }
        }
        wheels
    }

    /// The values of a wheel, given those before it.
    fn notches(
        &self,
        wheel: Wheel,
        position: &mut Position,
        referee: &mut Referee,
    ) -> Result<RangeInclusive<i64>> {
        Ok(match wheel {
            Wheel::Chip(chip) => {
                let like_before =
                    chip.checked_sub(1).filter(|&it| self.kinds[it] == self.kinds[chip]);
                let first = match like_before.map(|before| position.cell(before)) {
                    Some(cell) if cell != REMOVED => self.grid.index(cell) as i64,
                    _ => -i64::from(self.game.removes),
                };
                first..=self.grid.area() as i64 - 1
            }
            Wheel::Item { variable, item } => {
                let (mut first, mut last) = referee.range(variable, position)?.into_inner();
                let definition = &self.game.variables[variable];
                if definition.is_open() {
                    let upto = self.setting.common.upto[variable];
                    first = first.max(-upto);
                    last = last.min(upto);
                }
                if definition.is_sorted && item > 0 {
                    first = self.value_at(position, Var::Item(definition.slot, item - 1));
                }
                first..=last
            }
            Wheel::Given(given) => {
                self.give(given, position)?;
                0..=0
            }
        })
    }

    fn turn_wheel(&self, wheel: Wheel, notch: i64, position: &mut Position) {
        match wheel {
            Wheel::Chip(chip) => {
                position
                    .place(chip, usize::try_from(notch).map_or(REMOVED, |it| self.grid.cell(it)));
            }
            Wheel::Item { variable, item } => {
                let column = self.columns.of(self.game.variables[variable].slot, item);
                position.values_mut()[column] = notch;
            }
            Wheel::Given(_) => {}
        }
    }
}
