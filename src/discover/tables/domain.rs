//! The positions that a rule is sought for.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::discover::language::conjunction;
use crate::error::{Result, bail};
use crate::formula::{Binary, Datum, Fault, Formula, Interval, Var};
use crate::game::{Common, Game, Setting};
use crate::position::{Side, Size};
use crate::table::Selection;
use crate::text::listed;

/// The most choices of the parameters in one search.
const MOST_ASSIGNMENTS: usize = 256;
/// How many values of an open parameter a search starts with.
const FIRST_OPEN_VALUES: i64 = 6;

#[derive(Clone)]
pub struct Domain {
    pub game: Arc<Game>,
    /// Its filter is of [`Game::position_scope`].
    pub selection: Selection,
    /// The choices of the parameters, ascending.
    pub assignments: Vec<Vec<i64>>,
    /// The parameters of which the `assignments` have only the first few values, while a rule speaks
    /// of all from the least up.
    pub open: Vec<usize>,
    /// Has the values of the list parameters.
    pub common: Arc<Common>,
    /// By parameter: what a rule must require of it.
    guards: Vec<Formula>,
}

impl Domain {
    pub fn new(
        game: &Arc<Game>,
        mut selection: Selection,
        assignments: Vec<Vec<i64>>,
        common: &Arc<Common>,
    ) -> Result<Domain> {
        check_count(assignments.len())?;
        // The filter goes into one line of the rule.
        if let Some(filter) =
            selection.filter.as_mut().filter(|it| it.text().contains(['#', '\n', '\r']))
        {
            *filter = filter.clone().printed(&game.position_scope());
        }
        let mut domain = Domain {
            game: game.clone(),
            selection,
            assignments,
            open: Vec::new(),
            common: common.clone(),
            guards: Vec::new(),
        };
        domain.guards = (0..game.params.len()).map(|it| domain.guard(it)).collect::<Result<_>>()?;
        Ok(domain)
    }

    /// With these parameters, which have one value so far, left open.
    pub fn opened(mut self, open: &[usize]) -> Result<Domain> {
        for &param in open {
            self.open.push(param);
            self.guards[param] = self.guard(param)?;
            self.extend(param, FIRST_OPEN_VALUES);
            check_count(self.assignments.len())?;
        }
        Ok(self)
    }

    /// With twice as many values of each open parameter, which may be [too many](Self::is_too_wide).
    pub fn widened(&self) -> Domain {
        let mut wider = self.clone();
        for &param in &self.open {
            wider.extend(param, 2 * self.values_of(param).len() as i64);
        }
        wider
    }

    /// Whether it has more choices of the parameters than a search takes.
    pub fn is_too_wide(&self) -> bool {
        self.assignments.len() > MOST_ASSIGNMENTS
    }

    /// Gives a parameter so many values, from its least up.
    fn extend(&mut self, param: usize, count: i64) {
        let least = self.assignments[0][param];
        let mut all = BTreeSet::new();
        for mut assignment in self.assignments.drain(..) {
            for value in least..=least.saturating_add(count - 1) {
                assignment[param] = value;
                all.insert(assignment.clone());
            }
        }
        self.assignments = Vec::from_iter(all);
    }

    /// The choices in which each open parameter has its least value.
    pub fn least_assignments(&self) -> Vec<Vec<i64>> {
        let least = &self.assignments[0];
        let is_least = |it: &&Vec<i64>| self.open.iter().all(|&param| it[param] == least[param]);
        self.assignments.iter().filter(is_least).cloned().collect()
    }

    /// The values that the open parameters have here, as in `k=1..6`.
    pub fn open_values(&self) -> String {
        let least = &self.assignments[0];
        let most = &self.assignments[self.assignments.len() - 1];
        let range =
            |&it: &usize| format!("{}={}..{}", self.game.params[it].name, least[it], most[it]);
        listed(self.open.iter().map(range))
    }

    pub fn with_filter(&self, filter: Option<Formula>) -> Domain {
        Domain { selection: Selection { filter, ..self.selection }, ..self.clone() }
    }

    /// The part on the board of the game's file, for a game that may have no meaning on any other,
    /// as where a list holds what each cell is worth.
    pub fn on_own_board(&self) -> Option<Domain> {
        let game = &self.game;
        let is_sized =
            game.has_board() && game.size_formulas.is_none() && game.general_key.is_some();
        let size = format!("h == {} and w == {}", game.size.h, game.size.w);
        let size = Formula::read(&size, &game.board_scope()).ok().filter(|_| is_sized)?;
        Some(self.with_filter(conjunction([size].into_iter().chain(self.selection.filter.clone()))))
    }

    /// Every legal position, if the domain lacks some that a proof has to deal with: those that play
    /// leads to out of the filter, and those that no start reaches.
    pub fn closed_for_proof(&self) -> Option<Domain> {
        let game = &self.game;
        let mut moving = game.coordinate_vars().chain([Var::Turn, Var::Start]);
        let is_left = moving.any(|var| self.selection.uses(var));
        let mut closed = if is_left { self.with_filter(None) } else { self.clone() };
        let mut formulas = game.rule_formulas().chain(game.lets.iter().map(|(_, it)| &**it));
        if game.start.is_some() && !formulas.any(|formula| formula.uses(Var::Start)) {
            closed.game = Game { start: None, ..Game::clone(game) }.into();
            return Some(closed);
        }
        is_left.then_some(closed)
    }

    /// The parameters that take more than one value.
    pub fn swept_params(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.game.params.len()).filter(|&param| self.values_of(param).len() > 1)
    }

    fn values_of(&self, param: usize) -> BTreeSet<i64> {
        self.assignments.iter().map(|assignment| assignment[param]).collect()
    }

    pub fn setting(&self, size: Size, params: &[i64]) -> Setting {
        Setting { common: self.common.clone(), ..Setting::new(&self.game, size, params.to_vec()) }
    }

    /// Whether the rule must start with `turn both`.
    pub fn needs_both_turns(&self) -> bool {
        self.selection.turn != Some(Side::Alice) || self.selection.uses(Var::Turn)
    }

    /// What a rule must require of a position, so as to claim nothing outside the domain.
    pub fn condition(&self) -> Option<Formula> {
        let turn = self.selection.turn.filter(|_| self.needs_both_turns()).map(|side| {
            let is = Formula::var(Var::Turn).binary(Binary::Equal, &Formula::constant(side as i64));
            is.with_text(format!("turn == {side}"))
        });
        conjunction(
            turn.into_iter().chain(self.guards.clone()).chain(self.selection.filter.clone()),
        )
    }

    fn guard(&self, param: usize) -> Result<Formula> {
        let name = &self.game.params[param].name;
        let values = Vec::from_iter(self.values_of(param));
        let lists = &self.common.list_values[param];
        let is = |&value: &i64| {
            equation(name, lists.get(value as usize).unwrap_or(&Datum::Number(value)))
        };
        let text = match values[..] {
            [low, ..] if self.open.contains(&param) => format!("{name} >= {low}"),
            [low, .., high] if lists.is_empty() && high.abs_diff(low) < values.len() as u64 => {
                format!("{low} <= {name} <= {high}")
            }
            _ => Vec::from_iter(values.iter().map(is)).join(" or "),
        };
        match Formula::read(&text, &self.game.position_scope()) {
            Ok(guard) => Ok(guard),
            Err(_) => bail!(
                "a rule has to name the values of `{name}` that it is for, and those are too many to write out; give fewer or shorter ones with --set"
            ),
        }
    }

    /// False only if the filter leaves nothing of this setting.
    pub fn may_have(&self, size: Size, params: &[i64]) -> bool {
        let Some(filter) = self.selection.filter.as_ref().filter(|it| it.is_flat()) else {
            return true;
        };
        let exactly = |value| Interval::new(value, value);
        let range = filter.range(|var| match var {
            Var::H => exactly(size.h),
            Var::W => exactly(size.w),
            Var::Param(index) => exactly(params[index]),
            _ => Interval::I64,
        });
        range != exactly(0) && self.verdict_on(size, params) != Some(Ok(false))
    }

    /// Whether the filter holds, if the setting alone decides that.
    pub fn verdict_on(&self, size: Size, params: &[i64]) -> Option<Result<bool, Fault>> {
        let Some(filter) = &self.selection.filter else { return Some(Ok(true)) };
        let is_fixed = |var| matches!(var, Var::H | Var::W | Var::Param(_));
        let value_of = |var| match var {
            Var::H => size.h,
            Var::W => size.w,
            Var::Param(index) => params[index],
            _ => 0,
        };
        let holds = || filter.eval(value_of).map(|value| value != 0);
        (filter.is_flat() && filter.vars().all(is_fixed)).then(holds)
    }
}

fn check_count(assignments: usize) -> Result<()> {
    if assignments > MOST_ASSIGNMENTS {
        bail!(
            "there are {assignments} choices of the parameters, and `discover` takes at most {MOST_ASSIGNMENTS}; narrow them with --set"
        );
    }
    Ok(())
}

/// Says that `name` has this value, since `==` takes no lists.
fn equation(name: &str, value: &Datum) -> String {
    let Ok(items) = value.items() else { return format!("{name} == {value}") };
    let items = Vec::from_iter(items.flatten());
    let length = format!("len({name}) == {}", items.len());
    if items.len() > 1 && items.iter().all(|item| item.number().is_ok()) {
        let i = if name.split('[').next() == Some("i") { "j" } else { "i" };
        let last = items.len() - 1;
        return format!("{length} and all({name}[{i}] == {value}[{i}] for {i} in 0..{last})");
    }
    let each = items.iter().enumerate().map(|(at, item)| equation(&format!("{name}[{at}]"), item));
    Vec::from_iter([length].into_iter().chain(each)).join(" and ")
}
