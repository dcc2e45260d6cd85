//! A game's formulas as specialised for one setting.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::formula::{Binary, Formula, Local, Node, NodeId};

/// The most moves from one position, and the most values in one `for`.
pub(super) const MAX_MOVES: u64 = 10_000_000;

/// Each part is made once it is needed.
#[derive(Debug, Default)]
pub(super) struct Compiled {
    pub checks: OnceLock<Checks>,
    pub programs: OnceLock<[MoveCode; 2]>,
    /// By [`Given`](super::Given): its values, if they are the same at every position.
    pub fixed_starts: OnceLock<Vec<Option<Vec<i64>>>>,
}

/// The formulas that a referee needs.
#[derive(Debug)]
pub(super) struct Checks {
    /// By variable, with the extremes of 64 bits for open ends.
    pub ranges: Vec<[Formula; 2]>,
    /// By turn.
    pub illegal: [Option<Formula>; 2],
    /// By turn, then by end.
    pub ends: [Vec<Formula>; 2],
}

#[derive(Debug)]
pub struct MoveCode {
    pub nodes: Vec<Node>,
    /// For the `[[move]]`s, each beside its action's index.
    pub actions: Vec<(usize, Instance)>,
    /// For the chips' moves that have `set` or `score`, by chip and move.
    pub effects: BTreeMap<(usize, usize), Instance>,
}

/// An action, for one choice of the loop variables that were unrolled.
#[derive(Debug)]
pub struct Instance {
    pub steps: Vec<Nesting>,
    /// By clause: the value of its name.
    pub bindings: Vec<NodeId>,
    pub parts: Vec<Vec<CompiledAssignment>>,
    pub score: Option<NodeId>,
}

/// A loop or a test that is left for run time. Each encloses those after it.
#[derive(Debug, Clone, Copy)]
pub enum Nesting {
    For(Local, NodeId),
    If(NodeId),
}

/// An assignment, for one choice of the loop variables that were unrolled.
#[derive(Debug)]
pub struct CompiledAssignment {
    pub steps: Vec<Nesting>,
    pub slot: usize,
    pub index: Option<NodeId>,
    pub op: Option<Binary>,
    pub value: NodeId,
}
