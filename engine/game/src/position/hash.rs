//! Zobrist keys. Stored books hold these hashes, so the keys never change.

use super::Position;
use crate::line::CELLS;
use crate::{Kind, Line, Piece, Side, Square, Symmetry};

/// The SplitMix64 finaliser.
const fn mix(index: u64) -> u64 {
    let mut bits = index.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

pub(super) const TURN: u64 = mix(1 << 20);

static KEYS: [[u64; CELLS]; 3] = {
    let mut keys = [[0; CELLS]; 3];
    let mut index = 0;
    while index < 3 * CELLS {
        let (piece, cell) = (index / CELLS, index % CELLS);
        let square = Line::from_index(cell >> 5).square(cell as u8 & 31);
        keys[piece][cell] = mix((piece * CELLS + square.index()) as u64);
        index += 1;
    }
    keys
};

#[inline]
pub(super) fn piece(piece: Piece, line: Line, place: u8) -> u64 {
    KEYS[piece as usize][line.cell(place)]
}

/// What a special man adds to the key of an ordinary one.
#[inline]
pub(super) fn kind(kind: Kind, square: Square) -> u64 {
    mix((2 << 20) + (kind as usize * Square::COUNT + square.index()) as u64)
}

#[inline]
pub(super) fn berserker(square: Square) -> u64 {
    mix((3 << 20) + square.index() as u64)
}

pub(super) fn side(side: Side) -> u64 {
    if side == Side::Defenders { TURN } else { 0 }
}

impl Position {
    /// A hash that the position shares with its images under the variant's symmetries.
    pub fn canonical_hash(&self) -> u64 {
        self.image_hashes().map(|image| image.0).min().unwrap_or(self.hash)
    }

    /// The hash of its image under each of the variant's symmetries.
    pub(crate) fn image_hashes(&self) -> impl Iterator<Item = (u64, Symmetry)> {
        let symmetries = self.rules.symmetries();
        let mut hashes = [side(self.side); 8];
        self.pieces().for_each(|(square, kind)| {
            for (hash, symmetry) in hashes.iter_mut().zip(symmetries) {
                let image = symmetry.square(square, self.rules.size());
                *hash ^= piece(kind, Line::rank(image.rank()), image.file());
            }
        });
        for (hash, symmetry) in hashes.iter_mut().zip(symmetries).filter(|_| self.special.is_some()) {
            let image = |square| symmetry.square(square, self.rules.size());
            self.special_men().for_each(|(square, _, of_man)| *hash ^= kind(of_man, image(square)));
            *hash ^= self.berserker().map_or(0, |square| berserker(image(square)));
        }
        hashes.into_iter().zip(symmetries.iter().copied())
    }
}
