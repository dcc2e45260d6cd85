//! chiplab against a textbook solver in C++, and against its own graph engines.

use std::process::{Command, Stdio};

use crate::{chiplab, race, run};

const TEXTBOOK: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/textbook");
const SIDEWAYS: &str = "benches/games/sideways.toml";

/// By turn, then by outcome.
type Counts = [[u64; 3]; 2];

fn textbook(line: &str) -> Command {
    let mut command: Command = Command::new(TEXTBOOK);
    command.args(line.split(' ')).stdout(Stdio::piped());
    command
}

/// The counts in the textbook's output, in a summary, or in a check of Alice's turn.
fn counts(output: &str) -> Counts {
    if let Ok(report) = serde_json::from_str::<serde_json::Value>(output) {
        let agreeing = |outcome: &str| report["claimed_against_actual"][outcome][outcome].as_u64();
        return [["Alice", "Bob", "Draw"].map(|it| agreeing(it).expect("a count")), [0; 3]];
    }
    let mut rows = output.lines().filter(|row| row.contains("Alice") || row.contains("Bob"));
    [(); 2].map(|()| {
        let words = rows.next().expect("a row for each turn").split([' ', ',']);
        let after_turn = words.skip_while(|word| !["Alice", "Bob"].contains(word));
        let mut numbers = after_turn.filter_map(|word| word.parse().ok());
        [(); 3].map(|()| numbers.next().expect("a count for each outcome"))
    })
}

/// Rows and columns are exchanged in the sideways game, which leaves the counts as they are.
fn counts_in_table(table: &str) -> Counts {
    let mut counts: Counts = Counts::default();
    for row in table.lines().skip(1) {
        let fields: Vec<&str> = row.split(',').collect();
        let index = |word: &str| ["Alice", "Bob", "Draw"].iter().position(|&it| it == word);
        counts[index(fields[2]).expect("a turn")][index(fields[7]).expect("an outcome")] += 1;
    }
    counts
}

pub fn against_textbook() {
    let source: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/textbook.cpp");
    run(Command::new("c++").args(["-std=c++17", "-O3", "-march=native", "-o", TEXTBOOK, source]));
    let table: String = run(&mut textbook("eat-the-chip 48 48 csv")).stdout;
    assert!(run(&mut chiplab("tabulate --board 48")).stdout == table, "the tables differ");
    let sideways: String = run(&mut chiplab(&format!("tabulate {SIDEWAYS} --board 48"))).stdout;
    assert_eq!(counts_in_table(&sideways), counts_in_table(&table));
    drop((table, sideways));

    println!("| work | textbook, s | chiplab, s | ratio |\n|---|--:|--:|--:|");
    let both_ways = |command: &str, options: &str| {
        ["", &format!(" {SIDEWAYS}")].map(|game| format!("{command}{game} {options}"))
    };
    let on_128 = [
        both_ways("tabulate", "--board 128 --summary --no-depth"),
        both_ways("tabulate", "--board 128 --summary"),
        both_ways("verify", "--board 128 --turn alice --json"),
    ];
    compare("eat-the-chip 128 128", on_128.as_flattened());
    compare("long-step-chase 64 64", &["tabulate long-step-chase --board 64 --summary".into()]);
    compare("eat-the-chip 48 48 csv", &both_ways("tabulate", "--board 48"));
}

/// Each job is chiplab's arguments.
fn compare(baseline: &str, jobs: &[String]) {
    let ours = jobs.iter().map(|line| chiplab(line));
    let mut commands: Vec<Command> = [textbook(baseline)].into_iter().chain(ours).collect();
    let writes_table: bool = baseline.ends_with("csv");
    for command in commands.iter_mut().filter(|_| writes_table) {
        command.stdout(Stdio::null());
    }
    let runs = race(&mut commands);
    for (line, ours) in jobs.iter().zip(&runs[1..]) {
        if !writes_table {
            let turns: usize = if line.starts_with("verify") { 1 } else { 2 };
            assert_eq!(counts(&ours.stdout)[..turns], counts(&runs[0].stdout)[..turns], "{line}");
        }
        let (theirs, ours) = (runs[0].wall_seconds, ours.wall_seconds);
        let ratio: f64 = theirs / ours;
        println!("| `{line}` | {theirs:.2} | {ours:.3} | {ratio:.0}x |");
    }
}

/// `--plain` is slow, so it runs once.
pub fn against_plain_solver() {
    println!("| work | `--plain`, s | slabs, s | ratio |\n|---|--:|--:|--:|");
    for job in [
        "two-cops --board 10",
        "river-pawn --board 10",
        "benches/games/two-queens.toml --board 20",
        "wythoff --board 500",
    ] {
        let line: String = format!("tabulate {job} --summary");
        let plain = run(&mut chiplab(&format!("{line} --plain")));
        let slabs = race(&mut [chiplab(&line)]).remove(0);
        assert_eq!(slabs.stdout, plain.stdout, "{line}");
        let ratio: f64 = plain.wall_seconds / slabs.wall_seconds;
        println!(
            "| `{line}` | {:.1} | {:.3} | {ratio:.0}x |",
            plain.wall_seconds, slabs.wall_seconds
        );
    }
}

/// The last case in the sample of Codeforces 1451D, with no rule.
pub fn largest_published_answer() {
    let mut command: Command = chiplab("solve circle --no-rule --position");
    let solved = run(command.arg("15442 15442 15441 33 0 0"));
    assert_eq!(solved.stdout, "Alice\n");
    let megabytes: u64 = solved.peak_bytes / 1_000_000;
    println!("The circle of radius 15441: {:.1} s, {megabytes} MB", solved.wall_seconds);
}
