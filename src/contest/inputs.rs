//! The numbers that make a case, each by itself, and the case that they make.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::Arc;

use super::case::numbers_of;
use super::draft::Draft;
use super::quantity::{Quantity, count_of, is_list, quantity_of};
use super::{Case, Problem};
use crate::error::Result;
use crate::formula::{Datum, Fault, Formula, Lists, Var};
use crate::game::{Arena, Game, Setting, Sweep};
use crate::position::{Position, Side, Size, row_slot};

/// One number or list of a case, with its limit.
pub struct Input<'p> {
    pub quantity: Quantity,
    pub is_list: bool,
    pub limit: Option<&'p [Formula; 2]>,
}

/// All the inputs of a problem, and the way from their values to a case.
pub struct Inputs<'p> {
    pub problem: &'p Problem,
    pub sweep: &'p Sweep,
    /// Each after those that its limit and its length depend on.
    pub all: Vec<Input<'p>>,
    /// The setting as the file and the command line have it.
    pub base: Setting,
    /// Of the last case, which the next is likely to share.
    arena: RefCell<Option<Arc<Arena>>>,
}

impl Input<'_> {
    pub fn var(&self) -> Var {
        match self.quantity {
            Quantity::Value(var) => var,
            Quantity::Length(param) => Var::Param(param),
        }
    }

    /// The one value that its limit allows, if it is written so.
    pub fn pin(&self) -> Option<&Formula> {
        self.limit.filter(|[low, high]| low.nodes() == high.nodes()).map(|[low, _]| low)
    }
}

impl<'p> Inputs<'p> {
    pub fn new(problem: &'p Problem, sweep: &'p Sweep) -> Result<Self> {
        let game = &problem.game;
        let params = (0..game.params.len()).map(Var::Param);
        let lengths = (0..game.params.len()).filter(|&param| game.params[param].is_list());
        let size = [Var::H, Var::W].into_iter().filter(|_| game.has_board());
        let values = params.chain(size).chain([Var::Turn]).chain(game.free_slots().map(Var::Slot));
        let input = |quantity| {
            let mut limits = problem.contest.limits.iter();
            Input {
                quantity,
                is_list: matches!(quantity, Quantity::Value(var) if is_list(game, var)),
                limit: limits
                    .find(|limit| quantity_of(game, &limit.subject) == Some(quantity))
                    .map(|limit| &limit.ends),
            }
        };
        let quantities = lengths.map(Quantity::Length).chain(values.map(Quantity::Value));
        let params = sweep.assignments().swap_remove(0);
        let size =
            sweep.sizes().last().map_or_else(|| game.size_for(&params, sweep.common()), Ok)?;
        Ok(Self {
            problem,
            sweep,
            all: in_order(game, quantities.map(input).collect()),
            base: sweep.setting(size, params),
            arena: RefCell::default(),
        })
    }

    pub fn game(&self) -> &'p Game {
        &self.problem.game
    }

    pub fn name(&self, quantity: Quantity) -> String {
        match quantity {
            Quantity::Length(param) => format!("len({})", self.game().params[param].name),
            Quantity::Value(Var::Param(param)) => self.game().params[param].name.clone(),
            Quantity::Value(Var::Slot(slot)) => self.game().slot_name(slot).to_owned(),
            Quantity::Value(Var::H) => "h".to_owned(),
            Quantity::Value(Var::W) => "w".to_owned(),
            Quantity::Value(_) => "turn".to_owned(),
        }
    }

    /// The base setting, with Alice to move and 0 in each slot.
    pub fn blank(&self) -> Draft {
        let Size { h, w } = self.base.size;
        let params = self.base.common.lists(&self.base.params).params;
        Draft::new([h, w, Side::Alice as i64], &params, self.game().schema.slots().len())
    }

    pub fn draft_of(&self, case: &Case) -> Draft {
        let mut draft = self.blank();
        let written = case.as_written();
        for var in Draft::FIXED {
            draft.get_mut(var)[0] = case.arena.value_at(written, var);
        }
        for (param, value) in case.arena.lists.params.iter().enumerate() {
            *draft.get_mut(Var::Param(param)) = numbers_of(value).into();
        }
        for slot in 0..self.game().schema.slots().len() {
            let items = case.arena.columns.all_of(slot).map(|column| written.values()[column]);
            *draft.get_mut(Var::Slot(slot)) = items.collect();
        }
        draft
    }

    /// An input's number, or one item of its list.
    pub fn item(&self, draft: &Draft, quantity: Quantity, item: usize) -> i64 {
        match quantity {
            Quantity::Value(var) => draft.get(var)[item],
            Quantity::Length(param) => self.param(draft, param).length().unwrap_or(0),
        }
    }

    /// An input's number, or all of its list.
    pub fn numbers<'d>(&self, draft: &'d Draft, input: &Input) -> Cow<'d, [i64]> {
        match input.quantity {
            Quantity::Value(var) => draft.get(var).into(),
            length => vec![self.item(draft, length, 0)].into(),
        }
    }

    /// Whether the input is the length of some list.
    pub fn is_length(&self, input: &Input) -> bool {
        let slots = 0..self.game().schema.slots().len();
        let mut counts = slots.filter_map(|slot| count_of(self.game(), Var::Slot(slot)));
        matches!(input.quantity, Quantity::Length(_))
            || !input.is_list && counts.any(|count| count.uses(input.var()))
    }

    pub fn set_item(&self, draft: &mut Draft, quantity: Quantity, item: usize, value: i64) {
        match quantity {
            Quantity::Value(var) => draft.get_mut(var)[item] = value,
            Quantity::Length(_) if self.item(draft, quantity, 0) == value => {}
            Quantity::Length(param) => {
                let per_item = numbers_of(&self.first_item(param)).len();
                draft.resize(Var::Param(param), value.max(0) as usize * per_item);
            }
        }
    }

    fn base_list(&self, param: usize) -> Option<&Datum> {
        self.base.common.list_values[param].get(self.base.params[param] as usize)
    }

    fn first_item(&self, param: usize) -> Datum {
        let first = self.base_list(param).and_then(|list| list.item(0).ok());
        first.filter(|it| !numbers_of(it).is_empty()).unwrap_or(Datum::Number(0))
    }

    /// A list keeps its shape, and at another length each item has the shape of the first.
    fn param(&self, draft: &Draft, param: usize) -> Datum {
        fn shaped(shape: &Datum, numbers: &mut dyn Iterator<Item = i64>) -> Datum {
            match shape {
                Datum::Items(items) => {
                    Datum::Items(items.iter().map(|it| shaped(it, numbers)).collect())
                }
                _ => Datum::Number(numbers.next().unwrap_or(0)),
            }
        }
        let numbers = draft.get(Var::Param(param));
        let Some(list) = self.base_list(param) else { return Datum::Number(numbers[0]) };
        let mut rest = numbers.iter().copied();
        if numbers_of(list).len() == numbers.len() {
            return shaped(list, &mut rest);
        }
        let first = self.first_item(param);
        let length = numbers.len() / numbers_of(&first).len();
        Datum::Items((0..length).map(|_| shaped(&first, &mut rest)).collect())
    }

    pub fn eval(&self, formula: &Formula, draft: &Draft) -> Result<i64, Fault> {
        let mut lists = Lists::default();
        if !formula.is_flat() {
            let params = 0..self.game().params.len();
            lists.params = params.map(|param| self.param(draft, param)).collect();
            let slots = 0..self.game().schema.slots().len();
            lists.lengths = slots.map(|slot| draft.get(Var::Slot(slot)).len()).collect();
        }
        formula.eval_with(&lists, |var| match var {
            Var::Item(_, item) => draft.get(var)[item],
            Var::Start => 1,
            _ => draft.get(var).first().copied().unwrap_or(0),
        })
    }

    /// The size that the game or `--board` has for the draft's parameters.
    pub fn usual_size(&self, draft: &Draft) -> Result<Size> {
        match &self.game().size_formulas {
            Some(formulas) if self.sweep.sizes().next().is_none() => {
                let side = |formula| {
                    let length = self.eval(formula, draft);
                    length.map_err(|fault| fault.explain(formula, "the board's `size`"))
                };
                Size::new(side(&formulas[0])?, side(&formulas[1])?)
            }
            _ => Ok(self.base.size),
        }
    }

    /// Adds the rows or the columns that the draft's chips need, unless the board is a map.
    pub fn grow(&self, draft: &mut Draft, side: Var) {
        let game = self.game();
        let slots = (0..game.chips.len()).map(|chip| row_slot(chip) + usize::from(side == Var::W));
        let farthest = slots.flat_map(|slot| draft.get(Var::Slot(slot))).max();
        let needed = farthest.map_or(1, |it| it.saturating_sub(game.origin).saturating_add(1));
        if self.base.map.is_none() {
            draft.get_mut(side)[0] = needed.max(draft.get(side)[0]);
        }
    }

    /// The case, which may be illegal. `[start]` gives each of its slots that is not `named`.
    pub fn case(&self, draft: &Draft, named: impl Fn(usize) -> bool) -> Result<Case> {
        let game = &self.problem.game;
        let mut setting = self.base.clone();
        setting.size = Size::new(draft.get(Var::H)[0], draft.get(Var::W)[0])?;
        for param in 0..game.params.len() {
            setting.set(game, param, self.param(draft, param))?;
        }
        let arena = Arena::reusing(self.arena.take(), game, setting)?;
        self.arena.replace(Some(arena.clone()));

        let turn =
            if draft.get(Var::Turn)[0] == Side::Bob as i64 { Side::Bob } else { Side::Alice };
        let mut position = Position::new(turn, std::iter::repeat_n(0, arena.columns.width()));
        let slots = (0..game.schema.slots().len()).filter(|&it| named(it) || !game.is_given(it));
        let fill = |position: &mut Position| {
            for slot in slots.clone() {
                for (column, &value) in arena.columns.all_of(slot).zip(draft.get(Var::Slot(slot))) {
                    position.values_mut()[column] = value;
                }
            }
        };
        fill(&mut position);
        arena.complete(&mut position, &named)?;
        let mut written = position.clone();
        fill(&mut written);
        let unsorted = (written != position).then(|| written.into());
        Ok(Case { arena, position, unsorted })
    }
}

/// A stable topological sort. In a circle the first goes first, and the limits are checked later.
fn in_order<'p>(game: &Game, mut waiting: Vec<Input<'p>>) -> Vec<Input<'p>> {
    let needs = |input: &Input, other: &Input| {
        let var = input.var();
        let range = game.variable_of(var).into_iter();
        let range = range.flat_map(|at| game.variables[at].range.iter().flatten());
        let size = game.size_formulas.iter().flatten().filter(|_| matches!(var, Var::H | Var::W));
        let mut formulas =
            input.limit.into_iter().flatten().chain(count_of(game, var)).chain(range).chain(size);
        let is_side = game.chip_of(var).is_some() && matches!(other.var(), Var::H | Var::W);
        if other.var() == var {
            return input.is_list && !other.is_list;
        }
        is_side || formulas.any(|formula| formula.uses(other.var()))
    };
    let mut sorted = Vec::new();
    while !waiting.is_empty() {
        let is_ready = |input: &Input| !waiting.iter().any(|other| needs(input, other));
        sorted.push(waiting.remove(waiting.iter().position(is_ready).unwrap_or(0)));
    }
    sorted
}
