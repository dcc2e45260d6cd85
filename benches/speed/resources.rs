//! How memory and time depend on the board and on the threads.

use std::process::{Command, Stdio};

use crate::{chiplab, race, run, verdict};

const MEGABYTE: f64 = 1e6;

/// A job, its positions, and the most bytes that it should need.
const MEMORY_JOBS: [(&str, f64, f64); 7] = [
    ("tabulate --board 256 --summary --no-depth", two_chips(256.0), 256.0 * MEGABYTE),
    ("tabulate --board 128 --summary", two_chips(128.0), f64::INFINITY),
    ("verify --board 128", two_chips(128.0), f64::INFINITY),
    ("plot --board 128 --show depth --out target/tmp/plot.png", two_chips(128.0), f64::INFINITY),
    (
        "tabulate long-step-chase --board 128 --summary --no-depth",
        two_chips(128.0),
        0.5 * two_chips(128.0),
    ),
    ("tabulate long-step-chase --board 128 --summary", two_chips(128.0), 2.5 * two_chips(128.0)),
    ("tabulate wythoff --board 8000 --summary", 2.0 * 8000.0 * 8000.0, f64::INFINITY),
];

const fn two_chips(side: f64) -> f64 {
    2.0 * side * side * (side * side - 1.0)
}

/// A refusal tells the estimate, as in "needs 1.5 GiB of memory".
fn estimate(line: &str) -> f64 {
    let refusal = chiplab(&format!("{line} --max-memory 1")).stderr(Stdio::piped()).output();
    let refusal: String = String::from_utf8(refusal.expect("it starts").stderr).expect("text");
    let mut words = refusal.split(' ').skip_while(|&word| word != "needs").skip(1);
    let number: f64 = words.next().and_then(|word| word.parse().ok()).expect("a number");
    number * if words.next() == Some("GiB") { 1 << 30 } else { 1 << 20 } as f64
}

pub fn memory() {
    println!(
        "| work | peak, MB | bits a position | estimate, MB | target, MB |\n|---|--:|--:|--:|--:|"
    );
    for (line, positions, target) in MEMORY_JOBS {
        let (peak, estimate) = (run(&mut chiplab(line)).peak_bytes as f64, estimate(line));
        assert!(peak <= estimate, "{line}: the estimate {estimate} is under the peak {peak}");
        let shown: String =
            if target.is_finite() { format!("{:.0}", target / MEGABYTE) } else { String::new() };
        println!(
            "| `{line}` | {:.0} | {:.2} | {:.0} | {shown}{} |",
            peak / MEGABYTE,
            8.0 * peak / positions,
            estimate / MEGABYTE,
            verdict(peak <= target)
        );
    }
}

pub fn growth() {
    println!("| summary of | boards | s | s | ratio | target |\n|---|---|--:|--:|--:|--:|");
    // The second board has ten times the positions of the first.
    for (game, small, large) in [
        ("eat-the-chip", "100", "178"),
        ("eat-the-chip-stuck-loses", "8000x1", "25298x1"),
        ("wythoff", "2000", "6325"),
        ("nim", "1x4000000", "1x40000000"),
        ("one-two-k", "1x4000000", "1x40000000"),
        ("three-coins", "1x200", "1x431"),
    ] {
        let summary = |board: &str| chiplab(&format!("tabulate {game} --board {board} --summary"));
        let runs = race(&mut [summary(small), summary(large)]);
        let (short, long) = (runs[0].wall_seconds, runs[1].wall_seconds);
        let (ratio, missed) = (long / short, verdict(long / short <= 15.0));
        println!(
            "| {game} | {small}, {large} | {short:.3} | {long:.3} | {ratio:.1} | 15{missed} |"
        );
    }
}

pub fn threads() {
    println!(
        "| work | one thread, s | two, s | ratio | target | ceiling |\n|---|--:|--:|--:|--:|--:|"
    );
    for line in [
        "tabulate --board 256 --summary --no-depth",
        "tabulate --board 200 --summary",
        "verify --board 128 --turn alice",
        "tabulate long-step-chase --board 96 --summary",
        "tabulate two-cops --board 16 --summary",
        "tabulate --board 1..32x1..32 --summary",
        "tabulate --board 56",
        "tabulate --board 48 --gzip",
    ] {
        let [one, two] = [1, 2].map(|threads| chiplab(&format!("{line} --threads {threads}")));
        // Two processes that share nothing show what the machine allows.
        let mut apart: Command = Command::new("sh");
        apart.args(["-c", r#""$@" & "$@" && wait $!"#, "sh"]).arg(one.get_program());
        apart.args(one.get_args()).stdout(Stdio::null());
        let mut commands: [Command; 3] = [one, two, apart];
        if !line.contains("--summary") && !line.starts_with("verify") {
            let [one, two] = [0, 1].map(|it| commands[it].output().expect("it starts").stdout);
            assert!(!one.is_empty() && one == two, "{line}: the bytes differ");
            commands.iter_mut().for_each(|command| _ = command.stdout(Stdio::null()));
        }
        let runs = race(&mut commands);
        assert_eq!(runs[0].stdout, runs[1].stdout, "{line}");
        let (one, two) = (runs[0].wall_seconds, runs[1].wall_seconds);
        let (ratio, missed) = (one / two, verdict(one / two >= 1.7));
        let ceiling: f64 = 2.0 * one / runs[2].wall_seconds;
        println!("| `{line}` | {one:.3} | {two:.3} | {ratio:.2} | 1.7{missed} | {ceiling:.2} |");
    }
}
