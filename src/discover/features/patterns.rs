//! The terms that patterns among the heaps suggest: periods, and heaps that can be swapped.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::heaps::HeapSet;
use super::periods::{SeenPeriods, long_periods, usual_periods, varying_periods};
use crate::discover::context::SearchContext;
use crate::discover::language::Vocabulary;
use crate::discover::learn::{Examples, eventual_period, leading_sequence};
use crate::discover::tables::Teacher;
use crate::error::Result;
use crate::formula::{Binary, Formula, Var};

/// Patterns are sought among no more heaps than this.
const MOST_HEAPS: usize = 7;
const MOST_PERIODS: usize = 6;
/// A shorter run of values shows a period too easily.
const SHORTEST_RUN: usize = 12;
/// Fewer positions that match their swapped selves may do so by chance.
const FEWEST_MATCHES: usize = 20;
const PHASE_COST: f32 = 1.5;
const GAP_COST: f32 = 1.8;
const EXTREME_COST: f32 = 1.1;

/// Examples whose terms are the heaps and then the parameters; `None` if there are too many heaps.
fn plain_examples(
    teacher: &dyn Teacher,
    heap_set: &HeapSet,
    context: &SearchContext,
) -> Result<Option<Examples>> {
    if heap_set.heaps.len() > MOST_HEAPS {
        return Ok(None);
    }
    let heaps = heap_set.heaps.iter().map(|heap| heap.value.formula.clone());
    let params =
        (0..teacher.domain().game.params.len()).map(|param| Formula::var(Var::Param(param)));
    let formulas = Vec::from_iter(heaps.chain(params));
    teacher.examples(&teacher.glance(context)?, &formulas, usize::MAX, context).map(Some)
}

/// The side to move, and the values of the terms.
fn key_of(examples: &Examples, example: usize) -> Vec<i32> {
    let values = (0..examples.term_count()).map(|term| examples.term(term)[example]);
    values.chain([examples.truths[example].turn as i32]).collect()
}

/// Adds residues modulo the periods that are long or follow the parameters, and gives the others.
pub fn add_phases(
    teacher: &dyn Teacher,
    heap_set: &mut HeapSet,
    terms: &mut Vocabulary,
    context: &SearchContext,
) -> Result<Vec<i32>> {
    let Some(examples) = plain_examples(teacher, heap_set, context)? else { return Ok(Vec::new()) };
    let heaps = heap_set.heaps.len();
    let mut all = Vec::new();
    for (index, heap) in heap_set.heaps.iter_mut().enumerate() {
        context.check_time()?;
        let seen = periods_of(&examples, index, heaps);
        let periods = usual_periods(&seen);
        for period in varying_periods(teacher.domain(), &seen).iter().chain(&long_periods(&periods))
        {
            let meaning = format!("the place of {} in its period", heap.value.text());
            let phase = terms.define("phase", heap.value.binary(Binary::Modulo, period), &meaning);
            terms.add(phase, PHASE_COST, None, Some(0));
        }
        heap.period = periods.first().copied();
        all.extend(periods);
    }
    all.sort_unstable();
    all.dedup();
    all.truncate(MOST_PERIODS);
    Ok(all)
}

/// As one of so many `heaps` grows and all else stays.
fn periods_of(examples: &Examples, heap: usize, heaps: usize) -> SeenPeriods {
    let mut lines: BTreeMap<Vec<i32>, BTreeMap<i32, _>> = BTreeMap::new();
    for (example, &truth) in examples.truths.iter().enumerate() {
        let mut key = key_of(examples, example);
        let value = std::mem::take(&mut key[heap]);
        lines.entry(key).or_default().insert(value, truth);
    }
    let mut seen: BTreeMap<Vec<i64>, Vec<i32>> = BTreeMap::new();
    for (key, line) in lines.into_iter().filter(|(_, line)| line.len() >= SHORTEST_RUN) {
        let params = key[heaps..examples.term_count()].iter().map(|&param| param.into());
        let period = eventual_period(&leading_sequence(&line)).filter(|&period| period > 1);
        seen.entry(params.collect()).or_default().extend(period.map(|period| period as i32));
    }
    seen.into_iter().collect()
}

/// Where heaps can be swapped, it is their least and their greatest that matter.
pub fn add_extremes(
    teacher: &dyn Teacher,
    heap_set: &HeapSet,
    terms: &mut Vocabulary,
    context: &SearchContext,
) -> Result<()> {
    if heap_set.heaps.len() < 2 {
        return Ok(());
    }
    let Some(examples) = plain_examples(teacher, heap_set, context)? else { return Ok(()) };
    let truths: FxHashMap<_, _> =
        (0..examples.len()).map(|at| (key_of(&examples, at), examples.truths[at])).collect();
    let can_swap = |one: usize, other: usize| {
        let mut matches = 0;
        let agree = truths.iter().filter(|(key, _)| key[one] < key[other]).all(|(key, truth)| {
            let mut swapped = key.clone();
            swapped.swap(one, other);
            truths.get(&swapped).inspect(|_| matches += 1).is_none_or(|image| image == truth)
        });
        // A heap that is far longer than another has few images.
        agree && matches >= FEWEST_MATCHES && 8 * matches >= truths.len()
    };
    let mut classes: Vec<Vec<usize>> = Vec::new();
    for heap in 0..heap_set.heaps.len() {
        context.check_time()?;
        match classes.iter_mut().find(|class| can_swap(class[0], heap)) {
            Some(class) => class.push(heap),
            None => classes.push(vec![heap]),
        }
    }
    for class in classes.iter().filter(|class| class.len() > 1) {
        if class.len() == 2 {
            terms.intern(heap_set.gap(class, terms), GAP_COST, Some(0));
        }
        let sum = (class.len() > 2).then_some(("sum", Binary::Add));
        for (function, op) in [("min", Binary::Min), ("max", Binary::Max)].into_iter().chain(sum) {
            let floor = heap_set.floor(class).filter(|&floor| floor >= 0 || op != Binary::Add);
            terms.intern(heap_set.aggregate(function, op, class, terms), EXTREME_COST, floor);
        }
    }
    Ok(())
}
