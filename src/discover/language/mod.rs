//! The hypothesis language: decision lists whose literals bound linear forms of named terms.

mod forms;
mod list;
mod lower;
mod quantity;
mod terms;

pub use forms::{coefficient_cost, form_cost, forms, number_cost};
pub use list::{
    AmountFormula, ClassLabel, DecisionClause, DecisionList, Division, Feature, Head, LinearForm,
    Literal,
};
pub use quantity::{Quantity, conjunction, is_looser_than_and};
pub use terms::Vocabulary;
