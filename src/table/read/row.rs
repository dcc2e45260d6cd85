//! From the fields of one record to its numbers and values.

use super::TableFile;
use super::fields::{integer, is_missing};
use super::roles::ColumnRole;
use crate::error::{Error, Result, bail, excerpt};
use crate::game::SCORE_IN_DOUBT;
use crate::position::{Amount, Evaluation, Outcome, Side};
use crate::text::counted;

/// One row, as read.
pub struct Row {
    /// `h`, `w` and the parameters.
    pub setting: Vec<i64>,
    pub turn: Side,
    /// For each of [`RowReader::items`]; `None` where a list is shorter.
    pub items: Vec<Option<i64>>,
    pub value: Evaluation,
    pub told: Told,
}

/// Which values a row speaks of, beside the outcome.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Told {
    pub depth: bool,
    pub grundy: bool,
    pub score: bool,
}

/// Where a number of the setting comes from, unless a column gives it.
#[derive(Debug, Clone, Copy)]
pub enum SettingSource {
    Default(i64),
    /// The items that the row has of this slot.
    LengthOf(usize),
}

pub struct RowReader<'t> {
    table: &'t TableFile,
    /// By field.
    roles: Vec<ColumnRole>,
    /// The slot and the place of each field that is part of the position.
    pub items: Vec<(usize, usize)>,
    setting: Vec<SettingSource>,
    /// Whether an empty depth can only be told by its absence.
    may_omit_depth: bool,
    /// The last that was read.
    pub row: Row,
}

impl<'t> RowReader<'t> {
    pub fn new(
        table: &'t TableFile,
        roles: Vec<ColumnRole>,
        setting: Vec<SettingSource>,
        may_omit_depth: bool,
    ) -> Self {
        let item = |role: &ColumnRole| {
            if let ColumnRole::Item(slot, item) = *role { Some((slot, item)) } else { None }
        };
        let default = |source: &SettingSource| match *source {
            SettingSource::Default(value) => value,
            SettingSource::LengthOf(_) => 0,
        };
        let row = Row {
            setting: setting.iter().map(default).collect(),
            turn: Side::Alice,
            items: Vec::new(),
            value: Evaluation::default(),
            told: Told {
                depth: roles.contains(&ColumnRole::Depth),
                grundy: roles.contains(&ColumnRole::Grundy),
                score: roles.contains(&ColumnRole::Score),
            },
        };
        Self {
            table,
            items: roles.iter().filter_map(item).collect(),
            roles,
            setting,
            may_omit_depth,
            row,
        }
    }

    pub fn roles(&self) -> &[ColumnRole] {
        &self.roles
    }

    pub fn skip_first_field(&mut self) {
        self.roles.insert(0, ColumnRole::Extra);
    }

    pub fn read<'f>(&mut self, mut fields: impl Iterator<Item = &'f [u8]>) -> Result<()> {
        let game = &self.table.game;
        let words = &self.table.format.words;
        let row = &mut self.row;
        row.items.clear();
        let mut word = None;
        for (count, &role) in self.roles.iter().enumerate() {
            let field = match fields.next() {
                Some(field) => field,
                None if role == ColumnRole::Extra => continue,
                None if role == ColumnRole::Depth && self.may_omit_depth => b"",
                None => bail!(
                    "this row ends after {}, before its {}; mend or remove it",
                    counted(count as u64, "field"),
                    role.name(game)
                ),
            };
            let must_be = |what: &str| wrong_field(&role.name(game), field, what);
            let number = || integer(field).ok_or_else(|| must_be("a whole number"));
            match role {
                ColumnRole::Setting(index) => row.setting[index] = number()?,
                ColumnRole::Item(slot, _)
                    if game.schema.slots()[slot].is_list && is_missing(field) =>
                {
                    row.items.push(None);
                }
                ColumnRole::Item(..) => row.items.push(Some(number()?)),
                ColumnRole::Turn => {
                    row.turn = words.side(field).ok_or_else(|| must_be("Alice or Bob"))?
                }
                ColumnRole::Outcome => word = Some(field),
                ColumnRole::Depth => {
                    let is_none = || is_missing(field) || integer(field) == Some(-1);
                    let depth = amount(field, 0, i32::MAX.into())
                        .or_else(|| is_none().then_some(Amount::None));
                    row.value.depth =
                        depth.ok_or_else(|| must_be("empty or from 0 to 2147483647"))?;
                }
                ColumnRole::Grundy => {
                    let grundy = amount(field, 0, i32::MAX.into());
                    row.value.grundy = grundy.ok_or_else(|| must_be("from 0 to 2147483647"))?;
                }
                ColumnRole::Score => {
                    let score = amount(field, SCORE_IN_DOUBT + 1, i64::MAX);
                    row.value.score = score.ok_or_else(|| must_be("a whole number"))?;
                }
                ColumnRole::Extra => {}
            }
        }
        if fields.any(|field| !field.is_empty()) {
            bail!(
                "this row has more than {}; mend or remove it",
                counted(self.roles.len() as u64, "field")
            );
        }
        self.complete(word)
    }

    /// Fills in what follows from the fields: the outcome, from its `word` if there is one, and the
    /// parameters that count a list.
    #[inline]
    fn complete(&mut self, word: Option<&[u8]>) -> Result<()> {
        let TableFile { game, format, .. } = self.table;
        let row = &mut self.row;
        row.value.outcome = match word {
            Some(word) => format.words.outcome(word, row.turn)?,
            None => implied_outcome(&row.value, row.turn),
        };
        if let Some(score) = row.value.score.known().filter(|_| game.is_table_only)
            && row.value.outcome != Some(Outcome::of_score(score))
        {
            bail!(
                "the outcome is {}, and the score, which is Alice's points less Bob's, is {score}; if that column means something else, rename it with --columns",
                row.value.outcome_name()
            );
        }
        for (number, source) in row.setting.iter_mut().zip(&self.setting) {
            if let SettingSource::LengthOf(list) = *source {
                let items = self.items.iter().zip(&row.items);
                *number =
                    items.filter(|((slot, _), it)| *slot == list && it.is_some()).count() as i64;
            }
        }
        Ok(())
    }
}

#[inline]
fn amount(field: &[u8], least: i64, greatest: i64) -> Option<Amount> {
    match integer(field) {
        Some(number) => (least..=greatest).contains(&number).then_some(Amount::Known(number)),
        None => (field == b"?").then_some(Amount::InDoubt),
    }
}

/// A depth stands alone only where the last mover wins.
fn implied_outcome(value: &Evaluation, turn: Side) -> Option<Outcome> {
    match (value.score, value.grundy, value.depth) {
        (Amount::Known(score), ..) => Some(Outcome::of_score(score)),
        (_, Amount::Known(grundy), _) => Some(Outcome::of_grundy(grundy, turn)),
        (Amount::None, Amount::None, Amount::Known(depth)) => {
            Some(if depth % 2 == 1 { turn } else { turn.other() }.wins())
        }
        (Amount::None, Amount::None, Amount::None) => Some(Outcome::Draw),
        _ => None,
    }
}

#[cold]
pub fn wrong_field(name: &str, field: &[u8], wanted: &str) -> Error {
    let shown = match field {
        b"" => "empty".to_owned(),
        _ => format!("`{}`", excerpt(&String::from_utf8_lossy(field))),
    };
    Error::new(format!("{name} is {shown}, and must be {wanted}; mend or remove the row"))
}
