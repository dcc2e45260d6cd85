//! Games for the tests: bundled ones, and seeded random ones that mix every key.

mod general;

use std::fmt::Write;
use std::sync::Arc;

use fastrand::Rng;

pub use general::{Goal, random_endgame, random_integer_game, random_rich_chip_game};

use crate::game::{Arena, Game, Setting, catalogue};
use crate::position::Size;
use crate::solve::Solver;

/// How many generated cases to try: `usual`, times `CHIPLAB_TEST_EFFORT` if that is set.
pub fn cases(usual: u64) -> u64 {
    usual * std::env::var("CHIPLAB_TEST_EFFORT").map_or(1, |effort| effort.parse().unwrap())
}

pub fn solver() -> Solver {
    Solver::within(4 << 30)
}

pub fn game(text: &str) -> Arc<Game> {
    Game::parse("test", "test.toml", text).unwrap_or_else(|error| panic!("{error}")).into()
}

pub fn bundled(name: &str) -> Arc<Game> {
    catalogue::load(name.as_ref()).unwrap().game
}

pub fn on_board(game: &Arc<Game>, h: i64, w: i64) -> Arena {
    Arena::new(game, Setting::plain(game, Size { h, w })).unwrap()
}

pub fn arena(text: &str, h: i64, w: i64) -> Arena {
    on_board(&game(text), h, w)
}

pub fn bundled_arena(name: &str, h: i64, w: i64) -> Arena {
    on_board(&bundled(name), h, w)
}

#[derive(Clone, Copy, PartialEq)]
pub enum GameShape {
    Any,
    /// Most chips go only one way, so that there are often no cycles.
    OneWay,
    /// As `OneWay`, with shared chips and the last mover winning.
    Impartial,
}

/// A random game on a random board that is small enough for the plain solver.
pub fn random_arena(seed: u64, shape: GameShape) -> Arena {
    let mut rng = Rng::with_seed(seed);
    let chips = pick(&mut rng, &[1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 5, 8]);
    let most_cells = [400, 72, 16, 8, 5, 4, 3, 3][chips - 1];
    let short = rng.i64(1..=i64::isqrt(most_cells));
    let long = rng.i64((most_cells / short / 3).max(1)..=most_cells / short);
    let (h, w) = if rng.bool() { (short, long) } else { (long, short) };
    arena(&random_game(&mut rng, chips, shape), h, w)
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// The text of a random game file.
pub fn random_game(rng: &mut Rng, chips: usize, shape: GameShape) -> String {
    let impartial = shape == GameShape::Impartial;
    let mut text = String::new();
    let together = if !impartial && chips > 1 && rng.u8(..6) == 0 {
        pick(rng, &["'alice'", "'bob'", "'alice', 'bob'"])
    } else {
        ""
    };
    let stacks = !together.is_empty();
    let _ = writeln!(text, "together = [{together}]");
    let _ = writeln!(
        text,
        "stuck = '{}'",
        if impartial { "lose" } else { pick(rng, &["lose", "draw", "win"]) }
    );
    let _ = writeln!(text, "endless = '{}'", pick(rng, &["draw", "alice", "bob"]));
    let _ = writeln!(
        text,
        "enemies = '{}'",
        if stacks { "stack" } else { pick(rng, &["capture", "capture", "block", "stack"]) }
    );
    let _ = writeln!(
        text,
        "friends = '{}'",
        if stacks || chips > 4 { "stack" } else { pick(rng, &["block", "stack"]) }
    );
    let _ = writeln!(text, "[params]\nk = {}\n[board]\norigin = {}", rng.i64(0..4), rng.i64(0..2));
    let _ = writeln!(
        text,
        "wrap = [{}]",
        pick(rng, &["", "", "", "", "", "'rows'", "'columns'", "'rows', 'columns'"])
    );
    if rng.u8(..3) == 0 {
        let _ = writeln!(
            text,
            "walls = '(x * {} + y * {} + k) % {} == 0'",
            rng.u8(1..6),
            rng.u8(1..6),
            rng.u8(3..12)
        );
    }
    let mut owners: Vec<&str> = (0..chips)
        .map(|chip| match chip {
            _ if impartial || chips == 1 || !stacks && rng.u8(..6) == 0 => "both",
            0 => "alice",
            1 => "bob",
            _ => pick(rng, &["alice", "bob"]),
        })
        .collect();
    rng.shuffle(&mut owners);
    for (chip, owner) in owners.into_iter().enumerate() {
        let _ = writeln!(text, "[[chip]]\nname = 'c{chip}'\nowner = '{owner}'\nmoves = [");
        let one_way = shape != GameShape::Any && (impartial || rng.u8(..4) > 0);
        let heading = one_way.then(|| {
            pick(rng, &[(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 2), (9, -1), (1, -9)])
        });
        for _ in 0..pick(rng, &[0, 1, 1, 1, 1, 1, 2, 2, 2, 3]) {
            let player = if owner == "both" && !impartial {
                pick(rng, &["both", "alice", "bob"])
            } else {
                owner
            };
            let jump = together.contains(owner) || rng.bool();
            let _ = writeln!(
                text,
                "{{ {}, jump = {jump}, player = '{player}' }},",
                random_move(rng, heading)
            );
        }
        if owner == "both" && !impartial && rng.u8(..5) == 0 {
            text.push_str("{ by = [[0, 0]], player = 'bob' },\n");
        }
        text.push_str("]\n");
    }
    for _ in 0..pick(rng, &[0, 0, 1, 2, 3]) {
        let (a, b, c) = (rng.usize(..chips), rng.usize(..chips), rng.u8(1..4));
        let when = match rng.u8(..if impartial { 3 } else { 4 }) {
            0 => format!("xc{a} == {c} and yc{b} <= 2"),
            1 => format!("(xc{a} + {c} * yc{b}) % 7 == k"),
            2 => format!("abs(xc{a} - yc{b}) == {c} and yc{a} == w - 1"),
            _ => format!("turn == {} and xc{a} + yc{b} == {c}", c % 2),
        };
        let winner = if impartial {
            "previous"
        } else {
            pick(rng, &["alice", "bob", "draw", "previous", "next"])
        };
        let _ = writeln!(text, "[[end]]\nwhen = '{when}'\nwinner = '{winner}'");
    }
    text
}

/// With a `heading`, every vector has a positive product with it.
fn random_move(rng: &mut Rng, heading: Option<(i64, i64)>) -> String {
    let mut vectors = Vec::new();
    for _ in 0..rng.usize(1..4) {
        let mut candidates = std::iter::repeat_with(|| {
            [(); 2].map(|()| pick(rng, &[-3, -2, -1, -1, 0, 0, 0, 0, 1, 1, 2]))
        });
        vectors
            .extend(candidates.find(|[dx, dy]| heading.is_none_or(|(a, b)| a * dx + b * dy > 0)));
    }
    let by = match rng.u8(..8) {
        0 | 1 if heading.is_none() => {
            format!("'{}'", pick(rng, &["orthogonal", "diagonal", "king", "knight"]))
        }
        2 if heading.is_none() => "[['k', 1], [0, 'k - 2']]".to_owned(),
        _ => format!("{vectors:?}"),
    };
    let reach = pick(rng, &["1", "1", "1", "1", "2", "3", "7", "'k'", "'any'", "'any'", "'any'"]);
    let only =
        pick(rng, &["", "", "", "", "", ", only = 'n % 2 == 0'", ", only = 'n != 2 and n != k'"]);
    format!("by = {by}, reach = {reach}{only}")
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
