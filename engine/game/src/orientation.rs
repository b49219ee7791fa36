//! Turning moves between a position as it stands and the one image that stands for all its mirror images.

use crate::{Move, Position, Symmetry};

/// How a position lies to its canonical image, which is the one that a book holds.
#[derive(Clone, Debug)]
pub struct Orientation {
    key: u64,
    /// More than one if the position is its own mirror image.
    symmetries: Vec<Symmetry>,
    size: u8,
}

impl Orientation {
    /// The orientation of this position.
    pub fn of(position: &Position) -> Orientation {
        let key = position.canonical_hash();
        let symmetries = position.image_hashes().filter(|image| image.0 == key).map(|image| image.1).collect();
        Orientation { key, symmetries, size: position.rules().size() }
    }

    /// Its [`Position::canonical_hash`].
    pub fn key(&self) -> u64 {
        self.key
    }

    /// How many ways the position can be turned into itself.
    pub fn symmetry_count(&self) -> usize {
        self.symmetries.len()
    }

    /// The move of the canonical image that stands for this move and its mirror images.
    pub fn fold(&self, mv: Move) -> Move {
        self.symmetries.iter().map(|symmetry| symmetry.mv(mv, self.size)).min_by_key(|mv| mv.to_bits()).unwrap_or(mv)
    }

    /// The moves that a folded move stands for, in the order of squares. One off the board has none.
    pub fn unfold(&self, mv: Move) -> Vec<Move> {
        let (line, from, to) = mv.path();
        let is_on_board = [line.number(), from, to].iter().all(|place| (1..=self.size).contains(place));
        let symmetries = self.symmetries.iter().filter(|_| is_on_board);
        let mut moves: Vec<Move> = symmetries.map(|symmetry| symmetry.inverse().mv(mv, self.size)).collect();
        moves.sort_by_key(|mv| (mv.from(), mv.to()));
        moves.dedup();
        moves
    }
}
