//! A list of lines together with the examples that each one catches.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::SHORT;
use super::cube::{Face, LINE_COST, REUSE, inside};
use super::study::Study;
use crate::discover::set::Set;

/// What it costs to need one more `let`.
const TERM_COST: f32 = 1.0;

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

    pub fn cost(&self, study: &Study) -> f32 {
        LINE_COST + self.faces.iter().map(|face| face.cost(study)).sum::<f32>()
    }
}

/// The first row that holds decides, and where none does, the first label.
#[derive(Clone, Default)]
pub struct List {
    pub rows: Vec<Arc<Row>>,
}

impl List {
    pub fn on(&self, study: &Study) -> List {
        List { rows: self.rows.iter().map(|row| row.on(study)).collect() }
    }

    pub fn place_of(&self, row: &Arc<Row>) -> Option<usize> {
        self.rows.iter().position(|own| Arc::ptr_eq(own, row))
    }

    pub fn features(&self) -> BTreeSet<usize> {
        self.rows.iter().flat_map(|row| &row.faces).map(|face| face.test.feature).collect()
    }

    pub fn cost(&self, study: &Study) -> f32 {
        let (pool, features) = (&study.pool, self.features());
        let terms: BTreeSet<usize> =
            features.iter().flat_map(|&feature| pool.features[feature].form.terms()).collect();
        let labels: BTreeSet<usize> = self.rows.iter().map(|row| row.label).collect();
        // The commonest outcome has to be what is left over.
        let misses_the_default = self.reaching(study, self.rows.len()).is_empty();
        (0..self.rows.len()).map(|place| self.cost_in_print(study, place)).sum::<f32>()
            + features.iter().map(|&feature| (1.0 - REUSE) * pool.costs[feature]).sum::<f32>()
            + TERM_COST * (terms.len() + labels.len()) as f32
            + 50.0 * f32::from(misses_the_default)
    }

    /// A row that can join an earlier one with `or` costs less, and one that only carves an
    /// exception for the last line costs more.
    fn cost_in_print(&self, study: &Study, place: usize) -> f32 {
        let row = &self.rows[place];
        let odd_face = |other: &Arc<Row>| {
            let mut odd =
                row.faces.iter().filter(|own| other.faces.iter().all(|face| face.test != own.test));
            odd.next().filter(|_| odd.next().is_none() && other.faces.len() == row.faces.len())
        };
        let earlier = self.rows[..place].iter().rev().take(SHORT);
        let neighbours =
            earlier.take_while(|other| other.label == row.label || !other.holds.meets(&row.holds));
        match neighbours.filter(|other| other.label == row.label).find_map(odd_face) {
            Some(odd) => 0.7 * (odd.cost(study) + 1.0) + 0.3 * row.cost(study),
            None if row.label == 0 && row.faces.len() > 1 => row.cost(study) + 1.5,
            None => row.cost(study),
        }
    }

    /// The examples that no row before `place` catches.
    pub fn reaching(&self, study: &Study, place: usize) -> Set {
        self.rows[..place].iter().fold(study.all.clone(), |left, row| &left - &row.holds)
    }

    pub fn wrong(&self, study: &Study) -> Set {
        let right = self.rows.iter().rfold(study.accepting[0].clone(), |right_later, row| {
            row.holds.choose(&study.accepting[row.label], &right_later)
        });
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
        let (mut right_later, mut changed) = (study.accepting[0].clone(), false);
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
            right_later = row.holds.choose(&study.accepting[row.label], &right_later);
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
