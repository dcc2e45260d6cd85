//! One panel's tiles and marks.
//!
//! A tile with mixed values is nested rectangles, one for each value, whose areas are their shares.
//! None is thinner than a pixel, so the rarest value still shows.

use super::chart::{Chart, LegendExtras, Panel, Tile};
use super::colour::Colour;
use super::font::Em;
use super::frame::Frame;
use super::palette::{Layer, Part};
use super::scene::{Anchor, Disc, Mosaic, Point, Rect, Scene, Stroke};
use super::style::LegendKey;
use super::wording::typeset;
use crate::error::Result;

/// Tiles of at least this many pixels have a line between them.
pub const RULED: i32 = 14;
/// Smaller digits cannot be read.
const SMALLEST_DIGITS: Em = Em(10);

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

pub fn curve_width(em: Em) -> f64 {
    f64::from(em.0) / 10.0
}

/// Draws a panel's tiles, and the curves and pinned chips over them, and tells what the tiles held.
pub fn draw(
    scene: &mut Scene,
    chart: &Chart,
    panel: &Panel,
    frame: Frame,
    em: Em,
) -> Result<LegendExtras> {
    let Frame { area, axes: [rows, cols], .. } = frame;
    let palette = &chart.palette;
    let (width, height) = frame.tile();
    let side = width.min(height);
    let gap = if side >= RULED { 1 + side / 48 } else { 0 };
    let rect_of = |place| {
        // The last row and column reach the frame.
        let rect = frame.rect_of(place);
        let less_gap =
            |start: i32, side: i32, end: i32| side - if start + side < end { gap } else { 0 };
        let width = less_gap(rect.x, width, area.x + area.width);
        Rect { width, height: less_gap(rect.y, height, area.y + area.height), ..rect }
    };
    let is_shown = |[row, col]: [i64; 2]| rows.span.contains(row) && cols.span.contains(col);
    let pinned = Vec::from_iter(panel.pinned.iter().filter(|&&(_, at)| is_shown(at)));
    let pins: Vec<[usize; 2]> =
        pinned.iter().map(|(_, at)| [rows.tile_of(at[0]), cols.tile_of(at[1])]).collect();
    let digits = size_of_digits(chart, frame.tile(), em);
    let mut mosaic = Mosaic::new(area, frame.tile(), palette.colour(LegendKey::Blank));
    let mut seen = LegendExtras::default();
    chart.each_tile(panel, frame.axes, |place, tile| {
        seen.note(chart, panel, frame.axes, place, tile);
        match tile {
            Tile::Nothing => {}
            Tile::Wall => {
                mosaic.paint([(rect_of(place), palette.colour(LegendKey::Wall))].into_iter())
            }
            Tile::Positions(group) => {
                let layers = palette.layers(group);
                mosaic.paint(nest(rect_of(place), &layers));
                if let Some(em) = digits.filter(|_| !pins.contains(&place)) {
                    label(scene, rect_of(place), &layers, em);
                }
            }
        }
    })?;
    scene.mosaics.push(mosaic);
    if gap > 0 {
        let down = (1..cols.tiles() as i32).map(|col| Rect {
            x: area.x + col * width - gap,
            width: gap,
            ..area
        });
        let across = (1..rows.tiles() as i32).map(|row| Rect {
            y: area.y + row * height - gap,
            height: gap,
            ..area
        });
        scene.rects.extend(down.chain(across).map(|rule| (rule, palette.blank)));
    }
    let colour = palette.colour(LegendKey::Curve);
    for points in chart.plot.style.curves.iter().flat_map(|curve| frame.trace(curve, panel.setting))
    {
        scene.strokes.push(Stroke { points, width: curve_width(em), colour });
    }
    for (index, place) in pins.iter().enumerate().filter(|(at, it)| !pins[..*at].contains(it)) {
        let here = pinned.iter().zip(&pins).filter(|(_, other)| *other == place);
        let names: Vec<&str> = here.map(|((chip, _), _)| chip.name.as_str()).collect();
        let colour = palette.of_owner(pinned[index].0.owner);
        mark_chip(scene, rect_of(*place).centre(), side, &names.join("+"), colour, em);
    }
    Ok(seen)
}

/// The largest type up to `em` in which every number fits a tile, if that can be read.
fn size_of_digits(chart: &Chart, (width, height): Point, em: Em) -> Option<Em> {
    let ends = chart.store.total.range().map_or([0; 2], |range| [range.low, range.high]);
    let mut sizes = (SMALLEST_DIGITS.0..=em.0.min(height * 3 / 5)).rev().map(Em);
    sizes.find(|em| ends.iter().all(|&end| em.width(&typeset(end)) <= width * 3 / 4))
}

/// Writes a tile's one number, or `?` if all of it is unknown. A number beside a doubt may not be
/// the least or the greatest, so it is not written.
fn label(scene: &mut Scene, tile: Rect, layers: &[Layer], em: Em) {
    let Some((innermost, others)) = layers.split_last() else { return };
    let rivals =
        |layer: &Layer| matches!(layer.part, Part::Number(_) | Part::Kind(LegendKey::Unknown));
    let text = match innermost.part {
        _ if others.iter().any(rivals) => return,
        Part::Number(number) => typeset(number),
        Part::Kind(LegendKey::Unknown) => "?".to_owned(),
        Part::Kind(_) => return,
    };
    let Some((room, colour)) = nest(tile, layers).last() else { return };
    if em.width(&text) <= room.width && em.0 <= room.height {
        scene.write(text, tile.centre(), Anchor::Middle, em, colour.contrast());
    }
}

/// The least side of a tile on which a chip is a disc.
pub fn least_disc(em: Em) -> i32 {
    em.times(0.7)
}

/// A disc with the chip's name on a tile of this `side`, or a ring round a tile too small for that.
pub fn mark_chip(scene: &mut Scene, centre: Point, side: i32, name: &str, colour: Colour, em: Em) {
    let mut disc = |radius, hole, colour| scene.discs.push(Disc { centre, radius, hole, colour });
    if side < least_disc(em) {
        let radius = em.times(0.5).max(side * 3 / 4 + 4);
        disc(radius + 3, radius - 4, Colour::PAPER);
        return disc(radius + 1, radius - 2, colour);
    }
    let radius = side * 2 / 5;
    disc(radius + 1 + side / 32, 0, Colour::PAPER);
    disc(radius, 0, colour);
    let sizes = (Em::SMALLEST.0..=radius * 3 / 2).rev().map(Em);
    if let Some(em) = sizes.into_iter().find(|em| em.width(name) <= radius * 3 / 2) {
        // Names are mostly small letters, whose middle is lower than that of digits.
        scene.write(
            name,
            (centre.0, centre.1 - em.times(0.07)),
            Anchor::Middle,
            em,
            colour.contrast(),
        );
    }
}
