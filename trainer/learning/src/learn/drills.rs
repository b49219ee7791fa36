//! Made-up starts, for what a network would never find by playing from the real one.
//!
//! Nobody builds an exit fort or a ring by chance, so self-play alone never learns that they win.
//! A drill plants one in a position from play and scatters some of its men. The search puts back those
//! that lack a move or two, and the network learns the rest backward from there. Other drills give odds,
//! so that the weaker side has won positions to learn to finish.

use std::collections::{BTreeMap, BTreeSet};

use tafl_engine::{Dice, Kind, Piece, Position, Reason, Rules, Side, Square};

use crate::shuffled;

/// An attempt fails if the rules lack the ending, or the side lacks the men.
const ATTEMPTS: usize = 4;
const MOST_SCATTERING_MOVES: usize = 10;

/// A position that is being made up.
struct Board<'a> {
    rules: &'a Rules,
    pieces: BTreeMap<Square, Piece>,
    /// A special man keeps his kind for as long as he is not moved.
    kinds: BTreeMap<(Square, Piece), Kind>,
}

impl<'a> Board<'a> {
    fn of(position: &'a Position) -> Board<'a> {
        let kinds = position.special_men().map(|(square, side, kind)| ((square, side.man()), kind)).collect();
        Board { rules: position.rules(), pieces: position.pieces().collect(), kinds }
    }

    fn position(&self, side_to_move: Side) -> Option<Position> {
        let letter = |square| match self.pieces.get(&square) {
            Some(&piece) => self.kinds.get(&(square, piece)).map_or(piece.letter(), |kind| kind.letter(piece.side())),
            None => '.',
        };
        let ranks = (1..=self.rules.size()).rev().map(|rank| {
            (1..=self.rules.size()).map(|file| letter(Square::new(file, rank))).chain(['\n']).collect::<String>()
        });
        Position::parse(self.rules, &ranks.collect::<String>(), side_to_move).ok()
    }

    fn squares_of(&self, piece: Piece) -> impl Iterator<Item = Square> {
        self.pieces.iter().filter(move |entry| *entry.1 == piece).map(|entry| *entry.0)
    }

    /// Puts a piece on any empty and ordinary square that is `allowed`.
    fn drop(&mut self, piece: Piece, allowed: impl Fn(Square) -> bool, dice: &mut Dice) -> Option<()> {
        let is_free = |square: &Square| !self.pieces.contains_key(square) && !self.rules.is_special(*square);
        let free = Vec::from_iter(Square::all(self.rules.size()).filter(is_free).filter(|&square| allowed(square)));
        let square = *dice.pick(&free)?;
        self.pieces.insert(square, piece);
        self.kinds.remove(&(square, piece));
        Some(())
    }

    /// Walls in `room` with men of one side, and moves every other piece that is not where it is `allowed`.
    fn wall_in(
        &mut self,
        room: &BTreeSet<Square>,
        side: Side,
        allowed: impl Fn(Piece, Square) -> bool,
        dice: &mut Dice,
    ) -> Option<Vec<Square>> {
        let is_wall = |square: &Square| square.fits(self.rules.size()) && !room.contains(square);
        let wall = BTreeSet::from_iter(room.iter().flat_map(|square| square.neighbours()).filter(is_wall));
        let mut men = shuffled(self.squares_of(side.man()), dice);
        men.sort_by_key(|&square| (!wall.contains(&square), allowed(side.man(), square)));
        men.get(..wall.len())?.iter().for_each(|square| _ = self.pieces.remove(square));
        let is_astray = |(square, piece): &(Square, Piece)| wall.contains(square) || !allowed(*piece, *square);
        let astray: BTreeMap<Square, Piece>;
        (astray, self.pieces) = std::mem::take(&mut self.pieces).into_iter().partition(is_astray);
        self.pieces.extend(wall.iter().map(|&square| (square, side.man())));
        astray.into_iter().try_for_each(|(_, piece)| self.drop(piece, |square| allowed(piece, square), dice))?;
        Some(Vec::from_iter(wall))
    }

    /// Gives the king a room of two or three squares on the rim. Returns where he and its walls stand.
    fn plant_fort(&mut self, dice: &mut Dice) -> Option<Vec<Square>> {
        let size = self.rules.size();
        let is_on_rim = |square: &Square| square.neighbours().iter().any(|next| !next.fits(size));
        let mut last = *dice.pick(&Vec::from_iter(Square::all(size).filter(is_on_rim)))?;
        let mut room = BTreeSet::from([last]);
        for _ in 0..1 + dice.below(2) {
            last = *dice.pick(&Vec::from_iter(last.neighbours().into_iter().filter(|next| next.fits(size))))?;
            room.insert(last);
        }
        let allowed = |piece, square| room.contains(&square) == (piece == Piece::King);
        let wall = self.wall_in(&room, Side::Defenders, allowed, dice)?;
        Some(wall.into_iter().chain(self.squares_of(Piece::King)).collect())
    }

    /// Rings the defenders with an octagon of attackers. Returns where those stand.
    fn plant_ring(&mut self, dice: &mut Dice) -> Option<Vec<Square>> {
        let size = self.rules.size();
        let mut margin = || 2 + (dice.below(3) / 2 * dice.below(usize::from(size) / 3)) as u8;
        let files = margin()..=size + 1 - margin();
        let ranks = margin()..=size + 1 - margin();
        let cuts = [(); 4].map(|()| size / 2 - 1 + dice.below(3) as u8);
        let is_inside = |square: &Square| {
            let (file, rank) = (square.file(), square.rank());
            let to_corners = [file, size + 1 - file].map(|file| [file + rank, file + size + 1 - rank]);
            let is_uncut = to_corners.as_flattened().iter().zip(cuts).all(|(&distance, cut)| distance > cut + 1);
            files.contains(&file) && ranks.contains(&rank) && is_uncut
        };
        let room = BTreeSet::from_iter(Square::all(size).filter(is_inside));
        let men_at_start = Position::start(self.rules).men(Side::Attackers);
        while self.squares_of(Piece::Attacker).count() + 2 < men_at_start {
            self.drop(Piece::Attacker, |_| true, dice)?;
        }
        let allowed = |piece, square| piece == Piece::Attacker || room.contains(&square);
        self.wall_in(&room, Side::Attackers, allowed, dice)
    }
}

/// Some moves before the end of a game that `winner` has just won with the men on `squares`.
fn scattered(mut position: Position, winner: Side, mut squares: Vec<Square>, dice: &mut Dice) -> Option<Position> {
    for _ in 0..1 + dice.below(MOST_SCATTERING_MOVES) {
        let mut board = Board::of(&position);
        let from = dice.below(squares.len());
        let (files, ranks) = [(1, 0), (-1, 0), (0, 1), (0, -1)][dice.below(4)];
        let is_open = |square: &Square| square.fits(board.rules.size()) && !board.pieces.contains_key(square);
        let path = (1..).map(|steps| squares[from].offset(files * steps, ranks * steps)).take_while(is_open);
        let Some(&to) = dice.pick(&Vec::from_iter(path.filter(|&square| !board.rules.is_special(square)))) else {
            continue;
        };
        let piece = board.pieces.remove(&squares[from])?;
        board.pieces.insert(to, piece);
        squares[from] = to;
        position = board.position(!winner)?;
    }
    position.ending().is_none().then_some(position)
}

fn short_of(reason: Reason, from_play: &Position, dice: &mut Dice) -> Option<Position> {
    let mut board = Board::of(from_play);
    let (winner, squares) = match reason {
        Reason::ExitFort => (Side::Defenders, board.plant_fort(dice)?),
        _ => (Side::Attackers, board.plant_ring(dice)?),
    };
    let won = board.position(!winner).filter(|won| won.ending().is_some_and(|ending| ending.reason == reason))?;
    scattered(won, winner, squares, dice)
}

/// With some of the men of `side` taken off, and some of the other's lost ones put back.
fn at_odds(side: Side, from_play: &Position, dice: &mut Dice) -> Option<Position> {
    let mut board = Board::of(from_play);
    let men = shuffled(board.squares_of(side.man()), dice);
    let most = if side == Side::Defenders { men.len() } else { men.len() / 3 };
    men.iter().take(1 + dice.below(most.max(1))).for_each(|square| _ = board.pieces.remove(square));
    let lost = Position::start(board.rules).men(!side).saturating_sub(from_play.men(!side));
    (0..dice.below(lost + 1)).try_for_each(|_| board.drop((!side).man(), |_| true, dice))?;
    board.position(from_play.side_to_move()).filter(|position| position.ending().is_none())
}

/// A drill made from a position of play, unless the kind that is drawn cannot be. `favourite` is the side
/// that usually wins.
pub fn drill(from_play: &Position, favourite: Side, dice: &mut Dice) -> Option<Position> {
    let tenth = dice.below(10);
    (0..ATTEMPTS).find_map(|_| match tenth {
        0..5 => short_of(Reason::ExitFort, from_play, dice),
        5 => short_of(Reason::Encircled, from_play, dice),
        _ => at_odds(favourite, from_play, dice),
    })
}

#[cfg(test)]
mod tests {
    use tafl_agents::{Limit, Request, Searcher};
    use tafl_engine::Game;

    use super::*;

    fn made(rules: &Rules, make: impl Fn(&Position, &mut Dice) -> Option<Position>) -> Vec<Position> {
        let mut dice = Dice::new(1);
        let from_play = |plies: usize| Game::new(rules).after_random_plies(plies % 40, &mut Dice::new(plies as u64));
        let games = (0..400).map(from_play).filter(|game| game.ending().is_none());
        games.filter_map(|game| make(game.position(), &mut dice)).collect()
    }

    #[test]
    fn every_drill_is_a_game_still_to_play_with_no_more_men_than_the_rules_give() {
        for rules in Rules::presets() {
            let start = Position::start(&rules);
            for &favourite in Side::ALL {
                let drills = made(&rules, |position, dice| drill(position, favourite, dice));
                assert!(drills.len() > 50, "{}", rules.name());
                for drill in drills {
                    assert!(drill.ending().is_none() && drill.king().is_some());
                    assert!(Side::ALL.iter().all(|&side| drill.men(side) <= start.men(side)), "{}", drill.record());
                }
            }
        }
    }

    #[test]
    fn a_short_search_finishes_some_of_the_forts_and_rings_but_not_all() {
        let rules = Rules::preset("copenhagen").unwrap();
        for reason in [Reason::ExitFort, Reason::Encircled] {
            let drills = made(&rules, |position, dice| short_of(reason, position, dice));
            let is_finished = |drill: &&Position| {
                let (mut game, mut searcher) =
                    (Game::from_position(Position::clone(drill)), Searcher::heuristic(&rules));
                while game.ending().is_none() && game.played().len() < 4 {
                    let analysis = searcher.search(&game, &Request::new(Limit::Depth(2)), &mut Dice::new(0));
                    game.play_unchecked(analysis.variations[0].moves[0]);
                }
                game.ending().is_some_and(|ending| ending.reason == reason)
            };
            let finished = drills.iter().filter(is_finished).count();
            assert!((2..drills.len() / 2).contains(&finished), "{reason}: {finished} of {}", drills.len());
        }
    }

    #[test]
    fn rules_that_lack_an_ending_get_no_drill_for_it() {
        let rules = Rules::preset("copenhagen-lite").unwrap();
        for reason in [Reason::ExitFort, Reason::Encircled] {
            assert!(made(&rules, |position, dice| short_of(reason, position, dice)).is_empty());
        }
    }
}
