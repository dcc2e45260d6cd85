//! The slab engine's paths that need games of a certain shape, or boards of a certain size.

use fastrand::Rng;

use super::{Coverage, assert_naive_agrees, assert_solvers_agree, assert_table_is, rows, solve};
use crate::game::Arena;
use crate::position::Side;
use crate::solve::slab::Method;
use crate::solve::{Plan, Solver};
use crate::testing::{self, GameShape};

fn is_endgame_for_slabs(arena: &Arena) -> bool {
    !arena.is_plain() && testing::solver().plan(arena) == Plan::Slab
}

#[test]
fn endgames_agree_with_the_naive_solver() {
    let mut coverage = Coverage::default();
    let mut solved = 0;
    for seed in 0..testing::cases(120) {
        let mut rng = Rng::with_seed(seed);
        let (chips, h, w) =
            [(2, 4, 5), (2, 1, 12), (3, 2, 3), (3, 3, 3), (4, 2, 2)][seed as usize % 5];
        let arena = testing::arena(&testing::random_endgame(&mut rng, chips), h, w);
        if is_endgame_for_slabs(&arena) {
            solved += 1;
            assert_naive_agrees(&arena, false, &mut coverage);
        }
    }
    assert!(solved > 80 && coverage.rows > 25_000 && coverage.with_draws > 15, "{coverage:?}");
}

#[test]
fn endgames_agree_with_the_graph_across_word_boundaries() {
    let mut solved = 0;
    for seed in 0..testing::cases(25) {
        let mut rng = Rng::with_seed(1_000_000 + seed);
        let (chips, h, w) =
            [(2, 8, 8), (2, 7, 9), (2, 2, 67), (3, 4, 5), (4, 3, 3)][seed as usize % 5];
        let arena = testing::arena(&testing::random_endgame(&mut rng, chips), h, w);
        if is_endgame_for_slabs(&arena) {
            solved += 1;
            assert_solvers_agree(&arena);
        }
    }
    assert!(solved > 15);
}

/// Slides that stop short of the edge, and Grundy values past one word of bits.
#[test]
fn long_slides_agree_with_the_graph_on_outcomes_and_grundy_values() {
    let mut with_several_chips = 0;
    let mut greatest = 0;
    for seed in 0..testing::cases(90) {
        let mut rng = Rng::with_seed(seed);
        let shapes = [(1, 1, 300), (1, 25, 30), (1, 200, 2), (2, 1, 40), (2, 30, 1), (3, 1, 16)];
        let (chips, h, w) = shapes[seed as usize % shapes.len()];
        let reach = format!("reach = {}", rng.i64(5..h.max(w) / 2));
        let mut text = testing::random_game(&mut rng, chips, GameShape::Impartial);
        text = text.replace("reach = 1", "reach = 2").replace("reach = 2", &reach);
        if chips == 2 && rng.bool() && !text.contains("[[end]]") {
            text = text.replace("name = 'c1'", "name = 'c1'\ncount = 1");
        }
        let arena = testing::arena(&text, h, w);
        let solver = Solver { grundy: true, ..testing::solver() };
        if solver.plan(&arena) == Plan::Slab {
            let expected = rows(&solve(&arena, Solver { plain: true, ..solver }));
            assert_table_is(&arena, solver, &expected);
            with_several_chips += u32::from(chips > 1);
            greatest =
                expected.iter().filter_map(|it| it.1.grundy.known()).fold(greatest, i64::max);
        }
    }
    assert!(with_several_chips > 20 && greatest > 64, "{with_several_chips}, {greatest}");
}

#[test]
fn grundy_values_of_like_chips_agree_with_the_naive_solver() {
    for keys in ["jump = true", "jump = false", "jump = true, only = 'n != 2'"] {
        let text = format!(
            "[[chip]]\nname = 'c'\nowner = 'both'\ncount = 3\n\
             moves = [{{ by = [[0, -1]], reach = 'any', {keys} }}]\n\
             [[end]]\nwhen = 'yc[1] == 3 and yc[2] == 7'\nwinner = 'previous'"
        );
        let arena = testing::arena(&text, 1, 10);
        assert_eq!(Solver { grundy: true, ..testing::solver() }.plan(&arena), Plan::Slab);
        assert_naive_agrees(&arena, true, &mut Coverage::default());
    }
}

/// A pass takes a slab of many words in parts, and one of over 64 words in parts of several.
#[test]
fn long_slabs_with_cycles_agree_with_the_graph() {
    let mut by_levels = 0;
    for seed in 0..testing::cases(40) {
        let mut rng = Rng::with_seed(seed);
        let shapes = [(1, 1, 4500), (1, 70, 70), (1, 130, 90), (2, 1, 140), (2, 45, 3)];
        let (chips, h, w) = shapes[seed as usize % shapes.len()];
        let text = testing::random_game(&mut rng, chips, GameShape::Any).replace("'any'", "9");
        let arena = testing::arena(&text, h, w);
        if let Method::Levels = Method::of(&arena, &testing::solver()) {
            by_levels += 1;
            assert_solvers_agree(&arena);
        }
    }
    assert!(by_levels > 10, "{by_levels}");
}

/// The first chip is an outer one, and its slide is made of stretches of one or two lengths.
#[test]
fn long_slides_of_outer_chips_agree_with_the_graph() {
    for seed in 0..testing::cases(10) {
        let mut rng = Rng::with_seed(seed);
        let (w, reach) = if seed % 16 == 0 { (262, 259) } else { (60, rng.i64(33..58)) };
        let owners = [["alice", "bob"], ["both", "both"], ["both", "bob"]][rng.usize(..3)];
        let meeting = ["block", "stack"][rng.usize(..2)];
        let enemies = if rng.bool() { "capture" } else { meeting };
        let walls = if w < 100 && rng.bool() { "y == 55 or y == 3" } else { "0" };
        let text = format!(
            "enemies = '{enemies}'\nfriends = '{meeting}'\n[board]\nwalls = '{walls}'\n\
             [[chip]]\nname = 'a'\nowner = '{}'\n\
             moves = [{{ by = [[0, -1]], reach = {reach}, jump = {} }}]\n\
             [[chip]]\nname = 'b'\nowner = '{}'\nmoves = [{{ by = [[0, 1], [0, 3]] }}]\n\
             [[end]]\nwhen = '(7 * ya + 3 * yb) % 97 == 0'\nwinner = 'previous'",
            owners[0],
            rng.bool(),
            owners[1]
        );
        let arena = testing::arena(&text, 1, w);
        let Method::Backward(order) = Method::of(&arena, &testing::solver()) else {
            panic!("{text}");
        };
        assert!(order.is_stretched(&arena, Side::Alice, &arena.rays(Side::Alice)[0]), "{text}");
        assert_solvers_agree(&arena);
    }
}
