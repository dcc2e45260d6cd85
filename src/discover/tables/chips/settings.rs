//! Which boards the search learns from, and which it is checked on.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use fastrand::Rng;

use super::boards::Boards;
use super::dimension::Dimension;
use crate::discover::context::{RngStream, SearchContext};
use crate::error::Result;
use crate::game::{Arena, Setting};
use crate::position::Size;
use crate::solve::Usage;

/// How large some boards may be.
#[derive(Clone, Copy)]
struct SizeLimits {
    longest: i64,
    places: u128,
}

impl SizeLimits {
    fn sizes(self, boards: &Boards, context: &SearchContext) -> Result<Vec<Size>> {
        boards.sizes(self.longest, self.places, context)
    }
}

/// The smallest first, without repeats.
pub fn sort(settings: &mut Vec<Setting>) {
    settings.sort_by(|a, b| a.smallness().cmp(&b.smallness()));
    settings.dedup();
}

/// Whether the board is of the domain, and fits in memory.
pub fn is_solvable(boards: &Boards, setting: &Setting, context: &SearchContext) -> bool {
    let fits = |arena| context.solver.check(&arena, Usage::Keep).is_ok();
    boards.allows(setting.size, &setting.params)
        && Arena::new(&boards.domain.game, setting.clone()).is_ok_and(fits)
}

/// Some boards larger than the setting's, of at most `most_places`; and itself, unless it is far
/// larger.
pub fn boards_around(
    boards: &Boards,
    setting: &Setting,
    most_places: u128,
    context: &SearchContext,
) -> Vec<Setting> {
    const OWN_PLACES: u128 = 1 << 25;
    let Size { h, w } = setting.size;
    let grown = |(rows, columns): (i64, i64)| {
        let size = Size { h: h.saturating_add(rows), w: w.saturating_add(columns) };
        let most_places =
            if size == setting.size { (4 * most_places).max(OWN_PLACES) } else { most_places };
        let setting = Setting { size, ..setting.clone() };
        (boards.places(size) <= most_places && is_solvable(boards, &setting, context))
            .then_some(setting)
    };
    let by_cells = [(0, 0), (0, 1), (1, 0), (2, 2), (5, 0), (0, 5)];
    let by_shares = [(h / 2, 0), (h / 3, w / 3), (h - h / 4, w - w / 4)];
    let mut settings = Vec::from_iter(by_cells.into_iter().chain(by_shares).filter_map(grown));
    sort(&mut settings);
    settings
}

/// The boards that the first examples come from: every small one, and a choice of the larger.
pub fn first_boards(boards: &Boards, context: &SearchContext) -> Result<Vec<Setting>> {
    /// Without a limit on their length, a strip game's tiny boards would be countless.
    const LONGEST_SMALL: i64 = 24;
    const LARGER_BOARDS: usize = 120;
    let small_total = if boards.is_lone() { 60_000 } else { 200_000 };
    let larger = SizeLimits { longest: if boards.is_lone() { 100 } else { 40 }, places: 1 << 18 };

    let mut small = boards.sizes(LONGEST_SMALL, small_total / 8, context)?;
    small.sort_by_key(|size| (size.area() * size.h.max(size.w) as u128, *size));
    let small = small.into_iter().flat_map(|size| boards.settings_of(size));
    let mut settings = within_total(boards, small, small_total);
    let rng = &mut context.rng(RngStream::FirstBoards, 0);
    settings.extend(pick(boards, larger.sizes(boards, context)?, LARGER_BOARDS, rng));
    if boards.is_lone() {
        let is_strip = |setting: &Setting| setting.size.h == 1 || setting.size.w == 1;
        let long = Dimension::BOTH.into_iter().flat_map(|axis| long_boards(boards, axis));
        settings.extend(long.filter(is_strip));
    }
    sort(&mut settings);
    Ok(settings)
}

/// For each setting, a few boards that are long along `axis` and of different breadths.
pub fn long_boards(boards: &Boards, axis: Dimension) -> Vec<Setting> {
    const BREADTHS: [i64; 6] = [1, 2, 3, 5, 8, 128];
    /// With more settings than this, strips must do.
    const FEW_SETTINGS: u128 = 4;
    const LONGEST: f64 = 4096.0;
    const SHRINKAGE: f64 = 0.84;
    const LENGTHS: i32 = 32;
    let assignments = boards.domain.assignments.len().next_power_of_two() as u128;
    let most_places = if boards.is_lone() { 1 << 16 } else { 1 << 18 } / assignments.isqrt();
    let breadths = if assignments > FEW_SETTINGS { &BREADTHS[..1] } else { &BREADTHS };
    let mut settings = Vec::new();
    for &breadth in breadths {
        let lengths = (0..LENGTHS).map(|times| (LONGEST * SHRINKAGE.powi(times)) as i64);
        let mut sizes = lengths.map(|length| {
            axis.pick(Size { h: length, w: breadth }, Size { h: breadth, w: length })
        });
        let fitting = sizes.find(|&size| boards.places(size) <= most_places);
        settings.extend(fitting.into_iter().flat_map(|size| boards.settings_of(size)));
    }
    settings
}

/// More boards for a game that proves hard: long and narrow ones, where an irregular start can go
/// on for longest, and large ones of many sizes, which tell a slanted border from its lookalikes.
pub fn further_boards(boards: &Boards, context: &SearchContext) -> Result<Vec<Setting>> {
    const NARROW: SizeLimits = SizeLimits { longest: 110, places: 1 << 18 };
    const BREADTHS: RangeInclusive<i64> = 2..=8;
    const SHORTEST_NARROW: i64 = 25;
    const NARROW_BOARDS: usize = 50;
    const LARGE: SizeLimits = SizeLimits { longest: 110, places: 1 << 21 };
    const LARGE_BOARDS: usize = 100;
    const LARGE_TOTAL: u128 = 1 << 26;
    let mut rng = context.rng(RngStream::FurtherBoards, 0);
    let mut narrow = NARROW.sizes(boards, context)?;
    narrow.retain(|&Size { h, w }| BREADTHS.contains(&h.min(w)) && h.max(w) >= SHORTEST_NARROW);
    let mut settings = pick(boards, narrow, NARROW_BOARDS, &mut rng);
    let large = shuffled(boards, LARGE.sizes(boards, context)?, rng).take(LARGE_BOARDS);
    settings.extend(within_total(boards, large, LARGE_TOTAL));
    settings.retain(|setting| is_solvable(boards, setting, context));
    sort(&mut settings);
    Ok(settings)
}

/// Boards that are larger in one direction at least than any of the `known`; more so in each
/// `round`.
pub fn fresh_boards(
    boards: &Boards,
    known: &[Setting],
    round: u32,
    context: &SearchContext,
) -> Result<Vec<Setting>> {
    const CANDIDATES: usize = 1000;
    const BOARDS: usize = 10;
    let mut sizes = fresh_limits(boards, known, round).sizes(boards, context)?;
    let known: HashSet<Size> = known.iter().map(|setting| setting.size).collect();
    let is_fresh = |size: &Size| known.iter().all(|old| size.h > old.h || size.w > old.w);
    let broadest = sizes.iter().copied().max_by_key(|size| (size.h.min(size.w), size.area()));
    let mut rng = context.rng(RngStream::FreshBoards, round as usize);
    rng.shuffle(&mut sizes);
    let sizes = sizes.into_iter().filter(is_fresh).take(CANDIDATES).collect();
    let mut settings = pick(boards, sizes, BOARDS.max(boards.domain.assignments.len()), &mut rng);
    let broadest = broadest.filter(is_fresh).into_iter().flat_map(|size| boards.settings_of(size));
    settings.extend(rng.choice(Vec::from_iter(broadest)));
    settings.retain(|setting| is_solvable(boards, setting, context));
    sort(&mut settings);
    Ok(settings)
}

/// The places grow by half of the first amount in each round, and stay ahead of the largest known
/// board by a quarter more in each.
fn fresh_limits(boards: &Boards, known: &[Setting], round: u32) -> SizeLimits {
    const GREATEST: SizeLimits = SizeLimits { longest: 1 << 14, places: 1 << 23 };
    const GROWING_ROUNDS: u32 = 14;
    const MOST_QUARTERS: u32 = 5;
    let first_places: u128 = if boards.is_lone() { 1 << 16 } else { 1 << 20 };
    let by_round = first_places + first_places / 2 * u128::from(round.min(GROWING_ROUNDS));
    let largest = known.iter().map(|setting| boards.places(setting.size)).max().unwrap_or(0);
    let ahead = largest + largest * u128::from((round + 1).min(MOST_QUARTERS)) / 4;
    let longest = known.iter().map(|setting| setting.size.h.max(setting.size.w)).max().unwrap_or(1);
    SizeLimits {
        longest: (longest + longest / 2).min(GREATEST.longest),
        places: by_round.max(ahead.min(GREATEST.places)),
    }
}

/// At most `count` boards of the `sizes` at random, narrow ones as often as broad.
pub fn pick(boards: &Boards, sizes: Vec<Size>, count: usize, rng: &mut Rng) -> Vec<Setting> {
    let prioritised = |size: Size| (-rng.f64().ln() * size.h.min(size.w) as f64, size);
    let mut sizes = Vec::from_iter(sizes.into_iter().map(prioritised));
    sizes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let one_of = |&(_, size): &(f64, Size)| rng.choice(Vec::from_iter(boards.settings_of(size)));
    sizes.iter().take(count).filter_map(one_of).collect()
}

/// A board of each of the domain's `sizes`, in a random order.
fn shuffled(boards: &Boards, mut sizes: Vec<Size>, mut rng: Rng) -> impl Iterator<Item = Setting> {
    rng.shuffle(&mut sizes);
    sizes.into_iter().filter_map(move |size| rng.choice(Vec::from_iter(boards.settings_of(size))))
}

/// The first of the `settings`, until they have `total` places between them.
fn within_total(
    boards: &Boards,
    settings: impl Iterator<Item = Setting>,
    total: u128,
) -> Vec<Setting> {
    let mut places = 0;
    let is_within = |setting: &Setting| {
        let is_within = places < total;
        places += boards.places(setting.size);
        is_within
    };
    settings.take_while(is_within).collect()
}
