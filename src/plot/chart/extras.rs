//! What a chart's tiles turn out to hold, at the size that they are drawn.

use super::arrangement::{Chart, Panel, Tile};
use super::axis::{Axis, Scale};
use crate::error::Result;

/// What the legend must explain beside the palette's colours.
#[derive(Clone, Copy, Default)]
pub struct LegendExtras {
    pub wall: bool,
    pub nothing: bool,
    pub mixed: bool,
    /// Whether any tile has more than one number.
    pub range: bool,
}

impl LegendExtras {
    /// What the chart's tiles hold, at these scales.
    pub fn in_chart(chart: &Chart, scales: [Scale; 2]) -> Result<LegendExtras> {
        let mut seen = LegendExtras::default();
        for panel in &chart.panels {
            let Some(axes) = panel.axes(scales) else { continue };
            chart
                .each_tile(panel, axes, |place, tile| seen.note(chart, panel, axes, place, tile))?;
        }
        Ok(seen)
    }

    pub fn note(
        &mut self,
        chart: &Chart,
        panel: &Panel,
        axes: [Axis; 2],
        place: [usize; 2],
        tile: Tile,
    ) {
        let is_here = |at: [i64; 2]| [axes[0].tile_of(at[0]), axes[1].tile_of(at[1])] == place;
        match tile {
            Tile::Positions(group) if group.positions() == 1 => {}
            Tile::Positions(group) => {
                self.mixed = self.mixed || chart.palette.layers(group).len() > 1;
                self.range |= group.ranges.iter().flatten().any(|range| range.low < range.high);
            }
            Tile::Wall => self.wall = true,
            Tile::Nothing => self.nothing |= !panel.pinned.iter().any(|&(_, at)| is_here(at)),
        }
    }
}
