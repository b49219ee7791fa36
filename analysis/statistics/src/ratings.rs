//! One rating for each agent of a round robin.

use crate::MatchScore;

/// The Elo ratings, averaging 0, that best fit matches between the agents with these indices
/// (the Bradley-Terry model). One drawn game is added to each match, so that a sweep stays finite.
pub fn ratings(agents: usize, matches: &[([usize; 2], MatchScore)]) -> Vec<f64> {
    let mut strengths = vec![1.0; agents];
    for agent in (0..agents).cycle().take(5000 * agents) {
        let (mut points, mut exposure) = (0.0, 0.0);
        for ([first, second], score) in matches.iter().filter(|(pair, _)| pair.contains(&agent)) {
            let games = score.games() as f64;
            points += games * if agent == *first { score.score() } else { 1.0 - score.score() } + 0.5;
            exposure += (games + 1.0) / (strengths[*first] + strengths[*second]);
        }
        strengths[agent] = if exposure > 0.0 { points / exposure } else { 1.0 };
    }
    let elos: Vec<f64> = strengths.iter().map(|strength: &f64| 400.0 * strength.log10()).collect();
    let mean = elos.iter().sum::<f64>() / agents as f64;
    elos.into_iter().map(|elo| elo - mean).collect()
}
