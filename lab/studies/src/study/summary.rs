//! A study's answers, gathered.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use tafl_records::Openings;
use tafl_reports::{Finding, Provenance, Rung, score_text};

use super::depth::{Depth, DepthRung};
use super::verdict::{Doubts, Evidence, Verdict};
use super::{Effort, Role};
use crate::human::{self, HumanEstimate, HumanRecord};
use crate::mean;

const KEY_WARNINGS: usize = 3;
/// The estimate for people misses both of the presets whose machines score outside this.
const TELLING: RangeInclusive<f64> = 0.1..=0.9;

/// What a study found, as `summary.json` holds it. One of format 1 lacks the keys that have a default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    pub variant: String,
    #[serde(default)]
    pub answers: Answers,
    pub verdict: Verdict,
    pub human_estimate: Option<HumanEstimate>,
    #[serde(default)]
    pub human_record: Option<HumanRecord>,
    #[serde(default)]
    pub depth: Option<Depth>,
    #[serde(default)]
    pub started_from: Option<String>,
    pub ladder: Vec<Rung>,
    /// The first few of `warnings`, as far as they bear on the verdict.
    #[serde(default)]
    pub key_warnings: Vec<String>,
    pub warnings: Vec<String>,
    pub effort: Effort,
    #[serde(flatten)]
    pub provenance: Provenance,
}

/// A plain sentence each.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Answers {
    pub people: String,
    pub strongest_play: String,
}

/// What a reader would miss in the estimate for people, which comes from a rung that scored `machines`.
fn rider(finding: Finding, machines: f64, people: f64) -> &'static str {
    match (finding, people > 0.5) {
        _ if !TELLING.contains(&machines) => "; trust that little, since the machines are so far from even",
        (Finding::FavoursAttackers, true) | (Finding::FavoursDefenders, false) => {
            ", though strong play leans the other way"
        }
        _ => "",
    }
}

impl Evidence<'_> {
    pub fn summary(&self, started_from: Option<String>, run_warnings: Vec<String>, command: &str) -> Summary {
        let (verdict, estimate) = (self.verdict(), self.human_estimate());
        let human_record = HumanRecord::of(&self.study.rules);
        let people = match (&human_record, &estimate) {
            (Some(record), _) => record.sentence(),
            (None, Ok(estimate)) => self.for_people(estimate, verdict.finding),
            (None, Err(cause)) => format!("Between people there is no estimate, since {cause}."),
        };
        let cautions = self.cautions();
        let key = cautions.iter().take(KEY_WARNINGS).filter(|caution| caution.weight > 0.0);
        let rungs = self.rungs.iter().filter(|(role, _)| !matches!(role, Role::Depth { .. }));
        Summary {
            provenance: Provenance::new(command, &self.method(started_from.as_deref())),
            variant: self.study.rules.name().to_owned(),
            answers: Answers { people, strongest_play: verdict.text.clone() },
            verdict,
            human_estimate: estimate.ok(),
            human_record,
            depth: self.depth().filter(|_| self.deciding_proof().is_none()),
            started_from,
            ladder: rungs.map(|(_, rung)| rung.clone()).collect(),
            key_warnings: key.map(|caution| caution.text.clone()).collect(),
            warnings: cautions.into_iter().map(|caution| caution.text).chain(run_warnings).collect(),
            effort: self.study.effort,
        }
    }

    fn for_people(&self, estimate: &HumanEstimate, finding: Finding) -> String {
        let source = self.rungs.iter().find(|(_, rung)| rung.rung == estimate.rung);
        let machines = source.and_then(|(_, rung)| rung.defender_score).unwrap_or(0.5);
        let rider = rider(finding, machines, estimate.defender_score);
        let score = score_text([estimate.defender_score, estimate.ci_low, estimate.ci_high].map(Some));
        format!("Between people, expect the defenders to score {score}{rider}.")
    }

    fn own_deep_rung(&self) -> Option<&Rung> {
        self.rung(Role::Deep { is_neural: self.study.agent == "neural" })
    }

    pub fn depth(&self) -> Option<Depth> {
        let probes = self.rungs.iter().filter_map(|(role, rung)| match *role {
            Role::Depth { nodes } => Some((nodes, rung)),
            _ => None,
        });
        let steps = probes.chain([(self.study.effort.nodes, self.own_deep_rung()?)]);
        let mut rungs: Vec<DepthRung> = steps.map(|(nodes, rung)| DepthRung { nodes, rung: rung.clone() }).collect();
        rungs.sort_by_key(|step| step.nodes);
        Depth::of(rungs, |rung| self.lines.interval_over_lines(rung))
    }

    /// Or why there is none.
    fn human_estimate(&self) -> Result<HumanEstimate, String> {
        self.own_deep_rung().ok_or("only one agent played")?;
        if self.study.openings != Openings::none() {
            return Err("the games did not begin at the real start".to_owned());
        }
        let rungs: Vec<&Rung> = self.rungs.iter().map(|(_, rung)| rung).collect();
        let Doubts { agents, learning, .. } = self.doubts();
        let doubt = (agents.iter().sum::<f64>() + mean(learning)) / 2.0;
        let mut estimate = human::estimate(Some(&self.study.rules), self.top(), doubt, &rungs, self.proof.as_ref())?;
        if self.study.effort.nodes != Effort::default().nodes && estimate.rung == self.top().rung {
            estimate.text += &format!(" It was calibrated with --nodes {}.", Effort::default().nodes);
        }
        if self.study.asks_for_no_start() && self.is_neural() {
            estimate.text += " It was calibrated with networks that started from a relative, and those learned from nothing are weaker.";
        }
        Ok(estimate)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_for_people_says_when_it_is_weak_or_crosses_the_verdict() {
        assert!(rider(Finding::FavoursAttackers, 0.65, 0.58).contains("the other way"));
        assert!(rider(Finding::FavoursDefenders, 0.3, 0.46).contains("the other way"));
        assert!(rider(Finding::FavoursDefenders, 0.98, 0.77).contains("trust that little"));
        assert_eq!([rider(Finding::FavoursDefenders, 0.7, 0.6), rider(Finding::Fair, 0.6, 0.56)], ["", ""]);
    }
}
