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
mod negamax;
mod offer;
mod plies;
mod scan;
mod splits;
mod strategy;
mod stream;
mod survey;
mod wavefront;
mod window;

pub use stream::{Audience, RowStream};

use super::solution::RowTable;
use super::solver::{Progress, Solver, Usage};
use crate::error::Result;
use crate::game::Arena;
use context::{Context, Setback, Tried};
use plies::PlyPlan;
use strategy::{Strategy, WindowPlan};

pub enum Vectorised {
    Table(Box<dyn RowTable>),
    /// The stream has had every position.
    Streamed,
    /// With the bytes that the table needed, if those were the reason.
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

/// The bytes that a window's table needs if all goes well. `None` if these engines do not take it.
pub fn least_bytes(arena: &Arena, solver: &Solver, usage: Usage) -> Option<u128> {
    let context = Context::new(arena, solver, &|_| ());
    let strategy = Strategy::find(&context, arena.horizon(arena.largest_upto()))?;
    let demands = match strategy.plans().next()? {
        WindowPlan::Scan(plan) => plan.demands(),
        WindowPlan::Wavefront(plan) => plan.demands(usage),
    };
    demands.least_bytes(solver.threads())
}

/// With a stream, an engine may show its positions as it goes, and keep none.
pub fn solve(
    arena: &Arena,
    solver: &Solver,
    horizon: i64,
    stream: Option<&mut RowStream>,
    progress: Progress,
) -> Result<Vectorised> {
    let context = &Context::new(arena, solver, progress);
    let attempt = if let Some(strategy) = Strategy::find(context, horizon) {
        solve_window(context, &strategy, stream)
    } else if let Some(plan) = PlyPlan::new(context, horizon) {
        widening!(plies(context, &plan))
    } else {
        Err(Setback::Unfit)
    };
    match attempt {
        Ok(solved) => Ok(solved),
        Err(Setback::Unfit | Setback::TooNarrow) => Ok(Vectorised::GivenUp(None)),
        Err(Setback::TooLarge(bytes)) => Ok(Vectorised::GivenUp(Some(bytes))),
        Err(Setback::Failed(error)) => Err(error),
    }
}

fn solve_window(
    context: &Context,
    strategy: &Strategy,
    mut stream: Option<&mut RowStream>,
) -> Tried<Vectorised> {
    let window = &strategy.window.region;
    for plan in strategy.plans() {
        let attempt = match plan {
            WindowPlan::Scan(plan) => widening!(scan(context, &plan, window)),
            WindowPlan::Wavefront(plan) => {
                widening!(wavefront(context, &plan, window, stream.as_deref_mut()))
                    .map(|table| if stream.is_some() { Vectorised::Streamed } else { table })
            }
        };
        if !matches!(attempt, Err(Setback::Unfit)) {
            return attempt;
        }
    }
    Err(Setback::Unfit)
}
