//! The keys of a game of chips: `[board]`, `[[chip]]` and `together`.

use super::actions::read_effect;
use super::keys::{BOARD_KEYS, CHIP_KEYS, OWNERS, SIDES, SLIDE_KEYS, is_name, misplaced};
use super::section::{KeyValue, Read, Section};
use super::state::read_count;
use crate::error::suggest;
use crate::formula::{Formula, Scope, Var};
use crate::game::definition::MAX_PIECES;
use crate::game::{Capturing, Chip, Game, MapMark, Meeting, Setting, Slide};
use crate::position::{Side, Size};

const MAX_DIRECTIONS: usize = 10_000;

const CHIP_EXAMPLE: &str = "[[chip]], with two pairs of brackets";
const MOVES_EXAMPLE: &str = "moves = [{ by = \"king\" }, { by = [[2, 0]] }]";

/// Adds the chips without their formulas, which need the other names, which need the chips'.
pub fn declare_chips<'a>(game: &mut Game, top: &Section<'a>) -> Read<Vec<Section<'a>>> {
    let mut sections = Vec::new();
    for entry in top.list("chip", CHIP_EXAMPLE)? {
        let section = entry.section(CHIP_EXAMPLE)?.allow(&CHIP_KEYS, misplaced)?;
        if sections.len() == MAX_PIECES {
            let limit = format!("a game has at most {MAX_PIECES} chips; remove some");
            return Err(section.mistake(limit));
        }
        let name_entry = section.require("name", "\"a\"")?;
        let name = name_entry.text()?;
        if !is_name(name, 16) {
            return Err(name_entry.must_be("1 to 16 letters, digits or `_`, as in \"a\""));
        }
        // Table headers are read in any letter case.
        if game.chips.iter().any(|chip| chip.name.eq_ignore_ascii_case(name)) {
            return Err(name_entry.mistake(format!("two chips are named `{name}`; rename one")));
        }
        let owner = section.require("owner", "\"alice\"")?.choice(&OWNERS)?;
        let is_royal = section.read("royal", |entry| read_royal(game, owner, entry))?;
        game.schema.push_chip(name, section.get("count").is_some());
        game.chips.push(Chip {
            name: name.to_owned(),
            owner,
            count: None,
            is_royal: is_royal.unwrap_or(false),
            moves: Vec::new(),
        });
        sections.push(section);
    }
    for (word, side) in SIDES {
        if let Some(last) = sections.last()
            && top.get("move").is_none()
            && game.chips.iter().all(|chip| chip.owner == Some(side.other()))
        {
            let message =
                format!("{side} has no chip; give one owner = \"{word}\" or owner = \"both\"");
            return Err(last.require("owner", "")?.mistake(message));
        }
    }
    Ok(sections)
}

fn read_royal(game: &Game, owner: Option<Side>, entry: KeyValue) -> Read<bool> {
    if !entry.boolean()? {
        Ok(false)
    } else if !game.removes {
        Err(entry.mistake("`royal` needs captures that play on; add enemies = \"remove\""))
    } else if owner.is_none() {
        Err(entry.mistake("nobody can take a shared chip; give a `royal` one to one player"))
    } else {
        Ok(true)
    }
}

pub fn read_chip(game: &mut Game, chip: usize, section: &Section) -> Read<()> {
    game.chips[chip].count = section.read("count", |entry| read_count(game, entry))?;
    let mut directions = 0;
    for entry in section.list("moves", MOVES_EXAMPLE)? {
        let slide = read_slide(game, &game.chips[chip], entry)?;
        directions += slide.by.len().max(1);
        if directions > MAX_DIRECTIONS {
            let limit =
                format!("a chip has at most {MAX_DIRECTIONS} directions; use `reach` and `only`");
            return Err(entry.mistake(limit));
        }
        game.chips[chip].moves.push(slide);
    }
    Ok(())
}

pub fn read_board(game: &mut Game, entry: KeyValue) -> Read<()> {
    let board =
        entry.section("[board], with one pair of brackets")?.allow(&BOARD_KEYS, misplaced)?;
    if !game.has_board() {
        return Err(
            board.mistake("a game without chips has no board; remove this, or add a [[chip]]")
        );
    }
    board.read("size", |entry| read_size(game, entry))?;
    if let Some(entry) = board.get("origin") {
        let origin = entry.integer().ok().filter(|origin| (0..=1).contains(origin));
        game.origin = origin.ok_or_else(|| entry.must_be("0 or 1"))?;
    }
    for entry in board.list("wrap", "wrap = [\"columns\"]")? {
        let axes = [&mut game.wrap.rows, &mut game.wrap.columns];
        *axes[entry.choice(&[("rows", 0), ("columns", 1)])?] = true;
    }
    let scope = game.board_scope().with("x", Var::Argument(0)).with("y", Var::Argument(1));
    game.walls = board.read("walls", |entry| entry.formula(&scope))?;
    if let Some(marks) = board.get("marks") {
        let marks = marks.section("marks = { F = [\"food_row\", \"food_col\"] }")?;
        game.marks = marks.entries().map(|mark| read_mark(game, mark)).collect::<Read<_>>()?;
    }
    Ok(())
}

fn read_size(game: &mut Game, entry: KeyValue) -> Read<()> {
    let wanted = "one board of at least 1x1, as in \"8x6\", or two formulas, as in [\"d + 1\", 2]";
    let Ok(sides) = entry.list("") else {
        let Ok(&[size]) = Size::parse_sweep(&entry.text_or_integer()?).as_deref() else {
            return Err(entry.must_be(wanted));
        };
        game.size = size;
        return Ok(());
    };
    let [rows, columns] = sides[..] else { return Err(entry.must_be(wanted)) };
    let scope = game.board_scope().hiding(
        |var| matches!(var, Var::H | Var::W),
        |name| format!("`{name}` is not known here, since a size follows only the parameters"),
    );
    game.size_formulas = Some([rows.formula(&scope)?, columns.formula(&scope)?]);
    let size = game.size_for(&Setting::plain(game, game.size).params, &game.common);
    game.size = size.map_err(|error| entry.mistake(error.to_string()))?;
    Ok(())
}

fn read_mark(game: &Game, entry: KeyValue) -> Read<MapMark> {
    let mut letters = entry.key.chars();
    let (Some(letter), None) = (letters.next().filter(|it| it.is_alphanumeric()), letters.next())
    else {
        return Err(entry.mistake("a mark is one letter or digit, as in F = [\"row\", \"col\"]"));
    };
    let param = |item: KeyValue| {
        let name = item.text()?;
        let numbers = || game.params.iter().enumerate().filter(|(_, param)| !param.is_list());
        numbers().find(|(_, param)| param.name == name).map(|(index, _)| index).ok_or_else(|| {
            let remedy = suggest(name, numbers().map(|(_, param)| param.name.as_str()));
            item.mistake(format!("a mark sets parameters that are numbers; {remedy}"))
        })
    };
    match entry.list("").as_deref() {
        Ok(&[row, column]) => Ok(MapMark { letter, params: [param(row)?, param(column)?] }),
        _ => Err(entry.must_be("the names of two parameters, for its row and its column")),
    }
}

pub fn read_together(game: &mut Game, entry: KeyValue) -> Read<()> {
    game.together[entry.choice(&SIDES)? as usize] = true;
    if game.enemies != Meeting::Stack || game.friends != Meeting::Stack {
        return Err(entry.mistake(
            "`together` needs stacking; add enemies = \"stack\" and friends = \"stack\"",
        ));
    }
    match game.chips.iter().find(|chip| chip.owner.is_none()) {
        Some(Chip { name, .. }) => Err(entry.mistake(format!(
            "`together` allows no shared chip; give chip `{name}` to one player"
        ))),
        None => Ok(()),
    }
}

fn read_slide(game: &Game, chip: &Chip, entry: KeyValue) -> Read<Slide> {
    let section = entry.section(MOVES_EXAMPLE)?.allow(&SLIDE_KEYS, misplaced)?;
    let scope = game.board_scope();
    let by = read_directions(section.require("by", "[[1, 0]]")?, &scope)?;
    let reach = match section.get("reach") {
        None => Some(Formula::constant(1)),
        Some(entry) if entry.as_text() == Some("any") => None,
        Some(entry) if entry.integer().is_ok_and(|reach| reach < 0) => {
            return Err(
                entry.mistake("`reach` cannot be negative; negate the vector in `by` instead")
            );
        }
        Some(entry) => Some(entry.formula(&scope)?),
    };
    let only = section.read("only", |entry| match scope.var("n") {
        Some(_) => {
            Err(entry.mistake("the parameter `n` would shadow the `n` of `only`; rename it"))
        }
        None => entry.formula(&scope.clone().with("n", Var::Argument(0))),
    })?;
    let jump = section.read("jump", |entry| entry.boolean())?.unwrap_or(false);
    let player = section.read("player", |entry| match entry.choice(&OWNERS)? {
        player if chip.owner.is_none() || player == chip.owner => Ok(player),
        _ => Err(entry.mistake("`player` is for shared chips; remove it, or set owner = \"both\"")),
    })?;
    let choices = [("may", Capturing::May), ("only", Capturing::Only), ("never", Capturing::Never)];
    let capturing = section.read("capture", |entry| entry.choice(&choices))?;

    let arguments = Slide::ARGUMENTS.into_iter().enumerate();
    let scope = arguments
        .fold(game.position_scope(), |scope, (index, name)| scope.with(name, Var::Argument(index)));
    let has_effect = section.get("set").or(section.get("score")).is_some();
    let name = format!("a move of chip {}", chip.name);
    let slide = Slide {
        by,
        reach,
        only,
        jump,
        player: chip.owner.or(player.flatten()),
        capturing: capturing.unwrap_or(Capturing::May),
        condition: section.read("if", |entry| entry.formula(&scope))?,
        effect: has_effect.then(|| read_effect(game, &section, &scope, name)).transpose()?,
    };
    if chip.owner.is_some_and(|side: Side| game.together[side as usize]) {
        check_together(&slide).map_err(|problem| section.mistake(problem))?;
    }
    Ok(slide)
}

fn check_together(slide: &Slide) -> Result<(), &'static str> {
    let is_step = matches!(slide.reach.as_ref().and_then(Formula::as_constant), Some(0 | 1));
    let stays = slide.by.iter().flatten().all(|part| part.as_constant() == Some(0));
    if !is_step && !stays && !slide.jump {
        Err("chips that move `together` must slide past others; add jump = true")
    } else if slide.effect.is_some() {
        Err("chips that move `together` cannot have `set` or `score`; remove it")
    } else {
        Ok(())
    }
}

fn read_directions(entry: KeyValue, scope: &Scope) -> Read<Vec<[Formula; 2]>> {
    const EXAMPLE: &str = "by = [[1, 0], [0, -1]], a list of [rows, columns]";
    if entry.as_text().is_some() {
        // Each named set is all the vectors of some squared lengths.
        let named: [(&str, &[i64]); 4] =
            [("orthogonal", &[1]), ("diagonal", &[2]), ("king", &[1, 2]), ("knight", &[5])];
        let lengths = entry.choice(&named)?;
        let nearby = (-2..=2).flat_map(|dx| (-2..=2).map(move |dy| [dx, dy]));
        let chosen = nearby.filter(|[dx, dy]| lengths.contains(&(dx * dx + dy * dy)));
        return Ok(chosen.map(|vector| vector.map(Formula::constant)).collect());
    }
    let vector = |item: KeyValue| match item.list(EXAMPLE).as_deref() {
        Ok([rows, columns]) => Ok([rows.formula(scope)?, columns.formula(scope)?]),
        _ => Err(item.must_be(&format!("as in {EXAMPLE}"))),
    };
    entry.list(EXAMPLE)?.into_iter().map(vector).collect()
}
