//! A rule against whole tables.

use super::errata::{Errata, least_priority};
use crate::discover::context::SearchContext;
use crate::discover::tables::{Domain, scan};
use crate::error::Result;
use crate::game::{Batch, Setting};
use crate::parallel::PerThread;
use crate::rule::{Judge, Mark, Rule, Statement};

/// Lets each thread `judge` batches with a helper of its own, and puts their errata together.
pub fn collect_errata<T: Send>(
    domain: &Domain,
    settings: &[Setting],
    context: &SearchContext,
    start: impl Fn() -> (T, Errata) + Sync,
    judge: impl Fn(&Batch, &mut T, &mut Errata) -> Result<()> + Sync,
) -> Result<Errata> {
    let states = PerThread::default();
    scan(domain, settings, context, &|batch| {
        states.with(&start, |(helper, errata)| judge(batch, helper, errata))
    })?;
    let mut whole = start().1;
    states.into_values().for_each(|(_, part)| whole.merge(part));
    Ok(whole)
}

/// Judges every position of the domain on these boards. Where the depth is sought, a line that
/// leaves out a depth that exists is wrong.
pub fn check(
    domain: &Domain,
    settings: &[Setting],
    rule: &Rule,
    context: &SearchContext,
) -> Result<Errata> {
    let is_silent = |line: usize| {
        context.solver.depth
            && matches!(rule.lines[line].says, Statement::Outcome { depth: None, .. })
    };
    let start = || (Judge::new(rule), Errata::new(rule.lines.len()));
    collect_errata(domain, settings, context, start, |batch, judge, errata| {
        let least = least_priority(batch);
        for (lane, mark) in judge.marks(batch)?.iter().map(|&mark| Mark(mark)).enumerate() {
            errata.positions += u64::from(mark.is_position());
            let Some((line, _)) = mark.claim() else { continue };
            errata.claimed += 1;
            let is_wrong = mark.is_wrong() || is_silent(line) && batch.value(lane).depth.is_some();
            if is_wrong || errata.has_room(line, least) {
                errata.note((batch, least), lane, line, is_wrong);
            }
        }
        Ok(())
    })
}
