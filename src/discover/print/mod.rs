//! A decision list as the text of a rule: like clauses joined, and a `let` for each name in use.

mod lookup;
mod spelling;
#[cfg(test)]
mod tests;
pub mod wording;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::language::{
    ClassLabel, DecisionClause, DecisionList, Feature, Literal, Quantity, Vocabulary,
    is_looser_than_and,
};
use super::tables::Domain;
use crate::formula::Formula;
use lookup::ListedValues;

/// Lines are joined only while they stay this narrow.
const WIDTH: usize = 100;
/// A domain whose condition is no longer than this is spelt out on each line.
const LONGEST_UNNAMED: usize = 12;
/// A residue gets a name if it is used this often, and its modulus is this large.
const OFTEN: usize = 4;
const LEAST_NAMED_MODULUS: i32 = 5;

/// So many values of one feature are listed after `in`.
const FEWEST_LISTED: usize = 3;

/// All of `common`, and one of `choices` if there are any.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Condition {
    common: Vec<Literal>,
    choices: Vec<Literal>,
}

/// Lines that speak only where a condition holds.
#[derive(Clone)]
pub struct Case {
    pub condition: Formula,
    pub list: DecisionList,
}

/// Words the lines of a rule.
pub struct ListPrinter {
    pub terms: Vocabulary,
    /// The residues that are used so often as to have a name.
    names: BTreeMap<Feature, Quantity>,
}

impl ListPrinter {
    pub fn new(terms: &Vocabulary, list: &DecisionList) -> ListPrinter {
        let mut uses: BTreeMap<Feature, usize> = BTreeMap::new();
        // Values that get listed, after `in` or as a table, name their feature only once.
        let is_listed = |clause: &&DecisionClause| {
            let is_equation = |literal: &Literal| literal.low == literal.high && !literal.negated;
            clause.label.amount.is_some_and(|it| it.as_constant().is_some())
                || clause.literals.iter().all(is_equation)
        };
        for literal in
            list.clauses.iter().filter(|it| !is_listed(it)).flat_map(|clause| &clause.literals)
        {
            *uses.entry(literal.feature).or_default() += 1;
        }
        uses.retain(|feature, count| {
            *count >= OFTEN && feature.modulus >= Some(LEAST_NAMED_MODULUS)
        });
        let mut printer = ListPrinter { terms: terms.clone(), names: BTreeMap::new() };
        if let [feature] = Vec::from_iter(uses.into_keys())[..] {
            let value = terms.feature(feature).with_text(wording::feature(terms, feature));
            let name = printer.terms.define("phase", value, "the place in the period");
            printer.names.insert(feature, name);
        }
        printer
    }

    fn feature(&self, feature: Feature) -> String {
        let name = self.names.get(&feature).map(|name| name.text().to_owned());
        name.unwrap_or_else(|| wording::feature(&self.terms, feature))
    }

    fn condition(&self, condition: &Condition, is_alone: bool) -> String {
        let word = |literal: &Literal| {
            wording::literal(
                &self.terms,
                literal,
                self.names.get(&literal.feature).map(Quantity::text),
            )
        };
        let mut parts: Vec<String> = condition.common.iter().map(word).collect();
        let is_value =
            |it: &Literal| it.low == it.high && !it.negated && it.feature.form.len() == 1;
        let mut choices = Vec::new();
        for same in condition.choices.chunk_by(|a, b| a.feature == b.feature) {
            let (values, others): (Vec<Literal>, Vec<_>) = same.iter().partition(|it| is_value(it));
            if values.len() < FEWEST_LISTED {
                choices.extend(same.iter().map(word));
                continue;
            }
            let values = Vec::from_iter(values.iter().filter_map(|literal| literal.low));
            choices.push(format!("{} in {values:?}", self.feature(same[0].feature)));
            choices.extend(others.iter().map(word));
        }
        match choices.len() {
            0 | 1 => parts.extend(choices),
            _ if parts.is_empty() && is_alone => parts.push(choices.join(" or ")),
            _ => parts.push(format!("({})", choices.join(" or "))),
        }
        parts.join(" and ")
    }

    /// Each claim and its condition. With `is_alone`, nothing more will be joined to a condition.
    pub fn claims<'s>(
        &self,
        list: &'s DecisionList,
        is_alone: bool,
    ) -> Vec<(&'s ClassLabel, String)> {
        let mut claims = Vec::new();
        for run in list.clauses.chunk_by(|a, b| a.label == b.label) {
            let label = &run[0].label;
            let conjunctions =
                run.iter().map(|clause| self.in_reading_order(&clause.literals)).collect();
            let room = WIDTH.saturating_sub(
                wording::label(&self.terms, label).len() + if is_alone { 4 } else { 16 },
            );
            let conditions = self.joined(conjunctions, room);
            claims.extend(
                conditions.iter().map(|condition| (label, self.condition(condition, is_alone))),
            );
        }
        claims
    }

    /// The definitions that the conditions of the list's claims are worded in.
    pub fn uses(&self, list: &DecisionList) -> BTreeSet<usize> {
        let literals =
            list.clauses.iter().flat_map(|clause| self.in_reading_order(&clause.literals));
        let value = |feature| {
            self.names.get(&feature).cloned().unwrap_or_else(|| self.terms.feature(feature))
        };
        literals.flat_map(|literal| value(literal.feature).uses).collect()
    }

    /// The lines of a decision list, each of which first requires the `guards`.
    fn section(&self, guards: &[&str], list: &DecisionList, used: &mut BTreeSet<usize>) -> String {
        used.extend(self.uses(list));
        used.extend(
            list.labels().flat_map(|label| label.amount).flat_map(|it| self.terms.amount(&it).uses),
        );
        let mut text = String::new();
        for (claim, condition) in self.lines(list, guards.is_empty()) {
            let parts = guards.iter().copied().chain([condition.as_str()]);
            let parts = Vec::from_iter(parts.filter(|part| !part.is_empty()));
            let _ = if !parts.is_empty() {
                writeln!(text, "{claim} if {}", parts.join(" and "))
            } else if text.is_empty() {
                writeln!(text, "{claim}")
            } else {
                writeln!(text, "{claim} otherwise")
            };
        }
        text
    }

    /// What each line claims, and its condition.
    fn lines(&self, list: &DecisionList, is_alone: bool) -> Vec<(String, String)> {
        let mut lines = Vec::new();
        let mut rest = &list.clauses[..];
        loop {
            let lookup =
                (0..rest.len()).find_map(|at| Some((at, ListedValues::at_start_of(&rest[at..])?)));
            let (plain, later) = rest.split_at(lookup.as_ref().map_or(rest.len(), |&(at, _)| at));
            let plain = DecisionList { clauses: plain.to_vec(), default: None };
            let claims = self.claims(&plain, is_alone).into_iter();
            lines.extend(
                claims.map(|(label, condition)| (wording::label(&self.terms, label), condition)),
            );
            let Some((_, lookup)) = lookup else { break };
            let guards =
                Condition { common: self.in_reading_order(lookup.guards), choices: Vec::new() };
            lines.push((
                lookup.claim(&self.feature(lookup.residue)),
                self.condition(&guards, is_alone),
            ));
            if lookup.guards.is_empty() {
                return lines;
            }
            rest = &later[lookup.clauses..];
        }
        lines
            .extend(list.default.map(|label| (wording::label(&self.terms, &label), String::new())));
        lines
    }

    /// With two bounds on one feature as an interval.
    fn in_reading_order(&self, literals: &[Literal]) -> Vec<Literal> {
        let mut literals = literals.to_vec();
        literals
            .sort_by_key(|literal| (literal.feature.form.len(), literal.feature, literal.negated));
        literals.dedup_by(|next, kept| {
            let joins = next.feature == kept.feature && !next.negated && !kept.negated;
            if joins {
                kept.low = kept.low.max(next.low);
                kept.high = kept.high.into_iter().chain(next.high).min();
            }
            joins
        });
        wording::tighten(&self.terms, &mut literals);
        literals.iter().map(|literal| wording::normalised(&self.terms, literal)).collect()
    }

    /// Joins conjunctions that differ in one literal, the largest family first.
    fn joined(&self, mut conjunctions: Vec<Vec<Literal>>, room: usize) -> Vec<Condition> {
        let mut conditions = Vec::new();
        loop {
            let mut families: BTreeMap<Vec<Literal>, Vec<(Literal, usize)>> = BTreeMap::new();
            for (index, conjunction) in conjunctions.iter().enumerate() {
                for odd in 0..conjunction.len() {
                    let mut common = conjunction.clone();
                    let odd = common.remove(odd);
                    families.entry(common).or_default().push((odd, index));
                }
            }
            let fitting = |(common, mut members): (Vec<Literal>, Vec<(Literal, usize)>)| {
                members.sort_by_key(|(odd, _)| (odd.feature.form.len(), *odd));
                let mut condition = Condition { common, choices: Vec::new() };
                let mut used = Vec::new();
                for (odd, index) in members {
                    condition.choices.push(odd);
                    if self.condition(&condition, true).len() > room {
                        condition.choices.pop();
                        break;
                    }
                    used.push(index);
                }
                (used.len() > 1).then_some((condition, used))
            };
            let families = families.into_iter().filter(|(_, members)| members.len() > 1);
            let Some((condition, used)) =
                families.filter_map(fitting).max_by_key(|(_, used)| used.len())
            else {
                break;
            };
            conjunctions = conjunctions
                .into_iter()
                .enumerate()
                .filter(|(index, _)| !used.contains(index))
                .map(|(_, conjunction)| conjunction)
                .collect();
            conditions.push(condition);
        }
        conditions.extend(
            conjunctions.into_iter().map(|common| Condition { common, choices: Vec::new() }),
        );
        conditions.sort_by_cached_key(|Condition { common, choices }| {
            [&common[..], &choices[..]].concat()
        });
        conditions
    }
}

/// The whole rule, which claims nothing outside the domain. The `general` decision list comes last.
pub fn rule_text(
    domain: &Domain,
    terms: &Vocabulary,
    cases: &[Case],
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
    let guard = guard.as_ref().map(Quantity::text);
    let unnamed = ListPrinter { terms, names: BTreeMap::new() };
    let mut claims = String::new();
    for Case { condition, list } in &cases {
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
    let needed = printer.terms.needed_by(used);
    let mut text = String::new();
    if domain.needs_both_turns() {
        text.push_str("turn both\n");
    }
    let column = needed
        .iter()
        .map(|one| one.to_string().len())
        .filter(|&length| length <= WIDTH / 2)
        .max()
        .unwrap_or(0);
    for one in &needed {
        let _ = match one.to_string() {
            code if code.len() <= column => writeln!(text, "{code:column$}  # {}", one.meaning),
            code => writeln!(text, "# {}: {}\n{code}", one.name, one.meaning),
        };
    }
    text + if needed.is_empty() { "" } else { "\n" } + &claims
}
