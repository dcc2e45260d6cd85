//! The positions that a rule is sought for, and boards that have some.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::dimension::Dimension;
use crate::discover::context::SearchContext;
use crate::discover::language::conjunction;
use crate::error::{Result, bail};
use crate::formula::{Binary, Fault, Formula, Interval, Var};
use crate::game::{Arena, Game, Meeting, Setting};
use crate::position::{Layout, MAX_CHIPS, Side, Size, Vector, coordinate};
use crate::solve::{Solution, Solver};
use crate::table::Selection;

/// The most choices of the parameters in one search.
const MOST_SETTINGS: usize = 256;
/// How far to look for a board that `--where` allows: its longest side, and its places.
const FARTHEST_SIDE: i64 = 1024;
const FARTHEST_PLACES: u128 = 1 << 26;
/// Most domains have a board within this many cells each way.
const NEAR_SIDE: i64 = 16;
/// Sides that are longer than the smallest board's by more than this are thinned out.
const EVERY_SIDE: i64 = 256;

/// A board on which every step of a sensible game fits.
const ROOMY: Size = Size { h: 1001, w: 1001 };

#[derive(Clone)]
pub struct Domain {
    pub game: Arc<Game>,
    /// Its filter is of [`Game::position_scope`].
    pub selection: Selection,
    /// The choices of the parameters, ascending.
    pub assignments: Vec<Vec<i64>>,
    /// The smallest board with a position, which scales every choice of boards.
    smallest: Size,
}

impl Domain {
    /// Without a `filter`, a game of several chips that its file sets on a strip stays on strips:
    /// on a wider board it would fall apart into other games.
    pub fn new(
        game: &Arc<Game>,
        mut selection: Selection,
        assignments: Vec<Vec<i64>>,
        context: &SearchContext,
    ) -> Result<Domain> {
        if assignments.len() > MOST_SETTINGS {
            bail!(
                "--set gives {} choices of the parameters, and `discover` takes at most {MOST_SETTINGS}; narrow it",
                assignments.len()
            );
        }
        let steps = chip_steps(game, &assignments)?;
        // The filter goes into one line of the rule.
        if let Some(filter) =
            selection.filter.as_mut().filter(|it| it.text().contains(['#', '\n', '\r']))
        {
            *filter = filter.clone().printed(&game.position_scope());
        }
        for axis in Dimension::BOTH {
            let is_idle = steps.iter().flatten().all(|by| axis.pick(by.dx, by.dy) == 0);
            if is_idle && axis.length(game.size) == 1 && game.chips.len() > 1 {
                let strip = Formula::var(axis.size()).binary(Binary::Equal, &Formula::constant(1));
                selection.filter.get_or_insert(strip.printed(&game.board_scope()));
            }
        }
        let mut domain =
            Domain { game: game.clone(), selection, assignments, smallest: Size { h: 1, w: 1 } };
        for longest in [NEAR_SIDE, FARTHEST_SIDE] {
            let sides = Vec::from_iter(1..=longest);
            let sizes = domain.sizes_among([&sides, &sides], FARTHEST_PLACES, context)?;
            if let Some(smallest) = sizes.into_iter().min_by_key(|size| size.area()) {
                domain.smallest = smallest;
                break;
            }
        }
        Ok(domain)
    }

    pub fn smallest(&self) -> Size {
        self.smallest
    }

    /// Whether the game has one chip, so that its boards can be far longer for the same work.
    pub fn is_lone(&self) -> bool {
        self.game.chips.len() == 1
    }

    /// The domain without its filter, if a move can lead out of that.
    pub fn closed_under_play(&self, context: &SearchContext) -> Result<Option<Domain>> {
        let selection = Selection { filter: None, ..self.selection };
        let mut moving = self.game.coordinate_vars().chain([Var::Turn]);
        let is_open = moving.any(|var| self.selection.uses(var));
        is_open
            .then(|| Domain::new(&self.game, selection, self.assignments.clone(), context))
            .transpose()
    }

    /// The part of the domain whose boards meet a condition; `None` if none is small enough to
    /// solve.
    pub fn narrowed(&self, condition: &Formula, context: &SearchContext) -> Result<Option<Domain>> {
        let filter = conjunction([condition].into_iter().chain(&self.selection.filter).cloned());
        let part = Domain::new(
            &self.game,
            Selection { filter, ..self.selection },
            self.assignments.clone(),
            context,
        )?;
        Ok(part.settings_of(part.smallest).next().is_some().then(|| part.clone()))
    }

    /// The parameters that take more than one value.
    pub fn swept_params(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.game.params.len()).filter(|&param| self.values_of(param).len() > 1)
    }

    fn values_of(&self, param: usize) -> BTreeSet<i64> {
        self.assignments.iter().map(|assignment| assignment[param]).collect()
    }

    /// Whether the rule must start with `turn both`.
    pub fn needs_both_turns(&self) -> bool {
        self.selection.turn != Some(Side::Alice) || self.selection.uses(Var::Turn)
    }

    /// What a rule must require of a position, so as to claim nothing outside the domain.
    pub fn condition(&self) -> Option<Formula> {
        let is = |var, value| Formula::var(var).binary(Binary::Equal, &Formula::constant(value));
        let turn = self.selection.turn.filter(|_| self.needs_both_turns());
        let turn = turn.map(|side| is(Var::Turn, side as i64).with_text(format!("turn == {side}")));
        let params = self.game.params.iter().enumerate().filter_map(|(index, param)| {
            let var = Var::Param(index);
            let values = Vec::from_iter(self.values_of(index));
            if let [low, .., high] = values[..]
                && high.abs_diff(low) < values.len() as u64
            {
                let above = Formula::constant(low).binary(Binary::LessOrEqual, &Formula::var(var));
                let below = Formula::var(var).binary(Binary::LessOrEqual, &Formula::constant(high));
                let text = format!("{low} <= {} <= {high}", param.name);
                return Some(above.binary(Binary::And, &below).with_text(text));
            }
            let any =
                values.iter().map(|&value| is(var, value)).reduce(|a, b| a.binary(Binary::Or, &b));
            any.map(|any| any.printed(&self.game.board_scope()))
        });
        conjunction(turn.into_iter().chain(params).chain(self.selection.filter.clone()))
    }

    pub fn places(&self, size: Size) -> u128 {
        Layout::places(&self.game.grid(size), self.game.chips.len())
    }

    pub fn total_places(&self, settings: &[Setting]) -> u128 {
        settings.iter().map(|setting| self.places(setting.size)).sum()
    }

    /// Whether the filter holds, if the board alone decides that.
    fn verdict_on(&self, size: Size, params: &[i64]) -> Option<Result<bool, Fault>> {
        let Some(filter) = &self.selection.filter else { return Some(Ok(true)) };
        let value_of = |var| board_value(size, params, var);
        let holds = || filter.eval(|var| value_of(var).unwrap_or(0)).map(|value| value != 0);
        filter.vars().all(|var| value_of(var).is_some()).then(holds)
    }

    /// Without the filter, if that leaves all of these boards whole.
    pub fn selection_on(&self, settings: &[Setting]) -> Selection {
        let is_whole =
            |setting: &Setting| self.verdict_on(setting.size, &setting.params) == Some(Ok(true));
        let filter = self.selection.filter.clone().filter(|_| !settings.iter().all(is_whole));
        Selection { filter, ..self.selection }
    }

    /// False only if the filter leaves nothing of the board.
    pub fn allows(&self, size: Size, params: &[i64]) -> bool {
        let verdict = self.verdict_on(size, params);
        let Some(filter) = self.selection.filter.as_ref().filter(|_| verdict.is_none()) else {
            return verdict != Some(Ok(false));
        };
        let origin = self.game.origin;
        let last = self.game.grid(size).last();
        let exactly = |value| Interval::new(value, value);
        let range = filter.range(|var| match var {
            Var::Slot(slot) => Interval::new(origin, coordinate(&[last; MAX_CHIPS], slot)),
            _ => board_value(size, params, var).map_or(Interval::new(0, 1), exactly),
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
        let is_picky =
            (0..self.game.params.len()).any(|param| self.selection.uses(Var::Param(param)));
        let assignments = &self.assignments[..if is_picky { self.assignments.len() } else { 1 }];
        let chips = self.game.chips.len();
        let may_share =
            (0..chips).any(|b| (0..b).any(|a| self.game.meeting(a, b) == Meeting::Stack));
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
        let allowed = self.assignments.iter().filter(move |params| self.allows(size, params));
        allowed.map(move |params| Setting::new(&self.game, size, params.clone()))
    }

    /// On one thread, since the boards are small and many.
    pub fn solve(&self, setting: Setting, context: &SearchContext) -> Result<Solution> {
        context.check_time()?;
        Solver { parallel: false, ..context.solver }
            .solve(&Arena::new(&self.game, setting)?, &|_| ())
    }
}

/// By chip, its steps under any setting of the parameters.
pub fn chip_steps(game: &Arc<Game>, assignments: &[Vec<i64>]) -> Result<Vec<Vec<Vector>>> {
    let mut steps = vec![Vec::new(); game.chips.len()];
    for params in assignments {
        let arena = Arena::new(game, Setting::new(game, ROOMY, params.clone()))?;
        for ray in Side::BOTH.into_iter().flat_map(|side| arena.rays(side)) {
            steps[ray.chip].push(ray.by);
        }
    }
    Ok(steps)
}

fn board_value(size: Size, params: &[i64], var: Var) -> Option<i64> {
    match var {
        Var::H => Some(size.h),
        Var::W => Some(size.w),
        Var::Param(index) => Some(params[index]),
        _ => None,
    }
}
