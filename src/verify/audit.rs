//! Checks a table against a fresh solve.

use super::{Answer, Check, Counterexample, Findings, Mismatches};
use crate::error::Result;
use crate::solve::{Shelf, Solver};
use crate::table::{Batch, Needs};

impl Check<'_> {
    /// The solver makes the claims here, and the table's values count as the actual ones.
    pub fn solver(
        &self,
        solver: Solver,
        mut mismatches: Option<&mut Mismatches>,
    ) -> Result<Findings> {
        let is_impartial = self.source.game().why_not_impartial().is_none();
        let (mut found, mut shelf) = (Findings::default(), None);
        let mut visit = |batch: &Batch| {
            let batch = &Batch { grundy: batch.grundy.filter(|_| is_impartial), ..*batch };
            let solver = Solver { depth: true, grundy: batch.grundy.is_some(), ..solver };
            let solution = shelf.get_or_insert_with(|| Shelf::new(solver)).solution(batch.arena)?;
            found.compared_depths |= batch.has_a_depth();
            found.compared_grundy |= batch.grundy.is_some();
            for lane in batch.present() {
                let (position, actual) = (batch.position(lane), Answer::in_lane(batch, lane));
                let mut claimed = Answer::from(solution.legal_value(&position));
                claimed.depth = claimed.depth.filter(|_| batch.depths.is_some());
                claimed.grundy = solution.grundy(&position).map(i64::from);
                found.checked[batch.turn as usize] += 1;
                found.confusion[claimed.outcome as usize][actual.outcome as usize] += 1;
                if claimed == actual {
                    continue;
                }
                found.wrong_details += u64::from(claimed.outcome == actual.outcome);
                if let Some(mismatches) = &mut mismatches {
                    mismatches.push(batch.arena, &position, Some(claimed), actual, None)?;
                }
                if found.would_keep(batch.arena, &position) {
                    let (arena, claimed, actual) =
                        (batch.arena.clone(), Some(claimed), Some(actual));
                    found.offer(Counterexample { arena, position, claimed, actual, line: None });
                }
            }
            Ok(())
        };
        let coverage = self.source.scan_in_order(
            self.selection,
            Needs::default(),
            self.progress,
            &mut visit,
        )?;
        Ok(Findings { coverage, ..found })
    }
}
