//! The move generator: all that the graph engines see of a game.

use std::ops::ControlFlow;

use super::chips::Landing;
use super::code::{MAX_MOVES, MoveCode};
use super::playing::{Assigner, Playing, Stop, run};
use super::referee::{Objection, written};
use super::{Arena, Label, Referee};
use crate::error::{Result, bail};
use crate::formula::{Environment, Interpreter, Var};
use crate::position::{Position, REMOVED, Side};
use crate::text::grouped;

/// One move, by where it leads.
pub struct Edge<'e> {
    /// One position, or the parts of a sum.
    pub parts: &'e [Position],
    /// Whether it wins by capture. Its one part then shows the chips on one cell, and is no position.
    pub captures: bool,
    /// For the mover.
    pub points: i64,
    /// If the generator was asked for labels.
    pub label: Option<Label>,
}

type VisitEdge<'v> = &'v mut dyn FnMut(Edge) -> Result<()>;

/// Lists the legal moves of position after position of one arena.
pub struct MoveGenerator<'a> {
    /// By side.
    interpreters: [Interpreter<'a>; 2],
    maker: MoveMaker<'a>,
}

/// Carries out one move at a time.
struct MoveMaker<'a> {
    arena: &'a Arena,
    referee: Referee<'a>,
    wants_labels: bool,
    parts: Vec<Position>,
    assigner: Assigner,
    /// From the present position so far.
    moves: u64,
}

impl<'a> MoveGenerator<'a> {
    pub fn new(arena: &'a Arena) -> Self {
        let maker = MoveMaker {
            arena,
            referee: Referee::new(arena),
            wants_labels: false,
            parts: Vec::new(),
            assigner: Assigner::new(arena),
            moves: 0,
        };
        let interpreters = arena.programs().each_ref().map(|it| Interpreter::new(&it.nodes));
        Self { interpreters, maker }
    }

    pub fn with_labels(mut self) -> Self {
        self.maker.wants_labels = true;
        self
    }

    pub fn referee(&mut self) -> &mut Referee<'a> {
        &mut self.maker.referee
    }

    /// The turns of loops that went into the last position with this side to move.
    pub fn steps(&self, turn: Side) -> u64 {
        self.interpreters[turn as usize].steps()
    }

    /// Visits each legal move from a legal position. An `[[end]]` is not looked at. Two moves with
    /// one result are both visited.
    pub fn for_each(&mut self, from: &Position, visit: VisitEdge) -> Result<()> {
        let maker = &mut self.maker;
        let arena = maker.arena;
        let program = &arena.programs()[from.turn as usize];
        let interpreter = &mut self.interpreters[from.turn as usize];
        interpreter.next_position();
        maker.moves = 0;
        if arena.game.has_board() {
            let _ = arena.for_each_landing(from, &mut |moved, landing| {
                maker.slide(interpreter, program, [from, moved], landing, visit)?;
                Ok(ControlFlow::Continue(()))
            })?;
        }
        let env = &Environment { lists: &arena.lists, value_of: &|var| arena.value_at(from, var) };
        for (action, instance) in &program.actions {
            let action = &arena.game.actions[*action];
            let playing = Playing { arena, from, action, instance, env };
            let played = run(interpreter, &instance.steps, env, &mut |interpreter| {
                maker.play(interpreter, playing, from, visit)
            });
            played.map_err(|stop| playing.explain(interpreter, stop))?;
        }
        Ok(())
    }
}

impl MoveMaker<'_> {
    fn slide(
        &mut self,
        interpreter: &mut Interpreter,
        program: &MoveCode,
        [from, moved]: [&Position; 2],
        landing: Landing,
        visit: VisitEdge,
    ) -> Result<()> {
        let arena = self.arena;
        let chip = landing.ray.chip;
        let mut next = moved.clone();
        if landing.captures && !arena.game.removes {
            let label = self.wants_labels.then(|| arena.slide_label(from, moved, landing));
            let edge = Edge { parts: &[next], captures: true, points: 0, label };
            return self.emit(from, edge, visit);
        }
        if landing.captures {
            for other in arena.taken_by(chip, moved) {
                next.place(other, REMOVED);
            }
        }
        let action = arena.slide_of(landing.ray).and_then(|slide| slide.effect.as_ref());
        let effect = action.and_then(|it| Some((it, arena.effect_of(program, landing.ray)?)));
        let mut labelled = |edge: Edge| {
            let label = |changes| arena.slide_label(from, moved, landing).followed_by(changes);
            visit(Edge { label: edge.label.map(label), ..edge })
        };
        let Some((action, instance)) = effect else {
            arena.columns.canonicalise(&mut next);
            let Some(objection) = self.referee.objection(&next)? else {
                let label = self.wants_labels.then(Label::default);
                let edge = Edge { parts: &[next], captures: false, points: 0, label };
                return self.emit(from, edge, &mut labelled);
            };
            let Some(problem) = leaves_range(arena, objection) else { return Ok(()) };
            bail!("at {}, a move of chip {} {problem}", arena.at(from), arena.chip(chip).name);
        };
        let value_of = |var| match var {
            Var::Argument(index) => landing.argument(index),
            _ => arena.value_at(from, var),
        };
        let env = &Environment { lists: &arena.lists, value_of: &value_of };
        let playing = Playing { arena, from, action, instance, env };
        interpreter.next_binding();
        let played = self.play(interpreter, playing, &next, &mut labelled);
        played.map_err(|stop| playing.explain(interpreter, stop))
    }

    /// Makes the assignments to `base`, which is the old position but for chips that have moved.
    #[inline]
    fn play(
        &mut self,
        interpreter: &mut Interpreter,
        playing: Playing,
        base: &Position,
        visit: VisitEdge,
    ) -> Result<(), Stop> {
        let Playing { arena, from, action, instance, env } = playing;
        let mut parts = std::mem::take(&mut self.parts);
        if parts.len() < instance.parts.len() {
            parts.resize(instance.parts.len(), base.clone());
        }
        let mut exists = true;
        for (part, stores) in parts.iter_mut().zip(&instance.parts) {
            part.clone_from(base);
            part.turn = from.turn.other();
            self.assigner.fill(interpreter, playing, stores, part)?;
            arena.columns.canonicalise(part);
            if let Some(objection) = self.referee.objection(part).map_err(Stop::Other)? {
                if let Some(problem) = leaves_range(arena, objection) {
                    return Err(Stop::Effect(problem));
                }
                exists = false;
            }
        }
        if exists {
            let score = instance.score.map(|score| interpreter.number(score, env));
            let points = score.unwrap_or(Ok(0)).map_err(|fault| {
                Stop::Other(playing.fault(interpreter, &action.spans.score, fault))
            })?;
            let parts = &parts[..instance.parts.len()];
            let label = self
                .wants_labels
                .then(|| arena.action_label(action, &playing.bindings(interpreter), from, parts));
            let edge = Edge { parts, captures: false, points, label };
            self.emit(from, edge, visit).map_err(Stop::Other)?;
        }
        self.parts = parts;
        Ok(())
    }

    #[inline]
    fn emit(&mut self, from: &Position, edge: Edge, visit: VisitEdge) -> Result<()> {
        self.moves += 1;
        if self.moves > MAX_MOVES {
            bail!(
                "{} has more than the limit of {} moves; use smaller numbers, or ask a rule for the value alone",
                self.arena.at(from),
                grouped(MAX_MOVES)
            );
        }
        visit(edge)
    }
}

/// What a move did wrong, if that is what the objection says. Any other just forbids the move.
fn leaves_range(arena: &Arena, objection: Objection) -> Option<String> {
    let Objection::OutOfRange { slot, value, range } = objection else { return None };
    Some(format!(
        "takes `{}` to {value}, outside its range {}; rule that out with `if`, or widen the range",
        arena.game.slot_name(slot),
        written(&range)
    ))
}
