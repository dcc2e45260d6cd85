//! What the command line says of how a table is written.

use super::words::Words;
use crate::error::{Result, bail};

#[derive(Debug, Clone, Default)]
pub struct TableFormat {
    /// The names of the columns, or of a grid's axes and values.
    pub names: Option<Vec<String>>,
    pub grid: Option<Labels>,
    pub words: Words,
}

/// Whether a grid's first row and column number the others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Labels {
    /// If its corner is empty or a name
    Auto,
    #[value(alias = "labeled")]
    Labelled,
    Bare,
}

impl TableFormat {
    /// Stands in `--columns` for a column that is not wanted.
    pub const SKIPPED: &str = "_";

    pub fn new(
        columns: Option<&str>,
        grid: Option<Labels>,
        words: Option<&str>,
    ) -> Result<TableFormat> {
        let split = |text: &str| -> Vec<String> {
            let is_gap = |c: char| c == ',' || c.is_whitespace();
            text.split(is_gap).filter(|name| !name.is_empty()).map(String::from).collect()
        };
        let names = columns.map(split);
        if names.as_ref().is_some_and(Vec::is_empty) {
            bail!("--columns is empty; name the columns, as in 'n, k, outcome'");
        }
        Ok(TableFormat {
            names,
            grid,
            words: words.map(Words::parse).transpose()?.unwrap_or_default(),
        })
    }
}
