//! The options of `solve`.

use std::path::PathBuf;

use crate::cli::contest::ContestOptions;
use crate::cli::options::{GameOptions, SettingOptions, Turn};

/// Answer single positions, such as `a=5 heap=[1,2]` or `h w coordinates`, or a contest's input
#[derive(clap::Args)]
#[command(after_help = "Examples:
  chiplab solve --position '1000000 1000000000 1 5 1000000 7' --depth
  chiplab solve long-step-chase --position '3 3 1 1 3 3' --explain")]
pub struct Options {
    #[command(flatten)]
    pub game: GameOptions,
    /// Answer this position, and not the lines of standard input; repeatable
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    pub position: Vec<String>,
    #[command(flatten)]
    pub settings: SettingOptions,
    /// Whose turn; `both` gives two answers, Alice's turn first
    #[arg(long, value_enum, ignore_case = true, default_value = "alice")]
    pub turn: Turn,
    /// Add the depth, where there is one
    #[arg(long)]
    pub depth: bool,
    /// Add the Grundy value
    #[arg(long)]
    pub grundy: bool,
    /// Write an object of JSON for each answer, a line each
    #[arg(long)]
    pub json: bool,
    /// Add every move with its value, for which a rule needs no depth
    #[arg(long)]
    pub moves: bool,
    /// Draw the board, value every move and play out a best line
    #[arg(long)]
    pub explain: bool,
    /// Check this rule on small tables, then answer from it wherever it claims all that is asked [default: a bundled game's own]
    #[arg(long, value_name = "FILE|TEXT")]
    pub rule: Option<String>,
    /// Answer by solving alone
    #[arg(long, conflicts_with = "rule")]
    pub no_rule: bool,
    /// Write to this file
    #[arg(long, short, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Read the input of the game's contest problem, and print that problem's output
    #[arg(long, conflicts_with_all = ["position", "depth", "grundy", "json", "moves", "explain"])]
    pub contest: bool,
    /// With --contest: the answers for Alice, Bob and a draw
    #[arg(long, value_name = "A,B,D", requires = "contest", allow_hyphen_values = true)]
    pub words: Option<String>,
    #[command(flatten)]
    pub format: ContestOptions,
}
