//! A result as JSON. Scripts depend on the keys and on their order.

use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use super::listing::ListedObligation;
use crate::formula::Datum;
use crate::game::Param;
use crate::prove::conjecture::{Conjecture, ProofResult};
use crate::prove::query::Procedure;
use crate::prove::refute::Refutation;
use crate::verify::position_json;

#[derive(Serialize)]
struct ResultJson<'a> {
    verdict: &'static str,
    params: Vec<SettingJson>,
    obligations: Vec<ObligationJson<'a>>,
    counterexample: Option<RefutationJson>,
    reason: Option<&'a str>,
}

/// A key for each parameter.
type SettingJson = Map<String, Json>;

#[derive(Serialize)]
struct ObligationJson<'a> {
    params: SettingJson,
    of: &'a str,
    statement: &'a str,
    procedure: Procedure,
}

#[derive(Serialize)]
struct RefutationJson {
    #[serde(flatten)]
    counterexample: Map<String, Json>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    inconsistent: Vec<ClaimJson>,
}

#[derive(Serialize)]
struct ClaimJson {
    #[serde(flatten)]
    position: Map<String, Json>,
    claimed: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    claimed_depth: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    claimed_grundy: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    claimed_score: Option<i64>,
}

impl RefutationJson {
    fn new(Refutation { counterexample, inconsistent, .. }: &Refutation) -> Self {
        let claims = inconsistent.iter().map(|(position, claim)| ClaimJson {
            position: position_json(&counterexample.arena, position),
            claimed: claim.outcome.name(),
            claimed_depth: claim.depth,
            claimed_grundy: claim.grundy,
            claimed_score: claim.score,
        });
        Self { counterexample: counterexample.json(), inconsistent: claims.collect() }
    }
}

impl Conjecture<'_> {
    pub fn json<'s>(&'s self, result: &'s ProofResult) -> Json {
        let setting = |values: &Vec<i64>| -> SettingJson {
            let named = self.game.params.iter().zip(self.common.lists(values).params);
            let entry = |(index, (param, value)): (usize, (&Param, Datum))| {
                let value = if self.open.contains(&index) {
                    json!(format!("{value}.."))
                } else {
                    json!(value)
                };
                (param.name.clone(), value)
            };
            named.enumerate().map(entry).collect()
        };
        let bare = |verdict| ResultJson {
            verdict,
            params: self.assignments.iter().map(setting).collect(),
            obligations: Vec::new(),
            counterexample: None,
            reason: None,
        };
        let entry = |listed: ListedObligation<'s>| ObligationJson {
            params: setting(listed.assignment),
            of: listed.of,
            statement: &listed.obligation.statement,
            procedure: listed.obligation.procedure,
        };
        let object = match result {
            ProofResult::Proved(_) => {
                let obligations = self.obligations(result).into_iter().map(entry).collect();
                ResultJson { obligations, ..bare("proved") }
            }
            ProofResult::Refuted(refutation) => ResultJson {
                counterexample: Some(RefutationJson::new(refutation)),
                ..bare("refuted")
            },
            ProofResult::Undecided(_, undecided) => {
                ResultJson { reason: Some(&undecided.reason), ..bare("undecided") }
            }
        };
        // A value holds each key once, even if a parameter is called `claimed`.
        json!(object)
    }
}
