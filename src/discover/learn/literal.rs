//! One literal, as the learner holds it.

use super::examples::FAR;
use crate::discover::language::{Feature, Literal, number_cost};

/// The least that a literal costs apart from its feature, and what each shape adds.
pub const LITERAL_COST: f32 = 1.5;
const EQUATION_COST: f32 = 0.1;
const ONE_SIDED_RESIDUE_COST: f32 = 0.4;
const ABS_COST: f32 = 0.7;
const INTERVAL_COST: f32 = 1.2;
const NEGATED_EQUATION_COST: f32 = 0.4;
const NEGATED_INTERVAL_COST: f32 = 1.5;
/// For each residue that there is to choose from, and for naming one other than 0.
const RESIDUE_COST: f32 = 0.3;

/// A [`Literal`] in bytes. A bound of [`FAR`] either way is no bound.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ByteLiteral {
    pub feature: Feature,
    pub low: i8,
    pub high: i8,
    pub negated: bool,
}

impl ByteLiteral {
    pub fn passes(self, value: i8) -> bool {
        (self.low..=self.high).contains(&value) != self.negated
    }

    /// What it costs apart from its feature.
    pub fn own_cost(self) -> f32 {
        let is_residue = self.feature.modulus.is_some();
        // The more residues there are, the easier it is to pick some by chance.
        let choice =
            self.feature.modulus.map_or(0.0, |modulus| RESIDUE_COST * (modulus.min(10) - 2) as f32);
        let bound = |bound: i8| {
            if bound.abs() == FAR {
                0.0
            } else if is_residue {
                RESIDUE_COST * f32::from(bound != 0)
            } else {
                number_cost(self.feature.origin + i32::from(bound))
            }
        };
        let shape = match (self.low, self.high) {
            (low, high) if low == high => bound(low) + EQUATION_COST,
            (low, high) if low == -FAR || high == FAR => {
                bound(low) + bound(high) + ONE_SIDED_RESIDUE_COST * f32::from(is_residue)
            }
            (low, high) if low == -high && self.feature.origin == 0 => bound(high) + ABS_COST,
            (low, high) => bound(low) + bound(high) + INTERVAL_COST,
        };
        let negation =
            if self.low == self.high { NEGATED_EQUATION_COST } else { NEGATED_INTERVAL_COST };
        LITERAL_COST + choice + shape + f32::from(self.negated) * negation
    }

    pub fn literal(self) -> Literal {
        let ByteLiteral { feature, low, high, negated } = self;
        let bound = |bound: i8| (bound.abs() != FAR).then_some(feature.origin + i32::from(bound));
        let feature = Feature { origin: 0, ..feature };
        Literal { feature, low: bound(low), high: bound(high), negated }
    }
}
