//! Tests that run the real binary, as a user would.

mod discover;
mod games;
mod plot;
mod prove;
mod report;
mod support;
