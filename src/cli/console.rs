//! Standard output, messages and the progress bar.

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use super::status::Status;
use crate::error::Result;
use crate::output::Output;
use crate::parallel::lock;
use crate::text::counted;

/// The positions that this run's searches have reached.
pub static REACHED: AtomicU64 = AtomicU64::new(0);

/// Writes a line to standard error, which may be closed, or shared with other processes.
pub fn say(message: impl Display) {
    let _ = std::io::stderr().write_all(format!("{message}\n").as_bytes());
}

/// Writes a run's result to standard output. A closed pipe does not change its `status`.
pub fn print(text: &str, status: Status) -> Result<Status> {
    match Output::standard().finish_with(text.as_bytes()) {
        Err(error) if !error.is_closed_pipe() => Err(error),
        _ => Ok(status),
    }
}

/// A progress bar with the time left, or for a search that cannot tell that, with the positions
/// reached. It shows on a terminal, once a run has proved slow, and goes when it is dropped.
pub struct Bar {
    shown: Option<ProgressBar>,
    done: Mutex<f64>,
}

pub struct Reminder {
    _cancels_on_drop: mpsc::Sender<()>,
}

impl Bar {
    const PATIENCE: Duration = Duration::from_secs(3);
    const STEPS: f64 = 1e6;
    const WIDTH: usize = 30;
    const DELAY: Duration = Duration::from_millis(150);

    pub fn new(quiet: bool, doing: &str) -> Bar {
        let shown = (!quiet && std::io::stderr().is_terminal()).then(|| {
            let doing = doing.to_owned();
            let reached_before = REACHED.load(Relaxed);
            let line = move |state: &ProgressState, line: &mut dyn std::fmt::Write| {
                let reached = REACHED.load(Relaxed) - reached_before;
                let _ = line.write_str(&Self::line(&doing, state, reached));
            };
            let style = ProgressStyle::with_template("{line}").expect("the template is one key");
            let bar = ProgressBar::new(Self::STEPS as u64).with_style(style.with_key("line", line));
            bar.enable_steady_tick(Self::DELAY);
            bar
        });
        Bar { shown, done: Mutex::new(0.0) }
    }

    fn line(doing: &str, state: &ProgressState, reached: u64) -> String {
        let mut parts = Vec::new();
        if state.pos() > 0 {
            let filled = "=".repeat((state.fraction() * Self::WIDTH as f32) as usize);
            let percent = (state.fraction() * 100.0) as u32;
            let left = HumanDuration(state.eta());
            parts.push(format!("[{filled:0$}] {percent}%, {left:#} left", Self::WIDTH));
        }
        parts.extend((reached > 0).then(|| counted(reached, "position") + " reached"));
        if parts.is_empty() || state.elapsed() < Self::DELAY {
            return String::new();
        }
        format!("{doing} {}", parts.join(", "))
    }

    pub fn is_shown(&self) -> bool {
        self.shown.is_some()
    }

    /// Says something if the reminder is still held once the run has proved slow.
    pub fn remind(&self, message: String) -> Reminder {
        let (sender, receiver) = mpsc::channel();
        let bar = self.shown.clone().unwrap_or_else(ProgressBar::hidden);
        let _ = std::thread::Builder::new().spawn(move || {
            if receiver.recv_timeout(Self::PATIENCE) == Err(RecvTimeoutError::Timeout) {
                bar.suspend(|| say(message));
            }
        });
        Reminder { _cancels_on_drop: sender }
    }

    /// A further `share` of the work is done.
    pub fn advance(&self, share: f64) {
        let Some(bar) = &self.shown else { return };
        let mut done = lock(&self.done);
        *done += share;
        bar.set_position((done.min(1.0) * Self::STEPS) as u64);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.shown.iter().for_each(ProgressBar::finish_and_clear);
    }
}

/// Says what a search of unknown length is doing: on one line of a terminal, and elsewhere on a
/// new line every few seconds.
pub struct Spinner {
    shown: Option<ProgressBar>,
    /// When the next line is due, if there is no terminal.
    due: Mutex<Option<Instant>>,
}

impl Spinner {
    const PAUSE: Duration = Duration::from_secs(5);

    pub fn new(quiet: bool) -> Spinner {
        let shown = (!quiet && std::io::stderr().is_terminal()).then(|| {
            let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
            let style = style.unwrap_or_else(|_| ProgressStyle::default_spinner());
            let spinner = ProgressBar::new_spinner().with_style(style);
            spinner.enable_steady_tick(Bar::DELAY);
            spinner
        });
        let due = (!quiet && shown.is_none()).then(|| Instant::now() + Self::PAUSE);
        Spinner { shown, due: Mutex::new(due) }
    }

    pub fn show(&self, doing: &str) {
        if let Some(spinner) = &self.shown {
            spinner.set_message(doing.to_owned());
        }
        if let Some(due) = lock(&self.due).as_mut().filter(|due| **due <= Instant::now()) {
            *due = Instant::now() + Self::PAUSE;
            say(doing);
        }
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        self.shown.iter().for_each(ProgressBar::finish_and_clear);
    }
}
