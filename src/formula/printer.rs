//! Trees to text that reads back as the same tree, with no more brackets than that needs.

use std::fmt;

use rustc_hash::FxHashMap;

use super::precedence::{INFIXES, Level};
use super::scope::Meaning;
use super::{Binary, Builder, Formula, ListNode, Node, NodeId, Scope, Unary, Var};

impl Formula {
    /// The formula in the names of `scope`. A part that one of its `let`s stands for goes by that
    /// name. `2 < x` is turned round to `x > 2`.
    pub fn print(&self, scope: &Scope) -> String {
        let mut builder = Builder::default();
        let root = builder.import(self);
        let mut names = FxHashMap::default();
        for (name, meaning) in scope.names() {
            let id = match meaning {
                Meaning::Node(node) => builder.add(*node),
                Meaning::Formula(formula) if formula.as_constant().is_none() => {
                    builder.import(formula)
                }
                _ => continue,
            };
            names.entry(id).or_insert(name);
        }
        let mut printer = Printer { nodes: builder.nodes(), names, scope, texts: Vec::new() };
        // Children first, so that a tall formula needs no recursion.
        for index in 0..=root.index() {
            let text = printer.text(NodeId::at(index));
            printer.texts.push(text);
        }
        printer.at(root, Level::Select)
    }

    /// The same formula, with that as its text.
    pub fn printed(self, scope: &Scope) -> Formula {
        let text = self.print(scope);
        self.with_text(text)
    }
}

struct Printer<'a> {
    nodes: &'a [Node],
    names: FxHashMap<NodeId, &'a str>,
    scope: &'a Scope,
    /// By node, with the level of the loosest operator in it.
    texts: Vec<(String, Level)>,
}

impl Printer<'_> {
    /// A node's text, for a place that takes nothing looser than `level`.
    fn at(&self, id: NodeId, level: Level) -> String {
        let (text, own) = &self.texts[id.index()];
        if *own < level { format!("({text})") } else { text.clone() }
    }

    fn free(&self, id: NodeId) -> String {
        self.at(id, Level::Select)
    }

    fn text(&self, id: NodeId) -> (String, Level) {
        if let Some(name) = self.names.get(&id) {
            return ((*name).to_owned(), Level::Atom);
        }
        match self.nodes[id.index()] {
            Node::Const(i64::MIN) => (format!("{} - 1", i64::MIN + 1), Level::Sum),
            Node::Const(value @ ..0) => (value.to_string(), Level::Prefix),
            Node::Const(value) => (value.to_string(), Level::Atom),
            Node::Var(var) => (self.unnamed(var), Level::Atom),
            Node::Unary(Unary::Negate, a) => {
                (format!("-{}", self.at(a, Level::Power)), Level::Prefix)
            }
            Node::Unary(Unary::Not, a) => (format!("not {}", self.at(a, Level::Not)), Level::Not),
            Node::Unary(op, a) => (format!("{}({})", name_of(op), self.free(a)), Level::Atom),
            Node::Binary(op, a, b) => self.binary(op, a, b),
            Node::Select(condition, then, otherwise) => {
                let condition = self.at(condition, Level::Or);
                let text = format!("{condition} ? {} : {}", self.free(then), self.free(otherwise));
                (text, Level::Select)
            }
            Node::List(node) => self.list(id, node),
        }
    }

    /// An item of a list, or else a variable that the scope lacks, which will not read back.
    fn unnamed(&self, var: Var) -> String {
        let Var::Item(slot, item) = var else { return format!("{var:?}") };
        let list = Node::List(ListNode::Var(Var::Slot(slot)));
        let is_list = |meaning: &Meaning| matches!(meaning, Meaning::Node(node) if *node == list);
        let name = self.scope.names().find(|(_, meaning)| is_list(meaning));
        format!("{}[{item}]", name.map_or("?", |(name, _)| name))
    }

    fn binary(&self, op: Binary, a: NodeId, b: NodeId) -> (String, Level) {
        let Some(&(symbol, _, level, right)) = INFIXES.iter().find(|infix| infix.1 == op) else {
            return (
                format!("{}({}, {})", name_of(op), self.arguments(op, a), self.free(b)),
                Level::Atom,
            );
        };
        let left = match level {
            Level::Compare => Level::BitOr,
            Level::Power => Level::Atom,
            _ => level,
        };
        let is_constant = |id: NodeId| matches!(self.nodes[id.index()], Node::Const(_));
        let text = if symbol.starts_with('<') && level == Level::Compare && is_constant(a) {
            format!("{} {} {}", self.at(b, left), symbol.replace('<', ">"), self.at(a, right))
        } else {
            format!("{} {symbol} {}", self.at(a, left), self.at(b, right))
        };
        (text, level)
    }

    /// The left operand of a function. `min` and `max` take any number.
    fn arguments(&self, op: Binary, left: NodeId) -> String {
        let text = self.free(left);
        let is_chain = matches!(op, Binary::Min | Binary::Max)
            && matches!(self.nodes[left.index()], Node::Binary(inner, ..) if inner == op)
            && !self.names.contains_key(&left);
        if is_chain { text[name_of(op).len() + 1..text.len() - 1].to_owned() } else { text }
    }

    fn list(&self, id: NodeId, node: ListNode) -> (String, Level) {
        let text = match node {
            ListNode::Var(var) => self.unnamed(var),
            ListNode::Local(local) => self.local_name(local.index()),
            ListNode::Empty | ListNode::Single(_) | ListNode::Concat(..) | ListNode::For(..) => {
                format!("[{}]", self.within_brackets(id))
            }
            ListNode::Range(first, last) => {
                let [first, last] = [first, last].map(|end| self.at(end, Level::Sum));
                return (format!("{first}..{last}"), Level::Range);
            }
            ListNode::In(item, list) => {
                let [item, list] = [item, list].map(|side| self.at(side, Level::BitOr));
                return (format!("{item} in {list}"), Level::Compare);
            }
            ListNode::Product(lists) => format!("product({})", self.argument(lists)),
            ListNode::Index(list, at) => {
                format!("{}[{}]", self.at(list, Level::Atom), self.free(at))
            }
            ListNode::Reduce(op, list) => format!("{}({})", name_of(op), self.argument(list)),
        };
        (text, Level::Atom)
    }

    fn local_name(&self, level: usize) -> String {
        let letters = ["i", "j", "k"].map(String::from).into_iter();
        let names = letters.chain((0..).map(|number| format!("i{number}")));
        names.filter(|name| self.scope.meaning(name).is_none()).nth(level).unwrap_or_default()
    }

    fn argument(&self, list: NodeId) -> String {
        match self.nodes[list.index()] {
            Node::List(ListNode::For(..)) if !self.names.contains_key(&list) => {
                self.within_brackets(list)
            }
            _ => self.free(list),
        }
    }

    /// For the shapes that the parser makes.
    fn within_brackets(&self, mut list: NodeId) -> String {
        let mut loops = String::new();
        loop {
            match self.nodes[list.index()] {
                Node::List(ListNode::For(local, source, body)) => {
                    let name = self.local_name(local.index());
                    loops += &format!(" for {name} in {}", self.free(source));
                    list = body;
                }
                Node::Select(condition, body, _) => {
                    loops += &format!(" if {}", self.free(condition));
                    list = body;
                }
                Node::List(ListNode::Single(item)) => return self.free(item) + &loops,
                Node::List(ListNode::Concat(front, back)) => {
                    return format!(
                        "{}, {}",
                        self.within_brackets(front),
                        self.within_brackets(back)
                    );
                }
                _ => return String::new(),
            }
        }
    }
}

/// A function is spelled as its operator is named.
fn name_of(op: impl fmt::Debug) -> String {
    format!("{op:?}").to_lowercase()
}
