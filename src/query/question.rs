//! A position as a user writes it: as bare numbers, by name or in JSON, or as a sum of several.

use std::sync::Arc;

use super::named::{self, assignments, datum, side};
use crate::error::{Error, Result, bail, excerpt, suggest};
use crate::formula::{Datum, Node, Var};
use crate::game::{Arena, Game, MAX_COLUMNS, Setting, Sweep};
use crate::position::{Position, Side, Size, Slot, column_slot, row_slot};
use crate::text::{counted, grouped};

/// A position, or the parts of a sum. Whether it is legal depends on the turn.
pub struct Question {
    pub arena: Arc<Arena>,
    parts: Vec<Position>,
    /// If it says so itself.
    pub turn: Option<Side>,
}

/// Makes questions, and fills in what the command line says of their setting.
pub struct Presets {
    game: Arc<Game>,
    setting: Setting,
    has_size: bool,
    /// By parameter.
    is_set: Vec<bool>,
    /// Of the last question, which the next is likely to share.
    arena: Option<Arc<Arena>>,
}

/// What a question says of its setting.
#[derive(Default)]
struct StatedSetting {
    size: [Option<i64>; 2],
    params: Vec<(usize, Datum)>,
}

impl Question {
    /// What its parts hold, which `[start]` can make far more than its text.
    pub fn bytes(&self) -> usize {
        self.parts.iter().map(|part| size_of_val(part.values())).sum()
    }

    /// The parts with this side to move, if they are legal so.
    pub fn parts(&self, turn: Side) -> Result<Vec<Position>> {
        let mut parts = self.parts.clone();
        for part in &mut parts {
            part.turn = turn;
            self.arena.require_legal(part)?;
        }
        Ok(parts)
    }
}

impl Presets {
    pub fn new(sweep: &Sweep) -> Result<Presets> {
        let Ok([setting]) = <[_; 1]>::try_from(sweep.settings(false)?) else {
            bail!("`solve` takes no sweep; give one --board and one value for each --set");
        };
        Ok(Presets {
            game: sweep.game().clone(),
            setting,
            has_size: sweep.sizes().next().is_some(),
            is_set: sweep.values_set().iter().map(|values| !values.is_empty()).collect(),
            arena: None,
        })
    }

    /// For questions about this setting and no other.
    pub fn of_setting(game: &Arc<Game>, setting: Setting) -> Presets {
        let is_set = vec![true; game.params.len()];
        Presets { game: game.clone(), setting, has_size: true, is_set, arena: None }
    }

    /// The names in a line of bare numbers.
    pub fn names(&self) -> Vec<String> {
        let slots = self.game.free_slots().map(|slot| self.game.slot_name(slot).to_owned());
        self.game.board_names().into_iter().chain(slots).collect()
    }

    /// How to write a position, for an error.
    pub fn form(&self) -> String {
        let bare = format!("write a position as `{}`", self.names().join(" "));
        if self.game.is_all_numbers() && self.game.start.is_none() {
            return bare;
        }
        let example =
            |slot: &Slot| format!("{}={}", slot.name, if slot.is_list { "[1,2]" } else { "1" });
        let named = Vec::from_iter(self.game.schema.slots().iter().map(example)).join(" ");
        format!("{bare}, or by name as in '{named}'")
    }

    /// From `[h w] [parameters] values`, of which the first two may be left to the command line.
    pub fn of_numbers(&mut self, numbers: &[i64]) -> Result<Question> {
        let game = self.game.clone();
        let sides = if game.has_board() { 2 } else { 0 };
        let params =
            Vec::from_iter((0..game.params.len()).filter(|&it| !game.params[it].is_list()));
        let may_lack_size = self.has_size || !game.is_all_numbers() || game.size_formulas.is_some();
        // How many numbers may stand for the size, and how many for the parameters.
        let mut forms = vec![(sides, params.len()), (sides, 0)];
        if may_lack_size {
            forms.push((0, 0));
        }
        let mut objection = None;
        for (sides, count) in forms {
            let Some((setting, values)) = numbers.split_at_checked(sides + count) else { continue };
            let given = setting[sides..].iter().map(|&value| Datum::Number(value));
            let stated = StatedSetting {
                size: [0, 1].map(|side| setting[..sides].get(side).copied()),
                params: params.iter().copied().zip(given).collect(),
            };
            // Where no list's length depends on the setting, a wrong count is the likelier fault.
            if game.is_all_numbers() && values.len() != game.free_slots().count() {
                continue;
            }
            match self.arena(stated) {
                Ok(arena) => {
                    if let Some(position) = with_free_values(&arena, values)? {
                        return Ok(Question { arena, parts: vec![position], turn: None });
                    }
                }
                Err(error) => objection = objection.or(Some(error)),
            }
        }
        let count = counted(numbers.len() as u64, "number");
        Err(objection.unwrap_or_else(|| Error::new(format!("this has {count}; {}", self.form()))))
    }

    /// From `a=5 heap=[1,2]`, or several such with `+` between them.
    pub fn of_names(&mut self, text: &str) -> Result<Question> {
        named::check_size(text)?;
        let form = |cause: Error| cause.followed_by(self.form());
        let parts = text.split('+').map(assignments).collect::<Result<Vec<_>>>().map_err(form)?;
        self.of_assignments(&parts)
    }

    /// From an object such as `{"a": 5, "heap": [1, 2]}`, or an array of several.
    pub fn of_json(&mut self, text: &str) -> Result<Question> {
        named::check_size(text)?;
        self.of_assignments(&named::of_json(text)?)
    }

    /// For each part of a sum, its names and the text of their values.
    fn of_assignments<Text: AsRef<str>>(
        &mut self,
        written: &[Vec<(Text, Text)>],
    ) -> Result<Question> {
        let mut stated = StatedSetting::default();
        let mut turn = None;
        let mut parts = Vec::new();
        for part in written {
            let mut slots = vec![None; self.game.schema.slots().len()];
            for (name, value) in part.iter().map(|(name, value)| (name.as_ref(), value.as_ref())) {
                match name {
                    "turn" => turn = Some(side(value)?),
                    _ => self.assign(name, datum(name, value)?, &mut stated, &mut slots)?,
                }
            }
            self.infer_counts(&slots, &mut stated);
            parts.push(slots);
        }
        if parts.len() > 1
            && let Some(why) = self.game.why_not_impartial()
        {
            bail!("a sum needs Grundy values, and {} has none: {why}", self.game.name);
        }
        let arena = self.arena(stated)?;
        if parts.len().saturating_mul(arena.columns.width()) > MAX_COLUMNS {
            bail!(
                "this sum is past the limit of {} numbers in all; ask for its parts apart",
                grouped(MAX_COLUMNS as u64)
            );
        }
        let parts = parts.iter().map(|slots| with_named_values(&arena, slots));
        Ok(Question { parts: parts.collect::<Result<_>>()?, arena, turn })
    }

    fn assign(
        &self,
        name: &str,
        value: Datum,
        stated: &mut StatedSetting,
        slots: &mut [Option<Datum>],
    ) -> Result<()> {
        let game = &self.game;
        let side = ["h", "w"].into_iter().position(|it| it == name).filter(|_| game.has_board());
        let mut set_slot = |slot: usize, value| match slots[slot].replace(value) {
            Some(_) => bail!("`{}` is given twice; keep one", game.slot_name(slot)),
            None => Ok(()),
        };
        if let Some(slot) = game.schema.find(name) {
            set_slot(slot, value)
        } else if let Some(param) = game.params.iter().position(|param| param.name == name) {
            stated.params.push((param, value));
            Ok(())
        } else if let (Some(side), Datum::Number(length)) = (side, &value) {
            stated.size[side] = Some(*length);
            Ok(())
        } else if let Some(chip) = game.chips.iter().position(|chip| chip.name == name) {
            let Some([rows, columns]) = coordinates(&value, game.chips[chip].count.is_some())
            else {
                bail!(
                    "`{name}` is a chip; give a cell as in [1,2], or a list of cells for like chips"
                );
            };
            set_slot(row_slot(chip), rows).and_then(|()| set_slot(column_slot(chip), columns))
        } else {
            let known = game.line_names();
            let lists = game.params.iter().filter(|it| it.is_list()).map(|it| it.name.as_str());
            let remedy = suggest(name, known.iter().map(String::as_str).chain(lists));
            bail!("`{}` is no number or list of {}; {remedy}", excerpt(name), game.name)
        }
    }

    /// A list's length gives the parameter that is its `count`, unless that is given too.
    fn infer_counts(&self, slots: &[Option<Datum>], stated: &mut StatedSetting) {
        let chips = self.game.chips.iter().enumerate().map(|(at, it)| (row_slot(at), &it.count));
        for (slot, count) in chips.chain(self.game.variables.iter().map(|it| (it.slot, &it.count)))
        {
            if let Some(&[Node::Var(Var::Param(param))]) = count.as_ref().map(|it| it.nodes())
                && let Some(Ok(length)) = slots[slot].as_ref().map(Datum::length)
                && !self.is_set[param]
                && stated.params.iter().all(|&(known, _)| known != param)
            {
                stated.params.push((param, Datum::Number(length)));
            }
        }
    }

    fn arena(&mut self, stated: StatedSetting) -> Result<Arc<Arena>> {
        let game = &self.game;
        let mut setting = self.setting.clone();
        let mut is_settled = self.is_set.clone();
        let mut is_contradicted = false;
        for (param, value) in stated.params {
            let changed = setting.set(game, param, value)?;
            is_contradicted |= std::mem::replace(&mut is_settled[param], true) && changed;
        }
        if !self.has_size {
            setting.size = game.size_for(&setting.params, &setting.common)?;
        }
        let [h, w] = stated.size;
        setting.size = Size::new(h.unwrap_or(setting.size.h), w.unwrap_or(setting.size.w))?;
        if is_contradicted || self.has_size && setting.size != self.setting.size {
            bail!(
                "this is on {}, which --board, --map or --set contradicts; change one or the other",
                setting.describe(game)
            );
        }
        let arena = Arena::reusing(self.arena.take(), game, setting)?;
        Ok(self.arena.insert(arena).clone())
    }
}

/// `None` unless there is a value for each column that `[start]` leaves free.
fn with_free_values(arena: &Arena, values: &[i64]) -> Result<Option<Position>> {
    let columns = arena.columns.items().into_iter().enumerate();
    let free = Vec::from_iter(columns.filter(|(_, (slot, _))| !arena.game.is_given(*slot)));
    if free.len() != values.len() {
        return Ok(None);
    }
    let mut position = Position::new(Side::Alice, vec![0; arena.columns.width()]);
    for ((column, _), &value) in free.into_iter().zip(values) {
        position.values_mut()[column] = value;
    }
    arena.complete(&mut position, |_| false).map(|()| Some(position))
}

/// `slots` has the values that were named, and `[start]` must give the others.
pub fn with_named_values(arena: &Arena, slots: &[Option<Datum>]) -> Result<Position> {
    let game = &arena.game;
    let mut position = Position::new(Side::Alice, vec![0; arena.columns.width()]);
    for (index, (slot, value)) in game.schema.slots().iter().zip(slots).enumerate() {
        let name = &slot.name;
        let length = arena.columns.length(index);
        let is_half_named = game.chip_of(Var::Slot(index)).is_some_and(|chip| {
            slots[row_slot(chip)].is_some() != slots[column_slot(chip)].is_some()
        });
        let numbers = match value {
            None if game.is_given(index) && !is_half_named => continue,
            None => bail!("`{name}` has no value; add {name}=..."),
            Some(list) if slot.is_list => list.numbers(length).ok_or_else(|| {
                let wanted = counted(length as u64, "number");
                Error::new(format!(
                    "`{name}` is a list of {wanted} for {}; write it so",
                    arena.describe()
                ))
            })?,
            Some(Datum::Number(number)) => vec![*number],
            Some(_) => bail!("`{name}` is a number, not a list; write it as in {name}=3"),
        };
        for (column, number) in arena.columns.all_of(index).zip(numbers) {
            position.values_mut()[column] = number;
        }
    }
    arena.complete(&mut position, |slot| slots[slot].is_some()).map(|()| position)
}

/// The rows and the columns of a cell, or of a list of them.
fn coordinates(value: &Datum, is_list: bool) -> Option<[Datum; 2]> {
    if !is_list {
        return value.numbers(2).map(|cell| [0, 1].map(|axis| Datum::Number(cell[axis])));
    }
    let cells = value.cells()?;
    Some([0, 1].map(|axis| Datum::of_numbers(cells.iter().map(|cell| cell[axis]))))
}
