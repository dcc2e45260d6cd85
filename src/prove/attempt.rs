//! The order in which proofs and counterexamples are sought, with the parameters fixed.

use std::time::Duration;

use super::claims::Claims;
use super::clash::names_may_be_swapped;
use super::duty::{Duty, Hypothesis, Step};
use super::induction::{Cause, Gap, Induced, Induction, Obligation};
use super::logic::{Bool, Reply, Script};
use super::model::{Model, State};
use super::parts::by_size;
use super::refute::{Refutation, Refuter, SEARCH};
use super::session::Session;
use crate::error::Result;
use crate::game::{Arena, Game, Verdict};
use crate::position::{Outcome, Position, Side};
use crate::rule::{Rule, Statement};

/// The time for each question until every way has had a try.
const FIRST_PATIENCE: Duration = Duration::from_secs(5);
/// The most turns that one step plays out: at first, and as a last resort.
const USUAL_TURNS: u32 = 2;
const MOST_TURNS: u32 = 4;

/// A rule that may be proved first, for the rule at hand to lean on.
pub struct Support<'a> {
    pub rule: &'a Rule,
    /// A noun phrase.
    pub called: &'static str,
}

/// The obligations that together prove a rule.
pub struct Proof {
    pub obligations: Vec<Obligation>,
    /// What the rule that was proved first is called, and its own obligations.
    pub support: Option<(&'static str, Vec<Obligation>)>,
}

pub struct Doubt {
    /// A sentence without its capital and its full stop.
    pub reason: String,
    /// The question that was not answered "no".
    pub open: Option<Obligation>,
    /// Where the solver finds the rule at fault, if only the solver vouches for that.
    pub suspect: Option<Box<(Arena, Position)>>,
}

impl Doubt {
    fn plain(reason: String) -> Doubt {
        Doubt { reason, open: None, suspect: None }
    }

    pub(super) fn unsayable(why: String) -> Doubt {
        Doubt::plain(in_words(&Cause::Unsayable(why), ""))
    }

    pub(super) fn vacuous() -> Doubt {
        Doubt::plain("the rule claims no legal position, so there is nothing to prove".to_owned())
    }
}

pub enum Finding {
    Proved(Proof),
    Refuted(Box<Refutation>),
    Undecided(Doubt),
    /// The rule claims no legal position.
    Vacuous,
}

pub struct Attempt<'a> {
    pub session: &'a Session<'a>,
    pub rule: &'a Rule,
    pub supports: &'a [Support<'a>],
}

impl Attempt<'_> {
    /// Why the game or the rule is beyond linear arithmetic, if it is.
    pub fn unsayable(&self) -> Option<String> {
        let everything = self.session.script(|model, state| {
            Claims::of(self.rule, model, state);
            model.by_end(state, |_| Bool::TRUE, model.every_move(state, &|_, captures| captures))
        });
        everything.err()
    }

    pub fn run(&self) -> Result<Finding> {
        // The last line is mostly the broadest, and a far smaller question than the whole rule.
        let last_holds = self.session.script(|model, state| {
            let last = self.rule.lines.last().filter(|_| self.rule.speaks_of(state.turn));
            last.map_or(Bool::FALSE, |line| model.holds(line.condition.as_ref(), state))
        });
        if let Ok(script) = last_holds
            && self.session.decide(&script)? == Reply::Sat
        {
            return self.with_growing_patience();
        }
        let claims_some = self.session.script(|model, state| {
            let claims = Claims::of(self.rule, model, state);
            model.terms.any(Outcome::ALL.map(|outcome| claims.says(outcome)))
        });
        let cause = match claims_some.map(|script| self.session.decide(&script)) {
            Err(why) => Cause::Unsayable(why),
            Ok(reply) => match reply? {
                Reply::Sat => return self.with_growing_patience(),
                Reply::Unsat => return Ok(Finding::Vacuous),
                Reply::TimedOut => Cause::TimedOut,
                Reply::Unclear(what) => Cause::Unclear(what),
            },
        };
        Ok(Finding::Undecided(Doubt::plain(in_words(&cause, "the rule claims some position"))))
    }

    fn with_growing_patience(&self) -> Result<Finding> {
        self.session.patience.set(self.session.time_left() / 3);
        if let Some(obligations) = self.size_by_size()? {
            return Ok(Finding::Proved(Proof { obligations, support: None }));
        }
        self.session.patience.set(FIRST_PATIENCE);
        match self.every_way()? {
            Finding::Undecided(_)
                if self.session.was_impatient.get() && !self.session.time_left().is_zero() =>
            {
                self.session.be_patient();
                self.every_way()
            }
            finding => Ok(finding),
        }
    }

    fn induce(&self, rule: &Rule, theorem: Option<&Rule>, most_turns: u32) -> Result<Induced> {
        Induction { session: self.session, rule, theorem, most_turns }.run()
    }

    /// Play never changes the board, so each size can have an induction of its own, which is far
    /// easier for the solver. `None` if the rule is not split by size, or some part is not proved.
    fn size_by_size(&self) -> Result<Option<Vec<Obligation>>> {
        let mut all = Vec::new();
        for (boards, part) in by_size(self.rule) {
            let Ok(obligations) = self.induce(&part, None, USUAL_TURNS)? else { return Ok(None) };
            for mut obligation in obligations {
                obligation.statement += &format!(", on boards with {boards}");
                all.push(obligation);
            }
        }
        Ok(Some(all).filter(|all| !all.is_empty()))
    }

    /// Proves the support, and then the rule with its help; `None` if the support is not proved.
    fn leaning_on(&self, support: &Support) -> Result<Option<Result<Proof, Gap>>> {
        let Ok(first) = self.induce(support.rule, None, USUAL_TURNS)? else { return Ok(None) };
        let second = self.induce(self.rule, Some(support.rule), USUAL_TURNS)?;
        let support = Some((support.called, first));
        Ok(Some(second.map(|obligations| Proof { obligations, support })))
    }

    fn every_way(&self) -> Result<Finding> {
        let Self { session, rule, .. } = *self;
        if let Some(mirrored) = mirrored(session.game, rule)
            && let support = (Support { rule: &mirrored, called: "the rule read for either turn" })
            && let Some(Ok(proof)) = self.leaning_on(&support)?
        {
            return Ok(Finding::Proved(proof));
        }
        let alone = |obligations| Ok(Finding::Proved(Proof { obligations, support: None }));
        let gap = match self.induce(rule, None, USUAL_TURNS)? {
            Ok(obligations) => return alone(obligations),
            Err(gap) => gap,
        };
        let refuted = |refutation| {
            Ok(Finding::Refuted(Box::new(Refutation { open: gap.open.clone(), ..refutation })))
        };
        if let Some(refutation) = self.contradiction(None)? {
            return refuted(refutation);
        }
        let clash = self.unconfirmed_clash()?;
        let (mut last_gap, mut disagreement) = (None, None);
        for support in self.supports {
            match self.leaning_on(support)? {
                Some(Ok(proof)) => return Ok(Finding::Proved(proof)),
                Some(Err(gap)) => last_gap = Some(gap),
                None => continue,
            }
            if let Some(refutation) = self.contradiction(Some(support.rule))? {
                return refuted(refutation);
            }
            disagreement = disagreement.or(self.disagreement_with(support)?);
        }
        let refuter = Refuter { session, rule };
        for open in [&gap].into_iter().chain(&last_gap).flat_map(|gap| &gap.open) {
            if let Some(refutation) = refuter.near_example(&open.script)? {
                return refuted(refutation);
            }
        }
        if let Some(refutation) = refuter.on_small_boards(SEARCH)? {
            return refuted(refutation);
        }
        if let Some(doubt) = disagreement {
            let open = last_gap.and_then(|gap| gap.open);
            return Ok(Finding::Undecided(Doubt { open, ..doubt }));
        }
        if let Some(doubt) = clash {
            return Ok(Finding::Undecided(Doubt { open: gap.open, ..doubt }));
        }
        // So long a shot is not worth a second round.
        let was_impatient = session.was_impatient.get();
        if gap.cause == Cause::NotInductive
            && let Ok(obligations) = self.induce(rule, None, MOST_TURNS)?
        {
            return alone(obligations);
        }
        session.was_impatient.set(was_impatient);
        self.doubt(last_gap.unwrap_or(gap)).map(Finding::Undecided)
    }

    /// Questions for a position at which some duty `clashes`, with more and more turns played out.
    fn clash_questions(
        &self,
        theorem: Option<&Rule>,
        clashes: impl Fn(&Step, &Model, &State) -> Bool,
    ) -> impl Iterator<Item = Script> {
        let game = self.session.game;
        let mirrored = mirrored(game, self.rule).filter(|_| names_may_be_swapped(game));
        let fewest = if self.rule.both_turns || mirrored.is_some() { 1 } else { USUAL_TURNS };
        (fewest..=USUAL_TURNS).filter_map(move |turns| {
            let rule = mirrored.as_ref().unwrap_or(self.rule);
            let step =
                |duty| Step { duty, rule, theorem, hypothesis: Hypothesis::Everywhere, turns };
            let script = self.session.script(|model, state| {
                let duties = Duty::all().filter(|_| self.rule.speaks_of(state.turn));
                model.terms.any(duties.map(|duty| clashes(&step(duty), model, state)))
            });
            script.ok()
        })
    }

    /// A position whose claim is at odds with those of later positions, or with the `theorem`.
    fn contradiction(&self, theorem: Option<&Rule>) -> Result<Option<Refutation>> {
        let refuter = Refuter { session: self.session, rule: self.rule };
        let questions =
            self.clash_questions(theorem, |step, model, at| step.is_contradicted(model, at));
        questions
            .map(|script| refuter.near_example(&script))
            .find_map(Result::transpose)
            .transpose()
    }

    /// Where the claims contradict each other. Only the solver vouches for that, so it is no
    /// refutation.
    fn unconfirmed_clash(&self) -> Result<Option<Doubt>> {
        for script in
            self.clash_questions(None, |step, model, at| step.is_surely_contradicted(model, at))
        {
            let Some((arena, position)) = self.session.least_example(&script)? else { continue };
            let why = match self.session.time_left().is_zero() {
                true => "time ran out before that was confirmed",
                false => "that board is too large to confirm it by a table or move by move",
            };
            let reason = format!(
                "the rule is probably false. The SMT solver finds that its claim for {} with {} to \
                 move contradicts those of the positions that follow, but {why}",
                arena.board.line(&position),
                position.turn
            );
            return Ok(Some(Doubt {
                reason,
                open: None,
                suspect: Some(Box::new((arena, position))),
            }));
        }
        Ok(None)
    }

    /// Where a proved rule claims otherwise. Only the solver vouches for that, so it is no
    /// refutation.
    fn disagreement_with(&self, support: &Support) -> Result<Option<Doubt>> {
        let (rule, theorem, hypothesis) = (self.rule, Some(support.rule), Hypothesis::Everywhere);
        let step = |duty| Step { duty, rule, theorem, hypothesis, turns: 0 };
        let Ok(script) = self.session.script(|model, state| {
            let outcomes = Duty::all().filter(|&duty| duty != Duty::Grundy);
            model.terms.any(outcomes.map(|duty| step(duty).is_contradicted(model, state)))
        }) else {
            return Ok(None);
        };
        Ok(self.session.least_example(&script)?.map(|(arena, position)| {
            let reason = format!(
                "{}, which is proved, says otherwise of {} with {} to move, but that board is too \
                 large to confirm it by a table",
                support.called,
                arena.board.line(&position),
                position.turn
            );
            Doubt { reason, open: None, suspect: Some(Box::new((arena, position))) }
        }))
    }

    fn doubt(&self, Gap { duty, cause, open }: Gap) -> Result<Doubt> {
        let mut reason = in_words(&cause, &duty.to_string());
        if let (Cause::NotInductive, Some(open)) = (&cause, &open)
            && let Some((arena, position)) = self.session.least_example(&open.script)?
        {
            let (line, turn) = (arena.board.line(&position), position.turn);
            reason += &format!(", such as those that follow {line} with {turn} to move");
        }
        if cause != Cause::TimedOut && self.session.time_left().is_zero() {
            reason +=
                ". Time ran out too, so a longer --timeout or another --smt-solver may decide it";
        }
        Ok(Doubt { reason, open, suspect: None })
    }
}

/// Where all chips are shared, a rule for Alice's turn is likely to hold for Bob's with the names
/// swapped. That needs one turn played out, and not two, which is far easier for the solver.
fn mirrored(game: &Game, rule: &Rule) -> Option<Rule> {
    let moves = || game.chips.iter().flat_map(|chip| &chip.moves);
    if rule.both_turns || rule.claims_grundy() || moves().any(|one| one.player.is_some()) {
        return None;
    }
    let mut rule = Rule { both_turns: true, ..rule.clone() };
    for line in &mut rule.lines {
        if let Statement::Outcome { winner, .. } = &mut line.says {
            *winner = match winner.outcome(Side::Alice) {
                Outcome::Alice => Verdict::Next,
                Outcome::Bob => Verdict::Previous,
                Outcome::Draw => *winner,
            };
        }
    }
    Some(rule)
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
            "{endless}. For Grundy values that takes a sum of coordinates that the moves lower, and \
             none was found; a rank cannot stand in for it. Claim only `Next` and `Previous`, or \
             check given boards with `chiplab verify`"
        ),
        Cause::Unsayable(why) => format!("{why}. `chiplab verify` can still check given boards"),
        Cause::TimedOut => format!(
            "time ran out on \"{statement}\". Allow more with --timeout, or try the other of z3 and \
             cvc5 with --smt-solver"
        ),
        Cause::Unclear(what) => {
            format!("on \"{statement}\", the SMT solver {what}. Try another one with --smt-solver")
        }
    }
}
