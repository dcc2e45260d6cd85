//! A check's report in words, laid out to help with repairing the claim.

use std::fmt::Write;

use super::{Claimant, Counterexample, Report, Verdict};
use crate::game::{Game, Setting, Variable, describe_settings};
use crate::position::{Outcome, Side};
use crate::rule::Rule;
use crate::solve::{Settings, Solver};
use crate::table::Source;
use crate::text::{aligned, counted, grouped, listed};

impl Report<'_> {
    /// `solver` finds best play from the counterexample.
    pub fn words(&self, solver: Solver) -> String {
        let found = &self.findings;
        let mut sections = vec![self.headline()];
        if let Claimant::Program(exam) = self.claimant {
            sections.extend(self.program_faults(exam, solver));
        } else if let Some(example) = &found.counterexample {
            sections.push(self.counterexample(example));
            sections.push(self.best_play(example, solver));
            sections.push(self.confusion());
        }
        if let Claimant::Rule(rule) = self.claimant {
            sections.push(self.rule_lines(rule));
        }
        sections.push(self.unclaimed());
        sections.retain(|section| !section.is_empty());
        sections.join("\n")
    }

    /// The verdict, and exactly what it rests on.
    pub fn headline(&self) -> String {
        let found = &self.findings;
        let (who, is_right, is_wrong) = match self.claimant {
            Claimant::Rule(rule) => (rule.title().to_owned(), "is right", "is wrong"),
            Claimant::Program(exam) => {
                (format!("`{}`", exam.program.command), "is right", "is wrong")
            }
            Claimant::Solver(_) => {
                ("the table".to_owned(), "agrees with a fresh solve", "differs from a fresh solve")
            }
        };
        let checked = counted(found.checked(), "position");
        let wrong = grouped(found.mismatches());
        let failure = found.program.failure();
        let mut text = match (found.verdict(), failure) {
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
        };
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

    /// Who makes the claims, and who gives the actual values.
    fn voices(&self) -> [&'static str; 2] {
        if let Claimant::Solver(_) = self.claimant {
            ["solver", "table"]
        } else {
            ["claimed", "actual"]
        }
    }

    fn counterexample(&self, example: &Counterexample) -> String {
        let [claimed, actual] = [example.claimed, example.actual]
            .map(|answer| answer.map_or("no valid answer".to_owned(), |answer| answer.to_string()));
        let by = match (self.claimant, example.line) {
            (Claimant::Rule(rule), Some(line)) => {
                format!(", by line {}: {}", rule.lines[line].number, rule.lines[line].text)
            }
            _ => String::new(),
        };
        let [claimer, truth] = self.voices();
        format!(
            "Smallest counterexample: {}\n    {claimer:7}  {claimed}{by}\n    {truth:7}  {actual}\n",
            example.drawn()
        )
    }

    pub(super) fn confusion(&self) -> String {
        let found = &self.findings;
        let [claimer, truth] = self.voices();
        let header =
            [String::new()].into_iter().chain(Outcome::ALL.map(|it| format!("{truth} {it}")));
        let rows = Outcome::ALL.map(|claimed| {
            let counts = found.confusion[claimed as usize].map(grouped);
            [format!("{claimer} {claimed:5}")].into_iter().chain(counts).collect()
        });
        let mut text = aligned(&[vec![header.collect()], rows.to_vec()].concat());
        if found.wrong_details > 0 {
            let game = self.source.game();
            let detail = if game.is_scoring() {
                "score"
            } else if game.has_sums() {
                "Grundy value"
            } else if found.compared_grundy {
                "Grundy value or depth"
            } else {
                "depth"
            };
            let positions = counted(found.wrong_details, "position");
            let _ = writeln!(text, "At {positions}, the outcome agrees and the {detail} does not.");
        }
        text
    }

    fn rule_lines(&self, rule: &Rule) -> String {
        let lines = || rule.lines.iter().zip(&self.findings.lines);
        let mut text = String::new();
        if self.findings.verdict() == Verdict::Refuted {
            let numbers = lines().map(|(line, count)| {
                vec![line.number.to_string(), grouped(count.claims), grouped(count.wrong)]
            });
            let header = ["line", "claims", "wrong"].map(String::from).to_vec();
            let table = aligned(&Vec::from_iter([header].into_iter().chain(numbers)));
            let texts = [""].into_iter().chain(rule.lines.iter().map(|line| line.text.as_str()));
            for (numbers, line) in table.lines().zip(texts) {
                let _ = writeln!(text, "{}", format!("{numbers}  {line}").trim_end());
            }
        }
        for (line, _) in lines().filter(|(_, count)| count.claims + count.unknown == 0) {
            let _ = writeln!(text, "Line {} never fired: {}", line.number, line.text);
        }
        text
    }

    fn unclaimed(&self) -> String {
        let found = &self.findings;
        let mut text = String::new();
        let is_silent_on_bob = !self.claimant.speaks_of(Side::Bob);
        let [alices, bobs] = found.unclaimed;
        if let Some((arena, position)) = &found.first_unclaimed {
            let counts =
                [0, 1, 2, 3].map(|it| alices[it] + if is_silent_on_bob { 0 } else { bobs[it] });
            let [alice, bob, draw, unknown] = counts.map(grouped);
            let doubt =
                if unknown == "0" { String::new() } else { format!(", in doubt {unknown}") };
            let _ = writeln!(
                text,
                "Unclaimed: {} (Alice wins {alice}, Bob {bob}, drawn {draw}{doubt}). The smallest is {}, {} to move.",
                counted(counts.iter().sum::<u64>(), "position"),
                arena.line(position),
                position.turn
            );
        }
        let why = match self.claimant {
            Claimant::Rule(_) => "without `turn both`, a rule speaks only of Alice's turn",
            _ => "a program is asked only about Alice's turn",
        };
        let count: u64 = bobs.iter().sum();
        if is_silent_on_bob && count > 0 {
            let positions = counted(count, "position");
            let _ = writeln!(text, "Unclaimed: {positions} with {} to move; {why}.", Side::Bob);
        }
        text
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
