//! Holds the positions that a table has of one setting against those that it should have.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::keys::{KeyMap, key};
use super::seen::SeenPositions;
use crate::deadline::Deadline;
use crate::error::Result;
use crate::formula::{Node, Var};
use crate::game::{Arena, MoveGenerator};
use crate::position::{Layout, Position, Side};
use crate::table::Selection;
use crate::table::read::allowance::{Allowance, listed_bytes};

/// The most places on a board whose missing positions are held against `--where` one by one.
const MOST_SEARCHED: u128 = 1 << 28;
/// Where positions must be listed to be counted: so many for each row of the table, and this many
/// more for all its settings together.
const LISTED_PER_ROW: u64 = 4;
const SPARE_LISTED: u64 = 1 << 20;

/// How much a table has of one setting and turn.
#[derive(Debug, Clone, Copy)]
pub struct Share {
    pub held: u64,
    /// `None` if they are too many to count.
    pub legal: Option<u128>,
    /// Whether the selection may take in a position that is missing.
    pub lacks_selected: bool,
}

pub struct GapCounter<'a> {
    selection: &'a Selection,
    /// Otherwise a table is taken to be of the least window that holds it.
    names_window: bool,
    /// What is left of [`SPARE_LISTED`].
    spare: u64,
    allowance: &'a Allowance,
}

impl<'a> GapCounter<'a> {
    pub fn new(selection: &'a Selection, names_window: bool, allowance: &'a Allowance) -> Self {
        Self { selection, names_window, spare: SPARE_LISTED, allowance }
    }

    /// By turn; one that is not selected means nothing.
    pub fn shares(&mut self, arena: &Arena, seen: &SeenPositions) -> Result<[Share; 2]> {
        let uncounted = seen.distinct.map(|held| Share { held, legal: None, lacks_selected: true });
        if arena.game.is_table_only {
            // Nothing says which positions there are, but each turn has some.
            return Ok(
                uncounted.map(|it| Share { legal: (it.held > 0).then_some(it.held.into()), ..it })
            );
        }
        if !arena.is_plain() {
            let arena = self.windowed(arena, seen)?;
            return Ok(self.by_listing(&arena, seen)?.unwrap_or(uncounted));
        }
        let legal = arena.legal_count()?;
        let mut shares = uncounted;
        for turn in self.selection.turns() {
            let share = &mut shares[turn as usize];
            share.legal = legal;
            share.lacks_selected =
                legal != Some(share.held.into()) && self.board_lacks_selected(arena, seen, turn)?;
        }
        Ok(shares)
    }

    fn can_tell_selected(&self) -> bool {
        let values = [Var::Outcome, Var::Depth, Var::Grundy, Var::Score];
        self.selection.filter.is_some() && !values.into_iter().any(|var| self.selection.uses(var))
    }

    fn may_select(&self, arena: &Arena, position: &Position) -> bool {
        let filter = self.selection.filter.as_ref().filter(|_| self.can_tell_selected());
        filter.is_none_or(|filter| !matches!(arena.eval(filter, position), Ok(0)))
    }

    fn board_lacks_selected(
        &self,
        arena: &Arena,
        seen: &SeenPositions,
        turn: Side,
    ) -> Result<bool> {
        if !self.can_tell_selected() || arena.places() > MOST_SEARCHED {
            return Ok(true);
        }
        for position in Layout::in_table_order(arena.grid, arena.chips()).positions(turn) {
            if !seen.contains(arena, &position)
                && self.may_select(arena, &position)
                && arena.is_legal(&position)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn windowed(&self, arena: &Arena, seen: &SeenPositions) -> Result<Arena> {
        let mut setting = arena.setting.clone();
        if !self.names_window && !seen.window.is_empty() {
            Arc::make_mut(&mut setting.common).upto.clone_from(&seen.window);
        }
        Arena::new(&arena.game, setting)
    }

    /// Lists the roots, and all that play reaches from a start. `None` if they are too many.
    fn by_listing(&mut self, arena: &Arena, seen: &SeenPositions) -> Result<Option<[Share; 2]>> {
        let allowed = LISTED_PER_ROW * seen.distinct.iter().sum::<u64>();
        let most = allowed + self.spare;
        let mut shares = [Share { held: 0, legal: Some(0), lacks_selected: false }; 2];
        let mut listed = 0;
        let mut count = |position: &Position| {
            let share = &mut shares[position.turn as usize];
            let is_held = seen.contains(arena, position);
            share.held += u64::from(is_held);
            share.legal = share.legal.map(|legal| legal + 1);
            share.lacks_selected =
                share.lacks_selected || !is_held && self.may_select(arena, position);
            listed += 1;
            if listed > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let filter = self.selection.filter.as_ref();
        let wants_starts = filter.is_some_and(|it| it.nodes() == [Node::Var(Var::Start)]);
        if arena.game.start.is_none() || wants_starts || seen.is_of_starts {
            arena.for_each_root(Deadline::NEVER, &mut |root| Ok(count(root)))?;
        } else {
            let reach = if self.names_window { i64::MAX } else { seen.largest };
            for_each_reached(arena, reach, self.allowance.lend(), &mut count)?;
        }
        self.spare = self.spare.saturating_sub(listed.saturating_sub(allowed));
        Ok((listed <= most).then_some(shares))
    }
}

/// The positions that a breadth-first search has reached.
struct Reached {
    seen: KeyMap<()>,
    /// Those whose moves are still to be tried.
    queue: VecDeque<Position>,
    allowance: Allowance,
}

impl Reached {
    /// Tells whether the position is new.
    fn push(&mut self, arena: &Arena, position: &Position) -> Result<bool> {
        let is_new = self.seen.insert(key(arena, position), (), &mut self.allowance)?;
        if is_new {
            self.allowance.charge(listed_bytes::<Position>(position))?;
            self.queue.push_back(position.clone());
        }
        Ok(is_new)
    }

    fn pop(&mut self) -> Option<Position> {
        self.queue.pop_front().inspect(|it| self.allowance.refund(listed_bytes::<Position>(it)))
    }
}

/// Visits the starts and what follows them, up to the horizon or to `reach` if that is nearer.
fn for_each_reached(
    arena: &Arena,
    reach: i64,
    allowance: Allowance,
    visit: &mut dyn FnMut(&Position) -> ControlFlow<()>,
) -> Result<()> {
    let mut reached = Reached { seen: KeyMap::default(), queue: VecDeque::new(), allowance };
    let mut flow = ControlFlow::Continue(());
    let mut largest = 0;
    arena.for_each_root(Deadline::NEVER, &mut |start| {
        largest = largest.max(arena.largest_open(start));
        reached.push(arena, start)?;
        flow = visit(start);
        Ok(flow)
    })?;
    let horizon = arena.setting.common.horizon.unwrap_or(arena.horizon(largest).min(reach));
    let mut generator = MoveGenerator::new(arena);
    while let Some(position) = reached.pop().filter(|_| flow.is_continue()) {
        if generator.referee().ending(&position)?.is_some() || arena.is_beyond(&position, horizon) {
            continue;
        }
        generator.for_each(&position, &mut |edge| {
            let is_within = |part: &&Position| !edge.captures && !arena.is_beyond(part, horizon);
            for part in edge.parts.iter().filter(is_within) {
                if flow.is_continue() && reached.push(arena, part)? {
                    flow = visit(part);
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}
