//! Which way the defenders' score moves as the search deepens.

use serde::{Deserialize, Serialize};
use tafl_analysis::Interval;
use tafl_reports::{Rung, rounded};

use crate::difference::points_text;
use crate::mean;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Depth {
    /// The change in the defenders' score for each fourfold search.
    pub trend: f64,
    pub ci_low: f64,
    pub ci_high: f64,
    pub text: String,
    /// Shallowest first.
    pub rungs: Vec<DepthRung>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DepthRung {
    pub nodes: u64,
    #[serde(flatten)]
    pub rung: Rung,
}

impl Depth {
    /// A straight line through the scores, by least squares in which a wide interval weighs less.
    pub fn of(rungs: Vec<DepthRung>, interval: impl Fn(&Rung) -> Option<Interval>) -> Option<Depth> {
        let point = |DepthRung { nodes, rung }: &DepthRung| {
            // Deeper search may stall more, and the games that it leaves out are not a fair sample.
            let unfinished = rung.score_if_defenders_win_unfinished - rung.score_if_attackers_win_unfinished;
            let Interval { low, high } = interval(rung)?;
            let margin = (high - low + unfinished) / 2.0;
            Some(((*nodes as f64).log(4.0), rung.defender_score?, margin.powi(-2)))
        };
        let points: Vec<(f64, f64, f64)> = rungs.iter().filter_map(point).collect();
        if points.len() < 2 {
            return None;
        }
        let centre = mean(points.iter().map(|(x, _, weight)| weight * x)) / mean(points.iter().map(|point| point.2));
        let leverage: f64 = points.iter().map(|(x, _, weight)| weight * (x - centre).powi(2)).sum();
        let slope = points.iter().map(|(x, score, weight)| weight * (x - centre) * score).sum::<f64>() / leverage;
        let [trend, ci_low, ci_high] = [0.0, -1.0, 1.0].map(|end| rounded(slope + end / leverage.sqrt()));
        let way = match () {
            () if ci_low > 0.0 => "moves toward the defenders",
            () if ci_high < 0.0 => "moves toward the attackers",
            () => "shows no trend that luck could not explain",
        };
        let score = |step: &DepthRung| Some(format!("{:.0}%", 100.0 * step.rung.defender_score?));
        let players = if rungs[0].rung.rung.contains("neural") { "the networks look" } else { "the heuristic looks" };
        let text = format!(
            "As {players} further ahead, the score {way}: {}. In points, that is {} for each fourfold search.",
            rungs.iter().filter_map(score).collect::<Vec<_>>().join(", then "),
            points_text([trend, ci_low, ci_high])
        );
        Some(Depth { trend, ci_low, ci_high, text, rungs })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn own(rung: &Rung) -> Option<Interval> {
        Some(Interval { low: rung.ci_low?, high: rung.ci_high? })
    }

    fn depth(steps: [(u64, f64, f64); 3]) -> Depth {
        let step = |(nodes, score, margin): (u64, f64, f64)| {
            let mut rung = Rung::default();
            [rung.defender_score, rung.ci_low, rung.ci_high] = [score, score - margin, score + margin].map(Some);
            DepthRung { nodes, rung }
        };
        Depth::of(steps.map(step).into(), own).unwrap()
    }

    #[test]
    fn a_trend_is_named_only_if_its_interval_leaves_out_zero() {
        let falling = depth([(100, 0.7, 0.05), (400, 0.6, 0.05), (1600, 0.5, 0.1)]);
        assert!(falling.trend == -0.1 && falling.text.contains("toward the attackers"), "{falling:?}");
        let unsure = depth([(100, 0.6, 0.05), (400, 0.6, 0.05), (1600, 0.3, 0.3)]);
        assert!(unsure.text.contains("no trend"), "{unsure:?}");
        let mut stalling = falling.rungs;
        stalling.iter_mut().for_each(|step| step.rung.score_if_defenders_win_unfinished = 0.3);
        assert!(Depth::of(stalling, own).unwrap().text.contains("no trend"));
    }
}
