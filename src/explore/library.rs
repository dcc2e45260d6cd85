//! The games that the page can choose from.

use std::sync::Arc;

use super::view::{Subject, View};
use crate::error::{Result, bail, excerpt};
use crate::game::Game;
use crate::game::catalogue::{self, Loaded};

/// The bundled games, and the file that the command named. All are read before the server starts.
pub struct Library {
    pub(super) entries: Vec<GameListing>,
    /// What the page shows when its address says nothing.
    pub(super) first_view: View,
}

pub struct GameListing {
    /// What a command calls it.
    pub key: String,
    pub game: Arc<Game>,
    pub rule: Option<String>,
}

impl GameListing {
    fn new(loaded: &Loaded) -> Result<GameListing> {
        let key =
            loaded.path.as_ref().map_or(loaded.game.name.clone(), |it| it.display().to_string());
        let rule = loaded.rule_source()?.map(|(_, text)| text);
        Ok(GameListing { key, game: loaded.game.clone(), rule })
    }
}

impl Library {
    pub fn new(first: &Loaded, mut first_view: View) -> Result<Library> {
        let own = GameListing::new(first)?;
        first_view.subject.game = own.key.clone();
        let mut entries = Vec::from_iter(first.path.is_some().then_some(own));
        for name in catalogue::names() {
            if let Some(loaded) = catalogue::load_bundled(name)? {
                entries.push(GameListing::new(&loaded)?);
            }
        }
        Ok(Library { entries, first_view })
    }

    pub(super) fn entry(&self, subject: &Subject) -> Result<&GameListing> {
        let Some(entry) = self.entries.iter().find(|entry| entry.key == subject.game) else {
            bail!(
                "`{}` is neither a bundled game nor the file that `chiplab explore` was started with; choose a game from the list",
                excerpt(&subject.game)
            );
        };
        Ok(entry)
    }

    pub(super) fn parse(&self, subject: &Subject) -> Result<Arc<Game>> {
        let game = &self.entry(subject)?.game;
        match &subject.text {
            Some(text) => Game::parse(&game.name, &game.path, text).map(Arc::new),
            None => Ok(game.clone()),
        }
    }
}
