//! What the server holds: the variants, the run, and the files that the page has opened.

use std::io::Cursor;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};
use tafl_engine::Rules;
use tafl_files::{Encoding, Text};
use tafl_formats::Import;
use tafl_records::{Error, Result};
use tafl_reviews::PuzzleTable;

use crate::archive::{Archive, RUN};
use crate::variants::{Variant, Variants};

/// Besides the run. The oldest makes way for a new one.
const FILES_HELD: usize = 4;
const MAX_VARIANTS: usize = 100;

pub(crate) struct Shelf {
    variants: Mutex<Variants>,
    archives: Mutex<Vec<Arc<Archive>>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shelf {
    pub fn new(variants: Variants, run: Option<Archive>) -> Shelf {
        Shelf { variants: Mutex::new(variants), archives: Mutex::new(run.into_iter().map(Arc::new).collect()) }
    }

    pub fn variants(&self) -> Vec<Arc<Variant>> {
        locked(&self.variants).0.clone()
    }

    pub fn variant(&self, id: &str) -> Option<Arc<Variant>> {
        self.variants().into_iter().find(|variant| variant.id == id)
    }

    pub fn archive(&self, id: &str) -> Option<Arc<Archive>> {
        locked(&self.archives).iter().find(|archive| archive.id == id).cloned()
    }

    fn add_variant(&self, rules: &Rules) -> Result<Arc<Variant>> {
        let mut variants = locked(&self.variants);
        if variants.index_of(rules).is_none() && variants.0.len() >= MAX_VARIANTS {
            return Err(Error::Input(format!("the board holds up to {MAX_VARIANTS} variants; start tafl serve again")));
        }
        Ok(variants.add(rules).clone())
    }

    /// Reads games or puzzles. They are taken to be of the `chosen` variant, unless they show otherwise.
    pub fn open(&self, name: &str, bytes: &[u8], chosen: &Variant) -> Result<Value> {
        let rules_named = |name: &str| match name.is_empty() || name == chosen.rules.name() {
            true => Ok(chosen.rules.clone()),
            false => {
                let known = self.variants().into_iter().find(|variant| variant.rules.name() == name);
                let unknown = || {
                    Error::Input(format!(
                        "these puzzles are for {name}; first open one of the review's .otg files, which hold those rules"
                    ))
                };
                known.map(|variant| variant.rules.clone()).ok_or_else(unknown)
            }
        };
        let text = Text::new(Cursor::new(bytes.to_vec()), Encoding::default());
        if let Some(PuzzleTable { rules, puzzles }) = PuzzleTable::read(Path::new(name), text, rules_named)? {
            return Ok(json!({ "variant": self.add_variant(&rules)?.describe(), "puzzles": puzzles, "warnings": [] }));
        }
        let (games, report) = Import::new(Vec::new(), &chosen.rules).read_bytes(name, bytes)?;
        let variant = self.add_variant(&report.rules)?;
        let id = format!("{:016x}-{}", xxhash_rust::xxh3::xxh3_64(bytes), variant.id);
        let archive = Archive::new(id, name, &variant, true, games.into_iter().map(Ok))?;
        let skipped = report
            .bad_games
            .first()
            .map(|first| format!("bad games are left out: {}, starting with {first}", report.skipped));
        let warnings: Vec<String> = skipped.into_iter().chain(report.warnings).take(3).collect();
        let answer = json!({ "variant": variant.describe(), "archive": archive.describe(), "warnings": warnings });
        let mut archives = locked(&self.archives);
        archives.retain(|old| old.id != archive.id);
        let files: Vec<usize> = (0..archives.len()).filter(|&index| archives[index].id != RUN).collect();
        if files.len() == FILES_HELD {
            archives.remove(files[0]);
        }
        archives.push(Arc::new(archive));
        Ok(answer)
    }
}
