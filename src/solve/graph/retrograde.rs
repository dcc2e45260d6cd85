//! Retrograde analysis, for games with cycles: each player's wins are the attractor of the ends
//! that they win, found breadth first over the reversed graph. The graph is stored, so it needs no
//! un-moves. Positions that already have a value count as ends.

use super::explore::{Explorer, Target};
use super::valuation::{Extremes, OrderedValue, Valuation};
use crate::budget::Budget;
use crate::error::Result;
use crate::position::{Id, Outcome, Side, Value};

/// The positions from some id on, numbered from 0, and the moves among those without a value.
#[derive(Default)]
struct Graph {
    nodes: Vec<Vertex>,
    /// The nodes with a move to node `n` are `predecessors[starts[n]..starts[n + 1]]`.
    starts: Vec<usize>,
    predecessors: Vec<Id>,
    /// Whether any value depends on who wins past the horizon.
    has_doubt: bool,
}

#[derive(Clone, Copy)]
struct Vertex {
    turn: Side,
    /// Its moves to other nodes.
    degree: u32,
    /// The value of its best move out of the graph; its own, if it has no move or is solved.
    exit: Option<Extremes>,
}

/// Values every position that has an id, and all that those reach.
pub fn solve(
    explorer: &mut Explorer,
    values: &mut Vec<Option<Extremes>>,
    endless: Outcome,
) -> Result<()> {
    explorer.budget.extend_to(values, explorer.index.len(), None)?;
    let Some(first) = values.iter().position(Option::is_none) else { return Ok(()) };
    let graph = Graph::explore(explorer, values, first)?;
    let if_alice = graph.values(explorer, Side::Alice, endless)?;
    let if_bob = graph.has_doubt.then(|| graph.values(explorer, Side::Bob, endless)).transpose()?;
    let extremes = if_alice.iter().zip(if_bob.as_ref().unwrap_or(&if_alice));
    for (value, (&one, &other)) in values[first..].iter_mut().zip(extremes) {
        value.get_or_insert(Extremes([one, other]));
    }
    let budget = &mut *explorer.budget;
    budget.release(if_alice);
    budget.release(if_bob.unwrap_or_default());
    budget.release(graph.nodes);
    budget.release(graph.starts);
    budget.release(graph.predecessors);
    Ok(())
}

impl Graph {
    fn explore(
        explorer: &mut Explorer,
        values: &mut Vec<Option<Extremes>>,
        first: usize,
    ) -> Result<Graph> {
        let mut graph = Graph::default();
        let mut successors: Vec<Id> = Vec::new();
        let mut moves = Vec::new();
        while first + graph.nodes.len() < explorer.index.len() {
            let id = (first + graph.nodes.len()) as Id;
            let turn = explorer.index.turn(id);
            let mut node = Vertex { turn, degree: 0, exit: values[id as usize] };
            if node.exit.is_none() {
                node.exit = explorer.expand(id, &mut moves)?.map(Extremes::of_leaf);
                explorer.budget.extend_to(values, explorer.index.len(), None)?;
                explorer.budget.reserve(&mut successors, moves.len())?;
                for successor in &moves {
                    let known = match successor.to {
                        Target::Leaf(leaf) => Extremes::of_leaf(leaf),
                        Target::Position(next) => {
                            let Some(known) = values[next as usize] else {
                                successors.push(next - first as Id);
                                node.degree += 1;
                                continue;
                            };
                            known
                        }
                    };
                    let value = known.one_turn_earlier();
                    node.exit = Some(node.exit.map_or(value, |it| it.best(value, turn)));
                }
            }
            graph.has_doubt |= node.exit.is_some_and(|Extremes([one, other])| one != other);
            explorer.budget.push(&mut graph.nodes, node)?;
        }
        graph.reverse(&successors, explorer.budget)?;
        explorer.budget.release(successors);
        explorer.budget.release(moves);
        Ok(graph)
    }

    /// A counting sort of the moves by where they lead.
    fn reverse(&mut self, successors: &[Id], budget: &mut Budget) -> Result<()> {
        self.starts = budget.filled(self.nodes.len() + 1, 0)?;
        successors.iter().for_each(|&next| self.starts[next as usize] += 1);
        for node in 1..self.starts.len() {
            self.starts[node] += self.starts[node - 1];
        }
        self.predecessors = budget.filled(successors.len(), 0)?;
        let sources = (0..).zip(&self.nodes);
        let sources = sources.flat_map(|(at, node)| std::iter::repeat_n(at, node.degree as usize));
        for (source, &next) in sources.zip(successors) {
            self.starts[next as usize] -= 1;
            self.predecessors[self.starts[next as usize]] = source;
        }
        Ok(())
    }

    /// By node: its value if `lucky` wins wherever the horizon is passed.
    fn values(
        &self,
        explorer: &mut Explorer,
        lucky: Side,
        endless: Outcome,
    ) -> Result<Vec<OrderedValue>> {
        let never_ending = OrderedValue::of(Value::without_depth(endless));
        let mut values = explorer.budget.filled(self.nodes.len(), never_ending)?;
        // Whoever loses endless play holds a draw wherever they can force a drawn end, or better.
        if let Some(favoured) = endless.winner() {
            let not_lost = |value: Value| (value.outcome != favoured.wins()).then_some(0);
            let draw = OrderedValue::of(Value::without_depth(Outcome::Draw));
            self.attractor(explorer, lucky, favoured.other(), not_lost, |node, _| {
                values[node] = draw
            })?;
        }
        for winner in Side::BOTH {
            let won = |value: Value| value.depth.filter(|_| value.outcome == winner.wins());
            self.attractor(explorer, lucky, winner, won, |node, depth| {
                values[node] = OrderedValue::of(Value::won(winner, depth));
            })?;
        }
        Ok(values)
    }

    /// Reports each node from which `player` can force an exit to which `wanted` gives a depth,
    /// with the turns that it takes if `player` hurries and the opponent delays.
    fn attractor(
        &self,
        explorer: &mut Explorer,
        lucky: Side,
        player: Side,
        wanted: impl Fn(Value) -> Option<u64>,
        mut report: impl FnMut(usize, u64),
    ) -> Result<()> {
        // How many more of its moves must turn out forced before a node is: one on the player's
        // turn, and all on the opponent's.
        let mut remaining = explorer.budget.filled(self.nodes.len(), 1u32)?;
        let mut exits: Vec<(u32, Id)> = Vec::new();
        for (at, node) in self.nodes.iter().enumerate() {
            if node.turn != player {
                remaining[at] = node.degree + u32::from(node.exit.is_some());
            }
            if let Some(depth) = node.exit.and_then(|exit| wanted(exit.0[lucky as usize].value())) {
                explorer.budget.push(&mut exits, (depth as u32, at as Id))?;
            }
        }
        exits.sort_unstable_by(|one, other| other.cmp(one));

        // Moves are counted off in order of depth, so the player's first forced move is the fastest
        // and the opponent's last is the slowest.
        let mut queue: Vec<Id> = Vec::new();
        explorer.budget.reserve(&mut queue, self.nodes.len())?;
        let mut last_level = 0..0;
        let mut depth = 0;
        while !last_level.is_empty() || !exits.is_empty() {
            depth = if last_level.is_empty() { exits[exits.len() - 1].0 } else { depth + 1 };
            let mut count_off = |node: Id, queue: &mut Vec<Id>| {
                let remaining = &mut remaining[node as usize];
                if *remaining == 1 {
                    report(node as usize, depth.into());
                    queue.push(node);
                }
                *remaining = remaining.saturating_sub(1);
            };
            for at in last_level.clone() {
                let node = queue[at] as usize;
                let before = &self.predecessors[self.starts[node]..self.starts[node + 1]];
                before.iter().for_each(|&earlier| count_off(earlier, &mut queue));
                explorer.spend(1 + before.len() as u64)?;
            }
            while let Some((_, node)) = exits.pop_if(|exit| exit.0 == depth) {
                count_off(node, &mut queue);
            }
            last_level = last_level.end..queue.len();
        }
        explorer.budget.release(remaining);
        explorer.budget.release(exits);
        explorer.budget.release(queue);
        Ok(())
    }
}
