//! Where one feature alone needs `let`s, and those are mere sums, the rule does without them. The
//! feature is spelt in the game's own variables, where much may cancel: `(yc - yb + ya) % 2` is the
//! parity of their sum.

use std::collections::{BTreeMap, BTreeSet};

use super::wording;
use crate::discover::language::{DecisionList, Feature, LinearForm, Literal, Vocabulary};
use crate::formula::{Binary, Formula, Node, NodeId, Var};

const MOST_PARTS: usize = 3;

/// Each variable's coefficient, with `None` for the constant.
type Sum = BTreeMap<Option<Var>, i32>;

pub fn spell_out(terms: &mut Vocabulary, lists: Vec<&mut DecisionList>) {
    let needs_let = |form: LinearForm| form.terms().any(|term| !terms[term].value.uses.is_empty());
    let amounts = lists.iter().flat_map(|list| list.labels()).filter_map(|label| label.amount);
    if amounts.map(|amount| amount.form).any(needs_let) {
        return;
    }
    let literals =
        lists.into_iter().flat_map(|list| &mut list.clauses).flat_map(|it| &mut it.literals);
    let named = Vec::from_iter(literals.filter(|literal| needs_let(literal.feature.form)));
    let features = BTreeSet::from_iter(named.iter().map(|literal| literal.feature));
    let [feature] = Vec::from_iter(features)[..] else { return };
    let Some((form, constant)) = expanded(terms, feature) else { return };
    let respelt = named.iter().map(|it| respelt(&wording::normalised(terms, it), form, constant));
    if let Some(respelt) = respelt.collect::<Option<Vec<_>>>() {
        named.into_iter().zip(respelt).for_each(|(old, new)| *old = new);
    }
}

/// The feature's form as one of variables and a constant.
fn expanded(terms: &mut Vocabulary, feature: Feature) -> Option<(LinearForm, i32)> {
    let mut whole = Sum::new();
    for (term, times) in feature.form.parts() {
        for (var, own) in as_sum(&terms[term].value.formula)? {
            *whole.entry(var).or_default() += times * own;
        }
    }
    let constant = whole.remove(&None).unwrap_or(0);
    let mut parts = Vec::new();
    for (var, times) in whole {
        parts.push((terms.intern(terms.variable(var?), 0.0, None)?, times));
    }
    let form = LinearForm::sum(parts)?.reduced(feature.modulus)?;
    (1..=MOST_PARTS).contains(&form.len()).then_some((form, constant))
}

/// The same literal, whose form is `form + constant`. A range of residues would not stay one.
fn respelt(literal: &Literal, form: LinearForm, constant: i32) -> Option<Literal> {
    let mut bounds = [literal.low, literal.high].map(|bound| bound.map(|bound| bound - constant));
    let mut feature = Feature { form, ..literal.feature };
    if form.parts().all(|(_, times)| times < 0) {
        feature.form = form.negated();
        bounds = [bounds[1], bounds[0]].map(|bound| bound.map(|bound| -bound));
    }
    if feature.modulus.is_some() {
        bounds = [Some(feature.of(bounds[0].filter(|_| bounds[0] == bounds[1])?)); 2];
    }
    Some(Literal { feature, low: bounds[0], high: bounds[1], negated: literal.negated })
}

fn as_sum(formula: &Formula) -> Option<Sum> {
    let mut sums: Vec<Sum> = Vec::new();
    for &node in formula.nodes() {
        let joined = |left: NodeId, right: NodeId, sign: i32| {
            let mut sum = sums[left.index()].clone();
            sums[right.index()]
                .iter()
                .for_each(|(&var, times)| *sum.entry(var).or_default() += sign * times);
            sum
        };
        sums.push(match node {
            Node::Const(value) => [(None, i16::try_from(value).ok()?.into())].into(),
            Node::Var(var) => [(Some(var), 1)].into(),
            Node::Binary(Binary::Add, left, right) => joined(left, right, 1),
            Node::Binary(Binary::Subtract, left, right) => joined(left, right, -1),
            _ => return None,
        });
    }
    sums.pop()
}
