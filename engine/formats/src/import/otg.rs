//! OpenTafl's game records: tags, then numbered turns with comments and variations.

use tafl_engine::{Rules, RulesBuilder, Winner};
use tafl_files::{Lines, MAX_ROW_BYTES};
use tafl_records::Result;

use super::columns::{Role, role_of};
use super::movetext::{holds_moves, split_number};
use super::reader::{NAME_THE_ENCODING, Sink};
use super::written::{Heading, WrittenGame};
use crate::own_tags;

/// How far past its first `]` a comment may run.
const MAX_COMMENT_TAIL: usize = 2000;

enum Token<'a> {
    /// A tag or a comment, without its brackets.
    Bracket(&'a str),
    /// The rest of a line, up to any bracket.
    Text(&'a str),
    Unclosed,
}

/// Whether a file's beginning has a line like `[rules:…` or `[date:…`.
pub(super) fn is_otg(head: &str) -> bool {
    let key = |line: &str| Some(line.trim_start().strip_prefix('[')?.split_once(':')?.0.trim().to_ascii_lowercase());
    head.lines().filter_map(key).any(|key| ["rules", "date", "event", "result", "compiler"].contains(&key.as_str()))
}

/// Where the bracket that starts a text ends. OpenTafl ends it at the first `]`, and passes over what
/// follows until the next turn. So a later `]` belongs to it too, unless a move, a turn or a tag comes first.
fn closing_bracket(text: &str) -> Option<usize> {
    let first = text.find(']')?;
    let (mut end, mut depth) = (first, 0);
    for (at, c) in text[first..].char_indices().skip(1).take(MAX_COMMENT_TAIL).map(|(at, c)| (first + at, c)) {
        let since = || text[end + 1..at].trim_start();
        let starts_turn =
            || text[at + 1..].trim_start_matches(' ').starts_with(|c: char| c.is_ascii_digit() || c == '[');
        match c {
            '\n' if starts_turn() => break,
            '[' if since().is_empty() || since().starts_with(|c: char| c.is_ascii_digit()) => break,
            '[' if since().split_whitespace().next().is_some_and(holds_moves) => break,
            '[' => depth += 1,
            ']' if depth > 0 => depth -= 1,
            ']' => end = at,
            _ => {}
        }
    }
    Some(end)
}

/// Each token with its line.
fn tokens(mut text: &str) -> impl Iterator<Item = (Token<'_>, u64)> {
    let mut line = 1;
    let breaks = |text: &str| text.matches('\n').count() as u64;
    std::iter::from_fn(move || {
        let rest = text.trim_start();
        let start = line + breaks(&text[..text.len() - rest.len()]);
        let (token, length) = if rest.starts_with('[') {
            closing_bracket(rest).map_or((Token::Unclosed, rest.len()), |end| (Token::Bracket(&rest[1..end]), end + 1))
        } else {
            let length = rest.find(['\n', '[']).unwrap_or(rest.len());
            (Token::Text(&rest[..length]), length)
        };
        line = start + breaks(&rest[..length]);
        text = &rest[length..];
        (length > 0).then_some((token, start))
    })
}

/// Brackets since the last move, each with its line. They are a new game's if they give its rules.
#[derive(Default)]
struct Tags<'a>(Vec<(&'a str, &'a str, u64)>);

impl<'a> Tags<'a> {
    fn get(&self, key: &str) -> Option<(&'a str, u64)> {
        self.0.iter().find(|tag| tag.0.eq_ignore_ascii_case(key)).map(|tag| (tag.1, tag.2))
    }

    fn text(&self, key: &str) -> &'a str {
        self.get(key).map_or("", |tag| tag.0)
    }

    fn give_rules(&self) -> bool {
        self.text("rules").to_ascii_lowercase().contains("dim:")
    }

    fn rules(&self, rules_string: &str) -> Result<Rules, tafl_engine::Error> {
        let mut builder = RulesBuilder::opentafl(rules_string)?;
        if let Some((position, _)) = self.get("position") {
            builder.set("board", position)?;
        }
        if !rules_string.contains("name:") && !self.text("variant").is_empty() {
            builder.rename(self.text("variant"));
        }
        let stated = builder.build()?;
        // The first release wrote no exact rules, but the name of a preset in their place.
        let exact = match self.get(own_tags::RULES) {
            Some((text, _)) => Some(own_tags::read_rules(&own_tags::unescape(text))?),
            None => Rules::preset(stated.name()).ok().filter(|_| self.is_ours()),
        };
        // If the rules string has been edited since, it stands.
        let fits = |exact: &Rules| {
            let nearest = RulesBuilder::opentafl(&exact.nearest_opentafl()).and_then(RulesBuilder::build);
            nearest.is_ok_and(|nearest| nearest.same_board_game(&stated) && nearest.first() == stated.first())
        };
        Ok(exact.filter(fits).unwrap_or(stated))
    }

    fn is_ours(&self) -> bool {
        self.text("compiler") == "tafl"
    }

    fn start_game(&self) -> WrittenGame {
        let mut game = WrittenGame::at(self.get("result").or(self.get("rules")).map_or(1, |tag| tag.1));
        if let Some((rules_string, line)) = self.get("rules") {
            game.rules = self.rules(rules_string).map_err(|error| game.spoil(line, None, error)).ok();
        }
        let unescape = |value: &str| if self.is_ours() { own_tags::unescape(value) } else { value.to_owned() };
        let is_read = |role: &Role| !matches!(role, Role::Moves | Role::Outcome(_));
        let values: Vec<_> = self
            .0
            .iter()
            .filter_map(|&(key, value, line)| Some((role_of(key).filter(is_read)?, unescape(value), line)))
            .collect();
        game.add_fields(&values.iter().map(|(role, value, line)| (*role, value.as_str(), *line)).collect::<Vec<_>>());
        self.add_outcome(&mut game);
        game
    }

    fn add_outcome(&self, game: &mut WrittenGame) {
        // OpenTafl writes playtaflonline's games that never began as draws.
        if self.text("termination") == "Game declined" {
            game.outcome.winner = Some(Winner::Unfinished);
            return;
        }
        if let Some((result, line)) = self.get("result") {
            let words = match result {
                "1" | "+1" => "attackers",
                "-1" => "defenders",
                "0" => "draw",
                other => other,
            };
            game.add_outcome(words, Heading::Result, line);
        }
        if let Some((termination, line)) = self.get("termination") {
            game.add_outcome(termination, Heading::Reason, line);
        }
    }
}

#[derive(Default)]
struct Record<'a> {
    open: Option<WrittenGame>,
    pending: Tags<'a>,
    is_variation: bool,
    games: usize,
}

impl Record<'_> {
    /// Takes the brackets since the last move as a new game's tags, or else as comments.
    fn settle(&mut self, sink: &mut Sink) -> Result<()> {
        let tags = std::mem::take(&mut self.pending);
        if self.open.is_none() || tags.give_rules() {
            self.is_variation = false;
            self.games += 1;
            return self.open.replace(tags.start_game()).map_or(Ok(()), |done| sink.game(done));
        }
        Ok(())
    }
}

fn whole(mut lines: Lines) -> Result<String> {
    let mut text = String::new();
    while let Some((line, _)) = lines.next_line(NAME_THE_ENCODING)? {
        text.extend([&line, "\n"]);
        if text.len() > MAX_ROW_BYTES {
            return Err(lines.fault(format_args!("an .otg file is at most {} MB", MAX_ROW_BYTES >> 20)).into());
        }
    }
    Ok(text)
}

/// Hands over the main line of each game.
pub(super) fn read(path: &std::path::Path, lines: Lines, sink: &mut Sink) -> Result<()> {
    let (text, mut record) = (whole(lines)?, Record::default());
    for (token, line) in tokens(&text) {
        match token {
            Token::Bracket(text) => {
                let Some((key, value)) = text.split_once(':').map(|(key, value)| (key.trim(), value.trim())) else {
                    continue;
                };
                // A tag that comes again is the next game's, after one with no moves.
                let is_again = (role_of(key).is_some() || key == "rules") && record.pending.get(key).is_some();
                if is_again && record.pending.give_rules() {
                    record.settle(sink)?;
                }
                record.pending.0.push((key, value, line));
            }
            Token::Text(text) if record.open.is_none() && record.pending.0.is_empty() && !holds_moves(text) => {
                sink.no_game(line, text)?;
            }
            Token::Text(text) => {
                record.settle(sink)?;
                // A turn of the main line is `7.`, and one of a variation `7a.1.1a.`.
                let first = text.split_whitespace().next().unwrap_or_default();
                if first.starts_with(|c: char| c.is_ascii_digit()) {
                    record.is_variation =
                        split_number(first).0.is_none() && first.contains(['a', 'b']) && first.contains('.');
                }
                record.open.iter_mut().filter(|_| !record.is_variation).for_each(|game| game.add_movetext(text, line));
            }
            Token::Unclosed => {
                record.settle(sink)?;
                let cause = "a comment or a tag is never closed; is the file cut short?";
                record.open.iter_mut().for_each(|game| game.spoil(line, None, cause));
            }
        }
    }
    // Each result would have gone to the game after its own.
    let has_result = record.open.as_ref().is_some_and(|game| game.outcome.winner.is_some());
    if let Some((_, line)) =
        record.pending.get("result").filter(|_| record.games > 1 && has_result && !record.pending.give_rules())
    {
        let cause = "in a file of several games, each result must stand before its game's moves";
        return Err(tafl_records::Error::input(format_args!("{}:{line}", path.display()), cause));
    }
    // Some put the result after the moves.
    if let Some(game) =
        record.open.as_mut().filter(|game| game.outcome.winner.is_none() && !record.pending.give_rules())
    {
        record.pending.add_outcome(game);
    }
    record.settle(sink)?;
    record.open.map_or(Ok(()), |game| sink.game(game))
}
