//! Deterministic finite automata that read several numbers at once, one on each *track*.
//!
//! A word is one letter of signs and then the digits, most significant first. A negative `x` has
//! the sign 1 and the digits of `-x - 1`, so that in base 2 a digit of its two's complement is the
//! digit xor the sign. The word for x = 5 on track 0 and y = -3 on track 1 is
//!
//! ```text
//!   x   0   1 0 1        Bit `i` of a letter is on the `i`th track,
//!   y   1   0 1 0        so these letters are 2, 1, 2, 1.
//! ```
//!
//! Every language here takes a word with any number of leading zeros, or with none.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::gave_up::{GaveUp, MAX_TRACKS};
use crate::prove::meter::Meter;

/// Any name for a number.
pub type Track = usize;
pub type Letter = usize;
type StateId = u32;

/// The most transitions in an automaton, before it is minimised.
const MAX_TRANSITIONS: usize = 1 << 24;

/// Complete, minimal, and with 0 as its start.
#[derive(Debug, Clone)]
pub struct Dfa {
    /// Ascending.
    tracks: Vec<Track>,
    /// By state, then by letter.
    next: Vec<StateId>,
    accepts: Vec<bool>,
}

impl Dfa {
    /// The minimal automaton of the states that `step` reaches from `start`.
    pub fn explore<S: Clone + Eq + Hash>(
        tracks: Vec<Track>,
        start: S,
        mut step: impl FnMut(&S, Letter) -> S,
        accepts: impl Fn(&S) -> bool,
        meter: &Meter,
    ) -> Result<Dfa, GaveUp> {
        assert!(tracks.is_sorted_by(|one, other| one < other));
        if tracks.len() > MAX_TRACKS {
            return Err(GaveUp::TooManyTracks);
        }
        let letters = 1 << tracks.len();
        let mut numbers = FxHashMap::from_iter([(start.clone(), 0)]);
        let mut states = vec![start];
        let mut next = Vec::new();
        while let Some(state) = states.get(next.len() / letters).cloned() {
            if states.len() * letters > MAX_TRANSITIONS {
                return Err(GaveUp::TooManyStates);
            }
            meter.spend(letters)?;
            for letter in 0..letters {
                next.push(*numbers.entry(step(&state, letter)).or_insert_with_key(|new| {
                    states.push(new.clone());
                    states.len() as StateId - 1
                }));
            }
        }
        Dfa { tracks, next, accepts: states.iter().map(accepts).collect() }.minimised(meter)
    }

    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    pub fn states(&self) -> usize {
        self.accepts.len()
    }

    fn letters(&self) -> usize {
        1 << self.tracks.len()
    }

    #[inline]
    fn row(&self, state: StateId) -> &[StateId] {
        &self.next[(state as usize) << self.tracks.len()..][..self.letters()]
    }

    /// Whether it accepts no word.
    pub fn is_empty(&self) -> bool {
        !self.accepts.contains(&true)
    }

    /// The state from which no word is accepted. A minimal automaton has at most one.
    fn dead_state(&self) -> Option<StateId> {
        let is_dead =
            |&it: &StateId| !self.accepts[it as usize] && self.row(it).iter().all(|&to| to == it);
        (0..self.states() as StateId).find(is_dead)
    }

    /// Moore's algorithm: classes of states are split by the classes that they lead to, until none is.
    fn minimised(self, meter: &Meter) -> Result<Dfa, GaveUp> {
        let mut classes: Vec<StateId> =
            self.accepts.iter().map(|&it| (it != self.accepts[0]).into()).collect();
        let mut count = 0;
        let mut signatures: Vec<StateId> = Vec::new();
        loop {
            meter.spend(self.next.len() / 8)?;
            signatures.clear();
            for (row, &class) in self.next.chunks(self.letters()).zip(&classes) {
                signatures.push(class);
                signatures.extend(row.iter().map(|&to| classes[to as usize]));
            }
            // Classes are numbered by their first states, so the start's is 0.
            let mut numbers: FxHashMap<&[StateId], StateId> = FxHashMap::default();
            for (class, signature) in classes.iter_mut().zip(signatures.chunks(self.letters() + 1))
            {
                let fresh = numbers.len() as StateId;
                *class = *numbers.entry(signature).or_insert(fresh);
            }
            if std::mem::replace(&mut count, numbers.len()) == count {
                break;
            }
        }
        let mut minimal =
            Dfa { tracks: self.tracks.clone(), next: Vec::new(), accepts: Vec::new() };
        for (state, &class) in classes.iter().enumerate() {
            if class as usize == minimal.states() {
                minimal.accepts.push(self.accepts[state]);
                minimal
                    .next
                    .extend(self.row(state as StateId).iter().map(|&to| classes[to as usize]));
            }
        }
        Ok(minimal)
    }

    /// By letter over `tracks`, which include this automaton's: its own letter.
    fn own_letters(&self, tracks: &[Track]) -> Vec<Letter> {
        let mut letters = vec![0];
        for track in tracks {
            let bit = self.tracks.binary_search(track).map_or(0, |at| 1 << at);
            letters.extend_from_within(..);
            let half = letters.len() / 2;
            letters[half..].iter_mut().for_each(|letter| *letter |= bit);
        }
        letters
    }

    /// The product construction: the words that this accepts, and that `other` accepts or does not.
    pub fn restricted(&self, other: &Dfa, is_accepted: bool, meter: &Meter) -> Result<Dfa, GaveUp> {
        let mut tracks = [&self.tracks[..], &other.tracks].concat();
        tracks.sort_unstable();
        tracks.dedup();
        if tracks.len() > MAX_TRACKS {
            return Err(GaveUp::TooManyTracks);
        }
        let letters = [self, other].map(|dfa| dfa.own_letters(&tracks));
        let dead = [self.dead_state(), other.dead_state().filter(|_| is_accepted)];
        let step = |pair: &Option<(StateId, StateId)>, letter: Letter| {
            let (one, another) = (*pair)?;
            let one = self.row(one)[letters[0][letter]];
            let another = other.row(another)[letters[1][letter]];
            (Some(one) != dead[0] && Some(another) != dead[1]).then_some((one, another))
        };
        let accepts = |pair: &Option<(StateId, StateId)>| {
            pair.is_some_and(|(one, another)| {
                self.accepts[one as usize] && other.accepts[another as usize] == is_accepted
            })
        };
        Dfa::explore(tracks, Some((0, 0)), step, accepts, meter)
    }

    /// The subset construction: the words that are accepted with some number on `track`.
    pub fn projected(&self, track: Track, meter: &Meter) -> Result<Dfa, GaveUp> {
        let Ok(at) = self.tracks.binary_search(&track) else { return Ok(self.clone()) };
        let mut tracks = self.tracks.clone();
        tracks.remove(at);
        let dead = self.dead_state();
        let successors = |state: StateId, letter: Letter| {
            let low = letter & ((1 << at) - 1);
            let spread = low | (letter - low) << 1;
            let both = [spread, spread | 1 << at].map(|letter| self.row(state)[letter]);
            both.into_iter().filter(move |&next| Some(next) != dead)
        };
        let mut is_member = vec![false; self.states()];
        // `None` is before the signs.
        let step = |set: &Option<Vec<StateId>>, letter: Letter| {
            let mut next: Vec<StateId> = Vec::new();
            let mut add = |state: StateId, next: &mut Vec<StateId>| {
                if !std::mem::replace(&mut is_member[state as usize], true) {
                    next.push(state);
                }
            };
            for &state in set.as_deref().unwrap_or(&[0]) {
                successors(state, letter).for_each(|state| add(state, &mut next));
            }
            // The number that is dropped may be longer than all the others.
            let mut padded = 0;
            while let Some(&state) = next.get(padded).filter(|_| set.is_none()) {
                successors(state, 0).for_each(|state| add(state, &mut next));
                padded += 1;
            }
            next.iter().for_each(|&state| is_member[state as usize] = false);
            next.sort_unstable();
            // A failure is kept by the meter, and shows at its next use.
            let _ = meter.spend(next.len() / 8);
            Some(next)
        };
        let accepts =
            |set: &Option<Vec<StateId>>| set.iter().flatten().any(|&it| self.accepts[it as usize]);
        Dfa::explore(tracks, None, step, accepts, meter)
    }

    /// A shortest word that it accepts, found breadth first.
    pub fn shortest_word(&self) -> Option<Vec<Letter>> {
        let mut reached_by: Vec<Option<(StateId, Letter)>> = vec![None; self.states()];
        let mut queue = std::collections::VecDeque::from([0]);
        let mut state = loop {
            let state = queue.pop_front()?;
            if self.accepts[state as usize] {
                break state;
            }
            for (letter, &next) in self.row(state).iter().enumerate() {
                if next != 0 && reached_by[next as usize].is_none() {
                    reached_by[next as usize] = Some((state, letter));
                    queue.push_back(next);
                }
            }
        };
        let mut word = Vec::new();
        while let Some((before, letter)) = reached_by[state as usize] {
            word.push(letter);
            state = before;
        }
        word.reverse();
        Some(word)
    }
}
