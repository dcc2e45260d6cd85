//! The usual sums of terms, and what a sum or a number costs a reader.

use num_integer::Integer;

use super::decision_list::LinearForm;
use super::terms::Vocabulary;

/// What a number other than 0 adds to a comparison.
pub fn number_cost(number: i32) -> f32 {
    const SMALL: [f32; 8] = [0.0, 0.4, 0.8, 1.1, 1.4, 1.7, 2.0, 2.2];
    /// Any larger number reads as badly as this one.
    const LARGE: u32 = 127;
    let size = number.unsigned_abs().min(LARGE);
    SMALL.get(size as usize).copied().unwrap_or(1.2 + 0.16 * size as f32)
}

pub fn coefficient_cost(times: i32) -> f32 {
    if times.abs() == 1 { 0.0 } else { 1.1 * (times.unsigned_abs() as f32).log2() }
}

pub fn form_cost(form: LinearForm, terms: &Vocabulary) -> f32 {
    let part = |(term, times): (usize, i32)| terms[term].cost + coefficient_cost(times);
    form.parts().map(part).sum::<f32>() + form.len().saturating_sub(1) as f32
}

/// Forms of one to three of the terms `among`, which ascend. They have no common factor, and the
/// first coefficient is positive.
pub fn forms(terms: &Vocabulary, among: &[usize], greatest_coefficient: i32) -> Vec<LinearForm> {
    let mut forms: Vec<LinearForm> = among.iter().map(|&term| LinearForm::of(term)).collect();
    let among = Vec::from_iter(among.iter().copied().filter(|&term| terms[term].adds_up));
    for (at, &first) in among.iter().enumerate() {
        for (at, &second) in among.iter().enumerate().skip(at + 1) {
            let range = 1..=greatest_coefficient;
            let pairs = range.clone().flat_map(|a| range.clone().map(move |b| (a, b)));
            for (a, b) in pairs.filter(|(a, b)| a.gcd(b) == 1) {
                forms.extend(
                    [-b, b].into_iter().filter_map(|b| LinearForm::sum([(first, a), (second, b)])),
                );
            }
            // Three terms of one dimension are mostly some other term again.
            let dimension = |term: usize| terms[term].dimension;
            let is_mixed = |&&third: &&usize| {
                among.len() < 10
                    || dimension(first) != dimension(second)
                    || dimension(first) != dimension(third)
            };
            for &third in among[at + 1..].iter().filter(is_mixed) {
                let signs = [(-1, -1), (-1, 1), (1, -1), (1, 1)].into_iter();
                forms.extend(
                    signs.filter_map(|(b, c)| {
                        LinearForm::sum([(first, 1), (second, b), (third, c)])
                    }),
                );
            }
        }
    }
    forms
}
