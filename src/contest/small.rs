//! Every small case of a problem, solved by search: ever larger regions, while they are cheap.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::draft::Draft;
use super::inputs::Input;
use super::space::{Range, Region};
use super::truth::Finding;
use super::{SolvedCase, Space, Truth};
use crate::error::Result;
use crate::formula::Var;
use crate::position::row_slot;

const MOST_CASES: usize = 50_000;
/// Each run starts the program anew.
const MOST_RUNS: usize = 500;
/// The most drafts in a region, for each case that is wanted.
const DRAFTS_PER_CASE: usize = 8;
/// The most numbers in the drafts of a region.
const MOST_NUMBERS: usize = 8_000_000;
/// The most moves that are searched, and the most where the smallest cases need more and no rule
/// could stand in.
const MOST_MOVES: u64 = 1_000_000;
const MOST_MOVES_FOR_ANY: u64 = 12_000_000;
/// How far a parameter goes from its least value.
const PARAM_REACH: u64 = 20;
/// A region reaches 1 further than the last, and 1 more for each so many.
const SLOW_GROWTH: u64 = 16;

#[derive(Default)]
pub struct SmallCases {
    /// From the smallest on.
    pub questions: Vec<SolvedCase>,
    /// Further cases, whose answers depend on who wins past the horizon.
    pub in_doubt: u64,
    /// Whether the limits allow no other case.
    pub is_everything: bool,
}

impl SmallCases {
    /// It fails if the rule gives any of them another answer.
    pub fn new(space: &Space, truth: &mut Truth) -> Result<Self> {
        let most = MOST_CASES.min(MOST_RUNS.saturating_mul(space.problem().cases_per_run()));
        let caps =
            Vec::from_iter(space.inputs.all.iter().map(|input| greatest_reach(space, input)));
        let mut small = Self::default();
        let mut seen = FxHashSet::default();
        let mut reach = 0;
        'regions: loop {
            let region =
                Region { reach: caps.iter().map(|&cap| cap.min(reach)).collect(), anchor: None };
            let Some(listing) = Listing::of(space, &region, DRAFTS_PER_CASE * most) else { break };
            let new = listing.drafts.into_iter().filter(|draft| seen.insert(draft.clone()));
            let cases = Vec::from_iter(new.filter_map(|draft| space.case(&draft).ok()));
            if small.questions.len() + cases.len() > most {
                break;
            }
            let is_first = small.questions.is_empty() && truth.rule.is_none();
            let allowed = if is_first { MOST_MOVES_FOR_ANY } else { MOST_MOVES.max(truth.moves) };
            for case in &cases {
                match truth.by_search(case, allowed.saturating_sub(truth.moves))? {
                    Finding::Known(question) => small.questions.push(question),
                    Finding::InDoubt => small.in_doubt += 1,
                    Finding::Unwanted => {}
                    Finding::Unanswered => break 'regions,
                }
            }
            small.is_everything = !listing.is_cut;
            if small.is_everything || caps.iter().all(|&cap| cap <= reach) {
                break;
            }
            reach += 1 + reach / SLOW_GROWTH;
        }
        small.questions.sort_by(|one, other| one.case.key().cmp(&other.case.key()));
        Ok(small)
    }
}

/// Small cases stay within the game's own board and window.
fn greatest_reach(space: &Space, input: &Input) -> u64 {
    let game = space.inputs.game();
    let base = &space.inputs.base;
    let var = input.var();
    let variable = game.variable_of(var);
    let reach = match (var, game.chip_of(var), variable) {
        (Var::H, ..) => base.size.h - 1,
        (Var::W, ..) => base.size.w - 1,
        (_, Some(chip), _) if var == Var::Slot(row_slot(chip)) => base.size.h - 1,
        (_, Some(_), _) => base.size.w - 1,
        (.., Some(variable)) => base.common.upto[variable],
        _ => return PARAM_REACH,
    };
    // The board then sets the bound.
    let is_on_chosen_board = game.chip_of(var).is_some() && space.problem().sends_size();
    (reach as u64).max(if is_on_chosen_board { PARAM_REACH } else { 0 })
}

/// The drafts of a region.
struct Listing<'a> {
    space: &'a Space<'a>,
    region: &'a Region,
    drafts: Vec<Draft>,
    steps_left: usize,
    numbers_left: usize,
    /// Whether the region left out any value.
    is_cut: bool,
}

impl<'a> Listing<'a> {
    /// `None` if there are more than `most`.
    fn of(space: &'a Space, region: &'a Region, most: usize) -> Option<Self> {
        let mut listing = Self {
            space,
            region,
            drafts: Vec::new(),
            steps_left: most,
            numbers_left: MOST_NUMBERS,
            is_cut: false,
        };
        listing.list_from(0, &mut space.inputs.blank()).is_continue().then_some(listing)
    }

    fn list_from(&mut self, index: usize, draft: &mut Draft) -> ControlFlow<()> {
        let space = self.space;
        let Some(input) = space.inputs.all.get(index) else {
            self.drafts.push(draft.clone());
            return self.spend(draft);
        };
        if space.is_fixed(input) {
            return self.list_from(index + 1, draft);
        }
        let range = space.range_in(self.region, index, draft);
        let Some((range, length)) = range.zip(space.sized(input, draft)) else {
            return self.spend(draft);
        };
        self.is_cut |= space.range(index, draft).as_ref() != Some(&range);
        let game = space.inputs.game();
        let is_sorted =
            game.variable_of(input.var()).is_some_and(|at| game.variables[at].is_sorted);
        // The other orders of a sorted list are left to the large cases.
        self.is_cut |= is_sorted && length > 1;
        let mut items = vec![*range.start(); length];
        loop {
            for (item, &value) in items.iter().enumerate() {
                space.inputs.set_item(draft, input.quantity, item, value);
            }
            self.list_from(index + 1, draft)?;
            if !advance(&mut items, &range, is_sorted) {
                return ControlFlow::Continue(());
            }
        }
    }

    fn spend(&mut self, draft: &Draft) -> ControlFlow<()> {
        let left = self.steps_left.checked_sub(1).zip(self.numbers_left.checked_sub(draft.width()));
        let Some((steps, numbers)) = left else { return ControlFlow::Break(()) };
        self.steps_left = steps;
        self.numbers_left = numbers;
        ControlFlow::Continue(())
    }
}

/// Turns an odometer, and tells whether it had a next reading.
fn advance(items: &mut [i64], range: &Range, is_sorted: bool) -> bool {
    let Some(at) = items.iter().rposition(|item| item < range.end()) else { return false };
    items[at] += 1;
    let restart = if is_sorted { items[at] } else { *range.start() };
    items[at + 1..].fill(restart);
    true
}
