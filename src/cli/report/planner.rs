//! What was asked of one game's report, and the commands that say the same.

use crate::cli::options::{GameOptions, SettingOptions};
use crate::game::catalogue::Loaded;
use crate::report::ProofTime;
use crate::solve::Solver;

/// An option of a command, without its dashes.
pub struct Flag {
    pub name: String,
    pub value: String,
}

impl Flag {
    pub fn new(name: &str, value: impl ToString) -> Flag {
        Flag { name: name.to_owned(), value: value.to_string() }
    }
}

/// Turns the options into the plan of one game's report.
pub struct Planner<'a> {
    pub game: &'a GameOptions,
    pub settings: &'a SettingOptions,
    pub loaded: &'a Loaded,
    /// As `--rule` would give it.
    pub rule: Option<String>,
    pub solver: Solver,
    pub proof_time: ProofTime,
}

impl Planner<'_> {
    pub fn board_flags(&self) -> impl Iterator<Item = Flag> {
        let SettingOptions { board, map, upto, horizon } = self.settings;
        let sizes = board.iter().map(|sizes| Flag::new("board", sizes));
        let window = upto.iter().map(|upto| Flag::new("upto", upto));
        let horizon = horizon.iter().map(|horizon| Flag::new("horizon", horizon));
        sizes
            .chain(window)
            .chain(horizon)
            .chain(map.iter().map(|map| Flag::new("map", map.display())))
    }

    pub fn set_flags(&self) -> impl Iterator<Item = Flag> {
        self.game.set.iter().map(|assignment| Flag::new("set", assignment))
    }

    pub fn rule_flag(&self) -> Option<Flag> {
        self.rule.as_ref().map(|rule| Flag::new("rule", rule))
    }

    /// A line for a shell that does one step of the report.
    pub fn command(&self, verb: &str, flags: impl IntoIterator<Item = Flag>) -> String {
        let mut words = vec![verb.to_owned(), self.game.name_or_path().display().to_string()];
        for Flag { name, value } in flags {
            if value.starts_with('-') {
                words.push(format!("--{name}={value}"));
            } else {
                words.extend([format!("--{name}"), value]);
            }
        }
        let quoter = shlex::Quoter::new().allow_nul(true);
        format!("chiplab {}", quoter.join(words.iter().map(String::as_str)).unwrap_or_default())
    }
}
