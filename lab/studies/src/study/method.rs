//! A study's method, in words that are fit to cite.

use tafl_records::Openings;
use tafl_reports::Provenance;

use super::verdict::Evidence;
use super::{Role, Study};
use crate::learning::start_words;

impl Study {
    /// How long each network learns, to follow "for".
    pub(crate) fn learning_words(&self) -> String {
        match self.effort.generations {
            Some(1) => "one generation".to_owned(),
            Some(generations) => format!("{generations} generations"),
            None => crate::duration_text(60.0 * self.learning_minutes() / self.networks_to_learn() as f64),
        }
    }

    /// Who plays, and from where.
    pub(crate) fn play_words(&self) -> String {
        let players = match self.has_ladder() {
            true => format!(
                "Agents of rising skill, from random play to an alpha-beta search of {} nodes a move with slight noise, each played themselves",
                self.effort.nodes
            ),
            false => format!("The agent {} played itself", self.agent),
        };
        let beginning = match self.openings == Openings::none() {
            true => "from the start position".to_owned(),
            false => format!("after {}", self.openings),
        };
        format!("{players} {beginning}, and games were cut off at {} plies.", self.max_plies)
    }

    pub(crate) const INTERVAL_WORDS: &str = "A verdict's interval is Wilson's at 95%, with identical games counted as one cluster. It is widened by the spread between the openings that were played (a cluster-robust error), by the disagreement among the strongest agents, by the unfinished games, and by any drift of the score in training.";
}

impl Evidence<'_> {
    pub fn method(&self, started_from: Option<&str>) -> String {
        let (study, top) = (self.study, self.top());
        let learning = match study.networks_to_learn() {
            0 => String::new(),
            1 => format!(
                "One network learned it by self-play {}, for {}. ",
                start_words(started_from),
                study.learning_words()
            ),
            count => format!(
                "{count} networks learned it by self-play {}, for {} each. ",
                start_words(started_from),
                study.learning_words()
            ),
        };
        let grounds = match self.deciding_proof() {
            Some(_) => "The verdict rests on a proof by exhaustive search.".to_owned(),
            None if self.rung(Role::Only).is_some() => format!("The verdict rests on {} games.", top.games),
            None => format!("The verdict rests on {} games of {} play.", top.games, top.rung),
        };
        format!(
            "The variant {} was studied with the seed {}. {learning}{} {grounds} {} {}",
            study.rules.name(),
            study.seed,
            study.play_words(),
            Provenance::SCORE,
            Study::INTERVAL_WORDS
        )
    }
}
