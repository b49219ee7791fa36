//! Writing games as OpenTafl's `.otg` records.

use tafl_engine::{Game, Piece, Position, Reason, Rules, Undo, Winner, WrittenMove};
use tafl_records::{GameRecord, Result};

use crate::own_tags;

/// OpenTafl cannot load a move that lists more, and finds the captures for itself.
const MAX_CAPTURES_LISTED: usize = 4;

/// Writes the games of one variant.
#[derive(Clone, Debug)]
pub struct OtgWriter {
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

/// Writes the line of first choices, which begins at `first_ply` of a turn, and then each other choice
/// as a variation of it. `address` is that of the line, and empty for the main one.
fn write_line<T>(
    choices: &[Branch<T>],
    address: &str,
    first_ply: usize,
    comment: &impl Fn(&T) -> String,
    text: &mut String,
) {
    let line: Vec<&[Branch<T>]> = std::iter::successors(Some(choices), |choices| Some(&choices.first()?.replies))
        .take_while(|choices| !choices.is_empty())
        .collect();
    let plies: Vec<Option<&Branch<T>>> =
        std::iter::repeat_n(None, first_ply).chain(line.iter().map(|choices| choices.first())).collect();
    for (turn, branches) in (1..).zip(plies.chunks(2)) {
        let moves: Vec<String> =
            branches.iter().map(|branch| branch.map_or(".....".to_owned(), |branch| notation(&branch.made))).collect();
        let comments: Vec<String> =
            branches.iter().flatten().map(|branch| as_comment(&comment(&branch.note))).collect();
        let letter = if address.is_empty() { "" } else { "a" };
        *text += &format!("\n{address}{turn}{letter}. {}\n[{}]\n", moves.join(" "), comments.join("|"));
    }
    for (ply, choices) in (first_ply..).zip(line) {
        // OpenTafl's program names a variation of the main line by the move that it replaces, and any
        // other by the move before that.
        let named = if address.is_empty() { ply } else { ply.saturating_sub(1) };
        for number in 1..choices.len() {
            let address = format!("{address}{}{}.{number}.", named / 2 + 1, ["a", "b"][named % 2]);
            write_line(&choices[number..=number], &address, ply % 2, comment, text);
        }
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

fn notation(made: &Undo) -> String {
    let letter = |piece: Piece| if piece == Piece::King { "K" } else { "" };
    let captured: Vec<String> = made.captured().map(|(square, piece)| format!("{}{square}", letter(piece))).collect();
    let is_listed = (1..=MAX_CAPTURES_LISTED).contains(&captured.len());
    let captures = if is_listed { format!("x{}", captured.join("/")) } else { String::new() };
    format!("{}{}{captures}", letter(made.piece()), made.mv())
}

fn notations(moves: &[Undo]) -> String {
    moves.iter().map(notation).collect::<Vec<_>>().join(" ")
}

impl OtgWriter {
    /// Fails, saying what differs, if OpenTafl has no rules string for this variant.
    pub fn new(rules: &Rules) -> Result<OtgWriter> {
        rules.to_opentafl()?;
        OtgWriter::nearest(rules)
    }

    /// If OpenTafl has no rules string for this variant, it writes the nearest, and warns.
    pub fn nearest(rules: &Rules) -> Result<OtgWriter> {
        let (rules_string, warnings) =
            rules.to_opentafl().unwrap_or_else(|difference| (rules.nearest_opentafl(), vec![difference.to_string()]));
        let exact_rules = own_tags::write_rules(rules)?;
        let mut theirs = tafl_engine::RulesBuilder::opentafl(&rules_string)?;
        let rules = theirs.clone().build()?;
        theirs.set("repetition.result", "ignore")?;
        Ok(OtgWriter {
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
        let turn = |(turn, moves)| format!("\n{turn}. {}", notations(moves));
        self.tags(game) + &(1..).zip(game.played.chunks(2)).map(turn).collect::<String>() + "\n"
    }

    /// The same with a comment on each move, and the better lines as variations.
    pub fn write_annotated(&self, game: &GameRecord, annotations: &[Annotation]) -> String {
        let mut text = self.tags(game);
        for (turn, (moves, annotations)) in (1..).zip(game.played.chunks(2).zip(annotations.chunks(2))) {
            let comments: Vec<String> = annotations.iter().map(|said| as_comment(&said.comment)).collect();
            text += &format!("\n{turn}. {}\n[{}]\n", notations(moves), comments.join("|"));
        }
        let mut position = Position::start(&self.rules);
        for (ply, (made, annotation)) in game.played.iter().zip(annotations).enumerate() {
            let branch = |replies, &made| vec![Branch { made, note: (), replies }];
            let mut better = annotation.better.iter().rev().fold(Vec::new(), branch);
            keep_playable(&mut better, &mut Game::from_position(position.clone()));
            let address = format!("{}{}.1.", ply / 2 + 1, ["a", "b"][ply % 2]);
            if !better.is_empty() {
                write_line(&better, &address, ply % 2, &|()| String::new(), &mut text);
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
        write_line(&first_moves, "", 0, &comment, &mut text);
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

    #[test]
    fn five_captures_are_left_unwritten() {
        let rules = Rules::preset("copenhagen").unwrap();
        let record = "/1tTTTTT4/2ttttt4/7t3/11/11/5K5/11/11/11/11/11/";
        let mut position = tafl_engine::Position::parse(&rules, record, tafl_engine::Side::Attackers).unwrap();
        let made = position.play("h3-h1".parse().unwrap()).unwrap();
        assert_eq!((made.captured().count(), notation(&made).as_str()), (5, "h3-h1"));
    }
}
