//! Where a panel's values lie in the picture.

use crate::game::Setting;
use crate::plot::chart::axis::Axis;
use crate::plot::scene::{Point, Rect};
use crate::plot::spec::curve::Curve;
use crate::plot::spec::style::Origin;

/// Tiles of at least this many pixels have a line between them.
pub const RULED: i32 = 14;
/// Three points of a curve are in line if they span less area than this, in pixels.
const STRAIGHT: f64 = 1e-6;

#[derive(Clone, Copy)]
pub struct Frame {
    /// As large as the axes.
    pub area: Rect,
    /// The rows and the columns.
    pub axes: [Axis; 2],
    pub origin: Origin,
}

impl Frame {
    /// A tile's width and height.
    pub fn tile(self) -> Point {
        (self.axes[1].scale.tile, self.axes[0].scale.tile)
    }

    /// The height in the picture of what lies this far along the rows.
    pub fn y(self, along: i32) -> i32 {
        self.point([along.into(), 0.0])[1] as i32
    }

    /// From lengths along the rows and the columns.
    fn point(self, [along_rows, along_cols]: [f64; 2]) -> [f64; 2] {
        let down = match self.origin {
            Origin::Top => along_rows,
            Origin::Bottom => f64::from(self.area.height) - along_rows,
        };
        [f64::from(self.area.x) + along_cols, f64::from(self.area.y) + down]
    }

    /// A tile's shorter side.
    pub fn side(self) -> i32 {
        let (width, height) = self.tile();
        width.min(height)
    }

    /// The thickness of the lines between the tiles.
    fn gap(self) -> i32 {
        if self.side() >= RULED { 1 + self.side() / 48 } else { 0 }
    }

    /// A tile without the lines that follow it. The last row and column reach the frame.
    pub fn rect_of(self, [row, col]: [usize; 2]) -> Rect {
        let area = self.area;
        let (width, height) = self.tile();
        let x = area.x + col as i32 * width;
        let y = self.y(row as i32 * height).min(self.y((row as i32 + 1) * height));
        let less_gap = |start: i32, side: i32, end: i32| {
            side - if start + side < end { self.gap() } else { 0 }
        };
        let width = less_gap(x, width, area.x + area.width);
        let height = less_gap(y, height, area.y + area.height);
        Rect { x, y, width, height }
    }

    /// The lines between the tiles, where those are large enough to have any.
    pub fn rules(self) -> impl Iterator<Item = Rect> {
        let Frame { area, axes: [rows, cols], .. } = self;
        let (width, height) = self.tile();
        let gap = self.gap();
        let down = move |col| Rect { x: area.x + col * width - gap, width: gap, ..area };
        let across = move |row| Rect { y: area.y + row * height - gap, height: gap, ..area };
        let rules = (1..cols.tiles() as i32).map(down).chain((1..rows.tiles() as i32).map(across));
        rules.take_while(move |_| gap > 0)
    }

    /// The stretches of a curve that lie within the frame.
    pub fn trace(self, curve: &Curve, setting: &Setting) -> Vec<Vec<[f64; 2]>> {
        let given = self.axes[curve.axis];
        let free = self.axes[1 - curve.axis];
        let length = f64::from(given.length());
        let sample = |step| [step, given.place_of(curve.at(setting, free.value_at(step)))];
        let samples = Vec::from_iter((0..=free.length()).map(f64::from).map(sample));
        let mut stretches: Vec<Vec<[f64; 2]>> = Vec::new();
        for pair in samples.windows(2) {
            let Some([from, to]) = clipped([pair[0], pair[1]], length) else { continue };
            match stretches.last_mut().filter(|stretch| stretch.last() == Some(&from)) {
                Some(stretch) => extend(stretch, to),
                None => stretches.push(vec![from, to]),
            }
        }
        for point in stretches.iter_mut().flatten() {
            let [step, value] = *point;
            *point = self.point(if curve.axis == 0 { [value, step] } else { [step, value] });
        }
        stretches
    }
}

/// The part of a segment whose second coordinate is from 0 to `length`. One that leaps all of that
/// is taken for a pole.
fn clipped(ends @ [from, to]: [[f64; 2]; 2], length: f64) -> Option<[[f64; 2]; 2]> {
    let is_inside = |end: &[f64; 2]| (0.0..=length).contains(&end[1]);
    let is_finite = ends.iter().all(|end| end[1].is_finite());
    (is_finite && ends.iter().any(is_inside)).then(|| {
        ends.map(|end| {
            let edge = end[1].clamp(0.0, length);
            let crossing = from[0] + (to[0] - from[0]) * (edge - from[1]) / (to[1] - from[1]);
            if is_inside(&end) { end } else { [crossing, edge] }
        })
    })
}

/// Adds a point, in place of the last if that lies on the way to it.
fn extend(points: &mut Vec<[f64; 2]>, to: [f64; 2]) {
    if let [.., a, b] = points[..]
        && ((b[0] - a[0]) * (to[1] - a[1]) - (b[1] - a[1]) * (to[0] - a[0])).abs() < STRAIGHT
    {
        points.pop();
    }
    points.push(to);
}
