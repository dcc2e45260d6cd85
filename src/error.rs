//! Errors, and the messages that point into a user's text.

use std::fmt::{self, Display};
use std::io;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// The result of anything that bad input or the machine can make fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Bad input or a failed run. Its text names the cause and, where there is one, the remedy.
#[derive(Debug, Clone)]
pub struct Error {
    message: String,
    kind: ErrorClass,
}

/// The failures that some caller treats in a way of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum ErrorClass {
    ClosedPipe,
    Timeout,
    OutOfMemory,
    /// A mistake on this line of a text, counted from 1.
    AtLine(u32),
    Other,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), kind: ErrorClass::Other }
    }

    pub(crate) fn timeout() -> Self {
        let message = "the time ran out; allow more with --timeout".to_owned();
        Self { message, kind: ErrorClass::Timeout }
    }

    /// Work that was refused, or stopped, because it does not fit in the memory allowed.
    pub(crate) fn out_of_memory(message: impl Into<String>) -> Self {
        Self { message: message.into(), kind: ErrorClass::OutOfMemory }
    }

    /// A failed read or write; `attempt` completes "cannot ...".
    pub(crate) fn io(attempt: impl Display, cause: &io::Error) -> Self {
        let remedy = match cause.kind() {
            io::ErrorKind::NotFound => "; check the path",
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                "; check the permissions, or choose another path"
            }
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                "; free some space, or write to another disk"
            }
            _ => "",
        };
        let kind = match cause.kind() {
            io::ErrorKind::BrokenPipe => ErrorClass::ClosedPipe,
            _ => ErrorClass::Other,
        };
        Self { message: format!("cannot {attempt}: {cause}{remedy}"), kind }
    }

    /// The same failure, with a further sentence.
    pub(crate) fn followed_by(self, sentence: impl Display) -> Self {
        Self { message: format!("{}. {sentence}", self.message), ..self }
    }

    /// Whether the reader of an output went away.
    pub(crate) fn is_closed_pipe(&self) -> bool {
        self.kind == ErrorClass::ClosedPipe
    }

    pub(crate) fn is_timeout(&self) -> bool {
        self.kind == ErrorClass::Timeout
    }

    pub(crate) fn is_out_of_memory(&self) -> bool {
        self.kind == ErrorClass::OutOfMemory
    }

    /// The line of the text that it quotes, if it quotes one.
    pub(crate) fn line(&self) -> Option<u32> {
        if let ErrorClass::AtLine(line) = self.kind { Some(line) } else { None }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Returns an [`Error`] with a formatted message.
macro_rules! bail {
    ($($message:tt)*) => { return Err($crate::error::Error::new(format!($($message)*))) };
}
pub(crate) use bail;

/// Something wrong at a place in a text whose name the finder does not know.
#[derive(Debug, Clone)]
pub(crate) struct Mistake {
    pub span: Range<usize>,
    pub message: String,
}

impl Mistake {
    pub fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }

    /// Quotes the line of `text` and underlines the place.
    pub fn shown_in(self, name: &str, text: &str) -> Error {
        let boundary = |at: usize| (0..=at).rfind(|&i| text.is_char_boundary(i)).unwrap_or(0);
        let start = boundary(self.span.start.min(text.trim_end().len()));
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |at| start + at);
        let end = boundary(self.span.end.clamp(start, line_end));
        let line = 1 + text[..line_start].matches('\n').count();
        let snippet = Snippet::source(&text[line_start..line_end])
            .path(name)
            .line_start(line)
            .annotation(AnnotationKind::Primary.span(start - line_start..end - line_start));
        let before = text[line_start..start].chars().next_back();
        let after = text[end..line_end].chars().next();
        let mut near = text[start..end].chars().chain(after).chain(before);
        let message = match near.find_map(|it| Some((it, invisible_name(it)?))) {
            Some((character, name)) => format!(
                "{}. There is {name} here (U+{:04X}); delete it, or type a plain space",
                self.message, character as u32
            ),
            None => self.message,
        };
        let report = [Level::ERROR.no_name().primary_title(&message).element(snippet)];
        Error { message: Renderer::plain().render(&report), kind: ErrorClass::AtLine(line as u32) }
    }
}

/// What to call a character that comes with pasted text, and that a quoted line does not show.
fn invisible_name(character: char) -> Option<&'static str> {
    match character {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => Some("a no-break space"),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {
            Some("an invisible character")
        }
        _ if character.is_whitespace() && !character.is_ascii() => Some("an unusual space"),
        _ => None,
    }
}

/// The remedy for an unknown word: the one that was likely meant, or else all that are known.
pub(crate) fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_EDITS: usize = 3;
    const MOST_LISTED: usize = 40;
    let known: Vec<&str> = known.into_iter().collect();
    let word = excerpt(word).to_lowercase();
    let nearest = known
        .iter()
        .map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name))
        .filter(|(distance, name)| {
            2 * distance <= word.len().min(name.len() + 1).min(2 * MOST_EDITS)
        })
        .min_by_key(|&(distance, _)| distance);
    match nearest {
        Some((_, name)) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "there are none to choose from".to_owned(),
        None => format!("choose from {}", known[..known.len().min(MOST_LISTED)].join(", ")),
    }
}

/// The start of some untrusted text, short and printable enough for a message. The rest is never
/// written out, as a list that holds other lists many times over can be vast.
pub(crate) fn excerpt(text: &(impl fmt::Display + ?Sized)) -> String {
    struct Start(Vec<char>);

    impl fmt::Write for Start {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            const LONGEST: usize = 60;
            let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
            self.0.extend(chars.by_ref().take(LONGEST - self.0.len()));
            chars.next().map_or(Ok(()), |_| Err(fmt::Error))
        }
    }

    let mut start = Start(Vec::new());
    let is_cut = fmt::write(&mut start, format_args!("{text}")).is_err();
    let mut shown = String::from_iter(start.0);
    if is_cut {
        shown.push_str("...");
    }
    shown
}
