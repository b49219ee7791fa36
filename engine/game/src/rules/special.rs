//! The tables that only special men, jumps, berserk moves and shieldwalls closed from the front need.

use super::spec::{Berserk, ByCommanders, Jump, Spec};
use super::tables::{Slide, Zones};
use crate::kind::Taflman;
use crate::line::CELLS;
use crate::square_set::SquareSet;
use crate::{Kind, Move, Places, Side, Square, Symmetry};

/// How one kind of piece moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mover {
    pub slides: [Slide; CELLS],
    /// Where a jump from each place may end.
    pub landings: [Places; CELLS],
    pub jump_captures: bool,
    pub may_stand: SquareSet,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SpecialTables {
    /// The special men that a game can have.
    pub men: Vec<Taflman>,
    /// By [`Taflman::index`]. One that no game has cannot move.
    pub movers: Box<[Mover; Taflman::COUNT]>,
    pub berserk: Berserk,
    pub by_commanders: ByCommanders,
    pub shieldwall_from_front: bool,
    pub corners: SquareSet,
}

impl Mover {
    const ABSENT: Mover = Mover {
        slides: [Slide::NOWHERE; CELLS],
        landings: [Places::NONE; CELLS],
        jump_captures: false,
        may_stand: SquareSet::EMPTY,
    };

    fn compile(spec: &Spec, zones: &Zones, man: Taflman, size: u8) -> Mover {
        let jump = spec.jump[man.kind as usize];
        let may_stand = Square::all(size).filter(|&square| zones.may_stand(man, square)).collect();
        let mut mover = Mover { jump_captures: jump == Jump::Capture, may_stand, ..Mover::ABSENT };
        for (line, from) in Square::all(size).flat_map(Square::lines) {
            mover.slides[line.cell(from)] = zones.slide(man, line, from, spec.range_of(man), size);
            let two_away = (Places::at(from).up().up() | Places::at(from).down().down()) & Places::range(1, size + 1);
            for to in two_away.iter() {
                let (start, end) = (line.square(from), line.square(to));
                let is_allowed = match jump {
                    Jump::No => false,
                    Jump::Restricted => zones.any(start, |_| true) || zones.any(end, |_| true),
                    Jump::Yes | Jump::Capture => true,
                };
                if is_allowed && zones.may_land(man, start, end) {
                    mover.landings[line.cell(from)] |= Places::at(to);
                }
            }
        }
        mover
    }

    /// All that these tables say of a move.
    pub fn limits(&self, mv: Move) -> [bool; 3] {
        let (line, from, to) = mv.path();
        let Slide { barred, no_stop } = self.slides[line.cell(from)];
        [barred, no_stop, self.landings[line.cell(from)]].map(|places| places.contains(to))
    }
}

impl SpecialTables {
    /// None if the rules need none.
    pub(super) fn compile(spec: &Spec, zones: &Zones, size: u8) -> Option<Box<SpecialTables>> {
        let men = spec.special_men();
        let shieldwall_from_front = spec.shieldwall && spec.shieldwall_from_front;
        let king_jumps = spec.jump[Kind::King as usize] != Jump::No;
        if men.is_empty() && !king_jumps && spec.berserk == Berserk::No && !shieldwall_from_front {
            return None;
        }
        let mut movers = vec![Mover::ABSENT; Taflman::COUNT];
        for man in spec.taflmen() {
            movers[man.index()] = Mover::compile(spec, zones, man, size);
        }
        let has_officers = men.iter().any(|man| man.side == Side::Attackers && man.kind.is_officer());
        Some(Box::new(SpecialTables {
            men,
            movers: movers.try_into().expect("there is one for each index"),
            berserk: spec.berserk,
            by_commanders: if has_officers { spec.taken_by_commanders } else { ByCommanders::No },
            shieldwall_from_front,
            corners: spec.corner_squares(size).into_iter().collect(),
        }))
    }

    /// Whether they treat these moves and their images alike.
    pub fn has_symmetry(&self, symmetry: Symmetry, size: u8, mut moves: impl Iterator<Item = Move>) -> bool {
        let is_alike = |square| self.corners.contains(square) == self.corners.contains(symmetry.square(square, size));
        Square::all(size).all(is_alike)
            && moves.all(|mv| self.movers.iter().all(|mover| mover.limits(mv) == mover.limits(symmetry.mv(mv, size))))
    }
}
