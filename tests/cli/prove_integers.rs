//! `prove` on games with variables, and with automata.

use serde_json::json;

use crate::support::{Folder, Ran, chiplab, repo};

const GAMES: &str = "$REPO/benches/games/prove";
/// Faults past this show in no table.
const FAR: &str = "2 ** 40";

/// Runs with no SMT solver on `PATH`.
fn by_automata(folder: &Folder, arguments: &str) -> Ran {
    folder
        .shell(&format!("PATH=/nowhere \"$(command -v chiplab)\" prove {arguments} --timeout 900"))
}

fn game(text: &str) -> Folder {
    Folder::new().with("game.toml", text)
}

#[track_caller]
fn undecided(ran: Ran, reason: &str) {
    ran.exits(3).says("Undecided: ").says(reason);
}

#[test]
fn nim_and_wythoff_are_proved_with_no_solver() {
    let heaps = repo("benches/games/prove/wythoff-heaps.toml");
    for job in ["nim-heaps --set m=3..4", "nim", "wythoff", &heaps] {
        by_automata(&Folder::new(), job)
            .exits(0)
            .says("Proved: ")
            .says("Decided by finite automata.");
    }
    let verdict = by_automata(&Folder::new(), "nim-heaps --json").exits(0).json();
    let obligations = verdict["obligations"].as_array().unwrap();
    assert!(obligations.len() > 2 && obligations.iter().all(|it| it["procedure"] == "automata"));
}

#[test]
#[ignore = "needs z3"]
fn known_theorems_are_proved() {
    for name in ["staircase", "moore", "r-wythoff", "alice-and-brown", "candy-piles", "thanos"] {
        chiplab(&format!("prove {GAMES}/{name}.toml"))
            .exits(0)
            .says("at every position, however large");
    }
}

#[test]
#[ignore = "needs z3"]
fn a_solver_that_is_named_is_used_alone() {
    undecided(chiplab("prove nim-heaps --smt-solver z3"), "leave out --smt-solver");
    chiplab(&format!("prove {GAMES}/candy-piles.toml --smt-solver z3"))
        .exits(0)
        .says("Decided by an SMT solver.");
}

#[test]
#[ignore = "needs z3"]
fn a_fault_far_out_is_never_proved() {
    for (game, rule, fault) in [
        (
            "nim-heaps".to_owned(),
            "data/games/nim-heaps.rule",
            "grundy 0 if heap[0] > FAR and xor(heap) == 1",
        ),
        (
            format!("{GAMES}/staircase.toml"),
            "benches/games/prove/staircase.rule",
            "grundy coins[1] if coins[3] == FAR",
        ),
        (
            format!("{GAMES}/candy-piles.toml --set piles=3 --smt-solver z3"),
            "benches/games/prove/candy-piles.rule",
            "Previous if pile[2] > FAR and pile[1] == 0",
        ),
        (
            format!("{GAMES}/alice-and-brown.toml"),
            "benches/games/prove/alice-and-brown.rule",
            "Previous if a > FAR and a - b == 2",
        ),
        (
            format!("{GAMES}/r-wythoff.toml"),
            "benches/games/prove/r-wythoff.rule",
            "Previous if heap[0] == 0 and heap[1] > FAR",
        ),
    ] {
        let own = std::fs::read_to_string(repo(rule)).unwrap();
        let (start, lines) = own.split_once("turn both\n").unwrap();
        let mutant = format!("{start}turn both\n{}\n{lines}", fault.replace("FAR", FAR));
        let ran = Folder::new()
            .with("my.rule", mutant)
            .run(&format!("prove {game} --rule my.rule --timeout 900"));
        assert!(["Refuted: ", "probably false"].iter().any(|it| ran.stdout.contains(it)), "{ran}");
    }
    let folder =
        game("[state]\nn = '0..'\n[[move]]\nfor = 'k in 1..2'\nif = 'k <= n'\nset = 'n -= k'");
    let rule = format!("turn both; Next if n % 3 or golden(n) > {FAR}; Previous");
    folder.run(&format!("prove game.toml --rule '{rule}' --timeout 900")).exits(1);
}

#[test]
fn a_false_rule_is_refuted_by_solving_or_by_the_moves() {
    let folder = game(
        "[params]\nS = [1, 2]\n[state]\nn = '0..'\n[[move]]\nfor = 'k in S'\nif = 'k <= n'\nset = 'n -= k'",
    );
    let thirds = "game.toml --rule 'turn both; grundy n % 3'";
    by_automata(&folder, thirds).exits(0).says("with S=[1,2] and no other values");
    let verdict =
        by_automata(&folder, &format!("{thirds} --set 'S=[1,2,3]' --json")).exits(1).json();
    assert_eq!(verdict["params"], json!([{"S": [1, 2, 3]}]));
    assert_eq!(
        (&verdict["counterexample"]["n"], &verdict["counterexample"]["actual_grundy"]),
        (&json!(3), &json!(3))
    );
    // No small table shows that the list is not the file's.
    by_automata(&folder, &format!("{thirds} --set 'S=[1,2,3000]'")).exits(1).says("by solving it");
    let far = format!("game.toml --rule 'turn both; grundy (n + (n > {FAR})) % 3'");
    by_automata(&folder, &far).exits(1).says("cannot all be true");
}

#[test]
fn a_rule_that_no_procedure_takes_is_still_refuted() {
    let refuted = |job: &str| by_automata(&Folder::new(), job).exits(1).says("Refuted: ");
    refuted("king-rook --rule Draw");
    refuted("nim --rule 'Previous if xc * xc == yc; Next'");
    // No table at a glance has a heap of 16, or a column past 100.
    refuted("nim-heaps --set m=9 --rule 'Previous if gcd(xor(heap), 16) == 16; Next'");
    refuted("nim --rule 'Previous if xc == yc and isqrt(yc) < 13; Next'");
}

/// The positions of the claims that a refutation lists, by the variable `name`.
fn clashing(ran: Ran, name: &str) -> serde_json::Value {
    let verdict = ran.exits(1).json();
    let claims = verdict["counterexample"]["inconsistent"].as_array().unwrap();
    claims.iter().map(|claim| claim[name].clone()).collect()
}

#[test]
#[ignore = "needs z3"]
fn one_move_among_too_many_to_list_refutes() {
    const N: i64 = 1 << 40;
    let heap = "[state]\nn = '0..'\n[[move]]\nfor = 'k in 1..n'\nset = 'n -= k'\n";
    let prove = |text: &str, rule: &str| {
        game(text).run(&format!("prove game.toml --json --rule '{}'", rule.replace("FAR", FAR)))
    };
    assert_eq!(clashing(prove(heap, "Previous if n == 0 or n == FAR; Next"), "n"), json!([N, 0]));
    assert_eq!(clashing(prove(heap, "grundy n == FAR ? 77 : n"), "n"), json!([N, 77]));
    let misere = format!("stuck = 'win'\n{heap}");
    assert_eq!(clashing(prove(&misere, "Previous if n in [1, FAR]; Next"), "n"), json!([N, 1]));
    let scoring = format!("{heap}score = 'k'");
    let all_but_one = "turn both; score (1 - 2 * turn) * (n - (n == FAR))";
    assert_eq!(clashing(prove(&scoring, all_but_one), "n"), json!([N, 0]));
    // The claim is true, as the move that would belie it is not one.
    let short = heap.replace("1..n", "1..n - 1");
    prove(&short, "Previous if n < 2; Next").exits(0);
}

#[test]
#[ignore = "needs z3"]
fn claims_for_alice_refute_with_the_names_swapped_in_misere_play_too() {
    let job = format!("prove game.toml --json --rule 'Previous if n - {FAR} in [0, 1]'");
    let heap = "[state]\nn = '0..'\n[[move]]\nif = 'n > 0'\nset = 'n -= 1'\n";
    let last_loses = format!("{heap}[[end]]\nwhen = 'n == 0'\nwinner = 'next'");
    for text in [format!("stuck = 'win'\n{heap}"), last_loses.clone()] {
        assert_eq!(clashing(game(&text).run(&job), "n"), json!([(1_i64 << 40) + 1, 1_i64 << 40]));
    }
    // Here both claims are true.
    game(&last_loses.replace("next", "bob")).run(&job).exits(3);
}

#[test]
fn depths_dependent_ranges_and_illegal_positions_are_covered() {
    let folder = game(
        "illegal = 'gap % 2'\n[state]\na = '0..'\nb = '0..a'\n[let]\ngap = 'a - b'\n\
         [[move]]\nfor = 'k in 1..min(3, gap)'\nset = 'b += k'",
    );
    let rule = |depth: &str| {
        format!("game.toml --rule 'turn both; Next in {depth} if gap % 4; Previous in gap / 2'")
    };
    by_automata(&folder, &rule("gap / 2")).exits(0).says("outcomes and depths");
    by_automata(&folder, &rule(&format!("gap / 2 + 2 * (b > {FAR})"))).exits(1);
}

#[test]
fn play_that_never_ends_is_never_proved_a_win() {
    for range in ["0..", ".."] {
        let folder = game(&format!("[state]\na = '{range}'\n[[move]]\nset = 'a += 1'"));
        for rule in ["Alice", "Alice; rank -a", "Next if a % 2; Previous", "grundy a % 2"] {
            undecided(
                by_automata(&folder, &format!("game.toml --rule 'turn both; {rule}'")),
                "nothing shows that play ends",
            );
        }
        by_automata(&folder, "game.toml --rule 'turn both; Alice in -a'").exits(1);
        by_automata(&folder, "game.toml --rule 'turn both; Draw'").exits(0);
    }
}

#[test]
fn a_game_with_an_error_anywhere_is_never_proved() {
    let parity = "game.toml --rule 'turn both; Next if n % 2; Previous'";
    let with = |more: &str| {
        game(&format!("[state]\nn = '0..'\nbit = '0..1'\n[[move]]\nif = 'n > 0'\n{more}"))
    };
    by_automata(&with("set = 'n -= 1'"), parity).exits(0).says("no move leaves a range");
    by_automata(&with("set = 'n -= 1; bit += 1'"), parity).refuses("outside its range");
    for error in [
        "set = 'n -= 1; bit = 2 if n > FAR'",
        "set = 'n -= 1; bit = 0; bit = n > FAR'",
        "set = 'n -= 1; bit = [0][n > FAR]'",
        "set = 'n -= 1'\n[[end]]\nwhen = '[0][n > FAR]'\nwinner = 'draw'",
    ] {
        undecided(by_automata(&with(&error.replace("FAR", FAR)), parity), "such as n=");
    }
    let rule = format!("game.toml --rule 'turn both; Next if n % 2 + [0][n > {FAR}]; Previous'");
    undecided(
        by_automata(&with("set = 'n -= 1'"), &rule),
        "a formula of the rule may have no value",
    );
}

#[test]
#[ignore = "needs z3"]
fn a_player_who_moves_no_chips_together_cannot_pass() {
    let stacking = "together = ['alice']\nenemies = 'stack'\nfriends = 'stack'";
    let bobs_chip = "[[chip]]\nname = 'b'\nowner = 'bob'\nmoves = []";
    for chips in ["", bobs_chip] {
        let folder = game(&format!(
            "{stacking}\n{chips}\n[state]\nn = '0..'\n[[move]]\nplayer = 'bob'\nif = 'n > {FAR}'\n\
             set = 'n -= 1'\n[[end]]\nwhen = 'n == {FAR}'\nwinner = 'alice'"
        ));
        let prove = |rule: String| folder.run(&format!("prove game.toml --rule '{rule}'"));
        prove(format!("Alice in 2 * (n - {FAR}) if n >= {FAR}")).exits(1);
        prove(format!("Bob in 0 if n > {FAR}")).exits(0);
    }
}

#[test]
fn only_a_position_that_play_reaches_refutes() {
    let folder = game(
        "[state]\nn = '0..'\nbit = '0..1'\n[start]\nbit = 0\n[[move]]\nif = 'n > 0'\nset = 'n -= 1'",
    );
    let prove = |rule: &str| {
        by_automata(&folder, &format!("game.toml --rule 'turn both; {rule}; Previous'"))
    };
    prove("Next if n % 2").exits(0);
    prove("Next if n % 2 or n == 4").exits(1);
    undecided(prove("Next if n % 2 or bit"), "bit=1");
}

#[test]
fn a_key_that_is_not_covered_is_named() {
    undecided(chiplab("prove king-rook --rule 'Draw if xr < 0'"), "cannot take a game with royal");
}

#[test]
#[ignore = "needs z3"]
fn octal_games_are_proved_by_their_period() {
    // Guy and Smith give these periods, with last exceptions at 70 and 51.
    chiplab("prove kayles").exits(0).says("the period 12 for `71 <= n");
    let dawson = "[8, 1, 1, 2, 0, 3, 1, 1, 0, 3, 3, 2, 2, 4, 4, 5, 5, 9, 3, 3, 0, 1, 1, 3, 0, 2, 1, 1, 0, 4, 5, 3, 7, 4]";
    chiplab(&format!(
        "prove octal --set 'code=[1,3,7]' --rule 'grundy {dawson}[n % 34] if n > 51'"
    ))
    .exits(0)
    .says("the period 34 for `52 <= n");
    chiplab("prove kayles --rule 'Next if n > 0; Previous'").exits(0);
    chiplab("prove kayles --rule 'grundy 4 if n % 12 == 0 and n > 0'").exits(0);
    chiplab("prove kayles --rule 'grundy 7 if n % 12 == 10 and n > 34'").exits(1);
    let far = format!("prove kayles --rule 'Previous if n == {FAR}'");
    undecided(chiplab(&far), "which is proved, says otherwise");
}

#[test]
#[ignore = "needs z3"]
fn a_period_proves_nothing_unless_the_moves_repeat_with_it() {
    let halves =
        "[state]\nn = '0..'\n[[move]]\nfor = 'i in 1..n - 1'\nsplit = ['n = i', 'n -= i']\n";
    let parity = "prove game.toml --rule 'turn both; grundy (n + 1) % 2 if n > 0'";
    game(halves).run(parity).exits(0);
    for (more, reason) in [
        ("[[move]]\nif = 'n == FAR + 1'\nset = 'n = 1'", "do not repeat"),
        ("[[move]]\nif = 'n == FAR + 1'\nsplit = []", "do not repeat"),
        ("[[end]]\nwhen = 'n == FAR'\nwinner = 'previous'", "do not repeat"),
        ("[[move]]\nif = 'n == FAR'\nset = 'n += 1'", "every part to be smaller"),
        ("[[move]]\nif = 'n == FAR'\nsplit = ['n = 1', 'n = -1']", "leaves a range"),
    ] {
        undecided(game(&format!("{halves}{}", more.replace("FAR", FAR))).run(parity), reason);
    }
}

#[test]
fn scores_are_proved() {
    // The mover takes one or two coins, and gets a point for each.
    let coins =
        "[state]\nn = '0..'\n[[move]]\nfor = 'k in 1..min(n, 2)'\nset = 'n -= k'\nscore = 'k'\n";
    let prove =
        |text: &str, rule: &str| by_automata(&game(text), &format!("game.toml --rule '{rule}'"));
    let best = "[0, 1, 2, 1][n % 4]";
    prove(coins, &format!("score {best}")).exits(0).says("outcomes and scores");
    prove(coins, &format!("turn both; score {best}")).exits(1);
    let either = format!("turn both; score (1 - 2 * turn) * {best}");
    prove(coins, &format!("{either} + (n >= 3000)")).exits(1);
    prove(coins, &format!("{either} + (n > {FAR})")).exits(1).says("cannot all be true");
    undecided(prove(coins, "Alice if n % 4"), "only `score` lines");
    let ended = format!(
        "{coins}[[end]]\nwhen = 'n == 0'\nscore = '0'\n[[end]]\nwhen = 'n == {FAR}'\nscore = 'END'"
    );
    prove(&ended.replace("END", "0"), &format!("score {best}")).exits(0);
    prove(&ended.replace("END", "1"), &format!("score {best}")).exits(1);
    let endless = format!("[state]\nn = '0..'\n[[move]]\nif = 'n > {FAR}'\nscore = '0'");
    undecided(prove(&endless, "turn both; score 0"), "nothing shows that play ends");
}

#[test]
#[ignore = "needs z3"]
fn a_parameter_may_be_left_open() {
    let verdict = chiplab("prove one-two-k --set k=3.. --json").exits(0).json();
    assert_eq!(verdict["params"], json!([{"k": "3.."}]));
    let steps = game(
        "[params]\nk = 2\nm = 1\n[state]\nn = '0..'\n[[move]]\nfor = 'd in [1, k]'\nif = 'd <= n'\nset = 'n -= d'",
    );
    let prove =
        |rule: &str| steps.run(&format!("prove game.toml --set k=1.. --rule 'turn both; {rule}'"));
    let right = "let r = k % 2 ? n : n % (k + 1); Next if r % 2 or r == k; Previous";
    prove(right).exits(0).says("for every k from 1 up, with m=1 and no other values.");
    prove("Next if n % 2; Previous").exits(1).says("k=2");
    let ran = prove(&format!("Previous if k == {FAR} and n == 1; {right}"));
    ran.exits(1).says("k=1099511627776");
    undecided(prove("Next if n % (k - 9 + 10 * (k < 9)) >= 0 and n == 1"), "a variable divisor");
    undecided(chiplab("prove nim-heaps --set m=3.."), "a list's `count`");
    chiplab("prove one-two-k --set k=3.. --set k=1").refuses("left open and is also set");
}

/// A move takes from 1 to `k` counters, or whatever `more` moves allow.
fn take_up_to_k(more: &str) -> Folder {
    let take = "[[move]]\nfor = 'x in 1..min(k, n)'\nset = 'n -= x'";
    game(&format!("[params]\nk = 3\n[state]\nn = '0..'\n{take}\n{more}"))
}

const MULTIPLES: &str = "turn both; Previous if n % (k + 1) == 0; Next";

fn for_every_k(folder: &Folder, rule: &str) -> Ran {
    folder.run(&format!("prove game.toml --set k=1.. --rule '{rule}' --timeout 300"))
}

#[test]
#[ignore = "needs z3"]
fn a_remainder_by_an_open_parameter_is_followed_through_a_range_of_moves() {
    let to_a_value = "[params]\nk = 3\n[state]\nn = '0..'\n[[move]]\nfor = 'x in max(0, n - k)..n - 1'\nset = 'n = x'";
    for folder in [take_up_to_k(""), game(to_a_value)] {
        for rule in [MULTIPLES, "grundy n % (k + 1)"] {
            for_every_k(&folder, rule).exits(0).says("for game, for every k from 1 up.\n");
        }
    }
    let second_heap = "[[move]]\nfor = 'x in 1..min(k, m)'\nset = 'm -= x'";
    let two = take_up_to_k(second_heap).read("game.toml").replace("[state]", "[state]\nm = '0..'");
    for_every_k(&game(&two), "Bob if n % (k + 1) == m % (k + 1); Alice").exits(0);
}

#[test]
#[ignore = "needs z3"]
fn a_false_rule_with_an_open_remainder_is_never_proved() {
    for rule in [
        "turn both; Previous if n % (k + 1) == (k > 50); Next",
        "turn both; Next if k > 50 and n == 2 * k + 2; Previous if n % (k + 1) == 0; Next",
        "grundy k < 50 ? n % (k + 1) : n % k",
    ] {
        for_every_k(&take_up_to_k(""), rule).exits(1);
    }
    // This move joins two multiples of `k + 1` that are too far apart to be followed.
    let jump = format!(
        "[[move]]\nfor = 'x in 9 * k + 9..10 * k + 8'\nif = 'n >= x + {FAR}'\nset = 'n -= x'"
    );
    for rule in [MULTIPLES, "grundy n % (k + 1)"] {
        for_every_k(&take_up_to_k(&jump), rule).exits(1);
    }
}

#[test]
#[ignore = "needs z3"]
fn a_finite_sweep_is_suggested_where_an_open_parameter_is_in_the_way() {
    let sweep = "try a finite sweep, as in --set k=1..10";
    // The rule is true, since this move never leaves a multiple of `k + 1` from another.
    let jump = "[[move]]\nfor = 'x in 9 * k + 10..10 * k + 9'\nif = 'x <= n'\nset = 'n -= x'";
    let far = take_up_to_k(jump);
    let ran = for_every_k(&far, MULTIPLES).exits(3).says("only over a few periods").says(sweep);
    assert!(!ran.stdout.contains("probably false"), "{ran}");
    far.run(&format!("prove game.toml --set k=1..3 --rule '{MULTIPLES}'")).exits(0);
    let quotient = "Bob if n == n / (k + 1) * (k + 1); Alice";
    for_every_k(&take_up_to_k(""), quotient).exits(3).says("counts as a variable").says(sweep);
}

#[test]
fn a_vast_sweep_is_better_left_open() {
    for command in ["prove", "discover"] {
        chiplab(&format!("{command} one-two-k --set k=3..1000000000"))
            .refuses("--set k=3.. for every k from 3 up");
    }
}

#[test]
#[ignore = "needs z3"]
fn grundy_values_that_grow_are_said_to_be_beyond_proof() {
    // A heap's value is the number of its binary digits.
    let divisors = Vec::from_iter((1..=12).map(|bits| 1 << bits));
    let shifts = format!(
        "[state]\nn = '0..'\n[[move]]\nfor = 'd in {divisors:?}'\nif = 'n > 0'\nsplit = ['n = n / d', 'n = 0']"
    );
    let ran = game(&shifts).run("prove game.toml --rule 'Next if 0 < n < 100' --timeout 300");
    undecided(ran, "only values that repeat can be proved");
}
