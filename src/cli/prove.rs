//! `chiplab prove`

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::options::{self, GameOptions, Resources, parse_seconds};
use super::{Status, console};
use crate::error::{Error, Result, bail};
use crate::game::catalogue::Loaded;
use crate::game::{Game, Sweep};
use crate::output::Output;
use crate::prove::{Conjecture, Procedures, ProofResult, Prover, SMT_FILE_MARK, SmtSolver};
use crate::rule::Rule;

/// Prove or refute a rule for every size, with z3, cvc5 or finite automata
#[derive(clap::Args)]
#[command(after_help = "Examples:
  chiplab prove one-two-k --set k=3..
  chiplab prove nim --rule 'Previous if xc == yc' --json")]
pub struct Options {
    #[command(flatten)]
    game: GameOptions,
    /// The rule to prove, as a file or as text [default: the game's own]
    #[arg(long, value_name = "FILE|TEXT")]
    rule: Option<String>,
    /// Only the positions where this holds, as in 'h == w'
    #[arg(long = "where", value_name = "FORMULA", allow_hyphen_values = true)]
    filter: Option<String>,
    /// Print the verdict as one JSON object
    #[arg(long)]
    json: bool,
    /// Keep an SMT-LIB file for each obligation in this folder
    #[arg(long, value_name = "DIR")]
    smt: Option<PathBuf>,
    /// Use this z3 or cvc5 alone [default: whichever is on PATH, and finite automata]
    #[arg(long, value_name = "PATH")]
    smt_solver: Option<PathBuf>,
    /// Give up as undecided after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "60")]
    timeout: Duration,
}

impl Options {
    /// The sweep in which each `k=3..` is `k=3`, and the parameters that are so left open.
    fn sweep(&self, game: &Arc<Game>) -> Result<(Sweep, Vec<usize>)> {
        let mut sweep = Sweep::new(game);
        let mut open = Vec::new();
        let name_in = |assignment: &'_ str| {
            assignment.split('=').next().unwrap_or_default().trim().to_owned()
        };
        for assignment in &self.game.set {
            let is_open = |least: &&str| {
                least.split_once('=').is_some_and(|(_, it)| it.trim().parse::<i64>().is_ok())
            };
            let least = assignment.trim_end().strip_suffix("..").filter(is_open);
            sweep.add_assignment(least.unwrap_or(assignment))?;
            if least.is_some() {
                let name = name_in(assignment);
                if self.game.set.iter().filter(|other| name_in(other) == name).count() > 1 {
                    bail!("`{name}` is left open and is also set; keep one --set for it");
                }
                open.extend(game.params.iter().position(|param| param.name == name));
            }
        }
        Ok((sweep, open))
    }

    fn procedures(&self) -> Result<Procedures> {
        Ok(match &self.smt_solver {
            Some(path) => Procedures::Smt(SmtSolver::at(path)?),
            None => Procedures::find(),
        })
    }
}

pub fn run(options: &Options, machine: &Resources) -> Result<Status> {
    let deadline = Instant::now() + options.timeout;
    let loaded = options.game.load()?;
    let game = &loaded.game;
    let rule = options::rule(&loaded, options.rule.as_deref())?;
    let (sweep, open) = options.sweep(game)?;
    let assignments = sweep.assignments();
    let why = "a proof has no table to take this from; say it with the board and the coordinates";
    let filter = options::unsolved_filter(game, options.filter.as_deref(), why)?;
    // A broken rule beside the game is no help, and no reason to refuse another rule.
    let own_rule = Rule::of_game(&loaded).unwrap_or(None);
    if let Some(folder) = &options.smt {
        Output::create(&folder.join("probe.smt2"))?;
    }

    let filter = filter.as_ref();
    let own_rule = own_rule.as_ref();
    let conjecture = Conjecture {
        game,
        assignments: &assignments,
        common: sweep.common(),
        open: &open,
        rule: &rule,
        filter,
        own_rule,
    };
    let result =
        Prover::new(options.procedures()?, machine.solver(), deadline).prove(&conjecture)?;
    if let Some(folder) = &options.smt {
        keep(folder, || conjecture.smt_files(&result), &loaded, options.rule.as_deref())?;
    }
    let text = if options.json {
        format!("{}\n", conjecture.json(&result))
    } else {
        conjecture.words(&result)
    };
    let status = match result {
        ProofResult::Proved(_) => Status::Done,
        ProofResult::Refuted(_) => Status::Refuted,
        ProofResult::Undecided(..) => Status::Undecided,
    };
    console::print(&text, status)
}

/// Writes the files, and removes those of an earlier proof, which would pass for part of this one.
fn keep<Files: Iterator<Item = (String, String)>>(
    folder: &Path,
    files: impl Fn() -> Files,
    loaded: &Loaded,
    rule: Option<&str>,
) -> Result<()> {
    let mut kept = HashSet::new();
    for (name, _) in files() {
        let path = folder.join(&name);
        options::protect_inputs(&path, loaded, &[rule.map(Path::new)])?;
        if path.exists() && !is_ours(&path) {
            bail!(
                "{} was not written by chiplab prove; move it, or give --smt another folder",
                path.display()
            );
        }
        kept.insert(OsString::from(name));
    }
    for (name, text) in files() {
        Output::create_in_tidy_folder(&folder.join(name))?.finish_with(text.as_bytes())?;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let path = entry.path();
        let is_numbered = name.as_encoded_bytes().first().is_some_and(u8::is_ascii_digit);
        if is_numbered && !kept.contains(&name) && is_ours(&path) {
            let attempt = format_args!("remove the old {}", path.display());
            fs::remove_file(&path).map_err(|cause| Error::io(attempt, &cause))?;
        }
    }
    Ok(())
}

fn is_ours(path: &Path) -> bool {
    let mut start = [0; SMT_FILE_MARK.len()];
    path.is_file()
        && path.extension().is_some_and(|ending| ending == "smt2")
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == SMT_FILE_MARK.as_bytes()
}
