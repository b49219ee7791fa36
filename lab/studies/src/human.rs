//! The defenders' score to expect between ordinary people.
//!
//! People play worse and more variously than any agent, which pulls a variant's balance toward a half.
//! The model is a straight line from one rung's log-odds to people's, fitted to the presets that have a
//! human record. It misses by more the further the agents are from even.

use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tafl_analysis::Interval;
use tafl_engine::{Reason, Rules};
use tafl_reports::{Rung, rounded, score_text};

use crate::proof::ProvedStart;
use crate::{mean, t95};

/// How far, in log-odds, a long human record is expected to lie from the line.
const MISFIT: f64 = 0.1;
/// Variants that the model had never seen were missed by this much more than presets that were left out.
const NEW_VARIANT_FACTOR: f64 = 1.2;

/// What people have scored under a preset's rules.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HumanRecord {
    pub variant: String,
    pub defender_score: f64,
    pub games: u64,
}

impl HumanRecord {
    fn is_of(&self, rules: &Rules) -> bool {
        Rules::preset(&self.variant).is_ok_and(|preset| preset == *rules)
    }

    pub fn of(rules: &Rules) -> Option<HumanRecord> {
        rows::<HumanRecord>(tafl_data::HUMAN_SCORES).into_iter().find(|record| record.is_of(rules))
    }

    pub fn sentence(&self) -> String {
        let Interval { low, high } = Interval::wilson(self.defender_score, self.games as f64);
        format!(
            "Between people, the defenders have scored {:.0}% ({:.0} to {:.0}) in {} games on the World Tafl Federation's site.",
            100.0 * self.defender_score,
            100.0 * low,
            100.0 * high,
            self.games
        )
    }
}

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
pub(crate) fn log_odds(attacker_wins: u64, defender_wins: u64, draws: u64) -> f64 {
    ((2 * defender_wins + draws + 1) as f64 / (2 * attacker_wins + draws + 1) as f64).ln()
}

pub(crate) fn to_score(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The presets with a human record, but for any that `is_left_out`.
fn points(rung: &str, is_left_out: impl Fn(&HumanRecord) -> bool) -> Vec<Point> {
    let ladders: Vec<Agents> = rows(tafl_data::CALIBRATION);
    let point = |HumanRecord { variant, defender_score: score, games }| {
        let agents = ladders.iter().find(|row| row.variant == variant && row.rung == rung)?;
        Some(Point {
            agents: log_odds(agents.attacker_wins, agents.defender_wins, agents.draws),
            people: (score / (1.0 - score)).ln(),
            // A short human record is itself unsure, and so pulls the line less.
            weight: 1.0 / (MISFIT * MISFIT + 1.0 / (games as f64 * score * (1.0 - score))),
        })
    };
    rows(tafl_data::HUMAN_SCORES).into_iter().filter(|record| !is_left_out(record)).filter_map(point).collect()
}

/// People's log-odds for the agents', by weighted least squares.
fn predict(points: &[Point], agents: f64) -> f64 {
    let average = |value: &dyn Fn(&Point) -> f64| {
        mean(points.iter().map(|point| point.weight * value(point))) / mean(points.iter().map(|point| point.weight))
    };
    let x = average(&|point| point.agents);
    let y = average(&|point| point.people);
    y + (agents - x) * average(&|point| (point.agents - x) * (point.people - y))
        / average(&|point| (point.agents - x).powi(2))
}

pub(crate) const LINE_WORDS: &str =
    "for people, by a line in log-odds that is fitted to twelve variants with a human record";

/// The score to expect between people, for the defenders' score in deep neural play.
pub(crate) fn between_people(score: f64) -> f64 {
    static POINTS: LazyLock<Vec<Point>> = LazyLock::new(|| points("deep neural", |_| false));
    let score = score.clamp(1e-3, 1.0 - 1e-3);
    to_score(predict(&POINTS, (score / (1.0 - score)).ln()))
}

/// Each point's log-odds as the others predict it, and as it is.
fn left_out(points: &[Point]) -> Vec<(f64, f64)> {
    let others = |index: usize| [&points[..index], &points[index + 1..]].concat();
    points.iter().enumerate().map(|(index, point)| (predict(&others(index), point.agents), point.people)).collect()
}

/// The standard deviation of the line's error where the agents' log-odds are `agents`. Its square is
/// `a + b * agents²`, with the `a` and `b` that make the errors on left-out presets likeliest.
fn spread(points: &[Point], agents: f64) -> f64 {
    let errors: Vec<f64> = left_out(points).iter().map(|(said, truth)| said - truth).collect();
    let fit = |ratio: f64| {
        let shape = |agents: f64| 1.0 + ratio * agents * agents;
        let scale = mean(points.iter().zip(&errors).map(|(point, error)| error * error / shape(point.agents)));
        (mean(points.iter().map(|point| (scale * shape(point.agents)).ln())), scale * shape(agents))
    };
    // Twelve points cannot show that the errors near even are much smaller than the rest.
    let fits = (0..=20).map(|step| fit(f64::from(step) / 40.0));
    fits.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, variance)| variance.sqrt())
}

/// Why these are no games that people's play can be told from, if they are not.
fn obstacle(deep: &Rung, rungs: &[&Rung], proof: Option<&ProvedStart>) -> Option<String> {
    let total = |count: &dyn Fn(&Rung) -> u64| rungs.iter().map(|rung| count(rung)).sum::<u64>();
    let king_got_out = total(&|rung| rung.ended_by(Reason::Escape) + rung.ended_by(Reason::ExitFort)) > 0;
    Some(match proof {
        Some(proof) => format!("the start is a proved win for the {}", proof.winner),
        None if deep.defender_score.is_none() => "no game was finished".to_owned(),
        None if deep.is_mostly_drawn() => "most games are drawn".to_owned(),
        None if total(&|rung| rung.attacker_wins) == 0 => "the attackers won no game at any level of play".to_owned(),
        None if !king_got_out => "the king got out in no game at any level of play".to_owned(),
        None => return None,
    })
}

/// The estimate from the `deep` one of some `rungs`, or why there is none. The record of
/// `own_rules` has no say in it. `doubt` is how far other players might move that rung's score.
pub(crate) fn estimate(
    own_rules: Option<&Rules>,
    deep: &Rung,
    doubt: f64,
    rungs: &[&Rung],
    proof: Option<&ProvedStart>,
) -> Result<HumanEstimate, String> {
    if let Some(cause) = obstacle(deep, rungs, proof) {
        return Err(cause);
    }
    let (rung, all) = (deep, points(&deep.rung, |_| false));
    let points = points(&rung.rung, |record| own_rules.is_some_and(|rules| record.is_of(rules)));
    let deviate = t95(points.len() as f64 - 2.0).ok_or("these players are not calibrated")?;
    let agents = log_odds(rung.attacker_wins, rung.defender_wins, rung.draws);
    let centre = predict(&points, agents);
    // What the rung's own games leave open, by chance and by being unfinished.
    let chance = 2.0 / ((rung.effective_games + 1.0) * to_score(agents) * to_score(-agents)).sqrt();
    let unfinished = log_odds(rung.attacker_wins, rung.defender_wins + rung.unfinished, rung.draws)
        - log_odds(rung.attacker_wins + rung.unfinished, rung.defender_wins, rung.draws);
    // A tenth keeps this finite where one side always wins.
    let by_players = doubt / (to_score(agents) * to_score(-agents)).max(0.1);
    let model_margin = deviate * NEW_VARIANT_FACTOR * spread(&all, agents);
    let margin = model_margin.hypot(predict(&points, agents + chance + unfinished / 2.0 + by_players) - centre);
    let [defender_score, ci_low, ci_high] = [centre, centre - margin, centre + margin].map(to_score).map(rounded);
    let leave_one_out_error =
        rounded(mean(left_out(&all).iter().map(|&(said, truth)| (to_score(said) - to_score(truth)).abs())));
    let baseline_error = rounded(mean(all.iter().map(|point| (to_score(point.people) - 0.5).abs())));

    let [error, baseline] = [leave_one_out_error, baseline_error].map(|error| 100.0 * error);
    let mut text = format!(
        "From these games alone, the estimate for people is {}. On {} variants with a human record, each left out in turn, this estimate is off by {error:.1} points on average, against {baseline:.1} for always saying 50%. Its form was chosen on those same variants, so expect more on a new one.",
        score_text([defender_score, ci_low, ci_high].map(Some)),
        all.len()
    );
    if error >= baseline {
        text += " So it does no better than 50%, and should not be relied on.";
    }
    if all.iter().all(|point| point.agents < agents) || all.iter().all(|point| point.agents > agents) {
        text += " None of them leaned this far.";
    }
    Ok(HumanEstimate {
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
        assert_eq!(["deep neural", "deep heuristic"].map(|rung| points(rung, |_| false).len()), [12, 12]);
    }
}
