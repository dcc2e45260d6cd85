//! A term as SMT-LIB text.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::sync::Arc;

use super::flatten::flattened;
use super::store::{Poison, TermStore};
use super::term::{Bool, LinearSum, SmtTerm, TermId};
use crate::prove::meter::{Exhausted, Meter};

/// A term that is used once is written in place, up to this many bytes.
const LONGEST_UNNAMED: usize = 100;
/// A query with more terms or more remainders than this is [`flattened`].
const FEW_TERMS: usize = 1000;
const FEW_REMAINDERS: usize = 2;
/// A query deserves its time once more for each this many bytes.
const BYTES_PER_WEIGHT: usize = 1 << 18;

/// A query: whether some values of the variables make a term true. A copy shares the text.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Script {
    /// The declarations and the assertion.
    statements: Arc<str>,
    /// The assertions that [`Script::with_limit`] added.
    limits: String,
    /// Whether it has `div` or `mod`.
    divides: bool,
    pub(super) kind: ScriptKind,
}

/// What a solver is best told before it starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ScriptKind {
    Plain,
    Flattened,
    Quantified,
}

impl Script {
    /// The store is of no further use afterwards.
    pub fn asserting(terms: &TermStore, root: Bool) -> Result<Script, Poison> {
        if let Some(poison) = terms.poison() {
            return Err(poison.clone());
        }
        let ids = terms.under(root);
        if !terms.is_linear(root) {
            let why = "linear arithmetic cannot express `^`, `&` or `|` of two variables, or \
                `golden`; leave out --smt-solver, so that finite automata may decide it";
            return Err(Poison::Unsupported(why.to_owned()));
        }
        let is_remainder =
            |id: &&TermId| matches!(terms.list.borrow()[**id], SmtTerm::Remainder(..));
        let is_long =
            ids.len() > FEW_TERMS || ids.iter().filter(is_remainder).count() > FEW_REMAINDERS;
        let flat = is_long.then(|| Script::flat(terms, root)).flatten();
        flat.map_or_else(|| Script::of(terms, root), Ok).map_err(Poison::Exhausted)
    }

    pub fn flat(terms: &TermStore, root: Bool) -> Option<Script> {
        let root = flattened(terms, root)?;
        Some(Script { kind: ScriptKind::Flattened, ..Script::of(terms, root).ok()? })
    }

    fn of(terms: &TermStore, root: Bool) -> Result<Script, Exhausted> {
        let list = terms.list.borrow();
        let mut printer = ScriptPrinter::new(&list, root.0, terms.meter.budget.meter());
        let mut statements = String::new();
        for term in list.iter() {
            let _ = match term {
                SmtTerm::Variable(name) => writeln!(statements, "(declare-const {name} Int)"),
                SmtTerm::BoolVariable(name) => writeln!(statements, "(declare-const {name} Bool)"),
                _ => Ok(()),
            };
        }
        let _ = writeln!(statements, "(assert {})", printer.with_names(root.0, None)?);
        let ids = terms.under(root);
        let has = |is_such: fn(&SmtTerm) -> bool| ids.iter().any(|&id| is_such(&list[id]));
        let is_quantified = has(|term| matches!(term, SmtTerm::Exists(..)));
        Ok(Script {
            statements: statements.into(),
            limits: String::new(),
            divides: has(|term| matches!(term, SmtTerm::Quotient(..) | SmtTerm::Remainder(..))),
            kind: if is_quantified { ScriptKind::Quantified } else { ScriptKind::Plain },
        })
    }

    /// 1 for most queries, and more for a long one, which deserves more time.
    pub fn weight(&self) -> u32 {
        1 + (self.statements.len() / BYTES_PER_WEIGHT) as u32
    }

    pub fn is_quantified(&self) -> bool {
        self.kind == ScriptKind::Quantified
    }

    /// Whether the term folded to `false`, which leaves a solver nothing to do.
    pub fn is_plainly_false(&self) -> bool {
        self.statements.ends_with("\n(assert false)\n")
    }

    /// The same query, with the sum of some variables at most `most`.
    pub fn with_limit(&self, variables: &[&str], most: i64) -> Script {
        let sum = variables.join(" ");
        let limits = format!("{}(assert (<= (+ 0 {sum}) {}))\n", self.limits, number(most.into()));
        Script { limits, ..self.clone() }
    }

    /// For z3 and cvc5, whose linear procedures take `div` and `mod` by a constant.
    pub(super) fn for_solver(&self) -> String {
        self.in_logic("LIA")
    }

    /// A file for any solver, under a comment that may hold any text. The standard's linear logics
    /// lack `div` and `mod`: <http://smtlib.cs.uiowa.edu/Logics/LIA.smt2>.
    pub fn file(&self, comment: &str) -> String {
        let line = |line: &str| format!("; {}", line.replace(char::is_control, " "));
        let comment: String =
            comment.lines().map(|text| line(text).trim_end().to_owned() + "\n").collect();
        comment + &self.in_logic(if self.divides { "NIA" } else { "LIA" })
    }

    fn in_logic(&self, arithmetic: &str) -> String {
        let prefix = if self.kind == ScriptKind::Quantified { "" } else { "QF_" };
        let Script { statements, limits, .. } = self;
        format!("(set-logic {prefix}{arithmetic})\n{statements}{limits}(check-sat)\n")
    }
}

fn number(value: i128) -> String {
    if value < 0 { format!("(- {})", -value) } else { value.to_string() }
}

/// Names each shared term in the innermost quantifier whose variable it has, or at the top.
struct ScriptPrinter<'t> {
    list: &'t [SmtTerm],
    /// By term: a bit for each level whose variable is free in it.
    free: Vec<u128>,
    uses: Vec<u32>,
    /// How to refer to each term that is in scope.
    texts: HashMap<TermId, String>,
    meter: Meter,
}

impl<'t> ScriptPrinter<'t> {
    fn new(list: &'t [SmtTerm], root: TermId, meter: Meter) -> Self {
        let mut free: Vec<u128> = Vec::with_capacity(list.len());
        for term in list {
            free.push(match *term {
                SmtTerm::BoundVariable(level) => 1 << level,
                SmtTerm::Exists(level, body) => free[body.0] & !(1 << level),
                _ => term.parts().into_iter().fold(0, |levels, part| levels | free[part]),
            });
        }
        let mut uses = vec![0; list.len()];
        uses[root] = 1;
        for id in (0..=root).rev() {
            if uses[id] > 0 {
                list[id].parts().into_iter().for_each(|part| uses[part] += 1);
            }
        }
        ScriptPrinter { list, free, uses, texts: HashMap::new(), meter }
    }

    fn is_exists(&self, id: TermId) -> bool {
        matches!(self.list[id], SmtTerm::Exists(..))
    }

    /// The terms under `root` that belong to the quantifier of this level, or to the top.
    fn within(&self, root: TermId, level: Option<u32>) -> Result<BTreeSet<TermId>, Exhausted> {
        let mut seen = BTreeSet::new();
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            self.meter.spend(1)?;
            if level.is_none_or(|level| self.free[id] >> level & 1 == 1) && seen.insert(id) {
                pending.extend(self.list[id].parts());
            }
        }
        seen.retain(|&id| self.free[id].checked_ilog2() == level);
        Ok(seen)
    }

    /// The text of `root`, under a `let` for those of these terms that need a name. Some versions
    /// of z3 take far longer to read as many `define-fun`.
    fn with_names(&mut self, root: TermId, level: Option<u32>) -> Result<String, Exhausted> {
        let mut layers: Vec<String> = Vec::new();
        // By term, how many of the layers it needs.
        let mut needs: HashMap<TermId, usize> = HashMap::new();
        for id in self.within(root, level)? {
            let mut text = self.write(id)?;
            self.meter.spend(text.len())?;
            let parts = self.list[id].parts().into_iter();
            let mut need = parts.filter_map(|part| needs.get(&part).copied()).max().unwrap_or(0);
            if self.is_exists(id) {
                need = layers.len();
            }
            if self.uses[id] > 1 && text.starts_with('(') || text.len() > LONGEST_UNNAMED {
                layers.resize(layers.len().max(need + 1), String::new());
                let _ = write!(layers[need], "\n  (t{id} {text})");
                text = format!("t{id}");
                need += 1;
            }
            self.texts.insert(id, text);
            needs.insert(id, need);
        }
        let lets: String = layers.iter().map(|layer| format!("(let ({layer})\n")).collect();
        Ok(format!("{lets}{}{}", self.texts[&root], ")".repeat(layers.len())))
    }

    fn write(&mut self, id: TermId) -> Result<String, Exhausted> {
        let term = &self.list[id];
        if let &SmtTerm::Exists(level, body) = term {
            let body = self.with_names(body.0, Some(level))?;
            return Ok(format!("(exists ((n{level} Int)) {body})"));
        }
        let parts: Vec<&str> = term.parts().iter().map(|part| &*self.texts[part]).collect();
        let apply = |operator: &str, more: &str| format!("({operator} {}{more})", parts.join(" "));
        Ok(match term {
            SmtTerm::Variable(name) | SmtTerm::BoolVariable(name) => name.clone(),
            SmtTerm::BoundVariable(level) | SmtTerm::Exists(level, _) => format!("n{level}"),
            SmtTerm::LinearSum(sum) => write_sum(sum, &parts),
            SmtTerm::Ite(..) => apply("ite", ""),
            SmtTerm::Quotient(_, divisor) => apply("div", &format!(" {divisor}")),
            SmtTerm::Remainder(_, divisor) => apply("mod", &format!(" {divisor}")),
            SmtTerm::Bitwise(..) | SmtTerm::Golden(_) | SmtTerm::BoundRemainder(..) => {
                unreachable!("a script is linear")
            }
            SmtTerm::Not(Bool::TRUE) => "false".to_owned(),
            SmtTerm::Not(_) => apply("not", ""),
            SmtTerm::All(_) if parts.is_empty() => "true".to_owned(),
            SmtTerm::All(_) => apply("and", ""),
            SmtTerm::NonNegative(_) => apply(">=", " 0"),
            SmtTerm::Zero(_) => apply("=", " 0"),
        })
    }
}

fn write_sum(sum: &LinearSum, parts: &[&str]) -> String {
    let multiple = |(&part, &factor): (&&str, &i128)| match factor {
        1 => part.to_owned(),
        -1 => format!("(- {part})"),
        _ => format!("(* {} {part})", number(factor)),
    };
    let mut items: Vec<String> = parts.iter().zip(sum.parts.values()).map(multiple).collect();
    if sum.constant != 0 || items.is_empty() {
        items.push(number(sum.constant));
    }
    if items.len() == 1 { items.remove(0) } else { format!("(+ {})", items.join(" ")) }
}
