//! The finalists as the confirmation found them, best first.

use std::path::Path;

use serde::Serialize;
use tafl_engine::Rules;
use tafl_files::{Folder, as_text, to_csv};
use tafl_records::Result;
use tafl_reports::{Diagram, Finding, Provenance, rounded};

use super::change::{Candidate, Change};
use super::flaws::{self, Flaw};
use super::state::State;
use super::trial::Trial;
use super::{Aim, CONFIRMATION};
use crate::comparison::{Effect, LEAST_SECONDS, Players, Rival, TOO_SHORT};
use crate::proof::ProvedStart;
use crate::{Comparison, Findings, Resources, human};

/// A candidate ranks as if its score were further from a half by this share of its interval's width.
const COST_OF_DOUBT: f64 = 0.15;

/// What a search found, as `summary.json` holds it.
#[derive(Serialize)]
pub struct Proposals {
    /// The original.
    pub variant: String,
    pub aim: Aim,
    pub headline: String,
    pub original: Balance,
    pub original_flaws: Vec<Flaw>,
    pub candidates: Vec<Proposal>,
    /// How many sets of rules were raced.
    pub tried: usize,
    pub started_from: Option<String>,
    pub warnings: Vec<String>,
    #[serde(flatten)]
    pub provenance: Provenance,
}

/// How one set of rules played in the confirmation's strong play.
#[derive(Clone, Default, Serialize)]
pub struct Balance {
    pub defender_score: Option<f64>,
    pub ci_low: f64,
    pub ci_high: f64,
    pub human_estimate: Option<f64>,
    pub games: u64,
    pub draws: u64,
    pub unfinished: u64,
    pub mean_plies: f64,
}

#[derive(Serialize)]
pub struct Proposal {
    /// The path of its rules file.
    pub rules: String,
    /// As `--set` takes them.
    pub changes: Vec<String>,
    pub description: String,
    #[serde(flatten)]
    pub balance: Balance,
    pub flaws: Vec<Flaw>,
    /// What it ranks by; the less, the better.
    pub penalty: f64,
    pub comparison: Effect,
    #[serde(skip)]
    pub(super) variant: Rules,
    /// Its commonest first moves.
    #[serde(skip)]
    pub(super) opening: Option<Diagram>,
}

impl Balance {
    fn of(rival: &Rival) -> Balance {
        let (deep, score) = (&rival.deep().all, rival.deep().score());
        let [low, high] = score.as_ref().zip(deep.defender_score).map_or([0.0, 1.0], |(score, pooled)| {
            let bounds = score.bounds();
            let by_unfinished = [deep.score_if_attackers_win_unfinished, deep.score_if_defenders_win_unfinished];
            [bounds.low + by_unfinished[0] - pooled, bounds.high + by_unfinished[1] - pooled]
        });
        Balance {
            defender_score: score.map(|score| rounded(score.value)),
            ci_low: rounded(low.max(0.0)),
            ci_high: rounded(high.min(1.0)),
            human_estimate: rival.human_score(ProvedStart::of(&rival.rules).as_ref()).ok(),
            games: deep.games,
            draws: deep.draws,
            unfinished: deep.unfinished,
            mean_plies: deep.mean_plies,
        }
    }

    pub(super) fn score(&self) -> [Option<f64>; 3] {
        [self.defender_score, Some(self.ci_low), Some(self.ci_high)]
    }

    /// How far the score that is aimed at is from even.
    fn miss(&self, aim: Aim) -> f64 {
        match self.human_estimate.filter(|_| aim == Aim::People) {
            Some(estimate) => (estimate - 0.5).abs(),
            None => aim.miss(self.defender_score.unwrap_or(0.5)),
        }
    }

    /// Whether the score that is aimed at is one that counts as fair, and whether its whole interval is.
    pub(super) fn fairness(&self, aim: Aim) -> (bool, bool) {
        let is_fair = |score: f64| (score - 0.5).abs() <= Finding::FAIR.high - 0.5;
        let is_near = self.defender_score.is_some() && is_fair(0.5 + self.miss(aim)) && 2 * self.draws <= self.games;
        // The interval does not allow for the error of the estimate for people, which is wider than what counts as fair.
        (is_near, is_near && aim != Aim::People && is_fair(self.ci_low) && is_fair(self.ci_high))
    }
}

pub(super) fn file_name(index: usize) -> String {
    format!("candidate-{}.toml", index + 1)
}

fn headline(original: &Balance, best: &Proposal, aim: Aim) -> String {
    match (original.fairness(aim), best.balance.fairness(aim)) {
        ((_, true), _) => "It is fair as it is".to_owned(),
        ((true, _), _) => "It may be fair as it is".to_owned(),
        (_, (_, true)) => format!("Fair with {}", best.description),
        (_, (true, _)) => format!("It may be fair with {}", best.description),
        _ => "No change was found that makes it even".to_owned(),
    }
}

#[derive(Default, Serialize)]
struct Named {
    description: String,
    changes: String,
}

impl Named {
    fn new(description: &str, changes: &[String]) -> Named {
        Named { description: as_text(description).into_owned(), changes: changes.join(" ") }
    }
}

#[derive(Default, Serialize)]
struct Place {
    rank: usize,
    rules: String,
    penalty: f64,
}

#[derive(Default, Serialize)]
struct RaceRow {
    round: usize,
    learning_seconds: f64,
    nodes: u64,
    defender_score: Option<f64>,
}

#[derive(Default, Serialize)]
struct Flaws {
    flaws: String,
}

impl Flaws {
    fn new(flaws: &[Flaw]) -> Flaws {
        Flaws { flaws: flaws.iter().map(|flaw| flaw.kind).collect::<Vec<_>>().join(" ") }
    }
}

fn settings(candidate: &Candidate) -> Vec<String> {
    candidate.changes.iter().map(Change::setting).collect()
}

fn all_flaws(rival: &Rival, balance: &Balance, state: &State, resources: &Resources) -> Result<Vec<Flaw>> {
    let mut flaws = flaws::of_games(&Trial::of(&rival.deep().all));
    flaws.extend(flaws::of_opening(&rival.rules, &rival.networks, state.rebalance.nodes, resources.job)?);
    flaws.extend(balance.defender_score.and_then(|score| flaws::of_skill(score, &rival.games[&Players::Fallible].all)));
    Ok(flaws)
}

impl Proposal {
    fn new(
        candidate: &Candidate,
        rival: &Rival,
        comparison: Effect,
        state: &State,
        resources: &Resources,
    ) -> Result<Proposal> {
        let balance = Balance::of(rival);
        let flaws = all_flaws(rival, &balance, state, resources)?;
        let penalty = flaws::penalty(candidate, balance.miss(state.rebalance.aim), &flaws);
        let opening = rival.pool.commonest_openings(&rival.rules, &rival.deep().all, 2).into_iter().next();
        Ok(Proposal {
            rules: String::new(),
            changes: settings(candidate),
            description: candidate.words(),
            penalty: rounded(penalty + COST_OF_DOUBT * (balance.ci_high - balance.ci_low)),
            balance,
            flaws,
            comparison: Effect { folder: format!("{CONFIRMATION}/{}", comparison.folder), ..comparison },
            variant: rival.rules.clone(),
            opening: opening.map(|(diagram, _)| diagram),
        })
    }
}

impl Proposals {
    pub(super) fn new(
        state: &State,
        comparison: &Comparison,
        findings: Findings,
        rivals: &[Rival],
        out: &Path,
        resources: &Resources,
    ) -> Result<Proposals> {
        let finalists = state.finalists.iter().zip(&rivals[1..]).zip(findings.effects);
        let propose = |((candidate, rival), effect)| Proposal::new(candidate, rival, effect, state, resources);
        let mut candidates = finalists.map(propose).collect::<Result<Vec<Proposal>>>()?;
        candidates.sort_by(|a, b| a.penalty.total_cmp(&b.penalty));
        for (index, candidate) in candidates.iter_mut().enumerate() {
            candidate.rules = out.join(file_name(index)).to_string_lossy().into_owned();
        }
        let rebalance = &state.rebalance;
        let original = Balance::of(&rivals[0]);
        let tried = state.rounds[0].field.len() - 1 + state.rounds[1].field.len();
        let mut warnings = Vec::new();
        if state.left_out > 0 {
            warnings.push(format!(
                "{} changes were not tried; search again with more --minutes or more to --keep, and a new --out",
                state.left_out
            ));
        }
        if findings.seconds_each < LEAST_SECONDS {
            let minutes = (rebalance.minutes * LEAST_SECONDS / findings.seconds_each).ceil();
            warnings.push(format!(
                "the finalists' networks learned for under {LEAST_SECONDS} s each, too little to trust; search again with --minutes {minutes} or more, and a new --out"
            ));
        }
        warnings.extend(findings.warnings.into_iter().filter(|warning| !warning.starts_with(TOO_SHORT)));
        let method = format!(
            "{tried} small changes to {} were raced in {} rounds, with the seed {}. Within a round all had the same players and the same time, and in the last two the players first learned each candidate. Candidates ranked by how far from even they were {}, with penalties for the size of the change and for games that were drawn, stalled, short or forced. No figure of the race is reported for the {} finalists, which were measured again with new networks and new games. {} A finalist's own interval is the wider of Wilson's and Student's over its networks, widened by the unfinished games.",
            rebalance.rules.name(),
            state.rounds.len(),
            rebalance.seed,
            if rebalance.aim == Aim::People { human::LINE_WORDS } else { "in strong play" },
            candidates.len(),
            comparison.method(findings.started_from.as_deref(), findings.seconds_each),
        );
        Ok(Proposals {
            variant: rebalance.rules.name().to_owned(),
            aim: rebalance.aim,
            headline: headline(&original, &candidates[0], rebalance.aim),
            original_flaws: all_flaws(&rivals[0], &original, state, resources)?,
            original,
            candidates,
            tried,
            started_from: findings.started_from,
            warnings,
            provenance: Provenance::new(resources.command, &method),
        })
    }

    /// The rules files, the tables and the summary.
    pub(super) fn write(&self, state: &State, folder: &Folder) -> Result<()> {
        let mut finalists = Vec::new();
        for (index, Proposal { variant, description, changes, balance, flaws, penalty, .. }) in
            self.candidates.iter().enumerate()
        {
            folder.write(&file_name(index), variant.to_toml_for_editing())?;
            let place = Place { rank: index + 1, rules: file_name(index), penalty: *penalty };
            finalists.push((place, Named::new(description, changes), balance.clone(), Flaws::new(flaws)));
        }
        let mut heats = Vec::new();
        for (number, round) in (1..).zip(&state.rounds) {
            heats.extend(round.results().map(|(candidate, trial)| {
                let learning_seconds = rounded(round.learning_seconds);
                let heat =
                    RaceRow { round: number, learning_seconds, nodes: round.nodes, defender_score: trial.score() };
                (
                    Named::new(&candidate.words(), &settings(candidate)),
                    heat,
                    *trial,
                    Flaws::new(&flaws::of_games(trial)),
                )
            }));
        }
        folder.write("candidates.csv", to_csv(finalists)?)?;
        folder.write("race.csv", to_csv(heats)?)?;
        Ok(folder.write(crate::SUMMARY, format!("{:#}\n", serde_json::json!(self)))?)
    }
}
