//! What the moves and a few tables tell about a game before the search: which walls matter, its
//! mirror symmetries and its periods.

use std::collections::BTreeMap;

use super::periods::{periods_along, varying_periods};
use crate::discover::context::{RngStream, SearchContext};
use crate::discover::language::Quantity;
use crate::discover::tables::{Dimension, Domain, chip_steps, settings};
use crate::error::Result;
use crate::position::{Cell, Position, Side};

#[derive(Debug, Clone)]
pub struct AxisFacts {
    /// Every board is one cell long this way.
    pub is_flat: bool,
    /// By chip: whether its distance to the first wall can matter, and to the last.
    pub walls_matter: Vec<[bool; 2]>,
    pub size_matters: bool,
    /// By chip: 1 if it only goes towards the last cell, -1 if only towards the first, else 0.
    pub heading: Vec<i8>,
    pub longest_step: i64,
    /// Mirroring a position keeps its outcome.
    pub is_mirrored: bool,
    /// Several chips, all alike, move along this axis alone.
    pub is_ordered: bool,
    /// Periods seen in the tables, the commonest first.
    pub periods: Vec<i32>,
    /// Formulas in the parameters that give the periods of several settings.
    pub varying_periods: Vec<Quantity>,
}

#[derive(Debug, Clone)]
pub struct Survey {
    pub axes: [AxisFacts; 2],
}

/// The most periods kept for an axis.
const MOST_PERIODS: usize = 3;

impl Survey {
    pub fn of(domain: &Domain, context: &SearchContext) -> Result<Survey> {
        let [rows, columns] = Dimension::BOTH.map(|axis| facts(domain, axis, context));
        Ok(Survey { axes: [rows?, columns?] })
    }

    pub fn periods(&self) -> Vec<i32> {
        self.axes.iter().flat_map(|axis| &axis.periods).copied().collect()
    }
}

fn facts(domain: &Domain, axis: Dimension, context: &SearchContext) -> Result<AxisFacts> {
    let game = &domain.game;
    let steps = chip_steps(game, &domain.assignments)?;
    let goes = |chip: usize, sign: i64| {
        steps[chip].iter().any(|by| axis.pick(by.dx, by.dy).signum() == sign)
    };
    let in_moves = game
        .chips
        .iter()
        .flat_map(|chip| &chip.moves)
        .flat_map(|one| one.by.iter().flatten().chain(&one.reach).chain(&one.only));
    let ends = || game.ends.iter().map(|end| &end.when);
    let size_is_named = in_moves.chain(ends()).chain(&game.walls).any(|one| one.uses(axis.size()));
    let is_named = |chip: usize| {
        let var = |chip| axis.coordinate(chip);
        ends().any(|end| end.uses(var(chip))) || game.walls.iter().any(|walls| walls.uses(var(0)))
    };
    let walls_of = |chip: usize| match (is_named(chip), axis.wraps(game)) {
        (named, true) => [named; 2],
        (named, false) => [named || goes(chip, -1), named && size_is_named || goes(chip, 1)],
    };
    let chips = 0..game.chips.len();
    let walls_matter: Vec<_> = chips.clone().map(walls_of).collect();
    let moves_here = chips.clone().any(|chip| goes(chip, -1) || goes(chip, 1));
    let moves_across = steps.iter().flatten().any(|by| axis.pick(by.dy, by.dx) != 0);
    let are_alike = game
        .chips
        .windows(2)
        .all(|two| (two[0].owner, &two[0].moves) == (two[1].owner, &two[1].moves));
    let by_setting = if moves_here { periods_along(domain, axis, context)? } else { Vec::new() };
    let mut votes = BTreeMap::new();
    by_setting
        .iter()
        .flat_map(|(_, seen)| seen)
        .for_each(|&period| *votes.entry(period).or_insert(0) += 1);
    let mut periods: Vec<i32> = votes.keys().copied().collect();
    periods.sort_by_key(|period| std::cmp::Reverse(votes[period]));
    periods.truncate(MOST_PERIODS);
    Ok(AxisFacts {
        is_flat: domain.is_flat(axis, context)?,
        size_matters: size_is_named
            || walls_matter.contains(&[true; 2])
            || axis.wraps(game) && moves_here,
        walls_matter,
        heading: chips.map(|chip| i8::from(goes(chip, 1)) - i8::from(goes(chip, -1))).collect(),
        longest_step: steps
            .iter()
            .flatten()
            .map(|by| axis.pick(by.dx, by.dy).abs())
            .max()
            .unwrap_or(0),
        is_mirrored: is_mirrored(domain, axis, context)?,
        is_ordered: game.chips.len() > 1 && are_alike && moves_here && !moves_across,
        periods,
        varying_periods: varying_periods(domain, &by_setting),
    })
}

fn is_mirrored(domain: &Domain, axis: Dimension, context: &SearchContext) -> Result<bool> {
    const BOARDS: usize = 16;
    const LONGEST: i64 = 40;
    const MOST_PLACES: u128 = 1 << 15;
    const POSITIONS: usize = 2000;
    let mut rng = context.rng(RngStream::Mirror, axis as usize);
    let settings =
        settings::pick(domain, domain.sizes(LONGEST, MOST_PLACES, context)?, BOARDS, &mut rng);
    let mut long_enough = 0;
    for setting in settings {
        let solution = domain.solve(setting, context)?;
        let grid = solution.arena.grid;
        long_enough += usize::from(axis.length(grid.size) > 3);
        let mirror =
            |&cell: &Cell| axis.moved(cell, axis.of(grid.last()) + grid.origin - axis.of(cell));
        for _ in 0..POSITIONS {
            let turn = Side::BOTH[rng.usize(..2)];
            let position = solution
                .arena
                .layout()
                .at_place(turn, rng.usize(..solution.arena.layout().per_side()));
            let image = Position::of_cells(
                turn,
                position.cells(solution.arena.chips()).map(|cell| mirror(&cell)),
            );
            if solution.value(&position) != solution.value(&image) {
                return Ok(false);
            }
        }
    }
    Ok(long_enough > 0)
}
