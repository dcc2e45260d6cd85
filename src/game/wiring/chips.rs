//! The moves of chips as wires: one move for each cell along each ray.

use std::sync::Arc;

use super::actions::PathCondition;
use super::{WiredMove, Wiring};
use crate::formula::circuit::{Lowering, Wire};
use crate::formula::{Binary, Var};
use crate::game::{Capturing, Meeting, Ray};
use crate::position::{REMOVED, Side, column_slot, row_slot};

const LONGEST_RAY: i64 = 64;
/// The largest board whose walls are looked up.
const MOST_CELLS: u128 = 1 << 16;

/// A row and a column.
type WiredCell = [Wire; 2];

/// What a chip finds on the cell where it lands.
struct Encounter {
    with_any: Wire,
    with_enemy: Wire,
    is_blocked: Wire,
    captures: Wire,
}

impl Wiring<'_> {
    pub(super) fn chip_moves(&self, turn: Side) -> Option<Vec<WiredMove>> {
        let Self { arena, circuit, .. } = self;
        if arena.game.together[turn as usize] || arena.game.has_royals() {
            return None;
        }
        let floor = if arena.may_have_walls() { Some(self.floor()?) } else { None };
        let mut moves = Vec::new();
        for ray in arena.rays(turn) {
            if ray.reach > LONGEST_RAY {
                return None;
            }
            let mut cell = self.cell(ray.chip);
            let mut is_clear = Wire::ONE;
            if arena.game.removes {
                is_clear = circuit.not(circuit.equal(cell[0], circuit.constant(REMOVED.x)));
            }
            for n in 1..=ray.reach {
                let is_floor = self.step(&mut cell, ray, floor.as_ref());
                is_clear = circuit.and(is_clear, is_floor);
                let encounter = self.encounter(ray.chip, cell);
                if arena.is_playable(ray, n).ok()? {
                    moves.push(self.landing(turn, ray, n, cell, is_clear, &encounter)?);
                }
                if !ray.jump {
                    is_clear = circuit.and(is_clear, circuit.not(encounter.with_any));
                }
            }
        }
        Some(moves)
    }

    fn cell(&self, chip: usize) -> WiredCell {
        [row_slot(chip), column_slot(chip)].map(|column| self.columns[column])
    }

    /// By cell: 1 unless it is a wall.
    fn floor(&self) -> Option<Arc<[i64]>> {
        let grid = self.arena.grid;
        let floor = self.arena.floor().filter(|_| grid.size.area() <= MOST_CELLS)?;
        Some((0..grid.area()).map(|cell| floor.contains(cell).into()).collect())
    }

    /// Gives whether the step ends on the floor.
    fn step(&self, cell: &mut WiredCell, ray: &Ray, floor: Option<&Arc<[i64]>>) -> Wire {
        let circuit = &self.circuit;
        let grid = self.arena.grid;
        let axes =
            [(ray.by.dx, grid.size.h, grid.wrap.rows), (ray.by.dy, grid.size.w, grid.wrap.columns)];
        let mut is_off_board = Wire::ZERO;
        let mut from_corner = *cell;
        for ((at, offset), (by, length, wraps)) in cell.iter_mut().zip(&mut from_corner).zip(axes) {
            *offset = circuit.offset(circuit.offset(*at, by), -grid.origin);
            if wraps {
                *offset = circuit.binary(Binary::Modulo, *offset, circuit.constant(length));
            }
            is_off_board = circuit.or(is_off_board, circuit.is_outside(*offset, (0, length - 1)));
            *at = circuit.offset(*offset, grid.origin);
        }
        let index = || circuit.sum(from_corner.into_iter().zip(grid.strides()));
        let is_floor = floor.map_or(Wire::ONE, |floor| circuit.lookup(floor, index()));
        circuit.and(circuit.not(is_off_board), is_floor)
    }

    fn stands_on(&self, chip: usize, cell: WiredCell) -> Wire {
        self.circuit
            .all(self.cell(chip).into_iter().zip(cell).map(|(a, b)| self.circuit.equal(a, b)))
    }

    fn encounter(&self, chip: usize, cell: WiredCell) -> Encounter {
        let Self { arena, circuit, .. } = self;
        let mut found = Encounter {
            with_any: Wire::ZERO,
            with_enemy: Wire::ZERO,
            is_blocked: Wire::ZERO,
            captures: Wire::ZERO,
        };
        for other in (0..arena.chips()).filter(|&other| other != chip) {
            let is_there = self.stands_on(other, cell);
            found.with_any = circuit.or(found.with_any, is_there);
            if arena.are_enemies(chip, other) {
                found.with_enemy = circuit.or(found.with_enemy, is_there);
            }
            // The first chip that does not just stack decides.
            let (own, rival) = match arena.meeting(chip, other) {
                Meeting::Block => (&mut found.is_blocked, found.captures),
                Meeting::Capture => (&mut found.captures, found.is_blocked),
                Meeting::Stack => continue,
            };
            *own = circuit.or(*own, circuit.and(is_there, circuit.not(rival)));
        }
        found
    }

    fn landing(
        &self,
        turn: Side,
        ray: &Ray,
        n: i64,
        cell: WiredCell,
        is_reached: Wire,
        encounter: &Encounter,
    ) -> Option<WiredMove> {
        let Self { arena, circuit, .. } = self;
        let is_allowed = match ray.capturing {
            Capturing::May => Wire::ONE,
            Capturing::Only => encounter.with_enemy,
            Capturing::Never => circuit.not(encounter.with_enemy),
        };
        let passed = circuit.all([is_reached, circuit.not(encounter.is_blocked), is_allowed]);
        let mut path = PathCondition { passed, fault: Wire::ZERO };

        let by = ray.written_vector();
        let [dx, dy, n] = [by.dx, by.dy, n].map(|it| circuit.constant(it));
        let wire_of = |var| match var {
            Var::Argument(index) => Some([dx, dy, n, cell[0], cell[1]][index]),
            _ => self.wire_of(&self.columns, var),
        };
        if let Some(condition) = arena.slide_of(ray).and_then(|it| it.condition.as_ref()) {
            let condition = arena.specialised(condition, Some(turn));
            let mut lowering = Lowering::new(circuit, condition.nodes(), &arena.lists, &wire_of);
            path.test(self, lowering.number(condition.root())?);
        }

        let moved = self.moved(ray.chip, cell, encounter.captures);
        let captures = if arena.game.removes { Wire::ZERO } else { encounter.captures };
        let code = &arena.programs()[turn as usize];
        let Some(instance) = arena.effect_of(code, ray) else {
            let PathCondition { passed: is_made, fault } = path;
            let parts = vec![moved];
            return Some(WiredMove {
                looping: None,
                is_made,
                fault,
                captures,
                parts,
                points: Wire::ZERO,
            });
        };
        let lowering = &mut Lowering::new(circuit, &code.nodes, &arena.lists, &wire_of);
        Some(WiredMove { captures, ..self.effect(lowering, instance, path, &moved)? })
    }

    /// The position with a chip on another cell, and the enemies that it takes there removed.
    fn moved(&self, chip: usize, cell: WiredCell, captures: Wire) -> Vec<Wire> {
        let Self { arena, circuit, .. } = self;
        let mut columns = self.columns.clone();
        [columns[row_slot(chip)], columns[column_slot(chip)]] = cell;
        let is_enemy = |&other: &usize| arena.are_enemies(chip, other);
        for other in (0..arena.chips()).filter(|_| arena.game.removes).filter(is_enemy) {
            let is_taken = circuit.and(captures, self.stands_on(other, cell));
            for (column, removed) in [(row_slot(other), REMOVED.x), (column_slot(other), REMOVED.y)]
            {
                columns[column] =
                    circuit.select(is_taken, circuit.constant(removed), columns[column]);
            }
        }
        columns
    }
}
