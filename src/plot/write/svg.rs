//! A scene as SVG.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use svg::node::element::{self, Circle, Group, Image, Path, Polyline, Rectangle, Title};
use svg::{Document, Node};

use super::png::encode_mosaic;
use crate::error::Result;
use crate::plot::colour::Colour;
use crate::plot::font::FAMILY;
use crate::plot::scene::{Anchor, Disc, Mosaic, Patch, Rect, Scene, Shapes, Stroke, Text};

/// Tiles that would take more rectangles than this are embedded as images.
const MAX_RECTS: usize = 100_000;

pub fn encode(scene: &Scene) -> Result<Vec<u8>> {
    let (width, height) = scene.size;
    let paper = Rectangle::new().set("width", width).set("height", height);
    let mut document = Document::new()
        .set("width", width)
        .set("height", height)
        .set("viewBox", (0, 0, width, height))
        .set("font-family", FAMILY)
        .add(Title::new(scene.description.as_str()))
        .add(paper.set("fill", Colour::PAPER.to_string()));
    let Shapes { images, patches } = scene.shapes(MAX_RECTS);
    for mosaic in images {
        document.append(image(mosaic)?);
    }
    let crisp = Group::new().set("shape-rendering", "crispEdges");
    document.append(patches.iter().map(path).fold(crisp, Group::add));
    scene.strokes.iter().for_each(|stroke| document.append(polyline(stroke)));
    scene.discs.iter().for_each(|disc| document.append(circle(disc)));
    scene.texts.iter().for_each(|text| document.append(label(text)));
    Ok(format!("{document}\n").into_bytes())
}

fn image(mosaic: &Mosaic) -> Result<Image> {
    let Rect { x, y, width, height } = mosaic.area;
    let data = BASE64_STANDARD.encode(encode_mosaic(mosaic)?);
    let placed = Image::new().set("x", x).set("y", y).set("width", width).set("height", height);
    Ok(placed.set("href", format!("data:image/png;base64,{data}")))
}

fn path(Patch { colour, rects }: &Patch) -> Path {
    let mut data = String::new();
    let mut before = (0, 0);
    for &Rect { x, y, width, height } in rects {
        let _ = write!(data, "m{} {}h{width}v{height}h-{width}z", x - before.0, y - before.1);
        before = (x, y);
    }
    Path::new().set("d", data).set("fill", colour.to_string())
}

fn polyline(Stroke { points, width, colour }: &Stroke) -> Polyline {
    let points = Vec::from_iter(points.iter().map(|[x, y]| format!("{x:.2},{y:.2}")));
    Polyline::new()
        .set("points", points.join(" "))
        .set("fill", "none")
        .set("stroke", colour.to_string())
        .set("stroke-width", format!("{width:.2}"))
        .set("stroke-linecap", "round")
        .set("stroke-linejoin", "round")
}

fn circle(&Disc { centre: (x, y), radius, hole, colour }: &Disc) -> Circle {
    let circle = Circle::new().set("cx", x).set("cy", y);
    if hole == 0 {
        return circle.set("r", radius).set("fill", colour.to_string());
    }
    let ring = circle.set("r", f64::from(radius + hole) / 2.0).set("fill", "none");
    ring.set("stroke", colour.to_string()).set("stroke-width", radius - hole)
}

fn label(text: &Text) -> element::Text {
    let (x, y) = text.at;
    let label = element::Text::new(text.text.as_str())
        .set("x", x)
        .set("y", y + text.drop())
        .set("font-size", text.em.0)
        .set("fill", text.colour.to_string());
    match text.anchor {
        Anchor::Start => label,
        Anchor::Middle => label.set("text-anchor", "middle"),
        Anchor::End => label.set("text-anchor", "end"),
        Anchor::Upwards => {
            label.set("text-anchor", "middle").set("transform", format!("rotate(-90 {x} {y})"))
        }
    }
}
