//! The defenders' score to expect between ordinary people.
//!
//! People play worse and more variously than any agent, which pulls a variant's balance toward a half.
//! The model is a straight line from one rung's log-odds to people's, fitted to the presets that have a
//! human record.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tafl_reports::{Rung, rounded, score_text};

use crate::{mean, t95};

/// How far, in log-odds, a long human record is expected to lie from the line.
const MISFIT: f64 = 0.1;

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
struct Agents {
    variant: String,
    rung: String,
    attacker_wins: u64,
    defender_wins: u64,
    draws: u64,
}

#[derive(Deserialize)]
struct People {
    variant: String,
    defender_score: f64,
    games: f64,
}

/// A preset, in log-odds.
#[derive(Clone, Copy)]
struct Point {
    agents: f64,
    people: f64,
    weight: f64,
}

fn rows<T: DeserializeOwned>(table: &str) -> Vec<T> {
    csv::Reader::from_reader(table.as_bytes()).deserialize().flatten().collect()
}

/// Half a point is added to each side, so that a sweep stays finite.
fn log_odds(attacker_wins: u64, defender_wins: u64, draws: u64) -> f64 {
    ((2 * defender_wins + draws + 1) as f64 / (2 * attacker_wins + draws + 1) as f64).ln()
}

fn to_score(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn points(rung: &str) -> Vec<Point> {
    let ladders: Vec<Agents> = rows(tafl_data::PRESET_LADDERS);
    let point = |People { variant, defender_score: score, games }| {
        let agents = ladders.iter().find(|row| row.variant == variant && row.rung == rung)?;
        Some(Point {
            agents: log_odds(agents.attacker_wins, agents.defender_wins, agents.draws),
            people: (score / (1.0 - score)).ln(),
            // A short human record is itself unsure, and so pulls the line less.
            weight: 1.0 / (MISFIT * MISFIT + 1.0 / (games * score * (1.0 - score))),
        })
    };
    rows(tafl_data::HUMAN_SCORES).into_iter().filter_map(point).collect()
}

/// People's log-odds for the agents', by weighted least squares.
fn predict(points: &[Point], agents: f64) -> f64 {
    let average = |value: &dyn Fn(&Point) -> f64| {
        mean(points.iter().map(|point| point.weight * value(point))) / mean(points.iter().map(|point| point.weight))
    };
    let (x, y) = (average(&|point| point.agents), average(&|point| point.people));
    y + (agents - x) * average(&|point| (point.agents - x) * (point.people - y))
        / average(&|point| (point.agents - x).powi(2))
}

/// Each point's log-odds as the others predict it, and as it is.
fn left_out(points: &[Point]) -> Vec<(f64, f64)> {
    let others = |index: usize| [&points[..index], &points[index + 1..]].concat();
    points.iter().enumerate().map(|(index, point)| (predict(&others(index), point.agents), point.people)).collect()
}

pub(super) fn estimate(rung: &Rung) -> Option<HumanEstimate> {
    let points = rung.defender_score.map(|_| points(&rung.rung))?;
    let (deviate, trials) = (t95(points.len().checked_sub(2)?)?, left_out(&points));
    let agents = log_odds(rung.attacker_wins, rung.defender_wins, rung.draws);
    let centre = predict(&points, agents);
    // What the rung's own games leave open, by chance and by being unfinished.
    let finished = (rung.games - rung.unfinished) as f64 * rung.share(rung.distinct_games);
    let chance = 2.0 / ((finished + 1.0) * to_score(agents) * to_score(-agents)).sqrt();
    let unfinished = log_odds(rung.attacker_wins, rung.defender_wins + rung.unfinished, rung.draws)
        - log_odds(rung.attacker_wins + rung.unfinished, rung.defender_wins, rung.draws);
    let model_margin = deviate * mean(trials.iter().map(|(said, truth)| (said - truth).powi(2))).sqrt();
    let margin = model_margin.hypot(predict(&points, agents + chance + unfinished / 2.0) - centre);
    let [defender_score, ci_low, ci_high] = [centre, centre - margin, centre + margin].map(to_score).map(rounded);
    let leave_one_out_error =
        rounded(mean(trials.iter().map(|&(said, truth)| (to_score(said) - to_score(truth)).abs())));
    let baseline_error = rounded(mean(points.iter().map(|point| (to_score(point.people) - 0.5).abs())));

    let [error, baseline] = [leave_one_out_error, baseline_error].map(|error| 100.0 * error);
    let mut text = format!(
        "Between ordinary people, expect the defenders to score {}. On {} variants with a human record, each left out in turn, this estimate is off by {error:.1} points on average, against {baseline:.1} for always saying 50%. Its form was chosen on those same variants, so expect more on a new one.",
        score_text([defender_score, ci_low, ci_high].map(Some)),
        points.len()
    );
    if error >= baseline {
        text += " So it does no better than 50%, and should not be relied on.";
    }
    if points.iter().all(|point| point.agents < agents) || points.iter().all(|point| point.agents > agents) {
        text += " None of them leaned this far.";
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
        let point = |agents, people, weight| Point { agents, people, weight };
        let trials =
            left_out(&[point(-1.0, -0.4, 1.0), point(0.0, 0.1, 5.0), point(2.0, 1.1, 2.0), point(1.0, -3.0, 9.0)]);
        assert!((trials[3].0 - 0.6).abs() < 1e-9, "{trials:?}");
    }

    #[test]
    fn both_kinds_of_agent_are_calibrated_on_all_twelve_human_records() {
        assert_eq!(["deep neural", "deep heuristic"].map(|rung| points(rung).len()), [12, 12]);
    }
}
