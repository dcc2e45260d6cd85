//! One side's actions as a program: their formulas specialised into one graph, and their loops
//! unrolled where the lists are known.

use std::collections::BTreeMap;

use super::code::{CompiledAssignment, Instance, MoveCode, Nesting};
use super::{Action, Arena, Assignment, Ray};
use crate::formula::{Clause, Formula, ListNode, NodeId, Specialiser};
use crate::position::Side;

impl Arena {
    pub(super) fn programs(&self) -> &[MoveCode; 2] {
        self.compiled.programs.get_or_init(|| Side::BOTH.map(|side| self.program(side)))
    }

    /// The code for the `set` and `score` of a ray's move.
    pub(super) fn effect_of<'c>(&self, code: &'c MoveCode, ray: &Ray) -> Option<&'c Instance> {
        code.effects.get(&(self.kinds[ray.chip], ray.source?.slide))
    }

    fn program(&self, side: Side) -> MoveCode {
        let known = |var| self.fixed_value(var, Some(side));
        let mut specialiser = Specialiser::new(&self.lists, &known);
        let mut actions = Vec::new();
        for (index, action) in self.game.actions.iter().enumerate() {
            if action.player.is_none_or(|player| player == side) {
                let instances = instances(&mut specialiser, action);
                actions.extend(instances.into_iter().map(|instance| (index, instance)));
            }
        }
        let mut effects = BTreeMap::new();
        for (kind, chip) in self.game.chips.iter().enumerate() {
            for (index, slide) in chip.moves.iter().enumerate() {
                let instances = slide.effect.iter().flat_map(|it| instances(&mut specialiser, it));
                effects.extend(instances.map(|instance| ((kind, index), instance)));
            }
        }
        MoveCode { nodes: specialiser.builder.nodes().to_vec(), actions, effects }
    }
}

fn instances(specialiser: &mut Specialiser, action: &Action) -> Vec<Instance> {
    let mut instances = Vec::new();
    let loops = Loops { clauses: &action.clauses, condition: action.condition.as_ref() };
    loops.unroll(specialiser, &Unrolled::default(), &mut |specialiser, partial| {
        let part = |assignments: &Vec<Assignment>| {
            assignments.iter().flat_map(|one| stores(specialiser, one)).collect()
        };
        instances.push(Instance {
            parts: action.parts.iter().map(part).collect(),
            score: action.score.as_ref().map(|score| specialiser.formula(score)),
            steps: partial.steps,
            bindings: partial.bindings,
        });
    });
    instances
}

fn stores(specialiser: &mut Specialiser, assignment: &Assignment) -> Vec<CompiledAssignment> {
    let mut stores = Vec::new();
    let loops = Loops { clauses: &assignment.clauses, condition: assignment.condition.as_ref() };
    loops.unroll(specialiser, &Unrolled::default(), &mut |specialiser, partial| {
        stores.push(CompiledAssignment {
            steps: partial.steps,
            slot: assignment.slot,
            index: assignment.index.as_ref().map(|index| specialiser.formula(index)),
            op: assignment.op,
            value: specialiser.formula(&assignment.value),
        });
    });
    stores
}

#[derive(Clone, Copy)]
struct Loops<'a> {
    clauses: &'a [Clause],
    condition: Option<&'a Formula>,
}

/// What the clauses so far have left.
#[derive(Clone, Default)]
struct Unrolled {
    steps: Vec<Nesting>,
    bindings: Vec<NodeId>,
}

impl Loops<'_> {
    /// Calls `body` for each choice of the loops that can be unrolled, with their locals bound.
    fn unroll(
        self,
        specialiser: &mut Specialiser,
        so_far: &Unrolled,
        body: &mut dyn FnMut(&mut Specialiser, Unrolled),
    ) {
        let Some((clause, clauses)) = self.clauses.split_first() else {
            let mut partial = so_far.clone();
            if let Some(condition) = self.condition.map(|it| specialiser.formula(it)) {
                match specialiser.constant(condition) {
                    Some(0) => return,
                    Some(_) => {}
                    None => partial.steps.push(Nesting::If(condition)),
                }
            }
            return body(specialiser, partial);
        };
        let list = specialiser.formula(&clause.list);
        // Unrolling within a loop would run that loop once for each item.
        let is_within_loop = so_far.steps.iter().any(|step| matches!(step, Nesting::For(..)));
        let items = specialiser.items(list).filter(|items| items.len() <= 1 || !is_within_loop);
        let choices: Vec<(Option<Nesting>, NodeId)> = match items {
            Some(items) => {
                items.into_iter().map(|(guard, it)| (guard.map(Nesting::If), it)).collect()
            }
            None => {
                let local = specialiser.builder.list(ListNode::Local(clause.local));
                vec![(Some(Nesting::For(clause.local, list)), local)]
            }
        };
        for (step, value) in choices {
            let mut partial = so_far.clone();
            partial.steps.extend(step);
            partial.bindings.push(value);
            specialiser.bind(clause.local, Some(value));
            Loops { clauses, ..self }.unroll(specialiser, &partial, body);
        }
    }
}
