//! A query, and the two procedures that may decide it.

use serde::Serialize;

use super::automata::{self, Decision, GaveUp};
use super::meter::Meter;
use super::smt::{Bool, Poison, SatResult, Script, SmtSolver, Snapshot, TermStore};

/// What a run may decide its queries with.
#[derive(Debug, Clone)]
pub enum Procedures {
    Smt(SmtSolver),
    Automata,
    /// The solver for what is linear, and automata for the rest.
    Both(SmtSolver),
}

impl Procedures {
    /// All that this machine has.
    pub fn find() -> Procedures {
        SmtSolver::find().map_or(Procedures::Automata, Procedures::Both)
    }

    pub fn smt(&self) -> Option<&SmtSolver> {
        match self {
            Procedures::Smt(smt) | Procedures::Both(smt) => Some(smt),
            Procedures::Automata => None,
        }
    }
}

/// What an obligation rests on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Procedure {
    Smt,
    Automata,
}

impl std::fmt::Display for Procedure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Procedure::Smt => "an SMT solver",
            Procedure::Automata => "finite automata",
        })
    }
}

/// Whether some values of the variables make a term true. A copy shares its parts.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Query {
    /// If it is linear.
    pub script: Option<Script>,
    /// If automata may be asked.
    terms: Option<Snapshot>,
    is_plainly_false: bool,
}

/// What automata make of a query.
pub struct AutomataResult {
    pub result: SatResult,
    /// Values with the fewest digits that make it true.
    pub values: Option<Vec<(String, i128)>>,
}

impl Query {
    /// For an SMT solver alone. The store is of no further use after this or the next.
    pub fn linear(terms: &TermStore, root: Bool) -> Result<Query, Poison> {
        let script = Script::asserting(terms, root)?;
        Ok(Query { is_plainly_false: script.is_plainly_false(), script: Some(script), terms: None })
    }

    /// For whichever procedure can take it.
    pub fn general(terms: &TermStore, root: Bool) -> Result<Query, Poison> {
        if let Some(poison) = terms.poison() {
            return Err(poison.clone());
        }
        let snapshot = terms.snapshot(root);
        let script = terms.is_linear(root).then(|| Script::asserting(terms, root)).transpose()?;
        Ok(Query { script, terms: Some(snapshot), is_plainly_false: root == Bool::FALSE })
    }

    /// Whether the term folded to `false`, which leaves nothing to decide.
    pub fn is_plainly_false(&self) -> bool {
        self.is_plainly_false
    }

    /// 1 for most queries, and more for a long one, which deserves more time.
    pub fn weight(&self) -> u32 {
        self.script.as_ref().map_or(1, Script::weight)
    }

    pub fn suits_automata(&self) -> bool {
        self.terms.is_some()
    }

    pub fn by_automata(&self, meter: Meter) -> AutomataResult {
        let bare = |result| AutomataResult { result, values: None };
        let snapshot = self.terms.as_ref().expect("automata are asked only what suits them");
        let decision = match snapshot.restored(meter.budget) {
            Ok((terms, root)) => automata::decide(&terms, root, &meter),
            Err(Poison::Exhausted(what)) => Err(what.into()),
            Err(Poison::Unsupported(why)) => return bare(SatResult::GaveUp(why)),
        };
        match decision {
            Ok(Decision::Unsat) => bare(SatResult::Unsat),
            Ok(Decision::Sat(values)) => AutomataResult { result: SatResult::Sat, values },
            Err(GaveUp::Exhausted(what)) => bare(SatResult::Exhausted(what)),
            Err(why) => bare(SatResult::GaveUp(why.to_string())),
        }
    }
}
