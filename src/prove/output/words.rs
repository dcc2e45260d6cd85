//! A result in words.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::error::excerpt;
use crate::prove::conjecture::{Conjecture, ProofResult};
use crate::prove::obligation::Obligation;
use crate::prove::refute::Refutation;
use crate::prove::search::Proof;
use crate::text::{counted, listed};
use crate::verify::Counterexample;

const MOST_CLAIMS_SHOWN: usize = 20;

impl Conjecture<'_> {
    pub fn words(&self, result: &ProofResult) -> String {
        match result {
            ProofResult::Proved(proofs) => self.proved(proofs),
            ProofResult::Refuted(refutation) => self.refuted(refutation),
            ProofResult::Undecided(index, undecided) => format!(
                "Undecided: {} is neither proved nor refuted for {}.\nThe reason: {}.\n",
                self.subject(),
                self.game_with(&[&self.assignments[*index]]),
                undecided.reason
            ),
        }
    }

    pub(super) fn subject(&self) -> String {
        let name = self.rule.title();
        let filter = self.filter.map(|filter| format!(", where {},", filter.text()));
        format!("{name}{}", filter.unwrap_or_default())
    }

    fn parameters(&self, assignments: &[&Vec<i64>]) -> String {
        self.values_of(&Vec::from_iter(0..self.game.params.len()), assignments)
    }

    /// `k=3..9`, or each setting in turn unless they are every mix of their values.
    fn values_of(&self, params: &[usize], assignments: &[&Vec<i64>]) -> String {
        let mut mixes: usize = 1;
        let ranges = params.iter().map(|&index| {
            let param = &self.game.params[index];
            let mut values: Vec<i64> =
                assignments.iter().map(|assignment| assignment[index]).collect();
            values.sort();
            values.dedup();
            mixes = mixes.saturating_mul(values.len());
            if param.is_list() {
                let lists = values.iter().map(|&it| &self.common.list_values[index][it as usize]);
                let lists = Vec::from_iter(lists.map(|list| excerpt(&list)));
                return format!("{}={}", param.name, lists.join(","));
            }
            if self.open.contains(&index) {
                return format!("{}={}..", param.name, values[0]);
            }
            let runs = values.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
                [first, .., last] => format!("{first}..{last}"),
                _ => run[0].to_string(),
            });
            format!("{}={}", param.name, runs.collect::<Vec<_>>().join(","))
        });
        let text = ranges.collect::<Vec<_>>().join(", ");
        if mixes == assignments.len() {
            return text;
        }
        assignments
            .iter()
            .map(|&assignment| self.values_of(params, &[assignment]))
            .collect::<Vec<_>>()
            .join("; ")
    }

    pub(super) fn game_with(&self, assignments: &[&Vec<i64>]) -> String {
        if self.game.params.is_empty() {
            return self.game.name.clone();
        }
        format!("{} with {}", self.game.name, self.parameters(assignments))
    }

    /// The game, and the values of its parameters that a proof covers.
    fn scope(&self) -> String {
        let Conjecture { game, assignments, open, .. } = *self;
        let every = |&index: &usize| {
            format!("every {} from {} up", game.params[index].name, assignments[0][index])
        };
        let mut text = game.name.clone();
        if !open.is_empty() {
            let _ = write!(text, ", for {}", listed(open.iter().map(every)));
        }
        let fixed = Vec::from_iter((0..game.params.len()).filter(|it| !open.contains(it)));
        if !fixed.is_empty() {
            let comma = if open.is_empty() { "" } else { "," };
            let values = self.values_of(&fixed, &Vec::from_iter(assignments));
            let _ = write!(text, "{comma} with {values} and no other values");
        }
        text
    }

    fn proved(&self, proofs: &[Option<Proof>]) -> String {
        let mut groups: Vec<(String, Vec<&Vec<i64>>)> = Vec::new();
        for (proof, assignment) in proofs.iter().zip(self.assignments) {
            let nothing = "The rule claims nothing.\n".to_owned();
            let steps = proof.as_ref().map_or(nothing, steps_in_words);
            match groups.iter_mut().find(|(known, _)| *known == steps) {
                Some((_, assignments)) => assignments.push(assignment),
                None => groups.push((steps, vec![assignment])),
            }
        }
        let parts = [
            (true, "outcomes"),
            (self.rule.claims_depth(), "depths"),
            (self.rule.claims_grundy(), "Grundy values"),
            (self.rule.claims_score(), "scores"),
        ];
        let mut text = format!(
            "Proved: {} is right {}.\nThat covers the {} that it claims with {} to move, for {}.\n",
            self.subject(),
            if self.game.has_board() {
                "on every board size"
            } else {
                "at every position, however large"
            },
            listed(parts.into_iter().filter_map(|(is_claimed, name)| is_claimed.then_some(name))),
            if self.rule.both_turns { "either side" } else { "Alice" },
            self.scope()
        );
        for (steps, assignments) in &groups {
            let heading =
                (groups.len() > 1).then(|| format!("With {}:\n", self.parameters(assignments)));
            let _ = write!(text, "\n{}{steps}", heading.unwrap_or_default());
        }
        let all = proofs.iter().flatten().flat_map(Proof::all_obligations);
        let procedures = BTreeSet::from_iter(all.map(|obligation| obligation.procedure));
        let _ =
            writeln!(text, "\nDecided by {}.", listed(procedures.iter().map(|it| it.to_string())));
        text
    }

    fn refuted(&self, Refutation { counterexample, inconsistent, .. }: &Refutation) -> String {
        let Counterexample { arena, claimed, actual, line, .. } = counterexample;
        let (game, unit, table) = if self.game.has_board() {
            (
                format!("{} on the board {}", self.game.name, arena.describe()),
                "board",
                "the table of that board",
            )
        } else {
            (arena.title(), "position", "solving it")
        };
        let mut text = format!(
            "Refuted: {} is wrong for {game}.\n\nCounterexample: {}\n",
            self.subject(),
            counterexample.drawn()
        );
        if let Some(claimed) = claimed
            && let Some(line) = line.map(|line| &self.rule.lines[line])
        {
            let _ =
                writeln!(text, "    claimed  {claimed}, by line {}: {}", line.number, line.text);
        }
        if let Some(actual) = actual {
            return text + &format!("    actual   {actual}, by {table}\n");
        }
        let verdict = match inconsistent.len() {
            1 => "the game's own moves and ends rule this out",
            _ => "by the game's own moves these cannot all be true",
        };
        let _ = writeln!(text, "\nThat {unit} is too large to solve, but {verdict}:");
        for (position, claim) in inconsistent.iter().take(MOST_CLAIMS_SHOWN) {
            let line = arena.line(position);
            let number = self.rule.lines[claim.line].number;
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
}

fn steps_in_words(Proof { obligations, lemma }: &Proof) -> String {
    let list = |obligations: &[Obligation]| -> String {
        obligations.iter().map(|it| format!("  - {}\n", it.statement)).collect()
    };
    match lemma {
        None => format!("Obligations discharged:\n{}", list(obligations)),
        Some((called, first)) => format!(
            "Obligations discharged for {called}:\n{}Then, with the help of that:\n{}",
            list(first),
            list(obligations)
        ),
    }
}
