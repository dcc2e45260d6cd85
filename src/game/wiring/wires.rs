//! The inputs of an arena's circuit, and what a move is in it.

use crate::formula::circuit::{Circuit, Fallible, Lowering, Wire};
use crate::formula::{Formula, Var};
use crate::game::Arena;

pub struct Wiring<'a> {
    pub arena: &'a Arena,
    pub circuit: Circuit,
    /// The inputs.
    pub columns: Vec<Wire>,
    pub(super) bounds: Vec<(i64, i64)>,
    pub(super) horizon: i64,
}

/// A move, or with a loop one for each of its steps.
#[derive(Clone)]
pub struct WiredMove {
    pub looping: Option<WiredLoop>,
    /// Whether it passes its tests. What it leads to may still be `illegal`.
    pub is_made: Wire,
    pub fault: Wire,
    /// Whether it wins by capture, and so leads to no position.
    pub captures: Wire,
    /// The integers of each part, not yet sorted.
    pub parts: Vec<Vec<Wire>>,
    pub points: Wire,
}

#[derive(Clone, Copy)]
pub struct WiredLoop {
    /// The input after the columns. It counts from 0.
    pub step: Wire,
    /// Whether the tests outside the loop pass, and it has a step.
    pub is_entered: Wire,
    pub length: Wire,
    pub fault: Wire,
}

impl<'a> Wiring<'a> {
    /// `bounds` is by column, and there is at least one.
    pub fn new(arena: &'a Arena, bounds: &[(i64, i64)], horizon: i64) -> Self {
        let circuit = Circuit::new();
        let columns = bounds.iter().enumerate().map(|(at, &it)| circuit.input(at, it)).collect();
        Self { arena, circuit, columns, bounds: bounds.to_vec(), horizon }
    }

    pub(super) fn wire_of(&self, columns: &[Wire], var: Var) -> Option<Wire> {
        match var {
            Var::Slot(slot) => Some(columns[self.arena.columns.of(slot, 0)]),
            Var::Item(slot, item) => Some(columns[self.arena.columns.of(slot, item)]),
            _ => None,
        }
    }

    /// For a formula that is specialised for the setting and the turn.
    pub(super) fn lower(&self, formula: &Formula, columns: &[Wire]) -> Option<Fallible> {
        let wire_of = |var| self.wire_of(columns, var);
        Lowering::new(&self.circuit, formula.nodes(), &self.arena.lists, &wire_of)
            .number(formula.root())
    }
}

impl WiredMove {
    /// One step of its loop, as a move with none. It is meant for a step that the loop has.
    pub fn at_step(&self, circuit: &Circuit, step: Wire) -> WiredMove {
        let Some(looping) = self.looping else { return self.clone() };
        let at = |wire| circuit.substitute(wire, &[(looping.step, step)]);
        WiredMove {
            looping: None,
            is_made: circuit.and(looping.is_entered, at(self.is_made)),
            fault: circuit.or(looping.fault, circuit.and(looping.is_entered, at(self.fault))),
            captures: self.captures,
            parts: self.parts.iter().map(|part| part.iter().map(|&it| at(it)).collect()).collect(),
            points: at(self.points),
        }
    }

    /// Its loop, if the steps lead to evenly spaced positions and differ in nothing else.
    pub fn even_loop(&self, circuit: &Circuit) -> Option<WiredLoop> {
        self.looping.filter(|looping| {
            let degree = |&wire: &Wire| circuit.degree(wire, looping.step);
            [self.is_made, self.fault, self.points].iter().all(|it| degree(it) == 0)
                && self.parts.iter().flatten().all(|it| degree(it) <= 1)
        })
    }
}
