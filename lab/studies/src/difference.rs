//! The difference between two sets of rules, with an interval that allows for the luck of learning as
//! well as of the games. Comparisons and experiments both use it.

use std::collections::BTreeMap;

use tafl_reports::{Rung, rounded};

use crate::{mean, t95};

/// Something that was measured under one set of rules, such as the defenders' score.
#[derive(Clone, Debug)]
pub(crate) struct Measure {
    /// Measures of the same games share this, and are one piece of evidence.
    pub source: String,
    pub value: f64,
    /// How far its interval for the luck of the games reaches down and up.
    pub chance: [f64; 2],
    /// Its value for each network that was learned apart.
    pub by_network: Vec<f64>,
}

/// How far a rung's interval reaches down and up, with what the luck of the openings adds to each end.
pub(crate) fn margins(rung: &Rung, lines: [f64; 2]) -> Option<[f64; 2]> {
    let score = rung.defender_score?;
    Some([score - rung.ci_low? + lines[0], rung.ci_high? - score + lines[1]])
}

impl Measure {
    /// Its own value and interval.
    pub fn bounds(&self) -> Difference {
        let nothing = Measure { source: String::new(), value: 0.0, chance: [0.0; 2], by_network: Vec::new() };
        Difference::of(&[(&nothing, self)], 0.0)
    }

    /// The variance of the networks' mean.
    fn luck(&self) -> f64 {
        let count = self.by_network.len();
        let centre = mean(self.by_network.iter().copied());
        if count < 2 {
            return 0.0;
        }
        let squares: f64 = self.by_network.iter().map(|value| (value - centre).powi(2)).sum();
        squares / ((count - 1) * count) as f64
    }
}

/// The degrees of freedom of a weighted sum of measures (Welch and Satterthwaite's). Networks that
/// happen to agree are taken to vary as much as their games alone would make them.
fn freedom<'a>(terms: impl Iterator<Item = &'a (f64, &'a Measure)>) -> f64 {
    let (mut variance, mut doubt) = (0.0, 0.0);
    for (weight, measure) in terms.filter(|(_, measure)| measure.by_network.len() > 1) {
        let by_games = ((measure.chance[0] + measure.chance[1]) / 4.0).powi(2);
        let part = weight * weight * measure.luck().max(by_games);
        variance += part;
        doubt += part * part / (measure.by_network.len() - 1) as f64;
    }
    variance * variance / doubt
}

/// A change, and the bounds of its 95% interval.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Difference {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Difference {
    pub const INTERVAL_WORDS: &str = "Its 95% interval is the wider of Newcombe's, for the luck of the games, and Welch's, for the spread between the networks.";

    /// The mean change from the first of each pair to the second. Each bound is the furthest of three:
    /// that of the games alone (Newcombe's), that of the spread between networks (Welch's), and that
    /// of a margin of `least_margin` for each measure.
    pub fn of(pairs: &[(&Measure, &Measure)], least_margin: f64) -> Difference {
        let mut weights: BTreeMap<&str, (f64, &Measure)> = BTreeMap::new();
        for (measure, sign) in pairs.iter().flat_map(|&(base, other)| [(base, -1.0), (other, 1.0)]) {
            weights.entry(&measure.source).or_insert((0.0, measure)).0 += sign / pairs.len() as f64;
        }
        let in_squares = |margin: &dyn Fn(f64, &Measure) -> f64| {
            weights.values().map(|&(weight, measure)| (weight * margin(weight, measure)).powi(2)).sum::<f64>().sqrt()
        };
        let by_networks =
            t95(freedom(weights.values())).unwrap_or(0.0) * in_squares(&|_, measure| measure.luck().sqrt());
        let [down, up] = [0, 1].map(|end| {
            let by_games = in_squares(&|weight, measure| measure.chance[end ^ usize::from(weight < 0.0)]);
            by_games.max(by_networks).max(in_squares(&|_, _| least_margin))
        });
        let value = mean(pairs.iter().map(|(base, other)| other.value - base.value));
        Difference { value: rounded(value), low: rounded(value - down), high: rounded(value + up) }
    }

    /// The same for shares, which differ by 1 at most.
    pub fn of_shares(pairs: &[(&Measure, &Measure)], least_margin: f64) -> Difference {
        let Difference { value, low, high } = Difference::of(pairs, least_margin);
        Difference { value, low: low.max(-1.0), high: high.min(1.0) }
    }
}

/// A change of a share and its bounds, such as `+4.0 (+1.2 to +6.8)`. Adding 0 makes -0 into 0.
pub(crate) fn points_text(change_and_bounds: [f64; 3]) -> String {
    let [change, low, high] = change_and_bounds.map(|share| (1000.0 * share).round() / 10.0 + 0.0);
    format!("{change:+.1} ({low:+.1} to {high:+.1})")
}

#[cfg(test)]
mod tests {
    use tafl_analysis::Interval;
    use tafl_engine::Dice;

    use super::*;

    /// Networks whose own scores lie about `truth`, and who each play 200 games.
    fn measure(source: &str, truth: f64, luck: f64, networks: usize, dice: &mut Dice) -> Measure {
        let mut network = |_| {
            let own = truth + luck * dice.normal();
            mean((0..200).map(|_| f64::from(dice.chance(own))))
        };
        let by_network: Vec<f64> = (0..networks).map(&mut network).collect();
        let value = mean(by_network.iter().copied());
        let Interval { low, high } = Interval::wilson(value, 200.0 * networks as f64);
        Measure { source: source.to_owned(), value, chance: [value - low, high - value], by_network }
    }

    #[test]
    fn the_interval_holds_the_truth_however_lucky_the_learning_is() {
        let mut dice = Dice::new(2);
        for (networks, lucks) in [(6, [0.0, 0.0]), (6, [0.08, 0.08]), (6, [0.01, 0.08]), (2, [0.08, 0.08])] {
            let holds = |_| {
                let base = measure("base", 0.5, lucks[0], networks, &mut dice);
                let other = measure("other", 0.6, lucks[1], networks, &mut dice);
                let Difference { low, high, .. } = Difference::of_shares(&[(&base, &other)], 0.0);
                f64::from((low..=high).contains(&0.1))
            };
            let coverage = mean((0..1000).map(holds));
            assert!((0.93..0.995).contains(&coverage), "{networks} networks, {lucks:?}: {coverage}");
        }
    }
}
