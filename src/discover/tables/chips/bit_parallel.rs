//! A bit-parallel check for two chips, where each term is a number for one chip plus a number for the
//! other. With one chip fixed, a comparison then holds on a set of the other's cells that can be
//! looked up, and a line is a few such sets laid over each other.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::discover::context::SearchContext;
use crate::discover::language::{DecisionList, Feature, Head, Literal};
use crate::discover::learn::form_values;
use crate::discover::tables::encode::term_values;
use crate::discover::tables::{CheckTally, SolvedTable, Teacher, collect_tally, least_priority};
use crate::error::Result;
use crate::formula::{Binary, Formula, Input, Node, Unary};
use crate::game::{Batch, Game, MAX_LANES, Winner};
use crate::position::{Cell, Outcome, Position, Side, WORD, mark_within, ones, set_bit};
use crate::simd::vectorised;

/// A set of a batch's lanes, as the words of a [`Bits`](crate::position::Bits) on the stack.
type LaneMask = [u64; MAX_LANES / WORD];

pub fn suits(game: &Game, formulas: &[Formula]) -> bool {
    game.chips.len() == 2 && formulas.iter().all(|formula| is_separable(game, formula))
}

/// Whether every thread's [`Thresholds`] for these boards fit in the memory allowed.
pub fn fits(list: &DecisionList, tables: &[SolvedTable], context: &SearchContext) -> bool {
    let features = BTreeSet::from_iter(list.literals().map(|literal| literal.feature));
    let bytes = |SolvedTable { setting, .. }: &SolvedTable| {
        let side = setting.size.h.max(setting.size.w).min(MAX_LANES as i64) as usize;
        let masks = |feature: &Feature| match feature.modulus {
            Some(modulus) => modulus as usize,
            None => {
                feature.form.parts().map(|(_, times)| times.unsigned_abs() as usize * side).sum()
            }
        };
        let batches = (setting.size.area() as usize).div_ceil(MAX_LANES);
        batches * features.iter().map(masks).sum::<usize>() * size_of::<LaneMask>()
    };
    tables.iter().all(|table| rayon::current_num_threads() * bytes(table) <= context.learner_memory)
}

/// Whether the two chips meet only in sums and differences.
fn is_separable(game: &Game, formula: &Formula) -> bool {
    // By node, a bit for each chip that it depends on.
    let mut chips: Vec<u8> = Vec::new();
    formula.nodes().iter().all(|&node| {
        chips.push(match node {
            Node::Var(var) => game.chip_of(var).map_or(0, |chip| 1 << chip),
            _ => node.children().fold(0, |all, child| all | chips[child.index()]),
        });
        let is_sum = matches!(
            node,
            Node::Binary(Binary::Add | Binary::Subtract, ..) | Node::Unary(Unary::Negate, _)
        );
        is_sum || chips[chips.len() - 1].count_ones() < 2
    })
}

/// The tally of a list of outcomes, whose terms have `formulas` that it [`suits`].
pub fn check(
    teacher: &dyn Teacher,
    formulas: &[Formula],
    tables: &[SolvedTable],
    list: &DecisionList,
    context: &SearchContext,
) -> Result<CheckTally> {
    let mut features = Vec::new();
    let mut numbered = |literal: Literal| {
        let known = features.iter().position(|&feature| feature == literal.feature);
        features.extend(known.is_none().then_some(literal.feature));
        (known.unwrap_or(features.len() - 1), literal)
    };
    let mut condition =
        |literals: &[Literal]| literals.iter().copied().map(&mut numbered).collect();
    let clauses = list.clauses.iter().map(|clause| (clause.label, &clause.literals[..]));
    let clauses = clauses.chain(list.default.map(|label| (label, &[][..])));
    let clauses = clauses.filter_map(|(label, literals)| match label.head {
        Head::Winner(winner) => Some((winner, condition(literals))),
        Head::Grundy | Head::Score => None,
    });
    let bit_check = BitCheck { clauses: clauses.collect(), features, formulas };
    let start = || (None, CheckTally::new(bit_check.clauses.len()));
    collect_tally(teacher, tables, context, start, |batch, known, tally| {
        bit_check.judge(batch, known, tally);
        Ok(())
    })
}

/// Literals that must all hold, each with its feature's place among the check's.
type Conjunction = Vec<(usize, Literal)>;

struct BitCheck<'a> {
    clauses: Vec<(Winner, Conjunction)>,
    features: Vec<Feature>,
    formulas: &'a [Formula],
}

/// The features on one board with one side to move. One chip is *fixed* in a batch, and one *free*.
struct FeatureTables {
    of: (usize, Side),
    /// By feature and cell: what the fixed chip adds by standing there, and not on the first cell.
    offsets: Vec<Vec<i32>>,
    /// By the free chip's cell in a batch's first lane and the number of lanes, and then by
    /// feature.
    thresholds: FxHashMap<(Cell, usize), Vec<Thresholds>>,
}

/// For each value from the `least` up, the lanes in which a feature is at least that.
struct Thresholds {
    least: i32,
    masks: Vec<LaneMask>,
}

impl Thresholds {
    /// From the values of the feature's form.
    fn new(mut values: Vec<i32>, feature: Feature) -> Thresholds {
        values.iter_mut().for_each(|value| *value = feature.of(*value));
        let least = values.iter().min().unwrap_or(&0);
        let most = values.iter().max().unwrap_or(&0);
        let mut masks = vec![LaneMask::default(); (most - least) as usize + 2];
        for (lane, value) in values.iter().enumerate() {
            set_bit(&mut masks[(value - least) as usize], lane, true);
        }
        for at in (1..masks.len()).rev() {
            masks[at - 1] = combined(&masks[at - 1], &masks[at], |own, above| own | above);
        }
        Thresholds { least: *least, masks }
    }

    #[inline(always)]
    fn at_least(&self, value: i32) -> &LaneMask {
        &self.masks[(value.saturating_sub(self.least).max(0) as usize).min(self.masks.len() - 1)]
    }

    /// The lanes in which the literal holds once `offset` is added to its form.
    #[inline(always)]
    fn passing(&self, literal: &Literal, offset: i32) -> LaneMask {
        let flip = if literal.negated { u64::MAX } else { 0 };
        let Some(modulus) = literal.feature.modulus else {
            let low = literal.low.map_or(i32::MIN, |low| low - offset);
            let beyond = literal.high.map_or(i32::MAX, |high| high + 1 - offset);
            return combined(self.at_least(low), self.at_least(beyond), |a, b| (a & !b) ^ flip);
        };
        let low = literal.low.unwrap_or(0).max(0) - offset;
        let beyond = literal.high.map_or(modulus, |high| modulus.min(high + 1)) - offset;
        // The offset of a residue is one too, so the range goes round at most once.
        let straight = self.between(low, beyond);
        combined(&straight, &self.between(low + modulus, beyond + modulus), |a, b| (a | b) ^ flip)
    }

    #[inline(always)]
    fn between(&self, low: i32, beyond: i32) -> LaneMask {
        combined(self.at_least(low), self.at_least(beyond), |a, b| a & !b)
    }
}

#[inline(always)]
fn combined(a: &LaneMask, b: &LaneMask, op: impl Fn(u64, u64) -> u64) -> LaneMask {
    let mut mask = *a;
    for (word, &other) in mask.iter_mut().zip(b) {
        *word = op(*word, other);
    }
    mask
}

#[inline(always)]
fn is_empty(mask: &LaneMask) -> bool {
    mask.iter().fold(0, |any, word| any | word) == 0
}

impl BitCheck<'_> {
    /// By feature, its form's values with `chip` on each of the `cells`, and the other on the
    /// first.
    fn values(
        &self,
        batch: &Batch,
        chip: usize,
        cells: impl Iterator<Item = Cell>,
    ) -> Vec<Vec<i32>> {
        let place = |cell| {
            let mut position = Position::of_cells(batch.turn, [batch.arena.grid.cell(0); 2]);
            position.place(chip, cell);
            position
        };
        let positions = Vec::from_iter(cells.map(place));
        let terms = term_values(batch.arena, &positions, self.formulas);
        self.features.iter().map(|it| form_values(it.form, &terms, positions.len())).collect()
    }

    fn judge(&self, batch: &Batch, known: &mut Option<FeatureTables>, tally: &mut CheckTally) {
        let grid = batch.arena.grid;
        let of = (batch.setting_index, batch.turn);
        let lanes = batch.outcomes.len();
        let free = usize::from(matches!(batch.columns[0], Input::Same(_)));
        let first = batch.position(0);
        let lookup = match known.take().filter(|lookup| lookup.of == of) {
            Some(lookup) => known.insert(lookup),
            None => {
                let mut offsets =
                    self.values(batch, 1 - free, grid.cells_from(0).take(grid.area()));
                for (values, feature) in offsets.iter_mut().zip(&self.features) {
                    let base = values[0];
                    values.iter_mut().for_each(|value| *value = feature.of(*value - base));
                }
                known.insert(FeatureTables { of, offsets, thresholds: FxHashMap::default() })
            }
        };
        let thresholds = lookup.thresholds.entry((first.cell(free), lanes)).or_default();
        if thresholds.len() < self.features.len() {
            let values =
                self.values(batch, free, (0..lanes).map(|lane| batch.position(lane).cell(free)));
            thresholds.extend(
                values
                    .into_iter()
                    .zip(&self.features)
                    .map(|(values, &it)| Thresholds::new(values, it)),
            );
        }
        let offsets = (&lookup.offsets[..], grid.index(first.cell(1 - free)));
        tally_batch(self, thresholds, offsets, batch, tally);
    }
}

/// Those of some [`FeatureTables`], and the fixed chip's cell.
type Offsets<'t> = (&'t [Vec<i32>], usize);

#[inline(always)]
fn passing_all(
    mut lanes: LaneMask,
    all: &Conjunction,
    thresholds: &[Thresholds],
    (offsets, cell): Offsets,
) -> LaneMask {
    for (feature, literal) in all {
        let passing = thresholds[*feature].passing(literal, offsets[*feature][cell]);
        lanes = combined(&lanes, &passing, |a, b| a & b);
        if is_empty(&lanes) {
            break;
        }
    }
    lanes
}

vectorised! {
    fn tally_batch(check: &BitCheck, thresholds: &[Thresholds], offsets: Offsets<'_>, batch: &Batch, tally: &mut CheckTally) {
        let least = least_priority(batch);
        let mut bytes = [-1i8; MAX_LANES];
        bytes.iter_mut().zip(batch.outcomes).for_each(|(byte, &outcome)| *byte = outcome as i8);
        let mut truths = [LaneMask::default(); Outcome::ALL.len()];
        for (outcome, truth) in truths.iter_mut().enumerate() {
            mark_within(&bytes, outcome as i8, 0, truth);
        }
        let count = |mask: &LaneMask| mask.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
        let mut left = truths.iter().fold(LaneMask::default(), |all, one| combined(&all, one, |a, b| a | b));
        let positions = count(&left);
        for (clause, (winner, literals)) in check.clauses.iter().enumerate() {
            let caught = passing_all(left, literals, thresholds, offsets);
            if is_empty(&caught) {
                continue;
            }
            let truth = &truths[winner.outcome(batch.turn) as usize];
            let wrong = combined(&caught, truth, |caught, right| caught & !right);
            if !is_empty(&wrong) {
                ones(&wrong).for_each(|lane| tally.note((batch, least), lane, clause, true));
            }
            if tally.has_room(clause, least) {
                let right = combined(&caught, truth, |caught, right| caught & right);
                ones(&right).for_each(|lane| tally.note((batch, least), lane, clause, false));
            }
            left = combined(&left, &caught, |left, caught| left & !caught);
            if is_empty(&left) {
                break;
            }
        }
        tally.positions += positions;
        tally.claimed += positions - count(&left);
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::discover::language::{ClassLabel, DecisionClause, LinearForm};
    use crate::discover::problem::SynthesisProblem;
    use crate::discover::tables::Domain;
    use crate::position::Size;
    use crate::prove::Procedures;
    use crate::table::Selection;
    use crate::testing::{bundled, cases, game, solver};

    fn random_literal(terms: &[usize], rng: &mut Rng) -> Literal {
        let parts = rng.choose_multiple(terms.iter().copied(), 2).into_iter();
        let form =
            LinearForm::sum(parts.map(|term| (term, [-3, -1, 1, 2][rng.usize(..4)]))).unwrap();
        let feature = Feature { form, modulus: rng.bool().then(|| rng.i32(2..9)), origin: 0 };
        let low = rng.i32(feature.modulus.map_or(-9..9, |modulus| 0..modulus));
        let high = feature.modulus.map_or(i32::MAX, |modulus| modulus - 1).min(low + rng.i32(0..9));
        match rng.u8(..4) {
            0 => Literal { feature, low: None, high: Some(high), negated: false },
            1 => Literal { feature, low: Some(low), high: None, negated: false },
            shape => Literal { feature, low: Some(low), high: Some(high), negated: shape == 2 },
        }
    }

    #[test]
    fn it_counts_and_faults_what_the_judge_of_the_text_does() {
        let context = SearchContext::new(solver(), 0, &Procedures::Automata, &|_| ());
        let problem = |game: &std::sync::Arc<Game>| {
            let domain =
                Domain::new(game, Selection::default(), vec![Vec::new()], &game.common).unwrap();
            SynthesisProblem::new(&domain, None, &context).unwrap()
        };
        let is_suited =
            |problem: &SynthesisProblem| suits(&problem.domain().game, &problem.formulas);
        assert!(!is_suited(&problem(&bundled("eat-the-chip"))), "`abs(ya - yb)` is no sum");
        let problem = problem(&game(
            "[[chip]]\nname = 'a'\nowner = 'alice'\nmoves = [{ by = [[1, -1], [2, 1]] }]\n\
             [[chip]]\nname = 'b'\nowner = 'bob'\nmoves = [{ by = [[-1, 0], [-1, 2]] }]",
        ));
        assert!(is_suited(&problem));
        let terms = Vec::from_iter(problem.terms.numbers());
        for seed in 0..cases(20) {
            let rng = &mut Rng::with_seed(seed);
            let label = |rng: &mut Rng| ClassLabel {
                head: Head::Winner([Winner::Next, Winner::Previous][rng.usize(..2)]),
                amount: None,
            };
            let clause = |_| {
                let literals = (0..rng.usize(1..4)).map(|_| random_literal(&terms, rng)).collect();
                DecisionClause { label: label(rng), literals }
            };
            let list = DecisionList {
                clauses: (0..4).map(clause).collect(),
                default: rng.bool().then(|| label(rng)),
            };
            // The first board has more cells than a batch has lanes.
            let size = if seed == 0 {
                Size { h: 35, w: 31 }
            } else {
                Size { h: rng.i64(2..12), w: rng.i64(2..12) }
            };
            let boards = super::super::Boards::new(problem.domain().clone(), &context).unwrap();
            let tables = boards.tables(vec![boards.domain.setting(size, &[])]);
            let rule = problem.rule(&[], &list).unwrap();
            let quick = check(&boards, &problem.formulas, &tables, &list, &context).unwrap();
            let plain =
                crate::discover::verifier::check(&boards, &tables, &rule, &context).unwrap();
            let counts = |tally: &CheckTally| (tally.positions, tally.claimed, tally.wrong);
            assert_eq!(counts(&quick), counts(&plain), "{}", rule.text);
        }
    }
}
