//! Games of integers, reachable positions and endgames, against solvers in C++.

use std::process::{Command, Stdio};

use crate::{chiplab, race, run};

const GENERAL: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/general");
const MEGABYTE: f64 = 1e6;

/// The arguments of general.cpp, and those of `tabulate`.
const JOBS: [(&str, &str); 7] = [
    ("three-heaps 300", "benches/games/three-heaps.toml --upto 300 --turn alice --no-depth"),
    ("euclid 10000", "euclid --upto 10000 --turn alice"),
    ("removal 20000", "benches/games/removal.toml --set m=20000 --turn alice"),
    ("grundy 100000", "grundys-game --upto 100000 --turn alice"),
    ("connect-four 5", "connect-four --set rows=4 --set cols=5"),
    ("fox-and-hounds 8", "benches/games/fox-race.toml --board 8"),
    ("king-bishop-knight 8", "king-bishop-knight --board 8"),
];

/// Of all rows of a summary, for the side to move.
#[derive(Debug, Default, PartialEq)]
struct Counts {
    won: i64,
    lost: i64,
    drawn: i64,
    longest: Option<i64>,
    scores: Option<(i64, i64)>,
}

impl Counts {
    fn of_summary(summary: &str) -> Counts {
        let header: Vec<&str> = summary.lines().next().expect("a header").split(',').collect();
        let mut counts: Counts = Counts::default();
        for row in summary.lines().skip(1) {
            let field = |name: &str| -> Option<i64> {
                header.iter().zip(row.split(',')).find(|it| *it.0 == name)?.1.parse().ok()
            };
            let [mover, other] =
                if row.contains("Alice") { ["alice", "bob"] } else { ["bob", "alice"] };
            counts.won += field(mover).expect("a count");
            counts.lost += field(other).expect("a count");
            counts.drawn += field("draw").expect("a count");
            counts.longest = counts.longest.max(field("longest"));
            counts.scores = field("min").zip(field("max"));
        }
        counts
    }

    /// From a line such as `won 5, lost 3, longest 2`.
    fn of_baseline(line: &str) -> Counts {
        let field = |name: &str| -> Option<i64> {
            line.trim().split(", ").find_map(|it| it.strip_prefix(name)?.trim().parse().ok())
        };
        Counts {
            won: field("won").expect("a count"),
            lost: field("lost").expect("a count"),
            drawn: field("drawn").unwrap_or(0),
            longest: field("longest"),
            scores: field("min").zip(field("max")),
        }
    }
}

fn summary(job: &str) -> Command {
    chiplab(&format!("tabulate {job} --summary"))
}

pub fn against_cpp() {
    let source: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/general.cpp");
    run(Command::new("c++").args(["-std=c++17", "-O3", "-march=native", "-o", GENERAL, source]));
    println!("| summary of | C++, s | MB | chiplab, s | MB | ratio |\n|---|--:|--:|--:|--:|--:|");
    for (baseline, job) in JOBS {
        let mut general: Command = Command::new(GENERAL);
        general.args(baseline.split(' ')).stdout(Stdio::piped());
        let runs = race(&mut [general, summary(job)]);
        // The C++ leaves out the positions in which a piece has been taken.
        let comparable: String = if baseline.starts_with("king") {
            run(&mut summary(&format!("{job} --where min(xb,xs)>0"))).stdout
        } else {
            runs[1].stdout.clone()
        };
        assert_eq!(Counts::of_summary(&comparable), Counts::of_baseline(&runs[0].stdout), "{job}");
        print!("| `{}` |", job.trim_start_matches("benches/games/"));
        for one in &runs {
            print!(" {:.3} | {:.0} |", one.wall_seconds, one.peak_bytes as f64 / MEGABYTE);
        }
        println!(" {:.1}x |", runs[0].wall_seconds / runs[1].wall_seconds);
    }

    let jobs = ["wythoff --board 4001", "benches/games/prove/wythoff-heaps.toml --upto 4000"];
    let runs = race(&mut jobs.map(summary));
    assert_eq!(Counts::of_summary(&runs[0].stdout), Counts::of_summary(&runs[1].stdout));
    println!(
        "\nWythoff's game to 4,000: {:.3} s as a chip, and {:.3} s as two variables",
        runs[0].wall_seconds, runs[1].wall_seconds
    );
}

/// Each runs once.
pub fn reachable() {
    println!("| summary of | positions | s | peak, MB | bytes a position |\n|---|--:|--:|--:|--:|");
    for job in [
        "connect-four --set rows=4 --set cols=5",
        "connect-four --set rows=5 --set cols=5",
        "fox-and-hounds --board 10",
    ] {
        let solved = run(&mut summary(job));
        let Counts { won, lost, drawn, .. } = Counts::of_summary(&solved.stdout);
        let positions: i64 = won + lost + drawn;
        let peak: f64 = solved.peak_bytes as f64;
        println!(
            "| `{job}` | {positions} | {:.1} | {:.0} | {:.1} |",
            solved.wall_seconds,
            peak / MEGABYTE,
            peak / positions as f64
        );
    }
}
