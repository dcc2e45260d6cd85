//! A folder of tests, in which only files that were written here are ever replaced.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use flate2::Crc;
use serde::{Deserialize, Serialize};

use crate::error::{Result, bail};
use crate::output::{Output, remove_stale};
use crate::text::read_file_without_comments;

/// It is hidden, so that `*` matches only tests.
const LEDGER: &str = ".chiplab-tests.json";
const MOST_LEDGER_BYTES: usize = 16 << 20;

#[derive(Default, Serialize, Deserialize)]
struct Ledger {
    /// By name: the file's checksum, or while it is being replaced, either of two.
    files: BTreeMap<String, BTreeSet<u32>>,
}

pub struct TestFolder {
    path: PathBuf,
    ledger: Ledger,
    /// The digits in a test's number.
    digits: usize,
}

impl TestFolder {
    /// Refuses a folder where one of so many tests would replace a file of the user's.
    pub fn open(path: &Path, tests: usize) -> Result<Self> {
        let record = path.join(LEDGER);
        let mut ledger = Ledger::default();
        if record.exists() {
            let text = read_file_without_comments(&record, "record of tests", MOST_LEDGER_BYTES)?;
            ledger = serde_json::from_str(&text).or_else(|cause| {
                bail!("{} is damaged ({cause}); write to another folder", record.display())
            })?;
        }
        let folder = Self { path: path.to_owned(), ledger, digits: tests.to_string().len().max(2) };
        (0..tests)
            .flat_map(|index| folder.names(index))
            .try_for_each(|name| folder.require_own(&name))?;
        Output::create(&record)?;
        Ok(folder)
    }

    /// Of a test's input and its answers.
    pub fn names(&self, index: usize) -> [String; 2] {
        ["in", "ans"].map(|ending| format!("{:01$}.{ending}", index + 1, self.digits))
    }

    fn is_own(&self, name: &str) -> bool {
        let path = self.path.join(name);
        let is_plain =
            !name.contains(std::path::is_separator) && path.is_file() && !path.is_symlink();
        let known = self.ledger.files.get(name).filter(|_| is_plain);
        known
            .is_some_and(|known| std::fs::read(path).is_ok_and(|it| known.contains(&checksum(&it))))
    }

    fn require_own(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        if path.symlink_metadata().is_ok() && !self.is_own(name) {
            bail!(
                "{} is not as `gen` left it, and would be replaced; move it away, or write to another folder",
                path.display()
            );
        }
        Ok(())
    }

    /// Writes each test's input and answers, and removes what is left of a larger earlier set.
    pub fn write(&mut self, tests: &[[String; 2]]) -> Result<()> {
        let named = tests
            .iter()
            .enumerate()
            .flat_map(|(index, texts)| self.names(index).into_iter().zip(texts));
        let files: BTreeMap<String, &String> = named.collect();
        files.keys().try_for_each(|name| self.require_own(name))?;
        let mut new = Ledger::default();
        for (name, text) in &files {
            let checksum = checksum(text.as_bytes());
            new.files.entry(name.clone()).or_default().insert(checksum);
            self.ledger.files.entry(name.clone()).or_default().insert(checksum);
        }
        self.record()?;
        for (name, text) in &files {
            Output::create_in_tidy_folder(&self.path.join(name))?.finish_with(text.as_bytes())?;
        }
        for name in
            self.ledger.files.keys().filter(|it| !files.contains_key(*it) && self.is_own(it))
        {
            remove_stale(&self.path.join(name))?;
        }
        self.ledger = new;
        self.record()
    }

    fn record(&self) -> Result<()> {
        let json = serde_json::to_string(&self.ledger).expect("its keys are all text");
        Output::create(&self.path.join(LEDGER))?.finish_with((json + "\n").as_bytes())
    }
}

/// Carriage returns do not count, since version control may add them.
fn checksum(text: &[u8]) -> u32 {
    let mut checksum = Crc::new();
    text.split(|&byte| byte == b'\r').for_each(|part| checksum.update(part));
    checksum.sum()
}
