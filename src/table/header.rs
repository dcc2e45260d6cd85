//! The columns that name a position, in a table of several settings.

use std::collections::HashSet;
use std::sync::Arc;

use crate::error::{Result, bail};
use crate::game::{Arena, Game, Setting};
use crate::position::Columns;

/// Each list is as long as the longest that any setting gives it.
#[derive(Debug, Clone)]
pub struct Header {
    /// `h`, `w` and the parameters that have a column.
    pub setting: Vec<String>,
    pub position: Vec<String>,
    columns: Columns,
}

impl Header {
    /// `settings` are of one sweep.
    pub fn new(game: &Arc<Game>, settings: &[Setting]) -> Result<Header> {
        let has_lists = game.schema.slots().iter().any(|slot| slot.is_list);
        let mut lengths = vec![usize::from(!has_lists); game.schema.slots().len()];
        for setting in settings.iter().filter(|_| has_lists) {
            let own = Arena::new(game, setting.clone())?.lists.lengths;
            lengths.iter_mut().zip(own).for_each(|(longest, own)| *longest = own.max(*longest));
        }
        let columns = game.schema.columns(&lengths);
        let setting = settings.first().map_or(&game.common, |setting| &setting.common).names(game);
        Ok(Header { setting, position: game.schema.column_names(&columns), columns })
    }

    /// The line of CSV with these columns, and then `others`. Two of one name are refused.
    pub fn line(&self, with_position: bool, others: &[&str]) -> Result<String> {
        let position = self.position.iter().filter(|_| with_position).map(String::as_str);
        let names = self.setting.iter().map(String::as_str).chain(["turn"]).chain(position);
        let own = Vec::from_iter(names);
        let mut seen = HashSet::new();
        let mut checked = own.iter().chain(others.iter().filter(|&&name| name == "score"));
        if let Some(name) = checked.find(|&name| !seen.insert(name)) {
            bail!(
                "the table would have two columns called `{name}`; rename a parameter or a variable"
            );
        }
        Ok([&own, others].concat().join(",") + "\n")
    }

    /// For each of its position's columns, the arena's own; `None` where a list is shorter there.
    pub fn sources(&self, arena: &Arena) -> Vec<Option<usize>> {
        let own = |(slot, item)| {
            (item < arena.columns.length(slot)).then(|| arena.columns.of(slot, item))
        };
        self.columns.items().into_iter().map(own).collect()
    }
}
