//! Boards that reach past the numbers in a game's file. A move of up to 70 cells, or an end in row
//! 500, changes nothing on smaller boards, so those alone cannot vouch for a rule.

use super::dimension::Dimension;
use super::domain::Domain;
use super::settings;
use crate::discover::context::SearchContext;
use crate::formula::{Formula, Node, NodeId, Var};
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
pub fn far_boards(domain: &Domain, known: &[Setting], context: &SearchContext) -> Vec<FarBoards> {
    let for_setting = |params: &Vec<i64>| {
        let [rows, columns] = Dimension::BOTH.map(|axis| horizon(&domain.game, params, axis));
        let smallest = domain.smallest();
        let setting = |size| Setting::new(&domain.game, size, params.clone());
        let is_allowed = |&size: &Size| domain.allows(size, params);
        // The first of a few shapes that `--where` allows.
        let reaching = |past: fn(i64) -> i64| {
            let h = past(rows).max(smallest.h);
            let w = past(columns).max(smallest.w);
            let square = Size { h: h.max(w), w: h.max(w) };
            let shapes = [Size { h, w }, square, Size { h, ..smallest }, Size { w, ..smallest }];
            shapes.into_iter().find(is_allowed)
        };
        let fits = |size, most_places| {
            domain.places(size) <= most_places
                && settings::is_solvable(domain, &setting(size), context)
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
    domain.assignments.iter().filter_map(for_setting).collect()
}

/// The most cells along the axis that a move, an end or the walls speak of.
fn horizon(game: &Game, params: &[i64], axis: Dimension) -> i64 {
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

/// The greatest magnitude of any part of the formula that depends on the parameters alone.
fn greatest_constant(formula: &Formula, params: &[i64]) -> i64 {
    let mut values: Vec<Option<i64>> = Vec::new();
    for &node in formula.nodes() {
        let value = |id: NodeId| values[id.index()];
        values.push(match node {
            Node::Const(number) => Some(number),
            Node::Var(Var::Param(param)) => Some(params[param]),
            Node::Unary(op, a) => value(a).and_then(|a| op.apply(a).ok()),
            Node::Binary(op, a, b) => value(a).zip(value(b)).and_then(|(a, b)| op.apply(a, b).ok()),
            Node::Select(_, a, b) => value(a).max(value(b)),
            _ => None,
        });
    }
    values.into_iter().flatten().map(i64::saturating_abs).max().unwrap_or(0)
}
