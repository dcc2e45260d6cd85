//! Terms of linear arithmetic over unbounded integers, with constant folding and hash-consing: equal
//! terms are stored once.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::moduli::OpenRemainder;
use crate::prove::budget::{Exhausted, Meter, ProofBudget};

/// The most terms in one query to the solver.
const MAX_TERMS: usize = 400_000;
/// The most that are built for it, counting those that are shared or folded away.
const MAX_BUILT: usize = 10_000_000;
/// Staying far inside 128 bits lets other code negate a number or add two unchecked.
const MAX_BITS: u32 = 120;

/// A term's place in its [`TermStore`]. Its parts come before it.
pub type TermId = usize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Int(pub(super) TermId);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bool(pub(super) TermId);

impl Int {
    pub fn id(self) -> TermId {
        self.0
    }
}

impl Bool {
    pub const TRUE: Bool = Bool(0);
    pub const FALSE: Bool = Bool(1);

    pub fn id(self) -> TermId {
        self.0
    }
}

impl From<bool> for Bool {
    fn from(truth: bool) -> Bool {
        if truth { Bool::TRUE } else { Bool::FALSE }
    }
}

/// A constant plus non-zero multiples of terms that are not sums.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct LinearSum {
    pub constant: i128,
    pub parts: BTreeMap<Int, i128>,
}

impl LinearSum {
    /// With another sum in place of one of its parts; `None` if a number grows too large.
    pub fn replacing(&self, part: Int, by: &LinearSum) -> Option<LinearSum> {
        let mut sum = self.clone();
        let factor = sum.parts.remove(&part)?;
        let add = |total: &mut i128, more: i128| {
            *total = total.checked_add(more.checked_mul(factor)?)?;
            (total.unsigned_abs() < 1 << MAX_BITS).then_some(())
        };
        add(&mut sum.constant, by.constant)?;
        by.parts.iter().try_for_each(|(&it, &more)| add(sum.parts.entry(it).or_default(), more))?;
        sum.parts.retain(|_, factor| *factor != 0);
        Some(sum)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum BitOp {
    And,
    Or,
    Xor,
}

impl BitOp {
    pub fn apply(self, a: i128, b: i128) -> i128 {
        match self {
            BitOp::And => a & b,
            BitOp::Or => a | b,
            BitOp::Xor => a ^ b,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum SmtTerm {
    Variable(String),
    BoolVariable(String),
    /// The variable of the quantifier that is nested this deep.
    BoundVariable(u32),
    LinearSum(LinearSum),
    Ite(Bool, Int, Int),
    /// By a divisor above 1, for which SMT-LIB rounds down too.
    Quotient(Int, i128),
    Remainder(Int, i128),
    /// This and the next are not linear, and only automata decide them.
    Bitwise(BitOp, Int, Int),
    /// Times the golden ratio, rounded down; 0 for a negative number.
    Golden(Int),
    Not(Bool),
    All(Vec<Bool>),
    NonNegative(Int),
    Zero(Int),
    Exists(u32, Bool),
}

impl SmtTerm {
    pub fn parts(&self) -> Vec<TermId> {
        match self {
            SmtTerm::Variable(_) | SmtTerm::BoolVariable(_) | SmtTerm::BoundVariable(_) => {
                Vec::new()
            }
            SmtTerm::LinearSum(sum) => sum.parts.keys().map(|part| part.0).collect(),
            SmtTerm::Ite(condition, a, b) => vec![condition.0, a.0, b.0],
            SmtTerm::Quotient(a, _) | SmtTerm::Remainder(a, _) => vec![a.0],
            SmtTerm::Bitwise(_, a, b) => vec![a.0, b.0],
            SmtTerm::Golden(a) | SmtTerm::NonNegative(a) | SmtTerm::Zero(a) => vec![a.0],
            SmtTerm::Not(a) | SmtTerm::Exists(_, a) => vec![a.0],
            SmtTerm::All(all) => all.iter().map(|one| one.0).collect(),
        }
    }
}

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

    pub fn constant(&self, value: impl Into<i128>) -> Int {
        self.sum([], value)
    }

    pub fn as_sum(&self, a: Int) -> LinearSum {
        match &self.list.borrow()[a.0] {
            SmtTerm::LinearSum(sum) => sum.clone(),
            _ => LinearSum { constant: 0, parts: [(a, 1)].into() },
        }
    }

    /// Each term times its factor, plus a constant.
    pub fn sum(
        &self,
        multiples: impl IntoIterator<Item = (Int, i128)>,
        constant: impl Into<i128>,
    ) -> Int {
        let add = |total: &mut i128, a: i128, b: i128| {
            let sum = a.checked_mul(b).and_then(|product| total.checked_add(product));
            match sum.filter(|sum| sum.unsigned_abs() < 1 << MAX_BITS) {
                Some(sum) => *total = sum,
                None => self.unsupported(format!("a constant has more than {MAX_BITS} bits")),
            }
        };
        let mut total = LinearSum::default();
        add(&mut total.constant, constant.into(), 1);
        for (term, factor) in multiples {
            let LinearSum { constant, parts } = self.as_sum(term);
            if !self.spend(parts.len()) {
                break;
            }
            add(&mut total.constant, constant, factor);
            for (part, times) in parts {
                add(total.parts.entry(part).or_default(), times, factor);
            }
        }
        total.parts.retain(|_, factor| *factor != 0);
        match total.parts.first_key_value() {
            Some((&part, 1)) if total.parts.len() == 1 && total.constant == 0 => part,
            _ => Int(self.intern(SmtTerm::LinearSum(total))),
        }
    }

    pub fn plus(&self, a: Int, constant: impl Into<i128>) -> Int {
        self.sum([(a, 1)], constant)
    }

    pub fn times(&self, a: Int, factor: i128) -> Int {
        self.sum([(a, factor)], 0)
    }

    pub fn add(&self, a: Int, b: Int) -> Int {
        self.sum([(a, 1), (b, 1)], 0)
    }

    pub fn subtract(&self, a: Int, b: Int) -> Int {
        self.sum([(a, 1), (b, -1)], 0)
    }

    /// The quotient, rounded down, and the remainder, which has the sign of the non-zero divisor.
    ///
    /// All of `x + 1`, `x + 2` and `-x` are divided through the one term `x % divisor`, since
    /// solvers are slow to relate several remainders.
    pub fn divide(&self, a: Int, divisor: i128) -> (Int, Int) {
        if divisor < 0 {
            let (quotient, remainder) = self.divide(self.times(a, -1), -divisor);
            return (quotient, self.times(remainder, -1));
        }
        // a = divisor * whole + sign * core + offset
        let LinearSum { constant, parts } = self.as_sum(a);
        let (exact, rest): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|(_, factor)| factor % divisor == 0);
        let exact = exact.into_iter().map(|(part, factor)| (part, factor / divisor));
        let whole = self.sum(exact, constant.div_euclid(divisor));
        let offset = constant.rem_euclid(divisor);
        let Some(sign) = rest.first().map(|(_, factor)| factor.signum()) else {
            return (whole, self.constant(offset));
        };
        let core = self.times(self.sum(rest, 0), sign);
        let (quotient, remainder) = self.division(core, divisor);
        // This is at most one divisor out of range, on the side of `sign`.
        let left = self.sum([(remainder, sign)], offset);
        let carries = match sign {
            1 => self.at_most(self.constant(divisor), left),
            _ => self.less(left, self.constant(0)),
        };
        let quotient = self.sum([(whole, 1), (quotient, sign)], 0);
        (
            self.choose(carries, self.plus(quotient, sign), quotient),
            self.choose(carries, self.plus(left, -sign * divisor), left),
        )
    }

    /// The quotient and the remainder by a divisor above 1, as terms of their own.
    pub(super) fn division(&self, a: Int, divisor: i128) -> (Int, Int) {
        let [quotient, remainder] = [SmtTerm::Quotient(a, divisor), SmtTerm::Remainder(a, divisor)];
        (Int(self.intern(quotient)), Int(self.intern(remainder)))
    }

    /// A chain of one operator gets one form, whatever the order of its operands.
    pub fn bitwise(&self, op: BitOp, a: Int, b: Int) -> Int {
        let mut operands = Vec::new();
        let mut pending = vec![a, b];
        while let Some(operand) = pending.pop().filter(|_| self.spend(1)) {
            match self.term(operand.0) {
                SmtTerm::Bitwise(inner, a, b) if inner == op => pending.extend([a, b]),
                _ => operands.push(operand),
            }
        }
        operands.sort();
        let runs = operands.chunk_by(Int::eq).filter(|run| op != BitOp::Xor || run.len() % 2 == 1);
        let joined = |a: Int, b: Int| Int(self.intern(SmtTerm::Bitwise(op, a.min(b), a.max(b))));
        runs.map(|run| run[0]).reduce(joined).unwrap_or_else(|| self.constant(0))
    }

    pub fn golden(&self, a: Int) -> Int {
        Int(self.intern(SmtTerm::Golden(a)))
    }

    pub fn choose(&self, condition: Bool, then: Int, otherwise: Int) -> Int {
        match condition {
            Bool::TRUE => then,
            _ if condition == Bool::FALSE || then == otherwise => otherwise,
            _ => Int(self.intern(SmtTerm::Ite(condition, then, otherwise))),
        }
    }
}
