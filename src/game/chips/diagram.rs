//! A position drawn as text.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::game::Arena;
use crate::position::{Cell, Position};

/// Boards are drawn whole up to this many rows, and as many columns.
const LONGEST_WHOLE: i64 = 24;
/// On a larger one, so many are drawn on each side of a chip.
const AROUND_CHIP: i64 = 2;
/// Up to this width, all columns are drawn as wide as the widest.
const WIDEST_EVEN: usize = 3;

impl Arena {
    /// The position as a line of input, whose turn it is, and the board drawn if there is one.
    pub fn drawn(&self, position: &Position) -> String {
        let mut text = self.line(position);
        if self.game.is_all_numbers() {
            let _ = write!(text, "  ({})", self.game.line_names().join(" "));
        }
        let _ = writeln!(text, ", {} to move", position.turn);
        if self.game.has_board() {
            let _ = write!(text, "\n{}", self.diagram(position, "    "));
        }
        text
    }

    /// Chips by name, walls as `#` and floor as `.`, with `indent` before each line. On a large
    /// board, `~` stands for rows and columns that are far from every chip and edge.
    pub fn diagram(&self, position: &Position, indent: &str) -> String {
        let cells = position.cells(self.chips()).filter(|&cell| !self.is_removed(cell));
        let last = self.grid.last();
        let rows = shown(self.grid.origin, last.x, cells.clone().map(|cell| cell.x));
        let columns = shown(self.grid.origin, last.y, cells.map(|cell| cell.y));
        let label = |at: &Option<i64>| at.map_or("~".to_owned(), |at| at.to_string());
        let mut lines =
            vec![[String::new()].into_iter().chain(columns.iter().map(label)).collect::<Vec<_>>()];
        for row in &rows {
            let content = |column: &Option<i64>| match row.zip(*column) {
                Some((x, y)) => self.content(position, Cell { x, y }),
                None => String::new(),
            };
            lines.push([label(row)].into_iter().chain(columns.iter().map(content)).collect());
        }
        let mut text = laid_out(&lines, indent);
        let removed = (0..self.chips()).filter(|&chip| self.is_removed(position.cell(chip)));
        let removed = Vec::from_iter(removed.map(|chip| self.chip(chip).name.as_str()));
        if !removed.is_empty() {
            let _ = writeln!(text, "{indent}removed: {}", removed.join(", "));
        }
        text
    }

    fn content(&self, position: &Position, cell: Cell) -> String {
        let here = (0..self.chips()).filter(|&chip| position.cell(chip) == cell);
        let names: Vec<&str> = here.map(|chip| self.chip(chip).name.as_str()).collect();
        match self.is_wall(cell) {
            _ if !names.is_empty() => names.join("+"),
            Ok(true) => "#".to_owned(),
            Ok(false) => ".".to_owned(),
            Err(_) => "?".to_owned(),
        }
    }
}

/// The first field of each line is its label.
fn laid_out(lines: &[Vec<String>], indent: &str) -> String {
    let width = |column: usize| lines.iter().map(|line| line[column].len()).max().unwrap_or(0);
    let margin = width(0);
    let cell_width = (1..lines[0].len()).map(width).max().unwrap_or(0);
    let mut text = String::new();
    for line in lines {
        let mut drawn = format!("{indent}{:>margin$} ", line[0]);
        for (column, field) in line.iter().enumerate().skip(1) {
            let width = if cell_width <= WIDEST_EVEN { cell_width } else { width(column) };
            let _ = write!(drawn, " {field:>width$}");
        }
        let _ = writeln!(text, "{}", drawn.trim_end());
    }
    text
}

/// The rows or columns to draw, with `None` for each gap.
fn shown(first: i64, last: i64, chips: impl Iterator<Item = i64>) -> Vec<Option<i64>> {
    if last - first < LONGEST_WHOLE {
        return (first..=last).map(Some).collect();
    }
    let near = chips
        .flat_map(|at| (at - AROUND_CHIP).max(first)..=at.saturating_add(AROUND_CHIP).min(last));
    let mut shown: Vec<Option<i64>> = Vec::new();
    for at in near.chain([first, last]).collect::<BTreeSet<i64>>() {
        if shown.last().is_some_and(|&before| before != Some(at - 1)) {
            shown.push(None);
        }
        shown.push(Some(at));
    }
    shown
}
