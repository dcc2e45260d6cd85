//! A check's report in words, laid out to help with repairing the claim.

use std::fmt::Write;

use super::{Claimant, Counterexample, Report, Verdict};
use crate::game::UNKNOWN;
use crate::position::Side;
use crate::rule::Rule;
use crate::solve::Solver;
use crate::text::{aligned, counted, grouped};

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
            let doubt = if counts[UNKNOWN as usize] == 0 {
                String::new()
            } else {
                format!(", in doubt {unknown}")
            };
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
