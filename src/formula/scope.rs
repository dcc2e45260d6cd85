//! The names that a formula may use.

use super::Var;

pub(super) const CONSTANTS: [(&str, i64); 5] =
    [("true", 1), ("false", 0), ("Alice", 0), ("Bob", 1), ("Draw", 2)];
pub(super) const FUNCTIONS: [&str; 5] = ["abs", "min", "max", "gcd", "isqrt"];
pub(super) const KEYWORDS: [&str; 7] = ["and", "or", "not", "if", "in", "otherwise", "let"];

/// Whether the language itself gives `name` a meaning.
pub fn is_reserved(name: &str) -> bool {
    CONSTANTS.iter().any(|&(constant, _)| constant == name)
        || FUNCTIONS.contains(&name)
        || KEYWORDS.contains(&name)
}

/// Names and the variables that they stand for.
#[derive(Debug, Clone, Default)]
pub struct Scope {
    names: Vec<(String, Var)>,
    withheld: Vec<(String, String)>,
}

impl Scope {
    pub fn with(mut self, name: impl Into<String>, var: Var) -> Self {
        self.names.push((name.into(), var));
        self
    }

    /// Takes a name away, with the message for whoever uses it.
    pub fn without(mut self, name: &str, why: impl Into<String>) -> Self {
        self.names.retain(|(known, _)| known != name);
        self.withheld.push((name.to_owned(), why.into()));
        self
    }

    pub fn var(&self, name: &str) -> Option<Var> {
        self.names.iter().find(|(known, _)| known == name).map(|&(_, var)| var)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|(name, _)| name.as_str())
    }

    pub(super) fn why_withheld(&self, name: &str) -> Option<&str> {
        self.withheld.iter().find(|(known, _)| known == name).map(|(_, why)| why.as_str())
    }
}
