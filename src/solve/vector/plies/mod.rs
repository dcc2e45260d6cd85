//! The positions that play reaches from the starts, a ply at a time: forwards to list them as
//! sorted keys, and then backwards to value them. It keeps one key and one offer for each.
//!
//! A position that several plies reach is listed in each. Where that is common, as it must become
//! in a game with cycles, the game is left to the graph engines.

mod backward;
mod expander;
mod forward;
mod plan;
mod repeats;
mod table;

use super::context::{Context, Tried};
use super::kernel::MoveKernel;
use super::offer::Offer;
use crate::game::MAX_LANES;
pub use plan::PlyPlan;
use table::{KeyedOffer, PlyTable};

pub fn solve<C: Offer>(context: &Context, plan: &PlyPlan) -> Tried<PlyTable<C>> {
    let room = context.admit::<C>(&MoveKernel::demands(&plan.kernels))?;
    let (mut entries, ends) = context.within_pool(|| forward::list::<C>(context, plan, room))?;
    context.within_pool(|| backward::value(context, plan, &mut entries, &ends))?;
    sort(&mut entries, context.solver.threads());
    entries.dedup_by_key(|entry| entry.key);
    Ok(PlyTable {
        packing: plan.packing.clone(),
        bounds: plan.bounds.clone(),
        kind: context.kind,
        entries,
    })
}

/// In place. The standard sort is twice as fast as rayon's, so each thread gets a share for that.
fn sort<C: Offer>(entries: &mut [KeyedOffer<C>], threads: u128) {
    if threads == 1 || entries.len() <= MAX_LANES {
        return entries.sort_unstable_by_key(|entry| entry.key);
    }
    let (low, _, high) = entries.select_nth_unstable_by_key(entries.len() / 2, |entry| entry.key);
    rayon::join(|| sort(low, threads.div_ceil(2)), || sort(high, threads.div_ceil(2)));
}
