//! A study's report, as a page and as text.

use std::fmt;

use tafl_records::Result;
use tafl_reports::{Page, Panel, Pool, Rung};

use super::verdict::Evidence;
use super::{Role, Study, Summary};
use crate::history::{Generation, History};
use crate::learning::start_words;

fn learning_curves(history: &History) -> Vec<Panel> {
    let titles = ["Score against the heuristic", "Defenders' score in training games"];
    let mut panels = titles.map(|title| Panel { title: title.to_owned(), is_share: true, lines: Vec::new() });
    for (network, rows) in history.0.iter().enumerate() {
        let line = |value: fn(&Generation) -> Option<f64>| {
            (
                format!("network {}", network + 1),
                rows.iter().filter_map(|row| Some((row.seconds / 60.0, value(row)?))).collect(),
            )
        };
        panels[0].lines.push(line(|row| Some((row.heuristic_as_attackers? + row.heuristic_as_defenders?) / 2.0)));
        panels[1].lines.push(line(|row| row.defender_score));
    }
    panels.into()
}

impl Summary {
    /// The two answers first.
    fn paragraphs(&self) -> Vec<String> {
        let answers = [&self.answers.people, &self.answers.strongest_play].map(|answer| Some(answer.clone()));
        let depth = self.depth.as_ref().map(|depth| depth.text.clone());
        let next = self.verdict.next.as_ref().map(|next| format!("Next: {next}"));
        answers.into_iter().chain([depth, next]).flatten().collect()
    }

    /// What the answers rest on.
    fn grounds(&self) -> Vec<String> {
        let top =
            self.ladder.iter().find(|rung| rung.rung == self.verdict.rung).filter(|_| self.verdict.proof.is_none());
        let play = top.map(|top| format!("The verdict rests on {} games of {}.", top.games, top.rung));
        let play =
            play.or(self.verdict.proof.as_ref().map(|_| "The verdict rests on a proof, and on no games.".to_owned()));
        let is_neural = self.ladder.iter().any(|rung| rung.rung.contains("neural") && !rung.rung.contains("net="));
        let start = is_neural.then(|| match (self.effort.networks, &self.started_from) {
            (0, _) => "No network was learned.".to_owned(),
            (_, start) => format!("The networks learned {}.", start_words(start.as_deref())),
        });
        [play, start].into_iter().flatten().collect()
    }

    /// Those that do not bear on the verdict, or bear less.
    pub fn other_warnings(&self) -> &[String] {
        &self.warnings[self.key_warnings.len()..]
    }
}

pub(super) fn page(study: &Study, summary: &Summary, evidence: &Evidence, pool: &Pool) -> Result<String> {
    let rungs = |is_wanted: fn(Role) -> bool| -> Vec<Rung> {
        evidence.rungs.iter().filter(|(role, _)| is_wanted(*role)).map(|(_, rung)| rung.clone()).collect()
    };
    let ladder = rungs(|role| !role.is_check());
    let checks = [evidence.networks.clone(), rungs(|role| matches!(role, Role::Cross { .. }))].concat();
    let mut page = Page::new(&format!("Is {} fair?", summary.variant));
    page.verdict(&study.rules, &summary.verdict.headline, &summary.paragraphs());
    page.cautions(&summary.key_warnings);
    let note = "Each agent plays itself. The bars are 95% intervals for chance alone, and the green band is what counts as fair. The ratio is the stronger side's points over the weaker's, positive for the defenders.";
    page.ladder("The ladder", note, &ladder);
    if let Some(depth) = &summary.depth {
        let note = "The deep rung's players, with less search and with more. A thousand nodes take under half a millisecond, so even the deepest is far from perfect play.";
        page.ladder(
            "As the search deepens",
            note,
            &depth.rungs.iter().map(|step| step.rung.clone()).collect::<Vec<_>>(),
        );
    }
    let estimate = summary.human_estimate.as_ref().map(|estimate| estimate.text.clone());
    page.paragraphs("What the answers rest on", &[summary.grounds(), Vec::from_iter(estimate)].concat());
    page.folded("More to bear in mind", summary.other_warnings());
    if !checks.is_empty() {
        page.ladder(
            "Checks on the agents",
            "All in deep play. The verdict's interval is widened by what these show.",
            &checks,
        );
    }
    page.lengths(pool, &ladder);
    page.openings(pool, &study.rules, evidence.top());
    if study.networks_to_learn() > 0 {
        let note = "The matches are short, so read the trend. Training games hold random moves, and are no measure of balance.";
        page.chart("The learning curve", note, "minutes", &learning_curves(&evidence.history))?;
    }
    page.rules(&study.rules);
    Ok(page.finish(&summary.provenance))
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}: {}.", self.variant, self.verdict.headline)?;
        self.paragraphs().iter().try_for_each(|paragraph| writeln!(f, "{paragraph}"))?;
        writeln!(f, "\n{}\n{}", Rung::table(&self.ladder), self.grounds().join(" "))
    }
}
