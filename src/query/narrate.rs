//! Moves and lines of play in words.

use std::fmt::Write;

use super::play::{Choice, Finish, Play};
use crate::error::Result;
use crate::position::{Evaluation, Position, Side};

impl Choice {
    pub fn words(&self) -> String {
        match self.points {
            0 => self.label.words.clone(),
            points => format!("{}, scores {points}", self.label.words),
        }
    }
}

impl Play<'_> {
    /// Every move from a legal position with its value, a line each and the best first.
    pub fn moves_in_words(&self, parts: &[Position]) -> Result<String> {
        let choices = self.choices(parts)?;
        let moves: Vec<String> = choices.iter().map(Choice::words).collect();
        let width = moves.iter().map(|words| words.chars().count()).max().unwrap_or(0);
        let mut text = String::new();
        for (words, choice) in moves.iter().zip(&choices) {
            let best = if choice.is_best { '*' } else { ' ' };
            let _ = writeln!(text, "  {best} {words:width$}  {}", choice.value);
        }
        Ok(text)
    }

    /// Up to `most` turns of best play from a legal position and how it ends, under a heading.
    pub fn line_in_words(&self, start: &[Position], most: usize) -> Result<String> {
        let mut turn = start[0].turn;
        let value = self.evaluate(start, turn)?;
        let (line, finish) = self.best_line(start, most)?;
        let mut text = format!("Best play ({value}):\n");
        let width = line.len().to_string().len();
        for (number, choice) in (1..).zip(&line) {
            let _ = writeln!(text, "    {number:width$}. {turn:5}  {}", choice.words());
            turn = turn.other();
        }
        Ok(format!("{text}    {}.\n", self.ending_in_words(finish, &value, turn)))
    }

    /// Why play stops with `turn` to move, and the result of a game that is worth `value`.
    pub fn ending_in_words(&self, finish: Finish, value: &Evaluation, turn: Side) -> String {
        let winner = value.outcome.and_then(|outcome| outcome.winner());
        let mut result = winner.map_or("a draw".to_owned(), |winner| format!("{winner} wins"));
        if let Some(score) = value.score.known().filter(|&score| score != 0) {
            let _ = write!(result, " by {}", score.unsigned_abs());
        }
        let mut chips = self.arena.game.chips.iter();
        let has_royal = chips.any(|chip| chip.is_royal && chip.owner == Some(turn));
        match finish {
            Finish::Capture => format!("{result} by capture"),
            Finish::End(when) => {
                let when = Vec::from_iter(when.split_whitespace()).join(" ");
                format!("The game ends, as `{when}`: {result}")
            }
            Finish::Mate => format!("Checkmate: {result}"),
            Finish::Stuck if has_royal => format!("Stalemate, as {turn} has no move: {result}"),
            Finish::Stuck => format!("{turn} has no move: {result}"),
            Finish::Endless => {
                format!("That repeats a position, and play goes on for ever: {result}")
            }
            Finish::Cut => format!("And so on: {result}"),
            Finish::Horizon => {
                "The best move depends on what lies past the horizon; try a larger --horizon"
                    .to_owned()
            }
            Finish::Contradiction => "The rule contradicts itself here; try --no-rule".to_owned(),
        }
    }
}
