//! Periods, read off the tables.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::discover::context::{RngStream, SearchContext};
use crate::discover::language::Quantity;
use crate::discover::learn::least_period;
use crate::discover::tables::{Dimension, Domain, settings};
use crate::error::Result;
use crate::formula::{Formula, Var};
use crate::position::Side;

/// For some long boards: the parameters, and the periods above 1 that show as one chip is carried
/// along the axis, away from both ends.
pub fn periods_along(
    domain: &Domain,
    axis: Dimension,
    context: &SearchContext,
) -> Result<Vec<(Vec<i64>, Vec<i32>)>> {
    const LINES: usize = 24;
    let mut rng = context.rng(RngStream::Periods, axis as usize);
    let mut seen = Vec::new();
    for setting in settings::long_boards(domain, axis) {
        let params = setting.params.clone();
        let solution = domain.solve(setting, context)?;
        let length = axis.length(solution.arena.grid.size);
        let mut periods = Vec::new();
        for _ in 0..LINES {
            let place = rng.usize(..solution.arena.layout().per_side());
            let mut position = solution.arena.layout().at_place(Side::Alice, place);
            let chip = rng.usize(..solution.arena.chips());
            let outcome_at = |at| {
                position.place(chip, axis.moved(position.cell(chip), at));
                solution.value(&position).map(|value| value.outcome)
            };
            let outcomes: Vec<_> = (length / 4..length - length / 4).map(outcome_at).collect();
            periods.extend(
                least_period(&outcomes).filter(|&period| period > 1).map(|period| period as i32),
            );
        }
        seen.push((params, periods));
    }
    Ok(seen)
}

/// Simple formulas in the swept parameters, each of which gives periods that the others miss.
pub fn varying_periods(domain: &Domain, seen: &[(Vec<i64>, Vec<i32>)]) -> Vec<Quantity> {
    const MULTIPLES: RangeInclusive<i32> = 1..=4;
    const OFFSETS: [i32; 7] = [0, 1, -1, 2, -2, 3, 4];
    let swept = domain.swept_params().map(|param| Formula::var(Var::Param(param)).into());
    let swept: Vec<Quantity> = swept.collect();
    let mut sums = Vec::new();
    for (at, param) in swept.iter().enumerate() {
        sums.extend(MULTIPLES.map(|times| param.scaled(times)));
        sums.extend(swept[..at].iter().map(|other| other.plus(param)));
    }
    let mut left = Vec::from_iter(seen);
    let mut found = Vec::new();
    for period in sums.iter().flat_map(|sum| OFFSETS.map(|offset| sum.shifted(offset))) {
        let value = |assignment: &[i64]| {
            let param = |var| if let Var::Param(param) = var { assignment[param] } else { 0 };
            period.formula.eval(param).ok()
        };
        let fits = |(assignment, periods): &(Vec<i64>, Vec<i32>)| {
            periods.iter().any(|&period| Some(i64::from(period)) == value(assignment))
        };
        let values = BTreeSet::from_iter(left.iter().filter(|it| fits(it)).map(|it| value(&it.0)));
        if values.len() > 1
            && domain.assignments.iter().all(|assignment| value(assignment) > Some(0))
        {
            left.retain(|it| !fits(it));
            found.push(period);
        }
    }
    found
}
