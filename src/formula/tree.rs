//! Formulas as directed acyclic graphs in a vector, children first. Equal subtrees are stored once
//! (hash-consing).

use std::collections::BTreeSet;
use std::fmt;

use rustc_hash::FxHashMap;

use super::{Binary, Reduction, Unary};

/// Something that a formula can ask about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Var {
    H,
    W,
    /// A parameter, by its place in the game file.
    Param(usize),
    Turn,
    /// A variable of the position, by its place in the [`Schema`](crate::position::Schema).
    Slot(usize),
    /// One item of a slot that holds a list.
    Item(usize, usize),
    /// What one key of the game file supplies to its own formula, such as the `n` of `only`.
    Argument(usize),
    /// Whether the position is a start.
    Start,
    Outcome,
    Depth,
    Grundy,
    Score,
}

/// A name bound by `for`, numbered by how many such names enclose it (its de Bruijn level).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Local(pub(super) u8);

impl Local {
    /// A set of locals is the bits of a word.
    pub(super) const LIMIT: usize = u64::BITS as usize;

    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

/// A node's place in its list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);

impl NodeId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) fn at(index: usize) -> Self {
        Self(index as u32)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    Const(i64),
    Var(Var),
    Unary(Unary, NodeId),
    Binary(Binary, NodeId, NodeId),
    /// `condition ? then : otherwise`
    Select(NodeId, NodeId, NodeId),
    List(ListNode),
}

/// What makes a list or takes one apart. `[F for i in L if C]` is `For(i, L, C ? [F] : [])`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ListNode {
    /// A parameter or a slot that holds a list.
    Var(Var),
    Local(Local),
    Empty,
    Single(NodeId),
    Concat(NodeId, NodeId),
    /// With both ends.
    Range(NodeId, NodeId),
    /// The lists that the body gives for each item of the first list, end to end.
    For(Local, NodeId, NodeId),
    Product(NodeId),
    /// A list, and an index into it.
    Index(NodeId, NodeId),
    /// An item, and the list in which to look.
    In(NodeId, NodeId),
    Reduce(Reduction, NodeId),
}

impl Node {
    /// The variable that it is, whether that holds a number or a list.
    pub fn var(self) -> Option<Var> {
        if let Node::Var(var) | Node::List(ListNode::Var(var)) = self { Some(var) } else { None }
    }

    pub fn children(self) -> impl Iterator<Item = NodeId> {
        let mut children = [None; 3];
        let mut free = children.iter_mut();
        self.map(|child| *free.next().expect("no node has four children").insert(child));
        children.into_iter().flatten()
    }

    /// The same operation on other children, which are asked for from the left.
    pub(super) fn map(self, mut new: impl FnMut(NodeId) -> NodeId) -> Node {
        match self {
            Node::Const(_) | Node::Var(_) => self,
            Node::Unary(op, a) => Node::Unary(op, new(a)),
            Node::Binary(op, a, b) => Node::Binary(op, new(a), new(b)),
            Node::Select(a, b, c) => Node::Select(new(a), new(b), new(c)),
            Node::List(list) => Node::List(match list {
                ListNode::Var(_) | ListNode::Local(_) | ListNode::Empty => list,
                ListNode::Single(a) => ListNode::Single(new(a)),
                ListNode::Concat(a, b) => ListNode::Concat(new(a), new(b)),
                ListNode::Range(a, b) => ListNode::Range(new(a), new(b)),
                ListNode::For(local, a, b) => ListNode::For(local, new(a), new(b)),
                ListNode::Product(a) => ListNode::Product(new(a)),
                ListNode::Index(a, b) => ListNode::Index(new(a), new(b)),
                ListNode::In(a, b) => ListNode::In(new(a), new(b)),
                ListNode::Reduce(op, a) => ListNode::Reduce(op, new(a)),
            }),
        }
    }
}

/// For each node, the locals that it uses and does not bind, as bits.
pub(super) fn free_locals(nodes: &[Node]) -> Vec<u64> {
    let mut free: Vec<u64> = Vec::with_capacity(nodes.len());
    for &node in nodes {
        free.push(match node {
            Node::List(ListNode::Local(local)) => 1 << local.0,
            Node::List(ListNode::For(local, list, body)) => {
                free[list.index()] | free[body.index()] & !(1 << local.0)
            }
            _ => node.children().fold(0, |all, child| all | free[child.index()]),
        });
    }
    free
}

/// What can be told of a value without computing it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ValueKind {
    Number,
    List,
    /// An item of a list, which may hold lists.
    Either,
}

/// A formula with its `let`s filled in. Its last node is its root, and every node is used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Formula {
    nodes: Vec<Node>,
    text: String,
    is_flat: bool,
}

impl Formula {
    pub fn constant(value: i64) -> Self {
        Self { nodes: vec![Node::Const(value)], text: value.to_string(), is_flat: true }
    }

    /// This and the next two have no text until they are [printed](Formula::printed).
    pub fn var(var: Var) -> Self {
        Self::built(|builder| builder.var(var))
    }

    pub fn unary(&self, op: Unary) -> Self {
        Self::built(|builder| {
            let operand = builder.import(self);
            builder.add(Node::Unary(op, operand))
        })
    }

    pub fn binary(&self, op: Binary, right: &Formula) -> Self {
        Self::built(|builder| {
            let left = builder.import(self);
            let right = builder.import(right);
            builder.binary(op, left, right)
        })
    }

    /// A condition that holds where this one does not: the opposite comparison, or else a `not`.
    pub fn negated(&self) -> Formula {
        Formula::built(|builder| {
            let root = builder.import(self);
            let opposite = match builder.nodes()[root.index()] {
                Node::Binary(Binary::Equal, a, b) => Node::Binary(Binary::NotEqual, a, b),
                Node::Binary(Binary::NotEqual, a, b) => Node::Binary(Binary::Equal, a, b),
                Node::Binary(Binary::Less, a, b) => Node::Binary(Binary::LessOrEqual, b, a),
                Node::Binary(Binary::LessOrEqual, a, b) => Node::Binary(Binary::Less, b, a),
                _ => Node::Unary(Unary::Not, root),
            };
            builder.add(opposite)
        })
    }

    pub fn built(build: impl FnOnce(&mut Builder) -> NodeId) -> Self {
        let mut builder = Builder::default();
        let root = build(&mut builder);
        builder.formula(root, "")
    }

    pub fn with_text(self, text: impl Into<String>) -> Self {
        Self { text: text.into(), ..self }
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn root(&self) -> NodeId {
        NodeId::at(self.nodes.len() - 1)
    }

    /// As the user wrote it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it has no list in it.
    pub fn is_flat(&self) -> bool {
        self.is_flat
    }

    pub fn vars(&self) -> impl Iterator<Item = Var> + '_ {
        self.nodes.iter().filter_map(|node| node.var())
    }

    /// The nodes that have a value of their own, since no loop around them binds a name in them.
    pub fn closed_nodes(&self) -> impl Iterator<Item = NodeId> + use<> {
        let free = free_locals(&self.nodes).into_iter().enumerate();
        free.filter(|&(_, locals)| locals == 0).map(|(at, _)| NodeId::at(at))
    }

    /// Those of its variables that it needs more of than the length.
    pub fn vars_read(&self) -> Vec<Var> {
        let is_length =
            |node: &&Node| matches!(node, Node::List(ListNode::Reduce(Reduction::Len, _)));
        let read = self.nodes.iter().filter(|node| !is_length(node)).flat_map(|it| it.children());
        read.chain([self.root()]).filter_map(|id| self.nodes[id.index()].var()).collect()
    }

    pub fn uses(&self, var: Var) -> bool {
        self.vars().any(|used| used == var)
    }
}

/// The formula's text: as the user wrote it, or as it was [printed](Formula::printed).
impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.text())
    }
}

/// A growing list of nodes, from which formulas are cut.
#[derive(Debug, Clone, Default)]
pub struct Builder {
    nodes: Vec<Node>,
    known: FxHashMap<Node, NodeId>,
    /// By node: the longest way down from it.
    heights: Vec<u32>,
    kinds: Vec<ValueKind>,
}

impl Builder {
    pub fn add(&mut self, node: Node) -> NodeId {
        if let Some(&id) = self.known.get(&node) {
            return id;
        }
        let id = NodeId::at(self.nodes.len());
        let below = node.children().map(|child| self.heights[child.index()] + 1).max();
        self.heights.push(below.unwrap_or(0));
        self.kinds.push(self.kind_of(node));
        self.nodes.push(node);
        self.known.insert(node, id);
        id
    }

    fn kind_of(&self, node: Node) -> ValueKind {
        match node {
            Node::Select(_, then, _) if self.kind(then) != ValueKind::Either => self.kind(then),
            Node::Select(_, _, otherwise) => self.kind(otherwise),
            Node::List(ListNode::Local(_) | ListNode::Index(..)) => ValueKind::Either,
            Node::List(ListNode::In(..) | ListNode::Reduce(..)) => ValueKind::Number,
            Node::List(_) => ValueKind::List,
            _ => ValueKind::Number,
        }
    }

    pub fn kind(&self, id: NodeId) -> ValueKind {
        self.kinds[id.index()]
    }

    pub(super) fn height(&self, id: NodeId) -> u32 {
        self.heights[id.index()]
    }

    pub fn constant(&mut self, value: i64) -> NodeId {
        self.add(Node::Const(value))
    }

    pub fn var(&mut self, var: Var) -> NodeId {
        self.add(Node::Var(var))
    }

    pub fn binary(&mut self, op: Binary, left: NodeId, right: NodeId) -> NodeId {
        self.add(Node::Binary(op, left, right))
    }

    pub fn select(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        self.add(Node::Select(condition, then, otherwise))
    }

    pub fn list(&mut self, node: ListNode) -> NodeId {
        self.add(Node::List(node))
    }

    /// The list of these items.
    pub fn literal(&mut self, items: &[NodeId]) -> NodeId {
        let singles: Vec<_> = items.iter().map(|&item| self.list(ListNode::Single(item))).collect();
        self.concat(&singles)
    }

    /// These lists end to end, as a balanced tree so that a long one is not a tall one.
    pub(super) fn concat(&mut self, lists: &[NodeId]) -> NodeId {
        match *lists {
            [] => self.list(ListNode::Empty),
            [only] => only,
            _ => {
                let (front, back) = lists.split_at(lists.len() / 2);
                let node = ListNode::Concat(self.concat(front), self.concat(back));
                self.list(node)
            }
        }
    }

    /// Copies a formula in, and gives its root.
    pub fn import(&mut self, formula: &Formula) -> NodeId {
        let mut ids: Vec<NodeId> = Vec::with_capacity(formula.nodes.len());
        for node in &formula.nodes {
            ids.push(self.add(node.map(|old| ids[old.index()])));
        }
        ids[ids.len() - 1]
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Cuts out what `root` needs.
    pub fn formula(&self, root: NodeId, text: impl Into<String>) -> Formula {
        let mut needed = BTreeSet::new();
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            if needed.insert(id) {
                pending.extend(self.nodes[id.index()].children());
            }
        }
        let needed: Vec<NodeId> = needed.into_iter().collect();
        let renumber = |old| NodeId::at(needed.partition_point(|&id| id < old));
        let nodes: Vec<_> = needed.iter().map(|id| self.nodes[id.index()].map(renumber)).collect();
        let is_flat = !nodes.iter().any(|node| matches!(node, Node::List(_)));
        Formula { nodes, text: text.into(), is_flat }
    }
}
