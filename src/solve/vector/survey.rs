//! Guesses an order in which every move goes backwards, from the moves of a sample of the window.
//! The engines check it at each move, so a wrong guess costs only time.

use std::collections::BTreeSet;

use num_integer::Integer;

use super::kernel::{Address, KernelBuilder};
use crate::formula::circuit::{CompiledCircuit, Machine, Wire};
use crate::game::Arena;
use crate::game::wiring::Wiring;
use crate::position::{Digit, LARGEST_COORDINATE, LARGEST_WEIGHT, Position, Side, dot};

const SAMPLE_SIZE: usize = 192;
/// Games have their special cases at small numbers, so a share of the sample is this near the corner.
const NEAR: i64 = 6;
const PERCEPTRON_STEPS: usize = 1000;

pub struct Sample {
    columns: Vec<Vec<i64>>,
}

impl Sample {
    pub fn of(arena: &Arena, bounds: &[(i64, i64)]) -> Self {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut columns = vec![Vec::new(); bounds.len()];
        for lane in 0..SAMPLE_SIZE {
            let draw = |&(low, high): &(i64, i64)| {
                let is_near = [false, true, rng.bool()][lane % 3];
                rng.i64(low..=if is_near { high.min(low + NEAR) } else { high })
            };
            let mut position = Position::new(Side::Alice, bounds.iter().map(draw));
            arena.columns.canonicalise(&mut position);
            columns.iter_mut().zip(position.values()).for_each(|(column, &it)| column.push(it));
        }
        Self { columns }
    }

    /// By wire, then by point.
    pub fn values(&self, wiring: &Wiring, wires: &[Wire]) -> Option<Vec<Vec<i64>>> {
        let program = CompiledCircuit::new(&wiring.circuit, wires)?;
        let mut machine = Machine::new(&program);
        machine.run(&self.columns);
        Some(wires.iter().map(|&wire| machine.values(wire, SAMPLE_SIZE)).collect())
    }
}

/// The directions in which moves were seen to change a position, each in its lowest terms.
pub struct Changes {
    directions: Vec<Vec<i64>>,
    width: usize,
}

impl Address for () {
    fn wires(&self) -> Vec<Wire> {
        Vec::new()
    }
}

impl Changes {
    pub fn of(wiring: &Wiring, sample: &Sample) -> Option<Self> {
        let Wiring { circuit, columns, .. } = wiring;
        // For each change: whether it happens, and then its columns.
        let mut changes: BTreeSet<Vec<Wire>> = BTreeSet::new();
        for turn in Side::BOTH {
            let builder = KernelBuilder::<()>::of_points(wiring, turn)?;
            for wired in wiring.moves(turn)? {
                let last = wired.looping.map_or(Wire::ZERO, |it| circuit.offset(it.length, -1));
                for step in BTreeSet::from([Wire::ZERO, last]) {
                    let arrival = builder.arrival(&wired.at_step(circuit, step))?;
                    let happens = circuit.and(builder.is_open, arrival.is_legal);
                    for part in arrival.parts.iter().filter(|_| happens != Wire::ZERO) {
                        let change = Vec::from_iter(
                            part.iter().zip(columns).map(|(&a, &b)| circuit.subtract(a, b)),
                        );
                        // However rare a move is, a change that is always the same is known.
                        let is_known = change.iter().all(|&it| circuit.as_constant(it).is_some());
                        changes.insert(
                            [vec![if is_known { Wire::ONE } else { happens }], change].concat(),
                        );
                    }
                }
            }
        }
        let wires = Vec::from_iter(changes.into_iter().flatten());
        let mut directions = BTreeSet::new();
        for change in sample.values(wiring, &wires)?.chunks(1 + columns.len()) {
            for lane in (0..SAMPLE_SIZE).filter(|&lane| change[0][lane] != 0) {
                let values = change[1..]
                    .iter()
                    .map(|it| it[lane].clamp(-LARGEST_COORDINATE, LARGEST_COORDINATE));
                let divisor = values.clone().fold(0, |divisor, it| it.gcd(&divisor)).max(1);
                directions.insert(Vec::from_iter(values.map(|it| it / divisor)));
            }
        }
        let mut directions = Vec::from_iter(directions);
        directions.sort_by_key(|direction| direction.iter().map(|it| it.abs()).sum::<i64>());
        Some(Self { directions, width: columns.len() })
    }

    /// Whether a move may take a column away from 0, or raise it.
    pub fn may_grow(&self, column: usize, (low, _): (i64, i64)) -> bool {
        self.directions.iter().any(|it| it[column] > 0 || low < 0 && it[column] < 0)
    }

    /// The weights of a linear form that falls with each change, by the perceptron algorithm. The
    /// items of a sorted list have one weight, so that sorting leaves the form as it is.
    pub fn measure(&self, arena: &Arena) -> Option<Vec<i64>> {
        let mut weights = vec![0; self.width];
        for _ in 0..PERCEPTRON_STEPS {
            let Some(rising) = self.directions.iter().find(|it| dot(&weights, it) >= 0) else {
                return Some(weights);
            };
            let mut correction = rising.clone();
            for list in arena.sorted_lists() {
                let total = rising[list.clone()].iter().sum();
                correction[list].fill(total);
            }
            let divisor = correction.iter().fold(0, |divisor, it| it.gcd(&divisor)).max(1);
            weights.iter_mut().zip(correction).for_each(|(weight, by)| *weight -= by / divisor);
            if weights.iter().any(|it| it.abs() > LARGEST_WEIGHT) {
                break;
            }
        }
        None
    }

    /// A lexicographic order in which each change goes backwards.
    pub fn digits(&self) -> Option<Vec<Digit>> {
        let mut undecided = Vec::from_iter(&self.directions);
        let mut columns = Vec::from_iter(0..self.width);
        let mut digits = Vec::new();
        while !columns.is_empty() {
            let choices = columns
                .iter()
                .flat_map(|&column| [false, true].map(|descends| Digit { column, descends }));
            let goes_back = |digit: &Digit| {
                undecided
                    .iter()
                    .all(|it| it[digit.column] == 0 || (it[digit.column] > 0) == digit.descends)
            };
            let digit = choices.into_iter().find(goes_back)?;
            undecided.retain(|it| it[digit.column] == 0);
            columns.retain(|&column| column != digit.column);
            digits.push(digit);
        }
        undecided.is_empty().then_some(digits)
    }
}
