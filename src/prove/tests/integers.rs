//! The terms of games with variables against the game's own moves, and automata against the solver.

use std::sync::Arc;

use fastrand::Rng;

use super::prover;
use super::translation::is_at;
use crate::formula::{Formula, Var};
use crate::game::{Arena, Game, MoveGenerator};
use crate::position::{Position, Side, row_slot};
use crate::prove::encode::{GameEncoding, State};
use crate::prove::meter::ProofBudget;
use crate::prove::obligation::{Hypothesis, InductiveStep, ObligationKind};
use crate::prove::session::Session;
use crate::prove::smt::{Bool, SatResult};
use crate::prove::{Procedures, Prover};
use crate::rule::Rule;
use crate::testing::{
    self, GameShape, Goal, random_game, random_integer_game, random_rich_chip_game,
};

const GOALS: [Goal; 3] = [Goal::Outcome, Goal::Impartial, Goal::Score];

/// Moves that are errors at some positions, and that index by a variable.
const RISKY: [&str; 6] = [
    "set = 'a -= 2'",
    "if = 'a < 3'\nset = 'heap[a] = 1'",
    "if = 'S[a] > 1'",
    "for = 'n in 0..a'\nset = 'b = n; b = 0 if a != 1'",
    "if = 'max(n for n in heap if n > 0) == 1'",
    "for = 'n in G[a]'\nset = 'b += n'",
];

/// Whether some position is this one, and passes the test. Equations fix it, so that nothing is
/// folded away.
fn holds_at(
    arena: &Arena,
    position: &Position,
    test: &dyn Fn(&GameEncoding, &State) -> Bool,
) -> Option<bool> {
    let prover = prover(20);
    let session = Session::new(&prover, &arena.game, &arena.setting.params);
    let query = session.query(|encoding, state| {
        let t = &encoding.terms;
        let size = [arena.grid.size.h, arena.grid.size.w].map(|it| t.constant(it));
        let is_here = [encoding.coincide(encoding.size, size), is_at(encoding, state, position)];
        t.and_then(t.all(is_here), || test(encoding, state))
    });
    let reply = session.decide(&query.ok()?).unwrap();
    matches!(reply, SatResult::Sat | SatResult::Unsat).then_some(reply == SatResult::Sat)
}

fn random_position(rng: &mut Rng, arena: &Arena) -> Position {
    let turn = rng.choice(Side::BOTH).unwrap();
    let values = (0..arena.columns.width())
        .map(|_| rng.choice([-1, 0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 5]).unwrap());
    let mut position = Position::new(turn, Vec::from_iter(values));
    for chip in 0..arena.chips() {
        position.place(chip, arena.grid.cell(rng.usize(..arena.grid.area())));
    }
    arena.columns.canonicalise(&mut position);
    position
}

#[derive(Debug, Clone, Copy)]
enum Compared {
    Illegal,
    Error,
    Moves,
}

/// `None` if the prover cannot take the game.
fn compare(arena: &Arena, position: &Position) -> Option<Compared> {
    let context = format!("{}\n{}", arena.at(position), arena.game.text);
    let holds = |test: &dyn Fn(&GameEncoding, &State) -> Bool| holds_at(arena, position, test);
    if !arena.is_legal(position).unwrap() {
        assert!(!holds(&|_, _| Bool::TRUE)?, "{context}");
        return Some(Compared::Illegal);
    }
    let end = arena.ended(position).unwrap();
    let mut moves = Vec::new();
    let walked = MoveGenerator::new(arena).for_each(position, &mut |edge| {
        moves.push((edge.parts[0].clone(), edge.captures, edge.points));
        Ok(())
    });
    if walked.is_err() {
        assert_eq!(holds(&|encoding, at| encoding.game_faults(at))?, end.is_none(), "{context}");
        return Some(Compared::Error);
    }
    let agrees = |encoding: &GameEncoding, state: &State| {
        let t = &encoding.terms;
        let is =
            |next: &State, captures, (wanted, does_capture, points): &(Position, bool, i64)| {
                let earns = t.equal(next.points.unwrap_or(t.constant(0)), t.constant(*points));
                if *does_capture {
                    captures
                } else {
                    t.all([is_at(encoding, next, wanted), earns, t.not(captures)])
                }
            };
        let are_real = encoding.every_move(state, &|next, captures| {
            t.any(moves.iter().map(|it| is(next, captures, it)))
        });
        let are_found = moves
            .iter()
            .map(|it| encoding.any_move(state, &|next, captures| is(next, captures, it)));
        let ends_alike =
            encoding.by_end(state, |result| (Some(result) == end).into(), end.is_none().into());
        let start = t.constant(arena.is_start(position));
        let starts_alike = t.equal(encoding.value_of(Var::Start, state), start);
        t.all(
            [are_real, ends_alike, starts_alike, t.not(encoding.game_faults(state))]
                .into_iter()
                .chain(are_found),
        )
    };
    assert!(holds(&agrees)?, "{context}");
    Some(Compared::Moves)
}

#[test]
#[ignore = "needs z3"]
fn positions_moves_and_errors_are_the_generators() {
    let mut counts = [0; 3];
    for seed in 0..testing::cases(160) {
        let mut rng = Rng::with_seed(seed);
        let mut text = random_integer_game(&mut rng, GOALS[seed as usize / 3 % 3]);
        if seed % 3 == 0 {
            text += &format!("[[move]]\n{}\n", rng.choice(RISKY).unwrap());
        }
        let arena = testing::arena(&text, 1, 1);
        let compared = compare(&arena, &random_position(&mut rng, &arena));
        counts[compared.unwrap_or_else(|| panic!("not encoded:\n{text}")) as usize] += 1;
    }
    assert!(counts.iter().all(|&count| count > 5), "{counts:?}");
}

#[test]
#[ignore = "needs z3"]
fn so_are_those_of_chips_with_every_key_that_is_taken() {
    let mut compared = 0;
    let without_counts = [
        ("count = ", "# "),
        ("'remove'", "'block'"),
        ("royal = true", ""),
        ("in xa", "in [xa]"),
        ("in ya", "in [ya]"),
        ("ya[0]", "ya"),
        ("'[[1, y] for y in 1..len(xa)]'", "[1, 1]"),
    ];
    for seed in 0..testing::cases(80) {
        let mut rng = Rng::with_seed(seed);
        let text = random_rich_chip_game(&mut rng, GOALS[usize::from(seed % 4 == 0) * 2]);
        let text = without_counts.iter().fold(text, |text, (old, new)| text.replace(old, new));
        let arena = testing::arena(&text, 3, 4);
        assert_eq!(arena.game.unprovable_key(), None);
        let mut position = random_position(&mut rng, &arena);
        position.values_mut()[row_slot(arena.chips())..].fill(rng.i64(0..3));
        compared += u64::from(compare(&arena, &position).is_some());
    }
    assert!(compared > 60, "{compared}");
}

#[test]
#[ignore = "needs z3"]
fn lists_mean_what_the_evaluator_says() {
    let game = "[params]\nG = [[4, 2], [], [1, 0, 7]]\n[state]\nn = '..'\nL = { range = '..', count = 3 }\n[[move]]";
    let arena = testing::arena(game, 1, 1);
    let mut rng = Rng::with_seed(0);
    let mut faults = 0;
    for text in [
        "L[n] + 10 * (n in L) + 100 * (n in L[0]..L[1])",
        "n < 0 or n > 2 ? -1 : L[n]",
        "[v for v in L if v > n][1]",
        "min(v for v in L if v != n) + 10 * max(L)",
        "sum(G[n]) + 100 * len(G[n])",
        "G[n % 3][L[0]]",
        "(n..L[1])[L[0]] + 10 * len(L[0]..n)",
        "count(a < b for a in L for b in L if a != n) + 10 * all(v > 0 for v in L if v != n)",
        "sum(i for i in n..n + L[0] % 3) + 100 * any(v == 2 for v in (n > 0 ? L : G[0]))",
        "count(pair[0] == pair[1] for pair in product([L, [n, 1]]))",
        "xor(v for v in L if v != n)",
        "n > 1 and golden(L[0] - 1) > 2 or golden(n) == 1",
    ] {
        let formula = Formula::parse("test", text, &arena.game.position_scope()).unwrap();
        for _ in 0..testing::cases(8) {
            let position = random_position(&mut rng, &arena);
            let expected = arena.eval(&formula, &position).ok();
            faults += u64::from(expected.is_none());
            let agrees = holds_at(&arena, &position, &|encoding, at| {
                let t = &encoding.terms;
                let fault = encoding.faults(&formula, at);
                let is_value = |it| {
                    t.all([t.not(fault), t.equal(encoding.number(&formula, at), t.constant(it))])
                };
                expected.map_or(fault, is_value)
            });
            assert_eq!(agrees, Some(true), "{text} at {}", arena.at(&position));
        }
    }
    assert!(faults > 10, "{faults}");
}

#[test]
#[ignore = "needs z3"]
fn automata_and_the_solver_agree_on_the_steps_of_linear_games() {
    let mut counts = [0; 2];
    for seed in 0..testing::cases(40) {
        let mut rng = Rng::with_seed(seed);
        let game: Arc<Game> = testing::game(&match seed % 4 {
            0 => random_game(&mut rng, 1, GameShape::Any),
            _ => random_integer_game(&mut rng, Goal::Outcome),
        });
        let name = game.slot_name(0);
        let text = format!(
            "turn both; Previous if {name} % {} == 0; Next if {name} < {}",
            rng.u8(2..4),
            rng.u8(..4)
        );
        let rule = &Rule::parse(&game, "test", &text).unwrap();
        let kind = ObligationKind::Win(Side::Alice);
        let step = InductiveStep {
            kind,
            rule,
            theorem: None,
            hypothesis: Hypothesis::Everywhere,
            turns: 1,
        };
        let params = testing::on_board(&game, 1, 1).setting.params;
        let prover = Prover { procedures: Procedures::Automata, ..prover(20) };
        let session = Session::new(&prover, &game, &params);
        let fails = session.query(|encoding, at| step.fails(encoding, at));
        for query in
            [fails, session.query(|encoding, at| encoding.game_faults(at))].into_iter().flatten()
        {
            let solver = super::prover(20);
            let budget = ProofBudget { deadline: solver.tables.deadline, ..ProofBudget::UNLIMITED };
            let smt =
                solver.procedures.smt().unwrap().decide(query.script.as_ref().unwrap(), budget);
            let answers =
                [query.by_automata(budget.meter().with_most_work(1 << 20)).result, smt.unwrap()];
            if !query.is_plainly_false()
                && answers.iter().all(|it| matches!(it, SatResult::Sat | SatResult::Unsat))
            {
                assert_eq!(answers[0], answers[1], "{text}\n{}", game.text);
                counts[usize::from(answers[0] == SatResult::Sat)] += 1;
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 8), "{counts:?}");
}
