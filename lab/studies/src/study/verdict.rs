//! From a study's games to a verdict, by the method in `docs/reference/statistics.md`.

use serde::{Deserialize, Serialize};
use tafl_analysis::Interval;
use tafl_records::Openings;
use tafl_reports::{Finding, Pool, Rung, federation_ratio, percent, rounded, score_text};

use super::ladder::Level;
use super::{Role, Study};
use crate::history::History;
use crate::proof::ProvedStart;
use tafl_engine::Side;

/// A network whose late generations beat the earlier ones by this score has much left to learn.
const STILL_LEARNING: f64 = 0.65;
/// One side wins all of fewer even games than this over one time in twenty, which Wilson's interval overlooks.
const FEWEST_GAMES: f64 = 6.0;

/// Whether a variant is fair under the strongest play of a study.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict {
    pub finding: Finding,
    pub headline: String,
    pub text: String,
    /// What to run next.
    pub next: Option<String>,
    /// The rung that it rests on.
    pub rung: String,
    pub defender_score: Option<f64>,
    /// Widened for every doubt below.
    pub ci_low: f64,
    pub ci_high: f64,
    pub federation_ratio: Option<f64>,
    pub doubts: Doubts,
    /// If there is one, it is the verdict.
    #[serde(default)]
    pub proof: Option<ProvedStart>,
}

impl Verdict {
    /// The defenders' score and the bounds of its interval.
    pub fn score(&self) -> [Option<f64>; 3] {
        [self.defender_score, Some(self.ci_low), Some(self.ci_high)]
    }

    /// What the luck of the openings adds to each end of a rung's interval. It is kept only for the verdict's own.
    pub(crate) fn lines_at(&self, rung: &str) -> [f64; 2] {
        if rung == self.rung { self.doubts.lines } else { [0.0; 2] }
    }
}

/// By how much each source of doubt lowers the lower bound, and raises the upper.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Doubts {
    pub chance: [f64; 2],
    /// The openings that the strongest players keep to, where others would choose differently.
    #[serde(default)]
    pub lines: [f64; 2],
    /// Other networks, and the other kind of agent.
    pub agents: [f64; 2],
    pub unfinished: [f64; 2],
    /// The way that the score was still moving as the networks learned.
    pub learning: [f64; 2],
}

pub(super) struct Evidence<'a> {
    pub study: &'a Study,
    pub rungs: Vec<(Role, Rung)>,
    /// The deepest neural rung, a network at a time.
    pub networks: Vec<Rung>,
    /// The games of the rungs that keep to lines, with their openings in full.
    pub lines: &'a Pool,
    pub history: History,
    pub proof: Option<ProvedStart>,
    pub is_of_another_version: bool,
}

fn width(doubt: [f64; 2]) -> f64 {
    doubt[0] + doubt[1]
}

impl<'a> Evidence<'a> {
    pub fn new(study: &'a Study, levels: &[Level], pool: &Pool, lines: &'a Pool, history: History) -> Evidence<'a> {
        let (variant, mut networks) = (study.rules.name(), Vec::new());
        let mut rung = |level: &Level| {
            let names: Vec<[&str; 2]> =
                level.pairings.iter().map(|seats| seats.each_ref().map(|seat| seat.name.as_str())).collect();
            if names.len() > 1 && level.role.is_deep() {
                networks.extend(
                    (1..)
                        .zip(&names)
                        .map(|(number, names)| pool.rung(&format!("network {number}"), variant, &[*names])),
                );
            }
            (level.role, pool.rung(&level.name, variant, &names))
        };
        Evidence {
            study,
            rungs: levels.iter().map(&mut rung).collect(),
            networks,
            lines,
            history,
            proof: ProvedStart::of(&study.rules),
            is_of_another_version: false,
        }
    }

    pub fn rung(&self, role: Role) -> Option<&Rung> {
        self.rungs.iter().find(|rung| rung.0 == role).map(|rung| &rung.1)
    }

    /// The network's score against the heuristic, with an unfinished game as a half.
    pub fn network_score(&self) -> Option<f64> {
        let defenders = |network_attacks| {
            let rung = self.rung(Role::Cross { network_attacks })?;
            Some((rung.score_if_attackers_win_unfinished + rung.score_if_defenders_win_unfinished) / 2.0)
        };
        Some((1.0 - defenders(true)? + defenders(false)?) / 2.0)
    }

    pub fn is_neural(&self) -> bool {
        self.network_score().is_some_and(|score| score >= 0.5)
    }

    /// The strongest play.
    pub fn top(&self) -> &Rung {
        self.rung(Role::Deep { is_neural: self.is_neural() }).unwrap_or(&self.rungs[0].1)
    }

    /// The networks, if the verdict rests on them.
    pub fn top_networks(&self) -> &[Rung] {
        if self.is_neural() || self.rung(Role::Only).is_some() { &self.networks } else { &[] }
    }

    /// The other kind of agent's deep rung, and its weight: 1 if it is as strong, 0 if it never scores.
    pub fn second_opinion(&self) -> Option<(&Rung, f64)> {
        let score = self.network_score()?;
        Some((self.rung(Role::Deep { is_neural: !self.is_neural() })?, 2.0 * score.min(1.0 - score)))
    }

    pub fn doubts(&self) -> Doubts {
        let top = self.top();
        let [Some(score), Some(low), Some(high)] = top.score() else {
            return Doubts { unfinished: [0.5; 2], ..Doubts::default() };
        };
        let [low, high] = if top.effective_games < FEWEST_GAMES { [low.min(0.5), high.max(0.5)] } else { [low, high] };
        let networks = self.top_networks().iter();
        let other = self.second_opinion().and_then(|(rung, weight)| Some(weight * (rung.defender_score? - score)));
        let gaps: Vec<f64> = networks.filter_map(|rung| Some(rung.defender_score? - score)).chain(other).collect();
        let drift = self.history.drift().unwrap_or(0.0);
        let wider = self.lines.interval_over_lines(top);
        Doubts {
            lines: wider
                .map_or([0.0; 2], |wider| [low - wider.low, wider.high - high].map(|gap| rounded(gap.max(0.0)))),
            // Training games show that the players are changing, but deep play may move the other way.
            learning: [rounded(drift.abs()); 2],
            chance: [score - low, high - score].map(rounded),
            agents: [-1.0, 1.0].map(|sign| rounded(gaps.iter().map(|gap| sign * gap).fold(0.0, f64::max))),
            unfinished: [score - top.score_if_attackers_win_unfinished, top.score_if_defenders_win_unfinished - score]
                .map(rounded),
        }
    }

    /// Games from given openings say nothing of the start, so there a proof is only a warning.
    pub fn deciding_proof(&self) -> Option<&ProvedStart> {
        self.proof.as_ref().filter(|_| self.study.openings == Openings::none())
    }

    fn proved_verdict(&self, proof: &ProvedStart) -> Verdict {
        let score = f64::from(proof.winner == Side::Defenders);
        Verdict {
            finding: if proof.winner == Side::Defenders {
                Finding::FavoursDefenders
            } else {
                Finding::FavoursAttackers
            },
            headline: format!("A proved win for the {}", proof.winner),
            text: format!(
                "Under perfect play the {} win by ply {}: {}.",
                proof.winner,
                proof.plies,
                proof.line.join(" ")
            ),
            next: None,
            rung: self.top().rung.clone(),
            defender_score: Some(score),
            ci_low: score,
            ci_high: score,
            federation_ratio: None,
            doubts: Doubts::default(),
            proof: Some(proof.clone()),
        }
    }

    pub fn verdict(&self) -> Verdict {
        if let Some(proof) = self.deciding_proof() {
            return self.proved_verdict(proof);
        }
        let (top, doubts) = (self.top(), self.doubts());
        let Doubts { chance, lines, agents, unfinished, learning } = doubts;
        let reach = |end: usize| chance[end] + lines[end] + agents[end] + unfinished[end] + learning[end];
        let centre = top.defender_score.unwrap_or(0.5);
        let [low, high] = [centre - reach(0), centre + reach(1)].map(|bound| rounded(bound.clamp(0.0, 1.0)));
        let openings = &self.study.openings;
        let by_the_score = Finding::of(Interval { low, high }, top.share(top.draws));
        let finding = if openings.suite.is_empty() { by_the_score } else { Finding::NotSettled };
        // Such a variant is called fair by one seed and lopsided by the next, unless the words allow for both.
        let may_be_fair = matches!(finding, Finding::FavoursAttackers | Finding::FavoursDefenders)
            && high > Finding::FAIR.low
            && low < Finding::FAIR.high;
        let meaning = match finding {
            _ if !openings.suite.is_empty() => {
                "which is the balance of these openings and not of the real start".to_owned()
            }
            Finding::Fair => "which counts as fair".to_owned(),
            Finding::Drawn => {
                format!("which looks even only because {} of the games are draws", percent(top.share(top.draws)))
            }
            Finding::NotSettled => "which allows both an even game and an unfair one".to_owned(),
            _ if may_be_fair => "which is not even, but may be near enough to count as fair".to_owned(),
            _ => "which rules out an even game".to_owned(),
        };
        let scores = score_text([top.defender_score, Some(low), Some(high)]);
        let text = match top.defender_score {
            Some(_) => format!("Under the strongest play found, the defenders score {scores}, {meaning}."),
            None => format!("None of the strongest players' {} games was finished.", top.games),
        };
        let qualifier = match self.network_score() {
            Some(_) => "",
            None if self.rung(Role::Only).is_some() => ", for this one agent",
            None => ", by the heuristic alone",
        };
        let degree = if may_be_fair { ", perhaps only slightly" } else { "" };
        let beginning = if *openings == Openings::none() { "" } else { ", from given openings" };
        Verdict {
            finding,
            headline: format!("{}{degree}{qualifier}{beginning}", finding.words()),
            text,
            next: self.next_step(finding, doubts),
            rung: top.rung.clone(),
            defender_score: top.defender_score,
            ci_low: low,
            ci_high: high,
            federation_ratio: top.defender_score.and_then(federation_ratio),
            doubts,
            proof: None,
        }
    }

    /// The fallible rung of the strongest kind, if its interval over lines and the top rung's do not meet.
    pub fn shift_with_skill(&self) -> Option<&Rung> {
        let rung = self.rung(Role::Fallible { is_neural: self.is_neural() })?;
        let (fallible, top) = (self.lines.interval_over_lines(rung)?, self.lines.interval_over_lines(self.top())?);
        (fallible.low > top.high || fallible.high < top.low).then_some(rung)
    }

    pub fn was_still_learning(&self) -> bool {
        self.history.late_gain().is_some_and(|gain| gain > STILL_LEARNING)
    }

    fn next_step(&self, finding: Finding, doubts: Doubts) -> Option<String> {
        let effort = &self.study.effort;
        let Doubts { chance, lines, agents, unfinished, learning } = doubts;
        let players = width(lines) + width(agents);
        let is_narrow = width(lines) > width(chance) + width(agents) + width(learning);
        let step = match finding {
            _ if !self.study.openings.suite.is_empty() => {
                "For a verdict on the variant, study it without --openings.".to_owned()
            }
            Finding::NotSettled if width(unfinished) > width(chance).max(players) => format!(
                "Unfinished games cause the most doubt. Study it with --max-plies {}, or with --set quiet_limit=100 if endless games should be draws, and a new --out.",
                4 * self.study.max_plies
            ),
            _ if self.study.networks_to_learn() > 0
                && (self.was_still_learning()
                    || (finding == Finding::NotSettled && !is_narrow && players + width(learning) > width(chance))) =>
            {
                let more = match effort.generations {
                    Some(generations) => format!("--generations {}", 4 * generations),
                    None => format!("--minutes {}", (4.0 * effort.minutes).ceil()),
                };
                format!("The networks have more to learn. Run the same command with {more}.")
            }
            Finding::NotSettled if players <= width(chance) => {
                let precision = ((100.0 * width(chance) / 4.0).floor() / 100.0).clamp(0.005, 0.04);
                let in_place = if effort.games.is_some() { ", in place of --games" } else { "" };
                let games = Interval::trials_for(precision).ceil();
                format!(
                    "Chance causes the most doubt. Run it again with --precision {precision}{in_place}, which plays {games} games at each level of skill."
                )
            }
            _ if self.study.agent == "heuristic" => {
                "Leave out --agent heuristic, to learn the variant and get a second opinion.".to_owned()
            }
            Finding::NotSettled if is_narrow => format!(
                "A few openings, which the report lists, cause the most doubt, and more minutes seldom change that. To see which of them deeper players choose, run the same command with --nodes {}.",
                10 * effort.nodes
            ),
            _ if finding == Finding::NotSettled || self.shift_with_skill().is_some() => {
                format!(
                    "To see how far stronger play moves the balance, run the same command with --nodes {}.",
                    10 * effort.nodes
                )
            }
            _ => return None,
        };
        Some(step)
    }
}
