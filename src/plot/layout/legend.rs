//! The one legend that all panels share.

use serde::Serialize;

use super::colour_bar::ColourBar;
use super::frame::RULED;
use super::heatmap::{curve_width, least_disc, mark_chip};
use super::nest::nest;
use crate::plot::chart::arrangement::Chart;
use crate::plot::chart::axis::Scale;
use crate::plot::chart::extras::LegendExtras;
use crate::plot::chart::meanings::Swatch;
use crate::plot::chart::palette::{Layer, Part};
use crate::plot::chart::wording::typeset;
use crate::plot::colour::Colour;
use crate::plot::font::Em;
use crate::plot::scene::{Anchor, Point, Rect, Scene, Stroke};
use crate::plot::spec::Show;
use crate::plot::spec::style::{LegendKey, Mixed};
use crate::position::Side;

/// The longest words of an entry, in ems.
const LONGEST_WORDS: f64 = 40.0;
/// The colours that are told of a ramp.
const BAR_BLOCKS: i32 = 48;

enum Symbol {
    Tile(Vec<Layer>),
    Bar(ColourBar),
    Chip(String, Colour),
    Line(Colour),
    None,
}

impl Symbol {
    fn plain(colour: Colour) -> Symbol {
        Symbol::Tile(vec![Layer { part: Part::Key(LegendKey::Mixed), colour, weight: 1.0 }])
    }

    fn mixed(outer: Layer, inner: Layer) -> Symbol {
        Symbol::Tile(vec![Layer { weight: 0.7, ..outer }, Layer { weight: 0.3, ..inner }])
    }
}

struct LegendEntry {
    symbol: Symbol,
    meaning: String,
}

/// An entry, for whoever draws it elsewhere.
#[derive(Serialize)]
pub struct LegendRow {
    meaning: String,
    symbol: &'static str,
    /// A tile's from the rim inwards, and a bar's from left to right.
    colours: Vec<Colour>,
    /// A chip's name, or the ends of a bar.
    labels: Vec<String>,
}

pub struct Legend {
    entries: Vec<LegendEntry>,
    em: Em,
}

impl Legend {
    pub fn new(chart: &Chart, seen: LegendExtras, scales: [Scale; 2], em: Em) -> Legend {
        let mut legend = Legend { entries: Vec::new(), em };
        legend.add_ramps(chart);
        chart.swatches().into_iter().for_each(|swatch| legend.add_swatch(swatch));
        if seen.mixed {
            legend.add_mixed(chart, seen, scales);
        }
        for (is_seen, key) in [(seen.wall, LegendKey::Wall), (seen.nothing, LegendKey::Blank)] {
            if is_seen {
                legend.add_swatch(chart.swatch(key));
            }
        }
        legend.add_chips(chart, scales);
        let curves = Vec::from_iter(chart.plot.style.curves.iter().map(|it| it.text.as_str()));
        if !curves.is_empty() {
            let line = Symbol::Line(chart.palette.colour(LegendKey::Curve));
            legend.add(line, chart.palette.words(LegendKey::Curve, &curves.join(" and ")));
        }
        chart.notes(scales).into_iter().for_each(|note| legend.add(Symbol::None, Some(note)));
        legend
    }

    pub fn explained(self) -> Vec<LegendRow> {
        let explain = |LegendEntry { symbol, meaning }| {
            let (symbol, colours, labels) = match symbol {
                Symbol::Tile(layers) => {
                    ("tile", layers.iter().map(|it| it.colour).collect(), vec![])
                }
                Symbol::Bar(bar) => {
                    let ends = [bar.ramp.span.low, bar.ramp.span.high].map(typeset);
                    ("bar", bar.blocks(BAR_BLOCKS).collect(), ends.into())
                }
                Symbol::Chip(name, colour) => ("chip", vec![colour], vec![name]),
                Symbol::Line(colour) => ("line", vec![colour], vec![]),
                Symbol::None => ("none", vec![], vec![]),
            };
            LegendRow { meaning, symbol, colours, labels }
        };
        self.entries.into_iter().map(explain).collect()
    }

    fn add(&mut self, symbol: Symbol, meaning: Option<String>) {
        let fitted = |text: String| self.em.wrap(&text, self.em.times(LONGEST_WORDS), 1).concat();
        self.entries.extend(meaning.map(fitted).map(|meaning| LegendEntry { symbol, meaning }));
    }

    fn add_swatch(&mut self, swatch: Swatch) {
        self.add(Symbol::plain(swatch.colour), swatch.meaning);
    }

    /// Depths have a ramp for each winner, unless a scale was chosen.
    fn add_ramps(&mut self, chart: &Chart) {
        let Some(quantity) = chart.quantity() else { return };
        let by_winner =
            matches!(chart.plot.show, Show::Depth) && chart.plot.style.scale().is_none();
        let ramps = Side::BOTH.into_iter().zip(&chart.palette.ramps);
        let ramps = ramps.filter_map(|(side, ramp)| Some((side, ramp.as_ref()?)));
        for (side, ramp) in ramps.take(if by_winner { 2 } else { 1 }) {
            let winner = chart.winner(side).filter(|_| by_winner);
            let meaning = winner.map_or(quantity.clone(), |winner| format!("{winner}: {quantity}"));
            if ramp.span.low == ramp.span.high {
                let meaning = format!("{meaning} {}", typeset(ramp.span.low));
                self.add(Symbol::plain(ramp.colour(ramp.span.low)), Some(meaning));
            } else {
                self.add(Symbol::Bar(ColourBar::new(ramp.clone(), self.em)), Some(meaning));
            }
        }
    }

    fn add_mixed(&mut self, chart: &Chart, seen: LegendExtras, scales: [Scale; 2]) {
        let layers = chart.palette.layers(&chart.store.total);
        let has_detail = scales.iter().any(|scale| scale.tile >= RULED);
        let (symbol, usual) = match layers[..] {
            [.., outer, inner] if seen.range && chart.plot.style.mixed == Mixed::Both => {
                (Symbol::mixed(outer, inner), "mixed: greatest outside, least inside")
            }
            [outer, inner, ..] if has_detail => {
                (Symbol::mixed(outer, inner), "mixed: areas show shares")
            }
            [outer, inner, ..] => (Symbol::mixed(outer, inner), "mixed"),
            _ => return,
        };
        self.add(symbol, chart.palette.words(LegendKey::Mixed, usual));
    }

    fn add_chips(&mut self, chart: &Chart, scales: [Scale; 2]) {
        for chip in &chart.game.chips {
            let mut pinned = chart.panels.iter().flat_map(|panel| &panel.pinned);
            if pinned.any(|(pinned, _)| pinned.name == chip.name) {
                let whose = chip.owner.map_or(String::new(), |side| format!("{side}'s "));
                let is_ring = scales.iter().any(|scale| scale.tile < least_disc(self.em));
                let name = if is_ring { String::new() } else { chip.name.clone() };
                let symbol = Symbol::Chip(name, chart.palette.of_owner(chip.owner));
                self.add(symbol, Some(format!("{whose}chip {}, pinned", chip.name)));
            }
        }
    }

    fn symbol_width(&self, symbol: &Symbol) -> i32 {
        match symbol {
            Symbol::Tile(_) | Symbol::Chip(..) => self.em.times(1.7),
            Symbol::Line(_) => self.em.times(2.5),
            Symbol::Bar(bar) => bar.width(),
            Symbol::None => 0,
        }
    }

    fn entry_width(&self, entry: &LegendEntry) -> i32 {
        self.symbol_width(&entry.symbol) + self.em.width(&entry.meaning)
    }

    /// The least width that it can be drawn in.
    pub fn widest_entry(&self) -> i32 {
        self.entries.iter().map(|entry| self.entry_width(entry)).max().unwrap_or(0)
    }

    fn line_width(&self, line: &[LegendEntry]) -> i32 {
        let gap = self.em.times(1.3);
        line.iter().map(|entry| self.entry_width(entry) + gap).sum::<i32>() - gap
    }

    fn line_height(&self, line: &[LegendEntry]) -> i32 {
        let has_ticks = line.iter().any(|entry| matches!(entry.symbol, Symbol::Bar(_)));
        self.em.times(if has_ticks { 3.2 } else { 1.8 })
    }

    fn lines(&self, width: i32) -> Vec<&[LegendEntry]> {
        let mut lines = Vec::new();
        let mut rest = &self.entries[..];
        while !rest.is_empty() {
            let fits = |&count: &usize| self.line_width(&rest[..count]) <= width;
            let line;
            (line, rest) = rest.split_at((1..=rest.len()).rfind(fits).unwrap_or(1));
            lines.push(line);
        }
        lines
    }

    pub fn height(&self, width: i32) -> i32 {
        self.lines(width).into_iter().map(|line| self.line_height(line)).sum()
    }

    /// Centres each line in `area`.
    pub fn draw(&self, scene: &mut Scene, area: Rect) {
        // Lines of about one length look better than a full one and a stub.
        let is_as_low = |&width: &i32| self.height(width) == self.height(area.width);
        let widths = (self.widest_entry()..area.width).step_by(self.em.0 as usize);
        let width = widths.into_iter().find(is_as_low).unwrap_or(area.width);
        let mut y = area.y + self.em.times(0.9);
        for line in self.lines(width) {
            let mut x = area.centre().0 - self.line_width(line) / 2;
            for entry in line {
                self.draw_entry(scene, entry, (x, y));
                x += self.entry_width(entry) + self.em.times(1.3);
            }
            y += self.line_height(line);
        }
    }

    fn draw_entry(
        &self,
        scene: &mut Scene,
        LegendEntry { symbol, meaning }: &LegendEntry,
        (x, y): Point,
    ) {
        let em = self.em;
        let side = self.em.times(1.2);
        let square = Rect::new((x, y - side / 2), (side, side));
        let mut meaning_at = x + self.symbol_width(symbol);
        match symbol {
            Symbol::Tile(layers) => {
                scene.rects.extend(nest(square, layers));
                scene.frame(square, 1);
            }
            Symbol::Chip(name, colour) => {
                let side = if name.is_empty() { 0 } else { em.times(1.5) };
                mark_chip(scene, square.centre(), side, name, *colour, em);
            }
            Symbol::Line(colour) => {
                let points = [x, x + em.times(2.0)].map(|x| [x.into(), y.into()]).into();
                scene.strokes.push(Stroke { points, width: curve_width(em), colour: *colour });
            }
            Symbol::Bar(bar) => {
                bar.draw(scene, (x + em.width(meaning), square.y), side);
                meaning_at = x;
            }
            Symbol::None => {}
        }
        scene.write(meaning, (meaning_at, y), Anchor::Start, em, Colour::TEXT);
    }
}
