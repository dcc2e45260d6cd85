//! A commented SMT-LIB file for each obligation, which a second solver can check.

use super::listing::ListedObligation;
use crate::position::row_slot;
use crate::prove::conjecture::{Conjecture, ProofResult};
use crate::text::listed;

/// The start of every file that [`Conjecture::smt_files`] gives.
pub const SMT_FILE_MARK: &str = "; Written by chiplab prove.";

impl Conjecture<'_> {
    /// The name and the text of each file, made one at a time. What is not linear has none.
    pub fn smt_files<'s>(
        &'s self,
        result: &'s ProofResult,
    ) -> impl Iterator<Item = (String, String)> {
        let obligations = self.obligations(result);
        let width = obligations.len().to_string().len();
        let file = move |(listed, number): (ListedObligation, usize)| {
            let name = format!("{number:0width$}-{}.smt2", listed.obligation.slug);
            Some((
                name,
                listed.obligation.query.script.as_ref()?.file(&self.comment(&listed, result)),
            ))
        };
        obligations.into_iter().zip(1..).filter_map(file)
    }

    fn comment(&self, about: &ListedObligation, result: &ProofResult) -> String {
        let expected = match result {
            ProofResult::Proved(_) => {
                "It holds, as `z3 FILE` or `cvc5 FILE` shows by printing `unsat`."
            }
            _ => "It was NOT proved: that would need `z3 FILE` or `cvc5 FILE` to print `unsat`.",
        };
        let chips = self.game.chips.iter().zip(1..).map(|(chip, number)| {
            format!("(x{number}, y{number}) is the cell of chip {}", chip.name)
        });
        let variables = self.game.variables.iter().map(|it| self.game.slot_name(it.slot));
        let first = row_slot(self.game.chips.len());
        let of_state = (!self.game.variables.is_empty()).then(|| {
            format!(
                "the variables from v{first} on are the integers of {}, in order",
                listed(variables)
            )
        });
        let open = self.open.iter().map(|&it| format!("p{it} is {}", self.game.params[it].name));
        let (extent, setting) = if self.game.has_board() {
            ("on every board size", " of a board with h rows\nand w columns,")
        } else {
            ("at every position", ",\n")
        };
        format!(
            "{mark}\n\
             Conjecture: {subject} is right for {game} {extent}.\n\
             Obligation of {of}: {statement}.\n\
             {expected}\n\
             If z3 is slow, add the argument tactic.default_tactic=smt or tactic.default_tactic=qsat.\n\n\
             The assertion says that the obligation fails at a legal position{setting} where turn is 0 for Alice and 1 for Bob, and\n\
             {chips}.\n\n\
             {rule}",
            mark = SMT_FILE_MARK.trim_start_matches("; "),
            subject = self.subject(),
            game = self.game_with(&[about.assignment]),
            of = about.of,
            statement = about.obligation.statement,
            chips = listed(chips.chain(of_state).chain(open)),
            rule = self.rule.text.trim()
        )
    }
}
