//! What is offered when no whole rule was found.

use super::Cegis;
use crate::discover::context::SearchContext;
use crate::discover::language::{DecisionClause, DecisionList};
use crate::discover::tables::{Counterexamples, far_boards, sample, settings};
use crate::discover::verifier::{ProofAttempt, Suspects, check, try_to_prove};
use crate::error::Result;
use crate::position::Size;
use crate::rule::Rule;

/// A rule that claims some positions, and holds on every table.
#[derive(Debug, Clone)]
pub struct Lemmas {
    pub rule: Rule,
    pub settings: usize,
    pub positions: u64,
    pub claimed: u64,
    /// As in [`Checked`](crate::discover::Checked).
    pub short_of: Option<Size>,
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
    let fresh =
        settings::fresh_boards(&search.problem.domain, &search.verifier.fitted, 0, context)?;
    search.verifier.add_boards(fresh);
    if let Some(rule) = part {
        return Ok(match on_tables(search, rule, context)? {
            LemmaCheck::Holds(lemmas) if lemmas.claimed > 0 => Some(lemmas),
            _ => None,
        });
    }
    (context.progress)("looking for lemmas");
    let mut clauses: Vec<DecisionClause> =
        search.learner.lemmas(&context.sparing(context.time_left() / 2))?;
    clauses.sort_by_key(|clause| {
        search.learner.labels().iter().position(|label| *label == clause.label)
    });
    for wrong in &search.unlearned {
        clauses = without_claim(search, clauses, wrong)?;
    }
    while !clauses.is_empty() {
        let rule = search.problem.rule(&[], &as_list(&clauses))?;
        // The prover has seen further than the tables, and may know more against these lines.
        let brief = context.sparing(context.time_left() * 3 / 4);
        if !search.unlearned.is_empty()
            && let ProofAttempt::Falls(wrong) = try_to_prove(&rule, None, search.problem, &brief)?
        {
            clauses = without_claim(search, clauses, &wrong)?;
            continue;
        }
        let counterexamples = match on_tables(search, rule, context)? {
            LemmaCheck::Holds(lemmas) => return Ok((lemmas.claimed > 0).then_some(lemmas)),
            LemmaCheck::RefutedBy(counterexamples) => counterexamples,
        };
        let misses = sample::of_counterexamples(
            &search.problem.domain,
            &counterexamples,
            &search.problem.formulas,
            context,
        );
        let Some(misses) = context.within_limits(misses)? else { break };
        clauses.retain(|clause| !misses.refute(&as_list(std::slice::from_ref(clause))));
    }
    Ok(None)
}

fn as_list(clauses: &[DecisionClause]) -> DecisionList {
    DecisionList { clauses: clauses.to_vec(), default: None }
}

/// The lines that say nothing of the positions that are in doubt.
fn without_claim(
    search: &Cegis,
    clauses: Vec<DecisionClause>,
    wrong: &Suspects,
) -> Result<Vec<DecisionClause>> {
    let mut silent = Vec::new();
    for clause in clauses {
        let rule = search.problem.rule(&[], &as_list(std::slice::from_ref(&clause)))?;
        // So far out, a line may overflow, which is no reason to trust it.
        let is_silent = |position| matches!(rule.claim(&wrong.arena, position, false), Ok(None));
        silent.extend(wrong.positions.iter().all(is_silent).then_some(clause));
    }
    Ok(silent)
}

/// Takes the rule through as many whole tables as the time allows, or up to some that refute it.
fn on_tables(search: &Cegis, rule: Rule, context: &SearchContext) -> Result<LemmaCheck> {
    let domain = &search.problem.domain;
    let far = far_boards(domain, &search.verifier.fitted, context);
    let mut stages = settings::stages(domain, &search.verifier.fitted);
    stages.extend(far.iter().map(|far| &far.solvable[..]));
    let mut lemmas = Lemmas { rule, settings: 0, positions: 0, claimed: 0, short_of: None };
    let mut passed = Vec::new();
    for settings in stages {
        let Some(errata) = context.within_limits(check(domain, settings, &lemmas.rule, context))?
        else {
            break;
        };
        if !errata.holds() {
            return Ok(LemmaCheck::RefutedBy(errata.counterexamples(settings)));
        }
        passed.extend_from_slice(settings);
        lemmas.positions += errata.positions;
        lemmas.claimed += errata.claimed;
    }
    lemmas.settings = passed.len();
    lemmas.short_of = far_boards(domain, &passed, context).first().map(|far| far.needed.size);
    Ok(LemmaCheck::Holds(lemmas))
}
