//! The names that a formula may use.

use std::sync::Arc;

use super::{Formula, ListNode, Local, Node, Var};

pub(super) const CONSTANTS: [(&str, i64); 5] =
    [("true", 1), ("false", 0), ("Alice", 0), ("Bob", 1), ("Draw", 2)];
/// A game or a rule may give these names, and those of all other functions, a meaning of its own.
pub(super) const SOFT_CONSTANTS: [(&str, i64); 1] = [("Unknown", 3)];
pub(super) const RESERVED_FUNCTIONS: [&str; 5] = ["abs", "min", "max", "gcd", "isqrt"];
pub(super) const KEYWORDS: [&str; 7] = ["and", "or", "not", "if", "in", "otherwise", "let"];

/// Whether the language itself gives `name` a meaning that nothing may replace.
pub fn is_reserved(name: &str) -> bool {
    CONSTANTS.iter().any(|&(constant, _)| constant == name)
        || RESERVED_FUNCTIONS.contains(&name)
        || KEYWORDS.contains(&name)
}

#[derive(Debug, Clone)]
pub(super) enum Meaning {
    Node(Node),
    /// A `let`.
    Formula(Arc<Formula>),
    /// The message for whoever uses the name.
    Withheld(String),
}

#[derive(Debug, Clone)]
struct Name {
    text: String,
    meaning: Meaning,
    /// Whether a `let` may take the name over.
    is_soft: bool,
}

/// Names and what they stand for. A later name hides an earlier one.
#[derive(Debug, Clone, Default)]
pub struct Scope {
    names: Vec<Name>,
    locals: usize,
}

impl Scope {
    fn push(&mut self, name: impl Into<String>, meaning: Meaning) {
        self.names.push(Name { text: name.into(), meaning, is_soft: false });
    }

    pub fn with(mut self, name: impl Into<String>, var: Var) -> Self {
        self.push(name, Meaning::Node(Node::Var(var)));
        self
    }

    /// For a parameter or a slot that holds a list.
    pub fn with_list(mut self, name: impl Into<String>, var: Var) -> Self {
        self.push(name, Meaning::Node(Node::List(ListNode::Var(var))));
        self
    }

    pub fn with_let(mut self, name: impl Into<String>, formula: impl Into<Arc<Formula>>) -> Self {
        self.push(name, Meaning::Formula(formula.into()));
        self
    }

    /// Adds a name that gives way to any other of the same spelling, earlier or later.
    pub fn with_soft(mut self, name: &str, formula: Formula) -> Self {
        let meaning = Meaning::Formula(formula.into());
        self.names.insert(0, Name { text: name.to_owned(), meaning, is_soft: true });
        self
    }

    /// Takes a name away, with the message for whoever uses it.
    pub fn without(mut self, name: &str, why: impl Into<String>) -> Self {
        self.push(name, Meaning::Withheld(why.into()));
        self
    }

    /// Takes away every name that depends on a variable which is `hidden`.
    pub fn hiding(mut self, hidden: impl Fn(Var) -> bool, why: impl Fn(&str) -> String) -> Self {
        for name in &mut self.names {
            let is_hidden = match &name.meaning {
                Meaning::Node(node) => node.var().is_some_and(&hidden),
                Meaning::Formula(formula) => formula.vars().any(&hidden),
                Meaning::Withheld(_) => false,
            };
            if is_hidden {
                name.meaning = Meaning::Withheld(why(&name.text));
            }
        }
        self
    }

    /// The variable that a name stands for, if it is one that holds a number.
    pub fn var(&self, name: &str) -> Option<Var> {
        if let Meaning::Node(Node::Var(var)) = self.meaning(name)? { Some(*var) } else { None }
    }

    /// Whether a `let` of this name would clash.
    pub fn is_taken(&self, name: &str) -> bool {
        let is_firm = |it: &Name| !it.is_soft && !matches!(it.meaning, Meaning::Withheld(_));
        is_reserved(name) || self.find(name).is_some_and(is_firm)
    }

    fn find(&self, name: &str) -> Option<&Name> {
        self.names.iter().rfind(|known| known.text == name)
    }

    pub(super) fn meaning(&self, name: &str) -> Option<&Meaning> {
        self.find(name).map(|name| &name.meaning)
    }

    /// The names that can be used, and their meanings.
    pub(super) fn names(&self) -> impl Iterator<Item = (&str, &Meaning)> {
        let is_usable = |name: &&Name| {
            !matches!(name.meaning, Meaning::Withheld(_))
                && self.find(&name.text).is_some_and(|found| std::ptr::eq(found, *name))
        };
        let (soft, firm) = self.names.split_at(self.names.partition_point(|name| name.is_soft));
        firm.iter().chain(soft).filter(is_usable).map(|name| (name.text.as_str(), &name.meaning))
    }

    /// Binds a name as `for` does; `None` if too many are bound already.
    pub(super) fn bind(&mut self, name: &str) -> Option<Local> {
        let local = (self.locals < Local::LIMIT).then_some(Local(self.locals as u8))?;
        self.locals += 1;
        self.push(name, Meaning::Node(Node::List(ListNode::Local(local))));
        Some(local)
    }

    /// Forgets the last `count` names that were bound.
    pub(super) fn unbind(&mut self, count: usize) {
        self.locals -= count;
        self.names.truncate(self.names.len() - count);
    }
}
