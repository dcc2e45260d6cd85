//! The vector engines against the naive solver, on games made to reach each of their paths.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use fastrand::Rng;

use super::{Coverage, assert_naive_agrees, assert_table_is, rows, solve};
use crate::game::{Arena, Setting};
use crate::position::Side;
use crate::solve::Solver;
use crate::solve::vector::{self, Audience, RowStream, Vectorised};
use crate::testing::{self, Goal, pick};

fn arena_of(text: &str, horizon: i64) -> Arena {
    let game = testing::game(text);
    let mut setting = Setting::plain(&game, game.size);
    Arc::make_mut(&mut setting.common).horizon = Some(horizon);
    Arena::new(&game, setting).unwrap()
}

fn engine(arena: &Arena, grundy: bool) -> &'static str {
    let solver = Solver { grundy, ..testing::solver() };
    let stream = &mut RowStream::new(&Side::BOTH, Audience::Tallies(&|_, _| ()));
    let arena = &arena.surveyed().unwrap();
    let horizon = arena.horizon(arena.largest_listed(solver.deadline).unwrap());
    match vector::solve(arena, &solver, horizon, Some(stream), &|_| ()).unwrap() {
        Vectorised::Streamed => "wavefront",
        Vectorised::Table(_) if arena.game.start.is_some() => "plies",
        Vectorised::Table(_) => "scan",
        Vectorised::GivenUp(_) => "graph",
    }
}

/// Each lowers `2 * a + b + sum(heap)`.
const MOVES: [&str; 17] = [
    "for = 'n in 1..a'\nset = 'a -= n'",
    "for = 'n in 0..b - 1'\nset = 'b = n'",
    "for = 'n in 1..min(a, b)'\nset = 'a -= n; b -= n'",
    "for = 'n in 1..(b > 0 ? a / b : 0)'\nset = 'a -= n * b'",
    "for = 'n in 1..a'\nset = 'a -= n; b += n'",
    "for = 'n in 1..min(b, 3)'\nset = 'b -= n'",
    "for = 'n in 1..isqrt(a)'\nset = 'a -= n * n'",
    "for = 'n in 1..a'\nif = 'n % 3 != 2'\nset = 'a -= n'",
    "for = 'n in 1..a'\nif = 'b % 3 != 2'\nset = 'a -= n'",
    "for = 'n in 1..b'\nset = 'b -= 1'",
    "for = 'i in 0..len(heap) - 1, n in 1..heap[i]'\nset = 'heap[i] -= n'",
    "for = 'n in 1..min(heap)'\nset = 'heap = [it - n for it in heap]'",
    "if = 'heap[a % len(heap)] > 0'\nset = 'heap[a % len(heap)] -= 1'",
    "if = 'a >= S[b % 2]'\nset = 'a -= S[b % 2]'",
    "if = 'a > 1 and b > 0'\nset = 'a -= 2; b -= 1'",
    "if = 'b > 0'\nset = 'b = b >> 1 + a % 2'",
    // Too rare for a sample to be sure of meeting, and against the order of the others.
    "if = 'a == 5 and b == 4 and sum(heap) == 1'\nset = 'a = heap[0] + 2; b = 6'",
];
const SPLITS: [&str; 3] = [
    "for = 'n in 1..(a - 1) / 2'\nsplit = ['a = n', 'a -= n']",
    "for = 'n in 0..b / 3 - 1'\nsplit = ['b = n', 'b -= 2 * n + 1', 'b = 0']",
    "for = 'n in 1..a - 1'\nif = 'n != 2'\nsplit = ['a = n', 'a -= n + 1']",
];

fn random_acyclic_game(rng: &mut Rng, goal: Goal) -> String {
    let mut text = format!("upto = {}\n", rng.i64(3..7));
    if goal == Goal::Outcome {
        let _ = writeln!(text, "stuck = '{}'", pick(rng, &["lose", "draw", "win"]));
    }
    if rng.u8(..4) == 0 {
        text += "illegal = '(a + 2 * b + heap[0]) % 7 == 3'\n";
    }
    let a = pick(rng, &["'0..'", "'0..6'"]);
    let heap = pick(
        rng,
        &["count = 1", "count = 2", "count = 2, sorted = true", "count = 3, sorted = true"],
    );
    let _ = writeln!(text, "[params]\nS = [1, 3]\n[state]\na = {a}\nb = '0..'");
    let _ = writeln!(text, "heap = {{ range = '0..2', {heap} }}");
    if rng.u8(..4) == 0 {
        text += "[start]\na = 6\nb = 3\n";
    }
    let mut moves = Vec::from_iter((0..rng.usize(1..5)).map(|_| pick(rng, &MOVES)));
    moves.extend((goal == Goal::Sums).then(|| pick(rng, &SPLITS)));
    for one in moves {
        let _ = writeln!(text, "[[move]]\n{one}");
        if matches!(goal, Goal::Outcome | Goal::Score) && rng.u8(..5) == 0 {
            let _ = writeln!(text, "player = '{}'", pick(rng, &["alice", "bob"]));
        }
        if goal == Goal::Score {
            let own = if one.contains("n in") { "n * n" } else { "turn" };
            let _ =
                writeln!(text, "score = '{}'", pick(rng, &["a - b", "0", "25", "b << 28", own]));
        }
    }
    if rng.u8(..3) == 0 {
        let result = match goal {
            Goal::Outcome => pick(rng, &["winner = 'next'", "winner = 'bob'", "winner = 'draw'"]),
            Goal::Score => "score = 'a - 2 * b'",
            _ => "winner = 'previous'",
        };
        let _ = writeln!(text, "[[end]]\nwhen = 'a + 1 == b'\n{result}");
    }
    text
}

#[test]
fn they_agree_with_the_naive_solver_on_acyclic_games() {
    let mut engines: BTreeMap<&str, u32> = BTreeMap::new();
    for seed in 0..testing::cases(300) {
        let mut rng = Rng::with_seed(seed);
        let goal = [Goal::Outcome, Goal::Score, Goal::ALL[seed as usize % 4]][seed as usize % 3];
        let arena = arena_of(&random_acyclic_game(&mut rng, goal), [8, 30, 30][rng.usize(..3)]);
        assert_naive_agrees(&arena, goal == Goal::Impartial, &mut Coverage::default());
        *engines.entry(engine(&arena, goal == Goal::Impartial)).or_default() += 1;
    }
    assert!(engines.len() == 4 && engines.values().all(|&count| count >= 10), "{engines:?}");
}

#[test]
fn plies_agree_with_the_naive_solver_on_chips_that_advance() {
    let mut taken = 0;
    for seed in 0..testing::cases(50) {
        let rng = &mut Rng::with_seed(seed);
        let enemies = pick(rng, &["remove", "remove", "block", "stack", "capture"]);
        let mut text =
            format!("enemies = '{enemies}'\nfriends = '{}'\n", pick(rng, &["block", "stack"]));
        let _ = writeln!(text, "[board]\norigin = {}", rng.u8(..2));
        text += pick(rng, &["", "wrap = ['columns']\n", "walls = 'x == 2 and y == 2'\n"]);
        text += "[state]\nn = '0..2'\n[start]\nn = 0\na = '[[1, 1], [1, 2]]'\nb = ['h - 1', 1]\n";
        for (name, owner, dx) in [("a", "alice", 1), ("b", "bob", rng.i64(-1..=1))] {
            let count = if name == "a" { "count = 2" } else { "" };
            let _ =
                writeln!(text, "[[chip]]\nname = '{name}'\nowner = '{owner}'\n{count}\nmoves = [");
            for by in [format!("[[{dx}, 0]]"), format!("[[{dx}, -1], [{dx}, 1]]")] {
                let capture = pick(rng, &["may", "may", "only", "never"]);
                let keys = [
                    "",
                    ", reach = 'any'",
                    ", reach = 3, only = 'n != 2', jump = true",
                    ", if = 'y != yb + dy'",
                    ", set = 'n = (x + dy) % 3'",
                ];
                let _ =
                    writeln!(text, "{{ by = {by}, capture = '{capture}'{} }},", pick(rng, &keys));
            }
            text += "]\n";
        }
        let arena = testing::arena(&text, 5, 3);
        assert_naive_agrees(&arena, false, &mut Coverage::default());
        taken += u32::from(engine(&arena, false) == "plies");
    }
    assert!(taken >= 25, "{taken}");
}

/// These are too large for the naive solver, so they are held to the graph engines.
#[test]
fn they_agree_across_batches_and_widths() {
    let cases = [
        // Deeper than a byte holds, with a layer of two batches.
        (
            "wavefront",
            false,
            "[state]\na = '0..140'\nb = '0..40'\nc = '0..30'\n[[move]]\nif = 'a > c'\nset = 'a -= 1'\n[[move]]\nif = 'b > 0'\nset = 'b -= 1'",
        ),
        // A loop whose steps from one position fill more than a batch.
        (
            "scan",
            false,
            "upto = 1300\n[state]\nn = '0..'\n[[move]]\nfor = 'k in 1..n'\nif = 'k % 7 != 1'\nset = 'n -= k'",
        ),
        // Splits that are searched and not marked, and Grundy values past a byte.
        (
            "scan",
            false,
            "upto = 1400\n[state]\nn = '0..'\n[[move]]\nfor = 'k in 1..n - 2'\nsplit = ['n = k', 'n -= k + 1']\n[[move]]\nfor = 'k in 1..n / 4'\nsplit = ['n -= k']",
        ),
        (
            "scan",
            true,
            "upto = 200\n[state]\nn = '0..'\n[[move]]\nfor = 'k in 1..n'\nset = 'n -= k'",
        ),
        // A range that depends on another variable, and scores that outgrow two types.
        (
            "wavefront",
            false,
            "[state]\nl = '0..150'\nr = 'l..150'\n[[move]]\nif = 'l < r'\nset = 'l += 1'\nscore = 'l * 50 - turn * 8000'\n[[move]]\nif = 'l < r'\nset = 'r -= 1'\nscore = '-turn * 8000'",
        ),
        // Plies that are merged from several lists.
        (
            "plies",
            false,
            "[state]\nused = { range = '0..1', count = 16 }\n[start]\nused = 0\n[[move]]\nfor = 'i in 0..15'\nif = 'not used[i]'\nset = 'used[i] = 1'\nscore = 'used[(i + 1) % 16] * i'",
        ),
    ];
    for (expected_engine, grundy, text) in cases {
        let arena = arena_of(text, 6000);
        assert_eq!(engine(&arena, grundy), expected_engine, "{text}");
        let solver = Solver { grundy, ..testing::solver() };
        assert_table_is(&arena, solver, &rows(&solve(&arena, Solver { plain: true, ..solver })));
    }
}

#[test]
fn an_error_is_the_same_as_from_the_graph_engines() {
    for start in ["", "[start]\na = 6\n"] {
        for broken in [
            "if = 'a == 6'\nset = 'a -= 7'",
            "if = 'a > 0 and 6 / (b - 3) != 9'\nset = 'a -= 1'",
            "for = 'n in 1..a + (b == 2)'\nset = 'a -= n'",
            "if = 'a > 1'\nset = 'a -= 1; a -= 1 + (b == 5)'",
            "if = 'a > 0'\nset = 'a -= [1, 1, 1][b]'",
        ] {
            let arena =
                arena_of(&format!("[state]\na = '0..6'\nb = '0..6'\n{start}[[move]]\n{broken}"), 0);
            let [fast, plain] = [false, true].map(|plain| {
                let solver = Solver { plain, ..testing::solver() };
                solver.tally(&arena, &Side::BOTH, &|_| ()).unwrap_err().to_string()
            });
            assert_eq!(fast, plain);
        }
    }
}
