//! The checksum by which `discover --out` knows a rule that it wrote, and that nobody has edited.

use std::path::Path;

use crate::error::{Result, bail};
use crate::text::{MAX_SOURCE_BYTES, read_file};

/// Starts the last line of a rule in a file, which ends with a checksum of the lines before.
const SEAL: &str =
    "# Written by `chiplab discover`, which may replace it while it is unedited. Checksum: ";

pub fn sealed(rule: &str) -> String {
    format!("{rule}{SEAL}{}\n", checksum(rule))
}

/// Of the words alone, since an editor may tidy the spaces of a file that nobody meant to change.
fn checksum(rule: &str) -> String {
    let mut checksum = flate2::Crc::new();
    for word in rule.split_whitespace() {
        checksum.update(format!("{word} ").as_bytes());
    }
    format!("{:08x}", checksum.sum())
}

pub fn refuse_replacing_users_work(out: &Path) -> Result<()> {
    let is_intact = |(rule, sum): (&str, &str)| checksum(rule) == sum.trim();
    let is_ours = |text: String| text.is_empty() || text.rsplit_once(SEAL).is_some_and(is_intact);
    if out.is_file() && !read_file(out, "rule", MAX_SOURCE_BYTES).is_ok_and(is_ours) {
        bail!(
            "{} was not written by `discover --out`, or has been edited since; write to another file, or replace it with --force",
            out.display()
        );
    }
    Ok(())
}
