//! Moves as people write them out: numbered, spaced, marked, and followed by how the game ended.

use tafl_engine::{Error, Move, Square, WrittenMove};
use tafl_records::MAX_PLIES;

use super::outcome::Outcome;
use super::written::{Heading, Ply, WrittenGame};

const DASHES: [char; 4] = ['-', '–', '—', '−'];

/// The move number that starts a word, as in `12`, `12.`, `12)` or `12...d1-d4`, and the rest.
pub(super) fn split_number(word: &str) -> (Option<usize>, &str) {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let after = rest.trim_start_matches(['.', '…', ')', ':']);
    let is_score = after.starts_with(|c: char| c.is_ascii_digit());
    if is_score || (after.len() == rest.len() && !rest.is_empty()) {
        return (None, word);
    }
    (word[..word.len() - rest.len()].parse().ok(), after)
}

fn is_square(word: &str) -> bool {
    let parses = |text: &str| text.len() <= 3 && text.parse::<Square>().is_ok();
    parses(word) || word.strip_prefix(['K', 'k']).is_some_and(parses)
}

/// The words of a text, with a move such as `d2 - c2 x c3` as one.
pub(super) fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for part in text.split(|c: char| c.is_whitespace() || ",;\"".contains(c)).filter(|part| !part.is_empty()) {
        let part = part.replace(DASHES, "-");
        let continues = |last: &&mut String| {
            let last = split_number(last).1;
            let is_capture = part.strip_prefix(['x', 'X']).is_some_and(|rest| rest.is_empty() || is_square(rest));
            (last.len() <= 5
                && is_square(last.strip_suffix('-').unwrap_or(last))
                && !part.starts_with(char::is_numeric))
                || (last.len() < 100
                    && (is_capture || (last.ends_with('x') && is_square(&part)))
                    && starts_like_move(last))
        };
        match words.last_mut().filter(continues) {
            Some(last) => last.push_str(&part),
            None => words.push(part),
        }
    }
    words
}

/// A move, and how many men it is said to take where it gives a number, as in `c6-c5x1`.
fn read_move(word: &str) -> Result<(WrittenMove, Option<usize>), Error> {
    let word = word.trim_end_matches('.');
    word.parse().map(|written| (written, None)).or_else(|error| {
        let Some((before, after)) = word.trim_end_matches(['+', '#', '!', '?']).rsplit_once(['x', 'X']) else {
            return Err(error);
        };
        let counted = match after.parse() {
            Ok(count) => before.parse().map(|written| (written, Some(count))),
            Err(_) if after.is_empty() => before.parse().map(|written| (written, None)),
            Err(_) => format!("{before}-{after}").parse().map(|written| (written, None)),
        };
        counted.map_err(|_| error)
    })
}

/// A move, or a slip for one.
fn starts_like_move(word: &str) -> bool {
    word.split_once('-').is_some_and(|(from, _)| is_square(from)) || read_move(word).is_ok()
}

/// How many moves a text holds, good or bad.
pub(super) fn count_moves(text: &str) -> usize {
    words(text).iter().filter(|word| starts_like_move(split_number(word).1)).count()
}

/// How many of these moves are a berserker's. No other piece can start from where the last move ended.
fn count_berserk(moves: impl Iterator<Item = Move>) -> usize {
    let mut last_end = None;
    moves.filter(|mv| last_end.replace(mv.to()) == Some(mv.from())).count()
}

/// As [`count_moves`], with a berserker's run as one.
pub(super) fn count_half_turns(text: &str) -> usize {
    let words = words(text);
    count_moves(text) - count_berserk(words.iter().filter_map(|word| Some(read_move(split_number(word).1).ok()?.0.mv)))
}

pub(super) fn holds_moves(text: &str) -> bool {
    let first = text.split_whitespace().next();
    first.is_some_and(starts_like_move) || count_moves(text) > 0
}

impl WrittenGame {
    /// Takes moves and their numbers. Whatever follows the last must say how the game ended.
    pub fn add_movetext(&mut self, text: &str, line: u64) {
        let mut words = words(text);
        // After the moves, this is a result and no move's number.
        let score = words.pop_if(|last| ["0", "1"].contains(&last.as_str()) && holds_moves(text));
        for word in words {
            let (number, rest) = split_number(&word);
            number.into_iter().for_each(|number| self.add_number(number, line));
            match read_move(rest) {
                Ok((written, count)) => self.add_move(rest, Ply { written, count, line }),
                Err(error) if starts_like_move(rest) => self.spoil(line, Some(self.plies.len() + 1), error),
                Err(_) if rest != "---" && rest.chars().all(|mark| "+-#!?.…".contains(mark)) => {}
                Err(_) => self.add_closing_word(rest, line),
            }
        }
        score.into_iter().for_each(|score| self.add_closing_word(&score, line));
    }

    /// A turn that has gone missing could leave the rest legal, so numbers must run on.
    fn add_number(&mut self, number: usize, line: u64) {
        let last = self.last_number.replace(number).filter(|_| !self.plies.is_empty());
        if let Some(last) = last.filter(|&last| number != last && Some(number) != last.checked_add(1)) {
            let cause = format!("move number {number} follows {last}; is a turn missing, or inside a comment?");
            self.spoil(line, Some(self.plies.len() + 1), cause);
        }
    }

    fn add_move(&mut self, word: &str, ply: Ply) {
        let number = Some(self.plies.len() + 1);
        if let Some((closing, line)) = self.closing.take() {
            let cause = match Outcome::is_told_by(&closing) {
                true => format!("`{word:.40}` comes after the end of the game"),
                false => format!(
                    "`{:.40}` is not a move along a rank or a file, such as d1-d4",
                    closing.escape_debug().to_string()
                ),
            };
            self.spoil(line, number, cause);
        } else if self.plies.len() == MAX_PLIES {
            self.spoil(ply.line, number, format_args!("a game has at most {MAX_PLIES} plies"));
        } else {
            let is_berserk = self.plies.last().is_some_and(|last| last.written.mv.to() == ply.written.mv.from());
            self.berserk_plies += usize::from(is_berserk);
            self.plies.push(ply);
            self.capture_marks[(self.half_turns() - 1) % 2] += word.matches(['x', 'X', '/']).count();
        }
    }

    fn add_closing_word(&mut self, word: &str, line: u64) {
        match &mut self.closing {
            Some((closing, _)) if closing.len() < 1000 => *closing += &format!(" {word}"),
            Some(_) => self.spoil(line, None, "these words are neither moves nor a result"),
            None => self.closing = Some((word.to_owned(), line)),
        }
    }

    /// Reads the words after the last move, which may have been spread over several lines.
    pub fn close(mut self) -> WrittenGame {
        if let Some((closing, line)) = self.closing.take() {
            self.add_outcome(&closing, Heading::Result, line);
        }
        self
    }
}
