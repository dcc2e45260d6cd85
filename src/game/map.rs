//! Boards drawn as text.

use std::path::Path;

use crate::error::{Mistake, Result, bail};
use crate::position::{Bits, Size};
use crate::text::{counted, read_file};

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

    /// `#` is a wall and any other character is floor. Blank lines above and below are ignored,
    /// unless they are as long as the rows.
    pub fn parse(name: &str, text: &str) -> Result<Map> {
        let rows = || text.split('\n');
        let length = |row: &str| row.chars().count();
        let is_blank = |row: &str| row.trim().is_empty();
        let first = rows().find(|row| !is_blank(row));
        let Some(width @ 1..) = first.map(length).or(rows().map(length).max()) else {
            bail!("the map {name} is empty; draw its rows with `.` for floor and `#` for walls");
        };
        let is_margin = |row: &&str| is_blank(row) && length(row) != width;
        let above = rows().take_while(is_margin).count();
        let height = rows().count() - above - rows().rev().take_while(is_margin).count();
        let mut start: usize = rows().take(above).map(|row| row.len() + 1).sum();
        for row in rows().skip(above).take(height) {
            if length(row) != width {
                let message = format!(
                    "this row has {} and the first has {width}; make all rows equally long (a space is floor too)",
                    counted(length(row) as u64, "cell")
                );
                return Err(Mistake::new(start..start + row.len(), message).shown_in(name, text));
            }
            start += row.len() + 1;
        }
        let size = Size::new(height as i64, width as i64)?;
        let mut walls = Bits::empty(size.area() as usize);
        for (index, cell) in rows().skip(above).take(height).flat_map(str::chars).enumerate() {
            walls.set(index, cell == '#');
        }
        Ok(Map { size, walls })
    }
}
