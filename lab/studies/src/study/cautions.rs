//! What a reader of a study should bear in mind.

use tafl_records::Openings;
use tafl_reports::{Rung, percent};

use super::Role;
use super::verdict::Evidence;

/// A source of doubt that moves a bound by less than this is not worth a sentence.
const NOTABLE: f64 = 0.02;
/// The weight of a doubt that the interval cannot allow for, and of one that undoes the verdict.
const UNMEASURED: f64 = 0.5;
const GRAVE: f64 = 1.0;

pub(super) struct Caution {
    /// Roughly how far it could move the verdict's score; 0 if it is about something else.
    pub weight: f64,
    pub text: String,
}

fn score(rung: &Rung) -> String {
    rung.defender_score.map_or("nothing".to_owned(), percent)
}

impl Evidence<'_> {
    /// The weightiest first.
    pub fn cautions(&self) -> Vec<Caution> {
        let all = [
            self.on_the_start(),
            self.on_the_version(),
            self.on_the_agents(),
            self.on_the_lines(),
            self.on_learning(),
            self.on_skill(),
            self.on_the_rungs(),
        ];
        let mut cautions: Vec<Caution> =
            all.into_iter().flatten().map(|(weight, text)| Caution { weight, text }).collect();
        cautions.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        if self.deciding_proof().is_some() {
            cautions.iter_mut().for_each(|caution| caution.weight = 0.0);
        }
        cautions
    }

    fn on_the_start(&self) -> Vec<(f64, String)> {
        let openings = &self.study.openings;
        let given = (*openings != Openings::none())
            .then(|| format!("The games began with {openings}, which is not the real start"));
        let of_rules = self.study.rules.warnings().into_iter().map(|warning| format!("In these rules, {warning}"));
        self.proof.iter().map(|proof| proof.sentence()).chain(of_rules).chain(given).map(|text| (GRAVE, text)).collect()
    }

    fn on_the_version(&self) -> Vec<(f64, String)> {
        let text = "Another version of tafl began this study, so its players may be a mixture of the two; for today's alone, choose a new --out";
        Vec::from_iter(self.is_of_another_version.then(|| (UNMEASURED, text.to_owned())))
    }

    fn on_the_agents(&self) -> Vec<(f64, String)> {
        let Some((strength, (other, weight))) = self.network_score().zip(self.second_opinion()) else {
            let text =
                "Only one kind of agent played, and it may be better at one side; the interval cannot allow for that";
            return vec![(UNMEASURED, text.to_owned())];
        };
        let (top, strength_text) = (self.top(), percent(strength));
        if strength < 0.5 {
            let text = format!(
                "The network scores only {strength_text} against the heuristic, so the verdict rests on the heuristic; give more --minutes"
            );
            return vec![(GRAVE, text)];
        }
        let gap = other.defender_score.zip(top.defender_score).map_or(0.0, |(a, b)| weight * (a - b).abs());
        let text = format!(
            "The heuristic gives the defenders {} and the network {}, so one may be better at one side; the network scores {strength_text} against it, and the interval is widened to match",
            score(other),
            score(top)
        );
        Vec::from_iter((gap > NOTABLE).then_some((gap, text)))
    }

    fn on_the_lines(&self) -> Vec<(f64, String)> {
        let [down, up] = self.doubts().lines;
        let text = "The strongest players keep to a few openings whose scores differ, and other players might choose others; the interval is widened to match";
        Vec::from_iter((down.max(up) > NOTABLE).then(|| (down.max(up), text.to_owned())))
    }

    fn on_learning(&self) -> Vec<(f64, String)> {
        let mut cautions = Vec::new();
        let scores = || self.top_networks().iter().filter_map(|rung| rung.defender_score);
        let gap = (scores().fold(0.0, f64::max) - scores().fold(1.0, f64::min)) / 2.0;
        if gap > NOTABLE {
            let scores = self.networks.iter().map(score).collect::<Vec<_>>().join(" and ");
            cautions.push((
                gap,
                format!("Networks from different seeds give the defenders {scores}; the interval is widened to match"),
            ));
        }
        if self.networks.is_empty() && self.is_neural() {
            cautions.push((
                NOTABLE,
                "Only one network played; --networks 2 shows how much the verdict depends on it".to_owned(),
            ));
        } else if self.is_neural() && !self.study.asks_for_no_start() {
            cautions.push((
                0.0,
                "The networks all began as one, and may share its blind spots; --from-nothing makes them independent"
                    .to_owned(),
            ));
        }
        if self.was_still_learning() {
            cautions.push((UNMEASURED, "The networks were still getting stronger when learning stopped, so longer learning may move the score past this interval".to_owned()));
        }
        if self.is_neural() && self.study.networks_to_learn() > 0 && self.history.drift().is_none() {
            let text = "Learning was too short to show whether the score was still moving; give more --minutes";
            cautions.push((UNMEASURED, text.to_owned()));
        }
        if let Some(drift) = self.history.drift().filter(|drift| drift.abs() > NOTABLE) {
            cautions.push((drift.abs(), format!("The defenders' score moved by {:+.0} points as the networks learned; the interval is widened by as much, both ways", 100.0 * drift)));
        }
        cautions
    }

    fn on_skill(&self) -> Vec<(f64, String)> {
        let (top, verdict) = (self.top(), self.verdict());
        let shift = self.shift_with_skill().map(|fallible| {
            (
                NOTABLE,
                format!(
                    "Balance shifts with skill: the defenders score {} in fallible play and {} in deep play",
                    score(fallible),
                    score(top)
                ),
            )
        });
        let deepest = self.depth().and_then(|mut depth| depth.rungs.pop());
        let is_outside = |rung: &Rung| {
            rung.ci_low.zip(rung.ci_high).is_some_and(|(low, high)| low > verdict.ci_high || high < verdict.ci_low)
        };
        let outlier = deepest.filter(|deepest| is_outside(&deepest.rung)).map(|deepest| {
            (
                UNMEASURED,
                format!(
                    "At {0} nodes the defenders score {1}, outside the verdict's interval; study it with --nodes {0}",
                    deepest.nodes,
                    score(&deepest.rung)
                ),
            )
        });
        shift.into_iter().chain(outlier).collect()
    }

    fn on_the_rungs(&self) -> Vec<(f64, String)> {
        let is_loose = |rung: &Rung| {
            let width = rung.ci_high.unwrap_or(1.0) - rung.ci_low.unwrap_or(0.0);
            self.study.effort.precision.is_some_and(|precision| width > 2.0 * precision)
        };
        let top_weight = self.doubts().unfinished.iter().sum::<f64>().max(2.0 * NOTABLE);
        let mut cautions = Vec::new();
        for (role, rung) in self.rungs.iter().filter(|(role, _)| !matches!(role, Role::Cross { .. })) {
            let weight = if rung.rung == self.top().rung { top_weight } else { 0.0 };
            cautions.extend(rung.cautions().into_iter().map(|text| (weight, text)));
            if !role.is_check() && is_loose(rung) {
                cautions.push((
                    weight,
                    format!("{}: too many games were repeated or unfinished to reach the precision", rung.rung),
                ));
            }
        }
        cautions
    }
}
