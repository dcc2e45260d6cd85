//! Solved positions in columns, which is how formulas are evaluated fastest.

use super::Arena;
use crate::error::Result;
use crate::formula::{BatchEvaluator, Fault, Input, Interval, LaneInt, Var};
use crate::position::{Amount, Evaluation, Outcome, Position, Side, Value};
use crate::simd::vectorised;

/// The most lanes in a batch; few enough that its columns stay in the nearest cache.
pub const MAX_LANES: usize = 1024;

pub type VisitBatch<'v> = &'v mut dyn FnMut(&Batch) -> Result<()>;

/// In place of an outcome: this lane is not a position.
pub const ABSENT: i32 = -1;
/// In place of an outcome: it depends on who wins past the horizon.
pub const UNKNOWN: i32 = 3;
/// The same in place of a depth or a Grundy value. Formulas see it as -1.
pub const IN_DOUBT: i32 = -2;
pub const SCORE_IN_DOUBT: i64 = i64::MIN;

/// Solved positions of one setting and turn, one in each *lane*. A lane whose outcome is [`ABSENT`]
/// is illegal or was not selected, and its other columns mean nothing.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub arena: &'a Arena,
    /// The setting's place in the sweep, or among those of a file.
    pub setting_index: usize,
    pub turn: Side,
    /// The positions' integers.
    pub columns: &'a [Input<'a>],
    /// As formulas see them.
    pub outcomes: &'a [i32],
    /// -1 where there is none; `None` if the source does not tell.
    pub depths: Option<&'a [i32]>,
    pub grundy: Option<&'a [i32]>,
    pub scores: Option<&'a [i64]>,
    /// Whether any value may be in doubt.
    pub has_doubt: bool,
    /// Whether no lane is a smaller counterexample than one before it.
    pub is_sorted: bool,
}

impl<'a> Batch<'a> {
    /// The lanes that hold a position.
    pub fn present(&self) -> impl Iterator<Item = usize> + 'a {
        let outcomes = self.outcomes;
        (0..outcomes.len()).filter(move |&lane| outcomes[lane] != ABSENT)
    }

    pub fn position(&self, lane: usize) -> Position {
        Position::new(self.turn, self.columns.iter().map(|column| column.at(lane)))
    }

    /// For a lane whose outcome is known.
    pub fn value(&self, lane: usize) -> Value {
        let depth = self.depths.and_then(|depths| depths[lane].try_into().ok());
        Value { outcome: Outcome::ALL[self.outcomes[lane] as usize], depth }
    }

    pub fn evaluation(&self, lane: usize) -> Evaluation {
        let amount = |column: Option<&[i32]>| match column.map(|values| values[lane]) {
            Some(IN_DOUBT) => Amount::InDoubt,
            Some(value @ 0..) => Amount::Known(value.into()),
            _ => Amount::None,
        };
        let score = self.scores.map_or(Amount::None, |scores| match scores[lane] {
            SCORE_IN_DOUBT => Amount::InDoubt,
            score => Amount::Known(score),
        });
        Evaluation {
            outcome: Outcome::ALL.get(self.outcomes[lane] as usize).copied(),
            depth: amount(self.depths),
            grundy: amount(self.grundy),
            score,
        }
    }

    /// Whether any lane has a depth. Draws alone do not show that a file has depths.
    pub fn has_a_depth(&self) -> bool {
        self.depths.is_some_and(|depths| greatest(depths) >= 0)
    }

    /// The smallest, as counterexamples go, of the lanes that are `wanted`.
    pub fn least(&self, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let mut lanes = self.present().filter(|&lane| wanted(lane));
        if self.is_sorted {
            return lanes.next();
        }
        let positions = lanes.map(|lane| (lane, self.position(lane)));
        let least =
            positions.min_by(|a, b| self.arena.smallness(&a.1).cmp(&self.arena.smallness(&b.1)));
        least.map(|(lane, _)| lane)
    }

    pub fn is_score_in_doubt(&self, lane: usize) -> bool {
        self.scores.is_some_and(|scores| scores[lane] == SCORE_IN_DOUBT)
    }

    /// Gives each lane of `out`, which is as long as the batch, the value of the evaluator's
    /// formula, of [`Game::solved_scope`](crate::game::Game::solved_scope). A lane gets nonsense
    /// if the formula uses a score that is in doubt there.
    pub fn eval<T: LaneInt>(&self, evaluator: &mut BatchEvaluator, out: &mut [T]) -> Result<()> {
        self.try_eval(evaluator, out).map_err(|(lane, fault)| {
            self.arena.fault(fault, evaluator.formula(), &self.position(lane))
        })
    }

    /// As [`Batch::eval`], with a fault left as it is, beside its lane.
    pub fn try_eval<T: LaneInt>(
        &self,
        evaluator: &mut BatchEvaluator,
        out: &mut [T],
    ) -> Result<(), (usize, Fault)> {
        let formula = evaluator.formula();
        let used = |var, values: Option<&'a [i32]>| values.filter(|_| formula.uses(var));
        let amounts = [used(Var::Depth, self.depths), used(Var::Grundy, self.grundy)];
        let without_doubt = amounts.map(|values| {
            let values = values.filter(|_| self.has_doubt)?;
            Some(Vec::from_iter(values.iter().map(|&value| value.max(-1))))
        });
        let [depths, grundy] =
            [0, 1].map(|at| match without_doubt[at].as_deref().or(amounts[at]) {
                Some(values) => Input::Each(values, Interval::new(-1, greatest(values).into())),
                None => Input::Same(-1),
            });
        let uses_score = formula.uses(Var::Score);
        let mut starts = Vec::new();
        if formula.uses(Var::Start) {
            let is_start = |lane| self.arena.is_start(&self.position(lane));
            starts.extend((0..out.len()).map(|lane| i32::from(is_start(lane))));
        }
        let input = |var| match var {
            Var::Slot(slot) => self.columns[self.arena.columns.of(slot, 0)],
            Var::Item(slot, item) => self.columns[self.arena.columns.of(slot, item)],
            Var::Turn => Input::Same(self.turn as i64),
            Var::Start => Input::Each(&starts, Interval::new(0, 1)),
            Var::Outcome => {
                Input::Each(self.outcomes, Interval::new(ABSENT.into(), UNKNOWN.into()))
            }
            Var::Depth => depths,
            Var::Grundy => grundy,
            Var::Score => self.scores.map_or(Input::Same(0), |it| Input::Wide(it, Interval::I64)),
            _ => Input::Same(self.arena.setting.value_of(var)),
        };
        let matters =
            |lane| self.outcomes[lane] != ABSENT && !(uses_score && self.is_score_in_doubt(lane));
        evaluator.eval(&self.arena.lists, &input, &matters, out)
    }
}

vectorised! {
    fn greatest(values: &[i32]) -> i32 {
        values.iter().fold(-1, |greatest, &value| greatest.max(value))
    }
}

/// Gathers positions of one setting and turn, one by one, into a batch.
#[derive(Default)]
pub struct BatchBuffer {
    columns: Vec<Vec<i64>>,
    outcomes: Vec<i32>,
    depths: Vec<i32>,
    grundy: Vec<i32>,
    scores: Vec<i64>,
    has_doubt: bool,
}

impl BatchBuffer {
    pub fn lanes(&self) -> usize {
        self.outcomes.len()
    }

    pub fn push(&mut self, position: &Position, evaluation: &Evaluation) {
        self.columns.resize_with(position.values().len(), Vec::new);
        for (column, &value) in self.columns.iter_mut().zip(position.values()) {
            column.push(value);
        }
        let small = |amount| match amount {
            Amount::None => -1,
            Amount::Known(value) => value as i32,
            Amount::InDoubt => IN_DOUBT,
        };
        self.outcomes.push(evaluation.outcome.map_or(UNKNOWN, |outcome| outcome as i32));
        self.depths.push(small(evaluation.depth));
        self.grundy.push(small(evaluation.grundy));
        self.scores.push(evaluation.score.known().unwrap_or(SCORE_IN_DOUBT));
        self.has_doubt |= evaluation.has_doubt();
    }

    /// Shows `visit` the lanes, if there are any, with every kind of value, and then forgets them.
    pub fn flush(
        &mut self,
        arena: &Arena,
        turn: Side,
        visit: impl FnOnce(Batch) -> Result<()>,
    ) -> Result<()> {
        if self.outcomes.is_empty() {
            return Ok(());
        }
        let columns = Vec::from_iter(self.columns.iter().map(|values| Input::of(values)));
        visit(Batch {
            arena,
            setting_index: 0,
            turn,
            columns: &columns,
            outcomes: &self.outcomes,
            depths: Some(&self.depths),
            grundy: Some(&self.grundy),
            scores: Some(&self.scores),
            has_doubt: self.has_doubt,
            is_sorted: false,
        })?;
        self.columns.iter_mut().for_each(Vec::clear);
        self.outcomes.clear();
        self.depths.clear();
        self.grundy.clear();
        self.scores.clear();
        self.has_doubt = false;
        Ok(())
    }
}
