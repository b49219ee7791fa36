//! One rating for each agent of a round robin.

use crate::{Elo, MatchScore};

const MOST_SWEEPS: usize = 5000;
/// The fit has settled when no strength moves by this share of itself.
const SETTLED: f64 = 1e-8;

/// The points that each agent took from each other.
struct Points(Vec<Vec<f64>>);

impl Points {
    fn new(agents: usize, matches: &[([usize; 2], MatchScore)]) -> Points {
        let mut points = Points(vec![vec![0.0; agents]; agents]);
        for (pair, score) in matches {
            // One drawn game is added to each match, so that a sweep stays finite.
            points.add(*pair, score.games() as f64 + 1.0, score.games() as f64 * score.score() + 0.5);
        }
        points
    }

    fn add(&mut self, [first, second]: [usize; 2], games: f64, points: f64) {
        self.0[first][second] += points;
        self.0[second][first] += games - points;
    }

    /// The ratings that fit best, found from `guess` by Newman's iteration (2023).
    fn fit(&self, guess: &[f64]) -> Vec<f64> {
        let mut strengths: Vec<f64> = guess.iter().map(|elo| 10f64.powf(elo / 400.0)).collect();
        for _ in 0..MOST_SWEEPS {
            let mut is_settled = true;
            for agent in 0..strengths.len() {
                let own = strengths[agent];
                let mut won = 0.0;
                let mut lost = 0.0;
                for (other, strength) in strengths.iter().enumerate() {
                    won += self.0[agent][other] * strength / (own + strength);
                    lost += self.0[other][agent] / (own + strength);
                }
                // The mean with the last value keeps two agents from swapping places for ever.
                strengths[agent] = if lost > 0.0 { (own * won / lost).sqrt() } else { 1.0 };
                is_settled &= (strengths[agent] / own - 1.0).abs() < SETTLED;
            }
            if is_settled {
                break;
            }
        }
        let elos: Vec<f64> = strengths.iter().map(|strength| 400.0 * strength.log10()).collect();
        let mean = elos.iter().sum::<f64>() / elos.len() as f64;
        elos.into_iter().map(|elo| elo - mean).collect()
    }
}

/// The Elo ratings, averaging 0, that best fit matches between the agents with these indices
/// (the Bradley-Terry model). One drawn game is added to each match, so that a sweep stays finite.
pub fn ratings(agents: usize, matches: &[([usize; 2], MatchScore)]) -> Vec<f64> {
    Points::new(agents, matches).fit(&vec![0.0; agents])
}

/// Whether each agent took a point from each other, or from one that did, and so on.
fn chains(agents: usize, matches: &[([usize; 2], MatchScore)]) -> Vec<Vec<bool>> {
    let mut reaches: Vec<Vec<bool>> = (0..agents).map(|one| (0..agents).map(|other| one == other).collect()).collect();
    for &([first, second], ref score) in matches.iter().filter(|(_, score)| score.games() > 0) {
        reaches[first][second] |= score.score() > 0.0;
        reaches[second][first] |= score.score() < 1.0;
    }
    for via in 0..agents {
        let onward = reaches[via].clone();
        for row in reaches.iter_mut().filter(|row| row[via]) {
            row.iter_mut().zip(&onward).for_each(|(reaches, onward)| *reaches |= onward);
        }
    }
    reaches
}

/// The same ratings, each with a 95% interval for its distance from the mean. Each match is moved to
/// both ends of its own interval, and what that does to a rating is added in squares. Nothing bounds
/// the lead of agents who never dropped a point to the rest.
pub fn ratings_with_intervals(agents: usize, matches: &[([usize; 2], MatchScore)]) -> Vec<Elo> {
    let mut points = Points::new(agents, matches);
    let elos = ratings(agents, matches);
    let mut squares = vec![[0.0; 2]; agents];
    for (pair, score) in matches {
        let moved = score.bounds().map(|bound| {
            let shift = score.games() as f64 * (bound - score.score());
            points.add(*pair, 0.0, shift);
            let moved = points.fit(&elos);
            points.add(*pair, 0.0, -shift);
            moved
        });
        for (agent, [down, up]) in squares.iter_mut().enumerate() {
            let shifts = moved.each_ref().map(|moved| moved[agent] - elos[agent]);
            *down += shifts[0].min(shifts[1]).min(0.0).powi(2);
            *up += shifts[0].max(shifts[1]).max(0.0).powi(2);
        }
    }
    let reaches = chains(agents, matches);
    let rated = |agent: usize| {
        let value = elos[agent];
        let [down, up] = squares[agent].map(f64::sqrt);
        let low = if reaches[agent].iter().all(|&reached| reached) { value - down } else { -Elo::UNBOUNDED };
        let high = if reaches.iter().all(|row| row[agent]) { value + up } else { Elo::UNBOUNDED };
        Elo { value, low, high }
    };
    (0..agents).map(rated).collect()
}

#[cfg(test)]
mod tests {
    use tafl_engine::{Dice, Winner};
    use tafl_records::GameRecord;

    use super::*;

    /// A round robin between agents of these true ratings.
    fn rated(truth: &[f64], pairs: u64, dice: &mut Dice) -> Vec<Elo> {
        let mut matches = Vec::new();
        for (first, second) in (0..truth.len()).flat_map(|second| (0..second).map(move |first| (first, second))) {
            let (mut score, chance) =
                (MatchScore::default(), 1.0 / (1.0 + 10f64.powf((truth[second] - truth[first]) / 400.0)));
            for pair in 0..pairs {
                let games = [[Winner::Attackers, Winner::Defenders], [Winner::Defenders, Winner::Attackers]].map(
                    |[win, loss]| {
                        let mut game = GameRecord::new(pair, "a", "b");
                        game.played = tafl_engine::Game::new(rules()).after_random_plies(6, dice).played().to_vec();
                        game.winner = if dice.chance(chance) { win } else { loss };
                        game
                    },
                );
                score.add_pair(games.each_ref());
            }
            matches.push(([first, second], score));
        }
        ratings_with_intervals(truth.len(), &matches)
    }

    fn rules() -> &'static tafl_engine::Rules {
        static RULES: std::sync::OnceLock<tafl_engine::Rules> = std::sync::OnceLock::new();
        RULES.get_or_init(|| tafl_engine::Rules::preset("tablut").unwrap())
    }

    #[test]
    fn the_interval_of_a_rating_holds_it_nineteen_times_in_twenty() {
        let (truth, mut dice) = ([-250.0, -20.0, 30.0, 240.0], Dice::new(1));
        let hold = |_| {
            rated(&truth, 40, &mut dice)
                .iter()
                .zip(truth)
                .filter(|(elo, truth)| (elo.low..elo.high).contains(truth))
                .count()
        };
        let coverage = (0..250).map(hold).sum::<usize>() as f64 / 1000.0;
        assert!((0.93..0.98).contains(&coverage), "{coverage}");
    }

    #[test]
    fn nothing_bounds_the_lead_over_an_agent_that_lost_every_game() {
        let elos = rated(&[-9000.0, 0.0, 0.0], 20, &mut Dice::new(1));
        let is_bounded: Vec<_> =
            elos.iter().map(|elo| [elo.low, elo.high].map(|bound| bound.abs() < Elo::UNBOUNDED)).collect();
        assert_eq!(is_bounded, [[false, true], [true, false], [true, false]]);
    }
}
