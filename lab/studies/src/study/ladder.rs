//! Who plays whom in a study.

use std::sync::Arc;

use tafl_agents::{AgentSpec, Entrant, Network};
use tafl_records::Result;
use tafl_selfplay::Plan;

use super::{Resources, Study, learning};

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
    /// Every rung starts from the real set-up, so each has some noise to keep its games apart.
    pub(crate) fn ladder(&self) -> Result<Vec<Level>> {
        if !["neural", "heuristic"].contains(&self.agent.as_str()) {
            return Ok(vec![self.level(&self.agent, &self.agent, Role::Only, 1.0)?]);
        }
        let deep = format!("nodes={},noise=0.005", self.effort.nodes);
        let mut levels = vec![self.level("random", "random", Role::Weak, 0.01)?];
        for (kind, is_neural, time) in [("heuristic", false, 0.25), ("neural", true, 0.62)] {
            let skills = [
                ("careless", "depth=1,noise=0.1", Role::Weak, 0.05),
                ("fallible", "nodes=1000,noise=0.03", Role::Fallible { is_neural }, 0.25),
                ("deep", &deep, Role::Deep { is_neural }, 0.7),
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
            let (neural, heuristic) =
                (self.seat(&format!("neural:{deep}"), 0)?, self.seat(&format!("heuristic:{deep}"), 0)?);
            let crosses = [
                ("neural attacks heuristic", true, [neural.clone(), heuristic.clone()]),
                ("heuristic attacks neural", false, [heuristic, neural]),
            ];
            levels.extend(crosses.map(|(name, network_attacks, pairing)| Level {
                name: name.to_owned(),
                role: Role::Cross { network_attacks },
                time_share: 0.06,
                pairings: vec![pairing],
            }));
        }
        Ok(levels)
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
            .with_seed(self.seed)
            .with_max_plies(self.max_plies)
            .with_openings(self.openings.clone());
        plan.threads = resources.threads;
        plan.stop = resources.job.stop_flag();
        Ok(plan)
    }
}
