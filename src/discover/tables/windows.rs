//! The tables of any game: a ladder of ever larger windows and boards. What a table costs cannot be
//! told from the game's file, so each rung is chosen from the work of those below. A rung keeps the
//! positions that are new.

use std::hash::BuildHasher;
use std::sync::Mutex;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::domain::Domain;
use super::numbers::own_number;
use super::rung::{Rung, RungSolver};
use super::table::SolvedTable;
use super::teacher::{Checked, Teacher};
use crate::discover::context::SearchContext;
use crate::error::Result;
use crate::game::Arena;
use crate::parallel::lock;
use crate::position::Position;
use crate::text::{counted, grouped};

/// Each rung is to take this many times the work of the last, at no more than twice the scale.
const GROWTH: f64 = 4.0;
const FIRST_SCALE: i64 = 1;
const GREATEST_WINDOW: i64 = 1 << 20;
const LONGEST_SIDE: i64 = 256;
/// The work of the rung at which the first examples end, unless there are very few.
const FIRST_WORK: f64 = (1 << 18) as f64;
const FEW_POSITIONS: u128 = 200;
/// The work up to which a rule with no proof is checked.
const THOROUGH_WORK: f64 = (1 << 23) as f64;
/// No rung is built on one that took more, unless the game's own numbers call for it.
const MOST_WORK: f64 = (1 << 25) as f64;
/// A rung may take one part in this many of the time that is left.
const TIME_SHARE: u32 = 3;
/// The first examples end at a rung that took one part in this many.
const FIRST_TIME_SHARE: u32 = 50;
/// After so many rungs with nothing new, the filter seems to leave no more.
const EMPTY_RUNGS: usize = 3;
const MOST_GROWTHS: u32 = 4;

pub struct Windows {
    domain: Domain,
    solver: RungSolver,
    ladder: Mutex<Ladder>,
    /// How many rungs the first examples come from.
    first_rungs: usize,
    /// The greatest number that the game speaks of.
    own_number: i64,
}

#[derive(Default)]
struct Ladder {
    /// Without their parts, which have become the `tables`.
    rungs: Vec<Rung>,
    tables: Vec<SolvedTable>,
    /// A hash of each of their positions.
    seen: FxHashSet<u64>,
    /// Whether a rung has run out of time or memory.
    is_capped: bool,
}

impl Ladder {
    fn work(&self) -> f64 {
        self.rungs.last().map_or(0.0, |top| top.work)
    }

    fn scale(&self) -> i64 {
        self.rungs.last().map_or(0, |top| top.scale)
    }

    /// The power of the scale with which the work grows.
    fn degree(&self) -> f64 {
        let [.., below, top] = &self.rungs[..] else { return 2.0 };
        let degree = (top.work / below.work).ln() / (top.scale as f64 / below.scale as f64).ln();
        degree.max(1.0)
    }

    fn next_scale(&self) -> i64 {
        let factor = GROWTH.powf(self.degree().recip()).min(2.0);
        ((self.scale() as f64 * factor) as i64).max(self.scale() + 1).max(FIRST_SCALE)
    }

    fn work_at(&self, scale: i64) -> f64 {
        self.work() * (scale as f64 / self.scale() as f64).powf(self.degree())
    }

    fn seems_exhausted(&self) -> bool {
        !self.tables.is_empty() && self.rungs.len() >= height(&self.tables) + EMPTY_RUNGS
    }

    fn push(&mut self, mut rung: Rung) {
        for mut part in rung.parts.drain(..) {
            let setting = &part.arena.setting;
            let hash = |position: &Position| {
                FxBuildHasher.hash_one((setting.size, &setting.params, position))
            };
            part.rows.retain(|(position, _)| self.seen.insert(hash(position)));
            part.rows.shrink_to_fit();
            if !part.rows.is_empty() {
                self.tables.push(SolvedTable::of_rows(self.rungs.len(), part));
            }
        }
        self.rungs.push(rung);
    }

    /// Those of the first so many rungs.
    fn unknown_tables(&self, known: &[SolvedTable], rungs: usize) -> Vec<SolvedTable> {
        let is_wanted = |table: &&SolvedTable| table.rung < rungs && !known.contains(table);
        self.tables.iter().filter(is_wanted).cloned().collect()
    }
}

/// How many rungs these tables come from.
fn height(tables: &[SolvedTable]) -> usize {
    tables.iter().map(|table| table.rung + 1).max().unwrap_or(0)
}

impl Windows {
    pub fn new(domain: Domain, context: &SearchContext) -> Result<Self> {
        let mut windows = Self {
            solver: RungSolver::new(&domain),
            ladder: Mutex::default(),
            first_rungs: 0,
            own_number: own_number(&domain),
            domain,
        };
        let long = context.time_left() / FIRST_TIME_SHARE;
        let past_own = windows.own_number.saturating_mul(4);
        let wants_more = |ladder: &Ladder| {
            let is_quick = ladder.rungs.last().is_none_or(|top| top.duration < long);
            match SolvedTable::total_places(&ladder.tables) {
                0 => ladder.work() < MOST_WORK,
                1..FEW_POSITIONS => is_quick && ladder.work() < THOROUGH_WORK / GROWTH,
                _ if ladder.work() < FIRST_WORK => is_quick,
                // The pattern of a game often sets in only some way past its own numbers.
                _ => {
                    is_quick
                        && ladder.scale() < past_own
                        && ladder.work_at(past_own) < FIRST_WORK * GROWTH
                }
            }
        };
        let first_rungs = windows.climb_while(wants_more, context)?;
        windows.first_rungs = first_rungs;
        Ok(windows)
    }

    /// Adds rungs as far as time and memory allow, and tells how many there are.
    fn climb_while(
        &self,
        wants_more: impl Fn(&Ladder) -> bool,
        context: &SearchContext,
    ) -> Result<usize> {
        let greatest = if self.domain.game.has_board() { LONGEST_SIDE } else { GREATEST_WINDOW };
        let mut ladder = lock(&self.ladder);
        while wants_more(&ladder)
            && !ladder.is_capped
            && !self.is_whole(&ladder)
            && ladder.scale() < greatest
        {
            let scale = ladder.next_scale().min(greatest);
            let top = ladder.rungs.last();
            (context.progress)(&format!("solving up to {scale}"));
            if ladder.tables.is_empty() {
                let rung = self.solver.solve(&self.domain, scale, top, context)?;
                ladder.push(rung);
                continue;
            }
            let allowed = context.time_left() / TIME_SHARE;
            if top.is_some_and(|top| top.duration.mul_f64(GROWTH) > allowed) {
                break;
            }
            let brief = context.sparing(context.time_left().saturating_sub(allowed));
            match brief.within_limits(self.solver.solve(&self.domain, scale, top, &brief))? {
                Some(rung) => ladder.push(rung),
                None => ladder.is_capped = true,
            }
        }
        Ok(ladder.rungs.len())
    }

    /// Whether the ladder has every position of the domain.
    fn is_whole(&self, ladder: &Ladder) -> bool {
        !ladder.rungs.is_empty()
            && self.solver.full_scale().is_some_and(|full| ladder.scale() >= full)
    }

    /// The tables of so many `more` rungs than the known ones come from, not counting empty ones.
    fn above(
        &self,
        known: &[SolvedTable],
        more: usize,
        context: &SearchContext,
    ) -> Result<Vec<SolvedTable>> {
        let rungs_above = |ladder: &Ladder| {
            let mut rungs = Vec::from_iter(ladder.tables.iter().map(|table| table.rung));
            rungs.dedup();
            rungs.split_off(rungs.partition_point(|&rung| rung < height(known)))
        };
        let all = self.climb_while(
            |it| rungs_above(it).len() < more && it.work() < MOST_WORK && !it.seems_exhausted(),
            context,
        )?;
        let ladder = lock(&self.ladder);
        Ok(ladder.unknown_tables(known, rungs_above(&ladder).get(more).copied().unwrap_or(all)))
    }

    /// The scale that these tables reach, and how many positions are in doubt there.
    fn scale_of(&self, tables: &[SolvedTable]) -> (i64, u64) {
        let ladder = lock(&self.ladder);
        let above =
            ladder.tables.iter().map(|table| table.rung).find(|&rung| rung >= height(tables));
        let top = ladder.rungs[..above.unwrap_or(ladder.rungs.len())].last();
        top.map_or((0, 0), |top| (top.scale, top.in_doubt))
    }

    fn covers_all(&self, checked: &Checked) -> bool {
        let ladder = lock(&self.ladder);
        self.is_whole(&ladder) && checked.fitted.len() + checked.unseen.len() == ladder.tables.len()
    }

    /// The least scale that can vouch for a rule.
    fn needed_scale(&self) -> i64 {
        let game = &self.domain.game;
        let windows = self.domain.common.upto.iter().zip(&game.common.upto);
        let asked = windows.filter(|(asked, own)| asked != own).map(|(&asked, _)| asked);
        let past_own = self.own_number.saturating_add(self.own_number / 8 + 1);
        asked.chain([past_own, game.size.h, game.size.w]).max().unwrap_or(0)
    }

    fn extent(&self, scale: i64) -> String {
        let number = grouped(scale as u64);
        if self.domain.game.has_board() {
            format!("sizes up to {number}")
        } else {
            format!("values up to {number}")
        }
    }
}

impl Teacher for Windows {
    fn domain(&self) -> &Domain {
        &self.domain
    }

    fn first(&self, _: &SearchContext) -> Result<Vec<SolvedTable>> {
        Ok(lock(&self.ladder).unknown_tables(&[], self.first_rungs))
    }

    /// One variable can be followed much further than several, and a long period needs that.
    fn further(&self, known: &[SolvedTable], context: &SearchContext) -> Result<Vec<SolvedTable>> {
        self.above(known, if self.solver.windowed().count() == 1 { 2 } else { 1 }, context)
    }

    fn fresh(
        &self,
        known: &[SolvedTable],
        _: u32,
        context: &SearchContext,
    ) -> Result<Vec<SolvedTable>> {
        self.above(known, 1, context)
    }

    fn most_growths(&self) -> u32 {
        MOST_GROWTHS
    }

    fn far(&self, known: &[SolvedTable], context: &SearchContext) -> Result<Vec<Vec<SolvedTable>>> {
        let needed = self.needed_scale();
        let generous = needed.saturating_mul(2);
        let wants_more = |ladder: &Ladder| {
            ladder.work() < THOROUGH_WORK
                || ladder.scale() < generous && ladder.work() < MOST_WORK
                || ladder.scale() < needed && ladder.work_at(needed) < MOST_WORK * GROWTH.powi(3)
        };
        let all = self.climb_while(wants_more, context)?;
        let tables = lock(&self.ladder).unknown_tables(known, all);
        Ok(tables.chunk_by(|a, b| a.rung == b.rung).map(<[SolvedTable]>::to_vec).collect())
    }

    fn shortfall(&self, checked: &Checked, _: &SearchContext) -> Option<String> {
        let (scale, in_doubt) = self.scale_of(&checked.tables());
        if in_doubt > 0 {
            let count = counted(in_doubt, "position");
            Some(format!(
                "it could not be checked at {count} whose value depends on play past --horizon"
            ))
        } else if self.covers_all(checked) {
            None
        } else if scale < self.needed_scale() {
            let needed = self.extent(self.needed_scale());
            Some(format!("the game's own numbers call for {needed}, which could not be checked"))
        } else {
            let why = "it was fitted to all its tables, and larger ones are too costly to solve";
            (checked.unseen.is_empty() && !lock(&self.ladder).seems_exhausted())
                .then(|| why.to_owned())
        }
    }

    fn reach(&self, checked: &Checked) -> Option<i64> {
        (!self.covers_all(checked)).then(|| self.scale_of(&checked.tables()).0)
    }

    fn describe(&self, checked: &Checked) -> String {
        let reached = if self.domain.game.start.is_some() { " that play reaches" } else { "" };
        let positions = counted(checked.positions, "position");
        if self.covers_all(checked) {
            return format!("the whole table: {positions}{reached}");
        }
        let extent = self.extent(self.scale_of(&checked.tables()).0);
        let from = if reached.is_empty() { "with" } else { "from starts with" };
        let all = format!("{positions}{reached} {from} {extent}");
        match SolvedTable::total_places(&checked.unseen) {
            0 => all,
            unseen => format!("{all}, among them {} that it was not fitted to", grouped(unseen)),
        }
    }

    fn around(
        &self,
        known: &[SolvedTable],
        arena: &Arena,
        positions: &[Position],
        context: &SearchContext,
    ) -> Result<Vec<SolvedTable>> {
        let size = arena.setting.size;
        let slots = Vec::from_iter(self.solver.windowed().map(|it| arena.game.variables[it].slot));
        let columns = Vec::from_iter(slots.iter().flat_map(|&slot| arena.columns.all_of(slot)));
        let values = positions
            .iter()
            .flat_map(|it| columns.iter().map(|&at| it.values()[at].saturating_abs()));
        let needed = values.chain([size.h, size.w]).max().unwrap_or(0);
        let is_in_reach =
            |it: &Ladder| it.scale() < needed && it.work_at(needed) < MOST_WORK * GROWTH;
        let all = self.climb_while(is_in_reach, context)?;
        Ok(lock(&self.ladder).unknown_tables(known, all))
    }
}
