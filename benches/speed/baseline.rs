//! chiplab against a textbook solver in C++, and against its own plain solver.

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use crate::{chiplab, race, run, verdict};

const TEXTBOOK: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/textbook");
const SIDEWAYS: &str = "benches/games/sideways.toml";
const PLAIN_PATIENCE: Duration = Duration::from_secs(180);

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

    println!("| work | textbook, s | chiplab, s | ratio | target |\n|---|--:|--:|--:|--:|");
    let both_ways = |command: &str, options: &str, target: f64| {
        ["", &format!(" {SIDEWAYS}")].map(|game| (format!("{command}{game} {options}"), target))
    };
    let on_128 = [
        both_ways("tabulate", "--board 128 --summary --no-depth", 60.0),
        both_ways("tabulate", "--board 128 --summary", 20.0),
        both_ways("verify", "--board 128 --turn alice --json", 6.0),
    ];
    compare("eat-the-chip 128 128", on_128.as_flattened());
    compare(
        "long-step-chase 64 64",
        &[("tabulate long-step-chase --board 64 --summary".into(), 12.0)],
    );
    compare("eat-the-chip 48 48 csv", &both_ways("tabulate", "--board 48", 12.0));
}

/// Each job is chiplab's arguments and the ratio that it should reach.
fn compare(baseline: &str, jobs: &[(String, f64)]) {
    let ours = jobs.iter().map(|(line, _)| chiplab(line));
    let mut commands: Vec<Command> = [textbook(baseline)].into_iter().chain(ours).collect();
    let writes_table: bool = baseline.ends_with("csv");
    for command in commands.iter_mut().filter(|_| writes_table) {
        command.stdout(Stdio::null());
    }
    let runs = race(&mut commands);
    for ((line, target), ours) in jobs.iter().zip(&runs[1..]) {
        if !writes_table {
            let turns: usize = if line.starts_with("verify") { 1 } else { 2 };
            assert_eq!(counts(&ours.stdout)[..turns], counts(&runs[0].stdout)[..turns], "{line}");
        }
        let (theirs, ours) = (runs[0].wall_seconds, ours.wall_seconds);
        let (ratio, missed) = (theirs / ours, verdict(theirs / ours >= *target));
        println!("| `{line}` | {theirs:.2} | {ours:.3} | {ratio:.0}x | {target}x{missed} |");
    }
}

/// The plain solver takes minutes in all, so it runs once. Where it has to be stopped, the tuned
/// solver is checked against the game's rule instead.
pub fn against_plain_solver() {
    println!("| work | plain, s | tuned, s | ratio | target |\n|---|--:|--:|--:|--:|");
    for job in [
        "two-cops --board 16",
        "river-pawn --board 12",
        "benches/games/two-queens.toml --board 32",
        "wythoff --board 2000",
    ] {
        let line: String = format!("tabulate {job} --summary");
        let (started, mut plain) = (Instant::now(), chiplab(&format!("{line} --plain")));
        let mut child: Child = plain.spawn().expect("it starts");
        let has_ended: bool = child.wait_timeout(PLAIN_PATIENCE).expect("it is ours").is_some();
        let plain: f64 = started.elapsed().as_secs_f64();
        child.kill().expect("it is ours");
        let answer: Vec<u8> = child.wait_with_output().expect("it ends").stdout;
        let tuned = race(&mut [chiplab(&line)]).remove(0);
        if has_ended {
            assert_eq!(tuned.stdout.as_bytes(), answer, "{line}");
        } else {
            run(&mut chiplab(&format!("verify {job}")));
        }
        let (tuned, over) = (tuned.wall_seconds, if has_ended { "" } else { "over " });
        let (ratio, missed) = (plain / tuned, verdict(plain / tuned >= 10.0));
        println!("| `{line}` | {over}{plain:.1} | {tuned:.3} | {over}{ratio:.0}x | 10x{missed} |");
    }
}

/// The last case in the sample of Codeforces 1451D, from a table.
pub fn largest_published_answer() {
    let mut command: Command = chiplab("solve circle --no-rule --position");
    let solved = run(command.arg("15442 15442 15441 33 0 0"));
    assert_eq!(solved.stdout, "Alice\n");
    let megabytes: u64 = solved.peak_bytes / 1_000_000;
    println!("The circle of radius 15441: {:.1} s, {megabytes} MB", solved.wall_seconds);
}
