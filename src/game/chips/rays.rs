//! A chip's moves on one board, as vectors.

use std::sync::Arc;

use super::ray::{Ray, RaySource};
use crate::error::Result;
use crate::formula::{Formula, Var};
use crate::game::{Arena, Slide};
use crate::position::{Bits, Cell, Side, Vector};

impl Arena {
    pub(in crate::game) fn find_rays(&self, side: Side) -> Result<Vec<Ray>> {
        let mut rays = Vec::new();
        for chip in 0..self.chips() {
            let slides = self.chip(chip).moves.iter().enumerate();
            for (index, slide) in slides.filter(|(_, slide)| slide.is_for(side)) {
                for vector in &slide.by {
                    let ray = self.ray(chip, index, slide, vector)?;
                    if ray.reach >= 1 && !rays.contains(&ray) {
                        rays.push(ray);
                    }
                }
            }
        }
        Ok(rays)
    }

    fn ray(
        &self,
        chip: usize,
        index: usize,
        slide: &Slide,
        [dx, dy]: &[Formula; 2],
    ) -> Result<Ray> {
        let by = Vector { dx: self.constant(dx)?, dy: self.constant(dy)? };
        let has_formulas = slide.condition.is_some() || slide.effect.is_some();
        let mut ray = Ray {
            chip,
            by,
            reach: 1,
            jump: slide.jump,
            capturing: slide.capturing,
            source: has_formulas.then_some(RaySource { slide: index, by }),
            only: None,
            playable: None,
        };
        if by != Vector::ZERO {
            let reach = slide.reach.as_ref().map_or(Ok(i64::MAX), |it| self.constant(it))?;
            ray.by = self.grid.shortest(by);
            ray.reach = reach.min(self.grid.longest_slide(by));
            ray.only = slide.only.clone().map(Arc::new);
        }
        Ok(ray)
    }

    /// Sorted by chip.
    pub fn rays(&self, side: Side) -> &[Ray] {
        &self.rays[side as usize]
    }

    /// The same arena with only the moves of at most `steps` steps, which is at least 1.
    pub fn with_reach_at_most(&self, steps: i64) -> Arena {
        let mut arena = self.clone();
        arena.rays.iter_mut().flatten().for_each(|ray| ray.reach = ray.reach.min(steps));
        arena
    }

    /// The same arena with `walls` and `only` tabulated. The board must be small enough to index.
    pub fn surveyed(&self) -> Result<Arena> {
        let mut arena = self.clone();
        if self.floor.is_some() {
            return Ok(arena);
        }
        arena.floor = Some(self.survey_floor()?.into());
        for ray in arena.rays.iter_mut().flatten().filter(|ray| !ray.is_unbroken()) {
            let mut playable = Bits::empty(ray.reach as usize + 1);
            for n in 1..=ray.reach {
                playable.set(n as usize, self.is_playable(ray, n)?);
            }
            let listed = playable.iter().map(|n| n as u32).collect();
            ray.playable = Some((playable, listed).into());
        }
        Ok(arena)
    }

    /// The same, unless the board is so large that play may never reach most of it.
    pub fn surveyed_if_small(&self) -> Result<Arena> {
        const MOST_CELLS: u128 = 1 << 22;
        if self.grid.size.area() <= MOST_CELLS { self.surveyed() } else { Ok(self.clone()) }
    }

    /// Whether `only` allows `n` times the ray's vector.
    #[inline]
    pub fn is_playable(&self, ray: &Ray, n: i64) -> Result<bool> {
        let Some(only) = &ray.only else { return Ok(true) };
        if let Some(playable) = &ray.playable {
            return Ok(playable.0.contains(n as usize));
        }
        let value = only.eval_with(&self.lists, |var| match var {
            Var::Argument(_) => n,
            _ => self.setting.value_of(var),
        });
        Ok(value.map_err(|fault| {
            fault.explain(only, format_args!("n = {n} on board {}", self.describe()))
        })? != 0)
    }

    /// Where a ray with an `only` can end, if no wall and no chip can be in its way. The multiples
    /// may be far fewer than the cells that it crosses.
    pub fn landings(&self, ray: &Ray, from: Cell) -> Option<impl Iterator<Item = Cell>> {
        let is_clear = !self.may_have_walls() && (ray.jump || self.chips() == 1);
        let (_, multiples) = ray.playable.as_deref().filter(|_| is_clear)?;
        Some(multiples.iter().map_while(move |&n| self.grid.step(from, ray.by.times(n.into()))))
    }
}
