//! A `[[figure]]` of a game's file, whose keys mean what the options of `plot` do.

use std::path::Path;

use clap::Parser;

use super::planner::{Flag, Planner};
use crate::cli::options::{Fallback, GameOptions, SettingOptions};
use crate::cli::plot::figure::FigureOptions;
use crate::error::{Error, Result};
use crate::game::Figure;
use crate::report::{FigurePlan, in_figure};
use crate::table::Source;

/// The options of `plot` that a figure may have.
#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Keys {
    #[arg(long)]
    set: Vec<String>,
    #[command(flatten)]
    settings: SettingOptions,
    #[command(flatten)]
    figure: FigureOptions,
}

impl Keys {
    fn of(flags: &[Flag]) -> Result<Keys> {
        let words = flags.iter().map(|Flag { name, value }| format!("--{name}={value}"));
        Keys::try_parse_from(words).map_err(|error| {
            let message = error.to_string();
            let cause = message.split("\n\n").next().unwrap_or_default();
            Error::new(cause.trim_start_matches("error: ").trim_end().to_owned())
        })
    }
}

impl Planner<'_> {
    /// The game's figures or the default one, each checked and ready to be drawn.
    pub(super) fn figures(&self) -> Result<Vec<FigurePlan>> {
        let figures = &self.loaded.game.figures;
        let default = figures.is_empty().then(|| self.default_figure());
        let plan = |figure: &Figure| {
            let file_name = format!("{}.png", figure.name);
            self.figure(&file_name, figure).map_err(in_figure(&file_name))
        };
        figures.iter().chain(&default).map(plan).collect()
    }

    /// It shows what the game's table is about.
    fn default_figure(&self) -> Figure {
        let game = &self.loaded.game;
        let shown = [("score", game.is_scoring()), ("grundy", game.has_sums())];
        let shown = shown.into_iter().find_map(|(name, applies)| applies.then_some(name));
        Figure {
            name: shown.unwrap_or("outcome").to_owned(),
            caption: None,
            options: Vec::from_iter(shown.map(|shown| ("show".to_owned(), shown.to_owned()))),
        }
    }

    /// A figure's own keys, and the report's options where the figure leaves them open.
    fn flags(&self, own: &[(String, String)]) -> Vec<Flag> {
        let has = |wanted: &str| own.iter().any(|(name, _)| name == wanted);
        let shows_errors = own.iter().any(|(name, value)| name == "show" && value == "errors");
        let mut flags = Vec::new();
        flags.extend(self.board_flags().filter(|flag| match flag.name.as_str() {
            "board" | "map" => !has("board") && !has("map"),
            name => !has(name),
        }));
        if !has("set") {
            flags.extend(self.set_flags());
        }
        if !has("rule") && shows_errors {
            flags.extend(self.rule_flag());
        }
        // A game's file names other files from where it lies.
        let folder = self.loaded.path.as_deref().and_then(Path::parent);
        for (name, value) in own {
            if let Some((param, file)) = value.split_once("=@").filter(|_| name == "set") {
                let file = folder.map_or(file.into(), |folder| folder.join(file));
                flags.push(Flag::new(name, format!("{param}=@{}", file.display())));
                continue;
            }
            let file = folder.map(|folder| folder.join(value));
            let file = file.filter(|file| name == "map" || name == "rule" && file.is_file());
            flags.push(file.map_or(Flag::new(name, value), |file| Flag::new(name, file.display())));
        }
        flags
    }

    fn figure(&self, file_name: &str, given: &Figure) -> Result<FigurePlan> {
        let flags = self.flags(&given.options);
        let Keys { set, settings, figure } = Keys::of(&flags)?;
        let options = GameOptions { set, ..self.game.clone() };
        let settings =
            settings.settings(&options, &self.loaded.game, Fallback::GameSize, self.solver)?;
        let source = Source::Solve(settings);
        Ok(FigurePlan {
            file_name: file_name.to_owned(),
            plot: figure.plot(self.loaded, &source)?,
            source,
            size: figure.size,
            caption: given.caption.clone(),
            command: self.command("plot", flags.into_iter().chain([Flag::new("out", file_name)])),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use clap::CommandFactory;

    use super::Keys;
    use crate::game::FIGURE_KEYS;

    #[test]
    fn a_game_file_knows_every_option_of_a_figure() {
        let command = Keys::command();
        let names = command.get_arguments().flat_map(|option| {
            option.get_long().into_iter().chain(option.get_all_aliases().unwrap_or_default())
        });
        let names = BTreeSet::from_iter(names.chain(["name", "caption"]).map(String::from));
        assert_eq!(names, BTreeSet::from_iter(FIGURE_KEYS.iter().map(|key| key.replace('_', "-"))));
    }
}
