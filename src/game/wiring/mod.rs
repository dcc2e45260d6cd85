//! The rules of an arena as wires of a circuit, whose inputs are a position's integers. They say
//! for a batch of positions what the [`Referee`](super::Referee) and the
//! [`MoveGenerator`](super::MoveGenerator) say for one, and wherever those fail a `fault` wire is set.
//! `None` means that a circuit cannot say it.

mod actions;
mod chips;
mod sorting;

use super::{Arena, Winner};
use crate::formula::circuit::{Circuit, Fallible, Lowering, Wire};
use crate::formula::{Formula, Var};
use crate::position::{HalfSpace, Side};

pub struct Wiring<'a> {
    pub arena: &'a Arena,
    pub circuit: Circuit,
    /// The inputs.
    pub columns: Vec<Wire>,
    bounds: Vec<(i64, i64)>,
    horizon: i64,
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

/// Whether some integers are a position.
pub struct Admission {
    pub is_in_range: Wire,
    pub is_illegal: Wire,
    /// Whether they are past the horizon, or past the bounds of the inputs.
    pub is_far: Wire,
    pub fault: Wire,
}

pub struct WiredEnd {
    pub is_over: Wire,
    /// For the side to move: the score, or else 1 for a win and -1 for a loss.
    pub result: Wire,
    pub fault: Wire,
}

/// As [`WiredEnd::result`].
fn result_for(turn: Side, winner: Winner) -> i64 {
    winner.outcome(turn).winner().map_or(0, |winner| if winner == turn { 1 } else { -1 })
}

impl<'a> Wiring<'a> {
    /// `bounds` is by column, and there is at least one.
    pub fn new(arena: &'a Arena, bounds: &[(i64, i64)], horizon: i64) -> Self {
        let circuit = Circuit::new();
        let columns = bounds.iter().enumerate().map(|(at, &it)| circuit.input(at, it)).collect();
        Self { arena, circuit, columns, bounds: bounds.to_vec(), horizon }
    }

    fn wire_of(&self, columns: &[Wire], var: Var) -> Option<Wire> {
        match var {
            Var::Slot(slot) => Some(columns[self.arena.columns.of(slot, 0)]),
            Var::Item(slot, item) => Some(columns[self.arena.columns.of(slot, item)]),
            _ => None,
        }
    }

    /// For a formula that is specialised for the setting and the turn.
    fn lower(&self, formula: &Formula, columns: &[Wire]) -> Option<Fallible> {
        let wire_of = |var| self.wire_of(columns, var);
        Lowering::new(&self.circuit, formula.nodes(), &self.arena.lists, &wire_of)
            .number(formula.root())
    }

    pub fn moves(&self, turn: Side) -> Option<Vec<WiredMove>> {
        let mut moves = self.chip_moves(turn)?;
        let code = &self.arena.programs()[turn as usize];
        for (_, instance) in &code.actions {
            moves.push(self.action(code, instance)?);
        }
        Some(moves)
    }

    /// For each item of a variable and each closed end of its range: how far within that it is.
    fn slacks(&self, variable: usize, columns: &[Wire]) -> Option<Vec<Fallible>> {
        let definition = &self.arena.game.variables[variable];
        let ends = self.arena.checks().ranges[variable].iter().zip([1, -1]);
        let mut slacks = Vec::new();
        for ((end, sign), _) in ends.zip(&definition.range).filter(|(_, written)| written.is_some())
        {
            let end = self.lower(end, columns)?;
            slacks.push(Fallible { value: Wire::ZERO, ..end });
            for column in self.arena.columns.all_of(definition.slot) {
                slacks.push(self.circuit.sum([(columns[column], sign), (end.value, -sign)]).into());
            }
        }
        Some(slacks)
    }

    pub fn admission(&self, columns: &[Wire], turn: Side) -> Option<Admission> {
        let Self { arena, circuit, .. } = self;
        let mut is_in_range = Wire::ONE;
        let mut fault = Wire::ZERO;
        let mut is_far = Wire::ZERO;
        for (index, variable) in arena.game.variables.iter().enumerate() {
            let slacks = self.slacks(index, columns)?;
            fault = circuit
                .or(fault, circuit.and(is_in_range, circuit.any(slacks.iter().map(|it| it.fault))));
            let is_within = |slack: &Fallible| circuit.not(circuit.less(slack.value, Wire::ZERO));
            is_in_range = circuit.and(is_in_range, circuit.all(slacks.iter().map(is_within)));
            for column in arena.columns.all_of(variable.slot) {
                let (low, high) = self.bounds[column];
                let [is_open_below, is_open_above] = variable.range.each_ref().map(Option::is_none);
                let low = if is_open_below { low.max(-self.horizon) } else { low };
                let high = if is_open_above { high.min(self.horizon) } else { high };
                is_far = circuit.or(is_far, circuit.is_outside(columns[column], (low, high)));
            }
        }
        let illegal = match &arena.checks().illegal[turn as usize] {
            Some(illegal) => self.lower(illegal, columns)?,
            None => Wire::ZERO.into(),
        };
        let fault = circuit.or(fault, circuit.and(is_in_range, illegal.fault));
        Some(Admission { is_in_range, is_illegal: circuit.truth(illegal.value), is_far, fault })
    }

    /// For each end of a range that depends on other variables: its half-space, if it is one.
    pub fn half_spaces(&self) -> Option<Vec<Option<HalfSpace>>> {
        let mut half_spaces = Vec::new();
        for variable in 0..self.arena.game.variables.len() {
            let slacks = self.slacks(variable, &self.columns)?.into_iter();
            let binding =
                slacks.filter(|it| it.fault != Wire::ZERO || self.circuit.range(it.value).low < 0);
            half_spaces.extend(binding.map(|slack| self.half_space(slack)));
        }
        Some(half_spaces)
    }

    fn half_space(&self, slack: Fallible) -> Option<HalfSpace> {
        let sum = self.circuit.linear(slack.value);
        let mut weights = vec![0; self.columns.len()];
        for (wire, weight) in sum.terms {
            weights[self.columns.iter().position(|&column| column == wire)?] = weight;
        }
        HalfSpace::new(weights, sum.constant).filter(|_| slack.fault == Wire::ZERO)
    }

    /// The first `[[end]]` that holds.
    pub fn ending(&self, turn: Side) -> Option<WiredEnd> {
        let Self { arena, circuit, columns, .. } = self;
        let mut ending = WiredEnd { is_over: Wire::ZERO, result: Wire::ZERO, fault: Wire::ZERO };
        for (end, when) in arena.game.ends.iter().zip(&arena.checks().ends[turn as usize]).rev() {
            let when = self.lower(when, columns)?;
            let result = match &end.score {
                Some(score) => {
                    let for_alice = self.lower(&arena.specialised(score, Some(turn)), columns)?;
                    let sign = if turn == Side::Alice { 1 } else { -1 };
                    Fallible { value: circuit.sum([(for_alice.value, sign)]), ..for_alice }
                }
                None => circuit.constant(result_for(turn, end.winner)).into(),
            };
            let otherwise = if ending.is_over == Wire::ZERO { result.value } else { ending.result };
            ending = WiredEnd {
                is_over: circuit.or(when.value, ending.is_over),
                result: circuit.select(when.value, result.value, otherwise),
                fault: circuit
                    .or(when.fault, circuit.select(when.value, result.fault, ending.fault)),
            };
        }
        Some(ending)
    }

    /// The result where the side to move has no move, as [`WiredEnd::result`].
    pub fn stuck(&self, turn: Side) -> i64 {
        let game = &self.arena.game;
        if game.is_scoring() { 0 } else { result_for(turn, game.stuck) }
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
