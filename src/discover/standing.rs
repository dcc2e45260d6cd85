//! What came of a search, in words.

use std::time::Duration;

use serde::Serialize;

use super::context::{Sought, StopReason};
use super::finding::RuleFinding;
use super::search::Attempt;
use crate::game::Game;
use crate::table::Selection;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Proved,
    /// Right on tables that can vouch for it.
    Checked,
    /// Lines that held on the tables, but that say less than was asked or were not checked far
    /// enough.
    Lemmas,
    None,
}

impl Standing {
    /// Whether the rule is what was asked for.
    pub fn is_answer(self) -> bool {
        matches!(self, Standing::Proved | Standing::Checked)
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Discovery {
    /// A rule's text, under comments that give its standing.
    pub rule: Option<String>,
    pub standing: Standing,
    /// Why it is not proved, as a sentence without its capital and its full stop.
    pub reason: Option<String>,
}

pub(super) struct Announcer<'a> {
    pub game: &'a Game,
    pub selection: &'a Selection,
    /// What the search was allowed.
    pub time: Duration,
}

impl Announcer<'_> {
    pub fn whole(&self, attempt: &Attempt) -> Discovery {
        let (standing, reason) = match attempt {
            Attempt::Found(RuleFinding { why_unproved: None, .. }) => (Standing::Proved, None),
            Attempt::Found(RuleFinding { shortfall: None, why_unproved, .. }) => {
                (Standing::Checked, why_unproved.clone())
            }
            Attempt::Found(RuleFinding { shortfall: Some(shortfall), .. }) => (
                Standing::Lemmas,
                Some(format!("the rule is unconfirmed: it has no proof, and {shortfall}")),
            ),
            Attempt::Failed(Some(_), reason) => {
                (Standing::Lemmas, Some(self.failure("rule", *reason)))
            }
            Attempt::Failed(None, reason) => (Standing::None, Some(self.failure("rule", *reason))),
            Attempt::NoPositions => {
                let reason = "no rule was found, since no position with a known value was met in any table that is small enough to solve; check --where, and the game's ranges, walls and [start]";
                (Standing::None, Some(reason.to_owned()))
            }
        };
        Discovery { rule: self.text(attempt, ""), standing, reason }
    }

    /// No rule was found for the `goal`, but the `attempt` has one for the outcome.
    pub fn outcome_only(&self, attempt: &Attempt, goal: Sought, reason: StopReason) -> Discovery {
        let what = format!("rule for the {}", goal.noun());
        Discovery {
            rule: self.text(attempt, &comment(&format!("The outcome only: no {what} was found."))),
            standing: Standing::Lemmas,
            reason: Some(self.failure(&what, reason)),
        }
    }

    fn failure(&self, what: &str, reason: StopReason) -> String {
        let (when, remedy) = match reason {
            StopReason::TimeLimit => {
                let seconds = (self.time.as_secs_f64() * 10.0).ceil() / 10.0;
                (format!("in {seconds} s"), "a longer --timeout")
            }
            StopReason::MemoryLimit => {
                ("within the memory allowed".to_owned(), "more --max-memory")
            }
            StopReason::Exhausted => ("before the search ran out".to_owned(), "another --seed"),
        };
        format!(
            "no {what} was found {when}, which does not mean that none exists; try a narrower --where or {remedy}"
        )
    }

    fn text(&self, attempt: &Attempt, warning: &str) -> Option<String> {
        let (finding, verdict) = match attempt {
            Attempt::Found(found) => (found, self.verdict(found)),
            Attempt::Failed(Some(lemmas), _) => {
                // Rounded down, so that a part never shows as the whole.
                let permille = 1000 * lemmas.claimed / lemmas.positions.max(1);
                let share = format!("{}.{}%", permille / 10, permille % 10);
                (
                    lemmas,
                    comment(&format!(
                        "Lemmas only. They cover {share} of the positions checked. Checked on {}.",
                        lemmas.checked
                    )),
                )
            }
            Attempt::Failed(None, _) | Attempt::NoPositions => return None,
        };
        let whose = self.selection.turn.map_or("either side".to_owned(), |side| side.to_string());
        let title = comment(&format!("{}, {whose} to move.", self.game.title));
        let doubt = finding.shortfall.iter().map(|why| comment(&format!("Unconfirmed: {why}.")));
        Some(format!("{title}{warning}{}{verdict}{}", String::from_iter(doubt), finding.rule.text))
    }

    fn verdict(&self, found: &RuleFinding) -> String {
        match &found.why_unproved {
            None if self.game.has_board() => comment("Proved for every board size."),
            None => comment("Proved for every position, however large."),
            Some(why) => {
                comment(&format!("Checked on {}.", found.checked))
                    + &comment(&format!("No proof: {why}."))
            }
        }
    }
}

/// Any text as comment lines of a rule.
fn comment(text: &str) -> String {
    const WIDTH: usize = 100;
    let mut lines: Vec<String> = Vec::new();
    for word in
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty())
    {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(format!("# {word}")),
        }
    }
    lines.join("\n") + "\n"
}
