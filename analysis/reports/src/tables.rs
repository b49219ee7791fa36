//! The four CSV tables.

use serde::Serialize;
use tafl_engine::{Move, Reason, Winner};
use tafl_files::{Folder, as_text, to_csv};
use tafl_records::Result;

use crate::openings::order;
use crate::pool::{Names, Pairing};
use crate::{Pool, rounded};

/// A row of `win_rates.csv`, whose columns `docs/reference/folders.md` explains.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct WinRate {
    pub variant: String,
    pub attackers: String,
    pub defenders: String,
    pub games: u64,
    pub attacker_wins: u64,
    pub defender_wins: u64,
    pub draws: u64,
    pub unfinished: u64,
    pub distinct_games: u64,
    pub defender_score: Option<f64>,
    pub ci_low: Option<f64>,
    pub ci_high: Option<f64>,
    pub mean_plies: f64,
    pub forfeits: u64,
    pub openings: String,
}

#[derive(Default, Serialize)]
struct GameLength {
    variant: String,
    attackers: String,
    defenders: String,
    winner: &'static str,
    plies: usize,
    games: u64,
}

#[derive(Default, Serialize)]
struct EndingRow {
    variant: String,
    attackers: String,
    defenders: String,
    winner: &'static str,
    reason: &'static str,
    games: u64,
    mean_plies: f64,
}

#[derive(Default, Serialize)]
struct OpeningRow {
    variant: String,
    attackers: String,
    defenders: String,
    depth: usize,
    moves: String,
    random_plies: u8,
    games: u64,
    unfinished: u64,
    defender_score: Option<f64>,
    ci_low: Option<f64>,
    ci_high: Option<f64>,
}

fn cells(names: &Names) -> Names {
    names.each_ref().map(|name| as_text(name).into_owned())
}

fn win_rate([variant, attackers, defenders]: Names, pairing: &Pairing) -> WinRate {
    let tally = pairing.counter.tally();
    let [defender_score, ci_low, ci_high] = crate::score_columns(tally);
    WinRate {
        variant,
        attackers,
        defenders,
        games: tally.games(),
        attacker_wins: tally.count(Winner::Attackers),
        defender_wins: tally.count(Winner::Defenders),
        draws: tally.count(Winner::Draw),
        unfinished: tally.count(Winner::Unfinished),
        distinct_games: pairing.counter.distinct_games(),
        defender_score,
        ci_low,
        ci_high,
        forfeits: pairing
            .endings
            .iter()
            .filter(|(way, _)| way.1 == Some(Reason::Forfeit))
            .map(|(_, ending)| ending.0)
            .sum(),
        openings: pairing.beginnings.iter().cloned().collect::<Vec<_>>().join(" and "),
        mean_plies: rounded(pairing.endings.values().map(|ending| ending.1).sum::<u64>() as f64 / tally.games() as f64),
    }
}

impl Pool {
    /// The table that is written first, by which a folder of tables is known.
    pub const MARKER: &str = "win_rates.csv";

    /// A row for each pairing of agents.
    pub fn win_rates(&self) -> Vec<WinRate> {
        self.pairings.iter().map(|(names, pairing)| win_rate(names.clone(), pairing)).collect()
    }

    /// Writes `win_rates.csv`, `game_lengths.csv`, `endings.csv` and `openings.csv`.
    pub fn write_tables(&self, folder: &Folder) -> Result<()> {
        folder.write(
            Pool::MARKER,
            to_csv(self.pairings.iter().map(|(names, pairing)| win_rate(cells(names), pairing)))?,
        )?;
        folder.write("game_lengths.csv", to_csv(self.game_lengths())?)?;
        folder.write("endings.csv", to_csv(self.endings())?)?;
        let openings = self.pairings.iter().flat_map(|(names, pairing)| self.openings(names, pairing));
        Ok(folder.write("openings.csv", to_csv(openings)?)?)
    }

    fn game_lengths(&self) -> impl Iterator<Item = GameLength> {
        self.pairings.iter().flat_map(|(names, pairing)| {
            pairing.lengths.iter().map(|(&(winner, plies), &games)| {
                let [variant, attackers, defenders] = cells(names);
                GameLength { variant, attackers, defenders, winner: winner.name(), plies, games }
            })
        })
    }

    fn endings(&self) -> impl Iterator<Item = EndingRow> {
        self.pairings.iter().flat_map(|(names, pairing)| {
            pairing.endings.iter().map(|(&(winner, reason), &(games, plies))| {
                let [variant, attackers, defenders] = cells(names);
                let reason = reason.map_or("", Reason::name);
                let mean_plies = rounded(plies as f64 / games as f64);
                EndingRow { variant, attackers, defenders, winner: winner.name(), reason, games, mean_plies }
            })
        })
    }

    fn openings(&self, names: &Names, pairing: &Pairing) -> impl Iterator<Item = OpeningRow> {
        (1..).zip(&pairing.openings.0).flat_map(move |(depth, openings)| {
            let mut listed: Vec<_> = openings
                .values()
                .filter(|opening| depth == 1 || opening.tally.games() >= self.options.min_games)
                .collect();
            listed.sort_by(|a, b| {
                let commonest_first = (a.random_plies, b.tally.games()).cmp(&(b.random_plies, a.tally.games()));
                commonest_first.then_with(|| order(&a.moves).cmp(order(&b.moves)))
            });
            listed.into_iter().map(move |opening| {
                let [variant, attackers, defenders] = cells(names);
                let [defender_score, ci_low, ci_high] = crate::score_columns(&opening.tally);
                let moves = opening.moves[..depth].iter().map(Move::to_string).collect::<Vec<_>>().join(" ");
                let games = opening.tally.games();
                let unfinished = opening.tally.count(Winner::Unfinished);
                let random_plies = opening.random_plies;
                OpeningRow {
                    variant,
                    attackers,
                    defenders,
                    depth,
                    moves,
                    random_plies,
                    games,
                    unfinished,
                    defender_score,
                    ci_low,
                    ci_high,
                }
            })
        })
    }
}
