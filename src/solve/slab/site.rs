//! Where a slab's outer chips stand, and what that makes illegal.

use std::sync::Arc;

use crate::game::{Arena, Meeting, Ray};
use crate::position::{Bits, Cell, Layout, MAX_CHIPS, REMOVED};

/// A surveyed board and its layout.
#[derive(Clone, Copy)]
pub struct SlabContext<'a> {
    pub arena: &'a Arena,
    pub layout: &'a Layout,
    /// The lanes that are not walls.
    pub floor: &'a Bits,
}

/// What a [`SlabContext`] borrows beside the arena.
#[derive(Clone)]
pub struct SlabLayout {
    pub layout: Layout,
    floor: Arc<Bits>,
}

/// One slab, as where its outer chips stand.
#[derive(Debug, Clone, Copy)]
pub struct Site {
    pub index: usize,
    /// By chip: the lane in which the inner chip meets it, or [`Layout::NO_LANE`].
    pub lanes: [usize; MAX_CHIPS],
    /// What the outer chips alone amount to: `Stack` if they are legal, and `Block` on a wall too.
    pub meeting: Meeting,
}

impl SlabLayout {
    pub fn new(arena: &Arena, inner: usize) -> Self {
        let removable = (0..arena.chips()).map(|chip| arena.is_removable(chip));
        let layout = Layout::new(arena.grid, removable, inner);
        let mut floor = arena.floor().expect("solvers survey the board first").clone();
        if layout.is_removable(inner) {
            let mut lanes = layout.lanes_of(Bits::clone(&floor));
            lanes.set(Layout::REMOVED_LANE, true);
            floor = lanes.into();
        }
        Self { layout, floor }
    }

    pub fn context<'a>(&'a self, arena: &'a Arena) -> SlabContext<'a> {
        SlabContext { arena, layout: &self.layout, floor: &self.floor }
    }
}

impl SlabContext<'_> {
    /// The site of a slab whose outer chips are known to be legal.
    #[inline(always)]
    pub fn legal_site(&self, index: usize) -> Site {
        Site { index, lanes: self.layout.outer_lanes(index), meeting: Meeting::Stack }
    }

    #[inline(always)]
    pub fn site(&self, index: usize) -> Site {
        let mut site = self.legal_site(index);
        let lanes = &site.lanes[..self.arena.chips()];
        for (chip, &lane) in lanes.iter().enumerate().filter(|(_, it)| **it != Layout::NO_LANE) {
            if !self.floor.contains(lane) {
                site.meeting = Meeting::Block;
            }
            for other in (0..chip).filter(|&other| lanes[other] == lane) {
                if site.meeting == Meeting::Stack {
                    site.meeting = self.arena.meeting(chip, other);
                }
            }
        }
        site
    }

    /// The lanes of a legal site in which the inner chip would capture or be blocked, once each.
    #[inline(always)]
    pub fn holes(&self, site: &Site) -> impl Iterator<Item = (usize, Meeting)> {
        let meeting = |chip| self.arena.meeting(chip, self.layout.inner);
        (0..self.arena.chips()).filter_map(
            #[inline(always)]
            move |chip| {
                let lane = site.lanes[chip];
                let is_hole = |other| site.lanes[other] == lane && meeting(other) != Meeting::Stack;
                let is_new = lane != Layout::NO_LANE && is_hole(chip) && !(0..chip).any(is_hole);
                is_new.then(|| (lane, meeting(chip)))
            },
        )
    }

    /// Whether the inner chip may stand on a lane of a legal site.
    #[inline]
    pub fn is_legal(&self, site: &Site, lane: usize) -> bool {
        self.floor.contains(lane) && self.holes(site).all(|(hole, _)| hole != lane)
    }

    /// The first lane from which like chips are in the order in which a table lists them. The inner
    /// chip is the last of its kind.
    pub fn first_sorted_lane(&self, site: &Site) -> usize {
        let lane = |chip: usize| Some(site.lanes[chip]).filter(|&lane| lane != Layout::NO_LANE);
        let mut first = 0;
        for chip in (1..self.arena.chips()).filter(|&chip| self.arena.are_alike(chip - 1, chip)) {
            if chip == self.layout.inner {
                first = lane(chip - 1).unwrap_or(0);
            } else if lane(chip - 1) > lane(chip) {
                return self.layout.lanes();
            }
        }
        first
    }

    /// The cells that a ray crosses until an edge or a wall stops it, each with its lane.
    #[inline(always)]
    pub fn path(&self, from: Cell, ray: &Ray) -> impl Iterator<Item = (Cell, usize)> {
        let mut cell = from;
        (0..if from == REMOVED { 0 } else { ray.reach }).map_while(move |_| {
            cell = self.layout.grid.step(cell, ray.by)?;
            Some((cell, self.layout.lane(cell))).filter(|&(_, lane)| self.floor.contains(lane))
        })
    }

    /// A survey has met any fault in `only`.
    #[inline(always)]
    pub fn is_playable(&self, ray: &Ray, n: i64) -> bool {
        ray.is_unbroken() || self.arena.is_playable(ray, n).is_ok_and(|playable| playable)
    }
}

impl Site {
    pub fn is_legal(&self) -> bool {
        self.meeting == Meeting::Stack
    }

    /// Whether an outer chip is on the lane.
    #[inline(always)]
    pub fn is_occupied(&self, lane: usize) -> bool {
        self.lanes.iter().fold(false, |any, &other| any | (other == lane))
    }

    /// Whether the outer chips let a slide go on past `lane`.
    #[inline(always)]
    pub fn lets_past(&self, ray: &Ray, lane: usize) -> bool {
        ray.jump || !self.is_occupied(lane)
    }
}
