//! The defenders' score to expect between ordinary people.
//!
//! People play worse and more variously than any agent, which pulls a variant's balance toward a half.
//! The model is a straight line from one rung's log-odds to people's, fitted to the presets that have a
//! human record.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tafl_analysis::{Rung, percent, rounded, score_text};

use crate::{mean, t95};

/// A short study cannot tell scores apart beyond this.
const SURE: f64 = 0.98;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HumanEstimate {
    pub defender_score: f64,
    pub ci_low: f64,
    pub ci_high: f64,
    /// The rung that it is worked out from.
    pub rung: String,
    /// The mean error on the presets, each predicted from the others; and that of always saying a half.
    pub leave_one_out_error: f64,
    pub baseline_error: f64,
    pub text: String,
}

#[derive(Deserialize)]
struct Record {
    variant: String,
    rung: Option<String>,
    defender_score: Option<f64>,
}

/// A preset's score between agents, and between people.
type Point = (f64, f64);

fn rows<T: DeserializeOwned>(table: &str) -> Vec<T> {
    csv::Reader::from_reader(table.as_bytes()).deserialize().flatten().collect()
}

fn points(rung: &str) -> Vec<Point> {
    let ladders: Vec<Record> = rows(tafl_data::PRESET_LADDERS);
    let point = |people: Record| {
        let agents = ladders.iter().find(|row| row.variant == people.variant && row.rung.as_deref() == Some(rung))?;
        agents.defender_score.zip(people.defender_score)
    };
    rows(tafl_data::HUMAN_SCORES).into_iter().filter_map(point).collect()
}

fn log_odds(score: f64) -> f64 {
    let score = score.clamp(1.0 - SURE, SURE);
    (score / (1.0 - score)).ln()
}

fn to_score(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// People's log-odds for an agents' score, by least squares.
fn predict(points: &[Point], score: f64) -> f64 {
    let pairs = || points.iter().map(|&(agents, people)| (log_odds(agents), log_odds(people)));
    let (x_mean, y_mean) = (mean(pairs().map(|pair| pair.0)), mean(pairs().map(|pair| pair.1)));
    let slope =
        mean(pairs().map(|(x, y)| (x - x_mean) * (y - y_mean))) / mean(pairs().map(|(x, _)| (x - x_mean).powi(2)));
    y_mean + slope * (log_odds(score) - x_mean)
}

/// Each point's log-odds as the others predict it, and its true score.
fn left_out(points: &[Point]) -> Vec<(f64, f64)> {
    let others = |index: usize| [&points[..index], &points[index + 1..]].concat();
    points.iter().enumerate().map(|(index, point)| (predict(&others(index), point.0), point.1)).collect()
}

pub(super) fn estimate(rung: &Rung) -> Option<HumanEstimate> {
    let points = points(&rung.rung);
    let (deviate, trials) = (t95(points.len().checked_sub(2)?)?, left_out(&points));
    let [centre, low, high] = rung.score().map(|score| score.map(|score| predict(&points, score)));
    let model_margin = deviate * mean(trials.iter().map(|&(said, truth)| (said - log_odds(truth)).powi(2))).sqrt();
    let (centre, margin) = (centre?, model_margin.hypot((high? - low?) / 2.0));
    let [defender_score, ci_low, ci_high] = [centre, centre - margin, centre + margin].map(to_score).map(rounded);
    let leave_one_out_error = rounded(mean(trials.iter().map(|&(said, truth)| (to_score(said) - truth).abs())));
    let baseline_error = rounded(mean(points.iter().map(|point| (point.1 - 0.5).abs())));

    let [error, baseline] = [leave_one_out_error, baseline_error].map(|error| 100.0 * error);
    let mut text = format!(
        "Between ordinary people, expect the defenders to score {}. On {} variants with a human record, each left out in turn, this estimate is off by {error:.1} points on average, against {baseline:.1} for always saying 50%.",
        score_text([defender_score, ci_low, ci_high].map(Some)),
        points.len()
    );
    if error >= baseline {
        text += " So it does no better than 50%, and should not be relied on.";
    }
    let (least, most) =
        points.iter().fold((1.0f64, 0.0f64), |(least, most), point| (least.min(point.0), most.max(point.0)));
    if !(least..=most).contains(&rung.defender_score?) {
        text += &format!(
            " None of them was as lopsided at this rung: they run from {} to {}.",
            percent(least),
            percent(most)
        );
    }
    Some(HumanEstimate {
        defender_score,
        ci_low,
        ci_high,
        rung: rung.rung.clone(),
        leave_one_out_error,
        baseline_error,
        text,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_that_is_left_out_has_no_say_in_its_own_prediction() {
        let on_line = |x: f64| (to_score(x), to_score(0.1 + 0.5 * x));
        let trials = left_out(&[on_line(-1.0), on_line(0.0), on_line(2.0), (to_score(1.0), 0.05)]);
        assert!((trials[3].0 - 0.6).abs() < 1e-9, "{trials:?}");
    }

    #[test]
    fn both_kinds_of_agent_are_calibrated_on_all_twelve_human_records() {
        assert_eq!(["fallible neural", "fallible heuristic"].map(|rung| points(rung).len()), [12, 12]);
    }
}
