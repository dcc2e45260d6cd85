//! Every figure of speed and memory, with the answers checked. Name sections to run only those, as
//! in `cargo bench --bench speed -- baseline threads`.

mod baseline;
mod general;
mod resources;
#[path = "../support/mod.rs"]
mod support;

use std::process::Command;

use support::{Measured, measure};

const RUNS: usize = 5;

const SECTIONS: [(&str, fn()); 8] = [
    // Those that tell memory come first, since a child's peak never counts as less than its parent's.
    ("published", baseline::largest_published_answer),
    ("memory", resources::memory),
    ("reachable", general::reachable),
    ("general", general::against_cpp),
    ("baseline", baseline::against_textbook),
    ("plain", baseline::against_plain_solver),
    ("growth", resources::growth),
    ("threads", resources::threads),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let is_known = |word: &String| SECTIONS.iter().any(|(name, _)| name == word);
    assert!(wanted.iter().all(is_known), "the sections are {:?}", SECTIONS.map(|it| it.0));
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            section();
            println!();
        }
    }
}

fn chiplab(line: &str) -> Command {
    support::chiplab(line.split(' '))
}

fn run(command: &mut Command) -> Measured {
    let measured: Measured = measure(command);
    assert_eq!(measured.code, Some(0), "{command:?}");
    measured
}

/// Runs the commands in turn, again and again, and gives each one's median run by wall clock.
fn race(commands: &mut [Command]) -> Vec<Measured> {
    let mut runs: Vec<Vec<Measured>> = commands.iter().map(|_| Vec::new()).collect();
    for _ in 0..RUNS {
        runs.iter_mut().zip(&mut *commands).for_each(|(runs, command)| runs.push(run(command)));
    }
    let median = |mut runs: Vec<Measured>| {
        assert!(runs.iter().all(|run| run.stdout == runs[0].stdout), "the answers vary");
        runs.sort_by(|one, other| one.wall_seconds.total_cmp(&other.wall_seconds));
        runs.swap_remove(RUNS / 2)
    };
    runs.into_iter().map(median).collect()
}
