//! The games that are built into the binary, and loading a game by name or path.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::Game;
use crate::error::{Result, bail, excerpt, suggest};
use crate::text::{MAX_SOURCE_BYTES, read_file};

static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/data/games");

/// The bundled games' names, sorted.
pub fn names() -> Vec<&'static str> {
    let file_names = BUNDLED.files().filter_map(|file| file.path().to_str());
    let mut names: Vec<&str> = file_names.filter_map(|name| name.strip_suffix(".toml")).collect();
    names.sort_unstable();
    names
}

fn bundled(name: &str, ending: &str) -> Option<&'static str> {
    BUNDLED.get_file(format!("{name}.{ending}"))?.contents_utf8()
}

/// A game, and where it came from.
#[derive(Debug, Clone)]
pub struct Loaded {
    pub game: Arc<Game>,
    /// `None` for a bundled game.
    pub path: Option<PathBuf>,
}

/// A bundled game's name wins over a file of that name, which `./NAME` still reaches.
pub fn load(name_or_path: &Path) -> Result<Loaded> {
    let shown = name_or_path.display().to_string();
    if let Some(text) = bundled(&shown, "toml").filter(|_| names().contains(&shown.as_str())) {
        let game = Game::parse(&shown, &format!("{shown}.toml"), text)?;
        return Ok(Loaded { game: game.into(), path: None });
    }
    if !shown.contains(['.', '/', '\\']) && !name_or_path.exists() {
        let remedy = match name_or_path.with_extension("toml") {
            file if file.exists() => format!("did you mean `{}`?", file.display()),
            _ => suggest(&shown, names()),
        };
        bail!("`{}` is neither a bundled game nor a file; {remedy}", excerpt(&shown));
    }
    let text = read_file(name_or_path, "game file", MAX_SOURCE_BYTES)?;
    let name = name_or_path.file_stem().unwrap_or_default().to_string_lossy();
    Ok(Loaded { game: Game::parse(&name, &shown, &text)?.into(), path: Some(name_or_path.into()) })
}

impl Loaded {
    /// Where the game's own rule would be: `NAME.rule` beside `NAME.toml`.
    pub fn rule_path(&self) -> Option<PathBuf> {
        self.path.as_ref().map(|path| path.with_extension("rule"))
    }

    /// The name and text of the game's own rule, if it has one.
    pub fn rule_source(&self) -> Result<Option<(String, String)>> {
        let name = &self.game.name;
        Ok(match self.rule_path() {
            None => bundled(name, "rule").map(|text| (format!("{name}.rule"), text.to_owned())),
            Some(path) if path.is_file() => {
                Some((path.display().to_string(), read_file(&path, "rule", MAX_SOURCE_BYTES)?))
            }
            Some(_) => None,
        })
    }
}
