//! Formulas against values that Python gives, and batches against single evaluations.

use fastrand::Rng;

use super::{BatchEvaluator, Fault, Formula, Input, Interval, Scope, Var};
use crate::testing::{self, random_formula};

fn scope() -> Scope {
    Scope::default().with("h", Var::H).with("x", Var::Row(0)).with("y", Var::Column(0))
}

fn value(text: &str) -> Result<i64, Fault> {
    Formula::parse("test", text, &scope()).unwrap_or_else(|error| panic!("{error}")).eval(|_| 0)
}

#[test]
fn operators_follow_python() {
    for (text, expected) in [
        ("1 + 2 * 3 - 4", 3),
        ("-7 / 2", -4),
        ("7 // -2", -4),
        ("-1 % 2", 1),
        ("7 % -3", -2),
        ("1 << 2 + 1", 8),
        ("-9 >> 1", -5),
        ("6 & 3 == 2", 1),
        ("1 | 6 ^ 3 & 2", 5),
        ("1 < 2 < 3", 1),
        ("3 > 2 > 1", 1),
        ("1 < 3 < 2", 0),
        ("2 == 2 != 1", 1),
        ("not 1 == 2", 1),
        ("not 0 + 1", 0),
        ("1 or 0 and 0", 1),
        ("abs(-3) + min(4, 2, 3) + max(-1, -2)", 4),
        ("gcd(-12, 18) + gcd(0, 0) + isqrt(24)", 10),
        ("isqrt(9223372036854775807)", 3_037_000_499),
        ("-1 << 63", i64::MIN),
    ] {
        assert_eq!(value(text), Ok(expected), "{text}");
    }
}

#[test]
fn the_additions_to_python_are_as_documented() {
    for (text, expected) in [
        ("!0 + 1", 2),
        ("5 and 7", 1),
        ("0 || 7 && true", 1),
        ("1 ? 2 : 0 ? 3 : 4", 2),
        ("0 or 1 ? 5 : 6", 5),
        ("Alice + 10 * Bob + 100 * Draw + false", 210),
    ] {
        assert_eq!(value(text), Ok(expected), "{text}");
    }
}

#[test]
fn faults_count_only_where_the_value_is_needed() {
    for (text, fault) in [
        ("9223372036854775807 + 1", Fault::Overflow),
        ("(-1 << 63) / -1", Fault::Overflow),
        ("abs(-1 << 63)", Fault::Overflow),
        ("1 << 63", Fault::Overflow),
        ("1 % x", Fault::DivisionByZero),
        ("isqrt(x - 1)", Fault::NegativeRoot),
        ("1 >> 64", Fault::BadShift),
        ("1 << -1", Fault::BadShift),
    ] {
        assert_eq!([value(text), value(&format!("0 * ({text})"))], [Err(fault); 2], "{text}");
        for lazy in ["1 or @", "not (0 and @)", "x ? @ : 1", "not 2 < 1 < @"] {
            assert_eq!(value(&lazy.replace('@', &format!("({text})"))), Ok(1), "{text}");
        }
    }
}

#[test]
fn mistakes_are_pointed_at() {
    for (text, column, hint) in
        [("x + hh", 5, "did you mean `h`?"), ("x = 1", 3, "=="), ("abz(x)", 1, "`abs`")]
    {
        let error = Formula::parse("test", text, &scope()).unwrap_err().to_string();
        assert!(error.contains(&format!("test:1:{column}")) && error.contains(hint), "{error}");
    }
    for text in
        ["", "1 +", "(1", "1)", "1 ? 2", "abs(1, 2)", "min()", "1.5", "9223372036854775808", "x y"]
    {
        assert!(Formula::parse("test", text, &scope()).is_err(), "{text}");
    }
}

#[test]
fn batches_give_what_single_evaluations_do() {
    for seed in 0..testing::cases(3000) {
        let mut rng = Rng::with_seed(seed);
        let text = random_formula(&mut rng, &["h", "x", "y"], 4);
        let formula = Formula::parse("test", &text, &scope()).unwrap();
        let mut evaluator = BatchEvaluator::new(&formula);
        // Later batches have wider ranges, and so need wider registers.
        for most in [3, 180, 40_000, i32::MAX] {
            let (h, lanes) = (rng.i64(0..=most.into()), rng.usize(1..600));
            let [xs, ys] = [(); 2].map(|()| Vec::from_iter((0..lanes).map(|_| rng.i32(-1..=most))));
            let input = |var| match var {
                Var::Row(_) => Input::Each(&xs, Interval::new(-1, most.into())),
                Var::Column(_) => Input::Each(&ys, Interval::new(-1, most.into())),
                _ => Input::Same(h),
            };
            let single = |lane| formula.eval(|var| input(var).at(lane)).map_err(|it| (lane, it));
            let mut values = vec![0i64; lanes];
            let found = evaluator.eval(&input, &|_| true, &mut values).map(|()| values);
            assert_eq!(found, (0..lanes).map(single).collect(), "{text} up to {most}");
        }
    }
}
