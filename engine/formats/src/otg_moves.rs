//! Moves as OpenTafl writes and numbers them.

use tafl_engine::{Kind, Position, Side, Undo};

/// OpenTafl cannot load a move that lists more, and finds the captures for itself.
const MAX_CAPTURES_LISTED: usize = 4;

/// Where a move stands in a record. A turn holds both sides' moves, which are more than two if a piece goes berserk.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    /// From 1.
    pub turn: usize,
    /// How many written moves of the turn come before it.
    pub index: usize,
    is_second_side: bool,
}

impl Place {
    pub const FIRST: Place = Place { turn: 1, index: 0, is_second_side: false };

    /// The same place in the first turn of a variation.
    pub fn in_first_turn(self) -> Place {
        Place { turn: 1, ..self }
    }

    /// The places of moves that start from this one.
    pub fn of_each(self, moves: &[Undo]) -> impl Iterator<Item = Place> {
        moves.iter().scan(self, |next, made| {
            let place = *next;
            next.index += usize::from(!made.mv().is_stop());
            match (made.keeps_turn(), place.is_second_side) {
                (true, _) => {}
                (false, false) => next.is_second_side = true,
                (false, true) => *next = Place { turn: place.turn + 1, ..Place::FIRST },
            }
            Some(place)
        })
    }
}

/// Such as `12b`.
impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.turn, ('a'..='z').nth(self.index).unwrap_or('z'))
    }
}

/// OpenTafl cannot load a move with the letter of a mercenary or a guard.
fn letter(kind: Kind, side: Side) -> String {
    if matches!(kind, Kind::King | Kind::Commander | Kind::Knight) { kind.letter(side).into() } else { String::new() }
}

/// `made` has just been played in `position`.
fn notation(position: &Position, made: &Undo) -> String {
    let captured = made.captured().zip(position.kinds_captured(made));
    let captured: Vec<String> =
        captured.map(|((square, piece), kind)| format!("{}{square}", letter(kind, piece.side()))).collect();
    let is_listed = (1..=MAX_CAPTURES_LISTED).contains(&captured.len());
    let captures = if is_listed { format!("x{}", captured.join("/")) } else { String::new() };
    let mark = ["-", "^", "=", "^="][usize::from(made.is_jump()) + 2 * usize::from(made.is_berserk())];
    format!("{}{}{mark}{}{captures}", letter(made.kind(), made.piece().side()), made.mv().from(), made.mv().to())
}

/// Each move of a line from `start`. A berserker's stop is not written.
pub(crate) fn notations(start: &Position, moves: &[Undo]) -> Vec<Option<String>> {
    let mut position = start.clone();
    let next = |made: &Undo| {
        position.make(made.mv());
        (!made.mv().is_stop()).then(|| notation(&position, made))
    };
    moves.iter().map(next).collect()
}

#[cfg(test)]
mod tests {
    use tafl_engine::{Game, Rules};

    use super::*;

    fn written(variant: &str, record: &str, side: Side, moves: &str) -> Vec<String> {
        let mut game = Game::from_position(Position::parse(&Rules::preset(variant).unwrap(), record, side).unwrap());
        game.play_written(moves).unwrap();
        let places = Place::FIRST.of_each(game.played()).zip(notations(&game.start(), game.played()));
        places.filter_map(|(place, word)| Some(format!("{place} {}", word?))).collect()
    }

    #[test]
    fn five_captures_are_left_unwritten() {
        let record = "/1tTTTTT4/2ttttt4/7t3/11/11/5K5/11/11/11/11/11/";
        assert_eq!(written("copenhagen", record, Side::Attackers, "h3-h1"), ["1a h3-h1"]);
    }

    #[test]
    fn a_run_has_its_marks_and_is_part_of_one_turn() {
        let record = "/11/1Nt1t1t4/5c5/5T5/11/5K5/11/11/11/9t1/11/";
        let moves = "b2-d2 d2-f2 j10-j9 f6-f7";
        assert_eq!(
            written("berserk", record, Side::Defenders, moves),
            ["1a Nb2^d2xc2", "1b Nd2^=f2xe2/cf3", "1c j10-j9", "2a Kf6-f7"]
        );
    }
}
