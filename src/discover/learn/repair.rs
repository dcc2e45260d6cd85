//! Large-neighbourhood search: destroy a few related clauses of a list, and repair it by sequential
//! covering (Pisinger and Røpke, "Large Neighborhood Search", Handbook of Metaheuristics, 2010).

use std::sync::Arc;

use fastrand::Rng;

use super::costs::FeatureCosts;
use super::cover::{CoveredClause, CoveredLiteral};
use super::covered_list::CoveredList;
use super::grow::ClauseGrower;
use crate::position::Bits;

/// How many like clauses are destroyed together with the chosen one; each entry is as likely.
const ALSO_DESTROYED: [usize; 8] = [0, 1, 1, 1, 2, 2, 3, 5];
/// The weights of what makes two clauses alike.
const SHARED_LITERALS: u32 = 40;
const SAME_LABEL: u32 = 12;
const OVERLAP: u32 = 10;
const LIKENESS_NOISE: u32 = 20;

/// One strand of work on a list, with its own random numbers.
pub struct DestroyRepair<'a> {
    pub costs: &'a FeatureCosts<'a>,
    /// Whether it may go beyond the pool and the features in use.
    pub invents: bool,
    pub rng: Rng,
}

impl DestroyRepair<'_> {
    /// A conjunction around `seed`, grown from those literals of `start` that the seed passes.
    pub fn conjunction(
        &mut self,
        seed: usize,
        positives: &Bits,
        negatives: &Bits,
        start: &[CoveredLiteral],
    ) -> Option<Vec<CoveredLiteral>> {
        const RESIDUES: usize = 12;
        const FAMILIAR: usize = 16;
        const STRANGERS: usize = 8;
        let DestroyRepair { costs, invents, ref mut rng } = *self;
        let pool = &costs.data.pool;
        let (mut vocabulary, residues): (Vec<_>, Vec<_>) =
            costs.basics.iter().cloned().partition(|candidate| candidate.feature.modulus.is_none());
        vocabulary.extend(rng.choose_multiple(residues, RESIDUES));
        let familiar = rng.choose_multiple(costs.usual.iter().chain(&costs.invented), FAMILIAR);
        vocabulary.extend(familiar.into_iter().cloned());
        let strangers = (0..STRANGERS).map(|_| (rng.f32().powi(3) * pool.len() as f32) as usize);
        vocabulary
            .extend(strangers.filter_map(|at| Some(costs.candidate(*pool.features.get(at)?))));
        vocabulary.extend(costs.far_candidates(seed, negatives));
        let start = start.iter().filter(|literal| literal.cover.contains(seed)).cloned().collect();
        let vocabulary = &vocabulary[..];
        let greed = 1 << rng.u8(..3);
        ClauseGrower { costs, seed, positives, negatives, vocabulary, greed, invents, rng }
            .run(start)
    }

    /// Adds a clause that covers some of the `wrong` examples and breaks none, perhaps starting
    /// from one of the `hints`. `None` if no feature can tell two examples apart.
    pub fn cover_some(
        &mut self,
        list: &mut CoveredList,
        wrong: &Bits,
        hints: &[Arc<CoveredClause>],
    ) -> Option<Arc<CoveredClause>> {
        let data = self.costs.data;
        let seed = *wrong.sample(1, &mut self.rng).first()?;
        let fitting =
            (0..data.accepting.len()).filter(|&label| data.accepting[label].contains(seed));
        let appeal = |label: &usize| data.accepting[*label].count_in(wrong) * self.rng.usize(2..5);
        let label = fitting.max_by_key(appeal)?;
        let coverable = wrong & &data.accepting[label];
        let clauses = &list.clauses;
        let all_at_once = self.rng.u8(..3) == 0;
        let is_in_the_way = |clause: &Arc<CoveredClause>| {
            clause.cover.contains(seed)
                || all_at_once && clause.label != label && clause.cover.intersects(&coverable)
        };
        let place = clauses.iter().position(is_in_the_way).unwrap_or(clauses.len());
        let reaching = list.reaching(data, place);
        let mut negatives = &reaching - &data.accepting[label];
        if self.rng.bool() {
            negatives = &negatives - wrong;
        }
        if negatives.is_empty() {
            negatives = &data.all - &data.accepting[label];
        }
        let strays = |clause: &&Arc<CoveredClause>| {
            clause.literals.iter().filter(|literal| !literal.cover.contains(seed)).count()
        };
        let hints = hints.iter().filter(|clause| clause.label == label && self.rng.u8(..3) > 0);
        let mut start =
            hints.min_by_key(strays).map_or(Vec::new(), |clause| clause.literals.clone());
        start.retain(|_| self.rng.u8(..5) > 0);
        let clause = CoveredClause::new(
            data,
            label,
            self.conjunction(seed, &(&coverable & &reaching), &negatives, &start)?,
        );
        list.clauses.insert(place, clause.clone());
        Some(clause)
    }

    /// Repairs every mistake, unless that takes more clauses than `allowance` pays for.
    pub fn repair(
        &mut self,
        list: &mut CoveredList,
        hints: &[Arc<CoveredClause>],
        mut allowance: f32,
    ) -> Option<()> {
        loop {
            let wrong = list.wrong(self.costs.data);
            if wrong.is_empty() {
                list.prune(self.costs.data);
                return Some(());
            }
            if allowance < 0.0 {
                return None;
            }
            allowance -= self.cover_some(list, &wrong, hints)?.cost();
        }
    }

    /// Another list without mistakes, which differs around the clause at `place`.
    pub fn revise(&mut self, list: &CoveredList, place: usize) -> Option<CoveredList> {
        let data = self.costs.data;
        let mut list = list.clone();
        let clause = list.clauses.remove(place);
        let mut removed = vec![clause.clone()];
        let mut may_add = true;
        match self.rng.u8(..10) {
            // A broader clause, with the exceptions that it then needs, may replace several.
            0 | 1 if clause.literals.len() > 1 => {
                let mut literals = clause.literals.clone();
                self.rng.shuffle(&mut literals);
                literals.truncate(literals.len() - self.rng.usize(1..literals.len().min(3)));
                let place = if self.rng.bool() { place } else { list.clauses.len() };
                list.clauses.insert(place, CoveredClause::new(data, clause.label, literals));
            }
            2 => {
                let place = self.rng.usize(..=list.clauses.len());
                list.clauses
                    .insert(place, CoveredClause::new(data, clause.label, clause.literals.clone()));
                may_add = false;
            }
            _ => {
                for _ in 0..ALSO_DESTROYED[self.rng.usize(..ALSO_DESTROYED.len())] {
                    let likeness = |place: &usize| self.likeness(&clause, &list.clauses[*place]);
                    let Some(like) = (0..list.clauses.len()).max_by_key(likeness) else { break };
                    removed.push(list.clauses.remove(like));
                }
            }
        }
        let freed: f32 = removed.iter().map(|clause| clause.cost()).sum();
        self.repair(&mut list, &removed, if may_add { freed } else { 0.0 }).map(|()| list)
    }

    /// With some noise.
    fn likeness(&mut self, clause: &CoveredClause, other: &CoveredClause) -> u32 {
        let shared = |literal: &CoveredLiteral| {
            let closeness = |own: &CoveredLiteral| {
                u32::from(own.test == literal.test)
                    + u32::from(own.test.feature == literal.test.feature)
            };
            clause.literals.iter().map(closeness).max().unwrap_or(0)
        };
        let literals = SHARED_LITERALS * other.literals.iter().map(shared).sum::<u32>()
            / (clause.literals.len() + other.literals.len()).max(1) as u32;
        literals
            + SAME_LABEL * u32::from(clause.label == other.label)
            + OVERLAP * u32::from(clause.cover.intersects(&other.cover))
            + self.rng.u32(..LIKENESS_NOISE)
    }
}
