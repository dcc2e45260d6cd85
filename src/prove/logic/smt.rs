//! z3 or cvc5, run as a process.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::Script;
use crate::error::{Error, Result, bail, excerpt};
use crate::process::{self, Ending, Finished};

const MOST_OUTPUT: usize = 1 << 20;
const VERSION_PATIENCE: Duration = Duration::from_secs(2);
/// Each of these is quick on some quantified questions that the other never finishes, so they take
/// turns, for slices of time that double. Without quantifiers, the first beats z3's default.
const Z3_TACTICS: [&str; 2] = ["smt", "qsat"];
const FIRST_SLICE: Duration = Duration::from_millis(400);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Z3,
    Cvc5,
}

const KINDS: [(&str, Kind); 2] = [("z3", Kind::Z3), ("cvc5", Kind::Cvc5)];

#[derive(Debug, Clone)]
pub struct SmtSolver {
    path: PathBuf,
    kind: Kind,
    /// Which of [`Z3_TACTICS`] answered the last quantified question. The next is often much like it.
    last_tactic: Arc<AtomicUsize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reply {
    /// No values make the term true.
    Unsat,
    Sat,
    TimedOut,
    /// Anything else; this completes "the SMT solver ...".
    Unclear(String),
}

impl SmtSolver {
    pub const HOW_TO_INSTALL: &str = "install z3 with `pip install z3-solver` or as your system's \
        `z3` package, or give the path of z3 or cvc5 with --smt-solver";

    fn new(path: PathBuf, kind: Kind) -> SmtSolver {
        SmtSolver { path, kind, last_tactic: Arc::default() }
    }

    /// z3 if it is on `PATH`, or else cvc5.
    pub fn find() -> Option<SmtSolver> {
        let folders: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
        KINDS.into_iter().find_map(|(name, kind)| {
            let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
            let mut paths = folders.iter().map(|folder| folder.join(&file));
            paths.find(|path| path.is_file()).map(|path| SmtSolver::new(path, kind))
        })
    }

    /// The program at `path`. It is driven as z3 unless it says that it is cvc5.
    pub fn at(path: &Path) -> Result<SmtSolver> {
        let mut solver = SmtSolver::new(path.to_owned(), Kind::Z3);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if path.is_dir() {
            bail!("{} is a folder; give --smt-solver the program itself", path.display());
        } else if let Some((_, kind)) = KINDS.into_iter().find(|(known, _)| name.contains(known)) {
            solver.kind = kind;
        } else if solver.run(&["--version".into()], "", VERSION_PATIENCE)?.output.contains("cvc") {
            solver.kind = Kind::Cvc5;
        }
        Ok(solver)
    }

    fn run(&self, arguments: &[String], input: &str, limit: Duration) -> Result<Finished> {
        process::run(Command::new(&self.path).args(arguments), input.into(), limit, MOST_OUTPUT)
            .map_err(|cause| {
                let (path, remedy) = (self.path.display(), Self::HOW_TO_INSTALL);
                Error::new(format!("cannot start the SMT solver {path}: {cause}; {remedy}"))
            })
    }

    /// `input` is the script's text, with whatever else is asked.
    fn feed(&self, script: &Script, input: &str, limit: Duration) -> Result<Finished> {
        // The solver has a limit of its own, in case this process is killed outright.
        let seconds = limit.as_secs().min(1 << 20) + 2;
        if self.kind == Kind::Cvc5 {
            return self.run(
                &["--lang=smt2".into(), format!("--tlimit={seconds}000")],
                input,
                limit,
            );
        }
        let is_quantified = script.has_quantifiers();
        let first = self.last_tactic.load(Ordering::Relaxed);
        let tactics: &[usize] = if is_quantified { &[first, 1 - first] } else { &[0] };
        let mut waiting: VecDeque<_> =
            tactics.iter().map(|&tactic| (tactic, FIRST_SLICE)).collect();
        let started = Instant::now();
        loop {
            let (tactic, slice) = waiting.pop_front().unwrap_or((tactics[0], limit));
            let left = limit.saturating_sub(started.elapsed());
            let is_last = waiting.is_empty() || slice >= left;
            let arguments = [
                "-in".into(),
                format!("-T:{seconds}"),
                format!("tactic.default_tactic={}", Z3_TACTICS[tactic]),
            ];
            let finished = self.run(&arguments, input, if is_last { left } else { slice })?;
            match finished.ending {
                Ending::TimedOut if !is_last => waiting.push_back((tactic, 2 * slice)),
                _ if finished.output.starts_with("unknown") && !waiting.is_empty() => {}
                _ => {
                    if is_quantified
                        && ["sat", "unsat"].iter().any(|it| finished.output.starts_with(it))
                    {
                        self.last_tactic.store(tactic, Ordering::Relaxed);
                    }
                    return Ok(finished);
                }
            }
        }
    }

    /// Only a clean exit with the one word counts: after an error, a solver goes on without the
    /// statement that it could not read.
    pub fn decide(&self, script: &Script, limit: Duration) -> Result<Reply> {
        let Finished { ending, output, errors } = self.feed(script, &script.text(""), limit)?;
        Ok(match (ending, output.trim()) {
            (Ending::TimedOut, _) => Reply::TimedOut,
            (Ending::Exited(status), "unsat") if status.success() => Reply::Unsat,
            (Ending::Exited(status), "sat") if status.success() => Reply::Sat,
            (_, "unknown") => Reply::Unclear("answered `unknown`".to_owned()),
            (Ending::Exited(status), _) if !status.success() => {
                let words = excerpt(format!("{output} {errors}").trim());
                Reply::Unclear(format!("failed ({status}) and printed `{words}`"))
            }
            (_, output) => {
                Reply::Unclear(format!("printed `{}`, which is no answer", excerpt(output)))
            }
        })
    }

    /// Values of the `unknowns` that make the term true, if the solver finds any within 64 bits.
    /// Nothing rests on them until they have been checked.
    pub fn example(
        &self,
        script: &Script,
        unknowns: &[String],
        limit: Duration,
    ) -> Result<Option<Vec<i64>>> {
        let (text, wanted) = (script.text(""), unknowns.join(" "));
        let input = format!("(set-option :produce-models true)\n{text}(get-value ({wanted}))\n");
        let output = self.feed(script, &input, limit)?.output.replace(['(', ')'], " ");
        let mut words = output.split_whitespace();
        if words.next() != Some("sat") {
            return Ok(None);
        }
        let mut value = |name: &String| {
            words.next().filter(|word| word == name)?;
            words.next()?.parse().ok()
        };
        Ok(unknowns.iter().map(&mut value).collect())
    }
}
