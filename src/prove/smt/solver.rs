//! z3 or cvc5, run as a process within a budget.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::model::Model;
use super::portfolio::Portfolio;
use super::script::Script;
use crate::deadline::Deadline;
use crate::error::{Error, Result, bail, excerpt};
use crate::process::{self, Finished, Termination};
use crate::prove::meter::{Exhausted, ProofBudget};

const MOST_OUTPUT: usize = 1 << 20;
const VERSION_TIMEOUT: Duration = Duration::from_secs(2);
/// A solver has a time limit of its own, this much later than ours, in case this process is killed
/// outright.
const GRACE_SECONDS: u64 = 2;
/// That limit is counted in milliseconds, in 32 bits.
const MOST_SECONDS: u64 = 1 << 20;
/// The part of a solver's memory that a limit on its data does not count.
const CODE_BYTES: u128 = 24 << 20;
/// With less for its data, a solver dies before it can say why.
const LEAST_DATA_BYTES: u128 = 32 << 20;
/// Shells may overflow on a greater limit.
const MOST_DATA_BYTES: u128 = 1 << 50;
/// Runs `$2` with at most `$1` KiB of data, since cvc5 has no option for that. Each thread's whole
/// stack counts as data, so stacks get their usual size. An abort leaves no core file.
const CONFINE: &str =
    r#"{ ulimit -Sd "$1"; ulimit -Ss 8192; ulimit -Sc 0; } 2>/dev/null; shift; exec "$@""#;
/// The exit codes of a shell, or of the dynamic loader, for a program that cannot be started.
const CANNOT_START: [i32; 2] = [126, 127];
/// What z3, cvc5 and their libraries print when they are refused memory, in lower case.
const OUT_OF_MEMORY: [&str; 4] =
    ["out of memory", "bad_alloc", "cannot allocate", "cannot reallocate"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum SolverKind {
    Z3,
    Cvc5,
}

const KINDS: [(&str, SolverKind); 2] = [("z3", SolverKind::Z3), ("cvc5", SolverKind::Cvc5)];

#[derive(Debug, Clone)]
pub struct SmtSolver {
    path: PathBuf,
    kind: SolverKind,
    portfolio: Portfolio,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SatResult {
    /// No values make the term true.
    Unsat,
    Sat,
    Exhausted(Exhausted),
    /// Anything else; this completes "the SMT solver ...".
    Unknown(String),
    /// The automata cannot decide it, for this reason.
    GaveUp(String),
}

impl SmtSolver {
    pub const HOW_TO_INSTALL: &str = "install z3 with `pip install z3-solver` or as your system's \
        `z3` package, or give the path of z3 or cvc5 with --smt-solver";

    fn new(path: PathBuf, kind: SolverKind) -> SmtSolver {
        SmtSolver { path, kind, portfolio: Portfolio::default() }
    }

    /// The first z3 on `PATH` that runs, or else the first such cvc5. If none does, the first of
    /// all, whose failure will tell the user why.
    pub fn find() -> Option<SmtSolver> {
        let folders: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
        let mut candidates = Vec::new();
        for (name, kind) in KINDS {
            let paths = folders.iter().map(|folder| folder.join(name));
            candidates.extend(paths.filter(|it| it.is_file()).map(|it| SmtSolver::new(it, kind)));
        }
        candidates.iter().find(|solver| solver.runs()).or(candidates.first()).cloned()
    }

    /// The program at `path`. It is driven as z3 unless it says that it is cvc5.
    pub fn at(path: &Path) -> Result<SmtSolver> {
        let mut solver = SmtSolver::new(path.to_owned(), SolverKind::Z3);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if path.is_dir() {
            bail!("{} is a folder; give --smt-solver the program itself", path.display());
        } else if let Some((_, kind)) = KINDS.into_iter().find(|(known, _)| name.contains(known)) {
            solver.kind = kind;
        } else if solver.version()?.output.contains("cvc") {
            solver.kind = SolverKind::Cvc5;
        }
        Ok(solver)
    }

    /// One that is slow to start, as on a busy machine, counts as running.
    fn runs(&self) -> bool {
        self.version().is_ok_and(|finished| match finished.ending {
            Termination::Exited(status) => status.success(),
            ending => ending == Termination::TimedOut,
        })
    }

    fn version(&self) -> Result<Finished> {
        self.run(Command::new(&self.path).arg("--version"), "", VERSION_TIMEOUT, Deadline::NEVER)
    }

    fn run(
        &self,
        command: &mut Command,
        input: &str,
        limit: Duration,
        deadline: Deadline,
    ) -> Result<Finished> {
        let cannot_start = |cause: &str| {
            let path = self.path.display();
            let remedy = Self::HOW_TO_INSTALL;
            Error::new(format!("cannot start the SMT solver {path}: {cause}; {remedy}"))
        };
        let finished =
            process::run_unless_cancelled(command, input.into(), limit, MOST_OUTPUT, deadline)
                .map_err(|cause| cannot_start(&cause.to_string()))?;
        match finished.ending {
            Termination::Exited(status)
                if status.code().is_some_and(|it| CANNOT_START.contains(&it)) =>
            {
                Err(cannot_start(&finished.errors.trim().replace(char::is_control, " ")))
            }
            _ => Ok(finished),
        }
    }

    /// `input` is the script's text, with whatever else is asked. `None` if there is no room for
    /// the solver.
    fn feed(&self, script: &Script, input: &str, budget: ProofBudget) -> Result<Option<Finished>> {
        // The solver reads a copy of the input.
        let data_bytes = budget.room().saturating_sub(CODE_BYTES + input.len() as u128);
        if data_bytes < LEAST_DATA_BYTES {
            return Ok(None);
        }
        let kibibytes = (data_bytes.min(MOST_DATA_BYTES) >> 10).to_string();
        let command = || {
            let mut command = Command::new("/bin/sh");
            command.args(["-c", CONFINE, "sh", &kibibytes]).arg(&self.path);
            command
        };
        let limit = budget.deadline.remaining();
        let seconds = limit.as_secs().min(MOST_SECONDS) + GRACE_SECONDS;
        let finished = match self.kind {
            SolverKind::Cvc5 => {
                let own_limit = format!("--tlimit={seconds}000");
                self.run(command().args(["--lang=smt2", &own_limit]), input, limit, budget.deadline)
            }
            SolverKind::Z3 => self.portfolio.race(script, budget.deadline, |tactic, slice| {
                let own_limit = format!("-T:{seconds}");
                self.run(
                    command().args(["-in", &own_limit]).args(tactic),
                    input,
                    slice,
                    budget.deadline,
                )
            }),
        };
        finished.map(Some)
    }

    /// Only a clean exit with the one word counts: after an error, a solver goes on without the
    /// statement that it could not read.
    pub fn decide(&self, script: &Script, budget: ProofBudget) -> Result<SatResult> {
        let Some(Finished { ending, output, errors }) =
            self.feed(script, &script.for_solver(), budget)?
        else {
            return Ok(SatResult::Exhausted(Exhausted::Memory));
        };
        let printed = format!("{output} {errors}");
        let lacks_memory = OUT_OF_MEMORY.iter().any(|words| printed.to_lowercase().contains(words));
        Ok(match (ending, output.trim()) {
            (Termination::TimedOut, _) => SatResult::Exhausted(Exhausted::Time),
            _ if lacks_memory => SatResult::Exhausted(Exhausted::Memory),
            (Termination::Exited(status), "unsat") if status.success() => SatResult::Unsat,
            (Termination::Exited(status), "sat") if status.success() => SatResult::Sat,
            (_, "unknown") => SatResult::Unknown("answered `unknown`".to_owned()),
            (Termination::Exited(status), _) if !status.success() => {
                let words = excerpt(printed.trim());
                SatResult::Unknown(format!("failed ({status}) and printed `{words}`"))
            }
            (_, output) => {
                SatResult::Unknown(format!("printed `{}`, which is no answer", excerpt(output)))
            }
        })
    }

    /// Values of the `variables` that make the term true, if the solver finds any within 64 bits.
    /// Nothing rests on them until they have been checked.
    pub fn model(
        &self,
        script: &Script,
        variables: &[&str],
        budget: ProofBudget,
    ) -> Result<Option<Model>> {
        let input = format!(
            "(set-option :produce-models true)\n{}(get-value ({}))\n",
            script.for_solver(),
            variables.join(" ")
        );
        let finished = self.feed(script, &input, budget)?;
        Ok(finished.and_then(|finished| Model::read(&finished.output, variables)))
    }
}
