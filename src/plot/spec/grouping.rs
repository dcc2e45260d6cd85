//! The formulas that give a position its row and its column, and those that stand in by default.

use crate::error::{Result, bail};
use crate::formula::{Binary, Formula, Node, Var};
use crate::game::{Arena, Chip, Game, Setting};
use crate::position::row_slot;
use crate::table::Source;

/// The length of a lone variable's rows, unless another is asked for.
const DEFAULT_PERIOD: i64 = 10;

pub struct Grouping {
    pub rows: Formula,
    pub cols: Formula,
    /// What the two lay out, if that is one formula in rows.
    pub(in crate::plot) wrapped: Option<Wrapped>,
    /// Whether nobody chose them.
    pub(in crate::plot) is_default: bool,
}

pub(in crate::plot) struct Wrapped {
    pub formula: Formula,
    pub period: i64,
}

/// Axes that are one chip's row and column, so that a panel is the board.
#[derive(Clone, Copy)]
pub(in crate::plot) struct BoardView {
    /// Its place among the game's chips.
    pub chip: usize,
    transposed: bool,
}

impl Grouping {
    /// From `--rows`, `--cols` and `--period`.
    pub fn new(
        source: &Source,
        rows: Option<&str>,
        cols: Option<&str>,
        period: Option<i64>,
    ) -> Result<Grouping> {
        let game = source.game();
        let parse = |name, text: &str| Formula::parse(name, text, &game.solved_scope());
        let defaults = if game.has_board() { of_chips(source)? } else { of_state(source)? };
        let is_default = rows.is_none() && cols.is_none();
        let default = |axis: usize| defaults.get(axis).or(defaults.last()).map_or("0", |it| it);
        let period = period.or((is_default && defaults.len() == 1).then_some(DEFAULT_PERIOD));
        let Some(period) = period else {
            // A variable that was put on one axis leaves the other to its partner.
            let is_turned = !game.has_board()
                && (rows.map(str::trim) == Some(default(1))
                    || cols.map(str::trim) == Some(default(0)));
            let rows = parse("--rows", rows.unwrap_or(default(usize::from(is_turned))))?;
            let cols = parse("--cols", cols.unwrap_or(default(usize::from(!is_turned))))?;
            return Ok(Grouping { rows, cols, wrapped: None, is_default });
        };
        if rows.is_some() {
            bail!("--period makes the rows itself; leave out --rows, or use --facet for that");
        }
        if cols.is_none() && !game.has_board() && defaults.len() > 1 {
            bail!("--period lays out one number, and this game has several; name it with --cols");
        }
        let formula = parse("--cols", cols.unwrap_or(default(1)))?;
        let [rows, cols] = [Binary::Divide, Binary::Modulo]
            .map(|op| formula.binary(op, &Formula::constant(period)).with_text(formula.text()));
        Ok(Grouping { rows, cols, wrapped: Some(Wrapped { formula, period }), is_default })
    }

    pub(in crate::plot) fn formulas(&self) -> [&Formula; 2] {
        [&self.rows, &self.cols]
    }

    /// What `--rows` and `--cols` would be. A period makes the rows itself.
    pub fn typed(&self) -> [String; 2] {
        let rows = if self.wrapped.is_some() { "" } else { self.rows.text() };
        [rows, self.cols.text()].map(String::from)
    }

    /// The two, ready to be compared with a number.
    pub(in crate::plot) fn operands(&self) -> [String; 2] {
        let operand = |formula: &Formula| match lone_var(formula) {
            Some(_) => formula.text().trim().to_owned(),
            None => format!("({})", formula.text().trim()),
        };
        match &self.wrapped {
            Some(Wrapped { formula, period }) => {
                ['/', '%'].map(|op| format!("{} {op} {period}", operand(formula)))
            }
            None => self.formulas().map(operand),
        }
    }

    pub(in crate::plot) fn uses(&self, var: Var) -> bool {
        self.rows.uses(var) || self.cols.uses(var)
    }

    pub(in crate::plot) fn board_view(&self, game: &Game) -> Option<BoardView> {
        let axes = [lone_var(&self.rows)?, lone_var(&self.cols)?];
        let chip = game.chip_of(axes[0])?;
        let transposed = axes == [Chip::column(chip), Chip::row(chip)];
        let is_board = transposed || axes == [Chip::row(chip), Chip::column(chip)];
        is_board.then_some(BoardView { chip, transposed })
    }
}

impl BoardView {
    /// From a board's row and column to the plot's, and back.
    pub fn turned(self, [a, b]: [i64; 2]) -> [i64; 2] {
        if self.transposed { [b, a] } else { [a, b] }
    }
}

/// The variable that is the whole formula, if one is.
pub(in crate::plot) fn lone_var(formula: &Formula) -> Option<Var> {
    if let [Node::Var(var)] = formula.nodes() { Some(*var) } else { None }
}

/// The last chip's offset from the first, where every chip has a cell and a name of its own.
pub(in crate::plot) fn offsets(game: &Game) -> Option<[String; 2]> {
    let [first, .., last] = &game.chips[..] else { return None };
    let has_offsets = !game.removes && game.chips.iter().all(|chip| chip.count.is_none());
    has_offsets
        .then(|| ['x', 'y'].map(|axis| format!("{axis}{} - {axis}{}", last.name, first.name)))
}

/// The offsets, or else the cell of one chip: best one that has no like, and is never removed.
fn of_chips(source: &Source) -> Result<Vec<String>> {
    let game = source.game();
    if let Some(offsets) = offsets(game) {
        return Ok(offsets.into());
    }
    let lengths = least_lengths(source)?;
    let chips = game.chips.iter().enumerate().map(|(at, chip)| (chip, lengths[row_slot(at)]));
    let best = chips
        .filter(|&(_, count)| count > 0)
        .max_by_key(|(chip, _)| (chip.count.is_none(), chip.is_royal));
    // Removed chips come first in their list.
    let name = best.map(|(chip, count)| match chip.count {
        Some(_) => format!("{}[{}]", chip.name, count - 1),
        None => chip.name.clone(),
    });
    Ok(name.iter().flat_map(|name| ['x', 'y'].map(|axis| format!("{axis}{name}"))).collect())
}

/// The first two numbers that a position has in every setting, or as many as there are.
fn of_state(source: &Source) -> Result<Vec<String>> {
    let slots = source.game().schema.slots().iter().zip(least_lengths(source)?);
    let items = slots.flat_map(|(slot, length)| (0..length).map(move |item| (slot, item)));
    Ok(items.take(2).map(|(slot, item)| slot.item_name(item)).collect())
}

/// By slot: the items that it has in every setting. A table's settings are not known yet, so the
/// game's own stands in.
fn least_lengths(source: &Source) -> Result<Vec<usize>> {
    let game = source.game();
    let slots = game.schema.slots();
    if !slots.iter().any(|slot| slot.is_list) {
        return Ok(vec![1; slots.len()]);
    }
    let own = [Setting::plain(game, game.size)];
    let settings = source.settings().map_or(&own[..], |it| &it.settings);
    let mut lengths = vec![usize::MAX; slots.len()];
    for setting in settings {
        let here = Arena::new(game, setting.clone())?.lists.lengths;
        lengths.iter_mut().zip(here).for_each(|(least, here)| *least = here.min(*least));
    }
    Ok(lengths)
}
