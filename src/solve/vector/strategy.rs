//! Which engine takes a window, and in which boxes.

use super::context::Context;
use super::scan::ScanPlan;
use super::survey::{Changes, Sample};
use super::wavefront::WavefrontPlan;
use super::window::BoxWindow;
use crate::game::wiring::Wiring;
use crate::position::{Digit, Lattice, Region};

/// A scan is faster where a layer has fewer points, on average.
const THINNEST_LAYER: f64 = if cfg!(test) { 2.0 } else { 32.0 };
/// Where play leaves the window, boxes so many times as large are tried.
const BOX_SCALES: [i64; 3] = [1, 2, 4];

pub struct Strategy<'a> {
    context: &'a Context<'a>,
    pub window: BoxWindow,
    sample: Sample,
    changes: Changes,
    order: PointOrder,
}

/// An order in which every move goes backwards.
enum PointOrder {
    /// By a linear form with these weights.
    Layered(Vec<i64>),
    Lexicographic(Vec<Digit>),
}

pub enum WindowPlan {
    Wavefront(WavefrontPlan),
    Scan(ScanPlan),
}

impl<'a> Strategy<'a> {
    /// `None` unless the table is a window for these engines.
    pub fn find(context: &'a Context<'a>, horizon: i64) -> Option<Self> {
        let arena = context.arena;
        let bounds = BoxWindow::bounds(arena).filter(|_| !context.solver.plain)?;
        let wiring = Wiring::new(arena, &bounds, horizon);
        let sample = Sample::of(arena, &bounds);
        let changes = Changes::of(&wiring, &sample)?;
        let window = BoxWindow::new(&wiring, bounds, horizon)?;
        let digits = changes.digits();
        let least_thickness = if digits.is_some() { THINNEST_LAYER } else { 0.0 };
        let suits_wavefront = |weights: &Vec<i64>| {
            !context.wants_nimbers()
                && thickness(&window.region, weights).is_some_and(|it| it >= least_thickness)
        };
        let order = match changes.measure(arena).filter(suits_wavefront) {
            Some(weights) => PointOrder::Layered(weights),
            None => PointOrder::Lexicographic(digits?),
        };
        Some(Self { context, window, sample, changes, order })
    }

    /// To be tried in turn. None needs less memory than the first.
    pub fn plans(&self) -> impl Iterator<Item = WindowPlan> {
        let Self { context, window, sample, order, .. } = self;
        let mut boxes = match order {
            PointOrder::Layered(_) => BOX_SCALES.map(|scale| self.enlarged(scale)).to_vec(),
            PointOrder::Lexicographic(_) => vec![window.region.bounds.clone()],
        };
        boxes.dedup();
        boxes.into_iter().map_while(move |bounds| match order {
            PointOrder::Layered(weights) => {
                WavefrontPlan::new(context.arena, window, sample, weights, bounds)
                    .map(WindowPlan::Wavefront)
            }
            PointOrder::Lexicographic(digits) => {
                ScanPlan::new(context, window, digits.clone()).map(WindowPlan::Scan)
            }
        })
    }

    /// The window's box with the variables that may grow listed further, up to the horizon.
    fn enlarged(&self, scale: i64) -> Vec<(i64, i64)> {
        let Self { context: Context { arena, .. }, window, changes, .. } = self;
        arena.window_bounds(|variable| {
            let upto = arena.setting.common.upto[variable];
            let mut columns = arena.columns.all_of(arena.game.variables[variable].slot);
            let grows =
                columns.any(|column| changes.may_grow(column, window.region.bounds[column]));
            if grows { upto.saturating_mul(scale).min(window.horizon).max(upto) } else { upto }
        })
    }
}

/// The points in a layer, on average. `None` if a lattice cannot have such layers.
fn thickness(region: &Region, weights: &[i64]) -> Option<f64> {
    let (first, last) = Lattice::layered(&region.bounds, weights)?.layers(&region.bounds);
    Some(region.volume() / (last - first + 1) as f64)
}
