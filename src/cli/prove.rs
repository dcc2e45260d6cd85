//! `chiplab prove`

mod smt_folder;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::console;
use super::machine::Machine;
use super::open_params::OpenParams;
use super::options::{self, GameOptions, parse_seconds};
use super::status::Status;
use crate::error::Result;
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

pub fn run(options: &Options, machine: &Machine) -> Result<Status> {
    let deadline = Instant::now() + options.timeout;
    let loaded = options.game.load()?;
    let game = &loaded.game;
    let rule = options::rule(&loaded, options.rule.as_deref())?;
    let OpenParams { least, open } = OpenParams::read(&options.game, game)?;
    let sweep = least.sweep(game)?;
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
