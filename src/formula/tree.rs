//! Formulas as flat trees, children first, with equal subtrees shared.

use std::collections::HashMap;

use super::{Binary, Unary};

/// Something that a formula can ask about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Var {
    H,
    W,
    /// A parameter, by its place in the game file.
    Param(usize),
    Turn,
    /// A chip's row, by the chip's place in the game file. In `walls`, `x` is `Row(0)`.
    Row(usize),
    /// A chip's column. In `walls`, `y` is `Column(0)`.
    Column(usize),
    /// The `n` of a move's `only`.
    Multiple,
    Outcome,
    Depth,
    Grundy,
}

/// A node's place in its list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);

impl NodeId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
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
}

impl Node {
    pub fn children(self) -> impl Iterator<Item = NodeId> {
        let children = match self {
            Node::Const(_) | Node::Var(_) => [None; 3],
            Node::Unary(_, a) => [Some(a), None, None],
            Node::Binary(_, a, b) => [Some(a), Some(b), None],
            Node::Select(a, b, c) => [Some(a), Some(b), Some(c)],
        };
        children.into_iter().flatten()
    }

    fn renumbered(self, new: impl Fn(NodeId) -> NodeId) -> Node {
        match self {
            Node::Const(_) | Node::Var(_) => self,
            Node::Unary(op, a) => Node::Unary(op, new(a)),
            Node::Binary(op, a, b) => Node::Binary(op, new(a), new(b)),
            Node::Select(a, b, c) => Node::Select(new(a), new(b), new(c)),
        }
    }
}

/// A formula with its `let`s filled in. Its last node is its root, and every node is used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Formula {
    nodes: Vec<Node>,
    text: String,
}

impl Formula {
    pub fn constant(value: i64) -> Self {
        Self { nodes: vec![Node::Const(value)], text: value.to_string() }
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// As the user wrote it.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn vars(&self) -> impl Iterator<Item = Var> + '_ {
        self.nodes
            .iter()
            .filter_map(|node| if let Node::Var(var) = node { Some(*var) } else { None })
    }

    pub fn uses(&self, var: Var) -> bool {
        self.vars().any(|used| used == var)
    }
}

/// A growing list of nodes, from which formulas are cut.
#[derive(Debug, Clone, Default)]
pub struct Builder {
    nodes: Vec<Node>,
    known: HashMap<Node, NodeId>,
}

impl Builder {
    pub fn add(&mut self, node: Node) -> NodeId {
        *self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            NodeId(self.nodes.len() as u32 - 1)
        })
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

    /// Copies a formula in, and gives its root.
    pub fn import(&mut self, formula: &Formula) -> NodeId {
        let mut ids: Vec<NodeId> = Vec::with_capacity(formula.nodes.len());
        for node in &formula.nodes {
            ids.push(self.add(node.renumbered(|old| ids[old.index()])));
        }
        ids[ids.len() - 1]
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Cuts out what `root` needs.
    pub fn formula(&self, root: NodeId, text: impl Into<String>) -> Formula {
        let mut needed = std::collections::BTreeSet::new();
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            if needed.insert(id) {
                pending.extend(self.nodes[id.index()].children());
            }
        }
        let needed: Vec<NodeId> = needed.into_iter().collect();
        let renumber = |old| NodeId(needed.partition_point(|&id| id < old) as u32);
        let nodes = needed.iter().map(|id| self.nodes[id.index()].renumbered(renumber)).collect();
        Formula { nodes, text: text.into() }
    }
}
