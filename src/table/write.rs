//! Solves settings and writes their table, or its summary, as CSV.

use std::sync::Mutex;

use super::rows::RowWriter;
use super::sink::{Chunk, Sink};
use super::{Filter, Header, Needs, Selection, summary};
use crate::error::{Result, bail};
use crate::game::{Arena, Batch, Game};
use crate::output::Output;
use crate::parallel::{PerThread, in_order, into_inner, lock};
use crate::solve::{Job, Progress, Scratch, Settings, Usage};
use crate::text::bytes;

/// The share of the work on a whole table that is solving; the rest is writing.
const SOLVING: f64 = 0.2;

/// Everything that decides the bytes of a setting's table.
#[derive(Debug, Clone, Default)]
pub struct Tabulation {
    pub selection: Selection,
    pub depth: bool,
    pub grundy: bool,
    pub summary: bool,
    pub gzip: bool,
}

/// What a thread keeps from one block of rows to the next.
struct BlockTools {
    scratch: Scratch,
    filter: Filter,
    writer: RowWriter,
    longest_text: usize,
}

impl Tabulation {
    /// Writes one table for all the settings.
    pub fn write(&self, settings: &Settings, output: Output, progress: Progress) -> Result<()> {
        let settings = self.served(settings);
        self.check(&settings, output.room())?;
        let header = Header::new(&settings.game, &settings.settings)?;
        let sink = Mutex::new(self.sink(&settings.game, &header, output)?);
        let put = |chunk: Chunk| lock(&sink).put(chunk);
        let work = |job: Job| {
            let mut held = Vec::new();
            let hold = |chunk: Chunk| {
                held.push(chunk);
                Ok(())
            };
            if job.shares {
                self.chunks(&job, &header, hold)
            } else {
                self.chunks(&job, &header, put)
            }?;
            Ok(held)
        };
        settings
            .for_each(self.usage(), progress, work, |held| held.into_iter().try_for_each(put))?;
        into_inner(sink).finish()
    }

    /// The settings, with a solver that finds what this table needs and no more.
    pub(super) fn served(&self, settings: &Settings) -> Settings {
        self.selection.served(settings, Needs { depth: self.depth, grundy: self.grundy })
    }

    pub(super) fn usage(&self) -> Usage {
        if self.summary { Usage::Stream } else { Usage::Keep }
    }

    pub(super) fn sink(&self, game: &Game, header: &Header, output: Output) -> Result<Sink> {
        let line = if self.summary {
            header.line(false, &summary::columns(game, self.depth))
        } else {
            let values = [
                ("outcome", true),
                ("depth", self.depth && game.has_depth()),
                ("grundy", self.grundy || game.has_sums()),
                ("score", game.is_scoring()),
            ];
            let names = values.into_iter().filter_map(|(name, is_shown)| is_shown.then_some(name));
            header.line(true, &Vec::from_iter(names))
        };
        Sink::new(output, &line?, self.gzip)
    }

    /// Solves a setting and hands on its text, in order.
    pub(super) fn chunks(
        &self,
        job: &Job,
        header: &Header,
        mut put: impl FnMut(Chunk) -> Result<()> + Send,
    ) -> Result<()> {
        if self.summary {
            let rows = summary::rows(job, &self.selection, self.depth)?;
            return put(Chunk::new(rows.into(), self.gzip)?);
        }
        let solution = job.solver.solve(&job.arena, &|share| (job.progress)(SOLVING * share))?;
        let turns = Vec::from_iter(self.selection.turns());
        let blocks = Vec::from_iter(turns.iter().map(|&turn| solution.blocks(turn)));
        let tools = PerThread::default();
        let start = || BlockTools {
            scratch: Scratch::default(),
            filter: Filter::new(&self.selection),
            writer: RowWriter::new(header.sources(&job.arena)),
            longest_text: 0,
        };
        let format = |block| {
            let text =
                tools.with(start, |BlockTools { scratch, filter, writer, longest_text }| {
                    let mut text = Vec::with_capacity(*longest_text);
                    solution.visit(&block, scratch, &mut |batch| {
                        filter.apply(batch, |kept| {
                            text.extend_from_slice(writer.rows(&self.columns_of(kept)));
                            Ok(())
                        })
                    })?;
                    *longest_text = text.len().max(*longest_text);
                    Ok(text)
                })?;
            (job.progress)((1.0 - SOLVING) * block.share / turns.len() as f64);
            Chunk::new(text, self.gzip)
        };
        in_order(job.solver.parallel, blocks.into_iter().flatten(), format, put)
    }

    fn columns_of<'a>(&self, batch: &Batch<'a>) -> Batch<'a> {
        let depths = batch.depths.filter(|_| self.depth);
        let grundy = batch.grundy.filter(|_| self.grundy || batch.arena.game.has_sums());
        Batch { depths, grundy, ..*batch }
    }

    /// Refuses settings that do not fit in memory, or whose rows cannot fit in `room` bytes of disk.
    pub(super) fn check(&self, settings: &Settings, room: Option<u128>) -> Result<()> {
        settings.check(self.usage())?;
        // How many rows a filter leaves is not known before the solve.
        let Some(room) = room.filter(|_| !self.summary && self.selection.filter.is_none()) else {
            return Ok(());
        };
        let sizes =
            settings.settings.iter().map(|setting| self.least_bytes(&settings.arena(setting)?));
        let needed = sizes.sum::<Result<f64>>()? as u128;
        if needed > room {
            bail!(
                "the table needs at least {} of disk, and {} is free; use {}--summary, --where, a smaller board or another disk",
                bytes(needed),
                bytes(room),
                if self.gzip { "" } else { "a .gz file, " }
            );
        }
        Ok(())
    }

    fn least_bytes(&self, arena: &Arena) -> Result<f64> {
        let rows = arena.legal_count()?.unwrap_or(0) as f64 * self.selection.turns().count() as f64;
        if self.gzip {
            // No two rows are alike, so each costs deflate a byte or more.
            return Ok(rows);
        }
        let mean_width = |last: i64| {
            let wider =
                (1..=i64::MAX.ilog10()).map(|digits| (last + 1 - 10i64.pow(digits)).max(0) as f64);
            2.0 + if arena.may_have_walls() { 0.0 } else { wider.sum::<f64>() / (last + 1) as f64 }
        };
        let last = arena.grid.last();
        let cells = arena.chips() as f64 * (mean_width(last.x) + mean_width(last.y));
        let setting: usize =
            arena.setting.numbers().map(|number| number.to_string().len() + 1).sum();
        let rest = "Bob,Bob,".len() + usize::from(self.depth) + 2 * usize::from(self.grundy);
        Ok(rows * (cells + (setting + rest) as f64))
    }
}
