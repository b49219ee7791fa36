//! The opening explorer: the moves that were played in a position, beside the engine's values.

use serde_json::{Value, json};
use tafl_agents::{Request, Searcher};
use tafl_books::Listed;
use tafl_engine::{Dice, Game, Move, Side};

use crate::archive::Archive;
use crate::variants::Variant;

const ROWS: usize = 12;

fn quick_value(game: &Game, mv: Move, searcher: &mut Searcher, request: &Request) -> Option<f64> {
    let mut next = game.clone();
    next.play(mv).ok()?;
    match next.ending() {
        Some(ending) => ending.winner.score(Side::Defenders),
        None => {
            let best = searcher.search(&next, request, &mut Dice::new(0)).variations.swap_remove(0);
            Some(best.score.defender_score(next.position().side_to_move()))
        }
    }
}

/// The commonest moves first. The games are the archive's, or else the book's. `request` values what the book does not.
pub(crate) fn openings(variant: &Variant, archive: Option<&Archive>, game: &Game, request: &Request) -> Value {
    let mut rows: Vec<Listed> = variant.book.iter().flat_map(|book| Listed::all(book, game.position())).collect();
    let archive = archive.filter(|archive| archive.variant == variant.id);
    if let Some(archive) = archive {
        let valued =
            |row: &Listed, games: Listed| Listed { value: row.value, proved_winner: row.proved_winner, ..games };
        rows = rows.iter().map(|row| valued(row, Listed { mv: row.mv.clone(), ..Listed::default() })).collect();
        for played in Listed::all(&archive.openings, game.position()) {
            match rows.iter_mut().find(|row| row.mv == played.mv) {
                Some(row) => *row = valued(row, played),
                None => rows.push(played),
            }
        }
    }
    rows.retain(|row| row.games > 0 || row.value.is_some());
    rows.sort_by_key(|row| std::cmp::Reverse(row.games));
    rows.truncate(ROWS);
    let mut searcher = variant.searcher();
    for row in rows.iter_mut().filter(|row| row.value.is_none()) {
        row.value = row.mv.parse().ok().and_then(|mv| quick_value(game, mv, &mut searcher, request));
    }
    let of_book = || rows.iter().any(|row| row.games > 0).then(|| "the games of the book".to_owned());
    json!({ "source": archive.map(Archive::source).or_else(of_book), "moves": rows })
}
