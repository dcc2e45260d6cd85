//! The options that every subcommand takes: how much of the machine a run may use.

use clap::Args;

use super::console::{self, Bar};
use crate::memory::most_threads;
use crate::solve::Solver;

#[derive(Args, Clone)]
#[command(next_help_heading = "Machine")]
pub struct Machine {
    /// Threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The most memory to use, as in 4G or 512M [default: what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_bytes)]
    max_memory: Option<u128>,
    /// Show no progress
    #[arg(long, short, global = true)]
    pub quiet: bool,
    /// Solve one move at a time, without the fast engines
    #[arg(long, global = true)]
    plain: bool,
}

impl Machine {
    pub fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.map_or_else(cores, usize::from).min(most_threads())
    }

    /// With depth, and without Grundy values.
    pub fn solver(&self) -> Solver {
        let solver = Solver::new();
        Solver {
            plain: self.plain,
            reached: Some(&console::REACHED),
            memory: self.max_memory.unwrap_or(solver.memory),
            ..solver
        }
    }

    pub fn bar(&self, doing: &str) -> Bar {
        Bar::new(self.quiet, doing)
    }
}

fn parse_bytes(text: &str) -> Result<u128, String> {
    let lower = text.trim().to_ascii_lowercase();
    let number = lower.trim_end_matches(char::is_alphabetic);
    let unit = lower[number.len()..].trim_end_matches("ib").trim_end_matches('b');
    let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == unit);
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) if number > 0.0 => {
            Ok((number * 1024f64.powi(power as i32)) as u128)
        }
        _ => Err("write a size such as 4G, 512M or 1.5G".to_owned()),
    }
}
