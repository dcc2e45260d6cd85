//! Where data goes: standard output, or a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::cleanup::{Guard, Leftover, guarded};
use crate::error::{Error, Result, bail};

/// A file in progress is called `.NAME.XXXXXX.partial`.
const PARTIAL: &str = ".partial";
const CLEAR_LINE: &[u8] = b"\r\x1b[K";

/// An unbuffered destination. If it is dropped before [`Output::finish`], an old file stays as it was.
pub struct Output {
    name: String,
    sink: Sink,
}

enum Sink {
    Standard {
        shares_screen: bool,
    },
    /// A device or a named pipe, which is written through.
    Special(File),
    Replacing {
        file: File,
        partial: PathBuf,
        target: PathBuf,
        _guard: Guard,
    },
}

impl Output {
    pub fn standard() -> Output {
        Self::standard_beside_progress(false)
    }

    /// If a progress bar `is_shown` on the same screen, each write first clears its line.
    pub fn standard_beside_progress(is_shown: bool) -> Output {
        let sink = Sink::Standard { shares_screen: is_shown && io::stdout().is_terminal() };
        Output { name: "to standard output".to_owned(), sink }
    }

    /// Opens `path`, and makes its folder, so that a bad path shows before any long work.
    pub fn create(path: &Path) -> Result<Output> {
        if let Ok(target) = follow_links(path) {
            remove_abandoned(folder_of(&target), |name| Some(name.as_ref()) == target.file_name());
        }
        Self::create_in_tidy_folder(path)
    }

    /// As [`Output::create`], for one of many files, after [`remove_abandoned`].
    pub fn create_in_tidy_folder(path: &Path) -> Result<Output> {
        let name = path.display().to_string();
        if path.is_dir() || name.ends_with(std::path::is_separator) {
            bail!("{name} is a folder; name a file inside it");
        }
        let sink = open(path).map_err(|cause| Error::io(format_args!("write {name}"), &cause))?;
        Ok(Output { name, sink })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let written = match &mut self.sink {
            Sink::Standard { shares_screen } => {
                if *shares_screen {
                    let _ = io::stderr().write_all(CLEAR_LINE);
                }
                io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
            }
            Sink::Special(file) | Sink::Replacing { file, .. } => file.write_all(bytes),
        };
        written.map_err(|cause| self.failure(&cause))
    }

    /// Puts the file in its place.
    pub fn finish(self) -> Result<()> {
        let Sink::Replacing { file, partial, target, .. } = &self.sink else { return Ok(()) };
        file.sync_data()
            .and_then(|()| fs::rename(partial, target))
            .map_err(|cause| self.failure(&cause))
    }

    /// As [`Output::finish`], but a file that another process put there first stays.
    pub fn finish_unless_present(self) -> Result<()> {
        let Sink::Replacing { file, partial, target, .. } = &self.sink else { return Ok(()) };
        file.sync_data().map_err(|cause| self.failure(&cause))?;
        // Linking never replaces, but not every disk has links.
        if fs::hard_link(partial, target).is_ok() || target.exists() {
            Ok(())
        } else {
            self.finish()
        }
    }

    /// Writes `bytes` as the whole output.
    pub fn finish_with(mut self, bytes: &[u8]) -> Result<()> {
        self.write(bytes)?;
        self.finish()
    }

    /// The free bytes on the disk, if this goes to one and the system tells.
    pub fn room(&self) -> Option<u128> {
        let Sink::Replacing { target, .. } = &self.sink else { return None };
        room_in(folder_of(target))
    }

    fn failure(&self, cause: &io::Error) -> Error {
        Error::io(format_args!("write {}", self.name), cause)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where a chain of symbolic links ends, whether or not a file is there.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = folder_of(&path).join(fs::read_link(&path)?);
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}

fn open(path: &Path) -> io::Result<Sink> {
    let old = fs::metadata(path).ok();
    // `/dev/stdout` may lead to a regular file, which the shell has open and must not lose.
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
        .iter()
        .any(|it| path.starts_with(it));
    if is_descriptor || old.as_ref().is_some_and(|old| !old.is_file()) {
        return File::options().append(true).open(path).map(Sink::Special);
    }
    if old.is_some() {
        // Renaming would replace even a file that its owner has protected.
        File::options().append(true).open(path)?;
    }
    let target = follow_links(path)?;
    fs::create_dir_all(folder_of(&target))?;
    let tag: String = std::iter::repeat_with(fastrand::alphanumeric).take(6).collect();
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    let partial = target.with_file_name(format!(".{name}.{tag}{PARTIAL}"));
    let (file, _guard) =
        guarded(|| Ok((File::create_new(&partial)?, Leftover::File(partial.clone()))))?;
    // The lock tells other runs that this file is not abandoned; not every disk has locks.
    let _ = file.try_lock();
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
    }
    Ok(Sink::Replacing { file, partial, target, _guard })
}

/// Removes what killed runs left of the files whose names are `wanted`.
pub fn remove_abandoned(folder: &Path, wanted: impl Fn(&str) -> bool) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let tagged = name
            .to_str()
            .and_then(|name| name.strip_prefix('.')?.strip_suffix(PARTIAL)?.rsplit_once('.'));
        if tagged.is_some_and(|(name, _)| wanted(name))
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(unix)]
pub fn room_in(folder: &Path) -> Option<u128> {
    let disk = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    Some(u128::from(disk.f_bavail) * u128::from(disk.f_frsize))
}

#[cfg(not(unix))]
pub fn room_in(_: &Path) -> Option<u128> {
    None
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
