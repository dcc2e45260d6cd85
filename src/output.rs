//! Where data goes: standard output, or a file that appears whole or not at all.

mod partial;

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

pub use partial::remove_abandoned;

use crate::error::{Error, Result, bail};
use partial::{Partial, folder_of};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;
/// Endings that promise something else than CSV, plain or in gzip.
const NOT_CSV: &str = "7z arrow avro br bz2 db dta duckdb feather h5 hdf hdf5 htm html ipc jpeg jpg \
    json jsonl lz4 mat msgpack nc ndjson npy npz ods orc parquet pdf pickle pkl png pq rar rda \
    rdata rds sav sqlite sqlite3 svg tar tgz toml tsv xls xlsb xlsm xlsx xml xz yaml yml zip zst";
const CLEAR_LINE: &[u8] = b"\r\x1b[K";

/// An unbuffered destination. If it is dropped before [`Output::finish`], an old file stays as it was.
pub struct Output {
    name: String,
    sink: Destination,
}

enum Destination {
    Standard {
        shares_screen: bool,
    },
    /// A device, a named pipe or anything that is open already, which is written through.
    Special(Box<dyn Write + Send>),
    Replacing(Partial),
}

impl Output {
    pub fn standard() -> Output {
        Self::standard_beside_progress(false)
    }

    /// If a progress bar `is_shown` on the same screen, each write first clears its line.
    pub fn standard_beside_progress(is_shown: bool) -> Output {
        let sink = Destination::Standard { shares_screen: is_shown && io::stdout().is_terminal() };
        Output { name: "to standard output".to_owned(), sink }
    }

    /// Opens `path`, and makes its folder, so that a bad path shows before any long work.
    pub fn create(path: &Path) -> Result<Output> {
        if let Ok(target) = follow_links(path) {
            remove_abandoned(folder_of(&target));
        }
        Self::create_in_tidy_folder(path)
    }

    /// Writes to something that has no name; messages call it `name`.
    pub fn through(writer: impl Write + Send + 'static, name: String) -> Output {
        Output { name, sink: Destination::Special(Box::new(writer)) }
    }

    /// As [`Output::create`], for one of many files, after [`remove_abandoned`].
    pub fn create_in_tidy_folder(path: &Path) -> Result<Output> {
        let name = path.display().to_string();
        if path.is_dir() || name.ends_with(std::path::is_separator) {
            bail!("{name} is a folder; name a file inside it");
        }
        let sink = open(path).map_err(|cause| failure(&name, &cause))?;
        Ok(Output { name, sink })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let written = match &mut self.sink {
            Destination::Standard { shares_screen } => {
                if *shares_screen {
                    let _ = io::stderr().write_all(CLEAR_LINE);
                }
                io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
            }
            Destination::Special(file) => file.write_all(bytes),
            Destination::Replacing(partial) => partial.file().write_all(bytes),
        };
        written.map_err(|cause| failure(&self.name, &cause))
    }

    /// Puts the file in its place.
    pub fn finish(self) -> Result<()> {
        self.finish_if(|| Ok(true))
    }

    /// As [`Output::finish`], unless the file `is_wanted` no longer, which is asked at the last moment.
    pub fn finish_if(self, is_wanted: impl FnOnce() -> Result<bool>) -> Result<()> {
        let Destination::Replacing(partial) = self.sink else { return Ok(()) };
        partial.file().sync_data().map_err(|cause| failure(&self.name, &cause))?;
        if is_wanted()? {
            partial.replace_target().map_err(|cause| failure(&self.name, &cause))?;
        }
        Ok(())
    }

    /// As [`Output::finish`], but a file that another process put there first stays.
    pub fn finish_unless_present(self) -> Result<()> {
        let Destination::Replacing(partial) = self.sink else { return Ok(()) };
        let finished = partial.file().sync_data().and_then(|()| partial.become_new_target());
        finished.map_err(|cause| failure(&self.name, &cause))
    }

    /// Writes `bytes` as the whole output.
    pub fn finish_with(mut self, bytes: &[u8]) -> Result<()> {
        self.write(bytes)?;
        self.finish()
    }

    /// The free bytes on the disk, if this goes to one and the system tells.
    pub fn room(&self) -> Option<u128> {
        let Destination::Replacing(partial) = &self.sink else { return None };
        room_in(folder_of(partial.target()))
    }
}

fn failure(name: &str, cause: &io::Error) -> Error {
    Error::io(format_args!("write {name}"), cause)
}

/// Where a chain of symbolic links ends, whether or not a file is there.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = folder_of(&path).join(fs::read_link(&path)?);
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}

fn open(path: &Path) -> io::Result<Destination> {
    let old = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        // A name that is too long shows here.
        old => Some(old?),
    };
    // `/dev/stdout` may lead to a regular file, which the shell has open and must not lose.
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
        .iter()
        .any(|it| path.starts_with(it));
    if is_descriptor || old.as_ref().is_some_and(|old| !old.is_file()) {
        return Ok(Destination::Special(Box::new(File::options().append(true).open(path)?)));
    }
    // Renaming would replace even a file that its owner has protected.
    let old = old.map(|_| File::options().write(true).open(path)).transpose()?;
    let target = follow_links(path)?;
    fs::create_dir_all(folder_of(&target))?;
    Partial::create(target, old).map(Destination::Replacing)
}

/// The free bytes on the disk of a folder, if the system tells.
pub fn room_in(folder: &Path) -> Option<u128> {
    let disk = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    Some(u128::from(disk.f_bavail) * u128::from(disk.f_frsize))
}

/// Removes what an earlier run wrote, and this one has not written again.
pub fn remove_stale(path: &Path) -> Result<()> {
    fs::remove_file(path)
        .map_err(|cause| Error::io(format_args!("remove the old {}", path.display()), &cause))
}

/// Refuses to write CSV under a name that promises another format, such as `t.parquet` or `t.json.gz`.
pub fn refuse_other_format(output: &Path) -> Result<()> {
    let name = output.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    match name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.') {
        Some((_, ending)) if NOT_CSV.split(' ').any(|other| other == ending) => bail!(
            "{} would hold CSV, since chiplab does not write .{ending} here; end the name in .csv or .csv.gz, and convert that file",
            output.display()
        ),
        _ => Ok(()),
    }
}

/// Refuses an output that is one of the run's inputs, under whatever name.
pub fn refuse_overwriting<'p>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'p Path>,
) -> Result<()> {
    // Comparing opens both, which would wait for ever on a named pipe.
    let mut inputs = inputs.into_iter().filter(|input| input.is_file() && output.is_file());
    match inputs.find(|input| same_file::is_same_file(input, output).unwrap_or(false)) {
        Some(input) => bail!(
            "{} would overwrite the input {}; write to another file",
            output.display(),
            input.display()
        ),
        None => Ok(()),
    }
}
