//! The fast engines for games without cycles. They see a game's moves as a circuit, and make them
//! for a batch of positions at a time with vector instructions.
//!
//! | table | engine |
//! |---|---|
//! | a window in which a linear form falls with every move | [`wavefront`] |
//! | another window, or one with Grundy values | [`scan`] |
//! | what the starts reach | [`plies`] |
//!
//! They take only what goes well. A cycle, a fault or the horizon makes them give up, and the graph
//! engines then find the values in doubt or the words for the error.

mod context;
mod decode;
mod kernel;
mod mex;
mod negamax;
mod offer;
mod plies;
mod scan;
mod stream;
mod survey;
mod wavefront;
mod window;

pub use stream::{Audience, RowStream};

use super::solution::RowTable;
use super::{Progress, Solver};
use crate::error::Result;
use crate::game::Arena;
use crate::game::wiring::Wiring;
use crate::position::Lattice;
use context::{Context, Setback, Tried};
use offer::OfferKind;
use plies::PlyPlan;
use scan::ScanPlan;
use survey::{Changes, Sample};
use wavefront::WavefrontPlan;
use window::BoxWindow;

/// A scan is faster where a layer has fewer points, on average.
const THINNEST_LAYER: f64 = if cfg!(test) { 2.0 } else { 32.0 };
/// Where play leaves the window, boxes so many times as large are tried.
const BOX_SCALES: [i64; 3] = [1, 2, 4];

pub enum Vectorised {
    Table(Box<dyn RowTable>),
    /// The stream has had every position.
    Streamed,
    /// With the bytes that were needed, if those were the reason.
    GivenUp(Option<u128>),
}

/// Calls an engine with ever wider offers, until they are wide enough.
macro_rules! widening {
    ($solve:ident($($argument:expr),*)) => {{
        macro_rules! attempt {
            ($offer:ty) => {
                $solve::solve::<$offer>($($argument),*).map(|table| Vectorised::Table(Box::new(table)))
            };
        }
        let is_narrow = |attempt: &Tried<_>| matches!(attempt, Err(Setback::TooNarrow));
        let mut attempt = attempt!(i8);
        if is_narrow(&attempt) {
            attempt = attempt!(i16);
        }
        if is_narrow(&attempt) {
            attempt = attempt!(i32);
        }
        if is_narrow(&attempt) {
            attempt = attempt!(i64);
        }
        attempt
    }};
}

/// Whether the table may take far less memory than in the graph engines.
pub fn may_be_dense(arena: &Arena, solver: &Solver) -> bool {
    !solver.plain && BoxWindow::bounds(arena).is_some()
}

/// With a stream, an engine may show its positions as it goes, and keep none.
pub fn solve(
    arena: &Arena,
    solver: &Solver,
    stream: Option<&mut RowStream>,
    progress: Progress,
) -> Result<Vectorised> {
    let kind = if arena.game.is_scoring() {
        OfferKind::Score
    } else if solver.depth && arena.game.has_depth() {
        OfferKind::Depth
    } else {
        OfferKind::Outcome
    };
    let context = Context { arena, solver, kind, progress };
    let horizon = arena.horizon(arena.largest_listed(solver.deadline)?);
    let attempt = match BoxWindow::bounds(arena) {
        _ if solver.plain => Err(Setback::Unfit),
        Some(bounds) => context.solve_window(bounds, horizon, stream),
        None if arena.game.start.is_some() && !context.wants_nimbers() => {
            PlyPlan::new(arena, horizon).and_then(|plan| widening!(plies(&context, &plan)))
        }
        None => Err(Setback::Unfit),
    };
    match attempt {
        Ok(solved) => Ok(solved),
        Err(Setback::Unfit | Setback::TooNarrow) => Ok(Vectorised::GivenUp(None)),
        Err(Setback::TooLarge(bytes)) => Ok(Vectorised::GivenUp(Some(bytes))),
        Err(Setback::Failed(error)) => Err(error),
    }
}

impl Context<'_> {
    fn solve_window(
        &self,
        bounds: Vec<(i64, i64)>,
        horizon: i64,
        mut stream: Option<&mut RowStream>,
    ) -> Tried<Vectorised> {
        let arena = self.arena;
        let wiring = Wiring::new(arena, &bounds, horizon);
        let sample = Sample::of(arena, &bounds);
        let changes = Changes::of(&wiring, &sample).ok_or(Setback::Unfit)?;
        let window = BoxWindow::new(&wiring, bounds, horizon).ok_or(Setback::Unfit)?;
        let digits = changes.digits();
        let is_thick = |weights: &Vec<i64>| {
            Lattice::layered(&window.region.bounds, weights).is_some_and(|lattice| {
                let (first, last) = lattice.layers(&window.region.bounds);
                digits.is_none()
                    || window.region.volume() >= THINNEST_LAYER * (last - first + 1) as f64
            })
        };
        let Some(weights) =
            changes.measure(arena).filter(|it| is_thick(it) && !self.wants_nimbers())
        else {
            let wiring = Wiring::new(arena, &window.region.bounds, horizon);
            let plan = ScanPlan::new(&wiring, &window, digits.ok_or(Setback::Unfit)?)?;
            return widening!(scan(self, &plan, &window));
        };
        let mut boxes = BOX_SCALES.map(|scale| self.enlarged(&window, &changes, scale)).to_vec();
        boxes.dedup();
        for bounds in boxes {
            let plan = WavefrontPlan::new(arena, &window, &sample, &weights, bounds)?;
            match widening!(wavefront(self, &plan, &window.region, stream.as_deref_mut())) {
                Ok(_) if stream.is_some() => return Ok(Vectorised::Streamed),
                Err(Setback::Unfit) => {}
                attempt => return attempt,
            }
        }
        Err(Setback::Unfit)
    }

    /// The window's box with the variables that may grow listed further, up to the horizon.
    fn enlarged(&self, window: &BoxWindow, changes: &Changes, scale: i64) -> Vec<(i64, i64)> {
        let arena = self.arena;
        arena.window_bounds(|variable| {
            let upto = arena.setting.common.upto[variable];
            let mut columns = arena.columns.all_of(arena.game.variables[variable].slot);
            let grows =
                columns.any(|column| changes.may_grow(column, window.region.bounds[column]));
            if grows { upto.saturating_mul(scale).min(window.horizon).max(upto) } else { upto }
        })
    }
}
