//! The boards of a domain of plain chips.

use std::sync::Arc;

use super::dimension::Dimension;
use crate::discover::context::SearchContext;
use crate::discover::tables::{Domain, SolvedTable};
use crate::error::Result;
use crate::formula::{Binary, Formula, Interval, Var};
use crate::game::{Arena, Meeting, Setting};
use crate::position::{Layout, MAX_CHIPS, Side, Size, Vector, coordinate};
use crate::solve::{Solution, Solver};
use crate::table::Selection;

/// How far to look for a board that `--where` allows: its longest side, and its places.
const FARTHEST_SIDE: i64 = 1024;
const FARTHEST_PLACES: u128 = 1 << 26;
/// Most domains have a board within this many cells each way.
const NEAR_SIDE: i64 = 16;
/// Sides that are longer than the smallest board's by more than this are thinned out.
const EVERY_SIDE: i64 = 256;

/// A board on which every step of a sensible game fits.
const ROOMY: Size = Size { h: 1001, w: 1001 };

/// Such boards are solved faster than their rows could be read, so none is kept.
#[derive(Clone)]
pub struct Boards {
    pub domain: Domain,
    /// The smallest board with a position, which scales every choice of boards.
    pub smallest: Size,
    /// The formulas of the terms, if a [bit-parallel check](super::bit_parallel) can take them.
    pub(super) separable: Option<Arc<[Formula]>>,
}

impl Boards {
    pub fn new(domain: Domain, context: &SearchContext) -> Result<Boards> {
        let mut boards = Boards { domain, smallest: Size { h: 1, w: 1 }, separable: None };
        for longest in [NEAR_SIDE, FARTHEST_SIDE] {
            let sides = Vec::from_iter(1..=longest);
            let sizes = boards.sizes_among([&sides, &sides], FARTHEST_PLACES, context)?;
            if let Some(smallest) = sizes.into_iter().min_by_key(|size| size.area()) {
                boards.smallest = smallest;
                break;
            }
        }
        Ok(boards)
    }

    /// Whether the game has one chip, so that its boards can be far longer for the same work.
    pub fn is_lone(&self) -> bool {
        self.domain.game.chips.len() == 1
    }

    pub fn places(&self, size: Size) -> u128 {
        Layout::places(&self.domain.game.grid(size), self.domain.game.chips.len())
    }

    pub fn tables(&self, settings: Vec<Setting>) -> Vec<SolvedTable> {
        let table = |setting: Setting| SolvedTable {
            places: self.places(setting.size),
            setting,
            rung: 0,
            kept: None,
            is_held_out: false,
        };
        settings.into_iter().map(table).collect()
    }

    /// Without the filter, if that leaves all of these boards whole.
    pub fn selection_on(&self, settings: &[Setting]) -> Selection {
        let is_whole = |setting: &Setting| {
            self.domain.verdict_on(setting.size, &setting.params) == Some(Ok(true))
        };
        let filter =
            self.domain.selection.filter.clone().filter(|_| !settings.iter().all(is_whole));
        Selection { filter, ..self.domain.selection }
    }

    /// False only if the filter leaves nothing of the board.
    pub fn allows(&self, size: Size, params: &[i64]) -> bool {
        let verdict = self.domain.verdict_on(size, params);
        let filter = self.domain.selection.filter.as_ref();
        let Some(filter) = filter.filter(|it| verdict.is_none() && it.is_flat()) else {
            return verdict != Some(Ok(false));
        };
        let origin = self.domain.game.origin;
        let last = self.domain.game.grid(size).last();
        let exactly = |value| Interval::new(value, value);
        let range = filter.range(|var| match var {
            Var::Slot(slot) => Interval::new(origin, coordinate(&[last; MAX_CHIPS], slot)),
            Var::H => exactly(size.h),
            Var::W => exactly(size.w),
            Var::Param(index) => exactly(params[index]),
            _ => Interval::new(0, 1),
        });
        range != exactly(0)
    }

    /// The sizes within both limits, which give way to the smallest board of the domain.
    pub fn sizes(
        &self,
        longest: i64,
        most_places: u128,
        context: &SearchContext,
    ) -> Result<Vec<Size>> {
        let most_places =
            most_places.max(self.places(self.smallest).saturating_mul(4).min(FARTHEST_PLACES));
        let [rows, columns] = Dimension::BOTH.map(|axis| {
            let least = axis.length(self.smallest);
            let next =
                |&side: &i64| Some(side + 1 + 4 * (side - least - EVERY_SIDE).max(0) / EVERY_SIDE);
            Vec::from_iter(
                std::iter::successors(Some(1), next).take_while(|&side| side < least + longest),
            )
        });
        self.sizes_among([&rows, &columns], most_places, context)
    }

    /// The sides ascend.
    fn sizes_among(
        &self,
        [rows, columns]: [&[i64]; 2],
        most_places: u128,
        context: &SearchContext,
    ) -> Result<Vec<Size>> {
        let is_picky = (0..self.domain.game.params.len())
            .any(|param| self.domain.selection.uses(Var::Param(param)));
        let assignments =
            &self.domain.assignments[..if is_picky { self.domain.assignments.len() } else { 1 }];
        let chips = self.domain.game.chips.len();
        let may_share =
            (0..chips).any(|b| (0..b).any(|a| self.domain.game.meeting(a, b) == Meeting::Stack));
        let allowed = |&size: &Size| {
            (may_share || size.area() >= chips as u128)
                && assignments.iter().any(|params| self.allows(size, params))
        };
        let mut sizes = Vec::new();
        for &h in rows {
            let row = columns.iter().map(|&w| Size { h, w });
            for size in row.take_while(|&size| self.places(size) <= most_places) {
                context.check_time()?;
                sizes.extend(Some(size).filter(allowed));
            }
        }
        Ok(sizes)
    }

    pub fn is_flat(&self, axis: Dimension, context: &SearchContext) -> Result<bool> {
        let sizes = self.sizes(NEAR_SIDE, FARTHEST_PLACES, context)?;
        Ok(sizes.into_iter().all(|size| axis.length(size) == 1))
    }

    /// The size with each setting that the filter allows.
    pub fn settings_of(&self, size: Size) -> impl Iterator<Item = Setting> + '_ {
        let allowed =
            self.domain.assignments.iter().filter(move |params| self.allows(size, params));
        allowed.map(move |params| self.domain.setting(size, params))
    }

    /// On one thread, since the boards are small and many.
    pub fn solve(&self, setting: Setting, context: &SearchContext) -> Result<Solution> {
        context.check_time()?;
        Solver { parallel: false, ..context.solver }
            .solve(&Arena::new(&self.domain.game, setting)?, &|_| ())
    }
}

/// By chip, its steps under any setting of the parameters.
pub fn chip_steps(domain: &Domain) -> Result<Vec<Vec<Vector>>> {
    let mut steps = vec![Vec::new(); domain.game.chips.len()];
    for params in &domain.assignments {
        let arena = Arena::new(&domain.game, domain.setting(ROOMY, params))?;
        for ray in Side::BOTH.into_iter().flat_map(|side| arena.rays(side)) {
            steps[ray.chip].push(ray.by);
        }
    }
    Ok(steps)
}

/// Without a filter, a game of several chips that its file sets on a strip stays on strips: on a
/// wider board it would fall apart into other games.
pub fn kept_to_strips(mut domain: Domain) -> Domain {
    let game = domain.game.clone();
    if game.chips.len() == 1 && game.general_key.is_none() {
        return domain;
    }
    let is_across = |by: &[Formula; 2], axis: Dimension| by[axis as usize].as_constant() != Some(0);
    for axis in Dimension::BOTH.into_iter().filter(|axis| axis.length(game.size) == 1) {
        let mut steps = game.chips.iter().flat_map(|chip| &chip.moves).flat_map(|one| &one.by);
        if !steps.any(|by| is_across(by, axis)) {
            let strip = Formula::var(axis.size()).binary(Binary::Equal, &Formula::constant(1));
            domain.selection.filter.get_or_insert(strip.printed(&game.board_scope()));
        }
    }
    domain
}
