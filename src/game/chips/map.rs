//! Boards drawn as text.

use std::collections::BTreeMap;
use std::path::Path;

use crate::error::{Mistake, Result, bail};
use crate::position::{Bits, Size};
use crate::text::{counted, read_file_without_comments};

const MAX_MAP_BYTES: usize = 64 << 20;
const WALL: char = '#';
const FLOOR: char = '.';

/// A board's size and walls, and the letters that stand on its floor.
#[derive(Debug, PartialEq, Eq)]
pub struct Map {
    pub size: Size,
    /// By cell index.
    pub walls: Bits,
    /// A character for each cell, by cell index.
    cells: String,
}

/// A line of the text.
#[derive(Clone, Copy)]
struct MapLine<'a> {
    start: usize,
    text: &'a str,
}

/// How the cells of a row are found among its characters.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CellSpacing {
    /// Every character is a cell, even a space.
    Verbatim,
    /// Spaces may stand around the row.
    Padded,
    /// Spaces, commas or semicolons stand between the cells.
    Separated,
}

impl Map {
    pub fn load(path: &Path) -> Result<Map> {
        Map::parse(&path.display().to_string(), &Map::read_text(path)?)
    }

    pub fn read_text(path: &Path) -> Result<String> {
        read_file_without_comments(path, "map", MAX_MAP_BYTES)
    }

    /// `#` is a wall and other characters are floor. What could be read in two ways is refused.
    pub fn parse(name: &str, text: &str) -> Result<Map> {
        if text.chars().all(|it| it == '\n') {
            bail!("the map {name} is empty; draw its rows with `.` for floor and `#` for walls");
        }
        read_map(text).map_err(|mistake| mistake.shown_in(name, text))
    }

    /// The indices of the cells on which `letter` stands, in order.
    pub fn cells_marked(&self, letter: char) -> impl Iterator<Item = usize> + '_ {
        self.cells.chars().enumerate().filter(move |&(_, it)| it == letter).map(|(index, _)| index)
    }
}

fn read_map(text: &str) -> Result<Map, Mistake> {
    let lines = lines_of(text);
    let stated = stated_size(&lines);
    let below = stated.as_ref().map_or(0, |(line, _)| line.start + 1);
    let drawing = &lines[lines.partition_point(|line| line.start < below)..];
    let spacing = if text.contains(FLOOR) { spacing_of(drawing)? } else { CellSpacing::Verbatim };
    let rows = without_margins(drawing, spacing);
    let width = rows[0].cells(spacing).count();
    for row in rows {
        row.check(spacing, width)?;
    }
    let cells: String = rows.iter().flat_map(|row| row.cells(spacing)).collect();
    check_symbols(rows, &cells)?;
    if spacing == CellSpacing::Verbatim {
        check_spaces_are_floor(rows, &cells)?;
    }
    let size = Size { h: rows.len() as i64, w: width as i64 };
    if let Some((line, numbers)) = stated
        && ![&[size.h, size.w][..], &[size.w, size.h], &[size.h]].contains(&&numbers[..])
    {
        return Err(line.mistake(format!(
            "this looks like a size, and the rows below it make {size}; mend or remove it"
        )));
    }
    let mut walls = Bits::empty(size.area() as usize);
    for (index, cell) in cells.chars().enumerate() {
        walls.set(index, cell == WALL);
    }
    Ok(Map { size, walls, cells })
}

fn lines_of(text: &str) -> Vec<MapLine<'_>> {
    let mut next = 0;
    let line = |text| {
        let line = MapLine { start: next, text };
        next += text.len() + 1;
        line
    };
    text.split('\n').map(line).collect()
}

/// A first line of numbers above a drawing, as contest inputs have.
fn stated_size<'a>(lines: &[MapLine<'a>]) -> Option<(MapLine<'a>, Vec<i64>)> {
    let first = *lines.iter().find(|line| !line.is_blank())?;
    let words = first.text.split(|it| is_separator(it) || it == 'x').filter(|it| !it.is_empty());
    let numbers: Vec<i64> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    let has_drawing = lines.iter().any(|line| line.text.contains([WALL, FLOOR]));
    (has_drawing && !numbers.is_empty()).then_some((first, numbers))
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || character == ',' || character == ';'
}

/// For a map whose floor is `.`, so that a space is none.
fn spacing_of(lines: &[MapLine]) -> Result<CellSpacing, Mistake> {
    let rows = without_margins(lines, CellSpacing::Padded);
    if rows.iter().all(MapLine::is_separated) {
        return Ok(CellSpacing::Separated);
    }
    // Rows that line up as they stand, but start in different columns, have spaces for cells.
    let line_up = rows.iter().all(|row| row.length() == rows[0].length());
    let has_space_as_cell = |row: &&MapLine| {
        row.text.trim().contains(char::is_whitespace) || line_up && row.indent() != rows[0].indent()
    };
    match rows.iter().find(has_space_as_cell) {
        Some(row) => Err(row.mistake(
            "a space is floor only in a map with no `.`; draw all floor with `.`, and leave only the rows in the file",
        )),
        None => Ok(CellSpacing::Padded),
    }
}

/// Without the blank lines above and below, unless those are rows of floor.
fn without_margins<'l, 'a>(lines: &'l [MapLine<'a>], spacing: CellSpacing) -> &'l [MapLine<'a>] {
    let first = lines.iter().find(|line| !line.is_blank());
    let width = first.map(MapLine::length).or(lines.iter().map(MapLine::length).max());
    let is_row = |line: &MapLine| {
        !line.is_blank() || spacing == CellSpacing::Verbatim && Some(line.length()) == width
    };
    let start = lines.iter().position(is_row).unwrap_or(0);
    let last = lines.iter().rposition(is_row).unwrap_or(0);
    &lines[start..=last]
}

/// With no `#`, any character but a lone letter among the floor may be meant as a wall.
fn check_symbols(rows: &[MapLine], cells: &str) -> Result<(), Mistake> {
    if cells.contains(WALL) {
        return Ok(());
    }
    let mut counts = BTreeMap::<char, usize>::new();
    cells.chars().for_each(|cell| *counts.entry(cell).or_default() += 1);
    let may_be_wall = |cell: char| {
        let is_mark = cell.is_alphabetic() && counts[&cell] == 1 && !matches!(cell, 'x' | 'X');
        counts.len() > 1 && cell != FLOOR && cell != ' ' && !is_mark
    };
    let Some(symbol) = cells.chars().find(|&cell| may_be_wall(cell)) else { return Ok(()) };
    let row = rows.iter().find(|row| row.text.contains(symbol)).unwrap_or(&rows[0]);
    Err(row.mistake(format!(
        "this map has no `#`, so {symbol:?} could be a wall or floor; draw walls with `#` and floor with `.`"
    )))
}

/// Where something else is floor too, whole columns of spaces may be mere layout.
fn check_spaces_are_floor(rows: &[MapLine], cells: &str) -> Result<(), Mistake> {
    let has_other_floor = cells.contains(|it: char| it != WALL && !it.is_whitespace());
    let is_padded = rows.iter().all(|row| row.text.ends_with(char::is_whitespace))
        && rows.iter().all(|row| !row.text.trim().contains(char::is_whitespace));
    let is_separated = cells.contains(is_separator) && rows.iter().all(MapLine::alternates);
    if has_other_floor && (is_padded || is_separated) {
        return Err(rows[0].mistake(
            "what stands between or after these cells could be floor or layout; draw the floor with `.`",
        ));
    }
    Ok(())
}

impl MapLine<'_> {
    fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    fn length(&self) -> usize {
        self.text.chars().count()
    }

    fn indent(&self) -> usize {
        self.text.chars().take_while(|it| it.is_whitespace()).count()
    }

    /// Whether no two cells touch, and no field between commas is empty.
    fn is_separated(&self) -> bool {
        let fields = self.text.trim().trim_end_matches([',', ';']).split([',', ';']);
        fields.map(str::trim).all(|field| {
            !field.is_empty() && field.split_whitespace().all(|word| word.chars().count() == 1)
        })
    }

    /// Whether every second character is a separator, and no other.
    fn alternates(&self) -> bool {
        self.text.chars().enumerate().all(|(at, it)| is_separator(it) == (at % 2 == 1))
    }

    fn cells(&self, spacing: CellSpacing) -> impl Iterator<Item = char> {
        self.text.chars().filter(move |&it| match spacing {
            CellSpacing::Verbatim => true,
            CellSpacing::Padded => !it.is_whitespace(),
            CellSpacing::Separated => !is_separator(it),
        })
    }

    fn check(&self, spacing: CellSpacing, width: usize) -> Result<(), Mistake> {
        let is_stray = |it: &char| it.is_control() || "\"',;\u{feff}\u{200b}".contains(*it);
        if let Some(stray) = self.cells(spacing).find(is_stray) {
            return Err(self.mistake(format!(
                "{stray:?} is no cell; draw a row on each line, with `.` for floor and `#` for walls"
            )));
        }
        let length = self.cells(spacing).count();
        if length == width {
            return Ok(());
        }
        let remark = if spacing == CellSpacing::Verbatim { " (a space is floor too)" } else { "" };
        Err(self.mistake(format!(
            "this row has {} and the first has {width}; make all rows equally long{remark}",
            counted(length as u64, "cell")
        )))
    }

    fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake::new(self.start..self.start + self.text.len(), message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_is_found_at_its_cell_whatever_the_layout() {
        for text in ["M.#\n.éF\n", "2 3\nM . #\n. é F \n"] {
            let map = Map::parse("map", text).unwrap();
            let places = ['M', 'F', 'C'].map(|letter| Vec::from_iter(map.cells_marked(letter)));
            assert_eq!(places, [vec![0], vec![5], vec![]]);
        }
    }
}
