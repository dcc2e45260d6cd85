//! What is known of the positions that share a panel, a row and a column.

use crate::game::UNKNOWN;
use crate::plot::span::Span;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Group {
    /// Positions by outcome, as formulas number those.
    pub outcomes: [u64; 4],
    /// The positions that have what is shown: a number or a claim.
    pub measured: u64,
    /// The claims that are wrong.
    pub wrong: u64,
    /// The positions at which what is shown depends on who wins past the horizon.
    pub doubted: u64,
    /// Of the numbers. Depths have one for each winner, and other numbers use the first.
    pub ranges: [Option<Span>; 2],
}

impl Group {
    pub fn positions(&self) -> u64 {
        self.outcomes.iter().sum()
    }

    pub fn is_empty(&self) -> bool {
        self.positions() == 0
    }

    pub fn unknown(&self) -> u64 {
        self.outcomes[UNKNOWN as usize]
    }

    /// Of all its numbers, if it has any.
    pub fn range(&self) -> Option<Span> {
        Span::hull(self.ranges[0], self.ranges[1])
    }

    pub fn measure(&mut self, range: usize, number: i64) {
        self.measured += 1;
        self.ranges[range] = Span::hull(self.ranges[range], Some(Span::at(number)));
    }

    #[inline]
    pub fn merge(&mut self, other: &Group) {
        self.outcomes.iter_mut().zip(other.outcomes).for_each(|(count, more)| *count += more);
        self.measured += other.measured;
        self.wrong += other.wrong;
        self.doubted += other.doubted;
        for (range, more) in self.ranges.iter_mut().zip(other.ranges) {
            *range = Span::hull(*range, more);
        }
    }

    /// Appends its numbers, seven bits to a byte. Where groups are many their counts are small, so
    /// this takes about a tenth of the room. The first number has a bit for each optional part.
    #[inline]
    pub fn pack(&self, bytes: &mut Vec<u8>) {
        let mut push = |mut number: u64| {
            while number >= 0x80 {
                bytes.push(number as u8 | 0x80);
                number >>= 7;
            }
            bytes.push(number as u8);
        };
        let [alice, bob, draw, unknown] = self.outcomes;
        let counts = [alice, bob, draw, self.measured];
        let rare = [unknown, self.wrong, self.doubted];
        let has_rare = rare != [0; 3];
        let parts = [has_rare, self.ranges[0].is_some(), self.ranges[1].is_some()];
        push(parts.into_iter().rfold(0, |bits, is_there| bits << 1 | u64::from(is_there)));
        counts.into_iter().for_each(&mut push);
        if has_rare {
            rare.into_iter().for_each(&mut push);
        }
        for Span { low, high } in self.ranges.into_iter().flatten() {
            // Zigzag encoding keeps a small negative number short.
            push(((low << 1) ^ (low >> 63)) as u64);
            push(high.abs_diff(low));
        }
    }

    /// Takes a packed group off the front of `bytes`.
    #[inline(always)]
    pub fn unpack(bytes: &mut &[u8]) -> Group {
        let parts = take_number(bytes);
        let has_part = |part: usize| parts >> part & 1 == 1;
        let mut group = Group {
            outcomes: [take_number(bytes), take_number(bytes), take_number(bytes), 0],
            measured: take_number(bytes),
            ..Group::default()
        };
        if has_part(0) {
            group.outcomes[UNKNOWN as usize] = take_number(bytes);
            group.wrong = take_number(bytes);
            group.doubted = take_number(bytes);
        }
        for (part, range) in (1..).zip(&mut group.ranges) {
            if has_part(part) {
                let zigzag = take_number(bytes);
                let low = (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64);
                *range = Some(Span { low, high: low.wrapping_add_unsigned(take_number(bytes)) });
            }
        }
        group
    }
}

#[inline(always)]
fn take_number(bytes: &mut &[u8]) -> u64 {
    let mut number = 0;
    let mut shift = 0;
    while let Some(&byte) = bytes.split_off_first() {
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            break;
        }
        shift += 7;
    }
    number
}
