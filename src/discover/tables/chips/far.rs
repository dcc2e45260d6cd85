//! Boards that reach past the numbers in a game's file.

use super::boards::Boards;
use super::dimension::Dimension;
use super::settings;
use crate::discover::context::SearchContext;
use crate::discover::tables::numbers::greatest_constant;
use crate::formula::{Datum, Formula};
use crate::game::{Game, Setting};
use crate::position::Size;

/// A board this large may be twice as long as the game's numbers, and one this large just longer.
const GENEROUS_PLACES: u128 = 1 << 26;
const MOST_PLACES: u128 = 1 << 28;
/// Narrow boards play by rules of their own: these are added to the least breadth.
const BREADTHS: [i64; 4] = [0, 1, 2, 4];

/// A board, which may be too large to solve, and others that are worth checking with it.
pub struct FarBoards {
    pub needed: Setting,
    /// Empty if the `needed` one is too large.
    pub solvable: Vec<Setting>,
}

/// For each setting whose numbers none of the `known` boards reaches well past.
pub fn far_boards(boards: &Boards, known: &[Setting], context: &SearchContext) -> Vec<FarBoards> {
    let for_setting = |params: &Vec<i64>| {
        let values = boards.domain.common.lists(params).params;
        let [rows, columns] =
            Dimension::BOTH.map(|axis| extent(&boards.domain.game, &values, axis));
        let smallest = boards.smallest;
        let setting = |size| boards.domain.setting(size, params);
        let is_allowed = |&size: &Size| boards.allows(size, params);
        // The first of a few shapes that `--where` allows.
        let reaching = |past: fn(i64) -> i64| {
            let h = past(rows).max(smallest.h);
            let w = past(columns).max(smallest.w);
            let square = Size { h: h.max(w), w: h.max(w) };
            let shapes = [Size { h, w }, square, Size { h, ..smallest }, Size { w, ..smallest }];
            shapes.into_iter().find(is_allowed)
        };
        let fits = |size, most_places| {
            boards.places(size) <= most_places
                && settings::is_solvable(boards, &setting(size), context)
        };
        let is_reached = |size: Size| {
            let reaches = |old: &Setting| old.size.h >= size.h && old.size.w >= size.w;
            known.iter().any(|old| old.params == *params && reaches(old))
        };
        let needed = match reaching(|cells| 2 * cells + 2)? {
            generous if fits(generous, GENEROUS_PLACES) => generous,
            _ => reaching(|cells| cells + cells / 8 + 1)?,
        };
        if is_reached(needed) {
            return None;
        }
        let mut solvable = Vec::new();
        if fits(needed, MOST_PLACES) {
            let narrow = BREADTHS.into_iter().flat_map(|more| {
                [Size { w: smallest.w + more, ..needed }, Size { h: smallest.h + more, ..needed }]
            });
            let narrow = narrow.filter(|&size| fits(size, GENEROUS_PLACES) && !is_reached(size));
            solvable.extend(narrow.chain([needed]).map(setting));
            settings::sort(&mut solvable);
        }
        Some(FarBoards { needed: setting(needed), solvable })
    };
    boards.domain.assignments.iter().filter_map(for_setting).collect()
}

/// The most cells along the axis that a move, an end or the walls speak of.
fn extent(game: &Game, params: &[Datum], axis: Dimension) -> i64 {
    /// No board this long can be solved, and its double is still a size.
    const FARTHEST: i64 = 1 << 40;
    let greatest = |formula: &Formula| greatest_constant(formula, params);
    let moves = game.chips.iter().flat_map(|chip| &chip.moves).map(|one| {
        let step = one.by.iter().map(|by| greatest(&by[axis as usize])).max().unwrap_or(0);
        step.saturating_mul(one.reach.iter().chain(&one.only).map(greatest).fold(1, i64::max))
    });
    let is_along = |formula: &&Formula| {
        formula.uses(axis.size())
            || (0..game.chips.len()).any(|chip| formula.uses(axis.coordinate(chip)))
    };
    let ends = game.ends.iter().map(|end| &end.when).chain(&game.walls).filter(is_along);
    moves.chain(ends.map(greatest)).max().unwrap_or(0).min(FARTHEST)
}
