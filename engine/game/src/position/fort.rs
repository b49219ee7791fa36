//! The exit fort, as `docs/reference/rules.md` defines it.

use super::Position;
use super::enclosures::{Ranks, flood};
use crate::square_set::SquareSet;
use crate::{Line, Piece, Places, Side, Square};

impl Position {
    /// Whether the king, who is on the rim, has a room that the attackers can never break into.
    #[inline]
    pub(super) fn has_exit_fort(&self) -> bool {
        let tables = self.rules.tables();
        let attackers = &self.pieces[Side::Attackers as usize];
        let open = |line| tables.king_may_enter[line] & !self.occupied(line);
        let sees_attacker =
            |(line, place): (Line, u8)| Places::at(place).spread(open(line)).neighbours().meets(attackers[line]);
        if self.king.lines().into_iter().any(sees_attacker) {
            return false;
        }
        let mut room: Ranks = std::array::from_fn(|rank| self.king_set.0[rank]);
        let meets_attacker = |rank: Line, row: Places| {
            row.meets(attackers[rank].neighbours() | attackers[rank.beside(-1)] | attackers[rank.beside(1)])
        };
        flood(&mut room, tables.size, open, meets_attacker)
            && room[..] != self.king_set.0[..32]
            && self.walls_hold(&room)
    }

    /// Strikes off the men that could ever be taken, and sees whether the room's walls remain.
    #[cold]
    fn walls_hold(&self, room: &Ranks) -> bool {
        let size = self.rules.size();
        let is_inside = |square: &Square| room[usize::from(square.rank())].contains(square.file());
        let room: SquareSet = Square::all(size).filter(is_inside).collect();
        let mut safe: SquareSet = self.men_of(Side::Defenders).collect();
        loop {
            let reached = self.attackers_reach(&room, &safe);
            let mut struck = Line::all(size)
                .flat_map(|line| self.exposed(line, &safe, &reached).iter().map(move |place| line.square(place)))
                .collect::<Vec<Square>>();
            struck.sort();
            struck.dedup();
            if struck.is_empty() {
                return true;
            }
            if struck.iter().flat_map(|man| man.neighbours()).any(|next| room.contains(next)) {
                return false;
            }
            struck.into_iter().for_each(|man| safe.toggle(man));
        }
    }

    /// The squares that some attacker could walk to, around the room and the safe men.
    fn attackers_reach(&self, room: &SquareSet, safe: &SquareSet) -> SquareSet {
        let slides = &self.rules.tables().slides[Piece::Attacker as usize];
        let mut reached = self.pieces[Side::Attackers as usize];
        let mut waiting: Vec<Square> = self.men_of(Side::Attackers).collect();
        while let Some(square) = waiting.pop() {
            for (line, place) in square.lines() {
                let closed = slides[line.cell(place)].barred | room[line] | safe[line] | reached[line];
                for next in (Places::at(place).neighbours() & !closed).iter().map(|next| line.square(next)) {
                    reached.toggle(next);
                    waiting.push(next);
                }
            }
        }
        reached
    }

    /// The safe men of a line whom attackers on the `reached` squares could take along it.
    fn exposed(&self, line: Line, safe: &SquareSet, reached: &SquareSet) -> Places {
        let (tables, men) = (self.rules.tables(), safe[line]);
        let posts_on = |line: Line| reached[line] & tables.may_stand[Piece::Attacker as usize][line];
        let (posts, victim) = (posts_on(line), Piece::Defender as usize);
        let anvils = posts | tables.hostile_empty[victim][line] & !men | tables.hostile_occupied[victim][line];
        let mut exposed = men & (posts.up() & anvils.down() | posts.down() & anvils.up());
        if tables.shieldwall && tables.is_rim(line) {
            let faced = men & posts_on(line.inward());
            let ends = posts | tables.shieldwall_ends[line];
            for first in (faced & !faced.up()).iter() {
                let row = Places::at(first).spread(faced);
                let beyond = row.neighbours() & !row;
                if row.count() >= 2 && beyond.meets(posts) && !beyond.meets(!ends) {
                    exposed |= row;
                }
            }
        }
        exposed
    }
}
