//! Moves and lines of play in words.

use std::fmt::Write;

use super::{Choice, Finish, Solution};
use crate::error::Result;
use crate::position::{Cell, Position};
use crate::text::counted;

impl Solution {
    /// As in `a (1, 2) -> (2, 3), captures b`.
    fn describe(&self, from: &Position, choice: &Choice) -> String {
        let chips = &self.arena.game.chips;
        let (before, after) = (from.cells(), choice.next.cells());
        let cell = |Cell { x, y }| format!("({x}, {y})");
        let moved: Vec<usize> = (0..chips.len()).filter(|&it| before[it] != after[it]).collect();
        let step = |&chip: &usize| {
            format!("{} {} -> {}", chips[chip].name, cell(before[chip]), cell(after[chip]))
        };
        let mut parts: Vec<String> = moved.iter().map(step).collect();
        if let (true, [mover]) = (choice.captures, &moved[..]) {
            let is_taken = |&chip: &usize| {
                after[chip] == after[*mover] && chips[chip].owner == Some(from.turn.other())
            };
            let taken = (0..chips.len()).filter(is_taken);
            parts.extend(taken.map(|chip| format!("captures {}", chips[chip].name)));
        }
        if parts.is_empty() { "stays put".to_owned() } else { parts.join(", ") }
    }

    /// Every move from a legal position with its value, a line each and the best first.
    pub fn moves_in_words(&self, position: &Position) -> Result<String> {
        let choices = self.choices(position)?;
        let moves: Vec<String> = choices.iter().map(|it| self.describe(position, it)).collect();
        let (width, mut text) = (moves.iter().map(String::len).max().unwrap_or(0), String::new());
        for (words, choice) in moves.iter().zip(&choices) {
            let best = if choice.value == choices[0].value { '*' } else { ' ' };
            let _ = writeln!(text, "  {best} {words:width$}  {}", choice.value);
        }
        Ok(text)
    }

    /// Best play from a legal position and how it ends, a line each, cut to `most` moves.
    pub fn line_in_words(&self, start: &Position, most: usize) -> Result<String> {
        let ((line, finish), mut position, mut text) =
            (self.best_line(start)?, *start, String::new());
        let width = line.len().to_string().len();
        for (number, choice) in (1..).zip(&line) {
            if number < most || number == line.len() {
                let words = self.describe(&position, choice);
                let _ = writeln!(text, "    {number:width$}. {:5}  {words}", position.turn);
            } else if number == most {
                let _ =
                    writeln!(text, "    ... {} ...", counted((line.len() - most) as u64, "turn"));
            }
            position = choice.next;
        }
        let why = match finish {
            Finish::Capture => format!("{} has captured", position.turn.other()),
            Finish::End(when) => format!("`{when}` ends the game"),
            Finish::Stuck => format!("{} has no move", position.turn),
            Finish::Endless => "Play can go on for ever".to_owned(),
        };
        let result = match self.value(start).and_then(|value| value.outcome.winner()) {
            Some(winner) => format!("{winner} wins"),
            None => "a draw".to_owned(),
        };
        Ok(text + &format!("    {why}: {result}.\n"))
    }
}
