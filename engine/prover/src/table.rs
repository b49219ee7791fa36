//! The wins that have been proved. None is ever dropped, so a proof can always be read back.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use tafl_engine::Move;

/// A position's hash is mixed already.
#[derive(Default)]
pub(crate) struct Unmixed(u64);

impl Hasher for Unmixed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, _: &[u8]) {
        unreachable!("the keys are u64");
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }
}

pub(crate) type ByHash<T> = HashMap<u64, T, BuildHasherDefault<Unmixed>>;

/// For each position, the plies of its win, and the first move if the winner has it.
#[derive(Default)]
pub(crate) struct Table(ByHash<(Move, u8)>);

impl Table {
    /// What an entry takes while the table doubles.
    const ENTRY_BYTES: usize = 60;

    pub fn get(&self, hash: u64) -> Option<(Move, u8)> {
        self.0.get(&hash).copied()
    }

    pub fn insert(&mut self, hash: u64, mv: Move, plies: u8) {
        let entry = self.0.entry(hash).or_insert((mv, plies));
        if plies < entry.1 {
            *entry = (mv, plies);
        }
    }

    pub fn bytes(&self) -> usize {
        self.0.len() * Table::ENTRY_BYTES
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
