//! Sets up an arena: the lengths of its lists, and its rays.

use std::sync::Arc;

use super::definition::MAX_PIECES;
use super::{Arena, Game, Setting};
use crate::error::{Result, bail};
use crate::formula::Formula;
use crate::position::{Columns, Side};
use crate::text::grouped;

/// The most items in all the lists of a position.
pub const MAX_COLUMNS: usize = 2_000_000;

impl Arena {
    pub fn new(game: &Arc<Game>, setting: Setting) -> Result<Arena> {
        let mut arena = Arena {
            game: game.clone(),
            grid: game.grid(setting.size),
            lists: setting.common.lists(&setting.params),
            setting,
            columns: Columns::default(),
            kinds: Vec::new(),
            rays: Default::default(),
            floor: None,
            compiled: Arc::default(),
        };
        for (kind, chip) in game.chips.iter().enumerate() {
            let count = arena.count(&chip.name, chip.count.as_ref())?;
            if arena.kinds.len() + count > MAX_PIECES {
                bail!(
                    "a game has at most {MAX_PIECES} chips, and on {} this one has more; lower the `count` of `{}`",
                    arena.describe(),
                    chip.name
                );
            }
            arena.kinds.extend(std::iter::repeat_n(kind, count));
            arena.lists.lengths.extend([count; 2]);
        }
        for variable in &game.variables {
            let count = arena.count(game.slot_name(variable.slot), variable.count.as_ref())?;
            arena.lists.lengths.push(count);
        }
        arena.columns = game.schema.columns(&arena.lists.lengths);
        arena.rays = [arena.find_rays(Side::Alice)?, arena.find_rays(Side::Bob)?];
        Ok(arena)
    }

    /// The same, unless `last` is of this setting already.
    pub fn reusing(
        last: Option<Arc<Arena>>,
        game: &Arc<Game>,
        setting: Setting,
    ) -> Result<Arc<Arena>> {
        match last.filter(|last| last.setting == setting) {
            Some(last) => Ok(last),
            None => Arena::new(game, setting).map(Arc::new),
        }
    }

    fn count(&self, name: &str, formula: Option<&Formula>) -> Result<usize> {
        let count = formula.map_or(Ok(1), |formula| self.constant(formula))?;
        let room = MAX_COLUMNS.saturating_sub(self.lists.lengths.iter().sum());
        match usize::try_from(count) {
            Ok(count) if count <= room => Ok(count),
            Ok(_) => bail!(
                "the `count` of `{name}` is {count} for {}, and a position has at most {} numbers; lower it",
                self.describe(),
                grouped(MAX_COLUMNS as u64)
            ),
            Err(_) => bail!(
                "the `count` of `{name}` is {count} for {}, and cannot be negative; mend it or the parameters",
                self.describe()
            ),
        }
    }
}
