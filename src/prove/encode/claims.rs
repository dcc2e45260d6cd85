//! What a rule claims of a position, in terms.

use super::position::GameEncoding;
use super::state::State;
use crate::position::Outcome;
use crate::prove::smt::{Bool, Int, TermStore};
use crate::rule::{Rule, Statement};

/// A number that some lines claim and others do not.
#[derive(Clone, Copy)]
pub struct ClaimedNumber {
    pub is_claimed: Bool,
    pub value: Int,
}

#[derive(Clone, Copy)]
pub struct EncodedClaims {
    /// A score claims none, since what settles an outcome does not settle a score's sign.
    outcomes: [Bool; 3],
    /// The same, from lines that claim no depth and no Grundy value.
    bare: [Bool; 3],
    pub depth: ClaimedNumber,
    pub grundy: ClaimedNumber,
    pub score: ClaimedNumber,
}

impl EncodedClaims {
    pub fn of(rule: &Rule, encoding: &GameEncoding, state: &State) -> EncodedClaims {
        let t = &encoding.terms;
        let nothing = EncodedClaims::nothing(t);
        let mut reached = Vec::new();
        for line in rule.lines.iter().filter(|_| rule.speaks_of(state.turn)) {
            let holds = encoding.holds(line.condition.as_ref(), state);
            if holds != Bool::FALSE {
                reached.push((holds, nothing.with_statement(&line.says, encoding, state)));
            }
            if holds == Bool::TRUE || t.poison().is_some() {
                break;
            }
        }
        reached.into_iter().rev().fold(nothing, |later, (holds, own)| own.if_else(t, holds, later))
    }

    fn nothing(t: &TermStore) -> EncodedClaims {
        let absent = ClaimedNumber { is_claimed: Bool::FALSE, value: t.constant(0) };
        let none = [Bool::FALSE; 3];
        EncodedClaims { outcomes: none, bare: none, depth: absent, grundy: absent, score: absent }
    }

    fn with_statement(
        self,
        says: &Statement,
        encoding: &GameEncoding,
        state: &State,
    ) -> EncodedClaims {
        let t = &encoding.terms;
        let claimed = |formula| ClaimedNumber {
            is_claimed: Bool::TRUE,
            value: encoding.number(formula, state),
        };
        match says {
            Statement::Outcome { .. } if encoding.game.is_scoring() => {
                t.unsupported("in a scoring game only `score` lines can be proved");
                self
            }
            Statement::Outcome { winner, depth } => {
                let outcomes = Outcome::ALL.map(|it| (it == winner.outcome(state.turn)).into());
                match depth {
                    Some(depth) => EncodedClaims { outcomes, depth: claimed(depth), ..self },
                    None => EncodedClaims { outcomes, bare: outcomes, ..self },
                }
            }
            Statement::Score(formula) => EncodedClaims { score: claimed(formula), ..self },
            Statement::Grundy(formula) => {
                let grundy = claimed(formula);
                let mut outcomes = self.outcomes;
                let is_lost = t.equal(grundy.value, t.constant(0));
                outcomes[state.turn.wins() as usize] = t.not(is_lost);
                outcomes[state.turn.other().wins() as usize] = is_lost;
                EncodedClaims { outcomes, grundy, ..self }
            }
        }
    }

    /// These claims where the condition `holds`, and elsewhere those of the `later` lines.
    fn if_else(self, t: &TermStore, holds: Bool, later: EncodedClaims) -> EncodedClaims {
        let first = |own: ClaimedNumber, later: ClaimedNumber| ClaimedNumber {
            is_claimed: t.either(holds, own.is_claimed, later.is_claimed),
            value: match (own.is_claimed, later.is_claimed) {
                (Bool::FALSE, _) => later.value,
                (_, Bool::FALSE) => own.value,
                _ => t.choose(holds, own.value, later.value),
            },
        };
        EncodedClaims {
            outcomes: [0, 1, 2].map(|it| t.either(holds, self.outcomes[it], later.outcomes[it])),
            bare: [0, 1, 2].map(|it| t.either(holds, self.bare[it], later.bare[it])),
            depth: first(self.depth, later.depth),
            grundy: first(self.grundy, later.grundy),
            score: first(self.score, later.score),
        }
    }

    /// Whether a formula that the rule needs at this position may have no value.
    pub fn fault(rule: &Rule, encoding: &GameEncoding, state: &State) -> Bool {
        let t = &encoding.terms;
        let mut faults = Vec::new();
        let mut is_reached = Bool::from(rule.speaks_of(state.turn));
        for line in &rule.lines {
            if is_reached == Bool::FALSE {
                break;
            }
            let condition = line.condition.as_ref();
            faults.extend(condition.map(|it| t.all([encoding.faults(it, state), is_reached])));
            let holds = encoding.holds(condition, state);
            let claimed = match &line.says {
                Statement::Outcome { depth, .. } => depth.as_ref(),
                Statement::Grundy(formula) | Statement::Score(formula) => Some(formula),
            };
            let claimed = claimed.filter(|_| holds != Bool::FALSE);
            faults.extend(claimed.map(|it| t.all([encoding.faults(it, state), is_reached, holds])));
            is_reached = t.all([is_reached, t.not(holds)]);
        }
        t.any(faults)
    }

    pub fn says_anything(&self, t: &TermStore) -> Bool {
        t.any(self.outcomes.into_iter().chain([self.score.is_claimed]))
    }

    pub fn says_only(&self, outcome: Outcome) -> Bool {
        self.bare[outcome as usize]
    }

    pub fn says(&self, outcome: Outcome) -> Bool {
        self.outcomes[outcome as usize]
    }
}
