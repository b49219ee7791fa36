//! Judging the moves of one game.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use tafl_agents::{Limit, Proof, Request, Searcher};
use tafl_engine::{Dice, Game, Move, Position, Side, WrittenMove};

use crate::puzzle::{self, Puzzle};

/// How much more than the first look each later one searches, and the loss that calls for it.
const SECOND_LOOKS: [(u32, f64); 2] = [(6, 0.03), (36, 0.15)];
/// Every win this short is found.
pub const CERTAIN_PLIES: usize = 5;
/// How far the solver looks for a win that is still there, after a move that missed a shorter one.
const SLOWER_WIN: (usize, u64) = (41, 10_000_000);
const LINE_PLIES: usize = 9;

/// How bad a move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    /// Each with the least loss that earns it.
    pub const ALL: [(Judgement, f64); 3] =
        [(Judgement::Inaccuracy, 0.05), (Judgement::Mistake, 0.1), (Judgement::Blunder, 0.2)];

    fn of(loss: f64) -> Option<Judgement> {
        Judgement::ALL.into_iter().rfind(|&(_, least)| loss >= least).map(|(judgement, _)| judgement)
    }

    pub fn name(self) -> &'static str {
        ["inaccuracy", "mistake", "blunder"][self as usize]
    }

    /// As annotators write it after the move.
    pub fn mark(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }
}

/// What the critic makes of a move. Scores are the defenders'.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MoveReview {
    pub mover: Side,
    /// After the best move.
    pub best_score: f64,
    /// After the move that was played.
    pub score: f64,
    /// What the mover gave away, in expected score.
    pub loss: f64,
    pub judgement: Option<Judgement>,
    /// The best move and the play expected after it, with their captures.
    pub best_line: Vec<String>,
    /// The length of a proved win that the move threw away.
    pub missed_win: Option<usize>,
    /// Of the position before the move.
    pub puzzle: Option<Puzzle>,
}

/// One search of a position.
#[derive(Clone)]
struct Look {
    defender_score: f64,
    /// Within how many plies the search sees the game won.
    plies_to_end: Option<usize>,
    line: Vec<Move>,
}

impl Look {
    fn for_side(&self, side: Side) -> f64 {
        if side == Side::Defenders { self.defender_score } else { 1.0 - self.defender_score }
    }

    fn plies_to_win(&self, side: Side) -> Option<usize> {
        self.plies_to_end.filter(|_| self.for_side(side) > 0.5)
    }
}

/// A game under review. Threads can share it, and no answer depends on the order of the questions.
pub struct Critic {
    start: Position,
    moves: Vec<Move>,
    /// If not, a repetition at the end did not count where the game was played.
    ends_by_the_rules: bool,
    request: Request,
    /// By position, and by how deep.
    looks: Vec<[OnceLock<Look>; 1 + SECOND_LOOKS.len()]>,
}

/// Moves as they are written, with their captures.
pub(crate) fn written(position: &Position, moves: &[Move]) -> Vec<String> {
    let mut position = position.clone();
    moves.iter().map(|&mv| WrittenMove::from(&position.make(mv)).to_string()).collect()
}

fn after(game: &Game, mv: Move) -> Game {
    let mut next = game.clone();
    next.play_unchecked(mv);
    next
}

fn rounded(score: f64) -> f64 {
    (score * 1e4).round() / 1e4
}

impl Critic {
    /// The first look at each position, unless the user asks for another.
    pub const NODES: u64 = 20_000;

    /// For legal `moves`. `request` is that of the first look.
    pub fn new(start: Position, moves: Vec<Move>, ends_by_the_rules: bool, mut request: Request) -> Critic {
        request.noise = 0.0;
        let looks = (0..=moves.len()).map(|_| Default::default()).collect();
        Critic { start, moves, ends_by_the_rules, request, looks }
    }

    /// The game after so many plies. Where it went on past a repetition, its past is dropped.
    fn game_at(&self, ply: usize) -> Game {
        let mut game = Game::from_position(self.start.clone());
        for (plies, &mv) in (1..).zip(&self.moves[..ply]) {
            game.play_unchecked(mv);
            if plies < self.moves.len() || !self.ends_by_the_rules {
                game.go_on();
            }
        }
        game
    }

    fn search(&self, game: &Game, level: usize, searcher: &mut Searcher) -> Look {
        if let Some(defender_score) = game.ending().and_then(|ending| ending.winner.score(Side::Defenders)) {
            return Look { defender_score, plies_to_end: Some(0), line: Vec::new() };
        }
        let mut request = self.request.clone();
        let times = level.checked_sub(1).map_or(1, |index| SECOND_LOOKS[index].0);
        request.limit = match request.limit {
            Limit::Nodes(nodes) => Limit::Nodes(nodes.saturating_mul(times.into())),
            Limit::Time(time) => Limit::Time(time * times),
            Limit::Depth(depth) => Limit::Depth(depth + 2 * level as u32),
            limit => limit,
        };
        searcher.forget();
        let best = searcher.search(game, &request, &mut Dice::new(0)).variations.swap_remove(0);
        let defender_score = best.score.defender_score(game.position().side_to_move());
        Look { defender_score, plies_to_end: best.score.plies_to_end(), line: best.moves }
    }

    fn look(&self, ply: usize, level: usize, searcher: &mut Searcher) -> &Look {
        self.looks[ply][level].get_or_init(|| self.search(&self.game_at(ply), level, searcher))
    }

    /// The looks before and after a move, as deep as its loss calls for, and how deep that is.
    fn looks_around(&self, ply: usize, mover: Side, searcher: &mut Searcher) -> (&Look, &Look, usize) {
        let mut level = 0;
        loop {
            let before = self.look(ply, level, searcher);
            let after = self.look(ply + 1, level, searcher);
            let mut loss = before.for_side(mover) - after.for_side(mover);
            if level == 0 && ply + 2 < self.looks.len() {
                // The opponent's reply may show what the first look missed.
                loss = loss.max((after.for_side(mover) - self.look(ply + 2, 0, searcher).for_side(mover)) / 2.0);
            }
            if SECOND_LOOKS.get(level).is_none_or(|&(_, suspect)| loss < suspect) {
                return (before, after, level);
            }
            level += 1;
        }
    }

    fn win(&self, game: &Game, side: Side, plies: usize, nodes: u64) -> Option<Proof> {
        puzzle::solve(game, plies, nodes, &self.request.stop).proof.filter(|proof| proof.winner == side)
    }

    /// Reviews the move that follows `ply` plies. If the request was stopped meanwhile, this critic is of no more use.
    pub fn review(&self, ply: usize, searcher: &mut Searcher) -> MoveReview {
        let (game, played) = (self.game_at(ply), self.moves[ply]);
        let mover = game.position().side_to_move();
        let (before, outcome, level) = self.looks_around(ply, mover, searcher);
        let (mut best, mut outcome) = (before.clone(), outcome.clone());
        let as_played = |outcome: &Look| Look { line: [&[played], &outcome.line[..]].concat(), ..outcome.clone() };
        let (mut missed_win, mut puzzle) = (None, None);
        // The first release let a few games go on past a fort, where there is nothing to choose.
        if game.ending().is_some() {
            best = as_played(&outcome);
        } else if let Some(win) = self.win(&game, mover, CERTAIN_PLIES, u64::MAX) {
            let next = after(&game, played);
            let defender_score = f64::from(mover == Side::Defenders);
            puzzle = Puzzle::find(game.position(), win.plies, u64::MAX, &self.request.stop);
            best = Look { defender_score, plies_to_end: Some(win.plies), line: win.line };
            let (plies, nodes) =
                if outcome.plies_to_win(mover).is_some() { (win.plies - 1, u64::MAX) } else { SLOWER_WIN };
            if let Some(proof) = puzzle::solve(&next, plies, nodes, &self.request.stop).proof {
                let defender_score = f64::from(proof.winner == Side::Defenders);
                outcome = Look { defender_score, plies_to_end: Some(proof.plies), line: proof.line };
                if proof.winner != mover {
                    missed_win = Some(win.plies);
                } else if proof.plies < win.plies {
                    best = as_played(&outcome);
                }
            } else if outcome.plies_to_win(mover).is_none() {
                outcome = self.look(ply + 1, SECOND_LOOKS.len(), searcher).clone();
                missed_win = outcome.plies_to_win(mover).is_none().then_some(win.plies);
            }
        } else {
            if let Some(plies) = before.plies_to_win(mover).filter(|&plies| plies <= puzzle::MAX_PLIES) {
                puzzle = Puzzle::find(game.position(), plies, puzzle::NODES, &self.request.stop);
            }
            let loss = |best: &Look| best.for_side(mover) - outcome.for_side(mover);
            if Judgement::of(loss(&best)).is_some() && !game.mirror_images(played).contains(&best.line[0]) {
                // The move played has been seen a ply further than its rival, which may be no better.
                let rival = self.search(&after(&game, best.line[0]), level, searcher);
                if loss(&rival) < loss(&best) {
                    best = Look { line: [&best.line[..1], &rival.line].concat(), ..rival };
                }
            }
            if loss(&best) <= 0.0 || game.mirror_images(played).contains(&best.line[0]) {
                best = as_played(&outcome);
            }
        }
        let loss = rounded((best.for_side(mover) - outcome.for_side(mover)).max(0.0));
        best.line.truncate(LINE_PLIES);
        MoveReview {
            mover,
            best_score: rounded(best.defender_score),
            score: rounded(outcome.defender_score),
            loss,
            judgement: missed_win.map(|_| Judgement::Blunder).or(Judgement::of(loss)),
            best_line: written(game.position(), &best.line),
            missed_win,
            puzzle,
        }
    }
}

impl MoveReview {
    /// The mover's expected score after the best move.
    pub fn chances(&self) -> f64 {
        if self.mover == Side::Defenders { self.best_score } else { 1.0 - self.best_score }
    }

    /// Whether a piece goes berserk in the best line, so that its plies are not two to a move.
    fn best_line_has_a_run(&self) -> bool {
        let moves: Vec<Move> = self.best_line.iter().filter_map(|text| text.parse().ok()).collect();
        moves.windows(2).any(|pair| pair[0].to() == pair[1].from())
    }

    /// Why the move is blamed, if it is.
    pub fn comment(&self) -> Option<String> {
        let blame = ["An inaccuracy", "A mistake", "A blunder"][self.judgement? as usize];
        let best = &self.best_line[0];
        let before = 100.0 * self.chances();
        let after = 100.0 * (self.chances() - self.loss).max(0.0);
        let left = format!("No forced win is proved now, and the {} have {:.0}%.", self.mover, after.min(99.0));
        Some(match self.missed_win {
            Some(1) => format!("{blame}: {best} would have won at once. {left}"),
            Some(plies) if self.best_line_has_a_run() => {
                format!("{blame}: {best} would have won in {plies} plies. {left}")
            }
            Some(plies) => format!("{blame}: {best} would have won in {} moves. {left}", plies.div_ceil(2)),
            None => format!("{blame}: the {} fall from {before:.0}% to {after:.0}%. Better was {best}.", self.mover),
        })
    }
}
