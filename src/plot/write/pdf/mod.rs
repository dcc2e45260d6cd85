//! A scene as one page of PDF.

mod deflate;
mod font;

use pdf_writer::types::{LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Ref, TextStr};

use super::canvas::Canvas;
use crate::error::Result;
use crate::plot::colour::Colour;
use crate::plot::scene::{Anchor, Disc, Mosaic, Patch, Rect, Scene, Shapes, Stroke, Text};
use deflate::deflated;
use font::Alphabet;

/// Tiles that would take more rectangles than this are embedded as images.
const MAX_RECTS: usize = 1_000_000;
/// A picture of the usual size is then as wide as a page's text, with type of about 9 points.
const POINTS_PER_PIXEL: f32 = 0.4;
const FONT_NAME: Name = Name(b"F");

pub fn encode(scene: &Scene) -> Result<Vec<u8>> {
    let mut pdf = Pdf::new();
    let mut next_id = Ref::new(1);
    let [catalog, pages, page, contents, font, info] = [(); 6].map(|()| next_id.bump());
    let [width, height] = [scene.size.0, scene.size.1].map(|side| side as f32 * POINTS_PER_PIXEL);
    let alphabet = Alphabet::of(scene.texts.iter().flat_map(|text| text.text.chars()))?;
    let Shapes { images, patches } = scene.shapes(MAX_RECTS);

    let mut content = Content::new();
    // From here on, lengths are pixels and heights grow downwards.
    content.transform([POINTS_PER_PIXEL, 0.0, 0.0, -POINTS_PER_PIXEL, 0.0, height]);
    content.set_line_cap(LineCapStyle::RoundCap).set_line_join(LineJoinStyle::RoundJoin);
    let mut named_images = Vec::new();
    for (index, mosaic) in images.iter().enumerate() {
        let name = format!("I{index}");
        let id = next_id.bump();
        embed_image(&mut pdf, id, mosaic)?;
        place_image(&mut content, &name, mosaic.area);
        named_images.push((name, id));
    }
    patches.iter().for_each(|patch| fill(&mut content, patch));
    scene.strokes.iter().for_each(|stroke| draw_stroke(&mut content, stroke));
    scene.discs.iter().for_each(|disc| draw_disc(&mut content, disc));
    scene.texts.iter().for_each(|text| draw_text(&mut content, text, &alphabet));
    pdf.stream(contents, &deflated(&content.finish())?).filter(Filter::FlateDecode);
    alphabet.embed(&mut pdf, font, &mut next_id)?;

    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).kids([page]).count(1);
    pdf.document_info(info).title(TextStr(&scene.description));
    let mut page = pdf.page(page);
    page.parent(pages).media_box(pdf_writer::Rect::new(0.0, 0.0, width, height)).contents(contents);
    let mut resources = page.resources();
    resources.fonts().pair(FONT_NAME, font);
    resources.x_objects().pairs(named_images.iter().map(|(name, id)| (Name(name.as_bytes()), *id)));
    resources.finish();
    page.finish();
    Ok(pdf.finish())
}

fn shares(colour: Colour) -> [f32; 3] {
    colour.0.map(|part| f32::from(part) / 255.0)
}

fn set_fill(content: &mut Content, colour: Colour) {
    let [red, green, blue] = shares(colour);
    content.set_fill_rgb(red, green, blue);
}

fn embed_image(pdf: &mut Pdf, id: Ref, mosaic: &Mosaic) -> Result<()> {
    let samples = deflated(Canvas::of_mosaic(mosaic).rgb())?;
    let mut image = pdf.image_xobject(id, &samples);
    image.filter(Filter::FlateDecode);
    image.width(mosaic.area.width).height(mosaic.area.height).bits_per_component(8);
    image.color_space().device_rgb();
    Ok(())
}

fn place_image(content: &mut Content, name: &str, Rect { x, y, width, height }: Rect) {
    let matrix = [width, 0, 0, -height, x, y + height].map(|it| it as f32);
    content.save_state().transform(matrix).x_object(Name(name.as_bytes())).restore_state();
}

fn fill(content: &mut Content, Patch { colour, rects }: &Patch) {
    set_fill(content, *colour);
    // Viewers snap a lone rectangle to their pixels, and leave seams in a path of several.
    for &Rect { x, y, width, height } in rects {
        content.rect(x as f32, y as f32, width as f32, height as f32).fill_nonzero();
    }
}

fn draw_stroke(content: &mut Content, Stroke { points, width, colour }: &Stroke) {
    let [red, green, blue] = shares(*colour);
    content.set_stroke_rgb(red, green, blue).set_line_width(*width as f32);
    for (index, point) in points.iter().enumerate() {
        let [x, y] = point.map(|it| it as f32);
        if index == 0 {
            content.move_to(x, y)
        } else {
            content.line_to(x, y)
        };
    }
    content.stroke();
}

fn draw_disc(content: &mut Content, &Disc { centre, radius, hole, colour }: &Disc) {
    // The length of the handles with which a Bézier curve is nearest to a quarter circle.
    const HANDLE: f32 = 0.552_285;
    set_fill(content, colour);
    let [x, y] = [centre.0, centre.1].map(|it| it as f32);
    for r in [radius, hole].into_iter().filter(|&it| it > 0).map(|it| it as f32) {
        content.move_to(x + r, y);
        for [dx, dy] in [[r, 0.0], [0.0, r], [-r, 0.0], [0.0, -r]] {
            let [x1, y1] = [x + dx - HANDLE * dy, y + dy + HANDLE * dx];
            let [x2, y2] = [x - dy + HANDLE * dx, y + dx + HANDLE * dy];
            content.cubic_to(x1, y1, x2, y2, x - dy, y + dx);
        }
        content.close_path();
    }
    content.fill_even_odd();
}

fn draw_text(content: &mut Content, text: &Text, alphabet: &Alphabet) {
    let (x, y) = text.at;
    let matrix = match text.anchor {
        Anchor::Upwards => [0, -1, -1, 0, x + text.drop(), y + text.lead()],
        _ => [1, 0, 0, -1, x - text.lead(), y + text.drop()],
    };
    set_fill(content, text.colour);
    content.begin_text().set_font(FONT_NAME, text.em.0 as f32);
    content.set_text_matrix(matrix.map(|it| it as f32));
    alphabet.show(content, &text.text);
    content.end_text();
}
