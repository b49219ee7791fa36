//! Knowing a cell by what it means, and not by how its files are written.

use std::collections::HashSet;
use std::path::Path;

use serde_json::json;
use tafl_agents::{AgentSpec, Entrant};
use tafl_records::{AgentEntry, Result, Run};
use tafl_selfplay::agent_entry;
use xxhash_rust::xxh3::xxh3_64;

use super::{CELLS, Cell};
use crate::Study;
use crate::play::RUNS;
use crate::study::State;

/// The network and the book of an agent that learns nothing.
fn files(study: &Study) -> Result<Option<AgentEntry>> {
    if study.networks_to_learn() > 0 {
        return Ok(None);
    }
    Ok(Some(agent_entry(&Entrant::prepare(&study.agent.parse()?, &study.rules)?)))
}

/// The name of a new cell's folder: a hash of all that it depends on but the effort.
pub(super) fn new_id(study: &Study) -> Result<String> {
    let Study { agent, seed, max_plies, from_nothing, openings, .. } = study;
    let rules = study.nameless_rules()?;
    let identity = json!([rules, agent, files(study)?, seed, max_plies, from_nothing, study.own_recipe(), openings]);
    Ok(format!("c{:012x}", xxh3_64(identity.to_string().as_bytes()) >> 16))
}

/// Whether the runs in `folder` were played with the files that the agent names now. What is built in
/// may change between releases, and is no reason to play again.
fn has_same_files(study: &Study, folder: &Path) -> bool {
    let (Ok(Some(now)), Ok(spec)) = (files(study), study.agent.parse::<AgentSpec>()) else { return true };
    let is_same = |then: &AgentEntry| {
        (spec.needs_network() || then.network == now.network) && (!spec.names_book_file() || then.book == now.book)
    };
    let runs = std::fs::read_dir(folder.join(RUNS)).into_iter().flatten().flatten();
    let mut runs = runs.filter_map(|entry| Run::open(&entry.path()).ok());
    runs.all(|run| run.manifest().agents.iter().filter(|then| then.name == now.name).all(is_same))
}

fn is_same_study(old: &Study, new: &Study) -> bool {
    (old.seed, &old.agent, old.max_plies, &old.openings) == (new.seed, &new.agent, new.max_plies, &new.openings)
        && old.rules == new.rules
        && (old.networks_to_learn() > 0) == (new.networks_to_learn() > 0)
        && old.from_nothing == new.from_nothing
        && old.own_recipe() == new.own_recipe()
}

/// Gives each cell with no folder any folder that holds the same study under another name. Both are read by this
/// program, so neither a comment nor a key that the folder's program lacked makes a difference.
pub(super) fn adopt_folders(cells: &mut [Cell], out: &Path) {
    let named: HashSet<String> = cells.iter().map(|cell| cell.id.clone()).collect();
    let entries = std::fs::read_dir(out.join(CELLS)).into_iter().flatten().flatten();
    let mut ids: Vec<String> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(|id| !named.contains(id)).collect();
    let folder = |id: &str| out.join(CELLS).join(id);
    ids.sort_by_cached_key(|id| (!folder(id).join(crate::SUMMARY).exists(), id.clone()));
    let spare: Vec<(String, Study)> =
        ids.into_iter().filter_map(|id| State::read(&folder(&id)).ok().map(|state| (id, state.study))).collect();
    for cell in cells.iter_mut().filter(|cell| !cell.folder(out).exists()) {
        let Ok(study) = &cell.study else { continue };
        if let Some((id, _)) =
            spare.iter().find(|(id, old)| is_same_study(old, study) && has_same_files(study, &folder(id)))
        {
            cell.id.clone_from(id);
        }
    }
}
