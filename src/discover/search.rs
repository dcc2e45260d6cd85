//! The search for one goal: the whole domain at once, then case by case, and then with the support
//! of a stronger rule.

use std::time::Duration;

use super::cegis::{CaseSplit, Cegis, Lemmas, ProofTime, SearchScope, Synthesis, best_lemmas};
use super::context::{SearchContext, Sought, StopReason};
use super::finding::RuleFinding;
use super::open_params::for_every_value;
use super::problem::{RULE_NAME, SynthesisProblem};
use super::tables::{Domain, GivenRows};
use super::verifier::{FoundRule, ProofAttempt, ProofStatus, try_to_prove};
use crate::error::Result;
use crate::rule::Rule;

const LEMMA_HEADING: &str =
    "\n# The proof leans on this stronger rule, which claims nothing here.\nlemma\n";
/// One part in this many of the time is kept for the larger values of the open parameters.
const OPEN_TIME_SHARE: u32 = 3;

pub enum Attempt {
    Found(RuleFinding),
    /// With any lemmas.
    Failed(Option<RuleFinding>, StopReason),
    /// No table that is small enough to solve has a position of the domain whose value is known.
    NoPositions,
}

pub struct GoalSearch<'a> {
    pub domain: &'a Domain,
    pub given: Option<&'a GivenRows>,
}

impl GoalSearch<'_> {
    pub fn whole(&self, context: &SearchContext) -> Result<Attempt> {
        self.run(context, None, ProofTime::All)
    }

    /// The same, with some time kept `for_lemmas` in case no rule is found.
    pub fn or_lemmas(
        &self,
        for_lemmas: Duration,
        proof_time: ProofTime,
        context: &SearchContext,
    ) -> Result<Attempt> {
        self.run(&context.sparing(for_lemmas), Some(context), proof_time)
    }

    /// Where larger values of an open parameter refute the rule, it starts again with more of them.
    fn run(
        &self,
        context: &SearchContext,
        for_lemmas: Option<&SearchContext>,
        proof_time: ProofTime,
    ) -> Result<Attempt> {
        let mut domain = self.domain.clone();
        while !domain.is_too_wide() {
            let Some(problem) =
                context.within_limits(SynthesisProblem::new(&domain, self.given, context))?
            else {
                break;
            };
            if domain.open.is_empty() {
                return Self::on_problem(&problem, context, for_lemmas, proof_time);
            }
            let brief = context.sparing(context.time_left() / OPEN_TIME_SHARE);
            match Self::on_problem(&problem, &brief, for_lemmas, proof_time)? {
                Attempt::Found(finding) => match for_every_value(finding, &problem, context)? {
                    Some(finding) => return Ok(Attempt::Found(finding)),
                    None => domain = domain.widened(),
                },
                failure => return Ok(failure),
            }
        }
        Ok(Attempt::Failed(None, context.stop_reason()))
    }

    fn on_problem(
        problem: &SynthesisProblem,
        context: &SearchContext,
        for_lemmas: Option<&SearchContext>,
        proof_time: ProofTime,
    ) -> Result<Attempt> {
        let spare = for_lemmas.unwrap_or(context);
        let Some((mut search, synthesis)) = synthesise(problem, context, spare, proof_time)? else {
            return Ok(match context.stop_reason() {
                StopReason::Exhausted => Attempt::NoPositions,
                reason => Attempt::Failed(None, reason),
            });
        };
        let (part, reason) = match synthesis {
            Synthesis::Whole(found) => {
                drop(search);
                let found = match proof_time {
                    ProofTime::All => with_support(found, problem, context)?,
                    ProofTime::Half => Some(found),
                };
                let Some(FoundRule { rule, checked, status }) = found else {
                    return Ok(Attempt::Failed(None, StopReason::Exhausted));
                };
                let finding = RuleFinding::new(rule, &checked, &*problem.teacher, context);
                return Ok(Attempt::Found(match status {
                    ProofStatus::Proved => RuleFinding { shortfall: None, ..finding },
                    ProofStatus::Unproved { why, .. } => {
                        RuleFinding { why_unproved: Some(why), ..finding }
                    }
                }));
            }
            Synthesis::Part(rule, reason) => (Some(rule), reason),
            Synthesis::Nothing(reason) => (None, reason),
        };
        let lemmas = for_lemmas
            .map(|it| it.within_limits(best_lemmas(&mut search, part, it)))
            .transpose()?;
        let finding = |Lemmas { rule, checked, claimed }| RuleFinding {
            claimed,
            ..RuleFinding::new(rule, &checked, &*problem.teacher, spare)
        };
        Ok(Attempt::Failed(lemmas.flatten().flatten().map(finding), reason))
    }
}

/// Tries the whole domain at once, and then case by case. `None` if the search cannot start.
fn synthesise<'p>(
    problem: &'p SynthesisProblem,
    context: &SearchContext,
    spare: &SearchContext,
    proof_time: ProofTime,
) -> Result<Option<(Cegis<'p>, Synthesis)>> {
    let Some(split) = context.within_limits(CaseSplit::of(problem, context))? else {
        return Ok(None);
    };
    let scope = if split.is_some() { SearchScope::FirstTry } else { SearchScope::Whole };
    let Some(mut search) = context.within_limits(Cegis::new(problem, scope, context))?.flatten()
    else {
        return Ok(None);
    };
    let synthesis = match (search.run(context, proof_time)?, split) {
        (Some(synthesised), _) => Synthesis::Whole(synthesised.found),
        (None, Some(split)) => split.run(problem, context, spare)?,
        (None, None) => Synthesis::Nothing(context.stop_reason()),
    };
    Ok(Some((search, synthesis)))
}

/// Strengthening. An induction cannot close if play leaves the domain, or if it lacks a rank. A
/// proved rule for every position, or one with the depth, may then carry the proof, and is printed
/// as the rule's lemma. `None` if it refutes the rule instead.
fn with_support(
    found: FoundRule,
    own: &SynthesisProblem,
    context: &SearchContext,
) -> Result<Option<FoundRule>> {
    if !matches!(found.status, ProofStatus::Unproved { is_open: true, .. }) {
        return Ok(Some(found));
    }
    // The rule is in hand, so only a part of the time goes on a second way to prove it.
    let context = &context.sparing(context.time_left() / 2);
    let domain = own.domain();
    let wider = domain.closed_for_proof();
    let may_need_depth = context.goal() == Sought::Outcome && domain.game.has_depth();
    let goals = [wider.as_ref().map(|_| context.goal()), may_need_depth.then_some(Sought::Depth)];
    for goal in goals.into_iter().flatten() {
        // The game may have a fault at positions that nobody asked about, which only rules out a proof.
        let Ok(Some(support)) =
            proved_rule(wider.as_ref().unwrap_or(domain), &context.with_goal(goal))
        else {
            continue;
        };
        // What fits the positions that play reaches may be false at the others.
        let replaces = domain.game.start.is_some()
            && domain.selection.filter.is_none()
            && goal == context.goal();
        let text = if replaces {
            support.text
        } else {
            format!("{}{LEMMA_HEADING}{}", found.rule.text, support.text)
        };
        let Ok(rule) = Rule::parse(&domain.game, RULE_NAME, &text) else { continue };
        match try_to_prove(&rule, own, context)? {
            ProofAttempt::Stands(status @ ProofStatus::Proved) => {
                return Ok(Some(FoundRule { rule, status, ..found }));
            }
            ProofAttempt::Stands(ProofStatus::Unproved { .. }) => (),
            ProofAttempt::Falls(_) => return Ok(None),
        }
    }
    Ok(Some(found))
}

fn proved_rule(domain: &Domain, context: &SearchContext) -> Result<Option<Rule>> {
    let problem = SynthesisProblem::new(domain, None, context)?;
    Ok(match synthesise(&problem, context, context, ProofTime::All)? {
        Some((_, Synthesis::Whole(FoundRule { rule, status: ProofStatus::Proved, .. }))) => {
            Some(rule)
        }
        _ => None,
    })
}
