//! Positions in words.

use super::Arena;
use crate::formula::Datum;
use crate::position::Position;

impl Arena {
    /// A slot's number or list.
    pub fn slot_value(&self, position: &Position, slot: usize) -> Datum {
        let mut values = self.columns.all_of(slot).map(|column| position.values()[column]);
        if self.game.schema.slots()[slot].is_list {
            return Datum::of_numbers(values);
        }
        Datum::Number(values.next().unwrap_or_default())
    }

    /// Every slot's name and value.
    pub fn named_values(&self, position: &Position) -> impl Iterator<Item = (&str, Datum)> {
        let values = (0..).map(|slot| self.slot_value(position, slot));
        self.game.schema.names().zip(values)
    }

    /// `h`, `w` and the parameters, by name.
    pub fn named_setting(&self) -> impl Iterator<Item = (&str, Datum)> {
        let size = [("h", self.grid.size.h), ("w", self.grid.size.w)];
        let size = size.into_iter().filter(|_| self.game.has_board());
        let params = self.game.params.iter().zip(&self.lists.params);
        size.map(|(name, value)| (name, Datum::Number(value)))
            .chain(params.map(|(param, value)| (param.name.as_str(), value.clone())))
    }

    /// A position as `--position` takes it: `h w [params] coordinates` where that is all numbers,
    /// and otherwise by name, less any list parameter that is as in the file.
    pub fn line(&self, position: &Position) -> String {
        if self.game.is_all_numbers() {
            return self.setting.line(position);
        }
        let is_as_in_file = |name: &str, value: &Datum| {
            self.game
                .params
                .iter()
                .any(|it| it.is_list() && it.name == name && it.default == *value)
        };
        let setting = self.named_setting().filter(|(name, value)| !is_as_in_file(name, value));
        joined(setting.chain(self.named_values(position)))
    }

    /// The slots alone, by name.
    pub fn state_line(&self, position: &Position) -> String {
        joined(self.named_values(position))
    }

    /// The start of [`Arena::line`], since lists may be far too long to print.
    pub fn short_line(&self, position: &Position) -> String {
        const LONGEST: usize = 400;
        let line = self.line(position);
        line.get(..LONGEST).map_or_else(|| line.clone(), |start| format!("{start}..."))
    }

    /// For a message, as in `position n=5 (Alice to move)`.
    pub fn at(&self, position: &Position) -> String {
        format!("position {} ({} to move)", self.short_line(position), position.turn)
    }
}

fn joined<'a>(values: impl Iterator<Item = (&'a str, Datum)>) -> String {
    Vec::from_iter(values.map(|(name, value)| format!("{name}={value}"))).join(" ")
}
