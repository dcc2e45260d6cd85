//! The plain solver: the definition of a position's value, worked backwards from the ends.
//! It is the standard against which the tuned solver is tested.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use super::Progress;
use super::values::{Store, Values};
use crate::error::Result;
use crate::game::Arena;
use crate::position::{Layout, Outcome, Position, Side, Value};

/// The bytes for each place and turn: its entry, its counter, two depths, and a queue that doubles.
pub const BYTES_PER_PLACE: u128 = (size_of::<Entry>() + 4 + 2 * 8 + 3 * 16) as u128;

/// A value in little room; `None` for an illegal position.
pub type Entry = Option<(Outcome, Option<u32>)>;

/// Something for each position.
struct ByPosition<'l, T> {
    layout: &'l Layout,
    turns: [Vec<T>; 2],
}

impl<'l, T: Clone> ByPosition<'l, T> {
    fn filled(layout: &'l Layout, value: T) -> Self {
        Self { layout, turns: Side::BOTH.map(|_| vec![value.clone(); layout.per_side()]) }
    }

    fn at(&mut self, position: &Position) -> &mut T {
        &mut self.turns[position.turn as usize][self.layout.place(position)]
    }
}

pub fn solve(arena: &Arena, progress: Progress) -> Result<(Layout, Box<dyn Store>)> {
    let layout = Layout::in_table_order(arena.grid, arena.chips());
    let mut entries: ByPosition<Entry> = ByPosition::filled(&layout, None);
    for position in legal_positions(arena, &layout) {
        *entries.at(&position?) = Some((arena.game.endless, None));
    }
    // Whoever loses endless play holds a draw wherever they can force a drawn end, or better.
    if let Some(favoured) = arena.game.endless.winner() {
        let not_lost = |outcome| outcome != favoured.wins();
        force(arena, &layout, favoured.other(), not_lost, |position, _| {
            *entries.at(position) = Some((Outcome::Draw, None));
        })?;
    }
    for winner in Side::BOTH {
        force(
            arena,
            &layout,
            winner,
            |outcome| outcome == winner.wins(),
            |position, depth| {
                *entries.at(position) = Some((winner.wins(), Some(depth)));
            },
        )?;
        progress(0.5);
    }
    let store = Entries { turns: entries.turns, lanes: layout.lanes() };
    Ok((layout, Box::new(store)))
}

pub fn legal_positions<'a>(
    arena: &'a Arena,
    layout: &'a Layout,
) -> impl Iterator<Item = Result<Position>> + 'a {
    let all = Side::BOTH.into_iter().flat_map(|turn| layout.positions(turn));
    all.filter_map(|position| {
        arena.is_legal(&position).map(|legal| legal.then_some(position)).transpose()
    })
}

/// Reports each position from which `player` can force an end that is `wanted`, with the turns
/// that it takes if `player` hurries and the opponent delays.
fn force(
    arena: &Arena,
    layout: &Layout,
    player: Side,
    wanted: impl Fn(Outcome) -> bool,
    mut report: impl FnMut(&Position, u32),
) -> Result<()> {
    // How many more of its moves must turn out forced before a position is: one on the player's
    // turn and all on the opponent's. 0 where there is nothing to wait for.
    let mut awaited = ByPosition::filled(layout, 0u32);
    let mut queue = VecDeque::new();
    for position in legal_positions(arena, layout) {
        let position = position?;
        let queued = |depth| (position.turn, layout.place(&position), depth);
        let (mut moves, mut can_capture) = (0, false);
        let ended = arena.ended(&position)?;
        if ended.is_none() {
            let _ = arena.for_each_move(&position, |_, captures| {
                moves += 1;
                can_capture |= captures;
                ControlFlow::Continue(())
            })?;
        }
        if moves == 0 {
            if wanted(ended.unwrap_or(arena.game.stuck.outcome(position.turn))) {
                queue.push_front(queued(0));
            }
        } else if !can_capture {
            *awaited.at(&position) = if position.turn == player { 1 } else { moves };
        } else if position.turn == player {
            queue.push_back(queued(1));
        }
    }
    // The queue is in order of depth, so the player's first forced move is the fastest and the
    // opponent's last is the slowest.
    while let Some((turn, place, depth)) = queue.pop_front() {
        let position = layout.at_place(turn, place);
        report(&position, depth);
        arena.for_each_unmove(&position, |before| {
            let awaited = awaited.at(before);
            if *awaited == 1 {
                queue.push_back((before.turn, layout.place(before), depth + 1));
            }
            *awaited = awaited.saturating_sub(1);
        })?;
    }
    Ok(())
}

struct Entries {
    turns: [Vec<Entry>; 2],
    lanes: usize,
}

impl Store for Entries {
    fn values(&self, turn: Side, slab: usize) -> Values<'_> {
        let mut slabs = self.turns[turn as usize].chunks(self.lanes);
        Values::Plain(slabs.nth(slab).unwrap_or_default())
    }
}

pub fn entry_of(value: Value) -> Entry {
    Some((value.outcome, value.depth.map(|depth| depth as u32)))
}

pub fn value_of(entry: Entry) -> Option<Value> {
    entry.map(|(outcome, depth)| Value { outcome, depth: depth.map(u64::from) })
}
