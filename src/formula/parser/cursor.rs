//! A parser's place among its tokens, and the mistakes that it finds there.

use std::collections::BTreeMap;

use crate::error::{Mistake, Result, excerpt};
use crate::formula::lexer::tokenize;
use crate::formula::{Builder, NodeId, Scope, Token, TokenKind, ValueKind};

pub(super) type Parsed<T = NodeId> = Result<T, Mistake>;

/// Reads formulas out of a text that may hold other things too, as a rule does.
pub struct Parser<'a> {
    text: &'a str,
    pub(super) tokens: Vec<Token<'a>>,
    pub(super) next: usize,
    pub scope: Scope,
    pub(super) lets: BTreeMap<&'a str, NodeId>,
    pub(super) builder: Builder,
    pub(super) nesting: usize,
    pub(super) expanded_nodes: usize,
    /// Whether even its flat formulas will be interpreted.
    pub(super) is_interpreted: bool,
}

impl<'a> Parser<'a> {
    /// With `lines`, a line's end outside brackets is a [`TokenKind::Break`].
    pub fn new(text: &'a str, lines: bool, scope: Scope) -> Parsed<Self> {
        Ok(Self {
            text,
            tokens: tokenize(text, lines)?,
            next: 0,
            scope,
            lets: BTreeMap::new(),
            builder: Builder::default(),
            nesting: 0,
            expanded_nodes: 0,
            is_interpreted: false,
        })
    }

    /// For a text whose formulas are all meant for the [`Interpreter`](crate::formula::Interpreter).
    pub fn interpreted(text: &'a str, scope: Scope) -> Parsed<Self> {
        Ok(Self { is_interpreted: true, ..Self::new(text, false, scope)? })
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

    /// What `read` gives, which must take all of the text.
    pub fn whole<T>(mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let value = read(&mut self)?;
        self.expect_end(&[TokenKind::End]).map(|()| value)
    }

    pub fn close(&mut self, open: Token<'a>) -> Parsed<()> {
        let closing = if open.text == "(" { ")" } else { "]" };
        match self.peek().kind {
            _ if self.accept(closing) => Ok(()),
            TokenKind::End => {
                Err(open.mistake(format!("this bracket is never closed; add `{closing}`")))
            }
            _ => Err(self.unexpected(&format!("an operator or `{closing}`"))),
        }
    }

    pub fn unexpected(&self, wanted: &str) -> Mistake {
        let token = self.peek();
        token.mistake(match (token.kind, token.text) {
            (TokenKind::End, _) => format!("expected {wanted}, but the text ends here"),
            (TokenKind::Break, ";") => format!("expected {wanted} before `;`"),
            (TokenKind::Break, _) => {
                format!("expected {wanted}, but the line ends; it goes on only inside brackets")
            }
            (_, "=") => "a single `=` does not compare; did you mean `==`?".to_owned(),
            (_, found) => format!("expected {wanted}, found `{}`", excerpt(found)),
        })
    }

    /// Refuses a value, read from `first` on, that cannot be of this kind.
    pub(super) fn require(&self, kind: ValueKind, first: Token, value: NodeId) -> Parsed {
        match (kind, self.builder.kind(value)) {
            (ValueKind::Number, ValueKind::List) => Err(first.mistake(
                "this is a list, and a number is needed; take an item, as in `L[0]`, or its `sum`",
            )),
            (ValueKind::List, ValueKind::Number) => {
                Err(first
                    .mistake("this is a number, and a list is needed, as in `[1, 2]` or `1..n`"))
            }
            _ => Ok(value),
        }
    }
}
