//! Guesses at a termination measure. A guess proves nothing until it has been checked.

use std::collections::BTreeSet;

use crate::formula::{Binary, Formula, Unary, Var};
use crate::game::Arena;
use crate::position::{Position, Side, Size, Vector};
use crate::prove::obligation::Measure;
use crate::prove::refute::{random_position, successors};
use crate::prove::session::Session;

/// How many positions are drawn, and how far from an end of their range the values are.
const DRAWN: usize = 120;
const SPREADS: [i64; 3] = [2, 5, 12];
const SAMPLE_SIZE: Size = Size { h: 7, w: 8 };
const MOST_MOVES: usize = 60;
const MOST_CORRECTIONS: usize = 2000;

/// For plain chips: a board on which every move fits, and the greatest weight of a coordinate.
const VAST_SIZE: Size = Size { h: 1 << 20, w: 1 << 20 };
const GREATEST_WEIGHT: i64 = 64;
/// The sides whose every move is to lower the measure, in the order in which they are tried.
const LOWERING_SIDES: [&[Side]; 3] = [&Side::BOTH, &[Side::Alice], &[Side::Bob]];

/// For plain chips, from the directions of their moves.
pub fn measure_of_chips(session: &Session) -> Option<Measure> {
    let arena = session.arena(VAST_SIZE).ok()?;
    let game = &arena.game;
    let range = |wraps: bool| if wraps { 0..=0 } else { -GREATEST_WEIGHT..=GREATEST_WEIGHT };
    let mut candidates: Vec<[i64; 2]> = range(game.wrap.rows)
        .flat_map(|row| range(game.wrap.columns).map(move |column| [row, column]))
        .collect();
    candidates.sort_by_key(|[row, column]| row.abs() + column.abs());
    LOWERING_SIDES.into_iter().find_map(|lowered_by| {
        let suits = |chip: usize, [row, column]: [i64; 2]| {
            Side::BOTH.into_iter().all(|side| {
                arena.rays(side).iter().filter(|ray| ray.chip == chip).all(|ray| {
                    let Vector { dx, dy } = ray.by;
                    let rise =
                        i128::from(row) * i128::from(dx) + i128::from(column) * i128::from(dy);
                    rise < 0 || rise == 0 && !lowered_by.contains(&side)
                })
            })
        };
        let weigh = |chip| candidates.iter().copied().find(|&weights| suits(chip, weights));
        let weights: Vec<_> = (0..game.chips.len()).map(weigh).collect::<Option<_>>()?;
        let sum = weighted_sum(game.coordinate_vars().zip(weights.into_iter().flatten()));
        Some(Measure::new(sum.printed(&game.position_scope()), lowered_by))
    })
}

/// As one would write it: what is added comes before what is taken away.
fn weighted_sum(parts: impl Iterator<Item = (Var, i64)>) -> Formula {
    let multiple = |var, weight| match weight {
        1 => Formula::var(var),
        -1 => Formula::var(var).unary(Unary::Negate),
        _ => Formula::constant(weight).binary(Binary::Multiply, &Formula::var(var)),
    };
    let mut parts: Vec<_> = parts.filter(|&(_, weight)| weight != 0).collect();
    parts.sort_by_key(|&(_, weight)| weight < 0);
    let Some((&(var, weight), rest)) = parts.split_first() else { return Formula::constant(0) };
    rest.iter().fold(multiple(var, weight), |sum, &(var, weight)| {
        let op = if weight < 0 { Binary::Subtract } else { Binary::Add };
        sum.binary(op, &multiple(var, weight.abs()))
    })
}

/// What a move adds to each column.
type Change = Vec<i64>;

/// For any other game, from a sample of its moves.
pub struct MeasureGuesser<'a> {
    session: &'a Session<'a>,
    /// By the side that moves.
    changes: [BTreeSet<Change>; 2],
}

impl<'a> MeasureGuesser<'a> {
    pub fn new(session: &'a Session<'a>) -> Self {
        let mut guesser = MeasureGuesser { session, changes: Default::default() };
        let size = if session.game.has_board() { SAMPLE_SIZE } else { session.game.size };
        let Ok(arena) = session.arena(size) else { return guesser };
        let mut rng = fastrand::Rng::with_seed(0);
        for round in (0..DRAWN).take_while(|_| !session.deadline().has_passed()) {
            let spread = SPREADS[round % SPREADS.len()];
            if let Some(position) = random_position(&arena, &mut rng, Side::BOTH[round % 2], spread)
            {
                guesser.sample(&arena, &position);
            }
        }
        guesser
    }

    /// Adds the moves from a position, up to any that is an error.
    pub fn sample(&mut self, arena: &Arena, position: &Position) {
        if !arena.is_legal(position).unwrap_or(false) || !matches!(arena.ended(position), Ok(None))
        {
            return;
        }
        let found = successors(arena, position, MOST_MOVES, &self.session.budget().meter());
        let moves = found.into_iter().flat_map(|it| it.moves).filter(|it| !it.captures);
        for next in moves.flat_map(|it| it.parts) {
            let change =
                next.values().iter().zip(position.values()).map(|(a, b)| a.saturating_sub(*b));
            self.changes[position.turn as usize].insert(change.collect());
        }
    }

    /// A measure that suits every sample.
    pub fn guess(&self) -> Option<Measure> {
        LOWERING_SIDES.into_iter().find_map(|lowered_by| {
            let text = self.written(&self.weights(lowered_by)?);
            let sum = Formula::parse("the measure", &text, &self.session.game.position_scope());
            Some(Measure::new(sum.ok()?, lowered_by))
        })
    }

    /// The perceptron algorithm, with each weight kept to the sign that bounds the sum below.
    fn weights(&self, lowered_by: &[Side]) -> Option<Vec<i64>> {
        let variables = &self.session.space.variables;
        let allowed = |column: usize, weight: i64| {
            let end = if weight > 0 { &variables[column].least } else { &variables[column].most };
            if end.is_some() { weight } else { 0 }
        };
        let breach = |weights: &[i64]| {
            Side::BOTH.into_iter().find_map(|side| {
                self.changes[side as usize].iter().find(|change| {
                    let parts =
                        change.iter().zip(weights).map(|(&a, &b)| i128::from(a) * i128::from(b));
                    parts.fold(0, i128::saturating_add) > -i128::from(lowered_by.contains(&side))
                })
            })
        };
        // Where play runs towards an open end, only an `[[end]]` can bound the sum.
        let unbounded = |_, weight| weight;
        [&allowed as &dyn Fn(usize, i64) -> i64, &unbounded].into_iter().find_map(|kept| {
            let mut weights = Vec::from_iter((0..variables.len()).map(|column| kept(column, 1)));
            for _ in (0..MOST_CORRECTIONS).take_while(|_| !self.session.deadline().has_passed()) {
                let Some(change) = breach(&weights) else { return Some(weights) };
                for (column, weight) in weights.iter_mut().enumerate() {
                    *weight = kept(column, weight.checked_sub(change[column])?);
                }
            }
            None
        })
    }

    fn written(&self, weights: &[i64]) -> String {
        let Session { game, space, .. } = self.session;
        let mut parts: Vec<(i64, String)> = Vec::new();
        for (index, slot) in game.schema.slots().iter().enumerate() {
            let own = Vec::from_iter(space.columns.all_of(index).map(|column| weights[column]));
            let name = &slot.name;
            match own[..] {
                [weight] if !slot.is_list => parts.push((weight, name.clone())),
                [weight, ..] if own.iter().all(|&it| it == weight) => {
                    parts.push((weight, format!("sum({name})")))
                }
                _ => parts.extend(
                    own.into_iter()
                        .zip(0..)
                        .map(|(weight, item)| (weight, format!("{name}[{item}]"))),
                ),
            }
        }
        parts.retain(|&(weight, _)| weight != 0);
        parts.sort_by_key(|&(weight, _)| weight < 0);
        let signed = parts.into_iter().map(|(weight, name)| {
            let sign = if weight < 0 { '-' } else { '+' };
            match weight.unsigned_abs() {
                1 => format!(" {sign} {name}"),
                factor => format!(" {sign} {factor} * {name}"),
            }
        });
        let text: String = signed.collect();
        match text.strip_prefix(" + ") {
            Some(sum) => sum.to_owned(),
            None => format!("0{text}"),
        }
    }
}
