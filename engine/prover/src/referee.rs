//! The position being proved, and how a move can end the game.

use tafl_engine::{Game, Kind, Move, MoveList, Position, Side, Undo, Winner};

/// The move that escapes or takes the king, if the side to move has one.
#[inline]
pub fn finishing_move(position: &mut Position, scratch: &mut MoveList) -> Option<Move> {
    match position.side_to_move() {
        Side::Defenders => Some(position.exits()).filter(|exits| exits.any())?.moves().next(),
        Side::Attackers => position.king_capture(scratch),
    }
}

pub(crate) struct Referee {
    pub position: Position,
    pub winner: Side,
    /// Moves made.
    pub nodes: u64,
    /// The positions of the game's past that would end it if they came up once more.
    fatal: Vec<u64>,
    scratch: MoveList,
}

impl Referee {
    pub fn new(game: &Game, winner: Side) -> Referee {
        let (past, rules) = (game.since_last_capture(), game.rules());
        let is_fatal = |hash: &u64| past.iter().filter(|&other| other == hash).count() + 1 >= rules.repetition_count();
        let fatal = past.iter().copied().filter(|hash| rules.repetition_winner(winner).is_some() && is_fatal(hash));
        Referee { fatal: fatal.collect(), ..Referee::without_past(game.position(), winner) }
    }

    pub fn without_past(position: &Position, winner: Side) -> Referee {
        Referee { position: position.clone(), winner, nodes: 0, fatal: Vec::new(), scratch: MoveList::new() }
    }

    pub fn has_the_past_of(&self, other: &Referee) -> bool {
        self.fatal == other.fatal
    }

    pub fn has_a_past(&self) -> bool {
        !self.fatal.is_empty()
    }

    pub fn is_winners_turn(&self) -> bool {
        self.position.side_to_move() == self.winner
    }

    /// Makes a move. If that ends the game, it also says whether the winner has won.
    #[inline]
    pub fn make(&mut self, mv: Move) -> (Undo, Option<bool>) {
        self.nodes += 1;
        let made = self.position.make(mv);
        let winner = match self.position.ending() {
            Some(ending) => Some(ending.winner),
            // A mercenary who is taken twice can bring a position back, and that is no repetition. A draw proves nothing.
            None if self.fatal.contains(&self.position.hash()) => {
                let has_mercenary = self.position.special_men().any(|(_, _, kind)| kind == Kind::Mercenary);
                let by_repetition = self.position.rules().repetition_winner(made.piece().side());
                if has_mercenary { Some(Winner::Draw) } else { by_repetition }
            }
            None => None,
        };
        (made, winner.map(|winner| winner == Winner::from(self.winner)))
    }

    #[inline]
    pub fn unmake(&mut self, made: &Undo) {
        self.position.unmake(made);
    }

    #[inline]
    pub fn finishing_move(&mut self) -> Option<Move> {
        finishing_move(&mut self.position, &mut self.scratch)
    }

    /// Whether the side that has just moved would have one if the other passed. Inside a run, nobody can.
    #[inline]
    pub fn is_threat(&mut self) -> bool {
        if self.position.berserker().is_some() {
            return false;
        }
        self.position.pass();
        let is_threat = self.finishing_move().is_some();
        self.position.pass();
        is_threat
    }

    /// The moves of the side to move, less some after which the king simply escapes. That side has no finishing move.
    #[inline]
    pub fn sensible_moves(&self, moves: &mut MoveList) {
        let exits = self.position.exits();
        // A ring can still close around a goal that is off the rim.
        let must_block = || exits.moves().any(|escape| escape.to().is_on_rim(self.position.rules().size()));
        if self.position.side_to_move() == Side::Defenders || !exits.any() || self.has_a_past() || !must_block() {
            return self.position.generate(moves);
        }
        moves.clear();
        if exits.count() == 1 || self.position.rules().has_special_play() {
            exits.moves().take(1).for_each(|escape| self.position.push_blocks(escape, moves));
        }
    }
}
