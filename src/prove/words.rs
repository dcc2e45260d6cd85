//! A verdict in words, as JSON and as SMT-LIB files. None of them tells which solver was asked or
//! how long it took.

use std::fmt::Write;

use serde_json::{Map, Value as Json, json};

use super::induction::Obligation;
use super::{Conjecture, Proof, Refutation, Standing};
use crate::text::{counted, listed};
use crate::verify::{Answer, Counterexample, position_json};

const MOST_CLAIMS_SHOWN: usize = 20;

/// The start of every file that [`Conjecture::smt_files`] gives.
pub const SMT_FILE_MARK: &str = "; Written by chiplab prove.";

impl Conjecture<'_> {
    pub fn words(&self, standing: &Standing) -> String {
        match standing {
            Standing::Proved(proofs) => self.proved(proofs),
            Standing::Refuted(refutation) => self.refuted(refutation),
            Standing::Undecided(index, doubt) => format!(
                "Undecided: {} is neither proved nor refuted for {}.\nThe reason: {}.\n",
                self.subject(),
                self.game_with(&[&self.settings[*index]]),
                doubt.reason
            ),
        }
    }

    fn subject(&self) -> String {
        let name = if self.rule.name.starts_with("--") { "the rule" } else { &self.rule.name };
        let filter = self.filter.map(|filter| format!(", where {},", filter.text()));
        format!("{name}{}", filter.unwrap_or_default())
    }

    /// `k=3..9`, or each setting in turn unless they are every mix of their values.
    fn parameters(&self, settings: &[&Vec<i64>]) -> String {
        let mut mixes: usize = 1;
        let ranges = self.game.params.iter().enumerate().map(|(index, param)| {
            let mut values: Vec<i64> = settings.iter().map(|setting| setting[index]).collect();
            values.sort();
            values.dedup();
            mixes = mixes.saturating_mul(values.len());
            let runs = values.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
                [first, .., last] => format!("{first}..{last}"),
                _ => run[0].to_string(),
            });
            format!("{}={}", param.name, runs.collect::<Vec<_>>().join(","))
        });
        let text = ranges.collect::<Vec<_>>().join(", ");
        if mixes == settings.len() {
            return text;
        }
        settings.iter().map(|&setting| self.parameters(&[setting])).collect::<Vec<_>>().join("; ")
    }

    fn game_with(&self, settings: &[&Vec<i64>]) -> String {
        match self.game.params.is_empty() {
            true => self.game.name.clone(),
            false => format!("{} with {}", self.game.name, self.parameters(settings)),
        }
    }

    fn proved(&self, proofs: &[Option<Proof>]) -> String {
        let mut groups: Vec<(String, Vec<&Vec<i64>>)> = Vec::new();
        for (proof, setting) in proofs.iter().zip(self.settings) {
            let nothing = "The rule claims nothing.\n".to_owned();
            let steps = proof.as_ref().map_or(nothing, steps_in_words);
            match groups.iter_mut().find(|(known, _)| *known == steps) {
                Some((_, settings)) => settings.push(setting),
                None => groups.push((steps, vec![setting])),
            }
        }
        let parts = [
            (true, "outcomes"),
            (self.rule.claims_depth(), "depths"),
            (self.rule.claims_grundy(), "Grundy values"),
        ];
        let mut text = format!(
            "Proved: {} is right on every board size.\nThat covers the {} that it claims with {} to move, for {}{}.\n",
            self.subject(),
            listed(parts.into_iter().filter_map(|(is_claimed, name)| is_claimed.then_some(name))),
            if self.rule.both_turns { "either side" } else { "Alice" },
            self.game_with(&Vec::from_iter(self.settings)),
            if self.game.params.is_empty() { "" } else { " and no other values" }
        );
        for (steps, settings) in &groups {
            let heading =
                (groups.len() > 1).then(|| format!("With {}:\n", self.parameters(settings)));
            let _ = write!(text, "\n{}{steps}", heading.unwrap_or_default());
        }
        text
    }

    fn refuted(&self, Refutation { counterexample, inconsistent, .. }: &Refutation) -> String {
        let Counterexample { arena, claimed, actual, line, .. } = counterexample;
        let mut text = format!(
            "Refuted: {} is wrong for {} on the board {}.\n\nCounterexample: {}\n",
            self.subject(),
            self.game.name,
            arena.describe(),
            counterexample.drawn()
        );
        if let (Some(claimed), Some(line)) = (claimed, line.map(|line| &self.rule.lines[line])) {
            let _ =
                writeln!(text, "    claimed  {claimed}, by line {}: {}", line.number, line.text);
        }
        if let Some(actual) = actual {
            return text + &format!("    actual   {actual}, by the table of that board\n");
        }
        text += match inconsistent.len() {
            1 => {
                "\nThat board is too large to solve, but the game's own moves and ends rule this out:\n"
            }
            _ => {
                "\nThat board is too large to solve, but by the game's own moves these cannot all be true:\n"
            }
        };
        for (position, claim) in inconsistent.iter().take(MOST_CLAIMS_SHOWN) {
            let (line, number) = (arena.board.line(position), self.rule.lines[claim.line].number);
            let _ =
                writeln!(text, "    {line}, {} to move: {claim}, by line {number}", position.turn);
        }
        if let Some(rest @ 1..) = inconsistent.len().checked_sub(MOST_CLAIMS_SHOWN) {
            let _ = writeln!(
                text,
                "    and {}, which --json lists",
                counted(rest as u64, "more claim")
            );
        }
        text
    }

    pub fn json(&self, standing: &Standing) -> Json {
        let params = |setting: &Vec<i64>| -> Map<String, Json> {
            let names = self.game.params.iter().map(|param| param.name.clone());
            names.zip(setting.iter().map(|value| json!(value))).collect()
        };
        let mut object = json!({
            "verdict": null,
            "params": self.settings.iter().map(params).collect::<Vec<_>>(),
            "obligations": [],
            "counterexample": null,
            "reason": null,
        });
        let (verdict, key, details) = match standing {
            Standing::Proved(_) => {
                let entry = |(setting, of, obligation): (_, &str, &Obligation)| json!({ "params": params(setting), "of": of, "statement": obligation.statement });
                (
                    "proved",
                    "obligations",
                    self.obligations(standing).into_iter().map(entry).collect(),
                )
            }
            Standing::Refuted(refutation) => {
                ("refuted", "counterexample", refutation_json(refutation))
            }
            Standing::Undecided(_, doubt) => ("undecided", "reason", json!(doubt.reason)),
        };
        (object["verdict"], object[key]) = (json!(verdict), details);
        object
    }

    /// The obligations of a proof, or the open one, each with its setting and its rule.
    fn obligations<'s>(
        &'s self,
        standing: &'s Standing,
    ) -> Vec<(&'s Vec<i64>, &'s str, &'s Obligation)> {
        let mut all = Vec::new();
        match standing {
            Standing::Proved(proofs) => {
                for (proof, setting) in proofs.iter().zip(self.settings) {
                    let Some(Proof { obligations, support }) = proof else { continue };
                    let support = support.iter().map(|(called, first)| (*called, first));
                    for (called, obligations) in support.chain([("the rule", obligations)]) {
                        all.extend(obligations.iter().map(|it| (setting, called, it)));
                    }
                }
            }
            Standing::Undecided(index, doubt) => {
                all.extend(doubt.open.iter().map(|it| (&self.settings[*index], "the rule", it)));
            }
            Standing::Refuted(refutation) => {
                let setting = &refutation.counterexample.arena.board.params;
                all.extend(refutation.open.iter().map(|it| (setting, "the rule", it)));
            }
        }
        all
    }

    /// The name and the text of a file for each obligation.
    pub fn smt_files(&self, standing: &Standing) -> Vec<(String, String)> {
        let obligations = self.obligations(standing);
        let width = obligations.len().to_string().len();
        let expected = match standing {
            Standing::Proved(_) => {
                "It holds, as `z3 FILE` or `cvc5 FILE` shows by printing `unsat`."
            }
            _ => "It was NOT proved: that would need `z3 FILE` or `cvc5 FILE` to print `unsat`.",
        };
        let chips = self.game.chips.iter().zip(1..).map(|(chip, number)| {
            format!("(x{number}, y{number}) is the cell of chip {}", chip.name)
        });
        let chips = listed(chips);
        let file = |(index, (setting, of, obligation)): (usize, (_, &str, &Obligation))| {
            let comment = format!(
                "{}\nConjecture: {} is right for {} on every board size.\nObligation of {of}: {}.\n{expected}\n\
                 If z3 is slow, add the argument tactic.default_tactic=smt or tactic.default_tactic=qsat.\n\n\
                 The assertion says that the obligation fails at a legal position of a board with h rows\n\
                 and w columns, where turn is 0 for Alice and 1 for Bob, and\n{chips}.\n\n{}",
                &SMT_FILE_MARK[2..],
                self.subject(),
                self.game_with(&[setting]),
                obligation.statement,
                self.rule.text.trim()
            );
            let name = format!("{:0width$}-{}.smt2", index + 1, obligation.slug);
            (name, obligation.script.text(&comment))
        };
        obligations.into_iter().enumerate().map(file).collect()
    }
}

fn steps_in_words(Proof { obligations, support }: &Proof) -> String {
    let list = |obligations: &[Obligation]| -> String {
        obligations.iter().map(|it| format!("  - {}\n", it.statement)).collect()
    };
    match support {
        None => format!("Obligations discharged:\n{}", list(obligations)),
        Some((called, first)) => format!(
            "Obligations discharged for {called}:\n{}Then, with the help of that:\n{}",
            list(first),
            list(obligations)
        ),
    }
}

fn refutation_json(Refutation { counterexample, inconsistent, .. }: &Refutation) -> Json {
    let mut object = counterexample.json();
    if !inconsistent.is_empty() {
        let entries = inconsistent.iter().map(|(position, claim)| {
            let Answer { outcome, depth, grundy } = Answer::from(*claim);
            let mut entry = position_json(&counterexample.arena, position);
            entry.insert("claimed".to_owned(), json!(outcome.name()));
            entry.extend(depth.map(|depth| ("claimed_depth".to_owned(), json!(depth))));
            entry.extend(grundy.map(|grundy| ("claimed_grundy".to_owned(), json!(grundy))));
            entry
        });
        object.insert("inconsistent".to_owned(), entries.collect());
    }
    object.into()
}
