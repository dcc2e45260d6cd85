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
