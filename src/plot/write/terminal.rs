//! A chart as text. Letters and numbers tell everything, and colour only repeats it.

use std::fmt::Write;

use crate::error::Result;
use crate::plot::chart::arrangement::{Chart, Panel, Tile};
use crate::plot::chart::axis::{Axis, Scale};
use crate::plot::chart::extras::LegendExtras;
use crate::plot::chart::meanings::Swatch;
use crate::plot::chart::palette::Part;
use crate::plot::colour::Colour;
use crate::plot::groups::group::Group;
use crate::plot::spec::style::{LegendKey, Mixed, Origin};
use crate::position::Side;

/// The most lines of tiles in a panel on a screen.
const SCREEN_LINES: u128 = 100;
/// The most tiles along a side of a lone panel in a file.
const FILE_TILES: u128 = 2000;

/// Where text goes.
#[derive(Clone, Copy)]
pub enum Terminal {
    Screen { columns: u16, coloured: bool },
    File,
}

/// The nearest of a terminal's 256 colours: a cube of 6 levels, and then greys.
fn nearest(Colour(rgb): Colour) -> u8 {
    let rgb_of = |code: u8| match code.checked_sub(232) {
        Some(grey) => [8 + 10 * grey; 3],
        None => {
            [36, 6, 1].map(|unit| [0, 95, 135, 175, 215, 255][usize::from((code - 16) / unit % 6)])
        }
    };
    let distance = |&code: &u8| -> u32 {
        rgb_of(code).iter().zip(rgb).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    (16..=255).min_by_key(distance).unwrap_or(16)
}

/// What the panels of one chart have in common.
struct TextSheet<'c> {
    chart: &'c Chart<'c>,
    terminal: Terminal,
    swatches: Vec<Swatch>,
    /// The characters of the longest row label, and of the longest column label.
    labels: [i32; 2],
    scales: [Scale; 2],
    /// Whether a depth comes with its winner's letter.
    names_winners: bool,
}

impl Terminal {
    pub(in crate::plot) fn draw(self, chart: &Chart) -> Result<String> {
        let mut sheet = TextSheet::new(chart, self);
        let mut seen = LegendExtras::in_chart(chart, sheet.scales)?;
        if seen.mixed && chart.store.total.range().is_none() {
            // A pair of letters needs a space before it too.
            sheet.fit(3);
            seen = LegendExtras::in_chart(chart, sheet.scales)?;
        }
        let mut text = String::new();
        for title in chart.titles().iter().filter(|title| !title.is_empty()) {
            let _ = writeln!(text, "{title}");
        }
        let [rows, cols] = chart.axis_names();
        let way = if chart.plot.style.origin == Origin::Top { "Down" } else { "Up" };
        let _ = writeln!(text, "{way}: {rows}. Across: {cols}.");
        chart.panels.iter().try_for_each(|panel| sheet.draw_panel(&mut text, panel))?;
        text.push('\n');
        for (symbol, meaning) in sheet.legend(seen) {
            let _ = writeln!(text, "{symbol} {meaning}");
        }
        Ok(text)
    }
}

impl<'c> TextSheet<'c> {
    fn new(chart: &'c Chart, terminal: Terminal) -> Self {
        let total = &chart.store.total;
        let names_winners = total.ranges.iter().all(Option::is_some);
        let mut sheet = TextSheet {
            chart,
            terminal,
            swatches: chart.swatches(),
            labels: chart.longest_ticks(|tick| tick.to_string().len() as i32),
            scales: [Scale { merged: 1, tile: 1 }; 2],
            names_winners,
        };
        let ends = total.range().into_iter().flat_map(|range| [range.low, range.high]);
        let digits = ends.map(|end| end.to_string().len() as i32).max();
        sheet.fit(digits.map_or(2, |digits| digits + 2 + i32::from(names_winners)));
        sheet
    }

    /// Gives a tile this many characters.
    fn fit(&mut self, tile: i32) {
        let most = match self.terminal {
            Terminal::Screen { columns, .. } => {
                [SCREEN_LINES, ((i32::from(columns) - self.labels[0] - 1) / tile).max(1) as u128]
            }
            Terminal::File => {
                // The panels share one budget, of which few rows leave more for the columns.
                let budget = FILE_TILES.pow(2) / self.chart.panels.len().max(1) as u128;
                let [rows, cols] = self.chart.most_values();
                [cols, rows].map(|other| (budget / other.min(budget.isqrt())).min(FILE_TILES))
            }
        };
        let values = self.chart.most_values();
        self.scales = [0, 1]
            .map(|axis| Scale { merged: values[axis].div_ceil(most[axis]), tile: [1, tile][axis] });
    }

    /// One tile's characters.
    fn cell(&self, symbol: &str, colour: Option<Colour>) -> String {
        self.parted_cell(symbol, colour.map(|colour| [colour; 2]))
    }

    /// The same with one colour for its last character, and one for those before.
    fn parted_cell(&self, symbol: &str, colours: Option<[Colour; 2]>) -> String {
        let width = self.scales[1].tile as usize;
        let text = format!("{symbol:>width$.width$}");
        let (Terminal::Screen { coloured: true, .. }, Some(colours)) = (self.terminal, colours)
        else {
            return text;
        };
        let [first, last] = colours.map(|colour| {
            format!("\x1b[48;5;{};38;5;{}m", nearest(colour), nearest(colour.contrast()))
        });
        let (head, tail) = text.split_at(width - 1);
        format!("{first}{head}{}{tail}\x1b[0m", if last == first { "" } else { &last })
    }

    fn tile(&self, tile: Tile) -> String {
        let group = match tile {
            Tile::Positions(group) => group,
            Tile::Wall => return self.cell("##", Some(self.chart.palette.colour(LegendKey::Wall))),
            Tile::Nothing => return self.cell("", None),
        };
        let layers = self.chart.palette.layers(group);
        let outer = layers[0].colour;
        let inner = layers[layers.len() - 1].colour;
        let has = |swatch: &&Swatch| layers.iter().any(|layer| layer.part == Part::Key(swatch.key));
        match (self.number(group), &Vec::from_iter(self.swatches.iter().filter(has))[..]) {
            (Some(number), _) if layers.len() == 1 => self.cell(&number, Some(outer)),
            (Some(number), _) => self.parted_cell(&format!("*{number}"), Some([outer, inner])),
            (None, [only]) => self.cell(&only.letter.to_string(), Some(outer)),
            (None, [one, other]) => {
                self.parted_cell(&pair(one, other), Some([one.colour, other.colour]))
            }
            (None, _) => self.parted_cell("**", Some([outer, inner])),
        }
    }

    /// The one that stands for a group's numbers, if it has any.
    fn number(&self, group: &Group) -> Option<String> {
        let number = self.chart.palette.shown(group.range()?).low;
        Some(match group.ranges {
            _ if group.doubted > 0 => "?".to_owned(),
            [Some(_), None] if self.names_winners => {
                format!("{}{number}", self.winner(Side::Alice).letter)
            }
            [None, Some(_)] if self.names_winners => {
                format!("{}{number}", self.winner(Side::Bob).letter)
            }
            _ => number.to_string(),
        })
    }

    fn winner(&self, side: Side) -> Swatch {
        self.chart.swatch(self.chart.palette.key_of(side))
    }

    fn draw_panel(&self, text: &mut String, panel: &Panel) -> Result<()> {
        text.push('\n');
        let caption = self.chart.caption(panel);
        if !caption.is_empty() {
            let _ = writeln!(text, "{caption}");
        }
        let Some(axes @ [rows, cols]) = panel.axes(self.scales) else {
            text.push_str("no positions\n");
            return Ok(());
        };
        let margin = self.labels[0] as usize;
        let mut lines = vec![self.column_labels(cols)];
        self.chart.each_tile(panel, axes, |[row, col], tile| {
            if col == 0 {
                lines.push(format!("{:>margin$} ", self.chart.tick(0, rows.value_in(row))));
            }
            let is_here = |at: &[i64; 2]| [rows.tile_of(at[0]), cols.tile_of(at[1])] == [row, col];
            lines[row + 1] += &match panel.pinned.iter().find(|(_, at)| is_here(at)) {
                Some((chip, _)) => self.cell(&format!("@{}", chip.name), None),
                None => self.tile(tile),
            };
        })?;
        if self.chart.plot.style.origin == Origin::Bottom {
            lines.reverse();
        }
        lines.iter().for_each(|line| _ = writeln!(text, "{}", line.trim_end()));
        Ok(())
    }

    fn column_labels(&self, cols: Axis) -> String {
        let mut line = String::new();
        // A label ends where its tile does; merged tiles make the distance between two uneven.
        let spacing = self.labels[1] + 1 + if cols.scale.merged > 1 { cols.scale.tile } else { 0 };
        for value in cols.ticks(spacing) {
            let end =
                self.labels[0] as usize + 1 + (cols.tile_of(value) + 1) * cols.scale.tile as usize;
            let width = end.saturating_sub(line.len());
            if width >= value.to_string().len() + usize::from(!line.is_empty()) {
                let _ = write!(line, "{value:>width$}");
            }
        }
        line
    }

    fn legend(&self, seen: LegendExtras) -> Vec<(String, String)> {
        let chart = self.chart;
        let mut entries = Vec::new();
        let mut add = |symbol: &str, colour, meaning: Option<String>| {
            entries.extend(meaning.map(|meaning| (self.cell(symbol, colour), meaning)))
        };
        // In an impartial game, N is taken.
        let number = if chart.palette.is_impartial { "n" } else { "N" };
        if let Some(span) = chart.palette.span {
            add(
                number,
                None,
                chart.quantity().map(|it| format!("{it}, from {} to {}", span.low, span.high)),
            );
        }
        for swatch in
            Side::BOTH.into_iter().filter(|_| self.names_winners).map(|side| self.winner(side))
        {
            add(&format!("{}{number}", swatch.letter), Some(swatch.colour), swatch.meaning);
        }
        for Swatch { letter, colour, meaning, .. } in &self.swatches {
            let meaning = meaning.as_ref().map(|it| it.trim_start_matches("0: ").to_owned());
            add(&letter.to_string(), Some(*colour), meaning);
        }
        let mixed =
            |usual: &str| chart.palette.words(LegendKey::Mixed, usual).filter(|_| seen.mixed);
        if let Some(quantity) = chart.quantity().filter(|_| chart.palette.span.is_some()) {
            let which = if chart.plot.style.mixed == Mixed::Both { "least " } else { "" };
            add(&format!("*{number}"), None, mixed(&format!("mixed, with the {which}{quantity}")));
        } else if let [one, other, more @ ..] = &self.swatches[..] {
            let all = ["", ", and ** holds all three", ", and ** holds more"][more.len().min(2)];
            add(&pair(one, other), None, mixed(&format!("mixed: a pair holds both{all}")));
        }
        if seen.wall {
            let wall = chart.swatch(LegendKey::Wall);
            add("##", Some(wall.colour), wall.meaning);
        }
        if chart.panels.iter().any(|panel| !panel.pinned.is_empty()) {
            add("@", None, Some("a pinned chip".to_owned()));
        }
        if seen.nothing {
            add("", None, chart.swatch(LegendKey::Blank).meaning.map(|it| format!("(blank) {it}")));
        }
        chart.notes(self.scales).into_iter().for_each(|note| add("", None, Some(note)));
        entries
    }
}

fn pair(one: &Swatch, other: &Swatch) -> String {
    format!("{}{}", one.letter, other.letter).to_lowercase()
}
