//! The positions that have turned up of one setting.

use super::keys::{KeyMap, PositionKey, key};
use crate::error::{Result, bail};
use crate::game::Arena;
use crate::position::{Bits, Outcome, Position, Side};
use crate::table::read::allowance::Allowance;

/// Two bits for every place are cheaper than a map once one place in this many is in it.
const SPARSEST_DENSE: u128 = 256;

/// The outcomes that have turned up for one setting and turn, by place.
enum Outcomes {
    /// A few rows of what may be a vast board, or the rows of a game that is not plain chips.
    Sparse(KeyMap<Outcome>),
    /// By side: the places that it does not lose. So a draw is in both, and a gap in neither.
    Dense([Bits; 2]),
}

impl Default for Outcomes {
    fn default() -> Self {
        Outcomes::Sparse(KeyMap::default())
    }
}

impl Outcomes {
    fn get(&self, place: PositionKey) -> Option<Outcome> {
        match self {
            Outcomes::Sparse(outcomes) => outcomes.get(place),
            Outcomes::Dense(planes) => {
                match planes.each_ref().map(|it| it.contains(place as usize)) {
                    [false, false] => None,
                    [true, false] => Some(Outcome::Alice),
                    [false, true] => Some(Outcome::Bob),
                    [true, true] => Some(Outcome::Draw),
                }
            }
        }
    }

    fn insert(
        &mut self,
        arena: &Arena,
        place: PositionKey,
        outcome: Outcome,
        allowance: &mut Allowance,
    ) -> Result<()> {
        match self {
            Outcomes::Dense(planes) => mark(planes, place, outcome),
            Outcomes::Sparse(outcomes) => {
                outcomes.insert(place, outcome, allowance)?;
                if arena.is_plain() && outcomes.len() as u128 * SPARSEST_DENSE >= arena.places() {
                    let places = arena.places() as usize;
                    allowance.charge(2 * places.div_ceil(u8::BITS as usize))?;
                    let mut planes = Side::BOTH.map(|_| Bits::empty(places));
                    outcomes.entries().for_each(|(place, it)| mark(&mut planes, place, it));
                    allowance.refund(outcomes.charged());
                    *self = Outcomes::Dense(planes);
                }
            }
        }
        Ok(())
    }
}

fn mark(planes: &mut [Bits; 2], place: PositionKey, outcome: Outcome) {
    for (plane, side) in planes.iter_mut().zip(Side::BOTH) {
        plane.set(place as usize, outcome != side.other().wins());
    }
}

#[derive(Default)]
pub struct SeenPositions {
    /// By turn.
    outcomes: [Outcomes; 2],
    in_doubt: [KeyMap<()>; 2],
    pub distinct: [u64; 2],
    pub repeats: u64,
    pub first_repeat: Option<u64>,
    /// By variable: the least window that holds the rows, or the starts in a game that has them.
    pub window: Vec<i64>,
    /// The largest value at an open end.
    pub largest: i64,
    /// Whether the table's columns can name nothing but starts.
    pub is_of_starts: bool,
}

impl SeenPositions {
    pub fn contains(&self, arena: &Arena, position: &Position) -> bool {
        let key = key(arena, position);
        let turn = position.turn as usize;
        self.outcomes[turn].get(key).is_some() || self.in_doubt[turn].get(key).is_some()
    }

    /// Refuses a second outcome for a position. One that is in doubt contradicts none.
    pub fn insert(
        &mut self,
        arena: &Arena,
        position: &Position,
        outcome: Option<Outcome>,
        line: u64,
        allowance: &mut Allowance,
    ) -> Result<()> {
        let turn = position.turn;
        let key = key(arena, position);
        let earlier = self.outcomes[turn as usize].get(key);
        if earlier.is_some() || self.in_doubt[turn as usize].get(key).is_some() {
            self.repeats += 1;
            self.first_repeat.get_or_insert(line);
        } else {
            self.distinct[turn as usize] += 1;
            self.widen_window(arena, position);
        }
        match (earlier, outcome) {
            (None, Some(outcome)) => {
                self.outcomes[turn as usize].insert(arena, key, outcome, allowance)?
            }
            (None, None) => _ = self.in_doubt[turn as usize].insert(key, (), allowance)?,
            (Some(earlier), Some(outcome)) if earlier != outcome => bail!(
                "the position {} with {turn} to move has the outcome {outcome} here, and {earlier} on an earlier line; remove one of the rows, or add the column that tells them apart",
                arena.line(position)
            ),
            (Some(_), _) => {}
        }
        Ok(())
    }

    fn widen_window(&mut self, arena: &Arena, position: &Position) {
        let game = &arena.game;
        if !game.variables.iter().any(|variable| variable.is_open()) {
            return;
        }
        self.largest = self.largest.max(arena.largest_open(position));
        self.window.resize(game.variables.len(), 0);
        if game.start.is_none() || arena.is_start(position) {
            for (upto, variable) in self.window.iter_mut().zip(&game.variables) {
                let values = arena.columns.all_of(variable.slot).map(|it| position.values()[it]);
                *upto = values.map(i64::saturating_abs).fold(*upto, i64::max);
            }
        }
    }
}
