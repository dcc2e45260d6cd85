//! Clauses that give a number for every residue, as one line with a table.

use super::wording;
use crate::discover::language::{DecisionClause, Feature, Head, Literal};

pub struct ListedValues<'l> {
    /// How many clauses it stands for, and the literals that those share.
    pub clauses: usize,
    pub guards: &'l [Literal],
    pub residue: Feature,
    head: Head,
    /// By residue.
    values: Vec<i32>,
}

impl<'l> ListedValues<'l> {
    pub fn at_start_of(clauses: &'l [DecisionClause]) -> Option<ListedValues<'l>> {
        let first = clauses.first().filter(|first| !matches!(first.label.head, Head::Winner(_)))?;
        let (&Literal { feature: residue, .. }, guards) = first.literals.split_last()?;
        let mut values = vec![None; residue.modulus? as usize];
        for (index, clause) in clauses.iter().enumerate() {
            let (last, others) = clause.literals.split_last()?;
            let value = clause.label.amount?.as_constant()?;
            if last.feature != residue || others != guards {
                return None;
            }
            for (_, known) in (0..).zip(&mut values).filter(|&(at, _)| last.holds(at)) {
                known.get_or_insert(value);
            }
            if let Some(values) = values.iter().copied().collect() {
                return Some(ListedValues {
                    clauses: index + 1,
                    guards,
                    residue,
                    head: first.label.head,
                    values,
                });
            }
        }
        None
    }

    /// With this text for the residue.
    pub fn claim(&self, residue: &str) -> String {
        let head = wording::head(self.head);
        if self.values.iter().copied().eq(0..self.values.len() as i32) {
            return format!("{head} {residue}");
        }
        format!("{head} {:?}[{residue}]", self.values)
    }
}
