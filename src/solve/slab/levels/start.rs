//! Level 0: what is legal, what captures, and where the game is over.

use super::planes::{PlaneBlock, PlaneOffers, TurnPlanes, split};
use super::shared::{LevelWorker, Levels};
use crate::error::Result;
use crate::game::Meeting;
use crate::parallel::each;
use crate::position::{Outcome, Side, WORD, bit, set_bit};
use crate::simd::vectorised;
use crate::solve::slab::site::Site;

impl Levels<'_> {
    /// Tells by turn whether any position is won or lost at once.
    pub(super) fn start(&self, planes: &mut [TurnPlanes; 2]) -> Result<[bool; 2]> {
        let layout = self.context.layout;
        let slabs = self.slabs_per_block();
        let turns = u64::from(self.keeps_depths);
        for own in planes.iter_mut() {
            own.make_room(turns)?;
            each(self.parallel, own.blocks(layout, slabs, 0), |block| {
                self.mark_placed(block);
                Ok(())
            })?;
        }
        for turn in Side::BOTH.into_iter().filter(|_| !self.context.arena.is_plain()) {
            let (own, other) = split(planes, turn);
            let captures = PlaneOffers { plane: &other.good, length: layout.words() };
            each(self.parallel, own.blocks(layout, slabs, 0), |block| {
                self.deadline.check()?;
                self.with_worker(|worker| self.strike_illegal(worker, block, turn, &captures))
            })?;
        }
        // Where one side could take a royal chip, the other is in check.
        let [alice, bob] = planes;
        std::mem::swap(&mut alice.listed, &mut bob.listed);
        // Until both turns know where they are stuck, `safe` must go on meaning "a legal move". So
        // a finished position that is won is first marked as both open and good.
        let mut has_ends = [false; 2];
        for turn in Side::BOTH {
            let (own, other) = split(planes, turn);
            let legal = PlaneOffers { plane: &other.safe, length: layout.words() };
            let blocks = each(self.parallel, own.blocks(layout, slabs, turns), |block| {
                self.deadline.check()?;
                self.with_worker(|worker| self.mark_finished(worker, block, turn, &legal))
            })?;
            has_ends[turn as usize] = blocks.contains(&true);
        }
        for own in planes {
            for ((open, good), safe) in
                own.open.iter_mut().zip(own.good.iter_mut()).zip(own.safe.iter_mut())
            {
                let won = *open & *good;
                *open ^= won;
                *good ^= won;
                *safe ^= won;
            }
        }
        Ok(has_ends)
    }

    /// Opens the places where the chips may stand, and makes it good to land on an enemy. If that
    /// removes the enemy, no move reads such a place.
    fn mark_placed(&self, block: PlaneBlock) {
        let floor = self.context.floor.words();
        for (rank, slab) in block.slabs.enumerate() {
            let site = self.context.site(slab);
            let words = self.context.layout.plane_words(rank);
            let open = &mut block.open[words.clone()];
            let good = &mut block.good[words.clone()];
            let safe = &mut block.safe[words];
            match site.meeting {
                Meeting::Block => continue,
                Meeting::Capture => good.copy_from_slice(floor),
                Meeting::Stack => open.copy_from_slice(floor),
            }
            safe.copy_from_slice(floor);
            block.open_parts[rank] = if site.is_legal() { self.parts.all() } else { 0 };
            for (lane, meeting) in self.context.holes(&site).filter(|_| site.is_legal()) {
                set_bit(open, lane, false);
                set_bit(good, lane, meeting == Meeting::Capture);
                set_bit(safe, lane, meeting == Meeting::Capture);
            }
        }
    }

    /// Closes the places that `illegal` rules out, and those in which a royal chip could be taken.
    /// The second kind are left in `listed`.
    fn strike_illegal(
        &self,
        worker: &mut LevelWorker,
        block: PlaneBlock,
        turn: Side,
        captures: &PlaneOffers,
    ) -> Result<()> {
        let arena = self.context.arena;
        let is_prey = |chip| arena.chip(chip).is_royal && arena.chip(chip).owner != Some(turn);
        let has_prey = (0..arena.chips()).any(is_prey);
        for (rank, slab) in block.slabs.enumerate() {
            let words = self.context.layout.plane_words(rank);
            let open = &mut block.open[words.clone()];
            if open.iter().all(|&word| word == 0) {
                continue;
            }
            let at = (&self.context.legal_site(slab), turn);
            let attacks = &mut block.listed[words.clone()];
            if has_prey {
                gather(self, at, captures, worker);
                attacks.copy_from_slice(&worker.found);
            }
            let LevelWorker { illegal, found: struck, .. } = worker;
            struck.copy_from_slice(attacks);
            let is_open = |lane| bit(open, lane) && !bit(attacks, lane);
            illegal.for_each(&self.context, at, is_open, |lane, _| set_bit(struck, lane, true))?;
            for ((open, safe), struck) in open.iter_mut().zip(&mut block.safe[words]).zip(struck) {
                *safe ^= *open & *struck;
                *open &= !*struck;
            }
        }
        Ok(())
    }

    /// Tells whether any position is won or lost. `listed` comes with the checks, if it is kept.
    fn mark_finished(
        &self,
        worker: &mut LevelWorker,
        mut block: PlaneBlock,
        turn: Side,
        legal: &PlaneOffers,
    ) -> Result<bool> {
        let stuck = self.context.arena.game.stuck.outcome(turn);
        let mut finished = vec![[0; Outcome::ALL.len()]; self.kernel.length];
        let mut decided = 0;
        for (rank, slab) in block.slabs.enumerate() {
            let words = self.context.layout.plane_words(rank);
            let site = self.context.legal_site(slab);
            let open = &block.open[words.clone()];
            if open.iter().any(|&word| word != 0) {
                gather(self, (&site, turn), legal, worker);
                let note = |lane: usize, outcome: Outcome| {
                    finished[lane / WORD][outcome as usize] |= 1 << (lane % WORD);
                };
                worker.ends.for_each(&self.context, (&site, turn), |it| bit(open, it), note)?;
            }
            let first_sorted = self.context.first_sorted_lane(&site);
            for (word, at) in words.enumerate() {
                let mut by_outcome = std::mem::take(&mut finished[word]);
                let ended = by_outcome.iter().fold(0, |any, lanes| any | lanes);
                let mut unable = block.open[at] & !worker.found[word] & !ended;
                if let Some(listed) = block.listed.get_mut(at) {
                    by_outcome[turn.other() as usize] |= unable & *listed;
                    unable &= !*listed;
                    let unsorted = first_sorted.saturating_sub(word * WORD).min(WORD);
                    *listed = block.open[at] & u64::MAX.unbounded_shl(unsorted as u32);
                }
                by_outcome[stuck as usize] |= unable;
                let won = by_outcome[turn as usize];
                let lost = by_outcome[turn.other() as usize];
                block.open[at] &= !(lost | by_outcome[Outcome::Draw as usize]);
                block.good[at] |= won | lost;
                block.digits.iter_mut().for_each(|plane| plane[at] |= won | lost);
                decided |= won | lost;
            }
        }
        Ok(decided != 0)
    }
}

vectorised! {
    /// Finds the lanes that have a move to one of the `offers`.
    fn gather(levels: &Levels<'_>, at: (&Site, Side), offers: &PlaneOffers<'_>, worker: &mut LevelWorker) {
        let LevelWorker { scratch, found, .. } = worker;
        match found.len() {
            1 => levels.kernel.gather(at, 0..1, &PlaneOffers { length: 1, ..*offers }, scratch, &mut found[..1]),
            length => levels.kernel.gather(at, 0..length, offers, scratch, found),
        }
    }
}
