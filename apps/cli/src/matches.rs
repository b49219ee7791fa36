//! `tafl match`.

use std::collections::HashMap;
use std::path::PathBuf;

use clap::{Args, value_parser};
use serde_json::{Value, json};
use tafl_agents::{AgentSpec, Entrant};
use tafl_analysis::{Elo, Hypothesis, MatchScore, Sprt, ratings_with_intervals};
use tafl_console::Answer;
use tafl_engine::{Reason, Side, Winner};
use tafl_jobs::Job;
use tafl_records::{Error, Result};
use tafl_reports::elo_text;
use tafl_selfplay::{MatchResult, Plan, watch_match};

use crate::play_flags::{MAX_GAMES, PlayFlags, version_warning};

/// A match has no rating if one game in so many was not decided by play.
const SPOILED_AT: u64 = 20;

/// Why a match says nothing of strength, if it does not.
fn why_unrated(score: &MatchScore, untold: u64) -> Option<String> {
    let games = score.games();
    let forfeits = score.forfeits().iter().sum::<u64>();
    let causes = [(forfeits, "were forfeits"), (untold, "ended by a rule that the protocol could not tell a program")];
    let causes =
        causes.iter().filter(|cause| cause.0 > 0).map(|(count, cause)| format!("{count} of {games} games {cause}"));
    (SPOILED_AT * (forfeits + untold) >= games.max(1)).then(|| causes.collect::<Vec<_>>().join(", and "))
}

/// Measure strength: two agents, or a round robin
#[derive(Args)]
#[command(after_help = "Example:\n  tafl match heuristic:nodes=4000 heuristic:nodes=1000 --games 400 --even-openings")]
pub struct Match {
    /// Two or more agents
    #[arg(required = true, num_args = 2..=64, value_name = "AGENT")]
    agents: Vec<AgentSpec>,
    /// Games between every two agents, rounded up to whole pairs [default: 200, or with --sprt at most 100000]
    #[arg(long, value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: Option<u64>,
    /// Stop once it is clear whether the first agent is nearer ELO0 or ELO1 stronger
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// The run's folder [default: a new temporary one]
    #[arg(long, value_name = "RUN")]
    out: Option<PathBuf>,
    #[command(flatten)]
    pub play: PlayFlags,
}

impl Match {
    pub fn run(self, job: &Job) -> Result<Answer> {
        if self.sprt.is_some() && self.agents.len() > 2 {
            return Err(Error::input("--sprt", "it tests two agents, not a round robin"));
        }
        let rules = self.play.variant.rules()?;
        let entrants = self.agents.iter().enumerate().map(|(index, spec)| self.play.entrant(index, spec, &rules));
        let entrants: Vec<Entrant> = entrants.collect::<Result<_>>()?;
        let untold: Vec<Vec<Reason>> = entrants.iter().map(|entrant| entrant.untold_endings().to_vec()).collect();
        let games = self.games.unwrap_or(if self.sprt.is_some() { 100_000 } else { 200 });
        let (plan, progress) = self.play.apply(Plan::round_robin(&rules, entrants, games), job)?;
        let out = match &self.out {
            Some(out) => out.clone(),
            None => tempfile::Builder::new()
                .prefix("tafl-match-")
                .tempdir()
                .map_err(Error::io(&std::env::temp_dir()))?
                .keep(),
        };
        let pairings = (self.agents.len() * (self.agents.len() - 1) / 2) as u64;
        let mut endings: HashMap<(usize, Option<Reason>), u64> = HashMap::new();
        let outcome = watch_match(&plan, Some(&out), self.sprt, |game| {
            *endings.entry(((game.number / 2 % pairings) as usize, game.reason)).or_default() += 1;
            progress.advance();
        });
        drop(progress);
        if matches!(outcome, Err(Error::Interrupted)) && self.out.is_none() {
            tafl_console::note(format_args!("to carry on, add --out {}", crate::output::shell_word(&out)));
        }
        let result = outcome?;
        let mut warnings = self.warnings(&result);
        warnings.extend(version_warning(&out)?);
        tafl_console::warn(&warnings);

        let mut refusals = String::new();
        let mut text = String::new();
        let mut matches = Vec::new();
        for (index, (pair, score)) in result.matches.iter().enumerate() {
            let is_untold = |reason: &&Reason| pair.iter().any(|&agent| untold[agent].contains(reason));
            let counts = Reason::ALL.iter().filter(is_untold).filter_map(|&reason| endings.get(&(index, Some(reason))));
            let unrated = why_unrated(score, counts.sum());
            match &unrated {
                Some(cause) => refusals += &format!("No rating for {}: {cause}\n", self.names(*pair).join(" against ")),
                None => text += &self.describe(*pair, score),
            }
            matches.push(self.to_json(*pair, score, unrated));
        }
        let mut json = if matches.len() == 1 {
            matches.remove(0)
        } else {
            let is_rated = refusals.is_empty();
            let ratings = ratings_with_intervals(self.agents.len(), &result.matches);
            let mut table: Vec<_> = (0..self.agents.len()).map(|index| self.name(index)).zip(ratings).collect();
            if is_rated {
                table.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
                text += "ratings, from their mean (95%)\n";
                text.extend(
                    table
                        .iter()
                        .map(|(agent, elo)| format!("  {:<26} {agent}\n", elo_text([elo.value, elo.low, elo.high]))),
                );
            }
            let ratings = table.iter().map(|(agent, elo)| {
                let [elo, low, high] = [elo.value, elo.low, elo.high].map(|elo| is_rated.then_some(elo));
                json!({ "agent": agent, "elo": elo, "elo_low": low, "elo_high": high })
            });
            json!({ "matches": matches, "ratings": ratings.collect::<Vec<_>>() })
        };
        (json["warnings"], json["out"]) = (json!(warnings), json!(out.to_string_lossy()));
        self.play.output.answer(json, format_args!("{refusals}{text}The games are in {}", out.display()))
    }

    fn name(&self, index: usize) -> &str {
        self.play.guests.get(index).and_then(Option::as_ref).map_or(self.agents[index].text(), Entrant::name)
    }

    fn names(&self, pair: [usize; 2]) -> [&str; 2] {
        pair.map(|index| self.name(index))
    }

    fn warnings(&self, result: &MatchResult) -> Vec<String> {
        let mut warnings = Vec::new();
        for (pair, score) in &result.matches {
            let pairing = self.names(*pair).join(" against ");
            let pairs = score.games() / 2;
            if let Some(side) = score.dominant_side() {
                let cure = if self.play.even_openings { "try more --opening-plies" } else { "try --even-openings" };
                warnings.push(format!(
                    "{pairing}: in most pairs one side won both games (more often the {side}), which says nothing about strength; {cure}"
                ));
            }
            if 10 * score.distinct_pairs() < 9 * pairs {
                warnings.push(format!(
                    "{pairing}: only {} of {pairs} pairs are different; the interval allows for that",
                    score.distinct_pairs()
                ));
            }
            for (agent, forfeits) in
                self.names(*pair).into_iter().zip(score.forfeits()).filter(|(_, forfeits)| *forfeits > 0)
            {
                warnings.push(format!("{agent} forfeited {forfeits} of {} games", score.games()));
            }
        }
        warnings.extend(result.first_forfeit.iter().map(|cause| format!("the first forfeit was in {cause}")));
        warnings
    }

    fn verdict(&self, score: &MatchScore) -> Option<&'static str> {
        self.sprt?.verdict(score).map(|verdict| if verdict == Hypothesis::H1 { "H1" } else { "H0" })
    }

    fn describe(&self, pair: [usize; 2], score: &MatchScore) -> String {
        let games = score.games();
        let Elo { value, low, high, .. } = score.elo();
        let mut text = format!("{}, {games} games\n", self.names(pair).join(" against "));
        text += &format!("  score         {:5.1}%   Elo {}\n", 100.0 * score.score(), elo_text([value, low, high]));
        for &side in Side::ALL {
            let [won, lost, drawn, unfinished] = [side.into(), (!side).into(), Winner::Draw, Winner::Unfinished]
                .map(|winner| score.as_side(side).count(winner));
            text += &format!(
                "  as {side}  {:5.1}%   won {won}, lost {lost}, drawn {drawn}, unfinished {unfinished}\n",
                100.0 * score.score_as(side)
            );
        }
        text += &format!(
            "  unfinished    {:5.1}%   counted as halves\n",
            100.0 * score.count(Winner::Unfinished) as f64 / games as f64
        );
        text += &format!("  pairs scoring 0 to 2: {:?}\n", score.pairs());
        if let Some(sprt) = self.sprt {
            let [elo0, elo1] = sprt.hypotheses();
            let verdict = self.verdict(score).map_or("undecided".to_owned(), |name| format!("{name} accepted"));
            text += &format!(
                "  SPRT of H0 {elo0} against H1 {elo1}: {verdict} (LLR {:+.2}, bounds ±{:.2})\n",
                sprt.ratio(score),
                Sprt::BOUND
            );
        }
        text
    }

    fn to_json(&self, pair: [usize; 2], score: &MatchScore, unrated: Option<String>) -> Value {
        let is_rated = unrated.is_none();
        let elo = score.elo();
        let wins = |side: Side| score.as_side(side).count(side.into());
        let sprt = |sprt: Sprt| json!({ "elo0": sprt.hypotheses()[0], "elo1": sprt.hypotheses()[1], "llr": sprt.ratio(score), "accepted": self.verdict(score).filter(|_| is_rated) });
        json!({
            "agents": self.names(pair),
            "games": score.games(),
            "unfinished": score.count(Winner::Unfinished),
            "draws": score.count(Winner::Draw),
            "score": score.score(),
            "score_as_attackers": score.score_as(Side::Attackers),
            "score_as_defenders": score.score_as(Side::Defenders),
            "wins_as_attackers": wins(Side::Attackers),
            "wins_as_defenders": wins(Side::Defenders),
            "elo": is_rated.then_some(elo.value),
            "elo_low": is_rated.then_some(elo.low),
            "elo_high": is_rated.then_some(elo.high),
            "unrated": unrated,
            "pairs": score.pairs(),
            "forfeits": score.forfeits(),
            "sprt": self.sprt.map(sprt),
        })
    }
}
