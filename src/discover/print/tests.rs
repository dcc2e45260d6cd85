//! Random decision lists, against their text and their formulas.

use fastrand::Rng;

use super::{CaseList, rule_text};
use crate::discover::language::{
    AmountFormula, ClassLabel, DecisionClause, DecisionList, Division, Expression, Feature, Head,
    LinearForm, Literal, Vocabulary,
};
use crate::discover::tables::Domain;
use crate::formula::Formula;
use crate::game::Winner;
use crate::position::{Outcome, Position, Side};
use crate::rule::Rule;
use crate::table::Selection;
use crate::testing::{bundled, cases, on_board};

fn random_form(rng: &mut Rng) -> LinearForm {
    let first = rng.usize(..2);
    let times = |rng: &mut Rng| [-3, -1, -1, 1, 2][rng.usize(..5)];
    LinearForm::sum([(first, rng.i32(1..3)), (2, times(rng))].into_iter().take(rng.usize(1..=2)))
        .unwrap()
}

fn random_literal(rng: &mut Rng) -> Literal {
    let modulus = rng.bool().then(|| rng.i32(2..7));
    let low = rng.i32(modulus.map_or(-6..6, |modulus| 0..modulus));
    let high = modulus.map_or(i32::MAX, |modulus| modulus - 1).min(low + rng.i32(0..3).pow(2));
    let (low, high, negated) = match rng.u8(..4) {
        0 => (None, Some(high), false),
        1 => (Some(low), None, false),
        shape => (Some(low), Some(high), shape == 2),
    };
    Literal { feature: Feature { form: random_form(rng), modulus, origin: 0 }, low, high, negated }
}

fn random_label(rng: &mut Rng) -> ClassLabel {
    let divisor = rng.i32(1..4);
    let form = if rng.bool() { random_form(rng) } else { random_form(rng).negated() };
    let count = AmountFormula {
        form,
        shift: rng.i32(0..divisor),
        division: if divisor > 1 && rng.bool() { Division::Remainder } else { Division::Quotient },
        divisor,
        scale: rng.i32(1..3),
        offset: rng.i32(-3..4),
    };
    ClassLabel {
        head: Head::Winner(Winner::Fixed(Outcome::ALL[rng.usize(..2)])),
        amount: (rng.u8(..3) == 0).then_some(count),
    }
}

#[test]
fn the_text_means_what_the_list_means() {
    let game = bundled("corner-knight");
    let selection = Selection { turn: Some(Side::Alice), filter: None };

    let domain = Domain::new(&game, selection, vec![Vec::new()], &game.common).unwrap();
    let arena = on_board(&game, 7, 7);
    let scope = game.position_scope();
    let formula = |text: &str| Formula::parse("test", text, &scope).unwrap();
    let mut terms = Vocabulary::new(scope.clone());
    for (name, text, floor) in
        [("up", "xc - 1", Some(0)), ("slant", "xc - yc", None), ("back", "w - yc", Some(0))]
    {
        let named = terms.define(name, formula(text).into(), "a term");
        terms.add(named, 1.0, None, floor);
    }
    for seed in 0..cases(400) {
        let rng = &mut Rng::with_seed(seed);
        // With few literals, a name is often used only once, and is spelt out.
        let stock: Vec<Literal> = (0..rng.usize(1..6)).map(|_| random_literal(rng)).collect();
        let mut random_list = |is_whole: bool| {
            let clause = |_| {
                let count = rng.usize(1..4);
                let literals = rng.choose_multiple(stock.iter().copied(), count);
                DecisionClause { label: random_label(rng), literals }
            };
            DecisionList {
                clauses: (0..6).map(clause).collect(),
                default: is_whole.then(|| random_label(rng)),
            }
        };
        let general = random_list(true);
        let case = |x: u64| CaseList {
            condition: formula(&format!("xc == {x}")),
            list: random_list(x == 2),
        };
        let cases = Vec::from_iter((1..=seed % 3).map(case));
        let text = rule_text(&domain, &terms, &cases, &general);
        let rule = Rule::parse(&game, "test", &text).unwrap();
        for (x, y) in (1..=7).flat_map(|x| (1..=7).map(move |y| (x, y))) {
            let case = cases.get(x as usize - 1);
            let list = case.map_or(general.clone(), |case| case.list.then(&general));
            let values = [x - 1, x - y, 7 - y];
            let sum = |form: LinearForm| -> i32 {
                form.parts().map(|(term, times)| times * values[term]).sum()
            };
            let label_of = |list: &DecisionList| {
                let holds = |one: &Literal| one.holds(sum(one.feature.form));
                let clause = list.clauses.iter().find(|clause| clause.literals.iter().all(holds));
                clause.map(|clause| clause.label).or(list.default).unwrap()
            };
            let label = label_of(&list);

            let depth = label.amount.as_ref().map(|count| count.at(sum(count.form)).into());
            let position = Position::new(Side::Alice, [x.into(), y.into()]);
            let eval = |value: Expression| arena.eval(&value.formula, &position).unwrap();
            let holds = |clause: &&DecisionClause| eval(terms.condition(&clause.literals)) != 0;
            assert_eq!(
                list.clauses.iter().find(holds).map(|it| it.label).or(list.default),
                Some(label)
            );
            assert_eq!(label.amount.map(|it| eval(terms.amount(&it))), depth);
            let claim = rule.claim(&arena, &position, true).unwrap().unwrap();
            assert_eq!(
                (Head::Winner(Winner::Fixed(claim.outcome)), claim.depth),
                (label.head, depth),
                "at {x} {y}:\n{text}"
            );
        }
    }
}
