//! The hard positions, joined by their moves. Mirror images and transpositions are one position.
//!
//! A position's odds are the winner's log-odds, backed up by minimax over what is still open. Under a guide they stand
//! for costs, and the replies' costs add up. The winner keeps to a move until another looks clearly better, and the
//! hardest position in the plan is examined first, since it is the likeliest to change the plan.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use tafl_engine::{Error, Move, Orientation, Position, Rules, Side};
use tafl_prover::CostScale;

use crate::journal::{Entry, Fact, Stored};

/// Of a position that cannot be won from here.
const FAILED: f32 = f32::NEG_INFINITY;
/// Below these odds, a proof is not looked for.
pub(crate) const HOPELESS: f32 = -4.0;
/// What each ply takes from the odds, so that a line which makes no progress is given up in the end.
const PLY_COST: f32 = 0.03;
/// What a move gains for having been begun. Leaving it wastes its work.
const COMMITMENT: f32 = 1.0;
/// Costs leave out the work that is done, so they favour a move that is begun already.
const COMMITMENT_BY_COST: f32 = 0.3;
/// Under a guide, a move is not listed because the engine doubts that it wins at all.
const DOUBT: f32 = 2.0;

pub(crate) struct Edge {
    pub key: u64,
    /// Folded.
    pub mv: Move,
    /// Until its position has been examined.
    odds: f32,
}

pub(crate) enum Work {
    Part(Stored),
    Split { edges: Box<[Edge]>, is_whole: bool },
}

pub(crate) struct Node {
    pub work: Work,
    mover: Side,
    odds: f32,
    /// The odds of the hardest position that its plan has yet to examine.
    hardest: f32,
    /// The plies of its win, once it is proved.
    pub plies: Option<usize>,
    /// The edge by which the winner wins, or hopes to. With none, more moves are to be listed.
    pub choice: Option<usize>,
}

/// A position to examine.
pub(crate) struct Task {
    pub position: Position,
    /// Plies from the start of the descent.
    pub ply: usize,
    /// How many of the winner's moves are listed already.
    pub listed: usize,
}

#[derive(Default)]
pub(crate) struct Totals {
    pub parts: u64,
    pub positions: u64,
    pub nodes: u64,
    pub seconds: f64,
    pub edges: usize,
}

pub(crate) struct Tree {
    rules: Rules,
    pub winner: Side,
    /// Under a guide, the odds of a position that one attempt can just prove.
    reach: Option<f32>,
    pub nodes: HashMap<u64, Node>,
    /// The positions that a thread is examining.
    pub busy: HashSet<u64>,
    pub totals: Totals,
}

pub(crate) fn after(position: &Position, edge: &Edge) -> Position {
    let mut next = position.clone();
    next.make(Orientation::of(position).unfold(edge.mv)[0]);
    next
}

impl Tree {
    pub fn new(rules: &Rules, winner: Side, reach: Option<f32>) -> Tree {
        Tree {
            rules: rules.clone(),
            winner,
            reach,
            nodes: HashMap::new(),
            busy: HashSet::new(),
            totals: Totals::default(),
        }
    }

    pub fn is_by_cost(&self) -> bool {
        self.reach.is_some()
    }

    pub fn learn(&mut self, entry: Entry) -> Result<(), Error> {
        let position = Position::parse(&self.rules, &entry.position, entry.side)?;
        let orientation = Orientation::of(&position);
        self.totals.nodes += entry.nodes;
        self.totals.seconds += f64::from(entry.seconds);
        let known = self.nodes.get(&orientation.key());
        let node = match entry.fact {
            // Other positions may rest on the proof that it has.
            _ if known.is_some_and(|known| known.plies.is_some()) => return Ok(()),
            Fact::Proved(part) => {
                self.totals.parts += 1;
                self.totals.positions += part.positions;
                Node {
                    mover: entry.side,
                    plies: Some(part.plies),
                    work: Work::Part(part),
                    odds: f32::INFINITY,
                    hardest: f32::INFINITY,
                    choice: None,
                }
            }
            Fact::Split { moves, mut is_whole } => {
                let mut edges: Vec<Edge> = Vec::new();
                if let Some(Node { work: Work::Split { edges: listed, is_whole: was_whole }, .. }) =
                    self.nodes.remove(&orientation.key())
                {
                    self.totals.edges -= listed.len();
                    is_whole |= was_whole;
                    edges = listed.into();
                }
                for (text, odds) in moves {
                    let (mv, mut next) = (text.parse()?, position.clone());
                    next.play(mv)?;
                    let odds = if next.ending().is_some() { FAILED } else { odds };
                    let edge = Edge { key: next.canonical_hash(), mv: orientation.fold(mv), odds };
                    edges.extend(edges.iter().all(|known| known.mv != edge.mv).then_some(edge));
                }
                self.totals.edges += edges.len();
                Node {
                    mover: entry.side,
                    work: Work::Split { edges: edges.into(), is_whole },
                    odds: 0.0,
                    hardest: 0.0,
                    plies: None,
                    choice: None,
                }
            }
        };
        self.nodes.insert(orientation.key(), node);
        self.back_up(orientation.key(), &[]);
        Ok(())
    }

    pub fn plies(&self, key: u64) -> Option<usize> {
        self.nodes.get(&key)?.plies
    }

    pub fn odds(&self, key: u64) -> Option<f32> {
        Some(self.nodes.get(&key)?.odds)
    }

    fn edges(&self, key: u64) -> &[Edge] {
        match self.nodes.get(&key).map(|node| &node.work) {
            Some(Work::Split { edges, .. }) => edges,
            _ => &[],
        }
    }

    /// A move back to a position on the `path` gets nowhere.
    fn odds_after(&self, edge: &Edge, path: &[u64]) -> f32 {
        if path.contains(&edge.key) { FAILED } else { self.odds(edge.key).unwrap_or(edge.odds) }
    }

    fn hardest_after(&self, edge: &Edge) -> f32 {
        self.nodes.get(&edge.key).map_or(edge.odds, |node| node.hardest)
    }

    /// The least is the most urgent. Once all is within reach, a branch is finished before the next is begun, so that
    /// its positions can share the prover's table.
    fn urgency(&self, edge: &Edge, path: &[u64]) -> (f32, f32) {
        (self.reach.map_or(0.0, |reach| self.hardest_after(edge).min(reach)), self.odds_after(edge, path))
    }

    /// Brings a position up to date with those after it. A proof rests only on earlier proofs, so it has no cycle.
    fn back_up(&mut self, key: u64, path: &[u64]) {
        let Some(Node { work: Work::Split { edges, is_whole }, plies: None, mover, .. }) = self.nodes.get(&key) else {
            return;
        };
        let (odds, plies, choice) = if *mover == self.winner {
            let won = (0..edges.len()).filter_map(|index| Some((self.plies(edges[index].key)? + 1, index))).min();
            let commitment = if self.is_by_cost() { COMMITMENT_BY_COST } else { COMMITMENT };
            let odds = |index: usize| self.odds_after(&edges[index], path);
            let appeal =
                |index: usize| odds(index) + if self.nodes.contains_key(&edges[index].key) { commitment } else { 0.0 };
            let best = (0..edges.len()).rev().max_by(|&a, &b| appeal(a).total_cmp(&appeal(b)));
            // The moves that are not listed seemed no better than the worst that is.
            let listed = edges.iter().map(|edge| edge.odds).fold(f32::INFINITY, f32::min);
            let rest = if *is_whole { FAILED } else { listed - if self.is_by_cost() { DOUBT } else { COMMITMENT } };
            let best = best.filter(|&best| appeal(best) >= rest);
            (best.map_or(rest, odds), won.map(|(plies, _)| plies), won.map(|(_, index)| index).or(best))
        } else {
            // A reply that is not listed loses at once.
            let longest = edges.iter().try_fold(1, |longest, edge| Some(self.plies(edge.key)?.max(longest)));
            let odds = edges.iter().map(|edge| self.odds_after(edge, path));
            let odds = match self.is_by_cost() {
                true => CostScale::odds(odds.map(CostScale::nodes).sum()),
                false => odds.fold(f32::INFINITY, f32::min),
            };
            (odds, longest.map(|plies| plies + 1), None)
        };
        let hardest = match choice {
            Some(choice) => self.hardest_after(&edges[choice]),
            // It must itself be examined again, for more moves.
            None if *mover == self.winner => odds,
            None => edges.iter().map(|edge| self.hardest_after(edge)).fold(f32::INFINITY, f32::min),
        };
        if let Some(node) = self.nodes.get_mut(&key) {
            node.hardest = if plies.is_some() { f32::INFINITY } else { hardest };
            node.odds = if plies.is_some() { f32::INFINITY } else { odds - PLY_COST };
            node.plies = plies;
            node.choice = choice;
        }
    }

    /// Brings everything below a position up to date.
    pub fn back_up_all(&mut self, position: &Position) {
        fn visit(tree: &mut Tree, key: u64, path: &mut Vec<u64>, done: &mut HashSet<u64>) {
            if tree.nodes.get(&key).is_some_and(|node| node.plies.is_none()) && path.len() < 256 && done.insert(key) {
                path.push(key);
                for index in 0..tree.edges(key).len() {
                    visit(tree, tree.edges(key)[index].key, path, done);
                }
                tree.back_up(key, path);
                path.pop();
            }
        }
        visit(self, position.canonical_hash(), &mut Vec::new(), &mut HashSet::new());
    }

    /// The next position to examine below this one, unless all that matter are busy or nothing is left to try.
    pub fn next_task(&mut self, position: &Position, max_plies: usize) -> Option<Task> {
        self.descend(position, position.canonical_hash(), max_plies, &mut Vec::new(), &mut HashSet::new())
    }

    fn descend(
        &mut self,
        position: &Position,
        key: u64,
        max_plies: usize,
        path: &mut Vec<u64>,
        spent: &mut HashSet<u64>,
    ) -> Option<Task> {
        let (mover, ply) = (position.side_to_move(), path.len());
        let task = |tree: &Tree| {
            (!tree.busy.contains(&key)).then(|| Task { position: position.clone(), ply, listed: tree.edges(key).len() })
        };
        if !self.nodes.contains_key(&key) {
            return task(self);
        }
        path.push(key);
        let found = loop {
            self.back_up(key, path);
            let node = self.nodes.get_mut(&key)?;
            if ply + 2 > max_plies && node.plies.is_none() {
                node.odds = FAILED;
            }
            if node.plies.is_some() || node.odds < HOPELESS {
                break None;
            }
            let (choice, edges) = (node.choice, self.edges(key));
            let is_open = |edge: &&Edge| self.plies(edge.key).is_none() && !spent.contains(&edge.key);
            let edge = match choice {
                Some(choice) => Some(&edges[choice]).filter(is_open),
                None if mover == self.winner => break task(self),
                None => edges.iter().filter(is_open).min_by(|a, b| {
                    self.urgency(a, path).partial_cmp(&self.urgency(b, path)).unwrap_or(Ordering::Equal)
                }),
            };
            let Some(edge) = edge else { break None };
            let (next, next_key) = (after(position, edge), edge.key);
            match self.descend(&next, next_key, max_plies, path, spent) {
                Some(task) => break Some(task),
                None => _ = spent.insert(next_key),
            }
        };
        self.back_up(key, path);
        path.pop();
        found
    }

    /// The positions that the present plan still needs, in the order in which they would be examined.
    pub fn open_positions(&self, position: &Position, limit: usize) -> Vec<Position> {
        let mut open = Vec::new();
        let mut waiting = vec![position.clone()];
        let mut seen = HashSet::new();
        while let Some(position) = waiting.pop().filter(|_| open.len() < limit) {
            let key = position.canonical_hash();
            match self.nodes.get(&key) {
                _ if !seen.insert(key) => {}
                Some(Node { plies: Some(_), .. }) => {}
                Some(Node { choice: Some(choice), .. }) => waiting.push(after(&position, &self.edges(key)[*choice])),
                Some(_) if position.side_to_move() != self.winner => {
                    let mut edges: Vec<&Edge> = self.edges(key).iter().collect();
                    edges.sort_by(|a, b| self.odds_after(b, &[]).total_cmp(&self.odds_after(a, &[])));
                    waiting.extend(edges.into_iter().map(|edge| after(&position, edge)));
                }
                _ => open.push(position),
            }
        }
        open
    }
}

#[test]
fn a_position_that_needs_more_moves_comes_before_easier_ones() {
    let rules = Rules::preset("brandubh").unwrap();
    let after = |moves: &str| {
        let mut game = tafl_engine::Game::new(&rules);
        game.play_written(moves).unwrap();
        game.position().clone()
    };
    let mut tree = Tree::new(&rules, Side::Defenders, Some(4.0));
    for (line, moves, is_whole) in [
        ("", vec![("d2-c2", 3.0), ("d2-b2", 3.5)], true),
        ("d2-c2", vec![("e4-e2", 3.0)], false),
        ("d2-c2 e4-e2", vec![("d6-e6", 5.0), ("d7-e7", 5.0)], true),
        ("d2-c2 e4-e2 d6-e6", vec![], true),
    ] {
        let (position, moves) = (after(line), moves.into_iter().map(|(mv, odds)| (mv.to_owned(), odds)).collect());
        let (side, fact) = (position.side_to_move(), Fact::Split { moves, is_whole });
        tree.learn(Entry { position: position.record(), side, nodes: 0, seconds: 0.0, fact }).unwrap();
    }
    tree.back_up_all(&after(""));
    let task = tree.next_task(&after(""), 200).unwrap();
    assert_eq!((task.position.record(), task.listed), (after("d2-c2").record(), 1));
}
