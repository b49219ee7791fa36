//! What a review's folder keeps, so that it can be carried on.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tafl_agents::Entrant;
use tafl_engine::Rules;
use tafl_files::{Folder, read_toml};
use tafl_records::{AgentEntry, Error, Result};

use super::Reviewed;
use crate::MoveReview;

pub(super) const SETTINGS: &str = "review.toml";
const JOURNAL: &str = "reviewed.jsonl";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Settings {
    format: u32,
    judge: AgentEntry,
    rules: Rules,
}

/// A line of the journal.
#[derive(Serialize, Deserialize)]
struct Entry {
    game: u64,
    fingerprint: String,
    moves: Vec<MoveReview>,
}

fn fingerprint(game: &Reviewed) -> String {
    format!("{:016x}", game.record.fingerprint())
}

/// A file with a line for each game that is done.
pub(super) struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Gives the first `games` their stored reviews, and says how many have them.
    pub fn open(folder: &Folder, rules: &Rules, judge: &Entrant, games: &mut [Reviewed]) -> Result<(Journal, usize)> {
        let settings = Settings { format: FORMAT, judge: tafl_selfplay::agent_entry(judge), rules: rules.clone() };
        if folder.file(SETTINGS).exists() {
            let old: Settings = read_toml(&folder.file(SETTINGS), FORMAT)?;
            folder
                .check_settings([("rules", old.rules == settings.rules), ("--agent", old.judge == settings.judge)])?;
        } else {
            folder.write_toml(SETTINGS, &settings)?;
        }
        let (path, mut bytes) = (folder.file(JOURNAL), Vec::new());
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let mut file =
            file.and_then(|mut file| file.read_to_end(&mut bytes).map(|_| file)).map_err(Error::io(&path))?;
        // A kill may have cut the last line short.
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let mut done = 0;
        for line in bytes[..whole].split_inclusive(|&byte| byte == b'\n') {
            let place = format!("{}:{}", path.display(), done + 1);
            let damaged =
                || Error::input(&place, "this line is damaged; remove it and those after it, and they are done again");
            let entry: Entry = serde_json::from_slice(line).map_err(|_| damaged())?;
            let is_same = games
                .get(done)
                .is_some_and(|game| game.record.number == entry.game && fingerprint(game) == entry.fingerprint);
            let games_there = format!("games (number {} is in place {})", entry.game, done + 1);
            folder.check_settings([(games_there.as_str(), is_same)])?;
            if entry.moves.len() != games[done].record.played.len()
                || entry.moves.iter().any(|review| review.best_line.is_empty())
            {
                return Err(damaged());
            }
            games[done].reviews = entry.moves;
            done += 1;
        }
        file.set_len(whole as u64).and_then(|()| file.seek(SeekFrom::End(0))).map_err(Error::io(&path))?;
        Ok((Journal { path, file }, done))
    }

    pub fn append(&mut self, game: &Reviewed) -> Result<()> {
        let entry = Entry { game: game.record.number, fingerprint: fingerprint(game), moves: game.reviews.clone() };
        self.file.write_all(format!("{}\n", serde_json::json!(entry)).as_bytes()).map_err(Error::io(&self.path))
    }
}
