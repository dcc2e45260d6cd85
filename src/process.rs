//! Runs another program to its end as a contest's judge does, under limits on time and output.

mod supervisor;

use std::fs::File;
use std::io::{self, PipeReader, Read, Seek, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::Pid;

use crate::cleanup::{Leftover, guarded};
use crate::deadline::Deadline;

/// How much of the end of standard error is kept.
const ERROR_TAIL: usize = 2000;
const CHUNK_BYTES: u64 = 1 << 16;
/// The clock is read at least this often.
const TICK: Duration = Duration::from_millis(100);
/// A tick that lasts longer was spent suspended, which is not held against the program.
const LONGEST_TICK: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Termination {
    Exited(ExitStatus),
    TimedOut,
    /// It printed more than was allowed.
    Flooded,
}

#[derive(Debug, Clone)]
pub struct Finished {
    pub ending: Termination,
    pub output: String,
    /// The end of what it wrote to standard error.
    pub errors: String,
}

/// Runs a program with `input` as a regular file, and with a large stack. Whatever it started is
/// killed with it. The error is for one that cannot start. A `command` can be run only once.
pub fn run(
    command: &mut Command,
    input: Vec<u8>,
    timeout: Duration,
    most_output: usize,
) -> io::Result<Finished> {
    run_unless_cancelled(command, input, timeout, most_output, Deadline::NEVER)
}

/// As [`run`]; the program also times out once the deadline [is cancelled](Deadline::is_cancelled).
pub fn run_unless_cancelled(
    command: &mut Command,
    input: Vec<u8>,
    timeout: Duration,
    most_output: usize,
    deadline: Deadline,
) -> io::Result<Finished> {
    let (mut output, output_end) = Capture::new()?;
    let (mut errors, errors_end) = Capture::new()?;
    let (mut status, status_end) = Capture::new()?;
    command.stdin(file_of(&input)?).stdout(output_end).stderr(errors_end);
    let ((), supervisor) = guarded(|| {
        let child = supervisor::spawn(command, status_end)?;
        Ok(((), Leftover::Supervisor(Pid::from_child(&child))))
    })?;
    // The command would keep our copies of these open.
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());

    let mut time_left = timeout;
    let ending = loop {
        let tick = Instant::now();
        // The status comes last, so by then all output is in the pipes. They may never close.
        let has_ended = status.pipe.is_none();
        let patience = if has_ended { Duration::ZERO } else { time_left.min(TICK) };
        let printed = output.bytes.len();
        read_any([&mut output, &mut errors, &mut status], patience)?;
        errors.bytes.drain(..errors.bytes.len().saturating_sub(ERROR_TAIL));
        time_left = time_left.saturating_sub(tick.elapsed().min(LONGEST_TICK));
        if output.bytes.len() > most_output {
            break Termination::Flooded;
        } else if has_ended && output.bytes.len() == printed {
            break Termination::Exited(exit_status(&status.bytes)?);
        } else if (time_left.is_zero() || deadline.is_cancelled()) && status.bytes.is_empty() {
            break Termination::TimedOut;
        }
    };
    drop(supervisor);
    Ok(Finished { ending, output: output.text(), errors: errors.text() })
}

fn exit_status(report: &[u8]) -> io::Result<ExitStatus> {
    let killed = |_| io::Error::other("the process that watched over it was killed");
    Ok(ExitStatus::from_raw(i32::from_ne_bytes(report.try_into().map_err(killed)?)))
}

/// A regular file with no name, which a program can measure, map and rewind.
fn file_of(bytes: &[u8]) -> io::Result<File> {
    #[cfg(target_os = "linux")]
    let mut file = File::from(rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC)?);
    #[cfg(not(target_os = "linux"))]
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}

/// What has come through a pipe.
struct Capture {
    /// `None` once it has closed.
    pipe: Option<PipeReader>,
    bytes: Vec<u8>,
}

impl Capture {
    fn new() -> io::Result<(Capture, io::PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        Ok((Capture { pipe: Some(reader), bytes: Vec::new() }, writer))
    }

    /// Takes some of what is waiting.
    fn read(&mut self) -> io::Result<()> {
        let Some(pipe) = &self.pipe else { return Ok(()) };
        match pipe.take(CHUNK_BYTES).read_to_end(&mut self.bytes) {
            Ok(length) if (length as u64) < CHUNK_BYTES => self.pipe = None,
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
            _ => {}
        }
        Ok(())
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }
}

/// Waits up to `patience` for news on any pipe, and reads from each.
fn read_any(captures: [&mut Capture; 3], patience: Duration) -> io::Result<()> {
    let open = captures.iter().filter_map(|capture| capture.pipe.as_ref());
    let mut watched: Vec<PollFd> = open.map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
    let patience = Timespec::try_from(patience).map_err(io::Error::other)?;
    match poll(&mut watched, Some(&patience)) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    captures.into_iter().try_for_each(Capture::read)
}
