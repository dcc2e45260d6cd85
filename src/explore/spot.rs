//! Positions as the page names them, and one to begin with.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use crate::error::{Result, bail};
use crate::game::{Arena, Batch};
use crate::parallel::{into_inner, lock};
use crate::position::{Outcome, Position, Side};
use crate::query::Presets;
use crate::solve::Settings;
use crate::table::{Needs, Selection, Source};

/// Of the numbers of a position that is neither trivial nor long to play.
const HANDY_SUM: u64 = 16;
const CANDIDATES_IN_BATCH: usize = 32;

/// A position in one setting of the view's sweep.
#[derive(Clone, Serialize, Deserialize)]
pub struct Spot {
    pub setting: usize,
    /// As `solve` takes it by name.
    pub at: String,
}

impl Spot {
    /// A sum has at least one part.
    pub fn new(setting: usize, arena: &Arena, parts: &[Position]) -> Spot {
        let states = Vec::from_iter(parts.iter().map(|part| arena.state_line(part)));
        Spot { setting, at: format!("turn={} {}", parts[0].turn, states.join(" + ")) }
    }

    pub fn read(&self, settings: &Settings) -> Result<(Arc<Arena>, Vec<Position>)> {
        let Some(setting) = settings.settings.get(self.setting) else {
            bail!("that position's setting is no longer shown");
        };
        let question = Presets::of_setting(&settings.game, setting.clone()).of_names(&self.at)?;
        let parts = question.parts(question.turn.unwrap_or(Side::Alice))?;
        Ok((question.arena, parts))
    }

    /// One to begin with, in the last setting that has any.
    pub fn first(source: &Source, settings: &Settings) -> Result<Spot> {
        let is_worth_a_scan = settings.game.start.is_none() && matches!(source, Source::Kept(..));
        let found = if is_worth_a_scan { longest_win(source) } else { first_root(settings) };
        let Some((index, position)) = found? else {
            bail!("there is no position here; choose a larger size");
        };
        Ok(Spot::new(index, &settings.arena(&settings.settings[index])?, &[position]))
    }
}

/// Of the last setting that has one, with the index of that.
fn first_root(settings: &Settings) -> Result<Option<(usize, Position)>> {
    let mut start = None;
    for (index, setting) in settings.settings.iter().enumerate().rev() {
        settings.arena(setting)?.for_each_root(settings.solver.deadline, &mut |root| {
            start = Some((index, root.clone()));
            Ok(ControlFlow::Break(()))
        })?;
        if start.is_some() {
            break;
        }
    }
    Ok(start)
}

/// Alice's, if she has one. Of those that are as long, one whose numbers are easy to play with.
fn longest_win(source: &Source) -> Result<Option<(usize, Position)>> {
    let best = Mutex::new(None);
    let selection = Selection { turn: Some(Side::Alice), filter: None };
    source.scan(&selection, Needs { depth: true, grundy: false }, &|_| (), &|batch: &Batch| {
        let is_won = |lane: usize| batch.outcomes[lane] == Outcome::Alice as i32;
        let merit =
            |lane: usize| (batch.setting_index, is_won(lane), batch.depths.map(|it| it[lane]));
        let Some(most) = batch.present().map(merit).max() else { return Ok(()) };
        let candidate = |position: Position| {
            let sum =
                position.values().iter().map(|it| it.unsigned_abs()).fold(0, u64::saturating_add);
            (most, Reverse(sum.abs_diff(HANDY_SUM)), position)
        };
        let lanes = batch.present().filter(|&lane| merit(lane) == most).take(CANDIDATES_IN_BATCH);
        let found = lanes.map(|lane| candidate(batch.position(lane))).max();
        let mut best = lock(&best);
        *best = best.take().max(found);
        Ok(())
    })?;
    Ok(into_inner(best).map(|((index, ..), _, position)| (index, position)))
}
