//! The command line: one file for each subcommand, which parses, calls the library and prints.

mod console;
mod contest;
mod discover;
mod explore;
mod games;
mod generate;
mod interrupt;
mod options;
mod plot;
mod prove;
mod report;
mod solve;
mod tabulate;
mod verify;

use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};

use crate::error::{Error, Result};
use options::Resources;

/// Solve, plot, verify, discover and prove two-player games of heaps, lists, graphs and chips.
#[derive(Parser)]
#[command(name = "chiplab", version, propagate_version = true, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    machine: Resources,
}

const AFTER_HELP: &str = "\
Exit codes: 0 done, holds or proved; 1 refuted; 2 bad input or a failed run; 3 undecided.

Examples:
  chiplab report
  chiplab verify --board 1..12x1..12";

#[derive(Subcommand)]
enum Command {
    Explore(explore::Options),
    Tabulate(tabulate::Options),
    Verify(verify::Options),
    Solve(solve::Options),
    Gen(generate::Options),
    Plot(plot::Options),
    Prove(prove::Options),
    Discover(discover::Options),
    Report(report::Options),
    Games(games::Options),
    /// Print a script that completes chiplab's commands in a shell
    #[command(after_help = "Examples:\n  chiplab completions bash\n  chiplab completions fish")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// How a run that did not fail ends. Its number is the exit code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Status {
    Done = 0,
    Refuted = 1,
    Undecided = 3,
}

const FAILED: u8 = 2;

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    match Cli::try_parse().map_err(misplaced_option).and_then(run) {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) => {
            console::say(format_args!("error: {error}"));
            ExitCode::from(FAILED)
        }
    }
}

/// For a command that only writes data: a reader who leaves has had all that they wanted. Where
/// the exit code is a verdict, a run that a closed pipe cuts short has none, and fails.
fn until_pipe_closes(result: Result<Status>) -> Result<Status> {
    match result {
        Err(error) if error.is_closed_pipe() => Ok(Status::Done),
        result => result,
    }
}

/// Subcommands, options that others have, and what to do instead.
const MISPLACED: [(&str, &[&str], &str); 10] = [
    (
        "discover",
        &["--board", "--map"],
        "it speaks of every size; narrow it with --where, as in 'h == 1'",
    ),
    ("discover", &["--rule"], "it reads no rule; check one with `verify` or `prove`"),
    ("solve", &["--where"], "it answers each position that it is given; see `tabulate --where`"),
    ("report", &["--turn", "--where"], "give it to a [[figure]] in the game's file"),
    ("tabulate", &["--rule"], "it solves every position; check a rule with `verify`"),
    ("verify", &["--out"], "redirect its report, or list the wrong claims with --mismatches"),
    (
        "prove",
        &["--board"],
        "it speaks of every size; narrow it with --where 'h == w', or use `verify`",
    ),
    ("prove", &["--map"], "it speaks of every size; give the game `walls`, or use `verify`"),
    (
        "prove",
        &["--turn"],
        "the rule says whose turn it speaks of; use `turn both`, or --where 'turn == Bob'",
    ),
    ("prove", &["--out"], "redirect its report, or keep the obligations with --smt"),
];

/// Exits with clap's own message, unless there is a better one.
fn misplaced_option(error: clap::Error) -> Error {
    let given =
        error.get(ContextKind::InvalidArg).filter(|_| error.kind() == ErrorKind::UnknownArgument);
    let option = given.map(ToString::to_string).unwrap_or_default();
    let applies = |(command, options, _): &&(&str, &[&str], &str)| {
        options.contains(&option.as_str()) && std::env::args_os().any(|word| word == *command)
    };
    match MISPLACED.iter().find(applies) {
        Some((command, _, remedy)) => {
            Error::new(format!("`{command}` takes no {option}: {remedy}"))
        }
        None => error.exit(),
    }
}

fn run(Cli { command, machine }: Cli) -> Result<Status> {
    interrupt::clean_up_on_signals();
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(machine.threads())
        .use_current_thread()
        .build_global();
    threads.map_err(|cause| {
        Error::new(format!("cannot start the threads: {cause}; ask for fewer with --threads"))
    })?;
    match command {
        Command::Explore(options) => explore::run(&options, &machine),
        Command::Tabulate(options) => until_pipe_closes(tabulate::run(&options, &machine)),
        Command::Verify(options) => verify::run(&options, &machine),
        Command::Solve(options) => until_pipe_closes(solve::run(&options, &machine)),
        Command::Gen(options) => generate::run(&options, &machine),
        Command::Plot(options) => until_pipe_closes(plot::run(&options, &machine)),
        Command::Prove(options) => prove::run(&options, &machine),
        Command::Discover(options) => discover::run(&options, &machine),
        Command::Report(options) => report::run(&options, &machine),
        Command::Games(options) => games::run(&options),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "chiplab", &mut script);
            console::print(&String::from_utf8_lossy(&script), Status::Done)
        }
    }
}
