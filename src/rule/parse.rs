//! The text of a rule.

use std::path::Path;

use super::claim::{Line, Provenance, Rank, Rule, Statement};
use crate::error::{Mistake, Result, excerpt, suggest};
use crate::formula::{Formula, Parser, Token, TokenKind, Var};
use crate::game::catalogue::Loaded;
use crate::game::{Game, Winner};
use crate::position::Outcome;
use crate::text::{MAX_SOURCE_BYTES, check_length, read_file};

/// The most lines that make a claim.
const MAX_LINES: usize = 2000;

const LINE_ENDS: [TokenKind; 2] = [TokenKind::Break, TokenKind::End];

const WINNERS: [(&str, Winner); 5] = [
    ("Alice", Winner::Fixed(Outcome::Alice)),
    ("Bob", Winner::Fixed(Outcome::Bob)),
    ("Draw", Winner::Fixed(Outcome::Draw)),
    ("Next", Winner::Next),
    ("Previous", Winner::Previous),
];

type ParsedOrMistake<T> = Result<T, Mistake>;

impl Rule {
    /// Reads a rule about `game`; `name` says where the text came from.
    pub fn parse(game: &Game, name: &str, text: &str) -> Result<Rule> {
        check_length(name, "rule", text.len(), MAX_SOURCE_BYTES)?;
        let mut rule = Rule::empty(name, text);
        rule.read_lines(game, text).map_err(|mistake| mistake.shown_in(name, text))?;
        Ok(rule)
    }

    fn empty(name: &str, text: &str) -> Rule {
        Rule {
            name: name.to_owned(),
            origin: Provenance::Named,
            text: text.to_owned(),
            both_turns: false,
            lines: Vec::new(),
            ranks: Vec::new(),
            lemma: None,
        }
    }

    /// From the text after `--rule`.
    pub fn of_argument(game: &Game, text: &str) -> Result<Rule> {
        Ok(Rule { origin: Provenance::CommandLine, ..Rule::parse(game, "--rule", text)? })
    }

    pub fn load(game: &Game, path: &Path) -> Result<Rule> {
        Rule::parse(game, &path.display().to_string(), &read_file(path, "rule", MAX_SOURCE_BYTES)?)
    }

    /// The game's own rule, if it has one.
    pub fn of_game(loaded: &Loaded) -> Result<Option<Rule>> {
        loaded
            .rule_source()?
            .map(|(name, text)| Rule::parse(&loaded.game, &name, &text))
            .transpose()
    }

    fn read_lines(&mut self, game: &Game, text: &str) -> ParsedOrMistake<()> {
        let why = "this rule speaks only of Alice's turn; start it with the line `turn both` to use `turn`";
        let scope = game.position_scope().without("turn", why);
        let mut parser = Parser::new(text, true, scope.clone())?;
        let Some(keyword) = self.read_part(game, text, &mut parser)? else { return Ok(()) };
        parser.scope = scope;
        let mut lemma = Rule::empty(&self.name, &text[keyword.span().end..]);
        if let Some(second) = lemma.read_part(game, text, &mut parser)? {
            return Err(second.mistake("a rule has at most one `lemma`; join the two"));
        }
        self.lemma = Some(lemma.into());
        Ok(())
    }

    /// Reads to the end of the text, or to a line `lemma`, which it gives.
    fn read_part<'t>(
        &mut self,
        game: &Game,
        text: &str,
        parser: &mut Parser<'t>,
    ) -> ParsedOrMistake<Option<Token<'t>>> {
        let mut is_first = true;
        loop {
            let start = parser.advance();
            match (start.kind, start.text) {
                (TokenKind::End, _) => return Ok(None),
                (TokenKind::Break, _) => continue,
                (_, "turn") if is_first && parser.accept("both") => {
                    self.both_turns = true;
                    parser.scope = parser.scope.clone().with("turn", Var::Turn);
                }
                (_, "turn") => {
                    return Err(start.mistake("write `turn both`, as the rule's first line"));
                }
                (_, "lemma") if LINE_ENDS.contains(&parser.peek().kind) => return Ok(Some(start)),
                (_, "let") => parser.definition()?,
                (_, "rank") => {
                    let terms = parser.formulas()?;
                    self.ranks.push(Rank { terms, condition: read_condition(parser)? });
                }
                _ if self.lines.len() == MAX_LINES => {
                    return Err(start.mistake(format!(
                        "a rule has at most {MAX_LINES} claims; join some with `or`"
                    )));
                }
                _ => {
                    let says = read_statement(game, parser, start)?;
                    let condition = read_condition(parser)?;
                    let number = 1 + text[..start.start].matches('\n').count();
                    self.lines.push(Line {
                        number,
                        text: one_line(parser.text_since(start)),
                        condition,
                        says,
                    });
                }
            }
            parser.expect_end(&LINE_ENDS)?;
            is_first = false;
        }
    }
}

fn read_statement(game: &Game, parser: &mut Parser, start: Token) -> ParsedOrMistake<Statement> {
    if start.text == "grundy" {
        return match game.why_not_impartial() {
            Some(why) => Err(start.mistake(format!("{} has no Grundy values: {why}", game.name))),
            None => Ok(Statement::Grundy(parser.formula()?)),
        };
    }
    if start.text == "score" && parser.peek().text != "=" {
        if !game.is_scoring() {
            return Err(start.mistake(format!("{} has no `score` key, and so no score", game.name)));
        }
        return Ok(Statement::Score(parser.formula()?));
    }
    let Some(&(_, winner)) = WINNERS.iter().find(|(name, _)| *name == start.text) else {
        let starts =
            WINNERS.iter().map(|&(name, _)| name).chain(["let", "grundy", "score", "rank"]);
        let remedy = match parser.peek().text {
            "=" => format!("did you mean `let {} = ...`?", excerpt(start.text)),
            _ => suggest(start.text, starts),
        };
        return Err(
            start.mistake(format!("a line cannot start with `{}`; {remedy}", excerpt(start.text)))
        );
    };
    let keyword = parser.peek();
    if !parser.accept("in") {
        return Ok(Statement::Outcome { winner, depth: None });
    }
    if winner == Winner::Fixed(Outcome::Draw) {
        return Err(keyword.mistake("a draw has no depth; remove the `in`"));
    }
    if !game.has_depth() {
        return Err(keyword.mistake("a game with scores or sums has no depth; remove the `in`"));
    }
    Ok(Statement::Outcome { winner, depth: Some(parser.formula()?) })
}

fn read_condition(parser: &mut Parser) -> ParsedOrMistake<Option<Formula>> {
    if parser.accept("if") {
        return parser.formula().map(Some);
    }
    let has_otherwise = parser.accept("otherwise");
    let next = parser.peek();
    match next.kind {
        TokenKind::Break | TokenKind::End => Ok(None),
        _ if has_otherwise => {
            Err(next.mistake("`otherwise` ends its line; start a new one, or add `;`"))
        }
        _ => {
            let remedy = suggest(next.text, ["if", "otherwise", "in"]);
            Err(next.mistake(format!("`{}` cannot come here; {remedy}", excerpt(next.text))))
        }
    }
}

/// Without its comments and line breaks.
pub fn one_line(text: &str) -> String {
    let code = text.lines().map(|line| line.split('#').next().unwrap_or(line));
    code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::bundled;

    #[test]
    fn no_last_line_needs_a_line_break() {
        let game = bundled("nim");
        for last in ["Alice", "Bob otherwise", "let a = 1", "rank xc", "lemma"] {
            let [with, without] = ["\n", ""].map(|end| {
                let rule =
                    Rule::parse(&game, "test", &format!("Bob if xc == yc\n{last}{end}")).unwrap();
                (rule.lines.len(), rule.ranks.len(), rule.lemma.is_some())
            });
            assert_eq!(with, without, "{last}");
        }
    }
}
