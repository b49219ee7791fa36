//! The search: proof numbers, with each leaf's number estimated by the guide.
//!
//! The winner's position costs what its cheapest move does, and the loser's the sum of its replies. The
//! cheapest move is worked on until it is clearly no longer the cheapest, and its hardest reply first.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use tafl_engine::{Dice, Game, Move, MoveList, Position, Side};

use crate::Guide;
use crate::forcing::Forcing;
use crate::lessons::{Lesson, Notes};
use crate::referee::Referee;
use crate::table::Table;
use crate::tree::{Edge, Node};
use crate::tuning::{FIRST_CANDIDATES, Trust};

const NODES_BETWEEN_CHECKS: u64 = 4096;

/// When to pause.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    /// How many more moves may be made.
    pub nodes: u64,
    pub deadline: Option<Instant>,
    pub stop: &'a AtomicBool,
}

/// The search for one side's win from one position. It can be paused and carried on.
pub struct Prover {
    pub(crate) referee: Referee,
    pub(crate) forcing: Forcing,
    pub(crate) table: Table,
    guide: Guide,
    root: Edge,
    max_plies: u8,
    max_bytes: usize,
    /// At least what the tree takes.
    tree_bytes: usize,
    /// The hashes of the positions from the root to the present one.
    path: Vec<u64>,
    /// By plies left, the winner's move that last won.
    killers: Vec<Move>,
    next_check: u64,
    last_node: u64,
    is_paused: bool,
    moves: MoveList,
    notes: Option<Notes>,
}

impl Prover {
    /// For a game that is not over. The game's past counts, as the rules say.
    pub fn new(game: &Game, winner: Side, max_plies: usize, guide: Guide, megabytes: usize) -> Prover {
        let mut prover = Prover {
            referee: Referee::new(game, winner),
            forcing: Forcing::new(),
            table: Table::default(),
            guide,
            root: Edge::new(Move::NONE, 0.0),
            max_plies: 0,
            max_bytes: megabytes.max(1) << 20,
            tree_bytes: 0,
            path: Vec::new(),
            killers: vec![Move::NONE; 256],
            next_check: 0,
            last_node: 0,
            is_paused: false,
            moves: MoveList::new(),
            notes: None,
        };
        prover.turn_to(game, max_plies);
        prover
    }

    /// Starts on another position of the same rules. What has been proved is kept, while there is room.
    pub fn turn_to(&mut self, game: &Game, max_plies: usize) {
        // The whole win must fit before the quiet limit, whatever it captures.
        let limit = game
            .rules()
            .quiet_limit()
            .map_or(usize::MAX, |limit| limit.saturating_sub(game.since_last_capture().len()));
        self.restart(Referee::new(game, self.referee.winner), max_plies.min(limit));
    }

    /// The same for a position that stands inside a larger proof, which sees to the quiet limit.
    pub fn turn_to_without_past(&mut self, position: &Position, max_plies: usize) {
        self.restart(Referee::without_past(position, self.referee.winner), max_plies);
    }

    fn restart(&mut self, referee: Referee, max_plies: usize) {
        if !self.referee.has_the_past_of(&referee) || self.table.bytes() > self.max_bytes / 4 {
            self.table.clear();
        }
        self.max_plies = max_plies.min(u8::MAX.into()) as u8;
        self.referee = referee;
        self.root = Edge::new(Move::NONE, 0.0);
        self.tree_bytes = 0;
    }

    /// For the positions that come next.
    pub fn set_guide(&mut self, guide: Guide) {
        self.guide = guide;
    }

    /// Moves made for this position.
    pub fn nodes(&self) -> u64 {
        self.referee.nodes
    }

    /// An estimate of the work that is left, for comparing positions. It is infinite if no win can be found.
    pub fn cost(&self) -> f32 {
        self.root.cost
    }

    /// The root's moves that are neither proved nor failed, each with its [cost](Prover::cost).
    pub fn open_moves(&self) -> Vec<(Move, f32)> {
        let edges = self.root.node.iter().flat_map(|node| &node.edges);
        edges.filter(|edge| edge.cost.is_finite()).map(|edge| (edge.mv, edge.cost)).collect()
    }

    /// From now on it notes what a sample of its positions cost.
    pub fn take_notes(&mut self, dice: Dice) {
        self.notes = Some(Notes::new(dice));
    }

    /// What it has noted since this was last asked, and a sample of the positions that are still open.
    pub fn lessons(&mut self) -> Vec<Lesson> {
        let Some(notes) = &mut self.notes else { return Vec::new() };
        notes.add_tree(&mut self.referee.position, &self.root);
        std::mem::take(&mut notes.lessons)
    }

    fn note(&mut self, work: u64, rest: f32) {
        if let Some(notes) = &mut self.notes {
            notes.add(&self.referee.position, work, rest);
        }
    }

    /// Whether more search would get nowhere: every line has failed, or the memory is full of proved positions.
    pub fn is_stuck(&self) -> bool {
        self.root.cost.is_infinite() || self.table.bytes() > self.max_bytes / 2
    }

    /// Searches on, and gives the length of the win if it is proved.
    pub fn run(&mut self, budget: Budget) -> Option<usize> {
        self.last_node = self.referee.nodes.saturating_add(budget.nodes);
        let mut root = std::mem::replace(&mut self.root, Edge::new(Move::NONE, 0.0));
        let plies = loop {
            self.is_paused = false;
            self.next_check = self.referee.nodes + 1;
            let plies = self.visit(&mut root, self.max_plies, f32::MAX, &budget);
            if plies.is_some() || !self.is_paused || self.is_spent(&budget) {
                break plies;
            }
            let mut work = 0;
            while self.tree_bytes > self.max_bytes / 4 {
                self.tree_bytes = root.prune(work);
                work = 4 * work.max(100);
            }
        };
        self.root = root;
        plies.map(usize::from)
    }

    fn is_spent(&self, budget: &Budget) -> bool {
        self.referee.nodes >= self.last_node
            || self.table.bytes() > self.max_bytes / 2
            || budget.stop.load(Relaxed)
            || budget.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn must_pause(&mut self, budget: &Budget) -> bool {
        if self.referee.nodes >= self.next_check {
            self.next_check = self.referee.nodes + NODES_BETWEEN_CHECKS;
            self.is_paused = self.is_spent(budget) || self.tree_bytes > self.max_bytes / 2;
        }
        self.is_paused
    }

    /// Works on the present position, which `edge` led to, until it is proved or costs more than `limit`.
    fn visit(&mut self, edge: &mut Edge, left: u8, limit: f32, budget: &Budget) -> Option<u8> {
        let hash = self.referee.position.hash();
        let nodes_before = self.referee.nodes;
        let is_winners_turn = self.referee.is_winners_turn();
        if edge.node.is_none()
            && is_winners_turn
            && let Some((_, plies)) = self.forcing.shortest_win(&mut self.referee, left)
        {
            self.note(self.referee.nodes - nodes_before, 0.0);
            return Some(plies);
        }
        if let Some((_, plies)) = self.table.get(hash).filter(|&(_, plies)| plies <= left) {
            return Some(plies);
        }
        if edge.node.is_none() && (left == 0 || self.path.contains(&hash)) {
            edge.cost = f32::INFINITY;
            return None;
        }
        let mut node =
            edge.node.take().unwrap_or_else(|| Box::new(Node { edges: Vec::new(), rest: 0.0, plies: 0, work: 0 }));
        self.path.push(hash);
        let outcome = match is_winners_turn {
            true => self.choose(&mut node, left, limit, budget),
            false => self.answer(&mut node, left, limit, budget).map(|plies| (Move::NONE, plies)),
        };
        self.path.pop();
        node.work += self.referee.nodes - nodes_before;
        match outcome {
            Ok((mv, plies)) => {
                self.table.insert(hash, mv, plies);
                self.note(node.work, 0.0);
                Some(plies)
            }
            Err(cost) => {
                if cost.is_infinite() {
                    self.note(node.work, cost);
                }
                edge.cost = cost;
                edge.node = cost.is_finite().then_some(node);
                None
            }
        }
    }

    fn descend(&mut self, edge: &mut Edge, left: u8, limit: f32, budget: &Budget) -> Option<u8> {
        let (made, _) = self.referee.make(edge.mv);
        let plies = self.visit(edge, left - 1, limit, budget);
        self.referee.unmake(&made);
        plies
    }

    /// The winner's turn. It gives the winning move and the plies, or else the cost.
    fn choose(&mut self, node: &mut Node, left: u8, limit: f32, budget: &Budget) -> Result<(Move, u8), f32> {
        let Trust { depth, patience, .. } = self.guide.trust();
        loop {
            let mut best = None;
            let mut least = node.rest;
            let mut second = f32::INFINITY;
            for (index, edge) in node.edges.iter().enumerate() {
                second = second.min(edge.cost.max(least));
                if edge.cost <= least {
                    best = Some(index);
                    least = edge.cost;
                }
            }
            let cost = least * depth;
            if node.rest > 0.0 && (cost > limit || self.must_pause(budget)) {
                return Err(cost);
            }
            let Some(edge) = best.map(|index| &mut node.edges[index]) else {
                match self.list_candidates(node, left) {
                    Some(mv) => return Ok((mv, 1)),
                    None => continue,
                }
            };
            let share = (limit / depth).min(second * patience).max(least);
            if let Some(plies) = self.descend(edge, left, share, budget) {
                self.killers[usize::from(left)] = edge.mv;
                return Ok((edge.mv, plies + 1));
            }
            // Rounding must not bring the search straight back.
            if !self.is_paused {
                edge.cost = edge.cost.max(least * 1.001);
            }
        }
    }

    /// The loser's turn. It gives the plies, or else the cost.
    fn answer(&mut self, node: &mut Node, left: u8, limit: f32, budget: &Budget) -> Result<u8, f32> {
        if node.rest == 0.0 {
            self.list_replies(node, left).ok_or(f32::INFINITY)?;
        }
        loop {
            let Some(hardest) =
                (0..node.edges.len()).max_by(|&a, &b| node.edges[a].cost.total_cmp(&node.edges[b].cost))
            else {
                return Ok(node.plies + 1);
            };
            let cost: f32 = node.edges.iter().map(|edge| edge.cost).sum();
            if cost > limit || self.must_pause(budget) {
                return Err(cost);
            }
            let edge = &mut node.edges[hardest];
            let before = edge.cost;
            match self.descend(edge, left, (limit - (cost - before)).max(before), budget) {
                Some(plies) => {
                    node.plies = node.plies.max(plies);
                    node.edges.swap_remove(hardest);
                }
                None => {
                    if !self.is_paused {
                        edge.cost = edge.cost.max(before * 1.001)
                    }
                }
            }
        }
    }

    /// Lists the winner's cheapest moves or, the second time, all the others. The root lists all at once. It gives a move that wins at once.
    fn list_candidates(&mut self, node: &mut Node, left: u8) -> Option<Move> {
        let (mut others, mut threats) = (Vec::new(), Vec::new());
        self.referee.sensible_moves(&mut self.moves);
        for &mv in self.moves.iter().filter(|&&mv| node.edges.iter().all(|edge| edge.mv != mv)) {
            let (made, has_won) = self.referee.make(mv);
            if has_won.is_none() && left > 1 && (made.keeps_turn() || self.referee.finishing_move().is_none()) {
                let is_apart = !self.guide.knows_costs() && (made.keeps_turn() || self.referee.is_threat());
                if is_apart { threats.push(mv) } else { others.push(mv) }
            }
            self.referee.unmake(&made);
            if has_won == Some(true) {
                return Some(mv);
            }
        }
        let mut edges = self.guide.price(&mut self.referee.position, self.referee.winner, &others, &threats);
        let killer = self.killers[usize::from(left)];
        edges.iter_mut().filter(|edge| edge.mv == killer).for_each(|edge| edge.cost *= self.guide.trust().killer);
        let is_first_time = node.rest == 0.0;
        node.rest = f32::INFINITY;
        let is_root = self.path.len() == 1;
        if is_first_time && !is_root && edges.len() > FIRST_CANDIDATES {
            node.rest = edges.select_nth_unstable_by(FIRST_CANDIDATES, |a, b| a.cost.total_cmp(&b.cost)).1.cost;
            edges.truncate(FIRST_CANDIDATES);
        }
        node.edges.reserve_exact(edges.len());
        node.edges.append(&mut edges);
        self.tree_bytes += node.bytes();
        None
    }

    /// Lists the loser's replies that do not lose at once. It fails if one of them ends the game otherwise.
    fn list_replies(&mut self, node: &mut Node, left: u8) -> Option<()> {
        if self.referee.finishing_move().is_some() {
            return None;
        }
        let mut replies = Vec::new();
        self.referee.sensible_moves(&mut self.moves);
        // Those that are left out lose at once.
        node.plies = u8::from(
            self.referee.winner == Side::Defenders && self.referee.position.exits().any() && !self.referee.has_a_past(),
        );
        // If the winner threatens anything, most replies are answered at once, and the rest give a truer cost.
        let is_menace = self.referee.is_threat() || self.forcing.is_menace(&mut self.referee, left);
        for &mv in self.moves.iter() {
            let (made, has_won) = self.referee.make(mv);
            match has_won {
                None if made.keeps_turn() => replies.push(mv),
                None if self.referee.finishing_move().is_some() => node.plies = node.plies.max(1),
                None if is_menace => match self.forcing.shortest_win(&mut self.referee, left - 1) {
                    Some((_, plies)) => node.plies = node.plies.max(plies),
                    None => replies.push(mv),
                },
                None => replies.push(mv),
                Some(_) => {}
            }
            self.referee.unmake(&made);
            if has_won == Some(false) {
                return None;
            }
        }
        if node.plies >= left {
            return None;
        }
        node.edges = self.guide.price(&mut self.referee.position, self.referee.winner, &replies, &[]);
        node.rest = f32::INFINITY;
        self.tree_bytes += node.bytes();
        Some(())
    }
}
