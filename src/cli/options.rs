//! The options that several subcommands share.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use clap::{ArgGroup, Args, ValueEnum};

use crate::error::{Result, bail, excerpt};
use crate::formula::Formula;
use crate::game::catalogue::{self, Loaded};
use crate::game::{Game, Map, Sweep};
use crate::position::{Side, Size};
use crate::prove::{Procedures, SmtSolver};
use crate::rule::Rule;
use crate::solve::{Settings, Solver};
use crate::table::{self, Labels, Selection, Source, TableFile, TableFormat, TableInput};

const DEFAULT_GAME: &str = "eat-the-chip";

/// For a `--timeout`.
pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    match text.trim_end_matches('s').parse::<f64>() {
        Ok(seconds) if seconds > 0.0 => Ok(Duration::from_secs_f64(seconds.min(1e9))),
        _ => Err("write a number of seconds above 0, such as 10 or 0.5".to_owned()),
    }
}

/// The game, and its parameters.
#[derive(Args, Clone)]
pub struct GameOptions {
    /// A bundled game's name (see `chiplab games`), or the path of a game file [default: eat-the-chip]
    pub game: Option<PathBuf>,
    /// Set a parameter, or sweep it: k=3, k=3..9, 'S=[1,4]', or S=@FILE with JSON or graph6; repeatable
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
}

impl GameOptions {
    pub fn name_or_path(&self) -> &Path {
        self.game.as_deref().unwrap_or(Path::new(DEFAULT_GAME))
    }

    pub fn load(&self) -> Result<Loaded> {
        catalogue::load(self.name_or_path())
    }

    /// A sweep with the parameters set, and no sizes yet.
    pub fn sweep(&self, game: &Arc<Game>) -> Result<Sweep> {
        let mut sweep = Sweep::new(game);
        self.set.iter().try_for_each(|setting| sweep.add_assignment(setting))?;
        Ok(sweep)
    }
}

#[derive(Args, Clone)]
pub struct SettingOptions {
    /// One board (8x6), a square (8), all those sizes (1..12x1..12) or those squares (2..20); repeatable
    #[arg(long, value_name = "SIZE", allow_hyphen_values = true)]
    pub board: Vec<String>,
    /// A board drawn as text: `#` is a wall, and `.` or a letter is floor
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,
    /// How much of an open range to list: 100, or a=100 for one variable; repeatable [default: the file's, or 20]
    #[arg(long, value_name = "[NAME=]N", allow_hyphen_values = true)]
    pub upto: Vec<String>,
    /// Follow play until a variable passes this at an open end [default: 4 times the largest value listed or asked about]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(0..))]
    pub horizon: Option<i64>,
}

/// The sizes to take when none is asked for.
#[derive(Clone, Copy)]
pub enum Fallback {
    GameSize,
    UpToGameSize,
}

impl SettingOptions {
    /// The sweep that was asked for, which may have no sizes yet.
    pub fn sweep(&self, options: &GameOptions, game: &Arc<Game>) -> Result<Sweep> {
        let mut sweep = options.sweep(game)?;
        self.board.iter().try_for_each(|sizes| sweep.add_sizes(Size::parse_sweep(sizes)?))?;
        if let Some(path) = &self.map {
            sweep.set_map(Map::load(path)?)?;
        }
        sweep.set_window(&self.upto, self.horizon)?;
        Ok(sweep)
    }

    pub fn settings(
        &self,
        options: &GameOptions,
        game: &Arc<Game>,
        fallback: Fallback,
        solver: Solver,
    ) -> Result<Settings> {
        let and_smaller = matches!(fallback, Fallback::UpToGameSize);
        Settings::of_sweep(&self.sweep(options, game)?, and_smaller, solver)
    }
}

/// Where the values of positions come from.
#[derive(Args, Clone)]
#[command(group = ArgGroup::new("speaker").multiple(true))]
pub struct SourceOptions {
    #[command(flatten)]
    pub game: GameOptions,
    #[command(flatten)]
    pub settings: SettingOptions,
    /// Take the values from this table (CSV, .gz, or - for standard input) and not from a fresh solve
    #[arg(long, value_name = "FILE", group = "speaker")]
    pub table: Option<PathBuf>,
    /// Name the table's columns, with _ for one to leave out: 'n, k, outcome'. For a grid: what goes down, what goes across, and the values
    #[arg(long, value_name = "NAMES", requires = "table")]
    columns: Option<String>,
    /// The table is a grid of values, whose rows and columns are two variables
    #[arg(long, value_name = "LABELS", value_enum, requires = "table", num_args = 0..=1, require_equals = true, default_missing_value = "auto")]
    grid: Option<Labels>,
    /// How a table or a program says that Alice wins, that Bob wins, and a draw, in any letter case: 1,0 or YES,NO,TIE
    #[arg(long, value_name = "A,B,D", requires = "speaker", allow_hyphen_values = true)]
    pub words: Option<String>,
    /// The table, which a pipe gives only once.
    #[arg(skip)]
    input: OnceLock<TableInput>,
}

impl SourceOptions {
    /// The game that the values are of. A table of other columns than the default game's, with no
    /// game or board named, makes its own.
    pub fn load(&self) -> Result<Loaded> {
        let GameOptions { game, set } = &self.game;
        let names_game =
            game.is_some() || !self.settings.board.is_empty() || self.settings.map.is_some();
        let loaded = self.game.load()?;
        let Some(input) = self.input().filter(|_| !names_game) else { return Ok(loaded) };
        let Some(game) = table::game_of(input, &self.format()?, &loaded.game)? else {
            return Ok(loaded);
        };
        if !set.is_empty() || self.settings.horizon.is_some() {
            bail!(
                "{} is read with no game, so --set and --horizon mean nothing; name its game, or choose rows with --where",
                game.name
            );
        }
        Ok(Loaded { game: game.into(), path: None })
    }

    fn input(&self) -> Option<&TableInput> {
        self.table.as_ref().map(|path| self.input.get_or_init(|| TableInput::new(path.clone())))
    }

    fn format(&self) -> Result<TableFormat> {
        TableFormat::new(self.columns.as_deref(), self.grid, self.words.as_deref())
    }

    /// The table if there is one, and else the boards to solve.
    pub fn source(&self, game: &Arc<Game>, fallback: Fallback, solver: Solver) -> Result<Source> {
        let Some(input) = self.input() else {
            return self.settings.settings(&self.game, game, fallback, solver).map(Source::Solve);
        };
        let format = self.format()?;
        let sweep = self.settings.sweep(&self.game, game)?;
        let table = TableFile::new(input.clone(), format, sweep, solver.memory);
        Ok(Source::File(table.within_window(!self.settings.upto.is_empty())))
    }

    /// The files that it reads beside the game's.
    pub fn inputs(&self) -> [Option<&Path>; 2] {
        [self.table.as_deref(), self.settings.map.as_deref()]
    }
}

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    Alice,
    Bob,
    Both,
}

impl Turn {
    /// `None` for both.
    pub fn side(self) -> Option<Side> {
        match self {
            Turn::Alice => Some(Side::Alice),
            Turn::Bob => Some(Side::Bob),
            Turn::Both => None,
        }
    }

    /// The sides to answer for, at a position that may give its `own`.
    pub fn sides(self, own: Option<Side>) -> impl Iterator<Item = Side> {
        let only = own.or(self.side());
        Side::BOTH.into_iter().filter(move |&side| only.is_none_or(|only| only == side))
    }
}

/// From `--turn` and `--where`.
pub fn selection(game: &Game, turn: Turn, filter: Option<&str>) -> Result<Selection> {
    let filter =
        filter.map(|text| Formula::parse("--where", text, &game.solved_scope())).transpose()?;
    Ok(Selection { turn: turn.side(), filter })
}

/// From a `--where` that has no table to draw on; `why` is for whoever uses a position's value.
pub fn unsolved_filter(game: &Game, filter: Option<&str>, why: &str) -> Result<Option<Formula>> {
    let scope = game.unsolved_scope(why);
    filter.map(|text| Formula::parse("--where", text, &scope)).transpose()
}

/// From `--smt-solver`.
pub fn procedures(smt_solver: Option<&Path>) -> Result<Procedures> {
    Ok(match smt_solver {
        Some(path) => Procedures::Smt(SmtSolver::at(path)?),
        None => Procedures::find(),
    })
}

/// From `--rule`; left out, the game's own.
pub fn rule(loaded: &Loaded, given: Option<&str>) -> Result<Rule> {
    given.map_or_else(|| own_rule(loaded), |given| given_rule(loaded, given))
}

fn own_rule(loaded: &Loaded) -> Result<Rule> {
    let name = &loaded.game.name;
    if loaded.game.is_table_only {
        bail!(
            "{name} is read with no game, as its columns are not those of {DEFAULT_GAME}, and so has no rule; give one with --rule, or name its game"
        );
    }
    let Some(rule) = Rule::of_game(loaded)? else {
        let path = loaded.rule_path();
        let beside =
            path.map_or(String::new(), |path| format!(", write one in {}", path.display()));
        bail!(
            "{name} has no rule of its own; give one with --rule{beside}, or try `chiplab discover`"
        );
    };
    Ok(rule)
}

/// `given` is a file or a rule's text.
pub fn given_rule(loaded: &Loaded, given: &str) -> Result<Rule> {
    if Path::new(given).exists() {
        return Rule::load(&loaded.game, Path::new(given));
    }
    let looks_like_path = given.ends_with(".rule")
        || !given.contains(char::is_whitespace) && given.contains(['.', '/']);
    match Rule::of_argument(&loaded.game, given) {
        Err(_) if looks_like_path => {
            bail!("there is no rule file {}; check the path", excerpt(given))
        }
        parsed => parsed,
    }
}
