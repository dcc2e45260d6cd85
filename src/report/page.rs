//! A game's page.

use std::sync::Arc;

use super::markdown::{block, document, link, text};
use super::proof::ProofVerdict;
use crate::game::Game;
use crate::verify::Verdict;

pub const NAME: &str = "README.md";
pub const CHECK: &str = "verdict.txt";
pub const PROOF: &str = "proof.txt";
/// The folder of all tables, from the one that holds all reports.
pub const TABLES: &str = "data/tables";
const SIGNATURE: &str = "This page is written by `chiplab report`.";

pub struct Illustration {
    pub file_name: String,
    pub description: String,
    pub caption: Option<String>,
    pub command: String,
}

/// A verdict as the page cites it.
pub struct Cited<V> {
    pub verdict: V,
    pub headline: String,
    pub command: String,
}

/// What a report found. Each step comes with the command that repeats it.
pub struct Page {
    pub game: Arc<Game>,
    pub figures: Vec<Illustration>,
    pub table_name: String,
    pub table_command: String,
    pub rule: Option<String>,
    pub check: Option<Cited<Verdict>>,
    pub proof: Option<Cited<ProofVerdict>>,
}

/// Whether the text ends as a page does.
pub fn is_page(text: &str) -> bool {
    text.lines().last() == Some(SIGNATURE)
}

/// The way from a page to a table.
pub fn table_path(name: &str) -> String {
    format!("../../{TABLES}/{name}")
}

impl Illustration {
    /// The picture at `path`, and its caption.
    pub fn paragraphs(&self, path: &str) -> [String; 2] {
        let caption = self.caption.as_deref().unwrap_or_default();
        [format!("!{}", link(&self.description, path)), text(caption)]
    }
}

impl<V> Cited<V> {
    fn paragraphs(&self, file: &str) -> [String; 2] {
        let verdict = format!("{} Details: {}.", text(&self.headline), link(file, file));
        [verdict, block("sh", &self.command)]
    }
}

impl Page {
    pub fn refutes(&self) -> bool {
        self.check.as_ref().is_some_and(|check| check.verdict == Verdict::Refuted)
            || self.proof.as_ref().is_some_and(|proof| proof.verdict == ProofVerdict::Refuted)
    }

    /// Whether there is a rule, and neither the check nor a proof found anything of it right or wrong.
    pub fn decides_nothing(&self) -> bool {
        self.check.as_ref().is_some_and(|check| check.verdict == Verdict::Undecided)
            && self.proof.as_ref().is_none_or(|proof| proof.verdict == ProofVerdict::Undecided)
    }

    /// The verdicts in brief.
    pub fn headlines(&self) -> String {
        let check = self.check.iter().map(|check| check.headline.as_str());
        check.chain(self.proof.iter().map(|proof| proof.headline.as_str())).collect()
    }

    pub fn markdown(&self) -> String {
        let mut parts = vec![format!("# {}", text(&self.game.title)), self.introduction()];
        parts.push("## Pictures".to_owned());
        for figure in &self.figures {
            parts.extend(figure.paragraphs(&figure.file_name));
            parts.push(block("sh", &figure.command));
        }
        parts.push("## Rule".to_owned());
        parts.push(match &self.rule {
            Some(rule) => block("text", rule),
            None => {
                "This game has no rule of its own. `chiplab discover` looks for one.".to_owned()
            }
        });
        parts.extend(self.check.iter().flat_map(|check| check.paragraphs(CHECK)));
        parts.extend(self.proof.iter().flat_map(|proof| proof.paragraphs(PROOF)));
        let table = link(&self.table_name, &table_path(&self.table_name));
        parts.extend(["## Table".to_owned(), table, block("sh", &self.table_command)]);
        parts.push(SIGNATURE.to_owned());
        document(parts)
    }

    /// The comment at the top of the game's file, and its source.
    fn introduction(&self) -> String {
        let mut sentences = Vec::from_iter(self.game.top_comment().map(str::to_owned));
        sentences.extend(self.game.source.iter().map(|source| format!("Source: {source}.")));
        text(&sentences.join(" "))
    }
}
