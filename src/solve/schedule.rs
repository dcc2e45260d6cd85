//! A sweep of boards: small ones side by side, and large ones on all threads.

use std::ops::{ControlFlow, Range};
use std::sync::{Arc, Mutex};

use super::{Progress, Solver, Usage};
use crate::error::{Result, bail};
use crate::game::{Arena, Game, Setting, Sweep, describe_settings};
use crate::parallel::{in_order, lock};
use crate::position::Layout;

/// The most places on a board that gets one thread to itself, when its values are streamed.
const SMALL_STREAMED: u128 = 1 << 22;
/// The same when they are kept, and may be held as text.
const SMALL_KEPT: u128 = 1 << 15;

/// Boards of one game, and how to solve them.
#[derive(Clone)]
pub struct Settings {
    pub game: Arc<Game>,
    pub settings: Vec<Setting>,
    pub solver: Solver,
}

/// One board of a sweep, ready to be solved.
pub struct Job<'a> {
    /// The board's place in the sweep.
    pub index: usize,
    pub arena: Arena,
    pub solver: Solver,
    /// Whether other boards are being solved beside it.
    pub shares: bool,
    pub progress: Progress<'a>,
}

impl Settings {
    /// Counts the list of boards, of which a run may hold a few copies, against the memory.
    pub fn new(game: &Arc<Game>, settings: Vec<Setting>, mut solver: Solver) -> Self {
        const COPIES: usize = 4;
        const PER_ALLOCATION: usize = 32;
        let each = size_of::<Setting>() + PER_ALLOCATION + size_of::<i64>() * game.params.len();
        solver.beside += (COPIES * settings.len() * each) as u128;
        Self { game: game.clone(), settings, solver }
    }

    /// The settings of [`Sweep::settings`].
    pub fn of_sweep(sweep: &Sweep, and_smaller: bool, solver: Solver) -> Result<Self> {
        let settings = Settings::new(sweep.game(), sweep.settings(and_smaller)?, solver);
        settings.require_start().map(|()| settings)
    }

    /// Roughly the work of solving a board.
    pub fn cost(&self, setting: &Setting) -> u128 {
        if self.game.general_key.is_none() {
            return Layout::places(&self.game.grid(setting.size), self.game.chips.len());
        }
        self.arena(setting).map_or(1, |arena| (arena.size_bound() as u128).max(1))
    }

    pub fn arena(&self, setting: &Setting) -> Result<Arena> {
        Arena::new(&self.game, setting.clone())
    }

    /// Refuses a sweep in which any board cannot be solved, naming the largest, and otherwise gives
    /// the bytes that are always left.
    pub fn check(&self, usage: Usage) -> Result<u128> {
        self.settings.iter().rev().try_fold(self.solver.memory, |least, setting| {
            Ok(least.min(self.solver.check(&self.arena(setting)?, usage)?))
        })
    }

    /// Refuses a sweep of a game with `[start]` in which no setting has one.
    fn require_start(&self) -> Result<()> {
        if self.game.start.is_none() {
            return Ok(());
        }
        self.check(Usage::Stream)?;
        for setting in &self.settings {
            let mut has_start = false;
            self.arena(setting)?.for_each_root(self.solver.deadline, &mut |_| {
                has_start = true;
                Ok(ControlFlow::Break(()))
            })?;
            if has_start {
                return Ok(());
            }
        }
        bail!(
            "the [start] of {} is no position for {}; check that its chips fit and its values are in their ranges, or choose another {}",
            self.game.name,
            describe_settings(&self.game, &self.settings),
            if self.game.has_board() { "--board" } else { "--set or --upto" }
        )
    }

    /// Splits the sweep into stretches, each with whether its boards go side by side.
    fn stretches(&self, usage: Usage) -> impl Iterator<Item = (Range<usize>, bool)> + '_ {
        let most = if usage == Usage::Keep { SMALL_KEPT } else { SMALL_STREAMED };
        let is_small = move |setting: &Setting| {
            // A setting that would fit alone must not fail for having only a share.
            let fits = |arena| self.sharing_solver().has_ample_room(&arena, usage);
            self.solver.parallel
                && self.cost(setting) <= most
                && self.arena(setting).is_ok_and(fits)
        };
        let mut small = self.settings.iter().map(is_small).enumerate().peekable();
        std::iter::from_fn(move || {
            let (first, is_small) = small.next()?;
            let count = 1 + std::iter::from_fn(|| small.next_if(|next| next.1 == is_small)).count();
            Some((first..first + count, is_small && count > 1))
        })
    }

    /// The solver for a board that shares the machine with others.
    fn sharing_solver(&self) -> Solver {
        let threads = rayon::current_num_threads() as u128;
        let Solver { memory, beside, .. } = self.solver;
        Solver {
            parallel: false,
            memory: memory / threads,
            beside: beside / threads,
            ..self.solver
        }
    }

    /// The sum of the boards' costs.
    pub fn total_cost(&self) -> f64 {
        self.settings.iter().map(|setting| self.cost(setting) as f64).sum()
    }

    /// Does `work` on one board, and tells `progress` of exactly the board's cost.
    pub fn run<R>(
        &self,
        index: usize,
        shares: bool,
        progress: Progress,
        work: impl FnOnce(Job) -> Result<R>,
    ) -> Result<R> {
        let setting = &self.settings[index];
        let left = Mutex::new(1.0);
        let advance = |share: f64| {
            let mut left = lock(&left);
            let share = share.min(*left);
            *left -= share;
            progress(share * self.cost(setting) as f64);
        };
        let solver = if shares { self.sharing_solver() } else { self.solver };
        let result =
            work(Job { index, arena: self.arena(setting)?, solver, shares, progress: &advance });
        advance(1.0);
        result
    }

    /// Checks every board, then does `work` on each and hands on the results in order.
    pub fn for_each<R: Send>(
        &self,
        usage: Usage,
        progress: Progress,
        work: impl Fn(Job) -> Result<R> + Sync,
        mut consume: impl FnMut(R) -> Result<()> + Send,
    ) -> Result<()> {
        self.check(usage)?;
        let total = self.total_cost();
        self.stretches(usage).try_for_each(|(indices, shares)| {
            in_order(
                shares,
                indices,
                |index| self.run(index, shares, &|cost| progress(cost / total), &work),
                &mut consume,
            )
        })
    }
}
