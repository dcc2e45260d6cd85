//! The move generator: the one door through which the general engines see a game.

use std::ops::{ControlFlow, Range};

use super::chips::Landing;
use super::code::{CompiledAssignment, Instance, MoveCode, Nesting};
use super::referee::{Objection, written};
use super::{Action, Arena, Label, REMOVED, Referee};
use crate::error::{Error, Result, bail, excerpt};
use crate::formula::{Fault, Inputs, Interpreter, Var};
use crate::position::{Position, Side};
use crate::text::grouped;

/// The most moves from one position, and the most values in one `for`.
pub(super) const MAX_MOVES: u64 = 10_000_000;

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
    /// By column: the value of `clock` when it was last assigned to.
    assigned: Vec<u64>,
    clock: u64,
    moves: u64,
}

/// An action that is being played.
#[derive(Clone, Copy)]
struct Playing<'p> {
    arena: &'p Arena,
    from: &'p Position,
    action: &'p Action,
    instance: &'p Instance,
    inputs: &'p Inputs<'p>,
}

/// Why a loop or its body stopped.
enum Stop {
    Clause(Fault),
    Condition(Fault),
    TooLong(i64),
    /// In an assignment.
    Effect(String),
    Other(Error),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Stop::Effect(format!("meets {fault}; {}", fault.remedy()))
    }
}

impl<'a> MoveGenerator<'a> {
    pub fn new(arena: &'a Arena) -> Self {
        let maker = MoveMaker {
            arena,
            referee: Referee::new(arena),
            wants_labels: false,
            parts: Vec::new(),
            assigned: vec![0; arena.columns.width()],
            clock: 0,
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
        let inputs = &Inputs { lists: &arena.lists, value_of: &|var| arena.value_at(from, var) };
        for (action, instance) in &program.actions {
            let action = &arena.game.actions[*action];
            let attempt = Playing { arena, from, action, instance, inputs };
            let played = run(interpreter, &instance.steps, inputs, &mut |interpreter| {
                maker.play(interpreter, attempt, from, visit)
            });
            played.map_err(|stop| attempt.explain(interpreter, stop))?;
        }
        Ok(())
    }
}

/// Calls `body` for each choice of the loops that passes the tests.
#[inline]
fn run<'n>(
    interpreter: &mut Interpreter<'n>,
    steps: &[Nesting],
    inputs: &Inputs,
    body: &mut impl FnMut(&mut Interpreter<'n>) -> Result<(), Stop>,
) -> Result<(), Stop> {
    match *steps {
        [] => body(interpreter),
        [Nesting::If(condition), ref inner @ ..] => {
            match interpreter.number(condition, inputs).map_err(Stop::Condition)? {
                0 => Ok(()),
                _ => run(interpreter, inner, inputs, body),
            }
        }
        [Nesting::For(local, list), ref inner @ ..] => {
            let list = interpreter.datum(list, inputs).map_err(Stop::Clause)?;
            let length = list.length().map_err(Stop::Clause)?;
            if length as u64 > MAX_MOVES {
                return Err(Stop::TooLong(length));
            }
            interpreter.spend(length).map_err(Stop::Clause)?;
            for index in 0..length {
                interpreter.bind(local, list.item(index).map_err(Stop::Clause)?);
                run(interpreter, inner, inputs, body)?;
            }
            Ok(())
        }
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
            return self.emit(
                from,
                Edge { parts: &[next], captures: true, points: 0, label },
                visit,
            );
        }
        if landing.captures {
            for other in arena.taken_by(chip, moved) {
                next.place(other, REMOVED);
            }
        }
        let kind = arena.kinds[chip];
        let effect = landing.ray.origin.and_then(|(slide, _)| {
            arena.chip(chip).moves[slide].effect.as_ref().zip(program.effects.get(&(kind, slide)))
        });
        let mut labelled = |edge: Edge| {
            let label = |changes| arena.slide_label(from, moved, landing).followed_by(changes);
            visit(Edge { label: edge.label.map(label), ..edge })
        };
        let Some((action, instance)) = effect else {
            arena.columns.canonicalise(&mut next);
            return match self.referee.objection(&next)? {
                None => {
                    let label = self.wants_labels.then(Label::default);
                    let edge = Edge { parts: &[next], captures: false, points: 0, label };
                    self.emit(from, edge, &mut labelled)
                }
                Some(objection @ Objection::OutOfRange { .. }) => bail!(
                    "at {}, a move of chip {} {}",
                    arena.at(from),
                    arena.chip(chip).name,
                    leaves_range(arena, objection).unwrap_or_default()
                ),
                Some(_) => Ok(()),
            };
        };
        let value_of = |var| match var {
            Var::Argument(index) => landing.argument(index),
            _ => arena.value_at(from, var),
        };
        let inputs = &Inputs { lists: &arena.lists, value_of: &value_of };
        let attempt = Playing { arena, from, action, instance, inputs };
        interpreter.next_binding();
        let played = self.play(interpreter, attempt, &next, &mut labelled);
        played.map_err(|stop| attempt.explain(interpreter, stop))
    }

    /// Makes the assignments to `base`, which is the old position but for chips that have moved.
    #[inline]
    fn play(
        &mut self,
        interpreter: &mut Interpreter,
        attempt: Playing,
        base: &Position,
        visit: VisitEdge,
    ) -> Result<(), Stop> {
        let Playing { arena, from, action, instance, inputs } = attempt;
        let mut parts = std::mem::take(&mut self.parts);
        if parts.len() < instance.parts.len() {
            parts.resize(instance.parts.len(), base.clone());
        }
        let mut exists = true;
        for (part, stores) in parts.iter_mut().zip(&instance.parts) {
            part.clone_from(base);
            part.turn = from.turn.other();
            self.clock += 1;
            for store in stores {
                run(interpreter, &store.steps, inputs, &mut |interpreter| {
                    self.store(interpreter, attempt, store, part)
                })
                .map_err(Stop::within_assignment)?;
            }
            arena.columns.canonicalise(part);
            if let Some(objection) = self.referee.objection(part).map_err(Stop::Other)? {
                leaves_range(arena, objection).map_or(Ok(()), |it| Err(Stop::Effect(it)))?;
                exists = false;
            }
        }
        if exists {
            let score = instance.score.map(|score| interpreter.number(score, inputs));
            let points = score.unwrap_or(Ok(0)).map_err(|fault| {
                Stop::Other(attempt.fault(interpreter, &action.spans.score, fault))
            })?;
            let parts = &parts[..instance.parts.len()];
            let label = self
                .wants_labels
                .then(|| arena.action_label(action, &attempt.bindings(interpreter), from, parts));
            let edge = Edge { parts, captures: false, points, label };
            self.emit(from, edge, visit).map_err(Stop::Other)?;
        }
        self.parts = parts;
        Ok(())
    }

    #[inline]
    fn store(
        &mut self,
        interpreter: &mut Interpreter,
        Playing { arena, from, inputs, .. }: Playing,
        store: &CompiledAssignment,
        part: &mut Position,
    ) -> Result<(), Stop> {
        let length = arena.columns.length(store.slot);
        let name = || arena.game.slot_name(store.slot);
        let mut assign = |item: usize, value: i64| {
            let column = arena.columns.of(store.slot, item);
            let value = store.op.map_or(Ok(value), |op| op.apply(from.values()[column], value))?;
            let earlier = std::mem::replace(&mut part.values_mut()[column], value);
            if std::mem::replace(&mut self.assigned[column], self.clock) == self.clock
                && earlier != value
            {
                return Err(Stop::Effect(format!(
                    "gives `{}` two values, {earlier} and {value}; assign to it once, since all right sides read the old position",
                    arena.game.schema.column_names(&arena.columns)[column]
                )));
            }
            Ok(())
        };
        let Some(index) = store.index else {
            if !arena.game.schema.slots()[store.slot].is_list {
                return assign(0, interpreter.number(store.value, inputs)?);
            }
            let values =
                interpreter.datum(store.value, inputs)?.numbers(length).ok_or_else(|| {
                    Stop::Effect(format!("must give `{}` a list of {length} numbers", name()))
                })?;
            return values.into_iter().enumerate().try_for_each(|(item, it)| assign(item, it));
        };
        let index = interpreter.number(index, inputs)?;
        let item = usize::try_from(index).ok().filter(|&item| item < length);
        let item = item.ok_or(Fault::BadIndex { index, length: length as u32 })?;
        assign(item, interpreter.number(store.value, inputs)?)
    }

    #[inline]
    fn emit(&mut self, from: &Position, edge: Edge, visit: VisitEdge) -> Result<()> {
        self.moves += 1;
        if self.moves > MAX_MOVES {
            bail!(
                "{} has more than the limit of {} moves; use smaller numbers, or a rule",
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

impl Stop {
    /// An assignment's own loops stand under the key of the assignment.
    fn within_assignment(self) -> Stop {
        match self {
            Stop::Clause(fault) | Stop::Condition(fault) => fault.into(),
            Stop::TooLong(_) => Fault::TooManySteps.into(),
            other => other,
        }
    }
}

impl Playing<'_> {
    /// The names that `for` binds, with their present values.
    fn bindings(&self, interpreter: &mut Interpreter) -> Vec<String> {
        let bound = self.action.clauses.iter().zip(&self.instance.bindings);
        bound
            .filter_map(|(clause, &value)| {
                let value = interpreter.datum(value, self.inputs).ok()?;
                Some(format!("{} = {}", clause.name, excerpt(&value.to_string())))
            })
            .collect()
    }

    fn explain(&self, interpreter: &mut Interpreter, stop: Stop) -> Error {
        let spans = &self.action.spans;
        match stop {
            Stop::Clause(fault) => {
                self.error(&spans.clauses, &[], &format!("meets {fault}; {}", fault.remedy()))
            }
            Stop::TooLong(length) => {
                let problem = format!(
                    "has a `for` over {} values, and the limit is {}; use smaller numbers, or a rule",
                    grouped(length as u64),
                    grouped(MAX_MOVES)
                );
                self.error(&spans.clauses, &[], &problem)
            }
            Stop::Condition(fault) => self.fault(interpreter, &spans.condition, fault),
            Stop::Effect(problem) => {
                self.error(&spans.parts, &self.bindings(interpreter), &problem)
            }
            Stop::Other(error) => error,
        }
    }

    fn fault(&self, interpreter: &mut Interpreter, span: &Range<usize>, fault: Fault) -> Error {
        let problem = format!("meets {fault}; {}", fault.remedy());
        self.error(span, &self.bindings(interpreter), &problem)
    }

    fn error(&self, span: &Range<usize>, bindings: &[String], problem: &str) -> Error {
        let with = if bindings.is_empty() {
            String::new()
        } else {
            format!(" with {}", bindings.join(", "))
        };
        let message =
            format!("at {}, `{}`{with} {problem}", self.arena.at(self.from), self.action.name);
        self.arena.game.error_at(span, message)
    }
}

impl Arena {
    /// The enemies on the cell where a chip has landed.
    pub(super) fn taken_by(&self, chip: usize, moved: &Position) -> impl Iterator<Item = usize> {
        let enemy = self.chip(chip).owner.map(Side::other);
        (0..self.chips()).filter(move |&other| {
            moved.cell(other) == moved.cell(chip) && self.chip(other).owner == enemy
        })
    }
}
