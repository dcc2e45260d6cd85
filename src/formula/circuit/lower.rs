//! From a specialised formula to the wires of a circuit.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::gates::least_argument;
use super::{Circuit, Wire};
use crate::formula::{Binary, ListNode, Lists, Local, Node, NodeId, Var};

/// Bounds the recursion.
const TALLEST: usize = 300;

/// A value, which means nothing in the lanes where the formula has a fault.
#[derive(Debug, Clone, Copy)]
pub struct Fallible {
    pub value: Wire,
    pub fault: Wire,
}

impl From<Wire> for Fallible {
    fn from(value: Wire) -> Self {
        Self { value, fault: Wire::ZERO }
    }
}

/// Lowers the nodes of one graph. Each method gives `None` for what a circuit cannot say, such as
/// a list whose length varies.
pub struct Lowering<'a> {
    circuit: &'a Circuit,
    nodes: &'a [Node],
    lists: &'a Lists,
    wire_of: &'a dyn Fn(Var) -> Option<Wire>,
    local: Option<(Local, Wire)>,
    done: FxHashMap<NodeId, Fallible>,
    height: usize,
}

impl<'a> Lowering<'a> {
    pub fn new(
        circuit: &'a Circuit,
        nodes: &'a [Node],
        lists: &'a Lists,
        wire_of: &'a dyn Fn(Var) -> Option<Wire>,
    ) -> Self {
        Self { circuit, nodes, lists, wire_of, local: None, done: FxHashMap::default(), height: 0 }
    }

    /// Gives a value to the one name that a loop binds.
    pub fn bind(&mut self, local: Local, value: Wire) {
        self.local = Some((local, value));
    }

    pub fn number(&mut self, id: NodeId) -> Option<Fallible> {
        if let Some(&done) = self.done.get(&id) {
            return Some(done);
        }
        if self.height == TALLEST || self.circuit.is_spoilt() {
            return None;
        }
        self.height += 1;
        let lowered = self.node(self.nodes[id.index()])?;
        self.height -= 1;
        self.done.insert(id, lowered);
        Some(lowered)
    }

    fn node(&mut self, node: Node) -> Option<Fallible> {
        let circuit = self.circuit;
        Some(match node {
            Node::Const(value) => circuit.constant(value).into(),
            Node::Var(var) => (self.wire_of)(var)?.into(),
            Node::Unary(op, a) => {
                let a = self.number(a)?;
                let own = least_argument(op).map(|it| circuit.less(a.value, circuit.constant(it)));
                let fault = circuit.or(a.fault, own.unwrap_or(Wire::ZERO));
                Fallible { value: circuit.unary(op, a.value), fault }
            }
            Node::Binary(op, a, b) => {
                let a = self.number(a)?;
                let b = self.number(b)?;
                let of_right = match op {
                    Binary::And => circuit.and(a.value, b.fault),
                    Binary::Or => circuit.and(circuit.not(a.value), b.fault),
                    _ => circuit.or(b.fault, circuit.fault(op, b.value)),
                };
                let fault = circuit.or(a.fault, of_right);
                Fallible { value: circuit.binary(op, a.value, b.value), fault }
            }
            Node::Select(condition, then, otherwise) => {
                let condition = self.number(condition)?;
                let then = self.number(then)?;
                let otherwise = self.number(otherwise)?;
                let of_branch = circuit.select(condition.value, then.fault, otherwise.fault);
                let value = circuit.select(condition.value, then.value, otherwise.value);
                Fallible { value, fault: circuit.or(condition.fault, of_branch) }
            }
            Node::List(ListNode::Local(local)) => self.local.filter(|it| it.0 == local)?.1.into(),
            Node::List(ListNode::Index(list, index)) => self.item(list, index)?,
            Node::List(_) => return None,
        })
    }

    fn item(&mut self, list: NodeId, index: NodeId) -> Option<Fallible> {
        let circuit = self.circuit;
        let index = self.number(index)?;
        let outside = |length: usize| {
            circuit.or(index.fault, circuit.is_outside(index.value, (0, length as i64 - 1)))
        };
        if let Node::List(ListNode::Var(Var::Param(param))) = self.nodes[list.index()] {
            let list = &self.lists.params[param];
            let length = usize::try_from(list.length().ok()?).ok().filter(|&it| it > 0)?;
            let table: Arc<[i64]> = list.numbers(length)?.into();
            return Some(Fallible {
                value: circuit.lookup(&table, index.value),
                fault: outside(length),
            });
        }
        let items = self.items(list)?;
        let mut chosen = Fallible { value: items.first()?.value, fault: outside(items.len()) };
        for (at, item) in (0..).zip(items) {
            let is_chosen = circuit.equal(index.value, circuit.constant(at));
            chosen.value = circuit.select(is_chosen, item.value, chosen.value);
            chosen.fault = circuit.or(chosen.fault, item.fault);
        }
        Some(chosen)
    }

    /// The items of a list of numbers whose length is fixed.
    pub fn items(&mut self, list: NodeId) -> Option<Vec<Fallible>> {
        let Node::List(list) = self.nodes[list.index()] else { return None };
        match list {
            ListNode::Empty => Some(Vec::new()),
            ListNode::Single(item) => Some(vec![self.number(item)?]),
            ListNode::Concat(front, back) => Some([self.items(front)?, self.items(back)?].concat()),
            ListNode::Var(Var::Slot(slot)) => (0..self.lists.lengths[slot])
                .map(|item| (self.wire_of)(Var::Item(slot, item)).map(Fallible::from))
                .collect(),
            _ => None,
        }
    }

    /// The ends of a list that is written `lo..hi`.
    pub fn ends(&mut self, list: NodeId) -> Option<[Fallible; 2]> {
        let Node::List(ListNode::Range(first, last)) = self.nodes[list.index()] else {
            return None;
        };
        Some([self.number(first)?, self.number(last)?])
    }
}
