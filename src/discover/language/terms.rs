//! The vocabulary: the named quantities that a rule may be about.

use std::collections::BTreeSet;
use std::ops::Index;

use super::decision_list::{Feature, LinearForm, MOST_TERMS};
use super::expression::Expression;
use crate::formula::{Binary, Builder, Formula, Node, Scope, Unary, Var};

/// A `let`.
#[derive(Debug, Clone)]
pub struct LetDefinition {
    pub name: String,
    pub value: Expression,
    pub meaning: String,
}

impl std::fmt::Display for LetDefinition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "let {} = {}", self.name, self.value.formula)
    }
}

#[derive(Debug, Clone)]
pub struct NamedTerm {
    /// Its text needs no brackets: it is a name, an item of a list or a call.
    pub value: Expression,
    /// How much it burdens a reader.
    pub cost: f32,
    /// Terms that measure along one axis share this number, and mostly follow from each other.
    pub dimension: Option<usize>,
    /// Its least value, where that is known without looking.
    pub floor: Option<i32>,
    /// Whether it means anything in a sum with others, which an exclusive or seldom does.
    pub adds_up: bool,
}

#[derive(Debug, Clone)]
pub struct Vocabulary {
    /// The game's own names.
    scope: Scope,
    /// Each uses only those before it.
    pub definitions: Vec<LetDefinition>,
    pub terms: Vec<NamedTerm>,
    /// Features that are known to matter, since the definitions turn on them.
    pub landmarks: Vec<Feature>,
}

impl Index<usize> for Vocabulary {
    type Output = NamedTerm;
    fn index(&self, term: usize) -> &NamedTerm {
        &self.terms[term]
    }
}

impl Vocabulary {
    pub fn new(scope: Scope) -> Vocabulary {
        Vocabulary { scope, definitions: Vec::new(), terms: Vec::new(), landmarks: Vec::new() }
    }

    /// The same definitions, for other terms.
    pub fn without_terms(&self) -> Vocabulary {
        Vocabulary { definitions: self.definitions.clone(), ..Vocabulary::new(self.scope.clone()) }
    }

    /// Under the game's name for it.
    pub fn variable(&self, var: Var) -> Expression {
        Formula::var(var).printed(&self.scope).into()
    }

    pub fn add(
        &mut self,
        value: Expression,
        cost: f32,
        dimension: Option<usize>,
        floor: Option<i32>,
    ) {
        if self.terms.len() < MOST_TERMS && self.terms.iter().all(|term| term.value != value) {
            self.terms.push(NamedTerm { value, cost, dimension, floor, adds_up: true });
        }
    }

    /// The term that has this value, which is new unless one has it under any name.
    pub fn intern(&mut self, value: Expression, cost: f32, floor: Option<i32>) -> Option<usize> {
        if self.find(&value).is_none() {
            self.add(value.clone(), cost, None, floor);
        }
        self.find(&value)
    }

    /// The same, for a term that is not to be added to others if it is new.
    pub fn intern_apart(
        &mut self,
        value: Expression,
        cost: f32,
        floor: Option<i32>,
    ) -> Option<usize> {
        let known = self.terms.len();
        let term = self.intern(value, cost, floor)?;
        self.terms[term].adds_up &= term < known;
        Some(term)
    }

    pub fn add_landmark(&mut self, feature: Feature) {
        if !self.landmarks.contains(&feature) {
            self.landmarks.push(feature);
        }
    }

    /// A formula in the game's own names; `None` if those give its words another meaning.
    pub fn parse(&self, text: &str) -> Option<Expression> {
        Formula::read(text, &self.scope).ok().map(Expression::from)
    }

    /// With a text in the names that it was built from, unless it has one.
    pub fn worded(&self, mut value: Expression) -> Expression {
        if value.text().is_empty() {
            let used = value.uses.iter().map(|&index| &self.definitions[index]);
            let with = |scope: Scope, it: &LetDefinition| {
                scope.with_let(&it.name, it.value.formula.clone())
            };
            value.formula = value.formula.printed(&used.fold(self.scope.clone(), with));
        }
        value
    }

    /// Gives `value` under a name, which is `wanted` unless that is taken.
    pub fn define(&mut self, wanted: &str, value: Expression, meaning: &str) -> Expression {
        let value = self.worded(value);
        let mut name = wanted.to_owned();
        let clashes = |name: &str| {
            let is_other =
                |known: &LetDefinition| known.name == name && !known.value.is_same(&value);
            self.scope.is_taken(name) || self.definitions.iter().any(is_other)
        };
        while clashes(&name) {
            name.push('_');
        }
        let known = self.definitions.iter().position(|known| known.name == name);
        let index = known.unwrap_or(self.definitions.len());
        let named =
            Expression { formula: value.formula.clone().with_text(&name), uses: [index].into() };
        if known.is_none() {
            self.definitions.push(LetDefinition { name, value, meaning: meaning.to_owned() });
        }
        named
    }

    /// For a term that is spelt out and is 0 just where two numbers are equal, as `abs(a - b)` is:
    /// the texts of those.
    pub fn equated_by(&self, term: usize) -> Option<[String; 2]> {
        let value =
            Some(&self[term].value).filter(|it| it.uses.is_empty() && it.text().ends_with(')'))?;
        let mut builder = Builder::default();
        let mut id = builder.import(&value.formula);
        while let Node::Unary(Unary::Golden | Unary::Abs, inner) = builder.nodes()[id.index()] {
            id = inner;
        }
        let Node::Binary(Binary::Subtract, left, right) = builder.nodes()[id.index()] else {
            return None;
        };
        Some([left, right].map(|side| builder.formula(side, "").print(&self.scope)))
    }

    pub fn is_turn(&self, term: usize) -> bool {
        self[term].value.formula.nodes() == [Node::Var(Var::Turn)]
    }

    /// The term that has this value.
    pub fn find(&self, value: &Expression) -> Option<usize> {
        self.terms.iter().position(|term| term.value.is_same(value))
    }

    /// A feature of `other` terms, if those that it needs are here too.
    pub fn translated(&self, feature: Feature, other: &Vocabulary) -> Option<Feature> {
        let own = |(term, times): (usize, i32)| Some((self.find(&other[term].value)?, times));
        let form = LinearForm::sum(feature.form.parts().map(own).collect::<Option<Vec<_>>>()?)?;
        let is_reversed = form.parts().next()?.1 < 0;
        Some(Feature { form: if is_reversed { form.negated() } else { form }, ..feature })
    }

    /// Every term but the turn.
    pub fn numbers(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.terms.len()).filter(|&term| !self.is_turn(term))
    }

    /// The definitions that are `used`, and those that they need, in order.
    pub fn needed_by(&self, mut used: BTreeSet<usize>) -> Vec<&LetDefinition> {
        for (index, definition) in self.definitions.iter().enumerate().rev() {
            if used.contains(&index) {
                used.extend(&definition.value.uses);
            }
        }
        used.into_iter().map(|index| &self.definitions[index]).collect()
    }

    /// By term.
    pub fn formulas(&self) -> Vec<Formula> {
        self.terms.iter().map(|term| term.value.formula.clone()).collect()
    }
}
