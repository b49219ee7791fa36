//! A position with its past, and the rules that depend on the past.

use crate::error::fail;
use crate::{Dice, Ending, Error, Move, Orientation, Position, Reason, Rules, Undo, Winner, WrittenMove};

const USUAL_PLIES: usize = 256;

/// A word without the move number that starts it, as in `12.`, `12)` or `12...d1-d4`.
fn without_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let after = rest.trim_start_matches(['.', '…', ')', ':']);
    if rest.is_empty() || after.len() < rest.len() { after } else { word }
}

/// A game in progress: a position, the moves that led to it, repetition and the quiet limit.
#[derive(Clone, Debug)]
pub struct Game {
    position: Position,
    played: Vec<Undo>,
    /// The hash of every position so far, the present one last.
    hashes: Vec<u64>,
    quiet_plies: usize,
    /// A bit for each position since the last capture, so that a new one needs no search.
    seen: [u64; 16],
    ending: Option<Ending>,
}

impl Game {
    /// A game at the start.
    pub fn new(rules: &Rules) -> Game {
        Game::from_position(Position::start(rules))
    }

    /// A game that begins at `position`, with no past.
    pub fn from_position(position: Position) -> Game {
        let mut hashes = Vec::with_capacity(USUAL_PLIES);
        let ending = position.ending();
        hashes.push(position.hash());
        let mut game =
            Game { position, played: Vec::with_capacity(USUAL_PLIES), hashes, quiet_plies: 0, seen: [0; 16], ending };
        game.mark_seen(game.position.hash());
        game
    }

    /// The present position.
    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The position that it began from.
    pub fn start(&self) -> Position {
        let mut position = self.position.clone();
        self.played.iter().rev().for_each(|made| position.unmake(made));
        position
    }

    /// The rules in force.
    pub fn rules(&self) -> &Rules {
        self.position.rules()
    }

    /// Every move so far, with what it captured.
    pub fn played(&self) -> &[Undo] {
        &self.played
    }

    /// How the rules have ended the game, if they have.
    #[inline]
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// The hashes of the positions since the last capture, the present one last.
    pub fn since_last_capture(&self) -> &[u64] {
        &self.hashes[self.hashes.len() - 1 - self.quiet_plies..]
    }

    /// The legal moves; none once the game is over.
    pub fn legal_moves(&self) -> Vec<Move> {
        if self.ending.is_some() { Vec::new() } else { self.position.legal_moves() }
    }

    /// A legal move and its mirror images, in the order of squares. A move that would repeat a position
    /// stands alone, since the past is seldom symmetrical.
    pub fn mirror_images(&self, mv: Move) -> Vec<Move> {
        let is_new = |mv: &Move| {
            let mut next = self.position.clone();
            next.make(*mv);
            !self.since_last_capture().contains(&next.hash())
        };
        let orientation = Orientation::of(&self.position);
        let images = orientation.unfold(orientation.fold(mv));
        if is_new(&mv) { images.into_iter().filter(is_new).collect() } else { vec![mv] }
    }

    /// A legal move, each as likely as any other; none once the game is over.
    #[inline]
    pub fn random_move(&self, dice: &mut Dice) -> Option<Move> {
        if self.ending.is_some() { None } else { self.position.random_move(dice) }
    }

    /// Plays a move, or says why it is illegal and changes nothing.
    pub fn play(&mut self, mv: Move) -> Result<(), Error> {
        if let Some(Ending { winner, reason }) = self.ending {
            fail!("{mv} is illegal: the game is over ({winner}, {reason})");
        }
        self.position.check(mv)?;
        self.play_unchecked(mv);
        Ok(())
    }

    /// Plays moves such as `"d1-d4 e5-e2"`, numbered or not. Captures may be left out, but must be right if given.
    /// A berserker's [stop](Position::stop) may be left out too.
    pub fn play_written(&mut self, moves: &str) -> Result<(), Error> {
        let words = moves.split(|c: char| c.is_whitespace() || c == ',').map(without_number);
        for (ply, text) in (1..).zip(words.filter(|text| !text.is_empty())) {
            let mut play = || {
                let written: WrittenMove = text.parse()?;
                if let Some(stop) = self.position.stop_before(written.mv) {
                    self.play(stop)?;
                }
                self.play(written.mv)?;
                match self.played.last() {
                    Some(last) if !written.captured.is_empty() => written.check_captures(last),
                    _ => Ok(()),
                }
            };
            play().map_err(|error| error.at(format_args!("ply {ply}")))?;
        }
        Ok(())
    }

    /// Plays a move that is known to be legal. It also plays on past a repetition, the quiet limit or a fort.
    #[inline]
    pub fn play_unchecked(&mut self, mv: Move) {
        let undo = self.position.make(mv);
        self.quiet_plies += 1;
        if undo.is_capture() {
            self.quiet_plies = 0;
            self.seen = [0; 16];
        }
        self.played.push(undo);
        self.hashes.push(self.position.hash());
        let may_be_repeated = self.mark_seen(self.position.hash());
        self.judge(may_be_repeated);
    }

    /// The game after up to `plies` random plies more. A move that would end it is drawn again, but it gives up
    /// after four times `plies` draws.
    pub fn after_random_plies(mut self, plies: usize, dice: &mut Dice) -> Game {
        let length = self.played.len() + plies;
        for _ in 0..4 * plies {
            if let Some(mv) = self.random_move(dice).filter(|_| self.played.len() < length) {
                self.play_unchecked(mv);
                if self.ending.is_some() {
                    self.take_back();
                }
            }
        }
        self
    }

    /// Starts afresh from its position if it has ended. Other referees count repetitions their own way, and let a game go on.
    #[doc(hidden)]
    pub fn go_on(&mut self) {
        if self.ending.is_some() {
            *self = Game::from_position(self.position.clone());
        }
    }

    /// Takes back the last move, if there is one.
    pub fn take_back(&mut self) -> Option<Move> {
        let undo = self.played.pop()?;
        self.position.unmake(&undo);
        self.hashes.pop();
        self.quiet_plies = self.played.iter().rev().take_while(|undo| !undo.is_capture()).count();
        if undo.is_capture() {
            self.since_last_capture().to_vec().into_iter().for_each(|hash| _ = self.mark_seen(hash));
        }
        self.judge(true);
        Some(undo.mv())
    }

    /// Sets a position's bit, and says whether it was set already.
    #[inline]
    fn mark_seen(&mut self, hash: u64) -> bool {
        let word = &mut self.seen[(hash >> 6) as usize % 16];
        let bit = 1 << (hash % 64);
        std::mem::replace(word, *word | bit) & bit != 0
    }

    #[inline]
    fn judge(&mut self, may_be_repeated: bool) {
        let repetition = if may_be_repeated { self.repetition() } else { None };
        self.ending = match self.position.ending() {
            Some(ending) if ending.reason != Reason::NoMoves => Some(ending),
            no_moves => repetition.or_else(|| self.quiet_limit()).or(no_moves),
        };
    }

    #[cold]
    fn repetition(&self) -> Option<Ending> {
        let rules = self.position.rules();
        let winner = rules.repetition_winner(!self.position.side_to_move())?;
        let seen = self.since_last_capture().iter().filter(|&&hash| hash == self.position.hash()).count();
        (seen >= rules.repetition_count()).then_some(Ending { winner, reason: Reason::Repetition })
    }

    #[inline]
    fn quiet_limit(&self) -> Option<Ending> {
        let reached = self.quiet_plies >= self.position.rules().quiet_limit()?;
        reached.then_some(Ending { winner: Winner::Draw, reason: Reason::QuietLimit })
    }
}
