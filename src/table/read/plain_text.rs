//! From bytes to text, whatever their compression and line ends.

use std::io::{self, BufReader, Cursor, Read};

use flate2::bufread::MultiGzDecoder;

use crate::error::Error;
use crate::text::{bytes, decoded};

/// The most bytes in a row.
pub const MAX_LINE: usize = 1 << 20;
pub const BUFFER: usize = 64 << 10;

/// What [`decoded`] gives, with `\n` for every kind of line end.
pub struct PlainText<'a> {
    inner: Box<dyn Read + 'a>,
    after_return: bool,
}

impl<'a> PlainText<'a> {
    pub fn new(mut bytes: impl Read + 'a) -> io::Result<Self> {
        let mut magic = Vec::new();
        bytes.by_ref().take(2).read_to_end(&mut magic)?;
        let is_gzip = magic == [0x1f, 0x8b];
        // The decoder waits for a third byte, which whoever has sent a whole line may never send.
        let is_line = magic.ends_with(b"\n");
        let whole = BufReader::with_capacity(BUFFER, Cursor::new(magic).chain(bytes));
        let text: Box<dyn Read> = if is_line {
            Box::new(whole)
        } else if is_gzip {
            Box::new(decoded(MultiGzDecoder::new(whole)))
        } else {
            Box::new(decoded(whole))
        };
        Ok(Self { inner: Box::new(text.chain(&b"\r"[..])), after_return: false })
    }
}

impl Read for PlainText<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.inner.read(buffer)?;
            if count == 0 || !self.after_return && !buffer[..count].contains(&b'\r') {
                return Ok(count);
            }
            let mut kept = 0;
            for at in 0..count {
                let byte = buffer[at];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(!(self.after_return && byte == b'\n'));
                self.after_return = byte == b'\r';
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}

pub fn too_long() -> io::Error {
    io::Error::other(format!(
        "a row is longer than the limit of {}; check that this is a table, with no open quote",
        bytes(MAX_LINE as u128)
    ))
}

pub fn unreadable(name: &str, line: u64, cause: &io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::UnexpectedEof | io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
            Error::new(format!(
                "{name}, line {line}: the compressed data is cut short or damaged ({cause}); copy or make the file again"
            ))
        }
        _ => Error::io(format_args!("read {name}, line {line}"), cause),
    }
}
