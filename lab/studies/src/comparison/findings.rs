//! From a comparison's games to each variant's effect, by the method in `docs/reference/statistics.md`.

use serde::Serialize;
use tafl_evaluation::is_another_game;
use tafl_files::{Folder, as_text, to_csv};
use tafl_records::Result;
use tafl_reports::{Provenance, Rung, percent, rounded};

use super::rival::{Games, Players, Rival, folder_name};
use super::shifts::{self, Shift};
use super::{Comparison, State};
use crate::difference::{Difference, points_text};
use crate::human::HumanRecord;
use crate::mean;
use crate::proof::ProvedStart;

/// With less time than this, a network hardly leaves its ancestor.
pub(crate) const LEAST_SECONDS: f64 = 15.0;
/// How the warning of that begins.
pub(crate) const TOO_SHORT: &str = "each network learned for under";
/// Past this score, one side has little more to gain.
const LOPSIDED: f64 = 0.95;

/// What a comparison found, as `summary.json` holds it.
#[derive(Serialize)]
pub struct Findings {
    /// The base.
    pub variant: String,
    pub started_from: Option<String>,
    /// For each variant, and how long each learned.
    pub networks: usize,
    pub seconds_each: f64,
    pub effects: Vec<Effect>,
    pub warnings: Vec<String>,
    #[serde(flatten)]
    pub provenance: Provenance,
}

/// What one variant does to the defenders' score, as some players find it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Change {
    /// None of these is known if the players finished no game under one of the two.
    pub effect: Option<f64>,
    pub ci_low: Option<f64>,
    pub ci_high: Option<f64>,
    pub base_defender_score: Option<f64>,
    pub defender_score: Option<f64>,
    pub base_games: u64,
    pub games: u64,
}

#[derive(Serialize)]
pub struct Level {
    pub players: String,
    #[serde(flatten)]
    pub change: Change,
}

#[derive(Serialize)]
pub struct Effect {
    pub variant: String,
    /// In deep play.
    #[serde(flatten)]
    pub change: Change,
    pub human_effect: Option<f64>,
    /// Had every unfinished game, of both variants, gone to that side.
    pub effect_if_attackers_win_unfinished: f64,
    pub effect_if_defenders_win_unfinished: f64,
    pub headline: &'static str,
    pub text: String,
    /// How the games differ, in sentences.
    pub why: Vec<String>,
    /// By skill.
    pub levels: Vec<Level>,
    /// One set of networks under both rules: the base's, and then this variant's.
    pub checks: [Level; 2],
    pub shifts: Vec<Shift>,
    pub folder: String,
}

impl Change {
    pub(super) fn between(base: &Games, other: &Games) -> Change {
        let (before, after) = (base.score(), other.score());
        let difference = before.as_ref().zip(after.as_ref()).map(|pair| Difference::of_shares(&[pair], 0.0));
        Change {
            effect: difference.map(|difference| difference.value),
            ci_low: difference.map(|difference| difference.low),
            ci_high: difference.map(|difference| difference.high),
            base_defender_score: before.map(|score| rounded(score.value)),
            defender_score: after.map(|score| rounded(score.value)),
            base_games: base.all.games,
            games: other.all.games,
        }
    }

    /// The effect and its bounds.
    pub(super) fn estimate(&self) -> Option<[f64; 3]> {
        Some([self.effect?, self.ci_low?, self.ci_high?])
    }

    fn is_clear(&self) -> bool {
        self.estimate().is_some_and(|[_, low, high]| low > 0.0 || high < 0.0)
    }

    pub(super) fn headline(&self) -> &'static str {
        match self.estimate() {
            None => "No answer",
            Some([_, low, _]) if low > 0.0 => "Helps the defenders",
            Some([_, _, high]) if high < 0.0 => "Helps the attackers",
            Some(_) => "No clear effect",
        }
    }

    pub(super) fn sentence(&self, play: &str) -> String {
        match (self.estimate(), self.base_defender_score, self.defender_score) {
            (Some(estimate), Some(before), Some(after)) => format!(
                "In {play} play the defenders' score goes from {} to {}. In points, that is {}.",
                percent(before),
                percent(after),
                points_text(estimate)
            ),
            _ => "In strong play no game was finished under one of the two; raise --max-plies.".to_owned(),
        }
    }

    pub(super) fn contradicts(&self, other: &Change) -> bool {
        let both = self.estimate().zip(other.estimate());
        both.is_some_and(|([_, low, high], [_, other_low, other_high])| low > other_high || high < other_low)
    }
}

impl Effect {
    fn new(rivals: &[Rival], index: usize, human_scores: &[Result<f64, String>]) -> Effect {
        let (base, other) = (&rivals[0], &rivals[index]);
        let change = Change::between(base.deep(), other.deep());
        let level = |players: Players| Level {
            players: players.name().to_owned(),
            change: Change::between(&base.games[&players], &other.games[&players]),
        };
        let check =
            |players: &str, base, other| Level { players: players.to_owned(), change: Change::between(base, other) };
        let if_unfinished = |score: fn(&Rung) -> f64| {
            let of = |rival: &Rival| mean(rival.deep().by_network.iter().map(score));
            rounded(of(other) - of(base))
        };
        let human = |index: usize| {
            human_scores[index].as_ref().map_err(|cause| format!("under {} {cause}", rivals[index].label))
        };
        let human_effect = human(0).and_then(|before| Ok(rounded(human(index)? - before)));
        let people = match (&human_effect, [base, other].map(|rival| HumanRecord::of(&rival.rules))) {
            (_, [Some(before), Some(after)]) if before.variant != after.variant => format!(
                "Between people, the defenders have scored {:.0}% (in {} games) and {:.0}% (in {}).",
                100.0 * before.defender_score,
                before.games,
                100.0 * after.defender_score,
                after.games
            ),
            (Err(cause), _) => format!("Between people there is no estimate, since {cause}."),
            (Ok(effect), _) if change.is_clear() => {
                format!(
                    "Between people, expect a smaller change: very roughly {:+} points.",
                    (100.0 * effect).round() as i32
                )
            }
            _ => "Between people, expect any change to be smaller.".to_owned(),
        };
        let shifts = Shift::all(base.deep(), other.deep());
        Effect {
            variant: other.label.clone(),
            human_effect: human_effect.ok(),
            effect_if_attackers_win_unfinished: if_unfinished(|rung| rung.score_if_attackers_win_unfinished),
            effect_if_defenders_win_unfinished: if_unfinished(|rung| rung.score_if_defenders_win_unfinished),
            headline: match [base, other].map(Rival::is_mostly_drawn) {
                [false, true] => "Makes most games draws",
                [true, false] => "Turns draws into results",
                _ => change.headline(),
            },
            text: format!("{} {people}", change.sentence("strong")),
            change,
            why: shifts::explain(&shifts, base, other),
            levels: Players::SKILLS.map(level).into(),
            checks: [
                check("base networks on both", base.deep(), &other.games[&Players::Visitors(0)]),
                check("changed networks on both", &base.games[&Players::Visitors(index)], other.deep()),
            ],
            shifts,
            folder: folder_name(index),
        }
    }

    /// The weightiest first.
    fn cautions(&self) -> Vec<String> {
        let mut cautions = Vec::new();
        let Some([_, low, high]) = self.change.estimate() else { return cautions };
        let [by_base, by_own] = self.checks.each_ref().map(|check| &check.change);
        if let (true, Some(first), Some(second)) = (by_base.contradicts(by_own), by_base.effect, by_own.effect) {
            cautions.push(format!(
                "the base's networks put the effect at {:+.0} points and the changed rules' at {:+.0}, so it depends on what the players have learned; more --minutes may move it",
                100.0 * first, 100.0 * second
            ));
        }
        let bounds = [self.effect_if_attackers_win_unfinished, self.effect_if_defenders_win_unfinished];
        if bounds.iter().any(|bound| !(low..=high).contains(bound)) {
            cautions.push(format!(
                "the effect counts finished games alone; it would be {:+.0} points if the attackers won the unfinished ones, and {:+.0} if the defenders did",
                100.0 * bounds[0], 100.0 * bounds[1]
            ));
        }
        let scores = [self.change.base_defender_score, self.change.defender_score].map(|score| score.unwrap_or(0.5));
        if scores.iter().all(|&score| score > LOPSIDED) || scores.iter().all(|&score| score < 1.0 - LOPSIDED) {
            cautions.push("one side nearly always wins under both, which leaves little room for an effect; look at the weaker levels of skill".to_owned());
        }
        cautions.into_iter().map(|caution| format!("{}: {caution}", self.variant)).collect()
    }
}

#[derive(Default, Serialize)]
struct Variant {
    variant: String,
}

#[derive(Default, Serialize)]
struct HumanEffect {
    human_effect: Option<f64>,
}

#[derive(Default, Serialize)]
struct LevelName {
    players: String,
}

/// What can be said before any game is played.
pub(super) fn warnings_of_rules(rivals: &[Rival]) -> Vec<String> {
    let mut warnings = Vec::new();
    for (index, Rival { rules, label, .. }) in rivals.iter().enumerate() {
        warnings.extend(rules.warnings().iter().map(|warning| format!("{label}: {warning}")));
        if index > 0 && *rules == rivals[0].rules {
            warnings.push(format!("{label} plays just as the base does, so its effect is luck alone"));
        }
    }
    warnings
}

impl Findings {
    pub(super) fn new(comparison: &Comparison, rivals: &[Rival], state: &State, command: &str) -> Findings {
        let proofs: Vec<Option<ProvedStart>> = rivals.iter().map(|rival| ProvedStart::of(&rival.rules)).collect();
        let human_scores: Vec<_> =
            rivals.iter().zip(&proofs).map(|(rival, proof)| rival.human_score(proof.as_ref())).collect();
        let effects: Vec<Effect> = (1..rivals.len()).map(|index| Effect::new(rivals, index, &human_scores)).collect();
        let seconds_each = rounded(60.0 * state.minutes_each.unwrap_or(0.0));

        let proved = |(rival, proof): (&Rival, &Option<ProvedStart>)| {
            Some(format!("{}: {}", rival.label, proof.as_ref()?.sentence()))
        };
        let mut warnings: Vec<String> = rivals.iter().zip(&proofs).filter_map(proved).collect();
        warnings.extend(warnings_of_rules(rivals));
        if seconds_each < LEAST_SECONDS {
            warnings.push(format!(
                "{TOO_SHORT} {LEAST_SECONDS} s, which is too little to find what a change opens up; give --minutes {} or more",
                (comparison.minutes * LEAST_SECONDS / seconds_each).ceil()
            ));
        }
        let drawn = rivals.iter().filter(|rival| rival.is_mostly_drawn());
        warnings.extend(
            drawn.map(|rival| format!("{}: most games are drawn, which pulls its score to a half", rival.label)),
        );
        let strangers =
            rivals.iter().filter(|rival| state.start.is_some() && is_another_game(&rivals[0].rules, &rival.rules));
        warnings.extend(strangers.map(|rival| format!(
            "{} has another goal, set-up or king than the base, for which the start was chosen, so its networks may still play one side badly; check its score with tafl study",
            rival.label
        )));
        warnings.extend(effects.iter().flat_map(Effect::cautions));
        let started_from = state.start.as_ref().map(|start| start.name.clone());
        Findings {
            provenance: Provenance::new(command, &comparison.method(started_from.as_deref(), seconds_each)),
            variant: rivals[0].label.clone(),
            started_from,
            networks: comparison.networks,
            seconds_each,
            effects,
            warnings,
        }
    }

    pub(super) fn write_tables(&self, folder: &Folder) -> Result<()> {
        let name = |effect: &Effect| Variant { variant: as_text(&effect.variant).into_owned() };
        let effects = self
            .effects
            .iter()
            .map(|effect| (name(effect), effect.change.clone(), HumanEffect { human_effect: effect.human_effect }));
        let levels = self.effects.iter().flat_map(|effect| {
            let levels = effect.levels.iter().chain(&effect.checks);
            levels.map(move |level| (name(effect), LevelName { players: level.players.clone() }, level.change.clone()))
        });
        let shifts =
            self.effects.iter().flat_map(|effect| effect.shifts.iter().map(move |shift| (name(effect), shift.clone())));
        folder.write("effects.csv", to_csv(effects)?)?;
        folder.write("levels.csv", to_csv(levels)?)?;
        folder.write("shifts.csv", to_csv(shifts)?)?;
        Ok(folder.write(crate::SUMMARY, format!("{:#}\n", serde_json::json!(self)))?)
    }
}
