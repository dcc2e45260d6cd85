//! Narrow boards play by rules of their own, and a rule for all of them at once is a tangle. So the
//! broad boards are settled first, and then each narrow size by itself. Play never changes the
//! size, so each case has a proof of its own.

use super::effort::{Effort, Halt};
use super::examiner::Examiner;
use super::groundwork::Groundwork;
use super::layout::Case;
use super::scope::Scope;
use super::search::{Search, Settled};
use super::standing::{self, Found, Standing};
use super::survey::Axis;
use crate::error::Result;
use crate::parallel::each;
use crate::position::Size;
use crate::rule::Rule;

/// However long the steps, a board that has this many cells across counts as broad.
const SURELY_BROAD: i64 = 14;

pub struct Split {
    broad: Groundwork,
    narrow: Vec<Groundwork>,
    /// Whether every size is in some case. One that `--where` seems to rule out is in none.
    is_complete: bool,
}

pub enum Progress {
    Whole(Found),
    /// A rule for the cases that were settled.
    Part(Rule, Halt),
    Nothing(Halt),
}

impl Split {
    /// `None` if the domain does not have both kinds of board, or broad ones are too hard to solve.
    pub fn of(ground: &Groundwork) -> Result<Option<Split>> {
        let facts = |axis: Axis| &ground.survey.axes[axis as usize];
        let headings = |axis: &Axis| facts(*axis).heading.iter().filter(|&&way| way != 0).count();
        let axes = [Axis::Columns, Axis::Rows].into_iter();
        let axes = axes.filter(|&axis| facts(axis).size_matters && !facts(axis).is_flat);
        let Some(axis) = axes.min_by_key(headings) else { return Ok(None) };
        let first_broad = (4 * facts(axis).longest_step.min(SURELY_BROAD) + 2).min(SURELY_BROAD);
        if ground.domain.places(Size { h: 3 * first_broad, w: 3 * first_broad }) > 1 << 22 {
            return Ok(None);
        }
        let (size, mut narrow) = (axis.pick("h", "w"), Vec::new());
        for cells in 1..first_broad {
            narrow.extend(ground.for_case(&format!("{size} == {cells}"))?);
        }
        let broad =
            ground.for_case(&format!("{size} >= {first_broad}"))?.filter(|_| !narrow.is_empty());
        let is_complete = narrow.len() as i64 == first_broad - 1;
        Ok(broad.map(|broad| Split { broad, narrow, is_complete }))
    }

    /// `ground` is the one that was split.
    pub fn settle(&self, ground: &Groundwork, effort: &Effort) -> Result<Progress> {
        let Some(Settled { sketch: general, found }) =
            settle_one(&self.broad, Scope::Broad, effort)?
        else {
            return Ok(Progress::Nothing(effort.halt()));
        };
        let narrow =
            each(true, &self.narrow, |case| settle_one(case, Scope::Narrow(&general), effort))?;
        let (Found { mut checked, mut standing, .. }, mut cases, mut gaps) =
            (found, Vec::new(), Vec::new());
        let mut is_complete = self.is_complete;
        for (case, settled) in self.narrow.iter().zip(narrow) {
            let Some(Settled { sketch, found }) = settled else {
                match effort.unless_late(seems_empty(case, effort))? {
                    Some(true) => is_complete = false,
                    _ => gaps.push(case.condition().replace("==", "!=")),
                }
                continue;
            };
            checked.add(&found.checked);
            standing = if matches!(standing, Standing::Proved) { found.standing } else { standing };
            cases.push(Case { condition: case.condition().to_owned(), sketch });
        }
        if !gaps.is_empty() {
            let part = ground.for_case(&gaps.join(" and "))?;
            return Ok(match part.and_then(|part| part.confined().rule(&cases, &general).ok()) {
                Some(rule) => Progress::Part(rule, effort.halt()),
                None => Progress::Nothing(effort.halt()),
            });
        }
        // Together the cases may be past the limits on a rule.
        let Ok(rule) = ground.rule(&cases, &general) else {
            return Ok(Progress::Nothing(effort.halt()));
        };
        // Each case was proved with the very lines that can speak in it here.
        let standing = match standing {
            Standing::Proved if !is_complete => standing::of(&rule, None, ground, effort)?,
            standing => Ok(standing),
        };
        Ok(standing.map_or(Progress::Nothing(effort.halt()), |standing| {
            Progress::Whole(Found { rule, checked, standing })
        }))
    }
}

/// Walls can fill a narrow board.
fn seems_empty(case: &Groundwork, effort: &Effort) -> Result<bool> {
    Examiner::new(case, effort).map(|(_, examples)| examples.len() == 0)
}

fn settle_one(case: &Groundwork, scope: Scope, effort: &Effort) -> Result<Option<Settled>> {
    let progress = |doing: &str| (effort.progress)(&format!("{}: {doing}", case.condition()));
    let effort = Effort { progress: &progress, ..*effort };
    let search = effort.unless_late(Search::new(case, scope, &effort))?.flatten();
    search.map_or(Ok(None), |mut search| search.settle(&effort, false))
}
