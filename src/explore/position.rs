//! One position as the page shows it: its board or variables, its value, and its moves.

use serde::{Deserialize, Serialize};

use super::job::{Answered, PageJob};
use super::play::{Playthrough, Valuer};
use super::spot::Spot;
use super::view::View;
use crate::error::{Result, bail, excerpt};
use crate::game::Arena;
use crate::position::{Amount, Cell, Evaluation, Position, Side, Value};
use crate::query::{Choice, Finish};
use crate::rule::Rule;

const MOST_MOVES: usize = 2000;
const MOST_FIELDS: usize = 400;
/// The walls of a larger board are too small to see.
const MOST_CELLS: u128 = 1 << 16;

#[derive(Deserialize)]
pub struct PositionRequest {
    view: View,
    /// Where play began; `None` to have one chosen.
    spot: Option<Spot>,
    /// Each by its place in the list of moves.
    #[serde(default)]
    moves: Vec<usize>,
    /// A change to the position after those, from which play begins anew.
    edit: Option<Edit>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Edit {
    part: usize,
    /// By column. They are texts, since a page cannot hold every number of 64 bits.
    values: Vec<(usize, String)>,
    switch_turn: bool,
}

#[derive(Serialize)]
pub struct PositionView {
    start: Spot,
    /// Why the position that was asked for had to be replaced.
    note: Option<String>,
    /// `None` if play has left no position.
    spot: Option<Spot>,
    setting: Option<String>,
    params: Vec<String>,
    turn: &'static str,
    value: ShownValue,
    /// Each part's variables.
    parts: Vec<Vec<ShownVariable>>,
    board: Option<Diagram>,
    moves: Vec<ListedMove>,
    more_moves: usize,
    played: Vec<(&'static str, String)>,
    /// Alice's and Bob's, in a scoring game.
    points: Option<[String; 2]>,
    ending: Option<String>,
    /// What the rule says of it.
    claim: Option<String>,
}

#[derive(Serialize)]
struct ShownValue {
    outcome: &'static str,
    words: String,
}

#[derive(Serialize)]
struct ShownVariable {
    name: String,
    /// Each with its column.
    items: Vec<(usize, String)>,
}

#[derive(Serialize)]
struct Diagram {
    origin: i64,
    size: [i64; 2],
    walls: Vec<[i64; 2]>,
    chips: Vec<Piece>,
}

#[derive(Serialize)]
struct Piece {
    name: String,
    owner: Option<&'static str>,
    part: usize,
    /// Of its row and its column.
    columns: [usize; 2],
    /// `None` once it has been taken.
    cell: Option<[i64; 2]>,
}

#[derive(Serialize)]
struct ListedMove {
    words: String,
    value: ShownValue,
    best: bool,
    /// Each chip's cell before and after.
    steps: Vec<[[i64; 2]; 2]>,
}

pub fn describe(job: &PageJob, request: &PositionRequest) -> Answered<PositionView> {
    let PositionRequest { view, spot, moves, edit } = request;
    let settings = job.settings(&view.subject)?;
    let grundy = view.show.trim() == "grundy";
    let source = job.source(&view.subject, settings.clone(), grundy)?;
    let last = settings.settings.len() - 1;
    let asked = spot.as_ref().map(|it| Spot { setting: it.setting.min(last), at: it.at.clone() });
    let objection = asked.as_ref().and_then(|spot| spot.read(&settings).err());
    let (mut start, moves) = match asked.filter(|_| objection.is_none()) {
        Some(spot) => (spot, &moves[..]),
        None => (Spot::first(&source, &settings)?, &[][..]),
    };
    let (arena, parts) = start.read(&settings)?;
    let valuer = Valuer::new(&source, start.setting, &arena, grundy);
    let mut walk = Playthrough::new(parts);
    for &index in moves {
        job.solver.deadline.check()?;
        let Some(choice) = walk.choices(&valuer)?.into_iter().nth(index) else { break };
        walk.play(choice);
    }
    if let Some(edit) = edit {
        walk = Playthrough::new(edit.applied(&arena, walk.parts)?);
        start = Spot::new(start.setting, &arena, &walk.parts);
    }
    let rule = view.rule(&arena.game).ok();
    let shown = PositionView::new(start, &walk, &valuer, rule.as_ref())?;
    Ok(PositionView { note: objection.map(|it| it.to_string()), ..shown })
}

impl PositionView {
    /// Where `walk` has led from `start`.
    fn new(start: Spot, walk: &Playthrough, valuer: &Valuer, rule: Option<&Rule>) -> Result<Self> {
        let arena = valuer.arena;
        let choices = walk.choices(valuer)?;
        let play = valuer.play(if walk.has_captured() { &[] } else { &walk.parts })?;
        let value = if walk.has_captured() {
            Value::won(walk.turn.other(), 0).into()
        } else {
            play.evaluate(&walk.parts, walk.turn)?
        };
        let finish = if walk.has_captured() {
            Some(Finish::Capture)
        } else if choices.is_empty() {
            Some(play.finish(&walk.parts, walk.turn)?.0)
        } else {
            None
        };
        let points = Side::BOTH.map(|side| walk.points(side));
        let lead = points[0].saturating_sub(points[1]);
        let value = with_lead(value, lead);
        let is_position = !walk.has_captured() && !walk.parts.is_empty();
        let moves =
            choices.iter().take(MOST_MOVES).map(|it| ListedMove::new(arena, walk, it, lead));
        Ok(PositionView {
            note: None,
            spot: is_position.then(|| Spot::new(start.setting, arena, &walk.parts)),
            start,
            setting: (arena.named_setting().count() > 0).then(|| arena.describe()),
            params: arena.lists.params.iter().map(ToString::to_string).collect(),
            turn: walk.turn.name(),
            value: ShownValue::new(&value),
            parts: walk.parts.iter().map(|part| variables(arena, part)).collect(),
            board: arena.game.has_board().then(|| Diagram::new(arena, &walk.parts)).transpose()?,
            moves: moves.collect(),
            more_moves: choices.len().saturating_sub(MOST_MOVES),
            played: walk
                .played
                .iter()
                .map(|(side, choice)| (side.name(), choice.words()))
                .collect(),
            points: arena.game.is_scoring().then(|| points.map(|it| it.to_string())),
            ending: finish.map(|it| play.ending_in_words(it, &value, walk.turn)),
            claim: rule.filter(|_| is_position).and_then(|rule| claim(rule, arena, &walk.parts)),
        })
    }
}

/// The value of the whole game, where Alice is so many points ahead already.
fn with_lead(value: Evaluation, lead: i64) -> Evaluation {
    match value.score {
        Amount::Known(score) => Evaluation::of_score(score.saturating_add(lead)),
        Amount::InDoubt if lead != 0 => Evaluation { outcome: None, ..value },
        _ => value,
    }
}

fn claim(rule: &Rule, arena: &Arena, parts: &[Position]) -> Option<String> {
    let [position] = parts else { return None };
    let claim = rule.claim(arena, position, true).ok()??;
    let words = ShownValue::new(&claim.evaluation()).words;
    Some(format!("Line {} of your rule says: {words}", rule.lines[claim.line].number))
}

impl Edit {
    fn applied(&self, arena: &Arena, mut parts: Vec<Position>) -> Result<Vec<Position>> {
        let Some(part) = parts.get_mut(self.part) else {
            bail!("no position is left to change; undo a move");
        };
        for (column, text) in &self.values {
            let (Some(value), Ok(number)) =
                (part.values_mut().get_mut(*column), text.trim().parse())
            else {
                bail!("`{}` will not do; give a whole number of 64 bits", excerpt(text));
            };
            *value = number;
        }
        arena.columns.canonicalise(part);
        for part in &mut parts {
            part.turn = if self.switch_turn { part.turn.other() } else { part.turn };
            arena.require_legal(part)?;
        }
        Ok(parts)
    }
}

impl ShownValue {
    fn new(value: &Evaluation) -> ShownValue {
        let mut words = match value.outcome.map(|outcome| outcome.winner()) {
            Some(Some(winner)) => format!("{winner} wins"),
            Some(None) => "Draw".to_owned(),
            None => "Unknown".to_owned(),
        };
        if let Some(depth @ 1..) = value.depth.known() {
            words = format!("{words} in {depth}");
        }
        if let Some(score) = value.score.known().filter(|&score| score != 0) {
            words = format!("{words} by {}", score.unsigned_abs());
        }
        if value.grundy != Amount::None {
            words = format!("{words}, Grundy {}", value.grundy);
        }
        ShownValue { outcome: value.outcome_name(), words }
    }
}

fn variables(arena: &Arena, part: &Position) -> Vec<ShownVariable> {
    let variable = |(slot, name): (usize, &str)| {
        let columns = arena.columns.all_of(slot).take(MOST_FIELDS);
        let items = columns.map(|column| (column, part.values()[column].to_string()));
        ShownVariable { name: name.to_owned(), items: items.collect() }
    };
    arena.game.schema.names().enumerate().map(variable).collect()
}

fn pair(Cell { x, y }: Cell) -> [i64; 2] {
    [x, y]
}

impl Diagram {
    fn new(arena: &Arena, parts: &[Position]) -> Result<Diagram> {
        let grid = arena.grid;
        let mut walls = Vec::new();
        if arena.may_have_walls() && grid.size.area() <= MOST_CELLS {
            for cell in (0..grid.area()).map(|index| grid.cell(index)) {
                walls.extend(arena.is_wall(cell)?.then(|| pair(cell)));
            }
        }
        let piece = |part: usize, chip: usize| Piece {
            name: arena.chip(chip).name.clone(),
            owner: arena.chip(chip).owner.map(Side::name),
            part,
            columns: Position::columns_of(chip),
            cell: Some(parts[part].cell(chip)).filter(|&cell| !arena.is_removed(cell)).map(pair),
        };
        let chips =
            (0..parts.len()).flat_map(|part| (0..arena.chips()).map(move |it| piece(part, it)));
        Ok(Diagram {
            origin: grid.origin,
            size: [grid.size.h, grid.size.w],
            walls,
            chips: chips.collect(),
        })
    }
}

impl ListedMove {
    fn new(arena: &Arena, walk: &Playthrough, choice: &Choice, lead: i64) -> ListedMove {
        let steps = match (&walk.parts[..], &choice.parts[..]) {
            ([before], [after]) => steps(arena, before, after),
            _ => Vec::new(),
        };
        let value = ShownValue::new(&with_lead(choice.value, lead));
        ListedMove { words: choice.words(), value, best: choice.is_best, steps }
    }
}

/// Like chips are kept sorted, so one that moves is known by the cells that it leaves and takes.
fn steps(arena: &Arena, before: &Position, after: &Position) -> Vec<[[i64; 2]; 2]> {
    let chips = Vec::from_iter(0..arena.chips());
    let kinds = chips.chunk_by(|&one, &other| arena.chip(one).name == arena.chip(other).name);
    let of_kind = |alike: &[usize]| {
        let mut taken = Vec::from_iter(alike.iter().map(|&chip| after.cell(chip)));
        let mut left = Vec::from_iter(alike.iter().map(|&chip| before.cell(chip)));
        left.retain(|cell| {
            taken.iter().position(|it| it == cell).map(|at| taken.remove(at)).is_none()
        });
        let pairs = left.into_iter().zip(taken).filter(|&(_, to)| !arena.is_removed(to));
        pairs.map(|(from, to)| [pair(from), pair(to)])
    };
    kinds.flat_map(of_kind).collect()
}
