//! `[contest]`: a problem's format and limits, from the file or from options of the same names.

use super::keys::{CONTEST_KEYS, misplaced};
use super::section::{KeyValue, Read, parse_whole};
use crate::error::{Error, Result, bail, excerpt};
use crate::formula::{Datum, Formula, ListNode, Node, Parser, Scope, TokenKind, Var};
use crate::game::{Cases, Contest, Game, Limit, Total};

const CASES: [(&str, Cases); 3] =
    [("count", Cases::Count), ("single", Cases::Single), ("eof", Cases::Eof)];

pub fn read_contest(game: &Game, entry: KeyValue) -> Read<Contest> {
    let section =
        entry.section("[contest], with one pair of brackets")?.allow(&CONTEST_KEYS, misplaced)?;
    let scope = game.position_scope();
    let pairs = |key: &str, example: &str| {
        let table = section.read(key, |entry| entry.section(example))?;
        Ok(Vec::from_iter(table.iter().flat_map(|table| table.entries())))
    };
    let words = |entry: KeyValue| {
        let items = entry.list("words = [\"First\", \"Second\", \"Draw\"]")?;
        let words = items.iter().map(KeyValue::text_or_integer).collect::<Read<_>>()?;
        checked_words(words).map_err(|problem| entry.mistake(format!("`words` {problem}")))
    };
    let mut contest = Contest {
        line: section.read("line", |entry| entry.parsed(scope.clone(), rows))?,
        cases: section.read("cases", |entry| entry.choice(&CASES))?.unwrap_or_default(),
        header: section
            .read("header", |entry| entry.parsed(game.board_scope(), rows))?
            .unwrap_or_default(),
        last: section.read("last", |entry| entry.text_or_integer())?,
        words: section.read("words", words)?,
        answer: section.read("answer", |entry| entry.parsed(game.solved_scope(), row))?,
        valid: section.read("valid", |entry| entry.formula(&scope))?,
        max_cases: section.read("max_cases", |entry| {
            case_count(number(entry)?).map_err(|wanted| entry.must_be(&wanted))
        })?,
        ..Contest::default()
    };
    if let Some(words) = section.get("words").filter(|_| contest.answer.is_some()) {
        return Err(words.mistake("an answer is a word or numbers; remove `words` or `answer`"));
    }
    for entry in pairs("letters", "letters = { s = \"-+\" }")? {
        let alphabet = alphabet(game, entry.key, entry.text()?);
        contest.letters.push(alphabet.map_err(|problem| entry.mistake(problem))?);
    }
    for entry in pairs("limits", "limits = { n = \"1..10**9\" }")? {
        let subject = key(entry, &scope, Parser::any_formula)?;
        let ends = match entry.integer() {
            Ok(pinned) => [pinned; 2].map(Formula::constant),
            Err(_) => entry.parsed(scope.clone(), closed_range)?,
        };
        contest.limits.push(Limit { subject, ends });
    }
    for entry in pairs("totals", "totals = { n = 200000 }")? {
        let term = key(entry, &scope, Parser::formula)?;
        contest.totals.push(Total { term, most: number(entry)? });
    }
    Ok(contest)
}

impl Contest {
    pub fn set_line(&mut self, game: &Game, text: &str) -> Result<()> {
        self.line = Some(option("--line", text, game.position_scope(), rows)?);
        Ok(())
    }

    pub fn set_header(&mut self, game: &Game, text: &str) -> Result<()> {
        self.header = option("--header", text, game.board_scope(), rows)?;
        Ok(())
    }

    /// Reads `First,Second,Tie`.
    pub fn set_words(&mut self, text: &str) -> Result<()> {
        let words = checked_words(text.split(',').map(String::from).collect());
        self.words = Some(words.map_err(|problem| Error::new(format!("--words {problem}")))?);
        self.answer = None;
        Ok(())
    }

    pub fn set_answer(&mut self, game: &Game, text: &str) -> Result<()> {
        self.answer = Some(option("--answer", text, game.solved_scope(), row)?);
        self.words = None;
        Ok(())
    }

    pub fn set_valid(&mut self, game: &Game, text: &str) -> Result<()> {
        self.valid = Some(Formula::parse("--valid", text, &game.position_scope())?);
        Ok(())
    }

    pub fn set_max_cases(&mut self, text: &str) -> Result<()> {
        let count = case_count(option("--max-cases", text, Scope::default(), constant)?);
        let refusal = |wanted| Error::new(format!("--max-cases must be {wanted}"));
        self.max_cases = Some(count.map_err(refusal)?);
        Ok(())
    }

    /// Reads `s=-+`.
    pub fn set_letters(&mut self, game: &Game, text: &str) -> Result<()> {
        let (name, letters) = halves("--letters", "s=-+", text, text.split_once('='))?;
        let (var, letters) = alphabet(game, name.trim(), letters).map_err(Error::new)?;
        self.letters.retain(|(known, _)| *known != var);
        self.letters.push((var, letters));
        Ok(())
    }

    /// Reads `h=1..10**6`.
    pub fn set_limit(&mut self, game: &Game, text: &str) -> Result<()> {
        let (subject, ends) = halves("--limit", "n=1..10**9", text, text.split_once('='))?;
        let subject = option("--limit", subject, game.position_scope(), Parser::any_formula)?;
        let ends = option("--limit", ends, game.position_scope(), closed_range)?;
        self.limits.retain(|known| known.subject.nodes() != subject.nodes());
        self.limits.push(Limit { subject, ends });
        Ok(())
    }

    /// Reads `h=10**6`.
    pub fn set_total(&mut self, game: &Game, text: &str) -> Result<()> {
        let (term, most) = halves("--total", "n=200000", text, text.rsplit_once('='))?;
        let term = Formula::parse("--total", term, &game.position_scope())?;
        let most = option("--total", most, Scope::default(), constant)?;
        self.totals.retain(|known| known.term.nodes() != term.nodes());
        self.totals.push(Total { term, most });
        Ok(())
    }
}

fn option<'a, T>(
    name: &str,
    text: &'a str,
    scope: Scope,
    read: impl FnOnce(&mut Parser<'a>) -> Read<T>,
) -> Result<T> {
    parse_whole(text, scope, read).map_err(|mistake| mistake.shown_in(name, text))
}

fn halves<T>(name: &str, example: &str, text: &str, halves: Option<T>) -> Result<T> {
    let Some(halves) = halves else {
        bail!("`{}` has no `=`; write it as in {name} '{example}'", excerpt(text));
    };
    Ok(halves)
}

/// The formula that an entry has for its key.
fn key<'a>(
    entry: KeyValue<'a>,
    scope: &Scope,
    read: impl FnOnce(&mut Parser<'a>) -> Read<Formula>,
) -> Read<Formula> {
    parse_whole(entry.key, scope.clone(), read).map_err(|mistake| entry.mistake(mistake.message))
}

fn row(parser: &mut Parser) -> Read<Vec<Formula>> {
    let mut formulas = vec![parser.any_formula()?];
    while parser.accept(",") {
        formulas.push(parser.any_formula()?);
    }
    Ok(formulas)
}

fn rows(parser: &mut Parser) -> Read<Vec<Vec<Formula>>> {
    let mut rows = vec![row(parser)?];
    while parser.accept(";") && parser.peek().kind != TokenKind::End {
        rows.push(row(parser)?);
    }
    Ok(rows)
}

fn closed_range(parser: &mut Parser) -> Read<[Formula; 2]> {
    let first = parser.peek();
    match parser.open_range()? {
        [Some(low), Some(high)] => Ok([low, high]),
        _ => Err(first.mistake("a limit needs both ends, as in `1..10**9`")),
    }
}

fn constant(parser: &mut Parser) -> Read<i64> {
    let first = parser.peek();
    let value = parser.formula()?.eval(|_| 0);
    value.map_err(|fault| first.mistake(format!("this meets {fault}; write a whole number")))
}

/// `200000` or `"2 * 10**5"`.
fn number(entry: KeyValue) -> Read<i64> {
    match entry.as_text() {
        Some(_) => entry.parsed(Scope::default(), constant),
        None => entry.integer(),
    }
}

fn case_count(count: i64) -> Result<usize, String> {
    let is_allowed = (1..=Contest::MAX_CASES as i64).contains(&count);
    is_allowed.then_some(count as usize).ok_or_else(|| format!("from 1 to {}", Contest::MAX_CASES))
}

/// With single spaces. The error follows the key's name.
fn checked_words(words: Vec<String>) -> Result<Vec<String>, &'static str> {
    let spaced = |word: &String| Vec::from_iter(word.split_whitespace()).join(" ");
    let words = Vec::from_iter(words.iter().map(spaced));
    if !(2..=3).contains(&words.len()) || words.iter().any(String::is_empty) {
        return Err("needs the answers for Alice, Bob and a draw, as in First,Second,Tie");
    }
    if words.iter().all(|word| word.to_lowercase() == words[0].to_lowercase()) {
        return Err("gives every outcome the same word, so no answer could be wrong");
    }
    Ok(words)
}

fn alphabet(game: &Game, name: &str, letters: &str) -> Result<(Var, Vec<char>), String> {
    let is_flat = |list: &Datum| list.length().is_ok_and(|it| list.numbers(it as usize).is_some());
    let holds_numbers = |var| match var {
        Var::Param(param) => is_flat(&game.params[param].default),
        _ => game.chip_of(var).is_none(),
    };
    let list = parse_whole(name, game.position_scope(), Parser::any_formula);
    let var = match list.as_ref().map(Formula::nodes) {
        Ok(&[Node::List(ListNode::Var(var))]) if holds_numbers(var) => var,
        _ => {
            return Err(format!("`{}` is no list of numbers, so it has no letters", excerpt(name)));
        }
    };
    let letters = Vec::from_iter(letters.chars());
    let is_unfit = |(at, letter): (usize, &char)| {
        letter.is_whitespace() || letter.is_control() || letters[..at].contains(letter)
    };
    if letters.is_empty() || letters.iter().enumerate().any(is_unfit) {
        return Err(format!(
            "the letters of `{name}` must all differ, with no space, as in \"-+\""
        ));
    }
    Ok((var, letters))
}
