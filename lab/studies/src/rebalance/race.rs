//! The race: ever fewer candidates, played by ever better players. Within a round all have like players.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use tafl_agents::{Entrant, Network};
use tafl_engine::Rules;
use tafl_evaluation::is_won_otherwise;
use tafl_files::Folder;
use tafl_jobs::{Extent, in_order};
use tafl_records::{Error, Openings, Result};
use tafl_selfplay::Plan;
use tafl_trainer::Ancestor;

use super::change::Candidate;
use super::state::{Round, State};
use super::trial::Trial;
use super::{CONFIRMATION_SHARE, Rebalance};
use crate::Resources;
use crate::learning::{self, START_FILE, Start, TrainingRun};
use crate::play::{Quota, deep_options};
use crate::proof::ProvedStart;

/// Where the race's networks are, until it is over.
const FOLDER: &str = "race";

struct RoundPlan {
    /// The most candidates, and the least seconds of one thread that each needs.
    field: usize,
    least_seconds: f64,
    /// Its part of the minutes, and the part of that which goes to learning.
    share: f64,
    learning: f64,
    /// How many times shallower than strong play it searches.
    shallower: u64,
}

/// Single changes, pairs, and two rounds of the best with learning.
const STAGES: [RoundPlan; 4] = [
    RoundPlan { field: 240, least_seconds: 0.25, share: 0.08, learning: 0.0, shallower: 5 },
    RoundPlan { field: 48, least_seconds: 0.25, share: 0.05, learning: 0.0, shallower: 5 },
    RoundPlan { field: 18, least_seconds: 4.0, share: 0.22, learning: 0.72, shallower: 3 },
    RoundPlan { field: 6, least_seconds: 8.0, share: 0.2, learning: 0.72, shallower: 1 },
];

struct Race<'a> {
    rebalance: &'a Rebalance,
    folder: &'a Folder,
    resources: &'a Resources<'a>,
}

impl Race<'_> {
    fn choose_start(&self) -> Result<Option<Start>> {
        let Rebalance { from, from_nothing: false, rules, .. } = self.rebalance else { return Ok(None) };
        let Some(ancestor) = learning::ancestor(from.as_deref(), rules, self.resources)? else { return Ok(None) };
        learning::write_start(&ancestor, rules, self.folder)?;
        Ok(Some(Start::of(&ancestor, is_won_otherwise(ancestor.weights.rules(), rules))))
    }

    fn is_open(&self, candidate: &Candidate) -> bool {
        candidate.rules(&self.rebalance.rules).is_ok_and(|rules| ProvedStart::of(&rules).is_none())
    }

    /// The next round, in its share of the time that is left.
    fn plan_round(&self, first: &[Candidate], state: &State) -> Round {
        let rebalance = self.rebalance;
        let threads = self.resources.threads;
        let number = state.rounds.len();
        let (stage, shares_left) = (&STAGES[number], STAGES[number..].iter().map(|stage| stage.share).sum::<f64>());
        let seconds_left = (60.0 * rebalance.minutes - state.seconds).max(0.0);
        let seconds = seconds_left * stage.share / (shares_left + CONFIRMATION_SHARE);
        let wanted = stage.field.max(2 * rebalance.finalists).next_multiple_of(threads).min(3 * stage.field);
        let count = wanted.min((seconds * threads as f64 / stage.least_seconds) as usize).max(rebalance.finalists);
        let field = match number {
            0 => rebalance.first_field(first.to_vec(), count),
            1 => rebalance.pairs(&state.rounds[0], count),
            2 => rebalance.survivors(&state.rounds, count, |candidate| self.is_open(candidate)),
            _ => rebalance.survivors(&state.rounds[number - 1..], count, |_| true),
        };
        let each = seconds / field.len().div_ceil(threads).max(1) as f64;
        Round {
            learning_seconds: each * stage.learning,
            playing_seconds: each * (1.0 - stage.learning),
            nodes: (rebalance.nodes / stage.shallower).max(1),
            trials: Vec::new(),
            field,
        }
    }

    fn folder_of(&self, round: usize, index: usize) -> PathBuf {
        self.folder.file(FOLDER).join(format!("{}-{}", round + 1, index + 1))
    }

    /// The network that a candidate has so far, as a file.
    fn network_before(&self, candidate: &Candidate, state: &State) -> Option<PathBuf> {
        let earlier = state.rounds.iter().enumerate().rev().skip(1).find(|(_, round)| round.learning_seconds > 0.0);
        let learned = earlier.and_then(|(number, round)| {
            let index = round.field.iter().position(|entered| entered == candidate)?;
            Some(self.folder_of(number, index).join(learning::folder_name(0)).join("best.net"))
        });
        learned.or(state.start.as_ref().map(|_| self.folder.file(START_FILE)))
    }

    /// What each candidate of the last round needs to run.
    fn entries(&self, state: &State, threads: usize) -> Result<Vec<(Rules, TrainingRun)>> {
        let number = state.rounds.len() - 1;
        let round = &state.rounds[number];
        let original = &self.rebalance.rules;
        let field = round.field.iter().map(|candidate| candidate.rules(original)).collect::<Result<Vec<Rules>>>()?;
        let adapts = state.start.as_ref().is_none_or(|start| start.adapts)
            || field.iter().any(|rules| is_won_otherwise(rules, original));
        let entry = |(index, rules): (usize, Rules)| {
            let training = TrainingRun {
                rules: self.folder_of(number, index).join("rules.toml"),
                start: self.network_before(&round.field[index], state),
                recipe: None,
                polishes: !adapts,
                out: self.folder_of(number, index).join(learning::folder_name(0)),
                minutes: round.learning_seconds / 60.0,
                generations: None,
                seed: learning::seed_of(self.rebalance.seed, number),
                threads,
                is_one_of_many: true,
            };
            (rules, training)
        };
        Ok(field.into_iter().enumerate().map(entry).collect())
    }

    /// With neither time to learn nor a start, there is none.
    fn network(&self, rules: &Rules, training: &TrainingRun) -> Result<Option<Network>> {
        if training.minutes == 0.0 {
            let start = training.start.as_deref().map(Ancestor::named).transpose()?;
            return start.map(|start| Ok(start.weights.carried_to(rules)?.into())).transpose();
        }
        let folder = Folder::claim(training.rules.parent().unwrap_or(&training.out), "rules.toml")?;
        folder.write("rules.toml", rules.to_toml())?;
        training.finish(self.resources).map(Some)
    }

    fn trial(&self, rules: &Rules, training: &TrainingRun, nodes: u64, seconds: f64) -> Result<Trial> {
        let network = self.network(rules, training)?;
        let agent = format!("{}:{}", if network.is_some() { "neural" } else { "heuristic" }, deep_options(nodes));
        let entrant = Entrant::prepare_with(&agent.parse()?, rules, network.map(Arc::new))?;
        let mut plan = Plan::selfplay(rules, entrant.clone(), entrant, Quota::Seconds(seconds).most_games())
            .with_seed(training.seed)
            .with_max_plies(self.rebalance.max_plies)
            .with_openings(Openings::none());
        plan.threads = training.threads;
        plan.stop = self.resources.job.stop_flag();
        Trial::play(&plan, seconds)
    }

    /// Plays what the last round still lacks. Candidates run side by side, so that a busy machine slows them alike.
    fn finish_round(&self, state: &mut State, clock: &mut Instant) -> Result<()> {
        let (number, job) = (state.rounds.len(), self.resources.job);
        let Some(Round { field, trials, nodes, playing_seconds, learning_seconds }) = state.rounds.last() else {
            return Ok(());
        };
        let count = field.len() as u64;
        let done = trials.len() as u64;
        let nodes = *nodes;
        let seconds = *playing_seconds;
        if done == count {
            return Ok(());
        }
        let minutes_left = (self.rebalance.minutes - state.seconds / 60.0).max(0.0);
        let each = learning_seconds + seconds;
        job.note(&format!(
            "round {number} of {}: {}, {each:.1} s each; {minutes_left:.1} minutes left",
            STAGES.len(),
            crate::counted(count as usize, "candidate")
        ));
        let lanes = self.resources.threads.min(count as usize);
        let entries = self.entries(state, self.resources.threads / lanes)?;
        let progress = job.begin("racing", done, Extent::Count(count, "candidates"));
        in_order(
            done..count,
            lanes,
            || (),
            |(), index| self.trial(&entries[index as usize].0, &entries[index as usize].1, nodes, seconds),
            |trial| {
                state.rounds[number - 1].trials.push(trial);
                state.seconds += std::mem::replace(clock, Instant::now()).elapsed().as_secs_f64();
                progress.advance();
                state.save(self.folder).map(ControlFlow::Continue)
            },
        )
    }
}

/// Runs what is left of the race, and puts the finalists in `state`.
pub(super) fn run(
    rebalance: &Rebalance,
    first: Vec<Candidate>,
    state: &mut State,
    folder: &Folder,
    resources: &Resources,
) -> Result<()> {
    let race = Race { rebalance, folder, resources };
    let mut clock = Instant::now();
    if state.rounds.is_empty() {
        state.start = race.choose_start()?;
    }
    race.finish_round(state, &mut clock)?;
    while state.rounds.len() < STAGES.len() {
        state.rounds.push(race.plan_round(&first, state));
        state.left_out = (first.len() + 1).saturating_sub(state.rounds[0].field.len());
        state.save(folder)?;
        race.finish_round(state, &mut clock)?;
    }
    if state.finalists.is_empty() {
        state.finalists = rebalance.survivors(&state.rounds[STAGES.len() - 1..], rebalance.finalists, |_| true);
        state.save(folder)?;
    }
    let _ = std::fs::remove_dir_all(folder.file(FOLDER));
    match state.finalists.is_empty() {
        true => Err(Error::Input(
            "every change that was tried is a proved win from the start; change the set-up by hand, or --keep less"
                .to_owned(),
        )),
        false => Ok(()),
    }
}
