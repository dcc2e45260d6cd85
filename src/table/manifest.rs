//! The record of what a sweep folder's files are tables of.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::Tabulation;
use crate::error::{Error, Result, bail};
use crate::formula::Datum;
use crate::game::{Map, Sweep};
use crate::output::Output;
use crate::text::read_file;

/// It is hidden, so that `*` matches only tables.
const NAME: &str = ".chiplab-sweep.json";
const FORMAT: u64 = 1;
const MOST_BYTES: usize = 16 << 20;

/// The keys of a game file that change no setting's table; `*` is any key or item. Every other key
/// counts, known or not. Those that choose boards, parameters or a window are here because what
/// they choose is recorded, in a file's name or beside the definition.
const INERT_KEYS: [&str; 11] = [
    "format",
    "title",
    "source",
    "description",
    "figure",
    "contest",
    "upto",
    "state.*.upto",
    "move.*.name",
    "board.size",
    "board.marks",
];

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    format: u64,
    game: String,
    definition: Definition,
    map: Option<String>,
    turn: String,
    #[serde(rename = "where")]
    filter: Option<String>,
    depth: bool,
    grundy: bool,
    summary: bool,
    gzip: bool,
    /// By variable with an open range.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    window: BTreeMap<String, i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    horizon: Option<i64>,
    /// By list parameter: a digest of its values.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    lists: BTreeMap<String, String>,
}

/// What a manifest of any format has.
#[derive(Deserialize)]
struct Version {
    format: u64,
}

#[derive(Serialize, Deserialize)]
struct Definition {
    /// The game's file, without its comments and [`INERT_KEYS`].
    keys: Json,
    /// The order of a JSON object's keys does not count, and that of the columns does.
    columns: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    variables: Vec<String>,
}

impl Manifest {
    pub fn new(tabulation: &Tabulation, sweep: &Sweep) -> Result<Manifest> {
        let game = sweep.game();
        let common = sweep.common();
        let windows = game.variables.iter().zip(&common.upto).filter(|(it, _)| it.is_open());
        let window = windows.map(|(it, &upto)| (game.slot_name(it.slot).to_owned(), upto));
        let lists = game.params.iter().zip(&common.list_values).filter(|(it, _)| it.is_list());
        let digest = |values: &[Datum]| {
            format!("{:016x}", fnv_1a(values.iter().flat_map(|it| it.to_string().into_bytes())))
        };
        let walls = |map: &Map| fnv_1a(map.walls.words().iter().flat_map(|it| it.to_le_bytes()));
        let Tabulation { ref selection, depth, grundy, summary, gzip } = *tabulation;
        let filter = selection.filter.as_ref();
        Ok(Manifest {
            format: FORMAT,
            game: game.name.clone(),
            definition: Definition::of(sweep)?,
            map: sweep.map().map(|map| format!("{} {:016x}", map.size, walls(map))),
            turn: selection.turn.map_or("both", |turn| turn.name()).to_lowercase(),
            filter: filter.map(|filter| filter.text().split_whitespace().collect()),
            depth,
            grundy,
            summary,
            gzip,
            window: window.collect(),
            horizon: common.horizon,
            lists: lists.map(|(param, values)| (param.name.clone(), digest(values))).collect(),
        })
    }

    /// Marks the folder as this sweep's, unless it is another's. Shards may do so at the same moment.
    pub fn claim(&self, folder: &Path, is_table: impl Fn(&str) -> bool) -> Result<()> {
        // A table comes after its manifest, so they are looked for in the other order.
        let table = other_files(folder).find(|name| is_table(name));
        if !folder.join(NAME).exists() {
            if let Some(table) = table {
                bail!(
                    "{} holds {table}, but no {NAME} to say how that was made; write to another folder, or remove the tables",
                    folder.display()
                );
            }
            self.written(folder)?.finish_unless_present()?;
        }
        // A run that wrote nothing does not bind the folder.
        let is_unused = || other_files(folder).next().is_none();
        if self.difference(&Manifest::read(folder)?).is_some() && is_unused() {
            self.written(folder)?.finish_if(|| Ok(is_unused()))?;
        }
        self.check(folder)
    }

    /// Refuses a folder that is another sweep's.
    pub fn check(&self, folder: &Path) -> Result<()> {
        match self.difference(&Manifest::read(folder)?) {
            None => Ok(()),
            Some((key, how)) => bail!(
                "{} was filled {how} (see \"{key}\" in its {NAME}); use the same, or write to another folder",
                folder.display()
            ),
        }
    }

    /// The first key that differs, and how a refusal speaks of it.
    fn difference(&self, other: &Manifest) -> Option<(&'static str, &'static str)> {
        let keys = [
            (self.game == other.game, "game", "from another game"),
            (
                self.definition.agrees_with(&other.definition),
                "definition",
                "from another game file",
            ),
            (self.lists == other.lists, "lists", "with other values of a list"),
            (self.window == other.window, "window", "with another --upto"),
            (self.horizon == other.horizon, "horizon", "with another --horizon"),
            (self.map == other.map, "map", "with another --map"),
            (self.turn == other.turn, "turn", "with another --turn"),
            (self.filter == other.filter, "where", "with another --where"),
            (self.depth == other.depth, "depth", "with another choice of --no-depth"),
            (self.grundy == other.grundy, "grundy", "with another choice of --grundy"),
            (self.summary == other.summary, "summary", "with another choice of --summary"),
            (self.gzip == other.gzip, "gzip", "with another choice of --gzip"),
        ];
        keys.into_iter().find(|(is_same, ..)| !is_same).map(|(_, key, how)| (key, how))
    }

    fn written(&self, folder: &Path) -> Result<Output> {
        let text = serde_json::to_string_pretty(self)
            .map_err(|cause| Error::new(format!("cannot record the sweep: {cause}")))?;
        let mut output = Output::create(&folder.join(NAME))?;
        output.write(format!("{text}\n").as_bytes())?;
        Ok(output)
    }

    fn read(folder: &Path) -> Result<Manifest> {
        let path = folder.join(NAME);
        let text = read_file(&path, "manifest", MOST_BYTES)?;
        let damaged = |cause: serde_json::Error| {
            Error::new(format!("{} is damaged ({cause}); write to another folder", path.display()))
        };
        let Version { format } = serde_json::from_str(&text).map_err(damaged)?;
        if format != FORMAT {
            bail!(
                "{} is a sweep of format {format}, and this chiplab reads format {FORMAT}; upgrade it, or write to another folder",
                folder.display()
            );
        }
        serde_json::from_str(&text).map_err(damaged)
    }
}

/// The names in the folder, but for the manifest and any that is being written.
fn other_files(folder: &Path) -> impl Iterator<Item = String> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    names.filter(|name| !name.contains(NAME))
}

impl Definition {
    fn of(sweep: &Sweep) -> Result<Definition> {
        let game = sweep.game();
        let mut keys = toml::from_str(&game.text)
            .map_err(|cause| Error::new(format!("cannot record the game's file: {cause}")))?;
        remove_inert(&mut keys);
        let variables = game.variables.iter().map(|it| game.slot_name(it.slot).to_owned());
        Ok(Definition { keys, columns: sweep.common().names(game), variables: variables.collect() })
    }

    fn agrees_with(&self, other: &Definition) -> bool {
        self.columns == other.columns
            && self.variables == other.variables
            && self.normal_form() == other.normal_form()
    }

    /// The keys, less what may differ between files that give the same tables.
    fn normal_form(&self) -> Json {
        let mut keys = self.keys.clone();
        // The release that wrote them may have known fewer inert keys.
        remove_inert(&mut keys);
        // A table's name holds the value of each integer parameter, and the manifest those of lists.
        remove(&mut keys, "params");
        if let Json::Object(sections) = &mut keys {
            sections.retain(|_, section| !section.as_object().is_some_and(|it| it.is_empty()));
        }
        keys
    }
}

fn remove_inert(keys: &mut Json) {
    INERT_KEYS.iter().for_each(|path| remove(keys, path));
}

fn remove(value: &mut Json, path: &str) {
    match (value, path.split_once('.')) {
        (Json::Object(keys), None) => drop(keys.shift_remove(path)),
        (Json::Object(keys), Some((first, rest))) => {
            let chosen = keys.iter_mut().filter(|(key, _)| first == "*" || *key == first);
            chosen.for_each(|(_, inner)| remove(inner, rest));
        }
        (Json::Array(items), Some(("*", rest))) => {
            items.iter_mut().for_each(|item| remove(item, rest));
        }
        _ => {}
    }
}

/// Unlike the standard hasher, this is the same in every release.
fn fnv_1a(bytes: impl Iterator<Item = u8>) -> u64 {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x100_0000_01b3;
    bytes.fold(OFFSET_BASIS, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME))
}

#[cfg(test)]
mod tests {
    use super::Definition;

    fn definition(text: &str) -> Definition {
        Definition {
            keys: toml::from_str(text).unwrap(),
            columns: Vec::new(),
            variables: Vec::new(),
        }
    }

    #[test]
    fn only_keys_that_change_a_table_count() {
        let game =
            "[params]\nk = 3\nS = [1]\n[state]\na = { range = '0..' }\n[[move]]\nset = 'a -= k'\n";
        let agrees = |text: &str| definition(game).agrees_with(&definition(text));
        assert!(agrees(&format!("upto = 5\ndescription = ''\n{game}name = 'take'\n")));
        assert!(agrees(&format!("{game}[contest]\nline = 'a'\n")));
        assert!(agrees(&format!("{game}[board]\nsize = ['k', 1]\nmarks = {{ F = ['k'] }}\n")));
        assert!(agrees(&game.replace("'0..'", "'0..', upto = 9").replace("k = 3", "k = 4")));

        assert!(!agrees(&format!("illegal = 'a == 2'\n{game}")));
        assert!(!agrees(&format!("{game}if = 'a > 3'\n")));
        assert!(!agrees(&format!("{game}[board]\norigin = 0\n")));
        assert!(!agrees(&format!("{game}[let]\nupto = '1'\n")));
    }
}
