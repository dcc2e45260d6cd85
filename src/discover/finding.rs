//! A rule that a search has found, and what speaks for it.

use super::context::SearchContext;
use super::tables::{Checked, Teacher, outlying};
use crate::rule::Rule;

pub struct RuleFinding {
    pub rule: Rule,
    /// `None` if it is proved.
    pub why_unproved: Option<String>,
    /// The tables that it holds on, to follow "Checked on".
    pub checked: String,
    pub positions: u64,
    pub claimed: u64,
    /// Why those cannot vouch for it.
    pub shortfall: Option<String>,
}

impl RuleFinding {
    pub fn new(
        rule: Rule,
        checked: &Checked,
        teacher: &dyn Teacher,
        context: &SearchContext,
    ) -> Self {
        let is_too_near = || outlying(teacher.domain(), &rule, teacher.reach(checked)?);
        let mut tables = teacher.describe(checked);
        if !teacher.domain().open.is_empty() {
            tables += &format!(", for {}", teacher.domain().open_values());
        }
        RuleFinding {
            shortfall: teacher.shortfall(checked, context).or_else(is_too_near),
            rule,
            why_unproved: None,
            checked: tables,
            positions: checked.positions,
            claimed: checked.positions,
        }
    }
}
