//! The rows of `moves.csv` and `puzzles.csv`.

use std::collections::HashSet;

use serde::Serialize;
use tafl_engine::{Position, Rules, Side, WrittenMove};
use tafl_files::as_text;

use super::Reviewed;
use crate::{Judgement, Puzzle};

#[derive(Default, Serialize)]
pub(super) struct MoveRow {
    game: u64,
    ply: usize,
    #[serde(rename = "move")]
    mv: String,
    best_move: String,
    loss: f64,
    judgement: Option<Judgement>,
    side: Option<Side>,
    player: String,
    defender_score: f64,
    best_defender_score: f64,
    best_line: String,
    missed_win: Option<usize>,
    captured: String,
    is_opening: u8,
    position: String,
}

#[derive(Default, Serialize)]
pub(super) struct PuzzleRow {
    position: String,
    side_to_move: Option<Side>,
    winning_moves: String,
    plies: usize,
    game: u64,
    ply: usize,
    was_found: u8,
    variant: String,
}

pub(super) fn moves<'a>(games: &'a [Reviewed], rules: &'a Rules) -> impl Iterator<Item = MoveRow> {
    games.iter().flat_map(move |game| {
        game.positions(rules).enumerate().map(|(ply, position)| {
            let review = &game.reviews[ply];
            let made = WrittenMove::from(&game.record.played[ply]);
            MoveRow {
                game: game.record.number,
                ply,
                mv: made.mv.to_string(),
                best_move: review.best_line[0].split('x').next().unwrap_or_default().to_owned(),
                loss: review.loss,
                judgement: review.judgement,
                side: Some(review.mover),
                player: as_text(game.player(review.mover)).into_owned(),
                defender_score: review.score,
                best_defender_score: review.best_score,
                best_line: review.best_line.join(" "),
                missed_win: review.missed_win,
                captured: made.captured.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "),
                is_opening: (ply < game.record.opening_plies).into(),
                position: position.record(),
            }
        })
    })
}

/// A position that comes up again, however it is turned, is set once.
pub(super) fn puzzles(games: &[Reviewed], rules: &Rules) -> Vec<PuzzleRow> {
    let (mut rows, mut seen) = (Vec::new(), HashSet::new());
    for game in games {
        let moves = super::moves(&game.record);
        let positions = game.positions(rules);
        let keys: Vec<u64> = positions.map(|position: Position| position.canonical_hash()).collect();
        for (ply, puzzle) in
            Puzzle::of_game(&moves, &game.reviews).into_iter().filter(|(ply, _)| seen.insert(keys[*ply]))
        {
            rows.push(PuzzleRow {
                position: puzzle.position.clone(),
                side_to_move: Some(puzzle.side_to_move),
                winning_moves: puzzle.winning_moves.join(" "),
                plies: puzzle.plies,
                game: game.record.number,
                ply,
                was_found: puzzle.is_solved_by(moves[ply]).into(),
                variant: as_text(rules.name()).into_owned(),
            });
        }
    }
    rows
}
