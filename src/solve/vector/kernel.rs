//! One side's turn as programs: from a batch of positions to their states and their moves.

use std::ops::Range;

use super::context::{Demands, Tried};
use super::offer::{state, status};
use crate::formula::Interval;
use crate::formula::circuit::{CompiledCircuit, Machine, Wire};
use crate::game::MAX_LANES;
use crate::game::wiring::{WiredMove, Wiring};
use crate::position::Side;

/// How an engine finds what a move leads to.
pub trait Address {
    fn wires(&self) -> Vec<Wire>;
}

/// A move, in every lane.
#[derive(PartialEq)]
pub struct Branch<A> {
    pub status: Wire,
    pub points: Wire,
    pub address: A,
}

/// A move with a loop. Each of its steps from each position gets a lane of a program of its own.
#[derive(PartialEq)]
struct LoopProgram<A> {
    /// In the kernel's program.
    steps: Wire,
    program: CompiledCircuit,
    branch: Branch<A>,
}

/// Two sides with equal kernels have the same offers.
#[derive(PartialEq)]
pub struct MoveKernel<A> {
    program: CompiledCircuit,
    pub state: Wire,
    pub result: Wire,
    pub stuck: i64,
    pub branches: Vec<Branch<A>>,
    loops: Vec<LoopProgram<A>>,
    /// Bounds on all points and results.
    stakes: Interval,
}

/// Where a move leads.
pub struct MoveTarget {
    /// Whether it is made, and to positions that are not `illegal`.
    pub is_legal: Wire,
    pub is_made: Wire,
    pub trouble: Wire,
    /// Canonical.
    pub parts: Vec<Vec<Wire>>,
}

pub struct KernelBuilder<'w, A> {
    pub wiring: &'w Wiring<'w>,
    turn: Side,
    is_absent: Wire,
    is_over: Wire,
    pub is_open: Wire,
    result: Wire,
    trouble: Wire,
    captures: Wire,
    pub branches: Vec<Branch<A>>,
    loops: Vec<LoopProgram<A>>,
}

impl<'w, A: Address> KernelBuilder<'w, A> {
    /// For lanes that are all known to hold positions.
    pub fn of_positions(wiring: &'w Wiring<'w>, turn: Side) -> Option<Self> {
        Self::new(wiring, turn, Wire::ZERO, Wire::ZERO)
    }

    /// For lanes that hold any integers within the bounds.
    pub fn of_points(wiring: &'w Wiring<'w>, turn: Side) -> Option<Self> {
        let Wiring { circuit, columns, .. } = wiring;
        let lists = wiring.arena.sorted_lists().flat_map(|list| columns[list].windows(2));
        let is_sorted = circuit.not(circuit.any(lists.map(|pair| circuit.less(pair[1], pair[0]))));
        let admission = wiring.admission(columns, turn)?;
        let exists =
            circuit.all([is_sorted, admission.is_in_range, circuit.not(admission.is_illegal)]);
        let trouble = circuit
            .or(circuit.and(is_sorted, admission.fault), circuit.and(exists, admission.is_far));
        Self::new(wiring, turn, circuit.not(exists), trouble)
    }

    fn new(wiring: &'w Wiring<'w>, turn: Side, is_absent: Wire, trouble: Wire) -> Option<Self> {
        let circuit = &wiring.circuit;
        let ending = wiring.ending(turn)?;
        Some(Self {
            wiring,
            turn,
            is_absent,
            is_over: ending.is_over,
            is_open: circuit.not(circuit.or(is_absent, ending.is_over)),
            result: ending.result,
            trouble: circuit.or(trouble, circuit.and(circuit.not(is_absent), ending.fault)),
            captures: Wire::ZERO,
            branches: Vec::new(),
            loops: Vec::new(),
        })
    }

    pub fn arrival(&self, wired: &WiredMove) -> Option<MoveTarget> {
        let circuit = &self.wiring.circuit;
        let is_made = circuit.and(wired.is_made, circuit.not(wired.captures));
        let parts = Vec::from_iter(wired.parts.iter().map(|part| self.wiring.canonical(part)));
        let mut is_legal = is_made;
        let mut strays = Wire::ZERO;
        for part in &parts {
            let admission = self.wiring.admission(part, self.turn.other())?;
            is_legal = circuit.and(is_legal, circuit.not(admission.is_illegal));
            strays = circuit.any([
                strays,
                circuit.not(admission.is_in_range),
                admission.is_far,
                admission.fault,
            ]);
        }
        let trouble = circuit.or(wired.fault, circuit.and_then(is_made, strays));
        Some(MoveTarget { is_legal, is_made, trouble, parts })
    }

    pub fn status(&self, is_made: Wire, trouble: Wire) -> Wire {
        let circuit = &self.wiring.circuit;
        const { assert!(status::NONE == 0 && status::MADE == 1) };
        circuit.select(trouble, circuit.constant(status::TROUBLED), circuit.truth(is_made))
    }

    /// `locate` gives the address of some parts, and where it has none.
    pub fn add(
        &mut self,
        wired: &WiredMove,
        locate: impl Fn(&[Vec<Wire>]) -> (A, Wire),
    ) -> Option<()> {
        let circuit = &self.wiring.circuit;
        let arrival = self.arrival(wired)?;
        let (address, is_lost) = locate(&arrival.parts);
        let trouble = circuit.or(arrival.trouble, circuit.and_then(arrival.is_legal, is_lost));
        let points = wired.points;
        let Some(looping) = wired.looping else {
            self.trouble = circuit.or(self.trouble, circuit.and_then(self.is_open, trouble));
            self.captures = circuit.or(self.captures, circuit.and(wired.is_made, wired.captures));
            let status = self.status(circuit.and(self.is_open, arrival.is_legal), Wire::ZERO);
            self.branches.push(Branch { status, points, address });
            return Some(());
        };
        self.trouble = circuit.or(self.trouble, circuit.and(self.is_open, looping.fault));
        let branch = Branch { status: self.status(arrival.is_legal, trouble), points, address };
        let steps = circuit.select(
            circuit.and(self.is_open, looping.is_entered),
            looping.length,
            Wire::ZERO,
        );
        self.loops.push(LoopProgram {
            steps,
            program: CompiledCircuit::new(circuit, &branch.wires())?,
            branch,
        });
        Some(())
    }

    pub fn build(self) -> Option<MoveKernel<A>> {
        let circuit = &self.wiring.circuit;
        let cases = [
            (self.captures, state::CAPTURING),
            (self.is_over, state::ENDED),
            (self.is_absent, state::ABSENT),
            (self.trouble, state::TROUBLED),
        ];
        let overrule =
            |so_far, (holds, state)| circuit.select(holds, circuit.constant(state), so_far);
        let state = cases.into_iter().fold(circuit.constant(state::OPEN), overrule);
        let mut outputs = vec![state, self.result];
        outputs.extend(self.branches.iter().flat_map(Branch::wires));
        outputs.extend(self.loops.iter().map(|it| it.steps));
        let branches = self.branches.iter().chain(self.loops.iter().map(|it| &it.branch));
        let stakes = branches
            .map(|it| circuit.range(it.points))
            .fold(circuit.range(self.result), Interval::hull);
        Some(MoveKernel {
            program: CompiledCircuit::new(circuit, &outputs)?,
            state,
            result: self.result,
            stuck: self.wiring.stuck(self.turn),
            branches: self.branches,
            loops: self.loops,
            stakes,
        })
    }
}

impl<A: Address> Branch<A> {
    fn wires(&self) -> Vec<Wire> {
        [vec![self.status, self.points], self.address.wires()].concat()
    }
}

impl<A> MoveKernel<A> {
    /// Alice's and then Bob's, unless that is the same.
    pub fn for_each_side(build: impl Fn(Side) -> Option<Self>) -> Option<Vec<Self>>
    where
        A: PartialEq,
    {
        let mut kernels = Side::BOTH.into_iter().map(build).collect::<Option<Vec<_>>>()?;
        kernels.dedup();
        Some(kernels)
    }

    /// Those of the kernels alone, with no table.
    pub fn demands(kernels: &[Self]) -> Demands {
        let of_loops = kernels.iter().flat_map(|it| &it.loops).map(|it| &it.program);
        let programs = kernels.iter().map(|it| &it.program).chain(of_loops);
        Demands {
            stakes: kernels.iter().map(|it| it.stakes).fold(Interval::new(0, 0), Interval::hull),
            bytes_per_thread: programs.map(CompiledCircuit::bytes).sum(),
            offers: 0,
            other_bytes: 0,
        }
    }

    pub fn has_loops(&self) -> bool {
        !self.loops.is_empty()
    }
}

type VisitSteps<'v, A> = &'v mut dyn FnMut(&Machine, &Branch<A>, &[u16]) -> Tried<()>;

/// One thread's means to run a kernel.
pub struct Runner<'k, A> {
    pub kernel: &'k MoveKernel<A>,
    pub machine: Machine<'k>,
    /// By loop: its machine, and its number of steps in each lane.
    loops: Vec<(Machine<'k>, Vec<i64>)>,
    /// The inputs of a loop's program, and the lane that each of its own comes from.
    expanded: Vec<Vec<i64>>,
    owners: Vec<u16>,
}

impl<'k, A> Runner<'k, A> {
    pub fn new(kernel: &'k MoveKernel<A>) -> Self {
        let loops = kernel.loops.iter().map(|it| (Machine::new(&it.program), Vec::new())).collect();
        Self {
            kernel,
            machine: Machine::new(&kernel.program),
            loops,
            expanded: Vec::new(),
            owners: Vec::new(),
        }
    }

    pub fn run(&mut self, columns: &[Vec<i64>]) {
        self.machine.run(columns);
        for (looping, (_, steps)) in self.kernel.loops.iter().zip(&mut self.loops) {
            steps.resize(columns[0].len(), 0);
            self.machine.read(looping.steps, steps);
        }
    }

    /// Shows `visit` the steps of the loops from some lanes of the last run, a batch at a time,
    /// beside the lane that each comes from.
    pub fn for_each_loop(
        &mut self,
        columns: &[Vec<i64>],
        lanes: Range<usize>,
        visit: VisitSteps<A>,
    ) -> Tried<()> {
        let Self { kernel, loops, expanded, owners, .. } = self;
        expanded.resize_with(columns.len() + 1, Vec::new);
        for (looping, (machine, steps)) in kernel.loops.iter().zip(loops) {
            let mut lanes = lanes.clone().filter(|&lane| steps[lane] > 0).peekable();
            let mut first = 0;
            while lanes.peek().is_some() {
                expanded.iter_mut().for_each(Vec::clear);
                owners.clear();
                while let Some(&lane) = lanes.peek().filter(|_| owners.len() < MAX_LANES) {
                    let end = steps[lane].min(first + (MAX_LANES - owners.len()) as i64);
                    owners.resize(owners.len() + (end - first) as usize, lane as u16);
                    for (expanded, column) in expanded.iter_mut().zip(columns) {
                        expanded.resize(owners.len(), column[lane]);
                    }
                    expanded[columns.len()].extend(first..end);
                    first = if end == steps[lane] { 0 } else { end };
                    lanes.next_if(|_| first == 0);
                }
                machine.run(expanded);
                visit(machine, &looping.branch, owners)?;
            }
        }
        Ok(())
    }
}
