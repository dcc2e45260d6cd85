//! Positions as packed bits.

use smallvec::SmallVec;

use super::{Position, Side};

/// Positions are stored as *keys*: the turn and then each integer, less its least value, in as few
/// bits as its bounds allow. Keys therefore compare in table order. With `a` in `0..5` and `b` in
/// `-1..2`, the position a=4 b=1 with Bob to move is
///
/// ```text
///   1  100  10
/// ```
#[derive(Clone)]
pub struct Packing {
    turn: BitField,
    fields: Vec<BitField>,
    /// The words in a key.
    pub words: usize,
    /// The bits in a key of one word.
    pub bits: u32,
}

/// No field straddles two words.
#[derive(Clone, Copy)]
struct BitField {
    word: usize,
    shift: u32,
    mask: u64,
    least: i64,
}

pub type Key = SmallVec<[u64; 4]>;

/// Some neighbouring fields of a key of one word.
pub struct KeyPiece {
    /// For each: its column, its least value, and its place value within the piece.
    pub fields: Vec<(usize, i64, i64)>,
    pub shift: u32,
}

impl Packing {
    /// For positions whose integers lie within these bounds, both included.
    pub fn new(bounds: impl DoubleEndedIterator<Item = (i64, i64)>) -> Self {
        let mut fields = Vec::new();
        let mut word = 0;
        let mut bits = 0;
        // From the least significant end, with words numbered backwards for now.
        for (least, greatest) in bounds.rev().chain([(0, 1)]) {
            let width = u64::BITS - greatest.abs_diff(least).max(1).leading_zeros();
            if bits + width > u64::BITS {
                word += 1;
                bits = 0;
            }
            fields.push(BitField {
                word,
                shift: bits,
                mask: u64::MAX >> (u64::BITS - width),
                least,
            });
            bits += width;
        }
        fields.reverse();
        fields.iter_mut().for_each(|field| field.word = word - field.word);
        let turn = fields.remove(0);
        Self { turn, fields, words: word + 1, bits }
    }

    /// `None` if the position is out of bounds.
    #[inline]
    pub fn pack(&self, position: &Position) -> Option<Key> {
        let mut key = Key::from_elem(0, self.words);
        let words = &mut key[..];
        words[0] = self.turn_bit(position.turn);
        for (field, &value) in self.fields.iter().zip(position.values()) {
            let offset = value.wrapping_sub(field.least) as u64;
            if offset > field.mask {
                return None;
            }
            words[field.word] |= offset << field.shift;
        }
        Some(key)
    }

    /// In the first word.
    #[inline]
    pub fn turn_bit(&self, turn: Side) -> u64 {
        (turn as u64) << self.turn.shift
    }

    #[inline]
    pub fn turn(&self, key: &[u64]) -> Side {
        Side::BOTH[(key[0] >> self.turn.shift & 1) as usize]
    }

    pub fn width(&self) -> usize {
        self.fields.len()
    }

    /// Writes over a position of the right length.
    #[inline]
    pub fn unpack(&self, key: &[u64], position: &mut Position) {
        position.turn = self.turn(key);
        for (field, value) in self.fields.iter().zip(position.values_mut()) {
            *value = field.value_in(key[field.word]);
        }
    }

    /// Unpacks keys of one word, a column at a time.
    #[inline(always)]
    pub fn spread(&self, keys: &[u64], columns: &mut Vec<Vec<i64>>) {
        columns.resize_with(self.width(), Vec::new);
        for (&field, column) in self.fields.iter().zip(columns) {
            column.resize(keys.len(), 0);
            column.iter_mut().zip(keys).for_each(|(value, &key)| *value = field.value_in(key));
        }
    }

    /// A key of one word without its turn, in pieces of at most so many bits or of one field.
    pub fn pieces(&self, most_bits: u32) -> Vec<KeyPiece> {
        let mut pieces: Vec<KeyPiece> = Vec::new();
        for (column, field) in self.fields.iter().enumerate().rev() {
            let end = field.shift + field.mask.count_ones();
            match pieces.last_mut().filter(|piece| end - piece.shift <= most_bits) {
                Some(piece) => {
                    piece.fields.push((column, field.least, 1 << (field.shift - piece.shift)))
                }
                None => pieces
                    .push(KeyPiece { fields: vec![(column, field.least, 1)], shift: field.shift }),
            }
        }
        pieces
    }
}

impl BitField {
    #[inline(always)]
    fn value_in(self, word: u64) -> i64 {
        self.least.wrapping_add((word >> self.shift & self.mask) as i64)
    }
}
