//! Random numbers and lists, drawn where programs go wrong: at the ends of a range, at every
//! magnitude, and beside the numbers at which arithmetic changes.

use fastrand::Rng;

use crate::contest::space::{Range, least};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    /// Each magnitude has its share.
    Any,
    Large,
    /// In the last eighth of the range.
    Top,
}

#[derive(Clone, Copy)]
enum Way {
    LowEnd,
    HighEnd,
    Uniform,
    AnyMagnitude,
    AnyGapToTop,
    Landmark,
    BesideAnother,
}

#[derive(Clone, Copy)]
enum Family {
    PowerOfTwo,
    /// Its square just fits in some number of bits.
    RootOfPower,
    /// 1, 2 or 5 times a power of ten, as programmers choose for caps and arrays.
    Round,
    /// The ratios of these are the hardest to tell from an irrational number.
    Fibonacci,
    Square,
}

#[derive(Clone, Copy)]
enum Pattern {
    Alike,
    FewValues,
    Independent(Scale),
    Uniform,
    Consecutive,
    /// Statements often promise that items differ, which long random lists do not.
    Increasing,
}

/// One of the choices, as likely as its weight.
pub fn weighted<T: Copy>(rng: &mut Rng, choices: &[(u32, T)]) -> T {
    let mut ticket = rng.u32(..choices.iter().map(|choice| choice.0).sum::<u32>());
    for &(weight, choice) in choices {
        match ticket.checked_sub(weight) {
            Some(rest) => ticket = rest,
            None => return choice,
        }
    }
    unreachable!("the ticket is below the sum of the weights")
}

pub fn one_in(rng: &mut Rng, count: u32) -> bool {
    rng.u32(..count) == 0
}

/// Up to `most`, with each number of bits as likely as any other.
pub fn log_uniform(rng: &mut Rng, most: u64) -> u64 {
    let Some(top) = most.checked_ilog2() else { return 0 };
    let floor = 1 << rng.u32(..=top);
    rng.u64(floor..=most.min(floor - 1 + floor))
}

/// 0 as often as not, and otherwise 1 or -1.
pub fn nudge(rng: &mut Rng) -> i64 {
    weighted(rng, &[(2, 0), (1, 1), (1, -1)])
}

/// `others` are numbers that the case already has.
pub fn number(rng: &mut Rng, range: &Range, scale: Scale, others: &[i64]) -> i64 {
    use Way::*;
    let low = *range.start();
    let high = *range.end();
    let span = high.abs_diff(low);
    let way = match scale {
        Scale::Top => return high.saturating_sub_unsigned(rng.u64(..=span / 8)),
        Scale::Any => weighted(
            rng,
            &[
                (6, LowEnd),
                (5, HighEnd),
                (8, Uniform),
                (10, AnyMagnitude),
                (3, AnyGapToTop),
                (10, Landmark),
                (6, BesideAnother),
            ],
        ),
        Scale::Large => weighted(
            rng,
            &[
                (3, LowEnd),
                (8, HighEnd),
                (16, Uniform),
                (3, AnyGapToTop),
                (6, Landmark),
                (4, BesideAnother),
            ],
        ),
    };
    let slack = weighted(rng, &[(4, 0), (2, 1), (1, 2), (1, 3)]);
    let sign = if high <= 0 || low < 0 && rng.bool() { -1 } else { 1 };
    let value = match way {
        LowEnd => low.checked_add(slack),
        HighEnd => high.checked_sub(slack),
        Uniform => None,
        AnyMagnitude => {
            least(range).checked_add(sign * log_uniform(rng, span.min(i64::MAX as u64)) as i64)
        }
        AnyGapToTop => high.checked_sub_unsigned(log_uniform(rng, span)),
        Landmark => {
            let most = high.max(low.saturating_neg());
            let least = if scale == Scale::Large { most.max(0).isqrt() } else { 1 };
            landmark(rng, least, most).checked_add(nudge(rng)).map(|it| sign * it)
        }
        BesideAnother => rng.choice(others).and_then(|&other| {
            let factor = if one_in(rng, 3) {
                log_uniform(rng, span / other.unsigned_abs().max(1))
            } else {
                1
            };
            other.checked_mul(factor as i64)?.checked_add(nudge(rng))
        }),
    };
    value.filter(|value| range.contains(value)).unwrap_or_else(|| rng.i64(range.clone()))
}

/// A positive number at which arithmetic or a program is apt to change, roughly in these bounds.
pub fn landmark(rng: &mut Rng, least: i64, most: i64) -> i64 {
    use Family::*;
    let most = most.max(1);
    let bits = rng.u32(least.clamp(1, most).ilog2()..=most.ilog2());
    let near = 1i64 << bits;
    match weighted(
        rng,
        &[(8, PowerOfTwo), (2, RootOfPower), (4, Round), (4, Fibonacci), (1, Square)],
    ) {
        PowerOfTwo => near,
        RootOfPower => (1u128 << (2 * bits + 1)).isqrt() as i64,
        Round => 10i64.pow(near.ilog10()) * weighted(rng, &[(2, 1), (1, 2), (1, 5)]),
        Fibonacci => fibonacci(rng, near, near.saturating_mul(2).min(most)),
        Square => rng.i64(near..=near - 1 + near).isqrt().pow(2),
    }
}

/// One from `least` to `most`, or the greatest below them.
pub fn fibonacci(rng: &mut Rng, least: i64, most: i64) -> i64 {
    let pairs = std::iter::successors(Some((1i64, 2i64)), |&(a, b)| Some((b, a.checked_add(b)?)));
    let all = Vec::from_iter(pairs.map(|(number, _)| number).take_while(|&it| it <= most.max(1)));
    let first = all.partition_point(|&number| number < least).min(all.len() - 1);
    all[rng.usize(first..all.len())]
}

pub fn fill(rng: &mut Rng, items: &mut [i64], range: &Range, scale: Scale, others: &[i64]) {
    use Pattern::*;
    let pattern = weighted(
        rng,
        &[
            (1, Alike),
            (2, FewValues),
            (4, Independent(scale)),
            (1, Independent(Scale::Top)),
            (2, Uniform),
            (1, Consecutive),
            (2, Increasing),
        ],
    );
    let few = [(); 3].map(|()| number(rng, range, scale, others));
    let kinds = rng.usize(2..=few.len());
    let mut rising = increasing(rng.fork(), range, items.len());
    for (at, item) in items.iter_mut().enumerate() {
        *item = match pattern {
            Independent(_) | Uniform | Increasing if scale == Scale::Top => {
                number(rng, range, scale, others)
            }
            Alike => few[0],
            FewValues => few[rng.usize(..kinds)],
            Independent(scale) => number(rng, range, scale, &few),
            Uniform => rng.i64(range.clone()),
            Consecutive => few[0].saturating_sub(at as i64).max(*range.start()),
            Increasing => rising(),
        };
    }
    if !items.is_empty() && scale != Scale::Top && one_in(rng, 4) {
        flatten_stretch(rng, items, range);
    }
    if !items.is_empty() && one_in(rng, 4) {
        items[index(rng, items.len())] = number(rng, range, scale, others);
    }
    match rng.u32(..9) {
        0 => items.sort_unstable(),
        1 => items.sort_unstable_by(|one, other| other.cmp(one)),
        2 | 3 => (0..items.len() / 2).for_each(|at| items[items.len() - 1 - at] = items[at]),
        4 => rng.shuffle(items),
        _ => {}
    }
}

/// Gives `length` numbers in turn, each above the last if the range has so many.
fn increasing(mut rng: Rng, range: &Range, length: usize) -> impl FnMut() -> i64 {
    let high = *range.end();
    let values = high.abs_diff(*range.start()).saturating_add(1);
    let widest_gap = (values / length.max(1) as u64).max(1);
    let gap = if rng.bool() { widest_gap } else { log_uniform(&mut rng, widest_gap) };
    let spare = values.saturating_sub(gap * length as u64);
    let anywhere = rng.u64(..=spare);
    let offset = weighted(&mut rng, &[(1, 0), (1, spare), (1, anywhere)]);
    let mut floor = range.start().saturating_add_unsigned(offset);
    move || {
        let item = floor.saturating_add_unsigned(rng.u64(..gap)).min(high);
        floor = floor.saturating_add_unsigned(gap);
        item
    }
}

/// Puts the first items or the last, and often all, at one end of their range.
fn flatten_stretch(rng: &mut Rng, items: &mut [i64], range: &Range) {
    let end = weighted(rng, &[(2, *range.start()), (1, *range.end())]);
    let last = index(rng, items.len());
    if one_in(rng, 3) { &mut items[last..] } else { &mut items[..=last] }.fill(end);
}

/// Often the first or the last.
pub fn index(rng: &mut Rng, length: usize) -> usize {
    let any = rng.usize(..length);
    weighted(rng, &[(1, 0), (1, length - 1), (2, any)])
}
