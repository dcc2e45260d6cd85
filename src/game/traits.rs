//! What kind of game a file describes: scoring, a sum, impartial, or plain chips.

use super::{Action, Capturing, Chip, End, Game, Slide, Variable, Winner};
use crate::formula::{Formula, Var};
use crate::position::{MAX_CHIPS, Outcome, Side};

impl Game {
    fn slides(&self) -> impl Iterator<Item = &Slide> {
        self.chips.iter().flat_map(|chip| &chip.moves)
    }

    fn all_actions(&self) -> impl Iterator<Item = &Action> {
        self.slides().filter_map(|slide| slide.effect.as_ref()).chain(&self.actions)
    }

    pub fn is_scoring(&self) -> bool {
        self.ends.iter().any(|end| end.score.is_some())
            || self.all_actions().any(|action| action.score.is_some())
    }

    /// Whether a move may leave several parts.
    pub fn has_sums(&self) -> bool {
        self.actions.iter().any(|action| action.splits)
    }

    pub fn has_depth(&self) -> bool {
        !self.is_scoring() && !self.has_sums()
    }

    /// Whether a position is a few numbers, and a setting too, so that one bare line can hold both.
    pub fn is_all_numbers(&self) -> bool {
        self.variables.is_empty()
            && !self.has_like_chips()
            && self.params.iter().all(|param| !param.is_list())
    }

    /// A key of the file that `prove` cannot take, and so must not ignore.
    pub fn unprovable_key(&self) -> Option<&'static str> {
        let mut counts = self.variables.iter().flat_map(|variable| &variable.count);
        let keys = [
            ("no moves", self.is_table_only),
            (
                "split, unless its position is one variable from 0 up",
                self.has_sums() && !self.is_one_heap(),
            ),
            ("royal", self.has_royals()),
            ("enemies = \"remove\"", self.removes),
            ("count", self.has_like_chips()),
            ("a count in `h` or `w`", counts.any(|count| count.uses(Var::H) || count.uses(Var::W))),
        ];
        first_used(&keys)
    }

    /// Whether the positions are just the numbers from 0 up.
    fn is_one_heap(&self) -> bool {
        let [Variable { range: [Some(least), None], count: None, .. }] = &self.variables[..] else {
            return false;
        };
        least.as_constant() == Some(0)
            && !self.has_board()
            && self.illegal.is_none()
            && self.start.is_none()
    }

    /// The formulas that say which moves there are, and where play ends.
    pub fn rule_formulas(&self) -> impl Iterator<Item = &Formula> {
        let of_slides = self.slides().flat_map(|slide| {
            slide.by.iter().flatten().chain(&slide.reach).chain(&slide.only).chain(&slide.condition)
        });
        let of_ends = self.ends.iter().flat_map(|end| end.score.iter().chain([&end.when]));
        let of_actions = self.all_actions().flat_map(Action::formulas);
        of_slides.chain(of_actions).chain(of_ends).chain(&self.illegal).chain(&self.walls)
    }

    pub(super) fn find_general_key(&self) -> Option<&'static str> {
        let keys = [
            ("[state]", !self.variables.is_empty()),
            ("[[move]]", !self.actions.is_empty()),
            ("score", self.is_scoring()),
            ("illegal", self.illegal.is_some()),
            ("[start]", self.start.is_some()),
            ("royal", self.has_royals()),
            ("enemies = \"remove\"", self.removes),
            ("count", self.has_like_chips()),
            ("more than 8 chips", self.chips.len() > MAX_CHIPS),
            ("capture", self.slides().any(|slide| slide.capturing != Capturing::May)),
            ("if", self.slides().any(|slide| slide.condition.is_some())),
            ("set", self.slides().any(|slide| slide.effect.is_some())),
        ];
        first_used(&keys)
    }

    /// Whether a position is just the chips, and where they stand is all that limits a move.
    pub fn has_only_chip_rules(&self) -> bool {
        let is_simple = |slide: &Slide| {
            slide.condition.is_none()
                && slide.effect.is_none()
                && (slide.capturing == Capturing::May || !self.together.contains(&true))
        };
        self.variables.is_empty()
            && self.actions.is_empty()
            && self.start.is_none()
            && !self.is_scoring()
            && self.slides().all(is_simple)
    }

    /// Why the file rules out Grundy values, if it does. Cycles show only in a solve.
    pub fn why_not_impartial(&self) -> Option<String> {
        let is_unfair = |end: &&End| end.winner != Winner::Previous || sees_turn(&end.when);
        if let Some(why) = self.why_moves_differ() {
            Some(why)
        } else if self.stuck != Winner::Previous {
            Some("the last mover must win, which needs stuck = \"lose\"".to_owned())
        } else {
            let End { when, .. } = self.ends.iter().find(is_unfair)?;
            Some(format!(
                "the last mover must win, so the end `{when}` needs winner = \"previous\" and no `turn`"
            ))
        }
    }

    /// Whether each position is won, lost or drawn for whoever is to move, as in misère play too.
    pub fn treats_players_alike(&self) -> bool {
        let favours = |winner| matches!(winner, Winner::Fixed(Outcome::Alice | Outcome::Bob));
        self.why_moves_differ().is_none()
            && self.endless == Outcome::Draw
            && !self.ends.iter().any(|end| favours(end.winner) || sees_turn(&end.when))
    }

    fn why_moves_differ(&self) -> Option<String> {
        let is_partisan = |chip: &&Chip| {
            let [alices, bobs] = Side::BOTH.map(|side| single_slides(chip, side));
            alices.iter().any(|one| !bobs.contains(one))
                || bobs.iter().any(|one| !alices.contains(one))
        };
        let conditions = self.slides().filter_map(|slide| slide.condition.as_ref());
        let of_actions = self.all_actions().flat_map(Action::formulas);
        let mut formulas = conditions.chain(of_actions).chain(&self.illegal);
        if self.is_scoring() {
            Some("it is a scoring game".to_owned())
        } else if let Some(chip) = self.chips.iter().find(|chip| chip.owner.is_some()) {
            Some(format!("chip {} belongs to one player, and all chips must be shared", chip.name))
        } else if let Some(Chip { name, .. }) = self.chips.iter().find(is_partisan) {
            Some(format!("the players move chip {name} differently, and must have the same moves"))
        } else if let Some(action) = self.actions.iter().find(|action| action.player.is_some()) {
            Some(format!("`{}` has a `player`, and both must have the same moves", action.name))
        } else {
            let formula = formulas.find(|formula| sees_turn(formula))?;
            Some(format!("`{formula}` depends on `turn`, and both must have the same moves"))
        }
    }
}

impl Action {
    fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let of_assignments = self.parts.iter().flatten().flat_map(|one| {
            let lists = one.clauses.iter().map(|clause| &clause.list);
            lists.chain(&one.index).chain(&one.condition).chain([&one.value])
        });
        let lists = self.clauses.iter().map(|clause| &clause.list);
        lists.chain(&self.condition).chain(&self.score).chain(of_assignments)
    }
}

fn first_used(keys: &[(&'static str, bool)]) -> Option<&'static str> {
    keys.iter().find(|&&(_, is_used)| is_used).map(|&(key, _)| key)
}

/// A start has Alice to move.
fn sees_turn(formula: &Formula) -> bool {
    formula.uses(Var::Turn) || formula.uses(Var::Start)
}

/// A side's moves of a chip, with one direction in each and no player.
fn single_slides(chip: &Chip, side: Side) -> Vec<Slide> {
    let own = chip.moves.iter().filter(|slide| slide.is_for(side));
    own.flat_map(|slide| {
        slide.by.iter().map(|by| Slide { by: vec![by.clone()], player: None, ..slide.clone() })
    })
    .collect()
}
