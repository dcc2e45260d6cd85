//! Games for the tests: bundled ones, and seeded random ones that mix every key.

mod general;
mod plain;
mod random;

use std::sync::Arc;

use fastrand::Rng;

pub use general::{Goal, random_endgame, random_integer_game, random_rich_chip_game};
pub use plain::{GameShape, random_game};
pub use random::{pick, random_formula};

use crate::game::{Arena, Game, Setting, catalogue};
use crate::position::Size;
use crate::solve::Solver;

/// How many generated cases to try: `usual`, times `CHIPLAB_TEST_EFFORT` if that is set.
pub fn cases(usual: u64) -> u64 {
    usual * std::env::var("CHIPLAB_TEST_EFFORT").map_or(1, |effort| effort.parse().unwrap())
}

pub fn solver() -> Solver {
    Solver::within(4 << 30)
}

pub fn game(text: &str) -> Arc<Game> {
    Game::parse("test", "test.toml", text).unwrap_or_else(|error| panic!("{error}")).into()
}

pub fn bundled(name: &str) -> Arc<Game> {
    catalogue::load(name.as_ref()).unwrap().game
}

pub fn on_board(game: &Arc<Game>, h: i64, w: i64) -> Arena {
    Arena::new(game, Setting::plain(game, Size { h, w })).unwrap()
}

pub fn arena(text: &str, h: i64, w: i64) -> Arena {
    on_board(&game(text), h, w)
}

pub fn bundled_arena(name: &str, h: i64, w: i64) -> Arena {
    on_board(&bundled(name), h, w)
}

/// A random game on a random board that is small enough for the plain solver.
pub fn random_arena(seed: u64, shape: GameShape) -> Arena {
    let mut rng = Rng::with_seed(seed);
    let chips = pick(&mut rng, &[1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 5, 8]);
    let most_cells = [400, 72, 16, 8, 5, 4, 3, 3][chips - 1];
    let short = rng.i64(1..=i64::isqrt(most_cells));
    let long = rng.i64((most_cells / short / 3).max(1)..=most_cells / short);
    let (h, w) = if rng.bool() { (short, long) } else { (long, short) };
    arena(&random_game(&mut rng, chips, shape), h, w)
}
