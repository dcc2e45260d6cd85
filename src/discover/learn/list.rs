//! A list of lines together with the examples that each one catches.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::face::{Face, LINE_COST, REUSE, inside};
use super::study::Study;
use crate::discover::set::Set;
use crate::discover::sketch::Feature;

/// What it costs to need one more `let`.
const TERM_COST: f32 = 1.0;
/// How far back a row may look for one to share a line with.
const NEIGHBOURS: usize = 16;

pub struct Row {
    /// An index among the labels.
    pub label: usize,
    pub faces: Vec<Face>,
    pub holds: Set,
}

impl Row {
    pub fn new(study: &Study, label: usize, faces: Vec<Face>) -> Arc<Row> {
        Arc::new(Row { label, holds: inside(&study.all, &faces), faces })
    }

    /// The same line, judged on other examples.
    pub fn on(&self, study: &Study) -> Arc<Row> {
        let faces = self.faces.iter().map(|face| Face::new(study, face.test)).collect();
        Row::new(study, self.label, faces)
    }

    pub fn cost(&self) -> f32 {
        LINE_COST + self.faces.iter().map(|face| face.cost).sum::<f32>()
    }
}

/// The first row that holds decides, and where none does, the study's fallback.
#[derive(Clone, Default)]
pub struct List {
    pub rows: Vec<Arc<Row>>,
}

impl List {
    pub fn on(&self, study: &Study) -> List {
        List { rows: self.rows.par_iter().map(|row| row.on(study)).collect() }
    }

    pub fn place_of(&self, row: &Arc<Row>) -> Option<usize> {
        self.rows.iter().position(|own| Arc::ptr_eq(own, row))
    }

    pub fn features(&self) -> BTreeSet<Feature> {
        self.rows.iter().flat_map(|row| &row.faces).map(|face| face.test.feature).collect()
    }

    pub fn cost(&self, study: &Study) -> f32 {
        let (pool, features) = (&study.pool, self.features());
        let terms: BTreeSet<usize> = features.iter().flat_map(|feature| feature.terms()).collect();
        let labels: BTreeSet<usize> = self.rows.iter().map(|row| row.label).collect();
        // The commonest outcome has to be what is left over.
        let is_whole = study.fallback.lines.is_empty();
        let misses_the_default = is_whole && self.reaching(study, self.rows.len()).is_empty();
        (0..self.rows.len()).map(|place| self.cost_in_print(place, is_whole)).sum::<f32>()
            + features.iter().map(|&feature| (1.0 - REUSE) * pool.cost_of(feature)).sum::<f32>()
            + TERM_COST * (terms.len() + labels.len()) as f32
            + 50.0 * f32::from(misses_the_default)
    }

    /// A row that can join an earlier one with `or` costs less, and one that only carves an
    /// exception for the last line costs more.
    fn cost_in_print(&self, place: usize, is_whole: bool) -> f32 {
        let row = &self.rows[place];
        let odd_face = |other: &Arc<Row>| {
            let mut odd =
                row.faces.iter().filter(|own| other.faces.iter().all(|face| face.test != own.test));
            odd.next().filter(|_| odd.next().is_none() && other.faces.len() == row.faces.len())
        };
        let earlier = self.rows[..place].iter().rev().take(NEIGHBOURS);
        let neighbours =
            earlier.take_while(|other| other.label == row.label || !other.holds.meets(&row.holds));
        match neighbours.filter(|other| other.label == row.label).find_map(odd_face) {
            Some(odd) => 0.7 * (odd.cost + 1.0) + 0.3 * row.cost(),
            None if is_whole && row.label == 0 && row.faces.len() > 1 => row.cost() + 1.5,
            None => row.cost(),
        }
    }

    /// The examples that no row before `place` catches.
    pub fn reaching(&self, study: &Study, place: usize) -> Set {
        let mut left = study.all.clone();
        self.rows[..place].iter().for_each(|row| left.remove(&row.holds));
        left
    }

    pub fn wrong(&self, study: &Study) -> Set {
        let mut right = study.right_anyway.clone();
        self.rows.iter().rev().for_each(|row| right.copy(&study.accepting[row.label], &row.holds));
        &study.all - &right
    }

    /// Drops each row and face that a list without mistakes can do without.
    pub fn prune(&mut self, study: &Study) {
        while self.prune_once(study) {}
    }

    fn prune_once(&mut self, study: &Study) -> bool {
        let mut reaching = vec![study.all.clone()];
        for row in &self.rows {
            reaching.push(&reaching[reaching.len() - 1] - &row.holds);
        }
        let (mut right_later, mut changed) = (study.right_anyway.clone(), false);
        for place in (0..self.rows.len()).rev() {
            let row = &mut self.rows[place];
            if !(&reaching[place] - &right_later).meets(&row.holds) {
                self.rows.remove(place);
                changed = true;
                continue;
            }
            let barred = &reaching[place] - &study.accepting[row.label];
            let spare = (0..row.faces.len()).filter(|_| row.faces.len() > 1).find(|&spare| {
                inside(&barred, row.faces[..spare].iter().chain(&row.faces[spare + 1..])).is_empty()
            });
            if let Some(spare) = spare {
                let mut faces = row.faces.clone();
                faces.remove(spare);
                (*row, changed) = (Row::new(study, row.label, faces), true);
            }
            right_later.copy(&study.accepting[row.label], &row.holds);
        }
        changed
    }

    /// This list with the changes that made `revised` out of `base`.
    pub fn merged(&self, base: &List, revised: &List) -> List {
        let mut merged = self.clone();
        merged.rows.retain(|row| base.place_of(row).is_none() || revised.place_of(row).is_some());
        let mut next = merged.rows.len();
        for row in revised.rows.iter().rev() {
            match merged.place_of(row) {
                Some(place) => next = place,
                None if base.place_of(row).is_none() => merged.rows.insert(next, row.clone()),
                None => (),
            }
        }
        merged
    }

    /// Brings rows with one label together, wherever no example can tell.
    pub fn gather(&mut self) {
        for _ in 0..2 {
            for from in 1..self.rows.len() {
                let row = self.rows[from].clone();
                let stops =
                    |other: &Arc<Row>| other.label == row.label || other.holds.meets(&row.holds);
                let stop = self.rows[..from].iter().rposition(stops);
                if let Some(stop) = stop.filter(|&stop| self.rows[stop].label == row.label) {
                    self.rows[stop + 1..=from].rotate_right(1);
                }
            }
            self.rows.reverse();
        }
    }
}
