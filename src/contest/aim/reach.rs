//! How far each input may go before a case costs too much.

use crate::contest::Space;
use crate::contest::draft::Draft;
use crate::contest::space::Region;

/// A reach is found to within this part of itself.
const PRECISION: u64 = 256;
/// A step counts as free if it raises the cost by no more than this factor.
const NEGLIGIBLE_GROWTH: f64 = 1.1;
/// A reach that was too far is cut to this part of itself, or to its square root if that is more.
const RETREAT: u64 = 64;

/// What came of a case at the far end of a region.
pub enum Probe {
    Affordable {
        draft: Draft,
        cost: f64,
    },
    TooCostly,
    NoCase,
    /// There is no more time to look.
    GiveUp,
}

/// What is known of one input's reach.
#[derive(Clone, Copy)]
struct Bracket {
    too_far: Option<u64>,
    /// Whether its last step cost nothing, so that the next may be a leap.
    is_free: bool,
}

/// Widens each input in turn, so that they share what may be spent, and one that costs nothing
/// reaches its limit.
pub fn widest(space: &Space, probe: &mut dyn FnMut(&Region) -> Probe) -> Region {
    let inputs = &space.inputs.all;
    let mut region = space.region(1);
    let mut brackets = vec![Bracket { too_far: None, is_free: false }; inputs.len()];
    let mut cost = 0.0;
    let mut open = Vec::from_iter((0..inputs.len()).filter(|&it| !space.is_fixed(&inputs[it])));
    while !open.is_empty() {
        for index in std::mem::take(&mut open) {
            let bracket = &mut brackets[index];
            let reach = region.reach[index];
            let Some(next) = bracket.next(reach) else { continue };
            region.reach[index] = next;
            match probe(&region) {
                Probe::Affordable { draft, cost: new } => {
                    bracket.is_free = new <= cost * NEGLIGIBLE_GROWTH;
                    cost = new;
                    if space.range_in(&region, index, &draft) == space.range(index, &draft) {
                        region.reach[index] = u64::MAX;
                        continue;
                    }
                }
                Probe::NoCase => {}
                Probe::TooCostly => {
                    region.reach[index] = reach;
                    bracket.too_far = Some(next);
                }
                Probe::GiveUp => {
                    region.reach[index] = reach;
                    return region;
                }
            }
            open.push(index);
        }
    }
    region
}

impl Bracket {
    fn next(self, reach: u64) -> Option<u64> {
        let doubled = reach.saturating_mul(2);
        let next = match self.too_far {
            None if self.is_free => reach.saturating_mul(reach).max(doubled),
            None => doubled,
            Some(too_far) if too_far - reach <= reach / PRECISION => return None,
            Some(too_far) => reach.midpoint(too_far).min(doubled),
        };
        (next > reach).then_some(next)
    }
}

/// After a search that went on too long: draws in the input that has the draft's largest number.
pub fn retreat(space: &Space, region: &mut Region, draft: &Draft) {
    let inputs = space.inputs.all.iter().enumerate().filter(|(_, it)| !space.is_fixed(it));
    let largest = inputs.filter_map(|(index, input)| {
        let size = space.inputs.numbers(draft, input).iter().map(|it| it.unsigned_abs()).max()?;
        Some((size.min(region.reach[index]), index))
    });
    if let Some((size, index)) = largest.max() {
        region.reach[index] = size.isqrt().max(size / RETREAT).max(1);
    }
}
