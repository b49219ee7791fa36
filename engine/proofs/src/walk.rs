//! Playing through one part by the rules, with every reply.

use std::collections::HashMap;

use tafl_engine::{Error, Line, Move, Position, Rules, Side, Undo};

use crate::part::{AGAIN, CITED, Heading};

/// The whole of a position, so that no collision can pass for a proof.
pub(crate) type Key = Box<[u32]>;

fn key(position: &Position) -> Key {
    let ranks = (1..=position.rules().size()).map(Line::rank);
    let men = ranks.flat_map(|rank| [Side::Attackers, Side::Defenders].map(|side| position.on_line(side, rank).bits()));
    let king = position.king().map_or(0, |king| king.index() as u32);
    let berserker = position.berserker().map_or(0, |square| square.index() as u32);
    let special = position.special_men().map(|(square, _, kind)| (square.index() as u32) << 8 | kind as u32);
    men.chain([berserker << 16 | king << 1 | position.side_to_move() as u32]).chain(special).collect()
}

/// The same for a position and its mirror images.
pub(crate) fn shared_key(position: &Position) -> Key {
    let images = position.rules().symmetries().iter().map(|&symmetry| key(&position.transformed(symmetry)));
    images.min().unwrap_or_else(|| key(position))
}

/// The move that wins at once, if there is one. The `likely` ones are tried first.
pub(crate) fn winning_move(position: &mut Position, likely: &[Move]) -> Option<Move> {
    let wins = |position: &mut Position, mv: Move| {
        let (mover, made) = (position.side_to_move(), position.make(mv));
        let has_won = position.ending().is_some_and(|ending| ending.winner == mover.into());
        position.unmake(&made);
        has_won
    };
    let known = likely.iter().copied().find(|&mv| position.is_legal(mv) && wins(position, mv));
    known.or_else(|| position.legal_moves().into_iter().find(|&mv| wins(position, mv)))
}

/// What a walk needs from outside its part, and tells of it.
pub(crate) trait Surroundings {
    /// The plies within which another part wins this position.
    fn cited(&self, position: &Position) -> Option<u8>;

    /// In this position, the winner's move wins within so many plies.
    fn answered(&mut self, _position: &Position, _mv: Move, _plies: u8) {}
}

struct Walk<'a, S> {
    position: Position,
    winner: Side,
    lines: std::str::Lines<'a>,
    /// With the loser to move: the plies of the win, or none while it is being shown.
    seen: HashMap<Key, Option<u8>>,
    /// The moves from the part's position to the present one.
    path: Vec<Move>,
    claimed: u8,
    last_wins: [Move; 2],
    surroundings: &'a mut S,
}

/// Verifies a part's text. It gives how many positions have a line in it.
pub(crate) fn walk(
    text: &str,
    rules: &Rules,
    winner: Side,
    surroundings: &mut impl Surroundings,
) -> Result<u64, Error> {
    let mut lines = text.lines();
    let Heading { position, plies } = Heading::parse(lines.next().unwrap_or_default(), rules)?;
    let mut walk = Walk {
        position,
        winner,
        lines,
        seen: HashMap::new(),
        path: Vec::new(),
        claimed: plies,
        last_wins: [Move::NONE; 2],
        surroundings,
    };
    let shown = walk.next_position();
    let moves: Vec<String> = walk.path.iter().map(Move::to_string).collect();
    match shown {
        Err(error) if moves.is_empty() => Err(error),
        Err(error) => Err(error.at(format_args!("after {}", moves.join(" ")))),
        Ok(shown) if shown > plies => {
            Err(Error::new(format!("it claims a win in {plies} plies, but may take {shown}")))
        }
        Ok(_) if walk.lines.next().is_some() => Err(Error::new("it has lines that belong to no position")),
        Ok(_) => Ok(walk.seen.len() as u64),
    }
}

impl<'a, S: Surroundings> Walk<'a, S> {
    fn next_line(&mut self) -> Result<&'a str, Error> {
        self.lines.next().ok_or_else(|| Error::new("the part ends too soon"))
    }

    /// Plays a move, and says whether it has won the game. A move that ends it otherwise is an error.
    fn play(&mut self, mv: Move) -> Result<(Undo, bool), Error> {
        let made = self.position.play(mv)?;
        self.path.push(mv);
        match self.position.ending() {
            Some(ending) if ending.winner != self.winner.into() => {
                Err(Error::new(format!("the {} have lost", self.winner)))
            }
            _ if self.path.len() > self.claimed.into() => {
                Err(Error::new(format!("the win is longer than the {} plies claimed", self.claimed)))
            }
            ending => Ok((made, ending.is_some())),
        }
    }

    fn take_back(&mut self, made: &Undo) {
        self.position.unmake(made);
        self.path.pop();
    }

    fn one_more(plies: u8) -> Result<u8, Error> {
        plies.checked_add(1).ok_or_else(|| Error::new("the win is longer than 255 plies"))
    }

    /// The plies within which the present position is won, by the line that comes next.
    fn next_position(&mut self) -> Result<u8, Error> {
        if self.position.side_to_move() != self.winner {
            return self.every_reply();
        }
        let line = self.next_line()?;
        self.follow(line.trim())
    }

    /// The same, by a word that says how the win goes on.
    fn follow(&mut self, sequel: &str) -> Result<u8, Error> {
        match (sequel, self.position.side_to_move() == self.winner) {
            (CITED, _) => self
                .surroundings
                .cited(&self.position)
                .ok_or_else(|| Error::new("no earlier part proves this position")),
            (AGAIN, false) => self.every_reply(),
            (_, false) => Err(Error::new(format!("it gives a move of the {}, who are not to move", self.winner))),
            (answer, true) => self.after_answer(answer.parse()?),
        }
    }

    /// The plies within which the winner's move wins, itself included.
    fn after_answer(&mut self, mv: Move) -> Result<u8, Error> {
        let (made, has_won) = self.play(mv)?;
        let plies = Self::one_more(if has_won { 0 } else { self.next_position()? })?;
        self.take_back(&made);
        self.surroundings.answered(&self.position, mv, plies);
        Ok(plies)
    }

    /// The plies within which the side to move loses, whatever it plays.
    fn every_reply(&mut self) -> Result<u8, Error> {
        let key = key(&self.position);
        if let Some(&plies) = self.seen.get(&key) {
            return plies.ok_or_else(|| Error::new("the play goes round in a circle"));
        }
        if self.position.ending().is_some() {
            return Err(Error::new("the game is over already"));
        }
        self.seen.insert(key.clone(), None);
        let listed = |word: &'a str| {
            let (reply, answer) =
                word.split_once(':').ok_or_else(|| Error::new(format!("`{word:.20}` should be REPLY:ANSWER")))?;
            Ok((reply.parse()?, answer))
        };
        let listed: Vec<(Move, &str)> =
            self.next_line()?.split_ascii_whitespace().map(listed).collect::<Result<_, Error>>()?;
        let mut longest = 0;
        for reply in self.position.legal_moves().into_iter().filter(|&mv| listed.iter().all(|&(reply, _)| reply != mv))
        {
            let (made, has_won) = self.play(reply)?;
            if !has_won {
                let win = winning_move(&mut self.position, &self.last_wins).filter(|_| !made.keeps_turn());
                let win = win.ok_or_else(|| Error::new("this reply has no answer, and does not lose at once"))?;
                if win != self.last_wins[0] {
                    self.last_wins = [win, self.last_wins[0]];
                }
                longest = 1;
            }
            self.take_back(&made);
        }
        for (reply, answer) in listed {
            let (made, _) = self.play(reply)?;
            let plies = self.follow(answer)?;
            self.take_back(&made);
            longest = longest.max(plies);
        }
        let plies = Self::one_more(longest)?;
        self.seen.insert(key, Some(plies));
        Ok(plies)
    }
}
