//! Which settings of a sweep share a panel, since an axis runs over them.

use std::collections::HashMap;

use crate::formula::Var;
use crate::game::{Game, Setting};
use crate::plot::spec::grouping::Grouping;

/// What a size or a parameter does in a plot.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    /// It has one value.
    Fixed,
    /// An axis uses it, or it follows from what the axes use.
    Joined,
    /// It tells panels apart.
    Apart,
}

pub struct Joins {
    /// By setting: the first setting of its panel.
    pub hosts: Vec<usize>,
    uses: HashMap<Var, Use>,
}

/// What tells a game's settings apart.
pub fn setting_vars(game: &Game) -> impl Iterator<Item = Var> + use<> {
    [Var::H, Var::W].into_iter().chain((0..game.params.len()).map(Var::Param))
}

/// The settings in the order of a sweep, each with its place among `settings`.
pub fn in_order(settings: &[Setting]) -> Vec<(usize, &Setting)> {
    let mut settings = Vec::from_iter(settings.iter().enumerate());
    settings.sort_by_key(|(_, setting)| (setting.size, &setting.params));
    settings
}

impl Joins {
    pub fn new(grouping: &Grouping, game: &Game, settings: &[Setting]) -> Joins {
        let values = |setting: &Setting, vars: &[Var]| {
            Vec::from_iter(vars.iter().map(|&it| setting.value_of(it)))
        };
        let follows = |var, from: &[Var]| {
            let mut seen = HashMap::new();
            settings.iter().all(|setting| {
                *seen.entry(values(setting, from)).or_insert(setting.value_of(var))
                    == setting.value_of(var)
            })
        };
        let on_axes = Vec::from_iter(setting_vars(game).filter(|&var| grouping.uses(var)));
        let use_of = |var| {
            if follows(var, &[]) {
                Use::Fixed
            } else if follows(var, &on_axes) {
                Use::Joined
            } else {
                Use::Apart
            }
        };
        let uses: HashMap<Var, Use> = setting_vars(game).map(|var| (var, use_of(var))).collect();
        let apart = Vec::from_iter(setting_vars(game).filter(|var| uses[var] == Use::Apart));
        let mut hosts = vec![0; settings.len()];
        let mut firsts = HashMap::new();
        for (index, setting) in in_order(settings) {
            hosts[index] = *firsts.entry(values(setting, &apart)).or_insert(index);
        }
        Joins { hosts, uses }
    }

    pub fn use_of(&self, var: Var) -> Use {
        self.uses[&var]
    }

    pub fn joins_any(&self) -> bool {
        self.uses.values().any(|&it| it == Use::Joined)
    }
}
