//! What to say when a subcommand is given an option that only others have.

use clap::error::{ContextKind, ErrorKind};

use crate::error::Error;

/// Subcommands, options that others have, and what to do instead.
const MISPLACED: [(&str, &[&str], &str); 10] = [
    (
        "discover",
        &["--board", "--map"],
        "it speaks of every size; narrow it with --where, as in 'h == 1'",
    ),
    ("discover", &["--rule"], "it reads no rule; check one with `verify` or `prove`"),
    ("solve", &["--where"], "it answers each position that it is given; see `tabulate --where`"),
    ("report", &["--turn", "--where"], "give it to a [[figure]] in the game's file"),
    ("tabulate", &["--rule"], "it solves every position; check a rule with `verify`"),
    ("verify", &["--out"], "redirect its report, or list the wrong claims with --mismatches"),
    (
        "prove",
        &["--board"],
        "it speaks of every size; narrow it with --where 'h == w', or use `verify`",
    ),
    ("prove", &["--map"], "it speaks of every size; give the game `walls`, or use `verify`"),
    (
        "prove",
        &["--turn"],
        "the rule says whose turn it speaks of; use `turn both`, or --where 'turn == Bob'",
    ),
    ("prove", &["--out"], "redirect its report, or keep the obligations with --smt"),
];

/// Exits with clap's own message, unless there is a better one.
pub fn explain(error: clap::Error) -> Error {
    let given =
        error.get(ContextKind::InvalidArg).filter(|_| error.kind() == ErrorKind::UnknownArgument);
    let option = given.map(ToString::to_string).unwrap_or_default();
    let applies = |(command, options, _): &&(&str, &[&str], &str)| {
        options.contains(&option.as_str()) && std::env::args_os().any(|word| word == *command)
    };
    match MISPLACED.iter().find(applies) {
        Some((command, _, remedy)) => {
            Error::new(format!("`{command}` takes no {option}: {remedy}"))
        }
        None => error.exit(),
    }
}
