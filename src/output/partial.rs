//! A file in progress, which takes its target's place by an atomic rename.
//!
//! It is called `.NAME.MACHINE-PID-RANDOM.partial`. The name says whose it is from its first
//! moment, and on a shared disk whose locks reach no further than one machine.

use std::fs::{self, DirEntry, File};
use std::io::{self, ErrorKind, Seek};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};
use tempfile::NamedTempFile;

use crate::cleanup::{Guard, Leftover, guarded};

const ENDING: &str = ".partial";
/// So much of the target's name leaves room for the rest on any disk.
const MOST_NAME_BYTES: usize = 100;
const RANDOM_LETTERS: usize = 6;
/// Another machine's process cannot be seen, so its file is abandoned once it is idle this long.
const LONGEST_IDLE: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const USUAL_MODE: u32 = 0o666;
const PRIVATE_MODE: u32 = 0o600;

/// Tells apart the machines and containers in which a process id means different things.
static MACHINE: LazyLock<u32> = LazyLock::new(|| {
    let namespace = fs::read_link("/proc/self/ns/pid").unwrap_or_default();
    let mut checksum = flate2::Crc::new();
    checksum.update(rustix::system::uname().nodename().to_bytes());
    checksum.update(&fs::read("/etc/machine-id").unwrap_or_default());
    checksum.update(namespace.as_os_str().as_encoded_bytes());
    checksum.sum()
});

pub struct Partial {
    file: NamedTempFile,
    target: PathBuf,
    /// The file that is there now, open for writing.
    old: Option<File>,
    _guard: Guard,
}

impl Partial {
    pub fn create(target: PathBuf, old: Option<File>) -> io::Result<Partial> {
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let end = (0..=MOST_NAME_BYTES).rfind(|&end| name.is_char_boundary(end)).unwrap_or(0);
        let prefix = format!(".{}.{:08x}-{}-", &name[..end], *MACHINE, std::process::id());
        let mut options = File::options();
        options.read(true).write(true).create_new(true);
        options.mode(if old.is_some() { PRIVATE_MODE } else { USUAL_MODE });
        let (file, _guard) = guarded(|| {
            let file = tempfile::Builder::new()
                .prefix(&prefix)
                .rand_bytes(RANDOM_LETTERS)
                .suffix(ENDING)
                .make_in(folder_of(&target), |path| options.open(path))?;
            let leftover = Leftover::File(file.path().to_owned());
            Ok((file, leftover))
        })?;
        // A second sign of life, between clones of one machine; not every disk has locks.
        let _ = file.as_file().try_lock();
        Ok(Partial { file, target, old, _guard })
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    pub fn target(&self) -> &Path {
        &self.target
    }

    /// Where a new file may not have the old one's group or its place, the old one is rewritten.
    pub fn replace_target(self) -> io::Result<()> {
        let Some(old) = &self.old else { return Ok(self.file.persist(&self.target).map(drop)?) };
        if inherit_access(self.file(), old).is_err() {
            return copy(self.file(), old);
        }
        match self.file.persist(&self.target) {
            Ok(_) => Ok(()),
            // Another user's file in a sticky folder, or a file that is mounted.
            Err(refusal)
                if matches!(
                    refusal.error.kind(),
                    ErrorKind::PermissionDenied | ErrorKind::ResourceBusy
                ) =>
            {
                copy(refusal.file.as_file(), old)
            }
            Err(failure) => Err(failure.error),
        }
    }

    /// Does nothing if the target is there.
    pub fn become_new_target(self) -> io::Result<()> {
        if self.old.is_some() {
            return Ok(());
        }
        match self.file.persist_noclobber(&self.target) {
            // Some disks can rename only by replacing.
            Err(refusal) if !self.target.exists() => {
                Ok(refusal.file.persist(&self.target).map(drop)?)
            }
            _ => Ok(()),
        }
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Gives `new` the group and permissions of `old`, and its owner if this process may.
fn inherit_access(new: &File, old: &File) -> io::Result<()> {
    let access = old.metadata()?;
    if new.metadata()?.gid() != access.gid() {
        fchown(new, None, Some(access.gid()))?;
    }
    new.set_permissions(access.permissions())?;
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{XattrFlags, fgetxattr, fsetxattr};
        const ACCESS_LIST: &str = "system.posix_acl_access";
        const MOST_ATTRIBUTE_BYTES: usize = 1 << 16;
        let mut list = vec![0; MOST_ATTRIBUTE_BYTES];
        if let Ok(length) = fgetxattr(old, ACCESS_LIST, &mut list[..]) {
            fsetxattr(new, ACCESS_LIST, &list[..length], XattrFlags::empty())?;
        }
    }
    let _ = fchown(new, Some(access.uid()), None);
    Ok(())
}

/// What lies past the old end goes first, so that a full disk leaves the old file as it was.
fn copy(mut from: &File, mut to: &File) -> io::Result<()> {
    let length = from.metadata()?.len();
    let old_length = to.metadata()?.len();
    from.seek(io::SeekFrom::Start(old_length))?;
    to.seek(io::SeekFrom::Start(old_length))?;
    io::copy(&mut from, &mut to).inspect_err(|_| drop(to.set_len(old_length)))?;
    from.rewind()?;
    to.rewind()?;
    io::copy(&mut io::Read::take(from, old_length), &mut to)?;
    to.set_len(length)?;
    to.sync_data()
}

/// Removes the files in progress that killed runs have left.
pub fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_abandoned(&entry).unwrap_or(false) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// `None` for any other file.
fn is_abandoned(entry: &DirEntry) -> Option<bool> {
    let name = entry.file_name().into_string().ok()?;
    let (_, tag) = name.strip_prefix('.')?.strip_suffix(ENDING)?.rsplit_once('.')?;
    let (machine, rest) = tag.split_once('-')?;
    let (writer, _) = rest.split_once('-').filter(|(_, random)| random.len() == RANDOM_LETTERS)?;
    let writer = Pid::from_raw(writer.parse().ok()?)?;
    let metadata = entry.metadata().ok().filter(|metadata| metadata.is_file())?;
    let is_gone = if u32::from_str_radix(machine, 16).ok()? == *MACHINE {
        test_kill_process(writer) == Err(Errno::SRCH)
    } else {
        metadata.modified().ok()?.elapsed().ok()? > LONGEST_IDLE
    };
    let is_locked =
        |file: File| matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock));
    Some(is_gone && !File::open(entry.path()).is_ok_and(is_locked))
}
