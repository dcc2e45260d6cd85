//! A judge's test files: small cases first, then aimed ones, then ones of the greatest size.

use rustc_hash::FxHashMap;

use super::limits::OpenRun;
use super::{Basis, Fairness, Problem, Sampler, SmallCases, SolvedCase, Space, Truth};
use crate::error::Result;

/// Of every so many files, one has small cases, and one the greatest.
const FILES_PER_SMALL: usize = 4;
const FILES_PER_GREATEST: usize = 5;
/// The bounds on the aimed cases from which the files are filled.
const POOL: [usize; 2] = [1000, 10_000];
/// Few cases that take more of a total fit in a file, so most aimed files are for those.
const HEAVY_SHARE: f64 = 0.25;
/// A file of the greatest size repeats its cases after so many.
const MOST_DISTINCT: usize = 10_000;
/// The draws of a lone greatest case, for one whose outcome is not that of the file before.
const LONE_DRAWS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TestKind {
    Small,
    Aimed,
    Greatest,
}

pub struct TestFile {
    pub kind: TestKind,
    pub questions: Vec<SolvedCase>,
}

/// Up to `count` files; fewer if the limits allow too few cases.
pub fn test_files(
    space: &Space,
    truth: &mut Truth,
    count: usize,
    seed: u64,
) -> Result<Vec<TestFile>> {
    let problem = space.problem();
    let small = SmallCases::new(space, truth)?;
    let pool = count.saturating_mul(problem.cases_per_run()).clamp(POOL[0], POOL[1]).max(2 * count);
    let mut sampler = Sampler::new(space, truth, &small, pool as u64, seed);
    if small.questions.is_empty() {
        sampler.require_case()?;
    }
    let wanted = if small.is_everything { 0 } else { pool };
    let aimed = Vec::from_iter((0..wanted).map_while(|_| sampler.next(truth)));

    let most_small = if aimed.is_empty() { count } else { count.div_ceil(FILES_PER_SMALL) };
    let mut files = Vec::new();
    let mut add = |kind, runs: Vec<Vec<SolvedCase>>| {
        let runs = runs.into_iter().filter(|run| !run.is_empty());
        files.extend(runs.map(|questions| TestFile { kind, questions }));
        count - files.len()
    };
    let left = add(TestKind::Small, small_runs(problem, &small.questions, most_small)?);
    if !aimed.is_empty() {
        let greatest = greatest_runs(
            problem,
            &mut sampler,
            truth,
            count.div_ceil(FILES_PER_GREATEST).min(left),
        )?;
        let (heavy, light): (Vec<_>, Vec<_>) =
            aimed.into_iter().partition(|it| problem.share(&it.case) > HEAVY_SHARE);
        let for_aimed = left - greatest.len();
        let for_heavy =
            if light.is_empty() { for_aimed } else { (2 * for_aimed / 3).min(heavy.len()) };
        add(TestKind::Aimed, aimed_runs(problem, light, for_aimed - for_heavy)?);
        add(TestKind::Aimed, aimed_runs(problem, heavy, for_heavy)?);
        add(TestKind::Greatest, greatest);
    }
    let mut fairness = Fairness::new(problem);
    let sent = files.iter().flat_map(|file| &file.questions);
    small.questions.iter().chain(sent).try_for_each(|question| fairness.admit(question))?;
    Ok(files)
}

/// From the smallest on. Where a file holds one case, the outcomes take turns.
fn small_runs(
    problem: &Problem,
    small: &[SolvedCase],
    most: usize,
) -> Result<Vec<Vec<SolvedCase>>> {
    let mut ordered = small.to_vec();
    if problem.cases_per_run() == 1 {
        take_turns(&mut ordered, 0);
    }
    let mut rest = &ordered[..];
    let mut runs = Vec::new();
    while runs.len() < most && !rest.is_empty() {
        let length = problem.run_length(rest.iter().map(|question| &question.case))?;
        runs.extend(rest.split_off(..length).map(<[_]>::to_vec));
    }
    Ok(runs)
}

/// Each file draws on cases of like bulk, so that one heavy case does not crowd out all others.
fn aimed_runs(
    problem: &Problem,
    mut pool: Vec<SolvedCase>,
    count: usize,
) -> Result<Vec<Vec<SolvedCase>>> {
    let bits = |number: u64| number.checked_ilog2();
    let share = |question: &SolvedCase| (problem.share(&question.case) * u32::MAX as f64) as u64;
    pool.sort_by_cached_key(|it| (bits(share(it)), bits(it.case.width() as u64)));
    let all = pool.len();
    let group = |index: usize| {
        let mut group = pool[index * all / count..(index + 1) * all / count].to_vec();
        take_turns(&mut group, index);
        filled(problem, group.iter())
    };
    (0..count).map(group).collect()
}

/// Some have one case that takes all it can, and others as many cases as a run may have.
fn greatest_runs(
    problem: &Problem,
    sampler: &mut Sampler,
    truth: &mut Truth,
    count: usize,
) -> Result<Vec<Vec<SolvedCase>>> {
    let mut runs: Vec<Vec<SolvedCase>> = Vec::new();
    for left in (0..count).rev() {
        let has_totals = !problem.contest.totals.is_empty();
        let is_crowded = !has_totals && left % 2 == 1 || left == 0 && count > 1;
        let crowd = if is_crowded { problem.cases_per_run() } else { 1 };
        let distinct = if crowd == 1 {
            Vec::from_iter(lone_greatest(sampler, truth, runs.last().map(|run| &run[0])))
        } else {
            sampler.greatest(truth, crowd, crowd.min(MOST_DISTINCT))
        };
        let run = filled(problem, distinct.iter().cycle().take(crowd))?;
        runs.extend((!run.is_empty()).then_some(run));
    }
    Ok(runs)
}

/// Unlike the `previous` in outcome, unless that is rare or each draw takes a search.
fn lone_greatest(
    sampler: &mut Sampler,
    truth: &mut Truth,
    previous: Option<&SolvedCase>,
) -> Option<SolvedCase> {
    let mut found = None;
    for _ in 0..LONE_DRAWS {
        let Some(drawn) = sampler.greatest(truth, 1, 1).pop() else { break };
        let drawn = found.insert(drawn);
        if drawn.basis == Basis::Search || previous.is_none_or(|it| it.outcome != drawn.outcome) {
            break;
        }
    }
    found
}

/// As many as one run has room for.
fn filled<'q>(
    problem: &Problem,
    questions: impl Iterator<Item = &'q SolvedCase>,
) -> Result<Vec<SolvedCase>> {
    let mut run = OpenRun::new(problem);
    let mut taken = Vec::new();
    for question in questions {
        if run.is_full() {
            break;
        }
        if run.accepts(&question.case)? {
            taken.push(question.clone());
        }
    }
    Ok(taken)
}

/// Orders the cases so that each line of the rule and each outcome comes in turn, from the `first`.
fn take_turns(questions: &mut Vec<SolvedCase>, first: usize) {
    let mut classes = Vec::from_iter(questions.iter().map(|it| (it.basis, it.outcome)));
    classes.sort_unstable();
    classes.dedup();
    let mut counts = FxHashMap::default();
    let mut ranked = Vec::from_iter(questions.drain(..).map(|question| {
        let class = classes.partition_point(|&it| it < (question.basis, question.outcome));
        let earlier: &mut usize = counts.entry(class).or_default();
        *earlier += 1;
        ((*earlier, (class + first) % classes.len()), question)
    }));
    ranked.sort_by_key(|(rank, _)| *rank);
    questions.extend(ranked.into_iter().map(|(_, question)| question));
}

impl TestFile {
    pub fn input(&self, problem: &Problem) -> Result<String> {
        problem.input(self.questions.iter().map(|question| &question.case))
    }

    pub fn answers(&self, problem: &Problem) -> String {
        self.questions.iter().map(|question| problem.printed(&question.actual) + "\n").collect()
    }
}
