//! Some of the moves from one position, where there may be far too many to list them all.

use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::game::MoveGenerator;
use crate::position::Position;

/// Where one move leads.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Transition {
    /// One position, or the parts of a sum.
    pub parts: SmallVec<[Position; 1]>,
    /// Whether the move wins by capture, which leaves no position.
    pub captures: bool,
    /// For the mover.
    pub points: i64,
}

impl Transition {
    /// For a move of plain chips.
    pub fn of_slide(next: Position, captures: bool) -> Transition {
        Transition { parts: [next].into(), captures, points: 0 }
    }
}

/// The default tells nothing.
#[derive(Default)]
pub struct Successors {
    pub moves: Vec<Transition>,
    /// Whether those are known to be all.
    pub are_all: bool,
}

impl Successors {
    /// The first `most` moves, or those before one that is an error. Only `at_each` can fail it.
    pub fn generated(
        generator: &mut MoveGenerator,
        position: &Position,
        most: usize,
        at_each: &dyn Fn() -> Result<()>,
    ) -> Result<Successors> {
        let mut moves = Vec::new();
        // The generator can be stopped only by an error.
        let listing = generator.for_each(position, &mut |edge| {
            at_each()?;
            if moves.len() == most {
                return Err(Error::new("there are enough moves"));
            }
            let parts = edge.parts.iter().cloned().collect();
            moves.push(Transition { parts, captures: edge.captures, points: edge.points });
            Ok(())
        });
        at_each()?;
        Ok(Successors { moves, are_all: listing.is_ok() })
    }
}
