//! Where the moves that people play are not the engine's.

use std::collections::{HashSet, VecDeque};
use std::ops::ControlFlow;

use serde::Serialize;
use tafl_agents::{Book, BookMove, Entrant, Request, Searcher};
use tafl_engine::{Dice, Game, Move, Side, WrittenMove};
use tafl_jobs::{Extent, Job, in_order};
use tafl_records::{Error, Result};

use crate::Listed;
use crate::ranking::tally;

/// Only the most played moves are judged.
const MAX_MOVES: usize = 1000;

/// Which of a book's played moves to judge.
pub struct Disagreements {
    /// Values the moves that the book has not.
    pub judge: Entrant,
    /// Only this side's.
    pub side: Option<Side>,
    pub min_games: u64,
    pub min_loss: f64,
    pub threads: usize,
}

/// A move that is played, and that the engine thinks worse than another. Scores are the defenders'.
#[derive(Serialize)]
pub struct Disagreement {
    /// The way there.
    pub moves: String,
    pub side_to_move: Side,
    #[serde(rename = "move")]
    pub mv: String,
    pub games: u64,
    pub defender_score: Option<f64>,
    pub ci_low: Option<f64>,
    pub ci_high: Option<f64>,
    pub value: f64,
    pub best_move: String,
    pub best_value: f64,
    /// How often that was played.
    pub best_games: u64,
    pub loss: f64,
    /// Whether the two values are the book's. If not, they are from a new search.
    pub valued_by_book: bool,
}

/// The mover's expected score after a move.
fn value_after(game: &Game, mv: Move, searcher: &mut Searcher, request: &Request) -> f64 {
    let mut next = game.clone();
    let mover = game.position().side_to_move();
    next.play_unchecked(mv);
    searcher.forget();
    let score = next.ending().and_then(|ending| ending.winner.score(Side::Defenders)).unwrap_or_else(|| {
        searcher.search(&next, request, &mut Dice::new(0)).variations[0]
            .score
            .defender_score(next.position().side_to_move())
    });
    if mover == Side::Defenders { score } else { 1.0 - score }
}

impl Disagreements {
    /// Those from this game's position on, with the greatest loss over all their games first; and how many moves were judged.
    pub fn find(&self, book: &Book, game: &Game, job: &Job) -> Result<(Vec<Disagreement>, usize)> {
        let no_search = || Error::input("--agent", "moves are valued by the search of `heuristic` or `neural`");
        let (_, mut request) = self.judge.searcher().ok_or_else(no_search)?;
        request.stop = job.stop_flag();
        request.noise = 0.0;
        let (played, mut found) = (self.played(book, game), Vec::new());
        let progress = job.begin("judging", 0, Extent::Count(played.len() as u64, "moves"));
        in_order(
            0..played.len() as u64,
            self.threads,
            || self.judge.searcher().expect("the judge was seen to search").0,
            |searcher, index| {
                let (line, entry) = &played[index as usize];
                let mut game = game.clone();
                line.iter().for_each(|&mv| game.play_unchecked(mv));
                let judged = judge(book, &game, entry, searcher, &request);
                job.check().map(|()| judged)
            },
            |judged| {
                found.extend(Some(judged).filter(|judged| judged.loss >= self.min_loss));
                progress.advance();
                Ok(ControlFlow::Continue(()))
            },
        )?;
        found.sort_by(|a, b| (b.loss * b.games as f64).total_cmp(&(a.loss * a.games as f64)));
        Ok((found, played.len()))
    }

    /// Each move that has been played enough, with the shortest way to it.
    fn played(&self, book: &Book, game: &Game) -> Vec<(Vec<Move>, BookMove)> {
        let mut played = Vec::new();
        let mut seen = HashSet::from([game.position().canonical_hash()]);
        let mut waiting = VecDeque::from([Vec::new()]);
        while let Some(line) = waiting.pop_front() {
            let mut here = game.clone();
            line.iter().for_each(|&mv| here.play_unchecked(mv));
            for entry in book.moves(here.position()).into_iter().filter(|_| here.ending().is_none()) {
                let mut next = here.position().clone();
                let mover = next.make(entry.mv).piece().side();
                if tally(&entry).games() >= self.min_games {
                    played.extend(self.side.is_none_or(|side| side == mover).then(|| (line.clone(), entry)));
                    waiting.extend(seen.insert(next.canonical_hash()).then(|| [&line[..], &[entry.mv]].concat()));
                }
            }
            if played.len() > 2 * MAX_MOVES || waiting.is_empty() {
                played.sort_by_key(|(_, entry)| std::cmp::Reverse(tally(entry).games()));
                played.truncate(MAX_MOVES);
            }
        }
        played
    }
}

/// The two moves are valued alike: both by the book, or both by the search.
fn judge(book: &Book, game: &Game, entry: &BookMove, searcher: &mut Searcher, request: &Request) -> Disagreement {
    let position = game.position();
    let mover = game.position().side_to_move();
    let entries = book.moves(position);
    let of_book = entries.first().filter(|best| best.value.is_some());
    searcher.forget();
    let best = of_book
        .map_or_else(|| searcher.search(game, request, &mut Dice::new(0)).variations[0].moves[0], |best| best.mv);
    let images = game.mirror_images(best);
    let book_values = entry.value.zip(of_book.and_then(|best| best.value));
    let (value, best_value) = match book_values {
        Some(values) => values,
        None if images.contains(&entry.mv) => (0.0, 0.0),
        None => (value_after(game, entry.mv, searcher, request), value_after(game, best, searcher, request)),
    };
    let rounded = |value: f64| (value * 1e4).round() / 1e4;
    let for_defenders = |value: f64| rounded(if mover == Side::Defenders { value } else { 1.0 - value });
    let Listed { mv, games, defender_score, ci_low, ci_high, .. } =
        Listed::new(entry, &position.clone().make(entry.mv));
    Disagreement {
        moves: game.played().iter().map(|made| WrittenMove::from(made).to_string()).collect::<Vec<_>>().join(" "),
        side_to_move: mover,
        mv,
        games,
        defender_score,
        ci_low,
        ci_high,
        value: for_defenders(value),
        best_move: WrittenMove::from(&position.clone().make(best)).to_string(),
        best_value: for_defenders(best_value),
        best_games: entries.iter().find(|entry| images.contains(&entry.mv)).map_or(0, |entry| tally(entry).games()),
        loss: rounded(best_value - value),
        valued_by_book: book_values.is_some(),
    }
}
