//! `chiplab verify`

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::console;
use super::contest::{self, ContestOptions};
use super::machine::Machine;
use super::options::{self, Fallback, SourceOptions, Turn, parse_seconds};
use super::outputs;
use super::status::Status;
use crate::contest::Problem;
use crate::error::{Result, bail};
use crate::game::catalogue::Loaded;
use crate::output::{Output, refuse_other_format};
use crate::solve::{Settings, Solver};
use crate::table::Source;
use crate::verify::{Check, Claimant, Exam, LargeCases, Mismatches, Program, SmallSource, Verdict};

const MAX_BATCH: i64 = 1_000_000;
const MAX_LARGE: u64 = 100_000_000;
const DEFAULT_LARGE: u64 = 10_000;

/// Check a rule, a program or a table at every position of some boards or of a window
#[derive(clap::Args)]
#[command(after_help = "Examples:
  chiplab verify --board 1..12x1..12
  chiplab verify nim --rule 'Previous if xc == yc; Next otherwise' --json")]
pub struct Options {
    #[command(flatten)]
    source: SourceOptions,
    /// The rule to check, as a file or as text; beside --program, it gives the large answers [default: the game's own]
    #[arg(long, value_name = "FILE|TEXT")]
    rule: Option<String>,
    /// Check a contest program; the command is split into words and run without a shell
    #[arg(long, value_name = "COMMAND", group = "speaker")]
    program: Option<String>,
    /// Check the --table against a fresh solve
    #[arg(long, conflicts_with_all = ["rule", "program"], requires = "table")]
    solver: bool,
    /// Whose turn [default: both, or those that the --table has]
    #[arg(long, value_enum, ignore_case = true)]
    turn: Option<Turn>,
    /// Only the positions where this holds; it may use `outcome`, `depth`, `grundy` and `score`
    #[arg(long = "where", value_name = "FORMULA", allow_hyphen_values = true)]
    filter: Option<String>,
    /// Write every wrong claim to this file, as CSV
    #[arg(long, value_name = "FILE")]
    mismatches: Option<PathBuf>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    runs: RunOptions,
    #[command(flatten)]
    contest: ContestOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Programs")]
struct RunOptions {
    /// Cases up to the limits, after the small ones [default: 10000, or 0 where options say what to check]
    #[arg(long, value_name = "N", requires = "program", value_parser = clap::value_parser!(u64).range(..=MAX_LARGE))]
    large: Option<u64>,
    /// The same seed gives the same large cases
    #[arg(long, value_name = "S", requires = "program", default_value = "1")]
    seed: u64,
    /// Answer large cases by searching alone, and keep to those that a search can answer
    #[arg(long, requires = "program", conflicts_with = "rule")]
    no_rule: bool,
    /// Cases in each run, whatever `max_cases` and `totals` say
    #[arg(long, value_name = "N", requires = "program", conflicts_with_all = ["no_count", "max_cases", "total"], value_parser = clap::value_parser!(u32).range(1..=MAX_BATCH))]
    batch: Option<u32>,
    /// Seconds for each run
    #[arg(long, value_name = "SECONDS", requires = "program", value_parser = parse_seconds, default_value = "10")]
    timeout: Duration,
}

impl Options {
    fn exam(&self, command: &str, loaded: &Loaded, solver: Solver) -> Result<Exam> {
        let SourceOptions { game: game_options, settings, table, .. } = &self.source;
        let runs = &self.runs;
        let mut contest = self.contest.contest(&loaded.game, self.source.words.as_deref())?;
        if let Some(batch) = runs.batch {
            contest.max_cases = Some(batch as usize);
            contest.totals.clear();
        }
        let problem = Problem::new(&loaded.game, contest)?.into();
        let program = Program::new(command, &problem, runs.timeout)?;
        let names_positions = table.is_some()
            || settings.map.is_some()
            || [&settings.board, &settings.upto, &game_options.set].iter().any(|it| !it.is_empty());
        let small = if problem.has_limits() && !names_positions {
            SmallSource::Limits
        } else {
            SmallSource::Tables
        };
        let wants_large = small == SmallSource::Limits || !self.contest.limit.is_empty();
        let count = runs.large.unwrap_or(if wants_large { DEFAULT_LARGE } else { 0 });
        if !problem.has_limits() && (count > 0 || self.rule.is_some()) {
            bail!(
                "{} is for large cases, and {} has no limits to draw them from; give each input one, as in --limit 'n=1..10**9'",
                if count > 0 { "--large" } else { "--rule beside --program" },
                loaded.game.name
            );
        }
        let sweep = settings.sweep(game_options, &loaded.game)?;
        let rule = if count == 0 || runs.no_rule {
            None
        } else {
            contest::answering_rule(loaded, self.rule.as_deref(), &sweep)?
        };
        let large = LargeCases { count, seed: runs.seed, rule };
        Ok(Exam { program, small, large, sweep, solver })
    }
}

pub fn run(options: &Options, machine: &Machine) -> Result<Status> {
    let loaded = options.source.load()?;
    let game = &loaded.game;
    let solver = machine.solver();
    let claimant = match &options.program {
        Some(command) => Claimant::Program(options.exam(command, &loaded, solver)?.into()),
        None if options.contest.is_used() => {
            bail!("a contest's format and limits are for a program; give one with --program")
        }
        None if options.source.words.is_some() && options.source.table.is_none() => {
            bail!("--words is for a program or a table; give one with --program or --table")
        }
        None if options.solver => Claimant::Solver(solver),
        None => Claimant::Rule(options::rule(&loaded, options.rule.as_deref())?),
    };
    let source = match &claimant {
        Claimant::Program(exam) if exam.small == SmallSource::Limits => {
            Source::Solve(Settings::new(game, Vec::new(), solver))
        }
        Claimant::Program(exam) if !exam.program.problem.sends_size() => {
            options.source.source(game, Fallback::GameSize, solver)?
        }
        _ => options.source.source(game, Fallback::UpToGameSize, solver)?,
    };
    let selection =
        options::selection(game, options.turn.unwrap_or(Turn::Both), options.filter.as_deref())?;
    let list = |path: &Path| list_of_mismatches(path, options, &loaded, &claimant);
    let mut mismatches = options.mismatches.as_deref().map(list).transpose()?;

    let bar = machine.bar("checking");
    let check = Check { source: &source, selection: &selection, progress: &|it| bar.advance(it) };
    let mut report = check.run(&claimant, mismatches.as_mut())?;
    if options.turn.is_some() {
        report.require_turns();
    }
    if let Claimant::Program(exam) = &claimant
        && let Some(rule) = &exam.large.rule
    {
        let own = &mut report.findings.program;
        own.is_rule_proved = contest::is_proved(rule, &exam.sweep, &own.settings_by_rule, solver);
    }
    mismatches.map(Mismatches::finish).transpose()?;
    let text = if options.json { format!("{}\n", report.json()) } else { report.words(solver) };
    let status = match report.findings.verdict() {
        Verdict::Holds => Status::Done,
        Verdict::Refuted => Status::Refuted,
        Verdict::Undecided => Status::Undecided,
    };
    let notes = report.findings.coverage.notes;
    drop(bar);
    notes.iter().for_each(console::say);
    console::print(&text, status)
}

fn list_of_mismatches(
    path: &Path,
    options: &Options,
    loaded: &Loaded,
    claimant: &Claimant,
) -> Result<Mismatches> {
    if path.as_os_str() == "-" {
        bail!("standard output is for the report; give --mismatches a file");
    }
    refuse_other_format(path)?;
    let words = options.program.as_deref().and_then(shlex::split).unwrap_or_default();
    let named = words.iter().chain(&options.rule).map(|word| Some(Path::new(word)));
    let inputs: Vec<_> = named.chain(options.source.inputs()).collect();
    outputs::protect_inputs(path, loaded, &inputs)?;
    Mismatches::new(Output::create(path)?, outputs::is_gzip(path), &loaded.game, claimant)
}
