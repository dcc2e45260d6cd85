//! A line over the map, from a formula that is read in real numbers.

use super::grouping::Grouping;
use crate::error::{Result, bail, excerpt};
use crate::formula::{Binary, Formula, Node, NodeId, Unary, Var};
use crate::game::{Game, Setting};
use crate::text::printable;

const AXES: [&str; 2] = ["row", "col"];
/// It follows the two axes.
const PHI: Var = Var::Argument(2);
const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;

pub struct Curve {
    /// For the legend.
    pub(in crate::plot) text: String,
    /// The axis whose value the formula gives, from that of the other.
    pub(in crate::plot) axis: usize,
    formula: Formula,
}

impl Curve {
    /// Reads `AXIS = FORMULA`, or the formula alone. An axis is `row`, `col` or its own formula.
    pub fn parse(text: &str, game: &Game, grouping: &Grouping) -> Result<Curve> {
        let own = match grouping.wrapped {
            Some(_) => AXES,
            None => grouping.formulas().map(|formula| formula.text().trim()),
        };
        let names = || [own, AXES].into_iter().flat_map(|pair| pair.into_iter().enumerate());
        let equation = text.split_once('=').and_then(|(left, right)| {
            let (axis, _) = names().find(|&(_, name)| name == left.trim())?;
            Some((axis, right.trim_start_matches('=').trim()))
        });
        let remedy = format!("write it as in '{} = 2 * {}'", own[0], name_or_col(own[1]));
        if equation.is_none() && text.contains('=') && !text.contains('?') {
            bail!("the left side of --curve '{}' is not an axis; {remedy}", excerpt(text));
        }
        let scope = game.board_scope();
        let scope = if scope.is_taken("phi") { scope } else { scope.with("phi", PHI) };
        let scope =
            names().rev().fold(scope, |it, (axis, name)| it.with(name, Var::Argument(axis)));
        let right = in_whole_numbers(equation.map_or(text, |(_, right)| right));
        let formula = Formula::parse("--curve", &right, &scope)?;
        let axis = equation.map_or(usize::from(formula.uses(Var::Argument(0))), |(axis, _)| axis);
        if formula.uses(Var::Argument(axis)) {
            bail!("--curve '{}' must give one axis from the other; {remedy}", excerpt(text));
        }
        let curve = Curve { text: typeset(text), axis, formula };
        if curve.eval(|_| 1.0).is_none() {
            bail!(
                "--curve is read in real numbers, which have no lists, bits or gcd; a power is written `**`"
            );
        }
        Ok(curve)
    }

    /// Where the other axis has this value; not finite if the curve has a gap there.
    pub(in crate::plot) fn at(&self, setting: &Setting, other: f64) -> f64 {
        let value_of = |var| match var {
            PHI => GOLDEN_RATIO,
            Var::Argument(_) => other,
            _ => setting.value_of(var) as f64,
        };
        self.eval(value_of).unwrap_or(f64::NAN)
    }

    /// `None` if the formula has no meaning in real numbers, whatever its variables are.
    fn eval(&self, value_of: impl Fn(Var) -> f64) -> Option<f64> {
        let mut values: Vec<f64> = Vec::new();
        for &node in self.formula.nodes() {
            let of = |id: NodeId| values[id.index()];
            values.push(match node {
                Node::Const(number) => number as f64,
                Node::Var(var) => value_of(var),
                Node::Unary(op, a) => unary(op, of(a))?,
                Node::Binary(op, a, b) => binary(op, of(a), of(b))?,
                Node::Select(test, then, _) if of(test) != 0.0 => of(then),
                Node::Select(_, _, otherwise) => of(otherwise),
                Node::List(_) => return None,
            });
        }
        Some(values[self.formula.root().index()])
    }
}

/// With φ for `phi`, and a dot for a product.
fn typeset(text: &str) -> String {
    let greek = |piece: &str| match piece.trim_end_matches(|c| !is_in_word(c)) {
        "phi" => piece.replace("phi", "φ"),
        _ => piece.to_owned(),
    };
    let text: String = printable(text).split_inclusive(|c| !is_in_word(c)).map(greek).collect();
    text.replace("**", "^").replace('*', "·")
}

fn name_or_col(text: &str) -> &str {
    if text.chars().all(is_in_word) { text } else { AXES[1] }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

/// The text as the language of formulas has it: `1.5` is `(15/10)`, and `sqrt` is `isqrt`.
fn in_whole_numbers(text: &str) -> String {
    let translate = |piece: &str| {
        let word = piece.trim_end_matches(|c| !is_in_word(c));
        let rest = &piece[word.len()..];
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        match word.split_once('.') {
            Some((whole, part)) if is_digits(whole) && is_digits(part) && !part.is_empty() => {
                format!("({whole}{part}/10**{}){rest}", part.len())
            }
            _ if word == "sqrt" => format!("isqrt{rest}"),
            _ => piece.to_owned(),
        }
    };
    text.split_inclusive(|c| !is_in_word(c)).map(translate).collect()
}

fn unary(op: Unary, a: f64) -> Option<f64> {
    Some(match op {
        Unary::Negate => -a,
        Unary::Not => (a == 0.0).into(),
        Unary::Abs => a.abs(),
        Unary::Isqrt => a.sqrt(),
        Unary::Ilog2 => a.log2(),
        Unary::Golden => a * GOLDEN_RATIO,
        _ => return None,
    })
}

fn binary(op: Binary, a: f64, b: f64) -> Option<f64> {
    Some(match op {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Divide => a / b,
        Binary::Modulo => a - b * (a / b).floor(),
        Binary::Power => a.powf(b),
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
        Binary::Less => (a < b).into(),
        Binary::LessOrEqual => (a <= b).into(),
        Binary::Equal => (a == b).into(),
        Binary::NotEqual => (a != b).into(),
        Binary::And => (a != 0.0 && b != 0.0).into(),
        Binary::Or => (a != 0.0 || b != 0.0).into(),
        _ => return None,
    })
}
