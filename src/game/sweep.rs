//! Sweeps over sizes and parameters.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Board, Game, Map};
use crate::error::{Result, bail, excerpt, suggest};
use crate::position::{MAX_BOARDS, Size, parse_range};
use crate::text::{counted, grouped, listed};

/// The most sizes that are named one by one.
const MOST_LISTED: usize = 8;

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

/// Distinct boards in few words, such as `8x6` or `144 boards (1..12x1..12 with k=3)`.
pub fn describe_boards(game: &Game, boards: &[Board]) -> String {
    let on_map = if boards.iter().any(|board| board.map.is_some()) { " with a map" } else { "" };
    match boards {
        [] => return "no board".to_owned(),
        [only] => return only.describe(game) + on_map,
        _ => {}
    }
    let values = |of: &dyn Fn(&Board) -> i64| BTreeSet::from_iter(boards.iter().map(of));
    let (rows, columns) = (values(&|board| board.size.h), values(&|board| board.size.w));
    let sizes = BTreeSet::from_iter(boards.iter().map(|board| board.size));
    let whole = format!("{}x{}", span(&rows), span(&columns));
    let mut text =
        if is_unbroken(&rows) && is_unbroken(&columns) && sizes.len() == rows.len() * columns.len()
        {
            whole
        } else if is_unbroken(&rows) && sizes.iter().all(|size| size.h == size.w) {
            format!("the squares {}", span(&rows))
        } else if sizes.len() <= MOST_LISTED {
            listed(&sizes)
        } else {
            format!("some of {whole}")
        };
    for (index, param) in game.params.iter().enumerate() {
        let values = values(&|board| board.params[index]);
        let some = if is_unbroken(&values) { "" } else { "some of " };
        text += &format!(
            "{} {some}{}={}",
            if index == 0 { " with" } else { "," },
            param.name,
            span(&values)
        );
    }
    format!("{} ({text}){on_map}", counted(boards.len() as u64, "board"))
}

fn is_unbroken(values: &BTreeSet<i64>) -> bool {
    values.iter().zip(values.iter().skip(1)).all(|(one, next)| one + 1 == *next)
}

/// `3`, or `3..9`.
fn span(values: &BTreeSet<i64>) -> String {
    let ends = BTreeSet::from_iter(values.first().into_iter().chain(values.last()));
    Vec::from_iter(ends.into_iter().map(i64::to_string)).join("..")
}
