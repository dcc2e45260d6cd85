//! A game's table straight from its definition, slowly. It shares with the engines only the parser
//! and the unspecialised evaluation of formulas.

use std::collections::{BTreeMap, BTreeSet};

use crate::formula::{Clause, Datum, Environment, Formula, Interpreter, Local, Var};
use crate::game::{Action, Arena, Capturing, Meeting, Slide};
use crate::position::{Amount, Cell, Evaluation, Outcome, Position, REMOVED, Side, Value};

/// A Grundy value and whether it is zero, as far as those are known.
type PartialNimber = (Option<i64>, Option<bool>);

/// No generated variable leaves this range in the window.
const LISTED: std::ops::RangeInclusive<i64> = -6..=8;

type Bindings = Vec<(Local, Datum)>;

#[derive(Clone)]
enum Node {
    Over(Outcome, i64),
    PastHorizon,
    /// Each move's points and parts; no parts for a capture that wins.
    Moves(Vec<(i64, Vec<Position>)>),
}

struct Naive<'a> {
    arena: &'a Arena,
    horizon: i64,
    graph: BTreeMap<Position, Node>,
}

/// The rows, or `None` if a cycle leaves the game without the scores or Grundy values that it needs.
pub fn table(arena: &Arena, horizon: i64, grundy: bool) -> Option<Vec<(Position, Evaluation)>> {
    let game = &arena.game;
    let mut naive = Naive { arena, horizon, graph: BTreeMap::new() };
    let roots = naive.roots();
    let mut waiting = roots.clone();
    while let Some(position) = waiting.pop() {
        if !naive.graph.contains_key(&position) {
            let node = naive.node(&position);
            if let Node::Moves(moves) = &node {
                waiting.extend(moves.iter().flat_map(|(_, parts)| parts.clone()));
            }
            naive.graph.insert(position, node);
        }
    }
    let mut values: BTreeMap<_, _> =
        naive.graph.keys().map(|it| (it, Evaluation::default())).collect();
    if game.is_scoring() {
        let [least, greatest] = [-FAR, FAR].map(|past| naive.scores(past));
        for (position, value) in &mut values {
            let (least, greatest) = (least.as_ref()?[*position], greatest.as_ref()?[*position]);
            let signs = [least, greatest].map(Outcome::of_score);
            value.outcome = Some(signs[0]).filter(|&sign| sign == signs[1]);
            value.score = if least == greatest { Amount::Known(least) } else { Amount::InDoubt };
        }
    }
    if grundy || game.has_sums() {
        let nimbers = naive.nimbers()?;
        for (position, value) in &mut values {
            let (nimber, is_zero) = nimbers[*position];
            value.grundy = nimber.map_or(Amount::InDoubt, Amount::Known);
            value.outcome =
                is_zero.map(|is_zero| Outcome::of_grundy((!is_zero).into(), position.turn));
        }
    }
    if game.has_depth() {
        let [if_alice, if_bob] = Side::BOTH.map(|lucky| naive.outcomes(lucky));
        for (position, value) in &mut values {
            let (one, other) = (if_alice[*position], if_bob[*position]);
            value.outcome = Some(one.outcome).filter(|&outcome| outcome == other.outcome);
            value.depth = if one == other { Evaluation::from(one).depth } else { Amount::InDoubt };
        }
    }
    let roots = BTreeSet::from_iter(roots);
    let is_row = |it: &Position| roots.contains(it) || game.start.is_some() && !naive.is_beyond(it);
    Some(values.into_iter().filter(|row| is_row(row.0)).map(|(at, it)| (at.clone(), it)).collect())
}

/// More than any score that a generated game can reach.
const FAR: i64 = 1 << 40;

impl Naive<'_> {
    fn datum(
        &self,
        formula: &Formula,
        at: &Position,
        bound: &Bindings,
        arguments: &[i64],
    ) -> Datum {
        let mut interpreter = Interpreter::new(formula.nodes());
        for (local, value) in bound {
            interpreter.bind(*local, value.clone());
        }
        let value_of = |var| match var {
            Var::Argument(index) => arguments[index],
            Var::Start => self.is_start(at).into(),
            _ => self.arena.value_at(at, var),
        };
        let inputs = Environment { lists: &self.arena.lists, value_of: &value_of };
        interpreter.datum(formula.root(), &inputs).unwrap()
    }

    fn number(&self, formula: &Formula, at: &Position, arguments: &[i64]) -> i64 {
        self.datum(formula, at, &Vec::new(), arguments).number().unwrap()
    }

    fn slot(&self, at: &Position, slot: usize) -> Vec<i64> {
        self.arena.columns.all_of(slot).map(|column| at.values()[column]).collect()
    }

    fn sorted(&self, mut position: Position) -> Position {
        self.arena.columns.canonicalise(&mut position);
        position
    }

    fn is_start(&self, at: &Position) -> bool {
        fn flat(datum: Datum) -> Vec<i64> {
            let items = || datum.items().unwrap().flat_map(|item| flat(item.unwrap())).collect();
            datum.number().map_or_else(|_| items(), |number| vec![number])
        }
        let mut start = at.clone();
        for given in self.arena.game.start.iter().flatten() {
            let mut values = flat(self.datum(&given.value, at, &Vec::new(), &[]));
            if self.arena.game.chip_of(Var::Slot(given.slot)).is_none() && values.len() == 1 {
                values = vec![values[0]; self.arena.columns.length(given.slot)];
            }
            let first = self.arena.columns.of(given.slot, 0);
            start.values_mut()[first..first + values.len()].copy_from_slice(&values);
        }
        at.turn == Side::Alice && self.sorted(start) == *at
    }

    fn roots(&self) -> Vec<Position> {
        let game = &self.arena.game;
        let mut candidates = vec![Vec::new()];
        let mut extend = |choices: Vec<Vec<i64>>| {
            let longer = |start: &Vec<i64>| {
                Vec::from_iter(choices.iter().map(|it| [&start[..], it].concat()))
            };
            candidates = candidates.iter().flat_map(longer).collect();
        };
        for _ in 0..self.arena.chips() {
            let cells = self.arena.grid.cells_from(0).chain([REMOVED]);
            extend(cells.map(|cell| vec![cell.x, cell.y]).collect());
        }
        for (variable, &upto) in game.variables.iter().zip(&self.arena.setting.common.upto) {
            let is_cut = variable.is_open() && !game.is_given(variable.slot);
            let is_fixed = |end: &&Formula| end.vars().all(|var| matches!(var, Var::Param(_)));
            let [low, high] = variable.range.each_ref().map(|end| {
                end.as_ref().filter(is_fixed).map(|end| self.arena.constant(end).unwrap())
            });
            let fits =
                |it: &i64| low.is_none_or(|low| low <= *it) && high.is_none_or(|high| *it <= high);
            let values = LISTED.filter(|it| fits(it) && (!is_cut || it.abs() <= upto));
            for _ in 0..self.arena.columns.length(variable.slot) {
                extend(values.clone().map(|value| vec![value]).collect());
            }
        }
        let positions = Side::BOTH
            .into_iter()
            .flat_map(|turn| candidates.iter().map(move |it| Position::new(turn, it.clone())));
        let is_root = |it: &Position| {
            self.sorted(it.clone()) == *it
                && (game.start.is_none() || self.is_start(it))
                && self.fits(it)
                && self.exists(it)
        };
        positions.filter(is_root).collect()
    }

    fn is_floor(&self, cell: Cell) -> bool {
        let walls = self.arena.game.walls.as_ref();
        let nowhere = Position::new(Side::Alice, []);
        self.arena.grid.contains(cell)
            && walls.is_none_or(|walls| self.number(walls, &nowhere, &[cell.x, cell.y]) == 0)
    }

    fn are_enemies(&self, one: usize, other: usize) -> bool {
        let owner = self.arena.chip(one).owner;
        owner.is_some() && owner.map(Side::other) == self.arena.chip(other).owner
    }

    fn meeting(&self, one: usize, other: usize) -> Meeting {
        let game = &self.arena.game;
        if self.are_enemies(one, other) { game.enemies } else { game.friends }
    }

    fn fits(&self, at: &Position) -> bool {
        let game = &self.arena.game;
        let stands = |chip: usize| {
            let shares = |other: usize| {
                at.cell(other) != at.cell(chip) || self.meeting(chip, other) == Meeting::Stack
            };
            game.removes && at.cell(chip) == REMOVED
                || self.is_floor(at.cell(chip)) && (0..chip).all(shares)
        };
        (0..self.arena.chips()).all(stands)
            && game.variables.iter().all(|variable| {
                let [low, high] =
                    variable.range.each_ref().map(|end| Some(self.number(end.as_ref()?, at, &[])));
                let range = low.unwrap_or(i64::MIN)..=high.unwrap_or(i64::MAX);
                self.slot(at, variable.slot).iter().all(|value| range.contains(value))
            })
    }

    fn exists(&self, at: &Position) -> bool {
        let is_lost = |chip| self.arena.chip(chip).is_royal && at.cell(chip) == REMOVED;
        !(0..self.arena.chips()).any(is_lost)
            && self.arena.game.illegal.as_ref().is_none_or(|it| self.number(it, at, &[]) == 0)
            && !self.takes_royal(at)
    }

    fn takes_royal(&self, at: &Position) -> bool {
        let chips = 0..self.arena.chips();
        let is_prey = |chip, cell| {
            chips.clone().any(|it| {
                self.arena.chip(it).is_royal && self.are_enemies(chip, it) && at.cell(it) == cell
            })
        };
        chips.clone().any(|chip| self.landings(at, chip).iter().any(|it| is_prey(chip, it.1)))
    }

    /// Each way for a chip to move: the slide, the cell, and the arguments of its formulas.
    fn landings(&self, at: &Position, chip: usize) -> Vec<(&Slide, Cell, [i64; 5])> {
        let home = at.cell(chip);
        let others =
            |cell| (0..self.arena.chips()).filter(move |&it| it != chip && at.cell(it) == cell);
        let mut landings = Vec::new();
        let slides =
            self.arena.chip(chip).moves.iter().filter(|it| it.is_for(at.turn) && home != REMOVED);
        for (slide, by) in slides.flat_map(|slide| slide.by.iter().map(move |by| (slide, by))) {
            let [dx, dy] = by.each_ref().map(|part| self.number(part, at, &[]));
            let is_pass = [dx, dy] == [0, 0];
            let reach = slide.reach.as_ref().map_or(i64::MAX, |reach| self.number(reach, at, &[]));
            let mut cell = home;
            for n in 1..=if is_pass { 1 } else { reach } {
                match self.arena.grid.step(cell, crate::position::Vector { dx, dy }) {
                    Some(next) if self.is_floor(next) && (is_pass || next != home) => cell = next,
                    _ => break,
                }
                let arguments = [dx, dy, n, cell.x, cell.y];
                let on_enemy = others(cell).any(|other| self.are_enemies(chip, other));
                if others(cell).all(|other| self.meeting(chip, other) != Meeting::Block)
                    && slide.capturing != if on_enemy { Capturing::Never } else { Capturing::Only }
                    && (is_pass
                        || slide.only.as_ref().is_none_or(|it| self.number(it, at, &[n]) != 0))
                    && slide
                        .condition
                        .as_ref()
                        .is_none_or(|it| self.number(it, at, &arguments) != 0)
                {
                    landings.push((slide, cell, arguments));
                }
                if others(cell).next().is_some() && !slide.jump {
                    break;
                }
            }
        }
        landings
    }

    fn choices(
        &self,
        (clauses, condition): (&[Clause], &Option<Formula>),
        at: &Position,
        bound: Bindings,
        arguments: &[i64],
    ) -> Vec<Bindings> {
        let Some((clause, rest)) = clauses.split_first() else {
            let holds = condition
                .iter()
                .all(|it| self.datum(it, at, &bound, arguments) != Datum::Number(0));
            return Vec::from_iter(holds.then_some(bound));
        };
        let list = self.datum(&clause.list, at, &bound, arguments);
        let with = |item| [bound.clone(), vec![(clause.local, item)]].concat();
        let items = list.items().unwrap().map(Result::unwrap);
        items.flat_map(|item| self.choices((rest, condition), at, with(item), arguments)).collect()
    }

    /// The moves of an action, made on `base`.
    fn played(
        &self,
        action: &Action,
        [at, base]: [&Position; 2],
        arguments: &[i64],
    ) -> Vec<(i64, Vec<Position>)> {
        let play = |bound: Bindings| {
            let mut parts = vec![base.clone(); action.parts.len()];
            for (part, assignments) in parts.iter_mut().zip(&action.parts) {
                for one in assignments {
                    for bound in
                        self.choices((&one.clauses, &one.condition), at, bound.clone(), arguments)
                    {
                        let value = |formula| self.datum(formula, at, &bound, arguments);
                        let first = one.index.as_ref().map_or(0, |it| value(it).number().unwrap());
                        let new = value(&one.value);
                        let length = self.arena.columns.length(one.slot);
                        let news =
                            new.numbers(length).unwrap_or_else(|| vec![new.number().unwrap()]);
                        for (item, new) in (first as usize..).zip(news) {
                            let column = self.arena.columns.of(one.slot, item);
                            part.values_mut()[column] = one
                                .op
                                .map_or(new, |op| op.apply(at.values()[column], new).unwrap());
                        }
                    }
                }
            }
            let points = action.score.as_ref().map(|it| self.datum(it, at, &bound, arguments));
            (points.map_or(0, |it| it.number().unwrap()), parts)
        };
        self.choices((&action.clauses, &action.condition), at, Vec::new(), arguments)
            .into_iter()
            .map(play)
            .collect()
    }

    fn moves(&self, at: &Position) -> Vec<(i64, Vec<Position>)> {
        let game = &self.arena.game;
        let passed = Position::new(at.turn.other(), at.values().to_vec());
        let mut moves = Vec::new();
        let own = (0..self.arena.chips()).filter(|&it| self.arena.chip(it).owner == Some(at.turn));
        if game.together[at.turn as usize] && own.clone().next().is_some() {
            let mut results = vec![passed.clone()];
            for chip in own {
                let cells = Vec::from_iter(self.landings(at, chip).into_iter().map(|it| it.1));
                let placed = |mut position: Position, cell| {
                    position.place(chip, cell);
                    position
                };
                results = results
                    .iter()
                    .flat_map(|it| cells.iter().map(|&cell| placed(it.clone(), cell)))
                    .collect();
            }
            moves.extend(results.into_iter().map(|result| (0, vec![result])));
        }
        for chip in (0..self.arena.chips()).filter(|_| !game.together[at.turn as usize]) {
            for (slide, cell, arguments) in self.landings(at, chip) {
                let mut next = passed.clone();
                let is_taken = |&it: &usize| {
                    it != chip && at.cell(it) == cell && self.meeting(chip, it) == Meeting::Capture
                };
                let taken = Vec::from_iter((0..self.arena.chips()).filter(is_taken));
                taken.iter().for_each(|&other| next.place(other, REMOVED));
                next.place(chip, cell);
                match &slide.effect {
                    _ if !taken.is_empty() && !game.removes => moves.push((0, Vec::new())),
                    Some(effect) => moves.extend(self.played(effect, [at, &next], &arguments)),
                    None => moves.push((0, vec![next])),
                }
            }
        }
        for action in game.actions.iter().filter(|it| it.player.is_none_or(|side| side == at.turn))
        {
            moves.extend(self.played(action, [at, &passed], &[]));
        }
        for (_, parts) in &mut moves {
            *parts = parts.iter().map(|part| self.sorted(part.clone())).collect();
            assert!(
                parts.iter().all(|part| self.fits(part)),
                "a move leaves a range\n{}",
                game.text
            );
        }
        moves.retain(|(_, parts)| parts.iter().all(|part| self.exists(part)));
        moves
    }

    fn is_beyond(&self, at: &Position) -> bool {
        self.arena.game.variables.iter().any(|variable| {
            let [low, high] = &variable.range;
            let is_past = |&it: &i64| {
                low.is_none() && -it > self.horizon || high.is_none() && it > self.horizon
            };
            self.slot(at, variable.slot).iter().any(is_past)
        })
    }

    fn node(&self, at: &Position) -> Node {
        let game = &self.arena.game;
        if let Some(end) = game.ends.iter().find(|end| self.number(&end.when, at, &[]) != 0) {
            let score = end.score.as_ref().map_or(0, |score| self.number(score, at, &[]));
            return Node::Over(end.winner.outcome(at.turn), score);
        }
        if self.is_beyond(at) {
            return Node::PastHorizon;
        }
        let passed = Position::new(at.turn.other(), at.values().to_vec());
        match self.moves(at) {
            moves if !moves.is_empty() => Node::Moves(moves),
            _ if self.takes_royal(&passed) => Node::Over(passed.turn.wins(), 0),
            _ => Node::Over(game.stuck.outcome(at.turn), 0),
        }
    }

    /// Rounds of `step`, each of which sees only the earlier ones, until nothing is added.
    fn rounds<T: Copy>(
        &self,
        step: impl Fn(&Position, &Node, &BTreeMap<Position, T>, u64) -> Option<T>,
    ) -> BTreeMap<Position, T> {
        let mut known = BTreeMap::new();
        for round in 0.. {
            let open = self.graph.iter().filter(|(at, _)| !known.contains_key(*at));
            let new = Vec::from_iter(
                open.filter_map(|(at, node)| Some((at.clone(), step(at, node, &known, round)?))),
            );
            if new.is_empty() && round > 0 {
                break;
            }
            known.extend(new);
        }
        known
    }

    /// The turns in which `side` forces an end that is `wanted`.
    fn forced(&self, side: Side, lucky: Side, wanted: &[Outcome]) -> BTreeMap<Position, u64> {
        self.rounds(|at, node, known, round| {
            let is_forced = |(_, parts): &(i64, Vec<Position>)| {
                round > 0 && parts.first().map_or(at.turn == side, |next| known.contains_key(next))
            };
            let is_won = match node {
                Node::Over(outcome, _) => wanted.contains(outcome),
                Node::PastHorizon => lucky == side,
                Node::Moves(moves) if at.turn == side => moves.iter().any(is_forced),
                Node::Moves(moves) => moves.iter().all(is_forced),
            };
            is_won.then_some(round)
        })
    }

    fn outcomes(&self, lucky: Side) -> BTreeMap<Position, Value> {
        let endless = self.arena.game.endless;
        let mut values: BTreeMap<_, _> =
            self.graph.keys().map(|at| (at.clone(), Value::without_depth(endless))).collect();
        if let Some(side) = endless.winner().map(Side::other) {
            let held = self.forced(side, lucky, &[side.wins(), Outcome::Draw]);
            values.extend(held.into_keys().map(|at| (at, Value::without_depth(Outcome::Draw))));
        }
        for side in Side::BOTH {
            let won = self.forced(side, lucky, &[side.wins()]);
            values.extend(won.into_iter().map(|(at, depth)| (at, Value::won(side, depth))));
        }
        values
    }

    fn if_all<T>(&self, known: BTreeMap<Position, T>) -> Option<BTreeMap<Position, T>> {
        (known.len() == self.graph.len()).then_some(known)
    }

    /// With `past` as the score past the horizon.
    fn scores(&self, past: i64) -> Option<BTreeMap<Position, i64>> {
        self.if_all(self.rounds(|at, node, known, _| match node {
            Node::Over(_, score) => Some(*score),
            Node::PastHorizon => Some(past),
            Node::Moves(moves) => {
                let sign = if at.turn == Side::Alice { 1 } else { -1 };
                let gains =
                    moves.iter().map(|(points, parts)| Some(points + sign * known.get(&parts[0])?));
                Some(sign * gains.collect::<Option<Vec<i64>>>()?.into_iter().max()?)
            }
        }))
    }

    fn nimbers(&self) -> Option<BTreeMap<Position, PartialNimber>> {
        self.if_all(self.rounds(|_, node, known, _| {
            let moves = match node {
                Node::Over(..) => return Some((Some(0), Some(true))),
                Node::PastHorizon => return Some((None, None)),
                Node::Moves(moves) => moves,
            };
            let mut options = Vec::new();
            for (_, parts) in moves {
                let parts: Vec<(Option<i64>, Option<bool>)> =
                    parts.iter().map(|it| known.get(it).copied()).collect::<Option<_>>()?;
                let total = parts.iter().try_fold(0, |total, part| Some(total ^ part.0?));
                options.push(if let [only] = parts[..] {
                    only
                } else {
                    (total, total.map(|it| it == 0))
                });
            }
            let totals: Option<Vec<i64>> = options.iter().map(|option| option.0).collect();
            let mex = totals.and_then(|totals| (0..).find(|it| !totals.contains(it)));
            Some(
                match (
                    options.iter().any(|it| it.1 == Some(true)),
                    options.iter().any(|it| it.1.is_none()),
                ) {
                    (true, _) => (mex, Some(false)),
                    (false, true) => (None, None),
                    (false, false) => (Some(0), Some(true)),
                },
            )
        }))
    }
}
