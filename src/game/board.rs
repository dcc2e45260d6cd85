//! One choice of size and parameters, and sweeps over them.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::Arc;

use super::{Game, Map};
use crate::error::{Result, bail, excerpt, suggest};
use crate::formula::{Fault, Formula, Var};
use crate::position::{MAX_BOARDS, Position, Size, parse_range};
use crate::text::grouped;

/// Everything that a game's file leaves open.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Board {
    pub size: Size,
    /// In file order.
    pub params: Vec<i64>,
    pub map: Option<Arc<Map>>,
}

impl Board {
    /// With the file's parameters and no map.
    pub fn plain(game: &Game, size: Size) -> Board {
        Board { size, params: game.params.iter().map(|param| param.default).collect(), map: None }
    }

    /// The values that go with [`Game::board_names`].
    pub fn numbers(&self) -> impl Iterator<Item = i64> + '_ {
        [self.size.h, self.size.w].into_iter().chain(self.params.iter().copied())
    }

    /// The order of counterexamples: by area, then as in a table.
    pub fn smallness(&self) -> (u128, Size, &[i64]) {
        (self.size.area(), self.size, &self.params)
    }

    /// The value of `h`, `w` or a parameter; 0 for any other variable.
    #[inline]
    pub fn value_of(&self, var: Var) -> i64 {
        match var {
            Var::H => self.size.h,
            Var::W => self.size.w,
            Var::Param(index) => self.params[index],
            _ => 0,
        }
    }

    /// The value of a variable of [`Game::position_scope`].
    #[inline]
    pub fn value_at(&self, position: &Position, var: Var) -> i64 {
        match var {
            Var::Turn => position.turn as i64,
            Var::Row(chip) => position.cells()[chip].x,
            Var::Column(chip) => position.cells()[chip].y,
            _ => self.value_of(var),
        }
    }

    /// `8x6`, or `1x30 with k=3`.
    pub fn describe(&self, game: &Game) -> String {
        let mut text = self.size.to_string();
        for (index, (param, value)) in game.params.iter().zip(&self.params).enumerate() {
            let _ =
                write!(text, "{} {}={value}", if index == 0 { " with" } else { "," }, param.name);
        }
        text
    }

    /// A position as contest statements write it: `h w [params] coordinates`.
    pub fn line(&self, position: &Position) -> String {
        let numbers = self.numbers().chain(position.coordinates());
        numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" ")
    }

    /// The error for a formula that has no value at a position.
    pub fn fault(&self, fault: Fault, formula: &Formula, position: &Position) -> crate::Error {
        fault.explain(
            formula,
            format_args!("position {} ({} to move)", self.line(position), position.turn),
        )
    }
}

/// Builds a sweep: boards sorted by `h`, `w` and parameters, without repeats.
pub struct Sweep<'g> {
    game: &'g Game,
    sizes: BTreeSet<Size>,
    /// By parameter; empty where the file's value stands.
    values: Vec<BTreeSet<i64>>,
}

impl<'g> Sweep<'g> {
    pub fn new(game: &'g Game) -> Self {
        Self { game, sizes: BTreeSet::new(), values: vec![BTreeSet::new(); game.params.len()] }
    }

    pub fn add_sizes(&mut self, sizes: impl IntoIterator<Item = Size>) -> Result<()> {
        self.sizes.extend(sizes);
        self.check_count(0)
    }

    /// Reads `k=3` or `k=3..9`.
    pub fn add_setting(&mut self, setting: &str) -> Result<()> {
        let parts = setting.split_once('=');
        let Some((name, Some(range))) =
            parts.map(|(name, range)| (name.trim(), parse_range(range)))
        else {
            bail!("`{}` does not set a parameter; write k=3 or k=3..9", excerpt(setting));
        };
        let names = || self.game.params.iter().map(|param| param.name.as_str());
        let Some(index) = names().position(|known| known == name) else {
            bail!(
                "{} has no parameter `{}`; {}",
                self.game.name,
                excerpt(name),
                suggest(name, names())
            );
        };
        self.check_count(u128::from(range.end().abs_diff(*range.start())) + 1)?;
        self.values[index].extend(range);
        self.check_count(0)
    }

    fn check_count(&self, at_least: u128) -> Result<()> {
        let factors = self.values.iter().map(BTreeSet::len).chain([self.sizes.len()]);
        let count =
            factors.fold(1, |count: u128, factor| count.saturating_mul(factor.max(1) as u128));
        if count.max(at_least) > MAX_BOARDS as u128 {
            bail!(
                "this sweep has {} boards or more, and the limit is {}; narrow --board or --set",
                grouped(count.max(at_least)),
                grouped(MAX_BOARDS as u64)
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
    pub fn settings(&self) -> Vec<Vec<i64>> {
        let mut settings = vec![Vec::new()];
        for (param, values) in self.game.params.iter().zip(&self.values) {
            let default = values.is_empty().then_some(&param.default);
            let extend = |start: &Vec<i64>| -> Vec<Vec<i64>> {
                values.iter().chain(default).map(|&value| [&start[..], &[value]].concat()).collect()
            };
            settings = settings.iter().flat_map(extend).collect();
        }
        settings
    }

    pub fn boards(&self, map: Option<&Arc<Map>>) -> Vec<Board> {
        let settings = self.settings();
        let board =
            |size, params: &Vec<i64>| Board { size, params: params.clone(), map: map.cloned() };
        self.sizes
            .iter()
            .flat_map(|&size| settings.iter().map(move |params| board(size, params)))
            .collect()
    }
}
