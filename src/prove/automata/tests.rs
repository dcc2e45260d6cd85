//! The automata against the formula evaluator, and on theorems whose truth is known.

use fastrand::Rng;

use super::{Decision, GaveUp, Numeration, decide};
use crate::formula::{Formula, Scope, Var};
use crate::prove::encode::FormulaEncoder;
use crate::prove::meter::ProofBudget;
use crate::prove::smt::{BitOp, Bool, Int, TermStore};
use crate::testing;

const NAMES: [&str; 2] = ["x", "y"];

fn decided(query: impl FnOnce(&TermStore, [Int; 2]) -> Bool) -> Result<Decision, GaveUp> {
    let terms = TermStore::new(ProofBudget::UNLIMITED);
    let root = query(&terms, NAMES.map(|name| terms.variable(name.to_owned())));
    decide(&terms, root, &ProofBudget::UNLIMITED.meter())
}

fn parsed(text: &str) -> Formula {
    let scope = Scope::default().with("x", Var::Slot(0)).with("y", Var::Slot(1));
    Formula::parse("test", text, &scope).unwrap()
}

fn slot<T: Copy>(values: [T; 2]) -> impl Fn(Var) -> T {
    move |var| values[usize::from(var == Var::Slot(1))]
}

fn satisfiable(text: &str) -> Decision {
    decided(|terms, vars| FormulaEncoder(terms).truth(&parsed(text), slot(vars))).unwrap()
}

fn random_term(rng: &mut Rng, numeration: Numeration, depth: u32) -> String {
    if depth == 0 {
        return rng.choice(["x", "y", "x", "y", "1", "-2", "5", "100"]).unwrap().to_owned();
    }
    let [a, b] = [(); 2].map(|()| {
        let depth = rng.u32(..depth);
        random_term(rng, numeration, depth)
    });
    match rng.u8(..8) {
        0..3 if numeration == Numeration::Binary => {
            format!("({a} {} {b})", rng.choice(['^', '&', '|']).unwrap())
        }
        0..3 => format!("golden(abs({a}))"),
        3 => format!(
            "({a} {} {})",
            rng.choice(['/', '%', '*']).unwrap(),
            rng.choice([2, 3, -2, 8]).unwrap()
        ),
        4 => format!("{}({a}, {b})", rng.choice(["min", "max"]).unwrap()),
        5 => format!("({a} {} {b})", rng.choice(["<", "==", "<="]).unwrap()),
        _ => format!("({a} {} {b})", rng.choice(['+', '-']).unwrap()),
    }
}

#[test]
fn a_formula_has_just_the_value_that_the_evaluator_gives() {
    let mut raced = 0;
    for seed in 0..testing::cases(120) {
        let mut rng = Rng::with_seed(seed);
        let numeration = [Numeration::Binary, Numeration::Zeckendorf][seed as usize % 2];
        let text = random_term(&mut rng, numeration, 2);
        let formula = parsed(&text);
        let most = if seed % 8 < 2 { 1 << 42 } else { 60 };
        let values = [(); 2].map(|()| rng.i64(-most..=most));
        let expected = formula.eval(slot(values)).unwrap();
        let verdicts = [true, false].map(|is_equal| {
            decided(|terms, vars| {
                let value = FormulaEncoder(terms).number(&formula, slot(vars));
                let equal = terms.equal(value, terms.constant(expected));
                let at = [0, 1].map(|it| terms.equal(vars[it], terms.constant(values[it])));
                terms.all([at[0], at[1], if is_equal { equal } else { terms.not(equal) }])
            })
        });
        if let [Ok(is_equal), Ok(differs)] = verdicts {
            let model = NAMES.map(String::from).into_iter().zip(values.map(i128::from)).collect();
            assert_eq!(
                (is_equal, differs),
                (Decision::Sat(Some(model)), Decision::Unsat),
                "{text} at {values:?}"
            );
            raced += 1;
        }
    }
    assert!(raced > 110, "only {raced} were decided");
}

#[test]
fn a_quantifier_finds_what_a_search_does() {
    let mut counts = [0; 2];
    for seed in 0..testing::cases(60) {
        let mut rng = Rng::with_seed(seed);
        let numeration = [Numeration::Binary, Numeration::Zeckendorf][seed as usize % 2];
        let low = rng.choice([-20, 0, 1]).unwrap();
        let text =
            format!("{low} <= y <= 40 and {} == 3 + y / 8", random_term(&mut rng, numeration, 1));
        let formula = parsed(&text);
        let x = rng.i64(-9..30);
        let exists = (low..=40).any(|y| formula.eval(slot([x, y])) == Ok(1));
        let verdict = decided(|terms, [free, _]| {
            let found = terms.exists(|y| FormulaEncoder(terms).truth(&formula, slot([free, y])));
            terms.all([terms.equal(free, terms.constant(x)), found])
        });
        assert_eq!(verdict.unwrap() != Decision::Unsat, exists, "{text} at x = {x}");
        counts[usize::from(exists)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 10), "{counts:?}");
}

#[test]
fn identities_hold_and_faults_far_out_are_found() {
    for identity in [
        "x + y == (x ^ y) + 2 * (x & y)",
        "(x | y) == -1 - (-1 - x & -1 - y)",
        "(x % 8 == y % 8) == ((x ^ y) % 8 == 0)",
        "(x % 2 ** 41 == x) == (0 <= x < 2 ** 41)",
        // Kimberling's identity for the lower Wythoff sequence, and Beatty's theorem in one direction.
        "x < 1 or golden(golden(x)) == golden(x) + x - 1",
        "x < 1 or y < 1 or golden(x) != golden(y) + y",
    ] {
        assert_eq!(satisfiable(&format!("not ({identity})")), Decision::Unsat, "{identity}");
    }
    let far = satisfiable("2 ** 45 < x < 2 ** 45 + 2 and (x ^ y) == 3");
    let model = vec![("x".into(), (1 << 45) + 1), ("y".into(), (1 << 45) + 2)];
    assert_eq!(far, Decision::Sat(Some(model)));
    let mixed = decided(|t, [x, y]| t.equal(t.golden(x), t.bitwise(BitOp::Xor, x, y)));
    assert_eq!(mixed, Err(GaveUp::TwoNumerations));
}

/// With `is_lost` as the rule, the query for a position at which it is not what its moves make it.
fn heaps_query<const N: usize>(
    t: &TermStore,
    takings: &[[i128; N]],
    is_lost: impl Fn([Int; N]) -> Bool,
) -> Bool {
    let heaps: [Int; N] = std::array::from_fn(|heap| t.variable(format!("heap{heap}")));
    let is_legal = |heaps: [Int; N]| t.all(heaps.map(|heap| t.at_most(t.constant(0), heap)));
    let can_win = t.any(takings.iter().map(|taking| {
        t.exists(|k| {
            let after = std::array::from_fn(|it| t.sum([(heaps[it], 1), (k, -taking[it])], 0));
            t.all([t.at_most(t.constant(1), k), is_legal(after), is_lost(after)])
        })
    }));
    t.all([is_legal(heaps), t.either(is_lost(heaps), can_win, t.not(can_win))])
}

#[test]
fn boutons_and_wythoffs_theorems_hold_and_their_neighbours_do_not() {
    for target in [0, 1] {
        let nim = decided(|t, _| {
            let takings: [[i128; 5]; 5] =
                std::array::from_fn(|heap| std::array::from_fn(|it| (it == heap).into()));
            heaps_query(t, &takings, |heaps| {
                let total =
                    heaps.into_iter().reduce(|total, heap| t.bitwise(BitOp::Xor, total, heap));
                t.equal(total.unwrap(), t.constant(target))
            })
        });
        assert_eq!(nim.unwrap() == Decision::Unsat, target == 0);
        let wythoff = decided(|t, _| {
            heaps_query(t, &[[1, 0], [0, 1], [1, 1]], |[a, b]| {
                let is_pair = |low, high| {
                    t.all([
                        t.at_most(low, high),
                        t.equal(t.plus(low, target), t.golden(t.subtract(high, low))),
                    ])
                };
                t.any([is_pair(a, b), is_pair(b, a)])
            })
        });
        assert_eq!(wythoff.unwrap() == Decision::Unsat, target == 0);
    }
}
