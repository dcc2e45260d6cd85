//! Learns a short decision list from examples.

mod amounts;
mod costs;
mod cover;
mod covered_list;
mod dataset;
mod examples;
mod gain;
mod grow;
mod invent;
mod last_literal;
mod learner;
mod literal;
mod periodic_list;
mod pool;
mod pure_clauses;
mod repair;
mod screen;
mod sequence;
#[cfg(test)]
mod tests;

pub use amounts::{AmountFitter, Labelling};
pub use examples::{Examples, FAR, GroundTruth, form_values};
pub use learner::{FitLimits, Learner, MOST_CLAUSES};
pub use periodic_list::{grouped_periodic_list, periodic_list};
pub use pool::{FeaturePool, USUAL_MODULI};
pub use sequence::{eventual_period, leading_sequence, least_period};
