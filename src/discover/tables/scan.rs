//! Passes over whole tables.

use std::sync::Mutex;

use super::domain::Domain;
use crate::discover::context::SearchContext;
use crate::error::Result;
use crate::game::{Batch, Setting, Winner};
use crate::parallel::lock;
use crate::position::{Outcome, Side};
use crate::solve::Settings;
use crate::table::{Needs, Source};

/// Shows `visit` every position of the domain on these boards.
pub fn scan(
    domain: &Domain,
    settings: &[Setting],
    context: &SearchContext,
    visit: &(dyn Fn(&Batch) -> Result<()> + Sync),
) -> Result<()> {
    let game = domain.game.clone();
    let solver = context.solver;
    let source = Source::Solve(Settings { game, settings: settings.to_vec(), solver });
    let in_time = |batch: &Batch| context.check_time().and_then(|()| visit(batch));
    let needs = Needs { depth: solver.depth, grundy: false };
    source.scan(&domain.selection_on(settings), needs, &|_| (), &in_time).map(drop)
}

/// The ways to name a winner, the commonest first. `Next` and `Previous` come in only for both
/// turns, and stand alone where the two players are alike.
pub fn winners(
    domain: &Domain,
    settings: &[Setting],
    context: &SearchContext,
) -> Result<Vec<Winner>> {
    // By turn and outcome. Whole tables are counted, because the examples favour exceptions.
    let counts = Mutex::new([[0u64; 3]; 2]);
    let some: Vec<Setting> = settings.iter().rev().step_by(4).cloned().collect();
    scan(domain, &some, context, &|batch| {
        let count = |outcome| batch.outcomes.iter().filter(|&&own| own == outcome as i32).count();
        let more = Outcome::ALL.map(count);
        lock(&counts)[batch.turn as usize]
            .iter_mut()
            .zip(more)
            .for_each(|(count, more)| *count += more as u64);
        Ok(())
    })?;
    let counts = *lock(&counts);
    let mut winners = Outcome::ALL.map(Winner::Fixed).to_vec();
    if domain.selection.turn.is_none() {
        let [[alice_first, bob_second, _], [alice_second, bob_first, _]] = counts;
        if (alice_first, bob_second) == (bob_first, alice_second) {
            winners.drain(..2);
        }
        winners.extend([Winner::Next, Winner::Previous]);
    }
    let count = |winner: Winner| -> u64 {
        Side::BOTH
            .into_iter()
            .map(|turn| counts[turn as usize][winner.outcome(turn) as usize])
            .sum()
    };
    winners.sort_by_key(|&winner| std::cmp::Reverse(count(winner)));
    Ok(winners)
}
