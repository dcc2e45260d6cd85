//! What the moves and a few tables tell about a game before the search: which walls matter, its
//! mirror symmetries and its periods.

use crate::discover::context::{RngStream, SearchContext};
use crate::discover::features::periods::{SeenPeriods, usual_periods, varying_periods};
use crate::discover::language::Expression;
use crate::discover::learn::least_period;
use crate::discover::tables::Domain;
use crate::discover::tables::chips::{Boards, Dimension, chip_steps, settings};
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
    pub varying_periods: Vec<Expression>,
}

#[derive(Debug, Clone)]
pub struct BoardAnalysis {
    pub axes: [AxisFacts; 2],
}

impl BoardAnalysis {
    pub fn of(boards: &Boards, context: &SearchContext) -> Result<BoardAnalysis> {
        let mut analysis = BoardAnalysis::of_moves(&boards.domain)?;
        for (axis, facts) in Dimension::BOTH.into_iter().zip(&mut analysis.axes) {
            if facts.longest_step > 0 {
                let seen = periods_along(boards, axis, context)?;
                facts.periods = usual_periods(&seen);
                facts.varying_periods = varying_periods(&boards.domain, &seen);
            }
            facts.is_flat = boards.is_flat(axis, context)?;
            facts.is_mirrored = is_mirrored(boards, axis, context)?;
        }
        Ok(analysis)
    }

    /// Where the moves of the chips are not the whole story, any wall may matter.
    pub fn without_tables(domain: &Domain) -> Result<BoardAnalysis> {
        let mut analysis = BoardAnalysis::of_moves(domain)?;
        for facts in &mut analysis.axes {
            facts.walls_matter.fill([true; 2]);
            facts.size_matters = true;
        }
        Ok(analysis)
    }

    fn of_moves(domain: &Domain) -> Result<BoardAnalysis> {
        let [rows, columns] = Dimension::BOTH.map(|axis| facts(domain, axis));
        Ok(BoardAnalysis { axes: [rows?, columns?] })
    }

    pub fn periods(&self) -> Vec<i32> {
        self.axes.iter().flat_map(|axis| &axis.periods).copied().collect()
    }
}

fn facts(domain: &Domain, axis: Dimension) -> Result<AxisFacts> {
    let game = &domain.game;
    let steps = chip_steps(domain)?;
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
    Ok(AxisFacts {
        is_flat: false,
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
        is_mirrored: false,
        is_ordered: game.chips.len() > 1 && are_alike && moves_here && !moves_across,
        periods: Vec::new(),
        varying_periods: Vec::new(),
    })
}

/// For some long boards: the parameters, and the periods above 1 that show as one chip is carried
/// along the axis, away from both ends.
fn periods_along(boards: &Boards, axis: Dimension, context: &SearchContext) -> Result<SeenPeriods> {
    const LINES: usize = 24;
    let mut rng = context.rng(RngStream::Periods, axis as usize);
    let mut seen = Vec::new();
    for setting in settings::long_boards(boards, axis) {
        let params = setting.params.clone();
        let solution = boards.solve(setting, context)?;
        let length = axis.length(solution.arena.grid.size);
        let mut periods = Vec::new();
        for _ in 0..LINES {
            let place = rng.usize(..solution.arena.layout().per_side());
            let mut position = solution.arena.layout().at_place(Side::Alice, place);
            let chip = rng.usize(..solution.arena.chips());
            let outcome_at = |at| {
                position.place(chip, axis.moved(position.cell(chip), at));
                solution.value(&position).map(|value| value.outcome)
            };
            let outcomes: Vec<_> = (length / 4..length - length / 4).map(outcome_at).collect();
            periods.extend(
                least_period(&outcomes).filter(|&period| period > 1).map(|period| period as i32),
            );
        }
        seen.push((params, periods));
    }
    Ok(seen)
}

fn is_mirrored(boards: &Boards, axis: Dimension, context: &SearchContext) -> Result<bool> {
    const BOARDS: usize = 16;
    const LONGEST: i64 = 40;
    const MOST_PLACES: u128 = 1 << 15;
    const POSITIONS: usize = 2000;
    let mut rng = context.rng(RngStream::Mirror, axis as usize);
    let settings =
        settings::pick(boards, boards.sizes(LONGEST, MOST_PLACES, context)?, BOARDS, &mut rng);
    let mut long_enough = 0;
    for setting in settings {
        let solution = boards.solve(setting, context)?;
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
