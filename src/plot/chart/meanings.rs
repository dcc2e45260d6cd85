//! What a chart's colours mean, in the words that the legends of pictures and of text share.

use super::arrangement::{Chart, Half};
use super::axis::Scale;
use super::palette::Part;
use super::wording::typeset;
use crate::plot::colour::Colour;
use crate::plot::groups::group::Group;
use crate::plot::span::Span;
use crate::plot::spec::Show;
use crate::plot::spec::style::{LegendKey, Mixed};
use crate::position::{REMOVED, Side};
use crate::table::Source;
use crate::text::{counted, grouped, printable};

/// A colour that is not on a ramp.
pub struct Swatch {
    pub key: LegendKey,
    pub colour: Colour,
    /// What stands for it in text.
    pub letter: char,
    /// `None` if the legend leaves it out.
    pub meaning: Option<String>,
}

impl Chart<'_> {
    /// What the numbers are; `None` if the legend leaves them out.
    pub fn quantity(&self) -> Option<String> {
        let usual = self.quantity_shown();
        let which = match self.plot.style.mixed {
            Mixed::Least => "least ",
            Mixed::Greatest => "greatest ",
            Mixed::Both => "",
        };
        self.palette.words(LegendKey::Scale, &format!("{which}{usual}"))
    }

    fn quantity_shown(&self) -> String {
        printable(match &self.plot.show {
            Show::Depth => "depth",
            Show::Score => "score",
            Show::Formula(formula) => formula.text(),
            _ => "Grundy value",
        })
    }

    /// Who wins, in few words; `None` if the legend does not say.
    pub fn winner(&self, side: Side) -> Option<String> {
        let key = self.palette.key_of(side);
        let usual = match key {
            LegendKey::Previous => "P-position".to_owned(),
            LegendKey::Next => "N-position".to_owned(),
            _ => format!("{side} wins"),
        };
        self.palette.words(key, &usual)
    }

    pub fn swatch(&self, key: LegendKey) -> Swatch {
        let total = &self.store.total;
        let has_doubt = total.doubted > 0;
        let says_n = self.palette.is_impartial && matches!(self.plot.show, Show::Outcome);
        let claims = counted(total.measured, "claim");
        let (letter, usual) = match key {
            LegendKey::Alice => ('A', "Alice wins"),
            LegendKey::Bob => ('B', "Bob wins"),
            LegendKey::Previous => ('P', "P-position: the player to move loses"),
            LegendKey::Next => {
                (if says_n { '.' } else { 'N' }, "N-position: the player to move wins")
            }
            LegendKey::Draw => (if says_n { '=' } else { '.' }, "draw"),
            LegendKey::Unknown => ('?', "unknown: depends on play past the horizon"),
            LegendKey::Endless => match self.palette.endless.winner() {
                Some(side) => ('~', &*format!("{side} wins, but cannot force an end")),
                None => ('~', "not in the table"),
            },
            LegendKey::Zero => ('0', "0: the player to move loses"),
            LegendKey::Wrong => ('X', &*format!("wrong: {} of {claims}", grouped(total.wrong))),
            LegendKey::Right => ('.', "right"),
            LegendKey::Unclaimed => (if has_doubt { '-' } else { '?' }, "no claim"),
            LegendKey::Wall => ('#', "wall"),
            _ => (' ', self.why_blank()),
        };
        Swatch {
            key,
            colour: self.palette.colour(key),
            letter,
            meaning: self.palette.words(key, usual),
        }
    }

    /// A group's positions by colour, each with how many they are. It needs no legend.
    pub fn parts_in_words(&self, group: &Group) -> Vec<(Colour, String)> {
        if group.is_empty() {
            return vec![(self.palette.blank, self.why_blank().to_owned())];
        }
        let count = |positions: u64| match group.positions() {
            1 => String::new(),
            _ => format!(": {}", counted(positions, "position")),
        };
        let layers = self.palette.layers(group);
        let swatches = layers.iter().rev().filter_map(|layer| match layer.part {
            Part::Key(key) => Some((layer.colour, self.name_of(key) + &count(layer.weight as u64))),
            Part::Number(_) => None,
        });
        let wins = group.outcomes[0] + group.outcomes[1];
        let by_winner = matches!(self.plot.show, Show::Depth);
        let numbers = Side::BOTH.into_iter().zip(group.ranges).filter_map(|(side, range)| {
            let Span { low, high } = range?;
            let colour = self.palette.colour_of_number(side as usize, low);
            let quantity = self.quantity_shown();
            let mut words = format!("{quantity} {}", typeset(low));
            if low < high {
                words = format!("{words} to {}", typeset(high));
            }
            if by_winner {
                words = format!("{}, {words}", self.winner(side).unwrap_or_default());
            }
            // Where both win and some wins have no depth, a group does not tell whose those are.
            let positions = match group.ranges {
                [Some(_), Some(_)] => {
                    Some(group.outcomes[side as usize]).filter(|_| wins == group.measured)
                }
                _ => Some(group.measured),
            };
            Some((colour, words + &positions.map(count).unwrap_or_default()))
        });
        numbers.chain(swatches).collect()
    }

    /// The same for a group of one position.
    pub fn position_in_words(&self, group: &Group) -> (Colour, String) {
        let (colour, words) = self.parts_in_words(group).swap_remove(0);
        let winner = Side::BOTH.into_iter().find(|&side| group.outcomes[side as usize] > 0);
        match self.plot.show {
            Show::Errors(_) | Show::Formula(_) if group.unknown() == 0 => {
                let outcome = winner.and_then(|side| self.winner(side));
                (colour, format!("{words} ({})", outcome.as_deref().unwrap_or("draw")))
            }
            _ => (colour, words),
        }
    }

    /// Without the count or the explanation that the legend adds.
    fn name_of(&self, key: LegendKey) -> String {
        let meaning = self.swatch(key).meaning.unwrap_or_default();
        meaning.split(':').next().unwrap_or_default().to_owned()
    }

    /// What holds of every tile with no position.
    fn why_blank(&self) -> &'static str {
        if self.plot.selection.filter.is_some() {
            "not selected"
        } else if self.store.unplaced > 0 {
            "none known"
        } else if matches!(self.source, Source::File(_)) {
            "not in the table"
        } else if self.game.start.is_some() {
            "not reached"
        } else {
            "no position"
        }
    }

    /// The colours off the ramps that the tiles have.
    pub fn swatches(&self) -> Vec<Swatch> {
        use LegendKey::*;
        let total = &self.store.total;
        let layers = self.palette.layers(total);
        let is_used = |key: &LegendKey| match (key, &self.plot.show) {
            (Wrong, Show::Errors(_)) => true,
            (Zero, Show::Grundy) => self.palette.span.is_some_and(|span| span.low == 0),
            _ => layers.iter().any(|layer| layer.part == Part::Key(*key)),
        };
        let keys =
            [Alice, Bob, Previous, Next, Draw, Endless, Zero, Wrong, Right, Unclaimed, Unknown];
        keys.into_iter().filter(is_used).map(|key| self.swatch(key)).collect()
    }

    /// What a reader must know that has no colour.
    pub fn notes(&self, [rows, cols]: [Scale; 2]) -> Vec<String> {
        let mut notes = Vec::new();
        if rows.merged > 1 || cols.merged > 1 {
            notes.push(format!(
                "a tile merges {} x {} groups",
                grouped(rows.merged),
                grouped(cols.merged)
            ));
        }
        for &Half { axis, sign } in &self.cropped {
            let formula = self.plot.grouping.formulas()[axis].text();
            notes.push(format!("all draws where {formula} {} 0", if sign < 0 { '<' } else { '>' }));
        }
        let is_board = self.plot.grouping.board_view(self.game).is_some() && self.game.removes;
        let mut spans = self.panels.iter().filter_map(|panel| panel.spans);
        if is_board && spans.any(|spans| spans[0].contains(REMOVED.x)) {
            notes.push(format!("row {}: the chip has been taken", REMOVED.x));
        }
        if self.store.unplaced > 0 {
            notes.push(format!("{} in doubt left out", counted(self.store.unplaced, "position")));
        }
        notes
    }
}
