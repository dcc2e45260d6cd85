//! Positions as the learner sees them: the values of the terms.

use crate::discover::context::SearchContext;
use crate::discover::learn::{Examples, GroundTruth};
use crate::formula::{BatchEvaluator, Formula, Input, Var};
use crate::game::Arena;
use crate::position::{Evaluation, Position};

/// Terms and amounts are cut to this, so that sums of them cannot overflow.
const GREATEST: i64 = 1 << 22;
/// A sample is copied as it is gathered, and more follow, so it gets one part in this many.
const MEMORY_SHARE: usize = 6;

fn cut(value: i64) -> i32 {
    value.clamp(-GREATEST, GREATEST) as i32
}

/// How many examples with so many terms a sample may have.
pub fn sample_room(terms: usize, context: &SearchContext) -> usize {
    context.learner_memory / MEMORY_SHARE / Examples::bytes_each(terms)
}

/// Positions of one setting, with what is sought of each; `formulas` are those of the terms.
pub fn encode(arena: &Arena, solved: &[(Position, Evaluation)], formulas: &[Formula]) -> Examples {
    let positions = Vec::from_iter(solved.iter().map(|(position, _)| position.clone()));
    let truth = |(position, value): &(Position, Evaluation)| GroundTruth {
        turn: position.turn,
        outcome: value.outcome.expect("no example is in doubt"),
        amount: value.depth.known().or(value.grundy.known()).or(value.score.known()).map(cut),
    };
    Examples::from_columns(
        term_values(arena, &positions, formulas),
        solved.iter().map(truth).collect(),
    )
}

/// By term, its value at each position, or 0 where it has none. A rule that needs it there fails
/// its check.
pub fn term_values(arena: &Arena, positions: &[Position], formulas: &[Formula]) -> Vec<Vec<i32>> {
    let gather = |value: &dyn Fn(&Position) -> i64| Vec::from_iter(positions.iter().map(value));
    let columns =
        Vec::from_iter((0..arena.columns.width()).map(|at| gather(&|it| it.values()[at])));
    let columns = Vec::from_iter(columns.iter().map(|values| Input::of(values)));
    let turns = gather(&|position| position.turn as i64);
    let turns = Input::of(&turns);
    let input = |var| match var {
        Var::Slot(slot) => columns[arena.columns.of(slot, 0)],
        Var::Item(slot, item) => columns[arena.columns.of(slot, item)],
        Var::Turn => turns,
        _ => Input::Same(arena.setting.value_of(var)),
    };
    let term = |formula: &Formula| {
        let mut values = vec![0i64; positions.len()];
        let mut evaluator = BatchEvaluator::new(&arena.flattened(formula.clone()));
        if formula.uses(Var::Start)
            || evaluator.eval(&arena.lists, &input, &|_| true, &mut values).is_err()
        {
            values = gather(&|position| arena.eval(formula, position).unwrap_or(0));
        }
        values.into_iter().map(cut).collect()
    };
    formulas.iter().map(term).collect()
}
