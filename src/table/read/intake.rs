//! Takes a table's rows one by one: finds their settings, checks them, and hands them on.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::census::Census;
use super::columns::ColumnMap;
use super::depths::DepthEvidence;
use super::pending::{Pending, SeenSetting, StatedValue, VisitPending};
use super::placement::Placement;
use super::roles::SIDES;
use super::row::RowReader;
use super::{Coverage, TableFile};
use crate::error::{Error, Result, bail};
use crate::game::{Arena, Setting};
use crate::position::{MAX_BOARDS, Position, Size};
use crate::table::Selection;
use crate::text::{counted, grouped, listed};

pub struct Intake<'a> {
    table: &'a TableFile,
    selection: &'a Selection,
    found: Vec<SeenSetting>,
    /// By a row's setting.
    indices: HashMap<Vec<i64>, usize>,
    /// The last row's setting, and its index.
    last: Option<(Vec<i64>, usize)>,
    /// By index, for the present header.
    placements: Vec<Option<Placement>>,
    depths: DepthEvidence,
    pending: Pending<'a>,
    notes: BTreeSet<String>,
    has_rows: bool,
}

impl<'a> Intake<'a> {
    pub fn new(table: &'a TableFile, selection: &'a Selection, visit: VisitPending<'a>) -> Self {
        Self {
            table,
            selection,
            found: Vec::new(),
            indices: HashMap::new(),
            last: None,
            placements: Vec::new(),
            depths: DepthEvidence::new(table.game.endless),
            pending: Pending::new(table.name(), selection, visit),
            notes: BTreeSet::new(),
            has_rows: false,
        }
    }

    /// Before the rows of each header.
    pub fn start(&mut self, columns: &ColumnMap) -> Result<()> {
        self.notes.extend(columns.notes());
        self.placements.fill_with(|| None);
        self.depths.finish(&mut |entry| self.pending.push(&self.found, entry))
    }

    /// Takes the reader's last row, which is on this line.
    #[inline]
    pub fn take(&mut self, reader: &RowReader, line: u64) -> Result<()> {
        self.has_rows = true;
        match self.entry(reader, line) {
            Ok(Some(entry)) => {
                self.depths.take(entry, &mut |it| self.pending.push(&self.found, it))
            }
            Ok(None) => Ok(()),
            Err(cause) => Err(Error::new(format!("{}, line {line}: {cause}", self.table.name()))),
        }
    }

    /// `None` if the row was not asked for.
    #[inline]
    fn entry(&mut self, reader: &RowReader, line: u64) -> Result<Option<StatedValue>> {
        let row = &reader.row;
        let Some(index) = self.index_of(&row.setting)? else { return Ok(None) };
        let SeenSetting { arena, census } = &mut self.found[index];
        let placement = match &mut self.placements[index] {
            Some(placement) => placement,
            vacant => {
                let placement = vacant.insert(Placement::new(arena, &reader.items)?);
                let names = placement.left_to_start.iter().map(|&it| arena.game.slot_name(it));
                let names = listed(names);
                if !names.is_empty() {
                    census.is_of_starts = true;
                    self.notes.insert(format!(
                        "The table has no {names}, so its rows are read as starts."
                    ));
                }
                placement
            }
        };
        let position = placement.position(arena, row)?;
        arena.require_legal(&position)?;
        if !self.selection.has_turn(row.turn)
            || self.table.names_window && is_outside(arena, &position)
        {
            return Ok(None);
        }
        census.insert(arena, &position, row.value.outcome, line)?;
        Ok(Some(StatedValue { setting_index: index, position, value: row.value, told: row.told }))
    }

    /// `None` for a setting that was not asked for.
    #[inline]
    fn index_of(&mut self, numbers: &[i64]) -> Result<Option<usize>> {
        if let Some((_, index)) = self.last.as_ref().filter(|(last, _)| last == numbers) {
            return Ok(Some(*index));
        }
        if !self.wants(numbers)? {
            return Ok(None);
        }
        let index = *self.indices.entry(numbers.to_vec()).or_insert(self.found.len());
        if index == MAX_BOARDS {
            bail!(
                "the limit for a table is {} boards; split it, or choose some with --board",
                grouped(MAX_BOARDS as u64)
            );
        }
        if index == self.found.len() {
            let size = Size::new(numbers[0], numbers[1])?;
            let setting = self.table.sweep.setting(size, numbers[SIDES..].to_vec());
            let arena = Arena::new(&self.table.game, setting)?;
            self.found.push(SeenSetting { arena, census: Census::default() });
            self.placements.push(None);
        }
        self.last = Some((numbers.to_vec(), index));
        Ok(Some(index))
    }

    fn wants(&self, numbers: &[i64]) -> Result<bool> {
        let TableFile { game, sizes, params, sweep, .. } = self.table;
        let size = Size::new(numbers[0], numbers[1])?;
        if let Some(map) = sweep.map().filter(|map| map.size != size) {
            bail!(
                "this row is for a {size} board, and the map is {}; use the map that the table was made with",
                map.size
            );
        }
        let lists = game.params.iter().zip(&sweep.common().list_values).zip(&numbers[SIDES..]);
        for ((param, values), number) in lists.filter(|((param, _), _)| param.is_list()) {
            if !(0..values.len() as i64).contains(number) {
                bail!(
                    "{name} is {number}, and --set gives {}, numbered from 0; set {name} as when the table was made",
                    counted(values.len() as u64, "list"),
                    name = param.name
                );
            }
        }
        fn among<T: Ord>(allowed: &[T], value: &T) -> bool {
            allowed.is_empty() || allowed.binary_search(value).is_ok()
        }
        let mut params = params.iter().zip(&numbers[SIDES..]);
        Ok(among(sizes, &size) && params.all(|(allowed, value)| among(allowed, value)))
    }

    pub fn finish(mut self) -> Result<Coverage> {
        self.depths.finish(&mut |entry| self.pending.push(&self.found, entry))?;
        self.pending.flush(&self.found)?;
        if self.found.is_empty() && self.has_rows {
            let noun = if self.table.game.has_board() { "boards" } else { "settings" };
            self.notes.insert(format!(
                "All of the table's rows are of other {noun} than were asked for."
            ));
        }
        let absent = self.absent()?;
        let absent_setting = self.absent_setting();
        let found = self.found.into_iter().map(|found| (found.arena, found.census));
        Ok(Coverage {
            notes: self.notes.into_iter().collect(),
            untold_depths: self.depths.untold,
            names_boards: self.table.names_extent(),
            absent_setting,
            ..Coverage::of(found, absent, self.selection, self.table.names_window)?
        })
    }

    /// A value of a parameter that was asked for on boards of any size, and has not turned up.
    fn absent_setting(&self) -> Option<String> {
        let params = self.table.game.params.iter().zip(&self.table.params).enumerate();
        params.filter(|_| !self.table.names_extent()).find_map(|(index, (param, values))| {
            let present: HashSet<i64> =
                self.found.iter().map(|it| it.arena.setting.params[index]).collect();
            let value = values.iter().find(|value| !present.contains(value))?;
            Some(format!("{}={value}", param.name))
        })
    }

    /// The settings that were asked for by size or by window, and have not turned up.
    fn absent(&self) -> Result<Vec<Arena>> {
        let TableFile { game, sizes, params, sweep, .. } = self.table;
        if !self.table.names_extent() {
            return Ok(Vec::new());
        }
        let as_asked = |setting: &Setting| {
            let params = setting.params.iter().zip(params).filter(|(_, set)| !set.is_empty());
            let size = (!sizes.is_empty()).then_some(setting.size);
            (size, Vec::from_iter(params.map(|(&value, _)| value)))
        };
        let present: HashSet<_> = self.found.iter().map(|it| as_asked(&it.arena.setting)).collect();
        let absent =
            sweep.settings(false)?.into_iter().filter(|it| !present.contains(&as_asked(it)));
        absent.map(|setting| Arena::new(game, setting)).collect()
    }
}

/// Whether the window leaves the position out. It bounds only the starts of a game that has them.
fn is_outside(arena: &Arena, position: &Position) -> bool {
    let mut windows = arena.game.variables.iter().zip(&arena.setting.common.upto);
    arena.game.start.is_none()
        && windows.any(|(variable, &upto)| {
            let mut values = arena.columns.all_of(variable.slot).map(|it| position.values()[it]);
            variable.is_open() && values.any(|value| value.saturating_abs() > upto)
        })
}
