//! A sweep as a folder with a file for each setting, which a later run can resume.

use std::path::Path;

use super::manifest::Manifest;
use super::{Header, Tabulation};
use crate::error::Result;
use crate::game::{Game, Setting, Sweep};
use crate::output::{Output, remove_abandoned, room_in};
use crate::solve::{Job, Progress, Settings};

impl Tabulation {
    /// Writes the files that `folder` lacks, and gives their number.
    /// The `settings` are of `sweep`, and a shard may have none.
    pub fn fill(
        &self,
        folder: &Path,
        settings: &Settings,
        sweep: &Sweep,
        progress: Progress,
    ) -> Result<usize> {
        let game = &settings.game;
        let mut missing = self.served(settings);
        let path = |setting: &Setting| folder.join(self.file_name(game, setting));
        missing.settings.retain(|setting| !path(setting).is_file());
        remove_abandoned(folder);
        let disk = folder.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        self.check(&missing, room_in(disk))?;
        let manifest = Manifest::new(self, sweep)?;
        manifest.claim(folder, |name| is_table_of(game, name))?;
        let write = |job: Job| {
            let setting = &job.arena.setting;
            let header = Header::new(game, std::slice::from_ref(setting))?;
            let mut sink =
                self.sink(game, &header, Output::create_in_tidy_folder(&path(setting))?)?;
            self.chunks(&job, &header, |chunk| sink.put(chunk))?;
            // Another sweep may have taken the folder while it held no table.
            sink.into_output()?.finish_if(|| manifest.check(folder).map(|()| true))
        };
        missing.for_each(self.usage(), progress, write, Ok)?;
        Ok(missing.settings.len())
    }

    /// As in `GAME-1x30-k3.csv`.
    fn file_name(&self, game: &Game, setting: &Setting) -> String {
        setting.file_stem(game) + if self.gzip { ".csv.gz" } else { ".csv" }
    }
}

fn is_table_of(game: &Game, name: &str) -> bool {
    let stem = name.strip_suffix(".gz").unwrap_or(name).strip_suffix(".csv");
    let Some(setting) = stem.and_then(|stem| stem.strip_prefix(&game.name)) else { return false };
    match setting.strip_prefix('-') {
        Some(size) if game.has_board() => size.starts_with(|first: char| first.is_ascii_digit()),
        Some(params) => game.params.iter().any(|param| params.starts_with(&param.name)),
        None => setting.is_empty() && !game.has_board(),
    }
}
