//! `chiplab report`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::plot::Picture;
use crate::support::{Folder, Ran, chiplab, finish, names_in, repo};

const GAME: &str = r#"# Take <one> *or* two.
title = "Take [1] & 2"
[board]
size = "1x9"
origin = 0
[[chip]]
name = "c"
owner = "both"
moves = [{ by = [[0, -1], [0, -2]] }]
"#;
const RULE: &str = "Bob if yc % 3 == 0\nAlice otherwise\n";

/// Every file under `folder`, by its path from there.
fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut files, mut pending) = (BTreeMap::new(), vec![PathBuf::new()]);
    while let Some(path) = pending.pop() {
        let full = folder.join(&path);
        if full.is_dir() {
            pending.extend(names_in(&full).iter().map(|name| path.join(name)));
        } else {
            files.insert(path, std::fs::read(full).unwrap());
        }
    }
    files
}

fn without_smt_solver(folder: &Folder, line: &str) -> Ran {
    finish(folder.command(line).env("PATH", ""), b"")
}

#[test]
#[ignore = "needs z3"]
fn the_committed_gallery_and_tables_are_current() {
    let folder = Folder::new();
    folder.run("report --all --timeout 840").ok();
    let remedy = "run `cargo run --release -- report --all`";
    for part in ["reports", "data/tables"] {
        let roots = [folder.path(part), PathBuf::from(repo(part))];
        let [fresh, committed] = roots.each_ref().map(|root| files(root));
        assert_eq!(Vec::from_iter(fresh.keys()), Vec::from_iter(committed.keys()), "{remedy}");
        for (name, _) in fresh.iter().filter(|(name, bytes)| committed[*name] != **bytes) {
            // Compression may differ between processors.
            let is_same_picture = name.extension().is_some_and(|ending| ending == "png")
                && Picture::read(&roots[0].join(name)) == Picture::read(&roots[1].join(name));
            assert!(is_same_picture, "{part}/{} is stale; {remedy}", name.display());
        }
        assert!(committed.values().map(Vec::len).sum::<usize>() < 3_000_000);
    }
}

#[test]
fn it_needs_no_smt_solver_and_a_rerun_changes_no_byte() {
    let folder = Folder::new();
    let ran = without_smt_solver(&folder, "report").says("Holds:").says("Proved:");
    let (told, first) = (ran.ok(), files(&folder.path("")));
    assert!(first.keys().all(|name| told.contains(&format!("wrote {}\n", name.display()))));
    assert!(folder.read("reports/eat-the-chip/proof.txt").contains("finite automata"));
    assert_eq!(folder.read("data/tables/eat-the-chip-8x8.csv"), chiplab("tabulate --plain").ok());
    without_smt_solver(&folder, "report --threads 1").ok();
    assert!(files(&folder.path("")) == first);
}

#[test]
fn a_verdict_outlasts_a_run_that_gets_less_far_but_is_not_shown_for_another_rule() {
    let folder = Folder::new().with("take.toml", GAME).with("take.rule", RULE);
    let hurried = || folder.run("report take.toml --timeout 0.000001");
    folder.run("report take.toml").says("Proved:").ok();
    let first = files(&folder.path(""));
    hurried().says("from an earlier run").ok();
    assert!(files(&folder.path("")) == first);

    folder.write("take.rule", "Bob if yc % 3 == 0 or yc == 100\n");
    assert!(!hurried().ok().contains("Proved"));
    assert!(!folder.read("reports/take/README.md").contains("Proved"));
    folder.run("report take.toml").says("Holds:").says("Refuted:").exits(1);
    hurried().says("from an earlier run").exits(1);
}

#[test]
fn a_discovered_rule_is_checked_and_proved_by_the_commands_on_the_page() {
    let game = "[state]\nn = '0..'\n[[move]]\nfor = 'k in 1..min(n, 4)'\nset = 'n -= k'";
    let folder = Folder::new().with("take.toml", game);
    without_smt_solver(&folder, "report take.toml --discover").says("Holds:").says("Proved:").ok();
    let page = folder.read("reports/take/README.md");
    assert!(page.contains("\nBob if n % 5 == 0\n"), "{page}");
    let mut commands = page.split("```sh\n").filter_map(|block| block.split("```").next());
    let prove = commands.find_map(|command| command.strip_prefix("chiplab prove")).unwrap();
    folder.shell(&format!("chiplab prove{prove}")).says("Proved:").ok();
}

#[test]
#[ignore = "needs z3"]
fn no_verdict_is_left_that_the_page_does_not_cite() {
    let folder =
        Folder::new().with("take.toml", GAME).with("take.rule", RULE).with("map", "#...\n");
    folder.run("report take.toml").says("Proved:").ok();
    folder.run("report take.toml --map map").says("Refuted:").exits(1);
    assert_eq!(folder.list("reports/take"), ["README.md", "outcome.png", "verdict.txt"]);

    folder.run("report take.toml").says("Proved:").ok();
    std::fs::remove_file(folder.path("take.rule")).unwrap();
    folder.run("report take.toml").ok();
    assert_eq!(folder.list("reports/take"), ["README.md", "outcome.png"]);
}

#[test]
fn nothing_that_the_user_wrote_or_edited_is_replaced() {
    for name in [
        "reports/take/README.md",
        "reports/take/verdict.txt",
        "reports/take/outcome.png",
        "data/tables/take-1x9.csv",
    ] {
        let folder = Folder::new().with("take.toml", GAME).with("take.rule", RULE);
        let is_refused = || {
            let before = files(&folder.path(""));
            without_smt_solver(&folder, "report take.toml").says(name).refuses("move it away");
            assert!(files(&folder.path("")) == before, "{name}");
        };
        folder.shell(&format!("mkdir -p $(dirname {name}); echo mine > {name}")).ok();
        is_refused();
        std::fs::remove_file(folder.path(name)).unwrap();
        without_smt_solver(&folder, "report take.toml").ok();
        folder.shell(&format!("(echo mine; cat {name}) > new; mv new {name}")).ok();
        is_refused();
    }
    let folder = Folder::new();
    folder.shell("mkdir reports; echo '# Gallery' > reports/README.md").ok();
    folder.run("report --all").refuses("reports/README.md is not as");
    assert_eq!(folder.list("reports"), ["README.md"]);
}

#[test]
fn the_users_own_proof_is_not_taken_for_a_stale_one() {
    let folder = Folder::new().with("take.toml", GAME).with("take.rule", RULE);
    folder.shell("mkdir -p reports/take; echo 'By induction.' > reports/take/proof.txt").ok();
    without_smt_solver(&folder, "report take.toml").refuses("move it away");
    std::fs::remove_file(folder.path("take.rule")).unwrap();
    without_smt_solver(&folder, "report take.toml").ok();
    assert_eq!(folder.read("reports/take/proof.txt"), "By induction.\n");
}

#[test]
fn its_own_files_follow_the_game_and_each_table_has_its_own_name() {
    let folder = Folder::new().with("take.toml", GAME);
    let folder = folder.with("left", ".#.......\n").with("right", ".......#.\n");
    let variants = ["", "--map left", "--map right", "--board 2..3", "--board 2..4"];
    for game in [GAME.to_owned(), GAME.replace("-2", "-3")] {
        folder.write("take.toml", game);
        for options in variants {
            folder.run(&format!("report take.toml {options}")).ok();
        }
        assert_eq!(folder.list("data/tables").len(), variants.len());
        assert_eq!(folder.read("data/tables/take-1x9.csv"), folder.run("tabulate take.toml").ok());
        // As version control may do on Windows.
        let page = "reports/take/README.md";
        folder.write(page, folder.read(page).replace('\n', "\r\n"));
    }
}

#[test]
fn a_rule_that_claims_nothing_does_not_pass() {
    let folder = Folder::new().with("take.toml", GAME);
    without_smt_solver(&folder, "report take.toml --rule 'Bob if yc * yc > 10000 and yc % 3 == 0'")
        .exits(3);
}

#[test]
fn a_wrong_rule_is_reported_in_full() {
    let folder = Folder::new().with("take.toml", GAME);
    without_smt_solver(&folder, "report take.toml --rule Alice --out there")
        .says("Refuted:")
        .exits(1);
    assert_eq!(
        folder.list("there/reports/take"),
        ["README.md", "outcome.png", "proof.txt", "verdict.txt"]
    );
}

#[test]
fn a_game_with_no_rule_and_no_figure_gets_the_default_picture() {
    let folder = Folder::new().with("my game.toml", GAME);
    folder.run("report 'my game.toml'").says("no rule to judge").ok();
    assert_eq!(folder.list("reports/my game"), ["README.md", "outcome.png"]);
    let page = folder.read("reports/my game/README.md");
    assert!(page.starts_with("# Take \\[1\\] \\& 2\n\nTake \\<one\\> \\*or\\* two.\n"), "{page}");
    assert!(page.contains("(../../data/tables/my%20game-1x9.csv)"), "{page}");
}

#[test]
fn the_commands_on_a_page_write_its_files() {
    let figures = "[[figure]]\nname = 'a'\nrows = '-xc'\ntitle = \"it's `a`\"\n\
                   [[figure]]\nname = 'b'\nmap = 'map.txt'\nshow = 'errors'\nrule = 'guess.rule'\n";
    let folder = Folder::new();
    std::fs::create_dir(folder.path("games")).unwrap();
    folder.write("games/take.toml", format!("{GAME}{figures}"));
    folder.write("games/map.txt", "....#..\n");
    folder.write("games/guess.rule", RULE);
    folder.run("report games/take.toml --board 2x5").ok();
    let page = folder.read("reports/take/README.md");
    let commands: Vec<&str> = page.lines().filter(|line| line.starts_with("chiplab ")).collect();
    let compare = "cmp a.png reports/take/a.png; cmp b.png reports/take/b.png; cmp take-2x5.csv data/tables/take-2x5.csv";
    folder.shell(&format!("set -e\n{}\n{compare}", commands.join("\n"))).ok();
}

#[test]
fn a_bad_figure_is_refused_before_anything_is_written() {
    for (key, cause) in [
        ("show = 'colour'", "invalid value 'colour'"),
        ("rows = 'xz'", "xz"),
        ("origin = 'middle'", "possible values: top, bottom"),
        ("rows = ['xc', 'yc']", "cannot be used multiple times"),
    ] {
        let folder =
            Folder::new().with("take.toml", format!("{GAME}[[figure]]\nname = 'f'\n{key}\n"));
        folder.run("report take.toml").says("in the figure f.png").refuses(cause);
        assert_eq!(folder.list(""), ["take.toml"]);
    }
}

#[test]
fn a_large_table_is_summarised() {
    let folder =
        Folder::new().with("take.toml", GAME.replace("1x9", "1100x1100")).with("take.rule", RULE);
    without_smt_solver(&folder, "report take.toml").says("1,210,000 positions").ok();
    assert_eq!(folder.list("data/tables"), ["take-1100x1100-summary.csv"]);
}

const HEAP: &str = "[params]\nS = [1, 2]\n[state]\nn = '0..'\n\
                    [[move]]\nfor = 'k in S'\nif = 'k <= n'\nset = 'n -= k'\n";

#[test]
fn any_game_gets_a_small_table_and_a_picture_of_its_values() {
    let folder = Folder::new();
    for (options, table, picture) in [
        ("nim-heaps --set m=2", "nim-heaps-m2", "nim-heaps/outcome.png"),
        ("kayles --upto 80", "kayles", "kayles/grundy.png"),
        ("hexapawn", "hexapawn-3x3-summary", "hexapawn/outcome.png"),
    ] {
        without_smt_solver(&folder, &format!("report {options}")).ok();
        let name = folder.list("data/tables").into_iter().find(|it| it.starts_with(table)).unwrap();
        assert!(folder.read(&format!("data/tables/{name}")).len() < 100_000);
        Picture::read(&folder.path(&format!("reports/{picture}")));
    }
    let page = folder.read("reports/kayles/README.md");
    assert!(!page.contains("board"), "{page}");
}

#[test]
fn each_list_and_window_has_a_table_of_its_own() {
    let folder = Folder::new().with("heap.toml", HEAP);
    let variants = ["", "--upto 5", "--upto 5 --horizon 9", "--set 'S=[1,3]'"];
    for options in variants {
        folder.run(&format!("report heap.toml {options}")).ok();
    }
    assert_eq!(folder.list("data/tables").len(), variants.len());
}

#[test]
fn a_figure_has_the_window_the_look_and_a_caption() {
    let figure = "[[figure]]\nname = 'a'\nupto = 11\nhorizon = 30\nperiod = 3\nset = 'S=@s.json'\n\
                  font_size = 30\nrow-label = 'r'\ncolor = ['p=red', 'n=white']\ncaption = 'See *this*.'\n";
    let folder = Folder::new();
    std::fs::create_dir(folder.path("games")).unwrap();
    folder.write("games/heap.toml", format!("{HEAP}{figure}"));
    folder.write("games/s.json", "[1, 4]");
    folder.run("report games/heap.toml --upto 7").ok();
    let options = "--upto 11 --horizon 30 --period 3 --set 'S=[1,4]' --font-size 30 --row-label r \
                   --colour p=red --colour n=white";
    folder.run(&format!("plot games/heap.toml {options} --out a.png")).ok();
    assert!(
        Picture::read(&folder.path("a.png")) == Picture::read(&folder.path("reports/heap/a.png"))
    );
    let page = folder.read("reports/heap/README.md");
    assert!(
        page.contains("(a.png)\n\nSee \\*this\\*.\n") && page.contains("--horizon 30"),
        "{page}"
    );
}
