//! What each rule does to the balance, from the cells that differ in it alone.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tafl_reports::rounded;

use crate::{mean, t95};

/// A finished cell.
pub(super) struct Observation<'a> {
    /// Cells whose settings come to the same study share this, and are one piece of evidence.
    pub study: &'a str,
    pub levels: &'a [String],
    pub score: f64,
    /// How far its interval reaches down and up.
    pub margins: [f64; 2],
}

/// A row of `effects.csv`: the change in the defenders' score when `factor` goes from `baseline` to `level`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Effect {
    pub factor: String,
    pub baseline: String,
    pub level: String,
    pub effect: f64,
    pub ci_low: f64,
    pub ci_high: f64,
    /// How many pairs of cells it is the mean of, and the least and the most that one pair showed.
    pub pairs: usize,
    pub least: f64,
    pub most: f64,
}

fn without(levels: &[String], factor: usize) -> Vec<&String> {
    levels[..factor].iter().chain(&levels[factor + 1..]).collect()
}

/// The 95% margin of one cell's score, as cells that differ only in their seed show it.
fn margin_among_seeds(cells: &[Observation], seed: usize) -> Option<f64> {
    let mut groups: BTreeMap<Vec<&String>, Vec<f64>> = BTreeMap::new();
    let mut studies = BTreeSet::new();
    for cell in cells.iter().filter(|cell| studies.insert(cell.study)) {
        groups.entry(without(cell.levels, seed)).or_default().push(cell.score);
    }
    let squares = |scores: &Vec<f64>| {
        let centre = mean(scores.iter().copied());
        scores.iter().map(|score| (score - centre).powi(2)).sum::<f64>()
    };
    let freedom = studies.len() - groups.len();
    Some(t95(freedom)? * (groups.values().map(squares).sum::<f64>() / freedom as f64).sqrt())
}

/// How far the interval of the pairs' mean difference reaches down and up. This is Newcombe's method:
/// the margins that move it the same way add in squares.
fn margins(pairs: &[(&Observation, &Observation)], least_margin: f64) -> [f64; 2] {
    let mut weights: BTreeMap<&str, (f64, [f64; 2])> = BTreeMap::new();
    for (cell, sign) in pairs.iter().flat_map(|&(base, cell)| [(base, -1.0), (cell, 1.0)]) {
        weights.entry(cell.study).or_insert((0.0, cell.margins)).0 += sign / pairs.len() as f64;
    }
    let by_seeds: f64 = weights.values().map(|(weight, _)| (weight * least_margin).powi(2)).sum();
    [0, 1].map(|end| {
        let squares =
            weights.values().map(|(weight, margins)| (weight * margins[end ^ usize::from(*weight < 0.0)]).powi(2));
        squares.sum::<f64>().max(by_seeds).sqrt()
    })
}

/// Each level against the first of its factor that has a finished cell.
pub(super) fn effects(factors: &[String], cells: &[Observation]) -> Vec<Effect> {
    let seed = factors.iter().position(|factor| factor == "seed");
    let least_margin = seed.and_then(|seed| margin_among_seeds(cells, seed)).unwrap_or(0.0);
    let mut effects = Vec::new();
    for (factor, name) in factors.iter().enumerate().filter(|(factor, _)| Some(*factor) != seed) {
        let mut levels: Vec<&String> = Vec::new();
        for level in cells.iter().map(|cell| &cell.levels[factor]) {
            levels.extend((!levels.contains(&level)).then_some(level));
        }
        let at = |level| cells.iter().filter(move |cell| &cell.levels[factor] == level);
        for &level in levels.iter().skip(1) {
            let partner = |cell: &Observation| {
                at(levels[0]).find(|base| without(base.levels, factor) == without(cell.levels, factor))
            };
            let pairs: Vec<(&Observation, &Observation)> =
                at(level).filter_map(|cell| Some((partner(cell)?, cell))).collect();
            let changes = || pairs.iter().map(|(base, cell)| cell.score - base.score);
            let (effect, [down, up]) = (mean(changes()), margins(&pairs, least_margin));
            effects.extend((!pairs.is_empty()).then(|| Effect {
                factor: name.clone(),
                baseline: levels[0].clone(),
                level: level.clone(),
                effect: rounded(effect),
                ci_low: rounded((effect - down).max(-1.0)),
                ci_high: rounded((effect + up).min(1.0)),
                pairs: pairs.len(),
                least: rounded(changes().fold(1.0, f64::min)),
                most: rounded(changes().fold(-1.0, f64::max)),
            }));
        }
    }
    effects
}

#[cfg(test)]
mod tests {
    use tafl_engine::Dice;

    use super::*;

    /// How often the interval holds a true effect of 0.1, when each cell also has a quirk of its own.
    fn coverage(quirk: f64) -> f64 {
        let (factors, mut dice) = (["rule", "seed"].map(str::to_owned), Dice::new(3));
        let levels: Vec<[String; 2]> = (0..8).map(|cell| [cell / 4, cell % 4].map(|level| level.to_string())).collect();
        let names: Vec<String> = levels.iter().map(|levels| levels.concat()).collect();
        let covers = |_| {
            let observe = |(index, levels): (usize, _)| {
                let truth = 0.5 + 0.1 * (index / 4) as f64 + quirk * dice.normal();
                let score = mean((0..200).map(|_| f64::from(dice.chance(truth))));
                let interval = tafl_analysis::Interval::wilson(score, 200.0);
                Observation {
                    study: &names[index],
                    levels,
                    score,
                    margins: [score - interval.low, interval.high - score],
                }
            };
            let cells: Vec<Observation> = levels.iter().map(|levels| &levels[..]).enumerate().map(observe).collect();
            let [effect] = &effects(&factors, &cells)[..] else { panic!("the seed is no rule") };
            f64::from((effect.ci_low..=effect.ci_high).contains(&0.1))
        };
        mean((0..1000).map(covers))
    }

    #[test]
    fn the_interval_of_an_effect_holds_it_even_when_seeds_differ_by_more_than_chance() {
        for quirk in [0.0, 0.08] {
            assert!((0.93..0.995).contains(&coverage(quirk)), "{}", coverage(quirk));
        }
    }
}
