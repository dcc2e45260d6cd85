//! The settings that have turned up in a table, and those that were asked for.

use std::collections::{HashMap, HashSet};

use super::TableFile;
use super::allowance::Allowance;
use super::coverage::{Coverage, SeenPositions};
use super::placement::Placement;
use super::roles::SIDES;
use crate::error::{Result, bail};
use crate::game::{Arena, Setting};
use crate::position::{MAX_SETTINGS, Side, Size};
use crate::table::Selection;
use crate::text::{counted, grouped};

/// What is kept of a setting beside its positions: in any game, for each number of a position, and
/// for each formula that the arena specialises.
const SETTING_BYTES: usize = 2 << 10;
const COLUMN_BYTES: usize = 96;
const FORMULA_BYTES: usize = 512;

pub struct SeenSetting {
    pub arena: Arena,
    pub positions: SeenPositions,
    /// For the present header.
    pub placement: Option<Placement>,
}

pub struct SeenSettings<'t> {
    table: &'t TableFile,
    pub found: Vec<SeenSetting>,
    /// By a row's setting.
    indices: HashMap<Vec<i64>, usize>,
    /// The last row's setting, and its index.
    last: Option<(Vec<i64>, usize)>,
}

impl<'t> SeenSettings<'t> {
    pub fn new(table: &'t TableFile) -> Self {
        Self { table, found: Vec::new(), indices: HashMap::new(), last: None }
    }

    /// `None` for a setting that was not asked for.
    #[inline]
    pub fn index_of(
        &mut self,
        numbers: &[i64],
        allowance: &mut Allowance,
    ) -> Result<Option<usize>> {
        if let Some((_, index)) = self.last.as_ref().filter(|(last, _)| last == numbers) {
            return Ok(Some(*index));
        }
        if !self.wants(numbers)? {
            return Ok(None);
        }
        let index = *self.indices.entry(numbers.to_vec()).or_insert(self.found.len());
        if index == MAX_SETTINGS {
            bail!(
                "the limit for a table is {} boards; split it, or choose some with --board",
                grouped(MAX_SETTINGS as u64)
            );
        }
        if index == self.found.len() {
            let size = Size::new(numbers[0], numbers[1])?;
            let setting = self.table.sweep.setting(size, numbers[SIDES..].to_vec());
            let arena = Arena::new(&self.table.game, setting)?;
            allowance.charge(setting_bytes(&arena))?;
            self.found.push(SeenSetting {
                arena,
                positions: SeenPositions::default(),
                placement: None,
            });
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
        let mut params = params.iter().zip(&numbers[SIDES..]);
        Ok(among(sizes, &size) && params.all(|(allowed, value)| among(allowed, value)))
    }

    pub fn into_coverage(self, selection: &Selection, allowance: &Allowance) -> Result<Coverage> {
        let absent = self.absent()?;
        let absent_setting = self.absent_setting();
        let found = self.found.into_iter().map(|found| (found.arena, found.positions));
        let mut coverage = Coverage::of(self.table, found, absent, selection, allowance)?;
        coverage.absent_setting = absent_setting;
        Ok(coverage)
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
    fn absent(&self) -> Result<Vec<Setting>> {
        let TableFile { sizes, params, sweep, .. } = self.table;
        if !self.table.names_extent() {
            return Ok(Vec::new());
        }
        let as_asked = |setting: &Setting| {
            let params = setting.params.iter().zip(params).filter(|(_, set)| !set.is_empty());
            let size = (!sizes.is_empty()).then_some(setting.size);
            (size, Vec::from_iter(params.map(|(&value, _)| value)))
        };
        let present: HashSet<_> = self.found.iter().map(|it| as_asked(&it.arena.setting)).collect();
        let mut absent = sweep.settings(false)?;
        absent.retain(|setting| !present.contains(&as_asked(setting)));
        Ok(absent)
    }
}

/// `allowed` is sorted, and empty for all.
fn among<T: Ord>(allowed: &[T], value: &T) -> bool {
    allowed.is_empty() || allowed.binary_search(value).is_ok()
}

fn setting_bytes(arena: &Arena) -> usize {
    let game = &arena.game;
    let rays: usize = Side::BOTH.into_iter().map(|side| size_of_val(arena.rays(side))).sum();
    let formulas = 2 * (game.variables.len() + game.ends.len());
    SETTING_BYTES + 2 * rays + COLUMN_BYTES * arena.columns.width() + FORMULA_BYTES * formulas
}
