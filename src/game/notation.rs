//! Positions and moves in words.

use super::chips::Landing;
use super::{Action, Arena};
use crate::error::excerpt;
use crate::formula::Datum;
use crate::position::{Cell, Position};
use crate::text::printable;

/// What a move is called, and what it does.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Label {
    /// Of the `[[move]]`, or of the chip.
    pub name: String,
    /// As in `take (k = 2): n 5 -> 3`, or `a (1, 2) -> (2, 3), captures b`.
    pub words: String,
    /// The part of that which tells how variables change.
    changes: String,
}

impl Label {
    /// A chip's move, with the label of its `set`.
    pub(super) fn followed_by(mut self, effect: Label) -> Label {
        if !effect.changes.is_empty() {
            self.words = format!("{}, {}", self.words, effect.changes);
        }
        self
    }
}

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

    /// For a message, as in `position n=5 (Alice to move)`.
    pub fn at(&self, position: &Position) -> String {
        /// Lists may be far too long to print.
        const LONGEST: usize = 400;
        let line = self.line(position);
        let line = line.get(..LONGEST).map_or_else(|| line.clone(), |start| format!("{start}..."));
        format!("position {line} ({} to move)", position.turn)
    }

    pub(super) fn slide_label(&self, from: &Position, moved: &Position, landing: Landing) -> Label {
        let cell = |Cell { x, y }| format!("({x}, {y})");
        let step = |chip: usize| {
            let [before, after] = [from, moved].map(|position| cell(position.cell(chip)));
            (before != after).then(|| format!("{} {before} -> {after}", self.chip(chip).name))
        };
        let mut parts: Vec<String> = (0..self.chips()).filter_map(step).collect();
        if landing.captures {
            let taken = self.taken_by(landing.ray.chip, moved);
            parts.extend(taken.map(|chip| format!("captures {}", self.chip(chip).name)));
        }
        let words = if parts.is_empty() { "stays put".to_owned() } else { parts.join(", ") };
        Label { name: self.chip(landing.ray.chip).name.clone(), words, changes: String::new() }
    }

    pub(super) fn action_label(
        &self,
        action: &Action,
        bindings: &[String],
        from: &Position,
        parts: &[Position],
    ) -> Label {
        let change = |next: &Position, slot: usize| {
            let [before, after] = [from, next].map(|position| self.slot_value(position, slot));
            let [old, new] = [&before, &after].map(|value| excerpt(&value.to_string()));
            (before != after).then(|| format!("{} {old} -> {new}", self.game.slot_name(slot)))
        };
        let changes = match parts {
            [next] => {
                let slots = self.game.variables.iter().map(|variable| variable.slot);
                Vec::from_iter(slots.filter_map(|slot| change(next, slot))).join(", ")
            }
            [] => "leaves nothing".to_owned(),
            _ => {
                let parts = parts.iter().map(|part| self.state_line(part));
                format!("leaves {}", Vec::from_iter(parts).join(" + "))
            }
        };
        let chosen =
            if bindings.is_empty() { String::new() } else { format!(" ({})", bindings.join(", ")) };
        let effect = if changes.is_empty() { "passes" } else { &changes };
        let words = format!("{}{chosen}: {effect}", printable(&action.name));
        Label { name: action.name.clone(), words, changes }
    }
}

fn joined<'a>(values: impl Iterator<Item = (&'a str, Datum)>) -> String {
    Vec::from_iter(values.map(|(name, value)| format!("{name}={value}"))).join(" ")
}
