//! Finds out whether a game's moves go one way, and so in what order its slabs can be solved.

use super::cell_order::CellOrder;
use super::slope::Slope;
use crate::game::{Arena, Ray};
use crate::position::{MAX_CHIPS, Side, Vector};

/// How many stretches make one of the next length. More would save memory, and fewer time.
const FAN: i64 = 16;

/// The lengths of the stretches that a slab keeps for a slide, each in a channel.
pub fn kept_lengths(ray: &Ray) -> impl Iterator<Item = i64> {
    std::iter::successors(Some(FAN), |length| length.checked_mul(FAN))
        .take_while(|&length| length < ray.reach)
}

/// Slides up to this long are cheaper to walk than to keep a running best for.
const SHORT_SLIDE: i64 = 4;

/// An order in which every position comes after its successors. A slab's height is the sum of its
/// outer chips' heights, and the slabs of one height are a *wave*.
#[derive(Debug, Clone)]
pub struct Order {
    pub inner: usize,
    /// By chip.
    pub slopes: [Slope; MAX_CHIPS],
    /// The side whose every move falls, so that its positions are solved first.
    pub first: Side,
    /// Where both sides move the inner chip, a slab depends on itself and is solved cell by cell.
    pub cells: Option<CellOrder>,
    /// No game lasts longer.
    pub most_turns: u128,
}

fn rays_of(arena: &Arena, side: Side, chip: usize) -> impl Iterator<Item = &Ray> + Clone {
    arena.rays(side).iter().filter(move |ray| ray.chip == chip)
}

fn all_rays_of(arena: &Arena, chip: usize) -> impl Iterator<Item = &Ray> + Clone {
    rays_of(arena, Side::Alice, chip).chain(rays_of(arena, Side::Bob, chip))
}

/// A slope down which every move of a chip goes, other than staying put.
fn falling_slope(arena: &Arena, chip: usize) -> Option<Slope> {
    let moving: Vec<Vector> =
        all_rays_of(arena, chip).map(|ray| ray.by).filter(|&by| by != Vector::ZERO).collect();
    Slope::find(&arena.grid, &moving, &[])
}

impl Order {
    /// Tries each of the `candidates` as the inner chip.
    pub fn find(arena: &Arena, candidates: impl Iterator<Item = usize> + Clone) -> Option<Order> {
        let choices =
            || candidates.clone().flat_map(|inner| Side::BOTH.map(|first| (inner, first)));
        let by_slabs = choices().find_map(|(inner, first)| Self::by_slabs(arena, inner, first));
        by_slabs
            .or_else(|| choices().find_map(|(inner, first)| Self::by_cells(arena, inner, first)))
    }

    fn by_slabs(arena: &Arena, inner: usize, first: Side) -> Option<Order> {
        let outer = || (0..arena.chips()).filter(|&chip| chip != inner);
        let carried = arena.game.together[first as usize]
            && outer().any(|chip| arena.game.chips[chip].owner == Some(first));
        if !carried && rays_of(arena, first, inner).next().is_some() {
            return None;
        }
        let mut order =
            Order { inner, slopes: Default::default(), first, cells: None, most_turns: 2 };
        for chip in outer() {
            let vectors = |side| rays_of(arena, side, chip).map(|ray| ray.by).collect::<Vec<_>>();
            let falling = vectors(first);
            let level = vectors(first.other());
            let slope = falling_slope(arena, chip).filter(|_| !falling.contains(&Vector::ZERO));
            order.slopes[chip] = slope.or_else(|| Slope::find(&arena.grid, &falling, &level))?;
            order.most_turns +=
                2 * order.slopes[chip].most_moves(&arena.grid, rays_of(arena, first, chip));
        }
        Some(order)
    }

    fn by_cells(arena: &Arena, inner: usize, first: Side) -> Option<Order> {
        let passes = |side| arena.rays(side).iter().any(|ray| ray.by == Vector::ZERO);
        if arena.game.together.contains(&true) || passes(first) {
            return None;
        }
        let moving = all_rays_of(arena, inner).filter(|ray| ray.by != Vector::ZERO);
        let cells = Some(CellOrder::find(&arena.grid, moving)?);
        let mut order = Order { inner, slopes: Default::default(), first, cells, most_turns: 2 };
        for chip in 0..arena.chips() {
            order.slopes[chip] = falling_slope(arena, chip)?;
            let moves = order.slopes[chip].most_moves(&arena.grid, all_rays_of(arena, chip));
            order.most_turns += if passes(first.other()) { 2 * moves } else { moves };
        }
        order.slopes[inner] = Slope::default();
        Some(order)
    }

    /// Whether an outer chip's slide keeps a running best from wave to wave, and so costs one pass
    /// however long it is.
    pub fn is_running(&self, arena: &Arena, side: Side, ray: &Ray) -> bool {
        self.slopes[ray.chip].fall(ray.by) > 0
            && !arena.game.together[side as usize]
            && runs_to_the_edge(arena, ray)
    }

    /// Whether it is instead put together from shorter stretches that earlier waves keep.
    pub fn is_stretched(&self, arena: &Arena, side: Side, ray: &Ray) -> bool {
        self.slopes[ray.chip].fall(ray.by) > 0
            && !arena.game.together[side as usize]
            && ray.is_unbroken()
            && ray.reach > 2 * FAN
            && !runs_to_the_edge(arena, ray)
    }

    /// The slabs in one turn's record: its offers, then the running slides, then the stretches.
    pub fn channels(&self, arena: &Arena, side: Side) -> usize {
        let rays = || arena.rays(side).iter();
        let stretches = rays().filter(|ray| self.is_stretched(arena, side, ray));
        1 + rays().filter(|ray| self.is_running(arena, side, ray)).count()
            + stretches.flat_map(kept_lengths).count()
    }

    /// How far below its own height a slab reads.
    pub fn window(&self, arena: &Arena) -> u128 {
        let of_side = |side: Side| {
            let fall = |ray: &Ray| {
                let steps = if self.is_running(arena, side, ray) { 1 } else { ray.reach };
                self.slopes[ray.chip].fall(ray.by) as u128 * steps as u128
            };
            let falls = (0..arena.chips())
                .map(|chip| rays_of(arena, side, chip).map(fall).max().unwrap_or(0));
            if arena.game.together[side as usize] { falls.sum() } else { falls.max().unwrap_or(0) }
        };
        of_side(Side::Alice).max(of_side(Side::Bob))
    }

    /// There are no more waves.
    pub fn most_waves(&self, arena: &Arena) -> u128 {
        1 + self.slopes.iter().map(|slope| slope.span(&arena.grid)).sum::<u128>()
    }

    /// No wave has more slabs.
    pub fn widest_wave(&self, arena: &Arena) -> u128 {
        let area = arena.grid.size.area();
        let outer = (0..arena.chips()).filter(|&chip| chip != self.inner);
        let widest = outer.map(|chip| self.slopes[chip].widest(&arena.grid)).min().unwrap_or(area);
        arena.places() / area * widest / area
    }
}

/// Whether a slide is long, and stops only at an edge, a wall or a chip.
pub fn runs_to_the_edge(arena: &Arena, ray: &Ray) -> bool {
    ray.is_unbroken() && ray.reach > SHORT_SLIDE && ray.reach == arena.grid.longest_slide(ray.by)
}
