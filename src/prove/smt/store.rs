//! The store of one query's terms, with hash-consing: equal terms are stored once.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::term::{Bool, Int, LinearSum, SmtTerm, TermId};
use crate::prove::meter::{Exhausted, Meter, ProofBudget};

/// The most terms in one query to the solver.
const MAX_TERMS: usize = 400_000;
/// The most that are built for it, counting those that are shared or folded away.
const MAX_BUILT: usize = 10_000_000;

/// Why a query could not be built.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Poison {
    /// It is beyond linear arithmetic, or too large for any solver.
    Unsupported(String),
    Exhausted(Exhausted),
}

/// Builds terms. A failure poisons the whole store, and a poisoned store gives no
/// [`Script`](super::Script), so that no builder has to pass errors up. From then on it stores
/// nothing, and what it gives means nothing.
pub struct TermStore {
    pub(super) list: RefCell<Vec<SmtTerm>>,
    ids: RefCell<FxHashMap<SmtTerm, TermId>>,
    /// By term: its least and greatest value, where its form shows them.
    bounds: RefCell<Vec<Option<(i128, i128)>>>,
    built: Cell<usize>,
    pub(super) nesting: Cell<u32>,
    pub(super) meter: Meter,
    pub(super) parameters: RefCell<BTreeSet<Int>>,
    pub(super) open_remainders: RefCell<Vec<OpenRemainder>>,
    poison: OnceCell<Poison>,
}

/// The variable `value` stands for `dividend % modulus`.
#[derive(Clone, Copy)]
pub(super) struct OpenRemainder {
    pub dividend: Int,
    pub modulus: Int,
    pub value: Int,
}

/// A term and those before it, apart from their store.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Snapshot {
    list: Arc<[SmtTerm]>,
    root: Bool,
}

impl Snapshot {
    pub fn restored(&self, budget: ProofBudget) -> Result<(TermStore, Bool), Poison> {
        let terms = TermStore::new(budget);
        for term in self.list.iter() {
            terms.intern(term.clone());
        }
        terms.poison().cloned().map_or(Ok((terms, self.root)), Err)
    }
}

impl TermStore {
    pub fn new(budget: ProofBudget) -> TermStore {
        let terms = TermStore {
            list: RefCell::default(),
            ids: RefCell::default(),
            bounds: RefCell::default(),
            built: Cell::new(0),
            nesting: Cell::new(0),
            meter: budget.meter(),
            parameters: RefCell::default(),
            open_remainders: RefCell::default(),
            poison: OnceCell::new(),
        };
        terms.intern(SmtTerm::All(Vec::new()));
        terms.intern(SmtTerm::Not(Bool::TRUE));
        terms
    }

    /// The terms that `root` may need, in a form that outlasts the store.
    pub fn snapshot(&self, root: Bool) -> Snapshot {
        Snapshot { list: self.list.borrow()[..=root.0].into(), root }
    }

    /// Poisons the store.
    pub fn unsupported(&self, why: impl Into<String>) {
        self.poison.get_or_init(|| Poison::Unsupported(why.into()));
    }

    pub fn poison(&self) -> Option<&Poison> {
        self.poison.get()
    }

    /// Counts work against the budget, and says whether to go on.
    pub(super) fn spend(&self, work: usize) -> bool {
        if let Err(exhausted) = self.meter.spend(work) {
            self.poison.get_or_init(|| Poison::Exhausted(exhausted));
        }
        self.poison().is_none()
    }

    /// Poisons the store unless it has room for this many terms.
    pub fn has_room_for(&self, count: u128) -> bool {
        if count > MAX_TERMS as u128 || self.built.get() > MAX_BUILT {
            self.unsupported("there are too many moves and lines to put to the solver");
        }
        self.poison().is_none()
    }

    pub(super) fn intern(&self, term: SmtTerm) -> TermId {
        self.built.set(self.built.get() + 1);
        let id = self.list.borrow().len();
        if !self.has_room_for(id as u128) || !self.spend(1) {
            return Bool::FALSE.0;
        }
        if let Some(&known) = self.ids.borrow().get(&term) {
            return known;
        }
        let bounds = self.bounds_of(&term);
        self.bounds.borrow_mut().push(bounds);
        self.list.borrow_mut().push(term.clone());
        self.ids.borrow_mut().insert(term, id);
        id
    }

    fn bounds_of(&self, term: &SmtTerm) -> Option<(i128, i128)> {
        match term {
            SmtTerm::Remainder(_, divisor) => Some((0, divisor - 1)),
            SmtTerm::Quotient(a, divisor) => self
                .bounds(*a)
                .map(|(least, most)| (least.div_euclid(*divisor), most.div_euclid(*divisor))),
            SmtTerm::Ite(_, a, b) => {
                let a = self.bounds(*a)?;
                let b = self.bounds(*b)?;
                Some((a.0.min(b.0), a.1.max(b.1)))
            }
            SmtTerm::LinearSum(LinearSum { constant, parts }) => {
                parts.iter().try_fold((*constant, *constant), |(least, most), (&part, &factor)| {
                    let (low, high) = self.bounds(part)?;
                    let a = low.checked_mul(factor)?;
                    let b = high.checked_mul(factor)?;
                    Some((least.checked_add(a.min(b))?, most.checked_add(a.max(b))?))
                })
            }
            _ => None,
        }
    }

    /// The least and the greatest value, if the term's form shows them.
    pub fn bounds(&self, a: Int) -> Option<(i128, i128)> {
        self.bounds.borrow()[a.0]
    }

    pub fn as_constant(&self, a: Int) -> Option<i128> {
        self.bounds(a).filter(|(least, most)| least == most).map(|(value, _)| value)
    }

    pub fn variable(&self, name: String) -> Int {
        Int(self.intern(SmtTerm::Variable(name)))
    }

    pub(super) fn flag(&self, name: String) -> Bool {
        Bool(self.intern(SmtTerm::BoolVariable(name)))
    }

    pub fn term(&self, id: TermId) -> SmtTerm {
        self.list.borrow()[id].clone()
    }

    /// `root` and all that it is made of, parts first.
    pub fn under(&self, root: Bool) -> Vec<TermId> {
        self.below(root.0)
    }

    pub(super) fn below(&self, root: TermId) -> Vec<TermId> {
        let list = self.list.borrow();
        let mut is_used = vec![false; root + 1];
        is_used[root] = true;
        for id in (0..=root).rev() {
            if is_used[id] {
                list[id].parts().into_iter().for_each(|part| is_used[part] = true);
            }
        }
        (0..=root).filter(|&id| is_used[id]).collect()
    }

    /// Whether an SMT solver can take it.
    pub fn is_linear(&self, root: Bool) -> bool {
        let list = self.list.borrow();
        let is_beyond =
            |&id: &TermId| matches!(list[id], SmtTerm::Bitwise(..) | SmtTerm::Golden(_));
        !self.under(root).iter().any(is_beyond)
    }
}
