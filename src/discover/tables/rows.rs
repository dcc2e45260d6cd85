//! Batches and examples from tables whose rows are kept.

use fastrand::Rng;

use super::encode::{encode, sample_room};
use super::table::{Counterexamples, Rows, SolvedTable};
use crate::discover::context::{RngStream, SearchContext};
use crate::discover::learn::Examples;
use crate::error::Result;
use crate::formula::Formula;
use crate::game::{Batch, BatchBuffer, MAX_LANES};
use crate::position::{Evaluation, Position};
use crate::solve::Visit;

/// The most examples from one set of tables. Up to this many, every row is one, as periods need.
const MOST_EXAMPLES: usize = 60_000;

/// What so many rows take, if their positions have this many integers.
pub fn bytes(rows: usize, width: usize) -> usize {
    rows.saturating_mul(size_of::<(Position, Evaluation)>() + width * size_of::<i64>())
}

fn kept<'t>(tables: impl IntoIterator<Item = &'t SolvedTable>) -> impl Iterator<Item = &'t Rows> {
    tables.into_iter().map(|table| table.kept.as_deref().expect("this teacher keeps its rows"))
}

pub fn scan(tables: &[SolvedTable], context: &SearchContext, visit: Visit) -> Result<()> {
    let mut buffer = BatchBuffer::default();
    for (setting_index, Rows { arena, rows }) in kept(tables).enumerate() {
        let turns = rows.chunk_by(|a, b| a.0.turn == b.0.turn);
        for lanes in turns.flat_map(|rows| rows.chunks(MAX_LANES)) {
            context.check_time()?;
            lanes.iter().for_each(|(position, evaluation)| buffer.push(position, evaluation));
            buffer
                .flush(arena, lanes[0].0.turn, |batch| visit(&Batch { setting_index, ..batch }))?;
        }
    }
    Ok(())
}

pub fn examples(
    tables: &[SolvedTable],
    formulas: &[Formula],
    most: usize,
    context: &SearchContext,
) -> Result<Examples> {
    let room = sample_room(formulas.len(), context);
    let share = most.min(MOST_EXAMPLES).min(room) as f64 / SolvedTable::total_places(tables) as f64;
    let mut examples = Examples::new(formulas.len());
    for (index, Rows { arena, rows }) in kept(tables).enumerate() {
        context.check_time()?;
        let count = (share * rows.len() as f64).ceil() as usize;
        let chosen = sample(rows, count, &mut context.rng(RngStream::Sample, index));
        let chosen = Vec::from_iter(chosen.into_iter().map(|row| rows[row].clone()));
        examples.append(&encode(arena, &chosen, formulas));
    }
    Ok(examples.distinct())
}

/// About `count` rows. Half lie on either side of a border between values, since those pin a rule
/// down.
fn sample(rows: &[(Position, Evaluation)], count: usize, rng: &mut Rng) -> Vec<usize> {
    if rows.len() <= count {
        return Vec::from_iter(0..rows.len());
    }
    let borders = (1..rows.len()).filter(|&row| rows[row - 1].1 != rows[row].1);
    let borders = rng.choose_multiple(borders, count / 4).into_iter();
    let mut chosen = Vec::from_iter(borders.flat_map(|row| [row - 1, row]));
    chosen.extend(rng.choose_multiple(0..rows.len(), count - chosen.len()));
    chosen.sort_unstable();
    chosen.dedup();
    chosen
}

pub fn examples_at(
    counterexamples: &[Counterexamples],
    formulas: &[Formula],
    context: &SearchContext,
) -> Result<Examples> {
    let tables = Vec::from_iter(counterexamples.iter().map(|it| it.table.clone()));
    let mut all = examples(&tables, formulas, usize::MAX, context)?;
    for (found, Rows { arena, rows }) in counterexamples.iter().zip(kept(&tables)) {
        let row_of = |position| rows.binary_search_by(|row| row.0.cmp(position)).ok();
        let chosen = found.misses.iter().chain(&found.others).filter_map(row_of);
        all.append(&encode(arena, &Vec::from_iter(chosen.map(|row| rows[row].clone())), formulas));
    }
    Ok(all.distinct())
}
