//! What a reader of a study should bear in mind.

use tafl_agents::{Proof, Solver};
use tafl_engine::{Game, Move, Rules};
use tafl_records::Openings;
use tafl_reports::{Rung, percent};

use super::Role;
use super::verdict::Evidence;

/// A source of doubt that moves a bound by less than this is not worth a sentence.
const NOTABLE: f64 = 0.02;

/// A set-up can be lost before it starts, as when the attackers already stand in a ring.
fn proved_start(rules: &Rules) -> Option<String> {
    let mut solver = Solver::new(9);
    (solver.nodes, solver.megabytes) = (500_000, 1);
    let Proof { winner, line, .. } = solver.solve(&Game::new(rules)).proof?;
    let line: Vec<String> = line.iter().map(Move::to_string).collect();
    Some(format!("The start is a proved win for the {winner}: {}", line.join(" ")))
}

impl Evidence<'_> {
    pub fn cautions(&self) -> Vec<String> {
        let (study, top, mut cautions) = (self.study, self.top(), Vec::from_iter(proved_start(&self.study.rules)));
        let score = |rung: &Rung| rung.defender_score.map_or("nothing".to_owned(), percent);
        match self.network_score().zip(self.second_opinion()) {
            Some((strength, _)) if strength < 0.5 => cautions.push(format!(
                "The network scores only {} against the heuristic, so the verdict rests on the heuristic; give more --minutes",
                percent(strength)
            )),
            Some((strength, (other, weight))) if other.defender_score.zip(top.defender_score).is_some_and(|(a, b)| weight * (a - b).abs() > NOTABLE) => {
                cautions.push(format!(
                    "The heuristic gives the defenders {} and the network {}, so one may be better at one side; the network scores {} against it, and the interval is widened to match",
                    score(other), score(top), percent(strength)
                ));
            }
            Some(_) => {}
            None => cautions.push("Only one kind of agent played, and it may be better at one side; the interval cannot allow for that".to_owned()),
        }
        let scores = || self.top_networks().iter().filter_map(|rung| rung.defender_score);
        if scores().fold(0.0, f64::max) - scores().fold(1.0, f64::min) > 2.0 * NOTABLE {
            let scores = self.networks.iter().map(score).collect::<Vec<_>>().join(" and ");
            cautions.push(format!(
                "Networks from different seeds give the defenders {scores}; the interval is widened to match"
            ));
        }
        if self.networks.is_empty() && self.is_neural() {
            cautions.push("Only one network played; --networks 2 shows how much the verdict depends on it".to_owned());
        } else if self.is_neural() && !study.starts_from_nothing() {
            cautions.push("The networks all began as the built-in one, so their agreement says little; --from-nothing makes them independent".to_owned());
        }
        if self.was_still_learning() {
            cautions.push("The networks were still getting stronger when learning stopped. The attackers are the slower side to learn, so longer learning may move the score past this interval".to_owned());
        }
        if let Some(drift) = self.history.drift().filter(|drift| drift.abs() > NOTABLE) {
            cautions.push(format!("The defenders' score moved by {:+.0} points as the networks learned; the interval is widened as if it would again", 100.0 * drift));
        }
        if let Some(fallible) = self.shift_with_skill() {
            cautions.push(format!(
                "Balance shifts with skill: the defenders score {} in fallible play and {} in deep play",
                score(fallible),
                score(top)
            ));
        }
        if study.openings != Openings::none() {
            cautions.push(format!("The games began with {}, which is not the real start", study.openings));
        }
        let is_loose = |rung: &Rung| {
            study
                .effort
                .precision
                .is_some_and(|precision| rung.ci_high.unwrap_or(1.0) - rung.ci_low.unwrap_or(0.0) > 2.0 * precision)
        };
        for (_, rung) in self.rungs.iter().filter(|(role, _)| !matches!(role, Role::Cross { .. })) {
            cautions.extend(rung.cautions());
            cautions.extend(
                is_loose(rung).then(|| {
                    format!("{}: too many games were repeated or unfinished to reach the precision", rung.rung)
                }),
            );
        }
        cautions
    }
}
