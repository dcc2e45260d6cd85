//! One move, among too many to list, that contradicts a claim. The solver says where it leads, and
//! the game's own rules confirm that it is a move.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::error::Result;
use crate::formula::{Binary, Builder, Formula, ListNode, Node, Reduction, Var};
use crate::game::{Arena, Game, MoveGenerator, Ray};
use crate::position::{Outcome, Position, Side, Wrap};
use crate::prove::encode::{ClaimedNumber, EncodedClaims, GameEncoding, State};
use crate::prove::session::Session;
use crate::prove::smt::{Bool, Int};
use crate::rule::{Rule, Successors, Transition};

/// A `for` over more values than this takes only the likely ones, and no more than as many.
const MOST_VALUES: usize = 64;

/// A position and one move from it, if the solver finds a move that does better than the rule says.
/// The rule must speak of the positions after one move, unless it claims Grundy values.
pub fn suspect_move(session: &Session, rule: &Rule) -> Result<Option<(Arena, [Position; 2])>> {
    if !has_long_moves(session.game) {
        return Ok(None);
    }
    let Ok(query) = session.query(|encoding, from| {
        let own = EncodedClaims::of(rule, encoding, from);
        let is_outdone =
            encoding.any_move(from, &|to, _| outdoes(rule, encoding, &own, to, to.points));
        let is_alices = from.turn == Side::Alice;
        encoding.by_end(from, |_| Bool::FALSE, encoding.terms.all([is_alices.into(), is_outdone]))
    }) else {
        return Ok(None);
    };
    let Some((arena, from)) = session.least_witness(&query)? else { return Ok(None) };
    let Ok(query) =
        session.query(|encoding, to| is_outdoing_move(rule, encoding, &arena, &from, to))
    else {
        return Ok(None);
    };
    Ok(session.witness(&query)?.map(|(_, to)| (arena, [from, to])))
}

fn has_long_moves(game: &Game) -> bool {
    let mut clauses = game.actions.iter().flat_map(|action| &action.clauses);
    is_lone_slider(game) || !game.has_sums() && clauses.any(|clause| is_range(&clause.list))
}

/// Whether a slide is a move whatever lies on its way.
fn is_lone_slider(game: &Game) -> bool {
    let is_open = game.walls.is_none() && game.wrap == Wrap::default();
    game.general_key.is_none() && game.chips.len() == 1 && is_open
}

fn is_range(list: &Formula) -> bool {
    matches!(list.nodes().last(), Some(Node::List(ListNode::Range(..))))
}

/// Whether a move of Alice's that earns these `points` and leads `to` there belies her `own` claims.
fn outdoes(
    rule: &Rule,
    encoding: &GameEncoding,
    own: &EncodedClaims,
    to: &State,
    points: Option<Int>,
) -> Bool {
    let t = &encoding.terms;
    let both = |own: ClaimedNumber, later: ClaimedNumber, test: Bool| {
        t.all([own.is_claimed, later.is_claimed, test])
    };
    if rule.claims_grundy() {
        let later = EncodedClaims::of(rule, encoding, &to.with_turn(Side::Alice)).grundy;
        return both(own.grundy, later, t.equal(own.grundy.value, later.value));
    }
    let later = EncodedClaims::of(rule, encoding, to);
    let total = t.add(later.score.value, points.unwrap_or(t.constant(0)));
    t.any([
        both(own.score, later.score, t.less(own.score.value, total)),
        t.all([own.says(Outcome::Draw), later.says(Outcome::Alice)]),
        t.all([own.says(Outcome::Bob), later.says(Outcome::Alice)]),
        t.all([own.says(Outcome::Bob), later.says(Outcome::Draw)]),
    ])
}

/// Whether the setting is the arena's, and such a move leads `from` one position `to` the other.
fn is_outdoing_move(
    rule: &Rule,
    encoding: &GameEncoding,
    arena: &Arena,
    from: &Position,
    to: &State,
) -> Bool {
    let t = &encoding.terms;
    let from = &State::new(from.turn, from.values().iter().map(|&it| t.constant(it)).collect());
    let params = arena.game.params.iter().enumerate().filter(|(_, param)| !param.is_list());
    let fixed = [Var::H, Var::W].into_iter().chain(params.map(|(index, _)| Var::Param(index)));
    let is_as_set =
        |var| t.equal(encoding.value_of(var, to), t.constant(arena.setting.value_of(var)));
    t.and_then(t.all(fixed.map(is_as_set).chain([(to.turn != from.turn).into()])), || {
        let own = EncodedClaims::of(rule, encoding, from);
        encoding.any_move(from, &|next, _| {
            let are_equal = next.vars.iter().zip(&to.vars).map(|(&a, &b)| t.equal(a, b));
            t.and_then(t.all(are_equal), || outdoes(rule, encoding, &own, to, next.points))
        })
    })
}

/// Some true moves `from` one position, among which that `to` the other is likely to be.
pub fn moves_towards(arena: &Arena, [from, to]: &[Position; 2]) -> Result<Successors> {
    let moves = if is_lone_slider(&arena.game) {
        let mut moves = Vec::new();
        for ray in arena.rays(from.turn) {
            if slides_to(arena, ray, from, to)? {
                moves.push(Transition::of_slide(to.clone(), false));
            }
        }
        moves
    } else {
        let narrowed = narrowed(&arena.game, &likely_values(from, to));
        let narrowed = Arena::new(&Arc::new(narrowed), arena.setting.clone())?;
        let most = MOST_VALUES * MOST_VALUES;
        Successors::generated(&mut MoveGenerator::new(&narrowed), from, most, &|| Ok(()))?.moves
    };
    Ok(Successors { moves, are_all: false })
}

fn slides_to(arena: &Arena, ray: &Ray, from: &Position, to: &Position) -> Result<bool> {
    let start = from.cell(0);
    let end = to.cell(0);
    let steps = (end.x - start.x).checked_div(ray.by.dx);
    let steps = steps.or((end.y - start.y).checked_div(ray.by.dy)).unwrap_or(1);
    Ok(to.turn != from.turn
        && (1..=ray.reach).contains(&steps)
        && arena.grid.step(start, ray.by.times(steps)) == Some(end)
        && arena.is_playable(ray, steps)?)
}

/// What a `for` may have chosen: a new value, or how far that is from an old one.
fn likely_values(from: &Position, to: &Position) -> Vec<i64> {
    let only_in = |one: &Position, other: &Position| {
        let mut left = one.values().to_vec();
        for value in other.values() {
            left.iter().position(|it| it == value).map(|at| left.remove(at));
        }
        left
    };
    let old = only_in(from, to);
    let new = only_in(to, from);
    let changes = from.values().iter().zip(to.values());
    let pairs = changes.chain(old.iter().flat_map(|old| new.iter().map(move |new| (old, new))));
    let distances = pairs.flat_map(|(&old, &new)| [old.checked_sub(new), new.checked_sub(old)]);
    let values = BTreeSet::from_iter(distances.flatten().chain(to.values().iter().copied()));
    values.into_iter().rev().take(MOST_VALUES).collect()
}

/// The game with only those of its moves in which each long range gives one of the `values`.
fn narrowed(game: &Game, values: &[i64]) -> Game {
    let mut game = game.clone();
    let clauses = game.actions.iter_mut().flat_map(|action| &mut action.clauses);
    for clause in clauses.filter(|clause| is_range(&clause.list)) {
        let mut builder = Builder::default();
        let range = builder.import(&clause.list);
        let nothing = builder.list(ListNode::Empty);
        let mut chosen = nothing;
        for &value in values {
            let value = builder.constant(value);
            let is_within = builder.list(ListNode::In(value, range));
            let single = builder.list(ListNode::Single(value));
            let kept = builder.select(is_within, single, nothing);
            chosen = builder.list(ListNode::Concat(chosen, kept));
        }
        let length = builder.list(ListNode::Reduce(Reduction::Len, range));
        let most = builder.constant(MOST_VALUES as i64);
        let is_short = builder.binary(Binary::LessOrEqual, length, most);
        let root = builder.select(is_short, range, chosen);
        clause.list = builder.formula(root, clause.list.text());
    }
    game
}
