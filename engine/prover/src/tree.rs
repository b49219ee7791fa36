//! The part of the proof that is still open.

use tafl_engine::Move;

pub(crate) struct Edge {
    pub mv: Move,
    /// An estimate of the work left to prove the position that it leads to. It is infinite if that has failed.
    pub cost: f32,
    pub node: Option<Box<Node>>,
}

pub(crate) struct Node {
    /// The winner's candidates, or the loser's replies that are not yet answered.
    pub edges: Vec<Edge>,
    /// The cost of the winner's best move that is not listed. It is 0 until any moves are listed.
    pub rest: f32,
    /// The longest win after a reply that has been answered.
    pub plies: u8,
    /// Moves made below it.
    pub work: u64,
}

impl Edge {
    pub fn new(mv: Move, cost: f32) -> Edge {
        Edge { mv, cost, node: None }
    }

    /// Drops the subtrees that took less than `work`, keeping their costs, and gives the bytes that remain.
    pub fn prune(&mut self, work: u64) -> usize {
        self.node.take_if(|node| node.work < work);
        let below = |node: &mut Node| node.bytes() + node.edges.iter_mut().map(|edge| edge.prune(work)).sum::<usize>();
        self.node.as_deref_mut().map_or(0, below)
    }
}

impl Node {
    pub fn bytes(&self) -> usize {
        const ALLOCATORS_SHARE: usize = 32;
        size_of::<Node>() + self.edges.capacity() * size_of::<Edge>() + ALLOCATORS_SHARE
    }
}
