//! Makes a case smaller, for as long as it stays within the limits and still shows a fault.

use super::draft::Draft;
use super::inputs::Input;
use super::quantity::{Quantity, length_of};
use super::space::{Region, least};
use super::truth::Finding;
use super::{SolvedCase, Space, Truth};
use crate::error::Result;

/// The most cases that are put to the test, and the most numbers in all that are drafted.
const MOST_TRIALS: usize = 500;
const MOST_DRAFTED_NUMBERS: usize = 20_000_000;
/// The most moves that are searched for their answers.
const MOST_MOVES: u64 = 12_000_000;
/// In a case of up to so many numbers, each is lowered by itself, and any two together.
const MOST_SINGLES: usize = 24;
const MOST_PAIRED: usize = 8;

/// An input's index, and a place in its list.
type Place = (usize, usize);

struct Shrinker<'a, 't> {
    space: &'a Space<'a>,
    truth: &'a mut Truth<'t>,
    region: Region,
    /// `None` once there is no more time.
    fails: &'a mut dyn FnMut(&SolvedCase) -> Result<Option<bool>>,
    best: SolvedCase,
    draft: Draft,
    trials_left: usize,
    numbers_left: usize,
    last_move: u64,
}

/// `fails` tells whether a case shows the fault, or gives `None` to stop.
pub fn shrink(
    space: &Space,
    truth: &mut Truth,
    question: &SolvedCase,
    fails: &mut dyn FnMut(&SolvedCase) -> Result<Option<bool>>,
) -> Result<SolvedCase> {
    let mut shrinker = Shrinker {
        space,
        last_move: truth.moves + MOST_MOVES,
        truth,
        region: space.region(u64::MAX),
        fails,
        best: question.clone(),
        draft: space.inputs.draft_of(&question.case),
        trials_left: MOST_TRIALS,
        numbers_left: MOST_DRAFTED_NUMBERS,
    };
    while shrinker.has_time() {
        let before = shrinker.draft.clone();
        shrinker.pass()?;
        if shrinker.draft == before {
            break;
        }
    }
    Ok(shrinker.best)
}

impl<'a> Shrinker<'a, '_> {
    fn has_time(&self) -> bool {
        self.trials_left > 0 && self.numbers_left > 0
    }

    fn input(&self, index: usize) -> &'a Input<'a> {
        &self.space.inputs.all[index]
    }

    fn pass(&mut self) -> Result<()> {
        let inputs = &self.space.inputs;
        let is_free = |&index: &usize| {
            !self.space.is_fixed(self.input(index)) && self.input(index).pin().is_none()
        };
        let free = Vec::from_iter((0..inputs.all.len()).filter(is_free));
        for &index in &free {
            if self.input(index).is_list {
                self.cut_list(self.input(index))?;
            }
        }
        let values =
            Vec::from_iter(free.into_iter().filter(|&it| !inputs.is_length(self.input(it))));
        while self.accepts(self.halved(&values))? {}
        for &index in &values {
            while self.input(index).is_list && self.accepts(self.halved(&[index]))? {}
        }
        let items = |&index: &usize| {
            (0..self.draft.get(self.input(index).var()).len()).map(move |it| (index, it))
        };
        let places = Vec::from_iter(values.iter().flat_map(items).take(MOST_SINGLES + 1));
        for &place in places.iter().filter(|_| places.len() <= MOST_SINGLES) {
            self.lower(&[place])?;
        }
        for (at, &one) in places.iter().enumerate().filter(|_| places.len() <= MOST_PAIRED) {
            places[..at].iter().try_for_each(|&other| self.lower(&[other, one]))?;
        }
        Ok(())
    }

    /// Takes ever shorter stretches out of a list: anywhere in a short one, and else at its ends.
    fn cut_list(&mut self, list: &Input) -> Result<()> {
        let inputs = &self.space.inputs;
        let var = list.var();
        let Some(length) = length_of(inputs.game(), var) else { return Ok(()) };
        let mut cut = self.draft.get(var).len().next_power_of_two() / 2;
        while cut > 0 && self.has_time() {
            let all = self.draft.get(var).len();
            let is_short = all <= MOST_SINGLES * cut.min(2);
            let starts = (0..=all.saturating_sub(cut))
                .rev()
                .filter(|&it| it == 0 || it + cut == all || is_short && it % cut == 0);
            let mut has_cut = false;
            for start in starts.filter(|_| cut <= all) {
                let mut draft = self.draft.clone();
                draft.get_mut(var).drain(start..start + cut);
                if let Quantity::Value(count) = length {
                    draft.get_mut(count)[0] = (all - cut) as i64;
                }
                has_cut = self.accepts(draft)?;
                if has_cut {
                    break;
                }
            }
            if !has_cut {
                cut /= 2;
            }
        }
        Ok(())
    }

    fn halved(&self, inputs: &[usize]) -> Draft {
        let mut draft = self.draft.clone();
        for &index in inputs {
            draft.get_mut(self.input(index).var()).iter_mut().for_each(|number| *number /= 2);
        }
        draft
    }

    /// Takes the numbers towards 0 together: all the way, or by falling powers of two, which keep
    /// their parity for as long as can be.
    fn lower(&mut self, places: &[Place]) -> Result<()> {
        let mut step = self.distance(places);
        while step > 0 && self.has_time() {
            let mut draft = self.draft.clone();
            for &(index, item) in places {
                if let Some(number) = draft.get_mut(self.input(index).var()).get_mut(item) {
                    *number = (i128::from(*number) - i128::from(number.signum()) * i128::from(step))
                        as i64;
                }
            }
            self.accepts(draft)?;
            let most = (step - 1).min(self.distance(places));
            step = most.checked_ilog2().map_or(0, |bits| 1 << bits);
        }
        Ok(())
    }

    /// How far the nearest of the numbers is from its least.
    fn distance(&self, places: &[Place]) -> u64 {
        let distance = |&(index, item): &Place| {
            let range = self.space.range(index, &self.draft)?;
            Some(self.draft.get(self.input(index).var()).get(item)?.abs_diff(least(&range)))
        };
        places.iter().map(|place| distance(place).unwrap_or(0)).min().unwrap_or(0)
    }

    fn accepts(&mut self, draft: Draft) -> Result<bool> {
        if !self.has_time() {
            return Ok(false);
        }
        self.numbers_left = self.numbers_left.saturating_sub(draft.width() + MOST_SINGLES);
        let draft = self.space.fitted(draft, &self.region);
        let Some(draft) = draft.filter(|draft| bulk(draft) < bulk(&self.draft)) else {
            return Ok(false);
        };
        let Ok(case) = self.space.case(&draft) else { return Ok(false) };
        let finding = match self.truth.by_rule(&case) {
            Ok(Finding::Unanswered) => {
                self.truth.by_search(&case, self.last_move.saturating_sub(self.truth.moves))
            }
            claimed => claimed,
        };
        let Some(question) = finding.ok().and_then(Finding::known) else { return Ok(false) };
        let fails = (self.fails)(&question)?;
        self.trials_left = fails.map_or(0, |_| self.trials_left - 1);
        if fails == Some(true) {
            self.best = question;
            self.draft = draft;
        }
        Ok(fails == Some(true))
    }
}

fn bulk(draft: &Draft) -> (usize, u128) {
    (draft.width(), draft.numbers().map(|number| u128::from(number.unsigned_abs())).sum())
}
