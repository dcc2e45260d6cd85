//! Tokens to formulas, within the limits on their size.

mod cursor;
mod expression;
mod functions;
mod loops;

pub use cursor::Parser;

use super::precedence::Level;
use super::{Formula, Local, Scope, TokenKind, ValueKind};
use crate::error::Result;
use cursor::Parsed;

/// The longest chain of operations in a formula that is interpreted, which takes stack for each.
const MAX_HEIGHT: u32 = 1000;
/// The most operations over all of a text's formulas, each with its `let`s filled in.
const MAX_EXPANDED_NODES: usize = 1_000_000;

/// `NAME in LIST`, as it follows `for`.
#[derive(Debug, Clone, PartialEq)]
pub struct Clause {
    pub name: String,
    pub local: Local,
    pub list: Formula,
}

impl Formula {
    /// Reads a whole text as one formula; `name` says in errors where it came from.
    pub fn parse(name: &str, text: &str, scope: &Scope) -> Result<Formula> {
        Self::read(text, scope).map_err(|mistake| mistake.shown_in(name, text))
    }

    /// As [`Formula::parse`], for a text that is part of a file.
    pub fn read(text: &str, scope: &Scope) -> Parsed<Formula> {
        Parser::new(text, false, scope.clone())?.whole(Parser::formula)
    }
}

impl Parser<'_> {
    /// Reads a formula that gives a number.
    pub fn formula(&mut self) -> Parsed<Formula> {
        self.formula_of(ValueKind::Number, Level::Select)
    }

    pub fn list_formula(&mut self) -> Parsed<Formula> {
        self.formula_of(ValueKind::List, Level::Select)
    }

    /// Reads a formula that gives a number or a list.
    pub fn any_formula(&mut self) -> Parsed<Formula> {
        self.formula_of(ValueKind::Either, Level::Select)
    }

    /// Reads `LOW..HIGH`, of which either end may be left open.
    pub fn open_range(&mut self) -> Parsed<[Option<Formula>; 2]> {
        let end = |this: &mut Self, absent: &str| {
            (this.peek().text != absent)
                .then(|| this.formula_of(ValueKind::Number, Level::Sum))
                .transpose()
        };
        let low = end(self, "..")?;
        if !self.accept("..") {
            return Err(self.unexpected("`..`, as in `0..9` or `0..`"));
        }
        Ok([low, end(self, "")?])
    }

    fn formula_of(&mut self, kind: ValueKind, level: Level) -> Parsed<Formula> {
        let first = self.peek();
        let root = self.expression_of(kind, level)?;
        let formula = self.builder.formula(root, self.text_since(first));
        if self.builder.height(root) > MAX_HEIGHT && (self.is_interpreted || !formula.is_flat()) {
            return Err(first.mistake(format!(
                "this chains more than the limit of {MAX_HEIGHT} operations; use a list and `sum` or `any`"
            )));
        }
        self.expanded_nodes += formula.nodes().len();
        if self.expanded_nodes > MAX_EXPANDED_NODES {
            return Err(first.mistake(format!(
                "with each `let` filled in, this is past the limit of {MAX_EXPANDED_NODES} operations; shorten it"
            )));
        }
        Ok(formula)
    }

    pub fn formulas(&mut self) -> Parsed<Vec<Formula>> {
        let mut formulas = vec![self.formula()?];
        while self.accept(",") {
            formulas.push(self.formula()?);
        }
        Ok(formulas)
    }

    /// Reads `NAME = FORMULA`, and lets later formulas use the name.
    pub fn definition(&mut self) -> Parsed<()> {
        let name = self.advance();
        if name.kind != TokenKind::Word {
            return Err(name.mistake("expected a name, as in `let gap = xb - xa`"));
        }
        if self.lets.contains_key(name.text) || self.scope.is_taken(name.text) {
            let message = format!("`{}` already has a meaning; choose another name", name.text);
            return Err(name.mistake(message));
        }
        if !self.accept("=") {
            return Err(self.unexpected("`=`"));
        }
        let value = self.expression(Level::Select)?;
        self.lets.insert(name.text, value);
        Ok(())
    }

    /// Reads `NAME in LIST`, and lets later formulas use the name.
    pub fn clause(&mut self) -> Parsed<Clause> {
        let (name, local, list) = self.binder(Self::list_formula)?;
        Ok(Clause { name: name.text.to_owned(), local, list })
    }

    /// Reads `BODY [for NAME in LIST]... [if CONDITION]`, where `body` reads the first part.
    pub fn looped<T>(
        &mut self,
        body: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<(T, Vec<Clause>, Option<Formula>)> {
        let (body, loops) = self.body_and_loops(body, Self::clause, Self::condition)?;
        let condition = loops.condition.map(|root| self.builder.formula(root, "if"));
        Ok((body, loops.clauses, condition))
    }
}
