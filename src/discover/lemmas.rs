//! What is offered when no whole rule was found.

use super::check::check;
use super::effort::Effort;
use super::report::Lesson;
use super::search::Search;
use super::sketch::{Line, Sketch};
use super::standing::{self, Wrong};
use super::{boards, sample};
use crate::error::Result;
use crate::rule::Rule;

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
    for wrong in &search.unlearned {
        lines = without_claim(search, lines, wrong)?;
    }
    while !lines.is_empty() {
        let rule = search.ground.rule(&[], &as_sketch(&lines))?;
        // The prover has seen further than the tables, and may know more against these lines.
        let brief = effort.sparing(effort.time_left() * 3 / 4);
        if !search.unlearned.is_empty()
            && let Err(wrong) = standing::of(&rule, None, search.ground, &brief)?
        {
            lines = without_claim(search, lines, &wrong)?;
            continue;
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

/// The lines that say nothing of the positions that are in doubt.
fn without_claim(search: &Search, lines: Vec<Line>, wrong: &Wrong) -> Result<Vec<Line>> {
    let mut silent = Vec::new();
    for line in lines {
        let rule = search.ground.rule(&[], &as_sketch(std::slice::from_ref(&line)))?;
        // So far out, a line may overflow, which is no reason to trust it.
        let is_silent = |position| matches!(rule.claim(&wrong.arena, position, false), Ok(None));
        silent.extend(wrong.positions.iter().all(is_silent).then_some(line));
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
