//! Why a rule is neither proved nor refuted, and what the user can do about it.

use super::meter::Exhausted;
use super::obligation::Obligation;
use super::query::Procedure;
use super::smt::Poison;
use crate::formula::Var;
use crate::game::{Arena, Game};
use crate::position::Position;

/// Why an obligation was not discharged.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cause {
    /// The claims of some position do not follow from those of later ones.
    NotInductive,
    /// They all do, but play might go on for ever.
    NoRank,
    /// The same, in spite of the rule's `rank` lines; with what is wrong with them.
    BadRank(String),
    /// The same for Grundy values, which no rank can help.
    NoMeasure,
    /// At some position a move leaves a range, or a formula of the game has no value.
    GameFaults,
    RuleFaults,
    Unsupported(String),
    /// A claimed depth falls, but might do so for ever.
    UnboundedDepth,
    Exhausted(Exhausted),
    /// This completes "the SMT solver ...".
    Unknown(String),
}

impl From<Poison> for Cause {
    fn from(poison: Poison) -> Cause {
        match poison {
            Poison::Unsupported(why) => Cause::Unsupported(why),
            Poison::Exhausted(what) => Cause::Exhausted(what),
        }
    }
}

pub struct Undecided {
    /// A sentence without its capital and its full stop.
    pub reason: String,
    /// The query that was not answered `unsat`.
    pub open: Option<Obligation>,
    /// Where the solver finds the rule at fault, if only the solver vouches for that.
    pub suspect: Option<Box<(Arena, Position)>>,
    /// Whether a query could not be put at all.
    pub(super) is_inexpressible: bool,
}

impl Undecided {
    pub(super) fn because(reason: String) -> Undecided {
        Undecided { reason, open: None, suspect: None, is_inexpressible: false }
    }

    fn of_cause(cause: &Cause, reason: String) -> Undecided {
        let is_inexpressible = matches!(cause, Cause::Unsupported(_));
        Undecided { is_inexpressible, ..Undecided::because(reason) }
    }

    /// For a game with a key that the prover cannot take, and so must not ignore.
    pub fn of_game(game: &Game) -> Option<Undecided> {
        let key = game.unprovable_key()?;
        Some(Undecided::because(format!("`prove` cannot take a game with {key}")))
    }

    /// For `open` parameters on which the shape of a position or a table would depend.
    pub(super) fn of_open(game: &Game, open: &[usize]) -> Option<Undecided> {
        let is_count = |param| {
            game.variables.iter().flat_map(|it| &it.count).any(|it| it.uses(Var::Param(param)))
        };
        let param = open.iter().find(|&&param| game.has_sums() || is_count(param))?;
        let why =
            if game.has_sums() { "in a game with `split`" } else { "where it is a list's `count`" };
        let name = &game.params[*param].name;
        Some(Undecided::because(format!(
            "`{name}` cannot be left open {why}; give its range an end"
        )))
    }

    pub(super) fn vacuous() -> Undecided {
        let reason = "the rule claims no legal position, so there is nothing to prove";
        Undecided::because(reason.to_owned())
    }

    pub(super) fn before_induction(cause: &Cause) -> Undecided {
        Undecided::of_cause(cause, in_words(cause, "the rule claims some position"))
    }

    /// The `witness` is a position at which the step fails.
    pub(super) fn at_step(
        statement: &str,
        cause: &Cause,
        witness: Option<(Arena, Position)>,
        exhausted: Option<Exhausted>,
    ) -> Undecided {
        let mut reason = in_words(cause, statement);
        if let Some((arena, position)) = witness {
            let such = if *cause == Cause::NotInductive { "those that follow " } else { "" };
            reason += &format!(", such as {such}{}", named(&arena, &position));
        }
        reason += match exhausted.filter(|&what| *cause != Cause::Exhausted(what)) {
            Some(Exhausted::Time) => {
                ". Time ran out too, so a longer --timeout or another --smt-solver may decide it"
            }
            Some(Exhausted::Memory) => {
                ". Memory ran out too, so a larger --max-memory may decide it"
            }
            None => "",
        };
        Undecided::of_cause(cause, reason)
    }

    pub(super) fn unconfirmed_inconsistency(
        arena: Arena,
        position: Position,
        procedure: Procedure,
        exhausted: Option<Exhausted>,
    ) -> Undecided {
        if may_be_out_of_reach(&arena, &position) {
            return Undecided::because(format!(
                "no counterexample was found that play reaches from a start, but the claim for {} \
                 contradicts those of the positions that follow. A proof covers every legal \
                 position, so mend that claim or leave it out",
                named(&arena, &position)
            ));
        }
        let finder = match procedure {
            Procedure::Smt => "The SMT solver finds",
            Procedure::Automata => "The automata find",
        };
        let too_large = format!("{} to confirm it by a table or move by move", too_large(&arena));
        let why = match exhausted {
            Some(Exhausted::Time) => "time ran out before that was confirmed",
            Some(Exhausted::Memory) => "memory ran out before that was confirmed",
            None => &too_large,
        };
        let reason = format!(
            "the rule is probably false. {finder} that its claim for {} contradicts \
             those of the positions that follow, but {why}",
            named(&arena, &position)
        );
        Undecided { suspect: Some(Box::new((arena, position))), ..Undecided::because(reason) }
    }

    /// The proved `lemma` claims otherwise of this position.
    pub(super) fn against_lemma(lemma: &str, arena: Arena, position: Position) -> Undecided {
        let why = if may_be_out_of_reach(&arena, &position) {
            "play may not reach that position from a start".to_owned()
        } else {
            format!("{} to confirm it by a table", too_large(&arena))
        };
        let reason = format!(
            "{lemma}, which is proved, says otherwise of {}, but {why}",
            named(&arena, &position)
        );
        Undecided { suspect: Some(Box::new((arena, position))), ..Undecided::because(reason) }
    }
}

pub(super) fn may_be_out_of_reach(arena: &Arena, position: &Position) -> bool {
    arena.game.start.is_some() && !arena.is_start(position)
}

fn too_large(arena: &Arena) -> &'static str {
    if arena.game.has_board() { "that board is too large" } else { "that position is too large" }
}

fn named(arena: &Arena, position: &Position) -> String {
    format!("{} with {} to move", arena.line(position), position.turn)
}

fn in_words(cause: &Cause, statement: &str) -> String {
    let endless = format!(
        "no counterexample was found, and \"{statement}\" holds from turn to turn, but nothing shows \
         that play ends"
    );
    match cause {
        Cause::NotInductive => format!(
            "no counterexample was found, but the induction does not close on \"{statement}\". \
             Let the rule claim more positions"
        ),
        Cause::NoRank => format!(
            "{endless}. Add a line `rank TERM, ...` with terms that the player can lower over each \
             two turns"
        ),
        Cause::BadRank(flaw) => {
            format!("{endless}. The rule's rank does not, since {flaw}. Give another rank")
        }
        Cause::NoMeasure => format!(
            "{endless}. For Grundy values and scores that takes a sum of coordinates that the moves lower, and \
             none was found; a rank cannot stand in for it. Claim only `Next` and `Previous`, or \
             check given boards with `chiplab verify`"
        ),
        Cause::GameFaults => "a move leaves a range or gives a variable two values, or a formula of \
            the game has no value. Rule that out with `if` or `illegal` at every position within the ranges"
            .to_owned(),
        Cause::RuleFaults => "a formula of the rule may have no value: it takes an index outside its list, \
            `golden` of a negative number or an open modulus below 1. Guard it at every legal position"
            .to_owned(),
        Cause::Unsupported(why) => format!("{why}. `chiplab verify` can still check given boards"),
        Cause::UnboundedDepth => format!(
            "{endless}, since the claimed depth has no lower bound. Claim no negative depth"
        ),
        Cause::Exhausted(Exhausted::Memory) => {
            format!("memory ran out on \"{statement}\". Allow more with --max-memory")
        }
        Cause::Exhausted(Exhausted::Time) => format!(
            "time ran out on \"{statement}\". Allow more with --timeout, or try the other of z3 and \
             cvc5 with --smt-solver"
        ),
        Cause::Unknown(what) => {
            format!("on \"{statement}\", the SMT solver {what}. Try another one with --smt-solver")
        }
    }
}
