//! A guide that goes on learning during a proof.
//!
//! A search for cheap wins is drawn to whatever its guide underrates, such as a fortress. So the guide studies
//! wherever an attempt fails.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tafl_engine::{Dice, Position};
use tafl_records::Result;

use super::ProofGuide;
use super::tutor::Tutor;

/// It studies for this share of the time that the attempt took.
const SHARE: f64 = 0.5;
const LONGEST: Duration = Duration::from_secs(1);
const RATE: f64 = 0.0003;

pub(crate) struct Apprentice {
    tutor: Tutor,
    file: PathBuf,
    start: Position,
    max_plies: usize,
}

impl Apprentice {
    /// It carries on from what the process of this `name` has made of this guide, if it has left that in `folder`.
    pub fn open(guide: &ProofGuide, folder: &Path, name: &str, start: &Position, max_plies: usize) -> Apprentice {
        let file = folder.join(format!("{name}-{}.net", guide.weights.fingerprint()));
        let own = ProofGuide::load(&file, start.rules(), Some(guide.winner));
        let tutor = Tutor::new(own.as_ref().unwrap_or(guide), Dice::new(0));
        Apprentice { tutor, file, start: start.clone(), max_plies }
    }

    pub fn guide(&self) -> ProofGuide {
        self.tutor.guide()
    }

    pub fn save(&self) -> Result<()> {
        self.guide().save(&self.file)
    }

    /// After an attempt that took this `time`. Half of its lines are from the start, lest it forget the rest.
    pub fn study(&self, failed: &Position, time: Duration) -> Result<()> {
        let (started, mut dice) = (Instant::now(), Dice::new(failed.hash()));
        while started.elapsed() < time.mul_f64(SHARE).min(LONGEST) {
            let position = if dice.chance(0.5) { failed } else { &self.start };
            self.tutor.study(position, self.max_plies, RATE, Dice::new(dice.bits()))?;
        }
        Ok(())
    }
}
