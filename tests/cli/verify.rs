use serde_json::json;

use crate::support::{Folder, chiplab};

const CONJECTURES: &str = "$REPO/data/conjectures";

#[test]
fn a_pass_says_what_was_checked_and_claims_no_proof() {
    let report = chiplab("verify").exits(0).says("80,640 positions").says("64 boards (1..8x1..8)");
    let report = report.says("outcomes and depths with either side to move").says("not a proof");
    assert!(!report.stdout.to_lowercase().contains("proved"));
    chiplab("verify --board 2..9 --turn bob --where 'xa < 3'")
        .exits(0)
        .says("the squares 2..9), where xa < 3")
        .says("Bob to move");
    chiplab("verify --board 1..3x1..3 --board 9x2").says("(1..3x1..3 and 9x2)");
}

#[test]
fn the_default_rule_holds_up_to_32x32() {
    let report = chiplab("verify --board 1..32x1..32 --json").exits(0).json();
    let positions: u64 =
        (1..=32).flat_map(|h| (1..=32).map(move |w| 2 * h * w * (h * w - 1))).sum();
    assert_eq!((&report["checked"], &report["unclaimed"]), (&json!(positions), &json!(0)));
}

#[test]
fn a_refutation_shows_the_smallest_counterexample_and_helps_to_repair() {
    let job = format!("verify --board 1..12x1..12 --rule {CONJECTURES}/no-walls.rule");
    let report = chiplab(&format!("{job} --json")).exits(1).json();
    assert_eq!(report["verdict"], "refuted");
    assert_eq!(
        ["checked", "unclaimed", "mismatches"].map(|key| &report[key]),
        [416_416, 416_416, 13_636]
    );
    let expected = json!({"h": 3, "w": 2, "turn": "Alice", "xa": 1, "ya": 1, "xb": 3, "yb": 2, "claimed": "Draw", "actual": "Bob", "line": 3});
    assert_eq!(report["counterexample"], expected);
    assert_eq!(report["lines"][0]["wrong"], 13_636);
    assert_eq!(report["claimed_against_actual"]["Draw"]["Draw"], 359_220);
    chiplab(&job)
        .exits(1)
        .says("3 2 1 1 3 2")
        .says("    1  a .\n    2  . .\n    3  . b\n")
        .says("by line 3: Draw if")
        .says("captures a")
        .says("speaks only of Alice's turn");
}

#[test]
fn the_smallest_is_first_by_area_then_height_then_table_order() {
    let rule = "turn both; Alice if h * w >= 6 and xa >= xb";
    let example =
        &chiplab(&format!("verify --board 1x7 --board 3x2 --board 2x3 --rule '{rule}' --json"))
            .json()["counterexample"];
    assert_eq!(["h", "w", "xa", "ya", "xb", "yb"].map(|key| &example[key]), [2, 3, 1, 1, 1, 2]);
    assert_eq!(example["turn"], "Alice");
}

#[test]
fn each_conjecture_gets_its_verdict() {
    let verdicts = [
        ("corner-knight-mod-4", "corner-knight", 1),
        ("nim-grundy", "nim", 0),
        ("no-walls", "eat-the-chip", 1),
        ("same-column-loose", "eat-the-chip", 1),
        ("same-column", "eat-the-chip", 0),
    ];
    assert_eq!(
        std::fs::read_dir(crate::support::repo("data/conjectures")).unwrap().count(),
        verdicts.len()
    );
    for (rule, game, code) in verdicts {
        chiplab(&format!("verify {game} --rule {CONJECTURES}/{rule}.rule")).exits(code);
    }
    chiplab(&format!(
        "verify corner-knight --board 15 --rule {CONJECTURES}/corner-knight-mod-4.rule"
    ))
    .exits(0);
}

#[test]
fn wrong_depths_and_grundy_values_refute() {
    let report =
        chiplab("verify --board 2x1 --rule 'Alice in 2 if xa == 1' --json").exits(1).json();
    assert_eq!(["claimed_depth", "actual_depth"].map(|key| &report["counterexample"][key]), [2, 1]);
    chiplab("verify nim --rule 'grundy abs(xc - yc)'").exits(1).says("Alice with Grundy value 3");
    chiplab("verify --rule 'grundy 1'").refuses("no Grundy values");
    // Where the winner cannot force an end, there is no depth to claim.
    chiplab("verify two-cops --board 1x3 --rule 'Alice in -1'").exits(1);
}

#[test]
fn idle_lines_and_unclaimed_positions_are_reported() {
    chiplab("verify --board 3 --rule 'Draw if xa > xb\nBob if xa > xb + 1'")
        .exits(0)
        .says("Line 2 never fired: Bob if xa > xb + 1")
        .says("Unclaimed: 45 positions")
        .says("The smallest is 3 3 1 1 1 2");
}

#[test]
fn nothing_checked_is_no_pass() {
    for options in [
        "--rule 'Alice if h > 99'",
        "--board 1",
        "--where 0",
        "--rule 'Draw' --turn bob",
        "--rule ''",
    ] {
        chiplab(&format!("verify {options}")).exits(3).says("nothing was checked");
        assert_eq!(
            chiplab(&format!("verify {options} --json")).exits(3).json()["verdict"],
            "undecided"
        );
    }
}

#[test]
fn every_mismatch_is_listed_in_table_order() {
    let folder = Folder::new();
    folder.run("verify --board 1..4x1..4 --rule 'Draw' --mismatches wrong.csv").exits(1);
    let won = chiplab(
        "tabulate --board 1..4x1..4 --turn alice --no-depth --where 'outcome != Draw' --plain",
    )
    .ok();
    let rows = won.lines().skip(1).map(|row| row.rsplit_once(',').unwrap());
    let expected: String =
        rows.map(|(position, actual)| format!("{position},Draw,{actual},1\n")).collect();
    assert_eq!(
        folder.read("wrong.csv"),
        format!("h,w,turn,xa,ya,xb,yb,claimed,actual,line\n{expected}")
    );
}

#[test]
fn a_rule_with_many_lines_is_counted_line_by_line() {
    let rule: String = (1..=60).map(|y| format!("Next if yc == {y}\n")).collect();
    let report = Folder::new()
        .with("r.rule", rule)
        .run("verify nim --board 1x61 --rule r.rule --json")
        .exits(0)
        .json();
    assert!(report["lines"].as_array().unwrap().iter().all(|line| line["claims"] == 1));
}

#[test]
fn a_broken_rule_is_shown_at_its_place() {
    chiplab("verify --rule 'Alice if xa < bx'").refuses("did you mean `xb`?").says("^^");
    chiplab("verify --rule 'Alice if turn == Alice'").refuses("turn both");
    chiplab("verify --rule 'Draw in 3'").refuses("a draw has no depth");
    chiplab("verify --rule 'Alice if 1 / (xa - 2)'")
        .refuses("division by zero")
        .says("at position");
    chiplab("verify --rule missing.rule").refuses("no rule file");
    chiplab("verify knightmare").refuses("no rule of its own");
}
