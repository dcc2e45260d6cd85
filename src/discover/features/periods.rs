//! Periods, read off the tables.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use crate::discover::language::Expression;
use crate::discover::learn::FAR;
use crate::discover::tables::Domain;
use crate::formula::{Formula, Var};

/// The most periods kept for one variable.
const MOST_PERIODS: usize = 3;

/// For some settings: the parameters, and the periods above 1 that show as one variable grows.
pub type SeenPeriods = Vec<(Vec<i64>, Vec<i32>)>;

/// The commonest first.
pub fn usual_periods(seen: &SeenPeriods) -> Vec<i32> {
    let mut votes = BTreeMap::new();
    seen.iter()
        .flat_map(|(_, seen)| seen)
        .for_each(|&period| *votes.entry(period).or_insert(0) += 1);
    let mut periods: Vec<i32> = votes.keys().copied().collect();
    periods.sort_by_key(|period| std::cmp::Reverse(votes[period]));
    periods.truncate(MOST_PERIODS);
    periods
}

/// Whether its residues do not fit in the learner's bytes, and so need a term.
pub fn is_long(period: i32) -> bool {
    period >= FAR.into()
}

pub fn long_periods(periods: &[i32]) -> Vec<Expression> {
    periods.iter().copied().filter(|&period| is_long(period)).map(Expression::number).collect()
}

/// Simple formulas in the swept parameters, each of which gives periods that the others miss.
pub fn varying_periods(domain: &Domain, seen: &SeenPeriods) -> Vec<Expression> {
    const MULTIPLES: RangeInclusive<i32> = 1..=4;
    const OFFSETS: [i32; 7] = [0, 1, -1, 2, -2, 3, 4];
    let swept = domain.swept_params().filter(|&param| !domain.game.params[param].is_list());
    let swept = swept.map(|param| Formula::var(Var::Param(param)).into());
    let swept: Vec<Expression> = swept.collect();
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
