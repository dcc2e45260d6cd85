//! `--set k=3..`, which leaves a parameter open: it has every value from that one up.

use std::sync::Arc;

use super::options::GameOptions;
use crate::error::{Result, bail};
use crate::game::{Game, Sweep};
use crate::position::{MAX_SETTINGS, parse_range};
use crate::text::grouped;

pub struct OpenParams {
    /// With `k=3` in place of each `k=3..`.
    pub least: GameOptions,
    /// By their places in the game file.
    pub open: Vec<usize>,
}

impl OpenParams {
    pub fn read(options: &GameOptions, game: &Arc<Game>) -> Result<OpenParams> {
        let mut least = options.clone();
        let mut open = Vec::new();
        let index_of = |name| Sweep::new(game).index_of(name);
        for (assignment, closed) in options.set.iter().zip(&mut least.set) {
            let (name, values) = sides(assignment);
            if let Some(low) = values.strip_suffix("..").and_then(number) {
                open.push(index_of(name)?);
                if options.set.iter().filter(|other| sides(other).0 == name).count() > 1 {
                    bail!("`{name}` is left open and is also set; keep one --set for it");
                }
                *closed = format!("{name}={low}");
            } else if let Some(range) = parse_range(values)
                && range.end().abs_diff(*range.start()) >= MAX_SETTINGS as u64
            {
                index_of(name)?;
                let low = range.start();
                bail!(
                    "`{name}` has more than {} values, which is the limit of a sweep; narrow it, or write --set {name}={low}.. for every {name} from {low} up",
                    grouped(MAX_SETTINGS as u64)
                );
            }
        }
        Ok(OpenParams { least, open })
    }
}

/// The name and the values.
fn sides(assignment: &str) -> (&str, &str) {
    let (name, values) = assignment.split_once('=').unwrap_or((assignment, ""));
    (name.trim(), values.trim())
}

fn number(text: &str) -> Option<i64> {
    text.trim().parse().ok()
}
