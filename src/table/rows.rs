//! Batches as lines of CSV.

use std::sync::LazyLock;

use super::Batch;
use crate::formula::Input;
use crate::position::Outcome;
use crate::solve::ABSENT;

/// A short field and its comma, padded so that copying it is one move. The last byte is its length.
type Field = [u8; 8];

/// The most bytes in any field, with its comma.
const WIDEST_FIELD: usize = 21;
/// A row's start is copied in pieces of this many bytes.
const PIECE: usize = 32;

/// The empty field, for -1, and then the numbers from 0.
static NUMBERS: LazyLock<Vec<Field>> = LazyLock::new(|| {
    let numbers = (0..10_000).map(|number| field(itoa::Buffer::new().format(number)));
    [field("")].into_iter().chain(numbers).collect()
});

fn field(text: &str) -> Field {
    let mut field = [b','; 8];
    field[..text.len()].copy_from_slice(text.as_bytes());
    field[7] = text.len() as u8 + 1;
    field
}

/// Appends a number and a comma.
fn push_number(text: &mut Vec<u8>, number: i64) {
    text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    text.push(b',');
}

/// Formats the batches of a fresh solve, in which only the last chip's cell varies.
#[derive(Default)]
pub struct RowWriter {
    /// What the rows of a batch share.
    start: Vec<u8>,
    room: Vec<u8>,
}

impl RowWriter {
    /// The rows, with the depths and Grundy values that the batch has.
    pub fn rows(&mut self, batch: &Batch) -> &[u8] {
        let last = batch.arena.chips() - 1;
        let [Input::Each(xs, _), Input::Each(ys, _)] = batch.cells[last] else {
            unreachable!("in table order, the last chip is the inner one")
        };
        self.start.clear();
        batch.arena.board.numbers().for_each(|number| push_number(&mut self.start, number));
        self.start.extend_from_slice(batch.turn.name().as_bytes());
        self.start.push(b',');
        for coordinate in batch.cells[..last].as_flattened() {
            push_number(&mut self.start, coordinate.at(0));
        }
        let start_length = self.start.len();
        self.start.resize(start_length.next_multiple_of(PIECE), 0);
        let most = batch.outcomes.len() * (self.start.len() + 5 * WIDEST_FIELD);
        self.room.resize(most.max(self.room.len()), 0);

        let (first_piece, later_pieces) = self.start.split_at(PIECE);
        let outcomes = Outcome::ALL.map(|outcome| field(outcome.name()));
        let mut pen = Pen { room: &mut self.room, at: 0, numbers: &NUMBERS };
        for (lane, ((&outcome, &x), &y)) in batch.outcomes.iter().zip(xs).zip(ys).enumerate() {
            if outcome == ABSENT {
                continue;
            }
            pen.room[pen.at..][..PIECE].copy_from_slice(first_piece);
            if !later_pieces.is_empty() {
                pen.room[pen.at + PIECE..][..later_pieces.len()].copy_from_slice(later_pieces);
            }
            pen.at += start_length;
            pen.number(x);
            pen.number(y);
            pen.field(&outcomes[outcome as usize]);
            if let Some(depths) = batch.depths {
                pen.number(depths[lane]);
            }
            if let Some(grundy) = batch.grundy {
                pen.number(grundy[lane]);
            }
            pen.room[pen.at - 1] = b'\n';
        }
        let length = pen.at;
        &self.room[..length]
    }
}

struct Pen<'a> {
    room: &'a mut [u8],
    at: usize,
    numbers: &'a [Field],
}

impl Pen<'_> {
    #[inline(always)]
    fn field(&mut self, field: &Field) {
        self.room[self.at..][..field.len()].copy_from_slice(field);
        self.at += usize::from(field[7]);
    }

    /// -1 is written as an empty field.
    #[inline(always)]
    fn number(&mut self, number: i32) {
        match self.numbers.get(number.wrapping_add(1) as usize) {
            Some(field) => self.field(field),
            None => self.at += long_number(&mut self.room[self.at..], number),
        }
    }
}

fn long_number(room: &mut [u8], number: i32) -> usize {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(number).as_bytes();
    room[..digits.len()].copy_from_slice(digits);
    room[digits.len()] = b',';
    digits.len() + 1
}
