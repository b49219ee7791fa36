//! One thread's state in a search, and the steps that every kind of node shares.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use tafl_engine::{Move, Position, Side, Undo};
use tafl_evaluation::{Evaluator, Isa, MAX_PLY};

use super::Task;
use super::history::History;
use super::picker::Picker;
use super::table::Table;
use super::thrift::Thrift;
use super::trail::Trail;
use crate::score::WIN;

/// What a thread keeps from one search to the next.
pub(super) struct Memory<E> {
    pub evaluator: E,
    pub history: History,
    pub trail: Trail,
    pub frames: Vec<Frame>,
}

/// What a thread keeps for each ply.
pub(super) struct Frame {
    pub picker: Picker,
    pub killers: [Move; 2],
    /// The move being searched from here; `Move::NONE` for a pass.
    pub mv: Move,
    /// The best line from here, in nodes that have one.
    pub line: Vec<Move>,
}

impl<E: Evaluator> Memory<E> {
    pub fn new(evaluator: E) -> Memory<E> {
        let frame = |_| Frame { picker: Picker::new(), killers: [Move::NONE; 2], mv: Move::NONE, line: Vec::new() };
        Memory {
            evaluator,
            history: History::new(),
            trail: Trail::new(),
            frames: (0..MAX_PLY + 2).map(frame).collect(),
        }
    }
}

/// When a search must stop.
#[derive(Clone, Copy)]
pub(super) struct Budget<'a> {
    pub nodes: u64,
    pub deadline: Option<Instant>,
    /// Raised by another thread.
    pub flags: [&'a AtomicBool; 2],
}

/// What is at stake for the king in a position.
pub(super) enum Crisis {
    /// The game is as good as over, with this score for the side to move.
    Decided(i32),
    /// The attackers must block this move.
    Escape(Move),
    None,
}

pub(super) struct Worker<'a, E, I> {
    pub isa: I,
    pub position: Position,
    pub memory: &'a mut Memory<E>,
    pub table: &'a Table,
    pub budget: Budget<'a>,
    pub nodes: u64,
    /// The count of nodes at which to look at the budget again.
    pub next_check: u64,
    pub is_stopped: bool,
    thrift: Thrift,
    salt: u64,
}

impl<'a, E: Evaluator, I: Isa> Worker<'a, E, I> {
    pub fn new(isa: I, task: &Task<'a>, memory: &'a mut Memory<E>) -> Self {
        let Task { game, thrift, table, budget, .. } = *task;
        let thrift = Thrift::new(thrift, game.position());
        memory.evaluator.reset(game.position());
        memory.trail.reset(game);
        Worker {
            isa,
            position: game.position().clone(),
            memory,
            table,
            budget,
            nodes: 0,
            next_check: u64::MAX,
            is_stopped: false,
            thrift,
            salt: thrift.salt(),
        }
    }

    #[cold]
    pub fn check_budget(&mut self) {
        let Budget { nodes, deadline, flags } = self.budget;
        self.is_stopped = self.nodes >= nodes
            || deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || flags.iter().any(|flag| flag.load(Relaxed));
        self.next_check = (self.nodes + 128).min(nodes);
    }

    #[inline(always)]
    pub fn evaluate(&self) -> i32 {
        self.thrift.adjust(self.memory.evaluator.evaluate(self.isa, &self.position), &self.position)
    }

    /// What the table knows the position by.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.position.hash() ^ self.salt
    }

    #[inline(always)]
    pub fn crisis(&mut self, ply: usize) -> Crisis {
        let exits = self.position.exits();
        let win_in = |plies: usize| WIN - (ply + plies) as i32;
        if self.position.side_to_move() == Side::Defenders {
            return if exits.any() { Crisis::Decided(win_in(1)) } else { Crisis::None };
        }
        if self.position.king_capture(self.memory.frames[ply].picker.scratch()).is_some() {
            return Crisis::Decided(win_in(1));
        }
        if !exits.any() {
            return Crisis::None;
        }
        match exits.moves().next() {
            _ if self.memory.trail.is_last_quiet_ply() => Crisis::Decided(0),
            Some(escape) if exits.count() == 1 => Crisis::Escape(escape),
            _ => Crisis::Decided(-win_in(2)),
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
        self.memory.frames[ply].mv = mv;
        self.memory.frames[ply + 1].line.clear();
        self.memory.trail.push(self.position.hash(), made.is_capture());
        let win = WIN - ply as i32 - 1;
        let verdict = match self.position.ending() {
            Some(ending) => Some(if ending.winner == made.piece().side().into() { win } else { -win }),
            None => self.memory.trail.verdict(&self.position, ply + 1),
        };
        let score = match verdict {
            Some(score) => score,
            None => {
                self.memory.evaluator.push(&self.position, &made);
                let score = search(self, &made);
                self.memory.evaluator.pop();
                score
            }
        };
        self.memory.trail.pop();
        self.position.unmake(&made);
        score
    }

    /// Makes `mv`, and the line below it, the best line from `ply`.
    pub fn extend_line(&mut self, ply: usize, mv: Move) {
        let (here, below) = self.memory.frames.split_at_mut(ply + 1);
        let line = &mut here[ply].line;
        line.clear();
        line.push(mv);
        line.extend_from_slice(&below[0].line);
    }
}
