//! What each rule does to the balance, from the cells that differ in it alone.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tafl_reports::rounded;

use crate::difference::{Difference, Measure};
use crate::observation::Observation;
use crate::{mean, t95};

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
    /// The players of both cells of each pair.
    pub rung: String,
}

/// A finished cell's levels, and its scores.
pub(super) type Observed<'a> = (&'a [String], &'a Observation);

fn without(levels: &[String], factor: usize) -> Vec<&String> {
    levels[..factor].iter().chain(&levels[factor + 1..]).collect()
}

/// The 95% margin of one cell's score at a rung, as cells that differ only in their seed show it.
fn margin_among_seeds(cells: &[Observed], seed: usize, rung: &str) -> Option<f64> {
    let mut groups: BTreeMap<Vec<&String>, Vec<f64>> = BTreeMap::new();
    let mut sources = BTreeSet::new();
    for (levels, cell) in cells {
        let measure = cell.rungs.iter().find(|(name, _)| name == rung).map(|(_, measure)| measure);
        if let Some(measure) = measure.filter(|measure| sources.insert(&measure.source)) {
            groups.entry(without(levels, seed)).or_default().push(measure.value);
        }
    }
    let squares = |scores: &Vec<f64>| {
        let centre = mean(scores.iter().copied());
        scores.iter().map(|score| (score - centre).powi(2)).sum::<f64>()
    };
    let freedom = (sources.len() - groups.len()) as f64;
    Some(t95(freedom)? * (groups.values().map(squares).sum::<f64>() / freedom).sqrt())
}

/// Each level against the first of its factor that has a finished cell, and what to bear in mind.
pub(super) fn effects(factors: &[String], cells: &[Observed]) -> (Vec<Effect>, Vec<String>) {
    let seed = factors.iter().position(|factor| factor == "seed");
    let (mut effects, mut warnings) = (Vec::new(), Vec::new());
    for (factor, name) in factors.iter().enumerate().filter(|(factor, _)| Some(*factor) != seed) {
        let mut levels: Vec<&String> = Vec::new();
        for level in cells.iter().map(|(levels, _)| &levels[factor]) {
            levels.extend((!levels.contains(&level)).then_some(level));
        }
        let at = |level: &String| -> BTreeMap<Vec<&String>, &Observation> {
            let cells = cells.iter().filter(|(levels, _)| levels[factor] == *level);
            cells.map(|&(levels, cell)| (without(levels, factor), cell)).collect()
        };
        let bases = levels.first().map(|level| at(level)).unwrap_or_default();
        for &level in levels.iter().skip(1) {
            let pairs: Vec<(&Observation, &Observation)> =
                at(level).into_iter().filter_map(|(others, cell)| Some((*bases.get(&others)?, cell))).collect();
            let change = format!("{name}: {} to {level}", levels[0]);
            warnings.extend(doubt(&pairs, name).map(|doubt| format!("{change}: {doubt}")));
            let like: Vec<_> = pairs.iter().filter_map(|(base, cell)| base.like_rung(cell, name)).collect();
            let rungs: BTreeSet<&str> = like.iter().map(|(rung, ..)| *rung).collect();
            let measures: Vec<(&Measure, &Measure)> = like.iter().map(|&(_, base, cell)| (base, cell)).collect();
            let among_seeds =
                rungs.iter().filter_map(|rung| margin_among_seeds(cells, seed?, rung)).fold(0.0, f64::max);
            let Difference { value, low, high } = Difference::of_shares(&measures, among_seeds);
            let changes = || measures.iter().map(|(base, cell)| cell.value - base.value);
            effects.extend((!like.is_empty()).then(|| Effect {
                factor: name.clone(),
                baseline: levels[0].clone(),
                level: level.clone(),
                effect: value,
                ci_low: low,
                ci_high: high,
                pairs: like.len(),
                least: rounded(changes().fold(1.0, f64::min)),
                most: rounded(changes().fold(-1.0, f64::max)),
                rung: Vec::from_iter(rungs).join(" and "),
            }));
        }
    }
    (effects, warnings)
}

/// The gravest thing that is amiss with the players of these pairs.
fn doubt(pairs: &[(&Observation, &Observation)], factor: &str) -> Option<&'static str> {
    let doubt = |(base, cell): &(&Observation, &Observation)| {
        let Some((rung, measure, _)) = base.like_rung(cell, factor) else {
            return Some((4, "cells with different kinds of player, or with no finished game, are not compared"));
        };
        let is_best = factor == "agent" || [base, cell].iter().all(|cell| cell.rungs[0].0 == rung);
        match () {
            () if base.begun_by != cell.begun_by && rung != "random" => Some((
                3,
                "different versions of tafl began these cells, so their networks are not compared, and their heuristics may differ a little",
            )),
            () if !is_best => Some((
                2,
                "the cells' networks are not alike, in their start or in beating the heuristic, so this is the heuristic's effect; `tafl compare` gives that of like networks",
            )),
            () if !rung.contains("neural") => None,
            () if base.start != cell.start => Some((
                1,
                "each variant began from its own built-in network, and those learned for different times; `tafl compare` gives them one ancestor",
            )),
            () => (measure.by_network.len() < 2).then_some((
                0,
                "each cell has one network, so only a `seed` factor can allow for the luck of learning",
            )),
        }
    };
    pairs.iter().filter_map(doubt).max().map(|(_, doubt)| doubt)
}

#[cfg(test)]
mod tests {
    use tafl_engine::Dice;

    use super::*;
    use crate::learning::Start;

    /// How often the interval holds a true effect of 0.1, when each cell also has a quirk of its own.
    fn coverage(quirk: f64) -> f64 {
        let (factors, mut dice) = (["rule", "seed"].map(str::to_owned), Dice::new(3));
        let levels: Vec<[String; 2]> = (0..8).map(|cell| [cell / 4, cell % 4].map(|level| level.to_string())).collect();
        let names: Vec<String> = levels.iter().map(|levels| levels.concat()).collect();
        let covers = |_| {
            let observe = |index: usize| {
                let truth = 0.5 + 0.1 * (index / 4) as f64 + quirk * dice.normal();
                let score = mean((0..200).map(|_| f64::from(dice.chance(truth))));
                let interval = tafl_analysis::Interval::wilson(score, 200.0);
                let chance = [score - interval.low, interval.high - score];
                let measure = Measure { source: names[index].clone(), value: score, chance, by_network: Vec::new() };
                Observation { rungs: vec![("random".to_owned(), measure)], start: None, begun_by: None }
            };
            let observations: Vec<Observation> = (0..8).map(observe).collect();
            let cells: Vec<Observed> = levels.iter().map(|levels| &levels[..]).zip(&observations).collect();
            let [effect] = &effects(&factors, &cells).0[..] else { panic!("the seed is no rule") };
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

    #[test]
    fn the_networks_of_two_versions_are_not_compared() {
        let observe = |version: &str| {
            let rung = |name: &str| {
                (
                    name.to_owned(),
                    Measure {
                        source: format!("{version} {name}"),
                        value: 0.5,
                        chance: [0.01; 2],
                        by_network: Vec::new(),
                    },
                )
            };
            Observation {
                rungs: ["deep neural", "deep heuristic"].map(rung).into(),
                start: None,
                begun_by: Some(version.to_owned()),
            }
        };
        let levels = ["true", "false"].map(|level| [level.to_owned()]);
        let (effects, warnings) =
            effects(&["exit_fort".to_owned()], &[(&levels[0], &observe("1")), (&levels[1], &observe("2"))]);
        assert!(effects[0].rung == "deep heuristic" && warnings[0].contains("different versions"), "{warnings:?}");
    }

    #[test]
    fn one_kind_of_player_is_never_subtracted_from_another() {
        let levels = ["true", "false"].map(|level| [level.to_owned()]);
        type Cell<'a> = (&'a [(&'a str, f64)], Option<&'a str>);
        let effect = |cells: [Cell; 2]| {
            let observe = |(levels, (rungs, start)): (_, Cell)| {
                let rung = |&(name, value): &(&str, f64)| {
                    let source = format!("{levels:?} {name}");
                    (name.to_owned(), Measure { source, value, chance: [0.01; 2], by_network: vec![value; 2] })
                };
                let start = start.map(|name| Start { name: name.to_owned(), fingerprint: None, adapts: false });
                Observation { rungs: rungs.iter().map(rung).collect(), start, begun_by: None }
            };
            let observations: Vec<Observation> = levels.iter().zip(cells).map(observe).collect();
            let cells: Vec<Observed> = levels.iter().map(|levels| &levels[..]).zip(&observations).collect();
            let (effects, warnings) = effects(&["exit_fort".to_owned()], &cells);
            (effects.first().map(|effect| (effect.rung.clone(), effect.effect)), warnings.len())
        };
        let base = (&[("deep neural", 0.7), ("deep heuristic", 0.8)][..], Some("copenhagen"));
        let other = &[("deep neural", 0.5), ("deep heuristic", 0.75)][..];
        let by_heuristic = (Some(("deep heuristic".to_owned(), -0.05)), 1);
        assert_eq!(effect([base, (other, Some("copenhagen"))]), (Some(("deep neural".to_owned(), -0.2)), 0));
        assert_eq!(effect([base, (other, None)]), by_heuristic);
        assert_eq!(effect([base, (&other[1..], Some("copenhagen"))]), by_heuristic);
        assert_eq!(effect([base, (&[("random", 0.5)], None)]), (None, 1));
    }
}
