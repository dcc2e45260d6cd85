//! The groups arranged in panels, before anything has a size.

use std::sync::Arc;

use rayon::prelude::*;

use super::axis::{Axis, Scale};
use super::palette::Palette;
use crate::error::Result;
use crate::game::{Arena, Chip, Game, Setting};
use crate::plot::groups::Counts;
use crate::plot::groups::group::Group;
use crate::plot::groups::joins::{Joins, in_order};
use crate::plot::groups::store::{GroupStore, PanelExtent, PanelKey, Whereabouts};
use crate::plot::span::Span;
use crate::plot::spec::grouping::offsets;
use crate::plot::spec::{Plot, Show};
use crate::position::{Cell, Outcome};
use crate::table::Source;

/// So many tiles are merged side by side, on all threads, before they are looked at.
const TILES_AT_ONCE: usize = 1 << 12;

pub struct Chart<'a> {
    pub plot: &'a Plot,
    pub source: &'a Source,
    pub game: &'a Arc<Game>,
    pub settings: &'a [Setting],
    pub joins: &'a Joins,
    pub store: &'a GroupStore,
    pub palette: Palette<'a>,
    /// By setting, in the order of a sweep, and then by facet.
    pub panels: Vec<Panel<'a>>,
    /// What is left out, since it holds draws alone.
    pub cropped: Vec<Half>,
}

pub struct Panel<'a> {
    pub key: PanelKey,
    /// The first, where it joins several.
    pub setting: &'a Setting,
    /// Of its rows and of its columns; `None` if it has nothing to show.
    pub spans: Option<[Span; 2]>,
    pub is_empty: bool,
    /// On a board view: the chips that stand still, each with its row and column in the plot.
    pub pinned: Vec<(Chip, [i64; 2])>,
}

/// The values of an axis that have one sign.
#[derive(Clone, Copy)]
pub struct Half {
    pub axis: usize,
    pub sign: i64,
}

/// What is drawn in one place: a group, or several neighbours merged.
#[derive(Clone, Copy)]
pub enum Tile<'g> {
    Positions(&'g Group),
    Wall,
    Nothing,
}

impl Panel<'_> {
    /// `None` if it has nothing to show.
    pub fn axes(&self, scales: [Scale; 2]) -> Option<[Axis; 2]> {
        self.spans.map(|spans| [0, 1].map(|at| Axis { span: spans[at], scale: scales[at] }))
    }
}

impl<'a> Chart<'a> {
    pub fn new(plot: &'a Plot, source: &'a Source, counts: &'a Counts) -> Result<Self> {
        let Counts { store, joins, coverage, limits } = counts;
        let game = source.game();
        let mut chart = Chart {
            plot,
            source,
            game,
            settings: &coverage.settings,
            joins,
            store,
            palette: Palette::new(plot, game, store),
            panels: Vec::new(),
            cropped: Vec::new(),
        };
        let settings = in_order(chart.settings).into_iter();
        for (index, setting) in settings.filter(|&(index, _)| joins.hosts[index] == index) {
            let found =
                store.panels_of(index).map(|(&key, extent)| chart.panel(key, setting, extent));
            let mut panels = found.collect::<Result<Vec<Panel>>>()?;
            if panels.is_empty() {
                let key = PanelKey { setting: index, facet: 0 };
                panels.push(chart.panel(key, setting, &PanelExtent::default())?);
            }
            // A setting's facets share their axes, so that they can be compared.
            let spans = panels.iter().map(|panel| panel.spans).fold(None, Span::hulls);
            chart.panels.extend(panels.into_iter().map(|panel| Panel { spans, ..panel }));
            limits.check_panels(chart.panels.len())?;
        }
        Ok(chart)
    }

    fn panel(
        &self,
        key: PanelKey,
        setting: &'a Setting,
        extent: &PanelExtent,
    ) -> Result<Panel<'a>> {
        let is_empty = extent.spans.is_none();
        let mut panel = Panel { key, setting, spans: extent.spans, is_empty, pinned: Vec::new() };
        let Some(view) = self.plot.grouping.board_view(self.game) else { return Ok(panel) };
        let arena = Arena::new(self.game, setting.clone())?;
        for (index, &whereabouts) in extent.chips.iter().enumerate() {
            let chip = arena.chip(index);
            if let Whereabouts::Pinned(cell) = whereabouts
                && chip.name != self.game.chips[view.chip].name
                && !arena.is_removed(cell)
            {
                panel.pinned.push((chip.clone(), view.turned([cell.x, cell.y])));
            }
        }
        // A filter on the chip's own cell zooms in; otherwise the whole board is shown.
        let selection = &self.plot.selection;
        let zooms = selection.uses(Chip::row(view.chip)) || selection.uses(Chip::column(view.chip));
        let grid = arena.grid;
        let corners = [[grid.origin; 2], view.turned([grid.last().x, grid.last().y])];
        let pins = panel.pinned.iter().map(|&(_, place)| place);
        let places = corners.into_iter().filter(|_| !zooms).chain(pins);
        panel.spans = places.map(|place| Some(place.map(Span::at))).fold(panel.spans, Span::hulls);
        Ok(panel)
    }

    fn groups(&self) -> impl Iterator<Item = ([i64; 2], Group)> {
        self.panels.iter().flat_map(|panel| self.store.groups(panel.key))
    }

    /// Leaves out each half of the default offsets in which every position is a draw.
    pub fn crop_draws(&mut self) {
        let is_drawn = |group: &Group| group.outcomes[Outcome::Draw as usize] == group.positions();
        let shows_draws = matches!(self.plot.show, Show::Outcome | Show::Depth);
        let has_offsets = self.plot.grouping.is_default && offsets(self.game).is_some();
        if !shows_draws || !has_offsets || is_drawn(&self.store.total) {
            return;
        }
        for half in (0..2).flat_map(|axis| [-1, 1].map(|sign| Half { axis, sign })) {
            let is_within = |place: &[i64; 2]| place[half.axis].signum() == half.sign;
            let within = || self.groups().filter(|(place, _)| is_within(place));
            if within().next().is_none() || !within().all(|(_, group)| is_drawn(&group)) {
                continue;
            }
            self.cropped.push(half);
            for spans in self.panels.iter_mut().filter_map(|panel| panel.spans.as_mut()) {
                let Span { low, high } = &mut spans[half.axis];
                for end in [low, high].into_iter().filter(|end| end.signum() == half.sign) {
                    *end = 0;
                }
            }
        }
    }

    /// The most colours that any one group needs.
    pub fn most_layers(&self) -> usize {
        if self.store.are_all_single() {
            return 1;
        }
        // Most groups of a large plot are one position, and so one colour.
        let several = self.groups().filter(|(_, group)| group.positions() > 1);
        several.map(|(_, group)| self.palette.layers(&group).len()).max().unwrap_or(1)
    }

    /// The most rows, and the most columns, of any panel.
    pub fn most_values(&self) -> [u128; 2] {
        let spans = || self.panels.iter().filter_map(|panel| panel.spans);
        [0, 1].map(|axis| spans().map(|spans| spans[axis].len()).max().unwrap_or(1))
    }

    /// The number at a tick. The rows of `--period` go by their first value.
    pub fn tick(&self, axis: usize, value: i64) -> i128 {
        let wrapped = self.plot.grouping.wrapped.as_ref().filter(|_| axis == 0);
        i128::from(value) * wrapped.map_or(1, |wrapped| wrapped.period.into())
    }

    /// The length of the longest tick on the rows, and on the columns, as `measure` finds it.
    pub fn longest_ticks(&self, measure: impl Fn(i128) -> i32) -> [i32; 2] {
        [0, 1].map(|axis| {
            let spans = self.panels.iter().filter_map(|panel| Some(panel.spans?[axis]));
            let ends = spans.flat_map(|span| [span.low, span.high]);
            ends.map(|end| measure(self.tick(axis, end))).max().unwrap_or(0)
        })
    }

    /// Shows `visit` each of a panel's tiles, row by row, with its row and column among the tiles.
    pub fn each_tile(
        &self,
        panel: &Panel,
        [rows, cols]: [Axis; 2],
        mut visit: impl FnMut([usize; 2], Tile),
    ) -> Result<()> {
        let arena = Arena::new(self.game, panel.setting.clone())?;
        let view = self.plot.grouping.board_view(self.game).filter(|_| arena.may_have_walls());
        let is_wall = |row, col| -> Result<bool> {
            let Some(view) = view else { return Ok(false) };
            let [x, y] = view.turned([rows.value_in(row), cols.value_in(col)]);
            Ok(arena.grid.contains(Cell { x, y }) && arena.is_wall(Cell { x, y })?)
        };
        let store = self.store;
        let key = panel.key;
        let merged_line = move |row: usize| {
            let mut line = vec![Group::default(); cols.tiles()];
            store.visit_within(key, [rows.values_in(row), cols.span], |col, group| {
                line[cols.tile_of(col)].merge(group);
            });
            line
        };
        let at_once = (TILES_AT_ONCE / cols.tiles()).max(1);
        let lines = (0..rows.tiles()).step_by(at_once).flat_map(|first| {
            let band = first..rows.tiles().min(first + at_once);
            band.into_par_iter().map(merged_line).collect::<Vec<_>>()
        });
        for (row, line) in lines.enumerate() {
            for (col, group) in line.iter().enumerate() {
                let tile = if !group.is_empty() {
                    Tile::Positions(group)
                } else if is_wall(row, col)? {
                    Tile::Wall
                } else {
                    Tile::Nothing
                };
                visit([row, col], tile);
            }
        }
        Ok(())
    }
}
