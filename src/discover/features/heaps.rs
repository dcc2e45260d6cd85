//! What is known to decide games of heaps: exclusive ors, the golden ratio, extremes and the residues
//! of sums. Few games need any of these, so each is only a candidate for
//! [selection](super::selection).

use super::periods::is_long;
use crate::discover::language::{Expression, Vocabulary};
use crate::formula::{Binary, Unary};

/// Subsets are formed of at most this many heaps. With more than `FEW`, only all of them together
/// are tried in other ways than as they stand.
const MOST_HEAPS: usize = 7;
const FEW: usize = 4;
const MODULI: std::ops::RangeInclusive<i32> = 2..=8;

/// A number that moves use up.
#[derive(Clone)]
pub struct Heap {
    /// It has a text.
    pub value: Expression,
    pub floor: Option<i32>,
    /// The commonest as this heap alone grows.
    pub period: Option<i32>,
}

impl Heap {
    pub fn new(value: Expression, floor: Option<i32>) -> Heap {
        Heap { value, floor, period: None }
    }
}

pub struct HeapList {
    pub name: String,
    pub floor: Option<i32>,
    pub is_sorted: bool,
    /// Places among the heaps; none if the list is long, or its length varies.
    pub items: Vec<usize>,
}

impl HeapList {
    /// A name for `for` to bind, which does not hide the list.
    pub fn local(&self, wanted: &str) -> String {
        if self.name == wanted { format!("{wanted}_") } else { wanted.to_owned() }
    }
}

/// A sum of quantities, or its residue.
pub struct HeapTerm {
    pub parts: Vec<(Expression, i32)>,
    pub modulus: Option<i32>,
    /// Of each part.
    pub floor: Option<i32>,
}

impl HeapTerm {
    fn of(value: Expression, floor: Option<i32>) -> HeapTerm {
        HeapTerm { parts: vec![(value, 1)], modulus: None, floor }
    }

    fn difference(left: Expression, right: Expression, floor: Option<i32>) -> HeapTerm {
        HeapTerm { parts: vec![(left, 1), (right, -1)], modulus: None, floor }
    }
}

/// What is done to each heap before the exclusive or.
#[derive(Clone, Copy, PartialEq)]
enum HeapReduction {
    Shifted(i32),
    Modulo(i32),
    Halved,
    ModuloOwnPeriod,
}

impl HeapReduction {
    fn of(self, heap: &Heap, terms: &Vocabulary) -> Expression {
        let by = |op, number: i32| heap.value.binary(op, &Expression::number(number));
        terms.worded(match self {
            HeapReduction::Shifted(shift) => heap.value.shifted(shift),
            HeapReduction::Modulo(modulus) => by(Binary::Modulo, modulus),
            HeapReduction::Halved => by(Binary::Divide, 2),
            HeapReduction::ModuloOwnPeriod => {
                heap.period.map_or(heap.value.clone(), |it| by(Binary::Modulo, it))
            }
        })
    }

    /// Of an exclusive or of heaps that have this floor.
    fn floor(self, floor: Option<i32>) -> Option<i32> {
        let least = match self {
            HeapReduction::Shifted(shift) => floor? + shift,
            HeapReduction::Modulo(_) => 0,
            HeapReduction::Halved | HeapReduction::ModuloOwnPeriod => floor?,
        };
        (least >= 0).then_some(0)
    }

    /// For an item that needs no brackets.
    fn text(self, item: &str) -> Option<String> {
        match self {
            HeapReduction::Shifted(0) => Some(item.to_owned()),
            HeapReduction::Shifted(shift @ 1..) => Some(format!("{item} + {shift}")),
            HeapReduction::Shifted(shift) => Some(format!("{item} - {}", -shift)),
            HeapReduction::Modulo(modulus) => Some(format!("{item} % {modulus}")),
            HeapReduction::Halved => Some(format!("{item} / 2")),
            HeapReduction::ModuloOwnPeriod => None,
        }
    }
}

/// A game's heaps.
#[derive(Default)]
pub struct HeapSet {
    pub heaps: Vec<Heap>,
    pub lists: Vec<HeapList>,
    /// Places among the heaps, two for each chip that has two.
    pairs: Vec<[usize; 2]>,
}

impl HeapSet {
    pub fn add_chips(&mut self, chips: Vec<Vec<Heap>>) {
        for heaps in chips {
            let first = self.heaps.len();
            self.pairs.extend((heaps.len() == 2).then_some([first, first + 1]));
            self.heaps.extend(heaps);
        }
    }

    /// The list that has just these heaps.
    fn list_of(&self, members: &[usize]) -> Option<&HeapList> {
        self.lists.iter().find(|list| list.items == members)
    }

    /// As in `min(a, b)` or `min(heap)`.
    pub fn aggregate(
        &self,
        function: &str,
        op: Binary,
        members: &[usize],
        terms: &Vocabulary,
    ) -> Expression {
        let of_list = self
            .list_of(members)
            .and_then(|list| terms.parse(&format!("{function}({})", list.name)));
        let values = Vec::from_iter(members.iter().map(|&heap| self.heaps[heap].value.clone()));
        of_list.unwrap_or_else(|| Expression::call(function, op, &values))
    }

    pub fn floor(&self, members: &[usize]) -> Option<i32> {
        members.iter().map(|&heap| self.heaps[heap].floor).min().flatten()
    }

    /// The plainest first.
    pub fn candidates(&self, terms: &Vocabulary, periods: &[i32]) -> Vec<HeapTerm> {
        let mut moduli = Vec::from_iter(MODULI);
        moduli.extend(periods.iter().filter(|&&period| period > *MODULI.end() && !is_long(period)));
        let shifts = [0, -1, 1].map(HeapReduction::Shifted).into_iter();
        let residues = moduli.iter().copied().map(HeapReduction::Modulo);
        let reductions = Vec::from_iter(
            shifts.chain(residues).chain([HeapReduction::Halved, HeapReduction::ModuloOwnPeriod]),
        );

        let count = self.heaps.len().min(MOST_HEAPS);
        let members = |mask: usize| Vec::from_iter((0..count).filter(|heap| mask >> heap & 1 == 1));
        let mut subsets = Vec::from_iter((0..1 << count).map(members).filter(|it| it.len() > 1));
        subsets.sort_by_key(Vec::len);

        let mut candidates = Vec::new();
        for members in subsets.iter().filter(|it| it.len() > 2 && self.list_of(it).is_none()) {
            candidates.extend(moduli.iter().map(|&modulus| self.residue_of_sum(members, modulus)));
        }
        for &reduction in &reductions {
            candidates
                .extend(self.lists.iter().flat_map(|list| xors_of_list(list, reduction, terms)));
            let is_tried = |it: &&Vec<usize>| {
                reduction == HeapReduction::Shifted(0)
                    || count <= FEW
                    || it.len() == count
                    || it.len() == 2
            };
            for members in subsets.iter().filter(is_tried) {
                let parts = Vec::from_iter(
                    members.iter().map(|&heap| reduction.of(&self.heaps[heap], terms)),
                );
                let xor = Expression::call("xor", Binary::BitXor, &parts);
                candidates.push(HeapTerm::of(xor, reduction.floor(self.floor(members))));
            }
        }
        for pair in subsets.iter().filter(|it| it.len() == 2 && self.floor(it) >= Some(0)) {
            candidates.extend(self.golden(pair, terms));
        }
        if let [one, other] = self.pairs[..] {
            for (function, op) in [("min", Binary::Min), ("max", Binary::Max)] {
                let [left, right] =
                    [one, other].map(|pair| self.aggregate(function, op, &pair, terms));
                candidates.push(HeapTerm::difference(left, right, None));
            }
        }
        candidates.extend(self.lists.iter().filter_map(|list| alternating_sum(list, terms)));
        candidates
    }

    fn residue_of_sum(&self, members: &[usize], modulus: i32) -> HeapTerm {
        let values = Vec::from_iter(members.iter().map(|&heap| self.heaps[heap].value.clone()));
        let is_short = values.len() <= FEW && values.iter().all(|it| !it.text().contains(' '));
        let parts =
            if is_short { values } else { vec![Expression::call("sum", Binary::Add, &values)] };
        HeapTerm {
            parts: parts.into_iter().map(|it| (it, 1)).collect(),
            modulus: Some(modulus),
            floor: None,
        }
    }

    /// How far two heaps are apart.
    pub fn gap(&self, pair: &[usize], terms: &Vocabulary) -> Expression {
        let [first, second] = [0, 1].map(|at| &self.heaps[pair[at]].value);
        if self.list_of(pair).is_some_and(|list| list.is_sorted) {
            return second.minus(first);
        }
        terms.worded(first.minus(second).unary(Unary::Abs))
    }

    /// How far the smaller heap is from the golden multiple of their gap, and the larger from that
    /// of the smaller.
    fn golden(&self, pair: &[usize], terms: &Vocabulary) -> [HeapTerm; 2] {
        let smaller = self.aggregate("min", Binary::Min, pair, terms);
        let larger = self.aggregate("max", Binary::Max, pair, terms);
        let gap = self.gap(pair, terms);
        let golden = |value: &Expression| terms.worded(value.unary(Unary::Golden));
        let floor = self.floor(pair).map(|_| 0);
        [
            HeapTerm::difference(smaller.clone(), golden(&gap), floor),
            HeapTerm::difference(larger, golden(&smaller), floor),
        ]
    }
}

/// Of all the items, of every other one, and of every other gap between sorted ones.
fn xors_of_list(list: &HeapList, reduction: HeapReduction, terms: &Vocabulary) -> Vec<HeapTerm> {
    let name = &list.name;
    let [v, i] = ["v", "i"].map(|it| list.local(it));
    let over = |item: String, condition: String| {
        Some(format!(
            "xor({} for {i} in 0..len({name}) - 1 if {condition})",
            reduction.text(&item)?
        ))
    };
    let whole = match reduction {
        HeapReduction::Shifted(0) => Some(format!("xor({name})")),
        _ => reduction.text(&v).map(|item| format!("xor({item} for {v} in {name})")),
    };
    let mut texts = vec![whole];
    // Few items are plainer by name.
    if !(1..=MOST_HEAPS).contains(&list.items.len()) {
        texts.extend(
            [1, 0].map(|parity| over(format!("{name}[{i}]"), format!("{i} % 2 == {parity}"))),
        );
    }
    let values = texts.into_iter().filter_map(|text| terms.parse(&text?));
    let mut candidates =
        Vec::from_iter(values.map(|it| HeapTerm::of(it, reduction.floor(list.floor))));
    if list.is_sorted {
        let below_first =
            list.floor.unwrap_or(0) - i32::from(reduction == HeapReduction::Shifted(-1));
        let gap = format!("({name}[{i}] - ({i} > 0 ? {name}[{i} - 1] : {below_first}))");
        let value =
            over(gap, format!("(len({name}) - {i}) % 2 == 1")).and_then(|it| terms.parse(&it));
        candidates.extend(value.map(|it| HeapTerm::of(it, reduction.floor(list.floor.map(|_| 0)))));
    }
    candidates
}

/// What two players get by taking the items in turn.
fn alternating_sum(list: &HeapList, terms: &Vocabulary) -> Option<HeapTerm> {
    let name = &list.name;
    let i = list.local("i");
    let term = format!("(len({name}) - {i}) % 2 == 1 ? {name}[{i}] : -{name}[{i}]");
    Some(HeapTerm::of(terms.parse(&format!("sum({term} for {i} in 0..len({name}) - 1)"))?, None))
}
