//! The king's threats to escape, the answers to them, and the threats against him.

use super::Position;
use crate::rules::tables::king_on;
use crate::{Line, Move, MoveList, Piece, Places, Side, Square};

/// The goals that the king could reach with one move.
#[derive(Clone, Copy, Debug)]
pub struct Exits {
    king: Square,
    /// Places on his rank and on his file.
    goals: [Places; 2],
}

impl Exits {
    /// Whether any goal is open.
    #[inline]
    pub fn any(self) -> bool {
        !(self.goals[0] | self.goals[1]).is_empty()
    }

    /// A winning move in each direction that has one.
    #[inline]
    pub fn moves(self) -> impl Iterator<Item = Move> {
        self.king.lines().into_iter().zip(self.goals).flat_map(|((line, from), goals)| {
            let below = goals & Places::below(from);
            let above = goals & Places::above(from);
            let nearest_below = (!below.is_empty()).then(|| below.highest());
            nearest_below.into_iter().chain(above.iter().next()).map(move |to| Move::along(line, from, to))
        })
    }

    /// In how many directions a goal is open.
    #[inline]
    pub fn count(self) -> u32 {
        let directions = |goals: Places, from: u8| {
            u32::from(goals.meets(Places::below(from))) + u32::from(goals.meets(Places::above(from)))
        };
        directions(self.goals[0], self.king.file()) + directions(self.goals[1], self.king.rank())
    }
}

impl Position {
    #[inline(always)]
    fn goals_from(&self, line: Line, place: u8) -> Places {
        match self.rules.goals(line) {
            Places::NONE => Places::NONE,
            goals if self.special.is_some() => goals & self.special_reach_of_king(line, place),
            goals => goals & self.reach(Piece::King, line, place),
        }
    }

    /// The open corners, or the open exits where the king escapes by the edge.
    #[inline(always)]
    pub fn exits(&self) -> Exits {
        let [(rank, on_rank), (file, on_file)] = self.king.lines();
        Exits { king: self.king, goals: [self.goals_from(rank, on_rank), self.goals_from(file, on_file)] }
    }

    /// Adds the king's moves to squares from which a goal is open across his path. The defenders
    /// must be to move, with no [berserker](Position::berserker).
    #[inline(always)]
    pub fn push_exit_threats(&self, moves: &mut MoveList) {
        for (line, from) in self.king.lines() {
            for to in self.reach(Piece::King, line, from).iter() {
                if !self.goals_from(line.crossing(to), line.number()).is_empty() {
                    moves.push(Move::along(line, from, to));
                }
            }
        }
    }

    /// Adds the moves that stand in the way of the king's move `escape`. Under
    /// [special rules](crate::Rules::has_special_play) it adds every move that may stop him some other way too.
    #[inline(always)]
    pub fn push_blocks(&self, escape: Move, moves: &mut MoveList) {
        if self.special.is_some() {
            return self.push_special_blocks(escape, moves);
        }
        for place in escape.places_entered().iter() {
            for (line, to) in escape.path().0.square(place).lines() {
                self.push_moves_along(line, to, moves);
            }
        }
    }

    /// A move with which the attackers, who must be to move, take the king. `scratch` is overwritten.
    #[inline(always)]
    pub fn king_capture(&mut self, scratch: &mut MoveList) -> Option<Move> {
        let tables = self.rules.tables();
        let has_other_ways = tables.king_on[self.king.index()] & (king_on::TRIANGLE_SITE | king_on::SPECIAL) != 0;
        let is_pressed = |(line, place): (Line, u8)| {
            (self.on_line(Side::Attackers, line) | tables.may_close[Side::Defenders as usize][line])
                .neighbours()
                .contains(place)
        };
        let [rank, file] = self.king.lines();
        let needs_four = tables.king_needs_four.contains(self.king);
        let in_danger =
            if needs_four { is_pressed(rank) & is_pressed(file) } else { is_pressed(rank) | is_pressed(file) };
        if in_danger || has_other_ways { self.find_king_capture(scratch) } else { None }
    }

    fn find_king_capture(&mut self, candidates: &mut MoveList) -> Option<Move> {
        candidates.clear();
        for (line, place) in self.king.lines() {
            for to in (Places::at(place).neighbours() & self.rules.tables().on_board() & !self.occupied(line)).iter() {
                let by_commander = self.special.is_some() && self.commander_takes_king(line, Places::at(to));
                if by_commander || self.takes_king(line, Places::at(to), |_| Places::NONE) {
                    self.push_moves_to(line.square(to), candidates);
                }
            }
        }
        if self.rules.tables().king_on[self.king.index()] & king_on::TRIANGLE_SITE != 0 {
            for figure in self.triangles() {
                let mut gaps = figure.into_iter().filter(|&square| self.piece_on(square) != Some(Piece::Attacker));
                if let (Some(gap), None) = (gaps.next(), gaps.next())
                    && self.piece_on(gap).is_none()
                {
                    self.push_moves_to(gap, candidates);
                }
            }
        }
        // The mover may be lost to self-capture, or may have left a square that the figure needs.
        candidates.iter().copied().find(|&mv| {
            let undo = self.make(mv);
            let taken = self.king().is_none();
            self.unmake(&undo);
            taken
        })
    }
}
