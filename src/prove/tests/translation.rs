//! Terms against the evaluator and the game's own moves. Each query fixes the variables by
//! equations and not by constants, so that nothing is folded away before the solver sees it.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::prover;
use crate::formula::{Formula, Scope, Var};
use crate::game::Arena;
use crate::position::{Cell, Outcome, Position, Side};
use crate::prove::encode::{FormulaEncoder, GameEncoding, State};
use crate::prove::meter::ProofBudget;
use crate::prove::session::Session;
use crate::prove::smt::{Bool, Poison, SatResult, Script, TermStore};
use crate::testing::{self, GameShape, random_arena};

fn formula(text: &str) -> Formula {
    let scope = Scope::default().with("x", Var::Slot(0)).with("y", Var::Slot(1));
    Formula::parse("test", text, &scope).unwrap_or_else(|error| panic!("{error}"))
}

fn differs(formula: &Formula, points: &[[i64; 2]]) -> Result<Script, Poison> {
    let (t, root) = differs_by(0, formula, points);
    Script::asserting(&t, root)
}

/// Whether, at any of the points, the term is not what the evaluator says plus `more`.
fn differs_by(more: i128, formula: &Formula, points: &[[i64; 2]]) -> (TermStore, Bool) {
    let t = TermStore::new(ProofBudget::UNLIMITED);
    let variables = ["x", "y"].map(|name| t.variable(name.to_owned()));
    let place = |var| usize::from(var == Var::Slot(1));
    let term = FormulaEncoder(&t).number(formula, |var| variables[place(var)]);
    let wrong_at = |point: &[i64; 2]| {
        let is_wrong = match formula.eval(|var| point[place(var)]) {
            Ok(value) => t.not(t.equal(term, t.constant(i128::from(value) + more))),
            Err(_) => Bool::TRUE,
        };
        t.all(
            [0, 1]
                .map(|it| t.equal(variables[it], t.constant(point[it])))
                .into_iter()
                .chain([is_wrong]),
        )
    };
    let root = t.any(points.iter().map(wrong_at));
    (t, root)
}

/// Mostly linear, with every operator and negative constants.
fn random_formula(rng: &mut Rng, depth: u32) -> String {
    let constant = |rng: &mut Rng| format!("({})", rng.i64(-9..10));
    if depth == 0 {
        return rng.choice(["x", "y", "x", "y", "3", "(-2)"]).unwrap().to_owned();
    }
    let [a, b, c] = [depth - 1, rng.u32(..depth), 0].map(|depth| random_formula(rng, depth));
    let any = ["+", "-", "+", "-", "<", "<=", ">", "==", "!=", "and", "or"];
    let scaling = rng.choice(["*", "/", "%", "/", "%", "&", "|", "^"]).unwrap();
    match rng.u8(..12) {
        0..4 => format!("({a} {} {b})", rng.choice(any).unwrap()),
        4..7 => format!("(({a} + {}) {scaling} {})", constant(rng), constant(rng)),
        7 => format!("({a} {scaling} ({b} % 3 - {}))", rng.u8(..4)),
        8 => format!("({a} {} ({b} & 3))", rng.choice(["<<", ">>"]).unwrap()),
        9 => format!("({}({a}))", rng.choice(["-", "not ", "abs"]).unwrap()),
        10 => format!("{}({a}, {b})", rng.choice(["min", "max"]).unwrap()),
        _ => format!("({a} ? {b} : {c})"),
    }
}

#[test]
#[ignore = "needs z3"]
fn formulas_mean_what_the_evaluator_says() {
    let chosen = [
        "x / 3 + 100 * (x % 3)",
        "x / -3 + 100 * (x % -3)",
        "(5 - x) / 4 + 100 * ((5 - x) % 4)",
        "(6 * x - 4 * y - 7) / -2 + 100 * ((y - 9 * x - 1) % 6)",
        "x / 1 + y % -1",
        "x - (y - (3 - x) + (x > y)) - (x + y) + 5 * (x + y) + ((x - y) + (x - y))",
        "(x & -6) + (x | 10) + (y ^ -1) + (5 & y)",
        "(x >> 2) + (y << 3)",
        "isqrt(x % 20) + gcd(y % 12, 8)",
        "(x > y) * x + (x % 2 ^ y % 2)",
        "(x < 0) == (y < 0)",
        "0 and 1 / 0 or (1 ? x : x * y)",
    ];
    let generated =
        (0..testing::cases(90)).map(|seed| random_formula(&mut Rng::with_seed(seed), 3));
    let mut rng = Rng::with_seed(0);
    let mut compared = 0;
    for text in chosen.map(String::from).into_iter().chain(generated) {
        let points: Vec<[i64; 2]> = (0..25).map(|_| [rng.i64(-14..15), rng.i64(-14..15)]).collect();
        match differs(&formula(&text), &points) {
            Ok(script) => {
                let reply =
                    prover(60).procedures.smt().unwrap().decide(&script, ProofBudget::UNLIMITED);
                assert_eq!(reply.unwrap(), SatResult::Unsat, "{text}");
                compared += 1;
            }
            Err(why) => assert!(!chosen.contains(&&*text), "{text}: {why:?}"),
        }
    }
    assert!(compared > testing::cases(60));
}

#[test]
#[ignore = "needs z3"]
fn flattening_neither_gains_nor_loses_an_answer() {
    let chosen = [
        "(2 * x + 3 * y) % 12 + (6 * x - 2 * y) % 8 * 20 > 50",
        "(x % 9 == 4) + (y % 27 < 5) + ((3 * x + y) % 18 >= 7) + (x - y == 3) + (x - y < -5)",
        "(abs(x - y) / 5 + x) % 4 + ((x + 7 * y) / 37 % 2 == 0) + (x % 131 > 60)",
        "(4 * x - 6 * y <= 5) + (9 * y - 6 * x == 3) + (x % 4 == y % 6)",
    ];
    let generated =
        (0..testing::cases(40)).map(|seed| random_formula(&mut Rng::with_seed(1000 + seed), 3));
    let mut rng = Rng::with_seed(0);
    let mut compared = 0;
    for text in chosen.map(String::from).into_iter().chain(generated) {
        let points: Vec<[i64; 2]> = (0..25).map(|_| [rng.i64(-40..41), rng.i64(-40..41)]).collect();
        // Facts that ruled out a point would pass the first query, and fail the others.
        let each_point = points.chunks(1).take(3).map(|point| (1, point, SatResult::Sat));
        for (more, points, expected) in
            [(0, &points[..], SatResult::Unsat)].into_iter().chain(each_point)
        {
            let (t, root) = differs_by(more, &formula(&text), points);
            let Some(script) = Script::flat(&t, root) else {
                assert!(!chosen.contains(&&*text), "{text}");
                continue;
            };
            let reply =
                prover(60).procedures.smt().unwrap().decide(&script, ProofBudget::UNLIMITED);
            assert_eq!(reply.unwrap(), expected, "{text} at {points:?}");
            compared += 1;
        }
    }
    assert!(compared > testing::cases(100));
}

#[test]
fn what_is_not_linear_or_may_have_no_value_is_named() {
    for (text, named) in [
        ("x * y", "a product of two variables"),
        ("x / y", "a variable divisor"),
        ("7 % x", "a variable divisor"),
        ("isqrt(x)", "`isqrt`"),
        ("gcd(x, 6)", "`gcd`"),
        ("x ^ y", "`^`"),
        ("x & y", "`&`"),
        ("x | y", "`|`"),
        ("1 << x", "a shift by a variable"),
        ("x > 9 and x / 0", "a division by zero"),
        ("x % (y % 3)", "a divisor that may be zero"),
        ("0 * (x % 0)", "a division by zero"),
        ("x << 64", "a shift outside 0..63"),
        ("x >> -1", "a shift outside 0..63"),
        ("x << 62 << 62", "more than 120 bits"),
    ] {
        let Err(Poison::Unsupported(why)) = differs(&formula(text), &[[1, 1]]) else {
            panic!("{text}")
        };
        assert!(why.contains(named), "{text}: {why}");
    }
}

pub fn is_at(encoding: &GameEncoding, state: &State, position: &Position) -> Bool {
    let t = &encoding.terms;
    let values = state.vars.iter().zip(position.values().iter().copied());
    let same = values.map(|(&term, value)| t.equal(term, t.constant(value)));
    t.all(same.chain([(state.turn == position.turn).into()]))
}

/// Whether the model's end or moves differ from the arena's.
fn moves_differ(
    encoding: &GameEncoding,
    state: &State,
    arena: &Arena,
    position: &Position,
) -> Bool {
    let t = &encoding.terms;
    let mut moves = Vec::new();
    let _ = arena.for_each_move(position, |next, captures| {
        let next = next.clone();
        moves.push((next, captures));
        ControlFlow::Continue(())
    });
    let is = |next: &State, captures, (wanted, does_capture): &(Position, bool)| {
        t.all([
            is_at(encoding, next, wanted),
            if *does_capture { captures } else { t.not(captures) },
        ])
    };
    let all_are_real = encoding
        .every_move(state, &|next, captures| t.any(moves.iter().map(|it| is(next, captures, it))));
    // Some from each end, as a query about all of them is slow.
    let sampled = moves.iter().take(3).chain(moves.iter().rev().take(3));
    let are_found =
        sampled.map(|it| encoding.any_move(state, &|next, captures| is(next, captures, it)));
    let end: Option<Outcome> = arena.ended(position).unwrap();
    let ends_alike =
        encoding.by_end(state, |result| (Some(result) == end).into(), end.is_none().into());
    t.not(t.all([all_are_real, ends_alike].into_iter().chain(are_found)))
}

#[test]
#[ignore = "needs z3"]
fn positions_ends_and_moves_are_the_arenas() {
    let mut compared = 0;
    for seed in 0..testing::cases(90) {
        let arena = random_arena(seed, GameShape::Any);
        let mut rng = Rng::with_seed(seed);
        let first = arena.grid.origin;
        let last = arena.grid.last();
        let size = arena.grid.size;
        let cell = || Cell { x: rng.i64(first..=last.x), y: rng.i64(first..=last.y) };
        let cells: Vec<Cell> = std::iter::repeat_with(cell).take(arena.chips()).collect();
        let position = Position::of_cells(Side::BOTH[seed as usize % 2], cells);
        let prover = prover(10);
        let session = Session::new(&prover, &arena.game, &arena.setting.params);
        let ask = |more: &dyn Fn(&GameEncoding, &State) -> Bool| {
            let script = session.query(|encoding, state| {
                let t = &encoding.terms;
                let is_sized =
                    encoding.coincide(encoding.size, [size.h, size.w].map(|it| t.constant(it)));
                t.and_then(t.all([is_sized, is_at(encoding, state, &position)]), || {
                    more(encoding, state)
                })
            });
            let reply = session.decide(&script.ok()?).unwrap();
            matches!(reply, SatResult::Sat | SatResult::Unsat).then_some(reply == SatResult::Sat)
        };
        let context =
            format!("seed {seed}: {}\n{}", arena.setting.line(&position), arena.game.text);
        let is_legal = arena.is_legal(&position).unwrap();
        assert_eq!(ask(&|_, _| Bool::TRUE), Some(is_legal), "{context}");
        if let Some(Some(differ)) = is_legal
            .then(|| ask(&|encoding, state| moves_differ(encoding, state, &arena, &position)))
        {
            assert!(!differ, "{context}");
            compared += 1;
        }
    }
    assert!(compared > testing::cases(45), "{compared}");
}
