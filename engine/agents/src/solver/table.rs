//! What the solver has settled. A slot holds its whole position, so no collision can pass for a proof.

use tafl_engine::{Line, Move, Position, Side};

/// What is known of a position, for one question.
#[derive(Clone, Copy)]
pub(super) struct Known {
    /// The side wins within this many plies.
    pub won_in: Option<u8>,
    /// It cannot win within this many.
    pub held_for: u8,
    /// The move that last decided it.
    pub hint: Move,
}

pub(super) struct Table {
    /// Each slot is what is known, then the question with the king and the turn, then the ranks and the special men.
    words: Vec<u32>,
    slot_length: usize,
}

fn key(position: &Position, question: u8) -> impl Iterator<Item = u32> {
    let king = position.king().map_or(0, |king| king.index() as u32);
    let ranks = (1..=position.rules().size()).map(Line::rank);
    let pieces =
        ranks.flat_map(|rank| [Side::Attackers, Side::Defenders].map(|side| position.on_line(side, rank).bits()));
    let berserker = position.berserker().map_or(0, |square| square.index() as u32);
    let special = position.special_men().map(|(square, _, kind)| (square.index() as u32) << 8 | kind as u32);
    let first = king << 16 | berserker << 4 | u32::from(question) << 1 | position.side_to_move() as u32;
    std::iter::once(first).chain(pieces).chain(special).chain(std::iter::repeat(0))
}

impl Table {
    /// For the positions that can follow `root`, none of which has more special men.
    pub fn new(root: &Position, megabytes: usize) -> Table {
        let slot_length = 2 + 2 * usize::from(root.rules().size()) + root.special_men().count();
        Table { words: vec![0; ((megabytes << 18) / slot_length).max(1) * slot_length], slot_length }
    }

    fn slot(&mut self, position: &Position, question: u8) -> &mut [u32] {
        let slots = (self.words.len() / self.slot_length) as u64;
        let index = (position.hash().wrapping_add(question.into()) % slots) as usize;
        &mut self.words[index * self.slot_length..][..self.slot_length]
    }

    pub fn get(&mut self, position: &Position, question: u8) -> Known {
        let slot = self.slot(position, question);
        let word =
            if slot[1..].iter().zip(key(position, question)).all(|(&word, key)| word == key) { slot[0] } else { 0 };
        let [won_in, held_for, ..] = word.to_be_bytes();
        Known { won_in: (won_in > 0).then_some(won_in), held_for, hint: Move::from_bits(word as u16) }
    }

    pub fn set(&mut self, position: &Position, question: u8, known: Known) {
        let slot = self.slot(position, question);
        slot[0] =
            u32::from_be_bytes([known.won_in.unwrap_or(0), known.held_for, 0, 0]) | u32::from(known.hint.to_bits());
        slot[1..].iter_mut().zip(key(position, question)).for_each(|(word, key)| *word = key);
    }
}
