//! Case splitting. Narrow boards play by rules of their own, and a rule for all of them at once is
//! a tangle. So the broad boards are settled first, and then each narrow size by itself. Play never
//! changes the size, so each case has a proof of its own.

use super::refinement::{Cegis, Synthesised};
use super::scope::{ProofTime, SearchScope};
use crate::discover::context::{SearchContext, StopReason};
use crate::discover::language::conjunction;
use crate::discover::problem::SynthesisProblem;
use crate::discover::verifier::{FoundRule, ProofAttempt, ProofStatus, Verifier, try_to_prove};
use crate::error::Result;
use crate::formula::Formula;
use crate::parallel::each;
use crate::rule::Rule;

/// The narrow cases go side by side if each one's learner then has this many bytes.
const AMPLE_MEMORY: usize = 96 << 20;

pub struct CaseSplit {
    broad: SynthesisProblem,
    narrow: Vec<SynthesisProblem>,
    /// Whether every size is in some case. One that `--where` seems to rule out is in none.
    is_complete: bool,
}

pub enum Synthesis {
    Whole(FoundRule),
    /// A rule for the cases that were settled.
    Part(Rule, StopReason),
    Nothing(StopReason),
}

impl CaseSplit {
    /// `None` if the domain does not have both kinds of board, or broad ones are too hard to solve.
    pub fn of(problem: &SynthesisProblem, context: &SearchContext) -> Result<Option<CaseSplit>> {
        let Some(cases) = &problem.cases else { return Ok(None) };
        let mut narrow = Vec::new();
        for case in &cases.narrow {
            narrow.extend(problem.for_case(case.clone(), context)?);
        }
        let broad = problem.for_case(cases.broad.clone(), context)?.filter(|_| !narrow.is_empty());
        let is_complete = narrow.len() == cases.narrow.len();
        Ok(broad.map(|broad| CaseSplit { broad, narrow, is_complete }))
    }

    /// `problem` is the one that was split. A partial result is put together in the `spare` time.
    pub fn run(
        &self,
        problem: &SynthesisProblem,
        context: &SearchContext,
        spare: &SearchContext,
    ) -> Result<Synthesis> {
        let Some(Synthesised { list: general, found }) =
            run_case(&self.broad, SearchScope::Broad, context)?
        else {
            return Ok(Synthesis::Nothing(context.stop_reason()));
        };
        let sharing = context.shared_by(self.narrow.len());
        let side_by_side = sharing.learner_memory >= AMPLE_MEMORY;
        let own = if side_by_side { &sharing } else { context };
        let narrow = each(side_by_side, &self.narrow, |case| {
            run_case(case, SearchScope::Narrow(&general), own)
        })?;
        let FoundRule { mut checked, mut status, .. } = found;
        let mut cases = Vec::new();
        let mut gaps = Vec::new();
        let scope = problem.domain().game.board_scope();
        let mut is_complete = self.is_complete;
        for (case, settled) in self.narrow.iter().zip(narrow) {
            let Some(Synthesised { list, found }) = settled else {
                match context.within_limits(seems_empty(case, context))? {
                    Some(true) => is_complete = false,
                    _ => gaps.extend(case.case.as_ref().map(|it| it.negated().printed(&scope))),
                }
                continue;
            };
            checked.add(&found.checked);
            status = if matches!(status, ProofStatus::Proved) { found.status } else { status };
            cases.extend(case.in_case(list));
        }
        if let Some(settled) = conjunction(gaps) {
            let part = spare.within_limits(problem.for_case(settled, spare))?.flatten();
            return Ok(match part.and_then(|part| part.confined().rule(&cases, &general)) {
                Some(rule) => Synthesis::Part(rule, context.stop_reason()),
                None => Synthesis::Nothing(context.stop_reason()),
            });
        }
        // Together the cases may be past the limits on a rule.
        let Some(rule) = problem.rule(&cases, &general) else {
            return Ok(Synthesis::Nothing(context.stop_reason()));
        };
        // Each case was proved with the very lines that can speak in it here.
        if matches!(status, ProofStatus::Proved) && !is_complete {
            match try_to_prove(&rule, problem, context)? {
                ProofAttempt::Stands(whole) => status = whole,
                ProofAttempt::Falls(_) => return Ok(Synthesis::Nothing(context.stop_reason())),
            }
        }
        Ok(Synthesis::Whole(FoundRule { rule, checked, status }))
    }
}

/// Walls can fill a narrow board.
fn seems_empty(case: &SynthesisProblem, context: &SearchContext) -> Result<bool> {
    Verifier::new(case, context).map(|(_, examples)| examples.len() == 0)
}

fn run_case(
    case: &SynthesisProblem,
    scope: SearchScope,
    context: &SearchContext,
) -> Result<Option<Synthesised>> {
    let condition = case.case.as_ref().map_or("", Formula::text);
    let progress = |doing: &str| (context.progress)(&format!("{condition}: {doing}"));
    let context = context.with_progress(&progress);
    let search = context.within_limits(Cegis::new(case, scope, &context))?.flatten();
    search.map_or(Ok(None), |mut search| search.run(&context, ProofTime::All))
}
