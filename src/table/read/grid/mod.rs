//! A table written as a grid, whose rows and columns are two variables.

mod cells;
mod labels;
mod lines;

use std::io::Read;

use super::columns::ColumnMap;
use super::fields::integer;
use super::placement::only_values;
use super::roles::{self, ColumnRole};
use super::validator::RowValidator;
use super::{Labels, TableFile, TableFormat};
use crate::error::{Error, Result, bail};
use crate::formula::Var;
use crate::game::Arena;
use cells::{Cells, GridFlaw};
use labels::LabelledGrid;

const AXES_WITHOUT_GAME: [&str; 2] = ["row", "col"];

/// `--columns`, as the axes and the name of the values.
fn split_names(format: &TableFormat) -> (Vec<String>, Option<String>) {
    let is_value = |name: &String| {
        ColumnRole::of_common_name(name.as_bytes()).is_some_and(ColumnRole::is_value)
            || roles::is_synonym(name)
    };
    let mut axes = format.names.clone().unwrap_or_default();
    let value = axes.iter().rposition(is_value).map(|at| axes.remove(at));
    (axes, value)
}

pub fn names_without_game(format: &TableFormat) -> Vec<String> {
    let (mut names, value) = split_names(format);
    if names.is_empty() {
        names.extend(AXES_WITHOUT_GAME.map(String::from));
    }
    names.extend(value);
    names
}

pub fn read(
    table: &TableFile,
    labels: Labels,
    bytes: impl Read,
    validator: &mut RowValidator,
) -> Result<()> {
    let format = &table.format;
    let name = table.name();
    let at_line = |GridFlaw(line, cause)| Error::new(format!("{name}, line {line}: {cause}"));
    let (axes, value) = split_names(format);
    if ![0, 2].contains(&axes.len()) {
        bail!(
            "with --grid, --columns names what goes down, what goes across and the values, as in 'n, k, grundy', or the values alone"
        );
    }
    let text = lines::text(&name, bytes, &mut validator.allowance)?;
    let cells = Cells { words: &format.words, has_numbers: true };
    let lines = lines::split(&text, cells).map_err(at_line)?;
    let Some(last) = lines.last() else {
        bail!("{name} holds no grid; it needs a line of values for each row");
    };
    let last_cell = last.cells.iter().rfind(|cell| !cells.is_gap(cell) && **cell != "?");
    let is_digits = |cell: &&str| cell.bytes().any(|byte| byte.is_ascii_digit());
    let cells = Cells {
        has_numbers: last_cell.is_some_and(is_digits) || format.words.has_numbers(),
        ..cells
    };
    let grid = LabelledGrid::new(lines, cells, labels).map_err(at_line)?;
    let mut names = if axes.is_empty() { own_axes(table, &grid.corner)? } else { axes };
    names.push(value.map_or_else(|| kind_of_values(&name, &grid, cells), Ok)?);

    let mut columns = ColumnMap::named(table, &names)?;
    validator.start(&columns)?;
    let [first_row, first_column] = [0, 1].map(|axis| match columns.reader.roles()[axis] {
        ColumnRole::Item(slot, _) if table.game.chip_of(Var::Slot(slot)).is_some() => {
            table.game.origin
        }
        _ => 0,
    });
    for (down, row) in (first_row..).zip(&grid.rows) {
        let down = row.label.unwrap_or(down).to_string();
        for (at, cell) in row.cells.iter().enumerate().filter(|(_, cell)| !cells.is_gap(cell)) {
            let across = grid.labels.as_ref().map_or(first_column + at as i64, |labels| labels[at]);
            let fields = [&down, &across.to_string(), *cell];
            let read = columns.reader.read(fields.into_iter().map(str::as_bytes));
            read.map_err(|cause| {
                at_line(GridFlaw(row.line, format!("in cell {}, {cause}", at + 1)))
            })?;
            validator.take(&columns.reader, row.line)?;
        }
    }
    Ok(())
}

fn kind_of_values(name: &str, grid: &LabelledGrid, cells: Cells) -> Result<String> {
    if !cells.has_numbers || cells.words.has_numbers() {
        return Ok("outcome".to_owned());
    }
    let numbers =
        || grid.rows.iter().flat_map(|row| &row.cells).filter_map(|it| integer(it.as_bytes()));
    if numbers().all(|number| number == 0 || number == 1) {
        bail!(
            "{name} has only 0 and 1, which may be outcomes or Grundy values; give --words 1,0 if 1 is a win for the side to move, --words 0,1 if 0 is, or --columns grundy"
        );
    }
    Ok("grundy".to_owned())
}

/// The game's two variables, in the order that the names in the corner give them.
fn own_axes(table: &TableFile, corner: &[String]) -> Result<Vec<String>> {
    let game = &table.game;
    let Some(setting) = table.sweep.settings(false)?.into_iter().next() else {
        return Ok(Vec::new());
    };
    let arena = Arena::new(game, setting)?;
    let mut items = arena.columns.items();
    if items.len() > 2 {
        let only_values = only_values(&arena);
        items.retain(|&(slot, _)| only_values[slot].is_none() && !game.is_given(slot));
    }
    let mut axes = Vec::from_iter(
        items.into_iter().map(|(slot, item)| ColumnRole::Item(slot, item).name(game)),
    );
    let roles = roles::of_header(game, &Vec::from_iter(corner.iter().map(String::as_bytes)));
    let named = Vec::from_iter(roles.iter().map(|role| role.name(game)));
    let is_axis = |role: &ColumnRole| matches!(role, ColumnRole::Item(..) | ColumnRole::Setting(_));
    match (&named[..], &axes[..]) {
        _ if game.is_table_only => {}
        ([_, _], _) if roles.iter().all(is_axis) => axes = named,
        ([name], [down, across]) if name == across => bail!(
            "the corner of {} has `{name}`, which could go down or across; give --columns '{down}, {across}' or --columns '{across}, {down}', with what goes down first",
            table.name()
        ),
        (_, [_, _]) => {}
        _ => bail!(
            "a grid has two variables, and {} has {}; name what goes down and what goes across, as in --columns 'k, n'",
            arena.title(),
            axes.len()
        ),
    }
    Ok(axes)
}
