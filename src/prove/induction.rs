//! The search for a proof of one rule: each duty in turn, with whatever shows that play ends.

use super::claims::Claims;
use super::duty::{Duty, Hypothesis, Step};
use super::logic::{Bool, Reply, Script};
use super::measure::Measure;
use super::model::{Model, State};
use super::rank::Ranking;
use super::rank_search::RankSearch;
use super::refute::Refuter;
use super::session::Session;
use crate::error::Result;
use crate::position::Side;
use crate::rule::Rule;

/// How many ranks that suit the small boards are put to the solver.
const MOST_RANKS_TRIED: usize = 40;
/// For how many of those that fail a board is solved.
const MOST_RANKS_DOUBTED: usize = 3;

/// A statement about all boards, and the question to which "no" proves it.
#[derive(Debug, Clone)]
pub struct Obligation {
    /// A part of a file's name.
    pub slug: String,
    pub statement: String,
    pub script: Script,
}

/// Where an attempt at a proof stopped.
pub struct Gap {
    pub duty: Duty,
    pub cause: Cause,
    /// The question that was not answered "no".
    pub open: Option<Obligation>,
}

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
    Unsayable(String),
    TimedOut,
    /// This completes "the SMT solver ...".
    Unclear(String),
}

pub type Induced = Result<Vec<Obligation>, Gap>;
type Stepped = Result<Obligation, Gap>;

pub struct Induction<'a> {
    pub session: &'a Session<'a>,
    pub rule: &'a Rule,
    /// A rule that has been proved.
    pub theorem: Option<&'a Rule>,
    /// The most turns to play out in one step.
    pub most_turns: u32,
}

impl Induction<'_> {
    pub fn run(&self) -> Result<Induced> {
        let (mut obligations, mut is_finite) = (Vec::new(), None);
        for duty in Duty::all() {
            let arises = self
                .session
                .script(|model, state| duty.arises(model, &Claims::of(self.rule, model, state)));
            if arises.is_ok_and(|script| script.is_plainly_false()) {
                continue;
            }
            if let Some(obligation) = self.follows_from_theorem(duty)? {
                obligations.push(obligation);
                continue;
            }
            if is_finite.is_none() {
                let play_ends = self.proof_that_play_ends()?;
                is_finite = Some(play_ends.is_some());
                obligations.extend(play_ends);
            }
            let needs_rank = duty.needs_an_end(self.session.game) && is_finite != Some(true);
            let stepped = match self.step(duty, Hypothesis::Everywhere)? {
                Ok(_) if needs_rank => self.ranked_step(duty)?,
                stepped => stepped,
            };
            match stepped {
                Ok(obligation) => obligations.push(obligation),
                Err(gap) => return Ok(Err(gap)),
            }
        }
        Ok(Ok(obligations))
    }

    /// The obligation, if the solver finds no position at which it `fails`.
    fn discharge(
        &self,
        slug: String,
        statement: String,
        fails: impl Fn(&Model, &State) -> Bool,
    ) -> Result<Option<Obligation>> {
        let Ok(script) = self.session.script(fails) else { return Ok(None) };
        let holds = self.session.decide(&script)? == Reply::Unsat;
        Ok(holds.then_some(Obligation { slug, statement, script }))
    }

    fn follows_from_theorem(&self, duty: Duty) -> Result<Option<Obligation>> {
        let (rule, theorem @ Some(_)) = (self.rule, self.theorem) else { return Ok(None) };
        let step = Step { duty, rule, theorem, hypothesis: Hypothesis::Everywhere, turns: 0 };
        self.discharge(duty.slug(), duty.to_string(), |model, state| step.fails(model, state))
    }

    fn proof_that_play_ends(&self) -> Result<Option<Obligation>> {
        let Session { game, params, .. } = self.session;
        let Some(measure) = Measure::guess(game, params) else { return Ok(None) };
        let (slug, statement) = ("play-ends".to_owned(), measure.describe(game));
        self.discharge(slug, statement, |model, state| measure.fails(model, state))
    }

    /// Plays out more and more turns until the step closes.
    fn step(&self, duty: Duty, hypothesis: Hypothesis) -> Result<Stepped> {
        let (rule, theorem) = (self.rule, self.theorem);
        let statement = match hypothesis {
            Hypothesis::Below(ranking) if !ranking.lines.is_empty() => {
                format!("{duty} while lowering {ranking}")
            }
            Hypothesis::Below(_) => format!("{duty} and settle it within a few turns"),
            Hypothesis::Everywhere => duty.to_string(),
        };
        let one_may_do = rule.both_turns || theorem.is_some();
        let fewest = if one_may_do && matches!(hypothesis, Hypothesis::Everywhere) { 1 } else { 2 };
        let mut gap = Gap { duty, cause: Cause::NotInductive, open: None };
        for turns in fewest..=self.most_turns {
            let step = Step { duty, rule, theorem, hypothesis, turns };
            let script = match self.session.script(|model, state| step.fails(model, state)) {
                Ok(script) => script,
                Err(_) if turns > fewest => break,
                Err(why) => return Ok(Err(Gap { cause: Cause::Unsayable(why), ..gap })),
            };
            let reply = self.session.decide(&script)?;
            let obligation = Obligation { slug: duty.slug(), statement: statement.clone(), script };
            let cause = match reply {
                Reply::Unsat => return Ok(Ok(obligation)),
                Reply::Sat => {
                    gap.open = Some(obligation);
                    continue;
                }
                _ if turns > fewest => break,
                Reply::TimedOut => Cause::TimedOut,
                Reply::Unclear(what) => Cause::Unclear(what),
            };
            return Ok(Err(Gap { duty, cause, open: Some(obligation) }));
        }
        Ok(Err(gap))
    }

    /// The step closes; this looks for a rank under which it still does.
    fn ranked_step(&self, duty: Duty) -> Result<Stepped> {
        let mut gap = Gap { duty, cause: Cause::NoRank, open: None };
        let (Duty::Win(player) | Duty::NotLose(player)) = duty else {
            return Ok(Err(Gap { cause: Cause::NoMeasure, ..gap }));
        };
        let turns: &[Side] =
            if self.rule.both_turns { &[player.other(), player] } else { &[Side::Alice] };
        let hints = turns.iter().map(|&turn| Some(turn)).chain([None]);
        let hints = hints.map(|turn| Ranking { lines: self.rule.ranks.clone(), turn });
        let given = [Ranking { lines: Vec::new(), turn: None }];
        let mut given = given.into_iter().chain(hints.filter(|hint| !hint.lines.is_empty()));
        let (mut search, mut tries) = (None, 0);
        for _ in 0..MOST_RANKS_TRIED {
            let found = || {
                let start = || RankSearch::new(self.session, self.rule, duty, player, turns);
                search.get_or_insert_with(start).next()
            };
            let Some(ranking) = given.next().or_else(found) else { break };
            let failure = match self.step(duty, Hypothesis::Below(&ranking))? {
                Ok(obligation) => return Ok(Ok(obligation)),
                Err(failure) => failure,
            };
            let flaw = match &failure.cause {
                Cause::NotInductive => {
                    format!("{player} cannot always lower {ranking} over two turns")
                }
                Cause::Unsayable(why) => why.clone(),
                _ => return Ok(Err(failure)),
            };
            let is_hint = search.is_none() && !ranking.lines.is_empty();
            if is_hint {
                gap.cause = Cause::BadRank(flaw);
            }
            let Some(open) = failure.open else { continue };
            let script = &gap.open.insert(open).script;
            // Where a rank that suits the small boards fails, the rule itself may be false.
            if let Some(search) = &mut search {
                let refuter = Refuter { session: self.session, rule: self.rule };
                if tries < MOST_RANKS_DOUBTED && refuter.on_least_board(script)?.is_some() {
                    break;
                }
                search.learn_from(script)?;
                tries += 1;
            }
        }
        Ok(Err(gap))
    }
}
