//! A game as its file defines it, for any setting.

use std::ops::Range;
use std::sync::Arc;

use super::{Common, Contest};
use crate::error::{Error, Mistake, Result, bail};
use crate::formula::{Binary, Clause, Datum, Formula, Var};
use crate::position::{Grid, Outcome, Schema, Side, Size, Wrap, column_slot, row_slot};

/// The most chips on a board, counting each of those that are alike.
pub const MAX_PIECES: usize = 32;

#[derive(Debug, Clone)]
pub struct Game {
    /// The bundled name, or the file's name without its ending.
    pub name: String,
    /// What errors call the file.
    pub path: String,
    /// The whole file.
    pub text: String,
    pub title: String,
    pub source: Option<String>,
    /// The result when the side to move has no move.
    pub stuck: Winner,
    /// The result of play that never ends.
    pub endless: Outcome,
    pub enemies: Meeting,
    /// Whether a capture removes the chip and play goes on, where otherwise it wins.
    pub removes: bool,
    pub friends: Meeting,
    /// By side: whether a turn moves every one of that side's chips.
    pub together: [bool; 2],
    pub params: Vec<Param>,
    /// For the file's parameters; 1x1 in a game without chips.
    pub size: Size,
    /// The rows and columns, where they follow the parameters.
    pub size_formulas: Option<[Formula; 2]>,
    pub origin: i64,
    pub wrap: Wrap,
    pub walls: Option<Formula>,
    pub marks: Vec<MapMark>,
    pub chips: Vec<Chip>,
    pub variables: Vec<Variable>,
    /// The chips' coordinates and then the variables.
    pub schema: Schema,
    pub lets: Vec<(String, Arc<Formula>)>,
    /// Each `[[move]]`.
    pub actions: Vec<Action>,
    pub illegal: Option<Formula>,
    /// What `[start]` gives.
    pub start: Option<Vec<Given>>,
    /// The first slot of each chip and variable, after those that its range or its start needs.
    pub listing_order: Vec<usize>,
    pub ends: Vec<End>,
    pub figures: Vec<Figure>,
    pub contest: Contest,
    /// The file's own lists and window.
    pub common: Arc<Common>,
    /// The first key that takes the game beyond chips which slide and capture.
    pub general_key: Option<&'static str>,
    /// Whether it is only the variables of a table that came with no game, and so has no moves.
    pub is_table_only: bool,
}

#[derive(Debug, Clone)]
pub struct Param {
    pub name: String,
    pub default: Datum,
}

/// A letter of a map whose cell sets two parameters.
#[derive(Debug, Clone)]
pub struct MapMark {
    pub letter: char,
    pub params: [usize; 2],
}

/// One chip, or with a `count` several that are alike.
#[derive(Debug, Clone)]
pub struct Chip {
    pub name: String,
    /// `None` for a shared chip.
    pub owner: Option<Side>,
    pub count: Option<Formula>,
    pub is_royal: bool,
    pub moves: Vec<Slide>,
}

/// One of a chip's moves.
#[derive(Debug, Clone, PartialEq)]
pub struct Slide {
    /// Each direction's rows and columns.
    pub by: Vec<[Formula; 2]>,
    /// `None` for `"any"`.
    pub reach: Option<Formula>,
    pub only: Option<Formula>,
    pub jump: bool,
    /// Who may play it; `None` for both. For an owned chip, this is its owner.
    pub player: Option<Side>,
    pub capturing: Capturing,
    /// Its `if`. This and `effect` see [`Slide::ARGUMENTS`].
    pub condition: Option<Formula>,
    /// Its `set` and `score`.
    pub effect: Option<Action>,
}

/// Whether a move lands on an enemy.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Capturing {
    May,
    Only,
    Never,
}

/// A variable of `[state]`.
#[derive(Debug, Clone)]
pub struct Variable {
    pub slot: usize,
    /// The least and the greatest value; `None` where that end is open.
    pub range: [Option<Formula>; 2],
    /// The length of a list.
    pub count: Option<Formula>,
    pub is_sorted: bool,
}

/// A family of moves that assign to variables.
#[derive(Debug, Clone, PartialEq)]
pub struct Action {
    pub name: String,
    pub player: Option<Side>,
    pub clauses: Vec<Clause>,
    pub condition: Option<Formula>,
    /// One for `set`, and any number for `split`.
    pub parts: Vec<Vec<Assignment>>,
    pub splits: bool,
    pub score: Option<Formula>,
    pub spans: ActionSpans,
}

/// Where an action's keys stand in the file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ActionSpans {
    pub clauses: Range<usize>,
    pub condition: Range<usize>,
    pub parts: Range<usize>,
    pub score: Range<usize>,
}

/// As in `heap[i] -= k for i in L if C`.
#[derive(Debug, Clone, PartialEq)]
pub struct Assignment {
    pub slot: usize,
    pub index: Option<Formula>,
    /// What joins the old value with `value`; `None` for `=`.
    pub op: Option<Binary>,
    pub value: Formula,
    pub clauses: Vec<Clause>,
    pub condition: Option<Formula>,
}

/// What `[start]` gives to the variable in a slot, or to the chip whose row is there.
#[derive(Debug, Clone)]
pub struct Given {
    pub slot: usize,
    pub value: Formula,
    pub span: Range<usize>,
}

#[derive(Debug, Clone)]
pub struct End {
    pub when: Formula,
    /// Of no account where there is a `score`.
    pub winner: Winner,
    /// Points for Alice.
    pub score: Option<Formula>,
}

/// A picture for `report`.
#[derive(Debug, Clone)]
pub struct Figure {
    pub name: String,
    /// A sentence on what to see in it.
    pub caption: Option<String>,
    /// `plot`'s options, without their dashes, in file order. One that has a list is repeated.
    pub options: Vec<(String, String)>,
}

/// What happens when a chip would land on another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meeting {
    Capture,
    Block,
    Stack,
}

/// An outcome that may depend on whose turn it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Winner {
    Fixed(Outcome),
    /// The side to move wins.
    Next,
    /// The other side wins.
    Previous,
}

impl Winner {
    pub fn outcome(self, turn: Side) -> Outcome {
        match self {
            Winner::Fixed(outcome) => outcome,
            Winner::Next => turn.wins(),
            Winner::Previous => turn.other().wins(),
        }
    }
}

impl Param {
    pub fn is_list(&self) -> bool {
        self.default.number().is_err()
    }

    pub(super) fn check_kind(&self, value: &Datum) -> Result<()> {
        let name = &self.name;
        match (self.is_list(), value.number()) {
            (true, Ok(_)) => bail!("`{name}` is a list; write it as in '{name}=[1,4]'"),
            (false, Err(_)) => bail!("`{name}` is a number, not a list; write it as in {name}=3"),
            _ => Ok(()),
        }
    }
}

impl Chip {
    pub const fn row(chip: usize) -> Var {
        Var::Slot(row_slot(chip))
    }

    pub const fn column(chip: usize) -> Var {
        Var::Slot(column_slot(chip))
    }
}

impl Slide {
    /// The vector, the multiple of it, and the cell where the chip lands.
    pub const ARGUMENTS: [&str; 5] = ["dx", "dy", "n", "x", "y"];

    pub fn is_for(&self, side: Side) -> bool {
        self.player.is_none_or(|player| player == side)
    }
}

impl Variable {
    pub fn is_open(&self) -> bool {
        self.range.iter().any(Option::is_none)
    }

    /// Whether the range is open below, and whether above.
    #[inline]
    pub fn open_ends(&self) -> [bool; 2] {
        self.range.each_ref().map(Option::is_none)
    }
}

impl Game {
    /// The lines of the comment at the top of its file, which by custom tell the rules.
    pub fn top_comment(&self) -> impl Iterator<Item = &str> {
        self.text.lines().map_while(|line| line.strip_prefix('#')).map(str::trim)
    }

    pub fn has_board(&self) -> bool {
        !self.chips.is_empty()
    }

    pub(super) fn has_royals(&self) -> bool {
        self.chips.iter().any(|chip| chip.is_royal)
    }

    pub(super) fn has_like_chips(&self) -> bool {
        self.chips.iter().any(|chip| chip.count.is_some())
    }

    /// Refuses `work`, as in `--solver`, where only a table is known.
    pub fn require_moves(&self, work: &str) -> Result<()> {
        if self.is_table_only {
            bail!(
                "{work} needs a game's moves, and {} is read with no game; name the game before --table",
                self.name
            );
        }
        Ok(())
    }

    pub fn grid(&self, size: Size) -> Grid {
        Grid { size, origin: self.origin, wrap: self.wrap }
    }

    /// What happens when chips of these two kinds meet.
    #[inline]
    pub fn meeting(&self, chip: usize, other: usize) -> Meeting {
        if self.are_enemies(chip, other) { self.enemies } else { self.friends }
    }

    #[inline]
    pub fn are_enemies(&self, chip: usize, other: usize) -> bool {
        let owners = (self.chips[chip].owner, self.chips[other].owner);
        matches!(owners, (Some(one), Some(another)) if one != another)
    }

    /// The chip whose row or column this is.
    pub fn chip_of(&self, var: Var) -> Option<usize> {
        (0..self.chips.len()).find(|&chip| var == Chip::row(chip) || var == Chip::column(chip))
    }

    /// A chip goes by the slot of its row.
    pub(super) fn first_slot(&self, slot: usize) -> usize {
        self.chip_of(Var::Slot(slot)).map_or(slot, row_slot)
    }

    /// The place among the variables of the one that this is.
    pub fn variable_of(&self, var: Var) -> Option<usize> {
        self.variables.iter().position(|variable| var == Var::Slot(variable.slot))
    }

    pub(super) fn variable_names(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().map(|variable| self.slot_name(variable.slot))
    }

    pub(super) fn givens(&self) -> &[Given] {
        self.start.as_deref().unwrap_or_default()
    }

    /// The place among the givens of the one for this slot.
    pub(super) fn given_for(&self, slot: usize) -> Option<usize> {
        let first = self.first_slot(slot);
        self.givens().iter().position(|given| given.slot == first)
    }

    /// Whether `[start]` gives the slot its value.
    pub fn is_given(&self, slot: usize) -> bool {
        self.given_for(slot).is_some()
    }

    /// The slots that `[start]` does not give.
    pub fn free_slots(&self) -> impl Iterator<Item = usize> {
        (0..self.schema.slots().len()).filter(|&slot| !self.is_given(slot))
    }

    pub fn slot_name(&self, slot: usize) -> &str {
        &self.schema.slots()[slot].name
    }

    /// An error that points at a place in the file.
    pub fn error_at(&self, span: &Range<usize>, message: String) -> Error {
        Mistake::new(span.clone(), message).shown_in(&self.path, &self.text)
    }

    /// The board that the file asks for with these parameters.
    pub fn size_for(&self, params: &[i64], common: &Common) -> Result<Size> {
        let Some(formulas) = &self.size_formulas else { return Ok(self.size) };
        let lists = common.lists(params);
        let [h, w] = formulas.each_ref().map(|formula| {
            let value = formula.eval_with(&lists, |var| match var {
                Var::Param(param) => params[param],
                _ => 0,
            });
            value.map_err(|fault| fault.explain(formula, "the board's `size`"))
        });
        Size::new(h?, w?)
    }
}
