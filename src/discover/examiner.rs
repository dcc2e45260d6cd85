//! Takes a guess through ever larger boards, and brings back examples of what it gets wrong.

use std::collections::HashSet;

use super::check::check;
use super::effort::Effort;
use super::examples::Examples;
use super::groundwork::Groundwork;
use super::oddities::Oddities;
use super::report::{Lesson, Report};
use super::sketch::Sketch;
use super::standing::Checked;
use super::{boards, sample, sieve};
use crate::error::Result;
use crate::game::Board;
use crate::position::Size;
use crate::rule::Rule;

/// A stage of a check is cheap if it has fewer places than this.
const CHEAP: u128 = 1 << 20;

/// A sketch that claims every position of the domain, and its text.
#[derive(Clone, Copy)]
pub struct Guess<'a> {
    pub sketch: &'a Sketch,
    pub rule: &'a Rule,
}

pub struct Examiner<'g> {
    ground: &'g Groundwork,
    /// The boards that every guess is checked on.
    pub fitted: Vec<Board>,
    /// Those that only a few examples come from, and that are too many to check.
    glimpsed: HashSet<Size>,
    /// Only once the further boards have been called on.
    oddities: Option<Oddities>,
    /// How often larger boards or the prover have refuted a guess.
    pub setbacks: u32,
    /// How often it was the boards.
    pub growths: u32,
    /// How many stages that are not cheap have been checked.
    dear_checks: usize,
    /// Once the prover has refuted a guess that every table passed, it is the quicker judge, and
    /// most tables are left out.
    pub is_hasty: bool,
    is_lavish: bool,
}

impl<'g> Examiner<'g> {
    /// With the first examples.
    pub fn new(ground: &'g Groundwork, effort: &Effort) -> Result<(Self, Examples)> {
        let fitted = boards::first_boards(&ground.domain, effort);
        let examples = sample::examples(&ground.domain, &fitted, &ground.formulas, effort)?;
        let (glimpsed, oddities, setbacks, growths, dear_checks, is_hasty, is_lavish) =
            Default::default();
        let examiner = Self {
            ground,
            fitted,
            glimpsed,
            oddities,
            setbacks,
            growths,
            dear_checks,
            is_hasty,
            is_lavish,
        };
        Ok((examiner, examples))
    }

    pub fn has_gone_further(&self) -> bool {
        self.oddities.is_some()
    }

    /// More boards and their examples, for a game that proves hard.
    pub fn go_further(&mut self, effort: &Effort) -> Result<Examples> {
        let Groundwork { domain, formulas, .. } = self.ground;
        let further = boards::further_boards(domain, effort);
        let examples = sample::examples(domain, &further, formulas, effort)?;
        self.add_boards(further);
        self.oddities = Some(Oddities::default());
        Ok(examples)
    }

    /// Checks far more boards from now on, if that is quick.
    pub fn be_lavish(&mut self, effort: &Effort) {
        self.is_lavish = sieve::suits(self.ground, effort);
        if self.is_lavish {
            self.add_boards(boards::lavish_boards(&self.ground.domain, effort));
        }
    }

    pub fn add_boards(&mut self, boards: impl IntoIterator<Item = Board>) {
        self.fitted.extend(boards);
        boards::sort(&mut self.fitted);
    }

    /// The tables that the guess holds on, or else examples that refute it.
    pub fn check(&mut self, guess: Guess, effort: &Effort) -> Result<Result<Checked, Examples>> {
        let domain = &self.ground.domain;
        let mut fresh = boards::fresh_boards(domain, &self.fitted, self.setbacks, effort);
        fresh.retain(|board| !self.glimpsed.contains(&board.size));
        let stages = boards::stages(domain, &self.fitted).into_iter().chain([&fresh[..]]);
        // The cheap boards come first. The others take turns, since those that have just taught
        // their lesson are the least likely to have another.
        let (cheap, mut dear): (Vec<_>, Vec<_>) =
            stages.partition(|it| domain.total_places(it) < CHEAP);
        let (first_dear, mut checked) = (self.dear_checks % dear.len().max(1), Checked::default());
        dear.rotate_left(first_dear);
        dear.truncate(if self.is_hasty { 1 } else { usize::MAX });
        let scouted =
            self.is_lavish.then(|| boards::scouted_boards(domain, self.dear_checks, effort));
        dear.extend(scouted.as_deref());
        for (index, &boards) in cheap.iter().chain(&dear).enumerate() {
            let Some(largest) = boards.last() else { continue };
            let (lines, is_fresh) = (guess.rule.lines.len(), *boards == fresh);
            (effort.progress)(&format!("checking {lines} lines up to {}", largest.size));
            let report = self.judge(guess, boards, effort)?;
            self.dear_checks += usize::from(index >= cheap.len());
            if !report.holds() {
                self.setbacks += u32::from(is_fresh);
                self.growths += u32::from(is_fresh);
                let lessons = report.lessons(boards);
                return self.study(guess, lessons, effort).map(Err);
            }
            checked.positions += report.positions;
            let sizes = if is_fresh { &mut checked.unseen } else { &mut checked.fitted };
            sizes.extend(boards.iter().map(|board| board.size));
        }
        Ok(Ok(checked))
    }

    /// Examples from a `board` on which the prover has refuted the guess, and from those around it.
    /// `None` if they are too large to solve.
    pub fn look_around(
        &mut self,
        guess: Guess,
        board: &Board,
        effort: &Effort,
    ) -> Result<Option<Examples>> {
        let most_places = if sieve::suits(self.ground, effort) { 1 << 26 } else { 1 << 21 };
        let boards = boards::boards_around(&self.ground.domain, board, most_places, effort);
        let report = self.judge(guess, &boards, effort)?;
        (self.setbacks, self.is_hasty) = (self.setbacks + 1, true);
        (!report.holds()).then(|| self.study(guess, report.lessons(&boards), effort)).transpose()
    }

    fn judge(&self, guess: Guess, boards: &[Board], effort: &Effort) -> Result<Report> {
        let domain = &self.ground.domain;
        match domain.total_places(boards) >= CHEAP && sieve::suits(self.ground, effort) {
            true => sieve::check(self.ground, boards, guess.sketch, effort),
            false => check(domain, boards, guess.rule, effort),
        }
    }

    /// Examples at, around and beyond what a check found wrong.
    fn study(
        &mut self,
        guess: Guess,
        mut lessons: Vec<Lesson>,
        effort: &Effort,
    ) -> Result<Examples> {
        self.add_boards(lessons.iter().map(|lesson| lesson.board.clone()));
        if let Some(oddities) = &mut self.oddities {
            let most_places = match self.ground.domain.game.chips.len() {
                1 => 1 << 17,
                _ if sieve::suits(self.ground, effort) => 1 << 24,
                _ => 1 << 21,
            };
            let mut onward = oddities.follow(self.ground, guess.sketch, &lessons, most_places)?;
            onward.retain(|lesson| boards::is_solvable(&self.ground.domain, &lesson.board, effort));
            self.glimpsed.extend(onward.iter().map(|lesson| lesson.board.size));
            lessons.extend(onward);
        }
        sample::of_lessons(&self.ground.domain, &lessons, &self.ground.formulas, effort)
    }
}
