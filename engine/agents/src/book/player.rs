//! An agent that plays from a book while it can.

use std::sync::Arc;

use tafl_engine::{Dice, Game, Orientation};

use super::{Book, BookMove};
use crate::{Agent, Choice, Forfeit, Score};

pub(crate) struct BookAgent {
    pub book: Arc<Book>,
    pub variety: f64,
    pub otherwise: Box<dyn Agent>,
}

impl Book {
    /// A move whose merit is within `variety` of the best, if the book has one to play.
    pub fn choose(&self, game: &Game, variety: f64, dice: &mut Dice) -> Option<Choice> {
        let moves = self.moves(game.position());
        let best = moves.first()?.merit?;
        let is_good = |entry: &&BookMove| entry.merit.is_some_and(|merit| merit >= best - variety);
        let entry = **dice.pick(&moves.iter().filter(is_good).collect::<Vec<_>>())?;
        let orientation = Orientation::of(game.position());
        let mv = *dice.pick(&orientation.unfold(orientation.fold(entry.mv)))?;
        // A book knows nothing of the game's past, so a way back into it is for the search to judge.
        let mut next = game.position().clone();
        next.play(mv).ok()?;
        let is_new = game.ending().is_none() && !game.since_last_capture().contains(&next.hash());
        is_new.then_some(Choice { mv, score: entry.value.map(Score::from_expected) })
    }
}

impl Agent for BookAgent {
    fn end_game(&mut self, winner: tafl_engine::Winner) {
        self.otherwise.end_game(winner);
    }

    fn start_game(&mut self) {
        self.otherwise.start_game();
    }

    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Choice, Forfeit> {
        self.book.choose(game, self.variety, dice).map_or_else(|| self.otherwise.choose(game, dice), Ok)
    }
}
