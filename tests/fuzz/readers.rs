//! The fuzz target for the reader that `READER` names.
#![no_main]

use std::sync::LazyLock;

static READER: LazyLock<String> = LazyLock::new(|| std::env::var("READER").expect("READER is set"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(chiplab::fuzzing::read(&READER, bytes)));
