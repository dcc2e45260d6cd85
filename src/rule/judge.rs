//! A rule against the truth, for a whole batch at once.

use super::claim::{Claim, Rule, Statement};
use crate::error::Result;
use crate::formula::{BatchEvaluator, Binary, Builder, Formula, NodeId, Var};
use crate::game::{Batch, Setting};
use crate::position::{Amount, Evaluation, Outcome, Side};
use crate::simd::vectorised;

/// How a rule fared at one position, packed so that a formula can compute it:
///
/// ```text
///   16 * line  +  4 * claimed outcome (3: none)  +  actual outcome (3: as claimed, but the
///                                                   depth, Grundy value or score is wrong)
/// ```
///
/// With 3 for both, the truth is in doubt, and `line` is 0 if none spoke and otherwise one more.
/// It is negative for an absent lane.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mark(pub i16);

const OTHER: i64 = 3;
const IN_DOUBT: i16 = 15;

impl Mark {
    /// Every mark of this rule is less.
    pub fn bound(rule: &Rule) -> usize {
        16 * (rule.lines.len() + 1)
    }

    fn of(claim: Option<Claim>, truth: &Evaluation) -> Mark {
        let Some(claim) = claim else {
            return Mark((4 * OTHER + truth.outcome.map_or(OTHER, |it| it as i64)) as i16);
        };
        let line = 16 * claim.line as i16;
        let in_doubt = Mark(line + 16 + IN_DOUBT);
        let Some(outcome) = truth.outcome else { return in_doubt };
        let head = line + 4 * claim.outcome as i16;
        let as_outcome = Mark(head + outcome as i16);
        let (claimed, actual) = match claim {
            Claim { grundy: Some(grundy), .. } if truth.grundy != Amount::None => {
                (grundy, truth.grundy)
            }
            Claim { score: Some(score), .. } if truth.score != Amount::None => (score, truth.score),
            Claim { depth: Some(depth), .. } if outcome == claim.outcome => (depth, truth.depth),
            _ => return as_outcome,
        };
        match actual {
            Amount::InDoubt => in_doubt,
            _ if outcome != claim.outcome || actual == Amount::Known(claimed) => as_outcome,
            _ => Mark(head + OTHER as i16),
        }
    }

    /// Whether the truth is in doubt: what a line claims, or the outcome where none speaks.
    #[inline]
    pub fn is_in_doubt(self) -> bool {
        self.is_position() && self.0 & IN_DOUBT == IN_DOUBT
    }

    /// The line, as an index, whose claim cannot be checked for that reason.
    pub fn unchecked_line(self) -> Option<usize> {
        (self.0 as usize >> 4).checked_sub(1).filter(|_| self.is_in_doubt())
    }

    /// Whether it is a position of which no line speaks.
    pub fn is_unclaimed(self) -> bool {
        self.is_position() && !self.is_claimed() && self.unchecked_line().is_none()
    }

    #[inline]
    pub fn is_position(self) -> bool {
        self.0 >= 0
    }

    /// The line whose claim was checked, as an index, and the outcome that it claimed.
    pub fn claim(self) -> Option<(usize, Outcome)> {
        let claimed = Outcome::ALL.get(self.0 as usize >> 2 & 3).filter(|_| self.is_position())?;
        Some((self.0 as usize >> 4, *claimed))
    }

    #[inline]
    pub fn is_claimed(self) -> bool {
        self.is_position() && self.0 >> 2 & 3 != OTHER as i16
    }

    /// For a mark that is not in doubt.
    pub fn actual(self) -> Outcome {
        let digit = |shift: usize| Outcome::ALL.get(self.0 as usize >> shift & 3).copied();
        digit(0).or(digit(2)).unwrap_or(Outcome::Draw)
    }

    #[inline]
    pub fn is_wrong(self) -> bool {
        let claimed = self.0 >> 2 & 3;
        self.is_position() && claimed != OTHER as i16 && claimed != self.0 & 3
    }
}

pub struct Judge<'r> {
    rule: &'r Rule,
    /// A formula of marks for each kind of batch that has turned up.
    evaluators: Vec<(BatchKind, Option<BatchEvaluator>)>,
    /// The setting for which those hold, if the rule's lists were unrolled for one.
    unrolled_for: Option<Setting>,
    marks: Vec<i16>,
}

/// A batch's turn, and what it tells beside outcomes.
#[derive(Clone, Copy, PartialEq, Eq)]
struct BatchKind {
    turn: Side,
    has_depth: bool,
    has_grundy: bool,
    has_score: bool,
}

impl<'r> Judge<'r> {
    pub fn new(rule: &'r Rule) -> Self {
        Self { rule, evaluators: Vec::new(), unrolled_for: None, marks: Vec::new() }
    }

    /// A [`Mark`]'s number for each lane. What the batch does not tell is not checked.
    pub fn marks(&mut self, batch: &Batch) -> Result<&[i16]> {
        let rule = self.rule;
        let claim_at =
            |lane| rule.claim(batch.arena, &batch.position(lane), batch.depths.is_some());
        let index = self.evaluator_for(batch);
        let evaluator = &mut self.evaluators[index].1;
        self.marks.resize(batch.outcomes.len(), 0);
        if let Some(evaluator) = evaluator
            && let Err((lane, fault)) = batch.try_eval(evaluator, &mut self.marks)
        {
            // One line at a time gives the same fault, and names the formula as it was written.
            claim_at(lane)?;
            return Err(batch.arena.fault(fault, evaluator.formula(), &batch.position(lane)));
        }
        finish_marks(&mut self.marks, batch.outcomes);
        if evaluator.is_none() || batch.has_doubt {
            for lane in batch.present() {
                let truth = batch.evaluation(lane);
                if evaluator.is_none() || truth.has_doubt() {
                    self.marks[lane] = Mark::of(claim_at(lane)?, &truth).0;
                }
            }
        }
        Ok(&self.marks)
    }

    /// A rule whose lists cannot be unrolled gets none, and is read line by line: as one formula
    /// it could be too tall for the interpreter, which recurses.
    fn evaluator_for(&mut self, batch: &Batch) -> usize {
        let kind = BatchKind {
            turn: batch.turn,
            has_depth: batch.depths.is_some(),
            has_grundy: batch.grundy.is_some(),
            has_score: batch.scores.is_some(),
        };
        if self.unrolled_for.take_if(|setting| *setting != batch.arena.setting).is_some() {
            self.evaluators.clear();
        }
        self.evaluators.iter().position(|(known, _)| *known == kind).unwrap_or_else(|| {
            let formula = mark_formula(self.rule, kind);
            if !formula.is_flat() {
                self.unrolled_for = Some(batch.arena.setting.clone());
            }
            let formula = batch.arena.flattened(formula);
            self.evaluators.push((kind, formula.is_flat().then(|| BatchEvaluator::new(&formula))));
            self.evaluators.len() - 1
        })
    }
}

vectorised! {
    /// Gives the values of a [`mark_formula`] their last digit.
    fn finish_marks(marks: &mut [i16], outcomes: &[i32]) {
        const LAST_DIGIT: i16 = OTHER as i16;
        for (mark, &outcome) in marks.iter_mut().zip(outcomes) {
            let actual = outcome as i16;
            let has_only_wrong_details = *mark & 15 == 4 * actual + 1;
            // An absent lane's outcome has every bit set.
            *mark = *mark & !LAST_DIGIT | actual | if has_only_wrong_details { LAST_DIGIT } else { 0 };
        }
    }
}

/// The mark, with 1 for its last digit if the details are wrong, and otherwise 0.
fn mark_formula(rule: &Rule, kind: BatchKind) -> Formula {
    let BatchKind { turn, has_depth, has_grundy, has_score } = kind;
    let mut b = Builder::default();
    let zero = b.constant(0);
    // From the last line up: the mark without its last digit, and whether the details are wrong.
    let mut head = b.constant(4 * OTHER);
    let mut details_wrong = zero;
    for (index, line) in rule.lines.iter().enumerate().rev().filter(|_| rule.speaks_of(turn)) {
        let head_for =
            |b: &mut Builder, claimed: Outcome| b.constant(16 * index as i64 + 4 * claimed as i64);
        let differs = |b: &mut Builder, claimed: NodeId, truth: Var| {
            let truth = b.var(truth);
            let unequal = b.binary(Binary::NotEqual, claimed, truth);
            let none = b.binary(Binary::Less, truth, zero);
            b.binary(Binary::Or, unequal, none)
        };
        let own = match &line.says {
            Statement::Outcome { winner, depth } => {
                let depth = depth.as_ref().filter(|_| has_depth).map(|depth| b.import(depth));
                (
                    head_for(&mut b, winner.outcome(turn)),
                    depth.map_or(zero, |depth| differs(&mut b, depth, Var::Depth)),
                )
            }
            Statement::Score(formula) => {
                let score = b.import(formula);
                let [alice, bob, draw] = Outcome::ALL.map(|outcome| head_for(&mut b, outcome));
                let is_behind = b.binary(Binary::Less, score, zero);
                let leader = b.select(is_behind, bob, alice);
                let truth = b.var(Var::Score);
                (
                    b.select(score, leader, draw),
                    if has_score { b.binary(Binary::NotEqual, score, truth) } else { zero },
                )
            }
            Statement::Grundy(formula) => {
                let grundy = b.import(formula);
                let won = head_for(&mut b, turn.wins());
                let lost = head_for(&mut b, turn.other().wins());
                (
                    b.select(grundy, won, lost),
                    if has_grundy { differs(&mut b, grundy, Var::Grundy) } else { zero },
                )
            }
        };
        (head, details_wrong) = match line.condition.as_ref().map(|condition| b.import(condition)) {
            Some(holds) => (b.select(holds, own.0, head), b.select(holds, own.1, details_wrong)),
            None => own,
        };
    }
    let root = b.binary(Binary::Add, head, details_wrong);
    b.formula(root, &rule.name)
}
