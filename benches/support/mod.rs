//! Runs whole processes and measures them.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

/// One run of a program, with the processes that it waited for.
#[allow(dead_code, reason = "each benchmark reads only some of the fields")]
pub struct Measured {
    pub code: Option<i32>,
    pub stdout: String,
    pub wall_seconds: f64,
    pub processor_seconds: f64,
    pub peak_bytes: u64,
}

pub fn chiplab<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Command {
    chiplab_at(Path::new(env!("CARGO_BIN_EXE_chiplab")), arguments)
}

/// The same for another build.
pub fn chiplab_at<'a>(binary: &Path, arguments: impl IntoIterator<Item = &'a str>) -> Command {
    let mut command: Command = Command::new(binary);
    command
        .args(arguments)
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    command
}

/// Standard output is kept if the command pipes it.
pub fn measure(command: &mut Command) -> Measured {
    let started: Instant = Instant::now();
    let mut child = command.spawn().expect("the program starts");
    let mut stdout: String = String::new();
    if let Some(mut pipe) = child.stdout.take() {
        pipe.read_to_string(&mut stdout).expect("the output is text");
    }
    let used = child.wait4().expect("the program ends");
    Measured {
        code: used.status.code(),
        stdout,
        wall_seconds: started.elapsed().as_secs_f64(),
        processor_seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
        peak_bytes: used.rusage.maxrss,
    }
}
