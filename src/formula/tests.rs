//! Formulas against values that Python gives, and batches against single evaluations.

use fastrand::Rng;

use super::{BatchEvaluator, Datum, Fault, Formula, Input, Interval, Lists, Scope, Var};
use crate::testing::{self, random_formula};

fn scope() -> Scope {
    Scope::default().with("h", Var::H).with("x", Var::Slot(0)).with("y", Var::Slot(1))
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
fn lists_and_functions_give_what_python_does() {
    for (text, expected) in [
        ("2 ** 3 ** 2", 512),
        ("-2 ** 2", -4),
        ("(-1) ** 1000000000001 + 0 ** 0", 0),
        ("2 * 10 ** 5", 200_000),
        ("popcount(255) + ilog2(1023)", 17),
        // Wythoff's pairs, and two Fibonacci numbers at which doubles round the wrong way.
        ("golden(0) + golden(1) + golden(4)", 7),
        ("golden(102334155)", 165_580_140),
        ("golden(4660046610375530309)", 7_540_113_804_746_346_429),
        ("sum(1..10) + len(5..3) + len(1..1 + 2)", 58),
        ("[[1, 2], [3]][1][0] + len([])", 3),
        ("sum(i * j for i in 1..3 for j in i..3 if j != 2)", 19),
        ("[i * i for i in 0..9 if i % 2][2]", 25),
        ("xor([1, 2, 7]) + xor(1, 3) + count([0, 4, -1])", 8),
        ("min(3 - i for i in 0..2) + max([4, 9])", 10),
        ("any([]) + 2 * all([]) + 4 * any([0, 5]) + 8 * all([1, 0])", 6),
        ("3 in [1, 3] and 2 not in 3..9 and 1 < 2 in [2]", 1),
        ("sum(t[0] * t[1] for t in product([1..2, [10, 20]]))", 90),
        ("product(0..n for n in [1, 2])[4][1] + len(product([]))", 2),
        ("sum(x for x in [sum(x for x in 1..3), x + 1])", 7),
        ("sum(for for for in 1..2) + Unknown", 6),
        ("any(10 / (2 - i) for i in 1..10 ** 15)", 1),
    ] {
        assert_eq!(value(text), Ok(expected), "{text}");
    }
    for (text, fault) in [
        ("[1, 2][2]", Fault::BadIndex { index: 2, length: 2 }),
        ("min([])", Fault::ExtremeOfNothing),
        ("2 ** -1", Fault::NegativeExponent),
        ("2 ** 63", Fault::Overflow),
        ("golden(9000000000000000000)", Fault::Overflow),
        ("ilog2(0)", Fault::LogarithmOfZero),
        ("popcount(-1)", Fault::NegativeArgument),
        ("[[1]][0] + 1", Fault::NotANumber),
        ("len([i for i in 1..10 ** 12])", Fault::TooManyItems),
    ] {
        assert_eq!(value(text), Err(fault), "{text}");
    }
}

fn list_scope() -> Scope {
    scope().with_list("heap", Var::Slot(2)).with_list("graph", Var::Param(0))
}

/// The text of a random formula in `list_scope`, with loops.
fn random_list_formula(rng: &mut Rng, bound: usize, depth: u32) -> String {
    let names = &["h", "x", "y", "heap[1]", "v0", "v1", "v2", "v3"][..4 + bound];
    if depth == 0 {
        return random_formula(rng, names, 1);
    }
    let [a, b] = [(); 2].map(|()| random_list_formula(rng, bound, depth - 1));
    let [item, test] = [(); 2].map(|()| random_list_formula(rng, bound + 1, depth - 1));
    let lists = [
        "heap".to_owned(),
        "1..3".to_owned(),
        "graph[1]".to_owned(),
        format!("graph[({a}) % 3]"),
        format!("({a}) % 3..({b}) % 5"),
        format!("[{a}, 2, {b}]"),
        format!("({a} ? heap : [])"),
    ];
    let list = rng.choice(lists).unwrap();
    let looped = format!("{item} for v{bound} in {list} if {test}");
    let list = if rng.bool() { list } else { format!("[{looped}]") };
    match rng.u8(..5) {
        0 => format!("({list})[{}]", rng.choice(["0", "1", "x % 2"]).unwrap()),
        1 => format!("({a} in {list})"),
        _ => {
            let function = ["len", "sum", "min", "max", "xor", "any", "all", "count"];
            format!("{}({list})", rng.choice(function).unwrap())
        }
    }
}

#[test]
fn specialising_keeps_the_value_and_printing_keeps_the_tree() {
    let graph = [&[1, 2][..], &[0, 2, 5], &[]].map(|it| Datum::of_numbers(it.iter().copied()));
    let lists = Lists { params: vec![Datum::Items(graph.into())], lengths: vec![1, 1, 3] };
    let mut valued = 0;
    let mut flattened = 0;
    for seed in 0..testing::cases(3000) {
        let mut rng = Rng::with_seed(seed);
        let text = random_list_formula(&mut rng, 0, seed as u32 % 3);
        let formula = Formula::parse("test", &text, &list_scope()).unwrap();
        let printed = formula.print(&list_scope());
        let reread = Formula::parse("printed", &printed, &list_scope()).unwrap();
        assert_eq!(reread.print(&list_scope()), printed, "{text}");

        let special = formula.specialised(&lists, &|var| (var == Var::H).then_some(2));
        flattened += u32::from(special.is_flat() && !formula.is_flat());
        let values = [(); 5].map(|()| rng.i64(0..4));
        let value_of = |var| match var {
            Var::Slot(slot) => values[slot],
            Var::Item(_, item) => values[2 + item],
            _ => 2,
        };
        let value = formula.eval_with(&lists, value_of);
        assert_eq!(reread.eval_with(&lists, value_of), value, "{text}");
        if value.is_ok() {
            valued += 1;
            assert_eq!(special.eval_with(&lists, value_of), value, "{text}");
        }
    }
    assert!(valued > 1500 && flattened > 500, "{valued} {flattened}");
}

#[test]
fn the_printer_uses_lets_and_few_brackets() {
    let gap = Formula::parse("test", "x - y", &scope()).unwrap();
    let scope = scope().with_let("gap", gap);
    for (text, printed) in [
        ("((x - y) % 2) == (0)", "gap % 2 == 0"),
        ("x - (h - 1) > 2", "x - (h - 1) > 2"),
        ("(x < y) == (not h)", "(x < y) == (not h)"),
        ("min(min(x, y), max(h, 1))", "min(x, y, max(h, 1))"),
        ("(-x) ** 2 + -(x ** 2)", "(-x) ** 2 + -x ** 2"),
    ] {
        assert_eq!(Formula::parse("test", text, &scope).unwrap().print(&scope), printed);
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
    for text in [
        "",
        "1 +",
        "(1",
        "1)",
        "1 ? 2",
        "abs(1, 2)",
        "min()",
        "1.5",
        "[1] + 1",
        "sum(3)",
        "1..2",
        "[1",
        "1[0]",
        "9223372036854775808",
        "x y",
    ] {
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
            let h = rng.i64(0..=most.into());
            let lanes = rng.usize(1..600);
            let [xs, ys] = [(); 2].map(|()| Vec::from_iter((0..lanes).map(|_| rng.i32(-1..=most))));
            let input = |var| match var {
                Var::Slot(0) => Input::Each(&xs, Interval::new(-1, most.into())),
                Var::Slot(1) => Input::Each(&ys, Interval::new(-1, most.into())),
                _ => Input::Same(h),
            };
            let single = |lane| formula.eval(|var| input(var).at(lane)).map_err(|it| (lane, it));
            let mut values = vec![0i64; lanes];
            let found = evaluator
                .eval(&Default::default(), &input, &|_| true, &mut values)
                .map(|()| values);
            assert_eq!(found, (0..lanes).map(single).collect(), "{text} up to {most}");
        }
    }
}
