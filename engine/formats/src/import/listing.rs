//! The files that the paths given to `import` stand for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use tafl_records::{Error, Result};

use super::written::quote;

/// The formats that hold only games. A folder stands for its files of the first kind that it has.
const KINDS: [&[&str]; 2] = [&[".otg"], &[".pgn", ".tafl", "gamelog.txt"]];
/// What `export` writes beside its games.
const NO_GAMES: [&str; 2] = ["export.toml", "positions.csv"];

#[derive(Default)]
pub(super) struct Listing {
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Listing {
    pub fn of(paths: &[PathBuf]) -> Result<Listing> {
        let mut listing = Listing::default();
        for path in paths {
            match std::fs::metadata(path).map_err(Error::io(path))? {
                kind if kind.is_file() => listing.files.push(path.clone()),
                kind if kind.is_dir() => listing.add_folder(path)?,
                _ => return Err(Error::input(path.display(), "this is not a plain file; save it as one first")),
            }
        }
        let mut seen = HashSet::new();
        match listing.files.iter().find(|file| !seen.insert(file.canonicalize().ok())) {
            Some(file) => Err(Error::input(file.display(), "this file is named twice")),
            None => Ok(listing),
        }
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let entries = std::fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut entries: Vec<PathBuf> = entries.map_err(Error::io(folder))?;
        entries.retain(|entry| !name(entry).starts_with('.') && !NO_GAMES.contains(&name(entry).as_str()));
        entries.sort();
        let is_of = |kind: &[&str], entry: &Path| {
            entry.is_file() && kind.iter().any(|ending| name(entry).to_lowercase().ends_with(ending))
        };
        let kind = KINDS.into_iter().find(|kind| entries.iter().any(|entry| is_of(kind, entry)));
        let kind = kind.ok_or_else(|| {
            Error::input(folder.display(), "this folder has no .otg, .pgn, .tafl or gameLog.txt file")
        })?;
        let (files, others): (Vec<PathBuf>, Vec<PathBuf>) = entries.into_iter().partition(|entry| is_of(kind, entry));
        self.files.extend(files);
        self.warnings.extend(others.first().map(|first| {
let folder = folder.display();
let count = others.len();
let first = quote(&name(first));
            format!("{folder}: its other files and folders are left out ({count}, such as {first}); name any that hold games")
        }));
        Ok(())
    }
}
