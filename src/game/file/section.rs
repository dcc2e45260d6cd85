//! Typed access to TOML, in which every value remembers its place for error messages.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Mistake, excerpt, suggest};
use crate::formula::{Formula, Parser, Scope};

pub type Read<T> = Result<T, Mistake>;

/// A table whose keys are all known.
pub struct Section<'a> {
    table: &'a DeTable<'a>,
    file: &'a str,
    span: Range<usize>,
}

/// A value, and the key that it came under.
#[derive(Clone, Copy)]
pub struct KeyValue<'a> {
    pub key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    file: &'a str,
}

impl<'a> Section<'a> {
    pub fn new(table: &'a DeTable<'a>, file: &'a str, span: Range<usize>) -> Self {
        Self { table, file, span }
    }

    /// Refuses any key but these. `misplaced` may explain a key that belongs elsewhere.
    pub fn allow(self, keys: &[&str], misplaced: fn(&str) -> Option<&'static str>) -> Read<Self> {
        match self.table.keys().find(|key| !keys.contains(&key.get_ref().as_ref())) {
            None => Ok(self),
            Some(key) => {
                let name = key.get_ref();
                let remedy = misplaced(name)
                    .map_or_else(|| suggest(name, keys.iter().copied()), String::from);
                Err(Mistake::new(key.span(), format!("unknown key `{}`; {remedy}", excerpt(name))))
            }
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = KeyValue<'a>> + use<'a> {
        let file = self.file;
        self.table.iter().map(move |(key, value)| KeyValue { key: key.get_ref(), value, file })
    }

    pub fn get(&self, key: &str) -> Option<KeyValue<'a>> {
        self.entries().find(|entry| entry.key == key)
    }

    /// The entry under `key`, for which `example` would do.
    pub fn require(&self, key: &str, example: &str) -> Read<KeyValue<'a>> {
        self.get(key).ok_or_else(|| {
            self.mistake(format!("`{key}` is missing here; add `{key} = {example}`"))
        })
    }

    /// Reads the entry under `key`, if there is one.
    pub fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(KeyValue<'a>) -> Read<T>,
    ) -> Read<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// The items of the list under `key`; none if it is absent.
    pub fn list(&self, key: &str, example: &str) -> Read<Vec<KeyValue<'a>>> {
        Ok(self.read(key, |entry| entry.list(example))?.unwrap_or_default())
    }

    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    pub fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake::new(self.span(), message)
    }
}

impl<'a> KeyValue<'a> {
    pub fn span(&self) -> Range<usize> {
        self.value.span()
    }

    pub fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake::new(self.value.span(), message)
    }

    pub fn must_be(&self, wanted: &str) -> Mistake {
        self.mistake(format!("`{}` must be {wanted}", excerpt(self.key)))
    }

    pub fn as_text(&self) -> Option<&'a str> {
        self.value.get_ref().as_str()
    }

    pub fn text(&self) -> Read<&'a str> {
        self.as_text().ok_or_else(|| self.must_be("text in quotes"))
    }

    pub fn integer(&self) -> Read<i64> {
        let digits = self.value.get_ref().as_integer();
        digits
            .and_then(|digits| i64::from_str_radix(digits.as_str(), digits.radix()).ok())
            .ok_or_else(|| self.must_be("a whole number of at most 64 bits, without quotes"))
    }

    /// Text, or a number written as text.
    pub fn text_or_integer(&self) -> Read<String> {
        let number = || self.integer().map(|number| number.to_string());
        self.text().map(String::from).or_else(|not_text| number().or(Err(not_text)))
    }

    pub fn boolean(&self) -> Read<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.must_be("true or false, without quotes"))
    }

    pub fn list(&self, example: &str) -> Read<Vec<KeyValue<'a>>> {
        let items = self.value.get_ref().as_array();
        let items = items.ok_or_else(|| self.must_be(&format!("a list, as in {example}")))?;
        Ok(items.iter().map(|value| KeyValue { value, ..*self }).collect())
    }

    pub fn section(&self, example: &str) -> Read<Section<'a>> {
        let table = self.value.get_ref().as_table();
        let table = table.ok_or_else(|| self.must_be(&format!("written as in {example}")))?;
        Ok(Section::new(table, self.file, self.value.span()))
    }

    pub fn choice<T: Clone>(&self, choices: &[(&str, T)]) -> Read<T> {
        let word = self.text()?;
        let chosen = choices.iter().find(|(name, _)| *name == word);
        chosen.map(|(_, value)| value.clone()).ok_or_else(|| {
            let remedy = suggest(word, choices.iter().map(|&(name, _)| name));
            self.mistake(format!("`{}` cannot be \"{}\"; {remedy}", self.key, excerpt(word)))
        })
    }

    /// A number, or a formula in quotes.
    pub fn formula(&self, scope: &Scope) -> Read<Formula> {
        self.constant_or(|text| Formula::read(text, scope))
    }

    /// The same, for the interpreter.
    pub fn interpreted_formula(&self, scope: &Scope) -> Read<Formula> {
        self.constant_or(|text| parse_whole(text, scope.clone(), Parser::formula))
    }

    /// A number, a formula that may give a list, or a list of those.
    pub fn any_formula(&self, scope: &Scope) -> Read<Formula> {
        let Ok(items) = self.list("") else {
            let read = |text| Parser::new(text, false, scope.clone())?.whole(Parser::any_formula);
            return self.constant_or(read);
        };
        let items = items.iter().map(|item| item.any_formula(scope)).collect::<Read<Vec<_>>>()?;
        let list = Formula::built(|builder| {
            let items = Vec::from_iter(items.iter().map(|item| builder.import(item)));
            builder.literal(&items)
        });
        Ok(list.with_text(self.file.get(self.span()).unwrap_or_default()))
    }

    /// Text in quotes, all of which `read` must take.
    pub fn parsed<T>(
        &self,
        scope: Scope,
        read: impl FnOnce(&mut Parser<'a>) -> Read<T>,
    ) -> Read<T> {
        let text = self.text()?;
        parse_whole(text, scope, read).map_err(|mistake| self.within(text, mistake))
    }

    fn constant_or(&self, read: impl FnOnce(&'a str) -> Read<Formula>) -> Read<Formula> {
        let Some(text) = self.as_text() else {
            let number = self.integer().or(self.boolean().map(i64::from)).map(Formula::constant);
            return number.map_err(|_| self.must_be("a whole number, or a formula in quotes"));
        };
        read(text).map_err(|mistake| self.within(text, mistake))
    }

    /// Moves a mistake in this entry's text to its place in the file.
    fn within(&self, text: &str, Mistake { span, message }: Mistake) -> Mistake {
        // Escapes in the string would shift the place, so then the whole string is marked.
        let whole = self.span();
        let start = self.file.get(whole.clone()).and_then(|quoted| quoted.find(text));
        let moved = |start: usize| whole.start + start + span.start..whole.start + start + span.end;
        Mistake::new(start.map_or(whole.clone(), moved), message)
    }
}

pub fn parse_whole<'a, T>(
    text: &'a str,
    scope: Scope,
    read: impl FnOnce(&mut Parser<'a>) -> Read<T>,
) -> Read<T> {
    Parser::interpreted(text, scope)?.whole(read)
}
