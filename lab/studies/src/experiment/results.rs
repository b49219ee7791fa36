//! An experiment's results, and their tables.

use serde::Serialize;
use serde_json::{Map, Value, json};
use tafl_files::{as_text, to_csv, write_atomically};
use tafl_records::{Error, Result};
use tafl_reports::{Page, Provenance, Rung};

use super::effects::{Effect, Observed, effects};
use super::standing::{Outcome, Standing};
use super::strength::{RatedNetwork, Rating, Strengths};
use super::{Cell, Experiment, report};
use crate::{SUMMARY, Summary};

/// The rest are among each cell's own warnings.
pub(super) const RULE_WARNINGS_SHOWN: usize = 5;

/// What an experiment found, as `summary.json` holds it.
#[derive(Serialize)]
pub struct Results {
    pub headline: String,
    /// False while there is more to come.
    pub finished: bool,
    /// The rows of `results.csv`.
    pub cells: Vec<Map<String, Value>>,
    pub effects: Vec<Effect>,
    pub ratings: Vec<Rating>,
    pub networks: Vec<RatedNetwork>,
    /// Each cell that has failed, and why.
    pub failures: Vec<String>,
    pub warnings: Vec<String>,
    /// Each cell's own, after its name.
    pub cell_warnings: Vec<String>,
    #[serde(flatten)]
    pub provenance: Provenance,
    #[serde(skip)]
    pub text: String,
}

pub(super) fn top(summary: &Summary) -> Option<&Rung> {
    summary.ladder.iter().find(|rung| rung.rung == summary.verdict.rung)
}

/// How far from even a cell could be. One that is mostly drawn comes after all that are not.
fn unfairness(summary: &Summary) -> f64 {
    let verdict = &summary.verdict;
    (verdict.ci_high - 0.5).max(0.5 - verdict.ci_low) + f64::from(top(summary).is_some_and(Rung::is_mostly_drawn))
}

fn row(experiment: &Experiment, cell: &Cell, rest: Value) -> Map<String, Value> {
    let levels = experiment.factors.iter().cloned().zip(cell.levels.iter().map(|level| json!(level)));
    let rest = rest.as_object().cloned().unwrap_or_default();
    [("cell".to_owned(), json!(cell.id))].into_iter().chain(levels).chain(rest).collect()
}

fn result_columns(outcome: &Outcome, rank: Option<usize>) -> Value {
    let summary = outcome.finished().map(|finished| &finished.summary);
    let verdict = summary.map(|summary| &summary.verdict);
    let rung = summary.and_then(top);
    let human = summary.and_then(|summary| summary.human_estimate.as_ref());
    json!({
        "status": outcome.status(),
        "rank": rank,
        "finding": verdict.map(|verdict| verdict.finding),
        "defender_score": verdict.map(|verdict| verdict.defender_score),
        "ci_low": verdict.map(|verdict| verdict.ci_low),
        "ci_high": verdict.map(|verdict| verdict.ci_high),
        "federation_ratio": verdict.map(|verdict| verdict.federation_ratio),
        "rung": rung.map(|rung| &rung.rung),
        "games": rung.map(|rung| rung.games),
        "attacker_wins": rung.map(|rung| rung.attacker_wins),
        "defender_wins": rung.map(|rung| rung.defender_wins),
        "draws": rung.map(|rung| rung.draws),
        "unfinished": rung.map(|rung| rung.unfinished),
        "distinct_games": rung.map(|rung| rung.distinct_games),
        "mean_plies": rung.map(|rung| rung.mean_plies),
        "human_estimate": human.map(|human| human.defender_score),
        "human_ci_low": human.map(|human| human.ci_low),
        "human_ci_high": human.map(|human| human.ci_high),
        "error": outcome.failure(),
    })
}

/// A table whose columns are the keys of `header`.
fn table(header: &Map<String, Value>, rows: &[Map<String, Value>]) -> Result<Vec<u8>> {
    let text = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => as_text(text).into_owned(),
        value => value.to_string(),
    };
    let mut lines = rows.iter().map(|row| row.values().map(text).collect::<Vec<String>>());
    let mut writer = csv::Writer::from_writer(Vec::new());
    let written =
        writer.write_record(header.keys()).and_then(|()| lines.try_for_each(|line| writer.write_record(line)));
    written.ok().and(writer.into_inner().ok()).ok_or_else(|| Error::System("a table could not be written".to_owned()))
}

fn warnings(done: &[(usize, &Summary)]) -> Vec<String> {
    let count = |test: fn(&Rung) -> bool| done.iter().filter(|(_, summary)| top(summary).is_some_and(test)).count();
    let warnings = [
        (
            count(Rung::stalls),
            "left over 5% of their games unfinished; the ranking allows for that, but the effects count finished games alone",
        ),
        (count(Rung::has_many_draws), "drew over a third of their games, which pulls their scores toward a half"),
        (
            done.iter().filter(|(_, summary)| summary.provenance.version != Provenance::VERSION).count(),
            "were played by another version of tafl, whose players may differ; remove their folders to play them again",
        ),
        (count(Rung::repeats_games), "repeated many games; the intervals allow for that"),
        (
            count(|rung| rung.rung != "deep neural"),
            "rest on an agent that was not checked against another kind, or on the heuristic, and it may be better at one side",
        ),
    ];
    warnings
        .into_iter()
        .filter(|(cells, _)| *cells > 0)
        .map(|(cells, what)| format!("{cells} of {} cells {what}", done.len()))
        .collect()
}

impl Results {
    fn write_tables(&self, standing: &Standing) -> Result<()> {
        let Standing { experiment, out, outcomes, .. } = standing;
        let write = |name: &str, contents: Vec<u8>| write_atomically(&out.join(name), &contents);
        let mut rungs = Vec::new();
        for (cell, finished) in experiment.cells.iter().zip(outcomes.iter().map(Outcome::finished)) {
            let ladder = finished.iter().flat_map(|finished| &finished.summary.ladder);
            rungs.extend(ladder.map(|rung| row(experiment, cell, json!(rung))));
        }
        let safe = |text: &String| as_text(text).into_owned();
        let effect = |effect: &Effect| Effect {
            rung: safe(&effect.rung),
            baseline: safe(&effect.baseline),
            level: safe(&effect.level),
            ..effect.clone()
        };
        write("results.csv", table(&self.cells[0], &self.cells)?)?;
        write("ladder.csv", table(&row(experiment, &experiment.cells[0], json!(Rung::default())), &rungs)?)?;
        write("effects.csv", to_csv(self.effects.iter().map(effect))?)?;
        // An earlier table is emptied, so that it is not taken for one of this grid.
        if experiment.strength.is_some() || out.join("ratings.csv").exists() {
            let rating = |rating: &Rating| Rating {
                variant: safe(&rating.variant),
                recipe: rating.recipe.as_ref().map(safe),
                label: safe(&rating.label),
                ..rating.clone()
            };
            let network = |network: &RatedNetwork| RatedNetwork { label: safe(&network.label), ..network.clone() };
            write("ratings.csv", to_csv(self.ratings.iter().map(rating))?)?;
            write("networks.csv", to_csv(self.networks.iter().map(network))?)?;
        }
        Ok(())
    }
}

/// Writes the results as they stand; `strengths` come only at the end. Each file is replaced whole, so
/// tasks that finish together need no lock.
pub(super) fn write(standing: &Standing, strengths: Option<Strengths>) -> Result<Results> {
    let Standing { experiment, labels, outcomes, .. } = standing;
    let finished = || outcomes.iter().enumerate().filter_map(|(index, outcome)| Some((index, outcome.finished()?)));
    let observed: Vec<Observed> =
        finished().map(|(index, cell)| (&experiment.cells[index].levels[..], &cell.observation)).collect();
    let (effects, doubts) = effects(&experiment.factors, &observed);
    let mut ranking: Vec<(usize, &Summary)> = finished().map(|(index, cell)| (index, &cell.summary)).collect();
    ranking.sort_by(|a, b| unfairness(a.1).total_cmp(&unfairness(b.1)));
    let mut ranks = vec![None; outcomes.len()];
    (1..).zip(&ranking).for_each(|(rank, &(index, _))| ranks[index] = Some(rank));

    let labelled = |index: usize, warnings: &[String]| {
        Vec::from_iter(warnings.iter().map(|warning| format!("{}: {warning}", labels[index])))
    };
    let studies =
        experiment.cells.iter().enumerate().filter_map(|(index, cell)| Some((index, cell.study.as_ref().ok()?)));
    let of_rules =
        studies.flat_map(|(index, study)| labelled(index, &study.rules.warnings())).take(RULE_WARNINGS_SHOWN);
    let failure = |(label, outcome): (&String, &Outcome)| Some(format!("{label} failed: {}", outcome.failure()?));
    let is_last = strengths.is_some() && !outcomes.iter().any(Outcome::is_open);
    let strengths = strengths.unwrap_or_default();
    let cell = |index: usize| row(experiment, &experiment.cells[index], result_columns(&outcomes[index], ranks[index]));
    let mut results = Results {
        headline: String::new(),
        finished: is_last,
        cells: (0..outcomes.len()).map(cell).collect(),
        effects,
        ratings: strengths.ratings,
        networks: strengths.networks,
        failures: labels.iter().zip(outcomes).filter_map(failure).collect(),
        warnings: [of_rules.collect(), doubts, strengths.warnings, warnings(&ranking)].concat(),
        cell_warnings: ranking.iter().flat_map(|&(index, summary)| labelled(index, &summary.warnings)).collect(),
        provenance: Provenance::new(&experiment.command, &report::method(standing)),
        text: String::new(),
    };
    results.headline = report::headline(&results, standing, &ranking);
    results.text = report::text(&results, standing, &ranking);
    results.write_tables(standing)?;
    write_atomically(&standing.out.join(Page::FILE), report::page(&results, standing, &ranking).as_bytes())?;
    write_atomically(&standing.out.join(SUMMARY), format!("{:#}\n", json!(results)).as_bytes())?;
    Ok(results)
}
