//! A game's page.

use std::sync::Arc;

use super::markdown::{block, document, link, text};
use crate::game::Game;

pub const NAME: &str = "README.md";
pub const CHECK: &str = "verdict.txt";
pub const PROOF: &str = "proof.txt";

pub struct Figure {
    pub file_name: String,
    pub description: String,
    pub command: String,
}

/// What a report found. Each step comes with the command that repeats it.
pub struct Page {
    pub game: Arc<Game>,
    pub figures: Vec<Figure>,
    /// The file's name, and the command.
    pub table: (String, String),
    pub rule: Option<String>,
    /// The verdict in brief, and the command.
    pub check: Option<(String, String)>,
    pub proof: Option<(String, String)>,
}

impl Page {
    pub fn markdown(&self) -> String {
        let mut parts = vec![format!("# {}", text(&self.game.title)), self.introduction()];
        parts.push("## Pictures".to_owned());
        for Figure { file_name, description, command } in &self.figures {
            let image = format!("!{}", link(description, file_name));
            parts.extend([image, block("sh", command)]);
        }
        parts.push("## Rule".to_owned());
        parts.push(match &self.rule {
            Some(rule) => block("text", rule),
            None => {
                "This game has no rule of its own. `chiplab discover` looks for one.".to_owned()
            }
        });
        for (step, file) in [(&self.check, CHECK), (&self.proof, PROOF)] {
            if let Some((verdict, command)) = step {
                parts.push(format!("{} Details: {}.", text(verdict), link(file, file)));
                parts.push(block("sh", command));
            }
        }
        let (name, command) = &self.table;
        let table = link(name, &format!("../../data/tables/{name}"));
        parts.extend(["## Table".to_owned(), table, block("sh", command)]);
        parts.push("This page is written by `chiplab report`.".to_owned());
        document(parts)
    }

    /// The comment at the top of the game's file, and its source.
    fn introduction(&self) -> String {
        let comment = self.game.text.lines().map_while(|line| line.strip_prefix('#'));
        let mut sentences: Vec<String> = comment.map(|line| line.trim().to_owned()).collect();
        sentences.extend(self.game.source.iter().map(|source| format!("Source: {source}.")));
        text(&sentences.join(" "))
    }
}
