//! Where each placement of chips lives in a dense table.

use super::{Bits, Cell, Grid, Position, REMOVED, Side, Vector, WORD};

/// The most chips in a dense table.
pub const MAX_CHIPS: usize = 8;

/// How the positions of one side to move are arranged.
///
/// One chip is the *inner* one, and its cell index is the *lane*. The cell indices of the other,
/// *outer* chips, read as the digits of one number, are the *slab*. With chips `a`, `b` and inner
/// `c` on a 2x3 board:
///
/// ```text
///   cells   0 1 2      a on 4, b on 1, c on 5:   slab = 4 * 6 + 1 = 25
///           3 4 5                                lane = 5
/// ```
///
/// So a move of the inner chip stays in its slab, and any other move keeps its lane. With the last
/// chip inner, slabs and lanes ascend in table order. Illegal positions have a place too.
///
/// A chip that can be removed has the digit, or the lane, 0 for that, and one more for each cell.
#[derive(Debug, Clone)]
pub struct Layout {
    pub grid: Grid,
    pub inner: usize,
    chips: usize,
    removable: [bool; MAX_CHIPS],
    strides: [usize; MAX_CHIPS],
    slabs: usize,
}

impl Layout {
    /// The lane of a removed inner chip.
    pub const REMOVED_LANE: usize = 0;
    /// Where the inner chip meets one that is removed, or is no outer chip.
    pub const NO_LANE: usize = usize::MAX;

    /// For chips of which each can be removed or not. The board must be small enough that
    /// [`Layout::places`] fits a `usize`.
    pub fn new(grid: Grid, removable: impl ExactSizeIterator<Item = bool>, inner: usize) -> Self {
        let mut layout = Self {
            grid,
            inner,
            chips: removable.len(),
            removable: [false; MAX_CHIPS],
            strides: [0; MAX_CHIPS],
            slabs: 1,
        };
        layout.removable.iter_mut().zip(removable).for_each(|(own, given)| *own = given);
        for chip in layout.outer_chips().rev() {
            layout.strides[chip] = layout.slabs;
            layout.slabs *= grid.area() + layout.first_digit(chip);
        }
        layout
    }

    /// For chips that are never removed.
    pub fn in_table_order(grid: Grid, chips: usize) -> Self {
        Self::new(grid, std::iter::repeat_n(false, chips), chips - 1)
    }

    /// The ways to place `chips` chips on a board of any size, legal or not; saturating.
    pub fn places(grid: &Grid, chips: usize) -> u128 {
        grid.size.area().saturating_pow(chips as u32)
    }

    /// A position's place in table order on a board of any size. It wraps past 10^38 places.
    #[inline]
    pub fn wide_place(grid: &Grid, position: &Position) -> u128 {
        let lengths = [grid.size.h, grid.size.w].into_iter().cycle();
        let digits = position.values().iter().map(|at| (at - grid.origin) as u128).zip(lengths);
        // An odd base keeps the first digits from being shifted out.
        let odd = u128::from(Self::places(grid, position.values().len() / 2) == u128::MAX);
        digits.fold(0, |place, (digit, length)| {
            place.wrapping_mul(length as u128 | odd).wrapping_add(digit)
        })
    }

    pub fn is_in_table_order(&self) -> bool {
        self.inner + 1 == self.chips
    }

    pub fn slabs(&self) -> usize {
        self.slabs
    }

    #[inline]
    pub fn lanes(&self) -> usize {
        self.grid.area() + self.first_digit(self.inner)
    }

    #[inline(always)]
    pub fn is_removable(&self, chip: usize) -> bool {
        self.removable[chip]
    }

    /// A chip's digit, or lane, on the first cell.
    #[inline(always)]
    fn first_digit(&self, chip: usize) -> usize {
        self.removable[chip].into()
    }

    #[inline(always)]
    fn digit(&self, chip: usize, cell: Cell) -> usize {
        if cell == REMOVED { 0 } else { self.grid.index(cell) + self.first_digit(chip) }
    }

    /// Where a chip stands that is on this lane, or on [`Layout::NO_LANE`].
    #[inline]
    pub fn cell(&self, lane: usize) -> Cell {
        let index = lane.checked_sub(self.first_digit(self.inner));
        index.filter(|_| lane != Self::NO_LANE).map_or(REMOVED, |index| self.grid.cell(index))
    }

    #[inline(always)]
    pub fn lane(&self, cell: Cell) -> usize {
        self.grid.index(cell) + self.first_digit(self.inner)
    }

    /// The lanes of the cells with these indices.
    pub fn lanes_of(&self, cells: Bits) -> Bits {
        if !self.is_removable(self.inner) {
            return cells;
        }
        Bits::from_fn(self.lanes(), |lane| lane != Self::REMOVED_LANE && cells.contains(lane - 1))
    }

    /// The inner chip's cells, from lane `first` on.
    pub fn cells_from(&self, first: usize) -> impl Iterator<Item = Cell> + use<> {
        let index = first.checked_sub(self.first_digit(self.inner));
        let removed = index.is_none().then_some(REMOVED);
        removed.into_iter().chain(self.grid.cells_from(index.unwrap_or(0)))
    }

    /// Writes their coordinates.
    pub fn fill_coordinates(&self, first: usize, xs: &mut [i32], ys: &mut [i32]) {
        if let Some(index) = first.checked_sub(self.first_digit(self.inner)) {
            return self.grid.fill_coordinates(index, xs, ys);
        }
        xs[0] = REMOVED.x as i32;
        ys[0] = REMOVED.y as i32;
        self.grid.fill_coordinates(0, &mut xs[1..], &mut ys[1..]);
    }

    /// The words that hold one bit for each lane.
    #[inline]
    pub fn words(&self) -> usize {
        self.lanes().div_ceil(WORD)
    }

    pub fn outer_chips(&self) -> impl DoubleEndedIterator<Item = usize> + Clone + use<> {
        let inner = self.inner;
        (0..self.chips).filter(move |&chip| chip != inner)
    }

    /// By chip: the lane in which the inner chip meets it.
    #[inline(always)]
    pub fn outer_lanes(&self, mut slab: usize) -> [usize; MAX_CHIPS] {
        let mut lanes = [Self::NO_LANE; MAX_CHIPS];
        for chip in self.outer_chips() {
            let stride = self.strides[chip];
            let digit = if stride == 1 { slab } else { slab / stride };
            slab -= digit * stride;
            if let Some(index) = digit.checked_sub(self.first_digit(chip)) {
                lanes[chip] = index + self.first_digit(self.inner);
            }
        }
        lanes
    }

    /// Turns the outer lanes of the slab before this one into its own.
    #[inline(always)]
    pub fn advance(&self, lanes: &mut [usize; MAX_CHIPS], slab: usize) {
        match self.outer_chips().next_back() {
            Some(last) if lanes[last] < self.lanes() - 1 => lanes[last] += 1,
            _ => *lanes = self.outer_lanes(slab),
        }
    }

    /// The slab after an outer chip has been removed from a lane.
    #[inline(always)]
    pub fn without(&self, slab: usize, chip: usize, lane: usize) -> usize {
        slab - (lane + 1 - self.first_digit(self.inner)) * self.strides[chip]
    }

    /// The slab after an outer chip has gone from one lane to another.
    #[inline(always)]
    pub fn moved(&self, slab: usize, chip: usize, from: usize, to: usize) -> usize {
        slab.wrapping_add(to.wrapping_sub(from).wrapping_mul(self.strides[chip]))
    }

    /// The slab and lane of a position.
    #[inline]
    pub fn locate(&self, position: &Position) -> (usize, usize) {
        let digit = |chip| self.digit(chip, position.cell(chip));
        let slab = (0..self.chips).map(|chip| digit(chip) * self.strides[chip]).sum();
        (slab, digit(self.inner))
    }

    pub fn position(&self, turn: Side, slab: usize, lane: usize) -> Position {
        let mut lanes = self.outer_lanes(slab);
        lanes[self.inner] = lane;
        Position::of_cells(turn, lanes[..self.chips].iter().map(|&lane| self.cell(lane)))
    }

    /// The places for one side to move.
    pub fn per_side(&self) -> usize {
        self.slabs * self.lanes()
    }

    /// A position's place among those with its side to move, with no gaps between slabs.
    #[inline]
    pub fn place(&self, position: &Position) -> usize {
        let (slab, lane) = self.locate(position);
        slab * self.lanes() + lane
    }

    /// The places of a slab.
    #[inline]
    pub fn places_of(&self, slab: usize) -> std::ops::Range<usize> {
        slab * self.lanes()..(slab + 1) * self.lanes()
    }

    /// What a chip's digit is worth in a place.
    #[inline(always)]
    fn place_value(&self, chip: usize) -> usize {
        if chip == self.inner { 1 } else { self.strides[chip] * self.lanes() }
    }

    /// The place after a chip has gone from one cell to another.
    #[inline(always)]
    pub fn moved_place(&self, place: usize, chip: usize, from: Cell, to: Cell) -> usize {
        let offset = self.grid.offset(Vector { dx: to.x - from.x, dy: to.y - from.y });
        place.wrapping_add_signed(offset * self.place_value(chip) as isize)
    }

    /// Numbers the pairs of a [`Grid::line_slot`] for a chip and a way to place the later chips.
    pub fn line_in_progress(&self, place: usize, chip: usize, cell: Cell, by: Vector) -> usize {
        self.grid.line_slot(cell, by) * self.place_value(chip) + place % self.place_value(chip)
    }

    /// The inverse of [`Layout::place`].
    pub fn at_place(&self, turn: Side, place: usize) -> Position {
        self.position(turn, place / self.lanes(), place % self.lanes())
    }

    /// Every placement of the chips with `turn` to move, legal or not.
    pub fn positions(&self, turn: Side) -> impl Iterator<Item = Position> + '_ {
        (0..self.per_side()).map(move |place| self.at_place(turn, place))
    }

    /// A lane's bit in a plane whose slabs are each padded to whole words.
    #[inline]
    pub fn plane_bit(&self, slab: usize, lane: usize) -> usize {
        slab * self.words() * WORD + lane
    }

    /// A slab's words in such a plane.
    #[inline(always)]
    pub fn plane_words(&self, slab: usize) -> std::ops::Range<usize> {
        slab * self.words()..(slab + 1) * self.words()
    }
}
