//! Rules: conjectures about a game, read from the top until a line's condition holds.

mod claim;
mod judge;
mod lookahead;
mod parse;
mod successors;

pub use claim::{Claim, Provenance, Rank, Rule, Statement};
pub use judge::{Judge, Mark};
pub use lookahead::{Contradiction, Lookahead, MoveLister, Scrutiny};
pub use parse::one_line;
pub use successors::{Successors, Transition};
