//! `chiplab report`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, FromArgMatches};

use super::options::{self, BoardOptions, Fallback, GameOptions, Machine, parse_seconds};
use super::{Status, console, plot};
use crate::error::{Error, Result};
use crate::game::catalogue::{self, Loaded};
use crate::output::Output;
use crate::prove::{Conjecture, Prover, SmtSolver};
use crate::report::{self, Figure, Folders, GameFolder, Page, ProofFile};
use crate::rule::Rule;
use crate::solve::Boards;
use crate::table::{Selection, Source};
use crate::verify::{Check, Claimant, Verdict};

/// Write a game's table, heatmaps and the verdict on its rule, with a page that shows them
#[derive(Args, Clone)]
#[command(after_help = "Examples:
  chiplab report
  chiplab report wythoff --out results")]
pub struct Options {
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    boards: BoardOptions,
    /// The rule to judge, as a file or as text [default: the game's own, if it has one]
    #[arg(long, value_name = "FILE|TEXT")]
    rule: Option<String>,
    /// Report on every bundled game that has a [[figure]], and write an index
    #[arg(long, conflicts_with_all = ["game", "set", "board", "map", "rule"])]
    all: bool,
    /// The folder to hold data/tables/ and reports/
    #[arg(long, short, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// Give up on a proof after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "20")]
    timeout: Duration,
}

/// Options of a command, without their dashes.
type Flags = Vec<(String, String)>;

fn flag(name: &str, value: impl ToString) -> (String, String) {
    (name.to_owned(), value.to_string())
}

pub fn run(options: &Options, machine: &Machine) -> Result<Status> {
    let (mut pages, mut status) = (Vec::new(), Status::Done);
    let names = catalogue::names().into_iter().map(PathBuf::from);
    for name in if options.all { names.collect() } else { vec![options.game.game.clone()] } {
        let game = GameOptions { game: name, ..options.game.clone() };
        let (loaded, options) = (game.load()?, &Options { game, ..options.clone() });
        if options.all && loaded.game.figures.is_empty() {
            continue;
        }
        let folder = Folders(&options.out).of_game(&loaded.game)?;
        let mut reporter = Reporter { options, machine, loaded, folder, is_refuted: false };
        pages.push(reporter.run()?);
        status = if reporter.is_refuted { Status::Refuted } else { status };
    }
    if options.all {
        let path = Folders(&options.out).gallery();
        Output::create(&path)?.finish_with(report::gallery(&pages).as_bytes())?;
        announce(&path)?;
    }
    Ok(status)
}

/// The files are the result, so a closed pipe does not stop the run.
fn tell(text: &str) -> Result<()> {
    console::print(text, Status::Done).map(drop)
}

fn announce(path: &Path) -> Result<()> {
    tell(&format!("wrote {}\n", path.display()))
}

/// The report on one game.
struct Reporter<'a> {
    options: &'a Options,
    machine: &'a Machine,
    loaded: Loaded,
    folder: GameFolder,
    is_refuted: bool,
}

impl Reporter<'_> {
    fn run(&mut self) -> Result<Page> {
        let (options, game) = (self.options, self.loaded.game.clone());
        let boards = options.boards.boards(
            &options.game,
            &game,
            Fallback::GameSize,
            self.machine.solver(),
        )?;
        let rule = match &options.rule {
            Some(given) => Some(options::rule(&self.loaded, Some(given))?),
            None => Rule::of_game(&self.loaded)?,
        };
        let plots = self.plots()?;

        let table = self.tabulate(&boards)?;
        let mut figures = Vec::new();
        for (prepared, mut figure) in plots {
            figure.description =
                prepared.draw(self.machine).map_err(in_figure(&figure.file_name))?.description;
            announce(&self.folder.figure(&figure.file_name))?;
            figures.push(figure);
        }
        let mut page = Page { game, figures, table, rule: None, check: None, proof: None };
        let mut remark =
            "There is no rule to judge; give one with --rule, or try `chiplab discover`.\n";
        if let Some(rule) = rule {
            page.rule = Some(rule.text.clone());
            page.check = Some(self.verify(boards, &rule)?);
            (page.proof, remark) = self.prove(&rule)?;
        }
        self.write(&self.folder.page(), &page.markdown())?;
        let verdicts = page.check.iter().chain(&page.proof).map(|(verdict, _)| verdict.as_str());
        let gap = if options.all { "\n" } else { "" };
        tell(&format!("\n{}{remark}{gap}", verdicts.collect::<String>()))?;
        Ok(page)
    }

    /// Those of the report's own options that have these names.
    fn flags(&self, names: &[&str]) -> Flags {
        let Options { game, boards, rule, .. } = self.options;
        let all = (boards.board.iter().map(|sizes| flag("board", sizes)))
            .chain(boards.map.iter().map(|map| flag("map", map.display())))
            .chain(game.set.iter().map(|setting| flag("set", setting)))
            .chain(rule.iter().map(|rule| flag("rule", rule)));
        all.filter(|(name, _)| names.contains(&name.as_str())).collect()
    }

    /// A line for a shell that does one step of the report.
    fn command(&self, verb: &str, flags: &Flags) -> String {
        let mut words = vec![verb.to_owned(), self.options.game.game.display().to_string()];
        for (name, value) in flags {
            match value.starts_with('-') {
                true => words.push(format!("--{name}={value}")),
                false => words.extend([format!("--{name}"), value.clone()]),
            }
        }
        let quoter = shlex::Quoter::new().allow_nul(true);
        format!("chiplab {}", quoter.join(words.iter().map(String::as_str)).unwrap_or_default())
    }

    fn create(&self, path: &Path) -> Result<Output> {
        let inputs =
            [self.options.boards.map.as_deref(), self.options.rule.as_deref().map(Path::new)];
        options::protect_inputs(path, &self.loaded, &inputs)?;
        Output::create(path)
    }

    fn write(&self, path: &Path, text: &str) -> Result<()> {
        self.create(path)?.finish_with(text.as_bytes())?;
        announce(path)
    }

    /// The game's figures or the default one, each checked and ready to be drawn.
    fn plots(&self) -> Result<Vec<(plot::Prepared, Figure)>> {
        let own = self.loaded.game.figures.iter().map(|it| (it.name.as_str(), &it.options[..]));
        let default = self.loaded.game.figures.is_empty().then_some(("outcome", &[][..]));
        let prepare = |(name, own): (&str, &[(String, String)])| {
            let (file_name, mut flags) = (format!("{name}.png"), self.figure_flags(own));
            let out = self.folder.figure(&file_name);
            let prepared = self.prepare_plot(&flags, out).map_err(in_figure(&file_name))?;
            flags.push(flag("out", &file_name));
            let command = self.command("plot", &flags);
            Ok((prepared, Figure { file_name, command, description: String::new() }))
        };
        own.chain(default).map(prepare).collect()
    }

    /// A figure's options, and the report's where the figure leaves them open.
    fn figure_flags(&self, own: &[(String, String)]) -> Flags {
        let has = |wanted: &str| own.iter().any(|(name, _)| name == wanted);
        let sized = has("board") || has("map");
        let open = [
            ("board", !sized),
            ("map", !sized),
            ("set", !has("set")),
            ("rule", !has("rule") && own.contains(&flag("show", "errors"))),
        ];
        let mut flags = self.flags(&Vec::from_iter(open.iter().filter(|it| it.1).map(|it| it.0)));
        // A game's file names other files from where it lies.
        let folder = self.loaded.path.as_deref().and_then(Path::parent);
        for (name, value) in own {
            let file = folder.map(|folder| folder.join(value));
            let file = file.filter(|file| name == "map" || name == "rule" && file.is_file());
            flags.push(file.map_or(flag(name, value), |file| flag(name, file.display())));
        }
        flags
    }

    fn prepare_plot(&self, flags: &Flags, out: PathBuf) -> Result<plot::Prepared> {
        let parser = plot::Options::augment_args(clap::Command::new("plot").no_binary_name(true));
        let matches = parser
            .try_get_matches_from(flags.iter().map(|(name, value)| format!("--{name}={value}")));
        let mut plot =
            matches.and_then(|it| plot::Options::from_arg_matches(&it)).map_err(|error| {
                let text = error.to_string();
                Error::new(
                    text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default(),
                )
            })?;
        plot.out = Some(out);
        plot.prepare(&self.loaded, self.machine)
    }

    /// The file's name, and the command.
    fn tabulate(&self, boards: &Boards) -> Result<(String, String)> {
        let (tabulation, name) = report::table_of(boards);
        let (path, bar) = (Folders(&self.options.out).table(&name), self.machine.bar("solving"));
        tabulation.write(boards, self.create(&path)?, &|share| bar.advance(share))?;
        drop(bar);
        announce(&path)?;
        let mut flags = self.flags(&["board", "map", "set"]);
        flags.push(flag("out", &name));
        let summary = if tabulation.summary { " --summary" } else { "" };
        Ok((name, self.command("tabulate", &flags) + summary))
    }

    /// The verdict in brief, and the command.
    fn verify(&mut self, mut boards: Boards, rule: &Rule) -> Result<(String, String)> {
        let mut flags = self.flags(&["board", "map", "set", "rule"]);
        if self.flags(&["board", "map"]).is_empty() {
            match report::with_smaller(&boards) {
                Some(all) => boards = all,
                None => flags.push(flag("board", boards.game.size)),
            }
        }
        let (solver, bar) = (boards.solver, self.machine.bar("checking"));
        let (source, claimant) = (Source::Solve(boards), Claimant::Rule(rule.clone()));
        let (selection, progress) = (&Selection::default(), &|share| bar.advance(share));
        let report = Check { source: &source, selection, progress }.run(&claimant, None)?;
        let (headline, words) = (report.headline(), report.words(solver));
        self.is_refuted |= report.findings.verdict() == Verdict::Refuted;
        drop(bar);
        self.write(&self.folder.check(), &words)?;
        Ok((headline, self.command("verify", &flags)))
    }

    /// The verdict in brief and the command, if there is a verdict; and a remark for the user.
    fn prove(&mut self, rule: &Rule) -> Result<(Option<(String, String)>, &'static str)> {
        if self.options.boards.map.is_some() {
            return Ok((None, ""));
        }
        let (game, path) = (&self.loaded.game, self.folder.proof());
        let settings = &self.options.game.sweep(game)?.settings();
        let own_rule = Rule::of_game(&self.loaded).unwrap_or(None);
        let conjecture =
            &Conjecture { game, settings, rule, filter: None, own_rule: own_rule.as_ref() };
        let (tables, deadline) = (self.machine.solver(), Instant::now() + self.options.timeout);
        let standing =
            SmtSolver::find().map(|smt| Prover::new(smt, tables, deadline).prove(conjecture));
        let fresh =
            standing.transpose()?.map(|it| ProofFile::new(conjecture, &conjecture.words(&it)));
        let earlier = ProofFile::earlier(conjecture, &path);
        let (proof, remark) = match (fresh, earlier) {
            (Some(fresh), Some(earlier)) if fresh.is_undecided() && !earlier.is_undecided() => (
                earlier,
                "That is from an earlier run: the SMT solver did not get as far this time.\n",
            ),
            (Some(fresh), _) => {
                self.write(&path, &fresh.text)?;
                (fresh, "")
            }
            (None, Some(earlier)) => {
                (earlier, "That is from an earlier run: neither z3 nor cvc5 is installed.\n")
            }
            (None, None) if self.is_refuted => return Ok((None, "")),
            (None, None) => {
                return Ok((
                    None,
                    "No proof for all sizes was tried: that needs z3 (`pip install z3-solver`) or cvc5.\n",
                ));
            }
        };
        self.is_refuted |= proof.refutes();
        Ok((Some((proof.headline(), self.command("prove", &self.flags(&["set", "rule"])))), remark))
    }
}

fn in_figure(file_name: &str) -> impl Fn(Error) -> Error {
    move |error| Error::new(format!("in the figure {file_name}: {error}"))
}
