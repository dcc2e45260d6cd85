//! Large cases, aimed at where programs go wrong.
//!
//! Each round wants a case of some line of the rule and some outcome, which take turns. It draws a
//! draft or varies an earlier one, steers a few of the rule's terms to telling values, and adds the
//! neighbour across the border if there is one. Costly cases are rationed: after one, rounds keep to
//! a lean region until it has been paid for.

mod corpus;
mod draw;
mod numbers;
mod reach;
mod regions;
mod round;
mod sampler;
mod steer;
mod terms;

pub use sampler::Sampler;

use super::space::Region;
use super::{SolvedCase, Truth};
use crate::error::Result;
use draw::Style;
use numbers::Scale;
use round::Target;
use sampler::{Allowance, DRAWS};

/// Sampling ends after this many rounds with no new case.
const MOST_IDLE_ROUNDS: usize = 1000;
/// The first rounds draw the greatest cases.
const GREATEST_ROUNDS: usize = 4;
/// So many rounds share a header, and so can share a run.
const ROUNDS_PER_HEADER: usize = 32;

impl Sampler<'_> {
    /// Refuses limits that no case meets, as far as drawing can tell.
    pub fn require_case(&mut self) -> Result<()> {
        let whole = self.space.region(u64::MAX);
        let lean = self.within_bulk(Self::bulk);
        for draw in 0..MOST_IDLE_ROUNDS * DRAWS as usize {
            if self.has_case {
                return Ok(());
            }
            let region = if draw % MOST_IDLE_ROUNDS == 0 { &whole } else { &lean };
            let draft = self.drafter.fresh(&mut self.rng, region, Style::Mixed(Scale::Any));
            self.admitted(draft);
        }
        self.flaw
            .take()
            .filter(|_| !self.has_case)
            .map_or(Ok(()), |flaw| Err(self.space.unmet(flaw)))
    }

    /// A new case; `None` once no more can be found.
    pub fn next(&mut self, truth: &mut Truth) -> Option<SolvedCase> {
        for _ in 0..MOST_IDLE_ROUNDS {
            if !self.ready.is_empty() {
                break;
            }
            let searches = truth.rule.is_none() || std::mem::take(&mut self.needs_search);
            if searches && self.moves_left == 0 {
                continue;
            }
            let is_greatest = self.rounds < GREATEST_ROUNDS && !searches;
            let allowance = if self.credit >= 0.0 { Allowance::Full } else { Allowance::Lean };
            let mut region = if is_greatest {
                self.crowded(1)
            } else if searches {
                self.regions_for_search(truth).pick(allowance).clone()
            } else {
                self.regions_for_rule().pick(allowance).clone()
            };
            if self.rounds.is_multiple_of(ROUNDS_PER_HEADER) || is_greatest {
                self.anchor = None;
            }
            region.anchor = self.anchor.clone();
            let target = if is_greatest { Target::Greatest } else { Target::Any };
            let found = self.round(truth, &region, target, searches.then_some(allowance));
            found.into_iter().for_each(|question| self.offer(question));
        }
        self.ready.pop_front()
    }

    /// Up to `wanted` cases, each as great as it can be where `crowd` of them make one run.
    pub fn greatest(&mut self, truth: &mut Truth, crowd: usize, wanted: usize) -> Vec<SolvedCase> {
        let by_rule = self.crowded(crowd);
        let allowance = if wanted == 1 { Allowance::Full } else { Allowance::Lean };
        let mut found = Vec::new();
        let mut anchor = None;
        let mut idle = 0;
        while found.len() < wanted && idle < DRAWS {
            let searches = truth.rule.is_none() || idle > DRAWS / 2;
            let mut region = Region { anchor: anchor.clone(), ..by_rule.clone() };
            if searches {
                let solvable = &self.regions_for_search(truth).pick(allowance).reach;
                region.reach.iter_mut().zip(solvable).for_each(|(own, most)| *own = *most.min(own));
            }
            let new = self.round(truth, &region, Target::Greatest, searches.then_some(allowance));
            idle = if new.is_empty() { idle + 1 } else { 0 };
            found.extend(new);
            anchor = anchor.or_else(|| Some(self.space.inputs.draft_of(&found.first()?.case)));
        }
        found.truncate(wanted);
        found
    }
}
