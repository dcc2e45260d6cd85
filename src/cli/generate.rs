//! `chiplab gen`

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::PathBuf;
use std::time::Duration;

use super::console;
use super::contest::{self, ContestOptions};
use super::machine::Machine;
use super::options::{GameOptions, SettingOptions, parse_seconds};
use super::status::Status;
use crate::contest::{Basis, Extent, Space, TestFile, TestFolder, TestKind, Truth, test_files};
use crate::error::{Result, bail};
use crate::rule::Rule;
use crate::table::Selection;
use crate::text::{counted, grouped};
use crate::verify::{Program, screen_rule};

/// Write a judge's test files for a contest problem: small cases, aimed ones, and the greatest
#[derive(clap::Args)]
#[command(after_help = "Examples:
  chiplab gen --out tests/
  chiplab gen one-two-k --out tests/ --files 8 --program 'chiplab solve one-two-k --contest'")]
pub struct Options {
    #[command(flatten)]
    game: GameOptions,
    /// The folder for 01.in, 01.ans and so on
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// How many tests to write
    #[arg(long, value_name = "N", default_value = "20", value_parser = clap::value_parser!(u16).range(1..=1000))]
    files: u16,
    /// The same seed gives the same files
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
    /// The rule that gives the large answers, as a file or as text [default: the game's own]
    #[arg(long, value_name = "FILE|TEXT")]
    rule: Option<String>,
    /// Answer by searching alone, and keep to the cases that a search can answer
    #[arg(long, conflicts_with = "rule")]
    no_rule: bool,
    /// Say which file is the first that this solution fails; repeatable
    #[arg(long, value_name = "COMMAND")]
    program: Vec<String>,
    /// Seconds for a solution on each file
    #[arg(long, value_name = "SECONDS", requires = "program", value_parser = parse_seconds, default_value = "10")]
    timeout: Duration,
    #[command(flatten)]
    settings: SettingOptions,
    /// The answers for Alice, Bob and a draw
    #[arg(long, value_name = "A,B,D", allow_hyphen_values = true)]
    words: Option<String>,
    #[command(flatten)]
    contest: ContestOptions,
}

pub fn run(options: &Options, machine: &Machine) -> Result<Status> {
    let loaded = options.game.load()?;
    let solver = machine.solver();
    let problem = options.contest.problem(&loaded.game, options.words.as_deref())?;
    let sweep = options.settings.sweep(&options.game, &loaded.game)?;
    let rule = if options.no_rule {
        None
    } else {
        contest::answering_rule(&loaded, options.rule.as_deref(), &sweep)?
    };
    let program = |command: &String| Program::new(command, &problem, options.timeout);
    let programs: Vec<Program> = options.program.iter().map(program).collect::<Result<_>>()?;
    let mut folder = TestFolder::open(&options.out, options.files.into())?;

    let bar = machine.bar("making tests");
    let space = Space::new(&problem, &sweep)?;
    let everything = Selection::default();
    let mut truth = Truth::new(&problem, rule.as_ref(), &everything, solver);
    let files = test_files(&space, &mut truth, options.files.into(), options.seed)?;
    if files.is_empty() {
        bail!("no case within the limits could be answered; give a --rule, or lower the limits");
    }
    let questions = || files.iter().flat_map(|file| &file.questions);
    rule.iter().try_for_each(|rule| screen_rule(rule, solver, questions()))?;
    let texts = files.iter().map(|file| Ok([file.input(&problem)?, file.answers(&problem)]));
    folder.write(&texts.collect::<Result<Vec<_>>>()?)?;

    let mut text =
        format!("Wrote {} to {}", counted(files.len() as u64, "test"), options.out.display());
    text += if files.len() < options.files.into() {
        ", as there are cases for no more.\n"
    } else {
        ".\n"
    };
    text += &listing(&space, &folder, &files);
    let by_rule = questions().filter(|question| question.basis != Basis::Search);
    let assignments: BTreeSet<_> =
        by_rule.map(|question| question.case.arena.setting.params.clone()).collect();
    text += &match rule.as_ref().filter(|_| !assignments.is_empty()) {
        None => "Every answer comes from a search.\n".to_owned(),
        Some(rule) if contest::is_proved(rule, &sweep, &assignments, solver) => {
            format!("The large answers come from {}, which is proved.\n", rule.title())
        }
        Some(rule) => format!(
            "The large answers come from {}, which was checked on small cases and is not proved for all of these.\n",
            rule.title()
        ),
    };
    text.extend(shortfall(&space, &files, rule.as_ref()));
    text.extend(
        truth.first_fault.map(|it| format!("The rule gave no answer where it met {it}.\n")),
    );
    drop(bar);
    console::print(&text, Status::Done)?;
    for program in &programs {
        let verdict = match program.first_failed(&files)? {
            Some((index, fault)) => format!("fails {}: it {fault}", folder.names(index)[0]),
            None => "survives them all".to_owned(),
        };
        console::print(&format!("`{}` {verdict}.\n", program.command), Status::Done)?;
    }
    Ok(Status::Done)
}

/// Tests that only a search could answer may be too small to catch a slow or overflowing solution.
fn shortfall(space: &Space, files: &[TestFile], rule: Option<&Rule>) -> Option<String> {
    let mut large = files.iter().filter(|file| file.kind != TestKind::Small);
    if !large.any(|file| file.questions.iter().any(|it| it.basis == Basis::Search)) {
        return None;
    }
    let mut extent = Extent::default();
    for file in files.iter().filter(|file| file.kind == TestKind::Greatest) {
        file.questions.iter().for_each(|question| space.extend(&mut extent, &question.case));
    }
    let remedy = match rule {
        Some(rule) => format!("Widen {}, which is silent on some cases", rule.title()),
        None => "Give a --rule".to_owned(),
    };
    Some(format!(
        "The greatest cases fall short of the limits: {}. {remedy}; a search can answer no more.\n",
        extent.shortfall()?
    ))
}

/// A line for each kind of file.
fn listing(space: &Space, folder: &TestFolder, files: &[TestFile]) -> String {
    let mut text = String::new();
    let mut first = 0;
    for alike in files.chunk_by(|one, next| one.kind == next.kind) {
        let kind = match alike[0].kind {
            TestKind::Small => "small",
            TestKind::Aimed => "aimed",
            TestKind::Greatest => "greatest",
        };
        let mut names = folder.names(first)[0].clone();
        first += alike.len();
        if alike.len() > 1 {
            let _ = write!(names, " to {}", folder.names(first - 1)[0]);
        }
        let cases = Vec::from_iter(alike.iter().flat_map(|file| &file.questions));
        let mut extent = Extent::default();
        cases.iter().for_each(|question| space.extend(&mut extent, &question.case));
        let plural = if cases.len() == 1 { "" } else { "s" };
        let _ = writeln!(
            text,
            "    {names}: {} {kind} case{plural}{extent}",
            grouped(cases.len() as u64)
        );
    }
    text
}
