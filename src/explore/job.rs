//! The work on one request. It has threads of its own, so that a long search holds up nothing else,
//! and it answers in lines of JSON: any number of `progress` or `bytes`, then `result` or `problem`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use hyper::body::Bytes;
use serde::Serialize;
use serde_json::Value as Json;
use tokio::sync::mpsc;

use super::Workbench;
use crate::deadline::Lease;
use crate::error::{Error, Result};
use crate::parallel::lock;
use crate::solve::Solver;

/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;
const LINES_IN_FLIGHT: usize = 8;
const BETWEEN_REPORTS: Duration = Duration::from_millis(100);

pub type Answered<T> = Result<T, PageError>;

/// Answers the JSON of one kind of request.
pub type Handler = fn(&PageJob, &[u8]) -> Answered<Json>;

/// An error, and where the page is to show it.
#[derive(Serialize)]
pub struct PageError {
    part: Culprit,
    message: String,
    line: Option<u32>,
}

/// What the user has to change.
#[derive(Serialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
pub enum Culprit {
    Game,
    Setting,
    Rule,
    /// Whatever was asked for.
    Request,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Notice<'a> {
    Progress {
        doing: &'a str,
        share: Option<f64>,
    },
    /// A part of a download, in Base64.
    Bytes(String),
    Result(Json),
    Problem(PageError),
}

/// The reading end of a job. The job stops when this is dropped.
pub struct Lines {
    pub receiver: mpsc::Receiver<Vec<u8>>,
    _lease: Lease,
}

#[derive(Clone)]
pub struct Sender(mpsc::Sender<Vec<u8>>);

pub struct PageJob {
    pub workbench: Arc<Workbench>,
    /// Its deadline passes when nobody waits for the answer.
    pub solver: Solver,
    pub sender: Sender,
}

impl Culprit {
    pub fn blame(self, error: Error) -> PageError {
        PageError { part: self, message: error.to_string(), line: error.line() }
    }
}

impl From<Error> for PageError {
    fn from(error: Error) -> PageError {
        Culprit::Request.blame(error)
    }
}

impl Notice<'_> {
    fn text(&self) -> Vec<u8> {
        let mut text = serde_json::to_vec(self).expect("its keys are all text");
        text.push(b'\n');
        text
    }
}

impl Sender {
    /// Waits for room, and tells whether anybody still reads.
    pub fn send(&self, line: &Notice) -> bool {
        self.0.blocking_send(line.text()).is_ok()
    }

    /// Leaves the line out if there is no room.
    fn offer(&self, line: &Notice) {
        let _ = self.0.try_send(line.text());
    }
}

pub fn start(workbench: Arc<Workbench>, handler: Handler, body: Bytes) -> Lines {
    let (sender, receiver) = mpsc::channel(LINES_IN_FLIGHT);
    let lease = Lease::take();
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(workbench.threads).stack_size(STACK_BYTES);
    let solver = Solver { deadline: lease.deadline(), ..workbench.solver };
    let job = PageJob { workbench, solver, sender: Sender(sender) };
    match pool.build() {
        Ok(pool) => pool.spawn(move || _ = job.sender.send(&job.answer(handler, &body))),
        Err(cause) => {
            let message =
                format!("cannot start the threads: {cause}; ask for fewer with --threads");
            job.sender.offer(&Notice::Problem(Error::new(message).into()));
        }
    }
    Lines { receiver, _lease: lease }
}

impl PageJob {
    fn answer(&self, handler: Handler, body: &[u8]) -> Notice<'static> {
        // Jobs share only whole values behind locks, so a panic leaves nothing half done.
        let answer = catch_unwind(AssertUnwindSafe(|| handler(self, body))).unwrap_or_else(|_| {
            Err(Error::new("this is a bug in chiplab; its terminal tells more").into())
        });
        answer.map_or_else(Notice::Problem, Notice::Result)
    }

    pub fn say(&self, doing: &str) {
        self.sender.offer(&Notice::Progress { doing, share: None });
    }

    /// To be told of each further share of the work.
    pub fn progress(&self, doing: &'static str) -> impl Fn(f64) + Sync {
        self.say(doing);
        let state = Mutex::new((0.0, Instant::now()));
        move |share| {
            let (done, reported) = &mut *lock(&state);
            *done += share;
            if reported.elapsed() >= BETWEEN_REPORTS {
                *reported = Instant::now();
                self.sender.offer(&Notice::Progress { doing, share: Some(done.min(1.0)) });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explore::{Library, View};
    use crate::game::catalogue;

    #[test]
    fn a_panic_is_a_problem_like_any_other() {
        let loaded = catalogue::load_bundled("nim").unwrap().unwrap();
        let library = Library::new(&loaded, View::default()).unwrap();
        let workbench = Arc::new(Workbench::new(library, crate::testing::solver(), 2));
        let mut lines = start(workbench, |_, _| panic!("as planned"), Bytes::new());
        let line: Json = serde_json::from_slice(&lines.receiver.blocking_recv().unwrap()).unwrap();
        assert!(line["problem"]["message"].as_str().unwrap().contains("a bug"));
    }
}
