//! Positions by a key of fixed size, in maps whose growth is counted.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::error::Result;
use crate::game::Arena;
use crate::position::{Layout, Position};
use crate::table::read::allowance::Allowance;

const LEAST_BUCKETS: usize = 4;

/// The place of plain chips. For any other position it is a digest, which is as good as unique.
pub type PositionKey = u128;

#[inline]
pub fn key(arena: &Arena, position: &Position) -> PositionKey {
    if arena.is_plain() {
        return Layout::wide_place(&arena.grid, position);
    }
    let mut hasher = DefaultHasher::new();
    position.hash(&mut hasher);
    let high = hasher.finish();
    hasher.write_u8(0);
    PositionKey::from(high) << u64::BITS | PositionKey::from(hasher.finish())
}

/// A key that needs no alignment, which would double the size of an entry.
type KeyBytes = [u8; size_of::<PositionKey>()];

pub struct KeyMap<V> {
    map: HashMap<KeyBytes, V>,
    charged: usize,
}

impl<V> Default for KeyMap<V> {
    fn default() -> Self {
        Self { map: HashMap::new(), charged: 0 }
    }
}

impl<V: Copy> KeyMap<V> {
    pub fn len(&self) -> usize {
        self.map.len()
    }

    pub fn get(&self, key: PositionKey) -> Option<V> {
        self.map.get(&key.to_ne_bytes()).copied()
    }

    pub fn entries(&self) -> impl Iterator<Item = (PositionKey, V)> {
        self.map.iter().map(|(&key, &value)| (PositionKey::from_ne_bytes(key), value))
    }

    /// Tells whether the key is new.
    pub fn insert(
        &mut self,
        key: PositionKey,
        value: V,
        allowance: &mut Allowance,
    ) -> Result<bool> {
        if self.map.len() == self.map.capacity() {
            self.grow(allowance)?;
        }
        Ok(self.map.insert(key.to_ne_bytes(), value).is_none())
    }

    /// A full map moves into one of twice its size, and for that while there are both.
    #[cold]
    fn grow(&mut self, allowance: &mut Allowance) -> Result<()> {
        let buckets = (2 * self.map.capacity()).next_power_of_two().max(LEAST_BUCKETS);
        // Each has a byte of its own beside its entry.
        let wanted = buckets * (size_of::<(KeyBytes, V)>() + 1);
        allowance.charge(wanted)?;
        self.map.try_reserve(1).map_err(|_| Allowance::refused())?;
        allowance.refund(std::mem::replace(&mut self.charged, wanted));
        Ok(())
    }

    pub fn charged(&self) -> usize {
        self.charged
    }
}
