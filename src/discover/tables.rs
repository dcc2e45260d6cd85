//! The truth: samples of solved boards, and checks of a rule on whole tables.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use fastrand::Rng;

use super::Effort;
use super::domain::Domain;
use super::examples::{Examples, Sample};
use super::survey::Axis;
use crate::error::Result;
use crate::formula::Formula;
use crate::game::{Arena, Board};
use crate::parallel::{PerThread, each};
use crate::position::{Cell, Position, Side, Size, Value};
use crate::rule::{Rule, Statement};
use crate::solve::{Boards, Solution, Usage};
use crate::table::{Batch, Needs, Source};
use crate::verify::{Judge, Mark};

/// The most wrong positions that one check brings back.
const MOST_MISSES: usize = 2000;

/// The smallest first, without repeats.
pub fn sort(boards: &mut Vec<Board>) {
    boards.sort_by(|a, b| a.smallness().cmp(&b.smallness()));
    boards.dedup();
}

/// Splits sorted boards into ever larger stages, so that a wrong rule is found out cheaply.
pub fn stages<'b>(domain: &Domain, boards: &'b [Board]) -> Vec<&'b [Board]> {
    let (mut stages, mut first, mut places) = (Vec::new(), 0, 0);
    for (index, board) in boards.iter().enumerate() {
        places += domain.places(board.size);
        if places >> (19 + 2 * stages.len()) > 0 || index + 1 == boards.len() {
            stages.push(&boards[first..=index]);
            first = index + 1;
        }
    }
    stages
}

/// `board` and some a little larger, as far as they are small enough to solve.
pub fn boards_around(domain: &Domain, board: &Board, effort: &Effort) -> Vec<Board> {
    let grown = |(rows, columns): (i64, i64)| {
        let size =
            Size { h: board.size.h.saturating_add(rows), w: board.size.w.saturating_add(columns) };
        let most_places = if size == board.size { 1 << 25 } else { 1 << 21 };
        let board = Board { size, ..board.clone() };
        let fits = |arena| effort.solver.check(&arena, Usage::Stream).is_ok();
        (domain.places(size) <= most_places
            && Arena::new(&domain.game, board.clone()).is_ok_and(fits))
        .then_some(board)
    };
    [(0, 0), (0, 1), (1, 0), (2, 2), (5, 0), (0, 5)].into_iter().filter_map(grown).collect()
}

/// The boards that the first examples come from: every small one, and a choice of the larger.
pub fn first_boards(domain: &Domain, effort: &Effort) -> Vec<Board> {
    let is_lone = domain.game.chips.len() == 1;
    let mut boards = domain.small_boards(if is_lone { 60_000 } else { 200_000 });
    let longest = if is_lone { 100 } else { 40 };
    boards.extend(domain.some_boards(longest, 1 << 18, 120, &mut effort.rng(4)));
    if is_lone {
        let is_strip = |board: &Board| board.size.h == 1 || board.size.w == 1;
        boards.extend(
            Axis::BOTH.into_iter().flat_map(|axis| domain.long_boards(axis)).filter(is_strip),
        );
    }
    sort(&mut boards);
    boards
}

/// More boards for a game that proves hard. Most are long and narrow, where an irregular start can
/// go on for longest.
pub fn further_boards(domain: &Domain, effort: &Effort) -> Vec<Board> {
    let mut rng = effort.rng(7);
    let mut narrow = domain.sizes(110, 1 << 18);
    narrow.retain(|size| (2..=8).contains(&size.h.min(size.w)) && size.h.max(size.w) > 24);
    let mut boards = domain.pick(narrow, 80, &mut rng);
    boards.extend(domain.some_boards(48, 1 << 19, 60, &mut rng));
    sort(&mut boards);
    boards
}

/// Boards that are larger in one direction at least than any of the `known`; more so in each
/// `round`.
pub fn fresh_boards(domain: &Domain, known: &[Board], round: u32, effort: &Effort) -> Vec<Board> {
    const LONGEST: i64 = 1 << 14;
    let is_lone = domain.game.chips.len() == 1;
    let most_places = (if is_lone { 1 << 16 } else { 1 << 20 }) * u128::from(2 + round.min(14)) / 2;
    let longest = known.iter().map(|board| board.size.h.max(board.size.w)).max().unwrap_or(1);
    let known: HashSet<Size> = known.iter().map(|board| board.size).collect();
    let is_fresh = |size: &Size| known.iter().all(|old| size.h > old.h || size.w > old.w);
    let mut sizes = domain.sizes((longest + longest / 2).min(LONGEST), most_places);
    let broadest = sizes.iter().copied().max_by_key(|size| (size.h.min(size.w), size.area()));
    let mut rng = effort.rng(100 + u64::from(round));
    rng.shuffle(&mut sizes);
    let sizes = sizes.into_iter().filter(is_fresh).take(1000).collect();
    let count = 10.max(domain.settings.len());
    let mut boards = domain.pick(sizes, count, &mut rng);
    let broadest = broadest.filter(is_fresh).into_iter().flat_map(|size| domain.boards_of(size));
    boards.extend(rng.choice(Vec::from_iter(broadest)));
    sort(&mut boards);
    boards
}

/// Examples from each board, with the values of the terms that have these `formulas`.
pub fn examples(
    domain: &Domain,
    boards: &[Board],
    formulas: &[Formula],
    effort: &Effort,
) -> Result<Examples> {
    let parts = each(true, boards.iter().zip(1000..), |(board, stream)| {
        let solution = domain.solve(board.clone(), effort)?;
        Examples::of(&sample(domain, &solution, effort, &mut effort.rng(stream))?, formulas)
    })?;
    let mut examples = Examples::new(formulas.len());
    parts.iter().for_each(|part| examples.append(part));
    Ok(examples.distinct())
}

fn sample(domain: &Domain, solution: &Solution, effort: &Effort, rng: &mut Rng) -> Result<Sample> {
    const PER_BOARD: usize = 1200;
    let (arena, mut positions) = (&solution.arena, Vec::new());
    let is_strip = arena.chips() == 1 && arena.grid.size.h.min(arena.grid.size.w) == 1;
    for turn in domain.selection.turns() {
        let mut candidates: Vec<Position> = match solution.layout.per_side() {
            places if places <= PER_BOARD || is_strip => solution.layout.positions(turn).collect(),
            _ => some_positions(solution, turn, PER_BOARD, rng),
        };
        candidates.sort_unstable();
        candidates.dedup();
        for position in candidates {
            let Some(value) = solution.value(&position) else { continue };
            let filter = domain.selection.filter.as_ref();
            if filter.map(|filter| arena.eval(filter, &position)).transpose()? != Some(0) {
                positions.push((position, effort.sought(value)));
            }
        }
    }
    Ok(Sample { board: arena.board.clone(), positions })
}

/// About `count` positions, not all legal. Most lie on either side of a border between outcomes,
/// since those pin a rule down.
fn some_positions(solution: &Solution, turn: Side, count: usize, rng: &mut Rng) -> Vec<Position> {
    const STEPS: usize = 6;
    const FARTHEST: i64 = 8;
    let outcome = |position: &Position| solution.value(position).map(|value| value.outcome);
    let mut positions = Vec::with_capacity(count + 2 * STEPS);
    while positions.len() < count {
        let mut position = Position::new(turn, telling_cells(solution, rng));
        positions.push(position);
        for _ in 0..STEPS {
            let Some(here) = outcome(&position) else { break };
            let (chip, axis) = (rng.usize(..position.cells().len()), Axis::BOTH[rng.usize(..2)]);
            let (cell, sign) = (position.cells()[chip], if rng.bool() { 1 } else { -1 });
            let at = |steps: i64| {
                let mut moved = position;
                moved.place(chip, axis.moved(cell, axis.of(cell) + sign * steps));
                moved
            };
            let change = (1..=FARTHEST)
                .map(|steps| (steps, outcome(&at(steps))))
                .find(|(_, there)| *there != Some(here));
            if let Some((steps, Some(_))) = change {
                let sides = [at(steps - 1), at(steps)];
                positions.extend(sides);
                position = sides[rng.usize(..2)];
            }
        }
    }
    positions
}

/// Cells at random, but often near a wall or each other, which is where the exceptions are.
fn telling_cells(solution: &Solution, rng: &mut Rng) -> Vec<Cell> {
    let grid = solution.arena.grid;
    let mut cells: Vec<Cell> = Vec::new();
    for _ in 0..solution.arena.chips() {
        let neighbour = rng.choice(&cells).copied();
        let [x, y] = Axis::BOTH.map(|axis| {
            let (first, last) = (grid.origin, axis.of(grid.last()));
            let near = rng.i64(0..4) + rng.i64(0..2) * rng.i64(0..4);
            let at = match (rng.u8(..8), neighbour) {
                (0, _) => first + near,
                (1, _) => last - near,
                (2 | 3, Some(cell)) => axis.of(cell) + near,
                (4, Some(cell)) => axis.of(cell) - near,
                _ => first - 1,
            };
            if (first..=last).contains(&at) { at } else { rng.i64(first..=last) }
        });
        cells.push(Cell { x, y });
    }
    cells
}

/// How a rule fared on whole tables.
#[derive(Default)]
pub struct Report {
    pub positions: u64,
    pub claimed: u64,
    /// Some of the wrong positions and their boards, by a hash, so that the choice among them does
    /// not depend on the order in which they were met.
    misses: BTreeMap<u64, (usize, Position, Value)>,
}

impl Report {
    pub fn holds(&self) -> bool {
        self.misses.is_empty()
    }

    fn note(&mut self, hash: u64, miss: (usize, Position, Value)) {
        let is_full = self.misses.len() == MOST_MISSES;
        if !is_full || self.misses.last_key_value().is_some_and(|(&last, _)| hash < last) {
            self.misses.insert(hash, miss);
        }
        if self.misses.len() > MOST_MISSES {
            self.misses.pop_last();
        }
    }

    /// Those of the checked `boards` that the misses come from.
    pub fn refuting(&self, boards: &[Board]) -> Vec<Board> {
        let indices: BTreeSet<usize> = self.misses.values().map(|&(board, ..)| board).collect();
        indices.into_iter().map(|index| boards[index].clone()).collect()
    }

    /// `boards` are those that were checked.
    pub fn missed(&self, boards: &[Board], formulas: &[Formula]) -> Result<Examples> {
        let mut by_board: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        for &(board, position, value) in self.misses.values() {
            by_board.entry(board).or_default().push((position, value));
        }
        let mut examples = Examples::new(formulas.len());
        for (board, positions) in by_board {
            examples.append(&Examples::of(
                &Sample { board: boards[board].clone(), positions },
                formulas,
            )?);
        }
        Ok(examples)
    }
}

/// Shows `visit` every position of the domain on these boards.
pub fn scan(
    domain: &Domain,
    boards: &[Board],
    effort: &Effort,
    visit: &(dyn Fn(&Batch) -> Result<()> + Sync),
) -> Result<()> {
    let (game, solver) = (domain.game.clone(), effort.solver);
    let source = Source::Solve(Boards { game, boards: boards.to_vec(), solver });
    let in_time = |batch: &Batch| effort.check_time().and_then(|()| visit(batch));
    source
        .scan(&domain.selection, Needs { depth: solver.depth, grundy: false }, &|_| (), &in_time)
        .map(drop)
}

/// Judges every position of the domain on these boards. Where the depth is sought, a line that
/// leaves out a depth that exists is wrong.
pub fn check(domain: &Domain, boards: &[Board], rule: &Rule, effort: &Effort) -> Result<Report> {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let is_silent = |line: usize| {
        effort.solver.depth
            && matches!(rule.lines[line].says, Statement::Outcome { depth: None, .. })
    };
    let judges = PerThread::default();
    let judge_batch = |batch: &Batch, (judge, report): &mut (Judge, Report)| {
        for (lane, mark) in judge.marks(batch)?.iter().map(|&mark| Mark(mark)).enumerate() {
            report.positions += u64::from(mark.is_position());
            let Some((line, _)) = mark.claim() else { continue };
            report.claimed += 1;
            if mark.is_wrong() || is_silent(line) && batch.value(lane).depth.is_some() {
                let (board, position) = (batch.board_index, batch.position(lane));
                let miss = (board, position, effort.sought(batch.value(lane)));
                report.note(hasher.hash_one((board, position.turn, position.cells())), miss);
            }
        }
        Ok(())
    };
    scan(domain, boards, effort, &|batch| {
        judges.with(|| (Judge::new(rule), Report::default()), |state| judge_batch(batch, state))
    })?;
    let mut whole = Report::default();
    for (_, part) in judges.into_values() {
        whole.positions += part.positions;
        whole.claimed += part.claimed;
        part.misses.into_iter().for_each(|(hash, miss)| whole.note(hash, miss));
    }
    Ok(whole)
}
