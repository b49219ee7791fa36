//! Writing a run so that it can be killed at any moment and carried on.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;

use tafl_files::Folder;

use crate::{Error, GameRecord, Manifest, Result, Row, Run, game, manifest};

/// Appends games to a run.
#[derive(Debug)]
pub struct RunWriter {
    folder: Folder,
    file: File,
    manifest: Manifest,
    rows: u64,
}

impl RunWriter {
    /// Starts a run, or opens the same run to carry on, showing its games so far to `earlier`.
    pub fn open(path: &Path, manifest: &Manifest, mut earlier: impl FnMut(&GameRecord)) -> Result<RunWriter> {
        let folder = Folder::claim(path, manifest::FILE)?;
        let mut manifest = manifest.clone();
        let mut stored = None;
        if folder.file(manifest::FILE).exists() {
            let old = Run::open(path)?.manifest().clone();
            // Format 1 has no columns for them.
            manifest.details = manifest.details.filter(|_| !old.is_format_1());
            let others =
                [("--shard", old.shard == manifest.shard), ("dates or ratings", old.details == manifest.details)];
            if let Some(name) = old.changed_agent(&manifest) {
                let cause = format_args!(
                    "`{name}` played these games with another network or book, so it cannot add to them; choose another --out\n  \
                     a built-in one may change with each release; the games here can still be analysed"
                );
                return Err(Error::input(path.display(), cause));
            }
            folder.check_settings(old.likeness(&manifest).into_iter().chain(others))?;
            // Its earlier games must still be read as those of their own format.
            manifest.format = old.format;
            stored = Some(old);
        } else {
            folder.write_toml(manifest::FILE, &manifest)?;
        }
        let games = folder.file(game::FILE);
        let header = game::header(manifest.details.is_some());
        if !games.exists() {
            folder.write(game::FILE, &header)?;
        }
        // Windows does not let a file that is open for appending be cut.
        let mut file = File::options().read(true).write(true).open(&games).map_err(Error::io(&games))?;
        let mut first_line = vec![0; header.len()];
        if file.read_exact(&mut first_line).is_err() || first_line != header.as_bytes() {
            return Err(Error::input(
                games.display(),
                "another program has rewritten this, so it can be read but not added to; choose another --out",
            ));
        }
        end_last_line(&mut file).map_err(Error::io(&games))?;

        let mut rows = 0;
        for game in Run::open(path)?.games()? {
            let game = game?;
            if game.number != manifest.shard.game(rows) {
                return Err(Error::input(
                    games.display(),
                    format_args!("game {} is missing or out of order", manifest.shard.game(rows)),
                ));
            }
            earlier(&game);
            rows += 1;
        }
        // Asking for fewer games than there are loses none of them.
        manifest.games = manifest.games.max(rows.checked_sub(1).map_or(0, |last| manifest.shard.game(last) + 1));
        if let Some(old) = stored {
            let is_new = rows < manifest.games_in_shard() && old.programs().all(|program| program != manifest.program);
            manifest.program = if is_new { format!("{}, {}", old.program, manifest.program) } else { old.program };
            if is_new || old.games != manifest.games {
                folder.write_toml(manifest::FILE, &manifest)?;
            }
        }
        Ok(RunWriter { folder, file, manifest, rows })
    }

    /// How many games the folder holds.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// Adds the next game, with one write, so that a kill loses no game that was added.
    pub fn append(&mut self, row: &Row) -> Result<()> {
        if row.has_details() && self.manifest.details.is_none() && !self.manifest.is_format_1() {
            let cause = "this run has no columns for dates or ratings; set `details` in its manifest";
            return Err(Error::input(self.folder.path().display(), cause));
        }
        let line = row.text(self.manifest.details.is_some());
        self.file.write_all(line.as_bytes()).map_err(|error| Error::io(&self.folder.file(game::FILE))(error))?;
        self.rows += 1;
        Ok(())
    }

    /// Puts the games on the disk. A run that stops short of its plan by design says so in `run.toml`.
    pub fn finish(mut self) -> Result<()> {
        self.file.sync_data().map_err(Error::io(&self.folder.file(game::FILE)))?;
        if self.rows < self.manifest.games_in_shard() {
            self.manifest.games = self.manifest.shard.game(self.rows);
            self.folder.write_toml(manifest::FILE, &self.manifest)?;
        }
        Ok(())
    }
}

/// Drops a row that a kill cut short, and ends a whole one whose line ending an editor has trimmed.
fn end_last_line(file: &mut File) -> std::io::Result<()> {
    let length = file.metadata()?.len();
    let start = file.seek(SeekFrom::Start(length.saturating_sub(4 << 20)))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    let last_line = tail.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    if game::ends_with_check(last_line) {
        return file.write_all(b"\n");
    }
    if (1..tail.len()).contains(&last_line.len()) {
        file.set_len(start + (tail.len() - last_line.len()) as u64)?;
    }
    file.seek(SeekFrom::End(0)).map(drop)
}
