//! What the games were like: their lengths, endings and openings.

use maud::{Markup, html};
use tafl_engine::{Move, Position, Rules, Winner};

use super::Diagram;
use crate::openings::{Opening, order};
use crate::{Page, Pool, Rung, percent, score_text};

const BINS: usize = 30;
const BIN_WIDTH: usize = 8;
const PLOT_HEIGHT: f64 = 100.0;
const OPENINGS_SHOWN: usize = 4;

fn longest(pool: &Pool, rung: &Rung) -> usize {
    let lengths = pool.pairings_of(&rung.pairings).flat_map(|pairing| pairing.lengths.keys());
    lengths.map(|(_, plies)| *plies).max().unwrap_or(0)
}

fn histogram(pool: &Pool, rung: &Rung, longest: usize) -> Markup {
    let lengths = || pool.pairings_of(&rung.pairings).flat_map(|pairing| &pairing.lengths);
    // An even number of plies to a bin, since each side wins on its own move.
    let step = (longest + 1).div_ceil(BINS).next_multiple_of(2);
    let mut bins = [[0u64; 4]; BINS];
    lengths().for_each(|(&(winner, plies), games)| bins[plies / step][winner as usize] += games);
    let tallest = bins.iter().map(|bin| bin.iter().sum::<u64>()).fold(1, u64::max);
    let height = |games: u64| (10.0 * PLOT_HEIGHT * games as f64 / tallest as f64).round() / 10.0;
    html! {
        svg viewBox=(format!("0 0 {} {}", BINS * BIN_WIDTH, PLOT_HEIGHT + 16.0)) role="img" aria-label="Games by length and winner" {
            @for (index, bin) in bins.iter().enumerate() {
                @for (layer, winner) in Winner::ALL.iter().enumerate().filter(|(layer, _)| bin[*layer] > 0) {
                    rect class=(winner.name()) x=(index * BIN_WIDTH) y=(PLOT_HEIGHT - height(bin[..=layer].iter().sum()))
                        width=(BIN_WIDTH - 1) height=(height(bin[layer])) {}
                }
            }
            line y1=(PLOT_HEIGHT) y2=(PLOT_HEIGHT) x2=(BINS * BIN_WIDTH) stroke="#999" {}
            @for (bin, anchor, unit) in [(0, "start", ""), (BINS / 3, "middle", ""), (2 * BINS / 3, "middle", ""), (BINS, "end", " plies")] {
                text x=(bin * BIN_WIDTH) y=(PLOT_HEIGHT + 13.0) text-anchor=(anchor) { (bin * step) (unit) }
            }
        }
    }
}

/// The commonest openings of `depth` plies that the rung's players met.
fn commonest(pool: &Pool, rung: &Rung, depth: usize) -> Vec<Opening> {
    // Random games have nearly an opening each, so they are not copied.
    let trees = pool.pairings_of(&rung.pairings).filter_map(|pairing| pairing.openings.0.get(depth - 1));
    let mut all: Vec<(&u64, &Opening)> = trees.flatten().collect();
    all.sort_by_key(|(key, _)| **key);
    let mut commonest: Vec<Opening> = Vec::new();
    for alike in all.chunk_by(|a, b| a.0 == b.0) {
        let mut opening = *alike[0].1;
        alike[1..].iter().for_each(|(_, more)| opening.tally += more.tally);
        commonest.push(opening);
        commonest.sort_by(|a, b| {
            b.tally
                .games()
                .cmp(&a.tally.games())
                .then_with(|| order(&a.moves).cmp(order(&b.moves)))
                .then(a.random_plies.cmp(&b.random_plies))
        });
        commonest.truncate(OPENINGS_SHOWN);
    }
    commonest
}

fn opening_diagram(rules: &Rules, opening: &Opening, depth: usize, rung: &Rung) -> Diagram {
    let moves = opening.moves[..depth].to_vec();
    let mut position = Position::start(rules);
    let games = opening.tally.games();
    moves.iter().for_each(|&mv| _ = position.make(mv));
    let mut caption = vec![
        format!("{games} of the games, or {}", percent(rung.share(games))),
        format!("defenders {}", score_text(crate::score_columns(&opening.tally))),
    ];
    if opening.random_plies > 0 {
        caption.push(format!("the players did not choose {} of these plies", opening.random_plies));
    }
    Diagram { position, title: moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" "), moves, caption }
}

impl Pool {
    /// A rung's commonest openings of `depth` plies, each with the share of its games that had it.
    pub fn commonest_openings(&self, rules: &Rules, rung: &Rung, depth: usize) -> Vec<(Diagram, f64)> {
        let with_share =
            |opening: &Opening| (opening_diagram(rules, opening, depth, rung), rung.share(opening.tally.games()));
        commonest(self, rung, depth).iter().map(with_share).collect()
    }
}

impl Page {
    /// For each rung, its games by length and winner, and how they ended.
    pub fn lengths(&mut self, pool: &Pool, rungs: &[Rung]) {
        self.lengths_up_to(&rungs.iter().map(|rung| (pool, rung)).collect::<Vec<_>>(), longest);
    }

    /// The same on one scale.
    pub fn like_lengths(&mut self, rungs: &[(&Pool, &Rung)]) {
        let most = rungs.iter().map(|(pool, rung)| longest(pool, rung)).max().unwrap_or(0);
        self.lengths_up_to(rungs, |_, _| most);
    }

    fn lengths_up_to(&mut self, rungs: &[(&Pool, &Rung)], longest: impl Fn(&Pool, &Rung) -> usize) {
        let body = html! {
            p.note { @for winner in Winner::ALL { span class={ "key " (winner) } {} (winner) } }
            div.panels { @for (pool, rung) in rungs { figure { (histogram(pool, rung, longest(pool, rung))) figcaption { b { (rung.rung) } br; (rung.endings) } } } }
        };
        self.section("Game lengths by winner, and endings", "", body);
    }

    /// A rung's commonest first moves, and its commonest longer openings.
    pub fn openings(&mut self, pool: &Pool, rules: &Rules, rung: &Rung) {
        let mut depths = vec![1, pool.options.opening_depth];
        depths.dedup();
        let body = html! {
            @for depth in depths {
                div.panels { @for (diagram, _) in pool.commonest_openings(rules, rung, depth) { (diagram.figure()) } }
            }
        };
        let note = format!("Of {}. Mirror images, rotations and transpositions count as one.", rung.rung);
        self.section("The commonest openings", &note, body);
    }
}
