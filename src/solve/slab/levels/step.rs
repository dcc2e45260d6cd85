//! One level: a pass over the slabs whose successors changed or, when the last level decided few
//! positions, a look at just their predecessors. The second keeps long, thin games linear.

use std::ops::ControlFlow;

use super::pass::{Frontier, HalfLevel, SlabAndLane};
use super::planes::{TurnPlanes, split};
use super::shared::Levels;
use crate::error::Result;
use crate::position::{Side, bit, set_bit};
use crate::solve::buffer::Buffer;

impl Levels<'_> {
    /// Takes both turns one level on. For depths to be exact, neither may see what the other
    /// decides in this level.
    pub(super) fn level(
        &self,
        planes: &mut [TurnPlanes; 2],
        steps: [HalfLevel; 2],
        last: &[Frontier; 2],
        is_exact: bool,
    ) -> Result<[Frontier; 2]> {
        let mut next = [Frontier::Few(Vec::new()), Frontier::Few(Vec::new())];
        let cause = |step: &HalfLevel| &last[step.turn.other() as usize];
        let mut followed = [Vec::new(), Vec::new()];
        for step in &steps {
            if let Frontier::Few(places) = cause(step) {
                followed[step.turn as usize] = self.follow(planes, step, places)?;
            }
        }
        let mut alices_before = None;
        if is_exact && matches!(last, [Frontier::Many(_), Frontier::Many(_)]) {
            let offers = planes[0].offers(steps[1].reads_good);
            alices_before.insert(Buffer::zeroed(offers.len())?).copy_from_slice(offers);
        }
        for step in &steps {
            if let Frontier::Many(changed) = cause(step) {
                let (own, other) = split(planes, step.turn);
                let before = alices_before.as_deref().filter(|_| step.turn == Side::Bob);
                let offers = before.unwrap_or(other.offers(step.reads_good));
                next[step.turn as usize] = self.pass(own, *step, offers, changed)?;
            }
        }
        for (step, places) in steps.iter().zip(followed).filter(|(_, places)| !places.is_empty()) {
            next[step.turn as usize] =
                self.commit(&mut planes[step.turn as usize], step, places)?;
        }
        Ok(next)
    }

    /// Closes and lists the predecessors of `places` that are now decided.
    fn follow(
        &self,
        planes: &mut [TurnPlanes; 2],
        step: &HalfLevel,
        places: &[SlabAndLane],
    ) -> Result<Vec<SlabAndLane>> {
        let arena = self.context.arena;
        let layout = self.context.layout;
        let (own, other) = split(planes, step.turn);
        let offers = other.offers(step.reads_good);
        let mut decided = Vec::new();
        let mut failure = Ok(());
        for &(slab, lane) in places {
            arena.for_each_unmove(&layout.position(step.turn.other(), slab, lane), |before| {
                let (slab, lane) = layout.locate(before);
                if !bit(&own.open, layout.plane_bit(slab, lane)) {
                    return;
                }
                if !step.needs_one {
                    let escape = arena.for_each_move(before, |after, _| {
                        let (slab, lane) = layout.locate(after);
                        if bit(offers, layout.plane_bit(slab, lane)) {
                            ControlFlow::Break(())
                        } else {
                            ControlFlow::Continue(())
                        }
                    });
                    match escape {
                        Ok(ControlFlow::Continue(())) => {}
                        Ok(ControlFlow::Break(())) => return,
                        Err(error) => return failure = Err(error),
                    }
                }
                set_bit(&mut own.open, layout.plane_bit(slab, lane), false);
                decided.push((slab, lane));
            })?;
        }
        failure.map(|()| decided)
    }

    fn commit(
        &self,
        own: &mut TurnPlanes,
        step: &HalfLevel,
        places: Vec<SlabAndLane>,
    ) -> Result<Frontier> {
        let layout = self.context.layout;
        own.make_room(step.turns)?;
        for &(slab, lane) in &places {
            own.decide(layout.plane_bit(slab, lane), !step.reads_good, step.turns);
        }
        self.report(places.len());
        if places.len() <= self.few {
            return Ok(Frontier::Few(places));
        }
        let mut changed = vec![0; layout.slabs()];
        places.iter().for_each(|&(slab, lane)| changed[slab] |= self.parts.of_lane(lane));
        Ok(Frontier::Many(changed))
    }
}
