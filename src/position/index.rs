//! Numbers for the positions of any game, in the order in which they are met.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rayon::slice::ParallelSliceMut;
use rustc_hash::FxBuildHasher;

use super::{Packing, Position, Side};
use crate::budget::Budget;
use crate::error::{Result, bail};

/// A position's number.
pub type Id = u32;

/// A direct table replaces the hash table once at least one key in so many is in use.
const SPARSEST_DIRECT: u128 = 32;

pub struct Index {
    packing: Packing,
    keys: Vec<u64>,
    lookup: Lookup,
}

enum Lookup {
    Hashed(HashTable<Id>),
    /// By key: one more than its id, or 0.
    Direct(Vec<Id>),
}

#[inline]
fn hash(key: &[u64]) -> u64 {
    FxBuildHasher.hash_one(key)
}

impl Index {
    /// For positions whose integers lie within these bounds, both included.
    pub fn new(bounds: impl DoubleEndedIterator<Item = (i64, i64)>) -> Self {
        let lookup = Lookup::Hashed(HashTable::new());
        Self { packing: Packing::new(bounds), keys: Vec::new(), lookup }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.keys.len() / self.packing.words
    }

    #[inline]
    fn key(&self, id: Id) -> &[u64] {
        &self.keys[id as usize * self.packing.words..][..self.packing.words]
    }

    #[inline]
    pub fn turn(&self, id: Id) -> Side {
        self.packing.turn(self.key(id))
    }

    /// Writes over a position of the right length.
    #[inline]
    pub fn unpack(&self, id: Id, position: &mut Position) {
        self.packing.unpack(self.key(id), position);
    }

    pub fn position(&self, id: Id) -> Position {
        let mut position = Position::new(Side::Alice, vec![0; self.packing.width()]);
        self.unpack(id, &mut position);
        position
    }

    pub fn find(&self, position: &Position) -> Option<Id> {
        self.find_key(&self.packing.pack(position)?)
    }

    #[inline]
    fn find_key(&self, key: &[u64]) -> Option<Id> {
        match &self.lookup {
            Lookup::Direct(ids) => ids[key[0] as usize].checked_sub(1),
            Lookup::Hashed(ids) => ids.find(hash(key), |&id| self.key(id).iter().eq(key)).copied(),
        }
    }

    /// The position's id, which is new if the position is.
    #[inline]
    pub fn insert(&mut self, position: &Position, budget: &mut Budget) -> Result<Id> {
        let key = self.packing.pack(position).expect("a legal position is within its ranges");
        self.find_key(&key).map_or_else(|| self.add(&key, budget), Ok)
    }

    fn add(&mut self, key: &[u64], budget: &mut Budget) -> Result<Id> {
        let Some(id) = Id::try_from(self.len()).ok().filter(|&id| id < Id::MAX) else {
            bail!("play reaches more than the limit of {} positions; use smaller numbers", Id::MAX);
        };
        if matches!(&self.lookup, Lookup::Hashed(ids) if ids.len() == ids.capacity()) {
            self.grow(budget)?;
        }
        budget.reserve(&mut self.keys, self.packing.words)?;
        self.keys.extend_from_slice(key);
        self.enter(id);
        Ok(id)
    }

    /// The lookup must have room.
    #[inline]
    fn enter(&mut self, id: Id) {
        let key = &self.keys[id as usize * self.packing.words..][..self.packing.words];
        match &mut self.lookup {
            Lookup::Direct(ids) => ids[key[0] as usize] = id + 1,
            Lookup::Hashed(ids) => {
                ids.insert_unique(hash(key), id, |_| unreachable!("room was made first"));
            }
        }
    }

    /// Builds a larger lookup from the keys, so that the old one need not be kept meanwhile.
    #[cold]
    fn grow(&mut self, budget: &mut Budget) -> Result<()> {
        if let Lookup::Hashed(ids) = &mut self.lookup {
            budget.refund(std::mem::take(ids).allocation_size());
        }
        let wanted = (2 * self.len()).max(64);
        let possible_keys =
            if self.packing.words == 1 { 1 << self.packing.bits } else { u128::MAX };
        let is_dense = possible_keys <= SPARSEST_DIRECT * wanted as u128
            && possible_keys * size_of::<Id>() as u128 <= budget.left() / 4;
        self.lookup = if is_dense {
            Lookup::Direct(budget.filled(possible_keys as usize, 0)?)
        } else {
            let mut ids = HashTable::new();
            ids.try_reserve(wanted, |_| 0).map_err(|_| Budget::exhausted())?;
            budget.charge(ids.allocation_size())?;
            Lookup::Hashed(ids)
        };
        (0..self.len() as Id).for_each(|id| self.enter(id));
        Ok(())
    }

    /// Puts ids in table order, on all threads if `parallel`.
    pub fn sort(&self, ids: &mut [Id], parallel: bool, budget: &mut Budget) -> Result<()> {
        // With each key's first word at hand, comparisons seldom wait for memory.
        let mut pairs: Vec<(u64, Id)> = Vec::new();
        budget.reserve(&mut pairs, ids.len())?;
        pairs.extend(ids.iter().map(|&id| (self.key(id)[0], id)));
        let order = |a: &(u64, Id), b: &(u64, Id)| {
            a.0.cmp(&b.0).then_with(|| self.key(a.1).cmp(self.key(b.1)))
        };
        if parallel {
            pairs.par_sort_unstable_by(order);
        } else {
            pairs.sort_unstable_by(order);
        }
        ids.iter_mut().zip(&pairs).for_each(|(id, pair)| *id = pair.1);
        budget.release(pairs);
        Ok(())
    }
}
