//! Numbers as tables and sentences give them.

use tafl_analysis::{Elo, Tally};

/// To six decimal places.
pub fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}

/// A share, such as `59.5%`.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// The defenders' score and the bounds of its interval, as tables give them.
pub fn score_columns(tally: &Tally) -> [Option<f64>; 3] {
    let interval = tally.interval();
    [tally.defender_score(), interval.map(|bounds| bounds.low), interval.map(|bounds| bounds.high)]
        .map(|value| value.map(rounded))
}

/// A score and its bounds, such as `59.5% (55.1 to 63.8)`.
pub fn score_text(score_and_bounds: [Option<f64>; 3]) -> String {
    match score_and_bounds {
        [Some(score), Some(low), Some(high)] => {
            format!("{} ({:.1} to {:.1})", percent(score), 100.0 * low, 100.0 * high)
        }
        _ => "no finished game".to_owned(),
    }
}

/// The World Tafl Federation's measure of balance: the stronger side's points over the weaker's,
/// positive for the defenders. There is none if the weaker has no points.
///
/// ```
/// use tafl_reports::federation_ratio;
///
/// assert_eq!([0.595, 0.25, 1.0].map(federation_ratio), [Some(1.47), Some(-3.0), None]);
/// ```
pub fn federation_ratio(defender_score: f64) -> Option<f64> {
    let weaker = defender_score.min(1.0 - defender_score);
    (weaker > 0.0).then(|| ((100.0 * (1.0 - weaker) / weaker).round() / 100.0).copysign(defender_score - 0.5))
}

/// A rating and its bounds, such as `+35 (-2 to +71)`.
pub fn elo_text(elo_and_bounds: [f64; 3]) -> String {
    // Adding 0 makes -0 into 0.
    let [elo, low, high] = elo_and_bounds
        .map(|elo| if elo.abs() < Elo::UNBOUNDED { format!("{:+}", elo.round() + 0.0) } else { "no bound".to_owned() });
    format!("{elo} ({low} to {high})")
}
