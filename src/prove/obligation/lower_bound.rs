//! Well-foundedness: what falls shows that play ends only if it cannot fall for ever.

use crate::prove::encode::{GameEncoding, State};
use crate::prove::smt::{Bool, Int};

/// The bound is this times `h + w`. Any expression that no move changes is sound. A linear term that
/// is bounded on each board is bounded by some multiple of the board's size, so one steep multiple
/// spares a search for the bound.
const SLOPE: i128 = -(1 << 64);

/// Whether play goes on from this position, and `value` is below the bound there.
pub fn breaks_lower_bound(encoding: &GameEncoding, state: &State, value: Int) -> Bool {
    let t = &encoding.terms;
    let bound = t.sum(encoding.size.map(|length| (length, SLOPE)), 0);
    encoding.by_end(state, |_| Bool::FALSE, t.less(value, bound))
}
