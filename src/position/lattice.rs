//! Addresses for the points of a box of integers, and the convex regions of it that hold positions.

use std::ops::Range;

use num_integer::Integer;
use smallvec::SmallVec;

pub type LatticePoint = SmallVec<[i64; 4]>;

/// With these bounds on coordinates and weights, no sum of products overflows.
pub const LARGEST_COORDINATE: i64 = 1 << 40;
pub const LARGEST_WEIGHT: i64 = 1 << 10;

pub fn dot(weights: &[i64], point: &[i64]) -> i64 {
    weights.iter().zip(point).map(|(weight, value)| weight * value).sum()
}

/// The points at which a linear form is not negative.
#[derive(Debug, Clone, PartialEq)]
pub struct HalfSpace {
    weights: Vec<i64>,
    constant: i64,
}

impl HalfSpace {
    pub fn new(weights: Vec<i64>, constant: i64) -> Option<Self> {
        let is_small = weights.iter().all(|it| (-LARGEST_WEIGHT..=LARGEST_WEIGHT).contains(it))
            && (-LARGEST_COORDINATE..=LARGEST_COORDINATE).contains(&constant);
        is_small.then_some(Self { weights, constant })
    }

    /// Where a column is at most the next.
    pub fn ascending(width: usize, column: usize) -> Self {
        let mut weights = vec![0; width];
        weights[column] = -1;
        weights[column + 1] = 1;
        Self { weights, constant: 0 }
    }
}

/// A box, cut by half-spaces.
#[derive(Debug, Clone, PartialEq)]
pub struct Region {
    /// By column, with both ends.
    pub bounds: Vec<(i64, i64)>,
    pub half_spaces: Vec<HalfSpace>,
}

impl Region {
    /// The points of its box.
    pub fn volume(&self) -> f64 {
        self.bounds.iter().map(|&(low, high)| (high - low + 1).max(0) as f64).product()
    }

    pub fn contains(&self, point: &[i64]) -> bool {
        self.bounds.iter().zip(point).all(|(&(low, high), it)| (low..=high).contains(it))
            && self.half_spaces.iter().all(|it| dot(&it.weights, point) + it.constant >= 0)
    }

    /// Those of the steps from a point that end within the region.
    #[inline]
    fn clip(&self, from: &[i64], direction: &[i64], mut steps: Range<i64>) -> Range<i64> {
        let mut keep = |slack: i64, slope: i64| match slope {
            0 if slack < 0 => steps.end = i64::MIN,
            0 => {}
            1 => steps.start = steps.start.max(-slack),
            -1 => steps.end = steps.end.min(slack + 1),
            2.. => steps.start = steps.start.max(Integer::div_ceil(&-slack, &slope)),
            _ => steps.end = steps.end.min(Integer::div_floor(&slack, &-slope) + 1),
        };
        for ((&(low, high), value), slope) in self.bounds.iter().zip(from).zip(direction) {
            keep(value - low, *slope);
            keep(high - value, -slope);
        }
        for HalfSpace { weights, constant } in &self.half_spaces {
            keep(dot(weights, from) + constant, dot(weights, direction));
        }
        steps
    }
}

/// One wheel of the odometer that numbers a sheet.
#[derive(Debug, Clone, Copy)]
pub struct Digit {
    pub column: usize,
    pub descends: bool,
}

/// Points that follow one another in a sheet.
#[derive(Debug, Clone)]
pub struct Segment {
    first: LatticePoint,
    pub offset: usize,
    pub length: usize,
}

/// A linear form splits the box into *layers*. Each is stored in a *sheet*, which has an offset for
/// each choice of all columns but the *pivot*, since that follows from the others. The sheets are
/// used in turn. For the form `a + b`, with `b` as the pivot, both in `0..2`:
///
/// ```text
///   offset (a)    0        1        2
///   sheet 0     (0, 0)   (1, 2)   (2, 1)     layers 0 and 3
///   sheet 1     (0, 1)   (1, 0)   (2, 2)     layers 1 and 4
///   sheet 2     (0, 2)   (1, 1)   (2, 0)     layer 2
/// ```
///
/// So as many sheets as the pivot has values hold the whole box, and fewer hold the latest layers.
/// With no pivot there is one layer and one sheet.
#[derive(Debug, Clone)]
pub struct Lattice {
    bounds: Vec<(i64, i64)>,
    /// The fastest last.
    digits: Vec<Digit>,
    /// By column.
    pub strides: Vec<i64>,
    /// The offset that the origin would have.
    pub origin: i64,
    pub weights: Vec<i64>,
    pivot: Option<usize>,
    /// From a point to the next in its sheet.
    direction: Vec<i64>,
    pub sheet: usize,
    pub sheets: usize,
    /// Room at both ends, so that a whole segment can be read at another offset.
    margin: usize,
}

impl Lattice {
    pub fn lexicographic(bounds: &[(i64, i64)], digits: Vec<Digit>) -> Self {
        let width = bounds.len();
        let mut strides = vec![0; width];
        let mut origin = 0;
        let mut sheet = 1;
        for &Digit { column, descends } in digits.iter().rev() {
            let (low, high) = bounds[column];
            strides[column] = if descends { -sheet } else { sheet };
            origin -= strides[column] * if descends { high } else { low };
            sheet *= high - low + 1;
        }
        let mut direction = vec![0; width];
        let fastest = digits[digits.len() - 1];
        direction[fastest.column] = if fastest.descends { -1 } else { 1 };
        let bounds = bounds.to_vec();
        let weights = vec![0; width];
        let sheet = sheet as usize;
        Self {
            bounds,
            digits,
            strides,
            origin,
            weights,
            pivot: None,
            direction,
            sheet,
            sheets: 1,
            margin: 0,
        }
    }

    pub fn in_table_order(bounds: &[(i64, i64)]) -> Self {
        let digits = (0..bounds.len()).map(|column| Digit { column, descends: false });
        Self::lexicographic(bounds, digits.collect())
    }

    /// It holds the whole box. `None` without a second column, or one of weight 1 or -1.
    pub fn layered(bounds: &[(i64, i64)], weights: &[i64]) -> Option<Self> {
        let extent = |&column: &usize| bounds[column].1 - bounds[column].0 + 1;
        let mut columns = Vec::from_iter(0..bounds.len());
        columns.sort_by_key(extent);
        let pivot = columns.remove(columns.iter().rposition(|&it| weights[it].abs() == 1)?);
        let fastest = *columns.last()?;
        let digits = columns.into_iter().map(|column| Digit { column, descends: false });
        let mut lattice = Self::lexicographic(bounds, digits.collect());
        lattice.weights = weights.to_vec();
        lattice.pivot = Some(pivot);
        lattice.direction[pivot] = -weights[fastest] * weights[pivot];
        lattice.sheets = extent(&pivot) as usize;
        lattice.margin = lattice.sheet;
        Some(lattice)
    }

    /// How many addresses it has.
    pub fn size(&self) -> usize {
        self.sheets * self.sheet + 2 * self.margin
    }

    /// The most bytes in the segments of one layer.
    pub fn bytes_of_segments(&self) -> usize {
        self.sheet / self.row_length() * (size_of::<Segment>() + size_of_val(&self.weights[..]))
    }

    fn row_length(&self) -> usize {
        let (low, high) = self.bounds[self.digits[self.digits.len() - 1].column];
        (high - low + 1) as usize
    }

    /// The first and the last layer that a box meets.
    pub fn layers(&self, bounds: &[(i64, i64)]) -> (i64, i64) {
        let ends = self.weights.iter().zip(bounds).map(|(it, (low, high))| [it * low, it * high]);
        ends.fold((0, 0), |(first, last), [a, b]| (first + a.min(b), last + a.max(b)))
    }

    pub fn sheet_of(&self, layer: i64) -> i64 {
        layer.rem_euclid(self.sheets as i64)
    }

    /// For the layer that is `back` before the one in this sheet, by less than there are sheets.
    #[inline(always)]
    pub fn address(&self, sheet: i64, back: i64, offset: i64) -> usize {
        let sheet = sheet - back + if back > sheet { self.sheets as i64 } else { 0 };
        (sheet.wrapping_mul(self.sheet as i64).wrapping_add(offset) as usize)
            .wrapping_add(self.margin)
    }

    pub fn address_of(&self, point: &[i64]) -> usize {
        self.address(
            self.sheet_of(dot(&self.weights, point)),
            0,
            self.origin + dot(&self.strides, point),
        )
    }

    /// The addresses of segments of [`Lattice::in_table_order`].
    pub fn addresses<'s>(&'s self, segments: &'s [Segment]) -> impl Iterator<Item = usize> + 's {
        let last = self.bounds.len() - 1;
        let back = self.sheet_of(-self.weights[last]);
        segments.iter().flat_map(move |Segment { first, length, .. }| {
            let mut sheet = self.sheet_of(dot(&self.weights, first));
            let mut offset = self.origin + dot(&self.strides, first);
            (0..*length).map(move |_| {
                let address = self.address(sheet, 0, offset);
                sheet += if back > sheet { self.sheets as i64 - back } else { -back };
                offset += self.strides[last];
                address
            })
        })
    }

    /// The points of a region at some offsets of one layer, in order, in batches of at most `lanes`.
    pub fn batches(
        &self,
        layer: i64,
        offsets: Range<usize>,
        region: &Region,
        lanes: usize,
    ) -> Vec<Vec<Segment>> {
        let length = self.row_length();
        let mut batches: Vec<Vec<Segment>> = Vec::new();
        let mut room = 0;
        let mut point = LatticePoint::from_elem(0, self.bounds.len());
        for row in offsets.start / length..offsets.end.div_ceil(length) {
            let start = row * length;
            self.locate(layer, start, &mut point);
            let wanted =
                offsets.start.saturating_sub(start) as i64..length.min(offsets.end - start) as i64;
            let mut steps = region.clip(&point, &self.direction, wanted);
            while !steps.is_empty() {
                if room == 0 {
                    batches.push(Vec::new());
                    room = lanes;
                }
                let length = room.min((steps.end - steps.start) as usize);
                let first = point.iter().zip(&self.direction).map(|(at, by)| at + by * steps.start);
                let segment = Segment {
                    first: first.collect(),
                    offset: start + steps.start as usize,
                    length,
                };
                batches.last_mut().expect("there is room").push(segment);
                room -= length;
                steps.start += length as i64;
            }
        }
        batches
    }

    #[inline]
    fn locate(&self, layer: i64, offset: usize, point: &mut [i64]) {
        let mut rest = offset as i64;
        for &Digit { column, descends } in self.digits.iter().rev() {
            let (low, high) = self.bounds[column];
            let digit = rest % (high - low + 1);
            point[column] = if descends { high - digit } else { low + digit };
            rest /= high - low + 1;
        }
        if let Some(pivot) = self.pivot {
            point[pivot] = 0;
            point[pivot] = (layer - dot(&self.weights, point)) * self.weights[pivot];
        }
    }

    /// Writes the points of a batch, a column at a time.
    #[inline(always)]
    pub fn spread(&self, segments: &[Segment], columns: &mut Vec<Vec<i64>>) {
        let lanes = segments.iter().map(|it| it.length).sum();
        columns.resize_with(self.bounds.len(), Vec::new);
        for (at, (column, &by)) in columns.iter_mut().zip(&self.direction).enumerate() {
            column.resize(lanes, 0);
            let mut rest = &mut column[..];
            for segment in segments {
                let own;
                (own, rest) = rest.split_at_mut(segment.length);
                let mut value = segment.first[at];
                for lane in own {
                    *lane = value;
                    value += by;
                }
            }
        }
    }
}
