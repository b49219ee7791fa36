//! One level of play: the games of one or more pairings, taken together.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tafl_engine::{Reason, Winner};

use crate::pool::{Names, Pairing};
use crate::{Pool, federation_ratio, percent, rounded, score_text};
use tafl_analysis::Counter;

/// A row of `ladder.csv`, whose columns `docs/reference/folders.md` explains.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Rung {
    pub rung: String,
    pub games: u64,
    pub attacker_wins: u64,
    pub defender_wins: u64,
    pub draws: u64,
    pub unfinished: u64,
    pub distinct_games: u64,
    pub defender_score: Option<f64>,
    pub ci_low: Option<f64>,
    pub ci_high: Option<f64>,
    pub federation_ratio: Option<f64>,
    pub score_if_attackers_win_unfinished: f64,
    pub score_if_defenders_win_unfinished: f64,
    pub mean_plies: f64,
    pub endings: String,
    /// The finished games, with copies discounted. A rung that was read from a file does not know.
    #[serde(skip)]
    pub effective_games: f64,
    #[serde(skip)]
    pub(crate) pairings: Vec<Names>,
    #[serde(skip)]
    reasons: BTreeMap<Option<Reason>, u64>,
    #[serde(skip)]
    decided_by_opening: u64,
}

impl Rung {
    /// A count as a share of its games.
    pub fn share(&self, count: u64) -> f64 {
        count as f64 / self.games.max(1) as f64
    }

    /// Whether enough of its games are unfinished to matter.
    pub fn stalls(&self) -> bool {
        self.share(self.unfinished) > 0.05
    }

    /// Whether draws pull its score well toward a half.
    pub fn has_many_draws(&self) -> bool {
        self.share(self.draws) > 1.0 / 3.0
    }

    /// Whether its score says little, for the draws.
    pub fn is_mostly_drawn(&self) -> bool {
        self.share(self.draws) > 0.5
    }

    /// Whether many of its games are copies.
    pub fn repeats_games(&self) -> bool {
        self.share(self.distinct_games) < 0.9
    }

    /// How many of its games ended so. A rung that was read from a file does not know.
    pub fn ended_by(&self, reason: Reason) -> u64 {
        self.reasons.get(&Some(reason)).copied().unwrap_or(0)
    }

    /// The ways in which its games ended.
    pub fn reasons(&self) -> impl Iterator<Item = Reason> {
        self.reasons.keys().flatten().copied()
    }

    /// The defenders' score and the bounds of its interval.
    pub fn score(&self) -> [Option<f64>; 3] {
        [self.defender_score, self.ci_low, self.ci_high]
    }

    /// The federation's figure with its sign, or a dash.
    pub fn ratio_text(&self) -> String {
        self.federation_ratio.map_or("-".to_owned(), |ratio| format!("{ratio:+.2}"))
    }

    /// The same as a clause to follow the score, if there is one.
    pub fn ratio_clause(&self) -> String {
        self.federation_ratio
            .map_or(String::new(), |_| format!(", or {} as the federation writes it", self.ratio_text()))
    }

    /// Whatever could mislead a reader of its score.
    pub fn cautions(&self) -> Vec<String> {
        let games = self.games;
        let of_games = |count| percent(self.share(count));
        let [least, most] =
            [self.score_if_attackers_win_unfinished, self.score_if_defenders_win_unfinished].map(percent);
        let forfeits = self.ended_by(Reason::Forfeit);
        let cautions = [
            self.stalls().then(|| format!(
                "{} of the games are unfinished; however they ended, the defenders' score would be from {least} to {most}",
                of_games(self.unfinished)
            )),
            (forfeits > 0).then(|| format!("{} of {games} games were forfeited, and count as losses", forfeits)),
            self.has_many_draws().then(|| format!(
                "{} of the games are draws, which pull the score toward a half; of the rest, the attackers won {} and the defenders {}",
                of_games(self.draws), self.attacker_wins, self.defender_wins
            )),
            self.repeats_games().then(|| format!("only {} of {games} games are different; the interval allows for that", self.distinct_games)),
            (self.share(self.decided_by_opening) > 0.2).then(|| format!("{} of the games were as good as decided when the agents took over from the opening", of_games(self.decided_by_opening))),
        ];
        cautions.into_iter().flatten().map(|caution| format!("{}: {caution}", self.rung)).collect()
    }

    /// Rungs as a table of text.
    pub fn table(rungs: &[Rung]) -> String {
        let width = rungs.iter().map(|rung| rung.rung.chars().count()).fold(7, usize::max);
        let row = |rung: &Rung| {
            let [draws, unfinished] = [rung.draws, rung.unfinished].map(|count| percent(rung.share(count)));
            let (Rung { rung: name, games, mean_plies, endings, .. }, score) = (rung, score_text(rung.score()));
            let commonest = endings.split("; ").take(2).collect::<Vec<_>>().join(", ");
            format!(
                "  {name:width$} {games:>6}  {score:<22} {:>7} {draws:>6} {unfinished:>10} {mean_plies:>5.0}  {commonest}\n",
                rung.ratio_text()
            )
        };
        let header = format!(
            "  {:width$}  games  defenders' score (95%)   ratio  draws unfinished plies  commonest endings\n",
            "players"
        );
        rungs.iter().map(row).fold(header, |table, row| table + &row)
    }
}

impl Pool {
    /// The games of these pairings of a variant, each given as its attackers and defenders.
    pub fn rung(&self, name: &str, variant: &str, pairings: &[[&str; 2]]) -> Rung {
        let names = |&[attackers, defenders]: &[&str; 2]| [variant, attackers, defenders].map(str::to_owned);
        self.rung_of(name, pairings.iter().map(names).collect())
    }

    pub(crate) fn pairings_of<'a>(&'a self, names: &'a [Names]) -> impl Iterator<Item = &'a Pairing> {
        names.iter().filter_map(|names| self.pairings.get(names))
    }

    pub(crate) fn rung_of(&self, name: &str, pairings: Vec<Names>) -> Rung {
        let counter = Counter::merged(self.pairings_of(&pairings).map(|pairing| &pairing.counter));
        let (tally, mut reasons, mut plies) = (counter.tally(), BTreeMap::<_, u64>::new(), 0);
        for pairing in self.pairings_of(&pairings) {
            for (&(_, reason), &(games, their_plies)) in &pairing.endings {
                *reasons.entry(reason).or_default() += games;
                plies += their_plies;
            }
        }
        let games = tally.games();
        let [defender_score, ci_low, ci_high] = crate::score_columns(tally);
        let mut endings: Vec<_> = reasons.iter().collect();
        endings.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        let ending = |(reason, count): (&Option<Reason>, &u64)| {
            format!("{} {}", reason.map_or("unknown", Reason::name), percent(*count as f64 / games as f64))
        };
        Rung {
            rung: name.to_owned(),
            games,
            attacker_wins: tally.count(Winner::Attackers),
            defender_wins: tally.count(Winner::Defenders),
            draws: tally.count(Winner::Draw),
            unfinished: tally.count(Winner::Unfinished),
            distinct_games: counter.distinct_games(),
            defender_score,
            ci_low,
            ci_high,
            federation_ratio: defender_score.and_then(federation_ratio),
            score_if_attackers_win_unfinished: rounded(tally.score_bounds().low),
            score_if_defenders_win_unfinished: rounded(tally.score_bounds().high),
            mean_plies: rounded(plies as f64 / games.max(1) as f64),
            endings: endings.into_iter().map(ending).collect::<Vec<_>>().join("; "),
            effective_games: tally.effective_games(),
            reasons: reasons.clone(),
            decided_by_opening: self.pairings_of(&pairings).map(|pairing| pairing.decided_by_opening).sum(),
            pairings,
        }
    }
}
