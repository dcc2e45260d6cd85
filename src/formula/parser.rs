//! Tokens to trees, with Python's precedence.

use std::collections::BTreeMap;

use super::lexer::tokenize;
use super::scope::{CONSTANTS, FUNCTIONS, KEYWORDS};
use super::{Binary, Builder, Formula, Node, NodeId, Scope, Token, TokenKind, Unary, is_reserved};
use crate::error::{Mistake, Result, excerpt, suggest};

/// The deepest nesting of brackets and prefixes; it keeps the parser within its stack.
const MAX_NESTING: usize = 200;
/// The most distinct operations in one text.
const MAX_NODES: usize = 20_000;
/// The most operations over all of a text's formulas, each with its `let`s filled in.
const MAX_EXPANDED_NODES: usize = 1_000_000;

type Parsed<T = NodeId> = Result<T, Mistake>;

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Select,
    Or,
    And,
    Not,
    Compare,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Prefix,
}

/// An infix operator's level, the level of its right side, and its meaning.
fn infix(symbol: &str) -> Option<(Level, Level, Binary)> {
    Some(match symbol {
        "or" | "||" => (Level::Or, Level::And, Binary::Or),
        "and" | "&&" => (Level::And, Level::Not, Binary::And),
        "<" | ">" => (Level::Compare, Level::BitOr, Binary::Less),
        "<=" | ">=" => (Level::Compare, Level::BitOr, Binary::LessOrEqual),
        "==" => (Level::Compare, Level::BitOr, Binary::Equal),
        "!=" => (Level::Compare, Level::BitOr, Binary::NotEqual),
        "|" => (Level::BitOr, Level::BitXor, Binary::BitOr),
        "^" => (Level::BitXor, Level::BitAnd, Binary::BitXor),
        "&" => (Level::BitAnd, Level::Shift, Binary::BitAnd),
        "<<" => (Level::Shift, Level::Sum, Binary::ShiftLeft),
        ">>" => (Level::Shift, Level::Sum, Binary::ShiftRight),
        "+" => (Level::Sum, Level::Product, Binary::Add),
        "-" => (Level::Sum, Level::Product, Binary::Subtract),
        "*" => (Level::Product, Level::Prefix, Binary::Multiply),
        "/" | "//" => (Level::Product, Level::Prefix, Binary::Divide),
        "%" => (Level::Product, Level::Prefix, Binary::Modulo),
        _ => return None,
    })
}

impl Formula {
    /// Reads a whole text as one formula; `name` says in errors where it came from.
    pub fn parse(name: &str, text: &str, scope: &Scope) -> Result<Formula> {
        Self::read(text, scope).map_err(|mistake| mistake.shown_in(name, text))
    }

    /// As [`Formula::parse`], for a text that is part of a file.
    pub fn read(text: &str, scope: &Scope) -> Parsed<Formula> {
        let mut parser = Parser::new(text, false, scope.clone())?;
        let formula = parser.formula()?;
        parser.expect_end(&[TokenKind::End]).map(|()| formula)
    }

    /// Reads formulas separated by commas.
    pub fn parse_list(name: &str, text: &str, scope: &Scope) -> Result<Vec<Formula>> {
        let read = || {
            let mut parser = Parser::new(text, false, scope.clone())?;
            let formulas = parser.formulas()?;
            parser.expect_end(&[TokenKind::End]).map(|()| formulas)
        };
        read().map_err(|mistake: Mistake| mistake.shown_in(name, text))
    }
}

/// Reads formulas out of a text that may hold other things too, as a rule does.
pub struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    next: usize,
    pub scope: Scope,
    lets: BTreeMap<&'a str, NodeId>,
    builder: Builder,
    nesting: usize,
    expanded_nodes: usize,
}

impl<'a> Parser<'a> {
    /// With `lines`, a line's end outside brackets is a [`TokenKind::Break`].
    pub fn new(text: &'a str, lines: bool, scope: Scope) -> Parsed<Self> {
        let tokens = tokenize(text, lines)?;
        let (lets, builder) = Default::default();
        Ok(Self { text, tokens, next: 0, scope, lets, builder, nesting: 0, expanded_nodes: 0 })
    }

    pub fn peek(&self) -> Token<'a> {
        self.tokens[self.next]
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += usize::from(token.kind != TokenKind::End);
        token
    }

    pub fn accept(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.next += usize::from(found);
        found
    }

    /// The text from `first` to the last token that was read.
    pub fn text_since(&self, first: Token<'a>) -> &'a str {
        &self.text[first.start..self.tokens[self.next - 1].span().end]
    }

    /// Requires that the next token be of one of these kinds.
    pub fn expect_end(&self, kinds: &[TokenKind]) -> Parsed<()> {
        if kinds.contains(&self.peek().kind) { Ok(()) } else { Err(self.unexpected("an operator")) }
    }

    pub fn formula(&mut self) -> Parsed<Formula> {
        let first = self.peek();
        let root = self.expression(Level::Select)?;
        let formula = self.builder.formula(root, self.text_since(first));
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
        let taken = self.lets.contains_key(name.text) || self.scope.var(name.text).is_some();
        if taken || is_reserved(name.text) {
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

    fn unexpected(&self, wanted: &str) -> Mistake {
        let token = self.peek();
        token.mistake(match (token.kind, token.text) {
            (TokenKind::End, _) => format!("expected {wanted}, but the text ends here"),
            (TokenKind::Break, ";") => format!("expected {wanted} before `;`"),
            (TokenKind::Break, _) => {
                format!("expected {wanted}, but the line ends; it goes on only inside brackets")
            }
            (_, "=") => "a single `=` does not compare; did you mean `==`?".to_owned(),
            (_, "**") => "there is no `**`; multiply the power out, or use `1 << n`".to_owned(),
            (_, found) => format!("expected {wanted}, found `{}`", excerpt(found)),
        })
    }

    fn expression(&mut self, level: Level) -> Parsed {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            let message = format!("this is nested past the limit of {MAX_NESTING}; flatten it");
            return Err(self.peek().mistake(message));
        }
        let mut left = self.operand(level)?;
        // The right side of the comparison just read, which a chain compares again.
        let mut compared = None;
        while let Some((_, right_level, op)) = infix(self.peek().text).filter(|op| op.0 >= level) {
            let symbol = self.advance().text;
            let right = self.expression(right_level)?;
            let is_comparison = right_level == Level::BitOr;
            let chained = compared.filter(|_| is_comparison);
            let this = match symbol {
                ">" | ">=" => self.builder.binary(op, right, chained.unwrap_or(left)),
                _ => self.builder.binary(op, chained.unwrap_or(left), right),
            };
            left = chained.map_or(this, |_| self.builder.binary(Binary::And, left, this));
            compared = is_comparison.then_some(right);
        }
        if level == Level::Select && self.accept("?") {
            let then = self.expression(Level::Select)?;
            if !self.accept(":") {
                return Err(self.unexpected("`:` to finish the `?`"));
            }
            let otherwise = self.expression(Level::Select)?;
            left = self.builder.select(left, then, otherwise);
        }
        if self.builder.nodes().len() > MAX_NODES {
            let message = format!("this is past the limit of {MAX_NODES} operations; shorten it");
            return Err(self.peek().mistake(message));
        }
        self.nesting -= 1;
        Ok(left)
    }

    fn operand(&mut self, level: Level) -> Parsed {
        let token = self.peek();
        let (op, operand_level) = match (token.kind, token.text) {
            (TokenKind::Number, _) => return self.number(),
            (_, "not") if level <= Level::Not => (Some(Unary::Not), Level::Not),
            (_, "not") => return Err(token.mistake("`not` needs brackets here: `(not ...)`")),
            (_, "!") => (Some(Unary::Not), Level::Prefix),
            (_, "-") => (Some(Unary::Negate), Level::Prefix),
            (_, "+") => (None, Level::Prefix),
            (_, "(") => {
                self.advance();
                let inside = self.expression(Level::Select)?;
                return self.close(token).map(|()| inside);
            }
            (TokenKind::Word, word) if FUNCTIONS.contains(&word) => return self.call(),
            (TokenKind::Word, word) if !KEYWORDS.contains(&word) => return self.name(),
            _ => return Err(self.unexpected("a number, a name or `(`")),
        };
        self.advance();
        let operand = self.expression(operand_level)?;
        Ok(op.map_or(operand, |op| self.builder.add(Node::Unary(op, operand))))
    }

    fn close(&mut self, open: Token<'a>) -> Parsed<()> {
        match self.peek().kind {
            _ if self.accept(")") => Ok(()),
            TokenKind::End => Err(open.mistake("this bracket is never closed; add `)`")),
            _ => Err(self.unexpected("an operator or `)`")),
        }
    }

    fn number(&mut self) -> Parsed {
        let token = self.advance();
        let digits = token.text.replace('_', "");
        match digits.parse() {
            Ok(value) => Ok(self.builder.constant(value)),
            Err(_) if digits.bytes().all(|digit| digit.is_ascii_digit()) => {
                Err(token.mistake(format!("this is too large; numbers go up to {}", i64::MAX)))
            }
            Err(_) => Err(token.mistake("a number is digits only, and a product needs its `*`")),
        }
    }

    fn name(&mut self) -> Parsed {
        let token = self.advance();
        if let Some(&(_, value)) = CONSTANTS.iter().find(|(name, _)| *name == token.text) {
            Ok(self.builder.constant(value))
        } else if let Some(&value) = self.lets.get(token.text) {
            Ok(value)
        } else if let Some(var) = self.scope.var(token.text) {
            Ok(self.builder.var(var))
        } else if let Some(why) = self.scope.why_withheld(token.text) {
            Err(token.mistake(why))
        } else if self.peek().text == "(" {
            let remedy = suggest(token.text, FUNCTIONS);
            Err(token.mistake(format!("unknown function `{}`; {remedy}", excerpt(token.text))))
        } else {
            let known = self.scope.names().chain(self.lets.keys().copied());
            let remedy = suggest(token.text, known.chain(CONSTANTS.map(|(name, _)| name)));
            Err(token.mistake(format!("unknown name `{}`; {remedy}", excerpt(token.text))))
        }
    }

    fn call(&mut self) -> Parsed {
        let (function, open) = (self.advance(), self.advance());
        if open.text != "(" {
            return Err(function.mistake(format!("write this as `{}(...)`", function.text)));
        }
        let first = self.expression(Level::Select)?;
        let mut others = Vec::new();
        while self.accept(",") {
            others.push(self.expression(Level::Select)?);
        }
        self.close(open)?;
        let op = match (function.text, others.is_empty()) {
            ("abs", true) => return Ok(self.builder.add(Node::Unary(Unary::Abs, first))),
            ("isqrt", true) => return Ok(self.builder.add(Node::Unary(Unary::Isqrt, first))),
            ("min", false) => Binary::Min,
            ("max", false) => Binary::Max,
            ("gcd", false) => Binary::Gcd,
            (name, true) => {
                return Err(function.mistake(format!("`{name}` takes two or more values")));
            }
            (name, false) => return Err(function.mistake(format!("`{name}` takes one value"))),
        };
        Ok(others.into_iter().fold(first, |so_far, next| self.builder.binary(op, so_far, next)))
    }
}
