//! Checks a table against a fresh solve.

use super::{Assessment, Check, Counterexample, Findings, Mismatches};
use crate::error::Result;
use crate::game::Batch;
use crate::position::{Amount, Evaluation};
use crate::query::TableCache;
use crate::solve::Solver;
use crate::table::Needs;

impl Check<'_> {
    /// The solver makes the claims here, and the table's values count as the actual ones.
    pub fn solver(
        &self,
        solver: Solver,
        mut mismatches: Option<&mut Mismatches>,
    ) -> Result<Findings> {
        self.source.game().require_moves("--solver")?;
        let is_impartial = self.source.game().why_not_impartial().is_none();
        let mut found = Findings::default();
        let memory = self.source.beside_reading(solver.memory);
        let mut cache = TableCache::new(Solver { depth: true, memory, ..solver });
        let mut visit = |batch: &Batch| {
            let batch = &Batch { grundy: batch.grundy.filter(|_| is_impartial), ..*batch };
            found.compared_depths |= batch.has_a_depth();
            found.compared_grundy |= batch.grundy.is_some();
            found.compared_scores |= batch.scores.is_some();
            for lane in batch.present() {
                let position = batch.position(lane);
                let listed = batch.evaluation(lane);
                let solved = cache.evaluate(batch.arena, &position, batch.grundy.is_some())?;
                let Some([claimed, actual]) = comparable(batch, solved, listed) else {
                    found.unknown += 1;
                    continue;
                };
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
                    found.offer(Counterexample {
                        arena: batch.arena.clone(),
                        position,
                        claimed: Some(claimed),
                        actual: Some(actual),
                        line: None,
                    });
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

/// The solver's answer and the table's, in all that the table tells. `None` if either has a doubt,
/// unless they differ in what both know.
fn comparable(batch: &Batch, solved: Evaluation, listed: Evaluation) -> Option<[Assessment; 2]> {
    let mut pair = [solved, listed];
    let mut has_doubt = false;
    let mut is_shared = |is_told: bool, amounts: [Amount; 2]| {
        let is_in_doubt = is_told && amounts.contains(&Amount::InDoubt);
        has_doubt |= is_in_doubt;
        is_told && !is_in_doubt
    };
    let has_depth = is_shared(batch.depths.is_some(), pair.map(|it| it.depth));
    if !is_shared(batch.grundy.is_some(), pair.map(|it| it.grundy)) {
        pair.iter_mut().for_each(|it| it.grundy = Amount::None);
    }
    if !is_shared(batch.scores.is_some(), pair.map(|it| it.score)) {
        pair.iter_mut().for_each(|it| it.score = Amount::None);
    }
    let claimed = Assessment::known(&pair[0], has_depth)?;
    let actual = Assessment::known(&pair[1], has_depth)?;
    (!has_doubt || claimed != actual).then_some([claimed, actual])
}
