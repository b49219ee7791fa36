//! What makes an even game a poor one, and what that costs a candidate in the ranking.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Serialize;
use tafl_agents::{Limit, Network, Request, Searcher};
use tafl_engine::{Dice, Game, Move, Rules};
use tafl_jobs::Job;
use tafl_records::Result;
use tafl_reports::{Rung, percent, rounded};

use super::change::Candidate;
use super::trial::Trial;
use crate::mean;

/// What each ordinary change costs, so that the smaller of two that are as fair comes first.
const COST_OF_A_CHANGE: f64 = 0.02;
const MOST_DRAWS: f64 = 0.25;
const MOST_UNFINISHED: f64 = 0.05;
const MOST_REPETITIONS: f64 = 1.0 / 3.0;
const LEAST_PLIES: f64 = 16.0;
/// A first move that is this much worse than the best is no real choice.
const PLAYABLE: f64 = 0.15;
/// How many deep searches' worth each network spends on all the first moves together.
const OPENING_SEARCHES: u64 = 200;
/// Weaker players may miss an even score by this much more than strong ones.
const SKILL_GAP: f64 = 0.15;

#[derive(Clone, Debug, Serialize)]
pub struct Flaw {
    pub kind: &'static str,
    /// The candidate ranks as if its score were this much further from a half.
    pub cost: f64,
    pub text: String,
}

fn flaw(is_there: bool, kind: &'static str, cost: f64, text: String) -> Option<Flaw> {
    is_there.then_some(Flaw { kind, cost: rounded(cost), text })
}

/// The less, the better. `miss` is how far it is from even.
pub(super) fn penalty(candidate: &Candidate, miss: f64, flaws: &[Flaw]) -> f64 {
    miss + flaws.iter().map(|flaw| flaw.cost).sum::<f64>() + COST_OF_A_CHANGE * candidate.size() as f64
}

pub(super) fn of_games(trial: &Trial) -> Vec<Flaw> {
    let [draws, unfinished, repetitions, distinct] =
        [trial.draws, trial.unfinished, trial.repetitions, trial.distinct_games].map(|count| trial.share(count));
    let plies = trial.mean_plies;
    let flaws = [
        flaw(draws > MOST_DRAWS, "drawn", draws - 0.15, format!("{} of its games are drawn.", percent(draws))),
        flaw(
            unfinished > MOST_UNFINISHED,
            "stalls",
            unfinished,
            format!("It stalls: {} of its games were cut off unfinished.", percent(unfinished)),
        ),
        flaw(
            repetitions > MOST_REPETITIONS,
            "repeats",
            repetitions / 3.0,
            format!("{} of its games end by repetition, and not on the board.", percent(repetitions)),
        ),
        flaw(
            plies < LEAST_PLIES,
            "short",
            0.1 + 0.4 * (1.0 - plies / LEAST_PLIES),
            format!("It is over in a few moves: {plies:.0} plies on average."),
        ),
        flaw(
            trial.games >= 30 && distinct < 0.2,
            "forced",
            0.15,
            format!("Play is forced: only {} of {} games were different.", trial.distinct_games, trial.games),
        ),
    ];
    flaws.into_iter().flatten().collect()
}

/// Only a gap that luck could not explain counts.
pub(super) fn of_skill(strong_score: f64, fallible: &Rung) -> Option<Flaw> {
    let [score, low, high] = [fallible.defender_score?, fallible.ci_low?, fallible.ci_high?];
    let least_miss = (low - 0.5).max(0.5 - high);
    let gap = least_miss - (strong_score - 0.5).abs();
    let text = format!(
        "Its balance depends on skill: the defenders score {} in strong play, but {} in fallible play.",
        percent(strong_score),
        percent(score)
    );
    flaw(gap > SKILL_GAP, "skill", gap / 3.0, text)
}

/// What each first move is worth to its player, by the networks' mean, best first. Mirror images count as one.
fn first_moves(rules: &Rules, networks: &[Arc<Network>], nodes: u64, job: &Job) -> Result<Vec<(Move, f64)>> {
    let (start, mut seen) = (Game::new(rules), HashSet::new());
    let after = |mv: Move| {
        let mut game = start.clone();
        game.play_unchecked(mv);
        seen.insert(game.position().canonical_hash()).then_some((mv, game))
    };
    let games: Vec<(Move, Game)> = start.legal_moves().iter().copied().filter_map(after).collect();
    let mut request = Request::new(Limit::Nodes(1 + OPENING_SEARCHES * nodes / games.len() as u64));
    request.thrift = Some(0.0);
    request.stop = job.stop_flag();
    let worth = |game: &Game, network: &Arc<Network>| match game.ending() {
        Some(ending) => ending.winner.score(rules.first()).unwrap_or(0.5),
        None => {
            let analysis = Searcher::neural(network.clone()).search(game, &request, &mut Dice::new(0));
            let score = analysis.variations[0].score.expected();
            if game.position().side_to_move() == rules.first() { score } else { 1.0 - score }
        }
    };
    let mut moves: Vec<(Move, f64)> =
        games.iter().map(|(mv, game)| (*mv, mean(networks.iter().map(|network| worth(game, network))))).collect();
    moves.sort_by(|a, b| b.1.total_cmp(&a.1));
    job.check().map(|()| moves)
}

pub(super) fn of_opening(rules: &Rules, networks: &[Arc<Network>], nodes: u64, job: &Job) -> Result<Option<Flaw>> {
    let moves = first_moves(rules, networks, nodes, job)?;
    let Some(&[(best, worth), (_, next)]) = moves.first_chunk() else { return Ok(None) };
    let text = format!(
        "It has one forced opening: the networks give the {} {} after {best}, and at most {} after any other first move.",
        rules.first(),
        percent(worth),
        percent(next)
    );
    Ok(flaw(worth - next > PLAYABLE, "forced", (worth - next) / 3.0, text))
}

#[cfg(test)]
mod tests {
    use tafl_records::load_rules;

    use super::*;

    const SOUND: Trial = Trial {
        effective_games: None,
        games: 100,
        attacker_wins: 40,
        defender_wins: 60,
        draws: 0,
        unfinished: 0,
        repetitions: 0,
        distinct_games: 100,
        mean_plies: 50.0,
    };

    #[test]
    fn an_even_game_with_a_flaw_ranks_below_a_sound_one_that_is_ten_points_off() {
        let rank = |trial: &Trial, score: f64| penalty(&Candidate::default(), (score - 0.5).abs(), &of_games(trial));
        for (kind, flawed) in [
            ("drawn", Trial { draws: 60, ..SOUND }),
            ("stalls", Trial { unfinished: 30, ..SOUND }),
            ("repeats", Trial { repetitions: 60, ..SOUND }),
            ("short", Trial { mean_plies: 8.0, ..SOUND }),
            ("forced", Trial { distinct_games: 4, ..SOUND }),
        ] {
            assert_eq!(Vec::from_iter(of_games(&flawed).iter().map(|flaw| flaw.kind)), [kind]);
            assert!(rank(&flawed, 0.5) > rank(&SOUND, 0.6), "{kind}");
        }
    }

    #[test]
    fn a_gap_between_levels_of_skill_counts_only_if_the_games_show_it() {
        let fallible = |margin: f64| {
            let mut rung = Rung::default();
            [rung.defender_score, rung.ci_low, rung.ci_high] = [0.8, 0.8 - margin, 0.8 + margin].map(Some);
            rung
        };
        assert!(of_skill(0.5, &fallible(0.05)).is_some_and(|flaw| flaw.text.contains("80.0% in fallible play")));
        assert!(of_skill(0.5, &fallible(0.2)).is_none() && of_skill(0.75, &fallible(0.05)).is_none());
    }

    #[test]
    fn a_first_move_that_alone_wins_is_a_forced_opening() {
        let flaw = |board: &str| {
            let rules = load_rules("brandubh", &[format!("board={board}"), "first=defenders".to_owned()]).unwrap();
            let known = tafl_trainer::Ancestor::named("brandubh".as_ref()).unwrap().weights;
            of_opening(&rules, &[Arc::new(known.carried_to(&rules).unwrap().into())], 1000, &Job::default()).unwrap()
        };
        assert!(flaw("/3Kt2/t1t1t1t/t2t2t/1t3t1/7/1t3t1/2t1t2/").is_some_and(|flaw| flaw.text.contains("d1-a1")));
        assert!(flaw("/3K3/7/7/t5t/7/7/7/").is_none());
    }
}
