//! One thread's counters, a strip of neighbouring groups at a time.
//!
//! With the usual axes, neighbouring lanes fall into neighbouring groups. A batch is then cut into
//! such stretches, and vector instructions add each to its strip. Other batches go lane by lane.

use rustc_hash::FxHashMap;

use super::counters::{Counters, padded};
use super::group::Group;
use super::limits::Limits;
use super::placed::Placed;
use super::store::{GroupStore, PanelKey, STRIP, StripKey, Whereabouts};
use crate::error::Result;
use crate::game::ABSENT;
use crate::position::{Cell, WORD, ones};
use crate::simd::vectorised;

/// Stretches that are shorter than this on average are not worth vector instructions.
const SHORT_STRETCH: usize = 12;
/// The strips that are found without the hash map.
const RECENT: usize = 2048;

pub struct Strips {
    is_board_view: bool,
    /// The counters that have `others`.
    wide: usize,
    keys: Vec<StripKey>,
    counters: Vec<Counters>,
    /// Indices into those two.
    places: FxHashMap<StripKey, usize>,
    /// Guesses at the same, by [`Strips::slot`].
    recent: Box<[u32; RECENT]>,
    panels: FxHashMap<PanelKey, Vec<Whereabouts>>,
    /// A bit for each lane of the latest batch at which a stretch starts.
    starts: Vec<u64>,
}

impl Strips {
    pub fn new(is_board_view: bool) -> Self {
        Self {
            is_board_view,
            wide: 0,
            keys: Vec::new(),
            counters: Vec::new(),
            places: FxHashMap::default(),
            recent: Box::new([0; RECENT]),
            panels: FxHashMap::default(),
            starts: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn bytes(&self) -> usize {
        self.len() * size_of::<Counters>() + self.wide * size_of::<[Group; STRIP]>()
    }

    pub fn panels(&self) -> usize {
        self.panels.len()
    }

    pub fn add(&mut self, placed: &Placed) {
        if placed.is_wide() {
            self.add_wide(placed);
        } else {
            self.add_narrow(placed);
        }
        if self.is_board_view && placed.batch.arena.chips() > 1 {
            self.follow_chips(placed);
        }
    }

    fn add_wide(&mut self, placed: &Placed) {
        for lane in placed.batch.present() {
            let (key, at) = placed.group(lane);
            let others = &mut self.counters_at(key).others;
            let is_new = others.is_none();
            let groups = others.get_or_insert_with(|| Box::new([Group::default(); STRIP]));
            placed.add_to(&mut groups[at], lane);
            self.wide += usize::from(is_new);
        }
    }

    fn add_narrow(&mut self, placed: &Placed) {
        let lanes = placed.rows.len();
        let mut starts = std::mem::take(&mut self.starts);
        starts.clear();
        starts.resize(lanes.div_ceil(WORD), 0);
        mark_breaks(placed.rows, 0, &mut starts);
        mark_breaks(placed.cols, 1, &mut starts);
        placed.facets.into_iter().for_each(|facets| mark_breaks(facets, 0, &mut starts));
        let stretches: u32 = starts.iter().map(|word| word.count_ones()).sum();
        if stretches as usize * SHORT_STRETCH > lanes {
            self.add_lanes(placed);
        } else {
            add_stretches(self, placed, &starts);
        }
        self.starts = starts;
    }

    fn add_lanes(&mut self, placed: &Placed) {
        for lane in placed.batch.present() {
            let (key, at) = placed.group(lane);
            self.counters_at(key).add_lane(at, placed, lane);
        }
    }

    /// Strips that are near each other get different slots.
    #[inline(always)]
    fn slot(key: StripKey) -> usize {
        let across = (key.first_col as usize / STRIP).wrapping_mul(517);
        let panel = (key.panel.facet as usize).wrapping_mul(131);
        (key.row as usize).wrapping_add(across).wrapping_add(panel) % RECENT
    }

    #[inline(always)]
    fn counters_at(&mut self, key: StripKey) -> &mut Counters {
        let mut place = self.recent[Self::slot(key)] as usize;
        if self.keys.get(place) != Some(&key) {
            place = self.find(key);
        }
        &mut self.counters[place]
    }

    #[inline(never)]
    fn find(&mut self, key: StripKey) -> usize {
        let place = *self.places.entry(key).or_insert(self.keys.len());
        if place == self.keys.len() {
            self.panels.entry(key.panel).or_default();
            self.keys.push(key);
            self.counters.push(Counters::EMPTY);
        }
        self.recent[Self::slot(key)] = place as u32;
        place
    }

    /// Notes where the chips stand, which tells the pinned ones.
    fn follow_chips(&mut self, placed: &Placed) {
        let batch = placed.batch;
        let mut lanes = batch.present().peekable();
        while let Some(&first) = lanes.peek() {
            let panel = placed.group(first).0.panel;
            let chips = self.panels.entry(panel).or_default();
            chips.resize(batch.arena.chips(), Whereabouts::Unseen);
            let in_panel = |&lane: &usize| placed.facets.is_none_or(|all| all[lane] == panel.facet);
            let all_roam = chips.iter().all(|&chip| chip == Whereabouts::Roaming);
            if all_roam && placed.facets.is_none() {
                return;
            }
            while let Some(lane) = lanes.next_if(in_panel) {
                for (chip, [x, y]) in
                    chips.iter_mut().zip(batch.columns.as_chunks().0).filter(|_| !all_roam)
                {
                    chip.merge(Whereabouts::Pinned(Cell { x: x.at(lane), y: y.at(lane) }));
                }
            }
        }
    }

    pub fn empty_into(&mut self, store: &mut GroupStore, limits: Limits) -> Result<()> {
        self.places.clear();
        self.wide = 0;
        for (key, counters) in self.keys.drain(..).zip(self.counters.drain(..)) {
            store.add(key, counters.groups(), limits)?;
        }
        for (key, chips) in self.panels.drain() {
            let known = &mut store.panels.entry(key).or_default().chips;
            known.resize(known.len().max(chips.len()), Whereabouts::Unseen);
            known.iter_mut().zip(chips).for_each(|(known, seen)| known.merge(seen));
        }
        Ok(())
    }
}

vectorised! {
    /// Sets the bit of each lane whose value is not `step` above that of the lane before.
    fn mark_breaks(values: &[i64], step: i64, starts: &mut [u64]) {
        let befores = values.as_chunks::<WORD>().0;
        let afters = values[1..].as_chunks::<WORD>().0;
        let mut carry = 0;
        for index in 0..afters.len() {
            let mut breaks = 0;
            for at in 0..WORD {
                breaks |= u64::from(befores[index][at].wrapping_add(step) != afters[index][at]) << at;
            }
            starts[index] |= breaks << 1 | carry;
            carry = breaks >> (WORD - 1);
        }
        let first = afters.len() * WORD;
        for lane in first + 1..values.len() {
            carry |= u64::from(values[lane - 1].wrapping_add(step) != values[lane]) << (lane - first);
        }
        starts[afters.len()] |= carry;
    }
}

vectorised! {
    fn add_stretches(strips: &mut Strips, placed: &Placed<'_>, starts: &[u64]) {
        let mut lane = 0;
        for end in ones(starts).chain([placed.rows.len()]) {
            while lane < end {
                let (key, first) = placed.group(lane);
                let lanes = lane..end.min(lane + STRIP - first);
                lane = lanes.end;
                let outcomes = padded(&placed.batch.outcomes[lanes.clone()], first, ABSENT);
                if outcomes.iter().fold(ABSENT, |all, &outcome| all & outcome) != ABSENT {
                    strips.counters_at(key).add_stretch(&outcomes, first, lanes, placed.shown);
                }
            }
        }
    }
}
