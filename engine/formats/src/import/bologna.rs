//! The game logs of the University of Bologna's Tablut competition.
//!
//! Its referee logs each move that it is sent, then either a warning or that the piece has moved, and
//! then the board. Each message follows its level, which is in the language of the referee's machine.

use tafl_engine::{Reason, Side, Winner};
use tafl_files::Lines;
use tafl_records::Result;

use super::reader::{NAME_THE_ENCODING, Sink};
use super::written::WrittenGame;

const SIZE: usize = 9;
/// How the referee's warnings of an illegal move begin.
const REFUSALS: [&str; 4] = ["Mossa ", "Nessuna mossa", "Formato mossa", "Giocatore "];

pub(super) fn is_log(head: &str) -> bool {
    head.contains(": Inizio partita") || head.contains(" Pawn from ") || head.contains(": Accensione server")
}

#[derive(Default)]
struct Log {
    game: WrittenGame,
    /// The move that the referee has yet to accept, with its line.
    offered: Option<(String, u64)>,
    is_refused: bool,
    /// The ranks of the board that is being shown, as in a position record.
    ranks: Vec<String>,
}

/// A rank such as `BOOTWOOOK` as part of a position record.
fn rank_record(text: &str) -> Option<String> {
    let is_rank = text.len() == SIZE && text.chars().all(|c| "OTWBK".contains(c));
    let rank = is_rank.then(|| text.replace('T', "O").replace('W', "T").replace('B', "t"))?;
    Some((1..=SIZE).rev().fold(rank, |rank, run| rank.replace(&"O".repeat(run), &run.to_string())))
}

impl Log {
    fn new(line: u64) -> Log {
        let game = WrittenGame { variant: "ashton".to_owned(), ..WrittenGame::at(line) };
        Log { game, ..Log::default() }
    }

    /// The defenders start.
    fn side_to_move(&self) -> Side {
        [Side::Defenders, Side::Attackers][self.game.plies.len() % 2]
    }

    fn end(&mut self, winner: Winner, reason: Option<Reason>) {
        self.game.outcome.winner = Some(winner);
        self.game.outcome.reason = reason.or(self.game.outcome.reason);
    }

    fn take_message(&mut self, message: &str, line: u64) {
        if let Some((_, squares)) = message.split_once(" Pawn from ") {
            if let Some((_, line)) = self.offered.as_ref().filter(|_| !self.is_refused) {
                self.game.spoil(*line, None, "the log does not say whether this move was played");
            }
            self.offered = Some((squares.replace(" to ", "-"), line));
            self.is_refused = false;
        } else if message == "Movimento pedina" {
            self.offered.take().into_iter().for_each(|(mv, line)| self.game.add_movetext(&mv, line));
            self.game.last_position = None;
        } else if REFUSALS.iter().any(|refusal| message.starts_with(refusal)) {
            self.is_refused = true;
        } else if message.starts_with("Stato:") {
            self.ranks.clear();
        } else if message.starts_with("Bianco vince") {
            self.end(Winner::Defenders, Some(Reason::Escape));
        } else if message.starts_with("Nero vince") {
            self.end(Winner::Attackers, Some(Reason::KingCaptured));
        } else if message.starts_with("Partita terminata in pareggio") {
            self.end(Winner::Draw, Some(Reason::Repetition));
        } else if message.starts_with("Timeout! Player") {
            self.end((!self.side_to_move()).into(), Some(Reason::Timeout));
        }
    }

    fn take_board_line(&mut self, text: &str) {
        match text {
            "WW" => self.end(Winner::Defenders, None),
            "BW" => self.end(Winner::Attackers, None),
            "D" => self.end(Winner::Draw, None),
            "-" if self.ranks.len() == SIZE => self.game.last_position = Some(format!("/{}/", self.ranks.join("/"))),
            _ if self.ranks.len() <= SIZE => self.ranks.extend(rank_record(text)),
            _ => {}
        }
    }

    fn finish(mut self) -> WrittenGame {
        if self.is_refused && self.game.outcome.winner.is_none() {
            self.end((!self.side_to_move()).into(), Some(Reason::Forfeit));
        } else if self.game.outcome.winner.is_none() {
            self.game.remarks.push((self.game.line, "the log stops without a result".to_owned()));
        }
        self.game
    }
}

/// The day of a line such as `Jan 02, 2024 9:00:00 AM …`, whose month is in English or Italian.
fn day(text: &str) -> Option<String> {
    const MONTHS: [&str; 12] = [
        "jan gen", "feb", "mar", "apr", "may mag", "jun giu", "jul lug", "aug ago", "sep set", "oct ott", "nov",
        "dec dic",
    ];
    let mut words = text.split([' ', ',', '.']).filter(|word| !word.is_empty());
    let name = words.next()?.to_lowercase();
    let month = MONTHS.iter().position(|names| names.split(' ').any(|known| known == name))? + 1;
    let day: u8 = words.next()?.parse().ok()?;
    let year: u16 = words.next()?.parse().ok()?;
    Some(format!("{year}-{month}-{day}"))
}

pub(super) fn read(mut lines: Lines, sink: &mut Sink) -> Result<()> {
    let (mut open, mut today) = (None::<Log>, None);
    while let Some((text, line)) = lines.next_line(NAME_THE_ENCODING)? {
        let text = text.trim();
        let Some((_, message)) = text.split_once(": ") else {
            today = day(text).or(today);
            open.iter_mut().for_each(|log| log.take_board_line(text));
            continue;
        };
        if message.starts_with("Accensione server") {
            return Err(lines.fault("this is the referee's system log; import its gameLog file instead").into());
        }
        let names = message.strip_prefix("Players:");
        let is_new = |log: &mut Log| names.is_some() || (message == "Inizio partita" && !log.game.plies.is_empty());
        if let Some(done) = open.take_if(is_new) {
            sink.game(done.finish())?;
        }
        let log = open.get_or_insert_with(|| Log::new(line));
        if let Some(today) = today.as_ref().filter(|_| log.game.date.is_none()) {
            log.game.set_date(today);
        }
        match names.and_then(|names| names.split_once("\tvs\t").or(names.split_once(" vs "))) {
            Some((defenders, attackers)) => {
                log.game.players = [attackers, defenders].map(|name| name.trim().to_owned())
            }
            None => log.take_message(message, line),
        }
    }
    open.map_or(Ok(()), |log| sink.game(log.finish()))
}
