//! Pixels as PNG.

use png::{ColorType, Compression, Encoder, Filter};

use super::canvas::Canvas;
use crate::error::Result;
use crate::plot::scene::{Mosaic, Scene, failure};

pub fn encode(scene: &Scene) -> Result<Vec<u8>> {
    compressed(&Canvas::of_scene(scene), Compression::Balanced)
}

/// For a picture that is not stored.
pub fn encode_fast(scene: &Scene) -> Result<Vec<u8>> {
    compressed(&Canvas::of_scene(scene), Compression::Fast)
}

pub fn encode_mosaic(mosaic: &Mosaic) -> Result<Vec<u8>> {
    compressed(&Canvas::of_mosaic(mosaic), Compression::Balanced)
}

fn compressed(canvas: &Canvas, compression: Compression) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, canvas.area.width as u32, canvas.area.height as u32);
    encoder.set_color(ColorType::Rgb);
    encoder.set_compression(compression);
    // Most rows repeat the one above.
    encoder.set_filter(Filter::Up);
    let mut writer = encoder.write_header().map_err(failure)?;
    writer.write_image_data(canvas.rgb()).and_then(|()| writer.finish()).map_err(failure)?;
    Ok(bytes)
}
