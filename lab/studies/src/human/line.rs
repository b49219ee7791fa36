//! The straight line from the machines' log-odds to people's, and how far it misses.

use serde::Deserialize;

use super::{HumanRecord, log_odds, rows, to_score};
use crate::mean;

/// How far, in log-odds, a long human record is expected to lie from the line.
const MISFIT: f64 = 0.1;
/// A rung's log-odds are held to those of 99%. Further out they tell more of how many games were played than of the rules.
const MOST_LOG_ODDS: f64 = 4.6;

#[derive(Deserialize)]
struct Calibrated {
    variant: String,
    rung: String,
    attacker_wins: u64,
    defender_wins: u64,
    draws: u64,
}

/// A preset, in log-odds.
#[derive(Clone, Copy)]
struct Point {
    machines: f64,
    people: f64,
    weight: f64,
}

pub(super) struct Line(Vec<Point>);

pub(super) fn bounded(log_odds: f64) -> f64 {
    log_odds.clamp(-MOST_LOG_ODDS, MOST_LOG_ODDS)
}

impl Line {
    /// For a rung, through every calibrated preset whose record `is_used`.
    pub fn through(rung: &str, is_used: impl Fn(&HumanRecord) -> bool) -> Line {
        let calibration: Vec<Calibrated> = rows(tafl_data::CALIBRATION).collect();
        let point = |HumanRecord { variant, defender_score: score, games }| {
            let row = calibration.iter().find(|row| row.variant == variant && row.rung == rung)?;
            Some(Point {
                machines: bounded(log_odds(row.attacker_wins, row.defender_wins, row.draws)),
                people: (score / (1.0 - score)).ln(),
                // A short human record is itself unsure, and so pulls the line less.
                weight: 1.0 / (MISFIT * MISFIT + 1.0 / (games as f64 * score * (1.0 - score))),
            })
        };
        Line(HumanRecord::all().filter(is_used).filter_map(point).collect())
    }

    pub fn presets(&self) -> usize {
        self.0.len()
    }

    /// People's log-odds for the machines', by weighted least squares.
    pub fn at(&self, machines: f64) -> f64 {
        let total = |value: &dyn Fn(&Point) -> f64| self.0.iter().map(|point| point.weight * value(point)).sum::<f64>();
        let x = total(&|point| point.machines) / total(&|_| 1.0);
        let y = total(&|point| point.people) / total(&|_| 1.0);
        let slope =
            total(&|point| (point.machines - x) * (point.people - y)) / total(&|point| (point.machines - x).powi(2));
        y + slope * (machines - x)
    }

    /// Whether some presets lean further than this, and some less.
    pub fn spans(&self, machines: f64) -> bool {
        self.0.iter().any(|point| point.machines <= machines) && self.0.iter().any(|point| point.machines >= machines)
    }

    /// Each point, and its log-odds as the others predict them.
    fn left_out(&self) -> impl Iterator<Item = (Point, f64)> {
        let others = |index: usize| Line([&self.0[..index], &self.0[index + 1..]].concat());
        self.0.iter().enumerate().map(move |(index, point)| (*point, others(index).at(point.machines)))
    }

    /// The mean error of the score, with each preset predicted from the others.
    pub fn leave_one_out_error(&self) -> f64 {
        mean(self.left_out().map(|(point, said)| (to_score(said) - to_score(point.people)).abs()))
    }

    /// The same for always saying a half.
    pub fn baseline_error(&self) -> f64 {
        mean(self.0.iter().map(|point| (to_score(point.people) - 0.5).abs()))
    }

    /// The standard deviation of its error where the machines' log-odds are x. Its square is `a + b * x²`, with the
    /// `a` and `b` that make the errors on left-out presets likeliest.
    pub fn spread(&self, machines: f64) -> f64 {
        let errors: Vec<(f64, f64)> =
            self.left_out().map(|(point, said)| (point.machines, said - point.people)).collect();
        let fit = |ratio: f64| {
            let shape = |x: f64| 1.0 + ratio * x * x;
            let scale = mean(errors.iter().map(|&(x, error)| error * error / shape(x)));
            (mean(errors.iter().map(|&(x, _)| (scale * shape(x)).ln())), scale * shape(machines))
        };
        // Twelve points cannot show that the errors near even are much smaller than the rest.
        let fits = (0..=20).map(|step| fit(f64::from(step) / 40.0));
        fits.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, variance)| variance.sqrt())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_that_is_left_out_has_no_say_in_its_own_prediction() {
        let points = [(-1.0, -0.4, 1.0), (0.0, 0.1, 5.0), (2.0, 1.1, 2.0), (1.0, -3.0, 9.0)];
        let line = Line(points.map(|(machines, people, weight)| Point { machines, people, weight }).into());
        let (_, said) = line.left_out().last().unwrap();
        assert!((said - 0.6).abs() < 1e-9, "{said}");
    }

    #[test]
    fn a_sweep_counts_the_same_however_many_games_it_has() {
        assert_eq!(bounded(log_odds(300, 0, 0)), bounded(log_odds(30_000, 0, 0)));
    }

    #[test]
    fn each_rung_that_is_read_has_twelve_records_and_does_better_than_saying_a_half() {
        for rung in ["fallible neural", "deep neural", "deep heuristic"] {
            let line = Line::through(rung, |_| true);
            assert_eq!(line.presets(), 12);
            assert!(line.leave_one_out_error() < line.baseline_error(), "{rung}");
        }
    }

    #[test]
    fn a_usual_study_misses_by_no_more_than_in_the_first_release() {
        let error = Line::through("fallible neural", |_| true).leave_one_out_error();
        assert!(error <= 0.032, "{error}");
    }
}
