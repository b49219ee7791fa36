//! The defenders' score to expect between ordinary people, by the method in `docs/reference/statistics.md`.
//!
//! People play worse and more variously than any agent, which pulls a variant's balance toward a half.

mod line;
mod record;

use std::sync::LazyLock;

use line::{Line, bounded};
pub use record::HumanRecord;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tafl_engine::{Reason, Rules};
use tafl_reports::{Rung, rounded, score_text};

use crate::proof::ProvedStart;
use crate::t95;

/// The line's form was chosen on the presets, so it will miss a new variant by more than one that is left out.
const NEW_VARIANT_FACTOR: f64 = 1.2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HumanEstimate {
    pub defender_score: f64,
    pub ci_low: f64,
    pub ci_high: f64,
    /// The rung that it is worked out from.
    pub rung: String,
    /// The mean error on the presets, each predicted from the others; and that of always saying a half.
    pub leave_one_out_error: f64,
    pub baseline_error: f64,
    pub text: String,
}

fn rows<T: DeserializeOwned>(table: &'static str) -> impl Iterator<Item = T> {
    csv::Reader::from_reader(table.as_bytes()).into_deserialize().flatten()
}

/// Half a point is added to each side, so that a sweep stays finite.
pub(crate) fn log_odds(attacker_wins: u64, defender_wins: u64, draws: u64) -> f64 {
    ((2 * defender_wins + draws + 1) as f64 / (2 * attacker_wins + draws + 1) as f64).ln()
}

pub(crate) fn to_score(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

pub(crate) const LINE_WORDS: &str =
    "for people, by a line in log-odds that is fitted to twelve variants with a human record";

/// The score to expect between people, where nothing is known but the defenders' score in deep neural play.
pub(crate) fn between_people(score: f64) -> f64 {
    static LINE: LazyLock<Line> = LazyLock::new(|| Line::through("deep neural", |_| true));
    to_score(LINE.at(bounded((score / (1.0 - score)).ln())))
}

/// Why these are no games that people's play can be told from, if they are not.
fn obstacle(deep: &Rung, rungs: &[&Rung], proof: Option<&ProvedStart>) -> Option<String> {
    let total = |count: &dyn Fn(&Rung) -> u64| rungs.iter().map(|rung| count(rung)).sum::<u64>();
    let king_got_out = total(&|rung| rung.ended_by(Reason::Escape) + rung.ended_by(Reason::ExitFort)) > 0;
    Some(match proof {
        Some(proof) => format!("the start is a proved win for the {}", proof.winner),
        None if deep.defender_score.is_none() => "no game was finished".to_owned(),
        None if deep.is_mostly_drawn() => "most games are drawn".to_owned(),
        None if total(&|rung| rung.attacker_wins) == 0 => "the attackers won no game at any level of play".to_owned(),
        None if !king_got_out => "the king got out in no game at any level of play".to_owned(),
        None => return None,
    })
}

/// The rung that tells most about people, of those with `deep`'s kind of player.
fn most_telling<'a>(deep: &'a Rung, rungs: &[&'a Rung]) -> &'a Rung {
    let is_better = |rung: &&Rung| rung.rung == "fallible neural" && rung.defender_score.is_some();
    rungs.iter().copied().find(is_better).filter(|_| deep.rung == "deep neural").unwrap_or(deep)
}

/// How far a rung's log-odds are left open by chance, by its unfinished games and by a `doubt` about its score.
fn margin_of(rung: &Rung, machines: f64, doubt: f64) -> f64 {
    let variance = to_score(machines) * to_score(-machines);
    let chance = 2.0 / ((rung.effective_games + 1.0) * variance).sqrt();
    let unfinished = log_odds(rung.attacker_wins, rung.defender_wins + rung.unfinished, rung.draws)
        - log_odds(rung.attacker_wins + rung.unfinished, rung.defender_wins, rung.draws);
    // A tenth keeps this finite where one side always wins.
    chance + unfinished / 2.0 + doubt / variance.max(0.1)
}

/// The estimate from some `rungs`, of which `deep` is the strongest, or why there is none. The record of `own_rules`
/// has no say in it. `doubt` is how far other players might move a rung's score.
pub(crate) fn estimate(
    own_rules: Option<&Rules>,
    deep: &Rung,
    doubt: f64,
    rungs: &[&Rung],
    proof: Option<&ProvedStart>,
) -> Result<HumanEstimate, String> {
    if let Some(cause) = obstacle(deep, rungs, proof) {
        return Err(cause);
    }
    let rung = most_telling(deep, rungs);
    let line = Line::through(&rung.rung, |record| !own_rules.is_some_and(|rules| record.is_of(rules)));
    let deviate = t95(line.presets() as f64 - 2.0).ok_or("these players are not calibrated")?;
    let machines = bounded(log_odds(rung.attacker_wins, rung.defender_wins, rung.draws));
    let centre = line.at(machines);
    let by_games = line.at(machines + margin_of(rung, machines, doubt)) - centre;
    let margin = by_games.hypot(deviate * NEW_VARIANT_FACTOR * line.spread(machines));
    let [defender_score, ci_low, ci_high] = [centre, centre - margin, centre + margin].map(to_score).map(rounded);

    let all = Line::through(&rung.rung, |_| true);
    let [leave_one_out_error, baseline_error] = [all.leave_one_out_error(), all.baseline_error()].map(rounded);
    let [error, baseline] = [leave_one_out_error, baseline_error].map(|error| 100.0 * error);
    let mut text = format!(
        "From these games alone, the estimate for people is {}. On {} variants with a human record, each left out in turn, this estimate is off by {error:.1} points on average, against {baseline:.1} for always saying 50%. Its form was chosen on those same variants, so expect more on a new one.",
        score_text([defender_score, ci_low, ci_high].map(Some)),
        all.presets()
    );
    if error >= baseline {
        text += " So it does no better than 50%, and should not be relied on.";
    }
    if !all.spans(machines) {
        text += " None of them leaned this far.";
    }
    Ok(HumanEstimate {
        defender_score,
        ci_low,
        ci_high,
        rung: rung.rung.clone(),
        leave_one_out_error,
        baseline_error,
        text,
    })
}
