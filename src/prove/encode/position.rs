//! A game on a board of unknown size, in terms: its positions and ends.

use super::formula::{Bindings, Environment};
use super::lists::{PartialValue, Symbolic};
use super::operators::FormulaEncoder;
use super::sorting::{in_order, is_sorted};
use super::space::{SIZE, StateSpace, TURN};
use super::state::{CellTerms, State, slots_of};
use crate::error::excerpt;
use crate::formula::{Formula, Var};
use crate::game::{Game, Given, Meeting};
use crate::position::{Outcome, Side, row_slot};
use crate::prove::meter::ProofBudget;
use crate::prove::smt::{Bool, Int, TermStore};

/// A variable's range, from `start` up to but not including `end`.
struct EncodedRange {
    start: Option<Int>,
    end: Option<Int>,
}

/// A game with its parameters fixed, and the store in which one query about it is built.
pub struct GameEncoding<'g> {
    pub terms: TermStore,
    pub game: &'g Game,
    params: &'g [i64],
    pub(super) space: &'g StateSpace,
    /// `h` and `w`.
    pub size: CellTerms,
    turn: Int,
    vars: Vec<Int>,
    /// Of the chips' coordinates, which no position changes.
    ranges: Vec<EncodedRange>,
}

impl<'g> GameEncoding<'g> {
    pub fn new(
        game: &'g Game,
        params: &'g [i64],
        space: &'g StateSpace,
        budget: ProofBudget,
    ) -> Self {
        let terms = TermStore::new(budget);
        let length = |name: &str| {
            if game.has_board() { terms.variable(name.to_owned()) } else { terms.constant(1) }
        };
        let size = SIZE.map(length);
        let turn = terms.variable(TURN.to_owned());
        let vars = Vec::from_iter(space.variables.iter().map(|it| terms.variable(it.name.clone())));
        let encoding =
            GameEncoding { terms, game, params, space, size, turn, vars, ranges: Vec::new() };
        // A model gives each of them a value, so each is declared.
        space.open_params.iter().for_each(|(_, name)| _ = encoding.terms.parameter(name.clone()));
        let anywhere = State::new(Side::Alice, encoding.vars.clone());
        let ranges = (0..row_slot(game.chips.len())).map(|slot| encoding.range(slot, &anywhere));
        GameEncoding { ranges: ranges.collect(), ..encoding }
    }

    fn range(&self, column: usize, state: &State) -> EncodedRange {
        let variable = &self.space.variables[column];
        EncodedRange {
            start: variable.least.as_ref().map(|least| self.total_number(least, state)),
            end: variable.most.as_ref().map(|it| self.terms.plus(self.total_number(it, state), 1)),
        }
    }

    /// Whether the variables are a legal position at which `holds`.
    pub fn is_position_where(&self, holds: impl Fn(&State) -> Bool) -> Bool {
        let t = &self.terms;
        let state = |turn| State::new(turn, self.vars.clone());
        let with_turn = |turn: Side| {
            let is_turn = t.equal(self.turn, t.constant(turn as u8));
            t.all([is_turn, holds(&state(turn)), self.is_allowed(&state(turn))])
        };
        let is_such =
            t.and_then(t.any(Side::BOTH.map(with_turn)), || self.is_legal(&state(Side::Alice)));
        let are_in_range = self.space.open_params.iter().map(|&(index, _)| {
            t.at_most(t.constant(self.params[index]), self.constant_of_board(Var::Param(index)))
        });
        t.relaxed(t.all([is_such, t.all(are_in_range), t.facts_of_remainders()]))
    }

    /// Whether `illegal` lets the position be. Where it has no value it does, so that
    /// [`GameEncoding::game_faults`] is asked there.
    pub(super) fn is_allowed(&self, state: &State) -> Bool {
        let t = &self.terms;
        let Some(illegal) = &self.game.illegal else { return Bool::TRUE };
        t.any([self.faults(illegal, state), t.not(self.truth(illegal, state))])
    }

    /// Whether each variable of `[state]` is within its range.
    pub(super) fn keeps_ranges(&self, state: &State) -> Bool {
        let columns = self.ranges.len()..state.vars.len();
        self.terms.all(columns.map(|it| self.is_within(&self.range(it, state), state.vars[it])))
    }

    /// All but `illegal`, which may depend on the turn.
    fn is_legal(&self, state: &State) -> Bool {
        let t = &self.terms;
        let chips = 0..self.game.chips.len();
        let in_range =
            self.ranges.iter().zip(&state.vars).map(|(range, &it)| self.is_within(range, it));
        let has_cells = self.size.map(|length| t.at_most(t.constant(1), length));
        let on_floor = chips.clone().map(|chip| t.not(self.is_wall(state.cell(chip))));
        let apart = chips
            .flat_map(|chip| (0..chip).map(move |other| (other, chip)))
            .filter(|&(a, b)| self.game.meeting(a, b) != Meeting::Stack)
            .map(|(a, b)| t.not(self.coincide(state.cell(a), state.cell(b))));
        let of_state = [self.keeps_ranges(state), is_sorted(t, self.space, state)];
        t.all(in_range.chain(has_cells).chain(on_floor).chain(apart).chain(of_state))
    }

    fn is_within(&self, &EncodedRange { start, end }: &EncodedRange, value: Int) -> Bool {
        let t = &self.terms;
        let above = start.map(|start| t.at_most(start, value));
        t.all(above.into_iter().chain(end.map(|end| t.less(value, end))))
    }

    pub fn coincide(&self, a: CellTerms, b: CellTerms) -> Bool {
        self.terms.all([0, 1].map(|axis| self.terms.equal(a[axis], b[axis])))
    }

    /// Whether the chip may stand on the cell, if no other chip does.
    pub(super) fn is_floor(&self, chip: usize, cell: CellTerms) -> Bool {
        let t = &self.terms;
        let within = |axis: usize| self.is_within(&self.ranges[slots_of(chip)[axis]], cell[axis]);
        t.all([within(0), within(1), t.not(self.is_wall(cell))])
    }

    pub(super) fn is_wall(&self, cell: CellTerms) -> Bool {
        let Some(walls) = &self.game.walls else { return Bool::FALSE };
        let value_of = |var| match var {
            Var::Argument(axis) => cell[axis],
            _ => self.constant_of_board(var),
        };
        self.encoder().truth_of(walls, &self.total(walls, &value_of))
    }

    /// `ended` of the result of the first `[[end]]` that holds, and `otherwise` if none does.
    pub fn by_end(&self, state: &State, ended: impl Fn(Outcome) -> Bool, otherwise: Bool) -> Bool {
        self.game.ends.iter().rev().fold(otherwise, |otherwise, end| {
            let result = ended(end.winner.outcome(state.turn));
            self.terms.either(self.truth(&end.when, state), result, otherwise)
        })
    }

    /// In a scoring game: `ended` of the score of the first `[[end]]` that holds, and `otherwise` if
    /// none does.
    pub fn by_final_score(
        &self,
        state: &State,
        ended: impl Fn(Int) -> Bool,
        otherwise: Bool,
    ) -> Bool {
        let t = &self.terms;
        self.game.ends.iter().rev().fold(otherwise, |otherwise, end| {
            let Some(score) = &end.score else {
                t.unsupported("an `[[end]]` of a scoring game has no `score`");
                return Bool::FALSE;
            };
            t.either(self.truth(&end.when, state), ended(self.number(score, state)), otherwise)
        })
    }

    fn is_start(&self, state: &State) -> Bool {
        let t = &self.terms;
        let is_as_given = |Given { slot, value, .. }: &Given| {
            let given = self.total(value, &|var| self.value_of(var, state));
            let own = match self.game.chip_of(Var::Slot(*slot)) {
                Some(chip) => state.cell(chip).to_vec(),
                None => self.space.columns.all_of(*slot).map(|it| state.vars[it]).collect(),
            };
            let wanted = match given {
                Symbolic::Number(number) => vec![self.encoder().int(number); own.len()],
                list => self.encoder().numbers_of(value, &list, own.len()),
            };
            let is_own =
                |wanted: &[Int]| t.all(own.iter().zip(wanted).map(|(&a, &b)| t.equal(a, b)));
            if self.space.sorted_slots.contains(slot) {
                in_order(t, &[], &wanted, &is_own)
            } else {
                is_own(&wanted)
            }
        };
        t.and_then((state.turn == Side::Alice).into(), || {
            t.all(self.game.start.iter().flatten().map(is_as_given))
        })
    }

    pub fn value_of(&self, var: Var, state: &State) -> Int {
        let t = &self.terms;
        match var {
            Var::Turn => t.constant(state.turn as u8),
            Var::Slot(slot) => state.vars[self.space.columns.of(slot, 0)],
            Var::Item(slot, item) => state.vars[self.space.columns.of(slot, item)],
            Var::Start => t.choose(self.is_start(state), t.constant(1), t.constant(0)),
            _ => self.constant_of_board(var),
        }
    }

    /// A quantity that no move changes.
    fn constant_of_board(&self, var: Var) -> Int {
        match var {
            Var::H => self.size[0],
            Var::W => self.size[1],
            Var::Param(index) => match self.space.open_params.iter().find(|it| it.0 == index) {
                Some((_, name)) => self.terms.parameter(name.clone()),
                None => self.terms.constant(self.params[index]),
            },
            _ => {
                self.terms.unsupported("a formula asks about more than the position");
                self.terms.constant(0)
            }
        }
    }

    pub(super) fn encoder(&self) -> FormulaEncoder<'_> {
        FormulaEncoder(&self.terms)
    }

    pub(super) fn partial(
        &self,
        formula: &Formula,
        state: &State,
        bound: &Bindings,
    ) -> PartialValue {
        let inputs =
            Environment { lists: &self.space.lists, value_of: &|var| self.value_of(var, state) };
        self.encoder().encode(formula, inputs, bound)
    }

    /// For a formula that no obligation shows to have a value, so that its form must.
    pub(super) fn total(&self, formula: &Formula, value_of: &dyn Fn(Var) -> Int) -> Symbolic {
        let inputs = Environment { lists: &self.space.lists, value_of };
        self.without_fault(formula, self.encoder().encode(formula, inputs, &Bindings::default()))
    }

    pub(super) fn without_fault(
        &self,
        formula: &Formula,
        PartialValue { value, fault }: PartialValue,
    ) -> Symbolic {
        if fault != Bool::FALSE {
            let text = excerpt(formula.text());
            self.terms.unsupported(format!("`prove` cannot tell that `{text}` always has a value"));
        }
        value
    }

    pub fn total_truth(&self, formula: &Formula, state: &State) -> Bool {
        self.encoder().truth_of(formula, &self.total(formula, &|var| self.value_of(var, state)))
    }

    pub fn total_number(&self, formula: &Formula, state: &State) -> Int {
        self.encoder().number_of(formula, &self.total(formula, &|var| self.value_of(var, state)))
    }

    /// Whether the formula may have no value. Its number and its truth then mean nothing.
    pub fn faults(&self, formula: &Formula, state: &State) -> Bool {
        self.partial(formula, state, &Bindings::default()).fault
    }

    pub fn number(&self, formula: &Formula, state: &State) -> Int {
        self.encoder().number_of(formula, &self.partial(formula, state, &Bindings::default()).value)
    }

    pub fn truth(&self, formula: &Formula, state: &State) -> Bool {
        self.encoder().truth_of(formula, &self.partial(formula, state, &Bindings::default()).value)
    }

    /// A condition that holds if it is left out.
    pub fn holds(&self, condition: Option<&Formula>, state: &State) -> Bool {
        condition.map_or(Bool::TRUE, |condition| self.truth(condition, state))
    }
}
