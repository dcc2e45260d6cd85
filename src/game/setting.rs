//! One choice of size and parameters.

use std::fmt::Write;
use std::sync::Arc;

use super::{Common, Game, Map};
use crate::error::{Result, excerpt};
use crate::formula::{Datum, Var};
use crate::position::{Position, Size};

/// Everything that a game's file leaves open.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Setting {
    /// 1x1 in a game without chips.
    pub size: Size,
    /// In file order. For a list, which of its values in `common` it has.
    pub params: Vec<i64>,
    pub map: Option<Arc<Map>>,
    pub common: Arc<Common>,
}

impl Setting {
    /// With the file's parameters and no map.
    pub fn plain(game: &Game, size: Size) -> Setting {
        let params = game.params.iter().map(|param| param.default.number().unwrap_or(0));
        Setting::new(game, size, params.collect())
    }

    /// With the file's lists and window, and no map.
    pub fn new(game: &Game, size: Size, params: Vec<i64>) -> Setting {
        Setting { size, params, map: None, common: game.common.clone() }
    }

    /// Gives a parameter a value of its own kind, and tells whether that is a change.
    pub fn set(&mut self, game: &Game, param: usize, value: Datum) -> Result<bool> {
        game.params[param].check_kind(&value)?;
        if let Datum::Number(number) = value {
            return Ok(std::mem::replace(&mut self.params[param], number) != number);
        }
        let is_change = self.common.list_values[param][self.params[param] as usize] != value;
        if is_change {
            Arc::make_mut(&mut self.common).list_values[param] = vec![value];
            self.params[param] = 0;
        }
        Ok(is_change)
    }

    /// The values that go with [`Common::names`].
    pub fn numbers(&self) -> impl Iterator<Item = i64> + '_ {
        let size = [self.size.h, self.size.w].into_iter().filter(|_| self.common.has_board);
        size.chain(self.params_with_columns().map(|(_, value)| value))
    }

    fn params_with_columns(&self) -> impl Iterator<Item = (usize, i64)> + '_ {
        self.params.iter().copied().enumerate().filter(|&(at, _)| self.common.has_column(at))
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

    /// `8x6`, `1x30 with k=3` or `m=3, S=[1,4]`.
    pub fn describe(&self, game: &Game) -> String {
        let values = self.common.lists(&self.params).params;
        let named = game
            .params
            .iter()
            .zip(values)
            .map(|(param, value)| format!("{}={}", param.name, excerpt(&value)));
        with_size(self.common.has_board.then(|| self.size.to_string()), named.collect())
    }

    /// As in `GAME-1x30-k3`.
    pub fn file_stem(&self, game: &Game) -> String {
        let mut name = game.name.clone();
        if self.common.has_board {
            let _ = write!(name, "-{}", self.size);
        }
        for (param, value) in self.params_with_columns() {
            let _ = write!(name, "-{}{value}", game.params[param].name);
        }
        name
    }

    /// A position as contest statements write it: `h w [params] coordinates`.
    pub fn line(&self, position: &Position) -> String {
        let numbers = self.numbers().chain(position.values().iter().copied());
        numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" ")
    }
}

/// Sizes and parameters in one phrase.
pub(super) fn with_size(size: Option<String>, params: Vec<String>) -> String {
    match (size, params.join(", ")) {
        (Some(size), params) if params.is_empty() => size,
        (Some(size), params) => format!("{size} with {params}"),
        (None, params) if params.is_empty() => "its one setting".to_owned(),
        (None, params) => params,
    }
}
