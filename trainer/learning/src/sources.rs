//! Where `train` finds its games: runs, and learning folders that kept their positions.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tafl_engine::{Position, Reason, Rules, Side};
use tafl_records::{Error, GameRecord, Manifest, Result, Run};

use crate::kept;
use crate::learn::State;
use crate::targets::{Ply, ScoredGame};

pub enum Source {
    Run(Box<Run>),
    Learning { folder: PathBuf, state: Box<State> },
}

/// Before format 2, a run held the attackers' scores as their network's thrift had bent them.
fn may_be_bent(manifest: &Manifest, attackers: &str) -> bool {
    let is_neural = manifest.agents.iter().any(|agent| agent.name == attackers && agent.network.is_some());
    manifest.format == 1 && is_neural && manifest.rules.quiet_limit().is_none()
}

fn scored(game: &GameRecord, manifest: &Manifest) -> ScoredGame {
    let is_bent = may_be_bent(manifest, &game.attackers);
    let plies = game.played.iter().zip(&game.scores).enumerate().map(|(ply, (made, score))| Ply {
        played: made.mv(),
        best: (ply >= game.opening_plies).then(|| made.mv()),
        score: score.filter(|_| !is_bent || made.piece().side() == Side::Defenders).map(|thousandths| 10 * thousandths),
    });
    // People's unfinished games were mostly abandoned, and a forfeit or a fallen flag says no more.
    let is_earned = match game.reason {
        Some(Reason::Forfeit | Reason::Timeout) => false,
        reason => reason == Some(Reason::MoveCap) || game.winner.score(Side::Defenders).is_some(),
    };
    ScoredGame {
        start: Position::start(&manifest.rules),
        plies: plies.collect(),
        winner: is_earned.then_some(game.winner),
    }
}

fn tables(folder: &Path, state: &State) -> impl Iterator<Item = PathBuf> {
    (1..=state.last().generation).map(|generation| kept::file(folder, generation)).filter(|table| table.exists())
}

impl Source {
    fn open(path: &Path) -> Result<Source> {
        match State::read(path)? {
            None => Ok(Source::Run(Box::new(Run::open(path)?))),
            Some(state) if tables(path, &state).next().is_some() => {
                Ok(Source::Learning { folder: path.to_owned(), state: Box::new(state) })
            }
            Some(_) => Err(Error::input(
                path.display(),
                "this learning did not keep its positions; carry it on with --keep-positions",
            )),
        }
    }

    /// Opens sources of one variant, each of which has games of its own.
    pub fn open_all(paths: &[PathBuf]) -> Result<Vec<Source>> {
        let mut sources: Vec<Source> = Vec::new();
        for path in paths {
            let source = Source::open(path)?;
            if let Some(first) = sources.first().filter(|first| !first.rules().same_board_game(source.rules())) {
                let keys = source.rules().differing_keys(first.rules()).join(", ");
                let cause = format!("its rules differ from the first run's in {keys}; a network is for one variant");
                return Err(Error::input(path.display(), cause));
            }
            if sources.iter().any(|earlier| earlier.has_same_games(&source)) {
                return Err(Error::input(
                    path.display(),
                    "an earlier run has the same games, by its settings and seed; name it once",
                ));
            }
            sources.push(source);
        }
        Ok(sources)
    }

    fn has_same_games(&self, other: &Source) -> bool {
        match (self, other) {
            (Source::Run(one), Source::Run(other)) => {
                one.manifest().same_games(other.manifest()) && one.manifest().shard == other.manifest().shard
            }
            _ => self.rules() == other.rules() && self.description() == other.description(),
        }
    }

    pub fn rules(&self) -> &Rules {
        match self {
            Source::Run(run) => &run.manifest().rules,
            Source::Learning { state, .. } => &state.rules,
        }
    }

    /// What it is known by, however many games it has come to hold.
    pub fn description(&self) -> Value {
        match self {
            Source::Run(run) => {
                let Manifest { agents, seed, shard, imported, .. } = run.manifest();
                json!({ "agents": agents, "seed": seed, "shard": shard, "imported": imported })
            }
            Source::Learning { state, .. } => json!({ "seed": state.seed, "from": state.from, "recipe": state.recipe }),
        }
    }

    /// A warning, if it holds only some of the games that it played.
    pub(crate) fn gaps(&self) -> Option<String> {
        let Source::Learning { folder, state } = self else { return None };
        let (held, played) = (tables(folder, state).count(), state.last().generation);
        let name = folder.display();
        (held < played as usize).then(|| {
            format!("warning: {name} holds the games of {held} of its {played} generations; --keep-positions keeps all")
        })
    }

    pub fn for_each_game(&self, mut each: impl FnMut(ScoredGame) -> Result<()>) -> Result<()> {
        match self {
            Source::Run(run) => run.games()?.try_for_each(|game| each(scored(&game?, run.manifest()))),
            Source::Learning { folder, state } => {
                tables(folder, state).try_for_each(|table| kept::read(&table, &state.rules, &mut each))
            }
        }
    }
}
