//! The window of a game of integers as a region, and a table that holds it in a [`Lattice`].

use std::ops::Range;

use super::decode::{Decoder, evaluation, inputs};
use super::offer::{Offer, OfferKind};
use crate::error::Result;
use crate::game::{Arena, Batch, MAX_LANES};
use crate::game::{VisitBatch, wiring::Wiring};
use crate::position::{
    Amount, Evaluation, HalfSpace, LARGEST_COORDINATE, Lattice, Position, Region, Side, dot,
};
use crate::solve::buffer::Buffer;
use crate::solve::solution::RowTable;

/// Smaller windows take the graph engines less time than it takes to wire the moves.
const LEAST_POSITIONS: f64 = if cfg!(test) { 1.0 } else { 500.0 };
/// A point costs about this much less than a position does in the graph engines.
const MOST_POINTS_FOR_A_POSITION: f64 = 128.0;
const MOST_POINTS: f64 = (1u64 << 38) as f64;

pub struct BoxWindow {
    pub region: Region,
    /// Whether the region's points are just those within the ranges.
    pub is_convex: bool,
    pub horizon: i64,
}

impl BoxWindow {
    /// The bounds of a window that is worth holding as a box.
    pub fn bounds(arena: &Arena) -> Option<Vec<(i64, i64)>> {
        if arena.game.start.is_some() || arena.game.has_board() {
            return None;
        }
        let bounds = arena.window_bounds(|variable| arena.setting.common.upto[variable]);
        let positions = arena.root_count().0;
        let is_worth = positions >= LEAST_POSITIONS
            && Self::box_volume(&bounds)? <= positions * MOST_POINTS_FOR_A_POSITION;
        is_worth.then_some(bounds)
    }

    /// `None` if a lattice cannot number the box.
    pub fn box_volume(bounds: &[(i64, i64)]) -> Option<f64> {
        let is_small = |&(low, high): &(i64, i64)| {
            -LARGEST_COORDINATE <= low && low <= high && high <= LARGEST_COORDINATE
        };
        let region = Region { bounds: bounds.to_vec(), half_spaces: Vec::new() };
        let is_box = !bounds.is_empty() && bounds.iter().all(is_small);
        is_box.then(|| region.volume()).filter(|&volume| volume <= MOST_POINTS)
    }

    pub fn new(wiring: &Wiring, bounds: Vec<(i64, i64)>, horizon: i64) -> Option<Self> {
        let of_ranges = wiring.half_spaces()?;
        let is_convex = of_ranges.iter().all(Option::is_some);
        let half_spaces = of_ranges.into_iter().flatten().chain(ascending(wiring.arena)).collect();
        Some(Self { region: Region { bounds, half_spaces }, is_convex, horizon })
    }
}

/// Where the sorted lists are in order.
pub fn ascending(arena: &Arena) -> impl Iterator<Item = HalfSpace> {
    let pairs = arena.sorted_lists().flat_map(|list| list.skip(1));
    pairs.map(|second| HalfSpace::ascending(arena.columns.width(), second - 1))
}

/// A side's plane of values, of one for each side or one for both.
pub fn plane_of<T>(planes: &[T], turn: Side) -> &T {
    &planes[turn as usize % planes.len()]
}

pub struct WindowTable<C> {
    pub window: Region,
    /// The points that have values, as far as the window's last layer.
    pub solved: Region,
    pub lattice: Lattice,
    pub kind: OfferKind,
    pub offers: Vec<Buffer<C>>,
    pub nimbers: Option<Buffer<C>>,
}

impl<C: Offer> RowTable for WindowTable<C> {
    fn evaluate(&self, arena: &Arena, position: &Position) -> Result<Option<Evaluation>> {
        let point = position.values();
        let last_layer = self.lattice.layers(&self.window.bounds).1;
        if !self.solved.contains(point) || dot(&self.lattice.weights, point) > last_layer {
            return Ok(None);
        }
        let address = self.lattice.address_of(point);
        let offer = plane_of(&self.offers, position.turn)[address];
        let grundy =
            self.nimbers.as_ref().map_or(Amount::None, |it| Amount::Known(it[address].into()));
        Ok(evaluation(arena, self.kind, position.turn, offer).map(|it| Evaluation { grundy, ..it }))
    }

    fn places(&self, _: Side) -> usize {
        self.window.volume() as usize
    }

    fn visit(
        &self,
        arena: &Arena,
        turn: Side,
        places: Range<usize>,
        show: VisitBatch,
    ) -> Result<()> {
        let order = Lattice::in_table_order(&self.window.bounds);
        let plane = &plane_of(&self.offers, turn)[..];
        let mut decoder = Decoder::new(self.kind);
        let mut columns = Vec::new();
        let mut addresses = Vec::with_capacity(MAX_LANES);
        for segments in order.batches(0, places, &self.window, MAX_LANES) {
            order.spread(&segments, &mut columns);
            addresses.clear();
            self.lattice.addresses(&segments).for_each(|address| addresses.push(address));
            let offers = Vec::from_iter(addresses.iter().map(|&address| plane[address]));
            let nimbers = self.nimbers.as_deref().map(|nimbers| {
                Vec::from_iter(addresses.iter().map(|&address| nimbers[address].into() as i32))
            });
            let columns = inputs(&columns, &self.window.bounds);
            let batch = decoder.batch(arena, turn, &columns, &offers);
            show(&Batch { grundy: nimbers.as_deref(), ..batch })?;
        }
        Ok(())
    }
}
