//! A game, where every use of the library starts.

use std::path::Path;

use super::board::{Board, Sizing};
use super::verdict::Rule;
use crate::error::Result;
use crate::game::catalogue::{self, Loaded};
use crate::game::{self, Sweep};
use crate::position::Size;
use crate::rule;

/// A game, on no board in particular.
#[derive(Debug, Clone)]
pub struct Game(Loaded);

impl Game {
    /// Loads a bundled game by its name, or else a game file by its path.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Game> {
        catalogue::load(name_or_path.as_ref()).map(Game)
    }

    /// The game on a board of `h` rows and `w` columns, with its file's values for the parameters.
    pub fn board(&self, h: i64, w: i64) -> Result<Board> {
        let mut sweep = Sweep::new(&self.0.game);
        sweep.add_sizes([Size::new(h, w)?])?;
        Board::new(&self.0.game, sweep.settings(false)?.remove(0), Sizing::Fixed)
    }

    /// The game as its file sets it: its size if it has chips, its parameters and its window.
    pub fn setting(&self) -> Result<Board> {
        let game = &self.0.game;
        Board::new(game, game::Setting::plain(game, game.size), Sizing::Own)
    }

    /// The game's own rule, if it has one: `NAME.rule` beside `NAME.toml`.
    pub fn own_rule(&self) -> Result<Option<Rule>> {
        Ok(self.0.rule_source()?.map(|(name, text)| Rule { name, text }))
    }

    /// Reads the text of a rule about this game.
    pub fn rule(&self, text: &str) -> Result<Rule> {
        let rule = rule::Rule::parse(&self.0.game, "rule", text)?;
        Ok(Rule { name: rule.name, text: rule.text })
    }
}
