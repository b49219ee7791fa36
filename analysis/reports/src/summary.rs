//! The pool in a few lines, with whatever could mislead a reader of them.

use std::fmt;

use crate::{Pool, WinRate, percent};

impl Pool {
    /// What a reader of the tables should know.
    pub fn warnings(&self) -> Vec<String> {
        let cautions = self.pairings.keys().flat_map(|names| {
            self.rung_of(&format!("{} against {}", names[1], names[2]), vec![names.clone()]).cautions()
        });
        self.run_warnings().into_iter().chain(cautions).collect()
    }
}

impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.win_rates();
        let width =
            |name: fn(&WinRate) -> &String| rows.iter().map(|row| name(row).chars().count()).fold(9, usize::max);
        let left = width(|row| &row.attackers);
        let right = width(|row| &row.defenders);
        for rows in rows.chunk_by(|a, b| a.variant == b.variant) {
            writeln!(f, "{}", rows[0].variant)?;
            writeln!(
                f,
                "  {:left$}  {:right$}     games  defenders' score (95%)   draws  unfinished  plies",
                "attackers", "defenders"
            )?;
            for row in rows {
                let score = crate::score_text([row.defender_score, row.ci_low, row.ci_high]);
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
