//! The moves from one position of a board that may be far too large to list them all.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::Instant;

use crate::error::Result;
use crate::game::{Arena, MoveGenerator};
use crate::position::Position;
use crate::prove::meter::Meter;
use crate::rule::{Successors, Transition};

/// How much longer the slides are in each round of [`by_growing_reach`], and in the first.
const GROWTH: u32 = 4;

/// Up to `most` moves, which is at least 1. If there are more, each ray gets its share.
pub fn successors(
    arena: &Arena,
    position: &Position,
    most: usize,
    meter: &Meter,
) -> Result<Successors> {
    if !arena.is_plain() {
        let generator = &mut MoveGenerator::new(arena);
        return Successors::generated(generator, position, most, &|| meter.spend_on_position());
    }
    let first = by_growing_reach(arena, position, most, meter)?;
    let share = most / arena.rays(position.turn).len().max(1);
    if first.are_all || share == 0 {
        return Ok(first);
    }
    let near = by_growing_reach(&arena.with_reach_at_most(share as i64), position, most, meter)?;
    let mut seen = BTreeSet::new();
    let mut moves = Vec::new();
    for one in near.moves.into_iter().chain(first.moves) {
        meter.spend_on_position()?;
        if moves.len() < most && seen.insert(one.clone()) {
            moves.push(one);
        }
    }
    Ok(Successors { moves, are_all: false })
}

/// A walk can be stopped only at a move, and a slide with an `only` may pass any number of cells
/// without one. So such slides are deepened iteratively, while the time left allows another round.
fn by_growing_reach(
    arena: &Arena,
    position: &Position,
    most: usize,
    meter: &Meter,
) -> Result<Successors> {
    let rays = arena.rays(position.turn);
    let longest = rays.iter().filter(|ray| !ray.is_unbroken()).map(|ray| ray.reach).max();
    let sliders = if arena.game.together[position.turn as usize] { arena.chips() } else { 1 };
    let slowdown = GROWTH.saturating_pow(sliders as u32);
    let mut reach = i64::from(GROWTH);
    while longest.is_some_and(|longest| reach < longest) {
        let started = Instant::now();
        let found = first_moves(&arena.with_reach_at_most(reach), position, most, meter)?;
        let next_round = started.elapsed().saturating_mul(slowdown);
        if !found.are_all || next_round > meter.budget.deadline.remaining() {
            return Ok(Successors { are_all: false, ..found });
        }
        reach = reach.saturating_mul(GROWTH.into());
    }
    first_moves(arena, position, most, meter)
}

fn first_moves(
    arena: &Arena,
    position: &Position,
    most: usize,
    meter: &Meter,
) -> Result<Successors> {
    let mut moves = Vec::new();
    let flow = arena.for_each_move(position, |next, captures| {
        moves.push(Transition::of_slide(next.clone(), captures));
        let goes_on = moves.len() < most && meter.spend_on_position().is_ok();
        if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    meter.spend_on_position()?;
    Ok(Successors { moves, are_all: flow.is_continue() })
}
