//! `chiplab discover`

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Status;
use super::console::{Spinner, print, say};
use super::options::{
    Fallback, Resources, SourceOptions, Turn, file, parse_seconds, unsolved_filter,
};
use crate::deadline::Deadline;
use crate::discover::{Inquiry, SearchContext, Sought, discover};
use crate::error::{Result, bail};
use crate::game::catalogue::Loaded;
use crate::output::{Output, refuse_overwriting};
use crate::prove::{Procedures, SmtSolver};
use crate::solve::Solver;
use crate::table::{Selection, Source};
use crate::text::{MAX_SOURCE_BYTES, read_file};

/// Find a rule from the game's moves and tables, and prove it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  chiplab discover eat-the-chip\n  chiplab discover kayles --grundy"
)]
pub struct Options {
    #[command(flatten)]
    source: SourceOptions,
    /// Whose turn the rule speaks of
    #[arg(long, value_enum, default_value = "alice")]
    turn: Turn,
    /// Only these positions; the rule carries the condition
    #[arg(long = "where", value_name = "FORMULA", allow_hyphen_values = true)]
    filter: Option<String>,
    /// Look for the depth too
    #[arg(long)]
    depth: bool,
    /// Look for the Grundy value
    #[arg(long, conflicts_with = "depth")]
    grundy: bool,
    /// Print the rule, its standing and the reason for that as one JSON object
    #[arg(long)]
    json: bool,
    /// The same seed gives the same rule
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    timeout: Duration,
    /// Prove with this z3 or cvc5 alone [default: whichever is on PATH, and finite automata]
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

impl Options {
    fn question(&self, loaded: &Loaded, solver: Solver) -> Result<Inquiry> {
        let game = &loaded.game;
        let asked = &self.source.settings;
        let mut question = Inquiry::of(asked.sweep(&self.source.game, game)?);
        if self.source.table.is_some() {
            if let Source::File(table) = self.source.source(game, Fallback::GameSize, solver)? {
                question.table = Some(table);
            }
        } else if !asked.board.is_empty() || asked.map.is_some() {
            bail!(
                "`discover` seeks a rule for every size, so --board and --map only choose rows of a --table; narrow the search with --where, as in --where 'h == 8'"
            );
        }
        let why =
            "`discover` is to find that; --where can use the sizes, parameters, turn and variables";
        let filter = unsolved_filter(game, self.filter.as_deref(), why)?;
        question.selection = Selection { turn: self.turn.side(), filter };
        if self.depth {
            question.goal = Sought::Depth;
        } else if self.grundy {
            question.goal = Sought::Grundy;
        }
        Ok(question)
    }

    fn check_out(&self) -> Result<()> {
        match file(self.out.as_deref()) {
            Some(out) if !self.force => refuse_replacing_users_work(out),
            _ => Ok(()),
        }
    }
}

pub fn run(options: &Options, machine: &Resources) -> Result<Status> {
    let solver = Solver { deadline: Deadline::NEVER.within(options.timeout), ..machine.solver() };
    let loaded = options.source.load()?;
    let out = file(options.out.as_deref());
    // The game's rule is no input here.
    let inputs = options.source.inputs().into_iter().chain([loaded.path.as_deref()]).flatten();
    out.map(|out| refuse_overwriting(out, inputs)).transpose()?;
    options.check_out()?;
    let output = out.map(Output::create).transpose()?;
    let question = options.question(&loaded, solver)?;
    let procedures = match &options.smt_solver {
        Some(path) => Procedures::Smt(SmtSolver::at(path)?),
        None => Procedures::find(),
    };
    let spinner = Spinner::new(machine.quiet);
    let progress = |doing: &str| spinner.show(doing);
    let context = SearchContext::new(solver, options.seed, &procedures, &progress);
    let discovery = discover(&question, &context)?;
    drop(spinner);

    let status = if discovery.standing.is_answer() { Status::Done } else { Status::Undecided };
    let text = discovery.rule.as_deref().unwrap_or_default();
    let json = options.json.then(|| format!("{}\n", serde_json::json!(discovery)));
    if let Some(reason) =
        discovery.reason.as_ref().filter(|_| status != Status::Done && json.is_none())
    {
        say(reason);
    }
    let Some(output) = output.filter(|_| status == Status::Done) else {
        return print(json.as_deref().unwrap_or(text), status);
    };
    // The file may have been edited during the search, and neither it nor the rule is to be lost.
    if let Err(refusal) = options.check_out() {
        print(json.as_deref().unwrap_or(text), status)?;
        return Err(refusal);
    }
    let is_special = out.is_some_and(|out| out.exists() && !out.is_file());
    output.finish_with(if is_special { text.to_owned() } else { sealed(text) }.as_bytes())?;
    print(json.as_deref().unwrap_or_default(), status)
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
