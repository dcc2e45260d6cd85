//! The lines of one decision list, with like clauses joined.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::lookup::ListedValues;
use super::wording;
use crate::discover::language::{
    ClassLabel, DecisionClause, DecisionList, Expression, Feature, Literal, Vocabulary,
};

/// Lines are joined only while they stay this narrow.
pub const WIDTH: usize = 100;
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

pub struct ListPrinter {
    pub terms: Vocabulary,
    /// The residues that are used so often as to have a name.
    names: BTreeMap<Feature, Expression>,
}

impl ListPrinter {
    pub fn without_names(terms: Vocabulary) -> ListPrinter {
        ListPrinter { terms, names: BTreeMap::new() }
    }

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
        let mut printer = ListPrinter::without_names(terms.clone());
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
                self.names.get(&literal.feature).map(Expression::text),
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
    pub(super) fn section(
        &self,
        guards: &[&str],
        list: &DecisionList,
        used: &mut BTreeSet<usize>,
    ) -> String {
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
