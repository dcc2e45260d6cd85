//! Expressions, by precedence climbing (a Pratt parser).

use super::cursor::{Parsed, Parser};
use super::functions::Function;
use crate::error::{excerpt, suggest};
use crate::formula::precedence::{INFIXES, Level};
use crate::formula::scope::{CONSTANTS, KEYWORDS, Meaning, RESERVED_FUNCTIONS, SOFT_CONSTANTS};
use crate::formula::{Binary, ListNode, Node, NodeId, Token, TokenKind, Unary, ValueKind};

/// The deepest nesting of brackets and prefixes; it keeps the parser within its stack.
const MAX_NESTING: usize = 200;
/// The most distinct operations in one text.
const MAX_NODES: usize = 20_000;

#[derive(Clone, Copy)]
enum Infix {
    Binary(Binary),
    /// `>` and `>=`.
    Swapped(Binary),
    Range,
    In,
    NotIn,
}

impl<'a> Parser<'a> {
    pub(super) fn expression_of(&mut self, kind: ValueKind, level: Level) -> Parsed {
        let first = self.peek();
        let value = self.expression(level)?;
        self.require(kind, first, value)
    }

    pub(super) fn expression(&mut self, level: Level) -> Parsed {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            let message = format!("this is nested past the limit of {MAX_NESTING}; flatten it");
            return Err(self.peek().mistake(message));
        }
        let first = self.peek();
        let mut left = self.operand(level)?;
        // The right side of the comparison just read, which a chain compares again.
        let mut compared = None;
        while let Some((infix, own, right_level)) = self.infix().filter(|it| it.1 >= level) {
            let chained = compared.filter(|_| own == Level::Compare);
            let operand = self.require(ValueKind::Number, first, chained.unwrap_or(left))?;
            let (this, right) = self.right_side(infix, operand, right_level)?;
            left = chained.map_or(this, |_| self.builder.binary(Binary::And, left, this));
            compared = (own == Level::Compare).then_some(right);
        }
        if level == Level::Select && self.accept("?") {
            let condition = self.require(ValueKind::Number, first, left)?;
            let then = self.expression(Level::Select)?;
            if !self.accept(":") {
                return Err(self.unexpected("`:` to finish the `?`"));
            }
            let otherwise = self.expression_of(self.builder.kind(then), Level::Select)?;
            left = self.builder.select(condition, then, otherwise);
        }
        if self.builder.nodes().len() > MAX_NODES {
            let message = format!("this is past the limit of {MAX_NODES} operations; shorten it");
            return Err(self.peek().mistake(message));
        }
        self.nesting -= 1;
        Ok(left)
    }

    /// The next operator, its level, and the level of its right side.
    fn infix(&self) -> Option<(Infix, Level, Level)> {
        let comparison = |infix| Some((infix, Level::Compare, Level::BitOr));
        let symbol = match self.peek().text {
            ">" => return comparison(Infix::Swapped(Binary::Less)),
            ">=" => return comparison(Infix::Swapped(Binary::LessOrEqual)),
            "in" => return comparison(Infix::In),
            "not" if self.tokens[self.next + 1].text == "in" => return comparison(Infix::NotIn),
            ".." => return Some((Infix::Range, Level::Range, Level::Sum)),
            "||" => "or",
            "&&" => "and",
            "//" => "/",
            symbol => symbol,
        };
        let &(_, op, level, right) = INFIXES.iter().find(|infix| infix.0 == symbol)?;
        Some((Infix::Binary(op), level, right))
    }

    /// Reads an operator and its right side, and gives the whole and that side.
    fn right_side(&mut self, infix: Infix, left: NodeId, level: Level) -> Parsed<(NodeId, NodeId)> {
        if self.advance().text == "not" {
            self.advance();
        }
        let kind = if matches!(infix, Infix::In | Infix::NotIn) {
            ValueKind::List
        } else {
            ValueKind::Number
        };
        let right = self.expression_of(kind, level)?;
        let node = match infix {
            Infix::Binary(op) => Node::Binary(op, left, right),
            Infix::Swapped(op) => Node::Binary(op, right, left),
            Infix::Range => Node::List(ListNode::Range(left, right)),
            Infix::In => Node::List(ListNode::In(left, right)),
            Infix::NotIn => Node::Unary(Unary::Not, self.builder.list(ListNode::In(left, right))),
        };
        Ok((self.builder.add(node), right))
    }

    fn operand(&mut self, level: Level) -> Parsed {
        let token = self.peek();
        let (op, operand_level) = match token.text {
            "not" if level <= Level::Not => (Some(Unary::Not), Level::Not),
            "not" => return Err(token.mistake("`not` needs brackets here: `(not ...)`")),
            "!" => (Some(Unary::Not), Level::Prefix),
            "-" => (Some(Unary::Negate), Level::Prefix),
            "+" => (None, Level::Prefix),
            _ => return self.indexed(),
        };
        self.advance();
        let operand = self.expression_of(ValueKind::Number, operand_level)?;
        Ok(op.map_or(operand, |op| self.builder.add(Node::Unary(op, operand))))
    }

    fn indexed(&mut self) -> Parsed {
        let first = self.peek();
        let mut value = self.atom()?;
        while self.peek().text == "[" {
            let list = self.require(ValueKind::List, first, value)?;
            let open = self.advance();
            let index = self.expression_of(ValueKind::Number, Level::Select)?;
            self.close(open)?;
            value = self.builder.list(ListNode::Index(list, index));
        }
        Ok(value)
    }

    fn atom(&mut self) -> Parsed {
        let token = self.peek();
        match (token.kind, token.text) {
            (TokenKind::Number, _) => self.number(),
            (_, "(") => {
                self.advance();
                let inside = self.expression(Level::Select)?;
                self.close(token).map(|()| inside)
            }
            (_, "[") => self.bracketed_list(),
            (TokenKind::Word, word) if !KEYWORDS.contains(&word) => {
                let is_call =
                    RESERVED_FUNCTIONS.contains(&word) || self.tokens[self.next + 1].text == "(";
                if is_call { self.call() } else { self.name() }
            }
            _ => Err(self.unexpected("a number, a name or `(`")),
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
        let among = |constants: &[(&str, i64)]| {
            constants.iter().find(|(name, _)| *name == token.text).map(|&(_, value)| value)
        };
        if let Some(value) = among(&CONSTANTS) {
            return Ok(self.builder.constant(value));
        }
        match (self.scope.meaning(token.text), self.lets.get(token.text)) {
            (Some(&Meaning::Node(node)), _) => Ok(self.builder.add(node)),
            (_, Some(&value)) => Ok(value),
            (Some(Meaning::Formula(formula)), _) => Ok(self.builder.import(formula)),
            (Some(Meaning::Withheld(why)), _) => Err(token.mistake(why)),
            (None, None) => match among(&SOFT_CONSTANTS) {
                Some(value) => Ok(self.builder.constant(value)),
                None => {
                    let known = self.scope.names().map(|(name, _)| name);
                    let known = known.chain(self.lets.keys().copied());
                    let remedy = suggest(token.text, known.chain(CONSTANTS.map(|(name, _)| name)));
                    Err(token.mistake(format!("unknown name `{}`; {remedy}", excerpt(token.text))))
                }
            },
        }
    }

    fn call(&mut self) -> Parsed {
        let name = self.advance();
        let open = self.advance();
        if open.text != "(" {
            return Err(name.mistake(format!("write this as `{}(...)`", name.text)));
        }
        let function = Function::named(name)?;
        let arguments = match self.loop_ahead() {
            Some(_) => vec![(self.peek(), self.comprehension()?)],
            None => self.items()?,
        };
        self.close(open)?;
        self.apply(function, name, &arguments)
    }

    /// Reads `[a, b]` or `[F for i in L]`.
    fn bracketed_list(&mut self) -> Parsed {
        let open = self.advance();
        let list = if self.peek().text == "]" {
            self.builder.list(ListNode::Empty)
        } else if self.loop_ahead().is_some() {
            self.comprehension()?
        } else {
            let items: Vec<_> = self.items()?.into_iter().map(|(_, item)| item).collect();
            self.builder.literal(&items)
        };
        self.close(open).map(|()| list)
    }

    /// Values with commas between them, each with its first token.
    fn items(&mut self) -> Parsed<Vec<(Token<'a>, NodeId)>> {
        let mut items = Vec::new();
        loop {
            items.push((self.peek(), self.expression(Level::Select)?));
            if !self.accept(",") || self.peek().text == "]" {
                return Ok(items);
            }
        }
    }

    fn comprehension(&mut self) -> Parsed {
        let clause = |this: &mut Self| {
            this.binder(|this| this.expression_of(ValueKind::List, Level::Select))
        };
        let body = |this: &mut Self| this.expression(Level::Select);
        let (item, loops) = self.body_and_loops(body, clause, Self::condition)?;
        let mut list = self.builder.list(ListNode::Single(item));
        if let Some(condition) = loops.condition {
            let empty = self.builder.list(ListNode::Empty);
            list = self.builder.select(condition, list, empty);
        }
        for (_, local, source) in loops.clauses.into_iter().rev() {
            list = self.builder.list(ListNode::For(local, source, list));
        }
        Ok(list)
    }

    /// Reads `if CONDITION`, if that comes next.
    pub(super) fn condition(&mut self) -> Parsed<Option<NodeId>> {
        self.accept("if").then(|| self.expression_of(ValueKind::Number, Level::Select)).transpose()
    }
}
