//! The hypothesis language: decision lists whose literals bound linear forms of named terms.

mod decision_list;
mod expression;
mod forms;
mod lower;
mod terms;

pub use decision_list::{
    AmountFormula, ClassLabel, DecisionClause, DecisionList, Division, Feature, Head, LinearForm,
    Literal,
};
pub use expression::{Expression, conjunction, is_looser_than_and};
pub use forms::{coefficient_cost, form_cost, forms, number_cost};
pub use terms::Vocabulary;
