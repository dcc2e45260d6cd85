//! A formula as a term, beside the condition under which it has no value.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::lists::{GuardedTerm, PartialValue, Symbolic};
use super::operators::{Encoded, FormulaEncoder, Linear};
use crate::error::excerpt;
use crate::formula::{Binary, Formula, ListNode, Lists, Local, Node, NodeId, Unary, Var};
use crate::prove::smt::{Bool, Int};

/// Where a formula's names get their terms.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub lists: &'a Lists,
    pub value_of: &'a dyn Fn(Var) -> Int,
}

/// What a move and its loops have bound.
#[derive(Clone, Default)]
pub struct Bindings {
    /// From the outermost.
    locals: Vec<(Local, Symbolic)>,
    /// The values of [`Var::Argument`].
    arguments: Vec<Int>,
}

impl Bindings {
    pub fn of_arguments(arguments: Vec<Int>) -> Bindings {
        Bindings { locals: Vec::new(), arguments }
    }

    /// The innermost binding hides any other.
    fn of(&self, local: Local) -> Option<&Symbolic> {
        self.locals.iter().rfind(|(bound, _)| *bound == local).map(|(_, value)| value)
    }

    pub fn with(&self, local: Local, value: Symbolic) -> Bindings {
        let mut more = self.clone();
        more.locals.push((local, value));
        more
    }
}

/// By node, whether it is a sum or a difference whose only use is in another.
fn partial_sums(nodes: &[Node]) -> Vec<bool> {
    let is_sum = |node: Node| matches!(node, Node::Binary(Binary::Add | Binary::Subtract, ..));
    let mut is_used = vec![false; nodes.len()];
    let mut is_partial = vec![false; nodes.len()];
    for &node in nodes {
        for child in node.children().map(|child| child.index()) {
            is_partial[child] = !is_used[child] && is_sum(node) && is_sum(nodes[child]);
            is_used[child] = true;
        }
    }
    is_partial
}

impl FormulaEncoder<'_> {
    pub fn encode(&self, formula: &Formula, inputs: Environment, bound: &Bindings) -> PartialValue {
        let nodes = formula.nodes();
        let is_partial = partial_sums(nodes);
        let closed = vec![None; nodes.len()];
        let mut translator = Translator { encoder: *self, nodes, inputs, is_partial, closed };
        let iteration = &Iteration::new(bound.clone());
        // Children first, so that a tall formula needs no deep recursion.
        for id in formula.closed_nodes() {
            if !translator.is_partial[id.index()] {
                translator.closed[id.index()] = Some(translator.compute(id, iteration));
            }
        }
        let nothing = PartialValue { value: Encoded::Bool(Bool::FALSE).into(), fault: Bool::FALSE };
        self.needed(formula, translator.value(formula.root(), iteration)).unwrap_or(nothing)
    }

    /// Poisons the store if the formula needs what is lacking.
    pub(super) fn needed<T>(&self, formula: &Formula, encoded: Linear<T>) -> Option<T> {
        let poison = |lacking: &&str| {
            let text = excerpt(formula.text());
            self.0.unsupported(format!(
                "linear arithmetic cannot express {lacking}, which `{text}` needs"
            ));
        };
        encoded.inspect_err(poison).ok()
    }

    /// This and the next two take the `value` of the formula.
    pub fn number_of(&self, formula: &Formula, value: &Symbolic) -> Int {
        self.int(self.needed(formula, value.number()).unwrap_or(Encoded::Bool(Bool::FALSE)))
    }

    pub fn truth_of(&self, formula: &Formula, value: &Symbolic) -> Bool {
        self.needed(formula, value.number()).map_or(Bool::FALSE, |number| self.bool(number))
    }

    pub fn numbers_of(&self, formula: &Formula, value: &Symbolic, length: usize) -> Vec<Int> {
        let numbers = self.needed(formula, self.numbers(value, length));
        numbers.unwrap_or_else(|| vec![self.0.constant(0); length])
    }

    #[cfg(test)]
    pub fn number(&self, formula: &Formula, value_of: impl Fn(Var) -> Int) -> Int {
        let inputs = Environment { lists: &Lists::default(), value_of: &value_of };
        self.number_of(formula, &self.encode(formula, inputs, &Bindings::default()).value)
    }

    #[cfg(test)]
    pub fn truth(&self, formula: &Formula, value_of: impl Fn(Var) -> Int) -> Bool {
        let inputs = Environment { lists: &Lists::default(), value_of: &value_of };
        self.truth_of(formula, &self.encode(formula, inputs, &Bindings::default()).value)
    }
}

/// One pass of the loops around a node.
struct Iteration {
    bound: Bindings,
    known: RefCell<FxHashMap<NodeId, Linear<PartialValue>>>,
}

impl Iteration {
    fn new(bound: Bindings) -> Self {
        Iteration { bound, known: RefCell::default() }
    }
}

struct Translator<'a> {
    encoder: FormulaEncoder<'a>,
    nodes: &'a [Node],
    inputs: Environment<'a>,
    is_partial: Vec<bool>,
    /// By node: its value, if no loop changes it.
    closed: Vec<Option<Linear<PartialValue>>>,
}

/// Takes the values of one node's children, and keeps their faults.
struct Operands<'a> {
    translator: &'a Translator<'a>,
    iteration: &'a Iteration,
    faults: Vec<Bool>,
}

impl Operands<'_> {
    fn value(&mut self, id: NodeId) -> Linear<Symbolic> {
        self.value_if(id, || Bool::TRUE)
    }

    /// For a child that is not always evaluated.
    fn value_if(&mut self, id: NodeId, is_needed: impl FnOnce() -> Bool) -> Linear<Symbolic> {
        let PartialValue { value, fault } = self.translator.value(id, self.iteration)?;
        if fault != Bool::FALSE {
            self.faults.push(self.translator.encoder.0.and_then(fault, is_needed));
        }
        Ok(value)
    }

    fn number(&mut self, id: NodeId) -> Linear {
        self.value(id)?.number()
    }

    fn int(&mut self, id: NodeId) -> Linear<Int> {
        Ok(self.translator.encoder.int(self.number(id)?))
    }

    fn items(&mut self, id: NodeId) -> Linear<Vec<GuardedTerm>> {
        self.translator.encoder.items(&self.value(id)?)
    }

    fn kept(&mut self, PartialValue { value, fault }: PartialValue) -> Symbolic {
        self.faults.push(fault);
        value
    }
}

impl Translator<'_> {
    fn value(&self, id: NodeId, iteration: &Iteration) -> Linear<PartialValue> {
        if let Some(known) = self.closed[id.index()].as_ref().or(iteration.known.borrow().get(&id))
        {
            return known.clone();
        }
        let value = self.compute(id, iteration);
        iteration.known.borrow_mut().insert(id, value.clone());
        value
    }

    fn compute(&self, id: NodeId, iteration: &Iteration) -> Linear<PartialValue> {
        let mut operands = Operands { translator: self, iteration, faults: Vec::new() };
        let value = self.node(id, &mut operands)?;
        let faults = operands.faults;
        let fault = if faults.is_empty() { Bool::FALSE } else { self.encoder.0.any(faults) };
        Ok(PartialValue { value, fault })
    }

    fn node(&self, id: NodeId, operands: &mut Operands) -> Linear<Symbolic> {
        let encoder = self.encoder;
        let t = encoder.0;
        Ok(Symbolic::Number(match self.nodes[id.index()] {
            Node::Const(value) => Encoded::Int(t.constant(value)),
            Node::Var(Var::Argument(index)) if index < operands.iteration.bound.arguments.len() => {
                Encoded::Int(operands.iteration.bound.arguments[index])
            }
            Node::Var(var) => Encoded::Int((self.inputs.value_of)(var)),
            Node::List(node) => return self.list_node(node, operands),
            Node::Unary(op, a) => {
                let a = operands.number(a)?;
                if op == Unary::Golden {
                    operands.faults.push(t.less(encoder.int(a), t.constant(0)));
                }
                encoder.unary(op, a)?
            }
            Node::Binary(Binary::Add | Binary::Subtract, ..) => self.whole_sum(id, operands)?,
            Node::Binary(op @ (Binary::And | Binary::Or), a, b) => {
                let a = encoder.bool(operands.number(a)?);
                if a == Bool::from(op == Binary::Or) {
                    return Ok(Encoded::Bool(a).into());
                }
                let b = operands.value_if(b, || if op == Binary::Or { t.not(a) } else { a })?;
                let both = [a, encoder.bool(b.number()?)];
                Encoded::Bool(if op == Binary::Or { t.any(both) } else { t.all(both) })
            }
            Node::Binary(op, a, b) => {
                let a = operands.number(a)?;
                let b = operands.number(b)?;
                let open = || t.open_remainder(encoder.int(a), encoder.int(b));
                match (op == Binary::Modulo).then(open).flatten() {
                    Some(remainder) => {
                        operands.faults.push(t.at_most(encoder.int(b), t.constant(0)));
                        Encoded::Int(remainder)
                    }
                    None => encoder.binary(op, a, b)?,
                }
            }
            Node::Select(condition, a, b) => {
                return match encoder.bool(operands.number(condition)?) {
                    Bool::TRUE => operands.value(a),
                    Bool::FALSE => operands.value(b),
                    holds => {
                        let then = operands.value_if(a, || holds)?;
                        encoder.select(holds, &then, &operands.value_if(b, || t.not(holds))?)
                    }
                };
            }
        }))
    }

    /// Adds up a chain of `+` and `-` in one go. A term for each partial sum would take memory in
    /// the square of its length.
    fn whole_sum(&self, root: NodeId, operands: &mut Operands) -> Linear {
        let mut multiples = Vec::new();
        let mut pending = vec![(root, 1)];
        while let Some((id, sign)) = pending.pop() {
            match self.nodes[id.index()] {
                Node::Binary(op, a, b) if id == root || self.is_partial[id.index()] => {
                    pending.push((b, if op == Binary::Add { sign } else { -sign }));
                    pending.push((a, sign));
                }
                _ => multiples.push((operands.int(id)?, sign)),
            }
        }
        Ok(Encoded::Int(self.encoder.0.sum(multiples, 0)))
    }

    fn list_node(&self, node: ListNode, operands: &mut Operands) -> Linear<Symbolic> {
        const UNKNOWN: &str = "a list that is not known here";
        let encoder = self.encoder;
        let t = encoder.0;
        let Environment { lists, value_of } = self.inputs;
        Ok(match node {
            ListNode::Var(Var::Param(param)) => {
                encoder.datum(lists.params.get(param).ok_or(UNKNOWN)?)?
            }
            ListNode::Var(Var::Slot(slot)) => {
                let items = 0..*lists.lengths.get(slot).ok_or(UNKNOWN)?;
                Symbolic::list(items.map(|it| Encoded::Int(value_of(Var::Item(slot, it))).into()))
            }
            ListNode::Var(_) => return Err(UNKNOWN),
            ListNode::Local(local) => operands.iteration.bound.of(local).ok_or(UNKNOWN)?.clone(),
            ListNode::Empty => Symbolic::list([]),
            ListNode::Single(item) => Symbolic::list([operands.value(item)?]),
            ListNode::Concat(front, back) => {
                encoder.listed([operands.items(front)?, operands.items(back)?].concat())?
            }
            ListNode::Range(first, last) => {
                Symbolic::Range(operands.int(first)?, operands.int(last)?)
            }
            ListNode::For(local, list, body) => {
                let mut all = Vec::new();
                for (guard, item) in operands.items(list)? {
                    let iteration = Iteration::new(operands.iteration.bound.with(local, item));
                    let PartialValue { value, fault } = self.value(body, &iteration)?;
                    operands.faults.push(t.all([fault, guard]));
                    all.extend(encoder.items_if(guard, &value)?);
                    encoder.check_length(all.len())?;
                }
                encoder.listed(all)?
            }
            ListNode::Product(factors) => {
                Symbolic::Product(encoder.sure_items(&operands.value(factors)?)?.into())
            }
            ListNode::Index(list, index) => {
                let item = encoder.item(&operands.value(list)?, operands.int(index)?)?;
                operands.kept(item)
            }
            ListNode::In(item, list) => {
                Encoded::Bool(encoder.contains(&operands.value(list)?, operands.int(item)?)?).into()
            }
            ListNode::Reduce(op, list) => {
                let total = encoder.reduce(op, &operands.value(list)?)?;
                operands.kept(total)
            }
        })
    }
}
