//! A study's report, as a page and as text.

use std::fmt;

use tafl_records::Result;
use tafl_reports::{Page, Panel, Pool, Rung};

use super::history::{Generation, History};
use super::verdict::Evidence;
use super::{Role, Study, Summary};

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
        panels[0].lines.push(line(|row| Some((row.heuristic_as_attackers + row.heuristic_as_defenders) / 2.0)));
        panels[1].lines.push(line(|row| row.defender_score));
    }
    panels.into()
}

impl Summary {
    fn paragraphs(&self) -> Vec<String> {
        let human = self.human_estimate.as_ref().map(|estimate| estimate.text.clone());
        let next = self.verdict.next.as_ref().map(|next| format!("Next: {next}"));
        [Some(self.verdict.text.clone()), human, next].into_iter().flatten().collect()
    }
}

pub(super) fn page(study: &Study, summary: &Summary, evidence: &Evidence, pool: &Pool) -> Result<String> {
    let rungs = |are_crosses: bool| -> Vec<Rung> {
        let wanted = evidence.rungs.iter().filter(|(role, _)| matches!(role, Role::Cross { .. }) == are_crosses);
        wanted.map(|(_, rung)| rung.clone()).collect()
    };
    let (ladder, checks) = (rungs(false), [evidence.networks.clone(), rungs(true)].concat());
    let mut page = Page::new(&format!("Is {} fair?", summary.variant));
    page.verdict(&study.rules, &summary.verdict.headline, &summary.paragraphs());
    let note = "Each agent plays itself. The bars are 95% intervals for chance alone, and the green band is what counts as fair. The ratio is the stronger side's points over the weaker's, positive for the defenders.";
    page.ladder("The ladder", note, &ladder);
    page.cautions(&summary.warnings);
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
    Ok(page.finish())
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{}\n{}.", self.variant, Rung::table(&self.ladder), self.verdict.headline)?;
        self.paragraphs().iter().try_for_each(|paragraph| writeln!(f, "{paragraph}"))
    }
}
