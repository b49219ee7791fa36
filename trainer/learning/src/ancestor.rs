//! The network that is the best start for some rules.

use std::path::Path;
use std::sync::Arc;

use tafl_agents::{Entrant, Network};
use tafl_engine::Rules;
use tafl_evaluation::{Weights, presets_by_likeness};
use tafl_jobs::Job;
use tafl_records::{Openings, Result, Span};
use tafl_selfplay::{Plan, play_match};

use crate::{Recipe, start};

/// How many of the nearest presets are tried.
const SHORTLIST: usize = 4;
const AGENT: &str = "neural:nodes=300,thrift=0";
const GAMES: u64 = 100;
const MAX_PLIES: usize = 200;

/// A network to start from, as it was trained.
#[derive(Clone)]
pub struct Ancestor {
    /// Its preset, or its file.
    pub name: String,
    pub weights: Weights,
}

/// Whether `challenger` is shown to be the stronger. The match is the same on every run.
fn beats(challenger: &Weights, holder: &Weights, rules: &Rules, threads: usize, job: &Job) -> Result<bool> {
    let entrant = |weights: &Weights| {
        let network = Network::from(weights.carried_to(rules)?);
        Entrant::prepare_with(&AGENT.parse()?, rules, Some(Arc::new(network)))
    };
    let mut plan = Plan::round_robin(rules, vec![entrant(challenger)?, entrant(holder)?], GAMES)
        .with_max_plies(MAX_PLIES)
        .with_openings(Openings::new(Span::new(2, 8), false));
    plan.threads = threads;
    plan.stop = job.stop_flag();
    Ok(play_match(&plan, None, None)?.matches[0].1.elo().low > 0.0)
}

impl Ancestor {
    /// A network's file, or a preset's built-in network.
    pub fn named(from: &Path) -> Result<Ancestor> {
        Ok(Ancestor { name: from.to_string_lossy().into_owned(), weights: start::named(from)? })
    }

    /// The built-in networks, those of the most similar rules first.
    pub fn by_likeness(rules: &Rules) -> impl Iterator<Item = Ancestor> {
        let ancestor =
            |preset: Rules| Some(Ancestor { weights: start::built_in(&preset)?, name: preset.name().to_owned() });
        presets_by_likeness(rules).into_iter().filter_map(ancestor)
    }

    /// The built-in network of the most similar rules, unless one of the next few beats it at these.
    /// There is none if a network that knows nothing beats that.
    pub fn nearest(rules: &Rules, threads: usize, job: &Job) -> Result<Option<Ancestor>> {
        let mut shortlist = Ancestor::by_likeness(rules).take(SHORTLIST);
        let Some(mut best) = shortlist.next() else { return Ok(None) };
        if best.weights.rules().same_board_game(rules) {
            return Ok(Some(best));
        }
        for challenger in shortlist {
            if beats(&challenger.weights, &best.weights, rules, threads, job)? {
                best = challenger;
            }
        }
        let blank = start::blank(rules, &Recipe::default(), 0)?;
        Ok((!beats(&blank, &best.weights, rules, threads, job)?).then_some(best))
    }
}

#[cfg(test)]
mod tests {
    use tafl_engine::Position;
    use tafl_records::load_rules;

    use super::*;

    fn nearest(variant: &str, changes: &[&str]) -> String {
        let rules = load_rules(variant, &changes.iter().map(|change| change.to_string()).collect::<Vec<_>>()).unwrap();
        Ancestor::nearest(&rules, 2, &Job::default()).unwrap().unwrap().name
    }

    #[test]
    fn a_presets_own_network_is_its_nearest() {
        for preset in Rules::presets() {
            assert_eq!(nearest(preset.name(), &[]), preset.name());
        }
    }

    #[test]
    fn a_changed_rule_starts_from_its_family_and_not_from_its_name() {
        assert!(nearest("brandubh", &["king.armed=hammer"]).starts_with("brandubh"));
        let board = format!("board={}", Position::start(&Rules::preset("tablut").unwrap()).record());
        let relative = Rules::preset(&nearest("brandubh", &[&board, "escape=edge"])).unwrap();
        assert!(relative.escapes_by_edge() && relative.size() == 9, "{relative:?}");
    }

    #[test]
    fn a_network_that_is_carried_to_a_larger_board_beats_one_that_knows_nothing() {
        let rules = load_rules(concat!(env!("CARGO_MANIFEST_DIR"), "/../../data/variants/thirteen.toml"), &[]).unwrap();
        let copenhagen = Ancestor::named(Path::new("copenhagen")).unwrap().weights;
        let blank = start::blank(&rules, &Recipe::default(), 0).unwrap();
        assert!(beats(&copenhagen, &blank, &rules, 2, &Job::default()).unwrap());
    }
}
