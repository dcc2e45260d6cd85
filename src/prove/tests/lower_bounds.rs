//! Games of one variable, `yc >= 0`, with no upper end: a lone chip whose board has no right edge.

use super::prover;
use crate::prove::search::{Induced, KInduction, measure_of_chips};
use crate::prove::session::Session;
use crate::prove::smt::SatResult;
use crate::prove::undecided::Cause;
use crate::rule::Rule;
use crate::testing;

/// `yc += 1`. Play never ends, so every position is a draw.
const UP: &str = "moves = [{ by = [[0, 1]] }]";
const DOWN: &str = "moves = [{ by = [[0, -1]] }]";
/// The place of `yc` among the variables.
const COLUMN: usize = 1;

fn on_open_range<T>(moves: &str, work: impl FnOnce(&mut Session) -> T) -> T {
    let game = format!("[board]\norigin = 0\n[[chip]]\nname = 'c'\nowner = 'both'\n{moves}");
    let game = testing::game(&game);
    let prover = prover(120);
    let mut session = Session::new(&prover, &game, &[]);
    session.space.variables[COLUMN].most = None;
    work(&mut session)
}

/// The statements of the proof, or why there is none.
fn induce(moves: &str, rule: &str) -> Result<Vec<String>, Cause> {
    on_open_range(moves, |session| {
        let rule = &Rule::parse(session.game, "test", rule).unwrap();
        match (KInduction { session, rule, theorem: None, most_turns: 2 }).run().unwrap() {
            Induced::Closed(all) => Ok(all.into_iter().map(|one| one.statement).collect()),
            Induced::Failed(failure) => Err(failure.cause),
        }
    })
}

#[test]
#[ignore = "needs z3"]
fn a_measure_that_falls_for_ever_does_not_end_play() {
    on_open_range(UP, |session| {
        let measure = measure_of_chips(session).unwrap();
        assert!(measure.describe().contains("`-yc`"));
        let fails = session.query(|encoding, at| measure.fails(encoding, at)).unwrap();
        assert_eq!(session.decide(&fails).unwrap(), SatResult::Unsat);
    });
    assert_eq!(induce(UP, "turn both; Alice"), Err(Cause::NoRank));
    assert_eq!(induce(UP, "grundy yc % 2"), Err(Cause::NoMeasure));
    assert!(induce(UP, "turn both; Draw").is_ok());
}

#[test]
#[ignore = "needs z3"]
fn a_depth_or_a_rank_that_falls_for_ever_proves_no_win() {
    for depth in ["-yc", "1000000 * w - yc"] {
        assert_eq!(induce(UP, &format!("turn both; Alice in {depth}")), Err(Cause::UnboundedDepth));
    }
    for rank in ["-yc", "0, -yc", "-yc, 0", "max(5 - yc, 0), -yc"] {
        let cause = induce(UP, &format!("turn both; Alice; rank {rank}")).unwrap_err();
        assert_eq!(cause, Cause::BadRank(format!("`rank {rank}` has no lower bound")));
    }
}

#[test]
#[ignore = "needs z3"]
fn what_is_bounded_below_is_shown_to_be() {
    let proof = induce(DOWN, "turn both; Next in yc if yc % 2; Previous in yc").unwrap();
    assert_eq!(proof[1], "that sum is bounded below");
    assert_eq!(proof.iter().filter(|it| *it == "that N is bounded below").count(), 2);

    // `-yc` is bounded below as long as play goes on, by the board's width.
    let race = format!("{UP}\n[[end]]\nwhen = 'yc >= 3 * w'\nwinner = 'alice'");
    assert_eq!(induce(&race, "turn both; Alice").unwrap()[1], "that sum is bounded below");

    let walk =
        "moves = [{ by = [[0, -1], [0, 1]], player = 'alice' }, { by = [[0, 0]], player = 'bob' }]
        [[end]]\nwhen = 'yc == 0'\nwinner = 'alice'";
    let proof = induce(walk, "Alice; rank yc - 7 * h").unwrap();
    assert_eq!(proof.last().unwrap(), "each term of that rank is bounded below");
}

#[test]
#[ignore = "needs z3"]
fn a_model_may_be_negative() {
    on_open_range(DOWN, |session| {
        session.space.variables[COLUMN].least = None;
        let script = session.query(|encoding, at| {
            encoding.terms.equal(at.vars[COLUMN], encoding.terms.constant(-3))
        });
        assert_eq!(session.model(&script.unwrap()).unwrap().unwrap().value("y1"), -3);
    });
}
