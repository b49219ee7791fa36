//! One thread's state in a search, and the steps that every kind of node shares.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use tafl_engine::{Move, Position, Side, Undo};
use tafl_evaluation::{DRAW_IN_A_VIEW, Evaluator, Isa, MAX_EVAL, MAX_PLY};

use super::Task;
use super::correction::Correction;
use super::history::History;
use super::move_picker::{MovePicker, Stage};
use super::path::Path;
use super::thrift::Thrift;
use super::transposition::{Entry, TranspositionTable};
use super::tuning::{self, Tuning};
use crate::score::{Score, WIN};

/// Mixed into the table's keys, since the scores of two views must not meet there.
const VIEW_SALTS: [u64; 2] = [0xbb67_ae85_84ca_a73b, 0x6a09_e667_f3bc_c908];

/// What a thread keeps from one search to the next.
pub(super) struct ThreadData<E> {
    pub evaluator: E,
    pub history: History,
    /// By the side that searches, since their views err differently.
    corrections: [Correction; 2],
    pub path: Path,
    pub frames: Vec<Frame>,
}

/// What a thread keeps for each ply.
pub(super) struct Frame {
    pub picker: MovePicker,
    pub killers: [Move; 2],
    /// The move being searched from here; `Move::NONE` for a null move.
    pub mv: Move,
    /// The principal variation from here, in nodes that have one.
    pub pv: Vec<Move>,
}

impl<E: Evaluator> ThreadData<E> {
    pub fn new(evaluator: E) -> ThreadData<E> {
        let frame = |_| Frame { picker: MovePicker::new(), killers: [Move::NONE; 2], mv: Move::NONE, pv: Vec::new() };
        ThreadData {
            evaluator,
            history: History::new(),
            corrections: [Correction::new(), Correction::new()],
            path: Path::new(),
            frames: (0..MAX_PLY + 2).map(frame).collect(),
        }
    }

    pub fn forget(&mut self) {
        self.history = History::new();
        self.corrections = [Correction::new(), Correction::new()];
        self.frames.iter_mut().for_each(|frame| frame.killers = [Move::NONE; 2]);
    }
}

/// When a search must stop.
#[derive(Clone, Copy)]
pub(super) struct Budget<'a> {
    pub nodes: u64,
    pub deadline: Option<Instant>,
    /// Raised by the main thread when it has its answer.
    pub done: &'a AtomicBool,
    /// Raised by the caller.
    pub stop: &'a AtomicBool,
}

/// What is at stake for the king in a position.
pub(super) enum Threat {
    /// The game is as good as over, with this score for the side to move.
    Decided(i32),
    /// The attackers must block this move.
    Escape(Move),
    None,
}

pub(super) struct Worker<'a, E, I> {
    pub isa: I,
    pub position: Position,
    pub data: &'a mut ThreadData<E>,
    pub table: &'a TranspositionTable,
    pub budget: Budget<'a>,
    pub nodes: u64,
    /// The count of nodes at which to look at the budget again.
    pub next_check: u64,
    pub is_stopped: bool,
    /// The earliest ply that a verdict of the past has rested on, since this was last reset.
    pub rests_on: i32,
    pub tuning: Tuning,
    thrift: Thrift,
    root_side: Side,
    view: Option<Side>,
    /// What a draw is worth to the side whose view it takes.
    draw: i32,
    salt: u64,
    prunes: bool,
}

impl<'a, E: Evaluator, I: Isa> Worker<'a, E, I> {
    pub fn new(isa: I, task: &Task<'a>, data: &'a mut ThreadData<E>) -> Self {
        let Task { game, thrift, table, budget, .. } = *task;
        let thrift = Thrift::new(thrift, game.position());
        data.evaluator.reset(game.position());
        data.path.reset(game);
        let view = task.view.filter(|_| data.evaluator.has_views());
        data.evaluator.take_view(view);
        Worker {
            tuning: Tuning::new(data.evaluator.has_policy(), game.position().rules()),
            isa,
            position: game.position().clone(),
            data,
            table,
            budget,
            nodes: 0,
            next_check: u64::MAX,
            is_stopped: false,
            rests_on: i32::MAX,
            thrift,
            root_side: game.position().side_to_move(),
            view,
            draw: view.map_or(0, |_| Score::from_expected(DRAW_IN_A_VIEW).0),
            salt: thrift.salt() ^ view.map_or(0, |side| VIEW_SALTS[side as usize]),
            prunes: task.prunes,
        }
    }

    /// Whether to save work in the ways that can change a score.
    #[inline(always)]
    pub fn prunes(&self) -> bool {
        !cfg!(test) || self.prunes
    }

    #[cold]
    pub fn check_budget(&mut self) {
        let Budget { nodes, deadline, done, stop } = self.budget;
        self.is_stopped = self.nodes >= nodes
            || deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || done.load(Relaxed)
            || stop.load(Relaxed);
        self.next_check = (self.nodes + 128).min(nodes);
    }

    #[inline(always)]
    pub fn evaluate(&self) -> i32 {
        let eval = self.thrift.adjust(self.data.evaluator.evaluate(self.isa, &self.position), &self.position);
        if !self.data.evaluator.has_policy() {
            return eval;
        }
        (eval + self.data.corrections[self.root_side as usize].of(&self.position)).clamp(1 - MAX_EVAL, MAX_EVAL - 1)
    }

    /// Corrects later evaluations by what the search of this position found, if that bounds its `eval`'s error.
    #[inline(always)]
    pub fn learn_correction(&mut self, eval: i32, found: &Entry) {
        let is_informative = found.score.abs() < MAX_EVAL && found.gives_cutoff(eval - 1, eval + 1);
        if self.data.evaluator.has_policy() && is_informative {
            self.data.corrections[self.root_side as usize].learn(&self.position, found.depth, found.score - eval);
        }
    }

    /// The next move to try from `ply`, unless its stage comes after `last`.
    #[inline(always)]
    pub fn next_move(&mut self, ply: usize, last: Stage) -> Option<(Move, Stage)> {
        let ThreadData { evaluator, history, frames, .. } = &mut *self.data;
        let position = &self.position;
        let (isa, side) = (self.isa, position.side_to_move());
        frames[ply].picker.next(
            position,
            last,
            #[inline(always)]
            |stage, moves, scores| {
                if stage == Stage::Quiet && evaluator.has_policy() {
                    isa.enter(
                        #[inline(always)]
                        || evaluator.rate_moves(position, moves, scores),
                    );
                    scores
                        .iter_mut()
                        .zip(moves)
                        .for_each(|(score, &mv)| *score = tuning::prior(*score) + history.score(side, mv));
                } else {
                    scores.iter_mut().zip(moves).for_each(|(score, &mv)| *score = history.score(side, mv));
                }
            },
        )
    }

    /// The score of a line from the root, as an onlooker would judge its end: with no thrift, and no dread of a stall.
    pub fn onlookers_score(&mut self, line: &[Move], score: i32) -> i32 {
        if !(self.thrift.is_active() || self.view.is_some()) || score.abs() >= MAX_EVAL {
            return score;
        }
        self.judge_end(line, 0)
    }

    /// The search's lines run to the position that it scored, which is a draw unless it was evaluated.
    fn judge_end(&mut self, line: &[Move], ply: usize) -> i32 {
        let Some((&mv, rest)) = line.split_first() else {
            if matches!(self.threat(ply), Threat::Decided(0)) {
                return 0;
            }
            self.data.evaluator.take_view(None);
            let score = self.data.evaluator.evaluate(self.isa, &self.position);
            self.data.evaluator.take_view(self.view);
            return score;
        };
        let made = self.position.make(mv);
        self.data.path.push(self.position.hash(), made.is_capture());
        let mut score = 0;
        if self.position.ending().is_none() && self.data.path.verdict(&self.position, ply + 1).is_none() {
            self.data.evaluator.push(&self.position, &made);
            score = self.judge_end(rest, ply + 1);
            self.data.evaluator.pop();
        }
        self.data.path.pop();
        self.position.unmake(&made);
        if made.keeps_turn() { score } else { -score }
    }

    #[inline(always)]
    fn draw_for(&self, side: Side) -> i32 {
        if self.view == Some(side) { self.draw } else { -self.draw }
    }

    /// What the table knows the position by.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.position.hash() ^ self.salt
    }

    #[inline(always)]
    pub fn threat(&mut self, ply: usize) -> Threat {
        let exits = self.position.exits();
        let win_in = |plies: usize| WIN - (ply + plies) as i32;
        if self.position.side_to_move() == Side::Defenders {
            return if exits.any() { Threat::Decided(win_in(1)) } else { Threat::None };
        }
        if self.position.king_capture(self.data.frames[ply].picker.scratch()).is_some() {
            return Threat::Decided(win_in(1));
        }
        if !exits.any() {
            return Threat::None;
        }
        match exits.moves().next() {
            _ if self.data.path.is_last_quiet_ply() => {
                self.rests_on = self.rests_on.min(self.data.path.before_last_capture(ply));
                Threat::Decided(0)
            }
            Some(escape) if exits.count() == 1 || self.position.rules().has_special_play() => Threat::Escape(escape),
            _ => Threat::Decided(-win_in(2)),
        }
    }

    /// Makes a move from `ply`, and scores it for its mover: by the rules if it ends the game, else
    /// by `search`.
    #[inline(always)]
    pub fn try_move(&mut self, mv: Move, ply: usize, search: impl FnOnce(&mut Self, &Undo) -> i32) -> i32 {
        self.nodes += 1;
        if self.nodes >= self.next_check {
            self.check_budget();
        }
        let made = self.position.make(mv);
        self.data.frames[ply].mv = mv;
        self.data.frames[ply + 1].pv.clear();
        self.data.path.push(self.position.hash(), made.is_capture());
        let win = WIN - ply as i32 - 1;
        let verdict = match self.position.ending() {
            Some(ending) => Some(if ending.winner == made.piece().side().into() { win } else { -win }),
            None => self.data.path.verdict(&self.position, ply + 1).map(|verdict| {
                self.rests_on = self.rests_on.min(verdict.rests_on);
                if verdict.score == 0 { self.draw_for(made.piece().side()) } else { verdict.score }
            }),
        };
        let score = match verdict {
            Some(score) => score,
            None => {
                self.data.evaluator.push(&self.position, &made);
                let score = search(self, &made);
                self.data.evaluator.pop();
                score
            }
        };
        self.data.path.pop();
        self.position.unmake(&made);
        score
    }

    /// Makes `mv`, and the line below it, the best line from `ply`.
    pub fn update_pv(&mut self, ply: usize, mv: Move) {
        let (here, below) = self.data.frames.split_at_mut(ply + 1);
        let line = &mut here[ply].pv;
        line.clear();
        line.push(mv);
        line.extend_from_slice(&below[0].pv);
    }
}
