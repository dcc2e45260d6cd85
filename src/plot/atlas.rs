//! A plot that is kept, to be looked at through a window: any part of any panel, at any size.

use std::collections::BTreeMap;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::chart::arrangement::{Chart, Panel};
use super::chart::axis::Axis;
use super::chart::wording::typeset;
use super::colour::Colour;
use super::font::Em;
use super::groups::Counts;
use super::groups::group::Group;
use super::groups::limits::Purpose;
use super::groups::locator::Locator;
use super::layout::frame::Frame;
use super::layout::legend::{Legend, LegendRow};
use super::layout::{heatmap, panels};
use super::scene::{Rect, Scene};
use super::span::Span;
use super::spec::Plot;
use super::spec::style::Origin;
use super::write::png;
use crate::error::{Result, bail};
use crate::formula::Var;
use crate::game::{Arena, Batch, BatchBuffer};
use crate::parallel::{PerThread, into_inner, lock};
use crate::position::{Evaluation, Position};
use crate::solve::{Progress, Solver};
use crate::table::{Filter, Source};

/// In ems.
const LARGEST_TILE: f64 = 6.0;
/// In pixels.
const SHORTEST_SIDE: i32 = 64;
const LONGEST_SIDE: i32 = 4096;
const LARGEST_TYPE: Em = Em(100);

pub struct Atlas {
    pub plot: Plot,
    source: Source,
    counts: Counts,
    /// [`Chart::most_layers`].
    layers: usize,
}

/// Rows and columns of one panel.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Viewport {
    pub panel: usize,
    /// `None` for all.
    pub spans: Option<[Span; 2]>,
}

/// The pixels that there are to draw on.
#[derive(Clone, Copy, Deserialize)]
pub struct Screen {
    /// The height and the width.
    pub room: [i32; 2],
    /// The height of the type.
    pub em: i32,
}

/// A region as it is drawn, with all the words that go round it.
#[derive(Serialize)]
pub struct Sheet {
    titles: [String; 2],
    /// Of every panel.
    captions: Vec<String>,
    pub region: Viewport,
    /// Whether the rows grow upwards.
    upwards: bool,
    legend: Vec<LegendRow>,
    /// `None` where the panel has nothing to show.
    axes: Option<[Ruler; 2]>,
    pointers: Vec<Pointer>,
    #[serde(skip)]
    pub png: Vec<u8>,
}

/// An axis of a sheet.
#[derive(Serialize)]
struct Ruler {
    name: String,
    whole: Span,
    /// The values in a tile.
    merged: u64,
    /// Its length in pixels.
    tile: i32,
    ticks: Vec<(i64, String)>,
}

/// Where a position lies in a plot.
#[derive(Clone, Copy, Serialize)]
pub struct Pointer {
    #[serde(skip)]
    panel: usize,
    place: [i64; 2],
    /// Whether it is one of the positions that are counted there.
    selected: bool,
}

/// What a region holds, in words.
#[derive(Serialize)]
pub struct Contents {
    place: [String; 2],
    /// Each with its colour.
    parts: Vec<(Colour, String)>,
}

/// The smallest of some positions that look alike.
pub struct Example {
    pub setting_index: usize,
    pub position: Position,
    pub count: u64,
    /// What they share, in words.
    pub words: String,
    pub colour: Colour,
}

impl Atlas {
    pub fn new(plot: Plot, source: &Source, solver: Solver, progress: Progress) -> Result<Atlas> {
        let counts = Counts::new(&plot, source, Purpose::Drawing, solver, progress)?;
        // Holding on to a table would keep it from being freed.
        let source = source.settings().map_or(source.clone(), |it| Source::Solve(it.clone()));
        let layers = Chart::new(&plot, &source, &counts)?.most_layers();
        Ok(Atlas { plot, source, counts, layers })
    }

    fn chart(&self) -> Result<Chart<'_>> {
        Chart::new(&self.plot, &self.source, &self.counts)
    }

    /// Draws as much of the region as there is. `blank` is the colour between the tiles.
    pub fn draw(
        &self,
        region: Viewport,
        screen: Screen,
        blank: Colour,
        pointers: Vec<Pointer>,
    ) -> Result<Sheet> {
        let mut chart = self.chart()?;
        chart.palette.blank = blank;
        let index = region.panel.min(chart.panels.len() - 1);
        let panel = &chart.panels[index];
        let mut sheet = Sheet {
            titles: chart.titles(),
            captions: chart.panels.iter().map(|panel| chart.caption(panel)).collect(),
            region: Viewport { panel: index, spans: None },
            upwards: self.plot.style.origin == Origin::Bottom,
            legend: Vec::new(),
            axes: None,
            pointers: pointers.into_iter().filter(|it| it.panel == index).collect(),
            png: Vec::new(),
        };
        let Some(whole) = panel.spans else { return Ok(sheet) };
        let spans =
            [0, 1].map(|at| region.spans.map_or(whole[at], |it| it[at].slid_into(whole[at])));
        if spans.iter().any(|span| !span.is_exact_as_float()) {
            bail!("an axis goes past 2**53, which a page cannot place; divide it by a number");
        }
        let em = Em(screen.em.clamp(Em::SMALLEST.0, LARGEST_TYPE.0));
        let room =
            screen.room.map(|side| side.clamp(em.times(4.0).max(SHORTEST_SIDE), LONGEST_SIDE));
        let largest = em.times(LARGEST_TILE);
        let Some(scales) =
            panels::scales(&chart, spans.map(Span::len), room, largest, self.layers, em)
        else {
            bail!("there is no room for the map; make the window larger");
        };
        let axes = [0, 1].map(|at| Axis { span: spans[at], scale: scales[at] });
        let size = (axes[1].length(), axes[0].length());
        let frame = Frame { area: Rect::new((0, 0), size), axes, origin: self.plot.style.origin };
        let mut scene = Scene { size, ..Scene::default() };
        let seen = heatmap::draw(&mut scene, &chart, panel, frame, em)?;
        sheet.png = png::encode_fast(&scene)?;
        sheet.legend = Legend::new(&chart, seen, scales, em).explained();
        sheet.region.spans = Some(spans);
        sheet.axes = Some([0, 1].map(|at| Ruler::new(&chart, at, axes[at], whole[at], em)));
        Ok(sheet)
    }

    /// Whether a position's place, or its being counted, depends on this.
    pub fn places_by(&self, var: Var) -> bool {
        self.plot.formulas().chain(&self.plot.selection.filter).any(|formula| formula.uses(var))
    }

    /// `None` if the position is in no panel, or its formulas have no value there.
    pub fn locate(
        &self,
        setting_index: usize,
        arena: &Arena,
        position: &Position,
        evaluation: &Evaluation,
    ) -> Option<Pointer> {
        let chart = self.chart().ok()?;
        let setting = *self.counts.joins.hosts.get(setting_index)?;
        let selection = &self.plot.selection;
        let serves_both = chart.palette.is_impartial && chart.game.start.is_none();
        let mut pointer = None;
        let mut buffer = BatchBuffer::default();
        buffer.push(position, evaluation);
        let point = |batch: Batch| {
            let mut selected = false;
            Filter::new(selection).apply(&batch, |_| {
                selected = selection.has_turn(position.turn) || serves_both;
                Ok(())
            })?;
            Locator::new(&self.plot).each(
                &batch,
                |_, _| true,
                |_, place, facet, _| {
                    let is_here = |it: &Panel| it.key.setting == setting && it.key.facet == facet;
                    let panel = chart.panels.iter().position(is_here);
                    pointer = panel.map(|panel| Pointer { panel, place, selected });
                },
            )
        };
        buffer.flush(arena, position.turn, point).ok()?;
        pointer
    }

    pub fn contents(&self, region: Viewport) -> Result<Contents> {
        let chart = self.chart()?;
        let (panel, spans) = find(&chart, region)?;
        let mut sum = Group::default();
        chart.store.visit_within(panel.key, spans, |_, group| sum.merge(group));
        let place = [0, 1].map(|axis| chart.place_in_words(axis, spans[axis]));
        Ok(Contents { place, parts: chart.parts_in_words(&sum) })
    }

    /// One for each colour in the region, or for each number. `source` has the same positions as
    /// the one that was counted.
    pub fn examples(&self, source: &Source, region: Viewport) -> Result<Vec<Example>> {
        let chart = self.chart()?;
        let (panel, spans) = find(&chart, region)?;
        let key = panel.key;
        let hosts = &self.counts.joins.hosts;
        let found = Mutex::new(BTreeMap::<Group, (u64, (usize, u128, Position))>::new());
        let locators = PerThread::default();
        let is_wanted = |[row, col]: [i64; 2], facet| {
            facet == key.facet && spans[0].contains(row) && spans[1].contains(col)
        };
        let visit = |batch: &Batch| {
            if hosts[batch.setting_index] != key.setting {
                return Ok(());
            }
            let note = |lane, _, _, group: Group| {
                let position = batch.position(lane);
                let (_, magnitude, _) = batch.arena.smallness(&position);
                let smallness = (batch.setting_index, magnitude, position);
                let mut found = lock(&found);
                let (count, least) = found.entry(group).or_insert_with(|| (0, smallness.clone()));
                *count += 1;
                if smallness < *least {
                    *least = smallness;
                }
            };
            locators.with(|| Locator::new(&self.plot), |it| it.each(batch, is_wanted, note))
        };
        source.scan(&self.plot.selection, self.plot.needs(), &|_| (), &visit)?;
        let mut found = Vec::from_iter(into_inner(found));
        found.sort_by_key(|(it, _)| std::cmp::Reverse((it.wrong, it.outcomes)));
        let mut examples = Vec::new();
        for (group, (count, (setting_index, _, position))) in found {
            let (colour, words) = chart.position_in_words(&group);
            examples.push(Example { setting_index, position, count, words, colour });
        }
        Ok(examples)
    }

    /// A formula that holds in the region alone, unless that is the whole plot.
    pub fn condition(&self, region: Viewport) -> Result<Option<String>> {
        let chart = self.chart()?;
        let Ok((panel, spans)) = find(&chart, region) else { return Ok(None) };
        let texts = self.plot.grouping.operands();
        let narrowed = (0..2).filter(|&at| panel.spans.is_some_and(|it| it[at] != spans[at]));
        let bound = |at: usize| format!("{} <= {} <= {}", spans[at].low, texts[at], spans[at].high);
        let bounds = Vec::from_iter(narrowed.map(bound));
        Ok((!bounds.is_empty()).then(|| bounds.join(" and ")))
    }
}

fn find<'c>(chart: &'c Chart, region: Viewport) -> Result<(&'c Panel<'c>, [Span; 2])> {
    let panel = chart.panels.get(region.panel);
    match panel.zip(region.spans.or(panel.and_then(|panel| panel.spans))) {
        Some(found) => Ok(found),
        None => bail!("the map has no such panel; choose another"),
    }
}

impl Viewport {
    /// The same amount of the plot, moved if need be so that it has the pointer.
    pub fn reaching(self, pointer: Pointer) -> Viewport {
        let reach = |spans: [Span; 2]| [0, 1].map(|at| spans[at].reaching(pointer.place[at]));
        Viewport { panel: pointer.panel, spans: self.spans.map(reach) }
    }
}

impl Ruler {
    fn new(chart: &Chart, at: usize, axis: Axis, whole: Span, em: Em) -> Ruler {
        let label = |value| typeset(chart.tick(at, value));
        let widest = [axis.span.low, axis.span.high].map(|end| em.width(&label(end)));
        let spacing = if at == 0 { em.times(1.8) } else { widest[0].max(widest[1]) + em.0 };
        let spacing = if axis.is_long() { spacing + em.times(1.5) } else { spacing };
        Ruler {
            name: chart.axis_names()[at].clone(),
            whole,
            merged: axis.scale.merged as u64,
            tile: axis.scale.tile,
            ticks: axis.ticks(spacing).into_iter().map(|value| (value, label(value))).collect(),
        }
    }
}
