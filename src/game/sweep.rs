//! Sweeps over sizes and parameters.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Board, Game, Map};
use crate::error::{Result, bail, excerpt, suggest};
use crate::position::{MAX_BOARDS, Size, parse_range};
use crate::text::{counted, grouped, listed};

/// The most ranges that are named one by one.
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

    /// From what [`Sweep::sizes`] and [`Sweep::values_set`] give.
    pub fn with(game: &'g Game, sizes: &[Size], values: &[Vec<i64>]) -> Self {
        let values = values.iter().map(|values| values.iter().copied().collect()).collect();
        Self { game, sizes: sizes.iter().copied().collect(), values }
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
        let index = self.index_of(name)?;
        self.check_count(u128::from(range.end().abs_diff(*range.start())) + 1)?;
        self.values[index].extend(range);
        self.check_count(0)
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
    let mut text = describe_sizes(&boards.iter().map(|board| board.size).collect());
    for (index, param) in game.params.iter().enumerate() {
        let spans = spans(boards.iter().map(|board| board.params[index]));
        let values = match spans[..] {
            [first, .., last] if spans.len() > MOST_LISTED => {
                format!("some of {}", Span(first.0, last.1))
            }
            _ => listed(spans),
        };
        text += &format!("{} {}={values}", if index == 0 { " with" } else { "," }, param.name);
    }
    format!("{} ({text}){on_map}", counted(boards.len() as u64, "board"))
}

fn describe_sizes(sizes: &BTreeSet<Size>) -> String {
    let sizes = Vec::from_iter(sizes);
    let rows = spans(sizes.iter().map(|size| size.h));
    if sizes.len() > 2 && rows.len() <= MOST_LISTED && sizes.iter().all(|size| size.h == size.w) {
        return format!("the squares {}", listed(rows));
    }
    let mut blocks: Vec<(Span, Vec<Span>)> = Vec::new();
    for row in sizes.chunk_by(|one, other| one.h == other.h) {
        let (h, columns) = (row[0].h, spans(row.iter().map(|size| size.w)));
        match blocks.last_mut() {
            Some((rows, above)) if rows.1 + 1 == h && *above == columns => rows.1 = h,
            _ => blocks.push((Span(h, h), columns)),
        }
    }
    let named =
        blocks.iter().flat_map(|(rows, all)| all.iter().map(move |it| format!("{rows}x{it}")));
    match Vec::from_iter(named.take(MOST_LISTED + 1)) {
        named if named.len() <= MOST_LISTED => listed(named),
        _ => format!("from {} to {}", sizes[0], sizes[sizes.len() - 1]),
    }
}

/// Consecutive numbers, by the first and the last.
#[derive(Clone, Copy, PartialEq)]
struct Span(i64, i64);

impl std::fmt::Display for Span {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.0 == self.1 { write!(f, "{}", self.0) } else { write!(f, "{}..{}", self.0, self.1) }
    }
}

fn spans(values: impl Iterator<Item = i64>) -> Vec<Span> {
    let values = Vec::from_iter(BTreeSet::from_iter(values));
    let stretches = values.chunk_by(|one, next| one + 1 == *next);
    stretches.map(|stretch| Span(stretch[0], stretch[stretch.len() - 1])).collect()
}
