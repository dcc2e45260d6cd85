//! Random drafts: fresh ones, and variations of an earlier case.

use fastrand::Rng;

use super::numbers::{self, Scale, log_uniform, weighted};
use super::steer::Steering;
use crate::contest::Space;
use crate::contest::draft::Draft;
use crate::contest::space::{Flaw, Range, Region};
use crate::formula::Var;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Mixed(Scale),
    /// Boards, lengths, and what the totals count or other limits rest on, are within `slack` of
    /// their greatest, and the rest at this scale.
    Greatest {
        slack: u64,
        rest: Scale,
    },
}

#[derive(Clone, Copy)]
enum Variation {
    Redraw,
    /// It keeps ratios, and so divisibility and exact roots.
    Magnify,
    /// It keeps a difference or a sum.
    Shift,
}

pub struct Drafter<'a> {
    space: &'a Space<'a>,
    /// By input: whether it makes a case bulky.
    is_bulk: Vec<bool>,
}

impl<'a> Drafter<'a> {
    pub fn new(space: &'a Space<'a>) -> Self {
        let totals = &space.problem().contest.totals;
        let is_bulk = space.inputs.all.iter().map(|input| {
            let ceilings =
                space.inputs.all.iter().filter_map(|other| other.limit).map(|[_, high]| high);
            let mut bulk = totals.iter().map(|total| &total.term).chain(ceilings);
            matches!(input.var(), Var::H | Var::W)
                || space.inputs.is_length(input)
                || !input.is_list && bulk.any(|formula| formula.uses(input.var()))
        });
        Self { space, is_bulk: is_bulk.collect() }
    }

    /// The inputs that steering may change. A length is left alone, as the effort rests on it.
    pub fn movable(&self, region: &Region, style: Style) -> Vec<usize> {
        let space = self.space;
        let is_movable = |&index: &usize| {
            let input = &space.inputs.all[index];
            let is_held = space.is_fixed(input)
                || input.pin().is_some()
                || input.var() == Var::Turn
                || matches!(input.var(), Var::H | Var::W) && !space.problem().sends(input.var())
                || space.inputs.is_length(input)
                || region.anchor.is_some() && space.is_in_header[index]
                || matches!(style, Style::Greatest { .. }) && self.is_bulk[index];
            !is_held
        };
        (0..space.inputs.all.len()).filter(is_movable).collect()
    }

    pub fn fresh(&self, rng: &mut Rng, region: &Region, style: Style) -> Result<Draft, Flaw> {
        self.redrawn(rng, self.space.inputs.blank(), region, style, |_| true)
    }

    pub fn redrawn(
        &self,
        rng: &mut Rng,
        draft: Draft,
        region: &Region,
        style: Style,
        is_chosen: impl Fn(usize) -> bool,
    ) -> Result<Draft, Flaw> {
        let inputs = &self.space.inputs;
        let mut earlier = Vec::new();
        self.space.fitted_with(draft, region, &mut |index, range: &Range, draft| {
            let input = &inputs.all[index];
            let (Style::Mixed(scale) | Style::Greatest { rest: scale, .. }) = style;
            if is_chosen(index) && input.is_list {
                numbers::fill(rng, draft.get_mut(input.var()), range, scale, &earlier);
            } else if is_chosen(index) {
                let value = match style {
                    Style::Greatest { slack, .. } if self.is_bulk[index] => {
                        range.end().saturating_sub_unsigned(rng.u64(..=slack)).max(*range.start())
                    }
                    _ if input.var() == Var::Turn => rng.i64(range.clone()),
                    _ => numbers::number(rng, range, scale, &earlier),
                };
                inputs.set_item(draft, input.quantity, 0, value);
            }
            if input.var() != Var::Turn {
                earlier.extend(inputs.numbers(draft, input).first());
            }
        })
    }

    /// Something like `parent`, and mostly larger.
    pub fn varied(&self, rng: &mut Rng, parent: &Draft, steering: &Steering) -> Option<Draft> {
        let space = self.space;
        let region = steering.region;
        let parent = space.fitted(parent.clone(), region)?;
        match weighted(
            rng,
            &[(3, Variation::Redraw), (1, Variation::Magnify), (2, Variation::Shift)],
        ) {
            Variation::Redraw => {
                let chosen =
                    Vec::from_iter(space.inputs.all.iter().map(|_| numbers::one_in(rng, 3)));
                self.redrawn(rng, parent, region, Style::Mixed(Scale::Large), |it| chosen[it]).ok()
            }
            Variation::Magnify => {
                let var = |index: usize| space.inputs.all[index].var();
                let room = steering.movable.iter().filter_map(|&index| {
                    let largest =
                        parent.get(var(index)).iter().map(|it| it.unsigned_abs()).max()?;
                    let range = space.range_in(region, index, &parent)?;
                    range.end().unsigned_abs().checked_div(largest)
                });
                let factor = log_uniform(rng, room.max()?.min(i64::MAX as u64)) as i64;
                let mut draft = parent;
                for &index in steering.movable {
                    draft
                        .get_mut(var(index))
                        .iter_mut()
                        .for_each(|it| *it = it.saturating_mul(factor));
                }
                space.fitted(draft, region)
            }
            Variation::Shift => {
                let direction = steering.direction(rng, &parent, steering.movable)?;
                let room = steering.room(&parent, &direction)?;
                steering.moved(&parent, &direction, numbers::number(rng, &room, Scale::Large, &[]))
            }
        }
    }
}
