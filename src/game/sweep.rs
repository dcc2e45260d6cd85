//! Sweeps over sizes and parameters.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::{Common, Game, Map, Setting, param_values};
use crate::error::{Result, bail, excerpt, suggest};
use crate::formula::Datum;
use crate::position::{MAX_SETTINGS, Size, parse_range};
use crate::text::grouped;

/// Builds a sweep: boards sorted by `h`, `w` and parameters, without repeats.
#[derive(Debug, Clone)]
pub struct Sweep {
    game: Arc<Game>,
    sizes: BTreeSet<Size>,
    /// By parameter; empty where the file's value stands. For a list, numbers of values in `common`.
    values: Vec<BTreeSet<i64>>,
    common: Arc<Common>,
    map: Option<Arc<Map>>,
}

impl Sweep {
    pub fn new(game: &Arc<Game>) -> Self {
        Self {
            game: game.clone(),
            sizes: BTreeSet::new(),
            values: vec![BTreeSet::new(); game.params.len()],
            common: game.common.clone(),
            map: None,
        }
    }

    pub fn game(&self) -> &Arc<Game> {
        &self.game
    }

    pub fn common(&self) -> &Arc<Common> {
        &self.common
    }

    pub fn map(&self) -> Option<&Arc<Map>> {
        self.map.as_ref()
    }

    pub fn add_sizes(&mut self, sizes: impl IntoIterator<Item = Size>) -> Result<()> {
        self.sizes.extend(sizes);
        if !self.game.has_board() && !self.sizes.is_empty() {
            bail!(
                "{} has no chips, and so no board; say how much of it to list with --upto",
                self.game.name
            );
        }
        self.check_count(0)
    }

    /// The map's marks set their parameters, unless those have been set already.
    pub fn set_map(&mut self, map: Map) -> Result<()> {
        if let Some(other) = self.sizes().find(|&size| size != map.size) {
            bail!("the map is {}, and --board asks for {other}; leave --board out", map.size);
        }
        self.add_sizes([map.size])?;
        let grid = self.game.grid(map.size);
        for mark in &self.game.marks {
            let mut cells = map.cells_marked(mark.letter).map(|index| grid.cell(index));
            let Some(cell) = cells.next() else { continue };
            if cells.next().is_some() {
                bail!(
                    "the map has more than one `{}`, which marks one cell; keep one",
                    mark.letter
                );
            }
            for (param, value) in mark.params.into_iter().zip([cell.x, cell.y]) {
                if self.values[param].is_empty() {
                    self.values[param].insert(value);
                }
            }
        }
        self.map = Some(map.into());
        Ok(())
    }

    /// Reads `k=3`, `k=3..9`, `S=[1,4]` or `S=@FILE`.
    pub fn add_assignment(&mut self, assignment: &str) -> Result<()> {
        let (name, text) = assignment.split_once('=').unwrap_or_default();
        let text = text.trim();
        let range = parse_range(text);
        if range.is_none() && !text.starts_with(['@', '[']) {
            bail!(
                "`{}` does not set a parameter; write k=3, k=3..9, 'S=[1,4]' or S=@FILE",
                excerpt(assignment)
            );
        }
        let index = self.index_of(name.trim())?;
        let values = if let Some(range) = range {
            self.check_count(u128::from(range.end().abs_diff(*range.start())) + 1)?;
            range.map(Datum::Number).collect()
        } else if let Some(path) = text.strip_prefix('@') {
            param_values::read_file(Path::new(path))?
        } else {
            vec![param_values::read_json(text).map_err(|it| it.shown_in("--set", text))?]
        };
        values.into_iter().try_for_each(|value| self.add_value(index, value))?;
        self.check_count(0)
    }

    fn add_value(&mut self, param: usize, value: Datum) -> Result<()> {
        self.game.params[param].check_kind(&value)?;
        let number = match value {
            Datum::Number(number) => number,
            list => {
                let lists = &mut Arc::make_mut(&mut self.common).list_values[param];
                // The file's value goes with the first that is set.
                lists.truncate(self.values[param].len());
                lists.push(list);
                lists.len() as i64 - 1
            }
        };
        self.values[param].insert(number);
        Ok(())
    }

    /// Reads each `100` or `a=100`; the latter counts for more.
    pub fn set_window(&mut self, uptos: &[String], horizon: Option<i64>) -> Result<()> {
        let game = &self.game;
        let is_used = !uptos.is_empty() || horizon.is_some();
        if is_used && game.variables.is_empty() {
            bail!("{} has no [state], which --upto and --horizon are for; use --board", game.name);
        }
        let common = Arc::make_mut(&mut self.common);
        common.horizon = horizon;
        let (named, general): (Vec<_>, Vec<_>) = uptos.iter().partition(|it| it.contains('='));
        for text in general.into_iter().chain(named) {
            let (name, number) = text.rsplit_once('=').unwrap_or(("", text));
            let Ok(upto @ 0..) = number.trim().parse::<i64>() else {
                bail!("`{}` is not a window; write --upto 100 or --upto a=100", excerpt(text));
            };
            match game.variable_names().position(|known| known == name.trim()) {
                Some(variable) => common.upto[variable] = upto,
                None if name.is_empty() => common.upto.fill(upto),
                None => {
                    let remedy = suggest(name, game.variable_names());
                    bail!("{} has no variable `{}`; {remedy}", game.name, excerpt(name));
                }
            }
        }
        Ok(())
    }

    /// A parameter's place in the game file.
    pub fn index_of(&self, name: &str) -> Result<usize> {
        let names = || self.game.params.iter().map(|param| param.name.as_str());
        let Some(index) = names().position(|known| known == name) else {
            bail!(
                "{} has no parameter `{}`; {}",
                self.game.name,
                excerpt(name),
                suggest(name, names())
            );
        };
        Ok(index)
    }

    fn check_count(&self, at_least: u128) -> Result<()> {
        let factors = self.values.iter().map(BTreeSet::len).chain([self.sizes.len()]);
        let count =
            factors.fold(1, |count: u128, factor| count.saturating_mul(factor.max(1) as u128));
        if count.max(at_least) > MAX_SETTINGS as u128 {
            bail!(
                "this sweep has {} settings or more, and the limit is {}; narrow --board or --set",
                grouped(count.max(at_least)),
                grouped(MAX_SETTINGS as u64)
            );
        }
        Ok(())
    }

    pub fn sizes(&self) -> impl Iterator<Item = Size> + '_ {
        self.sizes.iter().copied()
    }

    /// By parameter, ascending; empty where none was set.
    pub fn values_set(&self) -> Vec<Vec<i64>> {
        self.values.iter().map(|values| values.iter().copied().collect()).collect()
    }

    /// Every choice of the parameters, ascending.
    pub fn assignments(&self) -> Vec<Vec<i64>> {
        let mut assignments = vec![Vec::new()];
        let defaults = Setting::plain(&self.game, self.game.size).params;
        for (default, values) in defaults.iter().zip(&self.values) {
            let default = values.is_empty().then_some(default);
            let extend = |start: &Vec<i64>| -> Vec<Vec<i64>> {
                values.iter().chain(default).map(|&value| [&start[..], &[value]].concat()).collect()
            };
            assignments = assignments.iter().flat_map(extend).collect();
        }
        assignments
    }

    pub fn setting(&self, size: Size, params: Vec<i64>) -> Setting {
        Setting { size, params, map: self.map.clone(), common: self.common.clone() }
    }

    /// Where no size was asked for, each choice of the parameters has the game's own, and with
    /// `and_smaller` all that fit within that.
    pub fn settings(&self, and_smaller: bool) -> Result<Vec<Setting>> {
        let mut settings = Vec::new();
        for params in self.assignments() {
            let sizes = if self.sizes.is_empty() {
                let own = self.game.size_for(&params, &self.common)?;
                if and_smaller { own.and_smaller()? } else { vec![own] }
            } else {
                self.sizes().collect()
            };
            self.check_count((settings.len() + sizes.len()) as u128)?;
            settings.extend(sizes.into_iter().map(|size| self.setting(size, params.clone())));
        }
        settings.sort_by_key(|setting| setting.size);
        Ok(settings)
    }
}
