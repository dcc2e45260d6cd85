//! Which files are a report's own, so that it replaces nothing else.
//!
//! A page ends in a comment with its own checksum, and that of each file that reports on its game
//! have written. A file that is not listed, or that has been edited, is the user's.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek};
use std::path::Path;

use flate2::Crc;
use serde::{Deserialize, Serialize};

use super::proof::ProofVerdict;
use crate::error::{Error, Result};
use crate::text::read_file;

const OPENING: &str = "<!-- Checksums, by which `chiplab report` knows what it may replace: ";
const CLOSING: &str = " -->";
/// A page quotes a rule and a game's comments, with escapes.
const MOST_PAGE_BYTES: usize = 16 << 20;

#[derive(Default, Serialize, Deserialize)]
pub struct PageLedger {
    /// Of the text above the comment.
    page: u32,
    /// By the page's link to the file.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, u32>,
    /// What the file of the proof says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proof: Option<ProofVerdict>,
}

/// What lies where a page is to go.
pub enum Found {
    Nothing,
    Sealed(PageLedger),
    /// The text of a page with no ledger: the user's, or one from a release that kept none.
    Unsealed(String),
    /// Edited, or no page at all.
    Foreign,
}

impl PageLedger {
    /// The page with this ledger below it.
    pub fn seal(mut self, page: &str) -> Result<String> {
        self.page = text_checksum(page.as_bytes()).unwrap_or_default();
        let json = serde_json::to_string(&self)
            .map_err(|cause| Error::new(format!("cannot record the report's files: {cause}")))?;
        Ok(format!("{page}\n{OPENING}{json}{CLOSING}\n"))
    }
}

impl Found {
    pub fn at(path: &Path) -> Found {
        if !path.exists() {
            return Found::Nothing;
        }
        let Some(Ok(text)) = path.is_file().then(|| read_file(path, "page", MOST_PAGE_BYTES))
        else {
            return Found::Foreign;
        };
        let Some((page, comment)) = text.rsplit_once(&format!("\n{OPENING}")) else {
            return Found::Unsealed(text);
        };
        let json = comment.trim_end().strip_suffix(CLOSING).unwrap_or_default();
        match serde_json::from_str::<PageLedger>(json) {
            Ok(ledger) if Some(ledger.page) == text_checksum(page.as_bytes()) => {
                Found::Sealed(ledger)
            }
            _ => Found::Foreign,
        }
    }
}

pub fn refusal(path: &Path) -> Error {
    Error::new(format!(
        "{} is not as `report` left it, and would be replaced; move it away, or write to another folder with --out",
        path.display()
    ))
}

/// Of a regular file that can be read.
pub fn checksum_at(path: &Path) -> Option<u32> {
    checksum(path, &path.is_file().then(|| File::open(path))?.ok()?)
}

/// Of what `file` holds, or is to hold, at `path`. A picture's compression does not count, since it
/// differs between processors.
pub fn checksum(path: &Path, mut file: &File) -> Option<u32> {
    file.rewind().ok()?;
    if path.extension().is_none_or(|ending| ending != "png") {
        return text_checksum(BufReader::new(file));
    }
    let mut picture = png::Decoder::new(BufReader::new(file)).read_info().ok()?;
    let mut checksum = Crc::new();
    while let Some(row) = picture.next_row().ok()? {
        checksum.update(row.data());
    }
    Some(checksum.sum())
}

/// Line endings do not count, since version control may change them.
fn text_checksum(text: impl BufRead) -> Option<u32> {
    let mut checksum = Crc::new();
    for line in text.lines() {
        checksum.update(line.ok()?.as_bytes());
        checksum.update(b"\n");
    }
    Some(checksum.sum())
}
