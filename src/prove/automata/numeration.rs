//! Numbers as strings of digits.

use super::dfa::Letter;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Numeration {
    Binary,
    /// The digits are worth 1, 2, 3, 5, 8, ..., and no two ones stand side by side.
    Zeckendorf,
}

impl Numeration {
    /// The worth of each place, from the lowest, for as long as that fits.
    fn weights(self) -> impl Iterator<Item = i128> {
        let next = move |&(before, weight): &(i128, i128)| {
            Some((
                weight,
                weight.checked_add(if self == Numeration::Binary { weight } else { before })?,
            ))
        };
        std::iter::successors(Some((1, 1)), next).map(|(_, weight)| weight)
    }

    /// The sign, and then the digits from the most significant.
    pub fn spell(self, number: i128) -> Vec<bool> {
        let mut rest = if number < 0 { !number } else { number };
        let weights = Vec::from_iter(self.weights().take_while(|&weight| weight <= rest));
        let digits = weights.into_iter().rev().map(|weight| {
            let is_set = weight <= rest;
            rest -= if is_set { weight } else { 0 };
            is_set
        });
        [number < 0].into_iter().chain(digits).collect()
    }

    /// The number on the `at`th track of a word; `None` if it is too large.
    pub fn read(self, word: &[Letter], at: usize) -> Option<i128> {
        let (signs, digits) = word.split_first()?;
        let mut weights = self.weights();
        let mut magnitude: i128 = 0;
        for letter in digits.iter().rev() {
            let weight = weights.next();
            if letter >> at & 1 == 1 {
                magnitude = magnitude.checked_add(weight?)?;
            }
        }
        Some(if signs >> at & 1 == 1 { !magnitude } else { magnitude })
    }
}
