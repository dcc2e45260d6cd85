//! Each `[[move]]`, and the `set` and `score` that a chip's move may have too.

use super::keys::{ACTION_KEYS, OWNERS, misplaced};
use super::section::{KeyValue, Read, Section};
use crate::error::{excerpt, suggest};
use crate::formula::{Binary, Parser, Scope, TokenKind};
use crate::game::definition::ActionSpans;
use crate::game::{Action, Assignment, Game, Variable};

const MAX_ACTIONS: usize = 1000;

pub fn read_action(game: &Game, entry: KeyValue) -> Read<Action> {
    let section = entry.section("[[move]]")?.allow(&ACTION_KEYS, misplaced)?;
    if game.actions.len() == MAX_ACTIONS {
        let limit = format!("a game has at most {MAX_ACTIONS} moves; join some with `for`");
        return Err(section.mistake(limit));
    }
    let mut scope = game.position_scope();
    let clauses = section.read("for", |entry| {
        entry.parsed(scope.clone(), |parser| {
            let mut clauses = vec![parser.clause()?];
            while parser.accept(",") || parser.accept("for") {
                clauses.push(parser.clause()?);
            }
            scope = parser.scope.clone();
            Ok(clauses)
        })
    })?;
    let name = section.read("name", |entry| entry.text())?.map(String::from);
    let name = name.unwrap_or_else(|| format!("move {}", game.actions.len() + 1));
    Ok(Action {
        player: section.read("player", |entry| entry.choice(&OWNERS))?.flatten(),
        clauses: clauses.unwrap_or_default(),
        condition: section.read("if", |entry| entry.interpreted_formula(&scope))?,
        ..read_effect(game, &section, &scope, name)?
    })
}

/// Reads `set`, `split` and `score`.
pub fn read_effect(game: &Game, section: &Section, scope: &Scope, name: String) -> Read<Action> {
    let assignments =
        |entry: KeyValue| entry.parsed(scope.clone(), |it| read_assignments(game, it));
    let parts = match (section.get("set"), section.get("split")) {
        (Some(_), Some(split)) => return Err(split.mistake("`split` replaces `set`; keep one")),
        (Some(set), None) => vec![assignments(set)?],
        (None, Some(split)) => {
            let parts = split.list("split = [\"n = i\", \"n = n - i\"]")?;
            parts.into_iter().map(assignments).collect::<Read<_>>()?
        }
        (None, None) => vec![Vec::new()],
    };
    let span = |keys: &[&str]| {
        keys.iter().find_map(|key| section.get(key)).map_or(section.span(), |entry| entry.span())
    };
    Ok(Action {
        name,
        player: None,
        clauses: Vec::new(),
        condition: None,
        parts,
        splits: section.get("split").is_some(),
        score: section.read("score", |entry| entry.interpreted_formula(scope))?,
        spans: ActionSpans {
            clauses: span(&["for"]),
            condition: span(&["if"]),
            parts: span(&["set", "split"]),
            score: span(&["score"]),
        },
    })
}

fn read_assignments(game: &Game, parser: &mut Parser) -> Read<Vec<Assignment>> {
    let mut assignments = Vec::new();
    while parser.peek().kind != TokenKind::End {
        let (assignment, clauses, condition) = parser.looped(|it| read_assignment(game, it))?;
        assignments.push(Assignment { clauses, condition, ..assignment });
        if parser.peek().kind != TokenKind::End && !parser.accept(";") {
            return Err(parser.unexpected("`;` between assignments"));
        }
    }
    Ok(assignments)
}

fn read_assignment(game: &Game, parser: &mut Parser) -> Read<Assignment> {
    let name = parser.advance();
    let Some(variable) = game.variable_names().position(|known| known == name.text) else {
        let remedy = suggest(name.text, game.variable_names());
        let message = format!("`{}` is no variable of [state]; {remedy}", excerpt(name.text));
        return Err(name.mistake(message));
    };
    let Variable { slot, count, .. } = &game.variables[variable];
    let open = parser.peek();
    let mut index = None;
    if parser.accept("[") {
        if count.is_none() {
            return Err(open.mistake(format!("`{}` is no list; remove the index", name.text)));
        }
        index = Some(parser.formula()?);
        parser.close(open)?;
    }
    let sign = parser.advance();
    let is_whole_list = count.is_some() && index.is_none();
    let op = match sign.text {
        "=" => None,
        "+=" | "-=" if is_whole_list => {
            let remedy = format!("`{0}` is a list; write `{0}[i] {1} ...`", name.text, sign.text);
            return Err(sign.mistake(remedy));
        }
        "+=" => Some(Binary::Add),
        "-=" => Some(Binary::Subtract),
        _ => return Err(sign.mistake("expected `=`, `+=` or `-=`, as in `n -= k`")),
    };
    let value = if is_whole_list { parser.list_formula()? } else { parser.formula()? };
    Ok(Assignment { slot: *slot, index, op, value, clauses: Vec::new(), condition: None })
}
