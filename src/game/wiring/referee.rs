//! Whether a position exists, and whether the game is over in it, as wires.

use super::Wiring;
use crate::formula::circuit::{Fallible, Wire};
use crate::game::Winner;
use crate::position::{HalfSpace, Side};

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

impl Wiring<'_> {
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
                let [is_open_below, is_open_above] = variable.open_ends();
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
