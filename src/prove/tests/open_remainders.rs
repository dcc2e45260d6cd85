//! Remainders by an open parameter under quantifiers, against a search with the evaluator.

use fastrand::Rng;

use crate::formula::{Formula, Scope, Var};
use crate::prove::encode::FormulaEncoder;
use crate::prove::meter::ProofBudget;
use crate::prove::smt::{SatResult, Script, TermStore};
use crate::testing;

/// A condition on the free `n`, the bound `j` and the parameter `k`.
fn random_condition(rng: &mut Rng) -> String {
    let [a, b] = [(); 2].map(|()| {
        let dividend = rng.choice(["n - j", "n + 3 * j", "j", "n", "(n - j) % k + j"]).unwrap();
        format!("({dividend}) % (k + 1)")
    });
    let number = rng.u8(..3);
    match rng.u8(..6) {
        0 => format!("{a} == {number}"),
        1 => format!("{a} > {number} or j == 2"),
        2 => format!("{a} != {b}"),
        3 => format!("({a} <= {number} ? j : 4) % 2"),
        4 => format!("min({a}, 2) + {b} / 2 < {number}"),
        _ => format!("({a} ^ 1) + j == {number}"),
    }
}

/// Whether the query keeps an answer at these values, for each claim: that no `j` from 0 to `last`
/// meets the condition, and that some does.
fn are_satisfiable(formula: &Formula, [n, k, last]: [i64; 3]) -> [bool; 2] {
    [false, true].map(|claims_some| {
        let t = &TermStore::new(ProofBudget::UNLIMITED);
        let free = t.variable("n".to_owned());
        let parameter = t.parameter("k".to_owned());
        let some = t.exists(|j| {
            let holds = FormulaEncoder(t).truth(formula, slot([free, j, parameter]));
            t.all([t.at_most(t.constant(0), j), t.at_most(j, t.constant(last)), holds])
        });
        let root = t.relaxed(t.all([
            t.equal(free, t.constant(n)),
            t.equal(parameter, t.constant(k)),
            if claims_some { some } else { t.not(some) },
            t.facts_of_remainders(),
        ]));
        let script = Script::asserting(t, root).unwrap();
        let prover = super::prover(60);
        let budget = ProofBudget { deadline: prover.tables.deadline, ..ProofBudget::UNLIMITED };
        match prover.procedures.smt().unwrap().decide(&script, budget).unwrap() {
            SatResult::Sat => true,
            SatResult::Unsat => false,
            other => panic!("{other:?} on {formula}"),
        }
    })
}

fn slot<T: Copy>(values: [T; 3]) -> impl Fn(Var) -> T {
    move |var| values[(0..3).position(|slot| var == Var::Slot(slot)).unwrap()]
}

#[test]
#[ignore = "needs z3"]
fn a_true_claim_is_never_lost() {
    let scope =
        Scope::default().with("n", Var::Slot(0)).with("j", Var::Slot(1)).with("k", Var::Slot(2));
    let mut settled = 0;
    let mut unsettled = 0;
    for seed in 0..testing::cases(80) {
        let mut rng = Rng::with_seed(seed);
        let formula = Formula::parse("test", &random_condition(&mut rng), &scope).unwrap();
        let n = rng.i64(-5..40);
        let k = rng.i64(1..4);
        let last = rng.choice([1, 3, 30]).unwrap();
        let is_met = (0..=last).any(|j| formula.eval(slot([n, j, k])).unwrap() != 0);
        let answers = are_satisfiable(&formula, [n, k, last]);
        assert!(answers[usize::from(is_met)], "{formula} at n={n} k={k}, up to j={last}");
        *if answers[usize::from(!is_met)] { &mut unsettled } else { &mut settled } += 1;
    }
    assert!(settled > 20 && unsettled > 5, "{settled} were settled, and {unsettled} not");
}
