//! All the groups of a plot, sorted and packed, however they are scattered.

use std::collections::BTreeMap;

use super::group::Group;
use super::limits::Limits;
use crate::error::Result;
use crate::plot::span::Span;
use crate::position::{Cell, WORD, ones};

/// The groups in a strip: neighbours in one row, from a column that is a multiple of this.
pub const STRIP: usize = WORD;

/// What the map and the allocator add to a strip's packed groups, and what a panel takes.
const STRIP_BYTES: usize = 128;
const PANEL_BYTES: usize = 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PanelKey {
    /// As [`Batch::setting_index`](crate::game::Batch::setting_index).
    pub setting: usize,
    /// 0 without a facet.
    pub facet: i64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StripKey {
    pub panel: PanelKey,
    pub row: i64,
    pub first_col: i64,
}

/// Where a chip stood in the positions seen so far.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Whereabouts {
    #[default]
    Unseen,
    Pinned(Cell),
    Roaming,
}

impl Whereabouts {
    pub fn merge(&mut self, other: Whereabouts) {
        if *self == Whereabouts::Unseen {
            *self = other;
        } else if other != Whereabouts::Unseen && other != *self {
            *self = Whereabouts::Roaming;
        }
    }
}

/// What has turned up in a panel.
#[derive(Default)]
pub struct PanelExtent {
    /// Of its rows and of its columns.
    pub spans: Option<[Span; 2]>,
    /// By chip of the arena, on a board view.
    pub chips: Vec<Whereabouts>,
}

#[derive(Default)]
struct Strip {
    /// A bit for each group that is not empty.
    filled: u64,
    packed: Box<[u8]>,
}

impl Strip {
    fn groups(&self) -> impl Iterator<Item = (usize, Group)> {
        let mut bytes = &self.packed[..];
        ones(std::slice::from_ref(&self.filled)).map(move |at| (at, Group::unpack(&mut bytes)))
    }
}

#[derive(Default)]
pub struct GroupStore {
    strips: BTreeMap<StripKey, Strip>,
    pub panels: BTreeMap<PanelKey, PanelExtent>,
    /// All groups merged.
    pub total: Group,
    /// The positions that are in no group, since theirs depends on who wins past the horizon.
    pub unplaced: u64,
    /// Whether a table with no game has rows for the other side to move, and so may be partisan.
    pub skipped_a_turn: bool,
    count: u128,
    strip_bytes: usize,
}

impl GroupStore {
    /// Adds to a strip's groups, of which at least one must not be empty.
    pub fn add(&mut self, key: StripKey, mut groups: [Group; STRIP], limits: Limits) -> Result<()> {
        groups.iter().for_each(|group| self.total.merge(group));
        let strip = self.strips.entry(key).or_default();
        strip.groups().for_each(|(at, old)| groups[at].merge(&old));
        let mut filled = 0u64;
        let mut packed = Vec::with_capacity(16 * STRIP);
        for (at, group) in groups.iter().enumerate().filter(|(_, group)| !group.is_empty()) {
            filled |= 1 << at;
            group.pack(&mut packed);
        }
        self.count += u128::from((filled & !strip.filled).count_ones());
        self.strip_bytes += packed.len() + if strip.filled == 0 { STRIP_BYTES } else { 0 };
        self.strip_bytes -= strip.packed.len();
        *strip = Strip { filled, packed: packed[..].into() };

        let [low, high] =
            [filled.trailing_zeros(), filled.ilog2()].map(|at| key.first_col + i64::from(at));
        let spans = &mut self.panels.entry(key.panel).or_default().spans;
        *spans = Span::hulls(*spans, Some([Span::at(key.row), Span { low, high }]));
        limits.check_panels(self.panels.len())?;
        limits.check_groups(self.count, self.bytes())
    }

    pub fn bytes(&self) -> usize {
        self.strip_bytes + self.panels.len() * PANEL_BYTES
    }

    /// One setting's panels, by facet.
    pub fn panels_of(&self, setting: usize) -> impl Iterator<Item = (&PanelKey, &PanelExtent)> {
        let key = |facet| PanelKey { setting, facet };
        self.panels.range(key(i64::MIN)..=key(i64::MAX))
    }

    /// Gives each setting's groups to the setting that `hosts` has in its place.
    pub fn join(&mut self, hosts: &[usize], limits: Limits) -> Result<()> {
        let apart = std::mem::take(self);
        self.unplaced = apart.unplaced;
        self.skipped_a_turn = apart.skipped_a_turn;
        for (mut key, strip) in apart.strips {
            let mut groups = [Group::default(); STRIP];
            strip.groups().for_each(|(at, group)| groups[at] = group);
            key.panel.setting = hosts[key.panel.setting];
            self.add(key, groups, limits)?;
        }
        Ok(())
    }

    /// A panel's groups that are not empty, ascending, each with its row and column.
    pub fn groups(&self, panel: PanelKey) -> impl Iterator<Item = ([i64; 2], Group)> {
        let corner = |at| StripKey { panel, row: at, first_col: at };
        self.strips.range(corner(i64::MIN)..=corner(i64::MAX)).flat_map(|(key, strip)| {
            strip.groups().map(|(at, group)| ([key.row, key.first_col + at as i64], group))
        })
    }

    /// Shows `visit` those of them in these rows and columns, each with its column.
    pub fn visit_within(
        &self,
        panel: PanelKey,
        [rows, cols]: [Span; 2],
        mut visit: impl FnMut(i64, &Group),
    ) {
        let first = StripKey { panel, row: rows.low, first_col: i64::MIN };
        let last = StripKey { panel, row: rows.high.max(rows.low), first_col: i64::MAX };
        for (&StripKey { first_col, .. }, strip) in self.strips.range(first..=last) {
            if first_col > cols.high || first_col + (STRIP as i64 - 1) < cols.low {
                continue;
            }
            let mut bytes = &strip.packed[..];
            for at in ones(std::slice::from_ref(&strip.filled)) {
                let group = Group::unpack(&mut bytes);
                let col = first_col + at as i64;
                if cols.contains(col) {
                    visit(col, &group);
                }
            }
        }
    }

    /// Whether no group has more than one position.
    pub fn are_all_single(&self) -> bool {
        self.count == self.total.positions().into()
    }
}
