//! The text of a position that is written by name, or in JSON.

use crate::error::{Error, Result, bail, excerpt};
use crate::formula::Datum;
use crate::game::read_json;
use crate::position::Side;
use crate::text::grouped;

/// Names no value, and so leaves them all to `[start]`.
const START: &str = "start";

/// The most items in all the lists of one position or sum, and the most parts of a sum.
const MAX_ITEMS: usize = 4_000_000;
const MAX_PARTS: usize = 100_000;

/// Comes before the text is parsed, since an item then takes many times its two bytes.
pub fn check_size(text: &str) -> Result<()> {
    if text.matches([',', '[']).count() > MAX_ITEMS {
        bail!(
            "this is past the limit of {} items in a position's lists; use a smaller one",
            grouped(MAX_ITEMS as u64)
        );
    }
    if text.matches(['+', '{']).count() > MAX_PARTS {
        bail!(
            "this is past the limit of {} parts in a sum; ask for their Grundy values apart",
            grouped(MAX_PARTS as u64)
        );
    }
    Ok(())
}

pub fn is_named(text: &str) -> bool {
    text.contains('=') || text.trim() == START
}

pub fn is_json(text: &str) -> bool {
    text.contains('{')
}

/// For an object, or for each of an array of them: its names and the text of their values.
pub fn of_json(text: &str) -> Result<Vec<Vec<(String, String)>>> {
    type Object = serde_json::Map<String, serde_json::Value>;
    let objects: serde_json::Result<Vec<Object>> = if text.trim_start().starts_with('[') {
        serde_json::from_str(text)
    } else {
        serde_json::from_str(text).map(|object| vec![object])
    };
    let objects = objects.map_err(|cause| {
            Error::new(format!("this is no position in JSON ({cause}); write an object of names and values, or an array of those"))
        })?;
    let written = |(name, value): (String, serde_json::Value)| {
        (name, value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    };
    Ok(objects.into_iter().map(|object| object.into_iter().map(written).collect()).collect())
}

/// Each name and the text of its value. A name is the last word before an `=`.
pub fn assignments(text: &str) -> Result<Vec<(&str, &str)>> {
    let is_gap = |c: char| c.is_whitespace() || c == ',' || c == ';';
    let mut pieces = text.split('=').map(|piece| piece.trim_matches(is_gap)).peekable();
    let mut name = pieces.next().unwrap_or_default();
    let mut pairs = Vec::new();
    if pieces.peek().is_none() && name != START {
        bail!("`{}` names no value", excerpt(text.trim()));
    }
    while let Some(piece) = pieces.next() {
        let has_next = pieces.peek().is_some();
        let (value, next) = piece.rsplit_once(is_gap).filter(|_| has_next).unwrap_or((piece, ""));
        pairs.push((name, value.trim_matches(is_gap)));
        name = next;
    }
    Ok(pairs)
}

pub fn datum(name: &str, text: &str) -> Result<Datum> {
    read_json(text).map_err(|_| {
        Error::new(format!(
            "`{}` cannot be `{}`; give a whole number of 64 bits, or a list as in [1,2]",
            excerpt(name),
            excerpt(text)
        ))
    })
}

pub fn side(text: &str) -> Result<Side> {
    match text.to_ascii_lowercase().as_str() {
        "alice" | "0" => Ok(Side::Alice),
        "bob" | "1" => Ok(Side::Bob),
        _ => bail!("`turn` cannot be `{}`; write Alice or Bob", excerpt(text)),
    }
}
