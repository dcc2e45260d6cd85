//! From a view to its game, its table and its plot, by way of those that the workbench has kept.

use std::sync::Arc;

use super::job::{Answered, Culprit, PageError, PageJob};
use super::view::{Subject, View};
use crate::error::Error;
use crate::game::Game;
use crate::parallel::lock;
use crate::plot::Atlas;
use crate::solve::{Settings, Solver};
use crate::table::{Kept, Source};

impl PageJob {
    pub fn game(&self, subject: &Subject) -> Answered<Arc<Game>> {
        self.workbench.library.parse(subject).map_err(|error| Culprit::Game.blame(error))
    }

    /// Not yet solved.
    pub fn settings(&self, subject: &Subject) -> Answered<Settings> {
        let game = self.game(subject)?;
        let sweep = subject.sweep(&game).map_err(|error| Culprit::Setting.blame(error))?;
        // The last table stays until the next is done.
        let solver = Solver { memory: self.solver.memory / 2, ..self.solver };
        Settings::of_sweep(&sweep, false, solver).map_err(unsolvable)
    }

    /// The same, solved now or earlier if that is worth it.
    pub fn source(&self, subject: &Subject, settings: Settings, grundy: bool) -> Answered<Source> {
        let last = &self.workbench.last_table;
        if let Some((known, kept)) = &*lock(last)
            && known == subject
            && (kept.has_grundy || !grundy)
        {
            return Ok(Source::Kept(settings, kept.clone()));
        }
        let wanted = Settings { solver: Solver { grundy, ..settings.solver }, ..settings.clone() };
        let Some(kept) = Kept::solve(&wanted, &self.progress("Solving")).map_err(unsolvable)?
        else {
            return Ok(Source::Solve(settings));
        };
        let kept = Arc::new(kept);
        *lock(last) = Some((subject.clone(), kept.clone()));
        Ok(Source::Kept(settings, kept))
    }

    /// For a view that comes from [`View::for_plot`].
    pub fn atlas(&self, view: &View, settings: &Settings) -> Answered<Arc<Atlas>> {
        let last = &self.workbench.last_atlas;
        if let Some((_, atlas)) = lock(last).as_ref().filter(|(known, _)| known == view) {
            return Ok(atlas.clone());
        }
        let plot = view.plot(&Source::Solve(settings.clone()))?;
        let grundy = plot.needs_grundy();
        let source = self.source(&view.subject, settings.clone(), grundy)?;
        let atlas =
            Arc::new(Atlas::new(plot, &source, settings.solver, &self.progress("Counting"))?);
        *lock(last) = Some((view.clone(), atlas.clone()));
        Ok(atlas)
    }
}

/// What a solve quotes is the game's text.
fn unsolvable(error: Error) -> PageError {
    if error.line().is_some() { Culprit::Game } else { Culprit::Setting }.blame(error)
}
