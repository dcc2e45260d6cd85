//! How many panels and groups a plot may have, and how much memory.

use crate::error::{Result, bail};
use crate::text::{bytes, grouped};

const MAX_PANELS: usize = 400;
const MAX_GROUPS: u128 = 25_000_000;
const MAX_BYTES: u128 = 512 << 20;
/// Its colour, and its shares of the tiles and of the encoded file.
const PIXEL_BYTES: u128 = 6;

/// What groups are counted for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Drawing,
    /// A list of them, which may have any number of panels.
    Numbers,
}

#[derive(Clone, Copy)]
pub struct Limits {
    panels: usize,
    /// For the groups and the picture together.
    memory: u128,
}

impl Limits {
    pub fn new(purpose: Purpose, memory: u128) -> Self {
        Self { panels: if purpose == Purpose::Drawing { MAX_PANELS } else { usize::MAX }, memory }
    }

    pub fn check_panels(self, panels: usize) -> Result<()> {
        if panels > self.panels {
            bail!(
                "this plot has too many panels, and the limit is {}; use fewer boards or settings, or a --facet with fewer values, or write .csv",
                self.panels
            );
        }
        Ok(())
    }

    /// The groups have `taken` so many bytes.
    pub fn check_picture(self, (width, height): (i32, i32), taken: usize) -> Result<()> {
        let needed = PIXEL_BYTES * width as u128 * height as u128 + taken as u128;
        if needed > self.memory {
            bail!(
                "a picture of {width}x{height} pixels needs {} of memory, and {} is left; use a smaller --size, or allow more with --max-memory",
                bytes(needed),
                bytes(self.memory)
            );
        }
        Ok(())
    }

    pub fn check_groups(self, groups: u128, taken: usize) -> Result<()> {
        let limit = if groups > MAX_GROUPS {
            grouped(MAX_GROUPS)
        } else if taken as u128 > MAX_BYTES {
            format!("{} of them", bytes(MAX_BYTES))
        } else if taken as u128 > self.memory {
            format!("the {} that --max-memory leaves for them", bytes(self.memory))
        } else {
            return Ok(());
        };
        bail!(
            "this plot has too many groups, and the limit is {limit}; use a smaller --board or --upto, or --where, or divide --rows and --cols by a number"
        )
    }
}
