//! Guess, check, and guess again with what the check showed.

use fastrand::Rng;

use super::domain::Domain;
use super::examples::Examples;
use super::labels::{Counter, winners};
use super::layout::rule_text;
use super::learn::{Learner, Pool};
use super::periods::periodic_sketch;
use super::sketch::{Label, Line, Sketch};
use super::survey::Survey;

use super::terms::Terms;
use super::{Checked, Effort, Lemmas, tables, tempo};
use crate::error::Result;
use crate::formula::Formula;
use crate::game::Board;
use crate::rule::Rule;

/// The revisions spent on shortening the first rule that holds; later ones get fewer.
const POLISH: usize = 2000;
/// A game is hard if fitting it takes more revisions than this at a go.
const EASY: usize = 250;
/// How often larger boards may refute the latest rule before the search gives up: for one chip,
/// whose boards grow fast, and for several.
const MOST_SETBACKS: [u32; 2] = [10, 100];

/// What the searches for the outcome and for the depth share.
pub struct Groundwork<'d> {
    pub domain: &'d Domain,
    survey: Survey,
    terms: Terms,
    formulas: Vec<Formula>,
}

impl<'d> Groundwork<'d> {
    pub fn new(domain: &'d Domain, effort: &Effort) -> Result<Self> {
        (effort.progress)("reading the tables");
        let survey = Survey::of(domain, effort)?;
        let mut terms = Terms::of(domain, &survey, domain.game.chips.len() == 1, Vec::new());
        tempo::add_terms(domain, &survey, &mut terms, effort)?;
        Ok(Self { domain, survey, formulas: terms.formulas(&domain.game)?, terms })
    }

    fn rule(&self, sketch: &Sketch) -> Result<Rule> {
        Rule::parse(
            &self.domain.game,
            "the rule found",
            &rule_text(self.domain, &self.terms, sketch),
        )
    }
}

/// A rule that holds on every board that it was fitted to, and on larger ones.
pub struct Candidate {
    sketch: Sketch,
    pub rule: Rule,
    pub checked: Checked,
}

pub struct Search<'g> {
    candidate: Option<Candidate>,
    ground: &'g Groundwork<'g>,
    /// Every board that examples have come from.
    fitted: Vec<Board>,
    learner: Learner,
    /// Only where the depth is sought.
    counter: Option<Counter>,
    /// How often larger boards have refuted a rule, and how often one has been shortened.
    setbacks: u32,
    polishes: usize,
    /// Whether the further boards have been called on.
    is_hard: bool,
    rng: Rng,
}

impl<'g> Search<'g> {
    /// `None` if no position is found, or the depth is sought and needs too many formulas.
    pub fn new(ground: &'g Groundwork, effort: &Effort) -> Result<Option<Self>> {
        let Groundwork { domain, survey, terms, formulas } = ground;
        let fitted = tables::first_boards(domain, effort);
        let examples = tables::examples(domain, &fitted, formulas, effort)?;
        if examples.len() == 0 {
            return Ok(None);
        }
        let winners = winners(domain, &fitted, effort)?;
        let counter = effort.solver.depth.then(|| Counter::new(terms, survey, winners.clone()));
        let mut rng = effort.rng(6);
        let labels = match &counter {
            Some(counter) => counter.more_labels(&examples, &[], &mut rng, effort)?,
            None => Some(winners.into_iter().map(|winner| Label { winner, depth: None }).collect()),
        };
        Ok(labels.map(|labels| {
            let learner = Learner::new(Pool::new(terms, survey), examples, labels, rng.fork());
            Self {
                candidate: None,
                ground,
                fitted,
                learner,
                counter,
                setbacks: 0,
                polishes: 0,
                is_hard: false,
                rng,
            }
        }))
    }

    /// The last rule that passed every table, unless something has refuted it since.
    pub fn candidate(&self) -> Option<&Candidate> {
        self.candidate.as_ref()
    }

    /// Seeks a short candidate, until the search or the time runs out.
    pub fn run(&mut self, effort: &Effort) -> Result<()> {
        if !self.refine(effort)? || self.periodic().is_some() {
            return Ok(());
        }
        // A longer rule with a proof is worth more than a shorter one with no time left for that.
        let short = effort.sparing(effort.time_left() / 2);
        self.polishes += 1;
        let polished = self.learner.polish(POLISH / self.polishes.pow(2), &short);
        short.unless_late(polished.and_then(|()| self.refine(&short)).map(Some))?;
        if self.candidate.is_none() {
            self.refine(effort)?;
        }
        Ok(())
    }

    fn periodic(&self) -> Option<Sketch> {
        let (examples, labels) = (self.learner.examples(), self.learner.labels());
        self.counter.is_none().then(|| periodic_sketch(examples, labels)).flatten()
    }

    /// Mends the learner's rule until it is the candidate. False if the search runs out.
    fn refine(&mut self, effort: &Effort) -> Result<bool> {
        loop {
            let sketch = match self.periodic() {
                Some(sketch) => sketch,
                None if self.fit(effort)? => self.learner.sketch(),
                None => return Ok(false),
            };
            if self.candidate.as_ref().is_none_or(|known| known.sketch != sketch) {
                match self.check(sketch, effort)? {
                    Ok(candidate) => self.candidate = Some(candidate),
                    Err(misses) if self.take_in(&misses, effort)? => continue,
                    Err(_) => return Ok(false),
                }
            }
            return Ok(true);
        }
    }

    /// Fits the learner's rule to its examples, and gives it more of them if that is slow going.
    fn fit(&mut self, effort: &Effort) -> Result<bool> {
        if !self.is_hard {
            if self.learner.fit(EASY, effort)? {
                return Ok(true);
            }
            self.is_hard = true;
            let Groundwork { domain, formulas, .. } = self.ground;
            let boards = tables::further_boards(domain, effort);
            let examples = tables::examples(domain, &boards, formulas, effort)?;
            self.add_boards(&boards);
            if !self.take_in(&examples, effort)? {
                return Ok(false);
            }
        }
        self.learner.fit(usize::MAX, effort)
    }

    /// The sketch as a candidate, or else positions that it gets wrong.
    fn check(&mut self, sketch: Sketch, effort: &Effort) -> Result<Result<Candidate, Examples>> {
        let Groundwork { domain, formulas, .. } = self.ground;
        let rule = self.ground.rule(&sketch)?;
        let fresh = tables::fresh_boards(domain, &self.fitted, self.setbacks, effort);
        let mut stages = tables::stages(domain, &self.fitted);
        // Cheap boards first, and new ones before the many that have already taught their lesson.
        let fresh_stage = stages.len().min(1);
        stages.insert(fresh_stage, &fresh);
        let mut positions = 0;
        for (index, boards) in stages.iter().enumerate() {
            let Some(largest) = boards.last() else { continue };
            (effort.progress)(&format!(
                "checking {} lines up to {}",
                rule.lines.len(),
                largest.size
            ));
            let report = tables::check(domain, boards, &rule, effort)?;
            if !report.holds() {
                let misses = report.missed(boards, formulas)?;
                if index == fresh_stage {
                    self.setbacks += 1;
                    self.add_boards(&report.refuting(&fresh));
                }
                return Ok(Err(misses));
            }
            positions += report.positions;
        }
        let sizes = |boards: &[Board]| boards.iter().map(|board| board.size).collect();
        let checked = Checked { positions, fitted: sizes(&self.fitted), unseen: sizes(&fresh) };
        Ok(Ok(Candidate { sketch, rule, checked }))
    }

    fn add_boards(&mut self, boards: &[Board]) {
        self.fitted.extend_from_slice(boards);
        tables::sort(&mut self.fitted);
    }

    /// False if the search has run out.
    fn take_in(&mut self, misses: &Examples, effort: &Effort) -> Result<bool> {
        self.candidate.take_if(|candidate| misses.refute(&candidate.sketch));
        let labels = match &self.counter {
            Some(counter) => {
                counter.more_labels(misses, self.learner.labels(), &mut self.rng, effort)?
            }
            None => Some(Vec::new()),
        };
        let most_setbacks = MOST_SETBACKS[usize::from(self.ground.domain.game.chips.len() > 1)];
        let labels = labels.filter(|_| self.setbacks <= most_setbacks);
        Ok(labels.map(|labels| self.learner.add(misses, labels)).is_some())
    }

    /// Drops the candidate, which is wrong on `board`, and learns from that board and those around
    /// it. False if nothing could be learned, as when the board is too large to solve.
    pub fn learn_from(&mut self, board: &Board, effort: &Effort) -> Result<bool> {
        let Groundwork { domain, formulas, .. } = self.ground;
        let Some(Candidate { rule, .. }) = self.candidate.take() else { return Ok(false) };
        let boards = tables::boards_around(domain, board, effort);
        let report = tables::check(domain, &boards, &rule, effort)?;
        self.add_boards(&report.refuting(&boards));
        Ok(!report.holds() && self.take_in(&report.missed(&boards, formulas)?, effort)?)
    }

    /// The lines that `finding` gives, less those that a table refutes. They are right for every
    /// example, and `checking` takes them through as many whole tables as its time allows.
    pub fn lemmas(&mut self, finding: &Effort, checking: &Effort) -> Result<Option<Lemmas>> {
        let Groundwork { domain, formulas, .. } = self.ground;
        (finding.progress)("looking for lemmas");
        let mut lines: Vec<Line> = self.learner.lemmas(finding);
        lines.sort_by_key(|line| {
            self.learner.labels().iter().position(|label| *label == line.label)
        });
        self.add_boards(&tables::fresh_boards(domain, &self.fitted, 0, checking));
        'anew: while !lines.is_empty() {
            let rule = self.ground.rule(&Sketch { lines: lines.clone(), otherwise: None })?;
            let mut lemmas = Lemmas { rule, boards: 0, positions: 0, claimed: 0 };
            for boards in tables::stages(domain, &self.fitted) {
                let report = tables::check(domain, boards, &lemmas.rule, checking);
                let Some(report) = checking.unless_late(report.map(Some))? else { break };
                if !report.holds() {
                    let misses = report.missed(boards, formulas)?;
                    lines.retain(|line| {
                        !misses.refute(&Sketch { lines: vec![line.clone()], otherwise: None })
                    });
                    continue 'anew;
                }
                lemmas.boards += boards.len();
                lemmas.positions += report.positions;
                lemmas.claimed += report.claimed;
            }
            return Ok((lemmas.claimed > 0).then_some(lemmas));
        }
        Ok(None)
    }
}
