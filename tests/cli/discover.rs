//! `chiplab discover`. Each rule that it prints is checked on boards larger than any that it saw.

use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::support::{Folder, Ran, finish};

/// For two chips, and for one.
const LARGE: &str = "--board 47x44 --board 130x3 --board 4x131";
const HUGE: &str = "--board 601x598 --board 1x40000 --board 40001x2";

pub fn without_smt(folder: &Folder, arguments: &str) -> Ran {
    let line = format!("discover {arguments} --timeout 600");
    finish(folder.command(&line).env("PATH", ""), b"")
}

pub fn claims(rule: &str) -> Vec<&str> {
    let is_other =
        |line: &&str| ["#", "let ", "turn both"].iter().any(|start| line.starts_with(start));
    rule.lines().filter(|line| !line.is_empty() && !is_other(line)).collect()
}

/// The rule holds, and the number of positions that it leaves unclaimed.
#[track_caller]
pub fn unclaimed(folder: &Folder, rule: &str, arguments: &str) -> u64 {
    folder.write("found.rule", rule);
    let report =
        folder.run(&format!("verify {arguments} --rule found.rule --json")).exits(0).json();
    assert_eq!(report["verdict"], "holds");
    report["unclaimed"].as_u64().unwrap()
}

fn subtraction(amounts: &[u32]) -> Folder {
    let steps: Vec<String> = amounts.iter().map(|amount| format!("[0, -{amount}]")).collect();
    let chip = format!("name = 'c'\nowner = 'both'\nmoves = [{{ by = [{}] }}]", steps.join(", "));
    Folder::new().with("heap.toml", format!("[board]\norigin = 0\n[[chip]]\n{chip}"))
}

fn pawns(stuck: &str, alices: &str, bobs: &str) -> Folder {
    let chip = |name, owner, steps| {
        format!("[[chip]]\nname = '{name}'\nowner = '{owner}'\nmoves = [{{ by = {steps} }}]\n")
    };
    let chips = chip("a", "alice", alices) + &chip("b", "bob", bobs);
    Folder::new().with("pawns.toml", format!("stuck = '{stuck}'\n{chips}"))
}

#[test]
fn without_a_solver_the_rule_is_short_and_automata_prove_it() {
    let folder = Folder::new();
    let rule = without_smt(&folder, "eat-the-chip").says("# Proved for every board size.").ok();
    assert!(claims(&rule).len() <= 8 && rule.ends_with("Draw otherwise\n"), "{rule}");
    assert!(rule.contains("let row_gap = xb - xa"), "{rule}");
    assert_eq!(unclaimed(&folder, &rule, &format!("--turn alice {LARGE}")), 0);
}

#[test]
fn the_seed_fixes_the_rule_whatever_the_threads() {
    let folder = Folder::new();
    let [alone, shared] = [1, 5].map(|threads| {
        without_smt(&folder, &format!("corner-knight --seed 3 --threads {threads}")).ok()
    });
    assert_eq!(alone, shared);
    assert_eq!(unclaimed(&folder, &alone, &format!("corner-knight --turn alice {HUGE}")), 0);
}

#[test]
fn a_rule_beside_the_game_is_not_read() {
    let folder = subtraction(&[1, 2]).with("heap.rule", "this is no rule");
    assert_eq!(
        claims(&without_smt(&folder, "heap.toml").ok()),
        ["Bob if yc % 3 == 0", "Alice otherwise"]
    );
}

/// Whether the side to move loses, for each size of a heap, by the definition.
fn losing_heaps(amounts: &[u32], count: usize) -> Vec<bool> {
    let mut loses: Vec<bool> = Vec::new();
    for heap in 0..count {
        let mut after = amounts.iter().filter_map(|&amount| heap.checked_sub(amount as usize));
        loses.push(after.all(|rest| !loses[rest]));
    }
    loses
}

#[test]
fn periods_and_irregular_starts_are_read_off_the_table() {
    for amounts in [&[2, 5, 7][..], &[2, 4, 7], &[6, 9, 13, 17]] {
        let tail = &losing_heaps(amounts, 4000)[2000..];
        let period =
            (1..1000).find(|&period| tail[period..] == tail[..tail.len() - period]).unwrap();
        let folder = subtraction(amounts);
        let rule = without_smt(&folder, "heap.toml").says(&format!("yc % {period}")).ok();
        assert_eq!(unclaimed(&folder, &rule, "heap.toml --turn alice --board 2x50000"), 0);
    }
}

#[test]
fn both_turns_and_the_depth() {
    let folder = Folder::new();
    let rule = without_smt(&folder, "nim --turn both --depth")
        .says("turn both\n")
        .says("Previous in 2 * ")
        .ok();
    assert_eq!(unclaimed(&folder, &rule, "nim --board 400x380"), 0);
}

#[test]
fn the_rule_claims_nothing_outside_its_domain() {
    let folder = Folder::new();
    let rule = without_smt(&folder, "corner-knight --turn bob --where 'h == w or xc < 3'").ok();
    let inside = "turn == Bob and (h == w or xc < 3)";
    let boards = "corner-knight --board 400 --board 5..9x5..9";
    assert_eq!(unclaimed(&folder, &rule, &format!("{boards} --where '{inside}'")), 0);
    folder.run(&format!("verify {boards} --rule found.rule --where 'not ({inside})'")).exits(3);
}

#[test]
fn a_parameter_is_fixed_or_swept_and_the_rule_says_which() {
    let folder = Folder::new();
    let fixed = without_smt(&folder, "one-two-k --set k=6").says("k == 6").ok();
    let boards = "one-two-k --turn alice --board 1x20000";
    assert_eq!(unclaimed(&folder, &fixed, &format!("{boards} --set k=6..7")), 20_000);
    let swept = without_smt(&folder, "one-two-k --set k=3..12").says("yc % (k + 1)").ok();
    assert_eq!(unclaimed(&folder, &swept, &format!("{boards} --set k=3..13")), 20_000);
}

#[test]
fn a_search_that_runs_out_offers_true_lemmas() {
    let folder = subtraction(&[1, 2]);
    let squares = "[[end]]\nwhen = 'yc > 120 and isqrt(yc) * isqrt(yc) == yc'\nwinner = 'previous'";
    folder.write("heap.toml", format!("{}\n{squares}", folder.read("heap.toml")));
    let ran = without_smt(&folder, "heap.toml").exits(3).says("does not mean that none exists");
    let lemmas = ran.says("# Lemmas only").says("% of the").stdout;
    assert!(unclaimed(&folder, &lemmas, "heap.toml --turn alice --board 1x40000") > 0);
}

#[test]
fn an_irrational_slope_is_not_mistaken_for_a_fraction() {
    // With diagonal moves that may be off by one, the losing positions lie on slope 1 + sqrt 2.
    let game = "[state]\na = '0..'\nb = '0..'\n\
        [[move]]\nfor = 'k in 1..a'\nset = 'a -= k'\n[[move]]\nfor = 'k in 1..b'\nset = 'b -= k'\n\
        [[move]]\nfor = 'k in 1..a, l in max(k - 1, 1)..min(k + 1, b)'\nset = 'a -= k; b -= l'";
    let folder = Folder::new().with("game.toml", game);
    let found = folder.run("discover game.toml --timeout 20 --json").exits(3).json();
    assert!(found["standing"] == "lemmas" || found["standing"] == "none", "{found}");
}

#[test]
fn rules_read_as_a_person_would_write_them() {
    let chip = |name, owner, by| {
        format!("[[chip]]\nname = '{name}'\nowner = '{owner}'\nmoves = [{{ by = [{by}] }}]\n")
    };
    let counters = String::from_iter(["a", "b", "c"].map(|name| chip(name, "both", "[0, -1]")));
    let racers = chip("a", "alice", "[-1, -1]") + &chip("b", "bob", "[-1, -1]");
    let folder = Folder::new()
        .with("counters.toml", format!("friends = 'stack'\n[board]\nsize = '1x9'\n{counters}"))
        .with("race.toml", format!("enemies = 'stack'\n{racers}"));
    assert!(
        !without_smt(&folder, "counters.toml").says("(ya + yb + yc) % 2").ok().contains("let ")
    );
    let race = without_smt(&folder, "race.toml").ok();
    assert!(claims(&race)[0].contains("min(xa, ya)") && !race.contains("let "), "{race}");
}

#[test]
#[ignore = "needs z3"]
fn a_proof_that_needs_a_stronger_rule_prints_that_as_its_lemma() {
    let folder = subtraction(&[1, 2]);
    let rule =
        folder.run("discover heap.toml --where 'yc >= 40'").says("# Proved").says("\nlemma\n").ok();
    assert_eq!(unclaimed(&folder, &rule, "heap.toml --turn alice --board 1x1000"), 40);
    folder.run("prove heap.toml --rule found.rule").says("the rule's lemma").ok();
    // A false lemma is of no help, to a true rule or to one that agrees with it.
    for claim in ["Bob if yc == 3 * 10**12", "Alice if yc == 3 * 10**12"] {
        folder.write("lemma.rule", format!("{claim}\nlemma\nAlice if yc > 0\nBob"));
        folder.run("prove heap.toml --rule lemma.rule --timeout 5").exits(3);
    }
    folder.write("lemma.rule", "Bob\nlemma\nBob\nlemma\nBob");
    folder.run("prove heap.toml --rule lemma.rule").refuses("at most one `lemma`");
}

#[test]
fn no_time_or_no_position_is_undecided_and_prints_no_rule() {
    let folder = Folder::new();
    assert_eq!(folder.run("discover --timeout 0.000001").exits(3).says("--timeout").stdout, "");
    assert_eq!(folder.run("discover --where 'xa > h'").exits(3).says("no position").stdout, "");
}

#[test]
fn the_boards_checked_reach_past_the_numbers_in_the_file() {
    let far_move = subtraction(&[1])
        .read("heap.toml")
        .replace("}]", "}, { by = [[0, -101]], reach = 200, only = 'n == 200' }]");
    let far_end = subtraction(&[1]).read("heap.toml")
        + "\n[[end]]\nwhen = 'xc == 90 * 1000'\nwinner = 'draw'";
    for (game, boards) in [(&far_move, "--board 1x100000"), (&far_end, "--board 100000x3")] {
        let folder = Folder::new().with("game.toml", game);
        let ran = without_smt(&folder, "game.toml");
        // Parity fits every small board. Whatever is printed instead must be true further out.
        let verify = |rule: &str| {
            folder.run(&format!("verify game.toml --rule {rule} --turn alice {boards}"))
        };
        verify("'Alice if yc % 2 == 1; Bob'").exits(1);
        // Steps that follow the long move as far as the tables go are no rule.
        assert!(game != &far_move || ran.code == Some(3), "{ran}");
        folder.write("found.rule", &ran.stdout);
        let checked = verify("found.rule");
        assert_eq!(
            checked.code,
            Some(if ran.stdout.is_empty() { 3 } else { 0 }),
            "{ran}\n{checked}"
        );
    }
}

#[test]
fn a_rule_that_cannot_be_checked_that_far_is_unconfirmed() {
    let folder = subtraction(&[1]);
    let end = "[[end]]\nwhen = 'xc * yc >= 300000 * 900000'\nwinner = 'draw'";
    folder.write("heap.toml", format!("{}\n{end}", folder.read("heap.toml")));
    without_smt(&folder, "heap.toml --out heap.rule").exits(3).says("# Unconfirmed: ");
    assert_eq!(folder.list("."), ["heap.toml"]);
}

#[test]
fn the_timeout_bounds_the_whole_run() {
    let game = "[params]\nk = 100000\n[board]\norigin = 0\n\
        [[chip]]\nname = 'c'\nowner = 'both'\nmoves = [{ by = [[0, -1]], reach = 'k' }]";
    let folder = Folder::new().with("take.toml", game);
    for more in ["", "--set k=1..256 --where 'k * h * w < 0'"] {
        let start = Instant::now();
        folder.run(&format!("discover take.toml --timeout 2 {more}")).exits(3);
        assert!(start.elapsed() < Duration::from_secs(15), "{more}: {:?}", start.elapsed());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_search_keeps_to_the_memory_allowed() {
    use wait4::Wait4;
    let folder = pawns("draw", "[[1, -1], [1, 0], [2, 1], [2, 2]]", "[[-2, -2], [-2, 1]]");
    let mut command =
        folder.command("discover pawns.toml --max-memory 80M --threads 2 --timeout 20");
    command.env("PATH", "").stdout(Stdio::null()).stderr(Stdio::null());
    let used = command.spawn().unwrap().wait4().unwrap();
    assert!(matches!(used.status.code(), Some(0 | 3)));
    assert!(used.rusage.maxrss < 80 << 20, "{} bytes", used.rusage.maxrss);
    folder.run("discover pawns.toml --max-memory 1M").exits(3).says("more --max-memory");
}

#[test]
fn only_a_rule_that_it_wrote_and_nobody_edited_is_replaced() {
    let folder = subtraction(&[1, 2]).with("heap.rule", "Alice # my guess\n");
    // With no time, the search would end in exit 3, so this refusal comes before it.
    folder.run("discover heap.toml --out heap.rule --timeout 0.000001").refuses("--force");
    assert_eq!(folder.read("heap.rule"), "Alice # my guess\n");
    without_smt(&folder, "heap.toml --out heap.rule --force").ok();
    folder.run("verify heap.toml --board 1x99").exits(0);
    without_smt(&folder, "heap.toml --out heap.rule --turn both").ok();
    let written = folder.read("heap.rule");
    assert!(written.contains("turn both\n"), "{written}");
    folder.write("heap.rule", written.replace('\n', " \r\n"));
    without_smt(&folder, "heap.toml --out heap.rule").ok();
    for edited in
        [format!("# Mine\n{written}"), format!("{written}Draw\n"), written.replace("% 3", "% 4")]
    {
        folder.write("heap.rule", &edited);
        without_smt(&folder, "heap.toml --out heap.rule").refuses("--force");
        assert_eq!(folder.read("heap.rule"), edited);
    }
}

#[test]
fn a_title_is_printed_without_its_control_characters() {
    let folder = subtraction(&[1, 2]);
    let title = r#"title = "Red\u001b[31m\u0007\nDraw""#;
    folder.write("heap.toml", format!("{title}\n{}", folder.read("heap.toml")));
    let rule = without_smt(&folder, "heap.toml").ok();
    assert!(rule.starts_with("# Red [31m Draw, Alice to move.\n"), "{rule:?}");
}

#[test]
fn bad_input_is_refused() {
    let folder = Folder::new();
    folder.run("discover --where 'outcome == Draw'").refuses("`discover` is to find that");
    folder.run("discover --where 'w / (xa - 1) > 0'").refuses("division by zero");
    folder.run("discover one-two-k --set k=1..300").refuses("at most 256");
    folder.run("discover --grundy").refuses("has no Grundy values");
    folder.run("discover kayles --depth").refuses("has no depth");
    folder.run("discover --board 8").refuses("--where");
    folder.run("discover --smt-solver no-such-z3").refuses("no-such-z3");
}

#[test]
#[ignore = "needs z3"]
fn found_rules_are_proved() {
    let folder = Folder::new();
    for game in ["eat-the-chip-stuck-loses", "king-duel"] {
        let rule = folder
            .run(&format!("discover {game} --timeout 600"))
            .says("# Proved for every board size.")
            .ok();
        assert_eq!(unclaimed(&folder, &rule, &format!("{game} --turn alice {LARGE}")), 0);
    }
}

#[test]
#[ignore = "needs z3"]
fn the_prover_shows_what_the_tables_do_not_reach() {
    let folder = subtraction(&[1]);
    let plain = folder.read("heap.toml");
    let drawn_when = |when: &str| {
        folder.write("heap.toml", format!("{plain}\n[[end]]\nwhen = '{when}'\nwinner = 'draw'"));
        folder.run("discover heap.toml --timeout 600")
    };
    // No number in the file points to a width of 119.
    let mended =
        drawn_when("w % 7 == 0 and w / 7 == 17").says("# Proved for every board size.").ok();
    let boards = "heap.toml --turn alice --board 1..3x117..121 --board 600x119 --board 600";
    assert_eq!(unclaimed(&folder, &mended, boards), 0);
    // No table reaches this far, and the rule that fits them all is false.
    let ran = drawn_when("xc >= 300000 and yc >= 900000").exits(3).says("no rule was found");
    assert!(!ran.stdout.contains("Proved"), "{ran}");
    // Lemmas are optional. With the truth about the far corner after them, they must all be true.
    let truth = "Draw if xc >= 300000 and yc >= 900000\nBob if yc % 2 == 0\nAlice otherwise";
    folder.write("lemmas.rule", format!("{}{truth}", ran.stdout));
    folder.run("prove heap.toml --rule lemmas.rule --timeout 600").exits(0);
}

#[test]
#[ignore = "needs z3"]
fn narrow_boards_get_lines_of_their_own_and_those_that_walls_fill_leave_no_gap() {
    let folder = pawns("draw", "[[1, -1], [1, 0], [2, 1], [2, 2]]", "[[-2, -2], [-2, 1]]");
    let walls = "[board]\nwalls = 'y == 1 or y == w'";
    folder.write("pawns.toml", format!("{}{walls}", folder.read("pawns.toml")));
    let ran =
        folder.run("discover pawns.toml --timeout 900").says("# Proved for every board size.");
    let rule = ran.says(" with w == 6\n").says("# Everything else\n").ok();
    let boards = "--board 120x1..12 --board 70x30";
    assert_eq!(unclaimed(&folder, &rule, &format!("pawns.toml --turn alice {boards}")), 0);
    folder.run("prove pawns.toml --rule found.rule --timeout 900").exits(0);
}
