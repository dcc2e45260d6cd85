//! The prover's parts against the evaluator, the game's own moves, and tables.

mod clashes;
mod integers;
mod lower_bounds;
mod open_remainders;
mod soundness;
mod translation;

use std::time::{Duration, Instant};

use super::{Procedures, Prover, SmtSolver};
use crate::testing;

/// z3, unless `CHIPLAB_TEST_SMT` names another solver.
fn prover(seconds: u64) -> Prover {
    let path = std::env::var_os("CHIPLAB_TEST_SMT").unwrap_or("z3".into());
    let deadline = Instant::now() + Duration::from_secs(seconds);
    Prover::new(
        Procedures::Both(SmtSolver::at(path.as_ref()).unwrap()),
        testing::solver(),
        deadline,
    )
}
