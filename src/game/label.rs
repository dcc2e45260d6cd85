//! Moves in words.

use super::chips::Landing;
use super::{Action, Arena};
use crate::error::excerpt;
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
        let changes = match parts {
            [next] => {
                let slots = self.game.variables.iter().map(|variable| variable.slot);
                Vec::from_iter(slots.filter_map(|slot| self.change(slot, from, next))).join(", ")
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

    /// Of a list that is too long to show, only the items that change.
    fn change(&self, slot: usize, from: &Position, next: &Position) -> Option<String> {
        let name = self.game.slot_name(slot);
        let [before, after] = [from, next].map(|position| self.slot_value(position, slot));
        if before == after {
            return None;
        }
        let [old, new] = [&before, &after].map(excerpt);
        let is_cut = old.ends_with("...") || new.ends_with("...");
        if !is_cut {
            return Some(format!("{name} {old} -> {new}"));
        }
        let items = self.columns.all_of(slot).enumerate().filter_map(|(item, column)| {
            let [old, new] = [from, next].map(|position| position.values()[column]);
            (old != new).then(|| format!("{name}[{item}] {old} -> {new}"))
        });
        Some(excerpt(&Vec::from_iter(items).join(", ")))
    }
}
