//! A book's moves as people read them.

use std::collections::{HashSet, VecDeque};

use serde::Serialize;
use tafl_agents::{Book, BookMove};
use tafl_engine::{Position, Side, Undo, Winner, WrittenMove};
use tafl_formats::Branch;
use tafl_reports::score_text;

use crate::ranking::tally;

/// A tree of main lines stops growing at this many moves.
const MAX_BRANCHES: usize = 5000;

/// A move of a book, whose fields `docs/reference/books-and-proofs.md` explains. Scores are the defenders'.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Listed {
    #[serde(rename = "move")]
    pub mv: String,
    pub games: u64,
    pub attacker_wins: u64,
    pub defender_wins: u64,
    pub draws: u64,
    pub unfinished: u64,
    pub defender_score: Option<f64>,
    pub ci_low: Option<f64>,
    pub ci_high: Option<f64>,
    pub value: Option<f64>,
    pub depth: Option<u8>,
    pub proved_winner: Option<Side>,
    pub proved_plies: Option<usize>,
}

impl Listed {
    pub(crate) fn new(entry: &BookMove, made: &Undo) -> Listed {
        let (tally, mover) = (tally(entry), made.piece().side());
        let [defender_score, ci_low, ci_high] = tafl_reports::score_columns(&tally);
        let value = entry.value.map(|value| if mover == Side::Defenders { value } else { 1.0 - value });
        Listed {
            mv: WrittenMove::from(made).to_string(),
            games: tally.games(),
            attacker_wins: tally.count(Winner::Attackers),
            defender_wins: tally.count(Winner::Defenders),
            draws: tally.count(Winner::Draw),
            unfinished: tally.count(Winner::Unfinished),
            defender_score,
            ci_low,
            ci_high,
            value: value.map(|value| (value * 1e4).round() / 1e4),
            depth: entry.value.map(|_| entry.depth),
            proved_winner: entry.proved_winner(),
            proved_plies: entry.proved_plies(),
        }
    }

    /// A position's moves, best first.
    pub fn all(book: &Book, position: &Position) -> Vec<Listed> {
        book.moves(position).iter().map(|entry| Listed::new(entry, &position.clone().make(entry.mv))).collect()
    }

    /// What is known of it, in a few words.
    pub fn describe(&self) -> String {
        let searched = match (self.proved_winner.zip(self.proved_plies), self.value.zip(self.depth)) {
            (Some((winner, plies)), _) => Some(format!("proved: the {winner} win within {plies} plies")),
            (None, value) => value.map(|(value, depth)| format!("value {:.1}% at depth {depth}", 100.0 * value)),
        };
        let score = self
            .defender_score
            .map(|score| format!(", score {}", score_text([Some(score), self.ci_low, self.ci_high])));
        let games = format!("{} game{}", self.games, if self.games == 1 { "" } else { "s" });
        let played = (self.games > 0).then(|| games + &score.unwrap_or_default());
        searched.into_iter().chain(played).collect::<Vec<_>>().join("; ")
    }
}

/// Which moves of a book a tree has.
#[derive(Clone, Copy)]
pub struct Selection {
    /// How many moves of each position.
    pub lines: usize,
    pub plies: usize,
    /// This side has only its best move, as in a repertoire.
    pub side: Option<Side>,
    /// Whether the most played moves come first, and not the best.
    pub by_popularity: bool,
}

impl Selection {
    fn moves(&self, book: &Book, position: &Position) -> Vec<BookMove> {
        let mut moves = book.moves(position);
        if self.side == Some(position.side_to_move()) {
            moves.truncate(1);
        } else if self.by_popularity {
            moves.sort_by_key(|entry| std::cmp::Reverse(tally(entry).games()));
        }
        moves.truncate(self.lines);
        moves
    }
}

/// The lines from this position on. A position that comes up again by another road is followed only the first time.
pub fn main_lines(book: &Book, position: &Position, selection: Selection) -> Vec<Branch<Listed>> {
    // Breadth first, so that a tree that is cut short loses its deepest moves.
    let mut found: Vec<(Option<usize>, Branch<Listed>)> = Vec::new();
    let mut waiting = VecDeque::from([(None, position.clone(), 0)]);
    let mut seen = HashSet::new();
    while let Some((parent, position, ply)) = waiting.pop_front().filter(|_| found.len() < MAX_BRANCHES) {
        if ply < selection.plies && seen.insert(position.canonical_hash()) {
            for entry in &selection.moves(book, &position) {
                let mut next = position.clone();
                let made = next.make(entry.mv);
                waiting.push_back((Some(found.len()), next, ply + 1));
                found.push((parent, Branch { made, note: Listed::new(entry, &made), replies: Vec::new() }));
            }
        }
    }
    let mut roots = Vec::new();
    while let Some((parent, branch)) = found.pop() {
        parent.map_or(&mut roots, |parent| &mut found[parent].1.replies).insert(0, branch);
    }
    roots
}
