//! `chiplab prove`

mod smt_folder;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::console;
use super::machine::Machine;
use super::options::{self, GameOptions, parse_seconds};
use super::status::Status;
use crate::error::{Result, bail};
use crate::game::{Game, Sweep};
use crate::prove::{Conjecture, ProofResult, Prover};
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
}

pub fn run(options: &Options, machine: &Machine) -> Result<Status> {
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
        smt_folder::check(folder)?;
    }

    let conjecture = Conjecture {
        game,
        assignments: &assignments,
        common: sweep.common(),
        open: &open,
        rule: &rule,
        filter: filter.as_ref(),
        own_rule: own_rule.as_ref(),
    };
    let procedures = options::procedures(options.smt_solver.as_deref())?;
    let result = Prover::new(procedures, machine.solver(), deadline).prove(&conjecture)?;
    if let Some(folder) = &options.smt {
        smt_folder::keep(
            folder,
            || conjecture.smt_files(&result),
            &loaded,
            options.rule.as_deref(),
        )?;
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
