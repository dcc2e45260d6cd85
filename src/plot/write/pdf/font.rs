//! The part of the bundled font that a PDF needs.

use std::collections::BTreeSet;

use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str};
use subsetter::GlyphRemapper;

use super::deflate::deflated;
use crate::error::Result;
use crate::plot::font;
use crate::plot::scene::failure;

const SYSTEM: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
/// DejaVu Sans, in thousandths of an em.
const BOUNDS: [f32; 4] = [-1021.0, -463.0, 1793.0, 1232.0];
const ASCENT: f32 = 928.0;
const DESCENT: f32 = -236.0;
const CAP_HEIGHT: f32 = 729.0;
const STEM_WIDTH: f32 = 87.0;

/// The characters of a page, ascending. Each has a code of its own, from 1, so that the text can be
/// searched and copied even where the font has no glyph for it.
pub struct Alphabet(Vec<char>);

impl Alphabet {
    pub fn of(text: impl Iterator<Item = char>) -> Result<Alphabet> {
        let characters = Vec::from_iter(BTreeSet::from_iter(text));
        u16::try_from(characters.len() + 1).map_err(|_| failure("it has too many characters"))?;
        Ok(Alphabet(characters))
    }

    fn code(&self, character: char) -> u16 {
        self.0.partition_point(|&known| known <= character) as u16
    }

    pub fn show(&self, content: &mut Content, text: &str) {
        let mut shown = content.show_positioned();
        let mut items = shown.items();
        let characters = Vec::from_iter(text.chars());
        let mut before = None;
        for run in characters.chunk_by(|&a, &b| font::kerning(a, b) == 0.0) {
            if let Some(before) = before.replace(run[run.len() - 1]) {
                items.adjust(-font::kerning(before, run[0]));
            }
            let codes = run.iter().flat_map(|&character| self.code(character).to_be_bytes());
            items.show(Str(&Vec::from_iter(codes)));
        }
    }

    /// Writes the font as the object `id`, and its parts as further ones.
    pub fn embed(&self, pdf: &mut Pdf, id: Ref, next_id: &mut Ref) -> Result<()> {
        let [descendant, descriptor, file, glyph_map, unicode] = [(); 5].map(|()| next_id.bump());
        let name = self.font_name();
        let name = Name(name.as_bytes());
        pdf.type0_font(id)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(unicode);

        let mut cid_font = pdf.cid_font(descendant);
        cid_font.subtype(CidFontType::Type2).base_font(name).system_info(SYSTEM);
        cid_font.font_descriptor(descriptor).cid_to_gid_map_stream(glyph_map);
        cid_font.widths().consecutive(1, self.0.iter().map(|&character| font::advance(character)));
        cid_font.finish();

        let [left, bottom, right, top] = BOUNDS;
        pdf.font_descriptor(descriptor)
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(left, bottom, right, top))
            .italic_angle(0.0)
            .ascent(ASCENT)
            .descent(DESCENT)
            .cap_height(CAP_HEIGHT)
            .stem_v(STEM_WIDTH)
            .font_file2(file);

        let mut remapper = GlyphRemapper::new();
        let glyphs = self.0.iter().map(|&character| remapper.remap(font::glyph_id(character)));
        let glyphs = Vec::from_iter([0].into_iter().chain(glyphs).flat_map(u16::to_be_bytes));
        pdf.stream(glyph_map, &glyphs);
        let subset = subsetter::subset(font::file(), 0, &remapper).map_err(failure)?;
        pdf.stream(file, &deflated(&subset)?)
            .filter(Filter::FlateDecode)
            .pair(Name(b"Length1"), subset.len() as i32);

        let mut characters = UnicodeCmap::new(Name(b"Custom"), SYSTEM);
        self.0.iter().for_each(|&character| characters.pair(self.code(character), character));
        pdf.cmap(unicode, &characters.finish());
        Ok(())
    }

    /// Six letters tell this subset from others, such as those of a paper's other figures.
    fn font_name(&self) -> String {
        let mut checksum = flate2::Crc::new();
        checksum.update(String::from_iter(&self.0).as_bytes());
        let letter = |place| char::from(b'A' + (checksum.sum() / 26u32.pow(place) % 26) as u8);
        format!("{}+DejaVuSans", String::from_iter((0..6).map(letter)))
    }
}
