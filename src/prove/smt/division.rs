//! Quotients and remainders by a constant.

use super::store::TermStore;
use super::term::{Int, LinearSum, SmtTerm};

impl TermStore {
    /// The quotient, rounded down, and the remainder, which has the sign of the non-zero divisor.
    ///
    /// All of `x + 1`, `x + 2` and `-x` are divided through the one term `x % divisor`, since
    /// solvers are slow to relate several remainders.
    pub fn divide(&self, a: Int, divisor: i128) -> (Int, Int) {
        if divisor < 0 {
            let (quotient, remainder) = self.divide(self.times(a, -1), -divisor);
            return (quotient, self.times(remainder, -1));
        }
        // a = divisor * whole + sign * core + offset
        let LinearSum { constant, parts } = self.as_sum(a);
        let (exact, rest): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|(_, factor)| factor % divisor == 0);
        let exact = exact.into_iter().map(|(part, factor)| (part, factor / divisor));
        let whole = self.sum(exact, constant.div_euclid(divisor));
        let offset = constant.rem_euclid(divisor);
        let Some(sign) = rest.first().map(|(_, factor)| factor.signum()) else {
            return (whole, self.constant(offset));
        };
        let core = self.times(self.sum(rest, 0), sign);
        let (quotient, remainder) = self.division(core, divisor);
        // This is at most one divisor out of range, on the side of `sign`.
        let left = self.sum([(remainder, sign)], offset);
        let carries = match sign {
            1 => self.at_most(self.constant(divisor), left),
            _ => self.less(left, self.constant(0)),
        };
        let quotient = self.sum([(whole, 1), (quotient, sign)], 0);
        (
            self.choose(carries, self.plus(quotient, sign), quotient),
            self.choose(carries, self.plus(left, -sign * divisor), left),
        )
    }

    /// The quotient and the remainder by a divisor above 1, as terms of their own.
    pub(super) fn division(&self, a: Int, divisor: i128) -> (Int, Int) {
        let [quotient, remainder] = [SmtTerm::Quotient(a, divisor), SmtTerm::Remainder(a, divisor)];
        (Int(self.intern(quotient)), Int(self.intern(remainder)))
    }
}
