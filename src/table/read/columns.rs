//! Which field of a record holds what: from a header, from `--columns`, or from the first row.

use std::collections::HashSet;

use super::fields::{integer, outcome};
use super::roles::{self, ColumnRole, SIDES};
use super::row::{RowReader, SettingSource};
use super::{TableFile, TableFormat};
use crate::error::{Error, Result, bail, excerpt, suggest};
use crate::formula::{Node, Var};
use crate::game::{Game, Winner};
use crate::position::{Outcome, row_slot};
use crate::text::listed;

/// The most ignored columns that are named.
const MOST_NAMED: usize = 8;
/// A line that names this many columns is meant as a header.
const LEAST_NAMES: usize = 3;

/// What a line at the top of a file turns out to be.
pub enum Opening<'t> {
    Title,
    /// It looks like a header, but lacks a column.
    Incomplete(Error),
    Header(ColumnMap<'t>),
    /// The first row of a table that has no header.
    Row(Result<ColumnMap<'t>>),
}

/// What a record below the top turns out to be.
pub enum Record {
    Row,
    /// It rules the rows below it.
    Header,
    /// It is empty, a comment, or a ruler or fence of Markdown.
    Other,
}

pub struct ColumnMap<'t> {
    table: &'t TableFile,
    pub reader: RowReader<'t>,
    /// Whether the first row may still show a field that the header does not name.
    may_have_labels: bool,
    /// The header's names that mean nothing here.
    ignored: Vec<String>,
}

impl<'t> ColumnMap<'t> {
    fn new(table: &'t TableFile, roles: Vec<ColumnRole>, may_omit_depth: bool) -> Result<Self> {
        let mut seen = HashSet::new();
        if let Some(twice) =
            roles.iter().find(|&&role| role != ColumnRole::Extra && !seen.insert(role))
        {
            let name = twice.name(&table.game);
            bail!("the header has two columns named {name}; remove or rename one");
        }
        let setting = setting_sources(table, &roles)?;
        let reader = RowReader::new(table, roles, setting, may_omit_depth);
        Ok(Self { table, reader, may_have_labels: false, ignored: Vec::new() })
    }

    /// With the names that the command line gives.
    pub fn named(table: &'t TableFile, names: &[String]) -> Result<Self> {
        let game = &table.game;
        let roles = roles::of_header(game, &Vec::from_iter(names.iter().map(String::as_bytes)));
        let mut unknown = names.iter().zip(&roles).filter(|(_, role)| **role == ColumnRole::Extra);
        if let Some((name, _)) = unknown.find(|(name, _)| *name != TableFormat::SKIPPED) {
            let known = Vec::from_iter(roles::all_of(game).map(|role| role.name(game)));
            let remedy = suggest(name, known.iter().map(String::as_str));
            bail!("{} has no column `{}` for --columns; {remedy}", game.name, excerpt(name));
        }
        if !gives_outcome(game, &roles) {
            match (roles.contains(&ColumnRole::Grundy), game.why_not_impartial()) {
                (true, Some(why)) => bail!(
                    "the table would hold Grundy values, and {} has none: {why}; say what it holds with --columns or --words",
                    game.name
                ),
                _ if !roles.contains(&ColumnRole::Depth) => {
                    bail!("--columns names no value; add outcome, grundy or score")
                }
                _ if !last_mover_wins(game) => bail!(
                    "a depth alone does not tell who wins {}, where the last mover may lose; give a table of outcomes",
                    game.name
                ),
                _ => {}
            }
        }
        let may_omit_depth = roles.contains(&ColumnRole::Outcome);
        ColumnMap::new(table, roles, may_omit_depth)
    }

    pub fn opening(table: &'t TableFile, fields: &[&[u8]], spaced: bool) -> Result<Opening<'t>> {
        let game = &table.game;
        if let Some(names) = &table.format.names {
            return opening_with_names(table, names, fields);
        }
        let numbers = fields.iter().filter(|field| integer(field).is_some()).count();
        let filled = fields.iter().filter(|field| !field.is_empty()).count();
        let is_word = |field: &&[u8]| table.format.words.knows(field);
        let slots = game.schema.slots().len();
        let has_few_numbers = game.general_key.is_some();
        if !game.is_table_only
            && fields.first().is_some_and(|it| integer(it).is_some() || outcome(it).is_some())
            && (numbers >= 2 && 2 * numbers >= filled
                || has_few_numbers && numbers == 1 && fields.iter().any(is_word))
        {
            return Ok(Opening::Row(without_header(table, fields)));
        }
        let fields =
            if spaced { fields.strip_prefix(&[&b"#"[..]]).unwrap_or(fields) } else { fields };
        let roles = roles::of_header(game, fields);
        let known = roles.iter().filter(|&&role| role != ColumnRole::Extra).count();
        let is_all_known = known == filled.min(fields.len()) && known >= 2;
        let items = (0..slots).filter(|&slot| !(is_all_known && may_be_left_out(table, slot)));
        let missing =
            items.map(|slot| ColumnRole::Item(slot, 0)).filter(|role| !roles.contains(role));
        let missing = missing.chain((!gives_outcome(game, &roles)).then_some(ColumnRole::Outcome));
        let missing = Vec::from_iter(missing.map(|role| role.name(game)));
        if !missing.is_empty() {
            let lacks = format!(
                "the header has no column {}; rename its columns, or check that the table is of {}",
                missing.join(", "),
                game.name
            );
            let is_wide = !spaced && numbers == 0 && filled > slots;
            return Ok(if known >= LEAST_NAMES || is_wide {
                Opening::Incomplete(Error::new(lacks))
            } else {
                Opening::Title
            });
        }
        let extras = fields
            .iter()
            .zip(&roles)
            .filter(|(it, role)| **role == ColumnRole::Extra && !it.is_empty());
        let quoted =
            |(field, _): (&&[u8], _)| format!("`{}`", excerpt(&String::from_utf8_lossy(field)));
        let ignored = extras.take(MOST_NAMED).map(quoted).collect();
        let columns = ColumnMap::new(table, roles, spaced)?;
        Ok(Opening::Header(ColumnMap { ignored, may_have_labels: true, ..columns }))
    }

    /// Sentences on what may be taken otherwise than the table meant it.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let game = &self.table.game;
        let roles = self.reader.roles();
        let usual = roles::all_of(game)
            .filter(|it| [ColumnRole::Turn, ColumnRole::Depth, ColumnRole::Score].contains(it));
        let lacking = usual.filter(|role| !roles.contains(role));
        let lacking = listed(lacking.map(|role| format!("no `{}`", role.name(game))));
        let ignored = self.ignored.join(", ");
        let misnamed = (!lacking.is_empty() && !ignored.is_empty())
            .then(|| format!("The table has {lacking}. Columns that were ignored: {ignored}."));
        let by_parity = (game.is_table_only && !gives_outcome(game, roles)).then(|| {
            "The table has only depths, so the last mover is taken to win: an odd depth is a win for the side to move.".to_owned()
        });
        misnamed.into_iter().chain(by_parity)
    }

    /// Leaves the row with the reader, if the record is one.
    #[inline]
    pub fn read<'f>(&mut self, fields: impl Iterator<Item = &'f [u8]> + Clone) -> Result<Record> {
        let Err(damage) = self.reader.read(fields.clone()) else {
            self.may_have_labels = false;
            return Ok(Record::Row);
        };
        let game = &self.table.game;
        let all: Vec<&[u8]> = fields.clone().collect();
        let is_comment = is_comment(&all);
        let words = all.iter().filter(|field| !matches!(**field, b"" | b"#")).count();
        let roles = roles::of_header(game, &all);
        let names = roles.iter().filter(|&&role| role != ColumnRole::Extra).count();
        let slots = game.schema.slots().len();
        let is_header =
            names >= slots.max(2) || names == words && roles.iter().any(|it| it.is_value());
        // NumPy writes its header as a comment, but a sentence that names the columns is none.
        if is_header && (!is_comment || names == words) {
            return Ok(Record::Header);
        }
        if is_comment
            || all.iter().all(|field| field.is_empty())
            || is_ruler(&all)
            || all[0].starts_with(b"```")
        {
            return Ok(Record::Other);
        }
        // R's `write.table` gives its row labels no name in the header.
        if std::mem::take(&mut self.may_have_labels) && all.len() == self.reader.roles().len() + 1 {
            self.reader.skip_first_field();
            return self.reader.read(fields).map(|()| Record::Row).map_err(|_| damage);
        }
        Err(damage)
    }
}

/// With `--columns`, a header is one more title, unless it has those names in another order.
fn opening_with_names<'t>(
    table: &'t TableFile,
    names: &[String],
    fields: &[&[u8]],
) -> Result<Opening<'t>> {
    let filled = Vec::from_iter(fields.iter().copied().filter(|field| !field.is_empty()));
    let is_value = |field: &[u8]| integer(field).is_some() || table.format.words.knows(field);
    let values = filled.iter().filter(|field| is_value(field)).count();
    if !is_comment(fields)
        && filled.iter().any(|field| integer(field).is_some())
        && (fields.len() > 1 || names.len() == 1)
        && 2 * values >= filled.len()
        && (is_value(filled[0]) || fields.len() == names.len())
    {
        return Ok(Opening::Row(ColumnMap::named(table, names)));
    }
    let place = |field: &&[u8]| names.iter().position(|name| name.as_bytes() == *field);
    let places: Option<Vec<usize>> = filled.iter().map(place).collect();
    if places.is_some_and(|places| !places.is_sorted()) {
        bail!("this header has the names of --columns in another order; leave --columns out");
    }
    Ok(Opening::Title)
}

/// `[h w] [params] position outcome [values]`, with a turn anywhere before the outcome.
fn without_header<'t>(table: &'t TableFile, fields: &[&[u8]]) -> Result<ColumnMap<'t>> {
    let game = &table.game;
    if game.schema.slots().iter().any(|slot| slot.is_list) {
        let items = roles::all_of(game).filter(|role| matches!(role, ColumnRole::Item(..)));
        let names = Vec::from_iter(items.map(|role| role.name(game))).join(", ");
        bail!(
            "with no header, it cannot be told where a list ends; add one, or name each column, as in --columns '{names}, ..., outcome'"
        );
    }
    let slots = game.schema.slots().len();
    let is_word = |it: &&[u8]| table.format.words.knows(it) && integer(it).is_none() && *it != b"?";
    let last_word = fields.iter().rposition(is_word).unwrap_or(0);
    let turn = fields[..last_word].iter().position(is_word);
    let sides = if game.has_board() { SIDES } else { 0 };
    let has_column = |role: &ColumnRole| match *role {
        ColumnRole::Setting(index) => {
            index < SIDES || table.sweep.common().has_column(index - SIDES)
        }
        _ => false,
    };
    let mut roles = Vec::from_iter(roles::all_of(game).filter(has_column));
    let setting = (last_word - usize::from(turn.is_some())).checked_sub(slots);
    let Some(setting) = setting.filter(|count| [0, sides, roles.len()].contains(count)) else {
        let names = game.line_names().join(" ");
        bail!(
            "with no header, a row must be `{names}` and then Alice, Bob or Draw; mend the row, add a header, or name the columns, as in --columns 'n, k, outcome'"
        );
    };
    roles.truncate(setting);
    roles.extend((0..slots).map(|slot| ColumnRole::Item(slot, 0)));
    turn.into_iter().for_each(|at| roles.insert(at, ColumnRole::Turn));
    roles.push(ColumnRole::Outcome);
    roles.extend(game.has_depth().then_some(ColumnRole::Depth));
    if fields.len() == roles.len() + 1 {
        roles.extend(game.is_scoring().then_some(ColumnRole::Score));
        roles.extend(game.why_not_impartial().is_none().then_some(ColumnRole::Grundy));
    }
    ColumnMap::new(table, roles, true)
}

fn gives_outcome(game: &Game, roles: &[ColumnRole]) -> bool {
    roles.contains(&ColumnRole::Outcome)
        || roles.contains(&ColumnRole::Score)
        || roles.contains(&ColumnRole::Grundy) && game.why_not_impartial().is_none()
}

/// Whether the parity of a depth tells the winner.
fn last_mover_wins(game: &Game) -> bool {
    let mut winners = game.ends.iter().map(|end| end.winner).chain([game.stuck]);
    game.endless == Outcome::Draw
        && winners.all(|it| [Winner::Previous, Winner::Fixed(Outcome::Draw)].contains(&it))
}

/// False if the slot is known to have several values. Otherwise each row's setting decides.
fn may_be_left_out(table: &TableFile, slot: usize) -> bool {
    let game = &table.game;
    let Some(chip) = game.chip_of(Var::Slot(slot)) else { return !game.is_table_only };
    let mut lengths = table.sizes.iter().map(|it| if slot == row_slot(chip) { it.h } else { it.w });
    game.is_given(slot)
        || game.chips[chip].count.is_some()
        || !table.sizes.is_empty() && lengths.all(|length| length == 1)
}

/// For `h`, `w` and each parameter.
fn setting_sources(table: &TableFile, roles: &[ColumnRole]) -> Result<Vec<SettingSource>> {
    let game = &table.game;
    let has_column = |index| roles.contains(&ColumnRole::Setting(index));
    let size = match table.sizes[..] {
        [only] => Some(only),
        [] if !game.has_board() => Some(game.size),
        _ => None,
    };
    let mut sources = Vec::new();
    for (index, length) in [size.map(|it| it.h), size.map(|it| it.w)].into_iter().enumerate() {
        if length.is_none() && !has_column(index) {
            let name = ColumnRole::Setting(index).name(game);
            bail!("the table has no column {name}; give its one board with --board");
        }
        sources.push(SettingSource::Default(length.unwrap_or(0)));
    }
    for (index, (param, set)) in game.params.iter().zip(&table.params).enumerate() {
        let name = &param.name;
        let counted =
            list_counted_by(game, index).filter(|&slot| roles.contains(&ColumnRole::Item(slot, 0)));
        sources.push(match (&set[..], counted) {
            ([], _) if has_column(SIDES + index) && param.is_list() => bail!(
                "the column {name} numbers the values of a list; give those as when the table was made, as in --set {name}=@FILE"
            ),
            _ if has_column(SIDES + index) => SettingSource::Default(0),
            (_, Some(slot)) => SettingSource::LengthOf(slot),
            ([], None) => SettingSource::Default(param.default.number().unwrap_or(0)),
            (&[value], None) => SettingSource::Default(value),
            _ => bail!("the table has no column {name}; give its one value with --set"),
        });
    }
    Ok(sources)
}

/// The slot of a list whose `count` is just this parameter.
fn list_counted_by(game: &Game, param: usize) -> Option<usize> {
    let chips = game.chips.iter().enumerate().map(|(at, chip)| (row_slot(at), &chip.count));
    let mut lists = chips.chain(game.variables.iter().map(|it| (it.slot, &it.count)));
    let only = [Node::Var(Var::Param(param))];
    lists.find(|(_, count)| count.as_ref().is_some_and(|it| it.nodes() == only)).map(|it| it.0)
}

/// A spreadsheet's `#VALUE!` at the start of a row is damage, and no comment.
pub fn is_comment(fields: &[&[u8]]) -> bool {
    let Some(rest) = fields.first().and_then(|first| first.strip_prefix(b"#")) else {
        return false;
    };
    let rest = rest.trim_ascii();
    let is_error_value = rest.ends_with(b"!") || rest.ends_with(b"?") || rest == b"N/A";
    let has_number = fields.iter().any(|it| integer(it).is_some());
    rest.is_empty()
        || integer(rest).is_some()
        || fields.iter().all(|it| outcome(it).is_none()) && !(is_error_value && has_number)
}

/// As in `|---|:--:|`.
pub fn is_ruler(fields: &[&[u8]]) -> bool {
    let text = fields.concat();
    text.iter().all(|byte| b"-=:+| ".contains(byte))
        && (text.contains(&b':')
            || fields.iter().any(|it| it.windows(2).any(|two| matches!(two, b"--" | b"=="))))
}
