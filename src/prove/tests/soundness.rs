//! False rules are put straight to the induction, past the look at small tables that would
//! otherwise catch them first.

use std::fmt::Write;
use std::sync::Arc;

use fastrand::Rng;

use super::prover;
use crate::game::{Arena, Game, catalogue};
use crate::position::{Layout, Outcome, Position, Side, Value};
use crate::prove::meter::ProofBudget;
use crate::prove::refute::{GLANCE_PLACES, Refuter, inconsistent_claims};
use crate::prove::search::{Induced, KInduction};
use crate::prove::session::Session;
use crate::prove::undecided::Cause;
use crate::rule::Rule;
use crate::solve::Solver;
use crate::testing::{self, GameShape, bundled, on_board, random_game};

fn rule(game: &Game, text: &str) -> Rule {
    Rule::parse(game, "test", text).unwrap_or_else(|error| panic!("{error}"))
}

fn in_session<T>(game: &Arc<Game>, seconds: u64, work: impl FnOnce(&Session) -> T) -> T {
    let params: Vec<i64> =
        game.params.iter().map(|param| param.default.number().unwrap()).collect();
    work(&Session::new(&prover(seconds), game, &params))
}

/// Why the induction stops, if it does.
fn failure(game: &Arc<Game>, rule: &Rule, seconds: u64) -> Option<Cause> {
    in_session(game, seconds, |session| {
        let induction = KInduction { session, rule, theorem: None, most_turns: 2 };
        match induction.run().unwrap() {
            Induced::Closed(_) => None,
            Induced::Failed(failure) => Some(failure.cause),
        }
    })
}

fn falls_on_a_table(game: &Arc<Game>, rule: &Rule) -> bool {
    let found = in_session(game, 60, |session| {
        Refuter { session, rule }.on_small_boards(GLANCE_PLACES / 3)
    });
    found.is_ok_and(|found| found.is_some())
}

/// The text with each number off by one, and each comparison flipped.
fn mutants(text: &str) -> Vec<String> {
    let code: Vec<&str> = text.lines().filter(|line| !line.starts_with('#')).collect();
    let code = code.join(" \n ").replace('(', "( ").replace(')', " )");
    let words: Vec<&str> = code.split(' ').collect();
    let flips = [["<", "<="], [">", ">="], ["==", "!="], ["<", ">"], ["<=", ">="]];
    let variants = |word: &str| -> Vec<String> {
        let flipped = flips.iter().flat_map(|&[a, b]| [(a, b), (b, a)]).filter(|it| it.0 == word);
        let moved = word.parse::<i64>().into_iter().flat_map(|number| [number - 1, number + 1]);
        flipped.map(|it| it.1.to_owned()).chain(moved.map(|it| format!("({it})"))).collect()
    };
    let with =
        |at: usize, word: String| [&words[..at], &[&word], &words[at + 1..]].concat().join(" ");
    (0..words.len())
        .flat_map(|at| variants(words[at]).into_iter().map(move |it| with(at, it)))
        .collect()
}

#[test]
#[ignore = "needs z3"]
fn no_mutant_that_a_table_refutes_is_proved() {
    let mut refuted = 0;
    for name in catalogue::names() {
        let loaded = catalogue::load(name.as_ref()).unwrap();
        let Some(own) = Rule::of_game(&loaded).unwrap() else { continue };
        // All of them for one game, and for every game with more effort.
        let stride = if name == "eat-the-chip" || testing::cases(1) > 1 { 1 } else { 17 };
        for text in mutants(&own.text).into_iter().step_by(stride) {
            let mutant = rule(&loaded.game, &text);
            if falls_on_a_table(&loaded.game, &mutant) {
                assert!(failure(&loaded.game, &mutant, 60).is_some(), "{name}:\n{text}");
                refuted += 1;
            }
        }
    }
    assert!(refuted > 30, "{refuted}");
}

#[test]
#[ignore = "needs z3"]
fn rules_that_hold_from_turn_to_turn_fail_for_want_of_a_rank() {
    let kings = bundled("king-duel");
    let with = |line: &str| testing::game(&format!("{line}\n{}", kings.text));
    let alices = with("endless = 'alice'");
    let bobs = with("endless = 'bob'");
    let lets = "let near = max(abs(xa - xb), abs(ya - yb)) == 1; let big = h >= 3 and w >= 3";
    for (game, claims) in [
        (&kings, "Next if big and near; Alice if big"),
        (&kings, "Next if big and near; Bob if big"),
        (&kings, "Next if big and near; Alice if big; rank abs(xa - xb) + abs(ya - yb)"),
        (&kings, "Next if big and near; Alice if big; rank 1 - turn"),
        (&kings, "Next if big and near; Alice if big; rank 0 if xa > h"),
        (&alices, "Next if big and near; Bob if big"),
        (&alices, "Next if big and near; Draw if big"),
        (&bobs, "Next if big and near; Alice if big"),
        (&bobs, "Next if big and near; Draw if big"),
    ] {
        let trap = rule(game, &format!("turn both; {lets}; {claims}"));
        assert!(falls_on_a_table(game, &trap), "{claims}");
        match failure(game, &trap, 60) {
            Some(Cause::BadRank(_)) => assert!(claims.contains("rank"), "{claims}"),
            cause => assert_eq!(cause, Some(Cause::NoRank), "{claims}"),
        }
    }
    assert_eq!(
        failure(&kings, &rule(&kings, "Alice if h >= 2 and w >= 2"), 60),
        Some(Cause::NoRank)
    );
    // Endless play may be a win, but it has no depth.
    let endless = format!("turn both; {lets}; Next in 1 if big and near; Alice if big");
    assert_eq!(failure(&alices, &rule(&alices, &endless), 60), None);
    let timed = rule(&alices, &endless.replace("Alice if", "Alice in h + w if"));
    assert_eq!(failure(&alices, &timed, 60), Some(Cause::NotInductive));
}

type TableRows = Vec<(Position, Value, Option<u32>)>;

fn table(arena: &Arena, grundy: bool) -> Option<TableRows> {
    let solver = Solver { plain: true, grundy, ..testing::solver() };
    let solution = solver.solve(arena, &|_| ()).ok()?;
    let layout = Layout::in_table_order(arena.grid, arena.chips());
    let row = |it: Position| {
        Some((
            it.clone(),
            solution.value(&it)?,
            solution.evaluate(&it).ok()??.grundy.known().map(|it| it as u32),
        ))
    };
    Some(Side::BOTH.into_iter().flat_map(|turn| layout.positions(turn)).filter_map(row).collect())
}

/// A rule that lists rows of one board's table.
fn listing(arena: &Arena, table: &TableRows, both_turns: bool) -> Rule {
    let mut text = if both_turns { "turn both\n" } else { "" }.to_owned();
    for (position, value, grundy) in
        table.iter().filter(|it| both_turns || it.0.turn == Side::Alice)
    {
        let claim = grundy.map_or(value.to_string(), |grundy| format!("grundy {grundy}"));
        let size = arena.grid.size;
        let _ = write!(text, "{claim} if h == {} and w == {}", size.h, size.w);
        for (name, at) in
            arena.game.coordinate_names().iter().zip(position.values().iter().copied())
        {
            let _ = write!(text, " and {name} == {at}");
        }
        text +=
            &if both_turns { format!(" and turn == {}\n", position.turn) } else { "\n".to_owned() };
    }
    rule(&arena.game, &text)
}

/// The table of a game that differs in one word, or this one's with one row changed.
fn falsified(rng: &mut Rng, arena: &Arena, truth: &TableRows) -> TableRows {
    let mut game = Game::clone(&arena.game);
    game.endless = Outcome::ALL[(game.endless as usize + rng.usize(1..3)) % 3];
    let other = table(&on_board(&game.into(), arena.grid.size.h, arena.grid.size.w), false);
    if let Some(other) = other.filter(|other| truth[0].2.is_none() && other != truth) {
        return other;
    }
    let mut table = truth.clone();
    let (_, value, grundy) = &mut table[rng.usize(..truth.len())];
    match (grundy, &mut value.depth) {
        (Some(grundy), _) => *grundy ^= rng.u32(1..4),
        (_, Some(depth)) if rng.bool() => *depth ^= rng.u64(1..4),
        _ => {
            *value =
                Value::without_depth(Outcome::ALL[(value.outcome as usize + rng.usize(1..3)) % 3])
        }
    }
    table
}

#[test]
fn in_generated_games_a_clash_lists_a_false_claim_and_all_that_it_needs() {
    let mut clashes = 0;
    for seed in 0..testing::cases(200) {
        let mut rng = Rng::with_seed(seed);
        let shape = [GameShape::Any, GameShape::Impartial][seed as usize % 2];
        let chips = rng.usize(1..=2);
        let mut game = Game::clone(&testing::game(&random_game(&mut rng, chips, shape)));
        game.endless = rng.choice(Outcome::ALL).unwrap();
        let arena = on_board(&game.into(), 2, [5, 2][chips - 1]);
        let Some(truth) = table(&arena, seed % 8 == 3).filter(|it| !it.is_empty()) else {
            continue;
        };
        let rows = falsified(&mut rng, &arena, &truth);
        let both_turns = rng.bool();
        let lie = listing(&arena, &rows, both_turns);
        for (position, ..) in &rows {
            let Some(listed) =
                inconsistent_claims(&lie, &arena, position, ProofBudget::UNLIMITED).unwrap()
            else {
                continue;
            };
            let mut needed = rows.clone();
            needed.retain(|row| listed.iter().any(|it| it.0 == row.0));
            assert!(needed.iter().any(|row| !truth.contains(row)), "seed {seed}");
            let alone = listing(&arena, &needed, both_turns);
            assert!(
                inconsistent_claims(&alone, &arena, position, ProofBudget::UNLIMITED)
                    .unwrap()
                    .is_some(),
                "seed {seed}"
            );
            clashes += 1;
        }
    }
    assert!(clashes > testing::cases(50), "{clashes}");
}

#[test]
#[ignore = "needs z3"]
fn in_generated_games_true_listings_are_proved_and_false_ones_never() {
    let mut proved = 0;
    let mut stopped = 0;
    for seed in 0..testing::cases(20) {
        let mut rng = Rng::with_seed(seed);
        let shape = [GameShape::Any, GameShape::Any, GameShape::OneWay, GameShape::Impartial]
            [seed as usize % 4];
        let chips = rng.choice([1, 1, 2, 2, 3]).unwrap();
        let cells = [12, 5, 3][chips - 1];
        let h = rng.i64(1..=cells.min(5));
        let arena = testing::arena(&random_game(&mut rng, chips, shape), h, cells / h);
        let Some(truth) = table(&arena, seed % 8 == 3).filter(|it| !it.is_empty()) else {
            continue;
        };
        let context = |rule: &Rule| format!("seed {seed}:\n{}\n{}", arena.game.text, rule.text);

        let whole = listing(&arena, &truth, true);
        let stop = failure(&arena.game, &whole, 5);
        assert_ne!(stop, Some(Cause::NotInductive), "{}", context(&whole));
        proved += u64::from(stop.is_none());
        for (position, ..) in &truth {
            assert_eq!(
                inconsistent_claims(&whole, &arena, position, ProofBudget::UNLIMITED).unwrap(),
                None,
                "{}",
                context(&whole)
            );
        }

        let mut rows = falsified(&mut rng, &arena, &truth);
        let keeps_depth = rng.bool();
        let keeps_all = rng.u8(..4) > 0;
        rows.retain(|_| keeps_all || rng.u8(..4) > 0);
        rows.iter_mut().for_each(|row| row.1.depth = row.1.depth.filter(|_| keeps_depth));
        let lie = listing(&arena, &rows, rng.u8(..3) > 0);
        let is_wrong = |(position, value, grundy): &(Position, Value, Option<u32>)| {
            lie.claim(&arena, position, true).unwrap().is_some_and(|claim| {
                claim.outcome != value.outcome
                    || claim.depth.is_some_and(|it| Some(it as u64) != value.depth)
                    || claim.grundy.is_some_and(|it| Some(it as u32) != *grundy)
            })
        };
        if truth.iter().any(is_wrong) {
            assert!(failure(&arena.game, &lie, 5).is_some(), "{}", context(&lie));
            stopped += 1;
        }
    }
    println!("{proved} true listings proved, {stopped} false ones stopped");
    assert!(proved > testing::cases(8) && stopped > testing::cases(8), "{proved}, {stopped}");
}
