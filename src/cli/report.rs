//! `chiplab report`

mod figure;
mod plan;
mod planner;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::console;
use super::machine::Machine;
use super::options::{GameOptions, SettingOptions, parse_seconds};
use super::status::Status;
use crate::deadline::Deadline;
use crate::discover::{Inquiry, SearchContext, discover};
use crate::error::Result;
use crate::game::catalogue::{self, Loaded};
use crate::prove::Procedures;
use crate::report::{Observer, Page, ProofTime, Published, Root};
use crate::solve::Solver;
use planner::Planner;

/// For each proof or search, where there is no `--timeout`.
const PROOF_TIMEOUT: Duration = Duration::from_secs(20);
/// Proofs may use all of `--timeout`, and the other steps of small games still get done in this.
const GRACE: Duration = Duration::from_secs(1);

/// Write a game's table, heatmaps and the verdict on its rule, with a page that shows them
#[derive(Args)]
#[command(after_help = "Examples:
  chiplab report
  chiplab report wythoff --out results")]
pub struct Options {
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    settings: SettingOptions,
    /// The rule to judge, as a file or as text [default: the game's own, if it has one]
    #[arg(long, value_name = "FILE|TEXT")]
    rule: Option<String>,
    /// Look for a rule as `discover` does, and judge that
    #[arg(long, conflicts_with_all = ["rule", "map", "all"])]
    discover: bool,
    /// Report on every bundled game that has a [[figure]], and write an index
    #[arg(long, conflicts_with_all = ["game", "set", "board", "map", "rule"])]
    all: bool,
    /// The folder to hold data/tables/ and reports/
    #[arg(long, short, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// Seconds for the whole run; a proof that needs more stays undecided [default: 20 for each proof or search]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
}

pub fn run(options: &Options, machine: &Machine) -> Result<Status> {
    let after =
        |extra| options.timeout.map_or(Deadline::NEVER, |it| Deadline::NEVER.within(it + extra));
    let deadline = after(Duration::ZERO);
    let solver = Solver { deadline: after(GRACE), ..machine.solver() };
    let root = Root(&options.out);
    let games = games(options)?;
    let folders = games.iter().map(|(_, loaded)| root.of_game(&loaded.game));
    let folders = folders.collect::<Result<Vec<_>>>()?;
    if options.all {
        root.gallery()?;
    }
    let mut pages = Vec::new();
    for ((game, loaded), folder) in games.iter().zip(&folders) {
        let games_left = (games.len() - pages.len()) as u32;
        let proof_time = match options.timeout {
            Some(_) => ProofTime::Until(Deadline::NEVER.within(deadline.remaining() / games_left)),
            None => ProofTime::Lasting(PROOF_TIMEOUT),
        };
        let mut rule = options.rule.clone();
        if options.discover {
            let time = options.timeout.map_or(PROOF_TIMEOUT, |_| deadline.remaining() / 2);
            rule = discovered(
                game,
                loaded,
                Solver { deadline: solver.deadline.within(time), ..solver },
                machine,
            )?;
        }
        let settings = &options.settings;
        let plan = Planner { game, settings, loaded, rule, solver, proof_time }.plan()?;
        let Published { page, remark } = plan.run(folder, machine)?;
        let remark = remark.map_or(String::new(), |remark| format!("{remark}\n"));
        let gap = if options.all { "\n" } else { "" };
        tell(&format!("\n{}{remark}{gap}", page.headlines()))?;
        pages.push(page);
    }
    if options.all {
        root.write_gallery(&pages, machine)?;
    }
    Ok(if pages.iter().any(Page::refutes) {
        Status::Refuted
    } else if pages.iter().any(Page::decides_nothing) {
        Status::Undecided
    } else {
        Status::Done
    })
}

/// The text of the rule, or of the lemmas that stand in for one.
fn discovered(
    game: &GameOptions,
    loaded: &Loaded,
    solver: Solver,
    machine: &Machine,
) -> Result<Option<String>> {
    let spinner = console::Spinner::new(machine.quiet);
    let progress = |doing: &str| spinner.show(doing);
    let procedures = Procedures::find();
    let context = SearchContext::new(solver, 0, &procedures, &progress);
    let discovery = discover(&Inquiry::of(game.sweep(&loaded.game)?), &context)?;
    drop(spinner);
    if let Some(reason) = discovery.reason.filter(|_| !discovery.standing.is_answer()) {
        console::say(reason);
    }
    Ok(discovery.rule)
}

/// The games to report on, each with the options that name it.
fn games(options: &Options) -> Result<Vec<(GameOptions, Loaded)>> {
    if !options.all {
        return Ok(vec![(options.game.clone(), options.game.load()?)]);
    }
    let mut games = Vec::new();
    for name in catalogue::names() {
        let loaded = catalogue::load_bundled(name)?.filter(|it| !it.game.figures.is_empty());
        let game = GameOptions { game: Some(name.into()), ..options.game.clone() };
        games.extend(loaded.map(|loaded| (game, loaded)));
    }
    Ok(games)
}

/// The files are the result, so a closed pipe does not stop the run.
fn tell(text: &str) -> Result<()> {
    console::print(text, Status::Done).map(drop)
}

impl Observer for Machine {
    fn progress(&self, doing: &str) -> Box<dyn Fn(f64) + Sync> {
        let bar = self.bar(doing);
        Box::new(move |share| bar.advance(share))
    }

    fn wrote(&self, path: &Path) -> Result<()> {
        tell(&format!("wrote {}\n", path.display()))
    }
}
