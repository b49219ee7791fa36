//! Writing games as OpenTafl's `.otg` records.

use tafl_engine::{Game, Position, Reason, Rules, Undo, Winner, WrittenMove};
use tafl_records::{GameRecord, Result};

use crate::otg_moves::{Place, notations};
use crate::own_tags;

/// Writes the games of one variant.
#[derive(Clone, Debug)]
pub struct OtgWriter {
    /// By the exact rules.
    start: Position,
    /// As OpenTafl reads them.
    rules: Rules,
    rules_string: String,
    /// For a game that goes on where OpenTafl would end it by repetition.
    endless_rules_string: String,
    exact_rules: String,
    warnings: Vec<String>,
}

/// A move in a tree of variations.
#[derive(Clone, Debug)]
pub struct Branch<T> {
    /// The move, with what it captured.
    pub made: Undo,
    /// What there is to say about it.
    pub note: T,
    /// The main one first.
    pub replies: Vec<Branch<T>>,
}

/// What there is to say about a move of a game.
#[derive(Clone, Debug, Default)]
pub struct Annotation {
    /// It may be empty.
    pub comment: String,
    /// A line to be played in its place, if there is a better one.
    pub better: Vec<Undo>,
}

fn keep_playable<T>(branches: &mut Vec<Branch<T>>, game: &mut Game) {
    branches.retain_mut(|branch| {
        let Ok(()) = game.play(branch.made.mv()) else { return false };
        let is_alike =
            game.played().last().is_some_and(|made| WrittenMove::from(made) == WrittenMove::from(&branch.made));
        keep_playable(&mut branch.replies, game);
        game.take_back();
        is_alike
    });
}

/// A line's turns, each with its number, its moves as they are written, and a comment for each if it has any.
/// OpenTafl has no move for a berserker's stop, so what is said of one goes with the move before.
fn write_turns(
    start: &Position,
    first: Place,
    moves: &[Undo],
    comments: &[String],
    label: impl Fn(usize) -> String,
) -> String {
    let plies: Vec<_> = first.of_each(moves).zip(notations(start, moves)).enumerate().collect();
    let mut text = String::new();
    for turn in plies.chunk_by(|(_, (one, _)), (_, (other, _))| one.turn == other.turn) {
        let (_, (place, _)) = turn[0];
        let mut words = vec!["....."; place.index];
        let mut said = Vec::<String>::new();
        for (ply, (_, word)) in turn {
            let comment = comments.get(*ply).map(|comment| as_comment(comment));
            match (word, said.last_mut()) {
                (None, Some(last)) => {
                    last.extend(comment.filter(|said| !said.is_empty()).map(|said| format!(" Then it stops. {said}")))
                }
                _ => said.extend(comment),
            }
            words.extend(word.as_deref());
        }
        text += &format!("\n{} {}", label(place.turn), words.join(" "));
        if !comments.is_empty() {
            text += &format!("\n[{}]\n", said.join("|"));
        }
    }
    text
}

/// Writes the line of first choices, which begins at the place `first` of a turn, and then each other choice
/// as a variation of it. `address` is that of the line, and empty for the main one.
fn write_line<T>(
    start: &Position,
    choices: &[Branch<T>],
    address: &str,
    first: Place,
    comment: &impl Fn(&T) -> String,
    text: &mut String,
) {
    let line: Vec<&[Branch<T>]> = std::iter::successors(Some(choices), |choices| Some(&choices.first()?.replies))
        .take_while(|choices| !choices.is_empty())
        .collect();
    let (moves, comments): (Vec<Undo>, Vec<String>) =
        line.iter().map(|choices| (choices[0].made, comment(&choices[0].note))).unzip();
    let letter = if address.is_empty() { "" } else { "a" };
    *text += &write_turns(start, first, &moves, &comments, |turn| format!("{address}{turn}{letter}."));
    let (mut position, mut before) = (start.clone(), first);
    for (place, choices) in first.of_each(&moves).zip(line) {
        // OpenTafl's program names a variation of the main line by the move that it replaces, and any
        // other by the move before that.
        let named = if address.is_empty() { place } else { before };
        for number in 1..choices.len() {
            let address = format!("{address}{named}.{number}.");
            write_line(&position, &choices[number..=number], &address, place.in_first_turn(), comment, text);
        }
        position.make(choices[0].made.mv());
        before = place;
    }
}

/// OpenTafl takes a comment's leading digits for a clock.
fn as_comment(text: &str) -> String {
    let text = text.replace(['[', ']', '|'], " ");
    if text.trim_start().starts_with(|c: char| c.is_ascii_digit()) { format!("({text})") } else { text }
}

fn tag(key: &str, value: &str) -> String {
    format!("[{key}:{}]\n", own_tags::escape(value))
}

impl OtgWriter {
    /// If OpenTafl has no rules string for this variant, it writes the nearest, and warns.
    pub fn nearest(rules: &Rules) -> Result<OtgWriter> {
        let (rules_string, warnings) =
            rules.to_opentafl().unwrap_or_else(|difference| (rules.nearest_opentafl(), vec![difference.to_string()]));
        let start = Position::start(rules);
        let exact_rules = own_tags::write_rules(rules)?;
        let mut theirs = tafl_engine::RulesBuilder::opentafl(&rules_string)?;
        let rules = theirs.clone().build()?;
        theirs.set("repetition.result", "ignore")?;
        Ok(OtgWriter {
            start,
            rules,
            rules_string,
            endless_rules_string: theirs.build()?.nearest_opentafl(),
            exact_rules,
            warnings,
        })
    }

    /// The ways in which OpenTafl's rules differ.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The text of a game's file.
    pub fn write(&self, game: &GameRecord) -> String {
        self.tags(game) + &write_turns(&self.start, Place::FIRST, &game.played, &[], |turn| format!("{turn}.")) + "\n"
    }

    /// The same with a comment on each move, and the better lines as variations.
    pub fn write_annotated(&self, game: &GameRecord, annotations: &[Annotation]) -> String {
        let comments: Vec<String> = annotations.iter().map(|said| said.comment.clone()).collect();
        let moves = &game.played[..comments.len().min(game.played.len())];
        let mut text =
            self.tags(game) + &write_turns(&self.start, Place::FIRST, moves, &comments, |turn| format!("{turn}."));
        let mut position = Position::start(&self.rules);
        for (place, (made, annotation)) in Place::FIRST.of_each(moves).zip(moves.iter().zip(annotations)) {
            let branch = |replies, &made| vec![Branch { made, note: (), replies }];
            let mut better = annotation.better.iter().rev().fold(Vec::new(), branch);
            keep_playable(&mut better, &mut Game::from_position(position.clone()));
            if !better.is_empty() {
                write_line(
                    &position,
                    &better,
                    &format!("{place}.1."),
                    place.in_first_turn(),
                    &|()| String::new(),
                    &mut text,
                );
            }
            if position.play(made.mv()).is_err() {
                break;
            }
        }
        text
    }

    fn tags(&self, game: &GameRecord) -> String {
        let result = match game.winner {
            Winner::Attackers => "1",
            Winner::Defenders => "-1",
            Winner::Draw => "0",
            Winner::Unfinished => "?",
        };
        let is_day = |date: &str| matches!(date.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _]);
        let date = game.date.clone().unwrap_or_default();
        let date = if is_day(&date) { date.replace('-', ".") } else { date };
        let ratings = game.ratings.map(|rating| rating.map_or(String::new(), |rating| rating.to_string()));
        let tags = [
            ("date", date.as_str()),
            ("attackers", game.attackers.as_str()),
            ("defenders", &game.defenders),
            ("attackers-rating", &ratings[0]),
            ("defenders-rating", &ratings[1]),
            ("result", result),
            ("termination", game.reason.map_or("", Reason::name)),
            ("compiler", "tafl"),
            (own_tags::RULES, &self.exact_rules),
            ("rules", if self.defies_repetition(game) { &self.endless_rules_string } else { &self.rules_string }),
        ];
        tags.iter().filter(|(_, value)| !value.is_empty()).map(|(key, value)| tag(key, value)).collect()
    }

    /// The text of a file with a tree of moves from the start, each with a comment. A move that
    /// OpenTafl would refuse, or play with other captures, is left out with its replies.
    pub fn write_variations<T>(&self, mut first_moves: Vec<Branch<T>>, comment: impl Fn(&T) -> String) -> String {
        keep_playable(&mut first_moves, &mut Game::new(&self.rules));
        let mut text = tag("result", "?")
            + &tag("compiler", "tafl")
            + &tag(own_tags::RULES, &self.exact_rules)
            + &tag("rules", &self.rules_string);
        write_line(&Position::start(&self.rules), &first_moves, "", Place::FIRST, &comment, &mut text);
        text
    }

    fn defies_repetition(&self, record: &GameRecord) -> bool {
        let mut game = Game::new(&self.rules);
        let goes_on = record.played.iter().any(|made| game.play(made.mv()).is_err());
        goes_on || game.ending().is_some_and(|ending| ending.winner != record.winner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_never_starts_like_a_clock() {
        assert_eq!([as_comment("10 games"), as_comment("won 10")], ["(10 games)", "won 10"]);
    }
}
