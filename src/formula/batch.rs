//! The values of a formula over many positions at once: an operator at a time, with whatever is
//! the same for all of them computed once, in the narrowest integers that the ranges allow.

use num_traits::{AsPrimitive, PrimInt, Signed};

use super::eval::{Evaluated, eval_node};
use super::range::ranges;
use super::{Binary, Fault, Formula, Interval, Node, Unary, Var};
use crate::simd::vectorised;

/// A variable's values over a batch.
#[derive(Debug, Clone, Copy)]
pub enum Input<'a> {
    Same(i64),
    /// One value for each lane, and bounds on them.
    Each(&'a [i32], Interval),
}

impl Input<'_> {
    #[inline]
    pub fn at(self, lane: usize) -> i64 {
        match self {
            Input::Same(value) => value,
            Input::Each(values, _) => values[lane].into(),
        }
    }
}

/// An integer type to compute in.
pub trait Int: PrimInt + Signed + Into<i64> + 'static {
    /// Keeps the low bits.
    fn cut(value: i64) -> Self;
}

impl<T: PrimInt + Signed + Into<i64> + 'static> Int for T
where
    i64: AsPrimitive<T>,
{
    #[inline(always)]
    fn cut(value: i64) -> Self {
        value.as_()
    }
}

/// One row of lanes for each node.
enum Registers {
    Narrow(Vec<i16>),
    Medium(Vec<i32>),
    Wide(Vec<i64>),
}

/// What is known of a node across the batches seen so far.
#[derive(Clone, Copy)]
struct Shape {
    range: Interval,
    varies: bool,
}

/// Evaluates one formula over batch after batch.
pub struct BatchEvaluator {
    formula: Formula,
    shapes: Vec<Shape>,
    /// The values of the nodes that do not vary, as their registers hold them.
    fixed: Vec<Evaluated>,
    registers: Registers,
    /// The lanes in a register.
    width: usize,
}

impl BatchEvaluator {
    pub fn new(formula: &Formula) -> Self {
        let registers = Registers::Narrow(Vec::new());
        Self {
            formula: formula.clone(),
            shapes: Vec::new(),
            fixed: Vec::new(),
            registers,
            width: 0,
        }
    }

    pub fn formula(&self) -> &Formula {
        &self.formula
    }

    /// Gives each lane of `out` its value, cut to that type. A fault counts only in a lane that
    /// `matters`, and the first such lane is returned.
    pub fn eval<'a, T: Int>(
        &mut self,
        input: &dyn Fn(Var) -> Input<'a>,
        matters: &dyn Fn(usize) -> bool,
        out: &mut [T],
    ) -> Result<(), (usize, Fault)> {
        self.prepare(input);
        let (nodes, width) = (self.formula.nodes(), self.width);
        for (index, out) in out.chunks_mut(width).enumerate() {
            let lanes = index * width..index * width + out.len();
            let pass = Pass { nodes, shapes: &self.shapes, input, lanes: lanes.clone(), width };
            let done = match &mut self.registers {
                Registers::Narrow(all) => pass.run(&mut self.fixed, all, out),
                Registers::Medium(all) => pass.run(&mut self.fixed, all, out),
                Registers::Wide(all) => pass.run(&mut self.fixed, all, out),
            };
            if done {
                continue;
            }
            // Some node faulted, but only the lazy evaluator can tell whether it was needed.
            for (lane, out) in lanes.zip(out) {
                *out = match matters(lane).then(|| self.formula.eval(|var| input(var).at(lane))) {
                    Some(value) => T::cut(value.map_err(|fault| (lane, fault))?),
                    None => T::zero(),
                };
            }
        }
        Ok(())
    }

    /// Chooses the registers anew whenever a variable is not as earlier batches had it.
    fn prepare<'a>(&mut self, input: &dyn Fn(Var) -> Input<'a>) {
        let nodes = self.formula.nodes();
        let shape_of = |var| match input(var) {
            Input::Same(value) => Shape { range: Interval::new(value, value), varies: false },
            Input::Each(_, range) => Shape { range, varies: true },
        };
        let as_before = nodes.iter().zip(&self.shapes).all(|(node, known)| {
            let Node::Var(var) = *node else { return true };
            let now = shape_of(var);
            known.varies == now.varies && known.range.covers(now.range)
        });
        if as_before && !self.shapes.is_empty() {
            return;
        }
        let ranges = ranges(nodes, |var| {
            let known = nodes.iter().zip(&self.shapes).find(|(node, _)| **node == Node::Var(var));
            let now = shape_of(var).range;
            let Interval { low, high } = known.map_or(now, |(_, known)| known.range.hull(now));
            // Rounding outwards makes this happen a few times in a run, not at every batch.
            let round = |bound: i128| (bound.max(0) as u128 + 1).next_power_of_two() as i128 - 1;
            Interval { low: -round(-low), high: round(high) }
        });
        self.shapes.clear();
        for (&node, range) in nodes.iter().zip(ranges) {
            let varies = match node {
                Node::Var(var) => shape_of(var).varies,
                _ => node.children().any(|child| self.shapes[child.index()].varies),
            };
            self.shapes.push(Shape { range, varies });
        }
        let within =
            |low, high| self.shapes.iter().all(|s| Interval::new(low, high).covers(s.range));
        // Short registers keep a long formula within the processor's nearest cache.
        self.width = if nodes.len() <= 1000 { 512 } else { 32 };
        let lanes = nodes.len() * self.width;
        self.registers = if within(i16::MIN.into(), i16::MAX.into()) {
            Registers::Narrow(vec![0; lanes])
        } else if within(i32::MIN.into(), i32::MAX.into()) {
            Registers::Medium(vec![0; lanes])
        } else {
            Registers::Wide(vec![0; lanes])
        };
        self.fixed = vec![Ok(0); nodes.len()];
    }
}

/// One walk over the nodes, for as many lanes as a register holds.
struct Pass<'p, 'a> {
    nodes: &'p [Node],
    shapes: &'p [Shape],
    input: &'p dyn Fn(Var) -> Input<'a>,
    lanes: std::ops::Range<usize>,
    width: usize,
}

impl Pass<'_, '_> {
    /// Whether no node faulted in any lane.
    fn run<R: Int, T: Int>(
        &self,
        fixed: &mut [Evaluated],
        registers: &mut [R],
        out: &mut [T],
    ) -> bool {
        let done = fill_registers(self, fixed, registers);
        convert(&registers[(self.nodes.len() - 1) * self.width..], out);
        done
    }
}

vectorised! {
    fn convert<R: Int, T: Int>(values: &[R], out: &mut [T]) {
        for (out, &value) in out.iter_mut().zip(values) {
            *out = T::cut(value.into());
        }
    }
}

vectorised! {
    fn fill_registers<R: Int>(pass: &Pass<'_, '_>, fixed: &mut [Evaluated], registers: &mut [R]) -> bool {
        let (width, count) = (pass.width, pass.lanes.len());
        for (index, (&node, shape)) in pass.nodes.iter().zip(pass.shapes).enumerate() {
            let (earlier, rest) = registers.split_at_mut(index * width);
            if !shape.varies {
                let Ok(value) = eval_node(node, fixed, |var| (pass.input)(var).at(0)) else {
                    return false;
                };
                if fixed[index] != Ok(value) {
                    fixed[index] = Ok(value);
                    rest[..width].fill(R::cut(value));
                }
                continue;
            }
            let out = &mut rest[..count];
            let of = |id: super::NodeId| &earlier[id.index() * width..][..count];
            let done = match node {
                Node::Var(var) => {
                    let Input::Each(values, _) = (pass.input)(var) else { return false };
                    let values = &values[pass.lanes.clone()];
                    map(out, values, values, |value, _| R::cut(value.into()))
                }
                Node::Unary(op, a) => unary(op, shape.range.fits_i64(), out, of(a)),
                Node::Binary(op, a, b) => {
                    let fixed_right = fixed[b.index()].ok().filter(|_| !pass.shapes[b.index()].varies);
                    binary(op, shape.range.fits_i64(), fixed_right, out, of(a), of(b))
                }
                Node::Select(condition, then, otherwise) => {
                    let choices = of(then).iter().zip(of(otherwise));
                    for ((out, condition), (&then, &otherwise)) in out.iter_mut().zip(of(condition)).zip(choices) {
                        *out = if condition.is_zero() { otherwise } else { then };
                    }
                    true
                }
                Node::Const(_) => true,
            };
            if !done {
                return false;
            }
        }
        true
    }
}

#[inline(always)]
fn map<A: Copy, R>(out: &mut [R], a: &[A], b: &[A], op: impl Fn(A, A) -> R) -> bool {
    for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
        *out = op(a, b);
    }
    true
}

/// Lane by lane, for what may fault or has no vector instruction.
#[inline(always)]
fn map_checked<R: Int>(
    out: &mut [R],
    a: &[R],
    b: &[R],
    op: impl Fn(i64, i64) -> Evaluated,
) -> bool {
    let mut lanes = out.iter_mut().zip(a).zip(b);
    lanes.all(|((out, &a), &b)| op(a.into(), b.into()).map(|value| *out = R::cut(value)).is_ok())
}

#[inline(always)]
fn truth<R: Int>(holds: bool) -> R {
    R::cut(holds.into())
}

#[inline(always)]
fn unary<R: Int>(op: Unary, fits: bool, out: &mut [R], a: &[R]) -> bool {
    match op {
        Unary::Not => map(out, a, a, |a, _| truth(a.is_zero())),
        Unary::Negate if fits => map(out, a, a, |a, _| -a),
        Unary::Abs if fits => map(out, a, a, |a, _| a.max(-a)),
        _ => map_checked(out, a, a, |a, _| op.apply(a)),
    }
}

#[inline(always)]
fn binary<R: Int>(
    op: Binary,
    fits: bool,
    fixed_right: Option<i64>,
    out: &mut [R],
    a: &[R],
    b: &[R],
) -> bool {
    let divisor = fixed_right.filter(|&divisor| divisor > 0);
    let halvings = divisor.filter(|d| d.count_ones() == 1).map(|d| d.trailing_zeros() as usize);
    // A double holds any 32-bit quotient closely enough to round it down correctly.
    let floats = divisor.is_some() && size_of::<R>() <= 4;
    let quotient = |a: R, b: R| (a.into() as i32 as f64 / b.into() as i32 as f64).floor() as i64;
    match (op, halvings) {
        (Binary::Add, _) if fits => map(out, a, b, |a, b| a + b),
        (Binary::Subtract, _) if fits => map(out, a, b, |a, b| a - b),
        (Binary::Multiply, _) if fits => map(out, a, b, |a, b| a * b),
        (Binary::Divide, Some(halvings)) => map(out, a, b, |a, _| a >> halvings),
        (Binary::Modulo, Some(_)) => map(out, a, b, |a, b| a & (b - R::one())),
        (Binary::Divide, _) if floats => map(out, a, b, |a, b| R::cut(quotient(a, b))),
        (Binary::Modulo, _) if floats => {
            map(out, a, b, |a, b| R::cut(a.into() - quotient(a, b) * b.into()))
        }
        (Binary::BitAnd, _) => map(out, a, b, |a, b| a & b),
        (Binary::BitOr, _) => map(out, a, b, |a, b| a | b),
        (Binary::BitXor, _) => map(out, a, b, |a, b| a ^ b),
        (Binary::Less, _) => map(out, a, b, |a, b| truth(a < b)),
        (Binary::LessOrEqual, _) => map(out, a, b, |a, b| truth(a <= b)),
        (Binary::Equal, _) => map(out, a, b, |a, b| truth(a == b)),
        (Binary::NotEqual, _) => map(out, a, b, |a, b| truth(a != b)),
        (Binary::And, _) => map(out, a, b, |a, b| truth(!a.is_zero() & !b.is_zero())),
        (Binary::Or, _) => map(out, a, b, |a, b| truth(!(a | b).is_zero())),
        (Binary::Min, _) => map(out, a, b, R::min),
        (Binary::Max, _) => map(out, a, b, R::max),
        _ => map_checked(out, a, b, |a, b| op.apply(a, b)),
    }
}
