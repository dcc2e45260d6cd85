//! Which colour means what.
//!
//! The players have the blue and the orange of Okabe and Ito's palette, which colour-blind readers
//! can tell apart. Colours that share a picture also differ in lightness, so they survive in grey.

use smallvec::SmallVec;

use crate::game::Game;
use crate::plot::colour::{Colour, Gradient};
use crate::plot::groups::group::Group;
use crate::plot::groups::store::GroupStore;
use crate::plot::span::Span;
use crate::plot::spec::style::{LegendKey, Mixed};
use crate::plot::spec::{Plot, Show};
use crate::position::{Outcome, Side};

const BLUE: Colour = Colour::hex(0x0072b2);
const ORANGE: Colour = Colour::hex(0xe69f00);
const VERMILION: Colour = Colour::hex(0xd55e00);
/// The least share of a ramp between the two ends of a group's range, so that a mix shows.
const VISIBLE_SHARE: f64 = 0.1;
/// The part of a range's area that its least number gets.
const INNER_SHARE: f64 = 0.3;

/// What a part of a tile stands for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Part {
    Key(LegendKey),
    Number(i64),
}

/// A part of a tile. Its weight, against those of the others, is its area.
#[derive(Clone, Copy)]
pub struct Layer {
    pub part: Part,
    pub colour: Colour,
    pub weight: f64,
}

/// From a tile's rim to its middle.
pub type Layers = SmallVec<[Layer; 4]>;

/// Colours for numbers.
#[derive(Clone)]
pub struct Ramp {
    pub span: Span,
    gradient: Gradient,
    /// Whether 0 has the middle colour.
    is_centred: bool,
}

impl Ramp {
    fn share(&self, number: i64) -> f64 {
        let Span { low, high } = self.span;
        if self.is_centred {
            let reach = low.unsigned_abs().max(high.unsigned_abs()).max(1);
            0.5 + number as f64 / reach as f64 / 2.0
        } else if low == high {
            0.5
        } else {
            number.clamp(low, high).abs_diff(low) as f64 / high.abs_diff(low) as f64
        }
    }

    pub fn colour(&self, number: i64) -> Colour {
        self.gradient.at(self.share(number))
    }

    /// For the ends of a range. Close ones are moved apart, away from the middle of the ramp.
    fn ends(&self, range: Span) -> [Colour; 2] {
        let mut shares = [range.low, range.high].map(|number| self.share(number));
        if range.low < range.high && shares[1] - shares[0] < VISIBLE_SHARE {
            let low = if shares[0] < 0.5 { shares[1] - VISIBLE_SHARE } else { shares[0] };
            let low = low.clamp(0.0, 1.0 - VISIBLE_SHARE);
            shares = [low, low + VISIBLE_SHARE];
        }
        shares.map(|share| self.gradient.at(share))
    }
}

pub struct Palette<'a> {
    plot: &'a Plot,
    pub endless: Outcome,
    /// Whether the winners are called P and N.
    pub is_impartial: bool,
    /// Of the numbers that any tile shows.
    pub span: Option<Span>,
    /// For each of a group's ranges, where any number needs it.
    pub ramps: [Option<Ramp>; 2],
    /// Between the tiles, and where there is none.
    pub blank: Colour,
}

impl<'a> Palette<'a> {
    pub fn new(plot: &'a Plot, game: &Game, store: &GroupStore) -> Self {
        let is_impartial =
            plot.selection.turn.is_some() && game.treats_players_alike() && !store.skipped_a_turn;
        let mut palette = Self {
            plot,
            endless: game.endless,
            is_impartial,
            span: None,
            ramps: [None, None],
            blank: Colour::PAPER,
        };
        let spans = palette.shown_spans(store);
        palette.span = Span::hull(spans[0], spans[1]);
        palette.ramps = Side::BOTH.map(|side| palette.ramp(side, spans[side as usize]?));
        palette
    }

    fn shown_spans(&self, store: &GroupStore) -> [Option<Span>; 2] {
        if self.plot.style.mixed == Mixed::Both {
            return store.total.ranges;
        }
        let groups = store.panels.keys().flat_map(|&panel| store.groups(panel));
        groups.fold([None; 2], |spans, (_, group)| {
            [0, 1].map(|at| Span::hull(spans[at], group.ranges[at].map(|it| self.shown(it))))
        })
    }

    /// A scale that the user chose serves both winners alike. Grundy value 0 is on no ramp.
    fn ramp(&self, winner: Side, own: Span) -> Option<Ramp> {
        let (mut span, gradient) = match self.plot.style.scale() {
            Some(chosen) => (self.span?, chosen.clone()),
            None => (own, self.gradient(winner)),
        };
        if matches!(self.plot.show, Show::Grundy) {
            span.low = span.low.max(1);
        }
        let is_centred = matches!(self.plot.show, Show::Score);
        (span.low <= span.high).then_some(Ramp { span, gradient, is_centred })
    }

    /// What `--mixed` leaves of a range.
    pub fn shown(&self, range: Span) -> Span {
        match self.plot.style.mixed {
            Mixed::Least => Span::at(range.low),
            Mixed::Greatest => Span::at(range.high),
            Mixed::Both => range,
        }
    }

    fn gradient(&self, winner: Side) -> Gradient {
        let dark = |side| self.colour(self.key_of(side)).mixed(Colour::BLACK, 0.5);
        let own = |side| self.colour(self.key_of(side));
        match self.plot.show {
            Show::Depth => Gradient::through([
                dark(winner),
                own(winner),
                own(winner).mixed(Colour::PAPER, 0.62),
            ]),
            Show::Score => {
                let middle = Colour::hex(0xececec);
                let [alice, bob] = Side::BOTH;
                Gradient::through([dark(bob), own(bob), middle, own(alice), dark(alice)])
            }
            _ => Gradient::part_of(colorous::YELLOW_GREEN_BLUE, 0.12, 1.0),
        }
    }

    /// What a side's wins are called.
    pub fn key_of(&self, winner: Side) -> LegendKey {
        let [by_player, by_turn] = self.names_of(winner);
        if self.is_impartial { by_turn } else { by_player }
    }

    /// By the player, and by the turn where that is fixed.
    fn names_of(&self, winner: Side) -> [LegendKey; 2] {
        let player = [LegendKey::Alice, LegendKey::Bob][winner as usize];
        let by_turn = |mover| if mover == winner { LegendKey::Next } else { LegendKey::Previous };
        [player, self.plot.selection.turn.map_or(player, by_turn)]
    }

    /// The keys under which a user may speak of the same thing.
    fn synonyms(&self, key: LegendKey) -> [LegendKey; 2] {
        let mut winners = Side::BOTH.into_iter().map(|side| self.names_of(side));
        winners.find(|names| names.contains(&key)).unwrap_or([key; 2])
    }

    /// The user's words for something, or else the `usual` ones; `None` if it gets no entry.
    pub fn words(&self, key: LegendKey, usual: &str) -> Option<String> {
        let words = self.plot.style.words(&self.synonyms(key)).unwrap_or(usual);
        (!words.is_empty()).then(|| words.to_owned())
    }

    pub fn colour(&self, key: LegendKey) -> Colour {
        let chosen = || self.plot.style.colour(&self.synonyms(key));
        if let Some(colour) = (!self.plot.style.paints.is_empty()).then(chosen).flatten() {
            return colour;
        }
        // The ink goes on the P-positions, and what else is dark or pale makes way.
        let inks_previous = self.is_impartial && matches!(self.plot.show, Show::Outcome);
        match key {
            LegendKey::Previous if inks_previous => Colour::hex(0x0b2a5b),
            LegendKey::Next if inks_previous => Colour::hex(0xdfe4ec),
            LegendKey::Draw if inks_previous => Colour::hex(0xd2b887),
            LegendKey::Wall if inks_previous => Colour::hex(0x707070),
            LegendKey::Alice | LegendKey::Previous => BLUE,
            LegendKey::Bob | LegendKey::Next => ORANGE,
            LegendKey::Draw => Colour::hex(0xdedede),
            LegendKey::Unknown => Colour::hex(0xcc79a7),
            LegendKey::Endless => self.endless.winner().map_or(Colour::FAINT, |side| {
                self.colour(self.key_of(side)).mixed(Colour::PAPER, 0.84)
            }),
            LegendKey::Curve if inks_previous => VERMILION,
            LegendKey::Curve => Colour::hex(0xc0106e),
            LegendKey::Zero => VERMILION,
            LegendKey::Wrong => Colour::hex(0x9e0142),
            LegendKey::Right => Colour::hex(0xc2e5dc),
            LegendKey::Unclaimed => Colour::hex(0xaaa4bc),
            LegendKey::Wall => Colour::BLACK,
            LegendKey::Blank => self.blank,
            LegendKey::Scale | LegendKey::Mixed => Colour::PAPER,
        }
    }

    /// For a number in one of a group's ranges.
    pub fn colour_of_number(&self, range: usize, number: i64) -> Colour {
        if number == 0 && matches!(self.plot.show, Show::Grundy) {
            return self.colour(LegendKey::Zero);
        }
        self.ramps[range].as_ref().map_or(Colour::PAPER, |ramp| ramp.colour(number))
    }

    /// `None` for a shared chip.
    pub fn of_owner(&self, owner: Option<Side>) -> Colour {
        owner.map_or(Colour::FAINT, |side| self.colour(self.key_of(side)))
    }

    pub fn layers(&self, group: &Group) -> Layers {
        let Group { outcomes, measured, wrong, doubted, .. } = *group;
        let draw = outcomes[Outcome::Draw as usize];
        let rest = group.positions() - measured - doubted;
        let mut wins = Side::BOTH.map(|side| (self.key_of(side), outcomes[side as usize]));
        wins.sort_by_key(|&(key, _)| key == LegendKey::Previous);
        let counts = match self.plot.show {
            Show::Outcome => {
                [(LegendKey::Unknown, group.unknown()), (LegendKey::Draw, draw), wins[0], wins[1]]
            }
            Show::Errors(_) => [
                (LegendKey::Unknown, doubted),
                (LegendKey::Unclaimed, rest),
                (LegendKey::Right, measured - wrong),
                (LegendKey::Wrong, wrong),
            ],
            _ => [
                (LegendKey::Unknown, doubted),
                (LegendKey::Draw, draw.min(rest)),
                (LegendKey::Endless, rest.saturating_sub(draw)),
                (LegendKey::Blank, 0),
            ],
        };
        let layer = |(key, count): (LegendKey, u64)| Layer {
            part: Part::Key(key),
            colour: self.colour(key),
            weight: count as f64,
        };
        let mut layers: Layers =
            counts.into_iter().filter(|&(_, count)| count > 0).map(layer).collect();
        self.add_numbers(group, &mut layers);
        layers
    }

    fn add_numbers(&self, group: &Group, layers: &mut Layers) {
        let has_both = group.ranges.iter().all(Option::is_some);
        for (index, range) in group.ranges.into_iter().enumerate() {
            let Some(range) = range.map(|range| self.shown(range)) else { continue };
            let wins = (group.outcomes[0] + group.outcomes[1]) as f64;
            let share = if has_both { group.outcomes[index] as f64 / wins } else { 1.0 };
            let inner = if range.low == range.high { 0.0 } else { INNER_SHARE };
            let ends = self.ramps[index].as_ref().map_or([Colour::PAPER; 2], |it| it.ends(range));
            for (number, colour, area) in
                [(range.high, ends[1], 1.0 - inner), (range.low, ends[0], inner)]
            {
                let is_zero = number == 0 && matches!(self.plot.show, Show::Grundy);
                let colour = if is_zero { self.colour(LegendKey::Zero) } else { colour };
                let weight = group.measured as f64 * share * area;
                if area > 0.0 {
                    layers.push(Layer { part: Part::Number(number), colour, weight });
                }
            }
        }
    }
}
