//! The meaning of lists and loops: a lazy tree walk with memoisation, so that a `let`, or anything
//! else that a loop does not change, is computed once.

use std::ops::ControlFlow;

use super::fault::{Evaluated, MAX_ITEMS, MAX_STEPS};
use super::tree::free_locals;
use super::{Datum, Fault, ListNode, Lists, Local, Node, NodeId, Reduction, Var};

/// Where a formula's names get their values.
pub struct Environment<'a> {
    pub lists: &'a Lists,
    pub value_of: &'a dyn Fn(Var) -> i64,
}

/// What makes a node's value stale, from the rarest change to the commonest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lifetime {
    Setting,
    Position,
    Binding,
}

impl Lifetime {
    fn of(var: Var) -> Self {
        match var {
            Var::H | Var::W | Var::Param(_) => Lifetime::Setting,
            Var::Argument(_) => Lifetime::Binding,
            _ => Lifetime::Position,
        }
    }
}

#[derive(Clone)]
struct Memo {
    lifetime: Lifetime,
    /// The clock when `value` was computed; 0 before that.
    time: u64,
    value: Datum,
}

/// Takes the items of a list one by one, until it has seen enough.
type TakeItem<'s> = &'s mut dyn FnMut(Datum) -> Result<ControlFlow<()>, Fault>;

/// Evaluates the nodes of one formula or several, for one setting.
pub struct Interpreter<'n> {
    nodes: &'n [Node],
    /// By node.
    memos: Vec<Memo>,
    /// By [`Lifetime`]: the clock when that last changed. The last of them is the clock.
    changed: [u64; 3],
    locals: Vec<Datum>,
    steps: u64,
    /// The items written since the outermost list that is being written began.
    items: Option<u64>,
}

impl<'n> Interpreter<'n> {
    pub fn new(nodes: &'n [Node]) -> Self {
        let mut memos: Vec<Memo> = Vec::with_capacity(nodes.len());
        // By node: its lifetime if it had no free local.
        let mut by_vars: Vec<Lifetime> = Vec::with_capacity(nodes.len());
        for (&node, free) in nodes.iter().zip(free_locals(nodes)) {
            let own = node.var().map_or(Lifetime::Setting, Lifetime::of);
            let shortest = node.children().map(|child| by_vars[child.index()]).fold(own, Ord::max);
            by_vars.push(shortest);
            let lifetime = if free == 0 { shortest } else { Lifetime::Binding };
            memos.push(Memo { lifetime, time: 0, value: Datum::Number(0) });
        }
        Self { nodes, memos, changed: [1; 3], locals: Vec::new(), steps: 0, items: None }
    }

    pub fn next_position(&mut self) {
        self.next_binding();
        self.changed[Lifetime::Position as usize] = self.clock();
        self.steps = 0;
    }

    /// To be called when a [`Var::Argument`] changes.
    #[inline]
    pub fn next_binding(&mut self) {
        self.changed[Lifetime::Binding as usize] += 1;
    }

    fn clock(&self) -> u64 {
        self.changed[Lifetime::Binding as usize]
    }

    /// Gives the local's earlier value.
    #[inline]
    pub fn bind(&mut self, local: Local, value: Datum) -> Datum {
        self.next_binding();
        if self.locals.len() <= local.index() {
            self.locals.resize(local.index() + 1, Datum::Number(0));
        }
        std::mem::replace(&mut self.locals[local.index()], value)
    }

    /// The turns of all loops at this position so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Counts turns of a loop against the limit.
    #[inline]
    pub fn spend(&mut self, steps: i64) -> Result<(), Fault> {
        self.steps = self.steps.saturating_add(steps as u64);
        if self.steps > MAX_STEPS { Err(Fault::TooManySteps) } else { Ok(()) }
    }

    #[inline]
    fn remembered(&self, id: NodeId) -> Option<&Datum> {
        let memo = &self.memos[id.index()];
        (memo.time >= self.changed[memo.lifetime as usize]).then_some(&memo.value)
    }

    #[inline]
    fn remember(&mut self, id: NodeId, value: Datum) {
        let time = self.clock();
        let memo = &mut self.memos[id.index()];
        memo.time = time;
        memo.value = value;
    }

    #[inline]
    pub fn number(&mut self, id: NodeId, env: &Environment) -> Evaluated {
        match self.remembered(id) {
            Some(value) => value.number(),
            None => self.compute_number(id, env),
        }
    }

    fn compute_number(&mut self, id: NodeId, env: &Environment) -> Evaluated {
        let value = match self.nodes[id.index()] {
            Node::Const(value) => value,
            Node::Var(var) => (env.value_of)(var),
            Node::Unary(op, a) => op.apply(self.number(a, env)?)?,
            Node::Binary(op, a, b) => {
                op.apply_lazily(self.number(a, env)?, || self.number(b, env))?
            }
            Node::List(ListNode::Local(local)) => return self.locals[local.index()].number(),
            Node::Select(..) | Node::List(_) => return self.datum(id, env)?.number(),
        };
        self.remember(id, Datum::Number(value));
        Ok(value)
    }

    pub fn datum(&mut self, id: NodeId, env: &Environment) -> Result<Datum, Fault> {
        if let Some(value) = self.remembered(id) {
            return Ok(value.clone());
        }
        let value = match self.nodes[id.index()] {
            Node::Select(condition, then, otherwise) => {
                let chosen = if self.number(condition, env)? != 0 { then } else { otherwise };
                self.datum(chosen, env)?
            }
            Node::List(node) => self.compute_list_node(id, node, env)?,
            _ => return self.compute_number(id, env).map(Datum::Number),
        };
        self.remember(id, value.clone());
        Ok(value)
    }

    fn compute_list_node(
        &mut self,
        id: NodeId,
        node: ListNode,
        env: &Environment,
    ) -> Result<Datum, Fault> {
        Ok(match node {
            ListNode::Var(Var::Param(param)) => {
                env.lists.params.get(param).ok_or(Fault::NotAList)?.clone()
            }
            ListNode::Var(Var::Slot(slot)) => {
                let length = *env.lists.lengths.get(slot).ok_or(Fault::NotAList)?;
                Datum::of_numbers((0..length).map(|item| (env.value_of)(Var::Item(slot, item))))
            }
            ListNode::Var(_) => return Err(Fault::NotAList),
            ListNode::Local(local) => self.locals[local.index()].clone(),
            ListNode::Range(first, last) => {
                Datum::Range(self.number(first, env)?, self.number(last, env)?)
            }
            ListNode::Empty | ListNode::Single(_) | ListNode::Concat(..) | ListNode::For(..) => {
                Datum::Items(self.write_out(id, env)?.into())
            }
            ListNode::Product(factors) => Datum::Product(self.write_out(factors, env)?.into()),
            ListNode::Index(list, index) => {
                self.datum(list, env)?.item(self.number(index, env)?)?
            }
            ListNode::In(item, list) => Datum::Number(self.contains(list, item, env)?.into()),
            ListNode::Reduce(op, list) => Datum::Number(self.reduce(op, list, env)?),
        })
    }

    fn write_out(&mut self, list: NodeId, env: &Environment) -> Result<Vec<Datum>, Fault> {
        let is_outermost = self.items.is_none();
        let room = MAX_ITEMS.saturating_sub(*self.items.get_or_insert(0));
        let mut items = Vec::new();
        let walked = self.walk(list, env, &mut |item| {
            items.push(item);
            if items.len() as u64 > room {
                return Err(Fault::TooManyItems);
            }
            Ok(ControlFlow::Continue(()))
        });
        self.items = self.items.filter(|_| !is_outermost).map(|all| all + items.len() as u64);
        walked.map(|_| items)
    }

    fn contains(&mut self, list: NodeId, item: NodeId, env: &Environment) -> Result<bool, Fault> {
        let wanted = self.number(item, env)?;
        let list = self.datum(list, env)?;
        if let Datum::Range(first, last) = list {
            return Ok((first..=last).contains(&wanted));
        }
        let mut compare = |item: Datum| Ok(stop_if(item.number()? == wanted));
        Ok(self.walk_datum(&list, &mut compare)?.is_break())
    }

    fn reduce(&mut self, op: Reduction, list: NodeId, env: &Environment) -> Evaluated {
        let Some(step) = op.step() else { return self.datum(list, env)?.length() };
        let mut total = op.of_nothing();
        let _ = self.walk(list, env, &mut |item| {
            let mut item = item.number()?;
            if op == Reduction::Count {
                item = (item != 0).into();
            }
            let next = total.map_or(Ok(item), |total| step.apply(total, item))?;
            total = Some(next);
            Ok(stop_if(matches!((op, next), (Reduction::Any, 1) | (Reduction::All, 0))))
        })?;
        total.ok_or(Fault::ExtremeOfNothing)
    }

    /// Hands on a list's items without writing it out.
    fn walk(
        &mut self,
        id: NodeId,
        env: &Environment,
        sink: TakeItem,
    ) -> Result<ControlFlow<()>, Fault> {
        match self.nodes[id.index()] {
            Node::Select(condition, then, otherwise) => {
                let chosen = if self.number(condition, env)? != 0 { then } else { otherwise };
                self.walk(chosen, env, sink)
            }
            Node::List(ListNode::Empty) => Ok(ControlFlow::Continue(())),
            Node::List(ListNode::Single(item)) => {
                self.spend(1)?;
                sink(self.datum(item, env)?)
            }
            Node::List(ListNode::Concat(front, back)) => match self.walk(front, env, sink)? {
                ControlFlow::Continue(()) => self.walk(back, env, sink),
                stop => Ok(stop),
            },
            Node::List(ListNode::For(local, list, body)) => {
                let list = self.datum(list, env)?;
                // A `let` numbers its locals from 0, and may be needed inside another loop.
                let outer = self.bind(local, Datum::Number(0));
                let mut flow = ControlFlow::Continue(());
                for item in list.items()? {
                    self.spend(1)?;
                    self.bind(local, item?);
                    flow = self.walk(body, env, sink)?;
                    if flow.is_break() {
                        break;
                    }
                }
                self.bind(local, outer);
                Ok(flow)
            }
            _ => {
                let list = self.datum(id, env)?;
                self.walk_datum(&list, sink)
            }
        }
    }

    fn walk_datum(&mut self, list: &Datum, sink: TakeItem) -> Result<ControlFlow<()>, Fault> {
        for item in list.items()? {
            let item = item?;
            // Each item of a product is a new list.
            let is_product = matches!(list, Datum::Product(_));
            let cost = if is_product { item.length()?.max(1) } else { 1 };
            self.spend(cost)?;
            if let Some(items) = self.items.as_mut().filter(|_| is_product) {
                *items += cost as u64;
                if *items > MAX_ITEMS {
                    return Err(Fault::TooManyItems);
                }
            }
            if sink(item)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

fn stop_if(is_done: bool) -> ControlFlow<()> {
    if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
