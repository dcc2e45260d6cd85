//! The keys of a report's JSON that only a program has.

use serde_json::{Map, Value as Json, json};

use crate::contest::{Answer, Basis};
use crate::verify::reproducer::Reproducer;
use crate::verify::{Claimant, Report, position_json};

impl Report<'_> {
    pub(in crate::verify) fn program_json(&self) -> Map<String, Json> {
        let mut object = Map::new();
        let Claimant::Program(_) = self.claimant else { return object };
        let own = &self.findings.program;
        let mut add = |key: &str, value: Json| object.insert(key.to_owned(), value);
        if let Some(smallest) = own.reproducers().first() {
            add("counterexample", self.reproducer_json(smallest, true));
        }
        if own.compares_numbers {
            add("claimed_against_actual", Json::Null);
        }
        if let Some(failed) = &own.failed_run {
            add("failure", self.reproducer_json(failed, false));
        }
        add("large", json!(own.large));
        let standing = if own.is_rule_proved { "proved" } else { "checked" };
        add("rule_standing", json!((!own.settings_by_rule.is_empty()).then_some(standing)));
        object
    }

    fn reproducer_json(&self, reproducer: &Reproducer, with_answers: bool) -> Json {
        let culprit = &reproducer.culprit;
        let mut object = position_json(&culprit.case.arena, &culprit.case.position);
        let mut add = |key: &str, value: Json| object.insert(key.to_owned(), value);
        if with_answers {
            add("claimed", reproducer.answer().map_or(Json::Null, answer_json));
            add("actual", answer_json(&culprit.actual));
        }
        add("input", json!(reproducer.input));
        add("only_in_batch", json!(reproducer.lines > 1));
        if let Some(failure) = reproducer.failure() {
            add("cause", json!(failure.cause));
        }
        if culprit.basis != Basis::Search {
            add("by_rule", json!(true));
        }
        object.into()
    }
}

fn answer_json(answer: &Answer) -> Json {
    match answer {
        Answer::Word(outcome) => json!(outcome.name()),
        Answer::Numbers(numbers) => json!(numbers),
    }
}
