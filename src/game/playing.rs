//! An action as it is played: its loops, its assignments, and the errors that point at its keys.

use std::ops::Range;

use super::code::{CompiledAssignment, Instance, MAX_MOVES, Nesting};
use super::{Action, Arena};
use crate::error::{Error, Result, excerpt};
use crate::formula::{Environment, Fault, Interpreter};
use crate::position::Position;
use crate::text::grouped;

#[derive(Clone, Copy)]
pub struct Playing<'p> {
    pub arena: &'p Arena,
    pub from: &'p Position,
    pub action: &'p Action,
    pub instance: &'p Instance,
    pub env: &'p Environment<'p>,
}

/// Why a loop or its body stopped.
pub enum Stop {
    Clause(Fault),
    Condition(Fault),
    TooLong(i64),
    /// In an assignment.
    Effect(String),
    Other(Error),
}

/// Makes assignments, and sees that no two of them disagree.
pub struct Assigner {
    /// By column: the value of `clock` when it was last assigned to.
    assigned: Vec<u64>,
    clock: u64,
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Stop::Effect(fault.met())
    }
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

/// Calls `body` for each choice of the loops that passes the tests.
#[inline]
pub fn run<'n>(
    interpreter: &mut Interpreter<'n>,
    steps: &[Nesting],
    env: &Environment,
    body: &mut impl FnMut(&mut Interpreter<'n>) -> Result<(), Stop>,
) -> Result<(), Stop> {
    match *steps {
        [] => body(interpreter),
        [Nesting::If(condition), ref inner @ ..] => {
            match interpreter.number(condition, env).map_err(Stop::Condition)? {
                0 => Ok(()),
                _ => run(interpreter, inner, env, body),
            }
        }
        [Nesting::For(local, list), ref inner @ ..] => {
            let list = interpreter.datum(list, env).map_err(Stop::Clause)?;
            let length = list.length().map_err(Stop::Clause)?;
            if length as u64 > MAX_MOVES {
                return Err(Stop::TooLong(length));
            }
            interpreter.spend(length).map_err(Stop::Clause)?;
            for index in 0..length {
                interpreter.bind(local, list.item(index).map_err(Stop::Clause)?);
                run(interpreter, inner, env, body)?;
            }
            Ok(())
        }
    }
}

impl Assigner {
    pub fn new(arena: &Arena) -> Self {
        Self { assigned: vec![0; arena.columns.width()], clock: 0 }
    }

    /// Makes all the assignments of one part of a move's result.
    #[inline]
    pub fn fill(
        &mut self,
        interpreter: &mut Interpreter,
        playing: Playing,
        stores: &[CompiledAssignment],
        part: &mut Position,
    ) -> Result<(), Stop> {
        self.clock += 1;
        for store in stores {
            run(interpreter, &store.steps, playing.env, &mut |interpreter| {
                self.store(interpreter, playing, store, part)
            })
            .map_err(Stop::within_assignment)?;
        }
        Ok(())
    }

    #[inline]
    fn store(
        &mut self,
        interpreter: &mut Interpreter,
        Playing { arena, from, env, .. }: Playing,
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
                return assign(0, interpreter.number(store.value, env)?);
            }
            let values = interpreter.datum(store.value, env)?.numbers(length).ok_or_else(|| {
                Stop::Effect(format!("must give `{}` a list of {length} numbers", name()))
            })?;
            return values.into_iter().enumerate().try_for_each(|(item, it)| assign(item, it));
        };
        let index = interpreter.number(index, env)?;
        let item = usize::try_from(index).ok().filter(|&item| item < length);
        let item = item.ok_or(Fault::BadIndex { index, length: length as u32 })?;
        assign(item, interpreter.number(store.value, env)?)
    }
}

impl Playing<'_> {
    /// The names that `for` binds, with their present values.
    pub fn bindings(&self, interpreter: &mut Interpreter) -> Vec<String> {
        let bound = self.action.clauses.iter().zip(&self.instance.bindings);
        bound
            .filter_map(|(clause, &value)| {
                let value = interpreter.datum(value, self.env).ok()?;
                Some(format!("{} = {}", clause.name, excerpt(&value)))
            })
            .collect()
    }

    pub fn explain(&self, interpreter: &mut Interpreter, stop: Stop) -> Error {
        let spans = &self.action.spans;
        match stop {
            Stop::Clause(fault) => self.error(&spans.clauses, &[], &fault.met()),
            Stop::TooLong(length) => {
                let problem = format!(
                    "has a `for` over {} values, and the limit is {}; use smaller numbers, or ask a rule for the value alone",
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

    pub fn fault(&self, interpreter: &mut Interpreter, span: &Range<usize>, fault: Fault) -> Error {
        self.error(span, &self.bindings(interpreter), &fault.met())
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
