//! How memory and time depend on the board and on the threads.

use std::process::Stdio;

use crate::{chiplab, race, run};

const MEGABYTE: f64 = 1e6;

/// A job and its positions.
const MEMORY_JOBS: [(&str, f64); 8] = [
    ("tabulate --board 256 --summary --no-depth", two_chips(256.0)),
    ("tabulate --board 128 --summary", two_chips(128.0)),
    ("verify --board 128", two_chips(128.0)),
    ("plot --board 128 --show depth --out target/tmp/plot.png", two_chips(128.0)),
    ("tabulate long-step-chase --board 128 --summary --no-depth", two_chips(128.0)),
    ("tabulate long-step-chase --board 128 --summary", two_chips(128.0)),
    ("tabulate king-bishop-knight --board 8 --summary --where depth>0", 25_389_976.0),
    ("tabulate wythoff --board 8000 --summary", 2.0 * 8000.0 * 8000.0),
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
    println!("| work | peak, MB | bits a position | estimate, MB |\n|---|--:|--:|--:|");
    for (line, positions) in MEMORY_JOBS {
        let (peak, estimate) = (run(&mut chiplab(line)).peak_bytes as f64, estimate(line));
        assert!(peak <= estimate, "{line}: the estimate {estimate} is under the peak {peak}");
        println!(
            "| `{line}` | {:.0} | {:.2} | {:.0} |",
            peak / MEGABYTE,
            8.0 * peak / positions,
            estimate / MEGABYTE
        );
    }
}

pub fn growth() {
    println!("| tabulate | N | s | s | ratio |\n|---|---|--:|--:|--:|");
    // The second size has ten times the positions of the first.
    for (work, small, large) in [
        ("eat-the-chip --summary --board ", "100", "178"),
        ("eat-the-chip-stuck-loses --summary --board ", "8000x1", "25298x1"),
        ("wythoff --summary --board ", "2000", "6325"),
        ("nim --summary --board ", "1x4000000", "1x40000000"),
        ("one-two-k --summary --board ", "1x4000000", "1x40000000"),
        ("three-coins --summary --board ", "1x200", "1x431"),
        ("three-coins --grundy --where grundy==0 --board ", "1x80", "1x172"),
        ("benches/games/two-half-slides.toml --summary --board ", "1x1265", "1x4000"),
        ("long-step-chase --summary --board ", "1x1265", "1x4000"),
        ("benches/games/half-the-strip.toml --summary --board ", "1x2000000", "1x20000000"),
        (
            "benches/games/half-the-strip.toml --grundy --where grundy==0 --board ",
            "1x2000000",
            "1x20000000",
        ),
        ("euclid --summary --upto ", "3162", "10000"),
        ("benches/games/three-heaps.toml --summary --upto ", "185", "400"),
        ("benches/games/removal.toml --summary --set m=", "6325", "20000"),
        ("subtraction --summary --upto ", "1000000", "10000000"),
    ] {
        let table = |size: &str| chiplab(&format!("tabulate {work}{size}"));
        let runs = race(&mut [table(small), table(large)]);
        let (short, long) = (runs[0].wall_seconds, runs[1].wall_seconds);
        let ratio: f64 = long / short;
        println!("| `{work}N` | {small}, {large} | {short:.3} | {long:.3} | {ratio:.1} |");
    }
}

pub fn threads() {
    println!("| work | one thread, s | two, s | ratio |\n|---|--:|--:|--:|");
    for line in [
        "tabulate --board 256 --summary --no-depth",
        "tabulate --board 200 --summary",
        "verify --board 128 --turn alice",
        "tabulate long-step-chase --board 96 --summary",
        "tabulate two-cops --board 16 --summary",
        "tabulate euclid --upto 10000 --summary",
        "tabulate connect-four --set rows=4 --set cols=5 --summary",
        "tabulate --board 1..32x1..32 --summary",
        "tabulate --board 56",
        "tabulate --board 48 --gzip",
    ] {
        let mut commands = [1, 2].map(|threads| chiplab(&format!("{line} --threads {threads}")));
        if !line.contains("--summary") && !line.starts_with("verify") {
            let [one, two] = [0, 1].map(|it| commands[it].output().expect("it starts").stdout);
            assert!(!one.is_empty() && one == two, "{line}: the bytes differ");
            commands.iter_mut().for_each(|command| _ = command.stdout(Stdio::null()));
        }
        let runs = race(&mut commands);
        assert_eq!(runs[0].stdout, runs[1].stdout, "{line}");
        let (one, two) = (runs[0].wall_seconds, runs[1].wall_seconds);
        let ratio: f64 = one / two;
        println!("| `{line}` | {one:.3} | {two:.3} | {ratio:.2} |");
    }
}
