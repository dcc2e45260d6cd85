//! What a given rule must pass before it answers for positions that are too large to solve.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use super::{Check, Claimant, Report, Verdict};
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::formula::{Datum, Var};
use crate::game::{Arena, Game, MoveGenerator, Setting};
use crate::position::{Position, Size};
use crate::rule::{Contradiction, Lookahead, Rule, Scrutiny, Successors};
use crate::solve::{Settings, Solver, Usage};
use crate::table::{Selection, Source};

/// The small boards have up to this many rows and columns, and this many places.
const SMALL_SIDE: i64 = 12;
const SMALL_PLACES: u128 = 1 << 16;
/// The most places on a board that is asked about, for it to be checked too.
const ASKED_PLACES: u128 = 1 << 22;
/// The most places in all, where a board counts as no less than the work of setting it up.
const ALL_PLACES: u128 = 1 << 28;
const LEAST_COST: u128 = 1 << 13;

/// In any game but plain chips, a position is searched, which counts as this many places.
const PLACES_PER_POSITION: u128 = 1 << 11;
/// A small setting has the widest of these windows that leaves it so few roots, and its search
/// stays within these bounds.
const WINDOWS: [i64; 9] = [256, 64, 30, 20, 12, 8, 6, 4, 3];
const SMALL_ROOTS: f64 = 1024.0;
const SEARCH_BYTES: u128 = 8 << 20;
const SEARCH_TIME: Duration = Duration::from_secs(3);
/// No larger setting is tried after one with this many positions.
const ENOUGH_POSITIONS: u64 = 1 << 14;
/// Parameters that are too large are brought down to each value up to this.
const SMALL_VALUE: i64 = 6;
/// In such a game, moves are looked at from so many of the positions that are asked about.
const MOST_LOOKAHEADS: u32 = 256;
/// The most moves that are looked at from one, and the most integers in the positions that they
/// lead to.
const MOST_MOVES: usize = 4096;
const MOST_INTEGERS: usize = 1 << 16;

pub struct Screening {
    rule: Rule,
    solver: Solver,
    /// The values of the parameters, and the boards, that have had their check.
    assignments: HashSet<Vec<Datum>>,
    settings: HashSet<(Size, Vec<Datum>)>,
    places_left: u128,
    lookaheads_left: u32,
    /// Whether any small setting has been solved.
    has_solved: bool,
}

struct Checked {
    /// The report, if the rule is wrong.
    refutation: Option<String>,
    positions: u64,
}

/// How a rule fared on some settings.
enum Trial {
    Refuted(String),
    Passed,
    /// None could be solved, or the rule has no value there.
    Impossible(Option<Error>),
}

impl Screening {
    pub fn new(rule: Rule, solver: Solver) -> Self {
        Self {
            rule,
            solver,
            assignments: HashSet::new(),
            settings: HashSet::new(),
            places_left: ALL_PLACES,
            lookaheads_left: MOST_LOOKAHEADS,
            has_solved: false,
        }
    }

    /// A report of why the rule cannot be trusted with this legal position, if there is a reason.
    pub fn refutation(&mut self, arena: &Arena, position: &Position) -> Result<Option<String>> {
        if self.places_left > 0
            && self.settings.insert((arena.grid.size, arena.lists.params.clone()))
        {
            let refutation = if arena.is_plain() {
                self.on_small_boards(arena)?
            } else {
                self.on_small_settings(arena)?
            };
            if refutation.is_some() {
                return Ok(refutation);
            }
        }
        if !arena.is_plain() {
            let Some(left) = self.lookaheads_left.checked_sub(1) else { return Ok(None) };
            self.lookaheads_left = left;
        }
        contradiction(&self.rule, arena, position)
    }

    fn check(&self, settings: Settings) -> Result<Checked> {
        let source = &Source::Solve(settings);
        let claimant = Claimant::Rule(self.rule.clone());
        let check = Check { source, selection: &Selection::default(), progress: &|_| () };
        let report = Report::new(check, &claimant, check.rule(&self.rule, None)?);
        let found = &report.findings;
        let refutation = (found.verdict() == Verdict::Refuted).then(|| report.words(self.solver));
        Ok(Checked { refutation, positions: found.checked() + found.unclaimed() + found.unknown })
    }

    fn on_small_boards(&mut self, arena: &Arena) -> Result<Option<String>> {
        let mut sweep =
            Settings { game: arena.game.clone(), settings: Vec::new(), solver: self.solver };
        // A rule for a map need not hold without it.
        if arena.setting.map.is_none() && self.assignments.insert(arena.lists.params.clone()) {
            let settings =
                small_sizes()?.into_iter().map(|size| Setting { size, ..arena.setting.clone() });
            sweep.settings =
                settings.filter(|setting| sweep.cost(setting) <= SMALL_PLACES).collect();
        }
        if arena.places() <= ASKED_PLACES
            && !sweep.settings.contains(&arena.setting)
            && self.solver.check(arena, Usage::Keep).is_ok()
        {
            sweep.settings.push(arena.setting.clone());
        }
        let cost: u128 = sweep.settings.iter().map(|it| sweep.cost(it).max(LEAST_COST)).sum();
        self.places_left = self.places_left.saturating_sub(cost);
        if sweep.settings.is_empty() {
            return Ok(None);
        }
        Ok(self.check(sweep)?.refutation)
    }

    /// A rule may be meant for just the parameters that were asked about, so they are brought down
    /// only as far as it takes: not at all, or those that count a list, or all of them.
    fn on_small_settings(&mut self, arena: &Arena) -> Result<Option<String>> {
        let game = &arena.game;
        let counts =
            game.chips.iter().map(|it| &it.count).chain(game.variables.iter().map(|it| &it.count));
        let is_count = |param| counts.clone().flatten().any(|count| count.uses(Var::Param(param)));
        let lowered = |is_lowered: &dyn Fn(usize) -> bool| -> Result<Vec<Setting>> {
            let settings = (1..=SMALL_VALUE).map(|most| brought_down(arena, most, is_lowered));
            let mut settings = settings.collect::<Result<Vec<_>>>()?;
            settings.dedup();
            settings.retain(|setting| *setting != arena.setting);
            Ok(settings)
        };
        let mut obstacle = None;
        for settings in [vec![arena.setting.clone()], lowered(&is_count)?, lowered(&|_| true)?] {
            match self.try_settings(game, settings)? {
                Trial::Refuted(report) => return Ok(Some(report)),
                Trial::Passed => return Ok(None),
                Trial::Impossible(cause) => obstacle = obstacle.or(cause),
            }
        }
        let lack = format!(
            "The rule gives no answer unchecked, and no small setting of {} could check it; give the game a parameter for its size, or use --no-rule",
            game.name
        );
        match obstacle {
            _ if self.has_solved => Ok(None),
            Some(cause) if !is_too_large(&cause) => Err(cause),
            _ => {
                Err(Error::new(format!("{} is too large to solve", arena.title()))
                    .followed_by(lack))
            }
        }
    }

    /// Tries each, on small boards if it has chips, from the smallest up.
    fn try_settings(&mut self, game: &Arc<Game>, settings: Vec<Setting>) -> Result<Trial> {
        let mut trial = Trial::Impossible(None);
        for setting in settings {
            let params = setting.common.lists(&setting.params).params;
            if self.assignments.contains(&params) && setting.map.is_none() {
                trial = Trial::Passed;
                continue;
            }
            let mut positions = 0;
            for size in sizes_to_try(game, &setting)? {
                let Some(setting) = small_window(game, Setting { size, ..setting.clone() }) else {
                    continue;
                };
                let memory = self.solver.memory.min(self.solver.overhead() + SEARCH_BYTES);
                let deadline = self.solver.deadline.within(SEARCH_TIME);
                let solver = Solver { memory, deadline, ..self.solver };
                match self.check(Settings { game: game.clone(), settings: vec![setting], solver }) {
                    Ok(Checked { refutation: Some(report), .. }) => {
                        return Ok(Trial::Refuted(report));
                    }
                    Ok(checked) => positions += checked.positions,
                    Err(cause) => {
                        let gives_up = is_too_large(&cause);
                        if let Trial::Impossible(first @ None) = &mut trial {
                            *first = Some(cause);
                        }
                        if gives_up {
                            self.places_left /= 2;
                            break;
                        }
                    }
                }
                if positions >= ENOUGH_POSITIONS {
                    break;
                }
            }
            let cost = (u128::from(positions) * PLACES_PER_POSITION).max(LEAST_COST);
            self.places_left = self.places_left.saturating_sub(cost);
            if positions > 0 {
                self.has_solved = true;
                self.assignments.insert(params);
                trial = Trial::Passed;
            }
        }
        Ok(trial)
    }
}

/// A report, if the claim at this legal position cannot be right.
fn contradiction(rule: &Rule, arena: &Arena, position: &Position) -> Result<Option<String>> {
    let most_moves = MOST_MOVES.min(MOST_INTEGERS / position.values().len().max(1));
    if most_moves == 0 {
        return Ok(None);
    }
    let scrutiny = Scrutiny::Results;
    let lookahead = Lookahead { rule, arena, scrutiny, most_moves, deadline: Deadline::NEVER };
    let mut generator = MoveGenerator::new(arena);
    let found = lookahead.contradiction(position, &mut |from, most| {
        if arena.rays(from.turn).iter().any(|ray| ray.may_skip_more_than(MOST_MOVES as u64)) {
            return Ok(Successors::default());
        }
        Successors::generated(&mut generator, from, most, &|| Ok(()))
    })?;
    let Some(Contradiction { claim, is_too_modest, .. }) = found else { return Ok(None) };
    let line = &rule.lines[claim.line];
    Ok(Some(format!(
        "Refuted: the rule contradicts itself at {}, {} to move.\nIt claims {}{}, by line {}: {}\nBy the game's moves and its claims for the positions that follow, {} {}.\n",
        arena.line(position),
        position.turn,
        claim.outcome,
        claim.score.map_or(String::new(), |score| format!(" with score {score}")),
        line.number,
        line.text,
        position.turn,
        if is_too_modest { "does better" } else { "does worse" }
    )))
}

fn is_too_large(cause: &Error) -> bool {
    cause.is_out_of_memory() || cause.is_timeout()
}

fn small_sizes() -> Result<Vec<Size>> {
    Size { h: SMALL_SIDE, w: SMALL_SIDE }.and_smaller()
}

fn sizes_to_try(game: &Game, setting: &Setting) -> Result<Vec<Size>> {
    if !game.has_board() || setting.map.is_some() {
        return Ok(vec![setting.size]);
    }
    let mut sizes = small_sizes()?;
    sizes.sort_by_key(|size| size.area());
    Ok(sizes)
}

/// The setting with some parameters no further than `most` from 0, or lists no longer than that.
fn brought_down(arena: &Arena, most: i64, is_lowered: &dyn Fn(usize) -> bool) -> Result<Setting> {
    let mut setting = arena.setting.clone();
    for (param, value) in arena.lists.params.iter().enumerate().filter(|&(at, _)| is_lowered(at)) {
        let lower = match value {
            Datum::Number(number) => Datum::Number(*number.clamp(&-most, &most)),
            Datum::Items(items) => {
                Datum::Items(items.iter().take(most as usize).cloned().collect())
            }
            other => other.clone(),
        };
        setting.set(&arena.game, param, lower)?;
    }
    Ok(setting)
}

/// `None` if even the narrowest window leaves too many roots.
fn small_window(game: &Arc<Game>, mut setting: Setting) -> Option<Setting> {
    WINDOWS.into_iter().find_map(|upto| {
        let common = Arc::make_mut(&mut setting.common);
        common.upto.fill(upto);
        common.horizon = None;
        // Play from a start reaches far more positions than there are starts.
        let arena = Arena::new(game, setting.clone()).ok()?;
        let is_narrowest = Some(&upto) == WINDOWS.last();
        let is_open = game.variables.iter().any(|it| it.is_open() && !game.is_given(it.slot));
        let roots = arena.root_count().0;
        let size = if game.start.is_some() && is_open && !is_narrowest {
            roots * upto as f64
        } else {
            roots
        };
        (size <= SMALL_ROOTS).then_some(arena.setting)
    })
}
