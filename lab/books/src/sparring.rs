//! Where a book should grow next, by where its games against a fallible partner leave it.
//!
//! Opponents often play a move that the book's search did not list, and a book helps only while
//! the game is still in it.

use tafl_agents::{Limit, Request, Searcher};
use tafl_engine::{Dice, Game, Orientation, Side};

use crate::tree::{Tree, is_undecided};

/// The partner's search differs from game to game, or the book would learn one opponent by heart.
const LEAST_NODES: f64 = 2_000.0;
const MOST_NODES: f64 = 16_000.0;
const NOISE: f64 = 0.015;

pub(crate) struct Sparring<'a> {
    pub tree: &'a Tree,
    /// The games go on from the end of this one.
    pub line: &'a Game,
    pub max_plies: usize,
    /// The book's own search. The partner looks at no more nodes than that.
    pub limit: Limit,
}

impl Sparring<'_> {
    /// A game with the book's best moves for `owner`, up to the first position that the book lacks.
    /// There is none if it is decided before that.
    pub fn game(&self, owner: Side, partner: &mut Searcher, dice: &mut Dice) -> Option<Game> {
        let nodes = (LEAST_NODES * (MOST_NODES / LEAST_NODES).powf(dice.below(101) as f64 / 100.0)) as u64;
        let mut request =
            Request::new(Limit::Nodes(if let Limit::Nodes(most) = self.limit { nodes.min(most) } else { nodes }));
        request.noise = NOISE;
        partner.forget();
        let mut game = self.line.clone();
        while game.ending().is_none() && game.played().len() < self.max_plies {
            let orientation = Orientation::of(game.position());
            let Some(node) = self.tree.nodes.get(&orientation.key()) else { return Some(game) };
            let best = node.best().filter(|best| best.proof.is_none())?;
            best.value.filter(is_undecided)?;
            game.play_unchecked(if node.mover == owner {
                *dice.pick(&orientation.unfold(best.mv))?
            } else {
                partner.search(&game, &request, dice).variations.first()?.moves[0]
            });
        }
        None
    }
}
