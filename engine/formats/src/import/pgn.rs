//! Files in the style of chess's PGN: tags such as `[Event "Club night"]`, and then the moves.

use tafl_engine::{Reason, RulesBuilder, Side, Winner};
use tafl_files::Lines;
use tafl_records::Result;

use super::columns::{NamedColumn, Role, role_of_tag};
use super::movetext::{count_moves, holds_moves};
use super::outcome::{Outcome, touches_on_outcome};
use super::reader::{NAME_THE_ENCODING, Sink};
use super::written::{Heading, WrittenGame, quote};

/// No comment worth reading for a result is longer.
const MAX_COMMENT_BYTES: usize = 200;
const MAX_TAGS: usize = 1000;

/// The name and value of the tag that starts a text, and the rest.
fn split_tag(text: &str) -> Option<(&str, String, &str)> {
    let (name, rest) = text.trim_start().strip_prefix('[')?.split_once('"')?;
    let name = name.trim();
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
        return None;
    }
    let (mut value, mut chars) = (String::new(), rest.chars());
    loop {
        match chars.next()? {
            '\\' => value.push(chars.next()?),
            '"' if chars.as_str().trim_start().starts_with(']') => break,
            c => value.push(c),
        }
    }
    Some((name, value, &chars.as_str().trim_start()[1..]))
}

pub(super) fn is_pgn(head: &str) -> bool {
    head.lines().find(|line| line.trim_start().starts_with('[')).and_then(split_tag).is_some()
}

#[derive(Default)]
struct PgnGame {
    game: WrittenGame,
    /// Name in lower case, value and line.
    tags: Vec<(String, String, u64)>,
    has_movetext: bool,
    /// The line of a `{` that is still open.
    open_comment: Option<u64>,
    /// The lines of the `(` that are.
    open_variations: Vec<u64>,
    /// The comment since the last move.
    comment: String,
}

impl PgnGame {
    fn has_tag(&self, name: &str) -> bool {
        self.tags.iter().any(|tag| tag.0 == name)
    }

    /// Takes a line's main moves, without comments, variations and marks such as `$1`.
    fn add_line(&mut self, text: &str, line: u64) {
        let mut main = String::new();
        for c in text.chars() {
            match c {
                '}' if self.open_comment.is_some() => self.open_comment = None,
                _ if self.open_comment.is_some() => {
                    self.comment.extend(
                        Some(c).filter(|_| self.comment.len() < MAX_COMMENT_BYTES && self.open_variations.is_empty()),
                    );
                }
                '{' => {
                    self.add_main(&std::mem::take(&mut main), line);
                    self.open_comment = Some(line);
                    self.comment.push(' ');
                }
                ';' => break,
                '(' => self.open_variations.push(line),
                ')' if self.open_variations.pop().is_some() => main.push(' '),
                _ if self.open_variations.is_empty() => main.push(c),
                _ => {}
            }
        }
        self.add_main(&main, line);
    }

    fn add_main(&mut self, text: &str, line: u64) {
        let words: Vec<&str> = text.split_whitespace().filter(|word| !word.starts_with('$')).collect();
        let plies = self.game.plies.len();
        self.has_movetext |= !words.is_empty();
        self.game.add_movetext(&words.join(" "), line);
        if self.game.plies.len() > plies {
            self.comment.clear();
        }
    }

    fn finish(mut self, named: &[NamedColumn]) -> WrittenGame {
        let mut game = std::mem::take(&mut self.game);
        if let Some(line) = self.open_comment.or(self.open_variations.first().copied()) {
            game.spoil(line, None, "a comment or a variation is never closed");
        }
        game.first_side = (self.has_tag("attackers") || self.has_tag("defenders")).then_some(Side::Attackers);
        let mut fields = Vec::new();
        for (name, value, line) in &self.tags {
            match (name.as_str(), role_of_tag(name, named)) {
                ("fen" | "position", _) => {
                    game.spoil(*line, None, "it has a start of its own, which tafl reads only from an .otg file")
                }
                ("rules", _) if value.contains("dim:") => {
                    let rules = RulesBuilder::opentafl(value).and_then(RulesBuilder::build);
                    game.rules = rules.map_err(|error| game.spoil(*line, None, error)).ok();
                }
                ("rules", _) => game
                    .remarks
                    .push((*line, format!("the rules {} are not read; --variant and --set give them", quote(value)))),
                (_, Some(role)) if role != Role::Moves => fields.push((role, value.trim(), *line)),
                _ => {}
            }
        }
        game.add_fields(&fields);
        let mut game = game.close();
        // As in `{White resigns. Good game} 1-0`. Other words may be about the play: `{White wins a man}`.
        let sentence = self.comment.split(['.', '!']).next().unwrap_or_default().trim();
        let reason = game.read_outcome(sentence, Heading::Reason).ok().and_then(|outcome| outcome.reason);
        let is_ending = matches!(reason, Some(Reason::Resigned | Reason::Timeout | Reason::Forfeit | Reason::Agreed));
        if is_ending && game.outcome.winner != Some(Winner::Unfinished) {
            game.add_outcome(sentence, Heading::Reason, game.line);
        } else if [Outcome::default(), Outcome::won_by(Winner::Unfinished)].contains(&game.outcome) {
            let is_unread = |name: &str| role_of_tag(name, named).is_none();
            let tags =
                self.tags.iter().filter(|tag| is_unread(&tag.0) && Outcome::is_told_by(&tag.1)).map(|tag| &tag.1);
            let doubts = tags.chain(Some(&self.comment).filter(|comment| touches_on_outcome(comment)));
            let remark = |text: &String| format!("{} is not taken for a result; put that in a Result tag", quote(text));
            let line = game.line;
            game.remarks.extend(doubts.map(|text| (line, remark(text))));
        }
        game
    }
}

pub(super) fn read(mut lines: Lines, named: &[NamedColumn], sink: &mut Sink) -> Result<()> {
    let mut open: Option<PgnGame> = None;
    let begin = |line| PgnGame { game: WrittenGame::at(line), ..PgnGame::default() };
    while let Some((text, line)) = lines.next_line(NAME_THE_ENCODING)? {
        let mut text = text.trim();
        while let Some((name, value, rest)) = split_tag(text) {
            let name = name.to_lowercase();
            if let Some(done) = open.take_if(|game| game.has_movetext || game.has_tag(&name)) {
                sink.game(done.finish(named))?;
            }
            let game = open.get_or_insert_with(|| begin(line));
            if game.tags.len() == MAX_TAGS {
                return Err(lines.fault(format_args!("a game has at most {MAX_TAGS} tags")).into());
            }
            game.tags.push((name, value, line));
            text = rest.trim();
        }
        let is_in_comment = open.as_ref().is_some_and(|game| game.open_comment.is_some());
        if text.is_empty() || (text.starts_with(['%', ';']) && !is_in_comment) {
            continue;
        }
        // A game with no tags may follow another's result.
        let is_over = |game: &mut PgnGame| game.game.closing.is_some() && !is_in_comment;
        if let Some(done) = open.take_if(|game| is_over(game) && text.starts_with("1.") && count_moves(text) > 0) {
            sink.game(done.finish(named))?;
        }
        if open.is_none() && !holds_moves(text) {
            sink.no_game(line, text)?;
        } else {
            open.get_or_insert_with(|| begin(line)).add_line(text, line);
        }
    }
    open.map_or(Ok(()), |game| sink.game(game.finish(named)))
}
