//! Files as users stored them in format 1, which every later version must go on reading.
//! Those under `tests/format-1` never change.

use crate::support::Folder;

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
