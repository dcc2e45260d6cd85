//! The legal moves, in terms.

use super::actions::{ActionEncoder, MoveDemand};
use super::formula::Bindings;
use super::position::GameEncoding;
use super::state::{CellTerms, State};
use crate::formula::Var;
use crate::game::{Capturing, Meeting, Slide};
use crate::prove::smt::{Bool, Int};

/// A move is written out step by step if its directions times its reach are at most this.
const MOST_LISTED: i128 = 128;
/// The longest reach that is written out when a quantifier cannot stand for it.
const LONGEST_LISTED: i128 = 2000;

/// A condition on the position that a move leads to, given whether the move captures.
pub type Postcondition<'a> = &'a dyn Fn(&State, Bool) -> Bool;

impl GameEncoding<'_> {
    /// Whether `then` holds after some move. An `[[end]]` is not looked at.
    pub fn any_move(&self, state: &State, then: Postcondition) -> Bool {
        let t = &self.terms;
        let if_allowed = |next: &State, captures| match self.is_allowed(next) {
            Bool::TRUE => then(next, captures),
            is_allowed => t.and_then(t.any([captures, is_allowed]), || then(next, captures)),
        };
        let by_chips =
            self.any_slide(SlideDemand { from: state, then: &if_allowed, wants_faults: false });
        if self.game.actions.is_empty() {
            return by_chips;
        }
        if self.game.has_sums() {
            t.unsupported("no induction covers a `split`");
            return Bool::FALSE;
        }
        let is_wanted = &|parts: &[State]| if_allowed(&parts[0], Bool::FALSE);
        t.or_else(by_chips, || {
            self.any_action(state, MoveDemand { is_wanted, wants_faults: false })
        })
    }

    pub fn every_move(&self, state: &State, then: Postcondition) -> Bool {
        let t = &self.terms;
        t.not(self.any_move(state, &|next, captures| t.not(then(next, captures))))
    }

    /// Whether the game has an error at this position: a formula has no value, or a move leaves a
    /// range or gives a variable two values. Where it has, the other terms mean nothing.
    pub fn game_faults(&self, state: &State) -> Bool {
        let t = &self.terms;
        let in_play = self.game.ends.iter().rev().fold(self.move_faults(state), |later, end| {
            let is_reached = || t.not(self.truth(&end.when, state));
            let of_score = end.score.as_ref().map_or(Bool::FALSE, |it| self.faults(it, state));
            let of_score = t.and_then(of_score, || self.truth(&end.when, state));
            t.any([self.faults(&end.when, state), of_score, t.and_then(later, is_reached)])
        });
        t.any(self.game.illegal.iter().map(|it| self.faults(it, state)).chain([in_play]))
    }

    /// Whether some move from here is an error.
    fn move_faults(&self, state: &State) -> Bool {
        let t = &self.terms;
        let then = &|next: &State, captures| t.not(t.any([captures, self.keeps_ranges(next)]));
        let is_wanted = &|parts: &[State]| t.any(parts.iter().map(|part| then(part, Bool::FALSE)));
        let by_chips = || self.any_slide(SlideDemand { from: state, then, wants_faults: true });
        t.any([
            t.and_then(self.game.general_key.is_some().into(), by_chips),
            self.any_action(state, MoveDemand { is_wanted, wants_faults: true }),
        ])
    }

    fn any_slide(&self, demand: SlideDemand) -> Bool {
        let mover = demand.from.turn;
        let chips = 0..self.game.chips.len();
        let next = demand.from.with_turn(mover.other());
        if self.game.together[mover as usize] {
            let own = chips.filter(|&chip| self.game.chips[chip].owner == Some(mover));
            let own = Vec::from_iter(own);
            // To move all of no chips is no move, and not a pass.
            return self
                .terms
                .and_then((!own.is_empty()).into(), || self.move_each(&next, &own, demand));
        }
        self.terms.any(chips.map(|chip| self.move_chip(&next, chip, demand)))
    }

    fn move_each(&self, state: &State, chips: &[usize], demand: SlideDemand) -> Bool {
        let Some((&chip, others)) = chips.split_first() else {
            return (demand.then)(state, Bool::FALSE);
        };
        let then = &|moved: &State, _| self.move_each(moved, others, demand);
        self.move_chip(state, chip, SlideDemand { then, ..demand })
    }

    fn move_chip(&self, state: &State, chip: usize, demand: SlideDemand) -> Bool {
        let t = &self.terms;
        let moves = self.game.chips[chip].moves.iter().filter(|one| one.is_for(demand.from.turn));
        let rays = moves.flat_map(|one| one.by.iter().map(move |by| (one, by)));
        t.any(rays.map(|(definition, by)| {
            let by = by.each_ref().map(|formula| self.total_number(formula, state));
            let stays = self.coincide(by, [t.constant(0); 2]);
            let slide = SlideEncoder { encoding: self, state, chip, definition, by, demand };
            t.any([
                t.and_then(stays, || slide.stops(slide.start(), || t.constant(1), Bool::FALSE)),
                t.and_then(t.not(stays), || slide.any_length()),
            ])
        }))
    }
}

/// What is asked of the chips' moves from one position.
#[derive(Clone, Copy)]
struct SlideDemand<'a> {
    from: &'a State,
    then: Postcondition<'a>,
    /// Whether a move also counts if its `set` or its `score` is an error.
    wants_faults: bool,
}

/// One chip going in one direction, which is not `[0, 0]`.
struct SlideEncoder<'a> {
    encoding: &'a GameEncoding<'a>,
    state: &'a State,
    chip: usize,
    definition: &'a Slide,
    by: CellTerms,
    demand: SlideDemand<'a>,
}

impl SlideEncoder<'_> {
    fn any_length(&self) -> Bool {
        let t = &self.encoding.terms;
        let reach =
            self.definition.reach.as_ref().map(|it| self.encoding.total_number(it, self.state));
        match (reach.and_then(|reach| t.as_constant(reach)), self.as_line()) {
            (Some(reach), _) if reach <= MOST_LISTED / self.definition.by.len() as i128 => {
                self.step_by_step(reach)
            }
            (Some(reach @ ..=LONGEST_LISTED), line)
                if line.is_err() || self.definition.only.is_some() || reach <= 1 =>
            {
                self.step_by_step(reach)
            }
            (_, Ok(by)) => t.exists(|n| {
                let in_reach = reach.map_or(Bool::TRUE, |reach| t.at_most(n, reach));
                t.all([t.less(t.constant(0), n), in_reach, self.in_one_go(by, n)])
            }),
            (_, Err(lacking)) => {
                self.cannot_express(lacking);
                Bool::FALSE
            }
        }
    }

    fn cannot_express(&self, lacking: &str) {
        let encoding = self.encoding;
        let name = &self.encoding.game.chips[self.chip].name;
        encoding.terms.unsupported(format!(
            "linear arithmetic cannot express {lacking}, which chip {name} has"
        ));
    }

    fn wraps(&self, axis: usize) -> bool {
        [self.encoding.game.wrap.rows, self.encoding.game.wrap.columns][axis]
    }

    /// The direction as numbers, if the cell after `n` steps is linear in `n`.
    fn as_line(&self) -> Result<[i128; 2], &'static str> {
        let [Some(dx), Some(dy)] = self.by.map(|part| self.encoding.terms.as_constant(part)) else {
            return Err("a long slide whose direction depends on the board's size");
        };
        if dx != 0 && dy != 0 && (self.wraps(0) || self.wraps(1)) {
            return Err("a long diagonal slide on a board that wraps");
        }
        Ok([dx, dy])
    }

    fn start(&self) -> CellTerms {
        self.state.cell(self.chip)
    }

    /// Every other chip's cell, with what happens on landing there.
    fn others(&self) -> impl Iterator<Item = (CellTerms, Meeting)> {
        let others = (0..self.encoding.game.chips.len()).filter(|&other| other != self.chip);
        others.map(|other| (self.state.cell(other), self.encoding.game.meeting(self.chip, other)))
    }

    /// Whether the chip may stop on `cell`, its `n`th, and `then` holds.
    fn lands(&self, cell: CellTerms, n: Int) -> Bool {
        let encoding = self.encoding;
        let t = &self.encoding.terms;
        let meets = |wanted: Meeting| {
            let such = self.others().filter(|&(_, meeting)| meeting == wanted);
            t.any(such.map(|(other, _)| encoding.coincide(cell, other)))
        };
        let value_of =
            |var| if var == Var::Argument(0) { n } else { encoding.value_of(var, self.state) };
        let only = self.definition.only.as_ref();
        let playable = only.map_or(Bool::TRUE, |only| {
            encoding.encoder().truth_of(only, &encoding.total(only, &value_of))
        });
        t.and_then(t.all([playable, t.not(meets(Meeting::Block))]), || {
            self.stops(cell, || n, meets(Meeting::Capture))
        })
    }

    /// Whether the move's `capture` and `if` let the chip stop on `cell` after `n` steps, and `then`
    /// holds after its `set`.
    fn stops(&self, cell: CellTerms, n: impl Fn() -> Int, captures: Bool) -> Bool {
        let Self { encoding, definition, demand, .. } = *self;
        let t = &encoding.terms;
        let on_enemy = || {
            let chips = 0..encoding.game.chips.len();
            let enemies = chips.filter(|&other| encoding.game.are_enemies(self.chip, other));
            t.any(enemies.map(|other| encoding.coincide(cell, self.state.cell(other))))
        };
        let suits = match definition.capturing {
            Capturing::May => Bool::TRUE,
            Capturing::Only => on_enemy(),
            Capturing::Never => t.not(on_enemy()),
        };
        let bound = || Bindings::of_arguments(vec![self.by[0], self.by[1], n(), cell[0], cell[1]]);
        let holds = definition.condition.as_ref().map_or(Bool::TRUE, |condition| {
            let partial = encoding.partial(condition, demand.from, &bound());
            encoding.encoder().truth_of(condition, &encoding.without_fault(condition, partial))
        });
        let base = &self.state.with_cell(self.chip, cell);
        t.and_then(t.all([suits, holds]), || {
            let Some(action) = &definition.effect else { return (demand.then)(base, captures) };
            let is_wanted =
                &|parts: &[State]| t.any(parts.iter().map(|it| (demand.then)(it, Bool::FALSE)));
            let effect = ActionEncoder {
                encoding,
                state: demand.from,
                base,
                action,
                demand: MoveDemand { is_wanted, wants_faults: demand.wants_faults },
            };
            t.any([
                t.and_then(captures, || (demand.then)(base, Bool::TRUE)),
                t.and_then(t.not(captures), || effect.play(&bound())),
            ])
        })
    }

    fn step_by_step(&self, reach: i128) -> Bool {
        let encoding = self.encoding;
        let t = &self.encoding.terms;
        let mut cell = self.start();
        let mut is_open = Bool::TRUE;
        t.any((1..=reach).map(|n| {
            cell = [0, 1].map(|axis| self.wrapped(axis, t.add(cell[axis], self.by[axis])));
            let is_home = encoding.coincide(cell, self.start());
            let arrives = t.all([is_open, encoding.is_floor(self.chip, cell), t.not(is_home)]);
            let in_the_way = self.others().filter(|_| !self.definition.jump);
            let is_stopped = t.any(in_the_way.map(|(other, _)| encoding.coincide(cell, other)));
            is_open = t.all([arrives, t.not(is_stopped)]);
            t.and_then(arrives, || self.lands(cell, t.constant(n)))
        }))
    }

    /// Whether the slide of `n >= 1` steps is a move, and `then` holds.
    fn in_one_go(&self, by: [i128; 2], n: Int) -> Bool {
        let encoding = self.encoding;
        let t = &self.encoding.terms;
        let start = self.start();
        let after = |m: Int| {
            [0, 1].map(|axis| self.wrapped(axis, t.sum([(start[axis], 1), (m, by[axis])], 0)))
        };
        let is_before = |m: Int, n: Int| t.all([t.less(t.constant(0), m), t.less(m, n)]);
        let axis = usize::from(by[0] == 0);
        let step = by[axis];
        let length = encoding.size[axis];
        // Whether one of the steps before the `n`th is onto `cell`. Each lap gives one candidate.
        let crosses = |cell: CellTerms, n: Int| {
            t.any((0..=self.most_laps(axis)).map(|laps| {
                let distance = [(cell[axis], 1), (start[axis], -1), (length, laps * step.signum())];
                let (m, _) = t.divide(t.sum(distance, 0), step);
                t.all([is_before(m, n), encoding.coincide(after(m), cell)])
            }))
        };
        let comes_home = t.and_then(self.wraps(axis).into(), || {
            t.any([t.at_most(length, n), crosses(start, t.plus(n, 1))])
        });
        let in_the_way = self.others().filter(|_| !self.definition.jump);
        let is_stopped = t.any(in_the_way.map(|(other, _)| crosses(other, n)));
        let hits_wall = t.exists(|m| t.all([encoding.is_wall(after(m)), is_before(m, n)]));
        let fails = t.any([comes_home, is_stopped, hits_wall]);
        t.all([encoding.is_floor(self.chip, after(n)), t.not(fails), self.lands(after(n), n)])
    }

    /// How often the slide can cross the seam: no more often than its step is long, since it takes
    /// no more steps than the board is long.
    fn most_laps(&self, axis: usize) -> i128 {
        let t = &self.encoding.terms;
        match t.as_constant(self.by[axis]) {
            _ if !self.wraps(axis) => 0,
            Some(step) if t.has_room_for(step.unsigned_abs()) => step.abs(),
            _ => {
                self.cannot_express("a step that wraps and depends on the board's size");
                0
            }
        }
    }

    /// Brings a coordinate back onto the board, without `%` by the unknown length.
    fn wrapped(&self, axis: usize, at: Int) -> Int {
        let t = &self.encoding.terms;
        let length = self.encoding.size[axis];
        let origin = t.constant(self.encoding.game.origin);
        let sign = t.as_constant(self.by[axis]).map_or(0, i128::signum);
        let unwound = |laps: i128| t.sum([(at, 1), (length, -sign * laps)], 0);
        let most = self.most_laps(axis);
        (0..most).rev().fold(unwound(most), |further, laps| {
            let is_back = match sign {
                1 => t.less(unwound(laps), t.add(origin, length)),
                _ => t.at_most(origin, unwound(laps)),
            };
            t.choose(is_back, unwound(laps), further)
        })
    }
}
