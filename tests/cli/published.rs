//! The answers under `tests/published`, a file for each game. A line is
//! `POSITION [on MAP ROWS | with Bob to move] -> OUTCOME [DEPTH]`.

use std::collections::HashMap;

use crate::support::{Folder, chiplab, names_in, repo};

fn lines_of(file: &str) -> Vec<String> {
    let text = std::fs::read_to_string(repo(&format!("tests/published/{file}"))).unwrap();
    assert!(text.starts_with("# Source: "), "{file} names no source");
    text.lines().skip(1).map(String::from).collect()
}

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().skip(1).map(|row| row.split(',').collect())
}

#[test]
fn every_published_answer_comes_out_of_both_solvers_and_the_rule() {
    let files = names_in(repo("tests/published").as_ref());
    let games: Vec<&str> = files.iter().filter_map(|file| file.strip_suffix(".txt")).collect();
    assert_eq!(games.len(), 11);
    for game in games {
        for line in lines_of(&format!("{game}.txt")) {
            let (question, answer) = line.split_once(" -> ").unwrap();
            let (folder, mut options) = (Folder::new(), String::new());
            let position = if let Some((position, map)) = question.split_once(" on ") {
                folder.write("map", map.replace(' ', "\n"));
                options += " --map map";
                position
            } else if let Some(position) = question.strip_suffix(" with Bob to move") {
                options += " --turn bob";
                position
            } else {
                question
            };
            options += if answer.contains(' ') { " --depth" } else { "" };
            for how in ["", "--no-rule", "--no-rule --plain"] {
                let ran =
                    folder.run(&format!("solve {game} --position '{position}'{options} {how}"));
                assert_eq!(ran.ok().trim_end(), answer, "{game}: {line} {how}");
            }
        }
    }
}

#[test]
fn wythoffs_game_has_the_published_lost_cells_and_grundy_values() {
    let lost = chiplab("tabulate wythoff --board 19 --turn alice --where 'outcome == Bob'").ok();
    let lost: Vec<_> =
        rows(&lost).map(|row| format!("19 19 {} {} -> Bob", row[3], row[4])).collect();
    assert_eq!(lost, lines_of("wythoff.txt"));

    let table = chiplab("tabulate wythoff --board 7 --turn alice --no-depth --grundy").ok();
    let values: HashMap<_, _> =
        rows(&table).map(|row| (format!("{} {}", row[3], row[4]), row[6])).collect();
    for (sum, expected) in lines_of("wythoff.grundy").iter().enumerate() {
        let diagonal: Vec<&str> = (0..=sum).map(|x| values[&format!("{x} {}", sum - x)]).collect();
        assert_eq!(&diagonal.join(" "), expected);
    }
}

/// Mehrabian, "The capture time of grids", arXiv 1008.4424.
#[test]
fn two_cops_need_the_published_time() {
    for (h, w) in (2..=6).flat_map(|h| (2..=6).map(move |w| (h, w))) {
        let table = chiplab(&format!("tabulate two-cops --board {h}x{w} --turn alice")).ok();
        let mut longest_by_placement = HashMap::new();
        for row in rows(&table) {
            let longest = longest_by_placement.entry(row[3..7].join(" ")).or_insert(0);
            *longest = row[10].parse::<i32>().unwrap().max(*longest);
        }
        let moves = (h + w) / 2 - 1;
        assert_eq!(longest_by_placement.into_values().min(), Some(2 * moves - 1), "{h}x{w}");
    }
}

/// The solution of Codeforces 2152B, counted in Bob's moves.
#[test]
fn the_krug_lasts_as_long_as_the_published_formula_says() {
    let rule = "let rows = xa == xb ? 0 : xa < xb ? xb : h - 1 - xb
        let columns = ya == yb ? 0 : ya < yb ? yb : w - 1 - yb
        Bob in 2 * max(rows, columns)";
    chiplab(&format!("verify krug --board 1..9 --turn alice --rule '{rule}'")).exits(0);
}
