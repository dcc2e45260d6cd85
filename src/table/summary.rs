//! Counts of a setting's outcomes.

use std::fmt::Write;

use super::{Filter, Selection};
use crate::error::Result;
use crate::game::Game;
use crate::parallel::PerThread;
use crate::solve::{Job, Tally};

/// The columns after `turn`.
pub fn columns(game: &Game, depth: bool) -> Vec<&'static str> {
    let mut names = vec!["alice", "bob", "draw"];
    names.extend((!game.variables.is_empty()).then_some("unknown"));
    if game.is_scoring() {
        names.extend(["min", "max"]);
    }
    names.extend((depth && game.has_depth()).then_some("longest"));
    names
}

/// Solves a setting, and gives a row for each selected turn.
pub fn rows(job: &Job, selection: &Selection, depth: bool) -> Result<String> {
    let game = &job.arena.game;
    let tallies = tallies(job, selection)?;
    let setting: String = job.arena.setting.numbers().map(|number| format!("{number},")).collect();
    let mut text = String::new();
    for turn in selection.turns() {
        let Tally { counts, longest, scores } = tallies[turn as usize];
        let counted = if game.variables.is_empty() { &counts[..3] } else { &counts[..] };
        let mut fields = Vec::from_iter(counted.iter().map(u64::to_string));
        if game.is_scoring() {
            let ends = scores.map(|(least, greatest)| [least, greatest].map(|it| it.to_string()));
            fields.extend(ends.unwrap_or_default());
        }
        if depth && game.has_depth() {
            fields.push(longest.map(|longest| longest.to_string()).unwrap_or_default());
        }
        let _ = writeln!(text, "{setting}{turn},{}", fields.join(","));
    }
    Ok(text)
}

/// By turn.
fn tallies(job: &Job, selection: &Selection) -> Result<[Tally; 2]> {
    let turns = Vec::from_iter(selection.turns());
    if selection.filter.is_none() {
        return job.solver.tally(&job.arena, &turns, job.progress);
    }
    let counters: PerThread<([Tally; 2], Filter)> = PerThread::default();
    let start = || (Default::default(), Filter::new(selection));
    job.solver.stream(&job.arena, &turns, job.progress, &|batch| {
        counters.with(start, |(tallies, filter)| {
            filter.apply(batch, |kept| {
                tallies[kept.turn as usize].merge(&Tally::of(kept));
                Ok(())
            })
        })
    })?;
    Ok(Tally::sum(counters.into_values().map(|(tallies, _)| tallies)))
}
