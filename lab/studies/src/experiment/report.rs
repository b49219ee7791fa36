//! An experiment's report, as a page and as text.

use tafl_analysis::Elo;
use tafl_reports::{Axis, Estimate, Finding, Page, Provenance, elo_text, percent, score_text};

use super::effects::Effect;
use super::grid::Design;
use super::results::{Results, top};
use super::standing::Standing;
use super::strength::Rating;
use super::{CELLS, Experiment};
use crate::difference::{Difference, points_text};
use crate::{Study, Summary};

const LEVELS_SHOWN: usize = 12;

/// The finished cells by index, fairest first.
type Ranking<'a> = [(usize, &'a Summary)];

fn ranked_row(standing: &Standing, &(index, summary): &(usize, &Summary)) -> Estimate {
    let verdict = &summary.verdict;
    let rung = top(summary).cloned().unwrap_or_default();
    let [draws, unfinished] = [rung.draws, rung.unfinished].map(|count| percent(rung.share(count)));
    let finding = verdict.finding.words().to_owned();
    Estimate {
        label: standing.labels[index].clone(),
        link: Some(format!("{CELLS}/{}/{}", standing.experiment.cells[index].id, Page::FILE)),
        value: verdict.score(),
        cells: vec![score_text(verdict.score()), finding, rung.rung.clone(), draws, unfinished],
    }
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

fn gain(rating: &Rating) -> Option<[f64; 3]> {
    Some([rating.gain?, rating.gain_ci_low?, rating.gain_ci_high?])
}

fn rating_row(rating: &Rating) -> Estimate {
    let elo = [rating.elo, rating.ci_low, rating.ci_high];
    Estimate {
        label: rating.label.clone(),
        link: None,
        value: elo.map(|elo| (elo.abs() < Elo::UNBOUNDED).then_some(elo)),
        cells: vec![elo_text(elo), gain(rating).map_or("-".to_owned(), elo_text), rating.networks.to_string()],
    }
}

/// The largest clear gain or loss over the first recipe.
fn strength_headline(ratings: &[Rating]) -> Option<String> {
    let gains = || ratings.iter().filter_map(|rating| Some((rating, gain(rating)?)));
    gains().next()?;
    let clear =
        gains().filter(|(_, [_, low, high])| *low > 0.0 || *high < 0.0).max_by(|a, b| a.1[0].total_cmp(&b.1[0]));
    Some(clear.map_or("No difference in strength is shown".to_owned(), |(rating, [gain, ..])| {
        let first = ratings.iter().find(|first| first.variant == rating.variant).unwrap_or(rating);
        format!("{} is {} than {}", rating.label, if gain > 0.0 { "stronger" } else { "weaker" }, first.label)
    }))
}

pub(super) fn headline(results: &Results, standing: &Standing, ranking: &Ranking) -> String {
    let fair = ranking.iter().filter(|(_, summary)| summary.verdict.finding == Finding::Fair).count();
    let by_balance = || match fair {
        _ if ranking.is_empty() => "No cell has a result".to_owned(),
        0 => "No cell is shown to be fair".to_owned(),
        1 => format!("One cell of {} is fair", ranking.len()),
        _ => format!("{fair} cells of {} are fair", ranking.len()),
    };
    match results.finished {
        true => strength_headline(&results.ratings).unwrap_or_else(by_balance),
        false => format!("Under way: {} of {} cells are done", ranking.len(), standing.outcomes.len()),
    }
}

fn findings(results: &Results, standing: &Standing, ranking: &Ranking) -> Vec<String> {
    let fairest = ranking.first().map(|&(index, summary)| {
        format!(
            "The fairest cell is {}, where the defenders score {}.",
            standing.labels[index],
            score_text(summary.verdict.score())
        )
    });
    let clear = results.effects.iter().filter(|effect| effect.ci_low > 0.0 || effect.ci_high < 0.0);
    let largest = clear.max_by(|a, b| a.effect.abs().total_cmp(&b.effect.abs())).map(effect_row);
    let effect = largest.map(|row| {
        format!("The largest clear effect on that score, in points, is {} for {}.", row.cells[0], row.label)
    });
    let no_effect = || (!results.effects.is_empty()).then(|| "No change has a clear effect on that score.".to_owned());
    let gains = results.ratings.iter().filter_map(|rating| Some((rating, gain(rating)?)));
    let strength = gains.max_by(|a, b| a.1[0].total_cmp(&b.1[0])).map(|(rating, gain)| {
        format!(
            "Against the first group of networks, the best of the others is {}, by {} Elo.",
            rating.label,
            elo_text(gain)
        )
    });
    strength.into_iter().chain(fairest).chain(effect.or_else(no_effect)).collect()
}

impl Experiment {
    fn studies(&self) -> impl Iterator<Item = &Study> {
        self.cells.iter().filter_map(|cell| cell.study.as_ref().ok())
    }

    /// Each factor with its levels.
    fn factor_words(&self) -> Vec<String> {
        let words = |(factor, name): (usize, &String)| {
            let mut seen = std::collections::HashSet::new();
            let levels: Vec<&str> = self
                .cells
                .iter()
                .map(|cell| cell.levels[factor].as_str())
                .filter(|level| seen.insert(*level))
                .collect();
            let more = levels.len().checked_sub(LEVELS_SHOWN + 1).map(|more| format!(" and {} more", more + 1));
            format!("{name}: {}{}", levels[..levels.len().min(LEVELS_SHOWN)].join(", "), more.unwrap_or_default())
        };
        self.factors.iter().enumerate().map(words).collect()
    }

    fn design_words(&self) -> String {
        let design = match self.design {
            Design::Full => "one for every mixture of the factors' values",
            Design::OneAtATime => "a baseline, and each change to it alone",
        };
        format!("The grid has {} cells: {design}.", self.cells.len())
    }

    fn effort_words(&self) -> Vec<String> {
        let learning = self.studies().find(|study| study.networks_to_learn() > 0).map(|study| {
            let networks = if study.networks_to_learn() > 1 {
                format!("each of {} networks", study.networks_to_learn())
            } else {
                "one".to_owned()
            };
            let start =
                if study.from_nothing || study.recipe.is_some() { "nothing" } else { "the nearest built-in network" };
            format!(
                "Where the agent needs a network, {networks} learned by self-play from {start}, for {}.",
                study.learning_words()
            )
        });
        let games = self.studies().next().map(|study| match (study.effort.games, study.effort.precision) {
            (None, Some(precision)) => format!(
                "Each level of skill played until its interval reached at most {} to either side.",
                percent(precision)
            ),
            (games, _) => format!("Each level of skill played {} games.", games.unwrap_or(0)),
        });
        let mut seen = std::collections::HashSet::new();
        let plays = self.studies().map(Study::play_words).filter(|words| seen.insert(words.clone())).take(LEVELS_SHOWN);
        learning.into_iter().chain(plays).chain(games).collect()
    }
}

pub(super) fn method(standing: &Standing) -> String {
    let experiment = standing.experiment;
    format!(
        "{} The factors were {}. Each cell was a study. {} {} {} An effect is the mean difference over the pairs of cells that differ in one factor alone, between like players. {} It is widened to the spread between seeds, where that is larger.{}",
        experiment.design_words(),
        experiment.factor_words().join("; "),
        experiment.effort_words().join(" "),
        Provenance::SCORE,
        Study::INTERVAL_WORDS,
        Difference::INTERVAL_WORDS,
        experiment.strength.as_ref().map_or(String::new(), |strength| format!(" {}", strength.method()))
    )
}

pub(super) fn page(results: &Results, standing: &Standing, ranking: &Ranking) -> String {
    let experiment = standing.experiment;
    let mut page = Page::new(&format!("The experiment {}", experiment.name));
    let fairest = ranking.first().and_then(|&(index, _)| experiment.cells[index].study.as_ref().ok());
    match fairest.or(experiment.studies().next()) {
        Some(study) => page.verdict(&study.rules, &results.headline, &findings(results, standing, ranking)),
        None => page.paragraphs(&results.headline, &[]),
    }
    page.cautions(&[results.failures.clone(), results.warnings.clone()].concat());
    let studied =
        [vec![experiment.design_words()], experiment.factor_words(), vec![experiment.effort_words().join(" ")]];
    page.paragraphs("What was studied", &studied.concat());
    for league in results.ratings.chunk_by(|a, b| a.variant == b.variant) {
        let note = "The mean Elo of the networks that differ only in their seed, from the mean of all. To tell two rows apart, read the gain.";
        let columns = ["networks of", "Elo (95%)", "gain over the first row", "networks"];
        let title = format!("Strength at {}", league[0].variant);
        page.estimates(&title, note, &columns, Axis::Elo, &league.iter().map(rating_row).collect::<Vec<_>>());
    }
    if !ranking.is_empty() {
        let note = "In each cell's strongest play. A cell ranks by the end of its 95% interval that is further from a half, so cells whose bars overlap are not told apart. Each name is a link to the cell's own report.";
        let columns = ["cell", "defenders' score", "finding", "players", "draws", "unfinished"];
        let rows: Vec<Estimate> = ranking.iter().map(|cell| ranked_row(standing, cell)).collect();
        page.estimates("The cells, fairest first", note, &columns, Axis::Score, &rows);
    }
    if !results.effects.is_empty() {
        let note = "The change in the defenders' score, in points, averaged over the pairs of cells that differ in nothing else. If the pairs range widely, the effect depends on the other rules.";
        let columns = ["change", "effect (95%)", "players", "pairs", "range of the pairs"];
        page.estimates(
            "What each change does",
            note,
            &columns,
            Axis::Change,
            &results.effects.iter().map(effect_row).collect::<Vec<_>>(),
        );
    }
    page.folded("Each cell's own warnings", &results.cell_warnings);
    page.finish(&results.provenance)
}

pub(super) fn text(results: &Results, standing: &Standing, ranking: &Ranking) -> String {
    let section = |title: &str, lines: Vec<String>| {
        if lines.is_empty() { String::new() } else { format!("{title}\n{}", lines.concat()) }
    };
    let cells = ranking
        .iter()
        .map(|cell| ranked_row(standing, cell))
        .map(|row| format!("  {:<23} {:<22} {}\n", row.cells[0], row.cells[1], row.label));
    let effects = results
        .effects
        .iter()
        .map(effect_row)
        .map(|row| format!("  {:<23} {}, by {}\n", row.cells[0], row.label, row.cells[1]));
    let ratings = results
        .ratings
        .iter()
        .map(rating_row)
        .map(|row| format!("  {:<23} {:<22} {}\n", row.cells[0], row.cells[1], row.label));
    let sections = [
        format!("{}.\n", results.headline),
        section("The defenders' score (95%), fairest first", cells.collect()),
        section("What each change does to it, in points (95%)", effects.collect()),
        section("The networks' Elo (95%), and its gain over the first", ratings.collect()),
    ];
    sections.concat()
}
