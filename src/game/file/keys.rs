//! The keys that each table of a game file may have, and the words that several share.

use crate::position::Side;

pub const PLAIN_KEYS: [&str; 10] = [
    "format", "title", "source", "stuck", "endless", "enemies", "friends", "together", "upto",
    "illegal",
];
pub const SECTIONS: [&str; 10] =
    ["params", "board", "chip", "state", "let", "move", "start", "end", "figure", "contest"];
pub const BOARD_KEYS: [&str; 5] = ["size", "origin", "wrap", "walls", "marks"];
pub const CHIP_KEYS: [&str; 5] = ["name", "owner", "moves", "count", "royal"];
pub const SLIDE_KEYS: [&str; 9] =
    ["by", "reach", "only", "jump", "player", "capture", "if", "set", "score"];
pub const VARIABLE_KEYS: [&str; 4] = ["range", "count", "sorted", "upto"];
pub const ACTION_KEYS: [&str; 7] = ["name", "player", "for", "if", "set", "split", "score"];
pub const END_KEYS: [&str; 3] = ["when", "winner", "score"];
pub const CONTEST_KEYS: [&str; 11] = [
    "line",
    "cases",
    "header",
    "last",
    "letters",
    "words",
    "answer",
    "limits",
    "valid",
    "max_cases",
    "totals",
];
/// A name, a caption, and the options of `plot`, with `-` or `_` between their words.
pub const FIGURE_KEYS: &[&str] = &[
    "name",
    "caption",
    "board",
    "set",
    "map",
    "upto",
    "horizon",
    "turn",
    "where",
    "rule",
    "rows",
    "cols",
    "facet",
    "period",
    "show",
    "mixed",
    "origin",
    "curve",
    "title",
    "row-label",
    "row_label",
    "col-label",
    "col_label",
    "legend",
    "colour",
    "color",
    "font-size",
    "font_size",
    "size",
];

pub const SIDES: [(&str, Side); 2] = [("alice", Side::Alice), ("bob", Side::Bob)];
pub const OWNERS: [(&str, Option<Side>); 3] =
    [("alice", Some(Side::Alice)), ("bob", Some(Side::Bob)), ("both", None)];

/// TOML puts a key into the last table that was opened, which is easy to overlook.
pub fn misplaced(key: &str) -> Option<&'static str> {
    if PLAIN_KEYS.contains(&key) {
        Some("move it to the top of the file, above every [section]")
    } else if BOARD_KEYS.contains(&key) {
        Some("move it under [board]")
    } else if ["for", "if", "set", "split"].contains(&key) {
        Some("move it under a [[move]]")
    } else if SLIDE_KEYS.contains(&key) && key != "score" {
        Some("move it inside a move, as in moves = [{ by = \"king\", reach = 2 }]")
    } else {
        None
    }
}

pub fn is_name(text: &str, longest: usize) -> bool {
    (1..=longest).contains(&text.len())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
