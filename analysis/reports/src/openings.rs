//! Openings, with mirror images, rotations and transpositions folded together.

use std::collections::HashMap;

use tafl_analysis::Tally;
use tafl_engine::{Move, Position, Side};
use tafl_records::GameRecord;

pub(crate) const MAX_DEPTH: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Opening {
    /// Of all the ways that games reached it, and their images, the first in the order of squares.
    pub moves: [Move; MAX_DEPTH],
    pub random_plies: u8,
    pub tally: Tally,
}

/// For each depth from 1, the openings by position and by how many of their plies were random.
#[derive(Default)]
pub(crate) struct OpeningTree(pub Vec<HashMap<u64, Opening>>);

pub(crate) fn order(moves: &[Move]) -> impl Iterator<Item = impl Ord> {
    moves.iter().map(|mv| (mv.from(), mv.to()))
}

impl OpeningTree {
    pub fn add(&mut self, start: &Position, game: &GameRecord, earlier_copies: u32, depth: usize) {
        self.0.resize_with(depth, HashMap::new);
        let (rules, mut position) = (start.rules(), start.clone());
        let mut images = [[Move::NONE; MAX_DEPTH]; 8];
        let mut random_plies = 0;
        for (ply, (made, openings)) in game.played.iter().zip(&mut self.0).enumerate() {
            let player = if position.side_to_move() == Side::Attackers { &game.attackers } else { &game.defenders };
            random_plies += u8::from(ply < game.opening_plies || player == "random");
            position.make(made.mv());
            let mut first = 0;
            for (index, symmetry) in rules.symmetries().iter().enumerate() {
                images[index][ply] = symmetry.mv(made.mv(), rules.size());
                if order(&images[index]).lt(order(&images[first])) {
                    first = index;
                }
            }
            let key = position.canonical_hash().wrapping_add(random_plies.into());
            let opening =
                openings.entry(key).or_insert(Opening { moves: images[first], random_plies, tally: Tally::default() });
            if order(&images[first]).lt(order(&opening.moves)) {
                opening.moves = images[first];
            }
            opening.tally.add(game.winner, earlier_copies);
        }
    }
}
