//! Who plays whom in a study.

use std::sync::Arc;

use tafl_agents::{AgentSpec, Entrant, Network};
use tafl_records::Result;
use tafl_selfplay::Plan;

use super::Study;
use crate::play::{CARELESS, FALLIBLE, Quota, deep_options};
use crate::{Resources, learning};
use tafl_analysis::Interval;

/// A check on the verdict gets this share of a rung's games.
const CHECK_SHARE: f64 = 0.25;
/// How many times shallower and deeper than the deep rung the search is probed.
const DEPTH_STEP: u64 = 4;

/// A level's part in the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Weak,
    Fallible {
        is_neural: bool,
    },
    Deep {
        is_neural: bool,
    },
    /// The one agent that was asked for.
    Only,
    /// The network against the heuristic.
    Cross {
        network_attacks: bool,
    },
    /// The deep rung's players with another search, to see which way the score moves.
    Depth {
        nodes: u64,
    },
}

impl Role {
    /// Whether a verdict can rest on it.
    pub fn is_deep(self) -> bool {
        matches!(self, Role::Deep { .. } | Role::Only)
    }

    pub fn keeps_to_lines(self) -> bool {
        self.is_deep() || matches!(self, Role::Fallible { .. } | Role::Depth { .. })
    }

    pub fn is_check(self) -> bool {
        matches!(self, Role::Cross { .. } | Role::Depth { .. })
    }
}

/// One side's player.
#[derive(Clone)]
pub(crate) struct Seat {
    pub spec: AgentSpec,
    /// Which of the study's networks it plays with.
    network: Option<usize>,
    /// As it could be typed in the study's folder.
    pub name: String,
}

pub(crate) struct Level {
    pub name: String,
    pub role: Role,
    /// Its share of the playing time, before the shares are scaled to add up to one.
    pub time_share: f64,
    /// Attackers and defenders; one pairing for each network.
    pub pairings: Vec<[Seat; 2]>,
}

impl Study {
    /// Whether its agent stands for a ladder of them.
    pub fn has_ladder(&self) -> bool {
        ["neural", "heuristic"].contains(&self.agent.as_str())
    }

    /// Every rung starts from the real set-up, so each has some noise to keep its games apart.
    pub(crate) fn ladder(&self) -> Result<Vec<Level>> {
        if !self.has_ladder() {
            return Ok(vec![self.level(&self.agent, &self.agent, Role::Only, 1.0)?]);
        }
        let deep = deep_options(self.effort.nodes);
        let mut levels = vec![self.level("random", "random", Role::Weak, 0.01)?];
        for (kind, is_neural, time) in [("heuristic", false, 0.14), ("neural", true, 0.56)] {
            let skills = [
                ("careless", CARELESS, Role::Weak, 0.02),
                ("fallible", FALLIBLE, Role::Fallible { is_neural }, 0.12),
                ("deep", &deep, Role::Deep { is_neural }, 0.86),
            ];
            for (skill, options, role, share) in skills.into_iter().filter(|_| !is_neural || self.agent == "neural") {
                levels.push(self.level(
                    &format!("{skill} {kind}"),
                    &format!("{kind}:{options}"),
                    role,
                    time * share,
                )?);
            }
        }
        if self.agent == "neural" {
            let neural = self.seat(&format!("neural:{deep}"), 0)?;
            let heuristic = self.seat(&format!("heuristic:{deep}"), 0)?;
            let crosses = [
                ("neural attacks heuristic", true, [neural.clone(), heuristic.clone()]),
                ("heuristic attacks neural", false, [heuristic, neural]),
            ];
            levels.extend(crosses.map(|(name, network_attacks, pairing)| Level {
                name: name.to_owned(),
                role: Role::Cross { network_attacks },
                time_share: 0.03,
                pairings: vec![pairing],
            }));
        }
        let kind = &self.agent;
        let time = if self.agent == "neural" { 1.0 } else { 0.25 };
        for (nodes, share) in [(self.effort.nodes / DEPTH_STEP, 0.06), (self.effort.nodes * DEPTH_STEP, 0.18)] {
            if self.probes_depth && nodes > 0 {
                let name = format!("{kind} at {nodes} nodes");
                let agent = format!("{kind}:{}", deep_options(nodes));
                levels.push(self.level(&name, &agent, Role::Depth { nodes }, time * share)?);
            }
        }
        Ok(levels)
    }

    /// For each pairing of a level, which has `seconds` if the study goes by time.
    pub(crate) fn quota(&self, level: &Level, seconds: f64) -> Quota {
        let share = if level.role.is_check() { CHECK_SHARE } else { 1.0 } / level.pairings.len() as f64;
        match (self.effort.games, self.effort.precision) {
            (Some(games), _) => Quota::Games((games as f64 * share).ceil() as u64),
            (_, Some(precision)) => Quota::EffectiveGames((Interval::trials_for(precision) * share).ceil()),
            _ => Quota::Seconds(seconds),
        }
    }

    fn level(&self, name: &str, agent: &str, role: Role, time_share: f64) -> Result<Level> {
        let count = if agent.parse::<AgentSpec>()?.needs_network() { self.effort.networks.max(1) } else { 1 };
        let pairing = |network| self.seat(agent, network).map(|seat| [seat.clone(), seat]);
        Ok(Level {
            name: name.to_owned(),
            role,
            time_share,
            pairings: (0..count as usize).map(pairing).collect::<Result<_>>()?,
        })
    }

    fn seat(&self, agent: &str, network: usize) -> Result<Seat> {
        let spec: AgentSpec = agent.parse()?;
        let network = (spec.needs_network() && self.effort.networks > 0).then_some(network);
        let name = network
            .map_or(agent.to_owned(), |network| format!("{agent},net={}/best.net", learning::folder_name(network)));
        Ok(Seat { spec, network, name })
    }

    pub(super) fn plan(
        &self,
        pairing: &[Seat; 2],
        networks: &[Arc<Network>],
        games: u64,
        resources: &Resources,
    ) -> Result<Plan> {
        let [attackers, defenders] = pairing.each_ref().map(|seat| {
            let network = seat.network.map(|index| networks[index].clone());
            Entrant::prepare_with(&seat.spec, &self.rules, network).map(|entrant| entrant.renamed(&seat.name))
        });
        let mut plan = Plan::selfplay(&self.rules, attackers?, defenders?, games)
            .with_max_plies(self.max_plies)
            .with_openings(self.openings.clone());
        plan.threads = resources.threads;
        plan.stop = resources.job.stop_flag();
        Ok(plan)
    }
}
