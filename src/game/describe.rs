//! Many settings in few words.

use std::collections::BTreeSet;

use super::setting::with_size;
use super::{Game, Param, Setting};
use crate::error::excerpt;
use crate::position::Size;
use crate::text::{counted, listed};

/// The most ranges that are named one by one.
const MOST_LISTED: usize = 8;

/// For distinct settings, as in `8x6` or `144 boards (1..12x1..12 with k=3)`.
pub fn describe_settings(game: &Game, settings: &[Setting]) -> String {
    let on_map =
        if settings.iter().any(|setting| setting.map.is_some()) { " with a map" } else { "" };
    let noun = if game.has_board() { "board" } else { "setting" };
    let common = match settings {
        [] => return format!("no {noun}"),
        [only] => return only.describe(game) + on_map,
        [first, ..] => &first.common,
    };
    let sizes =
        game.has_board().then(|| describe_sizes(&settings.iter().map(|it| it.size).collect()));
    let describe = |(index, param): (usize, &Param)| {
        let spans = spans(settings.iter().map(|setting| setting.params[index]));
        let values = match (&common.list_values[index][..], &spans[..]) {
            ([only], _) => excerpt(&only),
            ([_, ..], _) => {
                counted(spans.iter().map(|it| it.1.abs_diff(it.0) + 1).sum::<u64>(), "list")
            }
            (_, [first, .., last]) if spans.len() > MOST_LISTED => {
                format!("some of {}", Consecutive(first.0, last.1))
            }
            _ => listed(spans),
        };
        format!("{}={values}", param.name)
    };
    let text = with_size(sizes, game.params.iter().enumerate().map(describe).collect());
    format!("{} ({text}){on_map}", counted(settings.len() as u64, noun))
}

fn describe_sizes(sizes: &BTreeSet<Size>) -> String {
    let sizes = Vec::from_iter(sizes);
    let rows = spans(sizes.iter().map(|size| size.h));
    if sizes.len() > 2 && rows.len() <= MOST_LISTED && sizes.iter().all(|size| size.h == size.w) {
        return format!("the squares {}", listed(rows));
    }
    let mut blocks: Vec<(Consecutive, Vec<Consecutive>)> = Vec::new();
    for row in sizes.chunk_by(|one, other| one.h == other.h) {
        let h = row[0].h;
        let columns = spans(row.iter().map(|size| size.w));
        match blocks.last_mut() {
            Some((rows, above)) if rows.1 + 1 == h && *above == columns => rows.1 = h,
            _ => blocks.push((Consecutive(h, h), columns)),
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
struct Consecutive(i64, i64);

impl std::fmt::Display for Consecutive {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.0 == self.1 { write!(f, "{}", self.0) } else { write!(f, "{}..{}", self.0, self.1) }
    }
}

fn spans(values: impl Iterator<Item = i64>) -> Vec<Consecutive> {
    let values = Vec::from_iter(BTreeSet::from_iter(values));
    let stretches = values.chunk_by(|one, next| one + 1 == *next);
    stretches.map(|stretch| Consecutive(stretch[0], stretch[stretch.len() - 1])).collect()
}
