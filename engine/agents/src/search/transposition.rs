//! The transposition table, which threads share without locks.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tafl_engine::Move;

use crate::score::DECISIVE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub mv: Move,
    pub score: i32,
    pub depth: i32,
    pub bound: Bound,
}

impl Entry {
    /// Whether its score answers a search of this window.
    #[inline(always)]
    pub fn gives_cutoff(&self, alpha: i32, beta: i32) -> bool {
        match self.bound {
            Bound::Upper => self.score <= alpha,
            Bound::Lower => self.score >= beta,
            Bound::Exact => true,
        }
    }
}

/// A slot is one word, so it is never torn. From the top: 20 bits of the hash, 4 of age, 2 of
/// bound, 6 of depth, 16 of score, 16 of move.
pub(crate) struct TranspositionTable {
    slots: Box<[AtomicU64]>,
    age: u64,
}

const SCORE_SHIFT: u32 = 16;
const DEPTH_SHIFT: u32 = 32;
const BOUND_SHIFT: u32 = 38;
const AGE_SHIFT: u32 = 40;
const CHECK_SHIFT: u32 = 44;
const DEEPEST: u64 = 63;
const AGES: u64 = 16;

#[inline(always)]
fn depth_of(word: u64) -> i32 {
    (word >> DEPTH_SHIFT & DEEPEST) as i32
}

/// Wins are stored as seen from their own node, not from the root.
#[inline(always)]
fn shift_wins(score: i32, plies: i32) -> i32 {
    if score.abs() >= DECISIVE { score + plies * score.signum() } else { score }
}

impl TranspositionTable {
    pub fn new(slots: usize) -> TranspositionTable {
        TranspositionTable { slots: (0..slots.next_power_of_two()).map(|_| AtomicU64::new(0)).collect(), age: 0 }
    }

    /// The size of the largest table that fits.
    pub fn slots_within(megabytes: usize) -> u64 {
        (1 << (20 + megabytes.ilog2())) / size_of::<AtomicU64>() as u64
    }

    /// Whether the system would grant a table of this size. A refusal in a search would abort the program.
    pub fn is_affordable(megabytes: usize) -> bool {
        let mut slots = Vec::<u64>::new();
        let granted = slots.try_reserve_exact(TranspositionTable::slots_within(megabytes) as usize);
        std::hint::black_box(&mut slots);
        granted.is_ok()
    }

    pub fn start_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    #[inline(always)]
    fn slot(&self, hash: u64) -> &AtomicU64 {
        &self.slots[hash as usize & (self.slots.len() - 1)]
    }

    #[inline(always)]
    pub(super) fn probe(&self, hash: u64, ply: usize) -> Option<Entry> {
        let word = self.slot(hash).load(Relaxed);
        let bound = match word >> BOUND_SHIFT & 3 {
            _ if (word ^ hash) >> CHECK_SHIFT != 0 => return None,
            0 => return None,
            1 => Bound::Upper,
            2 => Bound::Lower,
            _ => Bound::Exact,
        };
        let score = shift_wins(i32::from((word >> SCORE_SHIFT) as i16), -(ply as i32));
        Some(Entry { mv: Move::from_bits(word as u16), score, depth: depth_of(word), bound })
    }

    #[inline(always)]
    pub(super) fn store(&self, hash: u64, ply: usize, entry: Entry) {
        let slot = self.slot(hash);
        let old = slot.load(Relaxed);
        let is_fresh_and_deeper = (old >> AGE_SHIFT) % AGES == self.age && depth_of(old) > entry.depth + 2;
        if is_fresh_and_deeper && entry.bound != Bound::Exact {
            return;
        }
        let keeps_move = entry.mv == Move::NONE && (old ^ hash) >> CHECK_SHIFT == 0;
        let mv = if keeps_move { old as u16 } else { entry.mv.to_bits() };
        let score = shift_wins(entry.score, ply as i32) as u16;
        let header = hash >> CHECK_SHIFT << CHECK_SHIFT | self.age << AGE_SHIFT | (entry.bound as u64) << BOUND_SHIFT;
        let depth = entry.depth.clamp(0, DEEPEST as i32) as u64;
        slot.store(header | depth << DEPTH_SHIFT | u64::from(score) << SCORE_SHIFT | u64::from(mv), Relaxed);
    }
}
