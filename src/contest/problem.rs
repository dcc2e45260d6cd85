//! A game as a contest problem: what a case and its answer consist of.

use std::sync::Arc;

use super::Case;
use crate::error::{Result, bail};
use crate::formula::{Formula, ListNode, Var};
use crate::game::{Cases, Contest, Game};
use crate::position::{Side, column_slot, row_slot};

/// The cases in one run where the problem sets no limit: few enough for a program's fixed arrays.
const USUAL_CASES_PER_RUN: usize = 10_000;

/// One item of `line` or `header`.
pub(super) enum Field {
    Formula(Formula),
    /// Like chips, by row and column in turn.
    Cells(usize),
}

pub struct Problem {
    pub game: Arc<Game>,
    pub contest: Contest,
    /// Line by line.
    pub(super) case_fields: Vec<Vec<Field>>,
    pub(super) header_fields: Vec<Vec<Field>>,
    /// If an answer is numbers and no word.
    pub(super) answer: Option<Vec<Formula>>,
    /// By outcome.
    pub(super) words: Vec<String>,
    has_turn: bool,
}

impl Problem {
    pub fn new(game: &Arc<Game>, contest: Contest) -> Result<Problem> {
        if contest.last.is_some() && contest.cases != Cases::Eof {
            bail!(
                "a closing line ends cases that have no count; say so with cases = \"eof\", or --cases eof"
            );
        }
        let fields = |rows: &[Vec<Formula>]| -> Vec<Vec<Field>> {
            rows.iter().map(|row| row.iter().cloned().map(Field::Formula).collect()).collect()
        };
        let score = || vec![Formula::var(Var::Score).with_text("score")];
        let answers_score = game.is_scoring() && contest.words.is_none();
        let mut problem = Problem {
            game: game.clone(),
            case_fields: match &contest.line {
                Some(rows) => fields(rows),
                None => vec![usual_fields(game, &contest)],
            },
            header_fields: fields(&contest.header),
            answer: contest.answer.clone().or_else(|| answers_score.then(score)),
            words: contest
                .words
                .clone()
                .unwrap_or(["Alice", "Bob", "Draw"].map(String::from).into()),
            has_turn: false,
            contest,
        };
        problem.has_turn = problem.sends(Var::Turn);
        Ok(problem)
    }

    /// Whether the input depends on a variable.
    pub(super) fn sends(&self, var: Var) -> bool {
        self.case_fields.iter().chain(&self.header_fields).flatten().any(|field| match field {
            Field::Formula(formula) => formula.uses(var),
            Field::Cells(chip) => self.game.chip_of(var) == Some(*chip),
        })
    }

    pub fn sends_size(&self) -> bool {
        self.sends(Var::H) || self.sends(Var::W)
    }

    /// Alice moves first, unless the input says who does.
    pub fn asks_about(&self, turn: Side) -> bool {
        turn == Side::Alice || self.has_turn
    }

    pub fn has_limits(&self) -> bool {
        !self.contest.limits.is_empty()
    }

    pub fn cases_per_run(&self) -> usize {
        match self.contest.cases {
            Cases::Single => 1,
            _ => self.contest.max_cases.unwrap_or(USUAL_CASES_PER_RUN),
        }
    }

    /// Whether a legal position is a start, whoever is to move, in a game that has starts.
    pub fn is_opening(&self, case: &Case) -> bool {
        self.game.start.is_none() || {
            let mut opening = case.position.clone();
            opening.turn = Side::Alice;
            case.arena.is_start(&opening)
        }
    }
}

/// `h`, `w`, the integer parameters and the free variables, less what the header gives.
fn usual_fields(game: &Game, contest: &Contest) -> Vec<Field> {
    let size = [("h", Var::H), ("w", Var::W)].into_iter().filter(|_| game.has_board());
    let params = game.params.iter().enumerate().filter(|(_, param)| !param.is_list());
    let setting = size.chain(params.map(|(at, param)| (param.name.as_str(), Var::Param(at))));
    let is_in_header = |var| contest.header.iter().flatten().any(|formula| formula.uses(var));
    let number = |(name, var)| Field::Formula(Formula::var(var).with_text(name));
    let mut fields = Vec::from_iter(setting.filter(|&(_, var)| !is_in_header(var)).map(number));
    for (index, slot) in game.schema.slots().iter().enumerate() {
        let var = Var::Slot(index);
        match game.chip_of(var) {
            _ if game.is_given(index) => {}
            _ if !slot.is_list => fields.push(number((&slot.name, var))),
            Some(chip) => fields.extend((index == row_slot(chip)).then_some(Field::Cells(chip))),
            None => {
                let list = Formula::built(|builder| builder.list(ListNode::Var(var)));
                fields.push(Field::Formula(list.with_text(&slot.name)));
            }
        }
    }
    fields
}

impl Field {
    pub fn name(&self, game: &Game) -> String {
        match *self {
            Field::Formula(ref formula) => formula.text().to_owned(),
            Field::Cells(chip) => {
                let [row, column] =
                    [row_slot(chip), column_slot(chip)].map(|it| game.slot_name(it));
                format!("{row} and {column} in turn")
            }
        }
    }
}
