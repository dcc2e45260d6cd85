//! Seeded random games of plain chips.

use std::fmt::Write;

use fastrand::Rng;

use super::random::pick;

#[derive(Clone, Copy, PartialEq)]
pub enum GameShape {
    Any,
    /// Most chips go only one way, so that there are often no cycles.
    OneWay,
    /// As `OneWay`, with shared chips and the last mover winning.
    Impartial,
}

/// The text of a random game file.
pub fn random_game(rng: &mut Rng, chips: usize, shape: GameShape) -> String {
    let impartial = shape == GameShape::Impartial;
    let together = if !impartial && chips > 1 && rng.u8(..6) == 0 {
        pick(rng, &["'alice'", "'bob'", "'alice', 'bob'"])
    } else {
        ""
    };
    let stacks = !together.is_empty();
    let stuck = if impartial { "lose" } else { pick(rng, &["lose", "draw", "win"]) };
    let endless = pick(rng, &["draw", "alice", "bob"]);
    let enemies =
        if stacks { "stack" } else { pick(rng, &["capture", "capture", "block", "stack"]) };
    let friends = if stacks || chips > 4 { "stack" } else { pick(rng, &["block", "stack"]) };
    let mut text = format!("together = [{together}]\nstuck = '{stuck}'\nendless = '{endless}'\n");
    let _ = writeln!(text, "enemies = '{enemies}'\nfriends = '{friends}'");
    let _ = writeln!(text, "[params]\nk = {}", rng.i64(0..4));
    text += &random_board(rng);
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
        let moves = random_moves(rng, shape, owner, together);
        let _ =
            writeln!(text, "[[chip]]\nname = 'c{chip}'\nowner = '{owner}'\nmoves = [\n{moves}]");
    }
    for _ in 0..pick(rng, &[0, 0, 1, 2, 3]) {
        text += &random_end(rng, chips, shape);
    }
    text
}

fn random_board(rng: &mut Rng) -> String {
    let origin = rng.i64(0..2);
    let wrap = pick(rng, &["", "", "", "", "", "'rows'", "'columns'", "'rows', 'columns'"]);
    let mut text = format!("[board]\norigin = {origin}\nwrap = [{wrap}]\n");
    if rng.u8(..3) == 0 {
        let [a, b] = [(); 2].map(|()| rng.u8(1..6));
        let _ = writeln!(text, "walls = '(x * {a} + y * {b} + k) % {} == 0'", rng.u8(3..12));
    }
    text
}

/// Those of one chip, a line each.
fn random_moves(rng: &mut Rng, shape: GameShape, owner: &str, together: &str) -> String {
    let impartial = shape == GameShape::Impartial;
    let may_differ = owner == "both" && !impartial;
    let one_way = shape != GameShape::Any && (impartial || rng.u8(..4) > 0);
    let headings = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 2), (9, -1), (1, -9)];
    let heading = one_way.then(|| pick(rng, &headings));
    let mut text = String::new();
    for _ in 0..pick(rng, &[0, 1, 1, 1, 1, 1, 2, 2, 2, 3]) {
        let player = if may_differ { pick(rng, &["both", "alice", "bob"]) } else { owner };
        let jump = together.contains(owner) || rng.bool();
        let slide = random_move(rng, heading);
        let _ = writeln!(text, "{{ {slide}, jump = {jump}, player = '{player}' }},");
    }
    if may_differ && rng.u8(..5) == 0 {
        text += "{ by = [[0, 0]], player = 'bob' },\n";
    }
    text
}

fn random_end(rng: &mut Rng, chips: usize, shape: GameShape) -> String {
    let impartial = shape == GameShape::Impartial;
    let [a, b] = [(); 2].map(|()| rng.usize(..chips));
    let c = rng.u8(1..4);
    let when = match rng.u8(..if impartial { 3 } else { 4 }) {
        0 => format!("xc{a} == {c} and yc{b} <= 2"),
        1 => format!("(xc{a} + {c} * yc{b}) % 7 == k"),
        2 => format!("abs(xc{a} - yc{b}) == {c} and yc{a} == w - 1"),
        _ => format!("turn == {} and xc{a} + yc{b} == {c}", c % 2),
    };
    let winners = ["alice", "bob", "draw", "previous", "next"];
    let winner = if impartial { "previous" } else { pick(rng, &winners) };
    format!("[[end]]\nwhen = '{when}'\nwinner = '{winner}'\n")
}

/// With a `heading`, every vector has a positive product with it.
pub fn random_move(rng: &mut Rng, heading: Option<(i64, i64)>) -> String {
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
