//! The registers in which a batch is computed.

use super::Interval;
use super::register::{LaneInt, Register};

/// Boxes make swapping registers free.
pub struct RegisterFile<R> {
    pub held: Vec<Box<Register<R>>>,
    /// Takes the result of an operation, and is then swapped into its place.
    pub spare: Box<Register<R>>,
    /// For the operands of one operation that have no register of their own.
    pub lent: [Box<Register<R>>; 3],
}

/// The narrower the integers, the more lanes a vector instruction takes.
pub enum AnyFile {
    Narrow(RegisterFile<i16>),
    Medium(RegisterFile<i32>),
    Wide(RegisterFile<i64>),
}

impl<R: LaneInt> RegisterFile<R> {
    fn new(registers: usize) -> Self {
        Self {
            held: (0..registers).map(|_| Register::new()).collect(),
            spare: Register::new(),
            lent: std::array::from_fn(|_| Register::new()),
        }
    }
}

impl AnyFile {
    /// Of the narrowest integers that hold `range`.
    pub fn new(registers: usize, range: Interval) -> Self {
        if range.fits::<i16>() {
            AnyFile::Narrow(RegisterFile::new(registers))
        } else if range.fits::<i32>() {
            AnyFile::Medium(RegisterFile::new(registers))
        } else {
            AnyFile::Wide(RegisterFile::new(registers))
        }
    }
}
