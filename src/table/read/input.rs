//! The bytes of a table, whose start can be looked at first even if they come through a pipe.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use crate::error::{Error, Result, bail};
use crate::parallel::lock;
use crate::solve::Progress;

type Stream = Box<dyn Read + Send>;

#[derive(Clone)]
pub struct TableInput {
    /// `-` is standard input.
    path: PathBuf,
    /// All the bytes and their number, if a look has opened them.
    opened: Arc<Mutex<Option<(Stream, u64)>>>,
}

impl TableInput {
    pub fn new(path: PathBuf) -> Self {
        Self { path, opened: Arc::default() }
    }

    #[cfg(any(test, fuzzing))]
    pub fn of_bytes(name: &str, bytes: &[u8]) -> Self {
        let stream: Stream = Box::new(Cursor::new(bytes.to_vec()));
        Self { path: name.into(), opened: Mutex::new(Some((stream, 0))).into() }
    }

    fn is_standard(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    pub fn name(&self) -> String {
        if self.is_standard() {
            "standard input".to_owned()
        } else {
            self.path.display().to_string()
        }
    }

    /// The bytes from the start, and their number or 0.
    fn stream(&self) -> Result<(Stream, u64)> {
        if let Some(opened) = lock(&self.opened).take() {
            return Ok(opened);
        }
        if self.is_standard() {
            return Ok((Box::new(io::stdin()), 0));
        }
        if self.path.is_dir() {
            bail!(
                "{} is a folder; name one table, or `cat` them all into `--table -`",
                self.name()
            );
        }
        let failed = |cause| Error::io(format_args!("read the table {}", self.name()), &cause);
        let file = File::open(&self.path).map_err(failed)?;
        let length = file.metadata().map_err(failed)?.len();
        Ok((Box::new(file), length))
    }

    /// Tells `progress` of each share that has been read.
    pub(super) fn open<'a>(&self, progress: Progress<'a>) -> Result<impl Read + use<'a>> {
        let (stream, length) = self.stream()?;
        let note = move |bytes: &[u8]| {
            if length > 0 {
                progress(bytes.len() as f64 / length as f64);
            }
        };
        Ok(Watched { stream, note })
    }

    /// What `look` reads is read again by the next to open it.
    pub(super) fn peek<T>(&self, look: impl FnOnce(&mut dyn Read) -> T) -> Result<T> {
        let (stream, length) = self.stream()?;
        let mut start = Vec::new();
        let mut watched = Watched { stream, note: |bytes: &[u8]| start.extend_from_slice(bytes) };
        let seen = look(&mut watched);
        let rest = watched.stream;
        *lock(&self.opened) = Some((Box::new(Cursor::new(start).chain(rest)), length));
        Ok(seen)
    }
}

struct Watched<F> {
    stream: Stream,
    note: F,
}

impl<F: FnMut(&[u8])> Read for Watched<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        (self.note)(&buffer[..count]);
        Ok(count)
    }
}
