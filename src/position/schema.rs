//! The names of a position's integers, and their order.

use super::{Cell, Position};

/// One variable of a position: a number, or a list of them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Slot {
    pub name: String,
    pub is_list: bool,
    order: Sorting,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Sorting {
    Any,
    Ascending,
    /// With the next slot it makes pairs, which ascend.
    FirstOfPair,
    SecondOfPair,
}

/// A game's slots, in table order.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Schema {
    slots: Vec<Slot>,
}

/// Where each slot lies among a position's integers, once the lists have their lengths. With the
/// pair of lists `xh`, `yh` of 2, a number `n` and a list `heap` of 3:
///
/// ```text
///   column   0    1    2    3    4   5      6      7
///            xh0  yh0  xh1  yh1  n   heap0  heap1  heap2
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Columns {
    /// By slot.
    spans: Vec<SlotColumns>,
    width: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct SlotColumns {
    first: usize,
    stride: usize,
    length: usize,
    order: Sorting,
}

impl Slot {
    /// As a formula names the number, or an item of the list.
    pub fn item_name(&self, item: usize) -> String {
        if self.is_list { format!("{}[{item}]", self.name) } else { self.name.clone() }
    }
}

impl Schema {
    /// Adds a chip's row and column. Chips come first, so chip `i` has the slots [`row_slot`] and
    /// [`column_slot`] of `i`.
    pub fn push_chip(&mut self, name: &str, is_list: bool) {
        for (axis, order) in [('x', Sorting::FirstOfPair), ('y', Sorting::SecondOfPair)] {
            self.slots.push(Slot { name: format!("{axis}{name}"), is_list, order });
        }
    }

    pub fn push_number(&mut self, name: &str) {
        self.slots.push(Slot { name: name.to_owned(), is_list: false, order: Sorting::Any });
    }

    pub fn push_list(&mut self, name: &str, is_sorted: bool) {
        let order = if is_sorted { Sorting::Ascending } else { Sorting::Any };
        self.slots.push(Slot { name: name.to_owned(), is_list: true, order });
    }

    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.slots.iter().map(|slot| slot.name.as_str())
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.names().position(|known| known == name)
    }

    /// `lengths` is by slot, with 1 for a number.
    pub fn columns(&self, lengths: &[usize]) -> Columns {
        let mut columns = Columns::default();
        for (slot, &length) in self.slots.iter().zip(lengths) {
            let (first, stride) = match slot.order {
                Sorting::Any | Sorting::Ascending => (columns.width, 1),
                Sorting::FirstOfPair => (columns.width, 2),
                Sorting::SecondOfPair => (columns.width - length + 1, 2),
            };
            columns.spans.push(SlotColumns { first, stride, length, order: slot.order });
            columns.width += length;
        }
        columns
    }

    /// As in a table's header.
    pub fn column_names(&self, columns: &Columns) -> Vec<String> {
        let name = |(slot, item): (usize, usize)| match &self.slots[slot] {
            Slot { name, is_list: true, .. } => format!("{name}{item}"),
            Slot { name, .. } => name.clone(),
        };
        columns.items().into_iter().map(name).collect()
    }
}

impl Columns {
    pub fn width(&self) -> usize {
        self.width
    }

    pub fn length(&self, slot: usize) -> usize {
        self.spans[slot].length
    }

    /// The column of an item of a list, or with 0 of a number.
    #[inline]
    pub fn of(&self, slot: usize, item: usize) -> usize {
        let span = &self.spans[slot];
        span.first + item * span.stride
    }

    pub fn all_of(&self, slot: usize) -> impl Iterator<Item = usize> + use<> {
        let SlotColumns { first, stride, length, .. } = self.spans[slot];
        (first..).step_by(stride).take(length)
    }

    /// By column: its slot, and its place in that.
    pub fn items(&self) -> Vec<(usize, usize)> {
        let mut items = vec![(0, 0); self.width];
        for slot in 0..self.spans.len() {
            for (item, column) in self.all_of(slot).enumerate() {
                items[column] = (slot, item);
            }
        }
        items
    }

    /// Writes the integers of a slot, or of a pair of slots, in any order that it would sort.
    pub fn fill_from(&self, slot: usize, values: &[i64], position: &mut Position) {
        let span = &self.spans[slot];
        position.values_mut()[span.first..][..values.len()].copy_from_slice(values);
        span.sort(position);
    }

    /// Sorts the sorted lists and the like chips, so that equal positions compare equal.
    #[inline]
    pub fn canonicalise(&self, position: &mut Position) {
        self.spans.iter().filter(|span| span.length > 1).for_each(|span| span.sort(position));
    }
}

impl SlotColumns {
    #[inline]
    fn sort(&self, position: &mut Position) {
        let values = &mut position.values_mut()[self.first..];
        match self.order {
            Sorting::Ascending => values[..self.length].sort_unstable(),
            Sorting::FirstOfPair => values.as_chunks_mut::<2>().0[..self.length].sort_unstable(),
            Sorting::Any | Sorting::SecondOfPair => {}
        }
    }
}

pub const fn row_slot(chip: usize) -> usize {
    2 * chip
}

pub const fn column_slot(chip: usize) -> usize {
    2 * chip + 1
}

/// The value of a slot, among chips that stand on these cells.
#[inline]
pub fn coordinate(cells: &[Cell], slot: usize) -> i64 {
    let cell = cells[slot / 2];
    [cell.x, cell.y][slot % 2]
}
