//! The pool in a few lines, with whatever could mislead a reader of them.

use std::fmt;

use crate::{Pool, WinRate};

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn cautions(row: &WinRate) -> Vec<String> {
    let (games, pairing) = (row.games as f64, format!("{} against {}", row.attackers, row.defenders));
    let mut cautions = Vec::new();
    if row.unfinished as f64 > 0.05 * games {
        let least = (row.defender_wins as f64 + row.draws as f64 / 2.0) / games;
        let (share, most) = (row.unfinished as f64 / games, least + row.unfinished as f64 / games);
        cautions.push(format!(
            "{pairing}: {} of the games are unfinished; however they ended, the defenders' score would be from {} to {}",
            percent(share), percent(least), percent(most)
        ));
    }
    if row.forfeits > 0 {
        cautions.push(format!("{pairing}: {} of {games} games were forfeited, and count as losses", row.forfeits));
    }
    if row.draws as f64 > 0.5 * games {
        cautions.push(format!(
            "{pairing}: {} of the games are draws, which pull the score toward a half",
            percent(row.draws as f64 / games)
        ));
    }
    if (row.distinct_games as f64) < 0.9 * games {
        cautions.push(format!(
            "{pairing}: only {} of {games} games are different; the interval allows for that",
            row.distinct_games
        ));
    }
    cautions
}

impl Pool {
    /// What a reader of the tables should know.
    pub fn warnings(&self) -> Vec<String> {
        self.run_warnings().into_iter().chain(self.win_rates().iter().flat_map(cautions)).collect()
    }
}

impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.win_rates();
        let width =
            |name: fn(&WinRate) -> &String| rows.iter().map(|row| name(row).chars().count()).fold(9, usize::max);
        let (left, right) = (width(|row| &row.attackers), width(|row| &row.defenders));
        for rows in rows.chunk_by(|a, b| a.variant == b.variant) {
            writeln!(f, "{}", rows[0].variant)?;
            writeln!(
                f,
                "  {:left$}  {:right$}     games  defenders' score (95%)   draws  unfinished  plies",
                "attackers", "defenders"
            )?;
            for row in rows {
                let score = match (row.defender_score, row.ci_low, row.ci_high) {
                    (Some(score), Some(low), Some(high)) => {
                        format!("{:>6} ({:.1} to {:.1})", percent(score), 100.0 * low, 100.0 * high)
                    }
                    _ => "no finished game".to_owned(),
                };
                let [draws, unfinished] =
                    [row.draws, row.unfinished].map(|count| percent(count as f64 / row.games as f64));
                let WinRate { attackers, defenders, games, mean_plies, .. } = row;
                writeln!(
                    f,
                    "  {attackers:left$}  {defenders:right$}  {games:>8}  {score:<23} {draws:>6}  {unfinished:>10}  {mean_plies:>5.0}"
                )?;
            }
        }
        Ok(())
    }
}
