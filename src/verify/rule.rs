//! Checks a rule.

use super::{Assessment, Check, Counterexample, Findings, LineCount, Mismatches};
use crate::error::Result;
use crate::game::{Batch, UNKNOWN};
use crate::parallel::PerThread;
use crate::position::Side;
use crate::rule::{Judge, Mark, Rule};
use crate::simd::vectorised;
use crate::table::Needs;

impl Check<'_> {
    /// Holds every claim of a rule against the truth, and lists the wrong ones in `mismatches`.
    pub fn rule(&self, rule: &Rule, mismatches: Option<&mut Mismatches>) -> Result<Findings> {
        let needs = Needs::of_rule(rule);
        let start = || Checker::new(rule, needs);
        let checkers = PerThread::default();
        let coverage = match mismatches {
            Some(list) => {
                self.source.scan_in_order(self.selection, needs, self.progress, &mut |batch| {
                    checkers.with(start, |it| it.check(batch, Some(list)))
                })?
            }
            None => self.source.scan(self.selection, needs, self.progress, &|batch| {
                checkers.with(start, |it| it.check(batch, None))
            })?,
        };
        let lines = vec![LineCount::default(); rule.lines.len()];
        let compared_depths = needs.depth && self.source.settings().is_some();
        let mut findings = Findings { lines, coverage, compared_depths, ..Findings::default() };
        checkers.into_values().for_each(|checker| checker.add_to(&mut findings));
        Ok(findings)
    }
}

/// One thread's share of a check.
struct Checker<'r> {
    rule: &'r Rule,
    needs: Needs,
    judge: Judge<'r>,
    /// By turn, then by mark.
    counts: [Vec<u64>; 2],
    /// All but the counts.
    found: Findings,
}

impl<'r> Checker<'r> {
    fn new(rule: &'r Rule, needs: Needs) -> Self {
        let counts = Side::BOTH.map(|_| vec![0; Mark::bound(rule)]);
        Self { rule, needs, judge: Judge::new(rule), counts, found: Findings::default() }
    }

    fn check(&mut self, batch: &Batch, mismatches: Option<&mut Mismatches>) -> Result<()> {
        let rule = self.rule;
        let found = &mut self.found;
        let marks = self.judge.marks(batch)?;
        let mut any_wrong = false;
        let mut any_unclaimed = false;
        count_marks(marks, &mut |mark, count| {
            self.counts[batch.turn as usize][mark.0 as usize] += count;
            any_wrong |= mark.is_wrong();
            any_unclaimed |= mark.is_unclaimed();
        });
        found.compared_depths = found.compared_depths || self.needs.depth && batch.has_a_depth();
        found.compared_grundy |= self.needs.grundy && batch.grundy.is_some();
        found.compared_scores |= batch.scores.is_some() && rule.claims_score();

        // Most batches lie wholly beyond the smallest example so far, and need no search.
        let first = || Some(batch.position(0)).filter(|_| batch.is_sorted);
        if any_unclaimed
            && rule.speaks_of(batch.turn)
            && first().is_none_or(|first| found.would_note_unclaimed(batch.arena, &first))
            && let Some(lane) = batch.least(|lane| Mark(marks[lane]).is_unclaimed())
            && found.would_note_unclaimed(batch.arena, &batch.position(lane))
        {
            found.first_unclaimed = Some((batch.arena.clone(), batch.position(lane)));
        }
        if !any_wrong {
            return Ok(());
        }
        let is_wrong = |lane: usize| Mark(marks[lane]).is_wrong();
        if first().is_none_or(|first| found.would_keep(batch.arena, &first))
            && let Some(lane) = batch.least(is_wrong)
        {
            let Comparison { claimed, actual, line } = compare(rule, batch, lane)?;
            let arena = batch.arena.clone();
            let position = batch.position(lane);
            found.offer(Counterexample { arena, position, claimed, actual, line });
        }
        let Some(mismatches) = mismatches else { return Ok(()) };
        batch.present().filter(|&lane| is_wrong(lane)).try_for_each(|lane| {
            let Comparison { claimed, actual, line } = compare(rule, batch, lane)?;
            let Some(actual) = actual else { return Ok(()) };
            let number = line.map(|line| rule.lines[line].number);
            mismatches.push(batch.arena, &batch.position(lane), claimed, actual, number)
        })
    }

    fn add_to(self, whole: &mut Findings) {
        for (turn, counts) in self.counts.iter().enumerate() {
            for (mark, &count) in (0..).map(Mark).zip(counts).filter(|&(_, &count)| count > 0) {
                if let Some(line) = mark.unchecked_line() {
                    whole.unknown += count;
                    whole.lines[line].unknown += count;
                    continue;
                }
                let Some((line, claimed)) = mark.claim() else {
                    let actual = if mark.is_in_doubt() { UNKNOWN } else { mark.actual() as i32 };
                    whole.unclaimed[turn][actual as usize] += count;
                    continue;
                };
                let wrong = if mark.is_wrong() { count } else { 0 };
                whole.checked[turn] += count;
                whole.confusion[claimed as usize][mark.actual() as usize] += count;
                whole.wrong_details += if claimed == mark.actual() { wrong } else { 0 };
                whole.lines[line].claims += count;
                whole.lines[line].wrong += wrong;
            }
        }
        whole.compared_depths |= self.found.compared_depths;
        whole.compared_grundy |= self.found.compared_grundy;
        whole.compared_scores |= self.found.compared_scores;
        self.found.counterexample.into_iter().for_each(|example| whole.offer(example));
        if let Some((arena, position)) = self.found.first_unclaimed
            && whole.would_note_unclaimed(&arena, &position)
        {
            whole.first_unclaimed = Some((arena, position));
        }
    }
}

/// What the rule claims of a lane, and what is true of the same things.
struct Comparison {
    claimed: Option<Assessment>,
    actual: Option<Assessment>,
    /// The one that spoke.
    line: Option<usize>,
}

fn compare(rule: &Rule, batch: &Batch, lane: usize) -> Result<Comparison> {
    let claim = rule.claim(batch.arena, &batch.position(lane), batch.depths.is_some())?;
    let has_depth = batch.depths.is_some() && rule.claims_depth();
    let actual = Assessment::known(&batch.evaluation(lane), has_depth);
    Ok(Comparison { claimed: claim.map(Assessment::from), actual, line: claim.map(|it| it.line) })
}

vectorised! {
    /// Tells `note` how many positions have each mark, perhaps in several parts.
    fn count_marks(marks: &[i16], note: &mut dyn FnMut(Mark, u64)) {
        // A batch seldom has more than a few marks, and then a pass for each is fastest.
        const MOST_PASSES: usize = 24;
        // Absent lanes become the greatest, and so does what lies below `from`.
        let least_from = |from: u16| {
            let above = marks.iter().map(|&mark| (mark as u16).wrapping_sub(from));
            above.fold(u16::MAX, u16::min).checked_add(from).and_then(|least| i16::try_from(least).ok())
        };
        let mut from = 0;
        for _ in 0..MOST_PASSES {
            let Some(least) = least_from(from) else { return };
            let count: u16 = marks.iter().map(|&mark| u16::from(mark == least)).sum();
            note(Mark(least), count.into());
            if usize::from(count) == marks.len() {
                return;
            }
            from = least as u16 + 1;
        }
        marks.iter().filter(|&&mark| mark >= from as i16).for_each(|&mark| note(Mark(mark), 1));
    }
}
