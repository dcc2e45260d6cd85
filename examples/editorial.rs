//! Eat the Chip as its best-known editorial solves it, by playing the chase out row by row.
//! It is a contest program, to be checked with `chiplab verify --program`.

use std::io::{self, BufWriter, Write};

fn winner([_, w, xa, ya, xb, yb]: [i64; 6]) -> &'static str {
    let gap: i64 = xb - xa;
    if gap <= 0 {
        return "Draw";
    }
    // Each turn closes the gap by a row, so its parity says who makes the move that could capture.
    let alice_chases: bool = gap % 2 == 1;
    let (mut chaser, mut runner): (i64, i64) = if alice_chases { (ya, yb) } else { (yb, ya) };
    for turn in 0..gap {
        let towards_runner: i64 = (runner - chaser).signum();
        if (turn % 2 == 0) == alice_chases {
            chaser += towards_runner;
        } else {
            runner = (runner + towards_runner).clamp(1, w);
        }
    }
    match (chaser == runner, alice_chases) {
        (false, _) => "Draw",
        (true, true) => "Alice",
        (true, false) => "Bob",
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let input: String = io::read_to_string(io::stdin())?;
    let numbers: Vec<i64> = input.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    let mut output: BufWriter<io::Stdout> = BufWriter::new(io::stdout());
    for &case in numbers.get(1..).unwrap_or_default().as_chunks().0 {
        writeln!(output, "{}", winner(case))?;
    }
    Ok(output.flush()?)
}
