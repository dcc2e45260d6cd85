//! Reading small text files however they were saved, and writing numbers for people.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Result, bail};

/// The most bytes in a game file or a rule.
pub const MAX_SOURCE_BYTES: usize = 1 << 20;

/// Decodes UTF-16 where a byte-order mark announces it, and drops the mark.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Reads a file of at most `limit` bytes; `kind` says what it should hold. Lines end in `\n`.
pub fn read_file(path: &Path, kind: &str, limit: usize) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| decoded(file).take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::io(format_args!("read the {kind} {}", path.display()), &cause))?;
    check_length(&path.display().to_string(), kind, bytes.len(), limit)?;
    // Windows' legacy code pages give one byte to a letter, and agree with Latin-1 on accents.
    let text = String::from_utf8(bytes)
        .unwrap_or_else(|legacy| legacy.as_bytes().iter().map(|&byte| char::from(byte)).collect());
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Refuses a text that is longer than `limit` bytes.
pub fn check_length(name: &str, kind: &str, length: usize, limit: usize) -> Result<()> {
    if length > limit {
        let limit = bytes(limit as u128);
        bail!("{name} is over {limit}, the limit for a {kind}; check that it is the right file");
    }
    Ok(())
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 board`, `2 boards`.
pub fn counted(number: impl Into<u128>, noun: &str) -> String {
    let number = number.into();
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A number of bytes in the largest binary unit that suits it.
pub fn bytes(count: u128) -> String {
    let mut amount = count as f64;
    for unit in ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"] {
        if amount < 1024.0 {
            let decimals = usize::from(amount.fract() != 0.0);
            return format!("{amount:.decimals$} {unit}");
        }
        amount /= 1024.0;
    }
    "more than 1 EiB".to_owned()
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// Rows of equally many fields as indented lines, with each column flush right.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        let fields = row.iter().zip(&widths).map(|(field, width)| format!("  {field:>width$}"));
        format!("  {}\n", fields.collect::<String>())
    };
    rows.iter().map(line).collect()
}
