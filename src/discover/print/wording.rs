//! Comparisons and amounts in the words that a person would choose.

use crate::discover::language::{
    AmountFormula, ClassLabel, Division, Feature, Head, LinearForm, Literal, Vocabulary,
};
use crate::game::Winner;
use crate::position::Side;

/// Some terms and a number, with whatever is added before whatever is taken away.
fn sum(terms: &Vocabulary, parts: impl Iterator<Item = (usize, i32)>, number: i32) -> String {
    let part = |(term, times): (usize, i32)| match (times.abs(), terms[term].value.text()) {
        (1, name) => (times < 0, name.to_owned()),
        (size, name) => (times < 0, format!("{size} * {name}")),
    };
    let mut parts: Vec<_> = parts.map(part).collect();
    parts.sort_by_key(|(is_negative, _)| *is_negative);
    if number != 0 || parts.is_empty() {
        let leads = number > 0 && parts.first().is_some_and(|(is_negative, _)| *is_negative);
        parts.insert(if leads { 0 } else { parts.len() }, (number < 0, number.abs().to_string()));
    }
    let signed = |(at, (is_negative, text)): (usize, (bool, String))| {
        let signs = if at == 0 { ["", "-"] } else { [" + ", " - "] };
        format!("{}{text}", signs[usize::from(is_negative)])
    };
    parts.into_iter().enumerate().map(signed).collect()
}

/// The same, fit to be multiplied or divided.
fn factor(terms: &Vocabulary, form: LinearForm, number: i32) -> String {
    let text = sum(terms, form.parts(), number);
    if number == 0 && form.terms().any(|term| form == LinearForm::of(term)) {
        text
    } else {
        format!("({text})")
    }
}

pub fn residue(terms: &Vocabulary, form: LinearForm, shift: i32, modulus: i32) -> String {
    format!("{} % {modulus}", factor(terms, form, shift))
}

pub fn feature(terms: &Vocabulary, feature: Feature) -> String {
    match feature.modulus {
        Some(modulus) => residue(terms, feature.form, 0, modulus),
        None => sum(terms, feature.form.parts(), 0),
    }
}

/// `form sign number`, with nothing taken away on either side.
fn comparison(terms: &Vocabulary, form: LinearForm, sign: &str, number: i32) -> String {
    let [left, right] =
        [form, form.negated()].map(|form| form.parts().filter(|&(_, times)| times > 0));
    let is_one_sided = right.clone().next().is_none();
    let (sign, number) = match (sign, number) {
        _ if is_one_sided && number.abs() != 1 => (sign, number),
        ("<=", ..0) => ("<", number + 1),
        (">=", 1..) => (">", number - 1),
        _ => (sign, number),
    };
    let (on_left, on_right) = if number < 0 && !is_one_sided { (-number, 0) } else { (0, number) };
    format!("{} {sign} {}", sum(terms, left, on_left), sum(terms, right, on_right))
}

/// The least and the greatest value of a feature, where those are known.
fn range(terms: &Vocabulary, Feature { form, modulus, .. }: Feature) -> (Option<i32>, Option<i32>) {
    let floor_of =
        |(term, times): (usize, i32)| Some(terms[term].floor.filter(|_| times > 0)? * times);
    match modulus {
        Some(modulus) => (Some(0), Some(modulus - 1)),
        None if form.terms().any(|term| terms.is_turn(term)) => (Some(0), Some(1)),
        None => (form.parts().map(floor_of).sum(), None),
    }
}

/// Moves the bounds on a sum to values that its residue allows, unless that takes larger numbers.
/// Where one value is left, an equation says it all.
pub fn tighten(terms: &Vocabulary, literals: &mut Vec<Literal>) {
    for residue in literals.clone() {
        let Feature { form, modulus: Some(modulus), .. } = residue.feature else { continue };
        let is_bound = |it: &&mut Literal| it.feature == Feature::plain(form) && !it.negated;
        let Some(bounds) = literals.iter_mut().find(is_bound) else { continue };
        let allowed = |from: Option<i32>, way: i32| {
            (0..modulus).filter_map(|steps| Some(from? + way * steps)).find(|&it| residue.holds(it))
        };
        let low = allowed(bounds.low.max(range(terms, bounds.feature).0), 1);
        let high = allowed(bounds.high, -1);
        if low.is_some() && low == high {
            bounds.low = low;
            bounds.high = high;
            literals.retain(|literal| *literal != residue);
            continue;
        }
        let plainer = |old: i32, new: Option<i32>| new.filter(|new| new.abs() <= old.abs().max(1));
        bounds.low = bounds.low.map(|old| plainer(old, low).unwrap_or(old));
        bounds.high = bounds.high.map(|old| plainer(old, high).unwrap_or(old));
    }
}

/// The same literal in the one way that it is printed: bounds that always hold are dropped, and a
/// range of one value is an equation.
pub fn normalised(terms: &Vocabulary, literal: &Literal) -> Literal {
    let (floor, ceiling) = range(terms, literal.feature);
    let low = literal.low.max(floor);
    let high = [literal.high, ceiling].into_iter().flatten().min();
    let with = |low, high, negated| Literal { feature: literal.feature, low, high, negated };
    let at_floor = low == floor;
    let at_ceiling = high == ceiling;
    let before = low.map(|low| low - 1);
    let after = high.map(|high| high + 1);
    match (at_floor, at_ceiling) {
        (true, false) if literal.negated => normalised(terms, &with(after, None, false)),
        (false, true) if literal.negated => normalised(terms, &with(None, before, false)),
        _ if low == high || literal.negated => with(low, high, literal.negated),
        (true, _) if ceiling.is_some() && after == ceiling => with(ceiling, ceiling, true),
        (_, true) if ceiling.is_some() && before == floor => with(floor, floor, true),
        (true, false) => with(None, high, false),
        (false, true) => with(low, None, false),
        _ => with(low, high, false),
    }
}

/// A [`normalised`] literal; `name` is its feature's, if that has one.
pub fn literal(terms: &Vocabulary, literal: &Literal, name: Option<&str>) -> String {
    let Literal { feature: Feature { form, modulus, .. }, low, high, negated } = *literal;
    let whole = name.map_or_else(|| feature(terms, literal.feature), str::to_owned);
    let compare = |sign: &str, number: i32| match modulus {
        Some(_) => format!("{whole} {sign} {number}"),
        None => comparison(terms, form, sign, number),
    };
    let only =
        form.terms().next().filter(|&term| literal.feature == Feature::plain(LinearForm::of(term)));
    if let Some([left, right]) = only.and_then(|term| terms.equated_by(term)) {
        match (low, high, negated) {
            (Some(0), Some(0), false) => return format!("{left} == {right}"),
            (Some(1), None, false) => return format!("{left} != {right}"),
            _ => (),
        }
    }
    match (low, high) {
        (Some(side @ (0 | 1)), _) if form.terms().any(|term| terms.is_turn(term)) => {
            format!("{whole} == {}", Side::BOTH[side as usize])
        }
        (Some(low), Some(high)) if low == high => compare(if negated { "!=" } else { "==" }, low),
        (Some(low), Some(high)) if low == -high => {
            format!("abs({whole}) {} {high}", if negated { ">" } else { "<=" })
        }
        (Some(low), Some(high)) if negated => format!("not {low} <= {whole} <= {high}"),
        (Some(low), Some(high)) if high <= 0 && form.parts().any(|(_, times)| times < 0) => {
            format!("{} <= {} <= {}", -high, sum(terms, form.negated().parts(), 0), -low)
        }
        (Some(low), Some(high)) => format!("{low} <= {whole} <= {high}"),
        (Some(low), None) => compare(">=", low),
        (None, Some(high)) => compare("<=", high),
        (None, None) => (!negated).to_string(),
    }
}

pub fn amount(terms: &Vocabulary, amount: &AmountFormula) -> String {
    let &AmountFormula { form, shift, division, divisor, scale, offset } = amount;
    if division == Division::Quotient && divisor == 1 && (scale == 1 || form.len() == 1) {
        return sum(terms, form.parts().map(|(term, times)| (term, times * scale)), offset);
    }
    let product = match (scale, divisor) {
        (1, _) if division == Division::Remainder => residue(terms, form, shift, divisor),
        _ if division == Division::Remainder => {
            format!("{scale} * ({})", residue(terms, form, shift, divisor))
        }
        (1, _) => return format!("{} / {divisor}", factor(terms, form, shift + offset * divisor)),
        (_, 1) => format!("{scale} * {}", factor(terms, form, 0)),
        _ => format!("{scale} * ({} / {divisor})", factor(terms, form, shift)),
    };
    match offset {
        0 => product,
        1.. => format!("{product} + {offset}"),
        _ => format!("{product} - {}", -offset),
    }
}

pub fn head(head: Head) -> &'static str {
    match head {
        Head::Winner(Winner::Fixed(outcome)) => outcome.name(),
        Head::Winner(Winner::Next) => "Next",
        Head::Winner(Winner::Previous) => "Previous",
        Head::Grundy => "grundy",
        Head::Score => "score",
    }
}

pub fn label(terms: &Vocabulary, label: &ClassLabel) -> String {
    let word = head(label.head);
    match (label.head, &label.amount) {
        (_, None) => word.to_owned(),
        (Head::Winner(_), Some(depth)) => format!("{word} in {}", amount(terms, depth)),
        (_, Some(value)) => format!("{word} {}", amount(terms, value)),
    }
}
