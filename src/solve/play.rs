//! What a solved board says about single moves, and about best play to the end.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::ControlFlow;

use super::Solution;
use crate::error::Result;
use crate::position::{Outcome, Position, Value};

/// The most positions searched for a way to a drawn end.
const MOST_SEARCHED: usize = 200_000;
/// The most moves shown of play that has no end.
const LONGEST_ENDLESS: usize = 40;

/// A move, by where it leads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Choice {
    pub next: Position,
    pub captures: bool,
    /// The value of playing it, with the move itself counted in the depth.
    pub value: Value,
}

/// Why a line of play stops.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Finish {
    Capture,
    /// The `[[end]]` with this formula holds.
    End(String),
    Stuck,
    /// Best play need never end.
    Endless,
}

impl Solution {
    /// The distinct moves from a legal position, the best first; none where the game has ended.
    pub fn choices(&self, position: &Position) -> Result<Vec<Choice>> {
        let mut choices = Vec::new();
        if self.arena.ended(position)?.is_none() {
            let _ = self.arena.for_each_move(position, |&next, captures| {
                let value =
                    if captures { Some(Value::won(position.turn, 0)) } else { self.value(&next) };
                choices.extend(value.map(|value| Choice {
                    next,
                    captures,
                    value: value.one_turn_earlier(),
                }));
                ControlFlow::Continue(())
            })?;
        }
        choices.sort_by_key(|choice| {
            (std::cmp::Reverse(choice.value.appeal(position.turn)), choice.next)
        });
        choices.dedup();
        Ok(choices)
    }

    fn best_choices(&self, position: &Position) -> Result<Vec<Choice>> {
        let mut choices = self.choices(position)?;
        choices.retain(|choice| Some(choice.value) == self.value(position));
        Ok(choices)
    }

    /// Best play by both sides from a legal position.
    pub fn best_line(&self, start: &Position) -> Result<(Vec<Choice>, Finish)> {
        let is_draw = self.value(start).is_some_and(|value| value.outcome == Outcome::Draw);
        let mut line = if is_draw { self.way_to_drawn_end(start)? } else { Vec::new() };
        let mut position = line.last().map_or(*start, |choice| choice.next);
        let mut seen = HashSet::new();
        while let Some(&choice) = self.best_choices(&position)?.first() {
            if choice.value.depth.is_none()
                && (!seen.insert(position) || line.len() >= LONGEST_ENDLESS)
            {
                return Ok((line, Finish::Endless));
            }
            line.push(choice);
            if choice.captures {
                return Ok((line, Finish::Capture));
            }
            position = choice.next;
        }
        let end = self.arena.end_at(&position)?;
        Ok((line, end.map_or(Finish::Stuck, |end| Finish::End(end.when.text().to_owned()))))
    }

    /// Draws have no depth to follow, so the shortest way to an end is searched for. Empty if none
    /// is found.
    fn way_to_drawn_end(&self, start: &Position) -> Result<Vec<Choice>> {
        let mut reached_by: HashMap<Position, Option<(Position, Choice)>> =
            HashMap::from([(*start, None)]);
        let mut queue = VecDeque::from([*start]);
        while let Some(position) = queue.pop_front().filter(|_| reached_by.len() < MOST_SEARCHED) {
            let choices = self.best_choices(&position)?;
            if choices.is_empty() {
                let back =
                    std::iter::successors(reached_by[&position], |(before, _)| reached_by[before]);
                let mut line: Vec<Choice> = back.map(|(_, choice)| choice).collect();
                line.reverse();
                return Ok(line);
            }
            for choice in choices {
                reached_by.entry(choice.next).or_insert_with(|| {
                    queue.push_back(choice.next);
                    Some((position, choice))
                });
            }
        }
        Ok(Vec::new())
    }
}
