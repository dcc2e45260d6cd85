//! A term as SMT-LIB text.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use super::term::{Bool, Id, Sum, Term, Terms};

/// A term that is used once is written in place, up to this many bytes.
const LONGEST_UNNAMED: usize = 100;

/// The question whether some values of the unknowns make a term true.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Script {
    /// Everything but `(check-sat)`.
    statements: String,
}

impl Script {
    /// The error says why the terms were spoilt.
    pub fn asserting(terms: &Terms, root: Bool) -> Result<Script, String> {
        if let Some(why) = terms.why_spoilt() {
            return Err(why.to_owned());
        }
        let list = terms.list.borrow();
        let mut printer = Printer::new(&list, root.0);
        let quantified = printer.within(root.0, None).into_iter().any(|id| printer.is_exists(id));
        let mut statements = format!("(set-logic {})\n", if quantified { "LIA" } else { "QF_LIA" });
        for term in list.iter() {
            if let Term::Unknown(name) = term {
                let _ = writeln!(statements, "(declare-const {name} Int)");
            }
        }
        for (id, text) in printer.definitions(root.0, None) {
            let is_bool = matches!(
                list[id],
                Term::Not(_)
                    | Term::All(_)
                    | Term::NonNegative(_)
                    | Term::Zero(_)
                    | Term::Exists(..)
            );
            let sort = if is_bool { "Bool" } else { "Int" };
            let _ = writeln!(statements, "(define-fun t{id} () {sort} {text})");
        }
        let _ = writeln!(statements, "(assert {})", printer.texts[&root.0]);
        Ok(Script { statements })
    }

    pub fn has_quantifiers(&self) -> bool {
        self.statements.starts_with("(set-logic LIA)")
    }

    /// Whether the term folded to `false`, which leaves a solver nothing to do.
    pub fn is_plainly_false(&self) -> bool {
        self.statements.ends_with("\n(assert false)\n")
    }

    /// The same question, with the sum of some unknowns at most `most`.
    pub fn with_limit(&self, unknowns: &[String], most: i64) -> Script {
        let (sum, most) = (unknowns.join(" "), number(most.into()));
        Script { statements: format!("{}(assert (<= (+ 0 {sum}) {most}))\n", self.statements) }
    }

    /// A whole file, under a comment that may hold any text.
    pub fn text(&self, comment: &str) -> String {
        let line = |line: &str| format!("; {}", line.replace(char::is_control, " "));
        let comment = comment.lines().map(|text| line(text).trim_end().to_owned() + "\n");
        format!("{}{}(check-sat)\n", comment.collect::<String>(), self.statements)
    }
}

fn number(value: i128) -> String {
    if value < 0 { format!("(- {})", -value) } else { value.to_string() }
}

/// Names each shared term in the innermost quantifier whose variable it has, or at the top.
struct Printer<'t> {
    list: &'t [Term],
    /// By term: a bit for each level whose variable is free in it.
    free: Vec<u128>,
    uses: Vec<u32>,
    /// How to refer to each term that is in scope.
    texts: HashMap<Id, String>,
}

impl<'t> Printer<'t> {
    fn new(list: &'t [Term], root: Id) -> Self {
        let mut free: Vec<u128> = Vec::with_capacity(list.len());
        for term in list {
            free.push(match *term {
                Term::Bound(level) => 1 << level,
                Term::Exists(level, body) => free[body.0] & !(1 << level),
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
        Printer { list, free, uses, texts: HashMap::new() }
    }

    fn is_exists(&self, id: Id) -> bool {
        matches!(self.list[id], Term::Exists(..))
    }

    /// The terms under `root` that belong to the quantifier of this level, or to the top.
    fn within(&self, root: Id, level: Option<u32>) -> BTreeSet<Id> {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![root]);
        while let Some(id) = pending.pop() {
            if level.is_none_or(|level| self.free[id] >> level & 1 == 1) && seen.insert(id) {
                pending.extend(self.list[id].parts());
            }
        }
        seen.retain(|&id| self.free[id].checked_ilog2() == level);
        seen
    }

    /// Brings those terms into scope, and gives the ones that need a name.
    fn definitions(&mut self, root: Id, level: Option<u32>) -> Vec<(Id, String)> {
        let mut definitions = Vec::new();
        for id in self.within(root, level) {
            let mut text = self.write(id);
            let is_shared = self.uses[id] > 1 && text.starts_with('(');
            if is_shared || text.len() > LONGEST_UNNAMED {
                definitions.push((id, std::mem::replace(&mut text, format!("t{id}"))));
            }
            self.texts.insert(id, text);
        }
        definitions
    }

    fn write(&mut self, id: Id) -> String {
        let term = &self.list[id];
        if let &Term::Exists(level, body) = term {
            let definitions = self.definitions(body.0, Some(level));
            let lets: String =
                definitions.iter().map(|(id, text)| format!("\n  (let ((t{id} {text}))")).collect();
            let (body, closing) = (&self.texts[&body.0], ")".repeat(definitions.len()));
            return format!("(exists ((n{level} Int)){lets} {body}{closing})");
        }
        let parts: Vec<&str> = term.parts().iter().map(|part| &*self.texts[part]).collect();
        let apply = |operator: &str, more: &str| format!("({operator} {}{more})", parts.join(" "));
        match term {
            Term::Unknown(name) => name.clone(),
            Term::Bound(level) | Term::Exists(level, _) => format!("n{level}"),
            Term::Sum(sum) => write_sum(sum, &parts),
            Term::Choice(..) => apply("ite", ""),
            Term::Quotient(_, divisor) => apply("div", &format!(" {divisor}")),
            Term::Remainder(_, divisor) => apply("mod", &format!(" {divisor}")),
            Term::Not(Bool::TRUE) => "false".to_owned(),
            Term::Not(_) => apply("not", ""),
            Term::All(_) if parts.is_empty() => "true".to_owned(),
            Term::All(_) => apply("and", ""),
            Term::NonNegative(_) => apply(">=", " 0"),
            Term::Zero(_) => apply("=", " 0"),
        }
    }
}

fn write_sum(sum: &Sum, parts: &[&str]) -> String {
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
