//! A check's report as JSON.

use serde_json::{Map, Value as Json, json};

use super::program::Exhibit;
use super::{Claimant, Report, Verdict, position_json};
use crate::position::Outcome;
use crate::table::Source;

impl Report<'_> {
    pub fn json(&self) -> Json {
        let found = &self.findings;
        let by_outcome = |part: &dyn Fn(usize) -> Json| -> Map<String, Json> {
            Outcome::ALL.into_iter().map(|it| (it.name().to_owned(), part(it as usize))).collect()
        };
        let mut object = json!({
            "verdict": match found.verdict() {
                Verdict::Holds => "holds",
                Verdict::Refuted => "refuted",
                Verdict::Undecided => "undecided",
            },
            "checked": found.checked(),
            "unclaimed": found.unclaimed(),
            "mismatches": found.mismatches(),
            "counterexample": self.counterexample_json(),
            "boards": found.coverage.boards.len(),
            "depth_checked": found.compared_depths,
            "grundy_checked": found.compared_grundy,
            "claimed_against_actual": by_outcome(&|claimed| {
                by_outcome(&|actual| json!(found.confusion[claimed][actual])).into()
            }),
        });
        if let Claimant::Rule(rule) = self.claimant {
            let lines = rule.lines.iter().zip(&found.lines).map(|(line, count)| {
                json!({ "line": line.number, "text": line.text, "claims": count.claims, "wrong": count.wrong })
            });
            object["lines"] = lines.collect();
        }
        if let Some(exhibit) = &found.failed_run {
            let mut failure = position_json(&exhibit.culprit.arena, &exhibit.culprit.position);
            add_exhibit(&mut failure, exhibit);
            object["failure"] = failure.into();
        }
        if let Source::File(table) = self.source {
            object["table"] = json!({
                "complete": found.coverage.gaps.is_empty(),
                "missing": u64::try_from(found.coverage.missing()).unwrap_or(u64::MAX),
                "repeats": found.coverage.repeats,
                "remarks": found.coverage.remarks(&table.game),
            });
        }
        object
    }

    fn counterexample_json(&self) -> Option<Map<String, Json>> {
        let example = self.findings.counterexample.as_ref()?;
        let mut object = example.json();
        if let (Claimant::Rule(rule), Some(line)) = (self.claimant, example.line) {
            // A parameter of this name comes first.
            object.entry("line").or_insert(json!(rule.lines[line].number));
        }
        self.exhibit_of(example).inspect(|exhibit| add_exhibit(&mut object, exhibit));
        Some(object)
    }
}

fn add_exhibit(object: &mut Map<String, Json>, exhibit: &Exhibit) {
    object.insert("input".to_owned(), json!(exhibit.input));
    object.insert("only_in_batch".to_owned(), json!(exhibit.lines > 1));
    if let Some(failure) = &exhibit.failure {
        object.insert("cause".to_owned(), json!(failure.cause));
    }
}
