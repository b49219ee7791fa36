//! The inputs for what the king sees along his rank and file.

use tafl_engine::{Line, Places, Position, Side, Square, Symmetry};

use super::carry::Resizing;
use super::inputs::turn_line;

/// Down his rank, up it, down his file, up it.
const DIRECTIONS: usize = 4;
/// A sight ends at the edge, an attacker or a defender.
const KINDS: usize = 3;
/// Each of his neighbours is one of those, or an empty square.
const NEIGHBOURHOODS: usize = (KINDS + 1).pow(DIRECTIONS as u32);

/// The input of each direction's sight, and then that of his four neighbours together.
pub(super) type Active = [u16; DIRECTIONS + 1];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct KingSights {
    pub first: usize,
    pub size: u8,
}

impl KingSights {
    pub fn count(self) -> usize {
        DIRECTIONS * self.states() + NEIGHBOURHOODS
    }

    #[inline(always)]
    fn states(self) -> usize {
        KINDS * usize::from(self.size)
    }

    #[inline(always)]
    fn sight(self, direction: usize, state: usize) -> usize {
        self.first + direction * self.states() + state
    }

    #[inline(always)]
    fn neighbourhood(self, kinds: usize) -> usize {
        self.sight(DIRECTIONS, kinds)
    }

    #[inline(always)]
    pub fn active(self, position: &Position, king: Square) -> Active {
        let (mut active, mut neighbours) = (Active::default(), 0);
        for (axis, (line, place)) in king.lines().into_iter().enumerate() {
            let [attackers, defenders] = [Side::Attackers, Side::Defenders].map(|side| position.on_line(side, line));
            let stops = attackers | defenders | Places::at(self.size + 1);
            let nearest = [(stops & Places::below(place)).highest(), (stops & Places::above(place)).lowest()];
            for (direction, stop) in (2 * axis..).zip(nearest) {
                let gap = place.abs_diff(stop) as usize - 1;
                let kind = usize::from(attackers.contains(stop)) + 2 * usize::from(defenders.contains(stop));
                active[direction] = self.sight(direction, KINDS * gap + kind) as u16;
                neighbours |= if gap == 0 { kind + 1 } else { 0 } << (2 * direction);
            }
        }
        active[DIRECTIONS] = self.neighbourhood(neighbours) as u16;
        active
    }

    /// Calls `each` with every one of these inputs, and its counterpart on another board.
    pub fn for_each_counterpart(self, other: KingSights, mut each: impl FnMut(usize, usize)) {
        let resizing = Resizing { from: self.size, to: other.size };
        for (direction, state) in
            (0..DIRECTIONS).flat_map(|direction| (0..self.states()).map(move |state| (direction, state)))
        {
            let gap = usize::from(resizing.gap((state / KINDS) as u8));
            each(self.sight(direction, state), other.sight(direction, KINDS * gap + state % KINDS));
        }
        (0..NEIGHBOURHOODS).for_each(|kinds| each(self.neighbourhood(kinds), other.neighbourhood(kinds)));
    }

    /// Sets the image of each of these inputs under a symmetry.
    pub fn permute(self, symmetry: Symmetry, images: &mut [usize]) {
        let turned: [usize; DIRECTIONS] = std::array::from_fn(|direction| {
            let line = if direction < 2 { Line::rank(1) } else { Line::file(1) };
            let (image, is_reversed) = turn_line(line, symmetry, self.size);
            2 * usize::from(image.is_file()) + ((direction % 2) ^ usize::from(is_reversed))
        });
        for (direction, &image) in turned.iter().enumerate() {
            (0..self.states()).for_each(|state| images[self.sight(direction, state)] = self.sight(image, state));
        }
        for kinds in 0..NEIGHBOURHOODS {
            let image = (0..DIRECTIONS).map(|direction| (kinds >> (2 * direction) & 3) << (2 * turned[direction]));
            images[self.neighbourhood(kinds)] = self.neighbourhood(image.sum());
        }
    }
}
