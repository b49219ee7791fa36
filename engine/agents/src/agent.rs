//! What the harness asks of a player.

use tafl_engine::{Dice, Game, Move, Winner};

use crate::{Request, Score, Searcher};

/// A move, and what its chooser thinks of it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Choice {
    /// The referee checks that it is legal.
    pub mv: Move,
    /// For the side that plays it, if the agent searched.
    pub score: Option<Score>,
}

impl Choice {
    /// A move, with its score if the agent has one.
    pub fn new(mv: Move, score: Option<Score>) -> Choice {
        Choice { mv, score }
    }
}

/// Why an agent gave no move, and so loses the game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Forfeit(pub(crate) String);

impl Forfeit {
    /// The cause follows "the attackers' agent", as in "ran out of time".
    pub fn new(cause: impl Into<String>) -> Forfeit {
        Forfeit(cause.into())
    }
}

/// A player of one game at a time.
pub trait Agent: Send {
    /// Called before each game. To keep runs repeatable, forget here whatever could affect play.
    fn start_game(&mut self) {}

    /// Called before [`Agent::end_game`], with the game as it ended.
    fn see_last_position(&mut self, _game: &Game) {}

    /// Called after each game that a referee has seen to its end.
    fn end_game(&mut self, _winner: Winner) {}

    /// Chooses a move in a game that is not over, taking any chance from `dice`.
    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Choice, Forfeit>;
}

fn game_over() -> Forfeit {
    Forfeit("was asked to move in a finished game".to_owned())
}

pub(crate) struct RandomAgent;

impl Agent for RandomAgent {
    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Choice, Forfeit> {
        Ok(Choice { mv: game.random_move(dice).ok_or_else(game_over)?, score: None })
    }
}

pub(crate) struct SearchAgent {
    pub searcher: Searcher,
    pub request: Request,
}

impl Agent for SearchAgent {
    fn start_game(&mut self) {
        self.searcher.forget();
    }

    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Choice, Forfeit> {
        let analysis = self.searcher.search(game, &self.request, dice);
        let best = analysis.variations.first().ok_or_else(game_over)?;
        Ok(Choice { mv: best.moves[0], score: Some(best.score) })
    }
}
