//! OpenTafl's game records: tags, then numbered turns with comments and variations.

use tafl_engine::{Reason, Rules, RulesBuilder, Winner};

use super::written::{WrittenGame, split_number};

enum Token<'a> {
    /// A tag or a comment, without its brackets.
    Bracket(&'a str),
    Word(&'a str),
    Unclosed,
}

/// Whether a file's beginning has a line like `[rules:…` or `[date:…`.
pub(super) fn is_otg(head: &str) -> bool {
    let key = |line: &str| Some(line.trim_start().strip_prefix('[')?.split_once(':')?.0.trim().to_ascii_lowercase());
    head.lines().filter_map(key).any(|key| ["rules", "date", "event", "result", "compiler"].contains(&key.as_str()))
}

/// Each token with its line.
fn tokens(mut text: &str) -> impl Iterator<Item = (Token<'_>, u64)> {
    let (mut line, mut is_nesting) = (1, true);
    let breaks = |text: &str| text.matches('\n').count() as u64;
    std::iter::from_fn(move || {
        let rest = text.trim_start();
        let start = line + breaks(&text[..text.len() - rest.len()]);
        let (token, length) = if rest.starts_with('[') {
            // A comment may hold brackets of its own, or a lone `[`.
            let nested = is_nesting.then(|| matching_bracket(rest)).flatten();
            is_nesting = nested.is_some();
            nested
                .or(rest.find(']'))
                .map_or((Token::Unclosed, rest.len()), |end| (Token::Bracket(&rest[1..end]), end + 1))
        } else {
            let length = rest.find(|c: char| c.is_whitespace() || c == '[').unwrap_or(rest.len());
            (Token::Word(&rest[..length]), length)
        };
        (line, text) = (start + breaks(&rest[..length]), &rest[length..]);
        (length > 0).then_some((token, start))
    })
}

fn matching_bracket(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.bytes().position(|byte| {
        depth += i32::from(byte == b'[') - i32::from(byte == b']');
        depth == 0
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

    fn rules(&self, rules_string: &str) -> Result<Rules, tafl_engine::Error> {
        let mut builder = RulesBuilder::opentafl(rules_string)?;
        if let Some((position, _)) = self.get("position") {
            builder.set("board", position)?;
        }
        if !rules_string.contains("name:") && !self.text("variant").is_empty() {
            builder.rename(self.text("variant"));
        }
        builder.build()
    }

    fn start_game(&self) -> WrittenGame {
        let mut game = WrittenGame::at(self.get("result").or(self.get("rules")).map_or(1, |tag| tag.1));
        game.players = ["attackers", "defenders"].map(|side| self.text(side).to_owned());
        if let Some((rules_string, line)) = self.get("rules") {
            game.rules = self.rules(rules_string).map_err(|error| game.spoil(line, None, error)).ok();
        }
        game
    }

    /// The result is set last, since a move after it would be a fault.
    fn finish_game(&self, mut game: WrittenGame) -> WrittenGame {
        match self.text("result") {
            "1" | "+1" => game.winner = Some(Winner::Attackers),
            "-1" => game.winner = Some(Winner::Defenders),
            "0" => game.winner = Some(Winner::Draw),
            "?" => {}
            other => game.add_result(other, game.line),
        }
        let termination = self.text("termination").to_lowercase();
        let is_on_time =
            ["on time", "out of time", "timeout", "time forfeit"].iter().any(|words| termination.contains(words));
        game.reason = game.reason.or(termination.parse().ok()).or(is_on_time.then_some(Reason::Timeout));
        game
    }
}

/// Hands over the main line of each game.
pub(super) fn read(
    text: &str,
    each: &mut impl FnMut(WrittenGame) -> tafl_records::Result<()>,
) -> tafl_records::Result<()> {
    let (mut open, mut pending, mut is_variation) = (None::<(Tags, WrittenGame)>, Tags::default(), false);
    for (token, line) in tokens(text).chain([(Token::Word(""), 0)]) {
        match token {
            Token::Bracket(text) => {
                pending.0.extend(text.split_once(':').map(|(key, value)| (key.trim(), value.trim(), line)));
                continue;
            }
            // A title above the tags.
            Token::Word(word) if open.is_none() && pending.0.is_empty() && !word.is_empty() => continue,
            _ => {}
        }
        let tags = std::mem::take(&mut pending);
        if open.is_none() || tags.text("rules").to_ascii_lowercase().starts_with("dim:") {
            let game = tags.start_game();
            open.replace((tags, game)).into_iter().try_for_each(|(tags, game)| each(tags.finish_game(game)))?;
            is_variation = false;
        }
        let Some((_, game)) = &mut open else { continue };
        let Token::Word(word) = token else {
            game.spoil(line, None, "a `[` is never closed; is the file cut short?");
            continue;
        };
        // A turn of the main line is `7.`, and one of a variation `7a.1.1a.`.
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            is_variation = split_number(word).0.is_none() && word.contains('.');
        }
        if !is_variation {
            game.add_word(word, line);
        }
    }
    open.into_iter().try_for_each(|(tags, game)| each(tags.finish_game(game)))
}
