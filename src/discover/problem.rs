//! What all searches of one game share.

use std::sync::Arc;

use super::context::SearchContext;
use super::features::{SizeCases, Suggestions, suggest};
use super::language::{DecisionList, Vocabulary};
use super::print::{CaseList, rule_text};
use super::tables::{Domain, GivenRows, Teacher};
use crate::error::Result;
use crate::formula::Formula;
use crate::rule::Rule;

pub const RULE_NAME: &str = "the rule found";

#[derive(Clone)]
pub struct SynthesisProblem {
    /// Its domain is where the search looks.
    pub teacher: Arc<dyn Teacher>,
    /// What a rule's text speaks of. It is that domain too, unless this is for one `case` of it.
    whole: Domain,
    pub case: Option<Formula>,
    /// Whether the values are someone else's, so that the game's moves can prove nothing of them.
    pub is_given: bool,
    pub cases: Option<SizeCases>,
    pub periods: Vec<i32>,
    pub terms: Vocabulary,
    /// By term.
    pub formulas: Vec<Formula>,
}

impl SynthesisProblem {
    /// For the context's goal.
    pub fn new(
        domain: &Domain,
        given: Option<&GivenRows>,
        context: &SearchContext,
    ) -> Result<Self> {
        (context.progress)("reading the tables");
        let Suggestions { teacher, terms, periods, cases } = suggest(domain, given, context)?;
        Ok(Self {
            whole: teacher.domain().clone(),
            teacher,
            case: None,
            is_given: given.is_some(),
            cases,
            periods,
            formulas: terms.formulas(),
            terms,
        })
    }

    pub fn domain(&self) -> &Domain {
        self.teacher.domain()
    }

    /// The same for one case; `None` if that has no table that is small enough to solve.
    pub fn for_case(&self, case: Formula, context: &SearchContext) -> Result<Option<Self>> {
        let teacher = self.teacher.narrowed(&case, context)?;
        Ok(teacher.map(|teacher| Self { teacher, case: Some(case), ..self.clone() }))
    }

    /// A list that speaks only in this problem's case.
    pub fn in_case(&self, list: DecisionList) -> Option<CaseList> {
        Some(CaseList { condition: self.case.clone()?, list })
    }

    /// For rules that claim nothing outside the case.
    pub fn confined(self) -> Self {
        Self { whole: self.domain().clone(), case: None, ..self }
    }

    /// The `general` decision list speaks wherever the `cases` do not. `None` if that is past the
    /// limits on a rule.
    pub fn rule(&self, cases: &[CaseList], general: &DecisionList) -> Option<Rule> {
        let text = rule_text(&self.whole, &self.terms, cases, general);
        Rule::parse(&self.whole.game, RULE_NAME, &text).ok()
    }
}
