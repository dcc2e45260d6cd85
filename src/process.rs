//! Runs another program to its end, under limits on time and output.

use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::cleanup::{Leftover, guarded};

/// How much of the end of standard error is kept.
const ERROR_TAIL: usize = 2000;
/// How long to wait for a pipe that a process outside the child's group holds open.
const PIPE_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    /// It printed more than was allowed.
    Flooded,
}

#[derive(Debug, Clone)]
pub struct Finished {
    pub ending: Ending,
    pub output: String,
    /// The end of what it wrote to standard error.
    pub errors: String,
}

/// Feeds `input` to a program while reading what it prints, so that neither side waits on a full
/// pipe. Whatever the program started is killed with it. The error is for one that cannot start.
pub fn run(
    command: &mut Command,
    input: Vec<u8>,
    timeout: Duration,
    most_output: usize,
) -> io::Result<Finished> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let (mut child, group) = guarded(|| {
        let child = command.spawn()?;
        let group = Leftover::ProcessGroup(child.id());
        Ok((child, group))
    })?;
    let (Some(mut stdin), Some(stdout), Some(stderr)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        return Err(io::Error::other("its pipes could not be made"));
    };
    // A program may stop reading early, and is judged by its answers alone.
    in_background(move || drop(stdin.write_all(&input)))?;
    let output = in_background(move || {
        let mut output = Vec::new();
        let _ = stdout.take(most_output as u64 + 1).read_to_end(&mut output);
        output
    })?;
    let errors = in_background(move || tail(stderr))?;
    let status = child.wait_timeout(timeout)?;
    drop(group);
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }
    let output = output.recv_timeout(PIPE_PATIENCE);
    let ending = match (status, &output) {
        (_, Ok(output)) if output.len() > most_output => Ending::Flooded,
        (Some(status), Ok(_)) => Ending::Exited(status),
        _ => Ending::TimedOut,
    };
    let text =
        |bytes: Option<Vec<u8>>| String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned();
    Ok(Finished {
        ending,
        output: text(output.ok()),
        errors: text(errors.recv_timeout(PIPE_PATIENCE).ok()),
    })
}

fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<Receiver<T>> {
    let (sender, receiver) = channel();
    std::thread::Builder::new().stack_size(256 << 10).spawn(move || drop(sender.send(work())))?;
    Ok(receiver)
}

fn tail(mut stream: impl Read) -> Vec<u8> {
    let (mut tail, mut chunk) = (Vec::new(), vec![0; 1 << 16]);
    while let Ok(length @ 1..) = stream.read(&mut chunk) {
        tail.extend_from_slice(&chunk[..length]);
        tail.drain(..tail.len().saturating_sub(ERROR_TAIL));
    }
    tail
}
