//! Actions as wires.

use super::wires::{WiredLoop, WiredMove, Wiring};
use crate::formula::circuit::{Fallible, Lowering, Wire};
use crate::game::code::{CompiledAssignment, Instance, MAX_MOVES, MoveCode, Nesting};

/// The lanes that have passed some tests, and those that met a fault on the way.
#[derive(Clone, Copy)]
pub(super) struct PathCondition {
    pub passed: Wire,
    pub fault: Wire,
}

impl PathCondition {
    pub const OPEN: PathCondition = PathCondition { passed: Wire::ONE, fault: Wire::ZERO };

    /// A fault counts only where the tests have passed.
    fn note(&mut self, wiring: &Wiring, fault: Wire) {
        let circuit = &wiring.circuit;
        self.fault = circuit.or(self.fault, circuit.and(self.passed, fault));
    }

    /// The value, with its fault noted.
    fn take(&mut self, wiring: &Wiring, value: Fallible) -> Wire {
        self.note(wiring, value.fault);
        value.value
    }

    pub fn test(&mut self, wiring: &Wiring, condition: Fallible) {
        let holds = self.take(wiring, condition);
        self.passed = wiring.circuit.and(self.passed, holds);
    }
}

impl Wiring<'_> {
    /// It may have one loop that is not unrolled, over a range.
    pub(super) fn action(&self, code: &MoveCode, instance: &Instance) -> Option<WiredMove> {
        let wire_of = |var| self.wire_of(&self.columns, var);
        let lowering = &mut Lowering::new(&self.circuit, &code.nodes, &self.arena.lists, &wire_of);
        let mut path = PathCondition::OPEN;
        let mut looping = None;
        for &step in &instance.steps {
            match step {
                Nesting::If(condition) => path.test(self, lowering.number(condition)?),
                Nesting::For(..) if looping.is_some() => return None,
                Nesting::For(local, list) => {
                    let [first, last] = lowering.ends(list)?.map(|end| path.take(self, end));
                    let wired = self.range_loop(path, first, last);
                    lowering.bind(local, self.circuit.sum([(first, 1), (wired.step, 1)]));
                    looping = Some(wired);
                    path = PathCondition::OPEN;
                }
            }
        }
        Some(WiredMove { looping, ..self.effect(lowering, instance, path, &self.columns)? })
    }

    fn range_loop(&self, outside: PathCondition, first: Wire, last: Wire) -> WiredLoop {
        let circuit = &self.circuit;
        let most = MAX_MOVES as i64;
        let length = circuit.offset(circuit.subtract(last, first), 1);
        let longest = circuit.range(length).as_i64().1.clamp(1, most);
        let is_too_long = circuit.less(circuit.constant(longest), length);
        let has_steps = circuit.and(circuit.less(Wire::ZERO, length), circuit.not(is_too_long));
        WiredLoop {
            step: circuit.input(self.columns.len(), (0, longest - 1)),
            is_entered: circuit.and(outside.passed, has_steps),
            length,
            fault: circuit.or(outside.fault, circuit.and(outside.passed, is_too_long)),
        }
    }

    /// Makes the assignments to `base`, which is the old position but for chips that have moved.
    pub(super) fn effect(
        &self,
        lowering: &mut Lowering,
        instance: &Instance,
        mut path: PathCondition,
        base: &[Wire],
    ) -> Option<WiredMove> {
        let mut parts = Vec::new();
        for assignments in &instance.parts {
            let mut part =
                Assigned { columns: base.to_vec(), is_assigned: vec![Wire::ZERO; base.len()] };
            for assignment in assignments {
                let fault = self.assign(lowering, assignment, &mut part)?;
                path.note(self, fault);
            }
            parts.push(part.columns);
        }
        let points = match instance.score {
            Some(score) => path.take(self, lowering.number(score)?),
            None => Wire::ZERO,
        };
        let PathCondition { passed: is_made, fault } = path;
        Some(WiredMove { looping: None, is_made, fault, captures: Wire::ZERO, parts, points })
    }

    /// Gives where the assignment has a fault.
    fn assign(
        &self,
        lowering: &mut Lowering,
        assignment: &CompiledAssignment,
        part: &mut Assigned,
    ) -> Option<Wire> {
        let Self { arena, circuit, .. } = self;
        let mut path = PathCondition::OPEN;
        for &step in &assignment.steps {
            let Nesting::If(condition) = step else { return None };
            path.test(self, lowering.number(condition)?);
        }
        let length = arena.columns.length(assignment.slot);
        let is_list = arena.game.schema.slots()[assignment.slot].is_list;
        let values = if is_list && assignment.index.is_none() {
            lowering.items(assignment.value).filter(|items| items.len() == length)?
        } else {
            vec![lowering.number(assignment.value)?; length]
        };
        let mut index = None;
        if let Some(node) = assignment.index {
            let value = path.take(self, lowering.number(node)?);
            path.note(self, circuit.is_outside(value, (0, length as i64 - 1)));
            index = Some(value);
        }
        for ((item, column), value) in (0..).zip(arena.columns.all_of(assignment.slot)).zip(values)
        {
            let value = path.take(self, value);
            let new =
                assignment.op.map_or(value, |op| circuit.binary(op, self.columns[column], value));
            let is_chosen = index.map_or(Wire::ONE, |it| circuit.equal(it, circuit.constant(item)));
            let is_set = circuit.and(path.passed, is_chosen);
            let differs = circuit.not(circuit.equal(part.columns[column], new));
            let conflicts = circuit.all([part.is_assigned[column], is_set, differs]);
            path.fault = circuit.or(path.fault, conflicts);
            part.columns[column] = circuit.select(is_set, new, part.columns[column]);
            part.is_assigned[column] = circuit.or(part.is_assigned[column], is_set);
        }
        Some(path.fault)
    }
}

/// A position that is being assigned to.
struct Assigned {
    columns: Vec<Wire>,
    is_assigned: Vec<Wire>,
}
