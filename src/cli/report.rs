//! `chiplab report`

mod figure;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::options::{self, Fallback, GameOptions, Resources, SettingOptions, parse_seconds};
use super::{Status, console};
use crate::deadline::Deadline;
use crate::discover::{Inquiry, SearchContext, discover};
use crate::error::Result;
use crate::game::catalogue::{self, Loaded};
use crate::prove::Procedures;
use crate::report::{
    Observer, Page, ProofPlan, ProofTime, Published, ReportPlan, Root, RulePlan, table,
};
use crate::rule::Rule;
use crate::solve::{Settings, Solver};
use crate::table::Source;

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

pub fn run(options: &Options, machine: &Resources) -> Result<Status> {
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
        let plan = Planner { options, game, loaded, rule, solver, proof_time }.plan()?;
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
    machine: &Resources,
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

impl Observer for Resources {
    fn progress(&self, doing: &str) -> Box<dyn Fn(f64) + Sync> {
        let bar = self.bar(doing);
        Box::new(move |share| bar.advance(share))
    }

    fn wrote(&self, path: &Path) -> Result<()> {
        tell(&format!("wrote {}\n", path.display()))
    }
}

/// An option of a command, without its dashes.
struct Flag {
    name: String,
    value: String,
}

impl Flag {
    fn new(name: &str, value: impl ToString) -> Flag {
        Flag { name: name.to_owned(), value: value.to_string() }
    }
}

/// Turns the options into the plan of one game's report.
struct Planner<'a> {
    options: &'a Options,
    game: &'a GameOptions,
    loaded: &'a Loaded,
    /// As `--rule` would give it.
    rule: Option<String>,
    solver: Solver,
    proof_time: ProofTime,
}

impl Planner<'_> {
    fn plan(&self) -> Result<ReportPlan> {
        let game = &self.loaded.game;
        let settings =
            self.options.settings.settings(self.game, game, Fallback::GameSize, self.solver)?;
        let rule = match &self.rule {
            Some(given) => Some(options::rule(self.loaded, Some(given))?),
            None => Rule::of_game(self.loaded)?,
        };
        Ok(ReportPlan {
            table_command: self.table_command(&settings),
            figures: self.figures()?,
            rule: rule.map(|rule| self.rule(rule, &settings)).transpose()?,
            settings,
            solver: self.solver,
        })
    }

    fn table_command(&self, settings: &Settings) -> String {
        let out = Flag::new("out", table::file_name(settings));
        let flags = self.board_flags().chain(self.set_flags()).chain([out]);
        let summary = if table::tabulation(settings).summary { " --summary" } else { "" };
        self.command("tabulate", flags) + summary
    }

    fn rule(&self, rule: Rule, settings: &Settings) -> Result<RulePlan> {
        let mut flags = Vec::from_iter(self.board_flags().chain(self.set_flags()));
        flags.extend(self.rule_flag());
        let mut settings = settings.clone();
        let asked = &self.options.settings;
        if settings.game.has_board() && asked.board.is_empty() && asked.map.is_none() {
            let all =
                asked.settings(self.game, &settings.game, Fallback::UpToGameSize, self.solver);
            match all.ok().filter(table::is_quick) {
                Some(all) => settings = all,
                None => {
                    // A size may follow the parameters, and --board holds for all their values.
                    let sizes =
                        BTreeSet::from_iter(settings.settings.iter().map(|board| board.size));
                    let board = Vec::from_iter(sizes.iter().map(ToString::to_string));
                    flags.extend(board.iter().map(|size| Flag::new("board", size)));
                    let own = SettingOptions { board, ..asked.clone() };
                    settings =
                        own.settings(self.game, &settings.game, Fallback::GameSize, self.solver)?;
                }
            }
        }
        Ok(RulePlan {
            rule,
            source: Source::Solve(settings),
            command: self.command("verify", flags),
            proof: self.options.settings.map.is_none().then(|| self.proof()).transpose()?,
        })
    }

    fn proof(&self) -> Result<ProofPlan> {
        Ok(ProofPlan {
            assignments: self.game.sweep(&self.loaded.game)?.assignments(),
            // A fault in the game's own rule does not stop the proof of another.
            own_rule: Rule::of_game(self.loaded).unwrap_or(None),
            time: self.proof_time,
            command: self.command("prove", self.set_flags().chain(self.rule_flag())),
        })
    }

    fn board_flags(&self) -> impl Iterator<Item = Flag> {
        let SettingOptions { board, map, upto, horizon } = &self.options.settings;
        let sizes = board.iter().map(|sizes| Flag::new("board", sizes));
        let window = upto.iter().map(|upto| Flag::new("upto", upto));
        let horizon = horizon.iter().map(|horizon| Flag::new("horizon", horizon));
        sizes
            .chain(window)
            .chain(horizon)
            .chain(map.iter().map(|map| Flag::new("map", map.display())))
    }

    fn set_flags(&self) -> impl Iterator<Item = Flag> {
        self.game.set.iter().map(|assignment| Flag::new("set", assignment))
    }

    fn rule_flag(&self) -> Option<Flag> {
        self.rule.as_ref().map(|rule| Flag::new("rule", rule))
    }

    /// A line for a shell that does one step of the report.
    fn command(&self, verb: &str, flags: impl IntoIterator<Item = Flag>) -> String {
        let mut words = vec![verb.to_owned(), self.game.name_or_path().display().to_string()];
        for Flag { name, value } in flags {
            if value.starts_with('-') {
                words.push(format!("--{name}={value}"));
            } else {
                words.extend([format!("--{name}"), value]);
            }
        }
        let quoter = shlex::Quoter::new().allow_nul(true);
        format!("chiplab {}", quoter.join(words.iter().map(String::as_str)).unwrap_or_default())
    }
}
