//! What is settled before any work: which engine solves a setting, and whether that fits.

use super::graph::{AMPLE_BYTES_PER_POSITION, LEAST_BYTES_PER_POSITION};
use super::solver::{Solver, Usage};
use super::{slab, vector};
use crate::error::{Error, Result, bail};
use crate::game::{Arena, Setting};
use crate::position::{Side, Size};
use crate::text::{bytes, grouped};

/// Cells, slabs and depths are counted in 32 bits.
const MAX_CELLS: u128 = i32::MAX as u128;
/// The most roots that the graph engines try.
const MAX_LISTED: f64 = 1e11;
/// Where a graph fits so many times over, a closer estimate is not worth wiring the moves for.
const ROOMY: u128 = 16;

/// Which engine solves a setting.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Plan {
    Slab,
    /// The graph engines, once the vector engines have given up.
    Graph,
}

impl Solver {
    pub fn plan(&self, arena: &Arena) -> Plan {
        if !self.plain && slab::takes(arena, self) { Plan::Slab } else { Plan::Graph }
    }

    /// Refuses at once what cannot be done, and otherwise gives the bytes that will be left.
    pub fn check(&self, arena: &Arena, usage: Usage) -> Result<u128> {
        arena.game.require_moves("solving")?;
        self.check_grundy(arena)?;
        self.admit(arena, usage, self.table_bytes(arena, usage))
    }

    pub fn check_grundy(&self, arena: &Arena) -> Result<()> {
        if let Some(why) = self.grundy.then(|| arena.game.why_not_impartial()).flatten() {
            bail!("{} has no Grundy values: {why}", arena.game.name);
        }
        Ok(())
    }

    /// The vector engines may give up late, as when depths outgrow their type. This then spares
    /// the graph engines a hopeless try. `as_vectors` is what the former needed, if that was why.
    pub(super) fn check_fallback(
        &self,
        arena: &Arena,
        usage: Usage,
        as_vectors: Option<u128>,
    ) -> Result<()> {
        self.admit(arena, usage, graph_bytes(arena).into_iter().chain(as_vectors).min()).map(drop)
    }

    /// The bytes beside the overhead: at most this for slabs, and at least this for the other
    /// engines, which check as they go. `None` if the setting is too large to index.
    pub fn table_bytes(&self, arena: &Arena, usage: Usage) -> Option<u128> {
        if self.plan(arena) == Plan::Slab {
            let area = arena.grid.size.area();
            let is_indexable = area <= MAX_CELLS && arena.places() / area <= MAX_CELLS;
            return is_indexable.then(|| slab::memory(arena, self, usage));
        }
        let as_graph = graph_bytes(arena);
        if as_graph.is_some_and(|it| self.spare_beside(ROOMY * it).is_some()) {
            return as_graph;
        }
        as_graph.into_iter().chain(vector::least_bytes(arena, self, usage)).min()
    }

    /// Whether there is room even if the solve goes badly, and so ends in the graph engines.
    pub(super) fn has_ample_room(&self, arena: &Arena, usage: Usage) -> bool {
        let positions = || arena.size_bound() * Side::BOTH.len() as f64;
        let needed = match self.plan(arena) {
            Plan::Slab => self.table_bytes(arena, usage),
            Plan::Graph => Some((positions() * AMPLE_BYTES_PER_POSITION) as u128),
        };
        needed.is_some_and(|it| self.spare_beside(it).is_some())
    }

    fn admit(&self, arena: &Arena, usage: Usage, table_bytes: Option<u128>) -> Result<u128> {
        let spare = table_bytes.and_then(|it| self.spare_beside(it));
        spare.ok_or_else(|| self.refusal(arena, usage, table_bytes))
    }

    fn refusal(&self, arena: &Arena, usage: Usage, table_bytes: Option<u128>) -> Error {
        let plan = self.plan(arena);
        let mut remedy = self.remedy(arena, usage);
        let cause = match table_bytes.map(|it| self.overhead() + it) {
            None => format!("is too large: {}", passed_limit(arena, plan)),
            Some(needed) if needed <= self.memory => {
                format!("needs {} of memory, which the system refuses", bytes(needed))
            }
            Some(needed) => {
                remedy += ", or allow more with --max-memory";
                format!(
                    "needs {} of memory, and {} is available",
                    bytes(needed),
                    bytes(self.memory)
                )
            }
        };
        Error::out_of_memory(format!(
            "the table of {} has {} positions and {cause}; {remedy}",
            arena.title(),
            rough_count(arena, plan)
        ))
    }

    fn remedy(&self, arena: &Arena, usage: Usage) -> String {
        if !arena.game.variables.is_empty() {
            return "lower --upto or the parameters, or give a [start] so that only what play reaches is stored".to_owned();
        }
        match self.largest_that_fits(arena, usage) {
            Some(size) => {
                format!("the largest board of that shape that fits is {size}. Use a smaller board")
            }
            None if self.is_overhead_mostly_threads() => {
                "not even a 1x1 board fits. Use fewer --threads".to_owned()
            }
            None => {
                "not even a 1x1 board fits. Use a shorter sweep or a smaller --batch".to_owned()
            }
        }
    }

    /// Shrinks both sides in proportion.
    fn largest_that_fits(&self, arena: &Arena, usage: Usage) -> Option<Size> {
        let Size { h, w } = arena.grid.size;
        let scaled = |longer: i64| {
            let side = |side: i64| {
                (i128::from(side) * i128::from(longer) / i128::from(h.max(w))).max(1) as i64
            };
            Size { h: side(h), w: side(w) }
        };
        let size_fits = |size| {
            let smaller =
                Arena::new(&arena.game, Setting { size, map: None, ..arena.setting.clone() });
            smaller
                .ok()
                .and_then(|arena| self.table_bytes(&arena, usage))
                .is_some_and(|it| self.spare_beside(it).is_some())
        };
        let mut fitting = 0;
        let mut too_large = h.max(w);
        while too_large - fitting > 1 {
            let middle = fitting + (too_large - fitting) / 2;
            if size_fits(scaled(middle)) {
                fitting = middle;
            } else {
                too_large = middle;
            }
        }
        (fitting > 0).then(|| scaled(fitting))
    }
}

/// What the graph engines need at the least, or `None` if they cannot list the roots.
fn graph_bytes(arena: &Arena) -> Option<u128> {
    let (count, are_ranges_fixed) = arena.root_count();
    if !are_ranges_fixed {
        return Some(0);
    }
    let tried = count * arena.root_turns().len() as f64;
    let may_be_sparse = arena.game.illegal.is_some() || arena.may_have_walls();
    let sure_to_be_kept = if may_be_sparse { 0.0 } else { tried };
    (tried <= MAX_LISTED).then_some((sure_to_be_kept * LEAST_BYTES_PER_POSITION) as u128)
}

fn rough_count(arena: &Arena, plan: Plan) -> String {
    let per_side = match plan {
        Plan::Slab => arena.places(),
        Plan::Graph => arena.root_count().0 as u128,
    };
    match per_side.saturating_mul(arena.root_turns().len() as u128) {
        u128::MAX => "more than 10^38".to_owned(),
        count => format!("about {}", grouped(count)),
    }
}

/// For a setting that is too large to index.
fn passed_limit(arena: &Arena, plan: Plan) -> String {
    let limit = grouped(MAX_CELLS);
    match plan {
        Plan::Graph => format!("the limit for listing is {}", grouped(MAX_LISTED as u64)),
        Plan::Slab if arena.grid.size.area() > MAX_CELLS => {
            format!("the limit for a board that is solved is {limit} cells")
        }
        Plan::Slab => format!("the limit is {limit} ways to place all chips but one"),
    }
}
