//! What a finished study has to set against another, rung by rung.

use std::path::Path;

use serde::Deserialize;
use tafl_records::{Error, Result};
use tafl_reports::Pool;

use crate::difference::{Measure, margins};
use crate::learning::Start;
use crate::study::State;
use crate::{Study, Summary};

const NEURAL: &str = "deep neural";
const HEURISTIC: &str = "deep heuristic";

pub(crate) struct Observation {
    /// The rung that its verdict rests on comes first.
    pub rungs: Vec<(String, Measure)>,
    pub start: Option<Start>,
    /// The version of tafl that began it.
    pub begun_by: Option<String>,
}

/// The columns of `win_rates.csv` that give each network's score.
#[derive(Deserialize)]
struct Pairing {
    attackers: String,
    defenders: String,
    defender_score: Option<f64>,
}

/// The score of each network that played a rung.
fn by_network(study: &Study, rung: &str, pairings: &[Pairing]) -> Result<Vec<f64>> {
    let seats = study.ladder()?.into_iter().filter(|level| level.name == rung).flat_map(|level| level.pairings);
    let score = |names: [String; 2]| {
        pairings.iter().find(|row| [&row.attackers, &row.defenders] == names.each_ref())?.defender_score
    };
    Ok(seats.filter_map(|seats| score(seats.map(|seat| seat.name))).collect())
}

impl Observation {
    pub fn read(study: &Study, summary: &Summary, folder: &Path) -> Result<Observation> {
        let path = folder.join(Pool::MARKER);
        let pairings = csv::Reader::from_path(&path).and_then(|mut reader| reader.deserialize().collect());
        let pairings: Vec<Pairing> = pairings.map_err(|error| Error::input(path.display(), error))?;
        let mut rungs = Vec::new();
        for name in [summary.verdict.rung.as_str(), HEURISTIC] {
            let Some(rung) = summary.ladder.iter().find(|rung| rung.rung == name) else { continue };
            if let Some((value, chance)) = rung.defender_score.zip(margins(rung, summary.verdict.lines_at(name))) {
                let source = format!("{} {name}", folder.display());
                let by_network = by_network(study, name, &pairings)?;
                rungs.push((name.to_owned(), Measure { source, value, chance, by_network }));
            }
        }
        let state = State::read(folder)?;
        Ok(Observation { rungs, start: state.start, begun_by: state.begun_by })
    }

    /// The strongest rung at which the two cells had like players, with each one's score there. Two
    /// variants may each start from a built-in network of their own.
    pub fn like_rung<'b>(
        &'b self,
        other: &'b Observation,
        factor: &str,
    ) -> Option<(&'b str, &'b Measure, &'b Measure)> {
        let learned_alike = self.begun_by == other.begun_by
            && match factor {
                "variant" => self.start.is_some() == other.start.is_some(),
                _ => self.start == other.start,
            };
        let kind = |rung: &'b str| rung.split(':').next().unwrap_or(rung);
        let are_alike = |ours: &'b str, theirs: &'b str| match factor {
            // A whole ladder has no one agent to set against another.
            "agent" => kind(ours) == kind(theirs) && ![NEURAL, HEURISTIC].contains(&ours),
            _ => ours == theirs,
        };
        self.rungs.iter().find_map(|(name, ours)| {
            let (_, theirs) = other.rungs.iter().find(|(their_name, _)| are_alike(name, their_name))?;
            let is_neural = name == NEURAL || kind(name) == "neural";
            let name = if factor == "agent" { kind(name) } else { name };
            (learned_alike || !is_neural).then_some((name, ours, theirs))
        })
    }
}
