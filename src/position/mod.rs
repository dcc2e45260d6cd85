//! The one encoding: boards, cells and positions, and their indices.
//! No other module does index arithmetic.

mod bits;
mod grid;
mod index;
mod key;
mod lattice;
mod layout;
mod schema;
mod size;
mod state;
mod value;

pub use bits::{Bits, WORD, bit, common_ones, flip_bit, mark_within, ones, set_bit};
pub use grid::{Cell, Grid, Leap, REMOVED, Vector, Wrap};
pub use index::{Id, Index};
pub use key::{KeyPiece, Packing};
pub use lattice::{
    Digit, HalfSpace, LARGEST_COORDINATE, LARGEST_WEIGHT, Lattice, Region, Segment, dot,
};
pub use layout::{Layout, MAX_CHIPS};
pub use schema::{Columns, Schema, Slot, column_slot, coordinate, row_slot};
pub use size::{MAX_SETTINGS, Size, parse_range};
pub use state::Position;
pub use value::{Amount, Evaluation, Outcome, Side, Value};
