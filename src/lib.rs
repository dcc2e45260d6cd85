//! Solve, plot, verify, discover and prove two-player games: chips, heaps, lists, graphs and scores.
//!
//! The `chiplab` command does all of that. The library is the core of it: load a [`Game`], solve a
//! [`Board`], probe the [`Table`], and check a [`Rule`]. It never prints or exits.
//!
//! ```
//! use chiplab::{Game, Outcome, Side, Verdict};
//!
//! let game = Game::load("eat-the-chip")?;
//! let board = game.board(6, 5)?;
//!
//! let value = board.solve()?.value(Side::Alice, &[(2, 2), (5, 3)])?;
//! assert_eq!((value.outcome, value.depth), (Outcome::Alice, Some(3)));
//!
//! let guess = game.rule("Draw if abs(ya - yb) > 1")?;
//! let Verdict::Refuted(example) = board.check(&guess)? else { panic!("walls matter") };
//! assert_eq!(example.claimed, Outcome::Draw);
//! # Ok::<(), chiplab::Error>(())
//! ```
//!
//! Any game's [`Position`]s go by name, and a [`Search`] values them and their [`Move`]s.
//!
//! ```
//! use chiplab::{Game, Outcome, Side};
//!
//! let nim = Game::load("nim-heaps")?.setting()?.with("m", 3)?;
//! let position = nim.position(Side::Alice, &[("heap", [3, 4, 5].into())])?;
//!
//! let search = nim.search();
//! assert_eq!(search.evaluate(&position)?.outcome, Some(Outcome::Alice));
//! assert_eq!(search.grundy(&position)?, Some(3 ^ 4 ^ 5));
//! assert_eq!(search.moves(&position)?[0].parts[0].get("heap"), Some(vec![1, 4, 5]));
//! # Ok::<(), chiplab::Error>(())
//! ```

mod api;
mod budget;
mod cleanup;
#[doc(hidden)]
pub mod cli;
mod contest;
mod deadline;
mod discover;
mod error;
mod explore;
mod formula;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod game;
mod memory;
mod output;
mod parallel;
mod plot;
mod position;
mod process;
mod prove;
mod query;
mod report;
mod rule;
mod simd;
mod solve;
mod table;
#[cfg(test)]
mod testing;
mod text;
mod verify;

pub use api::{
    Board, Counterexample, Game, Integers, Move, Position, Rule, Search, Table, Verdict,
};
pub use error::{Error, Result};
pub use position::{Amount, Evaluation, Outcome, Side, Value};
