//! The operators over many lanes, in whole blocks so that no loop has a remainder.

use num_traits::{AsPrimitive, PrimInt, Signed, WrappingAdd, WrappingMul, WrappingSub};

use super::fault::Evaluated;
use super::{Binary, Unary};
use crate::simd::vectorised;

const BLOCK: usize = 64;
const BLOCKS: usize = 16;
pub const LANES: usize = BLOCK * BLOCKS;
/// Added to a whole double, it leaves the number in the low bits. Unlike `as`, that has a vector form.
const TO_LOW_BITS: f64 = (3u64 << 51) as f64;

/// An integer type to compute in.
pub trait LaneInt:
    PrimInt + Signed + WrappingAdd + WrappingSub + WrappingMul + Into<i64> + Send + Sync + 'static
{
    /// Keeps the low bits.
    fn cut(value: i64) -> Self;
}

impl<T> LaneInt for T
where
    T: PrimInt
        + Signed
        + WrappingAdd
        + WrappingSub
        + WrappingMul
        + Into<i64>
        + Send
        + Sync
        + 'static,
    i64: AsPrimitive<T>,
{
    #[inline(always)]
    fn cut(value: i64) -> Self {
        value.as_()
    }
}

/// Its last block in use is filled up with copies of a real lane, which cannot fault on their own.
#[repr(align(64))]
pub struct Register<R>([[R; BLOCK]; BLOCKS]);

#[derive(Clone, Copy)]
pub struct Operand<'r, R> {
    register: &'r Register<R>,
    /// 0 where all lanes are the same, and the first block stands for every other.
    stride: usize,
}

impl<R: LaneInt> Register<R> {
    pub fn new() -> Box<Self> {
        Box::new(Self([[R::zero(); BLOCK]; BLOCKS]))
    }

    /// True, since unlike an operator it cannot fault.
    pub fn load<T: LaneInt>(&mut self, values: &[T]) -> bool {
        self.0[(values.len() - 1) / BLOCK] = [R::cut(values[0].into()); BLOCK];
        convert(values, self.0.as_flattened_mut());
        true
    }

    #[inline(always)]
    pub fn lanes(&self) -> Operand<'_, R> {
        Operand { register: self, stride: 1 }
    }

    #[inline(always)]
    pub fn repeating(&mut self, value: R) -> Operand<'_, R> {
        self.0[0] = [value; BLOCK];
        Operand { register: self, stride: 0 }
    }

    pub fn store<T: LaneInt>(&self, out: &mut [T]) {
        convert(self.0.as_flattened(), out);
    }
}

vectorised! {
    fn convert<R: LaneInt, T: LaneInt>(values: &[R], out: &mut [T]) {
        for (out, &value) in out.iter_mut().zip(values) {
            *out = T::cut(value.into());
        }
    }
}

impl<'r, R> Operand<'r, R> {
    #[inline(always)]
    fn block(self, block: usize) -> &'r [R; BLOCK] {
        &self.register.0[block * self.stride % BLOCKS]
    }
}

vectorised! {
    fn map<R: LaneInt, F: Fn(R, R, R) -> R>(out: &mut Register<R>, count: usize, operands: [Operand<'_, R>; 3], op: F) -> bool {
        let [a, b, c] = operands;
        for (block, out) in out.0.iter_mut().take(count.div_ceil(BLOCK)).enumerate() {
            let a = a.block(block);
            let b = b.block(block);
            let c = c.block(block);
            for lane in 0..BLOCK {
                out[lane] = op(a[lane], b[lane], c[lane]);
            }
        }
        true
    }
}

vectorised! {
    fn is_at_least<R: LaneInt>(least: R, count: usize, a: Operand<'_, R>) -> bool {
        let blocks = if a.stride == 0 { 1 } else { count.div_ceil(BLOCK) };
        let lanes = a.register.0[..blocks].as_flattened();
        lanes.iter().fold(R::max_value(), |so_far, &lane| so_far.min(lane)) >= least
    }
}

vectorised! {
    /// Whether each lane is a shift by fewer bits than a lane has.
    fn are_shifts<R: LaneInt>(count: usize, a: Operand<'_, R>) -> bool {
        let blocks = if a.stride == 0 { 1 } else { count.div_ceil(BLOCK) };
        let bits = a.register.0[..blocks].as_flattened().iter().fold(R::zero(), |all, &it| all | it);
        (0..8 * size_of::<R>() as i64).contains(&bits.into())
    }
}

/// Lane by lane, for what may fault or has no vector instruction.
fn map_checked<R: LaneInt>(
    out: &mut Register<R>,
    count: usize,
    [a, b]: [Operand<R>; 2],
    op: impl Fn(i64, i64) -> Evaluated,
) -> bool {
    out.0.iter_mut().take(count.div_ceil(BLOCK)).enumerate().all(|(block, out)| {
        let mut lanes = out.iter_mut().zip(a.block(block)).zip(b.block(block));
        lanes
            .all(|((out, &a), &b)| op(a.into(), b.into()).map(|value| *out = R::cut(value)).is_ok())
    })
}

#[inline(always)]
fn truth<R: LaneInt>(holds: bool) -> R {
    R::cut(holds.into())
}

/// Like each operator here, this fills `count` lanes, and is false if any of them faulted.
#[inline(always)]
pub fn select<R: LaneInt>(
    out: &mut Register<R>,
    count: usize,
    condition: Operand<R>,
    then: Operand<R>,
    otherwise: Operand<R>,
) -> bool {
    map(out, count, [condition, then, otherwise], |a, b, c| if a.is_zero() { c } else { b })
}

/// `a + factor * b`, which may wrap round.
pub fn add_multiple<R: LaneInt>(
    out: &mut Register<R>,
    count: usize,
    a: Operand<R>,
    factor: i64,
    b: Operand<R>,
) -> bool {
    let multiplier = R::cut(factor);
    match factor {
        1 => map(out, count, [a, b, b], |a, b, _| a.wrapping_add(&b)),
        -1 => map(out, count, [a, b, b], |a, b, _| a.wrapping_sub(&b)),
        _ => {
            map(out, count, [a, b, b], move |a, b, _| a.wrapping_add(&b.wrapping_mul(&multiplier)))
        }
    }
}

/// Each index must be within the table.
pub fn lookup<R: LaneInt>(
    out: &mut Register<R>,
    count: usize,
    table: &[i64],
    index: Operand<R>,
) -> bool {
    map(out, count, [index; 3], |index, _, _| R::cut(table[index.into() as usize]))
}

/// `fits` says that the result cannot overflow.
#[inline(always)]
pub fn unary<R: LaneInt>(
    op: Unary,
    fits: bool,
    out: &mut Register<R>,
    count: usize,
    a: Operand<R>,
) -> bool {
    match op {
        Unary::Not => map(out, count, [a; 3], |a, _, _| truth(a.is_zero())),
        Unary::Negate if fits => map(out, count, [a; 3], |a, _, _| -a),
        Unary::Abs if fits => map(out, count, [a; 3], |a, _, _| a.max(-a)),
        Unary::Popcount if is_at_least(R::zero(), count, a) => {
            map(out, count, [a; 3], |a, _, _| R::cut(a.count_ones().into()))
        }
        _ => map_checked(out, count, [a; 2], |a, _| op.apply(a)),
    }
}

#[inline(always)]
pub fn binary<R: LaneInt>(
    op: Binary,
    fits: bool,
    out: &mut Register<R>,
    count: usize,
    a: Operand<R>,
    b: Operand<R>,
) -> bool {
    let divisor = Some::<i64>(b.block(0)[0].into()).filter(|&it| b.stride == 0 && it > 0);
    let halvings = divisor.filter(|it| it.count_ones() == 1).map(|it| it.trailing_zeros() as usize);
    // A double holds any 32-bit quotient closely enough to round it down correctly.
    let floats = || size_of::<R>() <= 4 && is_at_least(R::one(), count, b);
    let floor = |ratio: f64| R::cut(((ratio.floor() + TO_LOW_BITS).to_bits() as i32).into());
    let float = |a: R| f64::from(a.into() as i32);
    let quotient = move |a: R, b: R| floor(float(a) / float(b));
    // The half keeps an exact multiple from being rounded to just below itself.
    let reciprocal = 1.0 / divisor.unwrap_or(1) as f64;
    let by_constant = move |a: R| floor((float(a) + 0.5) * reciprocal);
    let remainder = |a: R, b: R, quotient: R| a.wrapping_sub(&quotient.wrapping_mul(&b));
    let shift = |b: R| b.into() as usize % (8 * size_of::<R>());
    macro_rules! each {
        (|$a:pat_param, $b:pat_param| $value:expr) => {
            map(out, count, [a, b, b], move |$a: R, $b: R, _| $value)
        };
    }
    match (op, halvings) {
        (Binary::Add, _) if fits => each!(|a, b| a + b),
        (Binary::Subtract, _) if fits => each!(|a, b| a - b),
        (Binary::Multiply, _) if fits => each!(|a, b| a * b),
        (Binary::Divide, Some(halvings)) => each!(|a, _| a >> halvings),
        (Binary::Modulo, Some(_)) => each!(|a, b| a & (b - R::one())),
        (Binary::Divide, _) if divisor.is_some() && floats() => each!(|a, _| by_constant(a)),
        (Binary::Modulo, _) if divisor.is_some() && floats() => {
            each!(|a, b| remainder(a, b, by_constant(a)))
        }
        (Binary::Divide, _) if floats() => each!(|a, b| quotient(a, b)),
        (Binary::Modulo, _) if floats() => each!(|a, b| remainder(a, b, quotient(a, b))),
        (Binary::ShiftLeft, _) if fits && are_shifts(count, b) => each!(|a, b| a << shift(b)),
        (Binary::ShiftRight, _) if are_shifts(count, b) => each!(|a, b| a >> shift(b)),
        (Binary::BitAnd, _) => each!(|a, b| a & b),
        (Binary::BitOr, _) => each!(|a, b| a | b),
        (Binary::BitXor, _) => each!(|a, b| a ^ b),
        (Binary::Less, _) => each!(|a, b| truth(a < b)),
        (Binary::LessOrEqual, _) => each!(|a, b| truth(a <= b)),
        (Binary::Equal, _) => each!(|a, b| truth(a == b)),
        (Binary::NotEqual, _) => each!(|a, b| truth(a != b)),
        (Binary::And, _) => each!(|a, b| truth(!a.is_zero() & !b.is_zero())),
        (Binary::Or, _) => each!(|a, b| truth(!(a | b).is_zero())),
        (Binary::Min, _) => each!(|a, b| a.min(b)),
        (Binary::Max, _) => each!(|a, b| a.max(b)),
        _ => map_checked(out, count, [a, b], |a, b| op.apply(a, b)),
    }
}
