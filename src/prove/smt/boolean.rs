//! The terms that are truth values: comparisons, connectives and the quantifier.

use super::store::TermStore;
use super::term::{Bool, Int, SmtTerm};

impl TermStore {
    pub fn at_most(&self, a: Int, b: Int) -> Bool {
        let excess = self.subtract(b, a);
        match self.bounds(excess) {
            Some((0.., _)) => Bool::TRUE,
            Some((_, ..0)) => Bool::FALSE,
            _ => Bool(self.intern(SmtTerm::NonNegative(excess))),
        }
    }

    pub fn less(&self, a: Int, b: Int) -> Bool {
        self.not(self.at_most(b, a))
    }

    pub fn equal(&self, a: Int, b: Int) -> Bool {
        let difference = self.subtract(a, b);
        match self.bounds(difference) {
            Some((0, 0)) => Bool::TRUE,
            Some((1.., _) | (_, ..0)) => Bool::FALSE,
            _ => Bool(self.intern(SmtTerm::Zero(difference))),
        }
    }

    pub fn not(&self, a: Bool) -> Bool {
        if let SmtTerm::Not(negated) = self.list.borrow()[a.0] {
            return negated;
        }
        Bool(self.intern(SmtTerm::Not(a)))
    }

    /// Takes nothing more from `conditions` after one that is plainly false.
    pub fn all(&self, conditions: impl IntoIterator<Item = Bool>) -> Bool {
        let mut all = Vec::new();
        for condition in conditions {
            if condition == Bool::FALSE || !self.spend(1) {
                return Bool::FALSE;
            }
            if condition != Bool::TRUE {
                all.push(condition);
            }
        }
        all.sort();
        all.dedup();
        if let [only] = all[..] { only } else { Bool(self.intern(SmtTerm::All(all))) }
    }

    pub fn any(&self, conditions: impl IntoIterator<Item = Bool>) -> Bool {
        self.not(self.all(conditions.into_iter().map(|condition| self.not(condition))))
    }

    /// `a and b`, without building `b` if `a` is plainly false.
    pub fn and_then(&self, a: Bool, b: impl FnOnce() -> Bool) -> Bool {
        self.all([a].into_iter().chain(std::iter::once_with(b)))
    }

    /// `a or b`, without building `b` if `a` is plainly true.
    pub fn or_else(&self, a: Bool, b: impl FnOnce() -> Bool) -> Bool {
        self.any([a].into_iter().chain(std::iter::once_with(b)))
    }

    pub fn either(&self, condition: Bool, then: Bool, otherwise: Bool) -> Bool {
        match (then, otherwise) {
            _ if then == otherwise => then,
            (Bool::TRUE, _) => self.any([condition, otherwise]),
            (_, Bool::TRUE) => self.any([self.not(condition), then]),
            _ => {
                self.any([self.all([condition, then]), self.all([self.not(condition), otherwise])])
            }
        }
    }

    /// Whether `holds` for some integer.
    pub fn exists(&self, holds: impl FnOnce(Int) -> Bool) -> Bool {
        let level = self.nesting.get();
        if level >= u128::BITS {
            self.unsupported("the moves have too many loops within each other");
            return Bool::FALSE;
        }
        self.nesting.set(level + 1);
        let body = holds(Int(self.intern(SmtTerm::BoundVariable(level))));
        self.nesting.set(level);
        self.quantified(level, body)
    }

    pub(super) fn quantified(&self, level: u32, body: Bool) -> Bool {
        match body {
            Bool::TRUE | Bool::FALSE => body,
            _ => Bool(self.intern(SmtTerm::Exists(level, body))),
        }
    }
}
