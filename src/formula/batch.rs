//! The values of a formula over many positions at once: an operator at a time, with whatever is
//! the same for all of them computed once, in the narrowest integers that the ranges allow.
//! A formula with lists is interpreted lane by lane.

use super::eval::eval_node;
use super::fault::Evaluated;
use super::range::ranges;
use super::register::{self, LANES, LaneInt};
use super::register_file::{AnyFile, RegisterFile};
use super::{Evaluator, Fault, Formula, Interval, Lists, Node, NodeId, Var};
use crate::simd::vectorised;

/// A variable's values over a batch.
#[derive(Debug, Clone, Copy)]
pub enum Input<'a> {
    Same(i64),
    /// One value for each lane, and bounds on them.
    Each(&'a [i32], Interval),
    /// The same, for values that may not fit in 32 bits.
    Wide(&'a [i64], Interval),
}

impl<'a> Input<'a> {
    /// For values whose bounds are not known yet.
    pub fn of(values: &'a [i64]) -> Self {
        let low = values.iter().copied().min().unwrap_or(0);
        let high = values.iter().copied().max().unwrap_or(0);
        Input::Wide(values, Interval::new(low, high))
    }

    #[inline]
    pub fn at(self, lane: usize) -> i64 {
        match self {
            Input::Same(value) => value,
            Input::Each(values, _) => values[lane].into(),
            Input::Wide(values, _) => values[lane],
        }
    }

    fn varies(self) -> bool {
        !matches!(self, Input::Same(_))
    }

    fn range(self) -> Interval {
        match self {
            Input::Same(value) => Interval::new(value, value),
            Input::Each(_, range) | Input::Wide(_, range) => range,
        }
    }
}

/// What is known of a node across the batches seen so far.
#[derive(Clone, Copy)]
struct Shape {
    range: Interval,
    /// `None` if the node is the same in all lanes. Nodes take turns in few registers, so that
    /// those stay in the processor's nearest cache.
    register: Option<usize>,
}

/// Evaluates one formula over batch after batch.
pub struct BatchEvaluator {
    formula: Formula,
    /// By node.
    shapes: Vec<Shape>,
    /// The nodes that are variables.
    vars: Vec<(usize, Var)>,
    /// By node: the value of each that has no register.
    fixed: Vec<Evaluated>,
    registers: Option<AnyFile>,
}

impl BatchEvaluator {
    pub fn new(formula: &Formula) -> Self {
        let var = |(index, node): (usize, &Node)| match *node {
            Node::Var(var) => Some((index, var)),
            _ => None,
        };
        Self {
            formula: formula.clone(),
            shapes: Vec::new(),
            vars: formula.nodes().iter().enumerate().filter_map(var).collect(),
            fixed: vec![Ok(0); formula.nodes().len()],
            registers: None,
        }
    }

    pub fn formula(&self) -> &Formula {
        &self.formula
    }

    /// Gives each lane of `out` its value, cut to that type. A fault counts only in a lane that
    /// `matters`, and the first such lane is returned.
    pub fn eval<'a, T: LaneInt>(
        &mut self,
        lists: &Lists,
        input: &dyn Fn(Var) -> Input<'a>,
        matters: &dyn Fn(usize) -> bool,
        out: &mut [T],
    ) -> Result<(), (usize, Fault)> {
        if !self.formula.is_flat() {
            return self.lane_by_lane(lists, input, matters, 0, out);
        }
        let inputs: Vec<Input> = self.vars.iter().map(|&(_, var)| input(var)).collect();
        let mut registers = match self.registers.take() {
            Some(registers) if self.suits(&inputs) => registers,
            _ => self.plan(&inputs),
        };
        let mut result = Ok(());
        for (first, out) in (0..).step_by(LANES).zip(out.chunks_mut(LANES)) {
            let done = match &mut registers {
                AnyFile::Narrow(file) => pass(self, &inputs, first, file, out),
                AnyFile::Medium(file) => pass(self, &inputs, first, file, out),
                AnyFile::Wide(file) => pass(self, &inputs, first, file, out),
            };
            // Some node faulted, but only the lazy evaluator can tell whether it was needed.
            if !done {
                result = result.and_then(|()| self.lane_by_lane(lists, input, matters, first, out));
            }
        }
        self.registers = Some(registers);
        result
    }

    /// As [`BatchEvaluator::eval`] with no vectors, for as many lanes from `first` as `out` has.
    fn lane_by_lane<'a, T: LaneInt>(
        &self,
        lists: &Lists,
        input: &dyn Fn(Var) -> Input<'a>,
        matters: &dyn Fn(usize) -> bool,
        first: usize,
        out: &mut [T],
    ) -> Result<(), (usize, Fault)> {
        let mut evaluator = Evaluator::new(&self.formula);
        for (lane, out) in (first..).zip(out) {
            let value = matters(lane).then(|| evaluator.eval(lists, |var| input(var).at(lane)));
            *out = T::cut(value.unwrap_or(Ok(0)).map_err(|fault| (lane, fault))?);
        }
        Ok(())
    }

    /// Whether each variable is as earlier batches had it.
    fn suits(&self, inputs: &[Input]) -> bool {
        self.vars.iter().zip(inputs).all(|(&(node, _), input)| {
            let Shape { range, register } = self.shapes[node];
            register.is_some() == input.varies() && range.covers(input.range())
        })
    }

    /// Works out the shapes anew, and gives the registers for them.
    fn plan(&mut self, inputs: &[Input]) -> AnyFile {
        let nodes = self.formula.nodes();
        let place = |var| self.vars.iter().position(|&(_, known)| known == var).unwrap_or(0);
        let ranges = ranges(nodes, |var| {
            let now = inputs[place(var)].range();
            let known = self.shapes.get(self.vars[place(var)].0);
            let Interval { low, high } = known.map_or(now, |known| known.range.hull(now));
            // Rounding outwards makes this happen a few times in a run, not at every batch.
            let round = |bound: i128| (bound.max(0) as u128 + 1).next_power_of_two() as i128 - 1;
            Interval { low: -round(-low), high: round(high) }
        });
        let mut readers = vec![0; nodes.len()];
        nodes.iter().flat_map(|node| node.children()).for_each(|child| readers[child.index()] += 1);
        let mut shapes = Vec::<Shape>::new();
        let mut free = Vec::new();
        let mut count = 0;
        for (&node, range) in nodes.iter().zip(ranges) {
            let mut varies = matches!(node, Node::Var(var) if inputs[place(var)].varies());
            for child in node.children().map(NodeId::index) {
                varies |= shapes[child].register.is_some();
                readers[child] -= 1;
                free.extend(shapes[child].register.filter(|_| readers[child] == 0));
            }
            let register = varies.then(|| free.pop().unwrap_or(count));
            count = count.max(register.map_or(0, |register| register + 1));
            shapes.push(Shape { range, register });
        }
        self.shapes = shapes;
        let all = self.shapes.iter().fold(Interval::new(0, 0), |all, it| all.hull(it.range));
        AnyFile::new(count, all)
    }
}

/// Evaluates as many lanes from `first` as `out` has, which a register must be able to hold. False
/// if some node faulted in some lane.
fn pass<R: LaneInt, T: LaneInt>(
    evaluator: &mut BatchEvaluator,
    inputs: &[Input],
    first: usize,
    file: &mut RegisterFile<R>,
    out: &mut [T],
) -> bool {
    let done = fill_registers(evaluator, inputs, first..first + out.len(), file);
    let root = evaluator.shapes.len() - 1;
    match evaluator.shapes[root].register {
        Some(register) => file.held[register].store(out),
        None => out.fill(T::cut(evaluator.fixed[root].unwrap_or(0))),
    }
    done
}

vectorised! {
    fn fill_registers<R: LaneInt>(
        evaluator: &mut BatchEvaluator,
        inputs: &[Input<'_>],
        lanes: std::ops::Range<usize>,
        file: &mut RegisterFile<R>,
    ) -> bool {
        let BatchEvaluator { formula, shapes, fixed, .. } = evaluator;
        let mut inputs = inputs.iter();
        let count = lanes.len();
        for (index, (&node, shape)) in formula.nodes().iter().zip(&*shapes).enumerate() {
            let input = if let Node::Var(_) = node { inputs.next() } else { None };
            let Some(register) = shape.register else {
                match eval_node(node, fixed, |_| input.map_or(0, |input| input.at(0))) {
                    Ok(value) => fixed[index] = Ok(value),
                    Err(_) => return false,
                }
                continue;
            };
            let out = &mut *file.spare;
            let fits = shape.range.fits_i64();
            let [first, second, third] = &mut file.lent;
            macro_rules! of {
                ($node:expr, $lent:expr) => {
                    match shapes[$node.index()].register {
                        Some(register) => file.held[register].lanes(),
                        None => $lent.repeating(R::cut(fixed[$node.index()].unwrap_or(0))),
                    }
                };
            }
            let done = match (node, input) {
                (Node::Unary(op, a), _) => register::unary(op, fits, out, count, of!(a, first)),
                (Node::Binary(op, a, b), _) => {
                    register::binary(op, fits, out, count, of!(a, first), of!(b, second))
                }
                (Node::Select(a, b, c), _) => {
                    register::select(out, count, of!(a, first), of!(b, second), of!(c, third))
                }
                (_, Some(Input::Each(values, _))) => out.load(&values[lanes.clone()]),
                (_, Some(Input::Wide(values, _))) => out.load(&values[lanes.clone()]),
                _ => false,
            };
            if !done {
                return false;
            }
            std::mem::swap(&mut file.spare, &mut file.held[register]);
        }
        true
    }
}
