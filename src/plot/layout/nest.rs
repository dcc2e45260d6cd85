//! A tile with mixed values is nested rectangles, one for each value, whose areas are their shares.
//! None is thinner than a pixel, so the rarest value still shows.

use crate::plot::chart::palette::Layer;
use crate::plot::colour::Colour;
use crate::plot::scene::Rect;

/// How long a tile must be, one way at least, to show this many layers.
pub fn least_tile(layers: usize) -> i32 {
    2 * layers.max(1) as i32
}

/// The rectangle of each layer within `tile`, outermost first.
pub fn nest(tile: Rect, layers: &[Layer]) -> impl Iterator<Item = (Rect, Colour)> {
    let count = layers.len() as i32;
    let whole: f64 = layers.iter().map(|layer| layer.weight).sum();
    let short = tile.width.min(tile.height);
    let long = tile.width.max(tile.height);
    // A tile that is too thin for rims is divided along its length alone.
    let rim = (short / (3 * count.max(4))).max(1);
    let rims = [if short < least_tile(count as usize) { 0 } else { rim }, rim];
    let mut inner = whole;
    let mut insets = rims.map(|rim| -rim);
    layers.iter().zip((0..count).rev()).map(move |(layer, further)| {
        let share = f64::max(inner / whole, 0.0);
        let mut shrink = |axis: usize, side: i32, ratio: f64| {
            let wanted = (f64::from(side) * (1.0 - ratio) / 2.0).round() as i32;
            let most = (side - (side / 6).max(2)) / 2 - further * rims[axis];
            insets[axis] = wanted.min(most * rims[axis].min(1)).max(insets[axis] + rims[axis]);
            f64::from(side - 2 * insets[axis]) / f64::from(side)
        };
        // A long side makes up for what rounding does to the short one, and a square stays one.
        let ratio = shrink(0, short, share.sqrt());
        shrink(1, long, if long == short { share.sqrt() } else { share / ratio });
        inner -= layer.weight;
        let [across, down] = if tile.width == short { insets } else { [insets[1], insets[0]] };
        (tile.inset(across, down), layer.colour)
    })
}
