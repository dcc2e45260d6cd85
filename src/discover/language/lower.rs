//! The parts of a decision list as formulas.

use super::list::{AmountFormula, Division, Feature, LinearForm, Literal};
use super::quantity::Quantity;
use super::terms::Vocabulary;
use crate::formula::{Binary, Unary};

impl Vocabulary {
    pub fn sum(&self, form: LinearForm) -> Quantity {
        let parts = form.parts().map(|(term, times)| self[term].value.scaled(times));
        Quantity::fold(Binary::Add, parts, 0)
    }

    /// `(form + shift) % modulus`
    pub fn residue(&self, form: LinearForm, shift: i32, modulus: i32) -> Quantity {
        self.sum(form).shifted(shift).binary(Binary::Modulo, &Quantity::number(modulus))
    }

    pub fn feature(&self, Feature { form, modulus, .. }: Feature) -> Quantity {
        modulus.map_or_else(|| self.sum(form), |modulus| self.residue(form, 0, modulus))
    }

    pub fn condition(&self, literals: &[Literal]) -> Quantity {
        let holds = |&Literal { feature, low, high, negated }: &Literal| {
            let value = self.feature(feature);
            let low = low.map(|low| Quantity::number(low).binary(Binary::LessOrEqual, &value));
            let high = high.map(|high| value.binary(Binary::LessOrEqual, &Quantity::number(high)));
            let within = Quantity::fold(Binary::And, low.into_iter().chain(high), 1);
            if negated { within.unary(Unary::Not) } else { within }
        };
        Quantity::fold(Binary::And, literals.iter().map(holds), 1)
    }

    pub fn amount(&self, amount: &AmountFormula) -> Quantity {
        let dividend = self.sum(amount.form).shifted(amount.shift);
        let result = match (amount.division, amount.divisor) {
            (Division::Quotient, 1) => dividend,
            (Division::Quotient, by) => dividend.binary(Binary::Divide, &Quantity::number(by)),
            (Division::Remainder, by) => dividend.binary(Binary::Modulo, &Quantity::number(by)),
        };
        result.scaled(amount.scale).shifted(amount.offset)
    }
}
