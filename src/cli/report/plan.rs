//! The steps of one game's report: its table, its figures, and the check and the proof of its rule.

use std::collections::BTreeSet;

use super::planner::{Flag, Planner};
use crate::cli::options::{self, Fallback, SettingOptions};
use crate::error::Result;
use crate::report::{ProofPlan, ReportPlan, RulePlan, table};
use crate::rule::Rule;
use crate::solve::Settings;
use crate::table::Source;

impl Planner<'_> {
    pub fn plan(&self) -> Result<ReportPlan> {
        let game = &self.loaded.game;
        let settings = self.settings.settings(self.game, game, Fallback::GameSize, self.solver)?;
        let rule = match &self.rule {
            Some(given) => Some(options::given_rule(self.loaded, given)?),
            None => Rule::of_game(self.loaded)?,
        };
        Ok(ReportPlan {
            table_command: self.table_command(&settings),
            figures: self.figures()?,
            rule: rule.map(|rule| self.rule(rule, &settings)).transpose()?,
            settings,
            solver: self.solver,
        })
    }

    fn table_command(&self, settings: &Settings) -> String {
        let out = Flag::new("out", table::file_name(settings));
        let flags = self.board_flags().chain(self.set_flags()).chain([out]);
        let summary = if table::tabulation(settings).summary { " --summary" } else { "" };
        self.command("tabulate", flags) + summary
    }

    fn rule(&self, rule: Rule, settings: &Settings) -> Result<RulePlan> {
        let mut flags = Vec::from_iter(self.board_flags().chain(self.set_flags()));
        flags.extend(self.rule_flag());
        let mut settings = settings.clone();
        let asked = self.settings;
        if settings.game.has_board() && asked.board.is_empty() && asked.map.is_none() {
            let all =
                asked.settings(self.game, &settings.game, Fallback::UpToGameSize, self.solver);
            match all.ok().filter(table::is_quick) {
                Some(all) => settings = all,
                None => {
                    // A size may follow the parameters, and --board holds for all their values.
                    let sizes =
                        BTreeSet::from_iter(settings.settings.iter().map(|board| board.size));
                    let board = Vec::from_iter(sizes.iter().map(ToString::to_string));
                    flags.extend(board.iter().map(|size| Flag::new("board", size)));
                    let own = SettingOptions { board, ..asked.clone() };
                    settings =
                        own.settings(self.game, &settings.game, Fallback::GameSize, self.solver)?;
                }
            }
        }
        Ok(RulePlan {
            rule,
            source: Source::Solve(settings),
            command: self.command("verify", flags),
            proof: self.settings.map.is_none().then(|| self.proof()).transpose()?,
        })
    }

    fn proof(&self) -> Result<ProofPlan> {
        Ok(ProofPlan {
            assignments: self.game.sweep(&self.loaded.game)?.assignments(),
            // A fault in the game's own rule does not stop the proof of another.
            own_rule: Rule::of_game(self.loaded).unwrap_or(None),
            time: self.proof_time,
            command: self.command("prove", self.set_flags().chain(self.rule_flag())),
        })
    }
}
