//! Runs a circuit over many lanes, a gate at a time, in the narrowest integers that hold every gate.

use rustc_hash::FxHashMap;

use super::gates::Gate;
use super::{Circuit, Wire, WireSum};
use crate::formula::Interval;
use crate::formula::register::{self, LaneInt, Operand, Register};
use crate::formula::register_file::{AnyFile, RegisterFile};

/// Where a wire's value is found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Place {
    Constant(i64),
    Register(usize),
}

#[derive(Debug, PartialEq, Eq)]
struct Instruction {
    gate: Gate,
    operands: Vec<Place>,
    /// Never one of the operands.
    register: usize,
}

/// The gates that some outputs need. They take turns in few registers, so that those stay in cache.
#[derive(Debug, PartialEq, Eq)]
pub struct CompiledCircuit {
    instructions: Vec<Instruction>,
    outputs: FxHashMap<Wire, Place>,
    registers: usize,
    range: Interval,
}

impl CompiledCircuit {
    /// `None` if the circuit is too large, or might overflow.
    pub fn new(circuit: &Circuit, outputs: &[Wire]) -> Option<Self> {
        if circuit.is_spoilt() {
            return None;
        }
        let cone = circuit.cone(outputs);
        let mut readers: FxHashMap<Wire, usize> = FxHashMap::default();
        let operands = cone.iter().flat_map(|&wire| circuit.gate(wire).operands());
        operands.chain(outputs.iter().copied()).for_each(|it| *readers.entry(it).or_default() += 1);

        let mut places: FxHashMap<Wire, Place> = FxHashMap::default();
        let mut instructions = Vec::new();
        let mut free = Vec::new();
        let mut registers = 0;
        for &wire in &cone {
            if let Some(value) = circuit.as_constant(wire) {
                places.insert(wire, Place::Constant(value));
                continue;
            }
            let register = free.pop().unwrap_or(registers);
            registers = registers.max(register + 1);
            places.insert(wire, Place::Register(register));
            let gate = circuit.gate(wire);
            for operand in gate.operands() {
                let left = readers.get_mut(&operand)?;
                *left -= 1;
                if let (0, Place::Register(register)) = (*left, places[&operand]) {
                    free.push(register);
                }
            }
            let operands = gate.operands().iter().map(|it| places[it]).collect();
            instructions.push(Instruction { gate, operands, register });
        }
        let range =
            cone.iter().map(|&it| circuit.range(it)).fold(Interval::new(0, 0), Interval::hull);
        let outputs = outputs.iter().map(|it| (*it, places[it])).collect();
        Some(Self { instructions, outputs, registers, range })
    }

    /// What one machine holds, at most.
    pub fn bytes(&self) -> usize {
        self.registers * size_of::<Register<i64>>()
    }
}

/// A program with registers to run it in.
pub struct Machine<'p> {
    program: &'p CompiledCircuit,
    file: AnyFile,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p CompiledCircuit) -> Self {
        Self { program, file: AnyFile::new(program.registers, program.range) }
    }

    /// The inputs have the same number of lanes, at least one, and are all within their bounds.
    pub fn run(&mut self, inputs: &[Vec<i64>]) {
        match &mut self.file {
            AnyFile::Narrow(file) => file.run(self.program, inputs),
            AnyFile::Medium(file) => file.run(self.program, inputs),
            AnyFile::Wide(file) => file.run(self.program, inputs),
        }
    }

    /// Copies the first lanes of an output, cut to that type.
    pub fn read<T: LaneInt>(&self, output: Wire, out: &mut [T]) {
        match (self.program.outputs[&output], &self.file) {
            (Place::Constant(value), _) => out.fill(T::cut(value)),
            (Place::Register(at), AnyFile::Narrow(file)) => file.held[at].store(out),
            (Place::Register(at), AnyFile::Medium(file)) => file.held[at].store(out),
            (Place::Register(at), AnyFile::Wide(file)) => file.held[at].store(out),
        }
    }

    pub fn values(&self, output: Wire, lanes: usize) -> Vec<i64> {
        let mut values = vec![0; lanes];
        self.read(output, &mut values);
        values
    }
}

impl<R: LaneInt> RegisterFile<R> {
    fn run(&mut self, program: &CompiledCircuit, inputs: &[Vec<i64>]) {
        for instruction in &program.instructions {
            let has_value = self.execute(instruction, inputs);
            assert!(has_value, "a gate has a value for all inputs within their bounds");
            std::mem::swap(&mut self.spare, &mut self.held[instruction.register]);
        }
    }

    fn execute(
        &mut self,
        Instruction { gate, operands, .. }: &Instruction,
        inputs: &[Vec<i64>],
    ) -> bool {
        let count = inputs[0].len();
        let Self { held, spare: out, lent: [first, second, third] } = self;
        let of = |at: usize, lent| operand(held, operands[at], lent);
        match gate {
            Gate::Input(number, _) => out.load(&inputs[*number]),
            Gate::Unary(op, _) => register::unary(*op, true, out, count, of(0, first)),
            Gate::Binary(op, ..) => {
                register::binary(*op, true, out, count, of(0, first), of(1, second))
            }
            Gate::Select(..) => {
                register::select(out, count, of(0, first), of(1, second), of(2, third))
            }
            Gate::Lookup(table, _) => register::lookup(out, count, table, of(0, first)),
            Gate::Sum(WireSum { terms, constant }) => {
                let start = first.repeating(R::cut(*constant));
                let term = operand(held, operands[0], second);
                register::add_multiple(out, count, start, terms[0].1, term);
                let partial_sum = third;
                for (&(_, factor), &place) in terms.iter().zip(operands).skip(1) {
                    std::mem::swap(out, partial_sum);
                    let term = operand(held, place, second);
                    register::add_multiple(out, count, partial_sum.lanes(), factor, term);
                }
                true
            }
        }
    }
}

fn operand<'r, R: LaneInt>(
    held: &'r [Box<Register<R>>],
    place: Place,
    lent: &'r mut Box<Register<R>>,
) -> Operand<'r, R> {
    match place {
        Place::Constant(value) => lent.repeating(R::cut(value)),
        Place::Register(at) => held[at].lanes(),
    }
}
