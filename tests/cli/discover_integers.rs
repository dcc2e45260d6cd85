//! `chiplab discover` on games of integers, and on tables that come with no game.

use crate::discover::{claims, unclaimed, without_smt};
use crate::support::{Folder, finish, repo};

/// A game of these variables, each from 0 up, and moves, each with its `for` and its `set`.
fn heaps(names: &[&str], moves: &[(&str, &str)]) -> String {
    let state = String::from_iter(names.iter().map(|name| format!("{name} = '0..'\n")));
    let one = |(each, set): &(&str, &str)| format!("[[move]]\nfor = '{each}'\nset = '{set}'\n");
    format!("[state]\n{state}{}", String::from_iter(moves.iter().map(one)))
}

/// The claims of a rule that is called proved, and that `prove` proves again from what was printed.
#[track_caller]
fn proved(folder: &Folder, game: &str, more: &str) -> Vec<String> {
    let found = without_smt(folder, &format!("{game} {more} --json")).exits(0).json();
    assert_eq!(
        (&found["standing"], found["reason"].is_null()),
        (&"proved".into(), true),
        "{found}"
    );
    let rule = found["rule"].as_str().unwrap();
    folder.write("found.rule", rule);
    let mut prove = folder.command(&format!("prove {game} --rule found.rule --timeout 600"));
    finish(prove.env("PATH", ""), b"").says("Proved:").exits(0);
    claims(rule).into_iter().map(String::from).collect()
}

#[test]
fn nim_and_wythoff_have_one_rule_as_chips_and_as_variables() {
    let nim = [("k in 1..x", "x -= k"), ("k in 1..y", "y -= k")];
    let wythoff = [nim[0], nim[1], ("k in 1..min(x, y)", "x -= k; y -= k")];
    let games = [
        ("nim", &nim[..], "", "Bob if x == y"),
        ("nim", &nim[..], "--grundy", "grundy xor(x, y)"),
        ("wythoff", &wythoff[..], "", "Bob if min(x, y) == golden(abs(x - y))"),
    ];
    for (chips, moves, more, first_claim) in games {
        let folder = Folder::new().with("heaps.toml", heaps(&["x", "y"], moves));
        let of_variables = proved(&folder, "heaps.toml", more);
        assert_eq!(of_variables[0], first_claim);
        let of_chips = proved(&folder, chips, more).join("\n");
        let renamed = [("xc", "x"), ("yc", "y"), ("xq", "x"), ("yq", "y")];
        let of_chips = renamed.iter().fold(of_chips, |text, (old, new)| text.replace(old, new));
        assert_eq!(of_chips, of_variables.join("\n"));
    }
}

#[test]
fn lists_are_spoken_of_as_a_whole() {
    let folder = Folder::new();
    assert_eq!(proved(&folder, "nim-heaps --set m=3", "")[0], "Bob if m == 3 and xor(heap) == 0");
    assert_eq!(
        proved(&folder, "nim-heaps --set m=1..4", "--grundy"),
        ["grundy xor(heap) if 1 <= m <= 4"]
    );
    let stairs = format!("{} --set stairs=4", repo("benches/games/prove/staircase.toml"));
    let claim = &proved(&folder, &stairs, "")[0];
    assert!(claim.contains("[1] == ") && claim.ends_with("[3]"), "{claim}");
}

#[test]
fn the_periods_of_kayles_and_dawsons_chess_are_found_and_proved() {
    let folder = Folder::new();
    // OEIS A002186 and A002187.
    let kayles = proved(&folder, "kayles", "--grundy");
    assert_eq!(
        kayles.last().unwrap(),
        "grundy [4, 1, 2, 8, 1, 4, 7, 2, 1, 8, 2, 7][n % 12] otherwise"
    );
    let dawson = proved(&folder, "octal", "");
    assert!(dawson[0].contains("n in [0, 14, 34] or n % 34 in [4, 8, 20, 24, 28]"), "{dawson:?}");
    // The rule is for one value of the list.
    folder.run("verify octal --rule found.rule --set code=[1,3,3]").exits(3);
}

#[test]
fn a_rule_that_the_prover_cannot_take_is_only_called_checked() {
    let folder = Folder::new();
    let found = without_smt(&folder, "euclid --json").exits(0).json();
    assert_eq!(found["standing"], "checked");
    let rule = found["rule"].as_str().unwrap();
    assert!(
        rule.contains("golden(") && rule.contains("# No proof: ") && !rule.contains("Proved"),
        "{rule}"
    );
    assert_eq!(unclaimed(&folder, rule, "euclid --turn alice --upto 1200"), 0);
}

#[test]
fn numbers_and_periods_may_be_large() {
    let take = heaps(&["n"], &[("k in 1..min(n, 300)", "n -= k")]);
    let race = heaps(&["a", "b"], &[("k in 1..min(a, 1)", "a -= k")])
        + "[[end]]\nwhen = 'b >= 150'\nwinner = 'draw'";
    let folder = Folder::new().with("take.toml", take).with("race.toml", race);
    assert_eq!(proved(&folder, "take.toml", ""), ["Bob if n % 301 == 0", "Alice otherwise"]);
    assert!(proved(&folder, "race.toml", "").concat().contains("b >= 150"));
}

#[test]
fn each_value_of_a_bounded_variable_may_have_a_period_of_its_own() {
    let game = "[state]\nn = '0..'\nkind = '0..2'\n[[move]]\nif = 'k <= n'\nset = 'n -= k'\n\
        for = 'k in (kind == 0 ? [2, 5, 7] : kind == 1 ? [2, 4, 7] : [1, 4, 10])'";
    let folder = Folder::new().with("game.toml", game);
    let rule = without_smt(&folder, "game.toml").says("n % 22").ok();
    assert_eq!(unclaimed(&folder, &rule, "game.toml --turn alice --upto 50000"), 0);
}

#[test]
fn a_long_closed_range_needs_no_whole_table() {
    let game = heaps(&["n"], &[("k in 1..min(n, 3)", "n -= k")]).replace("0..'", "0..10**15'");
    let folder = Folder::new().with("game.toml", game);
    assert_eq!(proved(&folder, "game.toml", "")[0], "Bob if n % 4 == 0");
}

#[test]
fn a_scoring_game_gets_a_rule_for_its_score() {
    // Each turn takes one coin for a point, or two for none.
    let game = "[state]\nn = '0..'\n[[move]]\nif = 'n >= 1'\nset = 'n -= 1'\nscore = '1'\n\
        [[move]]\nif = 'n >= 2'\nset = 'n -= 2'";
    let folder = Folder::new().with("game.toml", game);
    let rule = proved(&folder, "game.toml", "");
    assert!(rule.iter().all(|claim| claim.starts_with("score ")), "{rule:?}");
    assert_eq!(unclaimed(&folder, &rule.join("\n"), "game.toml --turn alice --upto 50000"), 0);
}

#[test]
fn the_lets_of_the_game_are_used() {
    let game = heaps(
        &["a", "b"],
        &[("k in 1..min(a, 1)", "a -= k"), ("k in 1..min(b, 1)", "b -= k; a += 2")],
    ) + "[let]\nmoves_left = 'a + 3 * b'\nratio = 'a / b'\nboth = '[a, b]'";
    let folder = Folder::new().with("game.toml", game);
    assert!(proved(&folder, "game.toml", "")[0].contains("moves_left % 2"));
}

#[test]
fn a_rule_for_the_starts_claims_nothing_else() {
    // Nobody may take what the other just took.
    let game = "[state]\nn = '0..'\nlast = '0..3'\n[start]\nlast = 0\n\
        [[move]]\nfor = 'k in 1..min(n, 3)'\nif = 'k != last'\nset = 'n -= k; last = k'";
    let folder = Folder::new().with("game.toml", game);
    proved(&folder, "game.toml", "");
    assert_eq!(proved(&folder, "game.toml", "--where start")[0], "Bob if start and n % 4 == 0");
}

#[test]
fn a_game_that_has_meaning_on_one_board_is_kept_to_that() {
    let game = "[params]\nworth = [0, 1, -1, 1]\n[board]\nsize = '2x2'\norigin = 0\n[[chip]]\nname = 'c'\n\
        owner = 'both'\nmoves = [{ by = [[1, 0], [0, 1]], score = 'worth[x * w + y]' }]";
    let folder = Folder::new().with("game.toml", game);
    let rule = without_smt(&folder, "game.toml").says("h == 2 and w == 2").ok();
    assert_eq!(unclaimed(&folder, &rule, "game.toml --turn alice --board 2"), 0);
}

#[test]
fn values_in_doubt_vouch_for_nothing() {
    let climb = "[state]\na = '0..'\n[[move]]\nset = 'a += 1'";
    let half = heaps(&["a", "b"], &[("k in 1..min(a, 1)", "a -= k")])
        + "[[move]]\nif = 'b * b > 4'\nset = 'b += 1'";
    for game in [climb, &half] {
        let folder = Folder::new().with("game.toml", game);
        let found = folder.run("discover game.toml --timeout 10 --json").exits(3).json();
        assert!(found["standing"] == "lemmas" || found["standing"] == "none", "{found}");
    }
}

#[test]
fn hard_games_get_an_honest_standing() {
    let folder = Folder::new();
    for game in ["hexapawn", "deque", "cop-win", "king-rook", "chomp", "put-or-take"] {
        let ran = folder.run(&format!("discover {game} --timeout 3 --json"));
        let found = ran.json();
        let is_answer = found["standing"] == "proved" || found["standing"] == "checked";
        ran.exits(if is_answer { 0 } else { 3 });
        assert_eq!(found["rule"].is_null(), found["standing"] == "none", "{found}");
        assert_eq!(found["reason"].is_null(), found["standing"] == "proved", "{found}");
        if is_answer {
            unclaimed(&folder, found["rule"].as_str().unwrap(), game);
        }
    }
}

fn table(header: &str, rows: impl Iterator<Item = String>) -> String {
    format!("{header}{}", String::from_iter(rows.map(|row| row + "\n")))
}

#[test]
fn a_table_with_no_game_is_fitted_on_its_smaller_rows_and_never_proved() {
    let word = |loses| if loses { "P" } else { "N" };
    let triples = (0..16 * 16 * 16).map(|at| [at / 256, at / 16 % 16, at % 16]);
    let nim = table(
        "a,b,c,outcome\n",
        triples.map(|[a, b, c]| format!("{a},{b},{c},{}", word(a ^ b ^ c == 0))),
    );
    let piped = Folder::new().feed("discover --table - --json", nim).exits(0).json();
    assert_eq!(piped["standing"], "checked");
    let rule = piped["rule"].as_str().unwrap();
    assert_eq!(claims(rule), ["Bob if xor(a, b, c) == 0", "Alice otherwise"]);
    assert!(rule.contains("4,096 rows") && rule.contains("2,048"), "{rule}");

    // A fault in the largest rows is never learned from, so it leaves no rule.
    let flawed =
        table("n,outcome\n", (0..400).map(|n| format!("{n},{}", word(n % 4 == 0 || n == 390))));
    let ran = Folder::new().feed("discover --table -", flawed).exits(3).says("no rule was found");
    assert!(!ran.stdout.contains("390"), "{ran}");
    Folder::new().feed("discover --table -", "n,outcome\n0,P\n1,N\n").exits(3);
}

#[test]
fn a_table_gives_grundy_values_and_is_the_truth_even_beside_a_game() {
    let values = table(
        "",
        (0..300).map(|n| format!("{n} {}", if n == 5 { 9 } else { [0, 1, 0, 2][n % 4] })),
    );
    let folder = Folder::new().with("b.txt", values).with("outcomes.csv", "n,outcome\n0,P\n1,N\n");
    for game in ["", "kayles"] {
        let rule = folder
            .run(&format!("discover {game} --table b.txt --columns 'n, grundy' --grundy"))
            .ok();
        assert_eq!(claims(&rule), ["grundy 9 if n == 5", "grundy [0, 1, 0, 2][n % 4] otherwise"]);
        assert!(!rule.contains("Proved"), "{rule}");
    }
    folder.run("discover --table outcomes.csv --grundy").refuses("Grundy");
    folder.run("discover --table b.txt --columns 'n, grundy' --out b.txt --force").exits(2);
}

/// A move takes from 1 to `most` counters.
fn take_up_to(most: &str) -> Folder {
    let moves = heaps(&["n"], &[(&format!("x in 1..min({most}, n)"), "n -= x")]);
    let contest = "[contest]\nlimits = { k = '1..10**9', n = '0..10**18' }";
    Folder::new().with("game.toml", format!("[params]\nk = 3\n{moves}{contest}"))
}

fn for_every_k(folder: &Folder) -> serde_json::Value {
    folder.run("discover game.toml --set k=1.. --json --timeout 600").exits(0).json()
}

#[test]
#[ignore = "needs z3"]
fn a_rule_is_proved_with_a_parameter_left_open() {
    let folder = take_up_to("k");
    let found = for_every_k(&folder);
    assert_eq!(found["standing"], "proved");
    let rule = found["rule"].as_str().unwrap();
    assert_eq!(claims(rule), ["Bob if k >= 1 and phase == 0", "Alice if k >= 1"]);
    assert_eq!(unclaimed(&folder, rule, "game.toml --set k=97 --upto 500 --turn alice"), 0);
    folder.run("prove game.toml --set k=1.. --rule found.rule").exits(0);
    folder.write("t.csv", folder.run("tabulate game.toml").ok());
    folder.run("discover game.toml --set k=1.. --table t.csv").refuses("give its range an end");
}

#[test]
#[ignore = "needs z3"]
fn a_rule_that_is_proved_for_a_few_values_is_only_checked_for_the_others() {
    let found = for_every_k(&take_up_to("isqrt(k * k)"));
    assert_eq!(found["standing"], "checked");
    let rule = found["rule"].as_str().unwrap();
    assert!(rule.contains("k=1..12") && !rule.contains("Proved"), "{rule}");
    assert!(found["reason"].as_str().unwrap().contains("proved only for k=1..6"), "{found}");
}

#[test]
#[ignore = "needs z3"]
fn a_rule_that_fits_only_the_first_values_of_an_open_parameter_is_not_printed() {
    // The prover refutes the first guess at one game, and only a table can at the other.
    for most in ["k, 8", "isqrt(k * k), 8"] {
        let folder = take_up_to(most);
        let found = for_every_k(&folder);
        let rule = found["rule"].as_str().unwrap();
        assert_eq!(unclaimed(&folder, rule, "game.toml --set k=1..40 --upto 200 --turn alice"), 0);
    }
}

#[test]
fn a_contest_with_a_range_of_a_parameter_suggests_leaving_it_open() {
    let folder = take_up_to("k");
    let advice = |more: &str| {
        without_smt(&folder, &format!("game.toml {more}")).exits(0).stderr.contains("--set k=1..")
    };
    assert_eq!(["", "--quiet", "--set k=2"].map(advice), [true, false, false]);
}
