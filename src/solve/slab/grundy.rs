//! Sprague-Grundy values. A move takes one chip to an earlier cell, so nested loops over the chips'
//! cells meet each position after its successors. A long slide sees what it saw from the next cell
//! and one value more, so it keeps a running set for each line.

use super::cell_order::CellOrder;
use super::ends::Ends;
use super::mex_sets::{MexSets, mex};
use super::order::runs_to_the_edge;
use super::site::{Site, SlabContext};
use crate::deadline::Deadline;
use crate::error::Result;
use crate::game::{Arena, Capturing, Ray};
use crate::position::{Cell, MAX_CHIPS, Side};

/// The game is impartial, so one side's positions stand for both.
const TURN: Side = Side::Alice;

/// In place of a value: the chips may not stand so, or the moves are still to be looked at.
const NO_POSITION: u32 = u32::MAX;
const PENDING: u32 = u32::MAX - 1;

/// A set that loses values needs a count of each, which does not pay for a slide up to this long.
const LONGEST_WALKED: i64 = 6;

/// By chip: an order in which all its moves lead back, if each chip has one.
fn cell_orders(arena: &Arena) -> Option<Vec<CellOrder>> {
    let rays = |chip| arena.rays(TURN).iter().filter(move |ray| ray.chip == chip);
    (0..arena.chips()).map(|chip| CellOrder::find(&arena.grid, rays(chip))).collect()
}

/// Whether this engine can find the Grundy values.
pub fn has_grundy(arena: &Arena) -> bool {
    !arena.game.removes
        && arena.game.illegal.is_none()
        && arena.rays(TURN).iter().all(|ray| ray.capturing == Capturing::May)
        && cell_orders(arena).is_some()
}

/// No value is more than the moves of its position.
fn greatest_value(arena: &Arena) -> u128 {
    arena.rays(TURN).iter().map(|ray| ray.reach as u128).sum()
}

/// How a ray's successors are found.
#[derive(Clone, Copy, PartialEq)]
enum Upkeep {
    Walked,
    /// In a set that grows along the line.
    Growing,
    /// In a set that also loses what is out of reach.
    Sliding,
}

impl Upkeep {
    fn of(arena: &Arena, orders: &[CellOrder], ray: &Ray) -> Upkeep {
        if !orders[ray.chip].keeps_lines(&arena.grid) {
            Upkeep::Walked
        } else if runs_to_the_edge(arena, ray) {
            Upkeep::Growing
        } else if ray.is_unbroken() && ray.reach > LONGEST_WALKED {
            Upkeep::Sliding
        } else {
            Upkeep::Walked
        }
    }
}

/// A set for each line in progress, and each way to place the later chips.
fn set_count(arena: &Arena, ray: &Ray) -> u128 {
    let later = arena.grid.size.area().pow((arena.chips() - 1 - ray.chip) as u32);
    arena.grid.line_slots(ray.by) as u128 * later
}

pub fn memory(arena: &Arena) -> u128 {
    let orders = cell_orders(arena).expect("the plan asked first");
    let bytes = |can_remove| MexSets::bytes_per_set(greatest_value(arena), can_remove);
    let of_ray = |ray| match Upkeep::of(arena, &orders, ray) {
        Upkeep::Walked => 0,
        upkeep => set_count(arena, ray) * (bytes(upkeep == Upkeep::Sliding) + 4),
    };
    arena.places() * 4 + bytes(false) + arena.rays(TURN).iter().map(of_ray).sum::<u128>()
}

/// A slide with running sets.
struct RunningSlide<'a> {
    ray: &'a Ray,
    sets: MexSets,
    /// By set, if they are sliding: the cells that it covers.
    lengths: Vec<u32>,
    /// The set of the present position, and for an outer chip that of the slab's first lane.
    set: usize,
    first_set: usize,
}

struct Grundy<'a> {
    context: SlabContext<'a>,
    orders: Vec<CellOrder>,
    deadline: Deadline,
    ends: Ends,
    running: Vec<RunningSlide<'a>>,
    walked: Vec<&'a Ray>,
    /// One set, for what the walks find.
    seen: MexSets,
    /// The present position's, by chip.
    cells: [Cell; MAX_CHIPS],
    values: Vec<u32>,
}

/// By place in a layout that is in table order.
pub fn values(context: SlabContext, deadline: Deadline) -> Result<Vec<u32>> {
    let arena = context.arena;
    let bound = greatest_value(arena) as usize;
    let mut grundy = Grundy {
        context,
        orders: cell_orders(arena).expect("the plan asked first"),
        deadline,
        ends: Ends::new(arena),
        running: Vec::new(),
        walked: Vec::new(),
        seen: MexSets::new(1, bound, false),
        cells: Default::default(),
        values: vec![PENDING; context.layout.per_side()],
    };
    for ray in arena.rays(TURN) {
        let upkeep = Upkeep::of(arena, &grundy.orders, ray);
        if upkeep == Upkeep::Walked {
            grundy.walked.push(ray);
            continue;
        }
        let count = set_count(arena, ray) as usize;
        let is_sliding = upkeep == Upkeep::Sliding;
        grundy.running.push(RunningSlide {
            ray,
            sets: MexSets::new(count, bound, is_sliding),
            lengths: vec![0; if is_sliding { count } else { 0 }],
            set: 0,
            first_set: 0,
        });
    }
    grundy.place_from(0, 0)?;
    Ok(grundy.values)
}

impl Grundy<'_> {
    /// Tries every cell for a chip and those after it, which in `slab` are on the first.
    fn place_from(&mut self, chip: usize, slab: usize) -> Result<()> {
        let SlabContext { layout, floor, .. } = self.context;
        if chip == layout.inner {
            return self.solve_slab(&self.context.site(slab));
        }
        let mut result = Ok(());
        self.orders[chip].for_each(&layout.grid, self.deadline, |cell| {
            let lane = layout.grid.index(cell);
            if result.is_ok() && floor.contains(lane) {
                self.cells[chip] = cell;
                result = self.place_from(chip + 1, layout.moved(slab, chip, 0, lane));
            }
        })?;
        result
    }

    /// A place that is no position is visited too, as a slide may jump through it.
    fn solve_slab(&mut self, site: &Site) -> Result<()> {
        let context @ SlabContext { layout, floor, .. } = self.context;
        let places = layout.places_of(site.index);
        let values = &mut self.values[places.clone()];
        if site.is_legal() {
            context.holes(site).for_each(|(lane, _)| values[lane] = NO_POSITION);
            let is_legal = |lane| context.is_legal(site, lane);
            self.ends.for_each(&context, (site, TURN), is_legal, |lane, _| values[lane] = 0)?;
        } else {
            values.fill(NO_POSITION);
        }
        for slide in self.running.iter_mut().filter(|slide| slide.ray.chip != layout.inner) {
            let Ray { chip, by, .. } = *slide.ray;
            slide.first_set = layout.line_in_progress(places.start, chip, self.cells[chip], by);
        }
        self.orders[layout.inner].for_each(&layout.grid, self.deadline, |cell| {
            let lane = layout.grid.index(cell);
            let place = places.start + lane;
            if !floor.contains(lane) {
                return self.values[place] = NO_POSITION;
            }
            self.cells[layout.inner] = cell;
            self.carry_slides_on(place, lane);
            if self.values[place] == PENDING {
                self.values[place] = self.value(place);
            }
        })
    }

    #[inline(always)]
    fn carry_slides_on(&mut self, place: usize, lane: usize) {
        let context @ SlabContext { arena, layout, .. } = self.context;
        let cells = &self.cells[..arena.chips()];
        for RunningSlide { ray, sets, lengths, set, first_set } in &mut self.running {
            let from = cells[ray.chip];
            let value_on = |to| {
                Some(self.values[layout.moved_place(place, ray.chip, from, to)])
                    .filter(|&value| value != NO_POSITION)
            };
            *set = if ray.chip == layout.inner {
                layout.grid.line_slot(from, ray.by)
            } else {
                *first_set + lane
            };
            let next = context.path(from, ray).next().map(|(cell, _)| cell);
            let goes_on = next.is_some_and(|next| ray.jump || !cells.contains(&next));
            if !goes_on {
                sets.clear(*set);
            }
            if let Some(length) = lengths.get_mut(*set) {
                if !goes_on {
                    *length = next.is_some().into();
                } else if i64::from(*length) < ray.reach {
                    *length += 1;
                } else if let Some(lost) =
                    layout.grid.step(from, ray.by.times(ray.reach + 1)).and_then(value_on)
                {
                    sets.remove(*set, lost);
                }
            }
            if let Some(value) = next.and_then(value_on) {
                sets.insert(*set, value);
            }
        }
    }

    #[inline(always)]
    fn value(&mut self, place: usize) -> u32 {
        let context @ SlabContext { arena, layout, .. } = self.context;
        let cells = &self.cells[..arena.chips()];
        for &ray in &self.walked {
            let from = cells[ray.chip];
            let mut land = |to| match self.values[layout.moved_place(place, ray.chip, from, to)] {
                NO_POSITION => {}
                value => self.seen.insert(0, value),
            };
            if let Some(landings) = arena.landings(ray, from) {
                landings.for_each(land);
                continue;
            }
            for (n, (cell, _)) in (1..).zip(context.path(from, ray)) {
                if context.is_playable(ray, n) {
                    land(cell);
                }
                if !ray.jump && cells.contains(&cell) {
                    break;
                }
            }
        }
        let running = self.running.iter().map(|slide| (&slide.sets, slide.set));
        let value = mex(running.chain([(&self.seen, 0)]));
        if !self.walked.is_empty() {
            self.seen.clear(0);
        }
        value
    }
}
