//! Positions as the learner sees them: the values of the terms.

use crate::discover::learn::{Examples, Truth};
use crate::error::Result;
use crate::formula::{BatchEvaluator, Formula, Input, Interval, Var};
use crate::game::Setting;
use crate::position::{Position, Value};

/// Vocabulary are cut to this, so that sums of them cannot overflow.
const GREATEST_TERM: i64 = 1 << 22;

/// Solved positions of one board; `formulas` are those of the terms.
pub fn encode(
    setting: &Setting,
    solved: &[(Position, Value)],
    formulas: &[Formula],
) -> Result<Examples> {
    let positions = Vec::from_iter(solved.iter().map(|(position, _)| position.clone()));
    let truth = |(position, value): &(Position, Value)| Truth {
        turn: position.turn,
        outcome: value.outcome,
        depth: value.depth.map(|depth| depth as i32),
    };
    let terms = term_values(setting, &positions, formulas)?;
    Ok(Examples::from_columns(terms, solved.iter().map(truth).collect()))
}

/// By term, its value at each position.
pub fn term_values(
    setting: &Setting,
    positions: &[Position],
    formulas: &[Formula],
) -> Result<Vec<Vec<i32>>> {
    let slots = positions.first().map_or(0, |position| position.values().len());
    let vars = (0..slots).map(Var::Slot).chain([Var::Turn]);
    let column = |var| positions.iter().map(|at| setting.value_at(at, var) as i32).collect();
    let columns: Vec<(Var, Vec<i32>)> = vars.map(|var| (var, column(var))).collect();
    let range = Interval::new(0, setting.size.h.max(setting.size.w));
    let input = |var| match columns.iter().find(|(known, _)| *known == var) {
        Some((_, values)) => Input::Each(values, range),
        None => Input::Same(setting.value_of(var)),
    };
    let term = |formula: &Formula| {
        let mut values = vec![0i64; positions.len()];
        BatchEvaluator::new(formula)
            .eval(&Default::default(), &input, &|_| true, &mut values)
            .map_err(|(lane, fault)| setting.fault(fault, formula, &positions[lane]))?;
        Ok(values
            .into_iter()
            .map(|value| value.clamp(-GREATEST_TERM, GREATEST_TERM) as i32)
            .collect())
    };
    formulas.iter().map(term).collect()
}
