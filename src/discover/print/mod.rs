//! A decision list as the text of a rule: its lines, and a `let` for each name in use.

mod lines;
mod lookup;
mod spelling;
#[cfg(test)]
mod tests;
pub mod wording;

use std::collections::BTreeSet;
use std::fmt::Write;

use super::language::{DecisionList, Expression, Vocabulary, is_looser_than_and};
use super::tables::Domain;
use crate::formula::Formula;
pub use lines::ListPrinter;
use lines::WIDTH;

/// A domain whose condition is no longer than this is spelt out on each line.
const LONGEST_UNNAMED: usize = 12;

/// Lines that speak only where a condition holds.
#[derive(Clone)]
pub struct CaseList {
    pub condition: Formula,
    pub list: DecisionList,
}

/// The whole rule, which claims nothing outside the domain. The `general` decision list comes last.
pub fn rule_text(
    domain: &Domain,
    terms: &Vocabulary,
    cases: &[CaseList],
    general: &DecisionList,
) -> String {
    let mut terms = terms.clone();
    let mut cases = cases.to_vec();
    let mut general = general.clone();
    spelling::spell_out(
        &mut terms,
        cases.iter_mut().map(|case| &mut case.list).chain([&mut general]).collect(),
    );
    let mut printer = ListPrinter::new(&terms, &general);
    let guard = domain.condition().map(|condition| {
        if condition.text().len() <= LONGEST_UNNAMED && !is_looser_than_and(&condition) {
            return condition.into();
        }
        printer.terms.define(
            "covered",
            condition.into(),
            "the rule says nothing of other positions",
        )
    });
    let mut used = guard.as_ref().map_or(BTreeSet::new(), |guard| guard.uses.clone());
    let guard = guard.as_ref().map(Expression::text);
    let unnamed = ListPrinter::without_names(terms);
    let mut claims = String::new();
    for CaseList { condition, list } in &cases {
        let guards = Vec::from_iter(guard.into_iter().chain([condition.text()]));
        let section = unnamed.section(&guards, list, &mut used);
        if !section.is_empty() {
            let kind = if list.default.is_some() { "Boards" } else { "Exceptions" };
            let _ = writeln!(claims, "# {kind} with {condition}\n{section}");
        }
    }
    if !claims.is_empty() {
        claims += "# Everything else\n";
    }
    claims += &printer.section(guard.as_slice(), &general, &mut used);
    let header = if domain.needs_both_turns() { "turn both\n" } else { "" };
    format!("{header}{}{claims}", definitions(&printer.terms, used))
}

/// The `let`s that are `used`, each with its meaning, and then an empty line.
fn definitions(terms: &Vocabulary, used: BTreeSet<usize>) -> String {
    let needed = terms.needed_by(used);
    let lengths = needed.iter().map(|one| one.to_string().len());
    let column = lengths.filter(|&length| length <= WIDTH / 2).max().unwrap_or(0);
    let mut text = String::new();
    for one in &needed {
        let _ = match one.to_string() {
            code if code.len() <= column => writeln!(text, "{code:column$}  # {}", one.meaning),
            code => writeln!(text, "# {}: {}\n{code}", one.name, one.meaning),
        };
    }
    text + if needed.is_empty() { "" } else { "\n" }
}
