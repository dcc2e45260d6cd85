//! Seeded random choices, and formulas.

use fastrand::Rng;

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// The text of a random formula in the given names, with every operator.
pub fn random_formula(rng: &mut Rng, names: &[&str], depth: u32) -> String {
    if depth == 0 || rng.u8(..6) == 0 {
        let constants = ["0", "1", "2", "3", "7", "8", "63", "200", "32767", "70000", "3037000500"];
        let choices = if rng.u8(..3) == 0 { &constants } else { names };
        return pick(rng, choices).to_owned();
    }
    let [a, b, c] = [(); 3].map(|()| random_formula(rng, names, depth - 1));
    let operators = "+ - * / % & | ^ << >> < <= == != > >= and or + - / %";
    match rng.u8(..10) {
        0 => format!("({}{a})", pick(rng, &["-", "!", "not "])),
        1 => format!("{}({a})", pick(rng, &["abs", "isqrt"])),
        2 => format!("{}({a}, {b})", pick(rng, &["min", "max", "gcd"])),
        3 => format!("({a} ? {b} : {c})"),
        _ => format!("({a} {} {b})", pick(rng, &Vec::from_iter(operators.split(' ')))),
    }
}
