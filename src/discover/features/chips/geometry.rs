//! The terms that chips on a board suggest: wall distances, gaps and sizes, and their names.

use super::analysis::BoardAnalysis;
use crate::discover::features::heaps::Heap;
use crate::discover::features::periods::long_periods;
use crate::discover::language::{Expression, Vocabulary};
use crate::discover::tables::Domain;
use crate::discover::tables::chips::Dimension;
use crate::formula::{Binary, Unary};
use crate::game::Game;

/// What each kind of term costs a reader.
const SIZE_COST: f32 = 0.8;
const GAP_COST: f32 = 0.8;
const APART_COST: f32 = 0.9;
const COORDINATE_COST: f32 = 0.9;
const ROOM_COST: f32 = 1.0;

const SPACING_COST: f32 = 1.1;
const FACING_ROOM_COST: f32 = 1.2;
const DISTANCE_COST: f32 = 1.3;
const PHASE_COST: f32 = 1.5;
const MARGIN_COST: f32 = 1.6;

/// How to speak of one axis.
struct AxisWords {
    short: &'static str,
    unit: &'static str,
    onward: &'static str,
    /// The sides of a chip towards the first cell and the last: as names, and in prose.
    sides: [(&'static str, &'static str); 2],
}

const WORDS: [AxisWords; 2] = [
    AxisWords {
        short: "row",
        unit: "rows",
        onward: "down",
        sides: [("above", "above"), ("below", "below")],
    },
    AxisWords {
        short: "col",
        unit: "columns",
        onward: "right",
        sides: [("left", "to the left of"), ("right", "to the right of")],
    },
];

/// Whose terms are suggested.
#[derive(Clone, Copy, PartialEq)]
pub enum ChipsInView {
    WholeGame,
    /// The domain's only chip, which has this index in the game that the vocabulary speaks of.
    Chip(usize),
}

/// Gives the spacings of chips that are all alike, which may act as heaps.
pub fn add_terms(
    domain: &Domain,
    analysis: &BoardAnalysis,
    subject: ChipsInView,
    terms: &mut Vocabulary,
) -> Vec<Heap> {
    let mut suggester =
        Suggester { game: &domain.game, analysis, subject, terms, spacings: Vec::new() };
    for axis in Dimension::BOTH {
        suggester.add_axis(axis);
    }
    suggester.add_distances();
    suggester.add_phases();
    suggester.spacings
}

/// By chip: its distances from the walls that it heads for, which may act as heaps.
pub fn heaps(domain: &Domain, analysis: &BoardAnalysis, terms: &Vocabulary) -> Vec<Vec<Heap>> {
    let origin = domain.game.origin as i32;
    let heap = |chip: usize, axis: Dimension| {
        let at = terms.variable(axis.coordinate(chip));
        match analysis.axes[axis as usize].heading[chip] {
            -1 => Some(Heap::new(at, Some(origin))),
            1 => Some(Heap::new(
                terms.worded(terms.variable(axis.size()).minus(&at)),
                Some(1 - origin),
            )),
            _ => None,
        }
    };
    let of_chip =
        |chip| Vec::from_iter(Dimension::BOTH.into_iter().filter_map(|it| heap(chip, it)));
    (0..domain.game.chips.len()).map(of_chip).collect()
}

struct Suggester<'a> {
    game: &'a Game,
    analysis: &'a BoardAnalysis,
    subject: ChipsInView,
    terms: &'a mut Vocabulary,
    spacings: Vec<Heap>,
}

impl Suggester<'_> {
    /// Defines a number of cells along the axis, and makes it a term.
    fn add_length(
        &mut self,
        axis: Dimension,
        name: &str,
        value: Expression,
        meaning: &str,
        cost: f32,
    ) {
        let named = self.terms.define(name, value, meaning);
        self.terms.add(named, cost, Some(axis as usize), Some(0));
    }

    fn coordinate(&self, axis: Dimension, chip: usize) -> Expression {
        let chip = if let ChipsInView::Chip(index) = self.subject { index } else { chip };
        self.terms.variable(axis.coordinate(chip))
    }

    /// The cells between a chip and each wall.
    fn rooms(&self, axis: Dimension, chip: usize) -> [Expression; 2] {
        let at = self.coordinate(axis, chip);
        let origin = self.game.origin as i32;
        let last = self.terms.variable(axis.size()).shifted(origin - 1);
        [at.shifted(-origin), last.minus(&at)]
    }

    fn pairs(&self) -> Vec<(usize, usize)> {
        (0..self.game.chips.len()).flat_map(|b| (0..b).map(move |a| (a, b))).collect()
    }

    /// Tells one pair of chips from another, where there are several.
    fn pair_suffix(&self, a: usize, b: usize) -> String {
        match self.game.chips.as_slice() {
            [_, _] => String::new(),
            chips => format!("_{}{}", chips[a].name, chips[b].name),
        }
    }

    fn add_axis(&mut self, axis: Dimension) {
        let facts = &self.analysis.axes[axis as usize];
        if facts.is_flat {
            return;
        }
        // Where the mirror image plays the same, two chips are best told by how they face.
        let facing = facts.is_mirrored && self.game.chips.len() == 2;
        for (a, b) in self.pairs() {
            self.add_gaps(axis, a, b, facing);
        }
        for (chip, &matters) in facts.walls_matter.iter().enumerate() {
            if facing && matters == [true; 2] {
                self.add_facing_rooms(axis, chip);
            } else {
                for side in (0..2).filter(|&side| matters[side]) {
                    self.add_room(axis, chip, side);
                }
            }
            if facts.is_mirrored && matters == [true; 2] {
                self.add_margin(axis, chip);
            }
        }
        if facts.size_matters {
            let size = self.terms.variable(axis.size());
            self.terms.add(size, SIZE_COST, Some(axis as usize), Some(1));
        }
        if facts.is_ordered {
            self.add_spacings(axis);
        }
    }

    fn add_room(&mut self, axis: Dimension, chip: usize, side: usize) {
        let is_lone = self.subject == ChipsInView::WholeGame && self.game.chips.len() == 1;
        if side == 0 && (is_lone || self.game.origin == 0) {
            let floor = Some(self.game.origin as i32);
            let coordinate = self.coordinate(axis, chip);
            return self.terms.add(coordinate, COORDINATE_COST, Some(axis as usize), floor);
        }
        let words = &WORDS[axis as usize];
        let own = &self.game.chips[chip].name;
        let (name, prose) = words.sides[side];
        let meaning = format!("{} {prose} {own}", words.unit);
        let room = self.rooms(axis, chip)[side].clone();
        self.add_length(axis, &format!("{name}_{own}"), room, &meaning, ROOM_COST);
    }

    fn add_margin(&mut self, axis: Dimension, chip: usize) {
        let AxisWords { short, unit, .. } = WORDS[axis as usize];
        let own = &self.game.chips[chip].name;
        let [near, far] = self.rooms(axis, chip);
        let meaning = format!("{unit} from {own} to the nearer wall");
        let name = format!("{short}_margin_{own}");
        self.add_length(axis, &name, near.binary(Binary::Min, &far), &meaning, MARGIN_COST);
    }

    fn add_facing_rooms(&mut self, axis: Dimension, chip: usize) {
        let AxisWords { short, unit, .. } = WORDS[axis as usize];
        let [own, other] = [chip, 1 - chip].map(|chip| &self.game.chips[chip].name);
        let [near, far] = self.rooms(axis, chip);
        // On a tie the first chip faces the last cell, so that the two always face each other.
        let before = if chip == 0 { Binary::LessOrEqual } else { Binary::Less };
        let is_first = self.coordinate(axis, chip).binary(before, &self.coordinate(axis, 1 - chip));
        let ahead = ("ahead", "beyond", is_first.select(&far, &near));
        let behind = ("behind", "away from", is_first.select(&near, &far));
        for (name, way, room) in [ahead, behind] {
            let name = format!("{short}s_{name}_{own}");
            let meaning = format!("{unit} from {own} to the wall {way} {other}");
            self.add_length(axis, &name, room, &meaning, FACING_ROOM_COST);
        }
    }

    /// Chips that head for each other have a positive gap.
    fn oriented(&self, axis: Dimension, a: usize, b: usize) -> (usize, usize) {
        let heading = &self.analysis.axes[axis as usize].heading;
        if heading[a] < heading[b] { (b, a) } else { (a, b) }
    }

    fn apart(&self, axis: Dimension, a: usize, b: usize) -> Expression {
        let (a, b) = self.oriented(axis, a, b);
        let straight = self.coordinate(axis, a).minus(&self.coordinate(axis, b)).unary(Unary::Abs);
        let round = self.terms.variable(axis.size()).minus(&straight);
        if axis.wraps(self.game) { straight.binary(Binary::Min, &round) } else { straight }
    }

    fn add_gaps(&mut self, axis: Dimension, a: usize, b: usize, facing: bool) {
        let AxisWords { short, unit, onward, .. } = WORDS[axis as usize];
        let wraps = axis.wraps(self.game);
        let (a, b) = self.oriented(axis, a, b);
        let suffix = self.pair_suffix(a, b);
        let [first, second] = [a, b].map(|chip| &self.game.chips[chip].name);
        if !facing {
            let [from, to] = [a, b].map(|chip| self.coordinate(axis, chip));
            let mut gap = to.minus(&from);
            if wraps {
                let round = self.terms.variable(axis.size()).plus(&to).minus(&from);
                gap = from.binary(Binary::LessOrEqual, &to).select(&gap, &round);
            }
            let meaning = format!("{unit} from {first} {onward} to {second}");
            let named = self.terms.define(&format!("{short}_gap{suffix}"), gap, &meaning);
            self.terms.add(named, GAP_COST, Some(axis as usize), wraps.then_some(0));
        }
        if self.analysis.axes[axis as usize].is_mirrored {
            let way = if wraps { ", the short way round" } else { "" };
            let meaning = format!("{unit} from {first} to {second}{way}");
            let name = format!("{short}s_apart{suffix}");
            self.add_length(axis, &name, self.apart(axis, a, b), &meaning, APART_COST);
        }
    }

    /// For chips that are all alike: the cells between neighbours, whichever chips those are.
    fn add_spacings(&mut self, axis: Dimension) {
        let AxisWords { short, unit, .. } = WORDS[axis as usize];
        let all =
            Vec::from_iter((0..self.game.chips.len()).map(|chip| self.coordinate(axis, chip)));
        let mut place = |name: &str, value| {
            let meaning = format!("where the {name} chip stands");
            self.terms.define(&format!("{name}_{short}"), value, &meaning)
        };
        let extreme = |op, function| Expression::call(function, op, &all);
        let first = place("first", extreme(Binary::Min, "min"));
        let last = place("last", extreme(Binary::Max, "max"));
        let others = Expression::fold(Binary::Add, all.clone(), 0).minus(&first).minus(&last);
        let middle = (all.len() == 3).then(|| place("middle", others));
        let places = Vec::from_iter([first].into_iter().chain(middle).chain([last]));
        self.spacings.push(Heap::new(places[0].clone(), None));
        for (pair, name) in places.windows(2).zip(["first", "second"]) {
            let meaning = format!("{unit} from the {name} chip to the next");
            let name = format!("{name}_{short}_gap");
            let gap = self.terms.define(&name, pair[1].minus(&pair[0]), &meaning);
            self.terms.add(gap.clone(), SPACING_COST, Some(axis as usize), Some(0));
            self.spacings.push(Heap::new(gap, None));
        }
        for place in places {
            self.terms.add(place, SPACING_COST, Some(axis as usize), None);
        }
    }

    fn add_distances(&mut self) {
        for (a, b) in self.pairs() {
            let apart = Dimension::BOTH.map(|axis| self.terms.find(&self.apart(axis, a, b)));
            let [Some(rows), Some(columns)] = apart else { continue };
            let distance = self.terms[rows].value.binary(Binary::Max, &self.terms[columns].value);
            let name = format!("distance{}", self.pair_suffix(a, b));
            let [a, b] = [a, b].map(|chip| &self.game.chips[chip].name);
            let named =
                self.terms.define(&name, distance, &format!("king's steps from {a} to {b}"));
            self.terms.add(named, DISTANCE_COST, None, Some(0));
        }
    }

    /// Residues modulo the periods that follow the parameters, or that are long.
    fn add_phases(&mut self) {
        for axis in Dimension::BOTH {
            let size = self.terms.variable(axis.size());
            let along =
                self.terms.terms.iter().filter(|term| term.dimension == Some(axis as usize));
            let values = along.map(|term| term.value.clone()).filter(|value| *value != size);
            let values = Vec::from_iter(values);
            let facts = &self.analysis.axes[axis as usize];
            for period in facts.varying_periods.iter().chain(&long_periods(&facts.periods)) {
                for value in &values {
                    let meaning = format!("the place of {} in its period", value.text());
                    let phase = value.binary(Binary::Modulo, period);
                    self.add_length(axis, "phase", phase, &meaning, PHASE_COST);
                }
            }
        }
    }
}
