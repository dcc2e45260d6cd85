//! A rule that was found for the first few values of the open parameters, put to all the others.

use super::context::SearchContext;
use super::finding::RuleFinding;
use super::problem::SynthesisProblem;
use super::tables::{Checked, Domain, Teacher, Windows};
use super::verifier::{ProofAttempt, ProofStatus, check, try_to_prove_open};
use crate::error::Result;
use crate::rule::Rule;

/// The finding as it stands for every value: proved with the parameters open, or else checked on
/// larger values than it was fitted to. `None` if either refutes it.
pub fn for_every_value(
    finding: RuleFinding,
    problem: &SynthesisProblem,
    context: &SearchContext,
) -> Result<Option<RuleFinding>> {
    let domain = problem.domain();
    let why = match finding.why_unproved.clone() {
        Some(why) => why,
        None => {
            let brief = context.sparing(context.time_left() / 2);
            match try_to_prove_open(&finding.rule, problem, &brief)? {
                ProofAttempt::Stands(ProofStatus::Proved) => return Ok(Some(finding)),
                ProofAttempt::Stands(ProofStatus::Unproved { why, .. }) => {
                    format!("it is proved only for {}. Beyond that, {why}", domain.open_values())
                }
                ProofAttempt::Falls(_) => return Ok(None),
            }
        }
    };
    let finding = match context.within_limits(check_wider(&finding.rule, domain, context))? {
        Some(WiderCheck::Refutes) => return Ok(None),
        Some(WiderCheck::Holds(wider)) => *wider,
        Some(WiderCheck::HasNoPositions) | None => {
            let shortfall = format!("it could not be checked past {}", domain.open_values());
            RuleFinding { shortfall: Some(shortfall), ..finding }
        }
    };
    Ok(Some(RuleFinding { why_unproved: Some(why), ..finding }))
}

enum WiderCheck {
    Holds(Box<RuleFinding>),
    Refutes,
    /// The tables have none with the larger values.
    HasNoPositions,
}

fn check_wider(rule: &Rule, fitted: &Domain, context: &SearchContext) -> Result<WiderCheck> {
    let teacher = Windows::new(fitted.widened(), context)?;
    let first = teacher.first(context)?;
    let far = teacher.far(&first, context)?;
    let tables = [first, far.concat()].concat();
    let tally = check(&teacher, &tables, rule, context)?;
    if !tally.holds() {
        return Ok(WiderCheck::Refutes);
    }
    let (fitted, unseen): (Vec<_>, Vec<_>) =
        tables.into_iter().partition(|table| fitted.assignments.contains(&table.setting.params));
    if unseen.is_empty() {
        return Ok(WiderCheck::HasNoPositions);
    }
    let checked = Checked { positions: tally.positions, fitted, unseen };
    Ok(WiderCheck::Holds(RuleFinding::new(rule.clone(), &checked, &teacher, context).into()))
}
