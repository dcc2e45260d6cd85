//! The folder of `--smt`.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use crate::cli::outputs;
use crate::error::{Result, bail};
use crate::game::catalogue::Loaded;
use crate::output::{Output, remove_stale};
use crate::prove::SMT_FILE_MARK;

/// So that a folder that cannot be written is refused before the proof.
pub fn check(folder: &Path) -> Result<()> {
    Output::create(&folder.join("probe.smt2")).map(drop)
}

/// Writes the files, and removes those of an earlier proof, which would pass for part of this one.
pub fn keep<Files: Iterator<Item = (String, String)>>(
    folder: &Path,
    files: impl Fn() -> Files,
    loaded: &Loaded,
    rule: Option<&str>,
) -> Result<()> {
    let mut kept = HashSet::new();
    for (name, _) in files() {
        let path = folder.join(&name);
        outputs::protect_inputs(&path, loaded, &[rule.map(Path::new)])?;
        if path.exists() && !is_ours(&path) {
            bail!(
                "{} was not written by chiplab prove; move it, or give --smt another folder",
                path.display()
            );
        }
        kept.insert(OsString::from(name));
    }
    for (name, text) in files() {
        Output::create_in_tidy_folder(&folder.join(name))?.finish_with(text.as_bytes())?;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let path = entry.path();
        let is_numbered = name.as_encoded_bytes().first().is_some_and(u8::is_ascii_digit);
        if is_numbered && !kept.contains(&name) && is_ours(&path) {
            remove_stale(&path)?;
        }
    }
    Ok(())
}

fn is_ours(path: &Path) -> bool {
    let mut start = [0; SMT_FILE_MARK.len()];
    path.is_file()
        && path.extension().is_some_and(|ending| ending == "smt2")
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == SMT_FILE_MARK.as_bytes()
}
