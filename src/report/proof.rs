//! The verdict of `prove` as a file, which outlasts a run in which the prover gets less far.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::prove::{Conjecture, ProofResult};
use crate::text::{MAX_SOURCE_BYTES, read_file};

const SEAL: &str = "Checksum of the game, its parameters and the rule: ";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProofVerdict {
    Proved,
    Refuted,
    Undecided,
}

pub struct ProofFile {
    pub text: String,
    pub verdict: ProofVerdict,
}

impl ProofFile {
    pub fn new(conjecture: &Conjecture, result: &ProofResult) -> Self {
        let verdict = match result {
            ProofResult::Proved(..) => ProofVerdict::Proved,
            ProofResult::Refuted(..) => ProofVerdict::Refuted,
            ProofResult::Undecided(..) => ProofVerdict::Undecided,
        };
        Self { text: format!("{}\n{}\n", conjecture.words(result), seal(conjecture)), verdict }
    }

    /// Its first paragraph.
    pub fn headline(&self) -> String {
        let paragraph = self.text.lines().take_while(|line| !line.is_empty());
        paragraph.map(|line| format!("{line}\n")).collect()
    }

    pub fn is_decided(&self) -> bool {
        self.verdict != ProofVerdict::Undecided
    }
}

/// The file's last line. It ties the verdict to what was proved, so that an old proof is never
/// left beside a changed rule or game.
fn seal(Conjecture { game, assignments, common, rule, .. }: &Conjecture) -> String {
    let mut checksum = flate2::Crc::new();
    let mut assignments = format!("{assignments:?}");
    assignments.extend(common.list_values.iter().flatten().map(|list| format!(" {list}")));
    let lines = game.text.lines().chain(rule.text.lines()).chain([assignments.as_str()]);
    lines.for_each(|line| checksum.update(format!("{line}\n").as_bytes()));
    format!("{SEAL}{:08x}", checksum.sum())
}

fn read(path: &Path) -> Option<String> {
    path.is_file().then(|| read_file(path, "proof", MAX_SOURCE_BYTES))?.ok()
}

/// What an earlier run wrote at `path`, if that is about this very conjecture.
pub fn text_about(conjecture: &Conjecture, path: &Path) -> Option<String> {
    read(path).filter(|text| text.lines().last() == Some(&seal(conjecture)))
}

/// Whether an earlier run wrote this, about whatever conjecture.
pub fn has_seal(path: &Path) -> bool {
    read(path).is_some_and(|text| text.lines().last().is_some_and(|line| line.starts_with(SEAL)))
}
