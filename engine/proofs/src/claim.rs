//! What a proof's folder sets out to prove.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tafl_engine::{Game, Position, Rules, Side};
use tafl_files::read_toml;
use tafl_records::{Error, Result};

const FORMAT: u32 = 1;

/// `solve.toml`: this side wins the game that these moves lead to.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    format: u32,
    pub winner: Side,
    position: String,
    side_to_move: Side,
    moves: String,
    pub rules: Rules,
}

impl Claim {
    pub const FILE: &str = "solve.toml";

    pub fn new(game: &Game, winner: Side) -> Claim {
        let start = game.start();
        let moves = game.played().iter().map(|made| made.mv().to_string());
        Claim {
            format: FORMAT,
            winner,
            position: start.record(),
            side_to_move: start.side_to_move(),
            moves: moves.collect::<Vec<_>>().join(" "),
            rules: game.rules().clone(),
        }
    }

    pub fn read(folder: &Path) -> Result<Claim> {
        let file = folder.join(Claim::FILE);
        if !file.is_file() {
            return Err(Error::input(folder.display(), "this is not a folder that `tafl solve --out` wrote"));
        }
        let claim: Claim = read_toml(&file, FORMAT)?;
        claim.game().map_err(|error| Error::input(file.display(), error)).map(|_| claim)
    }

    /// The game to be won. A proof knows no past, so there must be none that one more visit could end.
    pub fn game(&self) -> Result<Game> {
        let mut game = Game::from_position(Position::parse(&self.rules, &self.position, self.side_to_move)?);
        game.play_written(&self.moves)?;
        if game.ending().is_some() {
            return Err(Error::Input("the game is over already".to_owned()));
        }
        let earlier = game.since_last_capture().split_last().map_or(&[][..], |(_, earlier)| earlier);
        let is_near =
            |hash: &u64| earlier.iter().filter(|&other| other == hash).count() + 1 >= self.rules.repetition_count();
        if self.rules.repetition_winner(self.winner).is_some() && earlier.iter().any(is_near) {
            return Err(Error::Input("after these moves one more repetition would end the game, which a stored proof cannot allow for; give the --position alone".to_owned()));
        }
        Ok(game)
    }

    /// The longest win that no quiet limit can cut short.
    pub fn max_plies(&self) -> Result<usize> {
        let quiet = self.game()?.since_last_capture().len();
        Ok(self.rules.quiet_limit().map_or(usize::MAX, |limit| limit.saturating_sub(quiet)).min(u8::MAX.into()))
    }
}

/// Such as `the defenders win brandubh after d2-a2`.
impl std::fmt::Display for Claim {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the {} win {}", self.winner, self.rules.name())?;
        if Rules::preset(self.rules.name()).is_ok_and(|preset| preset != self.rules) {
            write!(f, " (with the altered rules of {})", Claim::FILE)?;
        }
        let start = Position::start(&self.rules);
        if (start.record(), start.side_to_move()) != (self.position.clone(), self.side_to_move) {
            write!(f, " from {} with the {} to move", self.position, self.side_to_move)?;
        } else if self.moves.is_empty() {
            write!(f, " from the start")?;
        }
        if self.moves.is_empty() { Ok(()) } else { write!(f, " after {}", self.moves) }
    }
}
