//! `chiplab tabulate`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::console;
use super::machine::Machine;
use super::options::{self, GameOptions, SettingOptions, Turn};
use super::outputs;
use super::status::Status;
use crate::error::{Result, bail};
use crate::output::{Output, refuse_other_format};
use crate::solve::{Settings, Shard};
use crate::table::Tabulation;
use crate::text::counted;

/// Solve every position and write the table as CSV
#[derive(clap::Args)]
#[command(after_help = "Examples:
  chiplab tabulate --board 8x6 --out table.csv
  chiplab tabulate long-step-chase --board 2..12 --summary")]
pub struct Options {
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    settings: SettingOptions,
    /// Whose turn
    #[arg(long, value_enum, ignore_case = true, default_value = "both")]
    turn: Turn,
    /// Only the positions where this holds; it may use `outcome`, `depth`, `grundy` and `score`
    #[arg(long = "where", value_name = "FORMULA", allow_hyphen_values = true)]
    filter: Option<String>,
    /// Leave out the depth, which is faster and needs less memory
    #[arg(long)]
    no_depth: bool,
    /// Add a column of Grundy values
    #[arg(long, conflicts_with = "summary")]
    grundy: bool,
    /// Give only the counts of outcomes and the greatest depth, for each board and turn
    #[arg(long)]
    summary: bool,
    /// A CSV file (.gz compresses), or DIR/ for a file per board, where a rerun skips finished files
    #[arg(long, short, value_name = "FILE|DIR/")]
    out: Option<PathBuf>,
    /// Compress with gzip
    #[arg(long)]
    gzip: bool,
    /// Take share I of N of the boards, from 1; the shares cost about the same
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

pub fn run(options: &Options, machine: &Machine) -> Result<Status> {
    let loaded = options.game.load()?;
    let game = &loaded.game;
    let sweep = options.settings.sweep(&options.game, game)?;
    let mut settings = Settings::of_sweep(&sweep, false, machine.solver())?;
    if let Some(shard) = options.shard {
        settings.keep_shard(shard);
    }
    let out = outputs::file(options.out.as_deref());
    let folder = out.filter(|path| is_folder(path));
    let tabulation = Tabulation {
        selection: options::selection(game, options.turn, options.filter.as_deref())?,
        depth: !options.no_depth,
        grundy: options.grundy,
        summary: options.summary,
        gzip: options.gzip || folder.is_none() && out.is_some_and(outputs::is_gzip),
    };
    if tabulation.gzip && out.is_none() && std::io::stdout().is_terminal() {
        bail!("compressed data is not written to a terminal; add --out, or leave out --gzip");
    }
    let bar = machine.bar("solving");
    let progress = |share| bar.advance(share);
    if let Some(folder) = folder {
        let written = tabulation.fill(folder, &settings, &sweep, &progress)?;
        drop(bar);
        if !machine.quiet {
            let files = counted(written as u64, "file");
            let skipped = settings.settings.len() - written;
            console::say(format!("wrote {files} in {}; {skipped} already there", folder.display()));
        }
        return Ok(Status::Done);
    }
    let output = match out {
        Some(path) => {
            outputs::protect_inputs(path, &loaded, &[options.settings.map.as_deref()])?;
            refuse_other_format(path)?;
            Output::create(path)?
        }
        None => Output::standard_beside_progress(bar.is_shown()),
    };
    tabulation.write(&settings, output, &progress).map(|()| Status::Done)
}

fn is_folder(path: &Path) -> bool {
    path.to_string_lossy().ends_with(std::path::is_separator) || path.is_dir()
}
