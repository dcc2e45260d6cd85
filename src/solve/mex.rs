//! The minimum excludant: the least natural number that is not in a set.

/// A set of the Grundy values that one position's moves lead to. A number is in it if it has the
/// present stamp, so inserting is one store, and so is clearing.
pub struct Mex {
    stamps: Vec<u32>,
    stamp: u32,
}

impl Default for Mex {
    fn default() -> Self {
        Self { stamps: Vec::new(), stamp: 1 }
    }
}

impl Mex {
    #[inline]
    pub fn clear(&mut self) {
        if self.stamp == u32::MAX {
            *self = Self::default();
        }
        self.stamp += 1;
    }

    /// Makes room for any exclusive or of values that are at most `greatest`.
    #[inline]
    pub fn make_room(&mut self, greatest: usize) {
        if self.stamps.len() <= greatest {
            self.stamps.resize((greatest + 1).next_power_of_two(), 0);
        }
    }

    #[inline]
    pub fn insert(&mut self, value: usize) {
        self.make_room(value);
        self.stamps[value] = self.stamp;
    }

    /// There must be room for them.
    #[inline(always)]
    pub fn insert_all(&mut self, values: impl Iterator<Item = usize>) {
        let stamps = &mut self.stamps[..];
        let stamp = self.stamp;
        for value in values {
            stamps[value] = stamp;
        }
    }

    /// The least number from `first` on that is not in the set.
    #[inline]
    pub fn least_from(&self, first: usize) -> usize {
        first + self.stamps.iter().skip(first).take_while(|&&it| it == self.stamp).count()
    }
}
