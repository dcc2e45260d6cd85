//! Decision lists: the first clause whose literals all hold gives the label. This is a rule as the
//! search sees it.

use crate::game::Winner;

/// The most terms that a search may know, and that one form may have.
pub const MOST_TERMS: usize = 256;
const MOST_PARTS: usize = 4;

/// A sum of terms: each term's index, ascending, and its coefficient, which is 0 after the last.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LinearForm([(u8, i8); MOST_PARTS]);

impl LinearForm {
    pub fn of(term: usize) -> LinearForm {
        LinearForm([(term as u8, 1), (0, 0), (0, 0), (0, 0)])
    }

    /// From terms in any order, perhaps repeated. `None` if the sum is too much for a form.
    pub fn sum(parts: impl IntoIterator<Item = (usize, i32)>) -> Option<LinearForm> {
        let mut parts = Vec::from_iter(parts);
        parts.sort_unstable();
        let total = |run: &[(usize, i32)]| (run[0].0, run.iter().map(|part| part.1).sum::<i32>());
        let totals = parts.chunk_by(|a, b| a.0 == b.0).map(total).filter(|&(_, times)| times != 0);
        let mut form = LinearForm::default();
        for (at, (term, times)) in totals.enumerate() {
            *form.0.get_mut(at)? = (term.try_into().ok()?, times.try_into().ok()?);
        }
        Some(form)
    }

    /// Each term and its coefficient.
    pub fn parts(self) -> impl Iterator<Item = (usize, i32)> + Clone {
        let used = self.0.into_iter().take_while(|&(_, times)| times != 0);
        used.map(|(term, times)| (term.into(), times.into()))
    }

    pub fn terms(self) -> impl Iterator<Item = usize> {
        self.parts().map(|(term, _)| term)
    }

    pub fn len(self) -> usize {
        self.parts().count()
    }

    /// With each coefficient as near to 0 as the modulus, if there is one, allows.
    pub fn reduced(self, modulus: Option<i32>) -> Option<LinearForm> {
        let Some(modulus) = modulus else { return Some(self) };
        let below = (modulus - 1) / 2;
        let nearest = |times: i32| (times + below).rem_euclid(modulus) - below;
        LinearForm::sum(self.parts().map(|(term, times)| (term, nearest(times))))
    }

    pub fn negated(self) -> LinearForm {
        LinearForm(self.0.map(|(term, times)| (term, -times)))
    }
}

/// A number that a rule can compare: a form, or its residue.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Feature {
    pub form: LinearForm,
    pub modulus: Option<i32>,
    /// Taken from a form that has no modulus. The learner holds features in bytes, and this lets
    /// it look at any stretch of a form's values. A [`Literal`] has its bounds moved instead.
    pub origin: i32,
}

impl Feature {
    pub fn plain(form: LinearForm) -> Feature {
        Feature { form, modulus: None, origin: 0 }
    }

    pub fn residue(form: LinearForm, modulus: i32) -> Feature {
        Feature { form, modulus: Some(modulus), origin: 0 }
    }

    /// Roughly how hard it is to take in. A residue of a sum is the harder, the more there are.
    pub fn weight(self) -> i32 {
        let residues =
            self.modulus.filter(|_| self.form.len() > 1).map_or(1, |modulus| modulus / 2);
        residues * self.form.parts().map(|(_, times)| times.abs()).sum::<i32>()
    }

    /// Where its form has this value.
    pub fn of(self, form: i32) -> i32 {
        self.modulus.map_or(form - self.origin, |modulus| form.rem_euclid(modulus))
    }
}

/// A feature lies between two bounds, which are inclusive; or, if `negated`, it does not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal {
    pub feature: Feature,
    pub low: Option<i32>,
    pub high: Option<i32>,
    pub negated: bool,
}

impl Literal {
    /// Where the feature's form has this value.
    pub fn holds(&self, form: i32) -> bool {
        let bounds = self.low.unwrap_or(i32::MIN)..=self.high.unwrap_or(i32::MAX);
        bounds.contains(&self.feature.of(form)) != self.negated
    }
}

/// Which result of a division is meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Division {
    Quotient,
    Remainder,
}

/// A depth, a Grundy value or a score: `scale * ((form + shift) / divisor) + offset`, or the same
/// with `%`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct AmountFormula {
    pub form: LinearForm,
    pub shift: i32,
    pub division: Division,
    pub divisor: i32,
    pub scale: i32,
    pub offset: i32,
}

impl AmountFormula {
    pub fn constant(offset: i32) -> AmountFormula {
        let form = LinearForm::default();
        AmountFormula { form, shift: 0, division: Division::Quotient, divisor: 1, scale: 1, offset }
    }

    pub fn as_constant(&self) -> Option<i32> {
        (*self == AmountFormula::constant(self.offset)).then_some(self.offset)
    }

    /// Where the form has this value.
    pub fn at(&self, form: i32) -> i32 {
        let result = match self.division {
            Division::Quotient => (form + self.shift).div_euclid(self.divisor),
            Division::Remainder => (form + self.shift).rem_euclid(self.divisor),
        };
        self.scale.wrapping_mul(result).wrapping_add(self.offset)
    }
}

/// The word that a claim starts with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Head {
    /// Its amount is the depth.
    Winner(Winner),
    Grundy,
    Score,
}

/// What a clause claims.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ClassLabel {
    pub head: Head,
    pub amount: Option<AmountFormula>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DecisionClause {
    pub label: ClassLabel,
    pub literals: Vec<Literal>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DecisionList {
    pub clauses: Vec<DecisionClause>,
    /// `None` if positions are left unclaimed, or to the clauses of another decision list.
    pub default: Option<ClassLabel>,
}

impl DecisionList {
    pub fn literals(&self) -> impl Iterator<Item = &Literal> {
        self.clauses.iter().flat_map(|clause| &clause.literals)
    }

    pub fn labels(&self) -> impl Iterator<Item = &ClassLabel> {
        self.clauses.iter().map(|clause| &clause.label).chain(&self.default)
    }

    /// With `later` for whatever this leaves.
    pub fn then(&self, later: &DecisionList) -> DecisionList {
        match self.default {
            Some(_) => self.clone(),
            None => {
                DecisionList { clauses: [&self.clauses[..], &later.clauses].concat(), ..*later }
            }
        }
    }
}
