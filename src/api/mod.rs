//! The public face of the library: thin handles on what the other modules do.

mod search;

use std::path::Path;
use std::sync::Arc;

pub use search::{Integers, Move, Position, Search};

use crate::error::{Error, Result, bail, suggest};
use crate::game::catalogue::{self, Loaded};
use crate::game::{self, Arena, Sweep};
use crate::position::{self, Cell, Evaluation, Side, Size, Value};
use crate::query::with_named_values;
use crate::solve::{Settings, Solution, Solver};
use crate::table::{Selection, Source};
use crate::verify::{self, Check};
use crate::{Outcome, rule};

/// A game, on no board in particular.
#[derive(Debug, Clone)]
pub struct Game(Loaded);

impl Game {
    /// Loads a bundled game by its name, or else a game file by its path.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Game> {
        catalogue::load(name_or_path.as_ref()).map(Game)
    }

    /// The game on a board of `h` rows and `w` columns, with its file's values for the parameters.
    pub fn board(&self, h: i64, w: i64) -> Result<Board> {
        let mut sweep = Sweep::new(&self.0.game);
        sweep.add_sizes([Size::new(h, w)?])?;
        Board::new(&self.0.game, sweep.settings(false)?.remove(0), Sizing::Fixed)
    }

    /// The game as its file sets it: its size if it has chips, its parameters and its window.
    pub fn setting(&self) -> Result<Board> {
        let game = &self.0.game;
        Board::new(game, game::Setting::plain(game, game.size), Sizing::Own)
    }

    /// The game's own rule, if it has one: `NAME.rule` beside `NAME.toml`.
    pub fn own_rule(&self) -> Result<Option<Rule>> {
        Ok(self.0.rule_source()?.map(|(name, text)| Rule { name, text }))
    }

    /// Reads the text of a rule about this game.
    pub fn rule(&self, text: &str) -> Result<Rule> {
        let rule = rule::Rule::parse(&self.0.game, "rule", text)?;
        Ok(Rule { name: rule.name, text: rule.text })
    }
}

/// A game in one setting: a board if it has chips, a value for each parameter, and a window.
#[derive(Debug, Clone)]
pub struct Board(Arc<Arena>, Sizing);

/// Whether the size was asked for, or follows the parameters.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Sizing {
    Fixed,
    Own,
}

impl Board {
    fn new(game: &Arc<game::Game>, mut setting: game::Setting, sizing: Sizing) -> Result<Board> {
        if sizing == Sizing::Own {
            setting.size = game.size_for(&setting.params, &setting.common)?;
        }
        Ok(Board(Arena::new(game, setting)?.into(), sizing))
    }

    fn changed(&self, change: impl FnOnce(&mut game::Setting) -> Result<()>) -> Result<Board> {
        let mut setting = self.0.setting.clone();
        change(&mut setting)?;
        Board::new(&self.0.game, setting, self.1)
    }

    /// The same setting with another value for a parameter.
    pub fn with(&self, parameter: &str, value: i64) -> Result<Board> {
        self.with_list(parameter, value)
    }

    /// The same for a parameter that may be a list, as in `with_list("S", [1, 3, 4])`.
    pub fn with_list(&self, parameter: &str, value: impl Into<Integers>) -> Result<Board> {
        let game = &self.0.game;
        let index = Sweep::new(game).index_of(parameter)?;
        self.changed(|setting| setting.set(game, index, value.into().0).map(drop))
    }

    /// The same setting with every open range listed up to this.
    pub fn upto(&self, upto: u32) -> Result<Board> {
        self.changed(|setting| {
            Arc::make_mut(&mut setting.common).upto.fill(upto.into());
            Ok(())
        })
    }

    /// The same setting with play followed this far at an open end.
    pub fn horizon(&self, horizon: u32) -> Result<Board> {
        self.changed(|setting| {
            Arc::make_mut(&mut setting.common).horizon = Some(horizon.into());
            Ok(())
        })
    }

    /// The position with these values of the variables and coordinates; `[start]` gives any that
    /// are left out. One that is not legal is an error.
    pub fn position(&self, turn: Side, values: &[(&str, Integers)]) -> Result<Position> {
        let schema = &self.0.game.schema;
        let mut slots = vec![None; schema.slots().len()];
        for (name, value) in values {
            let Some(slot) = schema.find(name) else {
                bail!("`{name}` is no variable or coordinate; {}", suggest(name, schema.names()));
            };
            slots[slot] = Some(value.0.clone());
        }
        let mut inner = with_named_values(&self.0, &slots)?;
        inner.turn = turn;
        self.0.require_legal(&inner)?;
        Ok(Position { arena: self.0.clone(), inner })
    }

    /// Answers single positions, by a search forward where that is cheaper than a table.
    pub fn search(&self) -> Search {
        Search::new(self)
    }

    /// Solves every position, on rayon's threads. A table that does not fit in memory is an error.
    pub fn solve(&self) -> Result<Table> {
        Solver::new().solve(&self.0, &|_| ()).map(Table)
    }

    /// Holds every claim that a rule makes about this board against a fresh solve.
    pub fn check(&self, rule: &Rule) -> Result<Verdict> {
        let game = self.0.game.clone();
        let settings = vec![self.0.setting.clone()];
        let rule = rule::Rule::parse(&game, &rule.name, &rule.text)?;
        let source = &Source::Solve(Settings { game, settings, solver: Solver::new() });
        let check = Check { source, selection: &Selection::default(), progress: &|_| () };
        let found = check.rule(&rule, None)?;
        Ok(match (&found.counterexample, found.checked()) {
            (Some(example), _) => Verdict::Refuted(Counterexample::of(example, &rule)),
            (None, 0) => Verdict::NothingChecked,
            (None, positions) => Verdict::Holds { positions },
        })
    }
}

/// The value of every position on a board.
pub struct Table(Solution);

impl Table {
    /// The value of a position: the side to move, and each chip's row and column in the order of
    /// the game's file. A position that is not legal is an error.
    pub fn value(&self, turn: Side, chips: &[(i64, i64)]) -> Result<Value> {
        let arena = &self.0.arena;
        if !arena.game.variables.is_empty() {
            bail!("{} has a [state]; make a position by name, and use `evaluate`", arena.game.name);
        }
        if chips.len() != arena.chips() {
            let names = arena.game.coordinate_names().join(" ");
            bail!("the position has {} chips; give a cell for each of `{names}`", chips.len());
        }
        let mut at = position::Position::of_cells(turn, chips.iter().map(|&(x, y)| Cell { x, y }));
        arena.columns.canonicalise(&mut at);
        arena.require_legal(&at)?;
        Ok(self.row(&at)?.value().expect("without a [state] there is no horizon"))
    }

    /// The values of a position of this table's own setting.
    pub fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        let arena = &self.0.arena;
        if position.arena.setting != arena.setting || position.arena.game.text != arena.game.text {
            bail!(
                "the position is of {}, and the table of {}",
                position.arena.title(),
                arena.title()
            );
        }
        self.row(&position.inner)
    }

    fn row(&self, position: &position::Position) -> Result<Evaluation> {
        self.0.evaluate(position)?.ok_or_else(|| {
            let at = self.0.arena.at(position);
            Error::new(format!("the table does not reach {at}; use `Board::search`"))
        })
    }
}

impl std::fmt::Debug for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Table({})", self.0.arena.title())
    }
}

/// A conjecture, from [`Game::rule`] or [`Game::own_rule`]. It can be checked on a board of any game
/// that has the names which it uses.
#[derive(Debug, Clone)]
pub struct Rule {
    name: String,
    text: String,
}

/// What [`Board::check`] found. It speaks of that board alone, and is no proof for others.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Every claim is right.
    Holds {
        /// How many positions the rule claims; at least 1.
        positions: u64,
    },
    /// Some claim is wrong, and this is the first in table order.
    Refuted(Counterexample),
    /// The rule claims no position of the board.
    NothingChecked,
}

/// A position at which a rule is wrong: in its outcome, or else in its depth or Grundy value.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counterexample {
    /// The side to move.
    pub turn: Side,
    /// Each chip's row and column.
    pub chips: Vec<(i64, i64)>,
    /// The whole position, variables included.
    pub position: Position,
    /// The outcome that the rule claims.
    pub claimed: Outcome,
    /// The outcome under best play.
    pub actual: Outcome,
    /// The line of the rule's text that made the claim, from 1.
    pub line: usize,
}

impl Counterexample {
    fn of(example: &verify::Counterexample, rule: &rule::Rule) -> Self {
        let (Some(claimed), Some(actual), Some(line)) =
            (example.claimed, example.actual, example.line)
        else {
            unreachable!("a check of a rule against a table knows all three")
        };
        Self {
            turn: example.position.turn,
            chips: example
                .position
                .cells(example.arena.chips())
                .map(|cell| (cell.x, cell.y))
                .collect(),
            position: Position {
                arena: example.arena.clone().into(),
                inner: example.position.clone(),
            },
            claimed: claimed.outcome,
            actual: actual.outcome,
            line: rule.lines[line].number,
        }
    }
}
