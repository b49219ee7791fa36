//! The work that a folder holds. Each process adds to a journal and a pack of its own, and reads them all.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tafl_engine::{Position, Side};
use tafl_files::FileLock;
use tafl_records::{Error, Result};
use xxhash_rust::xxh3::xxh3_64;

use crate::examiner::Finding;

pub(crate) const WORK: &str = "work";

/// Where a part lies, and what it shows.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Stored {
    /// The name of its journal and its pack.
    pub pack: String,
    pub offset: u64,
    pub bytes: u64,
    /// Of those bytes.
    pub hash: u64,
    pub plies: usize,
    pub positions: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fact {
    Proved(Stored),
    Split { moves: Vec<(String, f32)>, is_whole: bool },
}

/// A line of a journal.
#[derive(Serialize, Deserialize)]
pub(crate) struct Entry {
    pub position: String,
    pub side: Side,
    pub nodes: u64,
    pub seconds: f32,
    pub fact: Fact,
}

fn pack_path(folder: &Path, name: &str) -> PathBuf {
    folder.join(WORK).join(format!("{name}.gz"))
}

impl Stored {
    /// Its bytes, unless they are missing or damaged.
    pub fn read(&self, folder: &Path) -> Option<Vec<u8>> {
        let mut pack = File::open(pack_path(folder, &self.pack)).ok()?;
        let mut bytes = Vec::new();
        pack.seek(SeekFrom::Start(self.offset)).and_then(|_| pack.take(self.bytes).read_to_end(&mut bytes)).ok()?;
        (xxh3_64(&bytes) == self.hash).then_some(bytes)
    }
}

/// Shows `each` a journal's entries, and gives the length of those that a kill or a power cut has left whole.
fn read(path: &Path, mut each: impl FnMut(Entry) -> Result<(), tafl_engine::Error>) -> Result<u64> {
    let mut reader = BufReader::new(File::open(path).map_err(Error::io(path))?);
    let (mut line, mut length) = (Vec::new(), 0);
    for number in 1.. {
        line.clear();
        reader.read_until(b'\n', &mut line).map_err(Error::io(path))?;
        if !line.ends_with(b"\n") {
            break;
        }
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::input(
                format_args!("{}:{number}", path.display()),
                format_args!("this line is damaged ({cause}); remove it, and its work is done again"),
            )
        };
        each(serde_json::from_slice(&line).map_err(|error| damaged(&error))?).map_err(|error| damaged(&error))?;
        length += line.len() as u64;
    }
    Ok(length)
}

/// Shows `each` the entries of every journal, in a fixed order. One whose part is damaged is left out, to be done again.
pub(crate) fn read_all(folder: &Path, mut each: impl FnMut(Entry) -> Result<(), tafl_engine::Error>) -> Result<()> {
    let paths = fs::read_dir(folder.join(WORK)).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<PathBuf> =
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "jsonl")).collect();
    paths.sort();
    let mut if_sound = |entry: Entry| match &entry.fact {
        Fact::Proved(part) if part.read(folder).is_none() => Ok(()),
        _ => each(entry),
    };
    paths.iter().try_for_each(|path| read(path, &mut if_sound).map(drop))
}

pub(crate) struct Journal {
    name: String,
    path: PathBuf,
    lines: File,
    pack: File,
    /// Lines wait here until their parts are safely on the disk.
    unsaved: String,
    _lock: FileLock,
}

impl Journal {
    pub fn open(folder: &Path, name: &str) -> Result<Journal> {
        let path = folder.join(WORK).join(format!("{name}.jsonl"));
        fs::create_dir_all(folder.join(WORK)).map_err(Error::io(folder))?;
        let lock = FileLock::claim(&path)?;
        let open =
            |path: &Path| File::options().write(true).create(true).truncate(false).open(path).map_err(Error::io(path));
        let mut lines = open(&path)?;
        let pack = open(&pack_path(folder, name))?;
        let length = read(&path, |_| Ok(()))?;
        lines.set_len(length).and_then(|()| lines.seek(SeekFrom::End(0))).map_err(Error::io(&path))?;
        Ok(Journal { name: name.to_owned(), path, lines, pack, unsaved: String::new(), _lock: lock })
    }

    /// Adds a finding, which is not safe from a kill until [`Journal::save`].
    pub fn add(&mut self, position: &Position, finding: Finding, nodes: u64, seconds: f32) -> Result<Entry> {
        let fact = match finding {
            Finding::Proved { plies, positions, part } => {
                let offset = self.pack.seek(SeekFrom::End(0)).map_err(Error::io(&self.path))?;
                self.pack.write_all(&part).map_err(Error::io(&self.path))?;
                Fact::Proved(Stored {
                    pack: self.name.clone(),
                    offset,
                    bytes: part.len() as u64,
                    hash: xxh3_64(&part),
                    plies,
                    positions,
                })
            }
            Finding::Split { moves, is_whole } => {
                let written = |(mv, odds): (tafl_engine::Move, f32)| (mv.to_string(), (odds * 100.0).round() / 100.0);
                Fact::Split { moves: moves.into_iter().map(written).collect(), is_whole }
            }
        };
        let entry = Entry { position: position.record(), side: position.side_to_move(), nodes, seconds, fact };
        self.unsaved += &serde_json::to_string(&entry).map_err(|error| Error::System(error.to_string()))?;
        self.unsaved.push('\n');
        Ok(entry)
    }

    pub fn save(&mut self) -> Result<()> {
        let lines = std::mem::take(&mut self.unsaved);
        self.pack.sync_data().and_then(|()| self.lines.write_all(lines.as_bytes())).map_err(Error::io(&self.path))
    }
}
