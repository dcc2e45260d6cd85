//! The regions whose cases the sampler can afford.

use super::draw::Style;
use super::numbers::Scale;
use super::reach::{self, Probe};
use super::sampler::{LONGEST_SEARCH, MOVES_PER_CASE, Regions, Sampler};
use crate::contest::space::Region;
use crate::contest::truth::Finding;
use crate::contest::{Case, Truth};

/// The most numbers in a run of many greatest cases.
const NUMBERS_PER_CROWD: f64 = 1e6;

impl Sampler<'_> {
    pub(super) fn regions_for_rule(&mut self) -> &mut Regions {
        let regions = self.rule_regions.take().unwrap_or_else(|| Regions {
            lean: self.within_bulk(Self::bulk),
            full: self.space.region(u64::MAX),
        });
        self.rule_regions.insert(regions)
    }

    pub(super) fn regions_for_search(&mut self, truth: &mut Truth) -> &mut Regions {
        let regions = self.search_regions.take().unwrap_or_else(|| {
            let lean = self.solvable(truth, MOVES_PER_CASE, LONGEST_SEARCH[0]);
            let longest = self.longest_search();
            Regions { lean, full: self.solvable(truth, longest, longest + longest / 2) }
        });
        self.search_regions.insert(regions)
    }

    /// The region whose greatest cases fill a run when there are `crowd` of them.
    pub(super) fn crowded(&mut self, crowd: usize) -> Region {
        self.within_bulk(|sampler, case| {
            let numbers = if crowd > 1 { case.width() as f64 / NUMBERS_PER_CROWD } else { 0.0 };
            sampler.space.problem().share(case).max(numbers) * crowd as f64
        })
    }

    /// The region in which `cost` is at most 1.
    pub(super) fn within_bulk(&mut self, cost: impl Fn(&Self, &Case) -> f64) -> Region {
        reach::widest(self.space, &mut |region| {
            let style = Style::Greatest { slack: 0, rest: Scale::Top };
            let Ok(draft) = self.drafter.fresh(&mut self.rng, region, style) else {
                return Probe::NoCase;
            };
            match self.space.built(&draft).map(|case| cost(self, &case)) {
                Ok(cost) if cost <= 1.0 => Probe::Affordable { draft, cost },
                _ => Probe::TooCostly,
            }
        })
    }

    /// The region whose greatest cases need no more than `moves`, as far as `in_all` can tell. The
    /// cases that show it are kept, if they were costly.
    fn solvable(&mut self, truth: &mut Truth, moves: u64, in_all: u64) -> Region {
        let stop = truth.moves + in_all;
        reach::widest(self.space, &mut |region| {
            let Some((draft, case)) = self.greatest_case(region, Scale::Top) else {
                return Probe::NoCase;
            };
            let before = truth.moves;
            if before >= stop {
                return Probe::GiveUp;
            }
            let finding = truth.by_search(&case, moves.min(stop - before));
            let cost = truth.moves - before;
            match finding {
                Ok(Finding::Unanswered) | Err(_) => return Probe::TooCostly,
                Ok(Finding::Known(question)) if cost > MOVES_PER_CASE => self.offer(question),
                Ok(_) => {}
            }
            Probe::Affordable { draft, cost: cost as f64 }
        })
    }
}
