//! The `for`s that follow a body, and the names that they bind.

use super::cursor::{Parsed, Parser};
use crate::formula::scope::KEYWORDS;
use crate::formula::{Local, NodeId, Token, TokenKind, is_reserved};

/// The loops and the condition that follow a body.
pub(super) struct LoopSuffix<T> {
    pub clauses: Vec<T>,
    pub condition: Option<NodeId>,
}

impl<'a> Parser<'a> {
    /// Reads `NAME in LIST`, where `list` reads the last part, and binds the name.
    pub(super) fn binder<T>(
        &mut self,
        list: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<(Token<'a>, Local, T)> {
        let name = self.peek();
        if name.kind != TokenKind::Word {
            return Err(self.unexpected("a name, as in `k in 1..n`"));
        }
        if is_reserved(name.text) {
            return Err(name.mistake(format!("`{}` has a meaning; choose another name", name.text)));
        }
        self.advance();
        if !self.accept("in") {
            return Err(self.unexpected("`in`, as in `k in 1..n`"));
        }
        let list = list(self)?;
        let local = self.scope.bind(name.text).ok_or_else(|| {
            name.mistake(format!("at most {} loops may be nested; remove some", Local::LIMIT))
        })?;
        Ok((name, local, list))
    }

    /// The loops are read first, since they bind the body's names.
    pub(super) fn body_and_loops<C, T>(
        &mut self,
        body: impl FnOnce(&mut Self) -> Parsed<T>,
        clause: impl Fn(&mut Self) -> Parsed<C>,
        condition: impl FnOnce(&mut Self) -> Parsed<Option<NodeId>>,
    ) -> Parsed<(T, LoopSuffix<C>)> {
        let Some(loops_start) = self.loop_ahead() else {
            let body = body(self)?;
            return Ok((body, LoopSuffix { clauses: Vec::new(), condition: condition(self)? }));
        };
        let body_start = std::mem::replace(&mut self.next, loops_start);
        let mut clauses = Vec::new();
        while self.accept("for") {
            clauses.push(clause(self)?);
        }
        let condition = condition(self)?;
        let end = std::mem::replace(&mut self.next, body_start);
        let body = body(self)?;
        if self.next != loops_start {
            return Err(self.unexpected("`for`"));
        }
        self.next = end;
        self.scope.unbind(clauses.len());
        Ok((body, LoopSuffix { clauses, condition }))
    }

    /// Where the `for` of the present item is. It follows a value, so `for` may be a name too.
    pub(super) fn loop_ahead(&self) -> Option<usize> {
        let mut depth = 0usize;
        let mut follows_value = false;
        for (at, token) in self.tokens.iter().enumerate().skip(self.next) {
            match token.text {
                "(" | "[" => depth += 1,
                ")" | "]" => depth = depth.checked_sub(1)?,
                "," | ";" if depth == 0 => return None,
                "for" if depth == 0 && follows_value => return Some(at),
                _ => {}
            }
            follows_value = match token.kind {
                TokenKind::Number => true,
                TokenKind::Word => !KEYWORDS.contains(&token.text),
                _ => matches!(token.text, ")" | "]"),
            };
        }
        None
    }
}
