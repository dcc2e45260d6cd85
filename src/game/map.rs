//! Boards drawn as text.

use std::path::Path;

use crate::error::{Mistake, Result, bail};
use crate::position::{Bits, Size};
use crate::text::{check_length, counted, read_file};

const MAX_MAP_BYTES: usize = 64 << 20;

/// A board's size and walls.
#[derive(Debug, PartialEq, Eq)]
pub struct Map {
    pub size: Size,
    /// By cell index.
    pub walls: Bits,
}

impl Map {
    pub fn load(path: &Path) -> Result<Map> {
        Map::parse(&path.display().to_string(), &read_file(path, "map", MAX_MAP_BYTES)?)
    }

    /// `#` is a wall and any other character is floor. Empty lines above and below are ignored.
    pub fn parse(name: &str, text: &str) -> Result<Map> {
        check_length(name, "map", text.len(), MAX_MAP_BYTES)?;
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let drawing = text.trim_matches('\n');
        let Some(width) = drawing.lines().next().map(|row| row.chars().count()) else {
            bail!("the map {name} is empty; draw its rows with `.` for floor and `#` for walls");
        };
        let (mut start, mut height) = (text.len() - text.trim_start_matches('\n').len(), 0);
        for row in drawing.lines() {
            let length = row.chars().count();
            if length != width {
                let message = format!(
                    "this row has {} and the first has {width}; make all rows equally long (a space is floor too)",
                    counted(length as u64, "cell")
                );
                return Err(Mistake::new(start..start + row.len(), message).shown_in(name, &text));
            }
            (start, height) = (start + row.len() + 1, height + 1);
        }
        let size = Size::new(height, width as i64)?;
        let mut walls = Bits::empty(size.area() as usize);
        for (index, cell) in drawing.lines().flat_map(str::chars).enumerate() {
            walls.set(index, cell == '#');
        }
        Ok(Map { size, walls })
    }
}
