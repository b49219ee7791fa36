//! What a search shows of the cost of its positions, for a guide to learn from.

use tafl_engine::{Dice, Position};

use crate::tree::Edge;

/// What even the shortest proof takes.
const LEAST_NODES: f32 = 10.0;
/// A position that took this many nodes is always noted. Cheaper ones are far more common, and are thinned out.
const NOTEWORTHY_NODES: f64 = 3000.0;
/// The share that is noted however cheap, of the proved positions and of the rest.
const LEAST_SHARES: [f64; 2] = [0.05, 0.3];

/// A position that was searched.
pub struct Lesson {
    pub position: Position,
    /// What was spent on it, plus what it is still expected to need.
    pub nodes: f32,
    /// What was spent on it.
    pub work: u64,
}

pub(crate) struct Notes {
    pub lessons: Vec<Lesson>,
    dice: Dice,
}

impl Notes {
    pub fn new(dice: Dice) -> Notes {
        Notes { lessons: Vec::new(), dice }
    }

    /// `rest` is 0 if the position is proved.
    pub fn add(&mut self, position: &Position, work: u64, rest: f32) {
        let share = LEAST_SHARES[usize::from(rest > 0.0)] + work as f64 / NOTEWORTHY_NODES;
        if self.dice.chance(share.min(1.0)) {
            self.lessons.push(Lesson { position: position.clone(), nodes: LEAST_NODES + work as f32 + rest, work });
        }
    }

    /// Notes the open positions from `position` on, which `edge` led to.
    pub fn add_tree(&mut self, position: &mut Position, edge: &Edge) {
        let Some(node) = &edge.node else { return };
        self.add(position, node.work, edge.cost);
        for next in node.edges.iter().filter(|next| next.node.is_some()) {
            let made = position.make(next.mv);
            self.add_tree(position, next);
            position.unmake(&made);
        }
    }
}
