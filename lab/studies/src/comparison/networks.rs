//! Learning every rival's networks alike: from one ancestor, at one rate, for as long, by the same seeds.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use tafl_evaluation::is_won_otherwise;
use tafl_files::Folder;
use tafl_jobs::{Extent, in_order};
use tafl_records::Result;

use super::{Comparison, Rival, State};
use crate::Resources;
use crate::learning::{self, START_FILE, Start, TrainingRun};

fn choose_start(comparison: &Comparison, rivals: &[Rival], resources: &Resources) -> Result<Option<Start>> {
    if comparison.from_nothing {
        return Ok(None);
    }
    let Some(ancestor) = learning::ancestor(comparison.from.as_deref(), &rivals[0].rules, resources)? else {
        return Ok(None);
    };
    rivals.iter().try_for_each(|rival| learning::write_start(&ancestor, &rival.rules, &rival.folder))?;
    let adapts = rivals.iter().any(|rival| is_won_otherwise(ancestor.weights.rules(), &rival.rules));
    Ok(Some(Start::of(&ancestor, adapts)))
}

pub(super) fn learn(
    comparison: &Comparison,
    learning_share: f64,
    rivals: &mut [Rival],
    state: &mut State,
    folder: &Folder,
    resources: &Resources,
) -> Result<()> {
    let mut started = Instant::now();
    if state.minutes_each.is_none() {
        state.start = choose_start(comparison, rivals, resources)?;
    }
    // Rivals learn side by side, so that whatever else the machine is doing slows them alike.
    let count = rivals.len() * comparison.networks;
    let lanes = resources.threads.min(count);
    let due = comparison.minutes * learning_share / count.div_ceil(lanes) as f64;
    let minutes = match state.minutes_each {
        Some(minutes) if comparison.minutes <= state.comparison.minutes => minutes,
        earlier => due.max(earlier.unwrap_or(0.0)),
    };
    state.minutes_each = Some(minutes);
    state.comparison = comparison.clone();
    state.save(folder)?;

    let training = |index: usize| {
        let rival = &rivals[index % rivals.len()];
        let network = index / rivals.len();
        TrainingRun {
            rules: rival.folder.file("rules.toml"),
            start: state.start.as_ref().map(|_| rival.folder.file(START_FILE)),
            recipe: None,
            polishes: state.start.as_ref().is_some_and(|start| !start.adapts),
            out: rival.folder.file(&learning::folder_name(network)),
            minutes,
            generations: None,
            seed: learning::seed_of(rival.seed, network),
            threads: resources.threads / lanes,
            is_one_of_many: true,
        }
    };
    let trainings: Vec<TrainingRun> = (0..count).map(training).collect();
    let done = trainings.iter().filter(|training| training.is_done()).count();
    let words = learning::start_words(state.start.as_ref().map(|start| start.name.as_str()));
    if done < count {
        resources.job.note(&format!("learning {count} networks {words}, for {:.0} s each", 60.0 * minutes));
    }
    let progress = resources.job.begin("learning", 0, Extent::Count(count as u64, "networks"));
    let mut networks = Vec::new();
    in_order(
        0..count as u64,
        lanes,
        || (),
        |(), index| trainings[index as usize].finish(resources),
        |network| {
            networks.push(Arc::new(network));
            progress.advance();
            if networks.len() > done {
                state.learning_seconds += std::mem::replace(&mut started, Instant::now()).elapsed().as_secs_f64();
                state.save(folder)?;
            }
            Ok(ControlFlow::Continue(()))
        },
    )?;
    for (index, network) in networks.into_iter().enumerate() {
        rivals[index % comparison.variants.len()].networks.push(network);
    }
    Ok(())
}
