//! Where a book should grow next, by Lincke's drop-out expansion.
//!
//! A line costs a little for each ply, and for each move as much as it gives away. The side that
//! plays from the book makes no mistakes, so its own cost far more than its opponent's. Both sides
//! take that part in turn, and the cheapest lines grow first.

use std::collections::HashMap;

use tafl_engine::{Game, Move, Orientation, Side};

use crate::tree::{DECIDED, Node, Tree, is_undecided};

/// In log-odds, as the mistakes are.
const PLY_COST: f64 = 0.1;
const OWN_MISTAKE_WEIGHT: f64 = 5.0;

#[derive(Clone, Copy)]
struct Route {
    cost: f64,
    /// The position before, and the folded move from it.
    last_step: Option<(u64, Move)>,
}

fn log_odds(score: f64) -> f64 {
    let score = score.clamp(1e-4, 1.0 - 1e-4);
    (score / (1.0 - score)).ln()
}

/// What a move of this value adds to a line, for each side as the one that has the book.
fn step_costs(node: &Node, best: f64, value: f64) -> [f64; 2] {
    let mistake = (log_odds(best) - log_odds(value)).max(0.0);
    [Side::Attackers, Side::Defenders]
        .map(|owner| PLY_COST + mistake * if owner == node.mover { OWN_MISTAKE_WEIGHT } else { 1.0 })
}

/// The games that go on from `line` to the `count` positions most worth a search, or a search for more moves.
/// With a `side`, only that one has the book.
pub(crate) fn cheapest(tree: &Tree, line: &Game, side: Option<Side>, max_plies: usize, count: usize) -> Vec<Game> {
    let (order, plies) = tree.levels();
    let start = |owner| Route {
        cost: if side.is_none_or(|side| side == owner) { 0.0 } else { f64::INFINITY },
        last_step: None,
    };
    let mut routes = HashMap::from([(line.position().canonical_hash(), [Side::Attackers, Side::Defenders].map(start))]);
    let mut candidates: Vec<(f64, u64)> = Vec::new();
    for key in order {
        let Some(costs) = routes.get(&key).map(|routes| routes.map(|route| route.cost)) else { continue };
        let Some((node, best)) = tree.nodes.get(&key).and_then(|node| Some((node, node.best()?.value?))) else {
            candidates.push((costs[0].min(costs[1]), key));
            continue;
        };
        if node.proof().is_some() {
            continue;
        }
        if let Some(rest) = node.rest().filter(|&rest| rest > 1.0 - DECIDED) {
            let steps = step_costs(node, best, rest);
            candidates.push(((costs[0] + steps[0]).min(costs[1] + steps[1]), key));
        }
        for edge in node.edges.iter().filter(|edge| edge.entry.proof.is_none()) {
            let Some(value) = edge.entry.value.filter(is_undecided) else {
                continue;
            };
            if plies[&edge.next] > plies[&key] && plies[&edge.next] < max_plies {
                let known = routes.entry(edge.next).or_insert([Route { cost: f64::INFINITY, last_step: None }; 2]);
                for ((route, cost), step) in known.iter_mut().zip(costs).zip(step_costs(node, best, value)) {
                    if cost + step < route.cost {
                        *route = Route { cost: cost + step, last_step: Some((key, edge.entry.mv)) };
                    }
                }
            }
        }
    }
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    let games = candidates.into_iter().map(|(_, key)| replay(line, &routes, side.map_or(0, |side| side as usize), key));
    games.filter(|game| game.ending().is_none()).take(count).collect()
}

fn replay(line: &Game, routes: &HashMap<u64, [Route; 2]>, owner: usize, key: u64) -> Game {
    let steps = std::iter::successors(routes[&key][owner].last_step, |(before, _)| routes[before][owner].last_step);
    let mut game = line.clone();
    for (_, folded) in steps.collect::<Vec<_>>().into_iter().rev() {
        game.play_unchecked(Orientation::of(game.position()).unfold(folded)[0]);
    }
    game
}
