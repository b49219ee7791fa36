//! A book while it is being made: positions joined by their moves.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use tafl_agents::{Book, BookMove};
use tafl_engine::{Orientation, Position, Rules, Side};

use crate::ranking;

/// Past this expected score, any agent can do without a book.
pub(crate) const DECIDED: f64 = 0.995;

pub(crate) struct Edge {
    /// Its move is folded.
    pub entry: BookMove,
    /// The key of the position that it leads to.
    pub next: u64,
}

pub(crate) struct Node {
    pub mover: Side,
    pub edges: Vec<Edge>,
    /// How many legal moves there are, mirror images counting as one.
    choices: usize,
}

impl Node {
    /// How many of its moves the search has scored.
    pub fn searched(&self) -> usize {
        self.edges.iter().filter(|edge| edge.entry.searched.is_some()).count()
    }

    fn is_fully_searched(&self) -> bool {
        self.searched() >= self.choices
    }

    /// The moves that the search has not listed seemed no better than the last that it did.
    pub fn rest(&self) -> Option<f64> {
        let searched = self.edges.iter().filter_map(|edge| edge.entry.searched);
        (!self.is_fully_searched()).then(|| searched.fold(1.0, f64::min))
    }

    /// The searched move of the highest value; among equals, the quickest win or the slowest loss.
    pub fn best(&self) -> Option<&BookMove> {
        let searched = self.edges.iter().map(|edge| &edge.entry).filter(|entry| entry.value.is_some());
        searched.min_by(|a, b| ranking::compare(a, b, self.mover))
    }

    /// Who is proved to win from here, and within how many plies.
    pub fn proof(&self) -> Option<(Side, u8)> {
        self.best()?.proof.filter(|&(winner, _)| winner == self.mover || self.is_fully_searched())
    }
}

pub(crate) struct Tree {
    pub rules: Rules,
    pub nodes: HashMap<u64, Node>,
    pub move_count: usize,
}

impl Tree {
    pub fn new(rules: &Rules) -> Tree {
        Tree { rules: rules.clone(), nodes: HashMap::new(), move_count: 0 }
    }

    pub fn from_book(book: &Book) -> Tree {
        let (mut tree, mut waiting) = (Tree::new(book.rules()), vec![Position::start(book.rules())]);
        while let Some(position) = waiting.pop() {
            let orientation = Orientation::of(&position);
            if tree.nodes.contains_key(&orientation.key()) {
                continue;
            }
            for entry in book.moves(&position) {
                let held = tree.entry(&position, &orientation, entry.mv);
                let folded = held.mv;
                *held = entry;
                held.mv = folded;
                let mut next = position.clone();
                next.make(entry.mv);
                waiting.push(next);
            }
        }
        tree
    }

    /// The entry for a legal move, made if there is none.
    pub fn entry(&mut self, position: &Position, orientation: &Orientation, mv: tafl_engine::Move) -> &mut BookMove {
        let node = self.nodes.entry(orientation.key()).or_insert_with(|| {
            let moves = position.legal_moves().into_iter();
            let choices = match orientation.symmetry_count() {
                1 => moves.len(),
                _ => moves.map(|mv| orientation.fold(mv)).collect::<HashSet<_>>().len(),
            };
            Node { mover: position.side_to_move(), edges: Vec::with_capacity(1), choices }
        });
        let folded = orientation.fold(mv);
        let index = node.edges.iter().position(|edge| edge.entry.mv == folded).unwrap_or_else(|| {
            let mut next = position.clone();
            next.make(mv);
            node.edges.push(Edge { entry: BookMove::new(folded), next: next.canonical_hash() });
            self.move_count += 1;
            node.edges.len() - 1
        });
        &mut node.edges[index].entry
    }

    /// The positions that searched moves lead to, nearest the start first, and each one's ply.
    pub fn levels(&self) -> (Vec<u64>, HashMap<u64, usize>) {
        let root = Position::start(&self.rules).canonical_hash();
        let (mut order, mut plies, mut index) = (vec![root], HashMap::from([(root, 0)]), 0);
        while let Some(key) = order.get(index).copied() {
            let (edges, ply) = (self.nodes.get(&key).map_or(&[][..], |node| &node.edges), plies[&key]);
            for edge in edges.iter().filter(|edge| edge.entry.searched.is_some()) {
                if let Entry::Vacant(slot) = plies.entry(edge.next) {
                    slot.insert(ply + 1);
                    order.push(edge.next);
                }
            }
            index += 1;
        }
        (order, plies)
    }

    /// Minimax. A move that leads back toward the start keeps its searched score, so cycles do no harm.
    pub fn back_up(&mut self) {
        let (order, plies) = self.levels();
        for key in order.iter().rev() {
            let Some(mut node) = self.nodes.remove(key) else { continue };
            for Edge { entry, next } in node.edges.iter_mut().filter(|edge| edge.entry.searched.is_some()) {
                let later = self.nodes.get(next).filter(|_| plies[next] > plies[key] && entry.proof.is_none());
                if let Some((later, reply)) = later.and_then(|later| Some((later, later.best()?))) {
                    // A position does not count as lost while moves that seemed playable are untried.
                    let floor = later.rest().map_or(0.0, |rest| rest.min(2.0 * (1.0 - DECIDED)));
                    entry.value = reply.value.map(|value| 1.0 - value.max(floor));
                    entry.depth = reply.depth.saturating_add(1);
                    entry.proof = later.proof().and_then(|(winner, plies)| Some((winner, plies.checked_add(1)?)));
                }
            }
            self.nodes.insert(*key, node);
        }
    }

    pub fn to_book(&self, origin: String) -> Book {
        let ranked = |(&key, node): (&u64, &Node)| {
            (key, ranking::ranked(node.edges.iter().map(|edge| edge.entry).collect(), node.mover))
        };
        Book::new(&self.rules, origin, self.nodes.iter().map(ranked).collect())
    }
}
