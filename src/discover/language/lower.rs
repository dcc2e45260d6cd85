//! The parts of a decision list as formulas.

use super::decision_list::{AmountFormula, Division, Feature, LinearForm, Literal};
use super::expression::Expression;
use super::terms::Vocabulary;
use crate::formula::{Binary, Unary};

impl Vocabulary {
    pub fn sum(&self, form: LinearForm) -> Expression {
        let parts = form.parts().map(|(term, times)| self[term].value.scaled(times));
        Expression::fold(Binary::Add, parts, 0)
    }

    /// `(form + shift) % modulus`
    pub fn residue(&self, form: LinearForm, shift: i32, modulus: i32) -> Expression {
        self.sum(form).shifted(shift).binary(Binary::Modulo, &Expression::number(modulus))
    }

    pub fn feature(&self, Feature { form, modulus, .. }: Feature) -> Expression {
        modulus.map_or_else(|| self.sum(form), |modulus| self.residue(form, 0, modulus))
    }

    pub fn condition(&self, literals: &[Literal]) -> Expression {
        let holds = |&Literal { feature, low, high, negated }: &Literal| {
            let value = self.feature(feature);
            let low = low.map(|low| Expression::number(low).binary(Binary::LessOrEqual, &value));
            let high =
                high.map(|high| value.binary(Binary::LessOrEqual, &Expression::number(high)));
            let within = Expression::fold(Binary::And, low.into_iter().chain(high), 1);
            if negated { within.unary(Unary::Not) } else { within }
        };
        Expression::fold(Binary::And, literals.iter().map(holds), 1)
    }

    pub fn amount(&self, amount: &AmountFormula) -> Expression {
        let dividend = self.sum(amount.form).shifted(amount.shift);
        let result = match (amount.division, amount.divisor) {
            (Division::Quotient, 1) => dividend,
            (Division::Quotient, by) => dividend.binary(Binary::Divide, &Expression::number(by)),
            (Division::Remainder, by) => dividend.binary(Binary::Modulo, &Expression::number(by)),
        };
        result.scaled(amount.scale).shifted(amount.offset)
    }
}
