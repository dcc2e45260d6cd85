//! `chiplab games`

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::console;
use super::status::Status;
use crate::error::{Result, bail};
use crate::game::catalogue::{self, Loaded};

/// List the bundled games, or print one's file to start a variant from
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chiplab games\n  chiplab games wythoff")]
pub struct Options {
    /// The game to print
    name: Option<PathBuf>,
    /// Print the game's rule instead
    #[arg(long, requires = "name")]
    rule: bool,
}

pub fn run(options: &Options) -> Result<Status> {
    let text = match options.name.as_deref().map(load).transpose()? {
        None => listing()?,
        Some(loaded) if !options.rule => loaded.game.text.clone(),
        Some(loaded) => match loaded.rule_source()? {
            Some((_, text)) => text,
            None => bail!(
                "{} has no rule of its own; `chiplab discover` may find one",
                loaded.game.name
            ),
        },
    };
    console::print(&text, Status::Done)
}

/// A name means the bundled game, or `chiplab games nim > nim.toml` would meet its own output.
fn load(name: &Path) -> Result<Loaded> {
    catalogue::load_bundled(&name.to_string_lossy())?.map_or_else(|| catalogue::load(name), Ok)
}

fn listing() -> Result<String> {
    let names = catalogue::names();
    let mut text = String::new();
    let width = names.iter().map(|name| name.len()).max().unwrap_or(0);
    for name in names {
        let loaded = load(name.as_ref())?;
        let rule = if loaded.rule_source()?.is_some() { "rule" } else { "" };
        let source =
            loaded.game.source.as_ref().map_or(String::new(), |source| format!(" ({source})"));
        let _ = writeln!(text, "{name:width$}  {rule:4}  {}{source}", loaded.game.title);
    }
    Ok(text)
}
