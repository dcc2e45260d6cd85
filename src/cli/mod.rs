//! The command line: one file for each subcommand, which parses, calls the library and prints.

mod console;
mod contest;
mod discover;
mod explore;
mod games;
mod generate;
mod interrupt;
mod machine;
mod misplaced;
mod open_params;
mod options;
mod outputs;
mod plot;
mod prove;
mod report;
mod solve;
mod status;
mod tabulate;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::{Error, Result};
use machine::Machine;
use status::{FAILED, Status};

/// Solve, plot, verify, discover and prove two-player games of heaps, lists, graphs and chips.
#[derive(Parser)]
#[command(name = "chiplab", version, propagate_version = true, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    machine: Machine,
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

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    match Cli::try_parse().map_err(misplaced::explain).and_then(run) {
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
