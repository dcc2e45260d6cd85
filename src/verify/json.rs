//! A check's report as JSON.

use serde::{Serialize, Serializer};
use serde_json::{Map, Value as Json};

use super::{Claimant, Counterexample, Report, Verdict};
use crate::position::Outcome;
use crate::table::Source;

/// Scripts depend on these names and their order.
#[derive(Serialize)]
pub struct ReportJson<'a> {
    verdict: Verdict,
    checked: u64,
    unclaimed: u64,
    /// Only where a value can be in doubt.
    #[serde(skip_serializing_if = "Option::is_none")]
    unknown: Option<u64>,
    mismatches: u64,
    counterexample: Option<CounterexampleJson>,
    boards: usize,
    depth_checked: bool,
    grundy_checked: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    score_checked: Option<bool>,
    claimed_against_actual: ByOutcome<ByOutcome<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<Vec<LineJson<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<TableJson>,
    /// For a program. It comes last, and so replaces any earlier key of the same name.
    #[serde(flatten)]
    program: Map<String, Json>,
}

#[derive(Serialize)]
struct CounterexampleJson {
    /// Under names that the game gives.
    #[serde(flatten)]
    position: Map<String, Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
}

#[derive(Serialize)]
struct LineJson<'a> {
    line: usize,
    text: &'a str,
    claims: u64,
    wrong: u64,
}

#[derive(Serialize)]
struct TableJson {
    complete: bool,
    missing: u64,
    repeats: u64,
    remarks: Vec<String>,
}

struct ByOutcome<T>([T; 3]);

impl<T: Serialize> Serialize for ByOutcome<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Outcome::ALL.map(Outcome::name).into_iter().zip(&self.0))
    }
}

impl std::fmt::Display for ReportJson<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        // By way of a value, so that no key comes twice if a parameter is called `input`.
        serde_json::to_value(self).map_err(|_| std::fmt::Error)?.fmt(f)
    }
}

impl Report<'_> {
    pub fn json(&self) -> ReportJson<'_> {
        let found = &self.findings;
        let game = self.source.game();
        let may_doubt = !game.variables.is_empty() || found.unknown > 0;
        ReportJson {
            verdict: found.verdict(),
            checked: found.checked(),
            unclaimed: found.unclaimed(),
            unknown: may_doubt.then_some(found.unknown),
            mismatches: found.mismatches(),
            counterexample: found.counterexample.as_ref().map(|it| self.counterexample_json(it)),
            boards: found.coverage.settings.len(),
            depth_checked: found.compared_depths,
            grundy_checked: found.compared_grundy,
            score_checked: game.is_scoring().then_some(found.compared_scores),
            claimed_against_actual: ByOutcome(found.confusion.map(ByOutcome)),
            lines: self.lines_json(),
            program: self.program_json(),
            table: self.table_json(),
        }
    }

    fn counterexample_json(&self, example: &Counterexample) -> CounterexampleJson {
        let position = example.json();
        let line = match (self.claimant, example.line) {
            // A parameter of this name comes first.
            (Claimant::Rule(rule), Some(line)) if !position.contains_key("line") => {
                Some(rule.lines[line].number)
            }
            _ => None,
        };
        CounterexampleJson { position, line }
    }

    fn lines_json(&self) -> Option<Vec<LineJson<'_>>> {
        let Claimant::Rule(rule) = self.claimant else { return None };
        let lines = rule.lines.iter().zip(&self.findings.lines).map(|(line, count)| LineJson {
            line: line.number,
            text: &line.text,
            claims: count.claims,
            wrong: count.wrong,
        });
        Some(lines.collect())
    }

    fn table_json(&self) -> Option<TableJson> {
        let Source::File(table) = self.source else { return None };
        let coverage = &self.findings.coverage;
        Some(TableJson {
            complete: coverage.gaps().next().is_none() && self.findings.shortfall.is_none(),
            missing: u64::try_from(coverage.missing()).unwrap_or(u64::MAX),
            repeats: coverage.repeats,
            remarks: coverage.remarks(&table.game),
        })
    }
}
