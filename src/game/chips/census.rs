//! How many positions a board has, without listing them.

use crate::error::Result;
use crate::game::{Arena, Meeting};

/// The most cells that are looked at one by one.
const MOST_SURVEYED: u128 = 1 << 30;

impl Arena {
    /// The legal positions with one side to move, saturating; `None` if the game is not plain chips,
    /// or the board has walls and is too large to look at.
    pub fn legal_count(&self) -> Result<Option<u128>> {
        let floor = match self.grid.size.area() {
            _ if !self.is_plain() => None,
            area if !self.may_have_walls() => Some(area),
            area if area > MOST_SURVEYED => None,
            _ => self.surveyed()?.floor().map(|floor| floor.count() as u128),
        };
        Ok(floor.map(|floor| self.placements(0, &mut Vec::new(), floor)))
    }

    /// The ways to place `chip` and those after it, each on a free cell or on one of the `stacks`.
    fn placements(&self, chip: usize, stacks: &mut Vec<Vec<usize>>, free: u128) -> u128 {
        if chip == self.chips() {
            return 1;
        }
        let mut count: u128 = 0;
        for stack in 0..stacks.len() {
            if stacks[stack].iter().all(|&other| self.game.meeting(chip, other) == Meeting::Stack) {
                stacks[stack].push(chip);
                count = count.saturating_add(self.placements(chip + 1, stacks, free));
                stacks[stack].pop();
            }
        }
        if free > 0 {
            stacks.push(vec![chip]);
            let rest = self.placements(chip + 1, stacks, free - 1);
            count = count.saturating_add(free.saturating_mul(rest));
            stacks.pop();
        }
        count
    }
}
