//! Which of a grid's lines and cells are titles, labels and values.

use std::collections::HashSet;

use super::cells::{Cells, GridFlaw};
use super::lines::{GridLine, pieces};
use crate::error::excerpt;
use crate::table::read::Labels;
use crate::table::read::fields::integer;
use crate::text::counted;

const SAY_WHICH: &str = "say which with --grid=labelled or --grid=bare";

pub struct LabelledGrid<'t> {
    /// The names in the corner: of what goes down and what goes across, or of one of them.
    pub corner: Vec<String>,
    /// Of the columns.
    pub labels: Option<Vec<i64>>,
    pub rows: Vec<GridRow<'t>>,
}

pub struct GridRow<'t> {
    pub line: u64,
    pub label: Option<i64>,
    pub cells: Vec<&'t str>,
}

/// Where a grid has labels.
struct Margins {
    has_header: bool,
    has_row_labels: bool,
}

impl Margins {
    const BOTH: Margins = Margins { has_header: true, has_row_labels: true };
    const NEITHER: Margins = Margins { has_header: false, has_row_labels: false };
}

impl<'t> LabelledGrid<'t> {
    /// `lines` are at least one.
    pub fn new(
        mut lines: Vec<GridLine<'t>>,
        cells: Cells,
        labels: Labels,
    ) -> Result<Self, GridFlaw> {
        drop_titles(&mut lines, cells);
        let Margins { has_header, has_row_labels } = match labels {
            Labels::Labelled => Margins::BOTH,
            Labels::Bare => Margins::NEITHER,
            Labels::Auto if cells.has_numbers => labels_among_numbers(&lines, cells)?,
            Labels::Auto => Margins {
                has_header: is_header(&lines[0]),
                has_row_labels: begins_with_label(&lines[lines.len() - 1]),
            },
        };
        let header = has_header.then(|| lines.remove(0));
        // pandas prints the name of the rows on a line of its own.
        let is_name = |it: &GridLine| {
            it.cells.len() == 1 && !begins_with_label(it) && has_row_labels && has_header
        };
        let row_name = lines.first().is_some_and(is_name).then(|| lines.remove(0).cells[0]);
        if !has_row_labels {
            check_spacing(&lines, cells)?;
        }
        let rows = lines.into_iter().map(|line| GridRow::new(line, has_row_labels));
        let mut grid = LabelledGrid {
            corner: Vec::new(),
            labels: None,
            rows: rows.collect::<Result<_, _>>()?,
        };
        grid.split_unspaced(cells);
        grid.check_lengths()?;
        if let Some(header) = header {
            grid.read_header(header, has_row_labels)?;
            grid.corner.splice(..0, row_name.map(String::from));
        }
        Ok(grid)
    }

    /// Where each row is one run of characters, each of those is a cell.
    fn split_unspaced(&mut self, cells: Cells) {
        let is_run = |row: &GridRow| row.cells.len() == 1;
        let is_whole = |row: &GridRow| {
            let cell = row.cells[0];
            cells.words.knows(cell.as_bytes()) || cell.starts_with('-') && cells.is_value(cell)
        };
        let mut long = self.rows.iter().filter(|row| is_run(row) && row.cells[0].len() > 1);
        let is_text = |row: &GridRow| {
            row.cells[0].bytes().all(|it| it.is_ascii_alphabetic())
                && pieces(row.cells[0]).all(|it| !cells.is_cell(it))
        };
        if self.rows.iter().all(is_run)
            && long.any(|row| !is_whole(row) && !is_text(row) || row.cells[0].starts_with('0'))
        {
            self.rows.iter_mut().for_each(|row| row.cells = pieces(row.cells[0]).collect());
        }
    }

    /// A short row could lack any of its cells, so only a triangle's may be.
    fn check_lengths(&self) -> Result<(), GridFlaw> {
        let steps = || self.rows.iter().zip(self.rows.iter().skip(1));
        let is_triangle = self.rows.len() > 2
            && steps().all(|(above, row)| row.cells.len() == above.cells.len() + 1);
        match steps().find(|(above, row)| row.cells.len() != above.cells.len()) {
            Some((above, row)) if !is_triangle => Err(GridFlaw(
                row.line,
                format!(
                    "this row has {}, and the one above has {}; put a space or a comma between the cells and `-` where there is no position, or if the first row numbers the columns, give --grid=labelled",
                    counted(row.cells.len() as u64, "cell"),
                    above.cells.len()
                ),
            )),
            _ => Ok(()),
        }
    }

    fn read_header(&mut self, header: GridLine, has_row_labels: bool) -> Result<(), GridFlaw> {
        let flaw = |cause: String| GridFlaw(header.number, cause);
        let Some(width) = self.rows.iter().map(|row| row.cells.len()).max() else {
            return Err(flaw("these are taken as the labels of the columns, and no row follows; if they are values, give --grid=bare".to_owned()));
        };
        let mut names = header.cells.clone();
        if has_row_labels
            && (names.len() == width + 1 || names.first().is_some_and(|it| label(it).is_none()))
        {
            let parts = names.remove(0).split(['\\', '/']).map(str::trim);
            self.corner = parts.filter(|name| !name.is_empty()).map(String::from).collect();
        }
        if let [run] = names[..]
            && width > 1
        {
            names = pieces(run).collect();
        }
        let filled =
            |cells: &[&str]| cells.iter().rposition(|it| !it.is_empty()).map_or(0, |at| at + 1);
        names.truncate(filled(&names));
        let is_too_long = |row: &GridRow| filled(&row.cells) > names.len();
        if names.len() > width || self.rows.iter().any(is_too_long) {
            let labels = counted(names.len() as u64, "label");
            return Err(flaw(format!(
                "this has {labels} for {width} columns; mend it, or if it holds values, give --grid=bare"
            )));
        }
        let labels = names.iter().map(|name| label(name).ok_or_else(|| flaw(no_label(name))));
        let labels: Vec<i64> = labels.collect::<Result<_, _>>()?;
        let mut seen = HashSet::new();
        if let Some(twice) = labels.iter().find(|&label| !seen.insert(label)) {
            return Err(flaw(format!(
                "two columns have the label {twice}; mend that, or if this line holds values, give --grid=bare"
            )));
        }
        self.labels = Some(labels);
        Ok(())
    }
}

impl<'t> GridRow<'t> {
    fn new(mut line: GridLine<'t>, has_label: bool) -> Result<Self, GridFlaw> {
        let first = (has_label && !line.cells.is_empty()).then(|| line.cells.remove(0));
        let label =
            first.map(|cell| label(cell).ok_or_else(|| GridFlaw(line.number, no_label(cell))));
        Ok(GridRow { line: line.number, label: label.transpose()?, cells: line.cells })
    }
}

/// `3` or `k=3`.
fn label(cell: &str) -> Option<i64> {
    integer(cell.rsplit('=').next()?.trim().as_bytes())
}

fn no_label(cell: &str) -> String {
    format!(
        "the label `{}` is not a whole number; mend it, or if the grid has no labels, give --grid=bare",
        excerpt(cell)
    )
}

fn begins_with_label(line: &GridLine) -> bool {
    line.cells.first().is_some_and(|cell| label(cell).is_some())
}

/// In a grid of words, where every number is a label.
fn is_header(line: &GridLine) -> bool {
    line.cells.iter().rfind(|cell| !cell.is_empty()).is_some_and(|cell| label(cell).is_some())
}

/// A line at the top is a title if it begins with text and is not as wide as the grid, or if it is
/// a sentence. A row that is merely damaged must not pass for one, as the others would move up.
fn drop_titles(lines: &mut Vec<GridLine>, cells: Cells) {
    let width = lines[lines.len() - 1].cells.len();
    let is_text = |cell: &str| {
        let known = pieces(cell).filter(|it| cells.is_cell(it)).count();
        !cells.is_cell(cell) && label(cell).is_none() && 2 * known < cell.chars().count()
    };
    let is_title = |line: &GridLine| {
        let is_foreign = |cell: &&str| {
            is_text(cell) && lines[lines.len() - 1].cells.iter().all(|it| it.len() != cell.len())
        };
        let words = line.cells.iter().copied().filter(is_foreign).count();
        let is_prose = 2 * words > line.cells.len();
        let heads_runs = line.cells.len() > width
            && line.cells[1..].iter().all(|it| label(it).is_some())
            && width == 2;
        is_prose
            || line.cells.len() != width
                && !heads_runs
                && line.cells.first().is_some_and(|it| is_text(it))
    };
    let titles = lines[..lines.len() - 1].iter().take_while(|line| is_title(line)).count();
    lines.drain(..titles);
}

/// Where labels look like values, only the layout tells them apart.
fn labels_among_numbers(lines: &[GridLine], cells: Cells) -> Result<Margins, GridFlaw> {
    let [first, .., last] = lines else {
        return Ok(Margins { has_header: false, has_row_labels: lines[0].has_marked_label });
    };
    let flaw = |cause: &str| Err(GridFlaw(first.number, format!("{cause}; {SAY_WHICH}")));
    let corner = first.cells.first().copied().unwrap_or_default();
    if last.has_marked_label {
        let has_header = !first.has_marked_label
            || first.indent > last.indent && first.cells.len() < last.cells.len()
            || label(corner).is_none();
        return Ok(Margins { has_header, has_row_labels: true });
    }
    let is_run = last.cells.len() == 1;
    let is_short = first.cells.len() + 1 == last.cells.len()
        || first.cells.len() == 1 && last.cells.len() == 2;
    if corner.is_empty() || is_short && first.indent > last.indent {
        return Ok(Margins::BOTH);
    }
    let is_word = cells.words.has_numbers() && cells.words.knows(corner.as_bytes());
    if !is_run && integer(corner.as_bytes()).is_none() && corner != "?" && !is_word {
        if corner.starts_with(|c: char| c.is_alphabetic() || c == '\\') && !cells.is_gap(corner) {
            return Ok(Margins::BOTH);
        }
        return flaw(&format!(
            "`{}` could be the corner of the labels, or a cell",
            excerpt(corner)
        ));
    }
    if lines[1].is_under_ruler && !last.is_under_ruler || lines.len() == 2 && last.is_under_ruler {
        return flaw("the line above the ruler could be labels or values");
    }
    Ok(Margins::NEITHER)
}

/// Rows without labels are counted, so an empty line or a leading space could stand for cells.
fn check_spacing(lines: &[GridLine], cells: Cells) -> Result<(), GridFlaw> {
    let [first, second, ..] = lines else { return Ok(()) };
    if let Some(line) = lines[1..].iter().find(|line| line.blanks_above != second.blanks_above) {
        let cause = "the empty lines between the rows differ here, so this could be a second grid or a missing row; keep one grid, with `-` where there is no position";
        return Err(GridFlaw(line.number, cause.to_owned()));
    }
    let is_aligned = |line: &GridLine| {
        let end = |it: &GridLine| {
            it.indent.map(|indent| indent + it.cells.first().map_or(0, |cell| cell.len()))
        };
        line.indent == first.indent || end(line) == end(first)
    };
    match lines.iter().find(|line| !cells.has_numbers && !is_aligned(line)) {
        Some(line) => Err(GridFlaw(
            line.number,
            "this row is indented otherwise than the first, so its spaces could be cells; give every cell a word, or `-` where there is no position".to_owned(),
        )),
        None => Ok(()),
    }
}
