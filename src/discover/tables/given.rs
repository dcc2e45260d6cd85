//! Someone else's table. A rule learns from its smaller rows, and is checked on the rest.

use std::collections::BTreeMap;

use super::domain::Domain;
use super::rows;
use super::table::{Rows, SolvedTable};
use super::teacher::{Checked, Teacher};
use crate::discover::context::{SearchContext, Sought};
use crate::error::{Result, bail};
use crate::game::Arena;
use crate::position::{Evaluation, Position};
use crate::table::{Selection, Source, TableFile};
use crate::text::{counted, grouped};

/// By quarter of the rows, the smallest first: its rung. The second is learned from if the first is
/// not enough, and the last never is.
const RUNGS: [usize; 4] = [0, 0, 1, HELD_OUT];
const HELD_OUT: usize = 2;
/// Fewer rows than this that a rule has not seen cannot vouch for it.
const FEWEST_UNSEEN: u128 = 4;

/// The selected rows of a file, which a pipe gives only once.
pub struct GivenRows {
    /// By the index of a setting.
    arenas: BTreeMap<usize, Arena>,
    /// Each with that index, the smallest first.
    rows: Vec<(usize, Position, Evaluation)>,
}

impl GivenRows {
    pub fn read(
        file: &TableFile,
        selection: &Selection,
        goal: Sought,
        context: &SearchContext,
    ) -> Result<Self> {
        let mut arenas = BTreeMap::new();
        let mut rows = Vec::new();
        let mut has_amounts = false;
        let source = Source::File(file.clone());
        let needs = goal.needs();
        source.scan_in_order(selection, needs, &|_| (), &mut |batch| {
            context.check_time()?;
            context.check_memory(2 * rows::bytes(rows.len(), batch.columns.len()))?;
            arenas.entry(batch.setting_index).or_insert_with(|| batch.arena.clone());
            has_amounts |= if needs.depth { batch.has_a_depth() } else { batch.grundy.is_some() };
            let row = |lane| (batch.setting_index, batch.position(lane), batch.evaluation(lane));
            rows.extend(batch.present().map(row));
            Ok(())
        })?;
        if (needs.depth || needs.grundy) && !has_amounts && !rows.is_empty() {
            let option = if needs.depth { "--depth" } else { "--grundy" };
            bail!(
                "{} tells no {}; name its column with --columns, or leave {option} out",
                file.name(),
                goal.noun()
            );
        }
        rows.sort_by_cached_key(|(setting, position, _)| {
            let numbers =
                arenas[setting].setting.numbers().chain(position.values().iter().copied());
            let sizes = numbers.map(|number| u128::from(number.unsigned_abs()));
            sizes.fold((0, 0), |(greatest, sum), size| (size.max(greatest), sum + size))
        });
        // A repeat in a later quarter would pass for a row that the rule has not seen.
        let mut seen = rustc_hash::FxHashSet::default();
        rows.retain(|row| seen.insert(row.clone()));
        Ok(Self { arenas, rows })
    }

    /// The choices of the parameters that have rows, ascending.
    pub fn assignments(&self) -> Vec<Vec<i64>> {
        let mut all =
            Vec::from_iter(self.arenas.values().map(|arena| arena.setting.params.clone()));
        all.sort_unstable();
        all.dedup();
        all
    }
}

pub struct GivenTable {
    domain: Domain,
    tables: Vec<SolvedTable>,
}

impl GivenTable {
    pub fn new(domain: Domain, given: &GivenRows, goal: Sought) -> Self {
        let sought = given.rows.iter().filter_map(|(setting, position, evaluation)| {
            Some((*setting, position, goal.part_of(evaluation)?))
        });
        let count = sought.clone().count();
        let mut parts: BTreeMap<(usize, usize), Vec<_>> = BTreeMap::new();
        for (index, (setting, position, evaluation)) in sought.enumerate() {
            let rung = RUNGS[index * RUNGS.len() / count];
            parts.entry((rung, setting)).or_default().push((position.clone(), evaluation));
        }
        let table = |((rung, setting), mut rows): (_, Vec<(Position, Evaluation)>)| {
            rows.sort_by(|a, b| a.0.cmp(&b.0));
            let rows = Rows { arena: given.arenas[&setting].clone(), rows };
            SolvedTable { is_held_out: rung == HELD_OUT, ..SolvedTable::of_rows(rung, rows) }
        };
        Self { domain, tables: parts.into_iter().map(table).collect() }
    }

    fn those(&self, wanted: impl Fn(&SolvedTable) -> bool) -> Vec<SolvedTable> {
        self.tables.iter().filter(|table| wanted(table)).cloned().collect()
    }
}

impl Teacher for GivenTable {
    fn domain(&self) -> &Domain {
        &self.domain
    }

    fn first(&self, _: &SearchContext) -> Result<Vec<SolvedTable>> {
        Ok(self.those(|table| table.rung == 0))
    }

    fn further(&self, known: &[SolvedTable], _: &SearchContext) -> Result<Vec<SolvedTable>> {
        Ok(self.those(|table| !table.is_held_out && !known.contains(table)))
    }

    fn fresh(&self, known: &[SolvedTable], _: u32, _: &SearchContext) -> Result<Vec<SolvedTable>> {
        Ok(self.those(|table| !known.contains(table)))
    }

    fn most_growths(&self) -> u32 {
        u32::MAX
    }

    fn far(&self, _: &[SolvedTable], _: &SearchContext) -> Result<Vec<Vec<SolvedTable>>> {
        Ok(Vec::new())
    }

    fn shortfall(&self, _: &Checked, _: &SearchContext) -> Option<String> {
        let held_out = SolvedTable::total_places(&self.those(|table| table.is_held_out));
        (held_out < FEWEST_UNSEEN)
            .then(|| "the table has too few rows to try a rule out on".to_owned())
    }

    fn describe(&self, checked: &Checked) -> String {
        let rows = counted(checked.positions, "row");
        match SolvedTable::total_places(&checked.unseen) {
            0 => format!("{rows} of the table"),
            unseen => format!(
                "{rows} of the table, among them {} of the largest that it was not fitted to",
                grouped(unseen)
            ),
        }
    }

    fn around(
        &self,
        _: &[SolvedTable],
        _: &Arena,
        _: &[Position],
        _: &SearchContext,
    ) -> Result<Vec<SolvedTable>> {
        Ok(Vec::new())
    }
}
