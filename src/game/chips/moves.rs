//! The moves of chips, one position at a time.

use std::ops::ControlFlow;

use super::Ray;
use crate::error::Result;
use crate::formula::Var;
use crate::game::{Arena, Capturing, Meeting, Slide};
use crate::position::{Cell, Position, Side};

/// The end of one chip's move.
#[derive(Clone, Copy)]
pub struct Landing<'r> {
    pub ray: &'r Ray,
    /// The multiple of the ray's vector.
    n: i64,
    pub cell: Cell,
    pub captures: bool,
}

impl Landing<'_> {
    /// The value of one of [`Slide::ARGUMENTS`].
    pub fn argument(&self, index: usize) -> i64 {
        let by = self.ray.written_vector();
        [by.dx, by.dy, self.n, self.cell.x, self.cell.y][index]
    }
}

/// Called with the chips as a move leaves them, none removed or sorted yet, and its last landing.
type VisitLanding<'v> = &'v mut dyn FnMut(&Position, Landing) -> Result<ControlFlow<()>>;

/// Moves from a position, or back from it.
#[derive(Clone, Copy)]
struct Walk<'a> {
    arena: &'a Arena,
    from: &'a Position,
    /// 1 for moves and -1 for un-moves.
    sign: i64,
}

impl Arena {
    /// For plain chips: visits the result of each move from a legal position, and whether it
    /// captures, until told to stop. An `[[end]]` is not looked at. Two moves with one result are
    /// both visited.
    pub fn for_each_move(
        &self,
        position: &Position,
        mut visit: impl FnMut(&Position, bool) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>> {
        self.for_each_landing(position, &mut |next, landing| Ok(visit(next, landing.captures)))
    }

    pub(in crate::game) fn for_each_landing(
        &self,
        position: &Position,
        visit: VisitLanding,
    ) -> Result<ControlFlow<()>> {
        Walk { arena: self, from: position, sign: 1 }.turn(position.turn, visit)
    }

    /// For plain chips: visits each legal position that has a move to this one, once for each such
    /// move. Some may be ended by an `[[end]]`.
    pub fn for_each_unmove(
        &self,
        position: &Position,
        mut visit: impl FnMut(&Position),
    ) -> Result<()> {
        // What lies between two cells is the same from either end, so a move back is a move along
        // the negated vector, except that it cannot end on a chip that it could have captured.
        let mut unless_capture = |before: &Position, landing: Landing| {
            if !landing.captures {
                visit(before);
            }
            Ok(ControlFlow::Continue(()))
        };
        let walk = Walk { arena: self, from: position, sign: -1 };
        walk.turn(position.turn.other(), &mut unless_capture).map(drop)
    }

    /// A royal chip that the side to move could take. `illegal`, the ends and the safety of the
    /// taker's own royal chip play no part.
    pub fn royal_in_check(&self, position: &Position) -> Result<Option<usize>> {
        let walk = Walk { arena: self, from: position, sign: 1 };
        let is_prey = |&chip: &usize| {
            self.chip(chip).is_royal && self.chip(chip).owner == Some(position.turn.other())
        };
        for royal in (0..self.chips()).filter(is_prey) {
            let target = position.cell(royal);
            let mut takes = |_: &Position, landing: Landing| {
                let is_taken = landing.captures && landing.cell == target;
                Ok(if is_taken { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            };
            for ray in self.rays(position.turn) {
                if self.grid.may_lead_to(position.cell(ray.chip), ray.by, ray.reach, target)
                    && walk.along(&mut position.clone(), ray, &mut takes)?.is_break()
                {
                    return Ok(Some(royal));
                }
            }
        }
        Ok(None)
    }

    /// The enemies on the cell where a chip has landed.
    pub(in crate::game) fn taken_by(
        &self,
        chip: usize,
        moved: &Position,
    ) -> impl Iterator<Item = usize> {
        (0..self.chips()).filter(move |&other| {
            moved.cell(other) == moved.cell(chip) && self.are_enemies(chip, other)
        })
    }

    /// The slide of which this is a ray, if it has `if`, `set` or `score`.
    pub(in crate::game) fn slide_of(&self, ray: &Ray) -> Option<&Slide> {
        ray.source.map(|source| &self.chip(ray.chip).moves[source.slide])
    }
}

impl Walk<'_> {
    fn turn(self, mover: Side, visit: VisitLanding) -> Result<ControlFlow<()>> {
        let arena = self.arena;
        let mut next = self.from.clone();
        next.turn = self.from.turn.other();
        let rays = arena.rays(mover);
        if arena.game.together[mover as usize] {
            let own = (0..arena.chips()).filter(|&chip| arena.chip(chip).owner == Some(mover));
            return self.together(&next, rays, own, visit);
        }
        self.along_each(&mut next, rays, visit)
    }

    fn together(
        self,
        position: &Position,
        rays: &[Ray],
        mut chips: impl Iterator<Item = usize> + Clone,
        visit: VisitLanding,
    ) -> Result<ControlFlow<()>> {
        let Some(chip) = chips.next() else { return Ok(ControlFlow::Continue(())) };
        let (own, others) = rays.split_at(rays.partition_point(|ray| ray.chip == chip));
        if chips.clone().next().is_none() {
            return self.along_each(&mut position.clone(), own, visit);
        }
        self.along_each(&mut position.clone(), own, &mut |partly_moved, _| {
            self.together(partly_moved, others, chips.clone(), visit)
        })
    }

    fn along_each(
        self,
        position: &mut Position,
        rays: &[Ray],
        visit: VisitLanding,
    ) -> Result<ControlFlow<()>> {
        for ray in rays {
            if self.along(position, ray, visit)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Leaves `position` as it was, unless it is told to stop.
    #[inline]
    fn along(
        self,
        position: &mut Position,
        ray: &Ray,
        visit: VisitLanding,
    ) -> Result<ControlFlow<()>> {
        let arena = self.arena;
        let start = position.cell(ray.chip);
        let by = ray.by.times(self.sign);
        let reach = if arena.is_removed(start) { 0 } else { ray.reach };
        let mut cell = start;
        for n in 1..=reach {
            match arena.grid.step(cell, by) {
                Some(next) if !arena.is_wall(next)? => cell = next,
                _ => break,
            }
            position.place(ray.chip, cell);
            let met = self.meeting_at(position, ray.chip);
            let landing = Landing { ray, n, cell, captures: met == Some(Meeting::Capture) };
            if met != Some(Meeting::Block)
                && arena.is_playable(ray, n)?
                && self.allows(position, landing)?
                && visit(position, landing)?.is_break()
            {
                return Ok(ControlFlow::Break(()));
            }
            if met.is_some() && !ray.jump {
                break;
            }
        }
        position.place(ray.chip, start);
        Ok(ControlFlow::Continue(()))
    }

    /// Whether the move's `capture` and `if` allow a landing.
    #[inline]
    fn allows(self, position: &Position, landing: Landing) -> Result<bool> {
        let Walk { arena, from, .. } = self;
        let ray = landing.ray;
        if ray.capturing != Capturing::May {
            let is_enemy = |other| arena.are_enemies(ray.chip, other);
            let on_enemy = self.sharers(position, ray.chip).any(is_enemy);
            if on_enemy != (ray.capturing == Capturing::Only) {
                return Ok(false);
            }
        }
        let Some(condition) = arena.slide_of(ray).and_then(|it| it.condition.as_ref()) else {
            return Ok(true);
        };
        let value = condition.eval_with(&arena.lists, |var| match var {
            Var::Argument(index) => landing.argument(index),
            _ => arena.value_at(from, var),
        });
        Ok(value.map_err(|fault| arena.fault(fault, condition, from))? != 0)
    }

    /// The other chips on this one's cell.
    #[inline]
    fn sharers(self, position: &Position, chip: usize) -> impl Iterator<Item = usize> {
        let cell = position.cell(chip);
        (0..self.arena.chips()).filter(move |&other| other != chip && position.cell(other) == cell)
    }

    /// What `chip` meets on its cell, if anything.
    #[inline]
    fn meeting_at(self, position: &Position, chip: usize) -> Option<Meeting> {
        let meetings = self.sharers(position, chip).map(|other| self.arena.meeting(chip, other));
        meetings.min_by_key(|&met| met == Meeting::Stack)
    }
}
