//! Which field of a record holds what, and which records are rows.

use std::collections::HashSet;

use super::fields::{is_comment, is_ruler};
use super::roles::{self, ColumnRole, SIDES};
use super::row::{RowReader, SettingSource};
use super::{TableFile, TableFormat};
use crate::error::{Result, bail, excerpt, suggest};
use crate::formula::{Node, Var};
use crate::game::{Game, Winner};
use crate::position::{Outcome, row_slot};
use crate::text::listed;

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
    pub fn new(table: &'t TableFile, roles: Vec<ColumnRole>, may_omit_depth: bool) -> Result<Self> {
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

    /// From a header, in which the `ignored` names mean nothing.
    pub fn of_header(
        table: &'t TableFile,
        roles: Vec<ColumnRole>,
        ignored: Vec<String>,
        may_omit_depth: bool,
    ) -> Result<Self> {
        Ok(Self { ignored, may_have_labels: true, ..Self::new(table, roles, may_omit_depth)? })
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

pub fn gives_outcome(game: &Game, roles: &[ColumnRole]) -> bool {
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
