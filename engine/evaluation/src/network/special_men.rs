//! The inputs that tell special men from ordinary ones: for each kind that a game has, where such a man stands on the
//! board, and where he stands from the king.

use tafl_engine::{Kind, Position, Rules, Side, Square, Symmetry, Undo};

use super::carry::Resizing;
use super::inputs::Switch;

/// Further from the king than this, a man has no input for his offset.
const RADIUS: u8 = 2;
const SPAN: usize = 2 * RADIUS as usize + 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct SpecialMen {
    first: usize,
    size: u8,
    kinds: Vec<(Side, Kind)>,
}

impl SpecialMen {
    pub fn new(rules: &Rules, first: usize) -> SpecialMen {
        SpecialMen { first, size: rules.size(), kinds: rules.special_men() }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.kinds.len() * (usize::from(self.size).pow(2) + SPAN * SPAN)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    /// A man's input for his square, and that for his offset. A kind that the network's own game lacks has neither.
    fn of(&self, (square, side, kind): (Square, Side, Kind), king: Square) -> [Option<usize>; 2] {
        let Some(index) = self.kinds.iter().position(|&known| known == (side, kind)) else { return [None; 2] };
        let (size, shifted) =
            (usize::from(self.size), |man: u8, king: u8| usize::from(man + RADIUS).wrapping_sub(king.into()));
        let first = self.first + index * (size * size + SPAN * SPAN);
        let file = shifted(square.file(), king.file());
        let rank = shifted(square.rank(), king.rank());
        [
            Some(first + usize::from(square.rank() - 1) * size + usize::from(square.file() - 1)),
            (file < SPAN && rank < SPAN).then(|| first + size * size + rank * SPAN + file),
        ]
    }

    pub fn for_each_active(&self, position: &Position, king: Square, on: impl FnMut(usize)) {
        position.special_men().flat_map(|man| self.of(man, king)).flatten().for_each(on);
    }

    /// Reports what a move changed, if it captured no special man.
    #[inline(never)]
    pub fn changes(&self, position: &Position, made: &Undo, king: Square, switch: &mut impl Switch) {
        let from = made.mv().from();
        let to = made.mv().to();
        let side = made.piece().side();
        let mut replace = |old: [Option<usize>; 2], new: [Option<usize>; 2]| {
            for (old, new) in old.into_iter().zip(new).filter(|(old, new)| old != new) {
                old.into_iter().for_each(|input| switch.off(input));
                new.into_iter().for_each(|input| switch.on(input));
            }
        };
        match made.kind() {
            Kind::Man => {}
            Kind::King => position.special_men().for_each(|man| replace(self.of(man, from), self.of(man, king))),
            // Unless he was lost to self-capture, which is an unusual capture.
            kind => replace(self.of((from, side, kind), king), self.of((to, side, kind), king)),
        }
    }

    /// Calls `each` with every input, and that which `other` has for the same man once `image` has moved him and the king.
    fn for_each_image(&self, other: &SpecialMen, image: impl Fn(Square) -> Square, mut each: impl FnMut(usize, usize)) {
        let centre = |size: u8| Square::new(size / 2 + 1, size / 2 + 1);
        for (&(side, kind), square) in
            self.kinds.iter().flat_map(|kind| Square::all(self.size).map(move |square| (kind, square)))
        {
            let ours = self.of((square, side, kind), centre(self.size));
            let theirs = other.of((image(square), side, kind), centre(other.size));
            ours.into_iter()
                .zip(theirs)
                .filter_map(|(ours, theirs)| ours.zip(theirs))
                .for_each(|(ours, theirs)| each(ours, theirs));
        }
    }

    pub fn permute(&self, symmetry: Symmetry, images: &mut [usize]) {
        self.for_each_image(self, |square| symmetry.square(square, self.size), |input, image| images[input] = image);
    }

    pub fn for_each_counterpart(&self, other: &SpecialMen, each: impl FnMut(usize, usize)) {
        let resizing = Resizing { from: self.size, to: other.size };
        self.for_each_image(
            other,
            |square| Square::new(resizing.place(square.file()), resizing.place(square.rank())),
            each,
        );
    }
}
