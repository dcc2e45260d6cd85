//! The functions, and the arguments that each takes.

use super::cursor::{Parsed, Parser};
use crate::error::{excerpt, suggest};
use crate::formula::{Binary, ListNode, Node, NodeId, Reduction, Token, Unary, ValueKind};

#[derive(Clone, Copy)]
pub(super) enum Function {
    OfOne(Unary),
    Gcd,
    Reduce(Reduction),
    Product,
}

const FUNCTIONS: [(&str, Function); 15] = [
    ("abs", Function::OfOne(Unary::Abs)),
    ("min", Function::Reduce(Reduction::Min)),
    ("max", Function::Reduce(Reduction::Max)),
    ("gcd", Function::Gcd),
    ("isqrt", Function::OfOne(Unary::Isqrt)),
    ("popcount", Function::OfOne(Unary::Popcount)),
    ("ilog2", Function::OfOne(Unary::Ilog2)),
    ("golden", Function::OfOne(Unary::Golden)),
    ("len", Function::Reduce(Reduction::Len)),
    ("sum", Function::Reduce(Reduction::Sum)),
    ("xor", Function::Reduce(Reduction::Xor)),
    ("any", Function::Reduce(Reduction::Any)),
    ("all", Function::Reduce(Reduction::All)),
    ("count", Function::Reduce(Reduction::Count)),
    ("product", Function::Product),
];

impl Function {
    pub fn named(name: Token) -> Parsed<Function> {
        let known = FUNCTIONS.iter().find(|(known, _)| *known == name.text);
        known.map(|&(_, function)| function).ok_or_else(|| {
            let remedy = suggest(name.text, FUNCTIONS.map(|(name, _)| name));
            name.mistake(format!("unknown function `{}`; {remedy}", excerpt(name.text)))
        })
    }
}

impl Parser<'_> {
    /// Each argument comes with its first token.
    pub(super) fn apply(
        &mut self,
        function: Function,
        name: Token,
        arguments: &[(Token, NodeId)],
    ) -> Parsed {
        let takes = |what: &str| Err(name.mistake(format!("`{}` takes {what}", name.text)));
        let node = match (function, arguments) {
            (Function::OfOne(op), &[(first, value)]) => {
                Node::Unary(op, self.require(ValueKind::Number, first, value)?)
            }
            (Function::OfOne(_), _) => return takes("one value"),
            (Function::Gcd, [_]) => return takes("two or more values"),
            (Function::Gcd, _) => return self.fold(Binary::Gcd, arguments),
            (_, &[(_, value)]) if self.builder.kind(value) == ValueKind::Number => {
                return match function {
                    Function::Reduce(op) if op.is_plain_fold() => {
                        takes("two or more values, or a list")
                    }
                    _ => takes("a list"),
                };
            }
            (Function::Product, &[(_, lists)]) => Node::List(ListNode::Product(lists)),
            (Function::Reduce(op), &[(_, list)]) => Node::List(ListNode::Reduce(op, list)),
            (Function::Reduce(op), _) if op.is_plain_fold() => {
                return self.fold(op.step().expect("a fold has a step"), arguments);
            }
            _ => return takes("one list; put these in square brackets"),
        };
        Ok(self.builder.add(node))
    }

    fn fold(&mut self, op: Binary, arguments: &[(Token, NodeId)]) -> Parsed {
        let mut total = None;
        for &(first, value) in arguments {
            let value = self.require(ValueKind::Number, first, value)?;
            total = Some(total.map_or(value, |total| self.builder.binary(op, total, value)));
        }
        Ok(total.expect("a call has an argument"))
    }
}
