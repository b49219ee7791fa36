//! A few games that show how a variant usually goes, as a run for the board to open.

use std::collections::BTreeMap;

use tafl_engine::{Position, Reason, WrittenMove};
use tafl_records::{Error, GameRecord, Manifest, Openings, Result, Run, RunWriter, Schedule};
use tafl_reports::{Diagram, percent};

use super::rival::Rival;
use super::shifts::ending_words;

pub(super) const FOLDER: &str = "typical";
const ENDINGS_SHOWN: usize = 4;
/// A rarer ending is not typical.
const USUAL_SHARE: f64 = 0.05;
/// Enough of each network's games to find a usual length.
const GAMES_READ: usize = 100;

/// For each of the commonest endings of deep play, the game of middling length.
pub(super) fn choose(rival: &Rival) -> Result<Vec<GameRecord>> {
    let mut by_ending: BTreeMap<Option<Reason>, Vec<GameRecord>> = BTreeMap::new();
    for run in &rival.deep().runs {
        for game in Run::open(run)?.games()?.take(GAMES_READ) {
            let game = game?;
            by_ending.entry(game.reason).or_default().push(game);
        }
    }
    let mut endings: Vec<Vec<GameRecord>> = by_ending.into_values().collect();
    endings.sort_by_key(|games| std::cmp::Reverse(games[0].reason.map(|reason| rival.deep().all.ended_by(reason))));
    let deep = &rival.deep().all;
    let commonest = endings.first().map(|games| games[0].reason);
    let is_usual = |reason| deep.share(deep.ended_by(reason)) >= USUAL_SHARE;
    endings.retain(|games| Some(games[0].reason) == commonest || games[0].reason.is_some_and(is_usual));
    let middling = |(number, mut games): (u64, Vec<GameRecord>)| {
        games.sort_by_key(|game| game.played.len());
        let mut game = games.swap_remove(games.len() / 2);
        game.number = number;
        game
    };
    Ok((0..).zip(endings).take(ENDINGS_SHOWN).map(middling).collect())
}

/// Writes them in place of any earlier choice.
pub(super) fn write(rival: &Rival, games: &[GameRecord]) -> Result<()> {
    let out = rival.folder.file(FOLDER);
    if out.exists() {
        std::fs::remove_dir_all(&out).map_err(Error::io(&out))?;
    }
    let mut manifest = Manifest::new(&rival.rules, Schedule::Import, Vec::new(), games.len() as u64);
    manifest.openings = Openings::none();
    manifest.imported = Some(format!("{:016x}", games.iter().fold(0, |hash, game| hash ^ game.fingerprint())));
    let mut writer = RunWriter::open(&out, &manifest, |_| {})?;
    games.iter().try_for_each(|game| writer.append(&game.to_row()))?;
    writer.finish()
}

/// How the game ends.
pub(super) fn diagram(rival: &Rival, game: &GameRecord) -> Diagram {
    let mut position = Position::start(&rival.rules);
    game.played.iter().for_each(|made| _ = position.make(made.mv()));
    let deep = &rival.deep().all;
    let reason = game.reason.unwrap_or(Reason::Adjudicated);
    let last = game.played.last();
    Diagram {
        position,
        moves: Vec::from_iter(last.map(|made| made.mv())),
        title: format!("Game {}: {}", game.number, ending_words(reason)),
        caption: vec![
            format!(
                "{} plies{}",
                game.played.len(),
                last.map_or(String::new(), |made| format!(", the last {}", WrittenMove::from(made)))
            ),
            format!("{} of the games end so", percent(deep.share(deep.ended_by(reason)))),
        ],
    }
}
