//! What it means to a move that other chips are in its way, or under it.

use crate::game::{Arena, Capturing, Meeting, Ray};
use crate::position::Side;
use crate::solve::slab::site::{Site, SlabContext};

/// The chips that one side's own can land on as enemies.
pub struct Prey {
    pub outer: Vec<usize>,
    /// Those of them that can be removed.
    pub removable: Vec<usize>,
    pub has_inner: bool,
}

impl Prey {
    pub fn of(context: SlabContext, side: Side) -> Prey {
        let is_enemy = |&chip: &usize| context.arena.chip(chip).owner == Some(side.other());
        let outer = context.layout.outer_chips().filter(is_enemy);
        Prey {
            outer: outer.clone().collect(),
            removable: outer.filter(|&chip| context.layout.is_removable(chip)).collect(),
            has_inner: is_enemy(&context.layout.inner),
        }
    }

    /// The slab `index` once those of the site's that stand on `lane` are taken. One that cannot
    /// be removed stays under its captor.
    #[inline(always)]
    pub fn taken(&self, context: &SlabContext, site: &Site, index: usize, lane: usize) -> usize {
        let taken = self.removable.iter().filter(|&&chip| site.lanes[chip] == lane);
        taken.fold(index, |index, &chip| context.layout.without(index, chip, lane))
    }
}

/// Whether landing on an enemy is for this ray more than reading the offer of that place.
pub fn minds_enemies(arena: &Arena, ray: &Ray) -> bool {
    let is_prey = |other| arena.are_enemies(ray.chip, other) && arena.is_removable(other);
    ray.capturing != Capturing::May || (0..arena.chips()).any(is_prey)
}

/// Whether it makes a difference that chips stop this slide. It makes none if it could win by
/// landing on any of them, as no move beyond is better.
pub fn is_blockable(arena: &Arena, ray: &Ray) -> bool {
    let wins_on = |other| {
        arena.meeting(ray.chip, other) == Meeting::Capture
            && ray.is_unbroken()
            && !minds_enemies(arena, ray)
    };
    ray.reach > 1 && !ray.jump && (0..arena.chips()).any(|it| it != ray.chip && !wins_on(it))
}
