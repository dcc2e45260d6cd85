//! Batches as lines of CSV.

use std::sync::LazyLock;

use crate::formula::Input;
use crate::game::{ABSENT, Batch};
use crate::position::{Amount, Outcome};

/// A short field and its comma, padded so that copying it is one move. The last byte is its length.
type ShortField = [u8; 8];

/// The most bytes in any field, with its comma.
const WIDEST_FIELD: usize = 21;
/// A row's start is copied in pieces of this many bytes.
const PIECE: usize = 32;

/// The empty field, for -1, and then the numbers from 0.
static NUMBERS: LazyLock<Vec<ShortField>> = LazyLock::new(|| {
    let numbers = (0..10_000).map(|number| field(itoa::Buffer::new().format(number)));
    [field("")].into_iter().chain(numbers).collect()
});

fn field(text: &str) -> ShortField {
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

/// Formats the batches of one setting.
pub struct RowWriter {
    /// From [`Header::sources`](super::Header::sources).
    sources: Vec<Option<usize>>,
    /// What the rows of a batch share.
    start: Vec<u8>,
    room: Vec<u8>,
}

impl RowWriter {
    pub fn new(sources: Vec<Option<usize>>) -> Self {
        Self { sources, start: Vec::new(), room: Vec::new() }
    }

    /// The rows, with the depths, Grundy values and scores that the batch has.
    pub fn rows(&mut self, batch: &Batch) -> &[u8] {
        self.start.clear();
        batch.arena.setting.numbers().for_each(|number| push_number(&mut self.start, number));
        self.start.extend_from_slice(batch.turn.name().as_bytes());
        self.start.push(b',');
        match batch.columns {
            [fixed @ .., Input::Each(xs, _), Input::Each(ys, _)]
                if batch.arena.is_plain()
                    && fixed.iter().all(|it| matches!(it, Input::Same(_))) =>
            {
                fixed.iter().for_each(|column| push_number(&mut self.start, column.at(0)));
                self.slab_rows(batch, xs, ys)
            }
            _ => self.any_rows(batch),
        }
    }

    fn any_rows(&mut self, batch: &Batch) -> &[u8] {
        let text = &mut self.room;
        text.clear();
        for lane in batch.present() {
            text.extend_from_slice(&self.start);
            for source in &self.sources {
                match source {
                    Some(column) => push_number(text, batch.columns[*column].at(lane)),
                    None => text.push(b','),
                }
            }
            let evaluation = batch.evaluation(lane);
            text.extend_from_slice(evaluation.outcome_name().as_bytes());
            text.push(b',');
            let amounts = [
                batch.depths.map(|_| evaluation.depth),
                batch.grundy.map(|_| evaluation.grundy),
                batch.scores.map(|_| evaluation.score),
            ];
            for amount in amounts.into_iter().flatten() {
                match amount {
                    Amount::None => text.push(b','),
                    Amount::Known(number) => push_number(text, number),
                    Amount::InDoubt => text.extend_from_slice(b"?,"),
                }
            }
            text.pop();
            text.push(b'\n');
        }
        text
    }

    /// The fast path, for a batch in which only the last chip's cell varies.
    fn slab_rows(&mut self, batch: &Batch, xs: &[i32], ys: &[i32]) -> &[u8] {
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
    numbers: &'a [ShortField],
}

impl Pen<'_> {
    #[inline(always)]
    fn field(&mut self, field: &ShortField) {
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
