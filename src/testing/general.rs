//! Seeded random games of integers, and of chips with every key. No move leaves a range.

use std::fmt::Write;

use fastrand::Rng;

use super::plain::random_move;
use super::random::pick;

/// What decides a generated game.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Goal {
    Outcome,
    /// Both sides have the same moves, and the last mover wins.
    Impartial,
    Sums,
    Score,
}

impl Goal {
    pub const ALL: [Goal; 4] = [Goal::Outcome, Goal::Impartial, Goal::Sums, Goal::Score];
}

/// Ranges of `a`, `b` and `heap`, all from 0 up unless they say otherwise.
const VARIABLES: [&[&str]; 3] = [
    &["'0..'", "'0..'", "'0..5'", "{ range = '0..', upto = 2 }"],
    &["'0..3'", "'0..a + 3'", "'..3'", "'..'"],
    &[
        "{ range = '0..2', count = 'k', sorted = true }",
        "{ range = '0..2', count = 2 }",
        "{ range = '0..', count = 'k', sorted = true, upto = 1 }",
        "{ range = '0..2', count = 0 }",
    ],
];

/// Moves that lower `a`, or keep it and lower something else, so that they make no cycle. The first
/// of them raises `b` only to within every range of it.
const FALLING: [&str; 9] = [
    "for = 'n in 1..a'\nset = 'a -= n; b = min(n, 3)'",
    "for = 'n in S'\nif = 'n <= a'\nset = 'a -= n; b = min(b, 3)'",
    "if = 'a > 0'\nset = 'a = a / 2; b = total % 4; heap[i] = 2 - i % 3 for i in 0..len(heap) - 1'",
    "if = 'b > 0'\nset = 'b -= 1'",
    "for = 'n in G[a % 3]'\nif = 'n < b'\nset = 'b = n'",
    "for = 'i in 0..len(heap) - 1, n in 1..heap[i]'\nset = 'heap[i] -= n'",
    "for = 'take in product(0..n for n in heap)'\nif = 'count(take) == 2'\nset = 'heap[i] -= take[i] for i in 0..len(heap) - 1 if take[i]'",
    "if = 'any(heap)'\nset = 'heap = [n / 2 for n in heap]'",
    "for = 'n in [m for m in 1..3 if m <= b], twice in [2 * n]'\nif = 'twice != a'\nset = 'b -= n'",
];
/// These may make cycles.
const RISING: [&str; 4] = [
    "if = 'a % 3 == k'",
    "if = 'b < 3'\nset = 'b += 1'",
    "for = 'i in 0..len(heap) - 1'\nif = 'heap[i] < 2'\nset = 'heap[i] += 1'",
    "if = 'a < 4 and b >= 0'\nset = 'a += 2'",
];
const SPLITS: [&str; 3] = [
    "for = 'n in 1..a - 1'\nsplit = ['a = n; b = 0', 'a -= n; b = 0']",
    "if = 'a > 2'\nsplit = ['a = 1; b = 1', 'a = 2; b = 0', 'a -= 3; b = 2']",
    "if = 'b == 2'\nsplit = []",
];

/// The text of a game with a `[state]` and no chips.
pub fn random_integer_game(rng: &mut Rng, goal: Goal) -> String {
    let [a, b, heap] = VARIABLES.map(|ranges| pick(rng, ranges));
    let mut text = format!("upto = {}\n{}", rng.i64(1..5), decisions(rng, goal));
    if rng.u8(..4) == 0 {
        let _ = writeln!(text, "illegal = '(a + 2 * b + total) % 7 == {}'", rng.u8(1..7));
    }
    let _ = writeln!(text, "[params]\nk = {}\nS = [1, {}]", rng.i64(1..3), rng.i64(2..5));
    let _ = writeln!(text, "G = [[0, 2], [], [1, 0, 2]]\n[state]\na = {a}\nb = {b}\nheap = {heap}");
    text += "[let]\ntotal = 'sum(heap)'\n";
    if rng.u8(..3) == 0 {
        let starts =
            ["b = 'a % 3'\nheap = 1", "a = 'total + 1'", "a = 5\nb = 3\nheap = 2", "b = 0"];
        let _ = writeln!(text, "[start]\n{}", pick(rng, &starts));
    }
    let mut moves = Vec::from_iter((0..rng.usize(1..5)).map(|_| pick(rng, &FALLING)));
    if rng.u8(..if goal == Goal::Outcome { 2 } else { 8 }) == 0 {
        moves.push(pick(rng, &RISING));
    }
    // These pass the horizon.
    if !a.contains("0..5") && rng.u8(..4) == 0 {
        moves.push("if = 'a % 2 == 1'\nset = 'a = 2 * a + 1'");
    }
    if b.starts_with("'..") && rng.u8(..3) == 0 {
        moves.push("if = 'b < 0'\nset = 'b = 2 * b'");
    }
    moves.extend((goal == Goal::Sums).then(|| pick(rng, &SPLITS)));
    for one in moves {
        let _ = writeln!(text, "[[move]]\n{one}");
        if matches!(goal, Goal::Outcome | Goal::Score) && rng.u8(..4) == 0 {
            let _ = writeln!(text, "player = '{}'", pick(rng, &["alice", "bob"]));
        }
        if goal == Goal::Score {
            let _ = writeln!(text, "score = '{}'", pick(rng, &["a - b", "1", "total - 2", "turn"]));
        }
    }
    for _ in 0..rng.usize(..3) {
        let mut conditions = vec!["a == b", "a % 5 == 4 and 1 in heap", "a + total == 9"];
        conditions.extend((goal == Goal::Outcome).then_some("turn == Bob and b == 1"));
        text += &end(rng, goal, &conditions, "2 * a - b");
    }
    text
}

/// The text of a game of chips for a board of a few cells, perhaps with a `[state]` beside them.
pub fn random_rich_chip_game(rng: &mut Rng, goal: Goal) -> String {
    let is_scoring = goal == Goal::Score;
    let enemies = pick(
        rng,
        &["remove", "remove", "block", "stack", "capture"][..5 - usize::from(is_scoring)],
    );
    let has_state = is_scoring || rng.u8(..3) == 0;
    let mut text = format!("{}enemies = '{enemies}'\n", decisions(rng, goal));
    let _ = writeln!(text, "friends = '{}'", pick(rng, &["block", "block", "stack"]));
    if rng.u8(..6) == 0 {
        text += "illegal = 'xb + yb == 3 and turn == Bob'\n";
    }
    let _ = writeln!(text, "[board]\nwrap = [{}]", pick(rng, &["", "", "", "'columns'"]));
    if has_state {
        text += "[state]\nfuel = '0..2'\n";
    }
    if rng.u8(..3) == 0 {
        let starts = ["b = ['h', 'w']", "a = '[[1, y] for y in 1..len(xa)]'", "b = ['h', 'ya[0]']"];
        let _ = writeln!(text, "[start]\n{}", pick(rng, &starts));
    }
    let chips = [
        ("a", "alice", pick(rng, &["count = 1", "count = 2", "count = 'w - 1'"])),
        ("b", "bob", ""),
    ];
    for (name, owner, count) in chips {
        let is_royal = enemies == "remove" && rng.bool();
        let _ = writeln!(
            text,
            "[[chip]]\nname = '{name}'\nowner = '{owner}'\nroyal = {is_royal}\n{count}\nmoves = ["
        );
        for _ in 0..rng.usize(1..3) {
            let by = pick(
                rng,
                &[
                    "'king'",
                    "'orthogonal', reach = 'any'",
                    "[[1, 0], [0, 3]]",
                    "[[-1, -1], [-1, 1], [0, 0]]",
                ],
            );
            let capture = pick(rng, &["may", "may", "only", "never"]);
            let condition =
                pick(rng, &["", "", ", if = 'x + n != yb'", ", if = 'dy < 3 or y in ya'"]);
            let keys = match goal {
                Goal::Score => ", if = 'fuel > 0', set = 'fuel -= 1', score = 'x - dy'",
                _ if has_state && rng.bool() => ", set = 'fuel = (fuel + n + dx) % 3'",
                _ => condition,
            };
            let _ = writeln!(
                text,
                "{{ by = {by}, jump = {}, capture = '{capture}'{keys} }},",
                rng.bool()
            );
        }
        text += "]\n";
    }
    if has_state && rng.bool() {
        text += "[[move]]\nif = 'fuel > 0'\nset = 'fuel -= 1'\n";
    }
    if rng.bool() {
        text += &end(rng, goal, &["h in xa", "xb == -1", "all(x < 0 for x in xa)"], "yb");
    }
    text
}

/// The text of a game of a few chips with captures, kings or like chips, and no other state.
pub fn random_endgame(rng: &mut Rng, chips: usize) -> String {
    let enemies = pick(rng, &["remove", "remove", "remove", "remove", "block", "stack", "capture"]);
    let friends = pick(rng, &["block", "block", "stack"]);
    let is_together = enemies == "stack" && friends == "stack";
    let mut text = decisions(rng, Goal::Outcome);
    let _ = writeln!(text, "enemies = '{enemies}'\nfriends = '{friends}'");
    if is_together {
        text += "together = ['alice']\n";
    }
    let mut counts = vec![1; chips];
    if chips > 2 && rng.bool() {
        counts.pop();
        counts[rng.usize(..chips - 1)] = 2;
    }
    let mut coordinate = |axis: char| match rng.usize(..counts.len()) {
        kind if counts[kind] == 1 => format!("{axis}c{kind}"),
        kind => format!("{axis}c{kind}[{}]", rng.usize(..2)),
    };
    let [illegal, ended] = [(); 2]
        .map(|()| format!("({} + 2 * {} + turn) % 7 == 3", coordinate('x'), coordinate('y')));
    if rng.u8(..5) == 0 {
        let _ = writeln!(text, "illegal = '{illegal}'");
    }
    let wrap = pick(rng, &["", "", "", "'columns'", "'rows', 'columns'"]);
    let _ = writeln!(text, "[params]\nk = 2\n[board]\norigin = {}\nwrap = [{wrap}]", rng.u8(..2));
    if rng.u8(..4) == 0 {
        text += "walls = '(3 * x + y) % 7 == 0'\n";
    }
    let first = rng.usize(..2);
    for (kind, count) in counts.into_iter().enumerate() {
        let is_shared = !is_together && rng.u8(..8) == 0;
        let owner = if is_shared { "both" } else { ["alice", "bob"][(first + kind) % 2] };
        let is_royal = enemies == "remove" && !is_shared && rng.bool();
        let _ = writeln!(text, "[[chip]]\nname = 'c{kind}'\nowner = '{owner}'\nroyal = {is_royal}");
        text += if count == 1 { "moves = [\n" } else { "count = 2\nmoves = [\n" };
        for _ in 0..rng.usize(1..3) {
            let captures = ["may", "may", "may", "only", "never"];
            let capture = if is_together { "may" } else { pick(rng, &captures) };
            let jump = is_together || rng.u8(..4) == 0;
            let slide = random_move(rng, None);
            let _ = writeln!(text, "{{ {slide}, jump = {jump}, capture = '{capture}' }},");
        }
        text += "]\n";
    }
    if rng.u8(..3) == 0 {
        text += &end(rng, Goal::Outcome, &[&ended], "");
    }
    text
}

fn decisions(rng: &mut Rng, goal: Goal) -> String {
    if goal != Goal::Outcome {
        return String::new();
    }
    let stuck = pick(rng, &["lose", "draw", "win"]);
    format!("stuck = '{stuck}'\nendless = '{}'\n", pick(rng, &["draw", "alice", "bob"]))
}

fn end(rng: &mut Rng, goal: Goal, conditions: &[&str], score: &str) -> String {
    let result = match goal {
        Goal::Outcome => {
            format!("winner = '{}'", pick(rng, &["alice", "bob", "draw", "next", "previous"]))
        }
        Goal::Impartial | Goal::Sums => "winner = 'previous'".to_owned(),
        Goal::Score => format!("score = '{score}'"),
    };
    format!("[[end]]\nwhen = '{}'\n{result}\n", pick(rng, conditions))
}
