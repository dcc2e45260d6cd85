//! A report's files, which wait in temporary ones until all are written.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::output::Output;

/// A file of a report.
pub struct ReportFile {
    pub path: PathBuf,
    /// The page's link to it.
    pub link: String,
}

/// What an entry is to hold.
pub struct DraftFile {
    pub entry: ReportFile,
    pub file: File,
}

impl DraftFile {
    /// The draft, and the way to write it.
    pub fn new(entry: ReportFile) -> Result<(DraftFile, Output)> {
        let name =
            format!("a draft of {} in {}", entry.path.display(), std::env::temp_dir().display());
        let failure = |cause| Error::io(format_args!("write {name}"), &cause);
        let file = tempfile::tempfile().map_err(failure)?;
        let writer = file.try_clone().map_err(failure)?;
        Ok((DraftFile { entry, file }, Output::through(writer, name)))
    }

    pub fn of_text(entry: ReportFile, text: &str) -> Result<DraftFile> {
        let (draft, output) = DraftFile::new(entry)?;
        output.finish_with(text.as_bytes())?;
        Ok(draft)
    }

    pub fn path(&self) -> &Path {
        &self.entry.path
    }

    /// A file in progress that holds the draft.
    pub fn copied(&self) -> Result<Output> {
        let path = self.path();
        let failure =
            |cause| Error::io(format_args!("read the draft of {}", path.display()), &cause);
        let mut output = Output::create(path)?;
        let mut reader = BufReader::new(&self.file);
        reader.rewind().map_err(failure)?;
        while let chunk @ [_, ..] = reader.fill_buf().map_err(failure)? {
            output.write(chunk)?;
            let length = chunk.len();
            reader.consume(length);
        }
        Ok(output)
    }
}
