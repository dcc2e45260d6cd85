//! A position at which a claim is wrong, as `verify` and `prove` report it.

use serde_json::{Map, Value as Json, json};

use crate::formula::Datum;
use crate::game::Arena;
use crate::position::{Amount, Evaluation, Outcome, Position, Value};
use crate::rule::Claim;

/// What someone says a position is worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Assessment {
    pub outcome: Outcome,
    /// `None` if the depth is not spoken of, and `Some(None)` if there is said to be none.
    pub depth: Option<Option<i64>>,
    pub grundy: Option<i64>,
    pub score: Option<i64>,
}

impl Assessment {
    pub fn outcome_only(outcome: Outcome) -> Self {
        Self { outcome, depth: None, grundy: None, score: None }
    }

    /// All that is not in doubt; `None` if the outcome is.
    pub fn known(evaluation: &Evaluation, has_depth: bool) -> Option<Self> {
        let tells_depth = has_depth && evaluation.depth != Amount::InDoubt;
        Some(Self {
            outcome: evaluation.outcome?,
            depth: tells_depth.then_some(evaluation.depth.known()),
            grundy: evaluation.grundy.known(),
            score: evaluation.score.known(),
        })
    }
}

impl From<Claim> for Assessment {
    fn from(claim: Claim) -> Self {
        Self {
            outcome: claim.outcome,
            depth: claim.depth.map(Some),
            grundy: claim.grundy,
            score: claim.score,
        }
    }
}

impl From<Value> for Assessment {
    fn from(value: Value) -> Self {
        Self {
            outcome: value.outcome,
            depth: Some(value.depth.map(|depth| depth as i64)),
            grundy: None,
            score: None,
        }
    }
}

impl std::fmt::Display for Assessment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.outcome)?;
        match self.depth {
            Some(Some(depth)) => write!(f, " in {depth}")?,
            Some(None) if self.outcome != Outcome::Draw => write!(f, " with no depth")?,
            _ => {}
        }
        self.grundy.map_or(Ok(()), |grundy| write!(f, " with Grundy value {grundy}"))?;
        self.score.map_or(Ok(()), |score| write!(f, " with score {score}"))
    }
}

#[derive(Debug, Clone)]
pub struct Counterexample {
    pub arena: Arena,
    pub position: Position,
    /// `None` where a program gave no valid answer.
    pub claimed: Option<Assessment>,
    /// `None` where the board is too large to solve.
    pub actual: Option<Assessment>,
    /// The line that made the claim, as an index into [`Rule::lines`](crate::rule::Rule::lines).
    pub line: Option<usize>,
}

/// A position and its setting as JSON, with each list as an array.
pub fn position_json(arena: &Arena, position: &Position) -> Map<String, Json> {
    let named = |(name, value): (&str, Datum)| (name.to_owned(), json!(value));
    let turn = ("turn".to_owned(), json!(position.turn.name()));
    let setting = arena.named_setting().map(named);
    setting.chain([turn]).chain(arena.named_values(position).map(named)).collect()
}

impl Counterexample {
    pub fn place(&self) -> (&Arena, &Position) {
        (&self.arena, &self.position)
    }

    pub fn json(&self) -> Map<String, Json> {
        let mut object = position_json(&self.arena, &self.position);
        let mut add = |suffix: &str, part: &dyn Fn(Assessment) -> Json| {
            for (whose, answer) in [("claimed", self.claimed), ("actual", self.actual)] {
                object.insert(format!("{whose}{suffix}"), answer.map_or(Json::Null, part));
            }
        };
        add("", &|answer| json!(answer.outcome.name()));
        if self.claimed.is_some_and(|claimed| claimed.depth.is_some()) {
            add("_depth", &|answer| json!(answer.depth.flatten()));
        }
        if self.claimed.is_some_and(|claimed| claimed.grundy.is_some()) {
            add("_grundy", &|answer| json!(answer.grundy));
        }
        if self.claimed.is_some_and(|claimed| claimed.score.is_some()) {
            add("_score", &|answer| json!(answer.score));
        }
        object
    }

    /// The position as a line of input, whose turn it is, and the board drawn.
    pub fn drawn(&self) -> String {
        self.arena.drawn(&self.position)
    }
}
