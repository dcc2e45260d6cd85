//! Backward induction by a memoised depth-first search, for games without cycles. It has a stack
//! of its own, and keeps no graph: only a few moves of each position on the present path.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::explore::{Explorer, Successor, Target};
use super::valuation::Valuation;
use crate::error::Result;
use crate::position::Id;
use crate::solve::mex::Mex;

/// A position on the path first holds at most this many successors. One with more has its moves listed
/// again once those are valued, and then holds twice as many.
const FIRST_HELD: usize = 64;

/// Positions of which each has a move to the next, and the last to the first.
pub struct Cycle(pub Vec<Id>);

struct PathStep {
    id: Id,
    /// Where its successors start in `DepthFirst::held`, and the next to follow.
    first: usize,
    next: usize,
    most_held: usize,
    holds_all: bool,
}

#[derive(Default)]
struct DepthFirst {
    path: Vec<PathStep>,
    on_path: FxHashSet<Id>,
    held: Vec<Successor>,
    listed: Vec<Successor>,
    mex: Mex,
}

/// Values the roots and all that they reach, unless it meets a cycle. What has a value then is right.
pub fn solve<V: Valuation>(
    explorer: &mut Explorer,
    values: &mut Vec<Option<V>>,
    roots: Range<Id>,
    progress: &dyn Fn(f64),
) -> Result<Option<Cycle>> {
    const BETWEEN_REPORTS: Id = 256;
    explorer.budget.extend_to(values, explorer.index.len(), None)?;
    let share = f64::from(BETWEEN_REPORTS) / roots.len() as f64;
    let mut search = DepthFirst::default();
    let mut cycle = None;
    for root in roots {
        if values[root as usize].is_none() {
            cycle = search.solve_from(root, explorer, values)?;
        }
        if cycle.is_some() {
            break;
        }
        if (root + 1) % BETWEEN_REPORTS == 0 {
            progress(share);
        }
    }
    explorer.budget.release(search.path);
    explorer.budget.release(search.held);
    explorer.budget.release(search.listed);
    Ok(cycle)
}

fn unvalued<V>(successor: &Successor, values: &[Option<V>]) -> Option<Id> {
    match successor.to {
        Target::Position(id) if values[id as usize].is_none() => Some(id),
        _ => None,
    }
}

impl DepthFirst {
    fn solve_from<V: Valuation>(
        &mut self,
        root: Id,
        explorer: &mut Explorer,
        values: &mut Vec<Option<V>>,
    ) -> Result<Option<Cycle>> {
        self.descend(root, explorer)?;
        while let Some(frame) = self.path.last_mut() {
            if let Some(successor) = self.held.get(frame.next) {
                frame.next += 1;
                match unvalued(successor, values) {
                    Some(id) if self.on_path.contains(&id) => {
                        let path = self.path.iter().map(|frame| frame.id);
                        return Ok(Some(Cycle(path.skip_while(|&it| it != id).collect())));
                    }
                    Some(id) => self.descend(id, explorer)?,
                    None => {}
                }
                continue;
            }
            let turn = explorer.index.turn(frame.id);
            let value = if frame.holds_all {
                V::of_moves(turn, moves(&self.held[frame.first..], values), &mut self.mex)?
            } else if let Some(leaf) = explorer.expand(frame.id, &mut self.listed)? {
                V::of_leaf(leaf)
            } else {
                explorer.budget.extend_to(values, explorer.index.len(), None)?;
                if self.listed.iter().any(|successor| unvalued(successor, values).is_some()) {
                    self.held.truncate(frame.first);
                    explorer.budget.reserve(&mut self.held, frame.most_held)?;
                    frame.holds_all = self.listed.len() <= frame.most_held;
                    let is_held = |successor: &&Successor| {
                        frame.holds_all || unvalued(successor, values).is_some()
                    };
                    self.held.extend(self.listed.iter().filter(is_held).take(frame.most_held));
                    frame.next = frame.first;
                    frame.most_held *= 2;
                    continue;
                }
                V::of_moves(turn, moves(&self.listed, values), &mut self.mex)?
            };
            values[frame.id as usize] = Some(value);
            if let Some(twin) = explorer.twin(frame.id)? {
                explorer.budget.extend_to(values, explorer.index.len(), None)?;
                values[twin as usize] = Some(value.mirrored());
            }
            self.held.truncate(frame.first);
            self.on_path.remove(&frame.id);
            self.path.pop();
        }
        Ok(None)
    }

    fn descend(&mut self, id: Id, explorer: &mut Explorer) -> Result<()> {
        let first = self.held.len();
        let frame = PathStep { id, first, next: first, most_held: FIRST_HELD, holds_all: false };
        explorer.budget.push(&mut self.path, frame)?;
        self.on_path.insert(id);
        Ok(())
    }
}

/// Each move's points and value, from successors whose targets are all valued.
#[inline]
fn moves<V: Valuation>(
    successors: &[Successor],
    values: &[Option<V>],
) -> impl Iterator<Item = (i64, V)> + Clone {
    let value = |successor: &Successor| match successor.to {
        Target::Position(id) => values[id as usize].expect("successors are valued first"),
        Target::Leaf(leaf) => V::of_leaf(leaf),
    };
    successors.split_inclusive(|successor| !successor.continues).map(move |parts| {
        (parts[0].points, parts[1..].iter().map(value).fold(value(&parts[0]), V::sum))
    })
}
