//! The game's `[[end]]`s, for a whole slab at once.

use crate::error::Result;
use crate::formula::{BatchEvaluator, Builder, Input, Interval, Var};
use crate::game::{Arena, Chip};
use crate::position::{Outcome, Side, coordinate};
use crate::solve::slab::run::run_lanes;
use crate::solve::slab::site::{Slab, SlabContext};

const CHUNK: usize = 1024;

pub struct Ends {
    /// By turn: 0 where play goes on, and otherwise one more than the outcome.
    results: Option<[BatchEvaluator; 2]>,
    /// The inner chip's coordinates from lane `filled_from`.
    xs: Vec<i32>,
    ys: Vec<i32>,
    filled_from: Option<usize>,
}

impl Ends {
    pub fn new(arena: &Arena) -> Self {
        let game = &arena.game;
        let result = |turn| {
            let mut builder = Builder::default();
            let mut result = builder.constant(0);
            for end in game.ends.iter().rev() {
                let when = builder.import(&end.when);
                let outcome = builder.constant(1 + end.winner.outcome(turn) as i64);
                result = builder.select(when, outcome, result);
            }
            BatchEvaluator::new(&arena.flattened(builder.formula(result, "")))
        };
        let results = (!game.ends.is_empty()).then(|| Side::BOTH.map(result));
        Self { results, xs: Vec::new(), ys: Vec::new(), filled_from: None }
    }

    /// Visits each lane of a legal site in which the game has ended, with the outcome.
    pub fn for_each(
        &mut self,
        context: &SlabContext,
        site: &Slab,
        turn: Side,
        mut visit: impl FnMut(usize, Outcome),
    ) -> Result<()> {
        let Some(results) = &mut self.results else { return Ok(()) };
        let SlabContext { arena, layout, .. } = context;
        let mut codes = [0i8; CHUNK];
        for lanes in run_lanes(layout.lanes(), CHUNK) {
            if self.filled_from.replace(lanes.start) != Some(lanes.start) {
                self.xs.resize(lanes.len(), 0);
                self.ys.resize(lanes.len(), 0);
                layout.grid.fill_coordinates(lanes.start, &mut self.xs, &mut self.ys);
            }
            let input = |var| match var {
                _ if var == Chip::row(layout.inner) => {
                    Input::Each(&self.xs, Interval::new(0, layout.grid.size.h))
                }
                _ if var == Chip::column(layout.inner) => {
                    Input::Each(&self.ys, Interval::new(0, layout.grid.size.w))
                }
                Var::Slot(slot) => Input::Same(coordinate(&site.cells, slot)),
                Var::Turn => Input::Same(turn as i64),
                _ => Input::Same(arena.setting.value_of(var)),
            };
            let is_legal = |lane| context.is_legal(site, lanes.start + lane);
            let codes = &mut codes[..lanes.len()];
            if let Err((lane, _)) =
                results[turn as usize].eval(&arena.lists, &input, &is_legal, codes)
            {
                // One position at a time gives the same fault, and names the formula.
                arena.ended(&layout.position(turn, site.index, lanes.start + lane))?;
            }
            let busy = codes
                .chunks(16)
                .enumerate()
                .filter(|(_, codes)| codes.iter().fold(0, |any, code| any | code) != 0);
            for (group, codes) in busy {
                for (lane, &code) in
                    (16 * group..).zip(codes).filter(|&(lane, &code)| code != 0 && is_legal(lane))
                {
                    visit(lanes.start + lane, Outcome::ALL[code as usize - 1]);
                }
            }
        }
        Ok(())
    }
}
