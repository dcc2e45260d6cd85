//! From a batch of keys to the keys that their moves lead to.

use super::plan::{KeyWires, PlyPlan};
use super::table::{KeyedOffer, spread};
use crate::formula::circuit::Machine;
use crate::game::MAX_LANES;
use crate::position::{Packing, Side};
use crate::simd::vectorised;
use crate::solve::vector::kernel::Runner;
use crate::solve::vector::offer::{Offer, status};

/// One thread's room for the moves of a batch of entries.
pub struct Expander<'a> {
    packing: &'a Packing,
    pub runners: Vec<Runner<'a, KeyWires>>,
    pub columns: Vec<Vec<i64>>,
    pub keys: KeyReader,
}

pub struct KeyReader {
    piece: Vec<i64>,
    keys: Vec<u64>,
}

impl<'a> Expander<'a> {
    pub fn new(plan: &'a PlyPlan) -> Self {
        Self {
            packing: &plan.packing,
            runners: plan.kernels.iter().map(Runner::new).collect(),
            columns: Vec::new(),
            keys: KeyReader { piece: vec![0; MAX_LANES], keys: Vec::new() },
        }
    }

    /// Gives the place of the runner that it used.
    pub fn run<C: Offer>(&mut self, turn: Side, entries: &[KeyedOffer<C>]) -> usize {
        self.keys.keys.clear();
        self.keys.keys.extend(entries.iter().map(|entry| entry.key));
        spread(self.packing, &self.keys.keys, &mut self.columns);
        let side = turn as usize % self.runners.len();
        self.runners[side].run(&self.columns);
        side
    }
}

impl KeyReader {
    /// The keys that a move leads to, in the lanes where it is made.
    pub fn read<C: Offer>(
        &mut self,
        machine: &Machine,
        wires: &KeyWires,
        turn_bit: u64,
        statuses: &[C],
    ) -> &[u64] {
        self.keys.clear();
        self.keys.resize(statuses.len(), turn_bit);
        for &(wire, shift) in &wires.0 {
            machine.read(wire, &mut self.piece[..statuses.len()]);
            add_piece(&mut self.keys, &self.piece, shift);
        }
        let mut made = 0;
        for (lane, &status) in statuses.iter().enumerate() {
            self.keys[made] = self.keys[lane];
            made += usize::from(status == C::cut(status::MADE));
        }
        &self.keys[..made]
    }
}

vectorised! {
    fn add_piece(keys: &mut [u64], piece: &[i64], shift: u32) {
        keys.iter_mut().zip(piece).for_each(|(key, &piece)| *key |= (piece as u64) << shift);
    }
}
