//! Counts batches of positions into groups.
//!
//! Neighbouring lanes mostly fall into neighbouring groups, so a batch is cut into such stretches,
//! and each is added to a strip of counters by vector instructions. Every thread has strips of its
//! own, which it empties into the shared [`Store`] when they grow many.

use std::ops::Range;
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::group::Group;
use super::store::{Limits, PanelKey, STRIP, Store, StripKey, Whereabouts};
use super::{Plot, Show};
use crate::error::{Result, bail};
use crate::formula::BatchEvaluator;
use crate::parallel::{PerThread, lock};
use crate::position::{Cell, MAX_CHIPS, WORD, ones};
use crate::simd::vectorised;
use crate::solve::{ABSENT, Progress};
use crate::table::{Batch, Coverage, Needs, Source};
use crate::verify::{Judge, Mark};

/// The strips that a thread keeps, where groups come up again and again.
const KEPT_STRIPS: usize = 8192;
/// The lanes after which a counter could overflow.
const KEPT_LANES: usize = 1 << 31;

pub fn groups(
    plot: &Plot,
    source: &Source,
    limits: Limits,
    progress: Progress,
) -> Result<(Store, Coverage)> {
    refuse_early(plot, source, limits)?;
    let mut needs = plot.requires();
    if let Show::Errors(rule) = &plot.show {
        needs.depth |= rule.claims_depth();
        needs.grundy |= rule.claims_grundy();
    }
    let (store, counters) = (Mutex::new(Store::default()), PerThread::default());
    let coverage = source.scan(&plot.selection, needs, progress, &|batch| {
        counters.with(|| Counter::new(plot, limits), |counter| counter.count(batch, &store))
    })?;
    counters.into_values().try_for_each(|mut counter| counter.strips.empty_into(&store))?;
    Ok((std::mem::take(&mut lock(&store)), coverage))
}

/// Refuses what shows without solving anything.
fn refuse_early(plot: &Plot, source: &Source, limits: Limits) -> Result<()> {
    let Source::Solve(boards) = source else { return Ok(()) };
    limits.check_panels(boards.boards.len())?;
    if plot.board_view().is_some() && plot.selection.filter.is_none() && boards.game.walls.is_none()
    {
        let open = boards.boards.iter().filter(|board| board.map.is_none());
        limits
            .check_groups(open.map(|board| board.size.area()).fold(0, u128::saturating_add), 0)?;
    }
    Ok(())
}

/// One thread's share of the counting.
struct Counter<'p> {
    show: &'p Show,
    requires: Needs,
    /// The row, the column and, if there is one, the facet, each with its values over the batch.
    formulas: Vec<(BatchEvaluator, Vec<i64>)>,
    judge: Option<Judge<'p>>,
    /// A bit for each lane at which a stretch starts.
    starts: Vec<u64>,
    strips: Strips,
}

impl<'p> Counter<'p> {
    fn new(plot: &'p Plot, limits: Limits) -> Self {
        Self {
            show: &plot.show,
            requires: plot.requires(),
            formulas: plot.formulas().map(|it| (BatchEvaluator::new(it), Vec::new())).collect(),
            judge: if let Show::Errors(rule) = &plot.show { Some(Judge::new(rule)) } else { None },
            starts: Vec::new(),
            strips: Strips {
                limits,
                viewed_chip: plot.board_view().map(|view| view.chip),
                places: FxHashMap::default(),
                counters: Vec::new(),
                panels: FxHashMap::default(),
                lanes: 0,
            },
        }
    }

    fn count(&mut self, batch: &Batch, store: &Mutex<Store>) -> Result<()> {
        for (required, column, name) in [
            (self.requires.depth, batch.depths, "depth"),
            (self.requires.grundy, batch.grundy, "grundy"),
        ] {
            if required && column.is_none() {
                bail!(
                    "this plot needs `{name}`, and the table has no such column; use --board instead"
                );
            }
        }
        let lanes = batch.outcomes.len();
        self.starts.clear();
        self.starts.resize(lanes.div_ceil(WORD), 0);
        for ((evaluator, values), step) in self.formulas.iter_mut().zip([0, 1, 0]) {
            values.resize(lanes, 0);
            batch.eval(evaluator, values)?;
            mark_breaks(values, step, &mut self.starts);
        }
        let shown = match (&mut self.judge, self.show) {
            (Some(judge), _) => Shown::Marks(judge.marks(batch)?),
            (_, Show::Depth) => Shown::Values(batch.depths.unwrap_or_default()),
            (_, Show::Grundy) => Shown::Values(batch.grundy.unwrap_or_default()),
            _ => Shown::Outcomes,
        };
        let values = |index: usize| self.formulas.get(index).map(|(_, values)| &values[..]);
        let axes = [0, 1].map(|axis| values(axis).unwrap_or_default());
        add_batch(&mut self.strips, batch, axes, values(2), &self.starts, shown);

        self.strips.limits.check_panels(self.strips.panels.len())?;
        self.strips.lanes += lanes;
        // A lone chip's groups seldom come up twice, so keeping them would only take memory.
        let most = if batch.arena.chips() == 1 { STRIP } else { KEPT_STRIPS };
        if self.strips.counters.len() >= most || self.strips.lanes >= KEPT_LANES {
            self.strips.empty_into(store)?;
        }
        Ok(())
    }
}

/// What is counted beside outcomes, by lane.
#[derive(Clone, Copy)]
enum Shown<'b> {
    Outcomes,
    /// Negative where there is none.
    Values(&'b [i32]),
    Marks(&'b [i16]),
}

vectorised! {
    /// Sets the bit of each lane whose value is not `step` above that of the lane before.
    fn mark_breaks(values: &[i64], step: i64, starts: &mut [u64]) {
        for (index, word) in starts.iter_mut().enumerate() {
            let lanes = (index * WORD).max(1)..values.len().min((index + 1) * WORD);
            let pairs = values[lanes.start - 1..].iter().zip(&values[lanes.clone()]);
            let breaks = pairs.enumerate().fold(0, |breaks, (at, (before, &value))| {
                breaks | u64::from(before.wrapping_add(step) != value) << at
            });
            *word |= breaks << (lanes.start % WORD);
        }
    }
}

vectorised! {
    fn add_batch(
        strips: &mut Strips,
        batch: &Batch<'_>,
        axes: [&[i64]; 2],
        facets: Option<&[i64]>,
        starts: &[u64],
        shown: Shown<'_>,
    ) {
        let mut lane = 0;
        for end in ones(starts).chain([batch.outcomes.len()]) {
            while lane < end {
                let (row, col) = (axes[0][lane], axes[1][lane]);
                let first = col.rem_euclid(STRIP as i64) as usize;
                let lanes = lane..end.min(lane + STRIP - first);
                let panel = PanelKey { board: batch.board_index, facet: facets.map_or(0, |all| all[lane]) };
                lane = lanes.end;
                if batch.outcomes[lanes.clone()].iter().any(|&outcome| outcome != ABSENT) {
                    let key = StripKey { panel, row, first_col: col - first as i64 };
                    strips.counters_at(key).add(first, batch, lanes.clone(), shown);
                    strips.follow_chips(panel, batch, lanes);
                }
            }
        }
    }
}

/// The fields of a strip's groups, each side by side.
#[repr(C)]
struct Counters {
    outcomes: [[u32; STRIP]; 3],
    measured: [u32; STRIP],
    wrong: [u32; STRIP],
    least: [u32; STRIP],
    greatest: [i32; STRIP],
}

impl Counters {
    const EMPTY: Counters = Counters {
        outcomes: [[0; STRIP]; 3],
        measured: [0; STRIP],
        wrong: [0; STRIP],
        least: [u32::MAX; STRIP],
        greatest: [0; STRIP],
    };

    /// Adds each of the `lanes` to a group of its own, from `first` on.
    #[inline(always)]
    fn add(&mut self, first: usize, batch: &Batch, lanes: Range<usize>, shown: Shown) {
        let (outcomes, groups) = (&batch.outcomes[lanes.clone()], first..first + lanes.len());
        let [alice, bob, draw] = &mut self.outcomes;
        let (alice, bob, draw) =
            (&mut alice[groups.clone()], &mut bob[groups.clone()], &mut draw[groups.clone()]);
        for (at, &outcome) in outcomes.iter().enumerate() {
            alice[at] += u32::from(outcome == 0);
            bob[at] += u32::from(outcome == 1);
            draw[at] += u32::from(outcome == 2);
        }
        let measured = &mut self.measured[groups.clone()];
        match shown {
            Shown::Outcomes => {}
            Shown::Values(values) => {
                let (least, greatest) =
                    (&mut self.least[groups.clone()], &mut self.greatest[groups]);
                for (at, (&value, &outcome)) in values[lanes].iter().zip(outcomes).enumerate() {
                    let value = if outcome == ABSENT { -1 } else { value };
                    measured[at] += u32::from(value >= 0);
                    least[at] = least[at].min(value as u32);
                    greatest[at] = greatest[at].max(value);
                }
            }
            Shown::Marks(marks) => {
                let wrong = &mut self.wrong[groups];
                for (at, &mark) in marks[lanes].iter().enumerate() {
                    measured[at] += u32::from(Mark(mark).claim().is_some());
                    wrong[at] += u32::from(Mark(mark).is_wrong());
                }
            }
        }
    }

    fn groups(&self) -> [Group; STRIP] {
        std::array::from_fn(|at| Group {
            outcomes: [0, 1, 2].map(|outcome| self.outcomes[outcome][at].into()),
            measured: self.measured[at].into(),
            wrong: self.wrong[at].into(),
            least: self.least[at],
            greatest: self.greatest[at] as u32,
        })
    }
}

/// What a thread has counted since it last emptied it into the store.
struct Strips {
    limits: Limits,
    viewed_chip: Option<usize>,
    /// Indices into `counters`.
    places: FxHashMap<StripKey, usize>,
    counters: Vec<Counters>,
    panels: FxHashMap<PanelKey, [Whereabouts; MAX_CHIPS]>,
    lanes: usize,
}

impl Strips {
    #[inline(always)]
    fn counters_at(&mut self, key: StripKey) -> &mut Counters {
        let place = self.places.get(&key).copied().unwrap_or_else(|| self.begin(key));
        &mut self.counters[place]
    }

    #[cold]
    fn begin(&mut self, key: StripKey) -> usize {
        self.panels.entry(key.panel).or_default();
        self.places.insert(key, self.counters.len());
        self.counters.push(Counters::EMPTY);
        self.counters.len() - 1
    }

    /// On a board view, notes where the other chips stand, which tells the pinned ones.
    #[inline(always)]
    fn follow_chips(&mut self, panel: PanelKey, batch: &Batch, lanes: Range<usize>) {
        let Some(viewed) = self.viewed_chip else { return };
        let chips = self.panels.entry(panel).or_default();
        for chip in (0..batch.arena.chips()).filter(|&chip| chip != viewed) {
            let [x, y] = batch.cells[chip];
            for lane in lanes.clone().filter(|&lane| batch.outcomes[lane] != ABSENT) {
                if chips[chip] == Whereabouts::Roaming {
                    break;
                }
                chips[chip].merge(Whereabouts::Pinned(Cell { x: x.at(lane), y: y.at(lane) }));
            }
        }
    }

    fn empty_into(&mut self, store: &Mutex<Store>) -> Result<()> {
        let mut store = lock(store);
        for (key, place) in self.places.drain() {
            store.add(key, self.counters[place].groups(), self.limits)?;
        }
        for (key, chips) in self.panels.drain() {
            let known = &mut store.panels.entry(key).or_default().chips;
            known.iter_mut().zip(chips).for_each(|(known, seen)| known.merge(seen));
        }
        self.counters.clear();
        self.lanes = 0;
        Ok(())
    }
}
