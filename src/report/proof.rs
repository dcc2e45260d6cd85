//! The verdict of `prove` as a file, which outlasts a run on a machine with no SMT solver.

use std::path::Path;

use crate::prove::Conjecture;
use crate::text::{MAX_SOURCE_BYTES, read_file};

pub struct ProofFile {
    pub text: String,
}

/// The file's last line. It ties the verdict to what was proved, so that an old proof is never
/// shown beside a changed rule or game.
fn seal(Conjecture { game, settings, rule, .. }: &Conjecture) -> String {
    let mut checksum = flate2::Crc::new();
    let settings = format!("{settings:?}");
    let lines = game.text.lines().chain(rule.text.lines()).chain([settings.as_str()]);
    lines.for_each(|line| checksum.update(format!("{line}\n").as_bytes()));
    format!("Checksum of the game, its parameters and the rule: {:08x}", checksum.sum())
}

impl ProofFile {
    pub fn new(conjecture: &Conjecture, verdict: &str) -> Self {
        Self { text: format!("{verdict}\n{}\n", seal(conjecture)) }
    }

    /// What an earlier run wrote at `path`, if that is about this very conjecture.
    pub fn earlier(conjecture: &Conjecture, path: &Path) -> Option<Self> {
        let text = path.is_file().then(|| read_file(path, "proof", MAX_SOURCE_BYTES))?.ok()?;
        (text.lines().last() == Some(&seal(conjecture))).then_some(Self { text })
    }

    /// Its first paragraph.
    pub fn headline(&self) -> String {
        self.text
            .lines()
            .take_while(|line| !line.is_empty())
            .map(|line| format!("{line}\n"))
            .collect()
    }

    pub fn refutes(&self) -> bool {
        self.text.starts_with("Refuted")
    }

    pub fn is_undecided(&self) -> bool {
        self.text.starts_with("Undecided")
    }
}
