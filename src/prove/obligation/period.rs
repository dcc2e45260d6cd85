//! The periodicity theorem of Guy and Smith, for one heap that moves may split. What it needs of the
//! moves is not read off their text, but is an obligation like any other.

use crate::prove::encode::{GameEncoding, State};
use crate::prove::smt::{Bool, Int};

/// The most parts of one move that are matched with those of another.
const MOST_PARTS: usize = 4;

/// Heaps of `start` or more keep their Grundy value when `length` is added. A table shows that for
/// those below `shown`.
#[derive(Debug, Clone, Copy)]
pub struct Period {
    pub start: i64,
    pub length: i64,
    pub shown: i64,
}

impl Period {
    /// The shortest that the values show for their last two thirds, with its earliest start.
    pub fn of(values: &[i64]) -> Option<Period> {
        (1..=values.len() / 4).find_map(|length| {
            let shown = values.len() - length;
            let start = (0..shown)
                .rfind(|&heap| values[heap] != values[heap + length])
                .map_or(0, |it| it + 1);
            // An empty heap is seldom a part like the others.
            let start = start.max(1);
            let period = Period { start: start as i64, length: length as i64, shown: shown as i64 };
            (3 * start + 2 * length < shown).then_some(period)
        })
    }

    /// Whether this is a heap of at least `shown` at which the theorem's step fails: it has ended,
    /// or its moves do not match those from the heap that is one period larger.
    pub fn step_fails(&self, encoding: &GameEncoding, state: &State) -> Bool {
        let t = &encoding.terms;
        let heap = state.vars[0];
        let larger = &State::new(state.turn, vec![t.plus(heap, self.length)]);
        let heaps = |parts: &[State]| Vec::from_iter(parts.iter().map(|part| part.vars[0]));
        let is_unmatched =
            |from: &State, other: &State, matches: &dyn Fn(&[Int], &[Int]) -> Bool| {
                encoding.any_parts(from, &|own| {
                    t.not(encoding.any_parts(other, &|theirs| matches(&heaps(own), &heaps(theirs))))
                })
            };
        let fails = [
            encoding.by_end(state, |_| Bool::TRUE, Bool::FALSE),
            is_unmatched(state, larger, &|own, theirs| self.are_alike(encoding, own, theirs)),
            is_unmatched(larger, state, &|own, theirs| self.are_alike(encoding, theirs, own)),
        ];
        t.all([t.at_most(t.constant(self.shown), heap), t.any(fails)])
    }

    /// Whether in some order each of the `larger` parts is the same as one of the `smaller`, or is
    /// one period more than one that is at least `start`.
    fn are_alike(&self, encoding: &GameEncoding, smaller: &[Int], larger: &[Int]) -> Bool {
        let t = &encoding.terms;
        if smaller.len() != larger.len() || smaller.len() > MOST_PARTS {
            return Bool::FALSE;
        }
        let Some((&part, others)) = smaller.split_first() else { return Bool::TRUE };
        t.any((0..larger.len()).map(|at| {
            let is_periodic = t.at_most(t.constant(self.start), part);
            let is_shifted = t.all([is_periodic, t.equal(larger[at], t.plus(part, self.length))]);
            let rest = [&larger[..at], &larger[at + 1..]].concat();
            t.all([
                t.any([t.equal(larger[at], part), is_shifted]),
                self.are_alike(encoding, others, &rest),
            ])
        }))
    }
}

/// Whether play goes on from here, and some move leaves a part that is no smaller than the heap.
pub fn leaves_no_less(encoding: &GameEncoding, state: &State) -> Bool {
    let t = &encoding.terms;
    let is_no_less = |part: &State| t.at_most(state.vars[0], part.vars[0]);
    let fails = encoding.any_parts(state, &|parts| t.any(parts.iter().map(is_no_less)));
    encoding.by_end(state, |_| Bool::FALSE, fails)
}
