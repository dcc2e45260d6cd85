//! How much a report tabulates and checks, and what its table is called.

use flate2::Crc;

use crate::game::{Game, Setting};
use crate::solve::Settings;
use crate::table::Tabulation;

/// The most places, in all settings together, whose table is written row by row.
const MOST_TABULATED: Bound = Bound { plain: 1 << 20, general: 1 << 15 };
/// The most places on which a rule is checked where no board is asked for.
const MOST_CHECKED: Bound = Bound { plain: 1 << 28, general: 1 << 22 };

/// A number of places. Games other than plain chips have longer rows, and are slower to solve.
struct Bound {
    plain: u32,
    general: u32,
}

impl Bound {
    fn admits(&self, settings: &Settings) -> bool {
        let most = if settings.game.general_key.is_none() { self.plain } else { self.general };
        settings.total_cost() <= most.into()
    }
}

/// The whole table of the settings, or its summary if that would be large.
pub fn tabulation(settings: &Settings) -> Tabulation {
    Tabulation { depth: true, summary: !MOST_TABULATED.admits(settings), ..Tabulation::default() }
}

/// Whether checking a rule on all of these is quick.
pub fn is_quick(settings: &Settings) -> bool {
    MOST_CHECKED.admits(settings)
}

/// Tables of different boards, maps, lists or windows have different names.
pub fn file_name(settings: &Settings) -> String {
    let game = &settings.game;
    let checksum = checksum(game, &settings.settings);
    let stem = match &settings.settings[..] {
        [only] if only.map.is_some() => format!("{}-map-{checksum:08x}", only.file_stem(game)),
        [only] if only.common != game.common => format!("{}-{checksum:08x}", only.file_stem(game)),
        [only] => only.file_stem(game),
        _ => format!("{}-sweep-{checksum:08x}", game.name),
    };
    format!("{stem}{}.csv", if tabulation(settings).summary { "-summary" } else { "" })
}

/// The settings of a report share their map, their lists and their window.
fn checksum(game: &Game, settings: &[Setting]) -> u32 {
    let mut checksum = Crc::new();
    settings.iter().flat_map(Setting::numbers).for_each(|it| checksum.update(&it.to_le_bytes()));
    if let Some(map) = settings.first().and_then(|setting| setting.map.as_ref()) {
        map.walls.words().iter().for_each(|word| checksum.update(&word.to_le_bytes()));
    }
    if let Some(common) = settings.first().map(|it| &it.common).filter(|&it| *it != game.common) {
        let lists = common.list_values.iter().flatten().map(ToString::to_string);
        let window = common.upto.iter().chain(&common.horizon).map(ToString::to_string);
        lists.chain(window).for_each(|text| checksum.update(format!("{text}\n").as_bytes()));
    }
    checksum.sum()
}
