//! Quick looks at thousands of features at once. A *row* has every feature's value at one example.

use crate::simd::vectorised;

/// Counts are held in a byte.
pub const MOST_ROWS: usize = 255;

/// By feature, how far above the seed's value the first and the last of some rows lie, counting
/// round from 127 to -128. Values beyond the last or before the first are free of those rows.
pub struct Arcs {
    pub first: Vec<u8>,
    pub last: Vec<u8>,
}

vectorised! {
    pub fn free_arcs(seed: &[i8], rows: &[&[i8]]) -> Arcs {
        let mut first = vec![u8::MAX; seed.len()];
        let mut last = vec![0; seed.len()];
        for row in rows {
            for (((first, last), own), value) in first.iter_mut().zip(&mut last).zip(seed).zip(*row) {
                let above = value.wrapping_sub(*own) as u8;
                *first = above.min(*first);
                *last = above.max(*last);
            }
        }
        Arcs { first, last }
    }
}

vectorised! {
    /// By feature, how many of the rows lie in the free part.
    pub fn count_free(seed: &[i8], arcs: &Arcs, rows: &[&[i8]]) -> Vec<u8> {
        let mut counts = vec![0u8; seed.len()];
        for row in rows {
            let arcs = arcs.first.iter().zip(&arcs.last).zip(seed);
            for ((count, ((first, last), own)), value) in counts.iter_mut().zip(arcs).zip(*row) {
                let above = value.wrapping_sub(*own) as u8;
                *count = count.wrapping_add(u8::from((above < *first) | (above > *last)));
            }
        }
        counts
    }
}

vectorised! {
    /// By feature, the least and the greatest value of the seed and the rows.
    pub fn spans(seed: &[i8], rows: &[&[i8]]) -> (Vec<i8>, Vec<i8>) {
        let mut least = seed.to_vec();
        let mut most = seed.to_vec();
        for row in rows {
            for ((least, most), &value) in least.iter_mut().zip(&mut most).zip(*row) {
                *least = value.min(*least);
                *most = value.max(*most);
            }
        }
        (least, most)
    }
}

vectorised! {
    pub fn count_between(least: &[i8], most: &[i8], rows: &[&[i8]]) -> Vec<u8> {
        let mut counts = vec![0u8; least.len()];
        for row in rows {
            for (((count, least), most), value) in counts.iter_mut().zip(least).zip(most).zip(*row) {
                *count = count.wrapping_add(u8::from((least <= value) & (value <= most)));
            }
        }
        counts
    }
}

/// The places of the `count` highest scores, the highest first.
pub fn leaders(mut scored: Vec<(f32, usize)>, count: usize) -> impl Iterator<Item = usize> {
    let by_rank = |a: &(f32, usize), b: &(f32, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    if scored.len() > count {
        scored.select_nth_unstable_by(count, by_rank);
        scored.truncate(count);
    }
    scored.sort_unstable_by(by_rank);
    scored.into_iter().map(|(_, place)| place)
}
