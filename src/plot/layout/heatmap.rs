//! One panel's tiles and marks.

use super::frame::Frame;
use super::nest::nest;
use crate::error::Result;
use crate::plot::chart::arrangement::{Chart, Panel, Tile};
use crate::plot::chart::extras::LegendExtras;
use crate::plot::chart::palette::{Layer, Part};
use crate::plot::chart::wording::typeset;
use crate::plot::colour::Colour;
use crate::plot::font::Em;
use crate::plot::scene::{Anchor, Disc, Mosaic, Point, Rect, Scene, Stroke};
use crate::plot::spec::style::LegendKey;
use crate::position::Side;

/// Smaller digits cannot be read.
const SMALLEST_DIGITS: Em = Em(10);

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
    let palette = &chart.palette;
    let pins = pins(panel, frame);
    let digits = size_of_digits(chart, frame.tile(), em);
    let mut mosaic = Mosaic::new(frame.area, frame.tile(), palette.colour(LegendKey::Blank));
    let mut seen = LegendExtras::default();
    chart.each_tile(panel, frame.axes, |place, tile| {
        seen.note(chart, panel, frame.axes, place, tile);
        match tile {
            Tile::Nothing => {}
            Tile::Wall => {
                mosaic.paint([(frame.rect_of(place), palette.colour(LegendKey::Wall))].into_iter())
            }
            Tile::Positions(group) => {
                let rect = frame.rect_of(place);
                let layers = palette.layers(group);
                mosaic.paint(nest(rect, &layers));
                if let Some(em) = digits.filter(|_| pins.iter().all(|pin| pin.place != place)) {
                    label(scene, rect, &layers, em);
                }
            }
        }
    })?;
    scene.mosaics.push(mosaic);
    scene.rects.extend(frame.rules().map(|rule| (rule, palette.blank)));
    let colour = palette.colour(LegendKey::Curve);
    for curve in &chart.plot.style.curves {
        let stroke = |points| Stroke { points, width: curve_width(em), colour };
        scene.strokes.extend(frame.trace(curve, panel.setting).into_iter().map(stroke));
    }
    for Pin { place, names, owner } in pins {
        let centre = frame.rect_of(place).centre();
        mark_chip(scene, centre, frame.side(), &names, palette.of_owner(owner), em);
    }
    Ok(seen)
}

/// The pinned chips on one tile.
struct Pin {
    place: [usize; 2],
    names: String,
    /// Of the first.
    owner: Option<Side>,
}

fn pins(panel: &Panel, Frame { axes: [rows, cols], .. }: Frame) -> Vec<Pin> {
    let mut pins: Vec<Pin> = Vec::new();
    for &(ref chip, [row, col]) in &panel.pinned {
        if !rows.span.contains(row) || !cols.span.contains(col) {
            continue;
        }
        let place = [rows.tile_of(row), cols.tile_of(col)];
        match pins.iter_mut().find(|pin| pin.place == place) {
            Some(pin) => pin.names = format!("{}+{}", pin.names, chip.name),
            None => pins.push(Pin { place, names: chip.name.clone(), owner: chip.owner }),
        }
    }
    pins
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
        |layer: &Layer| matches!(layer.part, Part::Number(_) | Part::Key(LegendKey::Unknown));
    let text = match innermost.part {
        _ if others.iter().any(rivals) => return,
        Part::Number(number) => typeset(number),
        Part::Key(LegendKey::Unknown) => "?".to_owned(),
        Part::Key(_) => return,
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
        let at = (centre.0, centre.1 - em.times(0.07));
        scene.write(name, at, Anchor::Middle, em, colour.contrast());
    }
}
