//! The library's public surface.

use chiplab::{Game, Outcome, Side, Verdict};

#[test]
fn a_board_is_solved_and_probed() {
    let board = Game::load("one-two-k").unwrap().board(1, 5).unwrap();
    let outcome = |board: &chiplab::Board| {
        board.solve().unwrap().value(Side::Alice, &[(0, 3)]).unwrap().outcome
    };
    assert_eq!(
        [outcome(&board), outcome(&board.with("k", 4).unwrap())],
        [Outcome::Alice, Outcome::Bob]
    );
}

#[test]
fn a_rule_holds_or_is_refuted_or_claims_nothing() {
    let game = Game::load(crate::support::repo("data/games/eat-the-chip.toml")).unwrap();
    let board = game.board(3, 2).unwrap();
    let check = |text| board.check(&game.rule(text).unwrap()).unwrap();
    assert_eq!(
        board.check(&game.own_rule().unwrap().unwrap()).unwrap(),
        Verdict::Holds { positions: 60 }
    );
    assert_eq!(check("Draw if h > 3"), Verdict::NothingChecked);
    let Verdict::Refuted(example) = check("\nDraw if xb - xa == 2 and ya != yb") else { panic!() };
    assert_eq!(
        (example.chips, example.actual, example.line),
        (vec![(1, 1), (3, 2)], Outcome::Bob, 2)
    );
}

#[test]
fn bad_input_is_an_error() {
    let game = Game::load("nim").unwrap();
    let table = game.board(3, 3).unwrap().solve().unwrap();
    for (error, cause) in [
        (Game::load("nimm").unwrap_err(), "did you mean `nim`?"),
        (game.board(0, 3).unwrap_err(), "at least 1"),
        (game.board(3, 3).unwrap().with("k", 1).unwrap_err(), "no parameter"),
        (game.board(1 << 40, 1 << 40).unwrap().solve().unwrap_err(), "too large"),
        (game.rule("Alice if").unwrap_err(), "rule:1:"),
        (table.value(Side::Bob, &[(3, 0)]).unwrap_err(), "off the 3x3 board"),
        (table.value(Side::Bob, &[(0, 0); 9]).unwrap_err(), "9 chips"),
    ] {
        assert!(error.to_string().contains(cause), "{error}");
    }
}
