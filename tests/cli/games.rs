//! The catalogue, and mistakes in game files and maps.

use crate::support::{Folder, chiplab, repo};

const CHIPS: &str = "[[chip]]\nname = 'a'\nowner = 'alice'\nmoves = [{ by = 'king' }]\n\
    [[chip]]\nname = 'b'\nowner = 'bob'\nmoves = [{ by = 'king' }]\n";

#[test]
fn every_game_is_listed_and_printed_and_opens_with_its_rules() {
    let listing = chiplab("games").ok();
    assert_eq!(listing.lines().count(), 17);
    for name in listing.lines().map(|line| line.split(' ').next().unwrap()) {
        let text = chiplab(&format!("games {name}")).ok();
        assert_eq!(
            text,
            std::fs::read_to_string(repo(&format!("data/games/{name}.toml"))).unwrap()
        );
        assert!(text.starts_with("# "), "{name}");
    }
}

#[test]
fn every_bundled_rule_holds_over_a_sweep() {
    let listing = chiplab("games").ok();
    let with_rules = listing
        .lines()
        .map(|line| Vec::from_iter(line.split_whitespace()))
        .filter(|words| words[1] == "rule");
    let names: Vec<&str> = with_rules.map(|words| words[0]).collect();
    assert!(names.len() >= 4);
    for name in names {
        let sweep = match name {
            "circle" => "--board 1..9x1..9 --board 30 --set d=0..20 --set k=1..4",
            "one-two-k" => "--board 1..2x1..40 --board 1x500 --set k=1..15",
            "three-coins" => "--board 1x1..20 --board 2..3x1..6",
            "wythoff" | "nim" | "corner-knight" => "--board 1..21x1..21 --board 300",
            _ => "--board 1..11x1..11 --board 19x16",
        };
        chiplab(&format!("verify {name} {sweep}")).exits(0);
    }
}

#[test]
fn a_mistake_is_shown_at_its_line_with_the_likely_fix() {
    for (text, line, fix) in [
        (format!("stuk = 'draw'\n{CHIPS}"), 1, "did you mean `stuck`?"),
        (format!("stuck = 'loose'\n{CHIPS}"), 1, "did you mean `lose`?"),
        (format!("format = 2\nnew_key = 1\n{CHIPS}"), 1, "format"),
        (CHIPS.replace("'b'", "'a'"), 6, "name"),
        (format!("[params]\nxa = 1\n{CHIPS}"), 2, "xa"),
        (format!("[params]\nclaimed = 1\n{CHIPS}"), 2, "claimed"),
        (format!("together = ['alice']\n{CHIPS}"), 1, "stack"),
        (CHIPS.replace("'king' }]\n[[", "'kign' }]\n[["), 4, "did you mean `king`?"),
        (format!("{CHIPS}[[end]]\nwhen = 'xa == hh'\nwinner = 'bob'"), 10, "did you mean `h`?"),
        (CHIPS.replace("[[chip]]", "[chip]"), 5, "[[chip]]"),
        (format!("{CHIPS}[board\n"), 9, ""),
    ] {
        let ran = Folder::new().with("g.toml", text).run("tabulate g.toml");
        ran.refuses(&format!("g.toml:{line}:")).says(fix);
    }
    let lonely = Folder::new().with("g.toml", CHIPS.replace("'bob'", "'alice'"));
    lonely.run("tabulate g.toml").refuses("Bob has no chip").says("g.toml:");
    Folder::new()
        .with("map", "...\n..\n")
        .run("tabulate --map map")
        .refuses("map:2:")
        .says("equally long");
}

#[test]
fn files_saved_on_windows_just_work() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let (rule, map) = (
        "# Kings.\nlet near = (abs(xa - xb) <= 1\n and abs(ya - yb) <= 1)\nAlice if near\n",
        "..#\n...\n",
    );
    let run = |saved: &dyn Fn(&str) -> String| {
        let folder = Folder::new()
            .with("g.toml", saved(CHIPS))
            .with("g.rule", saved(rule))
            .with("map", saved(map));
        folder.run("tabulate g.toml --map map").ok() + &folder.run("verify g.toml --map map").ok()
    };
    assert_eq!(run(&windows), run(&str::to_owned));
    assert_eq!(run(&|text| format!("{text} \n\n").replace('\n', "\r")), run(&str::to_owned));
}

#[test]
fn a_board_of_walls_gives_an_empty_table() {
    let table = Folder::new().with("map", "##\n##\n").run("tabulate nim --map map").ok();
    assert_eq!(table, "h,w,turn,xc,yc,outcome,depth\n");
}

#[test]
fn cycles_rule_out_grundy_values() {
    let rook = "[[chip]]\nname = 'c'\nowner = 'both'\nmoves = [{ by = 'orthogonal' }]";
    Folder::new().with("g.toml", rook).run("tabulate g.toml --grundy").refuses("no Grundy values");
}
