//! A book while it is being made: positions joined by their moves.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use tafl_agents::{Book, BookMove};
use tafl_engine::{Game, Orientation, Position, Rules, Side};

use crate::counts::{Count, Counts};
use crate::ranking;

/// Past this expected score, any agent can do without a book.
pub(crate) const DECIDED: f64 = 0.995;

/// Whether a move of this value leads to a game that a book can still help with.
pub(crate) fn is_undecided(value: &f64) -> bool {
    (1.0 - DECIDED..DECIDED).contains(value)
}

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

    /// A value of one of its moves, for `side`. That may be its own mover, if a piece has gone berserk.
    pub fn value_for(&self, side: Side, value: f64) -> f64 {
        if side == self.mover { value } else { 1.0 - value }
    }

    /// Who is proved to win from here, and within how many plies.
    pub fn proof(&self) -> Option<(Side, u8)> {
        self.best()?.proof.filter(|&(winner, _)| winner == self.mover || self.is_fully_searched())
    }
}

pub(crate) struct Tree {
    pub rules: Rules,
    /// The positions that have been searched.
    pub nodes: HashMap<u64, Node>,
    pub counts: Counts,
    searched_moves: usize,
}

impl Tree {
    pub fn new(rules: &Rules) -> Tree {
        Tree { rules: rules.clone(), nodes: HashMap::new(), counts: Counts::default(), searched_moves: 0 }
    }

    /// About how many moves it has.
    pub fn move_count(&self) -> usize {
        self.searched_moves + self.counts.len()
    }

    pub fn from_book(book: &Book) -> Tree {
        let mut tree = Tree::new(book.rules());
        let mut waiting = vec![Position::start(book.rules())];
        let mut seen = HashSet::new();
        while let Some(position) = waiting.pop() {
            let orientation = Orientation::of(&position);
            if !seen.insert(orientation.key()) {
                continue;
            }
            for entry in book.moves(&position) {
                let folded = orientation.fold(entry.mv);
                let tally = ranking::tally(&entry);
                if tally.games() > 0 {
                    tree.counts.add(Count::new(orientation.key(), position.side_to_move(), folded, tally));
                }
                if entry.searched.is_some() {
                    let held = tree.entry(&position, &orientation, entry.mv);
                    *held = entry;
                    held.mv = folded;
                }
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
            self.searched_moves += 1;
            node.edges.len() - 1
        });
        &mut node.edges[index].entry
    }

    /// Gives each move of a game that the search did not list the value of the position after it.
    pub fn link(&mut self, game: &Game) {
        let mut position = game.start();
        for made in game.played() {
            let before = position.clone();
            position.make(made.mv());
            let later = self.nodes.get(&position.canonical_hash());
            let value = later.and_then(|later| Some(later.value_for(made.piece().side(), later.best()?.value?)));
            let Some(value) = value else { continue };
            // A poor move says nothing about the others that are not listed.
            let rest = self.nodes.get(&before.canonical_hash()).and_then(Node::rest);
            let entry = self.entry(&before, &Orientation::of(&before), made.mv());
            if entry.searched.is_none() {
                entry.searched = rest.or(Some(value));
                entry.value = Some(value);
            }
        }
    }

    /// The positions that searched moves lead to, nearest the start first, and each one's ply.
    pub fn levels(&self) -> (Vec<u64>, HashMap<u64, usize>) {
        let root = Position::start(&self.rules).canonical_hash();
        let mut order = vec![root];
        let mut plies = HashMap::from([(root, 0)]);
        let mut index = 0;
        while let Some(key) = order.get(index).copied() {
            let edges = self.nodes.get(&key).map_or(&[][..], |node| &node.edges);
            let ply = plies[&key];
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
                    entry.value = reply.value.map(|value| later.value_for(node.mover, value.max(floor)));
                    entry.depth = reply.depth.saturating_add(1);
                    entry.proof = later.proof().and_then(|(winner, plies)| Some((winner, plies.checked_add(1)?)));
                }
            }
            self.nodes.insert(*key, node);
        }
    }

    pub fn make_book(&mut self, origin: String) -> Book {
        let mut searched: Vec<(u64, &Node)> = self.nodes.iter().map(|(&key, node)| (key, node)).collect();
        searched.sort_unstable_by_key(|(key, _)| *key);
        let mut searched = searched.into_iter().peekable();
        let mut played = self.counts.merge().chunk_by(|a, b| a.key == b.key).peekable();
        let next_position = || {
            let key = searched
                .peek()
                .map(|(key, _)| *key)
                .into_iter()
                .chain(played.peek().map(|counts| counts[0].key))
                .min()?;
            let node = searched.next_if(|(next, _)| *next == key).map(|(_, node)| node);
            let counts = played.next_if(|counts| counts[0].key == key).unwrap_or_default();
            let mut moves: Vec<BookMove> = node.iter().flat_map(|node| &node.edges).map(|edge| edge.entry).collect();
            for count in counts {
                let index = moves.iter().position(|entry| entry.mv == count.mv).unwrap_or_else(|| {
                    moves.push(BookMove::new(count.mv));
                    moves.len() - 1
                });
                count.add_to(&mut moves[index]);
            }
            Some((key, ranking::ranked(moves, node.map_or_else(|| counts[0].mover, |node| node.mover))))
        };
        Book::from_sorted(&self.rules, origin, std::iter::from_fn(next_position))
    }
}
