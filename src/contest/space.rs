//! All the cases within a problem's limits, as a range for each input in turn.

use std::ops::RangeInclusive;

use super::case::MAX_NUMBERS;
use super::draft::Draft;
use super::inputs::{Input, Inputs};
use super::quantity::{Quantity, count_of};
use super::{Case, Problem};
use crate::error::{Error, Result};
use crate::formula::{Formula, Var};
use crate::game::Sweep;
use crate::position::{Side, row_slot};
use crate::text::{grouped, listed};

pub type Range = RangeInclusive<i64>;

pub struct Space<'p> {
    pub(super) inputs: Inputs<'p>,
    /// By parameter: what `--set` gives it.
    values_set: Vec<Vec<i64>>,
    /// By input: whether the program is told it, and whether in the header.
    is_sent: Vec<bool>,
    pub(super) is_in_header: Vec<bool>,
}

/// A part of the space.
#[derive(Clone)]
pub struct Region {
    /// By input: how far it may be from the value nearest 0 that it can have.
    pub reach: Vec<u64>,
    /// A case whose header is to be kept.
    pub anchor: Option<Draft>,
}

/// Why a draft is no case of the problem.
pub enum Flaw {
    /// The input with this index has no value.
    NoValue(usize),
    Unbuilt(Error),
    Illegal(Case),
    Forbidden(Case),
}

/// The largest value that each input has had.
#[derive(Default)]
pub struct Extent(Vec<Reached>);

struct Reached {
    input: String,
    greatest: Option<i64>,
    /// The upper end of its limit, if that is a plain number.
    limit: Option<i64>,
}

impl<'p> Space<'p> {
    /// `sweep` has the values of what has no limit, and of any parameter that it sets.
    pub fn new(problem: &'p Problem, sweep: &'p Sweep) -> Result<Self> {
        let inputs = Inputs::new(problem, sweep)?;
        let header = || problem.contest.header.iter().flatten();
        Ok(Self {
            values_set: sweep.values_set(),
            is_sent: inputs.all.iter().map(|input| problem.sends(input.var())).collect(),
            is_in_header: inputs.all.iter().map(|it| header().any(|f| f.uses(it.var()))).collect(),
            inputs,
        })
    }

    pub fn problem(&self) -> &'p Problem {
        self.inputs.problem
    }

    pub(super) fn region(&self, reach: u64) -> Region {
        Region { reach: vec![reach; self.inputs.all.len()], anchor: None }
    }

    /// Whether an input stays as the file or `--set` has it.
    pub(super) fn is_fixed(&self, input: &Input) -> bool {
        match input.var() {
            Var::Param(param) if !self.values_set[param].is_empty() => {
                self.inputs.game().params[param].is_list()
            }
            Var::Param(_) => input.limit.is_none() && !self.needs_items(input),
            Var::H | Var::W => self.inputs.base.map.is_some(),
            _ => false,
        }
    }

    /// A list whose length has a limit needs new items, though they have none.
    fn needs_items(&self, input: &Input) -> bool {
        input.is_list
            && self.inputs.all.iter().any(|it| it.var() == input.var() && it.limit.is_some())
    }

    /// The values of an input, or of each of its items, given those of the inputs before it.
    pub(super) fn range(&self, index: usize, draft: &Draft) -> Option<Range> {
        let input = &self.inputs.all[index];
        let eval = |formula| self.inputs.eval(formula, draft).ok();
        let mut range = self.natural_range(index, draft)?;
        if let Some([low, high]) = input.limit {
            range = overlap(range, eval(low)?..=eval(high)?);
        }
        if let Some(letters) = self.problem().letters(input.var()).filter(|_| input.is_list) {
            range = overlap(range, 0..=letters.len() as i64 - 1);
        }
        (!range.is_empty()).then_some(range)
    }

    /// What the game allows. Where an input has no limit, that is also all that a table would list.
    fn natural_range(&self, index: usize, draft: &Draft) -> Option<Range> {
        const ANY: Range = i64::MIN..=i64::MAX;
        let inputs = &self.inputs;
        let game = inputs.game();
        let input = &inputs.all[index];
        let has_limit = input.limit.is_some();
        let span = |values: &[i64]| Some(*values.iter().min()?..=*values.iter().max()?);
        Some(match input.quantity {
            Quantity::Length(_) => 0..=MAX_NUMBERS as i64,
            Quantity::Value(Var::Param(param)) => match span(&self.values_set[param]) {
                Some(set) => set,
                None if has_limit => ANY,
                None => span(inputs.blank().get(input.var())).unwrap_or(0..=0),
            },
            Quantity::Value(Var::H | Var::W) if has_limit => 1..=i64::MAX,
            Quantity::Value(side @ (Var::H | Var::W)) => {
                let size = inputs.usual_size(draft).ok()?;
                let usual = if side == Var::H { size.h } else { size.w };
                if self.is_sent[index] { 1..=usual } else { usual..=usual }
            }
            Quantity::Value(var @ Var::Slot(slot)) => match game.chip_of(var) {
                Some(chip) => {
                    let side = if slot == row_slot(chip) { Var::H } else { Var::W };
                    let last = game.origin.saturating_add(draft.get(side)[0] - 1);
                    game.origin..=if has_limit && self.may_grow(side) { i64::MAX - 1 } else { last }
                }
                None => self.variable_range(game.variable_of(var)?, has_limit, draft)?,
            },
            Quantity::Value(_) => 0..=i64::from(self.problem().asks_about(Side::Bob)),
        })
    }

    fn variable_range(&self, at: usize, has_limit: bool, draft: &Draft) -> Option<Range> {
        let variable = &self.inputs.game().variables[at];
        let end = |end: &Option<Formula>, open| match end {
            Some(formula) => self.inputs.eval(formula, draft).ok(),
            None => Some(open),
        };
        let [low, high] = &variable.range;
        let range = end(low, i64::MIN)?..=end(high, i64::MAX)?;
        let upto = self.inputs.base.common.upto[at];
        Some(if variable.is_open() && !has_limit { overlap(range, -upto..=upto) } else { range })
    }

    fn may_grow(&self, side: Var) -> bool {
        let is_free = |input: &Input| input.var() == side && input.limit.is_none();
        self.inputs.base.map.is_none() && self.inputs.all.iter().any(is_free)
    }

    /// The part of [`Space::range`] that is in a region.
    pub(super) fn range_in(&self, region: &Region, index: usize, draft: &Draft) -> Option<Range> {
        let range = self.range(index, draft)?;
        let centre = least(&range);
        let reach = region.reach[index];
        let near = centre.saturating_sub_unsigned(reach)..=centre.saturating_add_unsigned(reach);
        Some(overlap(range, near))
    }

    /// Gives a list the length that the inputs before it call for, and tells the input's items.
    pub(super) fn sized(&self, input: &Input, draft: &mut Draft) -> Option<usize> {
        if let Some(count) = count_of(self.inputs.game(), input.var()) {
            let length = usize::try_from(self.inputs.eval(count, draft).ok()?).ok();
            draft.resize(input.var(), length.filter(|&length| length <= MAX_NUMBERS)?);
        }
        Some(if input.is_list { draft.get(input.var()).len() } else { 1 })
    }

    /// Goes through the inputs in order, and lets `choose` change each, which is then moved into
    /// its range.
    pub(super) fn fitted_with(
        &self,
        mut draft: Draft,
        region: &Region,
        choose: &mut dyn FnMut(usize, &Range, &mut Draft),
    ) -> Result<Draft, Flaw> {
        for (index, input) in self.inputs.all.iter().enumerate().filter(|it| !self.is_fixed(it.1)) {
            let var = input.var();
            if let Some(anchor) = region.anchor.as_ref().filter(|_| self.is_in_header[index]) {
                *draft.get_mut(var) = anchor.get(var).into();
                continue;
            }
            let range = self.range_in(region, index, &draft);
            let (range, _) =
                range.zip(self.sized(input, &mut draft)).ok_or(Flaw::NoValue(index))?;
            choose(index, &range, &mut draft);
            let clamped = |value: i64| value.clamp(*range.start(), *range.end());
            if input.is_list {
                draft.get_mut(var).iter_mut().for_each(|value| *value = clamped(*value));
            } else {
                let value = clamped(self.inputs.item(&draft, input.quantity, 0));
                self.inputs.set_item(&mut draft, input.quantity, 0, value);
            }
        }
        Ok(draft)
    }

    pub(super) fn fitted(&self, draft: Draft, region: &Region) -> Option<Draft> {
        self.fitted_with(draft, region, &mut |_, _, _| {}).ok()
    }

    /// The case of a draft whose inputs are in their ranges. It may be illegal.
    pub(super) fn built(&self, draft: &Draft) -> Result<Case> {
        let mut growing = [Var::H, Var::W].into_iter().filter(|&it| self.may_grow(it)).peekable();
        if growing.peek().is_none() {
            return self.inputs.case(draft, |_| false);
        }
        let mut grown = draft.clone();
        growing.for_each(|side| self.inputs.grow(&mut grown, side));
        self.inputs.case(&grown, |_| false)
    }

    /// The same, if it is legal and keeps every promise of the statement.
    pub(super) fn case(&self, draft: &Draft) -> Result<Case, Flaw> {
        let case = self.built(draft).map_err(Flaw::Unbuilt)?;
        let is_as_set =
            |(values, value): (&Vec<i64>, &i64)| values.is_empty() || values.contains(value);
        if !case.arena.is_legal(&case.position).map_err(Flaw::Unbuilt)? {
            return Err(Flaw::Illegal(case));
        }
        let is_admitted = self.problem().admits(&case).map_err(Flaw::Unbuilt)?
            && self.values_set.iter().zip(&case.arena.setting.params).all(is_as_set);
        if is_admitted { Ok(case) } else { Err(Flaw::Forbidden(case)) }
    }

    /// The error for limits under which every draft had a flaw, such as this.
    pub(super) fn unmet(&self, flaw: Flaw) -> Error {
        let example = match flaw {
            Flaw::NoValue(index) => {
                let input = &self.inputs.all[index];
                let limit = input.limit.map(|[low, high]| format!(" within {low}..{high}"));
                let name = self.inputs.name(input.quantity);
                format!("`{name}` has no value{} that the game allows", limit.unwrap_or_default())
            }
            Flaw::Unbuilt(error) => error.to_string(),
            Flaw::Illegal(case) => match case.arena.require_legal(&case.position) {
                Err(error) => error.to_string(),
                Ok(()) => format!("{} is illegal", case.at()),
            },
            Flaw::Forbidden(case) => match self.problem().breach(&case) {
                Ok(Some(breach)) => format!("at {}, {breach}", case.at()),
                _ => format!("{} is not as --set asks", case.at()),
            },
        };
        Error::new(format!(
            "no case was found that meets the limits, so mend `limits`, `valid` or `totals`. For one, {example}"
        ))
    }

    /// Adds a case's inputs that have a limit, and are not pinned.
    pub fn extend(&self, extent: &mut Extent, case: &Case) {
        let draft = self.inputs.draft_of(case);
        let is_shown = |(index, input): &(usize, &Input)| {
            input.limit.is_some()
                && input.pin().is_none()
                && (self.is_sent[*index] || !input.is_list)
        };
        for (at, (_, input)) in self.inputs.all.iter().enumerate().filter(is_shown).enumerate() {
            if at == extent.0.len() {
                let limit = input.limit.and_then(|[_, high]| high.as_constant());
                extent.0.push(Reached {
                    input: self.inputs.name(input.quantity),
                    greatest: None,
                    limit,
                });
            }
            let greatest = &mut extent.0[at].greatest;
            *greatest = (*greatest).max(self.inputs.numbers(&draft, input).iter().copied().max());
        }
    }
}

impl Extent {
    /// As in `k reaches 128 of 1,000`, for the inputs that stay below half of their limits.
    pub fn shortfall(&self) -> Option<String> {
        let short = Vec::from_iter(self.0.iter().filter_map(|it| {
            let (greatest, limit) = it.greatest.zip(it.limit)?;
            (greatest < limit / 2 && limit > 0)
                .then(|| format!("{} reaches {} of {}", it.input, signed(greatest), signed(limit)))
        }));
        (!short.is_empty()).then(|| listed(&short))
    }
}

fn signed(number: i64) -> String {
    let sign = if number < 0 { "-" } else { "" };
    format!("{sign}{}", grouped(number.unsigned_abs()))
}

/// As in `with h up to 8 and w up to 1,000`, after a space; or nothing.
impl std::fmt::Display for Extent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let describe = |alike: &[(&str, i64)]| {
            format!("{} up to {}", listed(alike.iter().map(|(name, _)| name)), signed(alike[0].1))
        };
        let known =
            Vec::from_iter(self.0.iter().filter_map(|it| Some((it.input.as_str(), it.greatest?))));
        let parts = Vec::from_iter(known.chunk_by(|one, next| one.1 == next.1).map(describe));
        if parts.is_empty() { Ok(()) } else { write!(f, " with {}", parts.join(", ")) }
    }
}

/// The value that is nearest 0.
pub fn least(range: &Range) -> i64 {
    0.clamp(*range.start(), *range.end())
}

fn overlap(one: Range, other: Range) -> Range {
    *one.start().max(other.start())..=*one.end().min(other.end())
}
