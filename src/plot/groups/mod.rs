//! Counts positions into groups, each with its panel, its row and its column.

mod count;
mod counters;
pub mod group;
pub mod joins;
pub mod limits;
pub mod locator;
mod placed;
pub mod store;
mod strips;

use super::spec::Plot;
use crate::error::{Result, bail};
use crate::formula::Var;
use crate::solve::{Progress, Solver};
use crate::table::{Coverage, Source};
use joins::{Joins, setting_vars};
use limits::{Limits, Purpose};
use store::GroupStore;

pub struct Counts {
    pub limits: Limits,
    pub store: GroupStore,
    pub joins: Joins,
    pub coverage: Coverage,
}

impl Counts {
    /// Within the memory that `solver` allows.
    pub fn new(
        plot: &Plot,
        source: &Source,
        purpose: Purpose,
        solver: Solver,
        progress: Progress,
    ) -> Result<Counts> {
        // Each setting is counted apart, and a table tells only at its end which ones it has.
        let may_join = setting_vars(source.game()).any(|var| plot.grouping.uses(var));
        let while_counting = if may_join { Purpose::Numbers } else { purpose };
        refuse_early(plot, source, Limits::new(while_counting, solver.memory))?;
        let memory = source.spare_memory(&plot.selection, plot.needs(), solver)?;
        let (mut store, coverage) =
            count::count(plot, source, Limits::new(while_counting, memory), progress)?;
        let limits = Limits::new(purpose, memory);
        let joins = Joins::new(&plot.grouping, source.game(), &coverage.settings);
        if purpose == Purpose::Drawing && joins.joins_any() {
            store.join(&joins.hosts, limits)?;
        }
        Ok(Counts { limits, store, joins, coverage })
    }
}

/// Refuses what shows without solving anything.
fn refuse_early(plot: &Plot, source: &Source, limits: Limits) -> Result<()> {
    let game = source.game();
    if plot.uses(Var::Depth) && !game.has_depth() {
        let kind = if game.is_scoring() { "a scoring game" } else { "a game of sums" };
        let instead = if game.is_scoring() { "score" } else { "grundy" };
        bail!("{} is {kind}, and so has no depth; use `{instead}`", game.name);
    }
    let Some(settings) = source.settings() else { return Ok(()) };
    limits.check_panels(settings.settings.len())?;
    let fills_board = game.general_key.is_none() && game.walls.is_none();
    if plot.grouping.board_view(game).is_some() && plot.selection.filter.is_none() && fills_board {
        let open = settings.settings.iter().filter(|setting| setting.map.is_none());
        let cells = open.map(|setting| setting.size.area()).fold(0, u128::saturating_add);
        limits.check_groups(cells, 0)?;
    }
    Ok(())
}
