//! A sweep as a folder with a file for each board, which a later run can resume.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::Tabulation;
use crate::error::{Error, Result, bail};
use crate::game::{Board, Game, Map};
use crate::output::{Output, remove_abandoned, room_in};
use crate::solve::{Boards, Job, Progress};
use crate::text::read_file;

/// Records what the folder's files are tables of. It is hidden, so that `*` matches only tables.
const MANIFEST: &str = ".chiplab-sweep.json";
const FORMAT: u64 = 1;
const MAX_MANIFEST_BYTES: usize = 16 << 20;

/// The manifest's keys, and how a refusal speaks of each.
const SETTINGS: [(&str, &str); 9] = [
    ("game", "from another game"),
    ("definition", "from another game file"),
    ("map", "with another --map"),
    ("turn", "with another --turn"),
    ("where", "with another --where"),
    ("depth", "with another choice of --no-depth"),
    ("grundy", "with another choice of --grundy"),
    ("summary", "with another choice of --summary"),
    ("gzip", "with another choice of --gzip"),
];

impl Tabulation {
    /// Writes the files that `folder` lacks, and gives their number.
    /// The `map` is the boards' own, of which a shard may have none.
    pub fn fill(
        &self,
        folder: &Path,
        boards: &Boards,
        map: Option<&Map>,
        progress: Progress,
    ) -> Result<usize> {
        let (mut missing, game) = (self.served(boards), &boards.game);
        let path = |board: &Board| folder.join(self.file_name(game, board));
        missing.boards.retain(|board| !path(board).is_file());
        let is_table = |name: &str| is_table_of(game, name);
        remove_abandoned(folder, |name| name == MANIFEST || is_table(name));
        let disk = folder.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        self.check(&missing, room_in(disk))?;
        claim(folder, &self.manifest(game, map), is_table)?;
        let write = |job: Job| {
            let mut sink =
                self.sink(game, Output::create_in_tidy_folder(&path(&job.arena.board))?)?;
            self.chunks(&job, |chunk| sink.put(chunk))?;
            sink.finish()
        };
        missing.for_each(self.usage(), progress, write, Ok)?;
        Ok(missing.boards.len())
    }

    /// As in `GAME-1x30-k3.csv`.
    fn file_name(&self, game: &Game, board: &Board) -> String {
        board.file_stem(game) + if self.gzip { ".csv.gz" } else { ".csv" }
    }

    fn manifest(&self, game: &Game, map: Option<&Map>) -> Json {
        let filter = self.selection.filter.as_ref();
        json!({
            "format": FORMAT,
            "game": game.name,
            "definition": definition(game),
            "map": map.map(|map| format!("{} {:016x}", map.size, fingerprint(map.walls.words()))),
            "turn": self.selection.turn.map_or("both", |turn| turn.name()).to_lowercase(),
            "where": filter.map(|filter| filter.text().split_whitespace().collect::<String>()),
            "depth": self.depth,
            "grundy": self.grundy,
            "summary": self.summary,
            "gzip": self.gzip,
        })
    }
}

/// The game's file without its comments and the keys that change no table.
fn definition(game: &Game) -> Json {
    let mut file: toml::Table =
        game.text.trim_start_matches('\u{feff}').parse().unwrap_or_default();
    file.retain(|key, _| !["format", "title", "source", "figure"].contains(&key));
    if let Some(toml::Value::Table(board)) = file.get_mut("board") {
        board.remove("size");
    }
    // The order of a JSON object's keys does not count, and that of the columns does.
    json!({ "keys": file, "columns": game.board_names() })
}

/// FNV-1a, which unlike the standard hasher is the same in every release.
fn fingerprint(words: &[u64]) -> u64 {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes());
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

fn is_table_of(game: &Game, name: &str) -> bool {
    let board = name.strip_prefix(&game.name).and_then(|rest| rest.strip_prefix('-'));
    board.is_some_and(|board| board.starts_with(|first: char| first.is_ascii_digit()))
        && (name.ends_with(".csv") || name.ends_with(".csv.gz"))
}

/// Marks the folder as this sweep's, unless it is another's. Shards may do so at the same moment.
fn claim(folder: &Path, wanted: &Json, is_table: impl Fn(&str) -> bool) -> Result<()> {
    let (path, shown) = (folder.join(MANIFEST), folder.display());
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let names: Vec<String> = entries.map(|it| it.file_name().to_string_lossy().into()).collect();
    let text = format!("{wanted:#}\n");
    if !path.exists() {
        if let Some(table) = names.iter().find(|name| is_table(name)) {
            bail!(
                "{shown} holds {table}, but no {MANIFEST} to say how that was made; write to another folder, or remove the tables"
            );
        }
        let mut output = Output::create(&path)?;
        output.write(text.as_bytes())?;
        output.finish_unless_present()?;
    }
    let found: Json = serde_json::from_str(&read_file(&path, "manifest", MAX_MANIFEST_BYTES)?)
        .map_err(|cause| {
            Error::new(format!("{} is damaged ({cause}); write to another folder", path.display()))
        })?;
    if found["format"] != FORMAT {
        bail!(
            "{shown} is a sweep of format {}, and this chiplab reads format {FORMAT}; upgrade it, or write to another folder",
            found["format"]
        );
    }
    match SETTINGS.iter().find(|(key, _)| found[key] != wanted[key]) {
        None => Ok(()),
        // The run that marked it wrote nothing.
        Some(_) if names == [MANIFEST] => Output::create(&path)?.finish_with(text.as_bytes()),
        Some((key, how)) => bail!(
            "{shown} was filled {how} (see \"{key}\" in its {MANIFEST}); use the same, or write to another folder"
        ),
    }
}
