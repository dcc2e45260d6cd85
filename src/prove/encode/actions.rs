//! The moves that assign to variables, in terms.

use super::formula::Bindings;
use super::lists::PartialValue;
use super::operators::Encoded;
use super::position::GameEncoding;
use super::sorting::once_sorted;
use super::state::State;
use crate::formula::{Clause, Formula};
use crate::game::{Action, Assignment};
use crate::prove::smt::{Bool, Int};

/// A value for a column, and what must hold for it to be given.
struct Update {
    guard: Bool,
    column: usize,
    value: Int,
}

/// What the assignments of one move do.
#[derive(Default)]
struct Effect {
    updates: Vec<Update>,
    faults: Vec<Bool>,
}

/// What is asked of a position's moves.
#[derive(Clone, Copy)]
pub(super) struct MoveDemand<'a> {
    /// Whether what a move leaves is wanted: one position, or the parts of a sum.
    pub is_wanted: &'a dyn Fn(&[State]) -> Bool,
    /// Whether a move is also wanted if a formula of it has no value, or it gives a variable two.
    pub wants_faults: bool,
}

impl GameEncoding<'_> {
    /// Whether some `[[move]]` meets the demand. `illegal` is not looked at.
    pub(super) fn any_action(&self, state: &State, demand: MoveDemand) -> Bool {
        let actions = self.game.actions.iter();
        let own = actions.filter(|action| action.player.is_none_or(|player| player == state.turn));
        let base = &state.with_turn(state.turn.other());
        self.terms.any(own.map(|action| {
            let encoder = ActionEncoder { encoding: self, state, base, action, demand };
            encoder.any_choice(&action.clauses, &Bindings::default())
        }))
    }

    /// For a game with neither chips nor `illegal`: whether some move leaves parts that are wanted.
    pub fn any_parts(&self, state: &State, is_wanted: &dyn Fn(&[State]) -> Bool) -> Bool {
        if self.game.has_board() || self.game.illegal.is_some() {
            self.terms.unsupported("a `split` cannot stand beside chips or `illegal`");
        }
        self.any_action(state, MoveDemand { is_wanted, wants_faults: false })
    }
}

pub(super) struct ActionEncoder<'a> {
    pub encoding: &'a GameEncoding<'a>,
    /// What the formulas read.
    pub state: &'a State,
    /// What the assignments change: the same with the turn passed, and with any chip moved.
    pub base: &'a State,
    pub action: &'a Action,
    pub demand: MoveDemand<'a>,
}

impl ActionEncoder<'_> {
    fn or_fault(&self, fault: Bool, found: Bool) -> Bool {
        if self.demand.wants_faults { self.encoding.terms.any([fault, found]) } else { found }
    }

    fn any_choice(&self, clauses: &[Clause], bound: &Bindings) -> Bool {
        let encoding = self.encoding;
        let Some((clause, inner)) = clauses.split_first() else {
            let (holds, fault) = self.condition(self.action.condition.as_ref(), bound);
            return self.or_fault(fault, encoding.terms.and_then(holds, || self.play(bound)));
        };
        let list = encoding.partial(&clause.list, self.state, bound);
        let encoder = encoding.encoder();
        let found = encoder
            .any_item(&list.value, &|item| self.any_choice(inner, &bound.with(clause.local, item)));
        self.or_fault(list.fault, encoder.needed(&clause.list, found).unwrap_or(Bool::FALSE))
    }

    /// Whether it holds, and whether it has no value.
    fn condition(&self, condition: Option<&Formula>, bound: &Bindings) -> (Bool, Bool) {
        let Some(condition) = condition else { return (Bool::TRUE, Bool::FALSE) };
        let partial = self.encoding.partial(condition, self.state, bound);
        (self.encoding.encoder().truth_of(condition, &partial.value), partial.fault)
    }

    pub fn play(&self, bound: &Bindings) -> Bool {
        let encoding = self.encoding;
        let mut faults = Vec::new();
        let parts = self.action.parts.iter().map(|it| self.assigned(it, bound, &mut faults));
        let mut parts = Vec::from_iter(parts);
        if let Some(score) = &self.action.score {
            let PartialValue { value, fault } = encoding.partial(score, self.state, bound);
            let points = encoding.encoder().number_of(score, &value);
            parts.iter_mut().for_each(|part| part.points = Some(points));
            faults.push(fault);
        }
        self.or_fault(encoding.terms.any(faults), self.is_wanted_once_sorted(&[], &parts))
    }

    fn is_wanted_once_sorted(&self, sorted: &[State], unsorted: &[State]) -> Bool {
        let Some((part, others)) = unsorted.split_first() else {
            return (self.demand.is_wanted)(sorted);
        };
        let GameEncoding { terms, space, .. } = self.encoding;
        once_sorted(terms, space, &space.sorted_slots, self.state, part, &|part| {
            self.is_wanted_once_sorted(&[sorted, std::slice::from_ref(part)].concat(), others)
        })
    }

    fn assigned(
        &self,
        assignments: &[Assignment],
        bound: &Bindings,
        faults: &mut Vec<Bool>,
    ) -> State {
        let t = &self.encoding.terms;
        let mut effect = Effect::default();
        for assignment in assignments {
            self.unroll(assignment, &assignment.clauses, Bool::TRUE, bound, &mut effect);
        }
        faults.extend(effect.faults);
        let mut next = self.base.clone();
        let mut is_assigned = vec![Bool::FALSE; next.vars.len()];
        for Update { guard, column, value } in effect.updates {
            let differs = || t.not(t.equal(value, next.vars[column]));
            faults.push(t.and_then(t.all([is_assigned[column], guard]), differs));
            is_assigned[column] = t.any([is_assigned[column], guard]);
            next.vars[column] = t.choose(guard, value, next.vars[column]);
        }
        next
    }

    /// Adds what the assignment does for each choice of the `clauses`, where `guard` holds.
    fn unroll(
        &self,
        assignment: &Assignment,
        clauses: &[Clause],
        guard: Bool,
        bound: &Bindings,
        effect: &mut Effect,
    ) {
        let t = &self.encoding.terms;
        if guard == Bool::FALSE || !t.has_room_for(effect.faults.len() as u128) {
            return;
        }
        let Some((clause, inner)) = clauses.split_first() else {
            let (holds, fault) = self.condition(assignment.condition.as_ref(), bound);
            effect.faults.push(t.all([fault, guard]));
            return self.store(assignment, t.all([guard, holds]), bound, effect);
        };
        let encoder = self.encoding.encoder();
        let list = self.encoding.partial(&clause.list, self.state, bound);
        effect.faults.push(t.all([list.fault, guard]));
        let items = encoder.needed(&clause.list, encoder.items_if(guard, &list.value));
        for (guard, item) in items.into_iter().flatten() {
            self.unroll(assignment, inner, guard, &bound.with(clause.local, item), effect);
        }
    }

    fn store(&self, assignment: &Assignment, guard: Bool, bound: &Bindings, effect: &mut Effect) {
        let encoding = self.encoding;
        let t = &encoding.terms;
        let encoder = encoding.encoder();
        if guard == Bool::FALSE {
            return;
        }
        let Assignment { slot, index, op, value: formula, .. } = assignment;
        let length = encoding.space.columns.length(*slot);
        let right = encoding.partial(formula, self.state, bound);
        effect.faults.push(t.all([right.fault, guard]));
        let values = if index.is_none() && encoding.game.schema.slots()[*slot].is_list {
            encoder.numbers_of(formula, &right.value, length)
        } else {
            vec![encoder.number_of(formula, &right.value); length]
        };
        let index = index.as_ref().map(|formula| {
            let partial = encoding.partial(formula, self.state, bound);
            let index = encoder.number_of(formula, &partial.value);
            let is_outside =
                [t.less(index, t.constant(0)), t.at_most(t.constant(length as i128), index)];
            effect.faults.push(t.all([t.any([partial.fault, t.any(is_outside)]), guard]));
            index
        });
        for ((column, value), item) in encoding.space.columns.all_of(*slot).zip(values).zip(0..) {
            let is_meant = index.map_or(Bool::TRUE, |index| t.equal(index, t.constant(item)));
            let old = Encoded::Int(self.state.vars[column]);
            let value = Encoded::Int(value);
            let new = op.map_or(Ok(value), |op| encoder.binary(op, old, value));
            let value = encoder.int(encoder.needed(formula, new).unwrap_or(old));
            effect.updates.push(Update { guard: t.all([guard, is_meant]), column, value });
        }
    }
}
