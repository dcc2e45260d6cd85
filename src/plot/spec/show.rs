//! `--show`.

use crate::error::{Error, Result, excerpt, suggest};
use crate::formula::Formula;
use crate::game::Game;
use crate::rule::Rule;

/// What a group's colour tells.
pub enum Show {
    Outcome,
    Depth,
    Grundy,
    Score,
    Formula(Formula),
    /// Where this rule is wrong.
    Errors(Rule),
}

impl Show {
    const WORDS: [&str; 5] = ["outcome", "depth", "grundy", "score", "errors"];

    /// From `--show`. The rule is asked for only if its errors are.
    pub fn parse(game: &Game, text: &str, rule: impl FnOnce() -> Result<Rule>) -> Result<Show> {
        Ok(match text.trim() {
            "errors" => Show::Errors(rule()?),
            "outcome" => Show::Outcome,
            "depth" => Show::Depth,
            "grundy" => Show::Grundy,
            "score" if game.is_scoring() => Show::Score,
            text => {
                let formula = Formula::parse("--show", text, &game.solved_scope());
                Show::Formula(formula.map_err(|error| Self::unknown_word(text).unwrap_or(error))?)
            }
        })
    }

    /// For a text that is no formula, if it was meant as one of the words.
    fn unknown_word(text: &str) -> Option<Error> {
        let remedy = match text {
            "score" => "this is no scoring game".to_owned(),
            _ if text.chars().all(char::is_alphabetic) => suggest(text, Self::WORDS),
            _ => return None,
        };
        Some(Error::new(format!("invalid value '{}' for --show; {remedy}", excerpt(text))))
    }
}
