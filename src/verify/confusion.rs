//! The confusion matrix: how often each outcome was claimed for each true one.

use std::fmt::Write;

use super::{Claimant, Report};
use crate::position::Outcome;
use crate::text::{aligned, counted, grouped};

impl Report<'_> {
    /// Who makes the claims, and who gives the actual values.
    pub(super) fn voices(&self) -> [&'static str; 2] {
        if let Claimant::Solver(_) = self.claimant {
            ["solver", "table"]
        } else {
            ["claimed", "actual"]
        }
    }

    pub(super) fn confusion(&self) -> String {
        let found = &self.findings;
        let [claimer, truth] = self.voices();
        let header =
            [String::new()].into_iter().chain(Outcome::ALL.map(|it| format!("{truth} {it}")));
        let rows = Outcome::ALL.map(|claimed| {
            let counts = found.confusion[claimed as usize].map(grouped);
            [format!("{claimer} {claimed:5}")].into_iter().chain(counts).collect()
        });
        let mut text = aligned(&[vec![header.collect()], rows.to_vec()].concat());
        if found.wrong_details > 0 {
            let game = self.source.game();
            let detail = if game.is_scoring() {
                "score"
            } else if game.has_sums() {
                "Grundy value"
            } else if found.compared_grundy {
                "Grundy value or depth"
            } else {
                "depth"
            };
            let positions = counted(found.wrong_details, "position");
            let _ = writeln!(text, "At {positions}, the outcome agrees and the {detail} does not.");
        }
        text
    }
}
