//! A rule against whole tables.

use crate::discover::context::{SearchContext, Sought};
use crate::discover::tables::{CheckTally, SolvedTable, Teacher, collect_tally, least_priority};
use crate::error::Result;
use crate::rule::{Judge, Mark, Rule, Statement};

/// Judges every position of these tables. Where the depth is sought, a line that leaves out a depth
/// that exists is wrong. So is a rule that has no value somewhere.
pub fn check(
    teacher: &dyn Teacher,
    tables: &[SolvedTable],
    rule: &Rule,
    context: &SearchContext,
) -> Result<CheckTally> {
    let is_silent = |line: usize| {
        context.goal() == Sought::Depth
            && matches!(rule.lines[line].says, Statement::Outcome { depth: None, .. })
    };
    let start = || (Judge::new(rule), CheckTally::new(rule.lines.len()));
    collect_tally(teacher, tables, context, start, |batch, judge, tally| {
        let least = least_priority(batch);
        let Ok(marks) = judge.marks(batch) else {
            tally.wrong += 1;
            return Ok(());
        };
        for (lane, mark) in marks.iter().map(|&mark| Mark(mark)).enumerate() {
            tally.positions += u64::from(mark.is_position());
            let Some((line, _)) = mark.claim() else { continue };
            tally.claimed += 1;
            let is_wrong = mark.is_wrong() || is_silent(line) && batch.value(lane).depth.is_some();
            if is_wrong || tally.has_room(line, least) {
                tally.note((batch, least), lane, line, is_wrong);
            }
        }
        Ok(())
    })
}
