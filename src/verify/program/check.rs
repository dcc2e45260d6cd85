//! Differential testing of a contest program: on every small case, and then on large ones.

use std::collections::HashSet;
use std::sync::Arc;

use super::exam::{Exam, SmallSource};
use super::reduce::Reducer;
use super::tester::{QUESTION_BYTES, Tester};
use crate::contest::{
    self, Basis, Case, Extent, Problem, Sampler, SmallCases, SolvedCase, Space, Truth,
};
use crate::error::{Result, bail};
use crate::formula::Var;
use crate::game::{Arena, Batch};
use crate::position::{Amount, Evaluation, Outcome};
use crate::rule::Rule;
use crate::solve::Solver;
use crate::table::{Needs, Source};
use crate::verify::reproducer::Reproducer;
use crate::verify::{Check, Findings, Mismatches, Screening};

/// Large cases are sent so many at a time, and no more once one has shown a fault.
const LARGE_AT_A_TIME: u64 = 500;
/// From so many runs on, what was solved is dropped before them.
const MANY_RUNS: usize = 50;
/// The large cases at which the rule is screened, with the small tables of their settings.
const SCREENED: usize = 8;
/// Wider ones are slow, and are taken only if there is no other.
const WIDEST_SCREENED: usize = 64;

impl Check<'_> {
    pub fn program(&self, exam: &Exam, mismatches: Option<&mut Mismatches>) -> Result<Findings> {
        let problem = &*exam.program.problem;
        let memory = self.source.beside_reading(exam.solver.memory);
        let mut tester = Tester::new(&exam.program, memory, mismatches);
        if exam.small == SmallSource::Tables {
            self.ask_tables(exam, &mut tester)?;
            if exam.large.count == 0 || tester.found.mismatches() > 0 {
                return tester.finish();
            }
        }
        let space = &Space::new(problem, &exam.sweep)?;
        let rule = exam.large.rule.as_ref().filter(|_| exam.large.count > 0);
        let truth = &mut Truth::new(problem, rule, self.selection, exam.solver);
        let small = SmallCases::new(space, truth)?;
        let mut sampler = Sampler::new(space, truth, &small, exam.large.count, exam.large.seed);
        if small.questions.is_empty() {
            sampler.require_case()?;
        }
        if exam.small == SmallSource::Limits {
            lighten_for(small.questions.len(), problem, truth);
            ask_small(space, &small, &mut tester)?;
        }
        if tester.found.mismatches() > 0 || small.is_everything && exam.small == SmallSource::Limits
        {
            return tester.finish();
        }
        self.ask_large(exam, space, truth, &mut sampler, &mut tester)?;
        let mut found = tester.finish()?;
        found.program.rule_fault = truth.first_fault.take();
        for reproducer in found.program.wrong_run.iter_mut().chain(&mut found.program.failed_run) {
            shrink_case(exam, space, truth, reproducer)?;
        }
        Ok(found)
    }

    fn ask_tables(&self, exam: &Exam, tester: &mut Tester) -> Result<()> {
        let problem = &*exam.program.problem;
        let mut source = self.source.clone();
        if let Source::Solve(settings) = &mut source {
            let questions = settings.total_cost().min(Tester::most_waiting(&exam.program) as f64);
            settings.solver.beside += QUESTION_BYTES * questions as u128;
            settings.settings.sort_by(|one, other| one.smallness().cmp(&other.smallness()));
        }
        let needs = Needs {
            depth: problem.answer_uses(Var::Depth),
            grundy: problem.answer_uses(Var::Grundy),
        };
        let mut last: Option<(usize, Arc<Arena>)> = None;
        let coverage =
            source.scan_in_order(self.selection, needs, self.progress, &mut |batch| {
                last.take_if(|(index, _)| *index != batch.setting_index);
                let (_, arena) =
                    last.get_or_insert_with(|| (batch.setting_index, batch.arena.clone().into()));
                send_batch(problem, arena, batch, tester)
            })?;
        tester.found.coverage = coverage;
        tester.ask_all()
    }

    fn ask_large(
        &self,
        exam: &Exam,
        space: &Space,
        truth: &mut Truth,
        sampler: &mut Sampler,
        tester: &mut Tester,
    ) -> Result<()> {
        let small = tester.found.checked();
        let mut left = exam.large.count;
        while left > 0 && tester.found.mismatches() == 0 {
            let wanted = left.min(LARGE_AT_A_TIME);
            let questions = Vec::from_iter((0..wanted).map_while(|_| sampler.next(truth)));
            if let Some(rule) = truth.rule.filter(|_| left == exam.large.count) {
                screen_rule(rule, exam.solver, &questions)?;
            }
            left = if (questions.len() as u64) < wanted { 0 } else { left - wanted };
            lighten_for(questions.len(), &exam.program.problem, truth);
            for question in questions {
                let own = &mut tester.found.program;
                space.extend(&mut own.large_extent, &question.case);
                if question.basis != Basis::Search {
                    own.settings_by_rule.insert(question.case.arena.setting.params.clone());
                }
                tester.push(question)?;
            }
            tester.ask_all()?;
            (self.progress)(wanted as f64 / exam.large.count as f64);
        }
        tester.found.program.large = tester.found.checked() - small;
        Ok(())
    }
}

/// Each run begins with a fork, whose time grows with the memory that this process holds. Before
/// many runs, it is cheaper to drop what was solved, and to solve some of it again.
fn lighten_for(cases: usize, problem: &Problem, truth: &mut Truth) {
    if cases / problem.cases_per_run() >= MANY_RUNS {
        truth.forget();
    }
}

/// Sends the batch's positions that the problem allows.
fn send_batch(
    problem: &Problem,
    arena: &Arc<Arena>,
    batch: &Batch,
    tester: &mut Tester,
) -> Result<()> {
    if !problem.asks_about(batch.turn) {
        let unclaimed = &mut tester.found.unclaimed[batch.turn as usize];
        batch.present().for_each(|lane| unclaimed[batch.outcomes[lane] as usize] += 1);
        return Ok(());
    }
    let failed = tester.found.program.failed_run.as_ref().map(|it| &it.culprit.case.arena.setting);
    if failed.is_some_and(|failed| failed.smallness() < arena.setting.smallness()) {
        return Ok(());
    }
    for lane in batch.present() {
        let case = Case::new(arena.clone(), batch.position(lane));
        if !problem.is_opening(&case) {
            continue;
        }
        if !problem.admits(&case)? {
            tester.found.program.outside_limits += 1;
            continue;
        }
        let evaluation = batch.evaluation(lane);
        if let Some(name) = missing_amount(problem, batch, &evaluation) {
            bail!(
                "the answer needs the {name}, and the table has none for {}; make it again with that column, or leave --table out",
                case.line()
            );
        }
        match SolvedCase::new(problem, case, &evaluation, Basis::Search)? {
            Some(question) => tester.push(question)?,
            None => tester.found.unknown += 1,
        }
    }
    Ok(())
}

/// The name of a value that the answer needs, and that a table does not tell.
fn missing_amount(
    problem: &Problem,
    batch: &Batch,
    evaluation: &Evaluation,
) -> Option<&'static str> {
    let game = &problem.game;
    let must_end = ![None, Some(Outcome::Draw), Some(game.endless)].contains(&evaluation.outcome);
    let lacks_depth = batch.depths.is_none() || must_end && evaluation.depth == Amount::None;
    if lacks_depth && game.has_depth() && problem.answer_uses(Var::Depth) {
        Some("depth")
    } else if evaluation.grundy == Amount::None && problem.answer_uses(Var::Grundy) {
        Some("Grundy value")
    } else if evaluation.score == Amount::None && problem.answer_uses(Var::Score) {
        Some("score")
    } else {
        None
    }
}

fn ask_small(space: &Space, small: &SmallCases, tester: &mut Tester) -> Result<()> {
    let mut extent = Extent::default();
    let mut settings = HashSet::new();
    for question in &small.questions {
        let arena = &question.case.arena;
        space.extend(&mut extent, &question.case);
        if settings.insert((arena.grid.size, &arena.lists.params)) {
            tester.found.coverage.settings.push(arena.setting.clone());
        }
        tester.push(question.clone())?;
    }
    tester.found.unknown += small.in_doubt;
    tester.found.program.small_extent = Some(extent);
    tester.found.program.is_exhaustive = small.is_everything;
    tester.ask_all()
}

/// Fails if the rule is wrong on the small tables of some of the questions' settings, or
/// contradicts itself at those questions.
pub fn screen_rule<'q>(
    rule: &Rule,
    solver: Solver,
    questions: impl IntoIterator<Item = &'q SolvedCase>,
) -> Result<()> {
    let mut screening = Screening::new(rule.clone(), solver);
    let by_rule = questions.into_iter().filter(|question| question.basis != Basis::Search);
    let mut cases = Vec::from_iter(by_rule.map(|question| &question.case));
    let narrowest = cases.iter().map(|case| case.width()).min().unwrap_or(0);
    cases.retain(|case| case.width() <= WIDEST_SCREENED.max(narrowest));
    for case in cases.into_iter().take(SCREENED) {
        if let Some(report) = screening.refutation(&case.arena, &case.position)? {
            bail!(
                "{} is wrong, and cannot give the answers; mend it, or do without it by --no-rule\n\n{}",
                rule.title(),
                report.trim_end()
            );
        }
    }
    Ok(())
}

/// Shrinks a large case that shows a fault by itself, and checks what the rule says of the result.
fn shrink_case(
    exam: &Exam,
    space: &Space,
    truth: &mut Truth,
    reproducer: &mut Reproducer,
) -> Result<()> {
    let is_slow = reproducer.failure().is_some_and(|it| it.timed_out || it.was_killed);
    if reproducer.lines == 1 && !is_slow {
        let reducer = Reducer::new(&exam.program);
        let fault_of = |question: &SolvedCase| reducer.fault_alone(question, &reproducer.fault);
        let fails = &mut |question: &SolvedCase| {
            reducer.has_time().then(|| Ok(fault_of(question)?.is_some())).transpose()
        };
        let culprit = contest::shrink(space, truth, &reproducer.culprit, fails)?;
        // The smaller case is blamed only if its fault repeats.
        if let Some(fault) = fault_of(&culprit)? {
            let input = exam.program.input(std::slice::from_ref(&culprit))?;
            *reproducer = Reproducer { input, lines: 1, culprit, fault, is_repeatable: true };
        }
    }
    if let Some(rule) = truth.rule.filter(|_| reproducer.culprit.basis != Basis::Search) {
        match truth.confirmed(&reproducer.culprit)? {
            Some(confirmed) => reproducer.culprit = confirmed,
            None => screen_rule(rule, exam.solver, [&reproducer.culprit])?,
        }
    }
    Ok(())
}
