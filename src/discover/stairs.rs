//! Two ways to say a sketch without its [`Stair`]s.

use super::sketch::{Feature, Form, Line, Literal, Sketch, Stair};
use super::terms::{Term, Terms};
use super::wording;

/// With a line for each step of a stair.
pub fn step_by_step(sketch: &Sketch) -> Sketch {
    let lines = sketch.lines.iter().flat_map(|line| {
        steps(&line.literals).into_iter().map(|literals| Line { literals, ..*line })
    });
    Sketch { lines: lines.collect(), ..*sketch }
}

/// Conditions without stairs, of which one holds wherever all of the `literals` do.
pub fn steps(literals: &[Literal]) -> Vec<Vec<Literal>> {
    let Some(stair) = literals.iter().find_map(|literal| literal.feature.stair) else {
        return vec![literals.to_vec()];
    };
    let Stair { form, shift, modulus, times } = stair;
    let at_step = |step: i32| {
        let residue = Some((step - shift).rem_euclid(modulus));
        let feature = Feature::residue(form, modulus);
        let lowered = |&literal: &Literal| match literal.feature.stair == Some(stair) {
            false => literal,
            true => Literal {
                feature: Feature::plain(literal.feature.form),
                low: literal.low.map(|low| low - times * step),
                high: literal.high.map(|high| high - times * step),
                ..literal
            },
        };
        let first = Literal { feature, low: residue, high: residue, negated: false };
        steps(&Vec::from_iter([first].into_iter().chain(literals.iter().map(lowered))))
    };
    (0..modulus).flat_map(at_step).collect()
}

/// With a further term for each stair, which has its formula for a name.
pub fn as_terms(terms: &Terms, sketch: &Sketch) -> (Terms, Sketch) {
    let (mut more, mut lowered) = (terms.clone(), sketch.clone());
    for literal in lowered.lines.iter_mut().flat_map(|line| &mut line.literals) {
        let Some(stair) = literal.feature.stair else { continue };
        let name = format!("({})", wording::residue(terms, stair.form, stair.shift, stair.modulus));
        let term = more.terms.iter().position(|term| term.name == name).unwrap_or_else(|| {
            more.terms.push(Term { name, cost: 0.0, axis: None, floor: Some(0) });
            more.terms.len() - 1
        });
        match Form::sum(literal.feature.form.parts().chain([(term, stair.times)])) {
            Some(form) => literal.feature = Feature::plain(form),
            None => return (terms.clone(), step_by_step(sketch)),
        }
    }
    (more, lowered)
}
