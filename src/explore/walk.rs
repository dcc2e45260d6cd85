//! Positions as the page names them, their values, and moves played one after another.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use crate::error::{Result, bail};
use crate::game::{Arena, Batch};
use crate::parallel::{into_inner, lock};
use crate::position::{Amount, Evaluation, Outcome, Position, Side};
use crate::query::{Choice, Oracle, Play, Presets};
use crate::solve::{Settings, Solution, Solver};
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

/// Values from the table where it settles them, and from a search elsewhere.
pub struct Valuer<'a> {
    arena: &'a Arena,
    solution: Option<&'a Solution>,
    oracle: Oracle,
    /// Whether Grundy values are wanted.
    grundy: bool,
}

impl<'a> Valuer<'a> {
    pub fn new(source: &'a Source, setting: usize, arena: &'a Arena, grundy: bool) -> Self {
        let solution =
            if let Source::Kept(_, kept) = source { kept.solutions.get(setting) } else { None };
        let solver = source.settings().expect("the page reads no table").solver;
        Valuer { arena, solution, oracle: Oracle::new(None, Solver { grundy, ..solver }), grundy }
    }

    fn in_table(&self, position: &Position, grundy: bool) -> Result<Option<Evaluation>> {
        let found = self.solution.map(|it| it.evaluate(position)).transpose()?.flatten();
        let is_wanted = grundy || self.grundy || self.arena.game.has_sums();
        Ok(match found {
            Some(found) if !is_wanted => Some(Evaluation { grundy: Amount::None, ..found }),
            found => found.filter(|found| found.grundy != Amount::None),
        })
    }

    /// For the moves from these parts.
    pub fn play(&self, parts: &[Position]) -> Result<Play<'_>> {
        for part in parts {
            if self.in_table(part, parts.len() > 1)?.is_none_or(|it| it.has_doubt()) {
                self.oracle.evaluate(self.arena, parts)?;
                return Ok(self.oracle.play(self.arena));
            }
        }
        Ok(Play::new(self.arena, |position, grundy| match self.in_table(position, grundy)? {
            Some(evaluation) => Ok(evaluation),
            None => self.oracle.evaluate(self.arena, std::slice::from_ref(position)),
        }))
    }

    pub fn evaluate(&self, parts: &[Position]) -> Result<Evaluation> {
        self.play(parts)?.evaluate(parts, parts[0].turn)
    }
}

/// A game in progress.
pub struct Playthrough {
    /// After a capture that wins, they are no position.
    pub parts: Vec<Position>,
    pub turn: Side,
    pub played: Vec<(Side, Choice)>,
}

impl Playthrough {
    pub fn new(parts: Vec<Position>) -> Playthrough {
        Playthrough { turn: parts[0].turn, parts, played: Vec::new() }
    }

    pub fn has_captured(&self) -> bool {
        self.played.last().is_some_and(|(_, choice)| choice.captures)
    }

    /// The best first.
    pub fn choices(&self, valuer: &Valuer) -> Result<Vec<Choice>> {
        if self.has_captured() {
            return Ok(Vec::new());
        }
        valuer.play(&self.parts)?.choices(&self.parts)
    }

    pub fn play(&mut self, choice: Choice) {
        self.parts = choice.parts.clone();
        self.played.push((self.turn, choice));
        self.turn = self.turn.other();
    }

    pub fn points(&self, side: Side) -> i64 {
        let own = self.played.iter().filter(|&&(mover, _)| mover == side);
        own.fold(0, |sum, (_, choice)| sum.saturating_add(choice.points))
    }
}
