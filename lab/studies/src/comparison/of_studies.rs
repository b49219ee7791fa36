//! Finished studies set against each other, with no new games.

use std::fmt;
use std::path::Path;

use serde::Serialize;
use tafl_files::{Folder, as_text, to_csv};
use tafl_jobs::Job;
use tafl_records::{Error, Result};
use tafl_reports::{Options, Page, Pool, Provenance, rounded};

use super::findings::{Change, Level};
use super::report::{level_lines, show_endings, show_levels};
use super::rival::Games;
use super::shifts::Shift;
use crate::difference::Difference;
use crate::observation::Observation;
use crate::{SUMMARY, StoredStudy, Study, Summary};

const MARKER: &str = "studies.toml";
const FORMAT: u32 = 1;

/// What each study shows against the first, as `summary.json` holds it.
#[derive(Serialize)]
pub struct StudiesCompared {
    /// The first study's.
    pub variant: String,
    pub effects: Vec<StudyEffect>,
    pub warnings: Vec<String>,
    #[serde(flatten)]
    pub provenance: Provenance,
}

#[derive(Serialize)]
pub struct StudyEffect {
    pub variant: String,
    /// At the strongest rung where the two had like players.
    #[serde(flatten)]
    pub change: Change,
    pub rung: String,
    pub human_effect: Option<f64>,
    pub headline: &'static str,
    pub text: String,
    pub levels: Vec<Level>,
    pub shifts: Vec<Shift>,
    pub folder: String,
}

struct ComparedStudy {
    stored: StoredStudy,
    label: String,
    summary: Summary,
    observation: Observation,
    /// By the rung's name, weakest first.
    games: Vec<(String, Games)>,
}

impl ComparedStudy {
    fn read(path: &Path, job: &Job) -> Result<ComparedStudy> {
        let stored = StoredStudy::open(path)?;
        let summary = stored.summary()?;
        let mut pool = Pool::new(Options::default());
        stored.runs()?.iter().try_for_each(|run| pool.add_run(run, || job.check()))?;
        let mut games = Vec::new();
        for level in stored.study.ladder()?.into_iter().filter(|level| !level.role.is_check()) {
            let pairings: Vec<[&str; 2]> =
                level.pairings.iter().map(|seats| seats.each_ref().map(|seat| seat.name.as_str())).collect();
            let source = format!("{} {}", path.display(), level.name);
            let mut played = Games::new(&pool, &level.name, stored.study.rules.name(), &pairings, source);
            played.lines = summary.verdict.lines_at(&level.name);
            games.push((level.name.clone(), played));
        }
        let observation = Observation::read(&stored.study, &summary, path)?;
        Ok(ComparedStudy { label: summary.variant.clone(), stored, summary, observation, games })
    }

    fn games(&self, rung: &str) -> Option<&Games> {
        self.games.iter().find(|(name, _)| name == rung).map(|(_, games)| games)
    }
}

/// Refuses two studies whose rungs have one name and different players.
fn check_alike(base: &ComparedStudy, other: &ComparedStudy) -> Result<()> {
    let (ours, theirs) = (&base.stored.study, &other.stored.study);
    let settings = [
        ("--nodes", ours.effort.nodes == theirs.effort.nodes || !ours.has_ladder()),
        ("openings", ours.openings == theirs.openings),
        ("--max-plies", ours.max_plies == theirs.max_plies),
        ("--agent", ours.agent == theirs.agent || ours.has_ladder() && theirs.has_ladder()),
    ];
    let Some((setting, _)) = settings.iter().find(|(_, is_same)| !is_same) else { return Ok(()) };
    let cause = format!(
        "this study and {} have different {setting}, so their players are not alike; give the two variants to `tafl compare` instead",
        base.stored.folder.display()
    );
    Err(Error::input(other.stored.folder.display(), cause))
}

fn cautions(base: &ComparedStudy, other: &ComparedStudy, rung: &str) -> Vec<String> {
    let learning = |side: &ComparedStudy| {
        let study: &Study = &side.stored.study;
        (study.networks_to_learn() > 0).then(|| (study.learning_words(), study.own_recipe()))
    };
    let is_neural = rung.contains("neural");
    let networks = |side: &ComparedStudy| side.games(rung).map_or(0, |games| games.by_network.len());
    let is_stalled = |side: &ComparedStudy| side.games(rung).is_some_and(|games| games.all.stalls());
    let cautions = [
        (!is_neural, "no network has a say in this effect, and these players may be better at one side"),
        (
            [base, other].iter().any(|side| side.summary.verdict.rung != rung),
            "the two verdicts do not rest on like networks, so this is the heuristic's effect",
        ),
        (
            is_neural && base.observation.start != other.observation.start,
            "the two began from different networks, which may be better at different sides",
        ),
        (
            is_neural && learning(base) != learning(other),
            "the two learned for different times, or by different recipes",
        ),
        (
            is_neural && networks(base).min(networks(other)) < 2,
            "a study with one network cannot show the luck of learning, so the interval is too narrow",
        ),
        (base.observation.begun_by != other.observation.begun_by, "the two were played by different versions of tafl"),
        (
            is_stalled(base) || is_stalled(other),
            "over 5% of the games are unfinished, and the effect counts finished games alone",
        ),
    ];
    cautions.iter().filter(|(is_so, _)| *is_so).map(|(_, caution)| format!("{}: {caution}", other.label)).collect()
}

fn effect(base: &ComparedStudy, other: &ComparedStudy) -> Result<(StudyEffect, Vec<String>)> {
    check_alike(base, other)?;
    let like = base.observation.like_rung(&other.observation, "variant");
    let games = like.and_then(|(rung, ..)| Some((rung, base.games(rung)?, other.games(rung)?)));
    let cause =
        "the two studies have no finished games of like players; give the two variants to `tafl compare` instead";
    let (rung, before, after) = games.ok_or_else(|| Error::input(other.stored.folder.display(), cause))?;
    let level = |(name, games): &(String, Games)| {
        Some(Level { players: name.clone(), change: Change::between(games, other.games(name)?) })
    };
    let people = [base, other].map(|side| side.summary.human_estimate.as_ref());
    let change = Change::between(before, after);
    let effect = StudyEffect {
        variant: other.label.clone(),
        rung: rung.to_owned(),
        human_effect: people[0]
            .zip(people[1])
            .filter(|(before, after)| before.rung == after.rung)
            .map(|(before, after)| rounded(after.defender_score - before.defender_score)),
        headline: change.headline(),
        text: change.sentence(rung),
        change,
        levels: base.games.iter().filter_map(level).collect(),
        shifts: Shift::all(before, after),
        folder: other.stored.folder.to_string_lossy().into_owned(),
    };
    Ok((effect, cautions(base, other, rung)))
}

#[derive(Default, Serialize)]
struct Players {
    variant: String,
    players: String,
}

impl StudiesCompared {
    /// The first study is the base. With `out`, it also writes a report.
    pub fn new(studies: &[&Path], out: Option<&Path>, command: &str, job: &Job) -> Result<StudiesCompared> {
        let mut sides =
            studies.iter().map(|path| ComparedStudy::read(path, job)).collect::<Result<Vec<ComparedStudy>>>()?;
        if sides.len() < 2 {
            return Err(Error::Input("give two studies' folders or more, the base first".to_owned()));
        }
        let names: Vec<String> = sides.iter().map(|side| side.label.clone()).collect();
        for side in sides.iter_mut().filter(|side| names.iter().filter(|name| **name == side.label).count() > 1) {
            side.label = format!("{} ({})", side.label, side.stored.folder.display());
        }
        let (effects, warnings): (Vec<_>, Vec<_>) =
            sides[1..].iter().map(|other| effect(&sides[0], other)).collect::<Result<_>>()?;
        let method = format!(
            "{} finished studies were compared, with no new games. {} {} An effect is the difference between two studies' scores, at the strongest level of skill where they had like players. {}",
            sides.len(),
            sides[0].stored.study.play_words(),
            Provenance::SCORE,
            Difference::INTERVAL_WORDS
        );
        let provenance = Provenance::new(command, &method);
        let compared =
            StudiesCompared { variant: sides[0].label.clone(), effects, warnings: warnings.concat(), provenance };
        out.iter().try_for_each(|out| compared.write(&sides, &Folder::claim(out, MARKER)?))?;
        Ok(compared)
    }

    fn write(&self, sides: &[ComparedStudy], folder: &Folder) -> Result<()> {
        folder.write(MARKER, format!("format = {FORMAT}\n"))?;
        let row = |effect: &StudyEffect, players: &str, change: &Change| {
            (
                Players { variant: as_text(&effect.variant).into_owned(), players: as_text(players).into_owned() },
                change.clone(),
            )
        };
        let levels = self
            .effects
            .iter()
            .flat_map(|effect| effect.levels.iter().map(move |level| row(effect, &level.players, &level.change)));
        folder.write(
            "effects.csv",
            to_csv(self.effects.iter().map(|effect| row(effect, &effect.rung, &effect.change)))?,
        )?;
        folder.write("levels.csv", to_csv(levels)?)?;
        let mut page = Page::new(&format!("Studies set against that of {}", self.variant));
        page.cautions(&self.warnings);
        for (effect, other) in self.effects.iter().zip(&sides[1..]) {
            let headline = format!("{}: {}", effect.variant, effect.headline.to_lowercase());
            page.verdict(&other.stored.study.rules, &headline, std::slice::from_ref(&effect.text));
            show_levels(&mut page, "The effect at each level of skill", &effect.levels);
            show_endings(&mut page, &effect.shifts);
            page.rules(&other.stored.study.rules);
        }
        folder.write(Page::FILE, page.finish(&self.provenance))?;
        Ok(folder.write(SUMMARY, format!("{:#}\n", serde_json::json!(self)))?)
    }
}

impl fmt::Display for StudiesCompared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.effects.iter().try_for_each(|effect| {
            writeln!(f, "{}, against {}: {}.", effect.variant, self.variant, effect.headline.to_lowercase())?;
            writeln!(f, "{}\n{}", effect.text, level_lines(&effect.levels))
        })
    }
}
