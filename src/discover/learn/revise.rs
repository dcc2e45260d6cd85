//! Mending a list that makes mistakes, and breaking one that makes none to mend it better.

use std::sync::Arc;

use fastrand::Rng;

use super::face::{Face, Market};
use super::hunt::Hunt;
use super::list::{List, Row};
use crate::discover::set::Set;

/// One line of work on a list, with its own luck.
pub struct Reviser<'a> {
    pub market: &'a Market<'a>,
    /// Whether it may go beyond the pool and the features in use.
    pub invents: bool,
    pub rng: Rng,
}

impl Reviser<'_> {
    /// A cube around `seed`, grown from those faces of `start` that the seed passes.
    pub fn cube(
        &mut self,
        seed: usize,
        wanted: &Set,
        barred: &Set,
        start: &[Face],
    ) -> Option<Vec<Face>> {
        const RESIDUES: usize = 12;
        const FAMILIAR: usize = 16;
        const STRANGERS: usize = 8;
        let Reviser { market, invents, ref mut rng } = *self;
        let pool = &market.study.pool;
        let (mut vocabulary, residues): (Vec<_>, Vec<_>) =
            market.basics.iter().cloned().partition(|offer| offer.feature.modulus.is_none());
        vocabulary.extend(rng.choose_multiple(residues, RESIDUES));
        let familiar = rng.choose_multiple(market.usual.iter().chain(&market.invented), FAMILIAR);
        vocabulary.extend(familiar.into_iter().cloned());
        let strangers = (0..STRANGERS).map(|_| (rng.f32().powi(3) * pool.len() as f32) as usize);
        vocabulary.extend(strangers.filter_map(|at| Some(market.offer(*pool.features.get(at)?))));
        let start = start.iter().filter(|face| face.passing.contains(seed)).cloned().collect();
        let (vocabulary, greed) = (&vocabulary[..], 1 << rng.u8(..3));
        Hunt { market, seed, wanted, barred, vocabulary, greed, invents, rng }.run(start)
    }

    /// Adds a row that mends some of the `wrong` examples and breaks none, perhaps starting from
    /// one of the `hints`. `None` if no feature can tell two examples apart.
    pub fn mend(&mut self, list: &mut List, wrong: &Set, hints: &[Arc<Row>]) -> Option<Arc<Row>> {
        let study = self.market.study;
        let seed = *wrong.spread(1, &mut self.rng).first()?;
        let fitting =
            (0..study.accepting.len()).filter(|&label| study.accepting[label].contains(seed));
        let appeal = |label: &usize| study.accepting[*label].count_in(wrong) * self.rng.usize(2..5);
        let label = fitting.max_by_key(appeal)?;
        let mendable = wrong & &study.accepting[label];
        let (rows, all_at_once) = (&list.rows, self.rng.u8(..3) == 0);
        let is_in_the_way = |row: &Arc<Row>| {
            row.holds.contains(seed)
                || all_at_once && row.label != label && row.holds.meets(&mendable)
        };
        let place = rows.iter().position(is_in_the_way).unwrap_or(rows.len());
        let reaching = list.reaching(study, place);
        let mut barred = &reaching - &study.accepting[label];
        if self.rng.bool() {
            barred = &barred - wrong;
        }
        if barred.is_empty() {
            barred = &study.all - &study.accepting[label];
        }
        let strays =
            |row: &&Arc<Row>| row.faces.iter().filter(|face| !face.passing.contains(seed)).count();
        let hints = hints.iter().filter(|row| row.label == label && self.rng.u8(..3) > 0);
        let mut start = hints.min_by_key(strays).map_or(Vec::new(), |row| row.faces.clone());
        start.retain(|_| self.rng.u8(..5) > 0);
        let row =
            Row::new(study, label, self.cube(seed, &(&mendable & &reaching), &barred, &start)?);
        list.rows.insert(place, row.clone());
        Some(row)
    }

    /// Mends every mistake, unless that takes more rows than `allowance` pays for.
    pub fn repair(
        &mut self,
        list: &mut List,
        hints: &[Arc<Row>],
        mut allowance: f32,
    ) -> Option<()> {
        loop {
            let wrong = list.wrong(self.market.study);
            if wrong.is_empty() {
                list.prune(self.market.study);
                return Some(());
            }
            if allowance < 0.0 {
                return None;
            }
            allowance -= self.mend(list, &wrong, hints)?.cost();
        }
    }

    /// Another list without mistakes, which differs around the row at `place`.
    pub fn revise(&mut self, list: &List, place: usize) -> Option<List> {
        let (study, mut list) = (self.market.study, list.clone());
        let row = list.rows.remove(place);
        let mut removed = vec![row.clone()];
        let mut may_add = true;
        match self.rng.u8(..10) {
            // A broader row, with the exceptions that it then needs, may replace several.
            0 | 1 if row.faces.len() > 1 => {
                let mut faces = row.faces.clone();
                self.rng.shuffle(&mut faces);
                faces.truncate(faces.len() - self.rng.usize(1..faces.len().min(3)));
                let place = if self.rng.bool() { place } else { list.rows.len() };
                list.rows.insert(place, Row::new(study, row.label, faces));
            }
            2 => {
                let place = self.rng.usize(..=list.rows.len());
                list.rows.insert(place, Row::new(study, row.label, row.faces.clone()));
                may_add = false;
            }
            _ => {
                for _ in 0..[0, 1, 1, 1, 2, 2, 3, 5][self.rng.usize(..8)] {
                    let likeness = |place: &usize| self.likeness(&row, &list.rows[*place]);
                    let Some(like) = (0..list.rows.len()).max_by_key(likeness) else { break };
                    removed.push(list.rows.remove(like));
                }
            }
        }
        let freed: f32 = removed.iter().map(|row| row.cost()).sum();
        self.repair(&mut list, &removed, if may_add { freed } else { 0.0 }).map(|()| list)
    }

    /// With some noise.
    fn likeness(&mut self, row: &Row, other: &Row) -> u32 {
        let shared = |face: &Face| {
            let closeness = |own: &Face| {
                u32::from(own.test == face.test) + u32::from(own.test.feature == face.test.feature)
            };
            row.faces.iter().map(closeness).max().unwrap_or(0)
        };
        let faces = 40 * other.faces.iter().map(shared).sum::<u32>()
            / (row.faces.len() + other.faces.len()).max(1) as u32;
        faces
            + 12 * u32::from(row.label == other.label)
            + 10 * u32::from(row.holds.meets(&other.holds))
            + self.rng.u32(..20)
    }
}
