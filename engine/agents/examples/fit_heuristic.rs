//! Fits the heuristic's weights for one family of rules, and rewrites its column of `weights.csv`.
//!
//!     cargo run --release --example fit_heuristic -- FAMILY ROUNDS GAMES NODES
//!
//! Each round plays games with the present weights, then fits the terms to temporal-difference
//! targets by logistic regression.

use tafl_agents::{Limit, Request, Searcher};
use tafl_engine::{Dice, Game, Rules, RulesBuilder, Side};
use tafl_evaluation::heuristic::terms::{self, Tally, Terms, WHOLE_RING};
use tafl_evaluation::heuristic::{FAMILIES, WEIGHT_PER_LOGIT};

const WEIGHTS_FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/heuristic/weights.csv");
const LAMBDA: f64 = 0.9;
const DISCOUNT: f64 = 0.994;
/// Neighbouring positions say much the same, so only this share is kept.
const KEPT: f64 = 0.25;
const RIDGE: f64 = 15.0;

const SEVEN: &str = "board=/3t3/3t3/3T3/ttTKTtt/3T3/3t3/3t3/";
const NINE: &str = "board=/3ttt3/4t4/4T4/t3T3t/ttTTKTTtt/t3T3t/4T4/4t4/3ttt3/";
/// By family: a preset and its overrides. Each family has more than one size of board.
const VARIANTS: [&[&[&str]]; 4] = [
    &[
        &["copenhagen"],
        &["copenhagen"],
        &["copenhagen"],
        &["copenhagen-lite"],
        &["old-hnefatafl"],
        &["old-hnefatafl", NINE],
    ],
    &[&["brandubh"], &["brandubh"], &["brandubh-walker"], &["brandubh", NINE]],
    &[&["sea-battle"], &["sea-battle"], &["sea-battle", NINE], &["tawlbwrdd", "king.taken_by=4", "king.armed=no"]],
    &[
        &["tablut"],
        &["fidchell"],
        &["ashton"],
        &["market"],
        &["tawlbwrdd"],
        &["tawlbwrdd-bell"],
        &["tablut", SEVEN, "first=attackers"],
    ],
];

struct Row([i32; terms::COUNT]);

impl Tally for Row {
    fn add(&mut self, term: usize, amount: i32) {
        self.0[term] += amount;
    }

    fn ring(&self) -> i32 {
        let gaps: i32 = (0..terms::COUNT).filter(|&term| terms::is_gap_in_ring(term)).map(|term| self.0[term]).sum();
        (WHOLE_RING - gaps).max(0)
    }
}

impl Row {
    /// What each weight is multiplied by, where that is not zero.
    fn amounts(&self) -> Vec<(usize, f64)> {
        let shares = [1.0, f64::from(self.ring()) / f64::from(WHOLE_RING)];
        let amounts = shares.into_iter().flat_map(|share| self.0.map(|amount| share * f64::from(amount)));
        amounts.enumerate().filter(|amount| amount.1 != 0.0).collect()
    }
}

/// A position's amounts, and the defenders' expected score.
type Sample = (Vec<(usize, f64)>, f64);

fn play(rules: &Rules, searcher: &mut Searcher, nodes: u64, dice: &mut Dice) -> Vec<Sample> {
    let mut game = Game::new(rules);
    let terms = Terms::new(rules);
    let opening = 2 + dice.below(8);
    let mut trace = Vec::new();
    searcher.forget();
    while let Some(random) = game.random_move(dice).filter(|_| game.played().len() < 250) {
        if game.played().len() < opening {
            game.play_unchecked(random);
            continue;
        }
        let best = searcher.search(&game, &Request::new(Limit::Nodes(nodes)), dice).variations.remove(0);
        let position = game.position();
        let score = if position.side_to_move() == Side::Defenders { best.score } else { -best.score };
        let mut row = Row([0; terms::COUNT]);
        terms.all(position, &mut row);
        let is_calm = !position.exits().any() && score.plies_to_end().is_none_or(|plies| plies > 3);
        let explores = dice.chance(0.02);
        game.play_unchecked(if explores { random } else { best.moves[0] });
        let is_calm = is_calm && game.played().last().is_some_and(|made| !made.is_capture());
        trace.push((is_calm.then_some(row), score.expected(), explores));
    }
    let mut target = game.ending().and_then(|ending| ending.winner.score(Side::Defenders)).unwrap_or(0.5);
    let mut samples = Vec::new();
    for (row, score, explored) in trace.into_iter().rev() {
        target = if explored { score } else { (1.0 - LAMBDA) * score + LAMBDA * (0.5 + (target - 0.5) * DISCOUNT) };
        samples.extend(row.filter(|_| dice.chance(KEPT)).map(|row| (row.amounts(), target)));
    }
    samples
}

/// One Newton step of ridge logistic regression.
fn improve(weights: &mut [f64], samples: &[Sample]) {
    const N: usize = 2 * terms::COUNT;
    let mut system = vec![[0.0; N + 1]; N];
    for (row, target) in samples {
        let predicted = 1.0 / (1.0 + (-row.iter().map(|&(term, amount)| weights[term] * amount).sum::<f64>()).exp());
        // A floor under the curvature keeps a step from overshooting.
        let curvature = (predicted * (1.0 - predicted)).max(0.05);
        for &(term, amount) in row {
            system[term][N] += (target - predicted) * amount;
            row.iter().for_each(|&(other, other_amount)| system[term][other] += curvature * amount * other_amount);
        }
    }
    for term in 0..N {
        system[term][term] += RIDGE;
        system[term][N] -= RIDGE * weights[term];
    }
    for pivot in 0..N {
        let source = system[pivot];
        for (_, row) in system.iter_mut().enumerate().filter(|(index, _)| *index != pivot) {
            let factor = row[pivot] / source[pivot];
            row.iter_mut().zip(source).for_each(|(cell, source)| *cell -= factor * source);
        }
    }
    (0..N).for_each(|term| weights[term] += system[term][N] / system[term][term]);
}

/// Each term's weight in each family; 0 for a term that the file lacks.
fn read_table() -> Vec<Vec<i32>> {
    let text = std::fs::read_to_string(WEIGHTS_FILE).expect("weights.csv is readable");
    let row = |name: &String| text.lines().find_map(|line| line.strip_prefix(&format!("{name},")));
    let weights = |row: &str| row.split(',').map(|cell| cell.parse().expect("weights are whole numbers")).collect();
    terms::names().iter().map(|name| row(name).map_or(vec![0; FAMILIES.len()], weights)).collect()
}

fn write_column(family: usize, weights: &[i32]) {
    let mut text = format!("term,{}\n", FAMILIES.join(","));
    for ((name, mut row), &weight) in terms::names().into_iter().zip(read_table()).zip(weights) {
        row[family] = weight;
        text += &format!("{name},{}\n", row.iter().map(i32::to_string).collect::<Vec<_>>().join(","));
    }
    std::fs::write(WEIGHTS_FILE, text).expect("weights.csv is writable");
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, family, rounds, games, nodes] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: fit_heuristic FAMILY ROUNDS GAMES NODES".into());
    };
    let family = FAMILIES.iter().position(|name| name == family).ok_or(format!("the families are {FAMILIES:?}"))?;
    let (rounds, games, nodes): (u64, usize, u64) = (rounds.parse()?, games.parse()?, nodes.parse()?);
    let mut variants = Vec::new();
    for variant in VARIANTS[family] {
        let mut builder = RulesBuilder::preset(variant[0])?;
        variant[1..]
            .iter()
            .filter_map(|set| set.split_once('='))
            .try_for_each(|(key, value)| builder.set(key, value))?;
        variants.push(builder.build()?);
    }
    let scale = f64::from(WEIGHT_PER_LOGIT);
    let mut weights: Vec<f64> = read_table().iter().map(|row| f64::from(row[family]) / scale).collect();
    let rounded = |weights: &[f64]| weights.iter().map(|weight| (weight * scale).round() as i32).collect::<Vec<_>>();
    let mut samples: Vec<Sample> = Vec::new();
    for round in 0..rounds {
        let mut dice = Dice::stream(nodes, round);
        // Most of the earlier samples stay, which steadies the fit.
        samples.retain(|_| dice.chance(0.75));
        for rules in &variants {
            let mut searcher = Searcher::from(tafl_evaluation::Heuristic::with_weights(rules, &rounded(&weights)));
            (0..games / variants.len()).for_each(|_| samples.extend(play(rules, &mut searcher, nodes, &mut dice)));
        }
        (0..2).for_each(|_| improve(&mut weights, &samples));
        let mean = samples.iter().map(|sample| sample.1).sum::<f64>() / samples.len() as f64;
        println!("round {round}: {} positions, defenders expect {mean:.2}", samples.len());
        write_column(family, &rounded(&weights));
    }
    Ok(())
}
