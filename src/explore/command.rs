//! The commands that do what the page does.

use super::Library;
use super::view::{View, given, items};
use crate::error::Result;

/// A longer rule is named as a file.
const LONGEST_RULE: usize = 200;

pub struct ShellLine<'v> {
    view: &'v View,
    name: String,
    words: Vec<String>,
    /// What it reads, and the page offers.
    downloads: Vec<String>,
}

impl<'v> ShellLine<'v> {
    /// With the game and its parameters.
    pub fn new(library: &Library, subcommand: &str, view: &'v View) -> Result<Self> {
        let entry = library.entry(&view.subject)?;
        let words = vec!["chiplab".to_owned(), subcommand.to_owned()];
        let mut command =
            Self { view, name: entry.game.name.clone(), words, downloads: Vec::new() };
        let game = match view.subject.text {
            Some(_) => command.download("toml"),
            None => entry.key.clone(),
        };
        command.words.push(quoted(&game));
        Ok(command.repeated("set", &view.subject.set))
    }

    fn download(&mut self, ending: &str) -> String {
        let file = format!("{}.{ending}", self.name);
        self.downloads.push(file.clone());
        format!("./{file}")
    }

    /// Leaves out an option with no value.
    pub fn option(mut self, name: &str, value: &str) -> Self {
        self.words.extend(given(value).map(|value| format!("--{name} {}", quoted(value))));
        self
    }

    pub fn flag(mut self, name: &str) -> Self {
        self.words.push(format!("--{name}"));
        self
    }

    fn repeated(self, name: &str, values: &str) -> Self {
        items(values).fold(self, |command, value| command.option(name, value))
    }

    pub fn with_settings(mut self) -> Self {
        let subject = &self.view.subject;
        let map = given(&subject.map).map(|_| self.download("txt")).unwrap_or_default();
        self.repeated("board", &subject.board).option("map", &map).with_window()
    }

    pub fn with_window(self) -> Self {
        let subject = &self.view.subject;
        self.repeated("upto", &subject.upto).option("horizon", &subject.horizon)
    }

    pub fn with_rule(mut self) -> Self {
        let rule = self.view.rule.trim();
        let is_short = rule.len() <= LONGEST_RULE && !rule.contains('\n');
        let rule = if is_short { rule.to_owned() } else { self.download("rule") };
        self.option("rule", &rule)
    }

    pub fn with_figure(self) -> Self {
        let View { rows, cols, period, facet, show, turn, filter, origin, mixed, curve, .. } =
            self.view;
        self.option("rows", rows)
            .option("cols", cols)
            .option("period", period)
            .option("facet", facet)
            .option("show", if show == "outcome" { "" } else { show })
            .with_rule()
            .option("turn", if turn == "alice" { "" } else { turn })
            .option("where", filter)
            .option("origin", origin)
            .option("mixed", mixed)
            .repeated("curve", curve)
    }

    pub fn out(self, ending: &str) -> Self {
        let file = format!("{}.{ending}", self.name);
        self.option("out", &file)
    }

    pub fn line(self) -> CommandLine {
        CommandLine { text: self.words.join(" "), downloads: self.downloads }
    }
}

#[derive(serde::Serialize)]
pub struct CommandLine {
    pub text: String,
    downloads: Vec<String>,
}

fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "=._-/".contains(c);
    if word.chars().all(is_plain) {
        return word.to_owned();
    }
    let word = word.replace('\0', "");
    shlex::try_quote(&word).expect("only a zero byte cannot be quoted").into_owned()
}
