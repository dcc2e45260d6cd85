//! Narrow boards play by rules of their own.

use super::analysis::BoardAnalysis;
use crate::discover::tables::chips::{Boards, Dimension};
use crate::formula::{Binary, Formula};
use crate::position::Size;

/// However long the steps, a board that has this many cells across counts as broad.
const SURELY_BROAD: i64 = 14;
/// A split pays only if a board three times as broad has at most this many places.
const MOST_PLACES: u128 = 1 << 22;

/// Conditions on the size, of which every board meets one.
#[derive(Clone)]
pub struct SizeCases {
    pub narrow: Vec<Formula>,
    pub broad: Formula,
}

/// `None` if no size matters, or broad boards are too hard to solve.
pub fn cases(boards: &Boards, analysis: &BoardAnalysis) -> Option<SizeCases> {
    let facts = |axis: Dimension| &analysis.axes[axis as usize];
    let headings = |axis: &Dimension| facts(*axis).heading.iter().filter(|&&way| way != 0).count();
    let axes = [Dimension::Columns, Dimension::Rows].into_iter();
    let axes = axes.filter(|&axis| facts(axis).size_matters && !facts(axis).is_flat);
    let axis = axes.min_by_key(headings)?;
    let first_broad = (4 * facts(axis).longest_step.min(SURELY_BROAD) + 2).min(SURELY_BROAD);
    if boards.places(Size { h: 3 * first_broad, w: 3 * first_broad }) > MOST_PLACES {
        return None;
    }
    let size = Formula::var(axis.size());
    let scope = boards.domain.game.board_scope();
    let exactly = |cells| size.binary(Binary::Equal, &Formula::constant(cells)).printed(&scope);
    Some(SizeCases {
        narrow: (1..first_broad).map(exactly).collect(),
        broad: Formula::constant(first_broad).binary(Binary::LessOrEqual, &size).printed(&scope),
    })
}
