//! Where a report's files go, and how they get there: as drafts first, and in their places only
//! once none of them would replace a file of the user's.

use std::fs;
use std::path::{Path, PathBuf};

use super::draft::{DraftFile, ReportFile};
use super::ledger::{self, Found, PageLedger};
use super::markdown::url;
use super::page::{self, Page};
use super::proof::{self, ProofVerdict};
use super::{Observer, gallery};
use crate::error::{Result, bail};
use crate::game::Game;
use crate::output::{Output, remove_stale};

const REPORTS: &str = "reports";

/// The folder that holds all reports.
#[derive(Clone, Copy)]
pub struct Root<'p>(pub &'p Path);

impl Root<'_> {
    fn under(self, path: &str) -> PathBuf {
        if self.0 == Path::new(".") { path.into() } else { self.0.join(path) }
    }

    pub fn of_game(self, game: &Game) -> Result<GameFolder> {
        if matches!(game.name.as_str(), "" | "." | "..") {
            bail!("`{}` cannot name a folder; rename the game's file", game.name);
        }
        let folder = GameFolder {
            own: self.under(REPORTS).join(&game.name),
            tables: self.under(page::TABLES),
        };
        folder.ledger()?;
        Ok(folder)
    }

    /// The gallery's path, unless a file of the user's is there.
    pub fn gallery(self) -> Result<PathBuf> {
        let path = self.under(REPORTS).join(page::NAME);
        match Found::at(&path) {
            Found::Nothing | Found::Sealed(_) => Ok(path),
            Found::Unsealed(text) if gallery::is_gallery(&text) => Ok(path),
            Found::Unsealed(_) | Found::Foreign => Err(ledger::refusal(&path)),
        }
    }

    pub fn write_gallery(self, pages: &[Page], observer: &dyn Observer) -> Result<()> {
        let path = self.gallery()?;
        let text = PageLedger::default().seal(&gallery::markdown(pages))?;
        Output::create(&path)?.finish_with(text.as_bytes())?;
        observer.wrote(&path)
    }
}

pub struct GameFolder {
    own: PathBuf,
    tables: PathBuf,
}

impl GameFolder {
    /// One beside the page.
    pub fn file(&self, name: &str) -> ReportFile {
        ReportFile { path: self.own.join(name), link: url(name) }
    }

    pub fn table(&self, name: &str) -> ReportFile {
        ReportFile { path: self.tables.join(name), link: url(&page::table_path(name)) }
    }

    /// The files that are there now, and that are as a report on this game left them.
    fn ledger(&self) -> Result<PageLedger> {
        let path = self.own.join(page::NAME);
        let found = match Found::at(&path) {
            Found::Unsealed(text) if !page::is_page(&text) => return Err(ledger::refusal(&path)),
            Found::Foreign => return Err(ledger::refusal(&path)),
            found => found,
        };
        let mut kept = PageLedger::default();
        let files = names_in(&self.own).map(|name| self.file(&name));
        let tables = names_in(&self.tables).map(|name| self.table(&name));
        for ReportFile { path, link } in files.chain(tables) {
            let checksum = match &found {
                Found::Sealed(ledger) => (ledger.files.get(&link).copied())
                    .filter(|&recorded| ledger::checksum_at(&path) == Some(recorded)),
                Found::Unsealed(text) if text.contains(&format!("]({link})")) => {
                    ledger::checksum_at(&path)
                }
                _ if link == page::PROOF && proof::has_seal(&path) => ledger::checksum_at(&path),
                _ => None,
            };
            kept.files.extend(checksum.map(|checksum| (link, checksum)));
        }
        if let Found::Sealed(ledger) = found {
            kept.proof = ledger.proof.filter(|_| kept.files.contains_key(page::PROOF));
        }
        Ok(kept)
    }

    /// What the proof of an earlier run says, if its file is as that run left it.
    pub fn earlier_verdict(&self) -> Result<Option<ProofVerdict>> {
        Ok(self.ledger()?.proof)
    }

    /// Puts the drafts and the page in their places. Of the report's earlier files, it removes those
    /// that are `stale`.
    pub fn publish(
        &self,
        drafts: &[DraftFile],
        stale: &[ReportFile],
        page: &Page,
        observer: &dyn Observer,
    ) -> Result<()> {
        let mut ledger = self.ledger()?;
        for DraftFile { entry: ReportFile { path, link }, file } in drafts {
            let Some(checksum) = ledger::checksum(path, file) else {
                bail!("cannot read the draft of {}", path.display());
            };
            let was_own = ledger.files.insert(link.clone(), checksum).is_some();
            if !was_own && path.exists() && ledger::checksum_at(path) != Some(checksum) {
                return Err(ledger::refusal(path));
            }
        }
        let stale = stale.iter().filter(|entry| ledger.files.remove(&entry.link).is_some());
        let stale: Vec<&ReportFile> = stale.collect();
        ledger.proof = page.proof.as_ref().map(|proof| proof.verdict);

        // All are written before any is renamed, so that a full disk leaves the old report whole.
        let mut outputs = drafts.iter().map(DraftFile::copied).collect::<Result<Vec<Output>>>()?;
        let page_path = self.own.join(page::NAME);
        let mut output = Output::create(&page_path)?;
        output.write(ledger.seal(&page.markdown())?.as_bytes())?;
        outputs.push(output);
        for ReportFile { path, .. } in stale {
            remove_stale(path)?;
        }
        outputs.into_iter().try_for_each(Output::finish)?;
        drafts.iter().try_for_each(|draft| observer.wrote(draft.path()))?;
        observer.wrote(&page_path)
    }
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok())
}
