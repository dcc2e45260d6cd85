//! What `discover` finds and proves: named games, seeded random pawn games, or a folder of games.
//!
//!     cargo bench --bench discover -- [named | pawns | PART OF A NAME]... [OPTIONS]

mod support;

use std::path::{Path, PathBuf};

use clap::Parser;
use fastrand::Rng;
use support::{Measured, chiplab, chiplab_at, measure};

#[derive(Parser)]
struct Options {
    /// `named`, `pawns`, or parts of games' names [default: all]
    filters: Vec<String>,
    /// The seed of the first pawn game; the search was tuned on those below 100
    #[arg(long, default_value_t = 0)]
    first: u64,
    /// How many random pawn games
    #[arg(long, default_value_t = 100)]
    count: u64,
    /// These pawn games instead, as in 111,112,142
    #[arg(long, value_delimiter = ',', conflicts_with_all = ["first", "count"])]
    seeds: Vec<u64>,
    /// Try the game files in this folder instead
    #[arg(long)]
    folder: Option<PathBuf>,
    /// Run this build of chiplab
    #[arg(long)]
    binary: Option<PathBuf>,
    /// The seconds allowed for each game
    #[arg(long, default_value = "60")]
    timeout: String,
    /// The threads for each game [default: all]
    #[arg(long)]
    threads: Option<String>,
    /// Keep the pawn games and their rules in this folder
    #[arg(long)]
    keep: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Standing {
    Missed,
    Found,
    Proved,
}

/// The most processor seconds for a named game.
const MOST_SECONDS: f64 = 10.0;

/// Each with its options, and the standing that it must reach.
const NAMED: [(&str, &[&str], Standing); 24] = [
    ("eat-the-chip", &[], Standing::Proved),
    ("eat-the-chip-cylinder", &[], Standing::Proved),
    ("eat-the-chip-stuck-loses", &[], Standing::Proved),
    ("benches/games/discover/wide-steps.toml", &[], Standing::Proved),
    ("benches/games/discover/diagonal-steps.toml", &[], Standing::Proved),
    ("benches/games/discover/long-steps.toml", &[], Standing::Proved),
    ("nim", &[], Standing::Proved),
    ("corner-knight", &[], Standing::Proved),
    ("benches/games/discover/subtract-1-3-4.toml", &[], Standing::Proved),
    ("benches/games/discover/subtract-2-5-7.toml", &[], Standing::Proved),
    ("king-duel", &[], Standing::Proved),
    ("long-step-chase", &["--where", "h == w"], Standing::Proved),
    ("three-coins", &[], Standing::Proved),
    ("wythoff", &[], Standing::Proved),
    ("benches/games/prove/wythoff-heaps.toml", &[], Standing::Proved),
    ("nim-heaps", &["--set", "m=3"], Standing::Proved),
    ("nim-heaps", &["--set", "m=3", "--grundy"], Standing::Proved),
    ("benches/games/prove/staircase.toml", &["--set", "stairs=6"], Standing::Proved),
    ("benches/games/prove/alice-and-brown.toml", &[], Standing::Proved),
    ("benches/games/prove/thanos.toml", &[], Standing::Proved),
    ("kayles", &["--grundy"], Standing::Proved),
    ("octal", &[], Standing::Proved),
    ("octal", &["--grundy"], Standing::Proved),
    ("euclid", &[], Standing::Found),
];

struct Row {
    standing: Standing,
    lines: usize,
    run: Measured,
}

fn discover(name: &str, game: &str, more: &[&str], options: &Options, note: &str) -> Row {
    let arguments = ["discover", game, "--timeout", &options.timeout];
    let threads = options.threads.iter().flat_map(|count| ["--threads", count]);
    let arguments = arguments.into_iter().chain(threads).chain(more.iter().copied());
    let run = measure(&mut match &options.binary {
        Some(binary) => chiplab_at(binary, arguments),
        None => chiplab(arguments),
    });
    assert!(matches!(run.code, Some(0 | 3)), "{name} failed");
    let found = run.code == Some(0);
    let proved = found && run.stdout.contains("\n# Proved ");
    let is_claim = |line: &&str| {
        let heads = ["Alice", "Bob", "Draw", "Next", "Previous", "grundy", "score"];
        heads.iter().any(|head| line.starts_with(head))
    };
    let lines = if found { run.stdout.lines().filter(is_claim).count() } else { 0 };
    let word = |yes| if yes { "yes" } else { "no" };
    println!(
        "{name:26} {:>5} {:>6} {lines:5} {:7.1} {:9.1}  {note}",
        word(found),
        word(proved),
        run.wall_seconds,
        run.processor_seconds
    );
    let standing = match (found, proved) {
        (false, _) => Standing::Missed,
        (true, false) => Standing::Found,
        (true, true) => Standing::Proved,
    };
    Row { standing, lines, run }
}

/// The file of a game in which each side has 2 to 5 forward steps of up to 2 rows and 2 columns,
/// and a line that describes it.
fn pawn_game(seed: u64) -> (String, String) {
    let mut rng = Rng::with_seed(seed).fork();
    let stuck = ["draw", "lose", "win"][seed as usize % 3];
    let mut text = format!("stuck = \"{stuck}\"\n");
    let mut note = format!("{stuck:4}");
    for (name, owner, forward) in [("a", "alice", 1), ("b", "bob", -1)] {
        let mut steps: Vec<[i32; 2]> =
            (0..10).map(|step| [forward * (1 + step / 5), step % 5 - 2]).collect();
        rng.shuffle(&mut steps);
        steps.truncate(rng.u32(2..=5) as usize);
        steps.sort_by_key(|&[rows, columns]| (rows.abs(), columns));
        text += &format!(
            "\n[[chip]]\nname = \"{name}\"\nowner = \"{owner}\"\nmoves = [{{ by = {steps:?} }}]\n"
        );
        note += &format!(" {steps:?}").replace(", ", ",");
    }
    (text, note)
}

impl Options {
    fn wants(&self, group: &str, name: &str) -> bool {
        self.filters.is_empty()
            || self.filters.iter().any(|filter| filter == group || name.contains(filter))
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn summarise(rows: &[Row], games: &str) {
    let reaching = |standing| rows.iter().filter(|row| row.standing >= standing).count();
    let found = reaching(Standing::Found);
    let proved = reaching(Standing::Proved);
    if !rows.is_empty() {
        println!("\nOf {} {games}, {found} were found and {proved} proved.", rows.len());
    }
}

/// Gives those that fall short.
fn named_games(options: &Options) -> Vec<String> {
    let mut shortfalls = Vec::new();
    for (game, more, expected) in NAMED {
        let name = stem(Path::new(game));
        if options.wants("named", &name) {
            let row = discover(&name, game, more, options, &more.join(" "));
            let is_too_long = name == "eat-the-chip" && row.lines > 8;
            if row.standing < expected || row.run.processor_seconds > MOST_SECONDS || is_too_long {
                shortfalls.push(name);
            }
        }
    }
    shortfalls
}

fn pawn_games(options: &Options) {
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let folder = options.keep.as_deref().unwrap_or(scratch.path());
    std::fs::create_dir_all(folder).expect("the folder can be made");
    let mut seeds = options.seeds.clone();
    if seeds.is_empty() {
        seeds.extend(options.first..options.first + options.count);
    }
    let mut rows = Vec::new();
    for seed in seeds {
        let name = format!("pawn-{seed:03}");
        if options.wants("pawns", &name) {
            let (text, note) = pawn_game(seed);
            let path = folder.join(format!("{name}.toml"));
            std::fs::write(&path, text).expect("the game can be written");
            let row = discover(&name, &path.to_string_lossy(), &[], options, &note);
            std::fs::write(path.with_extension("txt"), &row.run.stdout)
                .expect("the rule can be written");
            rows.push(row);
        }
    }
    summarise(&rows, "random pawn games");
}

fn games_in(folder: &Path, options: &Options) {
    let entries = std::fs::read_dir(folder).expect("the folder can be read");
    let mut paths =
        Vec::from_iter(entries.map(|entry| entry.expect("a file of the folder").path()));
    paths.retain(|path| {
        path.extension().is_some_and(|it| it == "toml") && options.wants("", &stem(path))
    });
    paths.sort();
    let row = |path: &PathBuf| discover(&stem(path), &path.to_string_lossy(), &[], options, "");
    summarise(&Vec::from_iter(paths.iter().map(row)), "games");
}

fn main() {
    let options = Options::parse();
    println!("{:26} found proved lines seconds processor", "game");
    if let Some(folder) = &options.folder {
        return games_in(folder, &options);
    }
    let shortfalls = named_games(&options);
    pawn_games(&options);
    assert!(shortfalls.is_empty(), "not as expected: {}", shortfalls.join(", "));
}
