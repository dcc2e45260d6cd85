//! A rule as the search sees it: lines of simple comparisons, read from the top.

use crate::game::Verdict;

/// A sum of terms, as each term's index and its coefficient.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Form(pub Vec<(usize, i32)>);

impl Form {
    pub fn of(term: usize) -> Form {
        Form(vec![(term, 1)])
    }

    pub fn terms(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.iter().map(|&(term, _)| term)
    }

    pub fn negated(&self) -> Form {
        Form(self.0.iter().map(|&(term, times)| (term, -times)).collect())
    }
}

/// A number that a rule can compare: a form, or its residue.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Feature {
    pub form: Form,
    pub modulus: Option<i32>,
}

/// A feature lies between two bounds, which are inclusive; or, if `negated`, it does not.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal {
    pub feature: Feature,
    pub low: Option<i32>,
    pub high: Option<i32>,
    pub negated: bool,
}

impl Literal {
    /// Where the feature's form has this value.
    pub fn holds(&self, form: i32) -> bool {
        let value = self.feature.modulus.map_or(form, |modulus| form.rem_euclid(modulus));
        let bounds = self.low.unwrap_or(i32::MIN)..=self.high.unwrap_or(i32::MAX);
        bounds.contains(&value) != self.negated
    }
}

/// `scale * ((form + shift) / divisor) + offset`
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Count {
    pub form: Form,
    pub shift: i32,
    pub divisor: i32,
    pub scale: i32,
    pub offset: i32,
}

impl Count {
    /// Where the form has this value.
    pub fn at(&self, form: i32) -> i32 {
        self.scale * (form + self.shift).div_euclid(self.divisor) + self.offset
    }
}

/// What a line claims.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Label {
    pub winner: Verdict,
    pub depth: Option<Count>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Line {
    pub label: Label,
    pub literals: Vec<Literal>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sketch {
    pub lines: Vec<Line>,
    /// `None` for lemmas, which leave positions unclaimed.
    pub otherwise: Option<Label>,
}
