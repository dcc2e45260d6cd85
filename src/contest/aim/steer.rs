//! Moves a draft along a line until some measure of it has a wanted value: the alternating variable
//! method of search-based testing, with a bracketing root finder and no solver.

use fastrand::Rng;

use super::numbers::{index, one_in};
use crate::contest::draft::Draft;
use crate::contest::space::{Range, Region};
use crate::contest::{Case, Space};

/// The lines that are tried for one target.
const DIRECTIONS: usize = 6;

/// `None` where it has no value, or something that was to be kept has changed.
pub type Measure<'m> = &'m dyn Fn(&Case) -> Option<i64>;

/// A step of 1 or -1 in each of one or two numbers.
#[derive(Clone)]
pub struct Direction(Vec<Step>);

#[derive(Clone, Copy)]
struct Step {
    input: usize,
    item: usize,
    sign: i64,
}

/// A line, and the value that is sought along it.
struct LineSearch<'l> {
    start: &'l Draft,
    direction: &'l Direction,
    measure: Measure<'l>,
    target: i64,
}

/// A point on the line, by its steps from the start.
struct Point {
    steps: i128,
    /// The measure less the target.
    error: i128,
    draft: Draft,
}

/// What one round may change in a draft.
pub struct Steering<'a> {
    pub space: &'a Space<'a>,
    pub region: &'a Region,
    /// The inputs that may change.
    pub movable: &'a [usize],
    /// The drafts that may still be tried.
    pub effort: usize,
}

impl Steering<'_> {
    /// A line along one of the `first` inputs, and perhaps any other.
    pub fn direction(&self, rng: &mut Rng, draft: &Draft, first: &[usize]) -> Option<Direction> {
        let step = |rng: &mut Rng, inputs: &[usize], sign| {
            let input = *rng.choice(inputs)?;
            let length = draft.get(self.space.inputs.all[input].var()).len();
            (length > 0).then(|| Step { input, item: index(rng, length), sign })
        };
        let one = step(rng, first, 1)?;
        let sign = if one_in(rng, 4) { -1 } else { 1 };
        let other = rng.bool().then(|| step(rng, self.movable, sign)).flatten();
        let other = other.filter(|it| (it.input, it.item) != (one.input, one.item));
        Some(Direction([one].into_iter().chain(other).collect()))
    }

    /// The steps that keep those numbers in their ranges.
    pub fn room(&self, draft: &Draft, direction: &Direction) -> Option<Range> {
        let mut room = i64::MIN..=i64::MAX;
        for step in &direction.0 {
            let range = self.space.range_in(self.region, step.input, draft)?;
            let value = self.value(draft, step);
            let mut ends = [range.start(), range.end()]
                .map(|end| end.saturating_sub(value).saturating_mul(step.sign));
            ends.sort_unstable();
            room = ends[0].max(*room.start())..=ends[1].min(*room.end());
        }
        (!room.is_empty()).then_some(room)
    }

    fn value(&self, draft: &Draft, step: &Step) -> i64 {
        draft.get(self.space.inputs.all[step.input].var())[step.item]
    }

    pub fn moved(&self, draft: &Draft, direction: &Direction, steps: i64) -> Option<Draft> {
        let mut moved = draft.clone();
        for step in &direction.0 {
            let value =
                moved.get_mut(self.space.inputs.all[step.input].var()).get_mut(step.item)?;
            *value = value.checked_add(steps.checked_mul(step.sign)?)?;
        }
        self.space.fitted(moved, self.region)
    }

    pub fn case(&mut self, draft: &Draft) -> Option<Case> {
        self.effort = self.effort.checked_sub(1)?;
        self.space.built(draft).ok()
    }

    /// A draft where the measure, now `present`, is `target` or is about to pass it.
    pub fn steer(
        &mut self,
        rng: &mut Rng,
        draft: &Draft,
        first: &[usize],
        measure: Measure,
        [present, target]: [i64; 2],
    ) -> Option<(Draft, Direction)> {
        (0..DIRECTIONS).find_map(|_| {
            let direction = self.direction(rng, draft, first)?;
            let line = LineSearch { start: draft, direction: &direction, measure, target };
            let found = if present == target { draft.clone() } else { self.root(&line, present)? };
            Some((found, direction))
        })
    }

    fn point(&mut self, line: &LineSearch, steps: i128) -> Option<Point> {
        let draft =
            (self.effort > 0).then(|| self.moved(line.start, line.direction, steps as i64))??;
        let error = i128::from((line.measure)(&self.case(&draft)?)?) - i128::from(line.target);
        Some(Point { steps, error, draft })
    }

    fn root(&mut self, line: &LineSearch, present: i64) -> Option<Draft> {
        let room = self.room(line.start, line.direction)?;
        let [least, most] = [*room.start(), *room.end()].map(i128::from);
        let error = i128::from(present) - i128::from(line.target);
        let value = self.value(line.start, &line.direction.0[0]);
        let by_xor = i128::from(value ^ present ^ line.target) - i128::from(value);
        // The first are exact where the measure adds the number, takes it, or is its exclusive or.
        const EXACT_GUESSES: usize = 3;
        let mut guesses = Vec::new();
        for steps in [-error, error, by_xor, least, most] {
            let steps = steps.clamp(least, most);
            if steps != 0 && !guesses.contains(&steps) {
                guesses.push(steps);
            }
        }
        let mut beyond = None;
        for (tried, steps) in guesses.into_iter().enumerate() {
            if beyond.is_some() && tried >= EXACT_GUESSES {
                break;
            }
            match self.point(line, steps) {
                Some(point) if point.error == 0 => return Some(point.draft),
                Some(point) if point.error.signum() != error.signum() => {
                    _ = beyond.get_or_insert(point)
                }
                Some(_) => {}
                None if tried == 0 => return None,
                None => {}
            }
        }
        self.narrowed(line, Point { steps: 0, error, draft: line.start.clone() }, beyond?)
    }

    /// By interpolation, with a halving whenever that gained little.
    fn narrowed(&mut self, line: &LineSearch, mut near: Point, mut far: Point) -> Option<Draft> {
        let mut is_slow = false;
        while near.steps.abs_diff(far.steps) > 1 {
            let gap = far.steps - near.steps;
            let fraction = near.error as f64 / (near.error - far.error) as f64;
            let offset = if is_slow { gap / 2 } else { (gap as f64 * fraction).round() as i128 };
            let offset = offset.abs().clamp(1, gap.abs() - 1) * gap.signum();
            let point = self.point(line, near.steps + offset)?;
            if point.error == 0 {
                return Some(point.draft);
            }
            let was_halved = is_slow;
            let end =
                if point.error.signum() == near.error.signum() { &mut near } else { &mut far };
            let has_gained = 4 * point.error.abs() <= end.error.abs();
            *end = point;
            is_slow = !was_halved && !has_gained;
        }
        Some(if near.error.abs() <= far.error.abs() { near.draft } else { far.draft })
    }
}
