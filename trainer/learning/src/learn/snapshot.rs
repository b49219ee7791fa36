//! What a learner holds between generations, in full precision, as a safetensors file.

use std::collections::HashMap;
use std::error::Error;

use safetensors::tensor::{Dtype, SafeTensors, TensorView};
use serde::{Deserialize, Serialize};
use tafl_engine::{Position, Rules, Side};
use tafl_evaluation::{Parameters, TENSOR_NAMES, Weights};
use xxhash_rust::xxh3::Xxh3;

use crate::ModelState;

/// Before a tensor's name: for its parameters, and for each of Adam's moments.
const PREFIXES: [&str; 3] = ["", "mean.", "mean_square."];

/// What steers the games to come. Its lists have their oldest first.
pub struct Memory {
    pub positions_seen: usize,
    pub owed: f64,
    pub restarts: Vec<Position>,
    pub from_play: Vec<Position>,
    pub even_openings: Vec<String>,
    pub defender_score: f64,
}

pub struct Snapshot {
    pub model: ModelState,
    pub memory: Memory,
}

/// Fractions are stored by their bits, since the least rounding would make other games.
#[derive(Serialize, Deserialize)]
struct Stored {
    steps: u64,
    positions_seen: usize,
    owed: u64,
    restarts: Vec<(String, Side)>,
    from_play: Vec<(String, Side)>,
    even_openings: Vec<String>,
    defender_score: u64,
}

fn checksum<'a>(stored: &str, tensors: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hasher = Xxh3::new();
    hasher.update(stored.as_bytes());
    tensors.into_iter().for_each(|bytes| hasher.update(bytes));
    format!("{:016x}", hasher.digest())
}

impl Snapshot {
    /// That of a learner who has only a network to go on.
    pub fn fresh(weights: &Weights) -> Snapshot {
        let memory = Memory {
            positions_seen: 0,
            owed: 0.0,
            restarts: Vec::new(),
            from_play: Vec::new(),
            even_openings: Vec::new(),
            defender_score: 0.5,
        };
        Snapshot { model: ModelState::of(weights), memory }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Snapshot { model, memory } = self;
        let written = |positions: &[Position]| {
            positions.iter().map(|position| (position.record(), position.side_to_move())).collect()
        };
        let stored = Stored {
            steps: model.steps,
            positions_seen: memory.positions_seen,
            owed: memory.owed.to_bits(),
            restarts: written(&memory.restarts),
            from_play: written(&memory.from_play),
            even_openings: memory.even_openings.clone(),
            defender_score: memory.defender_score.to_bits(),
        };
        let stored = serde_json::json!(stored).to_string();
        let mut tensors: Vec<(String, Vec<u8>)> = Vec::new();
        for (prefix, set) in PREFIXES.into_iter().zip([&model.parameters].into_iter().chain(&model.moments)) {
            for (name, values) in TENSOR_NAMES.zip(set.each_ref()).into_array() {
                tensors
                    .push((format!("{prefix}{name}"), values.iter().flat_map(|value| value.to_le_bytes()).collect()));
            }
        }
        let checksum = checksum(&stored, tensors.iter().map(|tensor| &tensor.1[..]));
        let metadata = HashMap::from([("learner".to_owned(), stored), ("checksum".to_owned(), checksum)]);
        let views = tensors.iter().map(|(name, bytes)| {
            (
                name,
                TensorView::new(Dtype::F32, vec![bytes.len() / size_of::<f32>()], bytes).expect("it has that length"),
            )
        });
        safetensors::serialize(views, Some(metadata)).expect("the header is small")
    }

    /// Reads the snapshot that was saved with `weights`.
    pub fn from_bytes(bytes: &[u8], weights: &Weights) -> Result<Snapshot, Box<dyn Error>> {
        let file = SafeTensors::deserialize(bytes)?;
        let (_, header) = SafeTensors::read_metadata(bytes)?;
        let entry =
            |key: &str| header.metadata().as_ref().and_then(|map| map.get(key)).ok_or("its header is incomplete");
        let set = |prefix: &str| {
            TENSOR_NAMES.try_map(|name| file.tensor(&format!("{prefix}{name}")).map(|tensor| tensor.data()))
        };
        let sets = [set(PREFIXES[0])?, set(PREFIXES[1])?, set(PREFIXES[2])?];
        if checksum(entry("learner")?, sets.into_iter().flat_map(|set| set.into_array())) != *entry("checksum")? {
            return Err("its checksum is wrong".into());
        }
        let floats = |bytes: &[u8]| bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let [parameters, means, mean_squares]: [Parameters; 3] = sets.map(|set| set.map(floats));
        if Weights::quantise(weights.rules(), weights.shape(), &parameters)?.parameters() != weights.parameters() {
            return Err("it belongs to another network".into());
        }
        let stored: Stored = serde_json::from_str(entry("learner")?)?;
        let memory = Memory {
            positions_seen: stored.positions_seen,
            owed: f64::from_bits(stored.owed),
            restarts: positions(weights.rules(), &stored.restarts)?,
            from_play: positions(weights.rules(), &stored.from_play)?,
            even_openings: stored.even_openings,
            defender_score: f64::from_bits(stored.defender_score),
        };
        Ok(Snapshot { model: ModelState { parameters, moments: [means, mean_squares], steps: stored.steps }, memory })
    }
}

fn positions(rules: &Rules, written: &[(String, Side)]) -> Result<Vec<Position>, tafl_engine::Error> {
    written.iter().map(|(record, side)| Position::parse(rules, record, *side)).collect()
}
