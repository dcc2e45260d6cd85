//! Looks into a circuit, and copies parts of it with changes.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::gates::Gate;
use super::{Circuit, Wire, WireSum};
use crate::formula::Binary;

impl Circuit {
    /// The wires that these need, themselves included, each after its operands.
    pub(super) fn cone(&self, roots: &[Wire]) -> Vec<Wire> {
        let mut needed = BTreeSet::new();
        let mut pending = roots.to_vec();
        while let Some(wire) = pending.pop() {
            if needed.insert(wire) {
                pending.extend(self.gate(wire).operands());
            }
        }
        needed.into_iter().collect()
    }

    /// The wire with other wires in place of some inputs.
    pub fn substitute(&self, wire: Wire, replacements: &[(Wire, Wire)]) -> Wire {
        self.rewrite(wire, |old| {
            replacements
                .iter()
                .find(|it| it.0 == old && self.as_constant(old).is_none())
                .map(|it| it.1)
        })
    }

    /// `condition and wire`, with the inequalities in `wire` that `condition` decides folded away.
    pub fn and_then(&self, condition: Wire, wire: Wire) -> Wire {
        let facts = self.facts(condition);
        let decide = |old| {
            let slack = self.slack(old)?;
            facts.iter().find_map(|fact| {
                let range = |sign| Some(self.range_of_sum(&slack.clone().plus(sign, fact)?));
                let holds = (range(-1)?.low >= 0).then_some(Wire::ONE);
                holds.or((range(1)?.high < 0).then_some(Wire::ZERO))
            })
        };
        self.and(condition, self.rewrite(wire, decide))
    }

    /// For an inequality: what is negative just where it fails.
    fn slack(&self, wire: Wire) -> Option<WireSum> {
        match self.gate(wire) {
            Gate::Binary(Binary::Less, a, b) => self.combined([(b, 1), (a, -1), (Wire::ONE, -1)]),
            Gate::Binary(Binary::LessOrEqual, a, b) => self.combined([(b, 1), (a, -1)]),
            _ => None,
        }
    }

    /// Some sums that are not negative wherever the condition holds.
    fn facts(&self, condition: Wire) -> Vec<WireSum> {
        const MOST_FACTS: usize = 16;
        const MOST_CONJUNCTS: usize = 64;
        let mut conjuncts = vec![condition];
        let mut slacks = Vec::new();
        for _ in 0..MOST_CONJUNCTS {
            let Some(conjunct) = conjuncts.pop() else { break };
            match self.gate(conjunct) {
                Gate::Binary(Binary::And, a, b) => conjuncts.extend([a, b]),
                _ => slacks.extend(self.slack(conjunct)),
            }
        }
        let mut facts = Vec::new();
        while let Some(slack) = slacks.pop().filter(|_| facts.len() < MOST_FACTS) {
            if let [(wire, 1)] = slack.terms[..]
                && let Gate::Binary(Binary::Min, a, b) = self.gate(wire)
            {
                let with_constant = |it| self.combined([(it, 1), (Wire::ONE, slack.constant)]);
                slacks.extend([a, b].into_iter().filter_map(with_constant));
            }
            facts.push(slack);
        }
        facts
    }

    /// Copies the wire's gates, but for those to which `replace` gives a wire.
    fn rewrite(&self, wire: Wire, replace: impl Fn(Wire) -> Option<Wire>) -> Wire {
        let mut copies: FxHashMap<Wire, Wire> = FxHashMap::default();
        for old in self.cone(&[wire]) {
            let new = |wire| copies[&wire];
            let copy = replace(old).unwrap_or_else(|| match self.gate(old) {
                gate if gate.operands().into_iter().all(|it| new(it) == it) => old,
                Gate::Input(..) => old,
                Gate::Sum(WireSum { terms, constant }) => {
                    let terms = terms.into_iter().map(|(wire, factor)| (new(wire), factor));
                    self.sum(terms.chain([(Wire::ONE, constant)]))
                }
                Gate::Unary(op, a) => self.unary(op, new(a)),
                Gate::Binary(op, a, b) => self.binary(op, new(a), new(b)),
                Gate::Select(a, b, c) => self.select(new(a), new(b), new(c)),
                Gate::Lookup(table, index) => self.lookup(&table, new(index)),
            });
            copies.insert(old, copy);
        }
        copies[&wire]
    }

    /// A bound on the wire's degree as a polynomial in an input, with 2 for anything past linear.
    pub fn degree(&self, wire: Wire, input: Wire) -> u8 {
        let mut degrees: FxHashMap<Wire, u8> = FxHashMap::default();
        for each in self.cone(&[wire]) {
            let gate = self.gate(each);
            let of_operands = gate.operands().into_iter().map(|it| degrees[&it]);
            let degree = match gate {
                Gate::Input(..) => u8::from(each == input),
                Gate::Sum(_) => of_operands.max().unwrap_or(0),
                Gate::Binary(Binary::Multiply, ..) => of_operands.sum(),
                _ => 2 * of_operands.max().unwrap_or(0),
            };
            degrees.insert(each, degree.min(2));
        }
        degrees[&wire]
    }
}
