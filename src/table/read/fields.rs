//! What the fields of a table say, however they are spelled.

use crate::position::Outcome;

/// So many digits always fit 64 bits.
const SAFE_DIGITS: usize = 18;
/// Below this, a float holds every whole number.
const EXACT_FLOATS: f64 = 1e15;

/// Without padding, and without quotes that the padding hid from the CSV reader.
#[inline]
pub fn unwrapped(mut field: &[u8]) -> &[u8] {
    if field
        .first()
        .zip(field.last())
        .is_some_and(|(first, last)| first.is_ascii_alphanumeric() && last.is_ascii_alphanumeric())
    {
        return field;
    }
    loop {
        field = match field.trim_ascii() {
            [b'"', inside @ .., b'"'] => inside,
            // The byte-order mark of a file that was appended.
            [0xef, 0xbb, 0xbf, rest @ ..] => rest,
            bare => return bare,
        };
    }
}

/// A whole number, also as pandas, a spreadsheet or R writes it: `3.0`, `3,0` or `1e+05`.
#[inline]
pub fn integer(field: &[u8]) -> Option<i64> {
    if (1..=SAFE_DIGITS).contains(&field.len()) && field.iter().all(u8::is_ascii_digit) {
        return Some(field.iter().fold(0, |number, digit| 10 * number + i64::from(digit - b'0')));
    }
    let text = std::str::from_utf8(field).ok()?;
    match text.split_once(['.', ',']) {
        // This could as well be a thousand.
        Some((_, "000")) if text.contains(',') => None,
        Some((whole, zeros)) if zeros.bytes().all(|digit| digit == b'0') => whole.parse().ok(),
        _ => text.parse().ok().or_else(|| {
            let number: f64 = text.parse().ok()?;
            (number.fract() == 0.0 && number.abs() < EXACT_FLOATS).then_some(number as i64)
        }),
    }
}

#[inline]
pub fn outcome(field: &[u8]) -> Option<Outcome> {
    Outcome::ALL.into_iter().find(|outcome| field.eq_ignore_ascii_case(outcome.name().as_bytes()))
}

/// Whether this is how R, pandas, a spreadsheet or a person says that there is no value.
#[inline]
pub fn is_missing(field: &[u8]) -> bool {
    const SPELLINGS: [&str; 7] = ["NA", "NaN", "<NA>", "None", "#N/A", "null", "-"];
    field.is_empty()
        || SPELLINGS.iter().any(|spelling| field.eq_ignore_ascii_case(spelling.as_bytes()))
}

/// A spreadsheet's `#VALUE!` at the start of a row is damage, and no comment.
pub fn is_comment(fields: &[&[u8]]) -> bool {
    let Some(rest) = fields.first().and_then(|first| first.strip_prefix(b"#")) else {
        return false;
    };
    let rest = rest.trim_ascii();
    let is_error_value = rest.ends_with(b"!") || rest.ends_with(b"?") || rest == b"N/A";
    let has_number = fields.iter().any(|it| integer(it).is_some());
    rest.is_empty()
        || integer(rest).is_some()
        || fields.iter().all(|it| outcome(it).is_none()) && !(is_error_value && has_number)
}

/// As in `|---|:--:|`.
pub fn is_ruler(fields: &[&[u8]]) -> bool {
    let text = fields.concat();
    text.iter().all(|byte| b"-=:+| ".contains(byte))
        && (text.contains(&b':')
            || fields.iter().any(|it| it.windows(2).any(|two| matches!(two, b"--" | b"=="))))
}
