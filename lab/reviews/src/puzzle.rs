//! Positions with a proved win, to be found again.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};
use tafl_agents::{Solution, Solver};
use tafl_engine::{Game, Move, Position, Rules, Side};
use tafl_files::{Table, Text, from_text, whole_number};
use tafl_records::{Error, Result};

use crate::MoveReview;

/// The longest puzzle.
pub(crate) const MAX_PLIES: usize = 9;
/// What the solver may spend on a long puzzle's proof, and again on its other first moves.
pub(crate) const NODES: u64 = 4_000_000;
const MAX_PUZZLES_READ: usize = 100_000;

/// A position whose side to move wins in so many plies, and no sooner. It has no past.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Puzzle {
    pub position: String,
    pub side_to_move: Side,
    /// Every first move that wins that soon.
    pub winning_moves: Vec<String>,
    pub plies: usize,
}

pub(crate) fn solve(game: &Game, plies: usize, nodes: u64, stop: &Arc<AtomicBool>) -> Solution {
    let mut solver = Solver::new(plies);
    solver.nodes = nodes;
    solver.is_full_width = plies <= MAX_PLIES;
    solver.megabytes = if solver.is_full_width { 8 } else { 64 };
    solver.stop = stop.clone();
    solver.solve(game)
}

impl Puzzle {
    /// There is none unless the solver settles every first move within `nodes`.
    pub(crate) fn find(
        position: &Position,
        max_plies: usize,
        mut nodes: u64,
        stop: &Arc<AtomicBool>,
    ) -> Option<Puzzle> {
        let mut game = Game::from_position(position.clone());
        let mover = position.side_to_move();
        let win = solve(&game, max_plies, nodes, stop).proof.filter(|win| win.winner == mover && win.is_shortest)?;
        let mut winning_moves = Vec::new();
        for mv in game.legal_moves() {
            game.play_unchecked(mv);
            let rest = solve(&game, win.plies - 1, nodes, stop);
            game.take_back();
            nodes = nodes.checked_sub(rest.nodes)?;
            match rest.proof {
                Some(proof) => winning_moves.extend((proof.winner == mover).then(|| mv.to_string())),
                None if rest.plies_ruled_out >= win.plies - 1 => {}
                None => return None,
            }
        }
        Some(Puzzle { position: position.record(), side_to_move: mover, winning_moves, plies: win.plies })
    }

    /// Whether this is one of its answers.
    pub fn is_solved_by(&self, mv: Move) -> bool {
        self.winning_moves.contains(&mv.to_string())
    }

    /// A game's puzzles, each with its ply. A win that was followed through is one puzzle, and one that
    /// was found in a single move is none.
    pub fn of_game<'a>(moves: &[Move], reviews: &'a [MoveReview]) -> Vec<(usize, &'a Puzzle)> {
        let mut is_following = [false; 2];
        let mut puzzles = Vec::new();
        for (ply, (&mv, review)) in moves.iter().zip(reviews).enumerate() {
            let is_found = review.puzzle.as_ref().is_some_and(|puzzle| puzzle.is_solved_by(mv));
            let was_following = std::mem::replace(&mut is_following[review.mover as usize], is_found);
            let is_worth_setting = |puzzle: &&Puzzle| !is_found || (puzzle.plies > 1 && !was_following);
            puzzles.extend(review.puzzle.as_ref().filter(is_worth_setting).map(|puzzle| (ply, puzzle)));
        }
        puzzles
    }
}

/// The puzzles of a table such as `puzzles.csv`.
pub struct PuzzleTable {
    pub rules: Rules,
    pub puzzles: Vec<Puzzle>,
}

impl PuzzleTable {
    /// There is none unless the text has that table's header. `rules_named` is given the name of its variant.
    pub fn read(path: &Path, text: Text, rules_named: impl Fn(&str) -> Result<Rules>) -> Result<Option<PuzzleTable>> {
        let mut table = Table::new(path, text)?;
        if !table.find_header(&["winning_moves"]).unwrap_or(false) {
            return Ok(None);
        }
        let columns = table.columns(["position", "side_to_move", "winning_moves", "plies"])?;
        let variant = table.column("variant");
        let mut found: Option<PuzzleTable> = None;
        let mut first_name = None;
        while table.advance()? {
            let name = variant.map(|column| from_text(table.cell(column).trim()).to_owned()).unwrap_or_default();
            let first_name = first_name.get_or_insert_with(|| name.clone());
            if !name.is_empty() && name != *first_name {
                let cause =
                    format!("this puzzle is for {name}, and the first for {first_name}; open one variant at a time");
                return Err(table.fault(cause).into());
            }
            let found = match &mut found {
                Some(found) => found,
                None => found.insert(PuzzleTable { rules: rules_named(&name)?, puzzles: Vec::new() }),
            };
            if found.puzzles.len() == MAX_PUZZLES_READ {
                return Err(table.fault(format!("a table has at most {MAX_PUZZLES_READ} puzzles")).into());
            }
            let cells = columns.map(|column| table.cell(column));
            let puzzle = from_cells(&found.rules, cells.each_ref().map(|cell| cell.trim()));
            found.puzzles.push(puzzle.map_err(|cause| table.fault(cause))?);
        }
        found.map(Some).ok_or_else(|| Error::input(path.display(), "this table has no puzzle"))
    }
}

fn from_cells(rules: &Rules, [position, side, answers, plies]: [&str; 4]) -> Result<Puzzle, tafl_engine::Error> {
    let position = Position::parse(rules, position, side.parse()?)?;
    let legal = |text: &str| text.parse().and_then(|mv| position.check(mv).map(|()| mv.to_string()));
    let winning_moves: Vec<String> = answers.split_whitespace().map(legal).collect::<Result<_, _>>()?;
    let plies = whole_number("plies", plies)? as usize;
    if winning_moves.is_empty() || !(1..=MAX_PLIES).contains(&plies) {
        return Err(tafl_engine::Error::new(format!("a puzzle needs a winning move, and from 1 to {MAX_PLIES} plies")));
    }
    Ok(Puzzle { position: position.record(), side_to_move: position.side_to_move(), winning_moves, plies })
}
