//! What an empty depth means: that there is none, or that the table does not tell it.

use super::allowance::{Allowance, listed_bytes};
use super::batches::StatedValue;
use crate::error::Result;
use crate::position::{Amount, Outcome};

/// The most rows that wait to see whether their table has depths.
const MOST_HELD: usize = 1 << 16;

pub type Emit<'a> = &'a mut dyn FnMut(&StatedValue) -> Result<()>;

/// A draw has no depth, and most wins have one. A win by the side that endless play favours may
/// have none, so its empty depth says that only in a table that gives other depths.
pub struct DepthEvidence {
    endless: Outcome,
    has_any: bool,
    /// The rows from the first such win on, until that is known.
    held: Vec<StatedValue>,
    /// The wins whose depth is not told.
    pub untold: u64,
}

impl DepthEvidence {
    pub fn new(endless: Outcome) -> Self {
        Self { endless, has_any: false, held: Vec::new(), untold: 0 }
    }

    /// Passes the rows on in order, each marked with whether its depth is told.
    #[inline]
    pub fn take(
        &mut self,
        mut entry: StatedValue,
        allowance: &mut Allowance,
        emit: Emit,
    ) -> Result<()> {
        self.has_any |= entry.value.depth != Amount::None;
        let is_doubtful =
            !self.has_any && is_empty_win(&entry) && entry.value.outcome == Some(self.endless);
        if self.held.is_empty() && !is_doubtful {
            self.settle(&mut entry);
            return emit(&entry);
        }
        allowance.charge(listed_bytes::<StatedValue>(&entry.position))?;
        self.held.push(entry);
        if self.has_any || self.held.len() == MOST_HELD {
            self.release(allowance, emit)
        } else {
            Ok(())
        }
    }

    /// At the end of a table; another may follow under its own header.
    pub fn finish(&mut self, allowance: &mut Allowance, emit: Emit) -> Result<()> {
        self.release(allowance, emit)?;
        self.has_any = false;
        Ok(())
    }

    fn release(&mut self, allowance: &mut Allowance, emit: Emit) -> Result<()> {
        for mut entry in std::mem::take(&mut self.held) {
            self.settle(&mut entry);
            emit(&entry)?;
            allowance.refund(listed_bytes::<StatedValue>(&entry.position));
        }
        Ok(())
    }

    fn settle(&mut self, entry: &mut StatedValue) {
        if is_empty_win(entry) && !(self.has_any && entry.value.outcome == Some(self.endless)) {
            entry.told.depth = false;
        }
        self.untold += u64::from(!entry.told.depth && is_win(entry));
    }
}

fn is_win(entry: &StatedValue) -> bool {
    entry.value.outcome.and_then(Outcome::winner).is_some()
}

fn is_empty_win(entry: &StatedValue) -> bool {
    entry.told.depth && entry.value.depth == Amount::None && is_win(entry)
}
