//! Solved boards that are kept for further questions.

use std::collections::{HashMap, VecDeque};

use super::{Solution, Solver, Usage};
use crate::error::Result;
use crate::game::Arena;

/// Solves each board once, unless memory runs short and the oldest must make room.
pub struct Shelf {
    solver: Solver,
    /// By the board's numbers.
    solutions: HashMap<Vec<i64>, Solution>,
    /// The boards from the oldest on, with the bytes of each.
    arrivals: VecDeque<(Vec<i64>, u128)>,
    held: u128,
}

impl Shelf {
    pub fn new(solver: Solver) -> Self {
        Self { solver, solutions: HashMap::new(), arrivals: VecDeque::new(), held: 0 }
    }

    pub fn holds(&self, arena: &Arena) -> bool {
        self.solutions.contains_key(&Vec::from_iter(arena.board.numbers()))
    }

    pub fn solution(&mut self, arena: &Arena) -> Result<&Solution> {
        let key: Vec<i64> = arena.board.numbers().collect();
        if !self.solutions.contains_key(&key) {
            let spare = self.solver.check(arena, Usage::Keep)?;
            while self.held > spare
                && let Some((oldest, bytes)) = self.arrivals.pop_front()
            {
                self.solutions.remove(&oldest);
                self.held -= bytes;
            }
            let solver = Solver { memory: self.solver.memory - self.held, ..self.solver };
            self.solutions.insert(key.clone(), solver.solve(arena, &|_| ())?);
            let bytes = solver.table_bytes(arena, Usage::Keep).unwrap_or(0);
            self.arrivals.push_back((key.clone(), bytes));
            self.held += bytes;
        }
        Ok(&self.solutions[&key])
    }
}
