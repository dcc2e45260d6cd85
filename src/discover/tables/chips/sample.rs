//! Examples from solved boards.

use fastrand::Rng;

use super::boards::Boards;
use super::dimension::Dimension;
use crate::discover::context::{RngStream, SearchContext};
use crate::discover::learn::Examples;
use crate::discover::tables::Counterexamples;
use crate::discover::tables::encode::{encode, sample_room};
use crate::error::Result;
use crate::formula::Formula;
use crate::game::Setting;
use crate::parallel::each;
use crate::position::{Cell, Position, Side};
use crate::solve::Solution;

/// Examples from each board, with the values of the terms that have these `formulas`.
pub fn examples(
    boards: &Boards,
    settings: &[Setting],
    formulas: &[Formula],
    most: usize,
    context: &SearchContext,
) -> Result<Examples> {
    const PER_BOARD: usize = 1200;
    let batches = (settings.len() * boards.domain.selection.turns().count()).max(1);
    let room = sample_room(formulas.len(), context) / batches;
    let count = PER_BOARD.min(room.min(most / batches).max(1));
    gather(boards, settings.iter().collect(), formulas, context, |_, solution, rng| {
        let arena = &solution.arena;
        let layout = &solution.arena.layout();
        let is_strip = arena.chips() == 1 && arena.grid.size.h.min(arena.grid.size.w) == 1;
        let of_turn = |turn| {
            if layout.per_side() <= count || is_strip {
                layout.positions(turn).take(room.max(count)).collect()
            } else {
                on_borders(solution, turn, count, rng)
            }
        };
        boards.domain.selection.turns().flat_map(of_turn).collect()
    })
}

/// The positions of the counterexamples, and a few beside each miss, which show how far it reaches.
pub fn of_counterexamples(
    boards: &Boards,
    counterexamples: &[Counterexamples],
    formulas: &[Formula],
    context: &SearchContext,
) -> Result<Examples> {
    const NEIGHBOURS: usize = 3;
    let settings = counterexamples.iter().map(|found_on| &found_on.table.setting).collect();
    gather(boards, settings, formulas, context, |index, _, rng| {
        let Counterexamples { misses, others, .. } = &counterexamples[index];
        let mut all = [&misses[..], others].concat();
        for miss in misses {
            let beside = |_| {
                let (chip, axis) = any_direction(miss, rng);
                shifted(miss, chip, axis, [-2, -1, -1, 1, 1, 2][rng.usize(..6)])
            };
            all.extend((0..NEIGHBOURS).map(beside));
        }
        all
    })
}

/// Of the positions that `choose` gives for each board's index, those that are legal and belong to
/// the domain.
fn gather(
    boards: &Boards,
    settings: Vec<&Setting>,
    formulas: &[Formula],
    context: &SearchContext,
    choose: impl Fn(usize, &Solution, &mut Rng) -> Vec<Position> + Sync,
) -> Result<Examples> {
    let sharing = context.shared_by(rayon::current_num_threads());
    let side_by_side =
        settings.iter().all(|setting| super::settings::is_solvable(boards, setting, &sharing));
    let context = if side_by_side { &sharing } else { context };
    let parts = each(side_by_side, settings.into_iter().enumerate(), |(index, setting)| {
        let solution = boards.solve(setting.clone(), context)?;
        let mut chosen = choose(index, &solution, &mut context.rng(RngStream::Sample, index));
        chosen.sort_unstable();
        chosen.dedup();
        let mut positions = Vec::new();
        for position in chosen {
            if !solution.arena.is_legal(&position)? {
                continue;
            }
            let filter = boards.domain.selection.filter.as_ref();
            if filter.map(|filter| solution.arena.eval(filter, &position)).transpose()? != Some(0) {
                let sought =
                    solution.evaluate(&position)?.and_then(|it| context.goal().part_of(&it));
                positions.extend(sought.map(|sought| (position, sought)));
            }
        }
        Ok(encode(&solution.arena, &positions, formulas))
    })?;
    let mut examples = Examples::new(formulas.len());
    parts.iter().for_each(|part| examples.append(part));
    Ok(examples.distinct())
}

fn any_direction(position: &Position, rng: &mut Rng) -> (usize, Dimension) {
    (rng.usize(..position.values().len() / 2), Dimension::BOTH[rng.usize(..2)])
}

fn shifted(position: &Position, chip: usize, axis: Dimension, steps: i64) -> Position {
    let mut moved = position.clone();
    let cell = position.cell(chip);
    moved.place(chip, axis.moved(cell, axis.of(cell) + steps));
    moved
}

/// About `count` positions, not all legal. Most lie on either side of a border between outcomes,
/// since those pin a rule down.
fn on_borders(solution: &Solution, turn: Side, count: usize, rng: &mut Rng) -> Vec<Position> {
    const STEPS: usize = 6;
    const FARTHEST: i64 = 8;
    let outcome = |position: &Position| solution.value(position).map(|value| value.outcome);
    let mut positions = Vec::with_capacity(count + 2 * STEPS);
    while positions.len() < count {
        let mut position = Position::of_cells(turn, telling_cells(solution, rng));
        positions.push(position.clone());
        for _ in 0..STEPS {
            let Some(here) = outcome(&position) else { break };
            let (chip, axis) = any_direction(&position, rng);
            let sign = if rng.bool() { 1 } else { -1 };
            let at = |steps: i64| shifted(&position, chip, axis, sign * steps);
            let change = (1..=FARTHEST)
                .map(|steps| (steps, outcome(&at(steps))))
                .find(|(_, there)| *there != Some(here));
            if let Some((steps, Some(_))) = change {
                let sides = [at(steps - 1), at(steps)];
                positions.extend(sides.clone());
                position = sides[rng.usize(..2)].clone();
            }
        }
    }
    positions
}

/// Cells at random, but often near a wall or each other, which is where the exceptions are.
fn telling_cells(solution: &Solution, rng: &mut Rng) -> Vec<Cell> {
    let grid = solution.arena.grid;
    let mut cells: Vec<Cell> = Vec::new();
    for _ in 0..solution.arena.chips() {
        let neighbour = rng.choice(&cells).copied();
        let [x, y] = Dimension::BOTH.map(|axis| {
            let first = grid.origin;
            let last = axis.of(grid.last());
            let near = rng.i64(0..4) + rng.i64(0..2) * rng.i64(0..4);
            let at = match (rng.u8(..8), neighbour) {
                (0, _) => first + near,
                (1, _) => last - near,
                (2 | 3, Some(cell)) => axis.of(cell) + near,
                (4, Some(cell)) => axis.of(cell) - near,
                _ => first - 1,
            };
            if (first..=last).contains(&at) { at } else { rng.i64(first..=last) }
        });
        cells.push(Cell { x, y });
    }
    cells
}
