mod limits;
mod solvers;

use serde_json::json;

use crate::support::{Folder, Ran, chiplab, finish};

const CONJECTURES: &str = "$REPO/data/conjectures";
const NEAR: &str = "let gap = max(abs(xa - xb), abs(ya - yb))";

#[track_caller]
fn proved(line: &str) -> Ran {
    chiplab(&format!("prove {line}")).exits(0).says("Proved: ").says("every board size")
}

#[track_caller]
fn undecided(ran: Ran, reason: &str) {
    let ran = ran.exits(3).says("Undecided: ").says(reason);
    assert!(!ran.stdout.contains("Proved"), "{ran}");
}

/// A game of one shared chip.
fn lone_chip(board: &str, moves: &str) -> Folder {
    let chip = format!("[[chip]]\nname = 'c'\nowner = 'both'\nmoves = [{moves}]");
    Folder::new().with("game.toml", format!("[board]\n{board}\n{chip}"))
}

/// The rule of Eat the Chip, after one more line.
fn eat_the_chip_after(line: &str) -> Folder {
    let own =
        std::fs::read_to_string(crate::support::repo("data/games/eat-the-chip.rule")).unwrap();
    Folder::new().with("my.rule", own.replace("turn both\n", &format!("turn both\n{line}\n")))
}

#[test]
#[ignore = "needs z3"]
fn the_bundled_rules_are_proved() {
    proved("").says("outcomes and depths").says("either side").says("every move lowers `xb - xa`");
    for game in
        ["eat-the-chip-cylinder", "eat-the-chip-stuck-loses", "krug", "king-duel", "corner-knight"]
    {
        proved(game).says("outcomes and depths");
    }
    proved("nim");
    proved("long-step-chase").says("while lowering `rank ");
    proved("one-two-k").says("with k=3 and no other values");
    proved("one-two-k --set k=1..9 --set k=30").says("with k=1..9,30 and no other values");
}

#[test]
#[ignore = "needs z3"]
fn lemmas_are_proved_alone_or_from_a_rule_that_is_proved_first() {
    let alone = proved(&format!("--rule {CONJECTURES}/same-column.rule")).says("Alice to move");
    assert!(!alone.stdout.contains("own rule"));
    proved("--rule 'Alice if w <= 2 and xb - xa == 101'").says("for the game's own rule:");
    proved("--where 'xb - xa > 50'").says("where xb - xa > 50,").says("the rule without --where");
    // Two turns do not reach a claim or the end, and three do.
    let game = lone_chip("", "{ by = [[0, -1]] }");
    game.run("prove game.toml --rule 'Alice if yc == 4'").exits(0);
    undecided(game.run("prove game.toml --rule 'Alice if yc == 40'"), "does not close");
}

#[test]
#[ignore = "needs z3"]
fn many_lines_for_single_widths_are_proved_or_refuted() {
    let folder = lone_chip("origin = 0", "{ by = [[0, -1]] }");
    let widths: String = (1..=13).map(|w| format!("Bob if w == {w} and yc % 2 == 0\n")).collect();
    let prove = |first: &str| {
        folder.write("my.rule", format!("{first}\n{widths}Bob if w > 13 and yc % 2 == 0\nAlice"));
        folder.run("prove game.toml --rule my.rule")
    };
    prove("").exits(0).says("Proved: ");
    for wrong in ["w == 5 and xc == 900", "w == 900", "xc == 900 and w > 13"] {
        prove(&format!("Bob if {wrong} and yc == 1")).exits(1).says("Refuted: ");
    }
}

#[test]
#[ignore = "needs z3"]
fn a_false_rule_beside_the_game_is_not_leant_on() {
    let game = lone_chip("", "{ by = [[0, -1]] }").with("game.rule", "turn both; Next");
    let far = "prove game.toml --rule 'Alice if yc == 1000000001'";
    undecided(game.run(far), "does not close");
    game.write("game.rule", "turn both; Next if yc % 2 == 0; Previous");
    game.run(&far.replace("01'", "00'")).exits(0).says("the game's own rule");
    undecided(game.run(far), "the game's own rule, which is proved, says otherwise");
}

#[test]
#[ignore = "needs z3"]
fn ranks_are_found_or_taken_from_hints() {
    let kings =
        format!("{NEAR}; Next if gap == 1; Draw if h > 1 and w > 1; Next if gap % 2; Previous");
    for turns in ["", "turn both; "] {
        proved(&format!("king-duel --rule '{turns}{kings}'")).says("while lowering `rank ");
    }
    let chase = "Alice if abs(xa - xb) + abs(ya - yb) == 1; Bob";
    proved(&format!("long-step-chase --rule '{chase}' --where 'h == w'"));
    let hint = "rank 7 * (ya < yb ? w - ya : ya)";
    let row = format!("{NEAR}; Alice if h == 1 and gap % 2; {hint}");
    proved(&format!("king-duel --rule '{row}'")).says(&format!("`{hint}`"));
}

#[test]
#[ignore = "needs z3"]
fn slides_walls_rings_and_grundy_values_are_proved() {
    let rook = "{ by = [[0, -1], [-1, 0]], reach = 'any' }";
    for (board, moves, rule) in [
        ("walls = 'y == 5'", rook, "Previous if xc == (yc > 5 ? yc - 5 : yc); Next"),
        ("origin = 0", "{ by = [[0, -1]], reach = 1000 }", "Previous if yc % 1001 == 0; Next"),
        ("origin = 0", "{ by = [[0, -1]], reach = 'any', only = 'n % 2' }", "grundy yc % 2"),
        ("origin = 0", "{ by = [[0, -1]], reach = 4 }", "grundy yc % 5"),
        // A step that wraps back to its own cell is no move, but [0, 0] is one.
        (
            "wrap = ['columns']",
            "{ by = [[0, 6]], reach = 'any' }",
            "Bob in 0 if w <= 3 or w == 6; Draw",
        ),
        ("wrap = ['columns']", "{ by = [[0, 6], [0, 0]] }", "Draw"),
    ] {
        lone_chip(board, moves).run(&format!("prove game.toml --rule '{rule}'")).exits(0);
    }
    proved("three-coins --rule 'Previous if xa == xb == xc and max(ya, yb, yc) == 3'");
}

#[test]
#[ignore = "needs z3"]
fn a_refutation_has_the_counterexample_that_verify_gives() {
    for (game, rule) in [
        ("corner-knight", format!("{CONJECTURES}/corner-knight-mod-4.rule")),
        ("eat-the-chip", format!("{CONJECTURES}/no-walls.rule")),
        ("eat-the-chip", format!("{CONJECTURES}/same-column-loose.rule")),
        ("king-duel", "'Alice if h >= 2 and w >= 2'".to_owned()),
        ("one-two-k --set k=1..9", "'Bob if yc % 3 == 0; Alice'".to_owned()),
    ] {
        let [mut checked, proof] = ["verify", "prove"]
            .map(|it| chiplab(&format!("{it} {game} --rule {rule} --json")).exits(1).json());
        checked["counterexample"]
            .as_object_mut()
            .unwrap()
            .retain(|key, _| proof["counterexample"].get(key).is_some());
        assert_eq!(proof["verdict"], "refuted");
        assert_eq!(proof["counterexample"], checked["counterexample"]);
        assert!(proof["counterexample"]["actual"].is_string());
    }
}

#[test]
#[ignore = "needs z3"]
fn a_fault_on_one_large_size_is_found_and_confirmed() {
    let run = |line| eat_the_chip_after(line).run("prove --rule my.rule --json").exits(1).json();
    let wide = &run("Draw if w == 1000 and xa < xb")["counterexample"];
    assert_eq!(
        ["h", "w", "claimed", "actual"].map(|key| &wide[key]),
        [&json!(2), &json!(1000), &json!("Draw"), &json!("Alice")]
    );

    let high =
        &run("Bob in 4 if h == 10000000 and xb - xa == 2 and turn == Alice")["counterexample"];
    assert_eq!((&high["h"], &high["actual"]), (&json!(10_000_000), &json!(null)));
    let listed = |turn, xa, depth| json!({"h": 10_000_000, "w": 1, "turn": turn, "xa": xa, "ya": 1, "xb": 3, "yb": 1, "claimed": "Bob", "claimed_depth": depth});
    assert_eq!(high["inconsistent"], json!([listed("Alice", 1, 4), listed("Bob", 2, 1)]));

    // No two claims clash here, but the table of the board on which no rank falls refutes them.
    let circular = format!("turn both; {NEAR}; Next if gap == 1; Alice if h == 2 and w == 300");
    chiplab(&format!("prove king-duel --rule '{circular}'"))
        .exits(1)
        .says("2x300")
        .says("actual   Draw");
    let heap = lone_chip("origin = 0", "{ by = [[0, -1], [0, -2]] }");
    heap.run("prove game.toml --rule 'grundy yc == 1000000000 ? 4 : yc % 3'")
        .exits(1)
        .says("cannot all be true");
}

/// The cell of the one chip in each claim that a refutation lists.
fn clashing_cells(ran: Ran) -> Vec<[i64; 2]> {
    let verdict = ran.exits(1).json();
    let claims = verdict["counterexample"]["inconsistent"].as_array().unwrap();
    claims.iter().map(|claim| ["xc", "yc"].map(|key| claim[key].as_i64().unwrap())).collect()
}

#[test]
#[ignore = "needs z3"]
fn one_move_on_any_ray_refutes_and_is_listed_alone() {
    for [x, y] in [[1_000_000, 1_000_001], [1_000_001, 1_000_000]] {
        let rule = format!("turn both; Previous if xc == yc or xc == {x} and yc == {y}; Next");
        let ran = chiplab(&format!("prove nim --json --rule '{rule}'"));
        assert_eq!(clashing_cells(ran), [[x, y], [1_000_000, 1_000_000]]);
    }
}

#[test]
#[ignore = "needs z3"]
fn every_move_is_listed_only_where_every_move_is_needed() {
    const FAR: i64 = 1_000_000_000;
    let heap = lone_chip("origin = 0", "{ by = [[0, -1]], reach = 3 }");
    let heaps = |rule: String| -> Vec<i64> {
        let cells = clashing_cells(heap.run(&format!("prove game.toml --json --rule '{rule}'")));
        cells.iter().map(|[_, y]| FAR - y).collect()
    };
    assert_eq!(
        heaps(format!("turn both; Previous if yc % 4 == 0 and yc != {FAR}; Next")),
        [0, 3, 2, 1]
    );
    assert_eq!(heaps(format!("grundy yc == {FAR} ? 2 : yc % 4")), [0, 2]);
    assert_eq!(heaps(format!("grundy yc == {FAR} ? 4 : yc % 4")), [0, 3, 2, 1]);
}

#[test]
#[ignore = "needs z3"]
fn claims_for_alice_refute_with_the_names_swapped_only_in_a_fair_game() {
    let job = "prove game.toml --json --rule 'Previous if yc == 999999999 or yc == 1000000000'";
    let fair = lone_chip("origin = 0", "{ by = [[0, -1]], reach = 3 }");
    assert_eq!(clashing_cells(fair.run(job)), [[0, 1_000_000_000], [0, 999_999_999]]);
    // Both are true: Bob wins every game, in the first by playing for ever.
    let ring = "endless = 'bob'\n[board]\nwrap = ['columns']";
    let end = "[[end]]\nwhen = 'yc == 1'\nwinner = 'bob'";
    for top in [ring, end] {
        let chip = "[[chip]]\nname = 'c'\nowner = 'both'\nmoves = [{ by = [[0, -1]] }]";
        let ran = Folder::new().with("game.toml", format!("{top}\n{chip}")).run(job);
        let verdict = ran.exits(3).json();
        assert!(verdict["reason"].as_str().unwrap().contains("does not close"), "{verdict}");
    }
}

#[test]
#[ignore = "needs z3"]
fn a_slide_of_any_length_refutes_and_a_clash_that_cannot_be_confirmed_is_named() {
    const SLIDE: &str = "{ by = [[0, -1]], reach = 'any' }";
    let heap = lone_chip("origin = 0", SLIDE);
    let job = "prove game.toml --rule 'turn both; Previous if yc == 0 or yc == 1000000000; Next'";
    assert_eq!(clashing_cells(heap.run(&format!("{job} --json"))), [[0, 1_000_000_000], [0, 0]]);
    // Here that one move has too many cells on its way to look for a wall on each.
    let ran = lone_chip("origin = 0\nwalls = 'y < 0'", SLIDE).run(job);
    undecided(ran.says("probably false").says("1 1000000001 0 1000000000"), "too large to confirm");
    // Grundy values that are true, but too few, do not clash.
    undecided(heap.run("prove game.toml --rule 'grundy yc if yc == 1000000000'"), "does not close");
}

#[test]
#[ignore = "needs z3"]
fn what_is_wrong_with_a_rank_is_said() {
    let ended = |game: Folder, end: &str| {
        let text = std::fs::read_to_string(game.path("game.toml")).unwrap();
        game.with("game.toml", format!("{text}\n[[end]]\n{end}"))
    };
    let moves = "{ by = [[0, -1], [0, 1]], player = 'alice' }, { by = [[0, 0]], player = 'bob' }";
    let walk = ended(lone_chip("origin = 0", moves), "when = 'yc == w / 3'\nwinner = 'alice'");
    let ranked = |rank: &str| walk.run(&format!("prove game.toml --rule 'Alice; rank {rank}'"));
    undecided(ranked("(yc - w / 3) * (yc - w / 3)"), "a product of two variables");
    undecided(ranked("abs(yc - w / 2)"), "Alice cannot always lower `rank abs(yc - w / 2)`");
    ranked("abs(yc - w / 3)").exits(0);

    let ring = lone_chip("origin = 0\nwrap = ['columns']", "{ by = [[0, 1]] }");
    let ring = ended(ring, "when = 'yc == 0'\nwinner = 'previous'");
    let rule = "grundy (w - yc) % 2 if yc > 0; grundy 0; rank w - yc";
    undecided(ring.run(&format!("prove game.toml --rule '{rule}'")), "a rank cannot stand in");
}

#[test]
#[ignore = "needs z3"]
fn a_formula_with_no_value_is_an_error_even_if_it_is_not_linear() {
    chiplab("prove one-two-k --rule 'Next if yc / (k - 3)'").refuses("by zero");
    let guarded = chiplab("prove one-two-k --rule 'Next if yc % 4 != 0 and yc / (yc % 4) >= 0'");
    undecided(guarded, "a divisor that may be zero");
}

#[test]
#[ignore = "needs z3"]
fn what_cannot_be_said_and_what_says_nothing_are_undecided() {
    undecided(chiplab("prove three-coins --smt-solver z3 --timeout 5"), "`|` of two variables");
    undecided(chiplab("prove wythoff --rule 'Bob if xq + isqrt(yq) == 0'"), "`isqrt`");
    undecided(chiplab("prove circle --rule 'Alice if h > 10 ** 6'"), "a product of two variables");
    undecided(chiplab("prove --rule 'Draw if xa >= xb and xa % w >= 0'"), "a variable divisor");
    undecided(
        chiplab("prove --rule 'Draw if xa >= xb or h > 99 and 1 / 0 != 1 / 0'"),
        "division by zero",
    );
    let torus = lone_chip("wrap = ['rows', 'columns']", "{ by = 'diagonal', reach = 'any' }");
    undecided(torus.run("prove game.toml --rule 'Draw if h > 1'"), "diagonal slide");
    for empty in
        ["--rule 'Alice if xa == xb and ya == yb'", "--where 'xa > h'", "one-two-k --set k=0"]
    {
        undecided(chiplab(&format!("prove {empty}")), "claims no legal position");
    }
    proved("one-two-k --set k=0..2").says("With k=0:\nThe rule claims nothing.");
    let verdict = chiplab("prove three-coins --smt-solver z3 --timeout 1 --json").json();
    assert_eq!(
        (&verdict["verdict"], &verdict["counterexample"]),
        (&json!("undecided"), &json!(null))
    );
}

#[test]
fn bad_input_is_refused_and_a_missing_solver_is_named() {
    chiplab("prove --board 8").refuses("takes no --board");
    chiplab("prove --map m.txt").refuses("takes no --map");
    chiplab("prove --turn bob").refuses("takes no --turn");
    chiplab("prove --where 'depth > 2'").refuses("a proof has no table");
    chiplab("prove --timeout 0").refuses("seconds above 0");
    chiplab("prove --set k=1").refuses("no parameter");
    chiplab("prove --smt-solver ./none").refuses("cannot start the SMT solver");
    let folder = Folder::new();
    let ran = finish(folder.command("prove --timeout 0.5").env("PATH", folder.path("")), b"");
    undecided(ran, "pip install z3-solver");
}
