//! `chiplab discover`

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Status;
use super::console::{Spinner, print, say};
use super::options::{GameOptions, Machine, Turn, file, parse_seconds, unsolved_filter};
use crate::deadline::Deadline;
use crate::discover::{
    Checked, Discovery, FoundRule, Lemmas, ProofStatus, SearchContext, StopReason, discover,
};
use crate::error::{Result, bail};
use crate::game::catalogue::Loaded;
use crate::output::{Output, refuse_overwriting};
use crate::position::Size;
use crate::prove::SmtSolver;
use crate::solve::Solver;
use crate::table::Selection;
use crate::text::{MAX_SOURCE_BYTES, counted, listed, read_file};

/// Find a rule from the game's moves and tables, and prove it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  chiplab discover eat-the-chip\n  chiplab discover long-step-chase --where 'h == w'"
)]
pub struct Options {
    #[command(flatten)]
    game: GameOptions,
    /// Whose turn the rule speaks of
    #[arg(long, value_enum, default_value = "alice")]
    turn: Turn,
    /// Only these positions; the rule carries the condition
    #[arg(long = "where", value_name = "FORMULA", allow_hyphen_values = true)]
    filter: Option<String>,
    /// Look for the depth too
    #[arg(long)]
    depth: bool,
    /// The same seed gives the same rule
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    timeout: Duration,
    /// The z3 or cvc5 program [default: whichever is on PATH; with none, the rule is only checked]
    #[arg(long, value_name = "PATH")]
    smt_solver: Option<PathBuf>,
    /// Write the rule to this file, if one is found
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Let --out replace a file that `discover` did not write, or that was edited since
    #[arg(long, requires = "out")]
    force: bool,
}

/// Starts the last line of a rule in a file, which ends with a checksum of the lines before.
const SEAL: &str =
    "# Written by `chiplab discover`, which may replace it while it is unedited. Checksum: ";

pub fn run(options: &Options, machine: &Machine) -> Result<Status> {
    let deadline = Deadline::NEVER.within(options.timeout);
    let Loaded { game, path } = options.game.load()?;
    if let Some(key) = game.undiscoverable_key() {
        say(format_args!(
            "no rule was looked for: `discover` cannot take a game with {key}; try `plot` and `verify`"
        ));
        return Ok(Status::Undecided);
    }
    let out = file(options.out.as_deref());
    let check_out = || match out {
        Some(out) if !options.force => refuse_replacing_users_work(out),
        _ => Ok(()),
    };
    // The game's rule is no input here.
    out.map(|out| refuse_overwriting(out, path.as_deref())).transpose()?;
    check_out()?;
    let output = out.map(Output::create).transpose()?;
    let why =
        "`discover` is to find that; --where can use the sizes, parameters, turn and coordinates";
    let filter = unsolved_filter(&game, options.filter.as_deref(), why)?;
    let selection = Selection { turn: options.turn.side(), filter };
    let assignments = options.game.sweep(&game)?.assignments();
    let solver = Solver { depth: options.depth, deadline, ..machine.solver() };
    let smt =
        options.smt_solver.as_deref().map(SmtSolver::at).transpose()?.or_else(SmtSolver::find);
    let spinner = Spinner::new(machine.quiet);
    let progress = |doing: &str| spinner.show(doing);
    let context = SearchContext::new(solver, options.seed, smt.as_ref(), &progress);
    let discovery = discover(&game, selection, assignments, &context)?;
    drop(spinner);

    let whose = match options.turn.side() {
        Some(side) => format!("{side} to move"),
        None => "either side to move".to_owned(),
    };
    let title = comment(&format!("{}, {whose}.", game.title));
    let give_up = |what: &str, reason| {
        let (when, remedy) = match reason {
            StopReason::TimeLimit => {
                (format!("in {} s", options.timeout.as_secs_f64()), "a longer --timeout")
            }
            StopReason::MemoryLimit => {
                ("within the memory allowed".to_owned(), "more --max-memory")
            }
            StopReason::Exhausted => ("before the search ran out".to_owned(), "another --seed"),
        };
        say(format_args!(
            "no {what} was found {when}, which does not mean that none exists; try a narrower --where or {remedy}"
        ));
    };
    let (text, status) = match discovery {
        Discovery::Found(found) if found.unconfirmed_on().is_some() => {
            say(
                "the rule is unconfirmed: it has no proof, and the boards checked do not reach past the numbers in the game's file; try a longer --timeout, more --max-memory or smaller numbers",
            );
            (title + &found_text(&found), Status::Undecided)
        }
        Discovery::Found(found) => (title + &found_text(&found), Status::Done),
        Discovery::OutcomeOnly(found, reason) => {
            give_up("rule for the depth", reason);
            let warning = comment("The outcome only: no rule for the depth was found.");
            (title + &warning + &found_text(&found), Status::Undecided)
        }
        Discovery::NoRule(lemmas, reason) => {
            give_up("rule", reason);
            (
                lemmas.map_or(String::new(), |lemmas| title + &lemmas_text(&lemmas)),
                Status::Undecided,
            )
        }
        Discovery::NoPositions => {
            say(
                "no rule was found, since no position was met on any board that is small enough to solve; check --where and the game's walls",
            );
            (String::new(), Status::Undecided)
        }
    };
    let Some(output) = output.filter(|_| status == Status::Done) else {
        return print(&text, status);
    };
    // The file may have been edited during the search, and neither it nor the rule is to be lost.
    if let Err(refusal) = check_out() {
        print(&text, status)?;
        return Err(refusal);
    }
    let is_special = out.is_some_and(|out| out.exists() && !out.is_file());
    output.finish_with(if is_special { text } else { sealed(&text) }.as_bytes())?;
    Ok(status)
}

fn sealed(rule: &str) -> String {
    format!("{rule}{SEAL}{}\n", checksum(rule))
}

/// Of the words alone, since an editor may tidy the spaces of a file that nobody meant to change.
fn checksum(rule: &str) -> String {
    let mut checksum = flate2::Crc::new();
    for word in rule.split_whitespace() {
        checksum.update(format!("{word} ").as_bytes());
    }
    format!("{:08x}", checksum.sum())
}

fn refuse_replacing_users_work(out: &Path) -> Result<()> {
    let is_intact = |(rule, sum): (&str, &str)| checksum(rule) == sum.trim();
    let is_ours = |text: String| text.is_empty() || text.rsplit_once(SEAL).is_some_and(is_intact);
    if out.is_file() && !read_file(out, "rule", MAX_SOURCE_BYTES).is_ok_and(is_ours) {
        bail!(
            "{} was not written by `discover --out`, or has been edited since; write to another file, or replace it with --force",
            out.display()
        );
    }
    Ok(())
}

/// Any text as comment lines of a rule.
fn comment(text: &str) -> String {
    const WIDTH: usize = 100;
    let mut lines: Vec<String> = Vec::new();
    for word in
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty())
    {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(format!("# {word}")),
        }
    }
    lines.join("\n") + "\n"
}

fn unconfirmed_text(short_of: Option<Size>) -> String {
    let text = |size| {
        format!(
            "Unconfirmed: the game's own numbers call for a board of {size}, which could not be checked."
        )
    };
    short_of.map_or(String::new(), |size| comment(&text(size)))
}

fn found_text(found @ FoundRule { rule, checked, status }: &FoundRule) -> String {
    let verdict = match status {
        ProofStatus::Proved => comment("Proved for every board size."),
        ProofStatus::Unproved { why, .. } => {
            comment(&checked_text(checked)) + &comment(&format!("No proof: {why}."))
        }
    };
    unconfirmed_text(found.unconfirmed_on()) + &verdict + &rule.text
}

fn checked_text(Checked { positions, fitted, unseen, .. }: &Checked) -> String {
    let settings = |sizes: &[Size], noun: &str| {
        let broadest = sizes.iter().max_by_key(|size| (size.h.min(size.w), size.area()))?;
        Some(format!("{} up to {broadest}", counted(sizes.len() as u64, noun)))
    };
    let unseen = settings(unseen, "larger board")
        .map(|settings| format!("{settings} that it was not fitted to"));
    let both = settings(fitted, "board").into_iter().chain(unseen);
    format!("Checked on {}: {} in all.", listed(both), counted(*positions, "position"))
}

fn lemmas_text(Lemmas { rule, settings, positions, claimed, short_of }: &Lemmas) -> String {
    // Rounded down, so that a part never shows as the whole.
    let permille = 1000 * claimed / positions.max(&1);
    let verdict = format!(
        "Lemmas only. Checked on {}, where they cover {}.{}% of the {}.",
        counted(*settings as u64, "board"),
        permille / 10,
        permille % 10,
        counted(*positions, "position"),
    );
    comment(&verdict) + &unconfirmed_text(*short_of) + &rule.text
}
