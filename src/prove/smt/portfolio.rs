//! A sequential portfolio of z3's tactics. Each is quick on some queries that another never
//! finishes, so they take turns, for slices of time that double.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::script::{Script, ScriptKind};
use crate::deadline::Deadline;
use crate::error::Result;
use crate::process::{Finished, Termination};

/// Options for z3.
pub type Tactic = &'static [&'static str];

/// Without quantifiers, this beats z3's default tactic.
const SMT: Tactic = &["tactic.default_tactic=smt"];
const FOR_QUANTIFIED: [Tactic; 2] = [SMT, &["tactic.default_tactic=qsat"]];
const FOR_FLATTENED: [Tactic; 2] = [&["tactic.default_tactic=smt", "smt.arith.solver=2"], SMT];
const FIRST_SLICE: Duration = Duration::from_millis(400);
/// For each unit of the query's weight.
const FIRST_FLATTENED_SLICE: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Default)]
pub struct Portfolio {
    /// Which of [`FOR_QUANTIFIED`] answered the last quantified query. The next is often much like it.
    last_tactic: Arc<AtomicUsize>,
}

impl Portfolio {
    /// Calls `run` with one tactic after another, until one answers or none is left.
    pub fn race(
        &self,
        script: &Script,
        deadline: Deadline,
        run: impl Fn(Tactic, Duration) -> Result<Finished>,
    ) -> Result<Finished> {
        let tactics: &[Tactic] = match script.kind {
            ScriptKind::Plain => &[SMT],
            ScriptKind::Flattened => &FOR_FLATTENED,
            ScriptKind::Quantified => &FOR_QUANTIFIED,
        };
        let is_quantified = script.kind == ScriptKind::Quantified;
        let mut index = if is_quantified { self.last_tactic.load(Ordering::Relaxed) } else { 0 };
        let mut slice = match script.kind {
            ScriptKind::Flattened => FIRST_FLATTENED_SLICE * script.weight(),
            _ => FIRST_SLICE,
        };
        let others = (0..tactics.len()).filter(|&other| other != index);
        let mut waiting: VecDeque<_> = others.map(|other| (other, slice)).collect();
        loop {
            let left = deadline.remaining();
            let is_last = waiting.is_empty() || slice >= left;
            let finished = run(tactics[index], if is_last { left } else { slice })?;
            let is_answer = ["sat", "unsat"].iter().any(|word| finished.output.starts_with(word));
            if is_quantified && is_answer {
                self.last_tactic.store(index, Ordering::Relaxed);
            }
            let is_paused = finished.ending == Termination::TimedOut && !is_last;
            if is_paused {
                waiting.push_back((index, 2 * slice));
            }
            let goes_on = is_paused || finished.output.starts_with("unknown");
            match waiting.pop_front() {
                Some(next) if goes_on => (index, slice) = next,
                _ => return Ok(finished),
            }
        }
    }
}
