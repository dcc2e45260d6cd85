//! How fast the machine can move bytes at all, to hold the other figures against.

use std::hint::black_box;
use std::time::Instant;

use crate::RUNS;

const COPIED_BYTES: usize = 4 << 30;

/// The bytes a second that all cores together can copy, each between two arrays of this size.
fn copy_rate(size: usize) -> f64 {
    let on_one_core = move || {
        let (mut from, mut to): (Vec<u8>, Vec<u8>) = (vec![1; size], vec![2; size]);
        let mut rate = || {
            let started: Instant = Instant::now();
            for _ in 0..COPIED_BYTES / size {
                to.copy_from_slice(black_box(&from));
                std::mem::swap(&mut from, &mut to);
            }
            COPIED_BYTES as f64 / started.elapsed().as_secs_f64()
        };
        (0..RUNS).map(|_| rate()).fold(0.0, f64::max)
    };
    let cores: usize = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = Vec::from_iter((0..cores).map(|_| std::thread::spawn(on_one_core)));
    threads.into_iter().map(|thread| thread.join().expect("it ends")).sum()
}

pub fn limits() {
    println!("| copying on all cores, between arrays of | GB/s |\n|---|--:|");
    for (name, size) in [("256 KiB", 256 << 10), ("4 MiB", 4 << 20), ("512 MiB", 512 << 20)] {
        println!("| {name} | {:.0} |", copy_rate(size) / 1e9);
    }
}
