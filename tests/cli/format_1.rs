//! Files as users stored them in format 1, which every later version must go on reading.
//! Those under `tests/format-1` never change.

use crate::support::Folder;

const HOLDS: i32 = 0;
const UNDECIDED: i32 = 3;

fn stored() -> Folder {
    let folder = Folder::new();
    folder.shell("cp -R \"$REPO/tests/format-1/.\" .").exits(0);
    folder
}

#[test]
fn a_stored_game_gives_its_stored_table() {
    let folder = stored();
    assert_eq!(folder.run("tabulate patrol.toml").ok(), folder.read("patrol.csv"));
    folder.run("verify patrol.toml --table patrol.csv --solver").exits(0);
}

#[test]
fn a_stored_rule_holds_on_its_stored_table() {
    let report = stored().run("verify patrol.toml --table patrol.csv --json").exits(0).json();
    assert!(report["lines"].as_array().unwrap().iter().all(|line| line["claims"] != 0));
}

#[test]
fn a_stored_sweep_is_resumed() {
    let job = "tabulate patrol.toml --board 1x2..3 --turn bob --where 'depth != 0' --out sweep/";
    stored().run(job).exits(0).says("wrote 1 file in sweep/; 1 already there");
}

/// The game of each folder under `bundled/`, a sweep with one more board, and the files it finds.
const BUNDLED_SWEEPS: [(&str, &str, &str); 3] = [
    ("circle", "--board 4 --set d=2..4 --set k=1", "2 already there"),
    ("eat-the-chip", "--board 2x1..3", "2 already there"),
    ("cat-and-mouse", "--map bundled/map.txt --set cat_jump=1..2", "1 already there"),
];

#[test]
fn a_stored_sweep_of_a_bundled_game_is_resumed() {
    for (game, options, kept) in BUNDLED_SWEEPS {
        let job = format!("tabulate {game} {options} --out bundled/{game}/");
        stored().run(&job).exits(0).says("wrote 1 file").says(kept);
    }
}

#[test]
fn only_keys_that_change_a_table_make_a_stored_sweep_foreign() {
    for (game, options, kept) in BUNDLED_SWEEPS {
        let folder = stored();
        let file = format!("{game}.toml");
        let job = format!("tabulate {file} {options} --out bundled/{game}/");
        let text = folder.run(&format!("games {game}")).ok();
        let mut keys: toml::Table = text.parse().unwrap();
        keys.insert("format".into(), 1.into());
        keys.insert("title".into(), "Another title".into());
        keys.remove("figure");
        let board = keys.entry("board").or_insert(toml::Table::new().into());
        board.as_table_mut().unwrap().insert("size".into(), "5x7".into());
        folder.write(&file, format!("# A new comment.\n{keys}\n[[figure]]\nname = 'new'\n"));
        folder.run(&job).exits(0).says("wrote 1 file").says(kept);

        keys.insert("stuck".into(), "win".into());
        folder.write(&file, keys.to_string());
        folder.run(&job).refuses("another game file");
    }
}

#[test]
fn a_stored_report_is_brought_up_to_date() {
    let folder = stored();
    let job = "PATH= \"$(command -v chiplab)\" report one-two-k.toml --board 1x4 --rule Alice --out report";
    let game = folder.run("games one-two-k").ok();
    folder.write("one-two-k.toml", game.split("[[figure]]").next().unwrap().replace("-2", "-3"));
    folder.shell(job).exits(1);
    assert_eq!(
        folder.list("report/reports/one-two-k"),
        ["README.md", "outcome.png", "proof.txt", "verdict.txt"]
    );
    assert!(folder.read("report/reports/one-two-k/verdict.txt").starts_with("Refuted"));
}

/// The files for games of integers, endgames and contests.
fn stored_integers() -> Folder {
    let folder = Folder::new();
    folder.shell("cp -R \"$REPO/tests/format-1/integers/.\" .").exits(0);
    folder
}

#[test]
fn stored_games_of_every_kind_give_and_read_their_stored_tables() {
    let folder = stored_integers();
    for (job, table, verdict) in [
        ("stock.toml --set S=@sets.json --horizon 3", "stock.csv", UNDECIDED),
        ("coins.toml", "coins.csv", HOLDS),
        ("split.toml --upto 5", "split.csv", HOLDS),
        ("pawns.toml", "pawns.csv", HOLDS),
        ("cop-win --set G=@graphs.g6 --where start", "graphs.csv", HOLDS),
    ] {
        assert_eq!(folder.run(&format!("tabulate {job}")).ok(), folder.read(table));
        let check = folder.run(&format!("verify {job} --table {table} --solver --json"));
        let report = check.exits(verdict).json();
        let rows = report["checked"].as_u64().unwrap() + report["unknown"].as_u64().unwrap();
        assert_eq!(rows as usize, folder.read(table).lines().count() - 1, "{table}");
    }
}

#[test]
fn stored_rules_with_scores_grundy_values_and_lemmas_hold() {
    let folder = stored_integers();
    folder.run("verify coins.toml --table coins.csv").exits(HOLDS).says("scores");
    folder.run("verify split.toml --table split.csv").exits(HOLDS).says("Grundy values");
    folder.run("verify split.toml --table split.csv --rule lemma.rule").exits(HOLDS);
}

#[test]
fn a_stored_sweep_of_windows_and_lists_is_resumed() {
    let job = "tabulate stock.toml --set S=@sets.json --set m=1..2 --upto heap=2 --horizon 5";
    let resumed = stored_integers().run(&format!("{job} --out sweep/"));
    resumed.exits(0).says("wrote 2 files in sweep/; 2 already there");
}

#[test]
fn a_stored_contest_answers_its_stored_tests() {
    let folder = stored_integers();
    let answers = folder.feed("solve coins.toml --contest", folder.read("judge/02.in")).ok();
    assert_eq!(answers, folder.read("judge/02.ans"));
}

#[test]
fn stored_checksums_still_tell_what_may_be_replaced() {
    for (job, file) in [
        ("gen coins.toml --no-rule --files 2 --max-cases 3 --out judge/", "judge/01.in"),
        ("discover split.toml --out split.rule", "split.rule"),
        ("report coins.toml --set a=[1,1] --out report", "report/reports/coins/verdict.txt"),
    ] {
        let unedited = stored_integers();
        let before = unedited.read(file);
        unedited.run(job).exits(0);
        assert_ne!(unedited.read(file), before);

        stored_integers().with(file, format!("7 {before}")).run(job).refuses(file);
    }
}
