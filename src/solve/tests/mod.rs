//! The engines against each other, and against a naive solver, on generated games.

mod naive;
mod slabs;
mod vector;

use std::sync::Mutex;

use super::slab::Method;
use super::{RowTable, Solution, Solver, Tablebase, Tally};
use crate::game::{Arena, Batch, Setting};
use crate::position::{Amount, Evaluation, Layout, Outcome, Position, Side};
use crate::testing::{self, GameShape, Goal};

type Rows = Vec<(Position, Evaluation)>;

fn solve(arena: &Arena, solver: Solver) -> Solution {
    solver.solve(arena, &|_| ()).unwrap()
}

fn rows_of(batch: &Batch) -> Rows {
    batch.present().map(|lane| (batch.position(lane), batch.evaluation(lane))).collect()
}

/// As the table lists them.
fn rows(solution: &Solution) -> Rows {
    let mut rows = Vec::new();
    for block in Side::BOTH.into_iter().flat_map(|turn| solution.blocks(turn)) {
        let mut note = |batch: &Batch| {
            rows.extend(rows_of(batch));
            Ok(())
        };
        solution.visit(&block, &mut Default::default(), &mut note).unwrap();
    }
    rows
}

fn positions(solution: &Solution) -> Vec<Position> {
    rows(solution).into_iter().map(|(position, _)| position).collect()
}

/// Compares every way to get values out of the solver's own choice of engine with `expected`.
fn assert_table_is(arena: &Arena, solver: Solver, expected: &Rows) {
    let context = || format!("on {}\n{}", arena.describe(), arena.game.text);
    let seen = |(position, mut value): (Position, Evaluation)| {
        value.depth = if solver.depth { value.depth } else { Amount::None };
        (position, value)
    };
    let assert_rows = |rows: Rows| {
        assert_eq!(rows.len(), expected.len(), "{}", context());
        for (row, expected) in rows.into_iter().zip(expected) {
            assert_eq!(seen(row), seen(expected.clone()), "{}", context());
        }
    };
    let solution = solve(arena, solver);
    assert_rows(rows(&solution));
    let probed = |at: &Position| (at.clone(), solution.evaluate(at).unwrap().unwrap());
    assert_rows(expected.iter().map(|(position, _)| probed(position)).collect());

    let streamed = Mutex::new(Vec::new());
    let note = |batch: &Batch| {
        streamed.lock().unwrap().extend(rows_of(batch));
        Ok(())
    };
    solver.stream(arena, &Side::BOTH, &|_| (), &note).unwrap();
    let mut streamed = streamed.into_inner().unwrap();
    streamed.sort_by(|one, other| one.0.cmp(&other.0));
    assert_rows(streamed);

    let mut tallies = [Tally::default(); 2];
    for (position, value) in expected {
        let mut one = Tally::default();
        one.counts[value.outcome.map_or(3, |outcome| outcome as usize)] = 1;
        one.longest = value.depth.known().map(|depth| depth as u64).filter(|_| solver.depth);
        one.scores = value.score.known().map(|score| (score, score));
        tallies[position.turn as usize].merge(&one);
    }
    let seen_tally = |it: Tally| Tally { longest: it.longest.filter(|_| solver.depth), ..it };
    assert_eq!(
        solver.tally(arena, &Side::BOTH, &|_| ()).unwrap().map(seen_tally),
        tallies,
        "{}",
        context()
    );
}

/// Asks one growing tablebase about each position in turn, as `solve` does.
fn assert_searches_give(arena: &Arena, solver: Solver, horizon: i64, expected: &Rows) {
    let mut tablebase = Tablebase::empty(arena, &solver, horizon, 0);
    for (position, value) in expected.iter().rev().step_by(7) {
        tablebase.extend(arena, position).unwrap();
        let found = tablebase.evaluate(arena, position).unwrap();
        assert_eq!(found, Some(*value), "{position:?}\n{}", arena.game.text);
    }
}

/// Races the slab engine and the depth-first search against retrograde analysis of the graph.
fn assert_solvers_agree(arena: &Arena) {
    let retrograde = Solver { plain: true, retrograde_only: true, ..testing::solver() };
    let plain = rows(&solve(arena, retrograde));
    for depth in [true, false] {
        assert_table_is(arena, Solver { depth, ..testing::solver() }, &plain);
    }
    assert_searches_give(arena, testing::solver(), 0, &plain);
}

#[test]
fn solvers_agree_on_generated_games() {
    let mut methods = [0; 4];
    for seed in 0..testing::cases(900) {
        let shape = [GameShape::Any, GameShape::OneWay, GameShape::Impartial][seed as usize % 3];
        let arena = testing::random_arena(seed, shape);
        assert_solvers_agree(&arena);
        methods[match Method::of(&arena, &testing::solver()) {
            Method::Levels => 0,
            Method::Backward(order) if order.cells.is_some() => 1,
            Method::Backward(order) if order.inner + 1 == arena.chips() => 2,
            Method::Backward(_) => 3,
        }] += 1;
    }
    assert!(methods.iter().all(|&count| count > 20), "some method was hardly tried: {methods:?}");
}

/// What a run of generated games has covered.
#[derive(Debug, Default)]
struct Coverage {
    rows: usize,
    refused_for_cycles: u32,
    with_draws: u32,
    with_doubt: u32,
}

/// Holds every engine that takes the game to the naive solver.
fn assert_naive_agrees(arena: &Arena, grundy: bool, coverage: &mut Coverage) {
    let horizon = arena.setting.common.horizon.unwrap_or(0);
    let expected = naive::table(arena, horizon, grundy);
    for plain in [false, true] {
        let solver = Solver { grundy, plain, retrograde_only: plain, ..testing::solver() };
        let Some(expected) = &expected else {
            let error = solver.solve(arena, &|_| ()).err().expect(&arena.game.text);
            assert!(error.to_string().contains("cycle"), "{error}");
            coverage.refused_for_cycles += 1;
            return;
        };
        assert_table_is(arena, solver, expected);
        assert_searches_give(arena, solver, horizon, expected);
    }
    let values = || expected.iter().flatten().map(|(_, value)| value);
    coverage.rows += values().count();
    coverage.with_draws += u32::from(values().any(|it| it.outcome == Some(Outcome::Draw)));
    coverage.with_doubt += u32::from(values().any(Evaluation::has_doubt));
}

#[test]
fn engines_agree_with_the_naive_solver_on_plain_chips() {
    let mut coverage = Coverage::default();
    for seed in 0..testing::cases(200) {
        let shape = [GameShape::Any, GameShape::OneWay, GameShape::Impartial][seed as usize % 3];
        let arena = testing::random_arena(1_000_000 + seed, shape);
        if arena.places() <= 1000 && arena.chips() <= 4 {
            assert_naive_agrees(&arena, shape == GameShape::Impartial, &mut coverage);
        }
    }
    assert!(coverage.rows > 20_000 && coverage.with_draws > 10, "{coverage:?}");
}

#[test]
fn engines_agree_with_the_naive_solver_on_games_of_integers() {
    let mut coverage = Coverage::default();
    for seed in 0..testing::cases(400) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let goal = Goal::ALL[seed as usize % Goal::ALL.len()];
        let game = testing::game(&testing::random_integer_game(&mut rng, goal));
        let mut setting = Setting::plain(&game, game.size);
        std::sync::Arc::make_mut(&mut setting.common).horizon = Some(rng.i64(3..12));
        let arena = Arena::new(&game, setting).unwrap();
        assert_naive_agrees(&arena, goal == Goal::Impartial, &mut coverage);
    }
    let Coverage { rows, refused_for_cycles, with_draws, with_doubt } = coverage;
    assert!(
        rows > 20_000 && refused_for_cycles.min(with_draws).min(with_doubt) > 10,
        "{coverage:?}"
    );
}

#[test]
fn engines_agree_with_the_naive_solver_on_chips_with_every_key() {
    let mut coverage = Coverage::default();
    for seed in 0..testing::cases(300) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let goal = if seed % 4 == 0 { Goal::Score } else { Goal::Outcome };
        let text = testing::random_rich_chip_game(&mut rng, goal);
        let arena = testing::arena(&text, rng.i64(1..=3), rng.i64(2..=3));
        assert_naive_agrees(&arena, false, &mut coverage);
    }
    assert!(coverage.rows > 20_000 && coverage.with_draws > 10, "{coverage:?}");
}

#[test]
fn grundy_values_agree_and_are_zero_where_the_mover_loses() {
    let mut solved = 0;
    for seed in 0..testing::cases(400) {
        let arena = testing::random_arena(2_000_000 + seed, GameShape::Impartial);
        let [tuned, plain] = [false, true].map(|plain| {
            Solver { grundy: true, plain, ..testing::solver() }.solve(&arena, &|_| ())
        });
        assert_eq!(tuned.is_ok(), plain.is_ok(), "{}", arena.game.text);
        let (Ok(tuned), Ok(plain)) = (tuned, plain) else { continue };
        solved += 1;
        for position in positions(&plain) {
            let [fast, slow] =
                [&tuned, &plain].map(|it| it.evaluate(&position).unwrap().unwrap().grundy);
            assert_eq!(fast, slow, "{}", arena.game.text);
            let loses = plain.value(&position).unwrap().outcome == position.turn.other().wins();
            assert_eq!(fast == Amount::Known(0), loses, "{}", arena.game.text);
        }
    }
    assert!(solved > 200);
}

#[test]
fn solvers_agree_on_the_default_game_up_to_12x12_and_across_word_boundaries() {
    let small = (1..=12).flat_map(|h| (1..=12).map(move |w| (h, w)));
    let wide = [63, 64, 65, 127, 128, 129].into_iter().flat_map(|w| [(2, w), (3, w)]);
    for (h, w) in small.chain(wide) {
        assert_solvers_agree(&testing::bundled_arena("eat-the-chip", h, w));
    }
}

#[test]
fn solvers_agree_on_every_bundled_game() {
    let names = crate::game::catalogue::names().into_iter();
    for name in names.filter(|name| testing::bundled(name).general_key.is_none()) {
        let chips = testing::bundled_arena(name, 1, 1).chips();
        let sizes: &[(i64, i64)] =
            [&[(70, 90), (1, 300)][..], &[(9, 15), (1, 70)], &[(5, 6), (1, 20)]][chips - 1];
        for &(h, w) in sizes {
            assert_solvers_agree(&testing::bundled_arena(name, h, w));
        }
    }
}

#[test]
fn depth_does_not_wrap() {
    let walker = |moves: &str| format!("[[chip]]\nname = 'c'\nowner = 'both'\nmoves = {moves}\n");
    let one_way = walker("[{ by = [[0, -1]] }]");
    let with_cycles =
        walker("[{ by = [[0, -2]], player = 'alice' }, { by = [[0, 1]], player = 'bob' }]");
    for (text, w, depth) in [(one_way, 70_000, 69_999), (with_cycles, 40_000, 79_996)] {
        let arena = testing::arena(&text, 1, w);
        assert_solvers_agree(&arena);
        let farthest = Layout::in_table_order(arena.grid, 1).at_place(Side::Alice, w as usize - 1);
        assert_eq!(solve(&arena, testing::solver()).value(&farthest).unwrap().depth, Some(depth));
    }
}

#[test]
fn offers_widen_in_the_middle_of_a_pass() {
    let race = "[[chip]]\nname = 'a'\nowner = 'alice'\nmoves = [{ by = [[0, 1]] }]\n\
        [[chip]]\nname = 'b'\nowner = 'bob'\nmoves = [{ by = [[0, 1], [0, -1]] }]\n";
    assert_solvers_agree(&testing::arena(race, 1, 300));
    // And past 32,767 turns, which is too large for the plain solver.
    let long = format!("enemies = 'stack'\n{race}");
    let arena = testing::arena(&long, 1, 16_500);
    let tallies = testing::solver().tally(&arena, &Side::BOTH, &|_| ()).unwrap();
    // Bob moves first, then each makes 16,499 moves, and Alice is stuck at the far end.
    assert_eq!(tallies[Side::Bob as usize].longest, Some(1 + 2 * 16_499));
}
