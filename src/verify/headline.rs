//! A check's verdict in words, with what was and was not checked.

use std::fmt::Write;

use super::{Claimant, Report, Verdict};
use crate::game::{Game, Setting, Variable, describe_settings};
use crate::solve::Settings;
use crate::table::Source;
use crate::text::{counted, grouped, listed};

impl Report<'_> {
    /// The verdict, and exactly what it rests on.
    pub fn headline(&self) -> String {
        let found = &self.findings;
        let mut text = self.verdict_in_words();
        text += &self.scope_within_limits().unwrap_or_else(|| self.scope());
        if found.unknown > 0 && found.verdict() == Verdict::Refuted {
            let _ = writeln!(text, "Besides, {}.", self.doubt());
        }
        let remarks = found.coverage.remarks(self.source.game()).into_iter();
        for remark in remarks.chain(self.unchecked_details()).chain(self.program_remarks()) {
            let _ = writeln!(text, "{remark}");
        }
        match (found.verdict(), self.claimant) {
            (Verdict::Holds, Claimant::Rule(_) | Claimant::Program(_)) => {
                let noun = if self.source.game().variables.is_empty() && found.program.large == 0 {
                    "boards"
                } else {
                    "positions"
                };
                text + &format!("That is a check of these {noun}, and not a proof for others.\n")
            }
            _ => text,
        }
    }

    fn verdict_in_words(&self) -> String {
        let found = &self.findings;
        let who = match self.claimant {
            Claimant::Rule(rule) => rule.title().to_owned(),
            Claimant::Program(exam) => format!("`{}`", exam.program.command),
            Claimant::Solver(_) => "the table".to_owned(),
        };
        let is_audit = matches!(self.claimant, Claimant::Solver(_));
        let is_right = if is_audit { "agrees with a fresh solve" } else { "is right" };
        let is_wrong = if is_audit { "differs from a fresh solve" } else { "is wrong" };
        let checked = counted(found.checked(), "position");
        let wrong = grouped(found.mismatches());
        let failure = found.program.failure();
        match (found.verdict(), failure) {
            (_, Some(failure)) => format!(
                "Refuted: {who} {}. The check stopped there, with {wrong} wrong of {checked}.\n",
                failure.cause
            ),
            (Verdict::Refuted, _) => {
                format!("Refuted: {who} {is_wrong} on {wrong} of {checked}.\n")
            }
            (Verdict::Holds, _) => {
                format!("Holds: {who} {is_right} on {checked}, with no mismatch.\n")
            }
            (Verdict::Undecided, _) if found.unknown > 0 => {
                let others = match found.checked() {
                    0 => "Nothing else was checked".to_owned(),
                    _ => format!("On the {checked} checked, {who} {is_right}"),
                };
                format!("Undecided: {}. {others}.\n", self.doubt())
            }
            (Verdict::Undecided, _) if found.checked() > 0 => format!(
                "Undecided: the table lacks {}, which were asked for. On the {checked} checked, {who} {is_right}.\n",
                found.shortfall.as_deref().unwrap_or("positions")
            ),
            (Verdict::Undecided, _) if found.unclaimed() > 0 => {
                format!(
                    "Undecided: nothing was checked, as {who} claims none of these positions.\n"
                )
            }
            (Verdict::Undecided, _) => {
                "Undecided: nothing was checked, as there is no such position.\n".to_owned()
            }
        }
    }

    fn doubt(&self) -> String {
        let remedy = match (self.source, self.claimant) {
            (Source::Solve(_) | Source::Kept(..), _) => "try a larger --horizon",
            (Source::File(_), Claimant::Solver(_)) => "try a larger --horizon, for the table too",
            (Source::File(_), _) => "make the table again with a larger --horizon",
        };
        let positions = counted(self.findings.unknown, "position");
        format!("the truth at {positions} depends on who wins past the horizon; {remedy}")
    }

    fn scope(&self) -> String {
        let found = &self.findings;
        let game = self.source.game();
        let filter = self.selection.filter.as_ref();
        let settings = describe_settings(game, &found.coverage.settings);
        let mut place = match (game.has_board(), game.params.is_empty()) {
            (true, _) => format!("{} on {settings}", game.name),
            (false, false) => format!("{} with {settings}", game.name),
            (false, true) => game.name.clone(),
        };
        if let Some(Settings { settings, .. }) = self.source.settings() {
            place.extend(settings.first().and_then(|setting| window(game, setting)));
        }
        place.extend(filter.map(|filter| format!(", where {}", filter.text())));
        if let Source::File(table) = self.source
            && !game.is_table_only
        {
            let _ = write!(place, ", in {}", table.name());
        }
        let turns = match found.checked {
            _ if found.checked() == 0 => return format!("Looked at {place}.\n"),
            [_, 0] => "Alice",
            [0, _] => "Bob",
            _ => "either side",
        };
        let compares_numbers = found.program.compares_numbers;
        let parts = [
            (!compares_numbers, "outcomes"),
            (compares_numbers, "answers"),
            (found.compared_depths, "depths"),
            (found.compared_grundy, "Grundy values"),
            (found.compared_scores, "scores"),
        ];
        let parts = parts.into_iter().filter_map(|(compared, name)| compared.then_some(name));
        format!("Checked {} with {turns} to move, for {place}.\n", listed(parts))
    }

    fn unchecked_details(&self) -> Option<String> {
        let found = &self.findings;
        let game = self.source.game();
        let (whose, [claims_depth, claims_grundy, claims_score]) = match self.claimant {
            _ if found.checked() == 0 => return None,
            Claimant::Rule(rule) => {
                ("the rule's", [rule.claims_depth(), rule.claims_grundy(), rule.claims_score()])
            }
            Claimant::Solver(_) => ("they", [game.has_depth(), game.has_sums(), game.is_scoring()]),
            Claimant::Program(_) => return None,
        };
        let depths = (claims_depth && !found.compared_depths).then_some("depths");
        let grundy = (claims_grundy && !found.compared_grundy).then_some("Grundy values");
        let scores = (claims_score && !found.compared_scores).then_some("scores");
        let names = listed([depths, grundy, scores].into_iter().flatten());
        if !names.is_empty() {
            return Some(format!("The table has no {names}, so {whose} were not checked."));
        }
        (claims_depth && found.coverage.untold_depths > 0).then(|| {
            let wins = counted(found.coverage.untold_depths, "win");
            format!("The table gives no depth for {wins}, so there only the outcome was checked.")
        })
    }
}

/// As in `, a up to 30, b up to 20`, if any range is cut.
fn window(game: &Game, setting: &Setting) -> Option<String> {
    let windows = game.variables.iter().zip(&setting.common.upto);
    let cut = Vec::from_iter(windows.filter(|(it, _)| it.is_open() && !game.is_given(it.slot)));
    let describe = |alike: &[(&Variable, &i64)]| {
        let names = listed(alike.iter().map(|(it, _)| game.slot_name(it.slot)));
        format!("{names} up to {}", alike[0].1)
    };
    let text = Vec::from_iter(cut.chunk_by(|one, next| one.1 == next.1).map(describe)).join(", ");
    let lead = if game.start.is_some() { ", from the starts with " } else { ", " };
    (!cut.is_empty()).then(|| format!("{lead}{text}"))
}
