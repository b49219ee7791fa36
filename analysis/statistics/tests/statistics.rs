//! The match statistics, checked by simulating players of known strength.

use tafl_analysis::{Elo, Hypothesis, MatchScore, Sprt, Tally, ratings};
use tafl_engine::{Dice, Position, Rules, Side, Winner};
use tafl_records::GameRecord;

/// Pairs of games from openings that favour one side, by a different amount each.
struct Simulation {
    dice: Dice,
    start: Position,
}

impl Simulation {
    fn new() -> Simulation {
        Simulation { dice: Dice::new(11), start: Position::start(&Rules::preset("copenhagen").unwrap()) }
    }

    /// A pair in which the first agent's expected score is exactly that of `elo`.
    fn add_pair(&mut self, score: &mut MatchScore, elo: f64) {
        let mean = 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
        let bias = (mean.min(1.0 - mean) - 0.05) * self.dice.below(100) as f64 / 100.0;
        let games = [(Side::Attackers, mean - bias), (Side::Defenders, mean + bias)].map(|(side, expected)| {
            let mut game = GameRecord::new(0, "a", "b");
            game.winner = match () {
                _ if self.dice.chance(0.1) => Winner::Draw,
                _ if self.dice.chance((expected - 0.05) / 0.9) => side.into(),
                _ => (!side).into(),
            };
            let mut position = self.start.clone();
            game.played = (0..3).map(|_| position.make(position.random_move(&mut self.dice).unwrap())).collect();
            game
        });
        score.add_pair(games.each_ref());
    }

    fn play(&mut self, pairs: usize, elo: f64) -> MatchScore {
        let mut score = MatchScore::default();
        (0..pairs).for_each(|_| self.add_pair(&mut score, elo));
        score
    }
}

#[test]
fn the_elo_interval_holds_the_truth_19_times_in_20() {
    let mut simulation = Simulation::new();
    for (pairs, elo) in [(20, 0.0), (100, 50.0), (50, -300.0)] {
        let holds =
            |_: &i32| matches!(simulation.play(pairs, elo).elo(), Elo { low, high, .. } if low <= elo && elo <= high);
        let coverage = (0..1500).filter(holds).count() as f64 / 1500.0;
        assert!((0.93..0.975).contains(&coverage), "{pairs} pairs at {elo}: {coverage}");
    }
}

#[test]
fn the_sequential_test_errs_about_once_in_20_either_way() {
    let (mut simulation, sprt) = (Simulation::new(), "0,40".parse::<Sprt>().unwrap());
    for (elo, wrong) in [(0.0, Hypothesis::H1), (40.0, Hypothesis::H0)] {
        let mut decide = || {
            let mut score = MatchScore::default();
            loop {
                simulation.add_pair(&mut score, elo);
                if let Some(verdict) = sprt.verdict(&score) {
                    return verdict;
                }
            }
        };
        let errors = (0..1000).filter(|_| decide() == wrong).count();
        assert!((20..=65).contains(&errors), "{errors} errors at {elo}");
    }
}

#[test]
fn a_round_robin_recovers_known_ratings() {
    let (mut simulation, truth) = (Simulation::new(), [120.0, -20.0, -100.0]);
    let matches = [[0, 1], [0, 2], [1, 2]].map(|[a, b]| ([a, b], simulation.play(5000, truth[a] - truth[b])));
    for (found, truth) in ratings(3, &matches).into_iter().zip(truth) {
        assert!((found - truth).abs() < 6.0, "{found} for {truth}");
    }
}

#[test]
fn a_match_that_says_nothing_has_a_wide_interval_and_is_flagged() {
    let mut game = GameRecord::new(0, "a", "b");
    game.winner = Winner::Defenders;
    let mut score = MatchScore::default();
    (0..500).for_each(|_| score.add_pair([&game, &game]));
    assert_eq!((score.score(), score.distinct_pairs(), score.dominant_side()), (0.5, 1, Some(Side::Defenders)));
    assert!(score.elo().low < -300.0 && score.elo().high > 300.0);
}

#[test]
fn copies_of_one_game_count_as_one_and_unfinished_games_as_none() {
    let (mut copies, mut single) = (Tally::default(), Tally::default());
    (0..100).for_each(|earlier| copies.add(Winner::Defenders, earlier));
    single.add(Winner::Defenders, 0);
    single.add(Winner::Unfinished, 0);
    assert_eq!(copies.interval(), single.interval());
    assert_eq!(single.defender_score(), Some(1.0));
}
