//! An experiment's tables and report.

use std::fmt;

use serde::Serialize;
use serde_json::{Map, Value, json};
use tafl_files::{Folder, as_text, to_csv};
use tafl_records::{Error, Result};
use tafl_reports::{Axis, Estimate, Page, Rung, percent, score_text};

use super::effects::{Effect, effects};
use super::observation::Observation;
use super::{Cell, Experiment};
use crate::difference::points_text;
use crate::{Study, Summary};

/// The rest are among each cell's own warnings.
const RULE_WARNINGS_SHOWN: usize = 5;

/// What an experiment found.
#[derive(Serialize)]
pub struct Results {
    /// The rows of `results.csv`.
    pub cells: Vec<Map<String, Value>>,
    pub effects: Vec<Effect>,
    /// Each cell that has no result, and why.
    pub failures: Vec<String>,
    pub warnings: Vec<String>,
    /// Each cell's own, after its name.
    pub cell_warnings: Vec<String>,
    #[serde(skip)]
    ranking: Vec<Estimate>,
}

fn top(summary: &Summary) -> Option<&Rung> {
    summary.ladder.iter().find(|rung| rung.rung == summary.verdict.rung)
}

/// How far from even a cell could be. One that is mostly drawn comes after all that are not.
fn unfairness(summary: &Summary) -> f64 {
    let verdict = &summary.verdict;
    (verdict.ci_high - 0.5).max(0.5 - verdict.ci_low)
        + f64::from(top(summary).is_some_and(|rung| rung.share(rung.draws) > 0.5))
}

fn row(experiment: &Experiment, cell: &Cell, rest: Value) -> Map<String, Value> {
    let levels = experiment.factors.iter().cloned().zip(cell.levels.iter().map(|level| json!(level)));
    let rest = rest.as_object().cloned().unwrap_or_default();
    [("cell".to_owned(), json!(cell.id))].into_iter().chain(levels).chain(rest).collect()
}

fn result_columns(outcome: &Result<Summary, String>, rank: Option<usize>) -> Value {
    let summary = outcome.as_ref().ok();
    let (verdict, rung) = (summary.map(|summary| &summary.verdict), summary.and_then(top));
    let human = summary.and_then(|summary| summary.human_estimate.as_ref());
    json!({
        "status": if outcome.is_ok() { "done" } else { "failed" },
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
        "error": outcome.as_ref().err(),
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

fn ranked_row(label: String, summary: &Summary) -> Estimate {
    let (verdict, rung) = (&summary.verdict, top(summary).cloned().unwrap_or_default());
    let value = [verdict.defender_score, Some(verdict.ci_low), Some(verdict.ci_high)];
    let [draws, unfinished] = [rung.draws, rung.unfinished].map(|count| percent(rung.share(count)));
    let cells = vec![
        score_text(value),
        verdict.finding.words().to_owned(),
        rung.rung.clone(),
        rung.ratio_text(),
        draws,
        unfinished,
    ];
    Estimate { label, link: None, value, cells }
}

fn effect_row(effect: &Effect) -> Estimate {
    let [least, most] = [effect.least, effect.most].map(|change| 100.0 * change);
    Estimate {
        link: None,
        label: format!("{}: {} to {}", effect.factor, effect.baseline, effect.level),
        value: [effect.effect, effect.ci_low, effect.ci_high].map(Some),
        cells: vec![
            points_text([effect.effect, effect.ci_low, effect.ci_high]),
            effect.rung.clone(),
            effect.pairs.to_string(),
            format!("{least:+.1} to {most:+.1}"),
        ],
    }
}

fn warnings(done: &[(&Cell, &Summary)]) -> Vec<String> {
    let count = |test: fn(&Rung) -> bool| done.iter().filter(|(_, summary)| top(summary).is_some_and(test)).count();
    let warnings = [
        (
            count(|rung| rung.share(rung.unfinished) > 0.05),
            "left over 5% of their games unfinished; the ranking allows for that, but the effects count finished games alone",
        ),
        (
            count(|rung| rung.share(rung.draws) > 1.0 / 3.0),
            "drew over a third of their games, which pulls their scores toward a half",
        ),
        (count(|rung| rung.share(rung.distinct_games) < 0.9), "repeated many games; the intervals allow for that"),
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

pub(super) fn write<'a>(experiment: &'a Experiment, folder: &Folder) -> Result<Results> {
    let outcomes: Vec<_> = experiment.cells.iter().map(|cell| (cell, cell.outcome(folder.path()))).collect();
    let mut done: Vec<(&Cell, &Summary)> =
        outcomes.iter().filter_map(|(cell, outcome)| Some((*cell, outcome.as_ref().ok()?))).collect();
    let rungs =
        done.iter().flat_map(|(cell, summary)| summary.ladder.iter().map(|rung| row(experiment, cell, json!(rung))));
    let ladder = table(&row(experiment, &experiment.cells[0], json!(Rung::default())), &rungs.collect::<Vec<_>>())?;
    let observe = |&(cell, summary): &(&'a Cell, &Summary)| {
        Some(Observation::read(cell, cell.study.as_ref().ok()?, summary, &cell.folder(folder.path())))
    };
    let observations = done.iter().filter_map(observe).collect::<Result<Vec<_>>>()?;
    let (effects, doubts) = effects(&experiment.factors, &observations);
    let cell_warnings = |(cell, summary): &(&Cell, &Summary)| -> Vec<String> {
        summary.warnings.iter().map(|warning| format!("{}: {warning}", experiment.label(cell))).collect()
    };

    let of_rules = |cell: &Cell| -> Vec<String> {
        let warnings = cell.study.iter().flat_map(|study| study.rules.warnings());
        warnings.map(|warning| format!("{}: {warning}", experiment.label(cell))).collect()
    };
    let of_rules = experiment.cells.iter().flat_map(of_rules).take(RULE_WARNINGS_SHOWN).collect();

    done.sort_by(|a, b| unfairness(a.1).total_cmp(&unfairness(b.1)));
    let rank = |cell: &Cell| done.iter().position(|ranked| std::ptr::eq(ranked.0, cell)).map(|index| index + 1);
    let failure = |(cell, outcome): &(&Cell, Result<Summary, String>)| {
        Some(format!("{} failed: {}", experiment.label(cell), outcome.as_ref().err()?))
    };
    let results = Results {
        cells: outcomes
            .iter()
            .map(|(cell, outcome)| row(experiment, cell, result_columns(outcome, rank(cell))))
            .collect(),
        effects,
        failures: outcomes.iter().filter_map(failure).collect(),
        warnings: [of_rules, doubts, warnings(&done)].concat(),
        cell_warnings: done.iter().flat_map(cell_warnings).collect(),
        ranking: done.iter().map(|(cell, summary)| ranked_row(experiment.label(cell), summary)).collect(),
    };
    let safe = |effect: &Effect| Effect {
        rung: as_text(&effect.rung).into(),
        baseline: as_text(&effect.baseline).into(),
        level: as_text(&effect.level).into(),
        ..effect.clone()
    };
    folder.write("results.csv", table(&results.cells[0], &results.cells)?)?;
    folder.write("ladder.csv", ladder)?;
    folder.write("effects.csv", to_csv(results.effects.iter().map(safe))?)?;
    folder.write(Page::FILE, results.page(&experiment.name))?;
    Ok(results)
}

impl Results {
    fn page(&self, name: &str) -> String {
        let mut page = Page::new(&format!("The experiment {name}"));
        let note = "In each cell's strongest play. A cell ranks by the end of its 95% interval that is further from a half, so cells whose bars overlap are not told apart. Each has its own report, in the folder that results.csv names.";
        let columns = ["cell", "defenders' score", "finding", "players", "ratio", "draws", "unfinished"];
        page.estimates("The cells, fairest first", note, &columns, Axis::Score, &self.ranking);
        page.cautions(&[self.failures.clone(), self.warnings.clone()].concat());
        if !self.effects.is_empty() {
            let note = "The change in the defenders' score, in points, averaged over the pairs of cells that differ in nothing else. If the pairs range widely, the effect depends on the other rules.";
            let rows: Vec<Estimate> = self.effects.iter().map(effect_row).collect();
            page.estimates(
                "What each change does",
                note,
                &["change", "effect (95%)", "players", "pairs", "range of the pairs"],
                Axis::Change,
                &rows,
            );
        }
        page.folded("Each cell's own warnings", &self.cell_warnings);
        page.finish(&tafl_reports::Provenance::new("", Study::INTERVAL_WORDS))
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "The defenders' score (95%), fairest first")?;
        self.ranking
            .iter()
            .try_for_each(|row| writeln!(f, "  {:<23} {:<22} {}", row.cells[0], row.cells[1], row.label))?;
        if !self.effects.is_empty() {
            writeln!(f, "What each change does to it, in points (95%)")?;
        }
        self.effects
            .iter()
            .map(effect_row)
            .try_for_each(|row| writeln!(f, "  {:<23} {}, by {}", row.cells[0], row.label, row.cells[1]))
    }
}
