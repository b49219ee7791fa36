//! How the games of deep play differ between two variants: their endings, lengths and first moves.

use std::collections::BTreeSet;

use serde::Serialize;
use tafl_analysis::Interval;
use tafl_engine::Reason;
use tafl_reports::{Rung, rounded};

use super::rival::{Games, Rival};
use crate::difference::{Difference, Measure};

/// A share that moves by less than this is not worth a sentence.
const NOTABLE: f64 = 0.03;
const PLIES: &str = "plies";

/// A row of `shifts.csv`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Shift {
    /// A way to end or `draw`, as a share of the games; or `plies`, their mean length.
    pub measure: &'static str,
    pub base: f64,
    pub other: f64,
    pub shift: f64,
    pub ci_low: f64,
    pub ci_high: f64,
    /// To follow "games".
    #[serde(skip)]
    pub words: &'static str,
}

pub(super) fn ending_words(reason: Reason) -> &'static str {
    match reason {
        Reason::Escape => "won by the king's escape",
        Reason::ExitFort => "won by an exit fort",
        Reason::KingCaptured => "won by taking the king",
        Reason::Encircled => "won by encirclement",
        Reason::NoMoves => "lost for want of a move",
        Reason::Repetition => "ended by repetition",
        Reason::QuietLimit => "ended by the quiet limit",
        Reason::MoveCap => "left unfinished",
        _ => "ended by the referee",
    }
}

fn share(games: &Games, count: impl Fn(&Rung) -> u64) -> Option<Measure> {
    let pooled = games.all.share(count(&games.all));
    let Interval { low, high } = Interval::wilson(pooled, games.all.effective_games.max(1.0));
    games.measure(|rung| Some(rung.share(count(rung))), [pooled - low, high - pooled])
}

impl Shift {
    /// Each way to end, the draws, and last the length.
    pub(super) fn all(base: &Games, other: &Games) -> Vec<Shift> {
        let shift = |measure, words, of: &dyn Fn(&Games) -> Option<Measure>| {
            let (base, other) = (of(base)?, of(other)?);
            let difference = if measure == PLIES { Difference::of } else { Difference::of_shares };
            let Difference { value, low, high } = difference(&[(&base, &other)], 0.0);
            Some(Shift {
                measure,
                base: rounded(base.value),
                other: rounded(other.value),
                shift: value,
                ci_low: low,
                ci_high: high,
                words,
            })
        };
        let reasons: BTreeSet<Reason> = base.all.reasons().chain(other.all.reasons()).collect();
        let ending = |reason: Reason| {
            shift(reason.name(), ending_words(reason), &|games| share(games, |rung| rung.ended_by(reason)))
        };
        let draws = shift("draw", "drawn", &|games| share(games, |rung| rung.draws));
        // Only the spread between networks gives a length its interval.
        let mean_plies = |games: &Games| games.measure(|rung| Some(rung.mean_plies), [0.0; 2]);
        let length = shift(PLIES, "", &|games| mean_plies(games).filter(|length| length.by_network.len() > 1));
        reasons.into_iter().map(ending).chain([draws, length]).flatten().collect()
    }

    pub(super) fn is_share(&self) -> bool {
        self.measure != PLIES
    }

    fn is_clear(&self) -> bool {
        self.ci_low > 0.0 || self.ci_high < 0.0
    }
}

fn favourite_first_move(rival: &Rival) -> Option<(String, f64)> {
    let (diagram, share) = rival.pool.commonest_openings(&rival.rules, &rival.deep().all, 1).into_iter().next()?;
    Some((diagram.title, 100.0 * share))
}

/// What moved, in sentences, the largest shift first.
pub(super) fn explain(shifts: &[Shift], base: &Rival, other: &Rival) -> Vec<String> {
    let is_notable = |shift: &&Shift| shift.is_share() && shift.is_clear() && shift.shift.abs() >= NOTABLE;
    let mut endings: Vec<&Shift> = shifts.iter().filter(is_notable).collect();
    endings.sort_by(|a, b| b.shift.abs().total_cmp(&a.shift.abs()));
    let ending = |shift: &&Shift| {
        let more = if shift.shift > 0.0 { "More" } else { "Fewer" };
        format!(
            "{more} games are {}: {:.0}%, in place of {:.0}%.",
            shift.words,
            100.0 * shift.other,
            100.0 * shift.base
        )
    };
    let mut sentences: Vec<String> = endings.iter().map(ending).collect();
    if sentences.is_empty() {
        sentences.push("No way of ending, draws included, is shown to be more or less common.".to_owned());
    }
    sentences.extend(shifts.iter().find(|shift| !shift.is_share()).map(|length| match length.is_clear() {
        true => {
            let longer = if length.shift > 0.0 { "longer" } else { "shorter" };
            format!("Games are {longer}: {:.0} plies on average, in place of {:.0}.", length.other, length.base)
        }
        false => {
            format!("No change in length is shown: {:.0} plies on average, against {:.0}.", length.other, length.base)
        }
    }));
    let first_moves = favourite_first_move(base).zip(favourite_first_move(other));
    sentences.extend(first_moves.map(|((old, old_share), (new, new_share))| match old == new {
        true => format!("The commonest first move is still {new}: {new_share:.0}% of the games, against {old_share:.0}%."),
        false => format!("The networks' commonest first move is {new} ({new_share:.0}% of the games), in place of {old} ({old_share:.0}%)."),
    }));
    sentences
}
