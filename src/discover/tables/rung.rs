//! One rung of a ladder of tables: a game's positions up to some scale, and the work that they took.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::domain::Domain;
use super::rows;
use super::table::Rows;
use crate::discover::context::SearchContext;
use crate::error::Result;
use crate::formula::Var;
use crate::game::{Arena, Common, Game, MoveGenerator, Setting};
use crate::position::{Position, Size};
use crate::solve::Settings;
use crate::table::{Filter, Selection, Source};

/// Work is counted in moves, since a clock would let the load on the machine change the rule.
const WORK_OF_A_POSITION: f64 = 32.0;
const WORK_OF_A_SETTING: f64 = 256.0;
/// The positions whose moves are counted, at the least.
const SAMPLED: usize = 32;
/// A range that ends beyond this is listed like an open one.
const LONGEST_CLOSED: i64 = 256;

pub struct Rung {
    /// The longest side of a board, and the window.
    pub scale: i64,
    pub parts: Vec<Rows>,
    /// The selected positions whose value depends on who wins past the horizon.
    pub in_doubt: u64,
    pub work: f64,
    pub duration: Duration,
}

/// Solves a domain at any scale.
pub struct RungSolver {
    /// The domain's game, with its long ranges open.
    game: Arc<Game>,
    /// By variable: the true end of such a range.
    ends: Vec<Option<i64>>,
}

impl RungSolver {
    pub fn new(domain: &Domain) -> Self {
        let mut game = Game::clone(&domain.game);
        let arenas = domain
            .assignments
            .iter()
            .map(|it| Arena::new(&domain.game, domain.setting(game.size, it)).ok());
        let arenas = Vec::from_iter(arenas);
        let mut ends = Vec::new();
        for variable in &mut game.variables {
            let is_fixed = |var| matches!(var, Var::Param(_));
            let end = variable.range[1].as_ref().filter(|end| end.vars().all(is_fixed));
            let mut values = arenas.iter().map(|arena| arena.as_ref()?.constant(end?).ok());
            let end = values.next().flatten().filter(|&end| values.all(|it| it == Some(end)));
            let end = end.filter(|&end| end > LONGEST_CLOSED && domain.game.start.is_none());
            if end.is_some() {
                variable.range[1] = None;
            }
            ends.push(end);
        }
        Self { game: game.into(), ends }
    }

    /// The variables that the window cuts short.
    pub fn windowed(&self) -> impl Iterator<Item = usize> + '_ {
        let game = &self.game;
        let is_cut =
            |&at: &usize| game.variables[at].is_open() && !game.is_given(game.variables[at].slot);
        (0..game.variables.len()).filter(is_cut)
    }

    /// The scale at which a rung has every position, if there is one.
    pub fn full_scale(&self) -> Option<i64> {
        let end = |variable: usize| {
            self.ends[variable].filter(|_| self.game.variables[variable].range[0].is_some())
        };
        let ends: Option<Vec<i64>> = self.windowed().map(end).collect();
        ends.filter(|_| !self.game.has_board()).map(|ends| ends.into_iter().max().unwrap_or(0))
    }

    /// Boards that the rung `below` has whole are left out, but their work is counted.
    pub fn solve(
        &self,
        domain: &Domain,
        scale: i64,
        below: Option<&Rung>,
        context: &SearchContext,
    ) -> Result<Rung> {
        let start = Instant::now();
        let below = below.filter(|_| self.windowed().next().is_none());
        let mut rung = Rung {
            scale,
            parts: Vec::new(),
            in_doubt: below.map_or(0, |below| below.in_doubt),
            work: below.map_or(0.0, |below| below.work),
            duration: Duration::ZERO,
        };
        let upto = self.ends.iter().map(|end| end.map_or(scale, |end| end.min(scale))).collect();
        let whole_ranges = self.ends.iter().flatten().max().map(|&end| end.max(4 * scale));
        let horizon = domain.common.horizon.or(whole_ranges);
        let common = Arc::new(Common { upto, horizon, ..Common::clone(&domain.common) });
        let sides = 1..=if self.game.has_board() { scale } else { 1 };
        let sizes = sides.clone().flat_map(|h| sides.clone().map(move |w| Size { h, w }));
        for size in sizes.filter(|size| below.is_none_or(|below| size.h.max(size.w) > below.scale))
        {
            for params in domain.assignments.iter().filter(|it| domain.may_have(size, it)) {
                let setting = Setting { common: common.clone(), ..domain.setting(size, params) };
                match Arena::new(&self.game, setting) {
                    Ok(arena) => add(&mut rung, arena, &domain.selection, context)?,
                    // A `count` that follows the size may rule this board out.
                    Err(_) if self.game.has_board() && size != self.game.size => (),
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(Rung { duration: start.elapsed(), ..rung })
    }
}

fn add(
    rung: &mut Rung,
    arena: Arena,
    selection: &Selection,
    context: &SearchContext,
) -> Result<()> {
    let solver = context.solver;
    let settings =
        Settings { game: arena.game.clone(), settings: vec![arena.setting.clone()], solver };
    let needs = context.goal().needs();
    let unfiltered = Selection { filter: None, ..*selection };
    let mut filter = Filter::new(selection);
    let mut sample = EvenSample::default();
    let mut rows = Vec::new();
    let held: usize = rung.parts.iter().map(|part| part.rows.len()).sum();
    Source::Solve(settings).scan_in_order(&unfiltered, needs, &|_| (), &mut |batch| {
        batch.present().for_each(|lane| sample.offer(|| batch.position(lane)));
        context.check_memory(2 * rows::bytes(held + rows.len(), batch.columns.len()))?;
        filter.apply(batch, |batch| {
            for lane in batch.present() {
                match context.goal().part_of(&batch.evaluation(lane)) {
                    Some(sought) => rows.push((batch.position(lane), sought)),
                    None => rung.in_doubt += 1,
                }
            }
            Ok(())
        })
    })?;
    rows.sort_by(|a, b| a.0.cmp(&b.0));
    let each = WORK_OF_A_POSITION + mean_work_of_moves(&arena, &sample.kept)?;
    rung.work += WORK_OF_A_SETTING
        + arena.root_count().0
        + sample.offered as f64 * spill(&arena, &sample.kept)? * each;
    rung.parts.push(Rows { arena, rows });
    Ok(())
}

fn mean_work_of_moves(arena: &Arena, positions: &[Position]) -> Result<f64> {
    let mut generator = MoveGenerator::new(arena);
    let mut work = 0;
    for position in positions {
        if arena.end_at(position)?.is_none() {
            generator.for_each(position, &mut |_| {
                work += 1;
                Ok(())
            })?;
            work += generator.steps(position.turn);
        }
    }
    Ok(work as f64 / positions.len().max(1) as f64)
}

/// Roughly how many positions are solved for each one in the window, since play may leave that. It
/// is told from how far some games at random go.
fn spill(arena: &Arena, positions: &[Position]) -> Result<f64> {
    const PLAYED: usize = 12;
    const LONGEST_GAME: usize = 64;
    let upto = arena.largest_upto();
    if arena.game.start.is_some() || upto == 0 {
        return Ok(1.0);
    }
    let mut generator = MoveGenerator::new(arena);
    let mut rng = Rng::with_seed(0);
    let mut farthest = vec![upto; arena.columns.width()];
    for start in positions.iter().rev().take(PLAYED) {
        let mut position = start.clone();
        for _ in 0..LONGEST_GAME {
            if arena.is_beyond(&position, arena.horizon(upto)) || arena.end_at(&position)?.is_some()
            {
                break;
            }
            for (farthest, value) in farthest.iter_mut().zip(position.values()) {
                *farthest = value.saturating_abs().max(*farthest);
            }
            let mut next = Vec::new();
            generator.for_each(&position, &mut |edge| {
                next.extend(edge.parts.first().filter(|_| !edge.captures).cloned());
                Ok(())
            })?;
            let Some(next) = rng.choice(next) else { break };
            position = next;
        }
    }
    let open = arena.game.variables.iter().filter(|variable| variable.is_open());
    let columns = open.flat_map(|variable| arena.columns.all_of(variable.slot));
    Ok(columns.map(|column| (farthest[column] + 1) as f64 / (upto + 1) as f64).product())
}

/// Evenly spaced items of a stream whose length is not known.
#[derive(Default)]
struct EvenSample {
    kept: Vec<Position>,
    offered: usize,
    halvings: u32,
}

impl EvenSample {
    fn offer(&mut self, position: impl FnOnce() -> Position) {
        if self.offered.is_multiple_of(1 << self.halvings) {
            self.kept.push(position());
        }
        self.offered += 1;
        if self.kept.len() == 2 * SAMPLED {
            self.kept = self.kept.drain(..).step_by(2).collect();
            self.halvings += 1;
        }
    }
}
