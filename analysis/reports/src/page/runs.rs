//! The report on any set of runs.

use std::cmp::Reverse;

use tafl_records::{Manifest, Openings, Schedule};

use crate::pool::Names;
use crate::{Finding, Page, Pool, Provenance, Rung, score_text};
use tafl_analysis::Interval;

/// Imported games can have a pairing for every two players.
const MOST_PAIRINGS: usize = 24;

/// What the games say of the variant, which is nothing unless the sides were equally well played.
fn verdict(all: &Rung, runs: &[&Manifest]) -> (String, Vec<String>) {
    let ratio = all.ratio_clause();
    let mut paragraphs =
        vec![format!("Over {} games the defenders score {}{ratio}.", all.games, score_text(all.score()))];
    let is_level =
        |run: &&Manifest| run.schedule == Schedule::Import || run.agents.windows(2).all(|pair| pair[0] == pair[1]);
    let is_steered = |run: &&Manifest| run.openings.even || !run.openings.suite.is_empty();
    let is_mixed = runs.iter().any(|run| run.agents != runs[0].agents);
    let obstacle = match () {
        () if !runs.iter().all(is_level) => {
            Some("The two sides had different players, so this compares the players as much as the sides.")
        }
        () if runs.iter().any(is_steered) => {
            Some("The openings were evened or chosen, so this is not the variant's own balance.")
        }
        () if is_mixed => Some("These are the games of different players, so read each row below."),
        () => None,
    };
    if runs.iter().any(|run| run.imported.is_none() && run.openings != Openings::none()) {
        paragraphs.push(
            "The games began with moves that the players did not choose, which is not the real start.".to_owned(),
        );
    }
    let headline = match (obstacle, all.score()) {
        (None, [Some(score), Some(low), Some(high)]) => {
            let low = low - (score - all.score_if_attackers_win_unfinished);
            let high = high + (all.score_if_defenders_win_unfinished - score);
            format!("{}, between these players", Finding::of(Interval { low, high }, all.share(all.draws)).words())
        }
        _ => "No verdict on the variant".to_owned(),
    };
    if is_mixed {
        paragraphs.remove(0);
    }
    paragraphs.extend(obstacle.map(str::to_owned));
    paragraphs.push("Balance depends on skill. A study (tafl study) shows it at several levels.".to_owned());
    (headline, paragraphs)
}

impl Pool {
    /// For the tables that `command` asked for.
    pub fn provenance(&self, command: &str) -> Provenance {
        let games: u64 = self.pairings.values().map(|pairing| pairing.counter.tally().games()).sum();
        let method = format!(
            "Each of {games} recorded games was replayed to check its moves and its result, and counted under its variant and its two players. {} Intervals are Wilson's at 95%, with identical games counted as one cluster (Kish's effective sample size). They allow for chance alone, and not for who played.",
            Provenance::SCORE
        );
        Provenance::new(command, &method)
    }

    /// `report.html`, with a part for each variant.
    pub fn report(&self, provenance: &Provenance) -> String {
        let mut page = Page::new("Tafl games");
        page.cautions(&self.run_warnings());
        let names: Vec<Names> = self.pairings.keys().cloned().collect();
        for names in names.chunk_by(|a, b| a[0] == b[0]) {
            let runs: Vec<&Manifest> =
                self.runs.iter().map(|run| &run.0).filter(|run| run.rules.name() == names[0][0]).collect();
            let pairing =
                |names: &Names| self.rung_of(&format!("{} against {}", names[1], names[2]), vec![names.clone()]);
            let all = self.rung_of("all these games", names.to_vec());
            let mut rungs = names.iter().map(pairing).collect::<Vec<_>>();
            rungs.sort_by_key(|rung| Reverse(rung.games));
            rungs.truncate(MOST_PAIRINGS);
            let (headline, paragraphs) = verdict(&all, &runs);
            page.verdict(&runs[0].rules, &format!("{}: {headline}", names[0][0]), &paragraphs);
            page.cautions(&rungs.iter().flat_map(Rung::cautions).collect::<Vec<_>>());
            let note =
                if names.len() > rungs.len() { "Those with the most games; win_rates.csv has them all." } else { "" };
            page.ladder("Attackers against defenders", note, &rungs);
            page.lengths(self, &rungs);
            page.openings(self, &runs[0].rules, &all);
            page.rules(&runs[0].rules);
        }
        page.finish(provenance)
    }
}
