//! A term as SMT-LIB text.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use super::flatten::{Flat, flattened};
use super::term::{Bool, Id, Int, Sum, Term, Terms};

/// A term that is used once is written in place, up to this many bytes.
const LONGEST_UNNAMED: usize = 100;
/// A question with more terms or more remainders than this is [`flattened`].
const FEW_TERMS: usize = 1000;
const FEW_REMAINDERS: usize = 2;

/// The question whether some values of the unknowns make a term true.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Script {
    /// Everything but `(check-sat)`.
    statements: String,
    pub(super) shape: Shape,
}

/// What a solver is best told before it starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Plain,
    Flattened,
    Quantified,
}

impl Script {
    /// The error says why the terms were spoilt. They are of no further use afterwards.
    pub fn asserting(terms: &Terms, root: Bool) -> Result<Script, String> {
        if let Some(why) = terms.why_spoilt() {
            return Err(why.to_owned());
        }
        let ids = terms.under(root);
        let remainders = ids.iter().filter(|&&id| matches!(terms.term(id), Term::Remainder(..)));
        let is_long = ids.len() > FEW_TERMS || remainders.count() > FEW_REMAINDERS;
        let flat = is_long.then(|| Script::flat(terms, root)).flatten();
        Ok(flat.unwrap_or_else(|| Script::of(terms, root, &[])))
    }

    pub fn flat(terms: &Terms, root: Bool) -> Option<Script> {
        let Flat { root, replaced } = flattened(terms, root)?;
        Some(Script { shape: Shape::Flattened, ..Script::of(terms, root, &replaced) })
    }

    /// The `replaced` unknowns are defined as sums of the others.
    fn of(terms: &Terms, root: Bool, replaced: &[(Id, Int)]) -> Script {
        let list = terms.list.borrow();
        let mut printer = Printer::new(&list, root.0);
        let quantified = printer.within(root.0, None).into_iter().any(|id| printer.is_exists(id));
        let mut statements = format!("(set-logic {})\n", if quantified { "LIA" } else { "QF_LIA" });
        for (id, term) in list.iter().enumerate() {
            let _ = match term {
                _ if replaced.iter().any(|&(old, _)| old == id) => Ok(()),
                Term::Unknown(name) => writeln!(statements, "(declare-const {name} Int)"),
                Term::Flag(name) => writeln!(statements, "(declare-const {name} Bool)"),
                _ => Ok(()),
            };
        }
        for &(old, value) in replaced {
            let (name, value) = (printer.write(old), printer.with_names(value.0, None));
            let _ = writeln!(statements, "(define-fun {name} () Int {value})");
        }
        let _ = writeln!(statements, "(assert {})", printer.with_names(root.0, None));
        Script { statements, shape: if quantified { Shape::Quantified } else { Shape::Plain } }
    }

    /// 1 for most questions, and more for a long one, which deserves more time.
    pub fn weight(&self) -> u32 {
        1 + (self.statements.len() >> 18) as u32
    }

    /// Whether the term folded to `false`, which leaves a solver nothing to do.
    pub fn is_plainly_false(&self) -> bool {
        self.statements.ends_with("\n(assert false)\n")
    }

    /// The same question, with the sum of some unknowns at most `most`.
    pub fn with_limit(&self, unknowns: &[String], most: i64) -> Script {
        let (sum, most) = (unknowns.join(" "), number(most.into()));
        let statements = format!("{}(assert (<= (+ 0 {sum}) {most}))\n", self.statements);
        Script { statements, ..*self }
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

    /// The text of `root`, under a `let` for those of these terms that need a name. Some versions
    /// of z3 take far longer to read as many `define-fun`.
    fn with_names(&mut self, root: Id, level: Option<u32>) -> String {
        let mut layers: Vec<String> = Vec::new();
        // By term, how many of the layers it needs.
        let mut needs: HashMap<Id, usize> = HashMap::new();
        for id in self.within(root, level) {
            let mut text = self.write(id);
            let parts = self.list[id].parts().into_iter();
            let mut need = parts.filter_map(|part| needs.get(&part).copied()).max().unwrap_or(0);
            if self.is_exists(id) {
                need = layers.len();
            }
            if self.uses[id] > 1 && text.starts_with('(') || text.len() > LONGEST_UNNAMED {
                layers.resize(layers.len().max(need + 1), String::new());
                let _ = write!(layers[need], "\n  (t{id} {text})");
                (text, need) = (format!("t{id}"), need + 1);
            }
            self.texts.insert(id, text);
            needs.insert(id, need);
        }
        let lets: String = layers.iter().map(|layer| format!("(let ({layer})\n")).collect();
        format!("{lets}{}{}", self.texts[&root], ")".repeat(layers.len()))
    }

    fn write(&mut self, id: Id) -> String {
        let term = &self.list[id];
        if let &Term::Exists(level, body) = term {
            return format!("(exists ((n{level} Int)) {})", self.with_names(body.0, Some(level)));
        }
        let parts: Vec<&str> = term.parts().iter().map(|part| &*self.texts[part]).collect();
        let apply = |operator: &str, more: &str| format!("({operator} {}{more})", parts.join(" "));
        match term {
            Term::Unknown(name) | Term::Flag(name) => name.clone(),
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
