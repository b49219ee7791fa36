//! An agent that plays from a book or a proof while it can.

use std::path::Path;
use std::sync::Arc;

use tafl_engine::{Dice, Error, Game, Orientation, Rules};
use tafl_proofs::{Claim, StoredProof};

use super::{Book, BookMove};
use crate::{Agent, Choice, Forfeit, Score};

/// What `book=` names.
#[derive(Clone)]
pub(crate) enum Repertoire {
    /// With its variety.
    Book(Arc<Book>, f64),
    Proof(Arc<StoredProof>),
}

pub(crate) struct BookAgent {
    pub repertoire: Repertoire,
    pub otherwise: Box<dyn Agent>,
}

impl Repertoire {
    /// A proof's folder, a book's file, or a preset's name. With `rules`, it must be for those.
    pub fn open(name: &Path, variety: f64, rules: Option<&Rules>) -> Result<Repertoire, Error> {
        let place = format!("book {}", name.display());
        if !name.join(Claim::FILE).exists() {
            let book = Book::named(name)?;
            if let Some(rules) = rules {
                book.check_rules(rules).map_err(|error| error.at(place))?;
            }
            return Ok(Repertoire::Book(Arc::new(book), variety));
        }
        let proof = StoredProof::open(name).map_err(|error| Error::new(error.to_string()))?;
        if let Some(rules) = rules {
            super::check_rules(&proof.claim.rules, rules).map_err(|error| error.at(place))?;
        }
        Ok(Repertoire::Proof(Arc::new(proof)))
    }

    pub fn fingerprint(&self) -> String {
        match self {
            Repertoire::Book(book, _) => book.fingerprint(),
            Repertoire::Proof(proof) => proof.fingerprint(),
        }
    }

    pub fn choose(&self, game: &Game, dice: &mut Dice) -> Result<Option<Choice>, Forfeit> {
        match self {
            Repertoire::Book(book, variety) => Ok(book.choose(game, *variety, dice)),
            Repertoire::Proof(proof) => {
                let mv = proof
                    .winning_move(game)
                    .map_err(|error| Forfeit::new(format!("could not read its proof: {error}")))?;
                Ok(mv.map(|mv| Choice { mv, score: Some(Score::from_expected(1.0)) }))
            }
        }
    }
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

    fn see_last_position(&mut self, game: &Game) {
        self.otherwise.see_last_position(game);
    }

    fn start_game(&mut self) {
        self.otherwise.start_game();
    }

    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Choice, Forfeit> {
        self.repertoire.choose(game, dice)?.map_or_else(|| self.otherwise.choose(game, dice), Ok)
    }
}
