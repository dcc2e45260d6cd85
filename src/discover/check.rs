//! A rule against whole tables.

use super::domain::Domain;
use super::effort::Effort;
use super::report::{Report, least_ticket};
use crate::error::Result;
use crate::game::Board;
use crate::parallel::PerThread;
use crate::rule::{Rule, Statement};
use crate::solve::Boards;
use crate::table::{Batch, Needs, Source};
use crate::verify::{Judge, Mark};

/// Shows `visit` every position of the domain on these boards.
pub fn scan(
    domain: &Domain,
    boards: &[Board],
    effort: &Effort,
    visit: &(dyn Fn(&Batch) -> Result<()> + Sync),
) -> Result<()> {
    let (game, solver) = (domain.game.clone(), effort.solver);
    let source = Source::Solve(Boards { game, boards: boards.to_vec(), solver });
    let in_time = |batch: &Batch| effort.check_time().and_then(|()| visit(batch));
    let needs = Needs { depth: solver.depth, grundy: false };
    source.scan(&domain.selection_on(boards), needs, &|_| (), &in_time).map(drop)
}

/// Lets each thread `judge` batches with a helper of its own, and puts their reports together.
pub fn report_on<T: Send>(
    domain: &Domain,
    boards: &[Board],
    effort: &Effort,
    start: impl Fn() -> (T, Report) + Sync,
    judge: impl Fn(&Batch, &mut T, &mut Report) -> Result<()> + Sync,
) -> Result<Report> {
    let states = PerThread::default();
    scan(domain, boards, effort, &|batch| {
        states.with(&start, |(helper, report)| judge(batch, helper, report))
    })?;
    let mut whole = start().1;
    states.into_values().for_each(|(_, part)| whole.merge(part));
    Ok(whole)
}

/// Judges every position of the domain on these boards. Where the depth is sought, a line that
/// leaves out a depth that exists is wrong.
pub fn check(domain: &Domain, boards: &[Board], rule: &Rule, effort: &Effort) -> Result<Report> {
    let is_silent = |line: usize| {
        effort.solver.depth
            && matches!(rule.lines[line].says, Statement::Outcome { depth: None, .. })
    };
    let start = || (Judge::new(rule), Report::new(rule.lines.len()));
    report_on(domain, boards, effort, start, |batch, judge, report| {
        let least = least_ticket(batch);
        for (lane, mark) in judge.marks(batch)?.iter().map(|&mark| Mark(mark)).enumerate() {
            report.positions += u64::from(mark.is_position());
            let Some((line, _)) = mark.claim() else { continue };
            report.claimed += 1;
            let is_wrong = mark.is_wrong() || is_silent(line) && batch.value(lane).depth.is_some();
            if is_wrong || report.has_room(line, least) {
                report.note((batch, least), lane, line, is_wrong);
            }
        }
        Ok(())
    })
}
