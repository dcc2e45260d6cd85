//! Tests that use chiplab as users do: mostly by running the real binary.

mod api;
mod contest;
mod discover;
mod discover_integers;
mod docs;
mod explore;
mod faults;
mod foreign_tables;
mod format_1;
mod games;
mod integers;
mod limits;
mod plot;
mod programs;
mod prove;
mod prove_integers;
mod published;
mod report;
mod scripts;
mod solve;
mod support;
mod sweeps;
mod tables;
mod tabulate;
mod verify;
mod verify_integers;
