//! `progress.csv` and its plot.

use serde::{Deserialize, Serialize};
use tafl_analysis::MatchScore;
use tafl_engine::Side::{Attackers, Defenders};
use tafl_records::Result;
use tafl_reports::{Panel, line_chart};

use super::gauntlet::Results;
use super::learner::GenerationStats;

/// A row of `progress.csv`, whose columns `docs/reference/learning.md` explains.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Generation {
    pub generation: u32,
    pub seconds: f64,
    pub games: u64,
    pub positions: u64,
    pub loss_attackers: Option<f64>,
    pub loss_defenders: Option<f64>,
    pub defender_score: Option<f64>,
    pub mean_plies: Option<f64>,
    pub unfinished_share: Option<f64>,
    pub heuristic_games: u64,
    pub heuristic_as_attackers: Option<f64>,
    pub heuristic_as_defenders: Option<f64>,
    pub strong_heuristic_games: u64,
    pub strong_heuristic_as_attackers: Option<f64>,
    pub strong_heuristic_as_defenders: Option<f64>,
    pub best_games: u64,
    pub score_against_best: Option<f64>,
    pub best_generation: u32,
    pub loss_policy: Option<f64>,
}

fn rounded(value: f64) -> f64 {
    (value * 1e5).round() / 1e5
}

impl Generation {
    /// The row that follows `last`. A network becomes the best unless it loses to the best.
    pub fn after(last: &Generation, seconds: f64, stats: &GenerationStats, results: &Results) -> Generation {
        let Results { against_heuristic, against_strong_heuristic, against_best } = results;
        let share = |part: f64, whole: u64| (whole > 0).then(|| rounded(part / whole as f64));
        let played = |games: &MatchScore, score: f64| (games.games() > 0).then(|| rounded(score));
        let [loss_attackers, loss_defenders] = stats.loss.by_side().map(|loss| loss.map(rounded));
        Generation {
            generation: last.generation + 1,
            seconds: (seconds * 10.0).ceil() / 10.0,
            games: stats.games,
            positions: stats.positions,
            loss_attackers,
            loss_defenders,
            defender_score: share(stats.defender_points, stats.plain_games - stats.unfinished),
            mean_plies: share(stats.plain_plies as f64, stats.plain_games),
            unfinished_share: share(stats.unfinished as f64, stats.plain_games),
            heuristic_games: against_heuristic.games(),
            heuristic_as_attackers: played(against_heuristic, against_heuristic.score_as(Attackers)),
            heuristic_as_defenders: played(against_heuristic, against_heuristic.score_as(Defenders)),
            strong_heuristic_games: against_strong_heuristic.games(),
            strong_heuristic_as_attackers: played(
                against_strong_heuristic,
                against_strong_heuristic.score_as(Attackers),
            ),
            strong_heuristic_as_defenders: played(
                against_strong_heuristic,
                against_strong_heuristic.score_as(Defenders),
            ),
            best_games: against_best.games(),
            score_against_best: played(against_best, against_best.score()),
            best_generation: if against_best.score() >= 0.5 { last.generation + 1 } else { last.best_generation },
            loss_policy: stats.loss.of_policy().map(rounded),
        }
    }

    pub fn describe(&self) -> String {
        let percent = |share: Option<f64>| share.map_or("  -".to_owned(), |share| format!("{:3.0}%", 100.0 * share));
        let games = format!(
            "generation {:>2} at {:>4.0} s: {:>5} games, defenders {}, unfinished {}",
            self.generation,
            self.seconds,
            self.games,
            percent(self.defender_score),
            percent(self.unfinished_share),
        );
        if self.best_games == 0 {
            return games;
        }
        format!(
            "{games}; against the heuristic {} attacking, {} defending; against the best {}",
            percent(self.heuristic_as_attackers),
            percent(self.heuristic_as_defenders),
            percent(self.score_against_best),
        )
    }
}

type Column = (&'static str, fn(&Generation) -> Option<f64>);

pub fn plot(rows: &[Generation]) -> Result<String> {
    let panel = |title: &str, is_share: bool, columns: &[Column]| {
        let points = |value: fn(&Generation) -> Option<f64>| {
            rows.iter().filter_map(|row| Some((row.seconds / 60.0, value(row)?))).collect()
        };
        Panel {
            title: title.to_owned(),
            is_share,
            lines: columns.iter().map(|&(name, value)| (name.to_owned(), points(value))).collect(),
        }
    };
    let panels = [
        panel(
            "Score against the heuristic, equal nodes",
            true,
            &[("as attackers", |row| row.heuristic_as_attackers), ("as defenders", |row| row.heuristic_as_defenders)],
        ),
        panel(
            "Score when the heuristic has 4× the nodes",
            true,
            &[
                ("as attackers", |row| row.strong_heuristic_as_attackers),
                ("as defenders", |row| row.strong_heuristic_as_defenders),
            ],
        ),
        panel(
            "Self-play",
            true,
            &[("unfinished", |row| row.unfinished_share), ("defenders' score", |row| row.defender_score)],
        ),
        panel(
            "Loss",
            false,
            &[("attackers to move", |row| row.loss_attackers), ("defenders to move", |row| row.loss_defenders)],
        ),
        panel("Mean length in plies", false, &[("plies", |row| row.mean_plies)]),
        panel("Games in each generation", false, &[("games", |row| Some(row.games as f64))]),
    ];
    let has_points = |panel: &Panel| rows.is_empty() || panel.lines.iter().any(|line| !line.1.is_empty());
    line_chart("minutes", &Vec::from_iter(panels.into_iter().filter(has_points)))
}
