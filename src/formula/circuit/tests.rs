//! Circuits against the evaluation of one position at a time.

use fastrand::Rng;

use super::{Circuit, CompiledCircuit, Lowering, Machine, Wire};
use crate::formula::{Binary, Datum, Formula, Lists, Scope, Var};
use crate::testing::{self, pick, random_formula};

const LANES: usize = 70;

#[test]
fn circuits_have_the_values_and_the_faults_of_their_formulas() {
    let scope = Scope::default().with("x", Var::Slot(0)).with("y", Var::Slot(1));
    let scope = scope.with_list("L", Var::Param(0));
    let lists = Lists { params: vec![Datum::of_numbers([4, -7, 0, 900])], lengths: vec![1, 1] };
    let names = [
        "x",
        "y",
        "x",
        "y",
        "(x - 1)",
        "L[x]",
        "popcount(y)",
        "ilog2(x)",
        "[x, 2, y][y]",
        "2 ** (x % 9 - 1)",
    ];
    let mut compared = [0; 2];
    for seed in 0..testing::cases(3000) {
        let mut rng = Rng::with_seed(seed);
        let text = random_formula(&mut rng, &names, 3);
        let formula = Formula::parse("test", &text, &scope).unwrap();
        let bounds = [(); 2].map(|()| {
            [(0, 3), (-5, 5), (1, 40), (-40_000, 9), (0, 1 << 33), (2, 2)][rng.usize(..6)]
        });
        let columns =
            bounds.map(|(low, high)| Vec::from_iter((0..LANES).map(|_| rng.i64(low..=high))));

        let circuit = Circuit::new();
        let inputs = [0, 1].map(|at| circuit.input(at, bounds[at]));
        let wire_of = |var| Some(inputs[usize::from(var == Var::Slot(1))]);
        let mut lowering = Lowering::new(&circuit, formula.nodes(), &lists, &wire_of);
        let Some(lowered) = lowering.number(formula.root()) else { continue };
        // Where `y` is within the bounds of `x`, this is the formula with `y` for `x`.
        let of_y = circuit.substitute(lowered.value, &[(inputs[0], inputs[1])]);
        let Some(program) = CompiledCircuit::new(&circuit, &[lowered.value, lowered.fault, of_y])
        else {
            continue;
        };
        let mut machine = Machine::new(&program);
        machine.run(&columns);
        let [values, faults, values_of_y] =
            [lowered.value, lowered.fault, of_y].map(|it| machine.values(it, LANES));
        for lane in 0..LANES {
            let [x, y] = [columns[0][lane], columns[1][lane]];
            let at =
                |x| formula.eval_with(&lists, |var| if var == Var::Slot(0) { x } else { y }).ok();
            assert_eq!((faults[lane] == 0).then_some(values[lane]), at(x), "{text} at {x}, {y}");
            compared[faults[lane] as usize] += 1;
            if let Some(expected) = at(y).filter(|_| (bounds[0].0..=bounds[0].1).contains(&y)) {
                assert_eq!(values_of_y[lane], expected, "{text} at {y}, {y}");
            }
        }
    }
    assert!(compared.iter().all(|&count| count > 20_000), "{compared:?}");
}

#[test]
fn a_shift_of_both_arguments_of_a_minimum_is_seen_to_shift_it() {
    let circuit = Circuit::new();
    let [x, y] = [0, 1].map(|at| circuit.input(at, (0, 100)));
    let least = circuit.binary(Binary::Min, x, y);
    let shifted = circuit.substitute(least, &[x, y].map(|it| (it, circuit.offset(it, -1))));
    assert_eq!(circuit.subtract(least, shifted), Wire::ONE);
}

#[test]
fn a_condition_decides_only_what_it_implies() {
    let circuit = Circuit::new();
    let [x, y] = [0, 1].map(|at| circuit.input(at, (0, 7)));
    let columns =
        [Vec::from_iter((0..64).map(|it| it / 8)), Vec::from_iter((0..64).map(|it| it % 8))];
    let sides =
        [x, y, circuit.binary(Binary::Min, x, y), circuit.subtract(x, y), circuit.constant(7)];
    let rng = &mut Rng::with_seed(0);
    let mut inequality = || {
        let op = pick(rng, &[Binary::Less, Binary::LessOrEqual]);
        circuit.binary(op, circuit.offset(pick(rng, &sides), rng.i64(-7..2)), pick(rng, &sides))
    };
    let mut folded = 0;
    for _ in 0..2000 {
        let condition = circuit.and(inequality(), inequality());
        let wire = circuit.or(inequality(), inequality());
        let wires = [circuit.and(condition, wire), circuit.and_then(condition, wire)];
        let program = CompiledCircuit::new(&circuit, &wires).unwrap();
        let mut machine = Machine::new(&program);
        machine.run(&columns);
        assert_eq!(machine.values(wires[0], 64), machine.values(wires[1], 64));
        folded += u32::from(wires[0] != wires[1]);
    }
    assert!(folded > 50, "{folded}");
}
