//! What is offered when no whole rule was found.

use super::refinement::Cegis;
use crate::discover::context::SearchContext;
use crate::discover::language::{DecisionClause, DecisionList};
use crate::discover::tables::{Checked, Counterexamples, SolvedTable};
use crate::discover::verifier::{ProofAttempt, Suspects, check, try_to_prove};
use crate::error::Result;
use crate::rule::Rule;

/// A rule that claims some positions, and holds on every table.
#[derive(Debug, Clone)]
pub struct Lemmas {
    pub rule: Rule,
    pub checked: Checked,
    /// How many of the positions checked it speaks of.
    pub claimed: u64,
}

enum LemmaCheck {
    Holds(Lemmas),
    RefutedBy(Vec<Counterexamples>),
}

/// A rule for a `part` of the domain, if there is one, and otherwise lines of the failed search.
pub fn best_lemmas(
    search: &mut Cegis,
    part: Option<Rule>,
    context: &SearchContext,
) -> Result<Option<Lemmas>> {
    let teacher = &*search.problem.teacher;
    let fresh = teacher.fresh(&search.verifier.fitted, 0, context)?;
    search.verifier.add_tables(fresh);
    if let Some(rule) = part {
        return Ok(match on_tables(search, rule, context)? {
            LemmaCheck::Holds(lemmas) if lemmas.claimed > 0 => Some(lemmas),
            _ => None,
        });
    }
    (context.progress)("looking for lemmas");
    let mut clauses: Vec<DecisionClause> =
        search.learner.pure_clauses(&context.sparing(context.time_left() / 2))?;
    clauses.sort_by_key(|clause| {
        search.learner.labels().iter().position(|label| *label == clause.label)
    });
    for wrong in &search.unlearned {
        clauses = without_claim(search, clauses, wrong);
    }
    while !clauses.is_empty() {
        let Some(rule) = search.problem.rule(&[], &as_list(&clauses)) else { break };
        let count = clauses.len();
        // The prover has seen further than the tables, and may know more against these lines.
        let brief = context.sparing(context.time_left() * 3 / 4);
        if !search.unlearned.is_empty()
            && let ProofAttempt::Falls(wrong) = try_to_prove(&rule, search.problem, &brief)?
        {
            clauses = without_claim(search, clauses, &wrong);
            if clauses.len() == count {
                break;
            }
            continue;
        }
        let counterexamples = match on_tables(search, rule, context)? {
            LemmaCheck::Holds(lemmas) => return Ok((lemmas.claimed > 0).then_some(lemmas)),
            LemmaCheck::RefutedBy(counterexamples) => counterexamples,
        };
        let misses = teacher.examples_at(&counterexamples, &search.problem.formulas, context);
        let Some(misses) = context.within_limits(misses)? else { break };
        clauses.retain(|clause| !misses.refute(&as_list(std::slice::from_ref(clause))));
        if clauses.len() == count {
            break;
        }
    }
    Ok(None)
}

fn as_list(clauses: &[DecisionClause]) -> DecisionList {
    DecisionList { clauses: clauses.to_vec(), default: None }
}

/// The lines that say nothing of the positions that are in doubt.
fn without_claim(
    search: &Cegis,
    mut clauses: Vec<DecisionClause>,
    wrong: &Suspects,
) -> Vec<DecisionClause> {
    clauses.retain(|clause| {
        search.problem.rule(&[], &as_list(std::slice::from_ref(clause))).is_some_and(|rule| {
            // So far out, a line may overflow, which is no reason to trust it.
            let is_silent =
                |position| matches!(rule.claim(&wrong.arena, position, false), Ok(None));
            wrong.positions.iter().all(is_silent)
        })
    });
    clauses
}

/// Takes the rule through as many whole tables as the time allows, or up to some that refute it.
fn on_tables(search: &Cegis, rule: Rule, context: &SearchContext) -> Result<LemmaCheck> {
    let teacher = &*search.problem.teacher;
    let known = &search.verifier.fitted;
    let far = teacher.far(known, &context.sparing(context.time_left() / 2))?;
    let mut lemmas = Lemmas { rule, checked: Checked::default(), claimed: 0 };
    for tables in SolvedTable::stages(known).into_iter().chain(far.iter().map(Vec::as_slice)) {
        let Some(tally) = context.within_limits(check(teacher, tables, &lemmas.rule, context))?
        else {
            break;
        };
        if !tally.holds() {
            return Ok(LemmaCheck::RefutedBy(tally.counterexamples(tables)));
        }
        let checked = &mut lemmas.checked;
        let is_known = tables.first().is_some_and(|table| known.contains(table));
        if is_known { &mut checked.fitted } else { &mut checked.unseen }.extend_from_slice(tables);
        checked.positions += tally.positions;
        lemmas.claimed += tally.claimed;
    }
    Ok(LemmaCheck::Holds(lemmas))
}
