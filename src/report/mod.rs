//! A game's report: its table, the verdicts on its rule, and a page that shows them with its figures.

mod gallery;
mod markdown;
mod page;
mod proof;

use std::path::{Path, PathBuf};

pub use gallery::gallery;
pub use page::{Figure, Page};
pub use proof::ProofFile;

use crate::error::{Result, bail};
use crate::game::{Board, Game};
use crate::solve::Boards;
use crate::table::Tabulation;

/// The most places, on all boards together, whose table is written row by row.
const MOST_TABULATED: f64 = (1 << 20) as f64;
/// The most places on which a rule is checked where no board is asked for.
const MOST_CHECKED: f64 = (1 << 28) as f64;

/// Where the files of reports go.
#[derive(Clone, Copy)]
pub struct Folders<'p>(pub &'p Path);

impl Folders<'_> {
    fn under(self, path: &str) -> PathBuf {
        if self.0 == Path::new(".") { path.into() } else { self.0.join(path) }
    }

    pub fn table(self, name: &str) -> PathBuf {
        self.under("data/tables").join(name)
    }

    pub fn gallery(self) -> PathBuf {
        self.under("reports").join(page::NAME)
    }

    pub fn of_game(self, game: &Game) -> Result<GameFolder> {
        if matches!(game.name.as_str(), "" | "." | "..") {
            bail!("`{}` cannot name a folder; rename the game's file", game.name);
        }
        Ok(GameFolder(self.under("reports").join(&game.name)))
    }
}

pub struct GameFolder(PathBuf);

impl GameFolder {
    pub fn page(&self) -> PathBuf {
        self.0.join(page::NAME)
    }

    pub fn check(&self) -> PathBuf {
        self.0.join(page::CHECK)
    }

    pub fn proof(&self) -> PathBuf {
        self.0.join(page::PROOF)
    }

    pub fn figure(&self, file_name: &str) -> PathBuf {
        self.0.join(file_name)
    }
}

/// The whole table of the boards, or its summary if that would be large; and the file's name.
pub fn table_of(boards: &Boards) -> (Tabulation, String) {
    let summary = boards.total_cost() > MOST_TABULATED;
    let stem = match &boards.boards[..] {
        [only] => only.file_stem(&boards.game),
        _ => boards.game.name.clone(),
    };
    let name = format!("{stem}{}.csv", if summary { "-summary" } else { "" });
    (Tabulation { depth: true, summary, ..Tabulation::default() }, name)
}

/// These boards of the game's size and all smaller ones, unless checking those would take long.
pub fn with_smaller(boards: &Boards) -> Option<Boards> {
    let sizes = boards.game.size.and_smaller().ok()?;
    if sizes.len().saturating_mul(boards.boards.len()) > crate::position::MAX_BOARDS {
        return None;
    }
    let resized = |size| boards.boards.iter().map(move |board| Board { size, ..board.clone() });
    let all = Boards { boards: sizes.into_iter().flat_map(resized).collect(), ..boards.clone() };
    (all.total_cost() <= MOST_CHECKED).then_some(all)
}
