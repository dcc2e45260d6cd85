//! What is offered when no whole rule was found.

use super::check::check;
use super::effort::Effort;
use super::report::Lesson;
use super::search::Search;
use super::sketch::{Line, Sketch};
use super::standing::{self, Standing};
use super::{boards, sample};
use crate::error::Result;
use crate::rule::Rule;
use crate::verify::Counterexample;

/// A rule that claims some positions, and holds on every table.
#[derive(Debug, Clone)]
pub struct Lemmas {
    pub rule: Rule,
    pub boards: usize,
    pub positions: u64,
    pub claimed: u64,
}

/// A rule for a `part` of the domain, if there is one, and otherwise lines of the failed search.
pub(super) fn best(
    search: &mut Search,
    part: Option<Rule>,
    effort: &Effort,
) -> Result<Option<Lemmas>> {
    let fresh = boards::fresh_boards(&search.ground.domain, &search.examiner.fitted, 0, effort);
    search.examiner.add_boards(fresh);
    if let Some(rule) = part {
        return Ok(on_tables(search, rule, effort)?.ok().filter(|lemmas| lemmas.claimed > 0));
    }
    (effort.progress)("looking for lemmas");
    let mut lines: Vec<Line> = search.learner.lemmas(&effort.sparing(effort.time_left() / 2));
    lines.sort_by_key(|line| search.learner.labels().iter().position(|label| *label == line.label));
    while !lines.is_empty() {
        let rule = search.ground.rule(&[], &as_sketch(&lines))?;
        // The prover has seen further than the tables, so these lines may be the ones that it refuted.
        if search.needs_proof {
            let brief = effort.sparing(effort.time_left() * 3 / 4);
            match standing::of(&rule, None, search.ground, &brief)? {
                Err(wrong) => {
                    lines = without_claim(search, lines, &wrong)?;
                    continue;
                }
                Ok(Standing::Unproved { .. }) if brief.time_left().is_zero() => break,
                Ok(_) => (),
            }
        }
        let lessons = match on_tables(search, rule, effort)? {
            Ok(lemmas) => return Ok((lemmas.claimed > 0).then_some(lemmas)),
            Err(lessons) => lessons,
        };
        let misses =
            sample::of_lessons(&search.ground.domain, &lessons, &search.ground.formulas, effort);
        let Some(misses) = effort.unless_late(misses)? else { break };
        lines.retain(|line| !misses.refute(&as_sketch(std::slice::from_ref(line))));
    }
    Ok(None)
}

fn as_sketch(lines: &[Line]) -> Sketch {
    Sketch { lines: lines.to_vec(), otherwise: None }
}

/// The lines that say nothing of the counterexample's position.
fn without_claim(search: &Search, lines: Vec<Line>, wrong: &Counterexample) -> Result<Vec<Line>> {
    let mut silent = Vec::new();
    for line in lines {
        let rule = search.ground.rule(&[], &as_sketch(std::slice::from_ref(&line)))?;
        silent.extend(rule.claim(&wrong.arena, &wrong.position, false)?.is_none().then_some(line));
    }
    Ok(silent)
}

/// Takes the rule through as many whole tables as the time allows, or up to some that refute it.
fn on_tables(search: &Search, rule: Rule, effort: &Effort) -> Result<Result<Lemmas, Vec<Lesson>>> {
    let domain = &search.ground.domain;
    let mut lemmas = Lemmas { rule, boards: 0, positions: 0, claimed: 0 };
    for boards in boards::stages(domain, &search.examiner.fitted) {
        let Some(report) = effort.unless_late(check(domain, boards, &lemmas.rule, effort))? else {
            break;
        };
        if !report.holds() {
            return Ok(Err(report.lessons(boards)));
        }
        lemmas.boards += boards.len();
        lemmas.positions += report.positions;
        lemmas.claimed += report.claimed;
    }
    Ok(Ok(lemmas))
}
