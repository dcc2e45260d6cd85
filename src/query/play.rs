//! What the values of positions say about single moves, and about best play to the end. A position
//! here is a sum of parts, of which most games have just one.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};

use crate::error::{Result, bail};
use crate::game::{Arena, Ending, Label, MoveGenerator, Referee};
use crate::position::{Amount, Evaluation, Outcome, Position, Side, Value};
use crate::text::grouped;

/// The most positions searched for a way to a drawn end.
const MOST_SEARCHED: usize = 50_000;
/// The most moves from one position.
const MAX_CHOICES: usize = 1_000_000;

/// Knows the values of each legal position, with its Grundy value if told to.
type Evaluate<'a> = Box<dyn Fn(&Position, bool) -> Result<Evaluation> + 'a>;

pub struct Play<'a> {
    pub(super) arena: &'a Arena,
    evaluate: Evaluate<'a>,
    /// Whether a best move must keep the depth too.
    heeds_depth: bool,
}

/// A move, by where it leads.
#[derive(Debug, Clone)]
pub struct Choice {
    pub parts: Vec<Position>,
    /// Whether it wins by capture, and so leads to no position.
    pub captures: bool,
    /// For the mover.
    pub points: i64,
    pub label: Label,
    /// The value of where it leads.
    pub after: Evaluation,
    /// The value of playing it, with the move itself counted in the depth and the score.
    pub value: Evaluation,
    /// Whether it keeps the position's value.
    pub is_best: bool,
}

/// Why a line of play stops.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Finish {
    Capture,
    /// The `[[end]]` with this formula holds.
    End(String),
    Stuck,
    Mate,
    /// A position has come round again.
    Endless,
    /// No more turns were asked for.
    Cut,
    /// Which move is best depends on who wins past the horizon.
    Horizon,
    /// A position's value does not follow from its moves, so the values came from a false rule.
    Contradiction,
}

enum Continuation {
    BestMoves(Vec<Choice>),
    Stop(Finish),
}

/// A key that is greater for the values that `mover` prefers. What is in doubt comes after all that
/// is known to be as good.
fn appeal(value: &Evaluation, mover: Side) -> impl Ord + use<> {
    let known = value.value().map(|value| value.appeal(mover));
    let is_lost = value.outcome == Some(mover.other().wins());
    let sign = if mover == Side::Alice { 1 } else { -1 };
    (!is_lost, known, value.score.known().map(|score| sign * i128::from(score)))
}

impl<'a> Play<'a> {
    pub fn new(
        arena: &'a Arena,
        evaluate: impl Fn(&Position, bool) -> Result<Evaluation> + 'a,
    ) -> Self {
        Self { arena, evaluate: Box::new(evaluate), heeds_depth: true }
    }

    /// For values of which only some have a depth.
    pub fn ignoring_depth(self) -> Self {
        Self { heeds_depth: false, ..self }
    }

    pub fn evaluate(&self, parts: &[Position], turn: Side) -> Result<Evaluation> {
        if let [only] = parts {
            return (self.evaluate)(only, false);
        }
        let mut total = Some(0);
        for part in parts {
            let grundy = (self.evaluate)(part, true)?.grundy.known();
            total = total.zip(grundy).map(|(total, grundy)| total ^ grundy);
        }
        let in_doubt = Evaluation { grundy: Amount::InDoubt, ..Evaluation::default() };
        Ok(total.map_or(in_doubt, |total| Evaluation::of_grundy(total, turn)))
    }

    /// The distinct moves from a legal position, the best first; none where the game has ended.
    pub fn choices(&self, parts: &[Position]) -> Result<Vec<Choice>> {
        let Some(turn) = parts.first().map(|part| part.turn) else { return Ok(Vec::new()) };
        let value = self.evaluate(parts, turn)?;
        let mut choices = self.unvalued_choices(parts)?;
        for choice in &mut choices {
            choice.after = if choice.captures {
                Value::won(turn, 0).into()
            } else {
                self.evaluate(&choice.parts, turn.other())?
            };
            choice.value = played(choice.after, choice.points, turn);
            let agrees = |own: Amount, moved: Amount| own == moved || own == Amount::InDoubt;
            choice.is_best = value.outcome.is_some()
                && choice.value.outcome == value.outcome
                && (!self.heeds_depth
                    || parts.len() > 1
                    || agrees(value.depth, choice.value.depth))
                && agrees(value.score, choice.value.score);
        }
        let key = |it: &Choice| {
            (!it.is_best, Reverse(appeal(&it.value, turn)), it.parts.clone(), it.points)
        };
        choices.sort_by_cached_key(key);
        choices.dedup_by(|one, other| one.parts == other.parts && one.points == other.points);
        Ok(choices)
    }

    fn unvalued_choices(&self, parts: &[Position]) -> Result<Vec<Choice>> {
        let too_many = || -> Result<()> {
            let most = grouped(MAX_CHOICES as u64);
            bail!("the limit for listing moves is {most} from one position; use a smaller one")
        };
        let rays = self.arena.rays(parts[0].turn);
        if rays.iter().any(|ray| ray.may_skip_more_than(MAX_CHOICES as u64)) {
            too_many()?;
        }
        let mut generator = MoveGenerator::new(self.arena).with_labels();
        let mut choices = Vec::new();
        for (at, part) in parts.iter().enumerate() {
            if generator.referee().ending(part)?.is_some() {
                continue;
            }
            generator.for_each(part, &mut |edge| {
                let mut next = [&parts[..at], edge.parts, &parts[at + 1..]].concat();
                next.iter_mut().for_each(|it| it.turn = part.turn.other());
                let mut label = edge.label.unwrap_or_default();
                if parts.len() > 1 {
                    label.words = format!("in {}, {}", self.arena.state_line(part), label.words);
                }
                choices.push(Choice {
                    parts: next,
                    captures: edge.captures,
                    points: edge.points,
                    label,
                    after: Evaluation::default(),
                    value: Evaluation::default(),
                    is_best: false,
                });
                if choices.len() > MAX_CHOICES { too_many() } else { Ok(()) }
            })?;
        }
        Ok(choices)
    }

    fn continuation(&self, parts: &[Position], turn: Side) -> Result<Continuation> {
        let value = self.evaluate(parts, turn)?;
        let mut choices = self.choices(parts)?;
        if choices.is_empty() {
            let (finish, at_end) = self.finish(parts, turn)?;
            let is_right = value.outcome == at_end.outcome
                && value.score == at_end.score
                && [Amount::None, at_end.depth].contains(&value.depth);
            let fault = if value.has_doubt() { Finish::Horizon } else { Finish::Contradiction };
            return Ok(Continuation::Stop(if is_right { finish } else { fault }));
        }
        if value.outcome.is_none() || [value.depth, value.score].contains(&Amount::InDoubt) {
            return Ok(Continuation::Stop(Finish::Horizon));
        }
        let best = &choices[0];
        let is_better = |it: &Choice| {
            let beats_best = appeal(&it.value, turn) > appeal(&best.value, turn);
            !it.is_best && !it.value.has_doubt() && beats_best
        };
        if !best.is_best || choices.iter().any(is_better) {
            let has_doubt = choices.iter().any(|choice| choice.value.has_doubt());
            let finish = if has_doubt { Finish::Horizon } else { Finish::Contradiction };
            return Ok(Continuation::Stop(finish));
        }
        choices.retain(|choice| choice.is_best);
        Ok(Continuation::BestMoves(choices))
    }

    /// Why a position with no move has none, and what it is worth.
    pub fn finish(&self, parts: &[Position], turn: Side) -> Result<(Finish, Evaluation)> {
        let [position] = parts else { return Ok((Finish::Stuck, Evaluation::of_grundy(0, turn))) };
        let mut referee = Referee::new(self.arena);
        let finish = match self.arena.end_at(position)? {
            Some(end) => Finish::End(end.when.text().to_owned()),
            None if referee.is_in_check(position)? => Finish::Mate,
            None => Finish::Stuck,
        };
        let value = match referee.ending(position)?.map_or_else(|| referee.stuck(position), Ok)? {
            Ending::Outcome(outcome) => Value::finished(outcome).into(),
            Ending::Score(score) => Evaluation::of_score(score),
        };
        Ok((finish, value))
    }

    /// Up to `most` turns of best play by both sides from a legal position.
    pub fn best_line(&self, start: &[Position], most: usize) -> Result<(Vec<Choice>, Finish)> {
        let first_turn = start[0].turn;
        let is_draw = self.evaluate(start, first_turn)?.outcome == Some(Outcome::Draw);
        let may_go_round = is_draw && self.arena.game.has_depth();
        let mut line = if may_go_round { self.way_to_drawn_end(start)? } else { Vec::new() };
        line.truncate(most);
        let mut parts = line.last().map_or(start, |choice| &choice.parts).to_vec();
        let mut seen = HashSet::from([parts.clone()]);
        loop {
            let turn = if line.len() % 2 == 0 { first_turn } else { first_turn.other() };
            let choices = match self.continuation(&parts, turn)? {
                Continuation::BestMoves(_) if line.len() == most => return Ok((line, Finish::Cut)),
                Continuation::BestMoves(choices) => choices,
                Continuation::Stop(finish) => return Ok((line, finish)),
            };
            let choice = choices.iter().find(|it| seen.contains(&it.parts)).unwrap_or(&choices[0]);
            line.push(choice.clone());
            parts = choice.parts.clone();
            if choice.captures || !seen.insert(parts.clone()) {
                return Ok((line, if choice.captures { Finish::Capture } else { Finish::Endless }));
            }
        }
    }

    /// Draws have no depth to follow, so the shortest way to an end is searched for, breadth first.
    /// Empty if none is found.
    fn way_to_drawn_end(&self, start: &[Position]) -> Result<Vec<Choice>> {
        type Arrival = Option<(Vec<Position>, Choice)>;
        let mut reached_by: HashMap<Vec<Position>, Arrival> =
            HashMap::from([(start.to_vec(), None)]);
        let mut queue = VecDeque::from([start.to_vec()]);
        while let Some(parts) = queue.pop_front().filter(|_| reached_by.len() < MOST_SEARCHED) {
            let Continuation::BestMoves(choices) = self.continuation(&parts, parts[0].turn)? else {
                let last = reached_by[&parts].as_ref();
                let back = std::iter::successors(last, |(before, _)| reached_by[before].as_ref());
                let mut line: Vec<Choice> = back.map(|(_, choice)| choice.clone()).collect();
                line.reverse();
                return Ok(line);
            };
            for choice in choices {
                reached_by.entry(choice.parts.clone()).or_insert_with(|| {
                    queue.push_back(choice.parts.clone());
                    Some((parts.clone(), choice))
                });
            }
        }
        Ok(Vec::new())
    }
}

/// The value of the move that gives `mover` these points, and leads to a position worth `after`.
fn played(after: Evaluation, points: i64, mover: Side) -> Evaluation {
    let gain = if mover == Side::Alice { points } else { points.saturating_neg() };
    match (after.score, after.depth) {
        (Amount::Known(score), _) => Evaluation::of_score(score.saturating_add(gain)),
        // The points may outweigh a score of which only the sign is known.
        (Amount::InDoubt, _)
            if gain != 0 && Evaluation::of_score(gain).outcome != after.outcome =>
        {
            Evaluation { outcome: None, ..after }
        }
        (_, Amount::Known(depth)) => Evaluation { depth: Amount::Known(depth + 1), ..after },
        _ => after,
    }
}
