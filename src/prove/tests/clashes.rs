//! Clashes between claims in games with variables, against the values that a search finds.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::game::{Arena, MoveGenerator};
use crate::position::{Amount, Evaluation, Position, Side};
use crate::prove::meter::ProofBudget;
use crate::prove::refute::{inconsistent_claims, random_position};
use crate::query::TableCache;
use crate::rule::Rule;
use crate::solve::Solver;
use crate::testing::{self, Goal, random_integer_game};

const MOST_SEARCHED: u64 = 20_000;

/// The line that claims all that is known of one position.
fn line(arena: &Arena, position: &Position, value: &Evaluation) -> Option<String> {
    let claim = match (value.score.known(), value.grundy.known(), value.depth.known()) {
        (Some(score), ..) => format!("score {score}"),
        (_, Some(grundy), _) => format!("grundy {grundy}"),
        (.., Some(depth)) => format!("{} in {depth}", value.outcome?),
        _ => value.outcome?.to_string(),
    };
    let columns = arena.columns.items().into_iter().zip(position.values());
    let tests = columns.map(|((slot, item), value)| match &arena.game.schema.slots()[slot] {
        slot if slot.is_list => format!(" and {}[{item}] == {value}", slot.name),
        slot => format!(" and {} == {value}", slot.name),
    });
    Some(format!("{claim} if turn == {}{}\n", position.turn, String::from_iter(tests)))
}

/// A position's value, and a true rule for the positions that follow it, with either side to move.
fn truth(arena: &Arena, root: &Position, grundy: bool) -> Option<(Evaluation, String)> {
    let mut cache = TableCache::new(Solver { depth: true, ..testing::solver() });
    cache.allow_moves(MOST_SEARCHED);
    let mut later = BTreeSet::new();
    let listing = MoveGenerator::new(arena).for_each(root, &mut |edge| {
        let with_turn = |part: &Position, turn| Position::new(turn, part.values().to_vec());
        later.extend(edge.parts.iter().flat_map(|it| Side::BOTH.map(|turn| with_turn(it, turn))));
        Ok(())
    });
    listing.ok()?;
    let mut lines = String::new();
    for position in later {
        lines.extend(line(arena, &position, &cache.evaluate(arena, &position, grundy).ok()?));
    }
    Some((cache.evaluate(arena, root, grundy).ok()?, lines))
}

#[test]
fn true_claims_never_clash_and_a_false_number_does() {
    let mut clashes = [0; Goal::ALL.len()];
    for seed in 0..testing::cases(200) {
        let mut rng = Rng::with_seed(seed);
        let kind = seed as usize % Goal::ALL.len();
        let goal = Goal::ALL[kind];
        let arena = testing::arena(&random_integer_game(&mut rng, goal), 1, 1);
        let turn = rng.choice(Side::BOTH).unwrap();
        let root = random_position(&arena, &mut rng, turn, 4);
        let Some(root) = root.filter(|it| arena.is_legal(it).unwrap()) else { continue };
        let grundy = matches!(goal, Goal::Impartial | Goal::Sums);
        let Some((value, later)) = truth(&arena, &root, grundy) else { continue };
        let is_clash = |value: &Evaluation| {
            let text = format!("turn both\n{}{later}", line(&arena, &root, value)?);
            let rule = Rule::parse(&arena.game, "test", &text).unwrap();
            Some(
                inconsistent_claims(&rule, &arena, &root, ProofBudget::UNLIMITED)
                    .unwrap()
                    .is_some(),
            )
        };
        assert_ne!(is_clash(&value), Some(true), "{}\n{}", arena.at(&root), arena.game.text);
        let [depth, grundy, score] = [value.depth, value.grundy, value.score]
            .map(|amount| amount.known().map_or(amount, |it| Amount::Known(it + 1)));
        let lie = Evaluation { depth, grundy, score, ..value };
        clashes[kind] += u64::from(is_clash(&lie) == Some(true));
    }
    assert!(clashes.iter().all(|&count| count > 10), "{clashes:?}");
}
