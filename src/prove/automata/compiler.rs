//! A formula as the minimal automaton of the values that make it true: `and` is a product, `not` a
//! complement and `exists` a projection.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::dfa::{Dfa, Track};
use super::gave_up::GaveUp;
use super::relations::{Comparison, Relations};
use crate::prove::smt::{Bool, Int, LinearSum, SmtTerm, TermStore};

pub fn conjuncts(terms: &TermStore, formula: Bool) -> Vec<Bool> {
    match terms.term(formula.id()) {
        SmtTerm::All(all) => all.into_iter().flat_map(|one| conjuncts(terms, one)).collect(),
        _ => vec![formula],
    }
}

/// A sum that is compared with 0. The track of a term is its id.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Atom {
    sum: LinearSum,
    /// A track that is subtracted as it is, without the term that it stands for being looked into.
    minus: Option<Track>,
    comparison: Comparison,
}

pub struct Compiler<'a> {
    terms: &'a TermStore,
    relations: Relations<'a>,
    formulas: FxHashMap<Bool, Rc<Dfa>>,
    atoms: FxHashMap<Atom, Rc<Dfa>>,
}

impl<'a> Compiler<'a> {
    pub fn new(terms: &'a TermStore, relations: Relations<'a>) -> Self {
        Compiler { terms, relations, formulas: FxHashMap::default(), atoms: FxHashMap::default() }
    }

    /// Some of the values that make the formula true, if there are any.
    pub fn solutions(&mut self, formula: Bool) -> Result<Option<Dfa>, GaveUp> {
        self.satisfy(&self.relations.universe(&[])?, formula)
    }

    /// The same, within `context`. The arms of a disjunction are tried one by one, so that their
    /// product is never built.
    fn satisfy(&mut self, context: &Dfa, formula: Bool) -> Result<Option<Dfa>, GaveUp> {
        let mut conjuncts = conjuncts(self.terms, formula);
        let arms = |conjunct: &Bool| match self.terms.term(conjunct.id()) {
            SmtTerm::Not(negated) if matches!(self.terms.term(negated.id()), SmtTerm::All(_)) => {
                Some(self::conjuncts(self.terms, negated))
            }
            _ => None,
        };
        let sizes = conjuncts.iter().enumerate().filter(|(_, conjunct)| arms(conjunct).is_some());
        let largest = sizes.max_by_key(|(_, conjunct)| self.terms.under(**conjunct).len());
        let split = largest.map(|(at, _)| at).and_then(|at| arms(&conjuncts.remove(at)));
        let mut context = context.clone();
        for conjunct in conjuncts {
            let relation = self.formula(conjunct)?;
            context = self.relations.and(&context, &relation)?;
            if context.is_empty() {
                return Ok(None);
            }
        }
        let Some(negated_arms) = split else { return Ok(Some(context)) };
        for negated in negated_arms {
            let found = match self.terms.term(negated.id()) {
                SmtTerm::Not(arm) => self.satisfy(&context, arm)?,
                _ => {
                    let negated = self.formula(negated)?;
                    Some(self.relations.and(&context, &self.relations.not(&negated)?)?)
                }
            };
            if let Some(found) = found.filter(|found| !found.is_empty()) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn formula(&mut self, formula: Bool) -> Result<Rc<Dfa>, GaveUp> {
        if let Some(known) = self.formulas.get(&formula) {
            return Ok(known.clone());
        }
        let atom = |sum, comparison| Atom { sum: self.terms.as_sum(sum), minus: None, comparison };
        let relation = match self.terms.term(formula.id()) {
            SmtTerm::NonNegative(sum) => self.atom(atom(sum, Comparison::IsNonNegative))?,
            SmtTerm::Zero(sum) => self.atom(atom(sum, Comparison::IsZero))?,
            SmtTerm::Not(negated) => {
                let negated = self.formula(negated)?;
                self.relations.not(&negated)?.into()
            }
            SmtTerm::All(all) => {
                let mut so_far = self.relations.universe(&[])?;
                for one in all {
                    if !so_far.is_empty() {
                        let one = self.formula(one)?;
                        so_far = self.relations.and(&so_far, &one)?;
                    }
                }
                so_far.into()
            }
            SmtTerm::Exists(level, body) => {
                let body = self.formula(body)?;
                let is_bound = |&&it: &&Track| self.terms.term(it) == SmtTerm::BoundVariable(level);
                match body.tracks().iter().find(is_bound) {
                    Some(&track) => body.projected(track, self.relations.meter)?.into(),
                    None => body,
                }
            }
            _ => unreachable!("flags are only in queries that were flattened for an SMT solver"),
        };
        self.formulas.insert(formula, relation.clone());
        Ok(relation)
    }

    fn atom(&mut self, atom: Atom) -> Result<Rc<Dfa>, GaveUp> {
        if let Some(known) = self.atoms.get(&atom) {
            return Ok(known.clone());
        }
        let choice =
            atom.sum.parts.keys().rev().find_map(|&part| match self.terms.term(part.id()) {
                SmtTerm::Ite(condition, then, otherwise) => {
                    Some((part, condition, [then, otherwise]))
                }
                _ => None,
            });
        let relation = Rc::new(match choice {
            Some((part, condition, branches)) => self.by_cases(&atom, part, condition, branches)?,
            None => self.linear(&atom)?,
        });
        self.atoms.insert(atom, relation.clone());
        Ok(relation)
    }

    /// Shannon expansion of a part that is a choice, which spares it a track.
    fn by_cases(
        &mut self,
        atom: &Atom,
        part: Int,
        condition: Bool,
        branches: [Int; 2],
    ) -> Result<Dfa, GaveUp> {
        let mut with = |branch: Int| {
            let sum = atom.sum.replacing(part, &self.terms.as_sum(branch));
            self.atom(Atom { sum: sum.ok_or(GaveUp::TooManyStates)?, ..*atom })
        };
        let then = with(branches[0])?;
        let otherwise = with(branches[1])?;
        let holds = self.formula(condition)?;
        let relations = &self.relations;
        relations.or(
            &relations.and(&holds, &then)?,
            &relations.and(&relations.not(&holds)?, &otherwise)?,
        )
    }

    /// Each part that is no variable gets a track, which its definition ties down.
    fn linear(&mut self, atom: &Atom) -> Result<Dfa, GaveUp> {
        let parts = atom.sum.parts.iter().map(|(part, &factor)| (part.id(), factor));
        let factors: BTreeMap<_, _> = parts.chain(atom.minus.map(|track| (track, -1))).collect();
        let relation = self.relations.linear(&factors, atom.sum.constant, atom.comparison)?;
        self.without(relation, atom.sum.parts.keys().copied())
    }

    /// Puts terms in place of their tracks.
    fn without(
        &mut self,
        mut relation: Dfa,
        terms: impl Iterator<Item = Int>,
    ) -> Result<Dfa, GaveUp> {
        for term in terms {
            if let Some(definition) = self.definition(term)? {
                relation = self.relations.exists_both(term.id(), &relation, &definition)?;
            }
        }
        Ok(relation)
    }

    /// Whether the term's track holds its value, as a relation with the variables in it; `None` for a
    /// variable. A term's parts have lesser ids, so no track in here is still in use outside.
    fn definition(&mut self, term: Int) -> Result<Option<Rc<Dfa>>, GaveUp> {
        let track = term.id();
        let equals = |sum: Int| Atom {
            sum: self.terms.as_sum(sum),
            minus: Some(track),
            comparison: Comparison::IsZero,
        };
        // For the other terms, that atom serves only as a key.
        let key = equals(term);
        if let Some(known) = self.atoms.get(&key) {
            return Ok(Some(known.clone()));
        }
        let (relation, operands) = match self.terms.term(track) {
            SmtTerm::Variable(_) | SmtTerm::BoundVariable(_) => return Ok(None),
            SmtTerm::LinearSum(_) | SmtTerm::Ite(..) => return self.atom(key).map(Some),
            SmtTerm::Quotient(a, divisor) => {
                (self.relations.quotient(a.id(), divisor, track)?, vec![a])
            }
            SmtTerm::Remainder(a, divisor) => {
                (self.relations.remainder(a.id(), divisor, track)?, vec![a])
            }
            SmtTerm::Bitwise(op, a, b) => (
                self.relations.bitwise(op, [a.id(), b.id(), track])?,
                BTreeSet::from([a, b]).into_iter().collect(),
            ),
            SmtTerm::Golden(n) => (self.relations.golden(n.id(), track)?, vec![n]),
            _ => unreachable!("a truth value is no integer"),
        };
        let relation = Rc::new(self.without(relation, operands.into_iter())?);
        self.atoms.insert(key, relation.clone());
        Ok(Some(relation))
    }
}
