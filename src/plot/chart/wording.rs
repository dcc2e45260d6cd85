//! A chart's titles, captions and axis names.

use super::arrangement::{Chart, Panel};
use crate::error::excerpt;
use crate::formula::{Formula, Var};
use crate::game::{Chip, Setting};
use crate::plot::groups::joins::Use;
use crate::plot::span::Span;
use crate::plot::spec::Show;
use crate::plot::spec::grouping::{lone_var, offsets};
use crate::position::{Evaluation, Outcome, Side};
use crate::rule::Provenance;
use crate::text::printable;

/// A facet's formula is repeated over each panel up to this many characters.
const SHORT_FORMULA: usize = 12;

fn is_short(formula: &Formula) -> bool {
    formula.text().chars().count() <= SHORT_FORMULA
}

/// With a true minus sign.
pub fn typeset(number: impl Into<i128>) -> String {
    number.into().to_string().replace('-', "−")
}

impl Chart<'_> {
    /// The title, and the smaller text under it.
    pub fn titles(&self) -> [String; 2] {
        match &self.plot.style.title {
            Some(title) => [printable(title), String::new()],
            None => [self.subject(), self.circumstances()],
        }
    }

    pub fn description(&self) -> String {
        let sentences = [self.subject(), self.circumstances()].into_iter();
        Vec::from_iter(sentences.filter(|it| !it.is_empty())).join(". ") + "."
    }

    fn subject(&self) -> String {
        let shown = match &self.plot.show {
            Show::Outcome if self.palette.is_impartial => "P-positions",
            Show::Outcome => "who wins",
            Show::Depth => "turns to the end",
            Show::Grundy => "Grundy values",
            Show::Score => "Alice's points less Bob's",
            Show::Formula(formula) => formula.text(),
            Show::Errors(_) => "where a rule is wrong",
        };
        printable(&format!("{}: {shown}", self.game.title))
    }

    fn circumstances(&self) -> String {
        let mut parts = Vec::from_iter(self.sizes());
        parts.extend(self.settings.first().into_iter().flat_map(|it| self.params(it, Use::Fixed)));
        parts.extend(self.window());
        let selection = &self.plot.selection;
        // From a start, the two players reach different positions.
        let names_players = [Var::Turn, Var::Outcome]
            .into_iter()
            .any(|it| selection.uses(it) || self.plot.uses(it));
        if !self.palette.is_impartial || self.game.start.is_some() || names_players {
            parts.push(format!("{} to move", selection.turn.map_or("either player", Side::name)));
        }
        parts.extend(selection.filter.iter().map(|it| format!("where {}", it.text())));
        let long_facet = self.plot.facet.iter().filter(|facet| !is_short(facet));
        parts.extend(long_facet.map(|facet| format!("a panel for each value of {}", facet.text())));
        let mut sentences = Vec::from_iter((!parts.is_empty()).then(|| parts.join(", ")));
        if let Show::Errors(rule) = &self.plot.show {
            let code = rule.text.lines().map(|line| line.split('#').next().unwrap_or("").trim());
            let code: Vec<&str> = code.filter(|line| !line.is_empty()).collect();
            let file_name = rule.name.rsplit(std::path::is_separator).next().unwrap_or_default();
            let name =
                if rule.origin == Provenance::CommandLine { &code.join("; ") } else { file_name };
            sentences.push(format!("Rule: {name}"));
        }
        printable(&sentences.join(". "))
    }

    fn sizes(&self) -> Option<String> {
        let sizes =
            || self.settings.iter().map(|setting| setting.size).filter(|_| self.game.has_board());
        Some(match [sizes().min()?, sizes().max()?] {
            [first, last] if first == last => format!("{first} board"),
            [first, last] => format!("Boards from {first} to {last}"),
        })
    }

    /// How much of the open ranges was listed.
    fn window(&self) -> Option<String> {
        let settings = self.source.settings()?;
        let windows = self.game.variables.iter().zip(&settings.settings.first()?.common.upto);
        let open = windows.filter(|(it, _)| it.is_open() && !self.game.is_given(it.slot));
        let open = Vec::from_iter(open.map(|(it, upto)| (self.game.slot_name(it.slot), upto)));
        let phrases = open.chunk_by(|a, b| a.1 == b.1).map(|alike| {
            let names = Vec::from_iter(alike.iter().map(|&(name, _)| name));
            format!("{} up to {}", names.join(" and "), alike[0].1)
        });
        (!open.is_empty()).then(|| Vec::from_iter(phrases).join(", "))
    }

    /// `k = 3` for each parameter that has this use.
    fn params(&self, setting: &Setting, wanted: Use) -> Vec<String> {
        let params = self.game.params.iter().zip(setting.common.lists(&setting.params).params);
        let wanted =
            params.enumerate().filter(|&(at, _)| self.joins.use_of(Var::Param(at)) == wanted);
        wanted.map(|(_, (it, value))| format!("{} = {}", it.name, excerpt(&value))).collect()
    }

    /// What tells a panel from the others.
    pub fn caption(&self, panel: &Panel) -> String {
        let size = panel.setting.size;
        let size = match [Var::H, Var::W].map(|var| self.joins.use_of(var)) {
            [Use::Apart, Use::Joined] => Some(format!("h = {}", size.h)),
            [Use::Joined, Use::Apart] => Some(format!("w = {}", size.w)),
            uses => uses.contains(&Use::Apart).then(|| size.to_string()),
        };
        let facet = self.plot.facet.as_ref().filter(|_| !panel.is_empty).map(|facet| {
            let value = panel.key.facet;
            let name =
                Outcome::ALL.get(value as usize).map_or(Evaluation::UNKNOWN_NAME, |it| it.name());
            match lone_var(facet) {
                Some(Var::Turn) => format!("{name} to move"),
                Some(Var::Outcome) => format!("outcome = {name}"),
                _ if !is_short(facet) => value.to_string(),
                _ if facet.text().contains(['=', '<', '>']) => format!("{}: {value}", facet.text()),
                _ => format!("{} = {value}", facet.text()),
            }
        });
        let parts = size.into_iter().chain(self.params(panel.setting, Use::Apart)).chain(facet);
        printable(&Vec::from_iter(parts).join(", "))
    }

    /// Of the rows and of the columns.
    pub fn axis_names(&self) -> [String; 2] {
        [0, 1].map(|axis| {
            printable(&self.plot.style.labels[axis].clone().unwrap_or_else(|| self.axis_name(axis)))
        })
    }

    /// As in `xb - xa = 3`, or `n = 10..19`.
    pub fn place_in_words(&self, axis: usize, span: Span) -> String {
        let name = match self.plot.grouping.wrapped {
            Some(_) => self.axis_name(axis),
            None => printable(self.plot.grouping.formulas()[axis].text()),
        };
        let [low, high] = [span.low, span.high].map(|end| typeset(self.tick(axis, end)));
        if low == high { format!("{name} = {low}") } else { format!("{name} = {low} to {high}") }
    }

    fn axis_name(&self, axis: usize) -> String {
        if let Some(wrapped) = &self.plot.grouping.wrapped {
            let text = wrapped.formula.text();
            let text = if text.contains(' ') { format!("({text})") } else { text.to_owned() };
            return match axis {
                0 => format!("first {text} of the row"),
                _ => format!("{text} mod {}", wrapped.period),
            };
        }
        let formula = self.plot.grouping.formulas()[axis];
        let text = printable(formula.text());
        let offsets = offsets(self.game).unwrap_or_default();
        let var = lone_var(formula);
        match var.and_then(|var| self.game.chip_of(var)) {
            Some(chip) if var == Some(Chip::row(chip)) => format!("row {text}"),
            Some(_) => format!("column {text}"),
            _ if text == offsets[0] => format!("row offset {text}"),
            _ if text == offsets[1] => format!("column offset {text}"),
            _ => text,
        }
    }
}
