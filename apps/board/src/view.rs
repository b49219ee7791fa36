//! A game as the page sends it, and as the page draws it.

use serde::Deserialize;
use serde_json::{Map, Value, json};
use tafl_engine::{Game, Kind, Move, Piece, Position, Reason, Rules, Side, Undo, Winner, WrittenMove};
use tafl_formats::OtgWriter;
use tafl_records::{Error, GameRecord, Result, with_overrides};

pub(crate) const MAX_PLIES: usize = 5000;

#[derive(Deserialize)]
pub(crate) struct Start {
    position: String,
    side: Side,
}

/// The server keeps no game: each request brings its own.
#[derive(Deserialize)]
pub(crate) struct Query {
    pub variant: String,
    pub start: Option<Start>,
    pub moves: Vec<String>,
    /// Whether the game went on, or ended otherwise, so that a repetition here did not count.
    #[serde(default)]
    pub goes_on: bool,
    /// The games that the page is looking through. Without it, the run's.
    pub archive: Option<String>,
    /// Its index, if it began as one of them.
    pub run_game: Option<usize>,
    /// For a move by the computer.
    #[serde(default)]
    pub level: usize,
    /// For a review, how many plies are done; for a puzzle, how many are left.
    #[serde(default)]
    pub plies: usize,
}

impl Query {
    pub fn replay(&self, rules: &Rules) -> Result<Game> {
        if self.moves.len() > MAX_PLIES {
            return Err(Error::Input(format!("the board shows games of up to {MAX_PLIES} plies")));
        }
        let start = self.start.as_ref().map(|start| Position::parse(rules, &start.position, start.side));
        let mut game = Game::from_position(start.transpose()?.unwrap_or_else(|| Position::start(rules)));
        for text in &self.moves {
            let mv = text.parse()?;
            check_stored_move(game.position(), mv)?;
            game.play_unchecked(mv);
        }
        Ok(game)
    }

    /// The game, with its past left out if that would end it when it went on.
    pub fn live(&self, game: &Game) -> Game {
        let mut game = game.clone();
        if self.goes_on {
            game.go_on();
        }
        game
    }
}

/// People's games can go on past a repetition, and those of tafl 0.1.0 past a fort that it missed.
fn check_stored_move(position: &Position, mv: Move) -> Result<()> {
    if position.ending().is_none_or(|ending| ending.reason != Reason::ExitFort) {
        return Ok(position.check(mv)?);
    }
    let fortless = with_overrides(position.rules(), &["exit_fort=false".to_owned()])?;
    Ok(Position::parse(&fortless, &position.record(), position.side_to_move())?.check(mv)?)
}

/// Such as `attacker`, or `defender knight`.
pub(crate) fn piece_name(piece: Piece, kind: Kind) -> String {
    let name = ["attacker", "defender", "king"][piece as usize];
    if kind.is_special() { format!("{name} {kind}") } else { name.to_owned() }
}

pub(crate) fn ending_words(winner: Winner, reason: Option<Reason>, rules: &Rules) -> String {
    let king = rules.king_title();
    let loser = if winner == Winner::Attackers { Side::Defenders } else { Side::Attackers };
    let why = match reason {
        Some(Reason::Escape) => format!("the {king} escaped"),
        Some(Reason::ExitFort) => format!("the {king} built a fort on the edge"),
        Some(Reason::KingCaptured) => format!("the {king} was captured"),
        Some(Reason::Encircled) => "the defenders were encircled".to_owned(),
        Some(Reason::NoMoves) => format!("the {loser} could not move"),
        Some(Reason::Repetition) => "the position was repeated".to_owned(),
        Some(Reason::QuietLimit) => "too many moves went by with no capture".to_owned(),
        Some(Reason::Resigned) => format!("the {loser} resigned"),
        Some(Reason::Timeout) => format!("the {loser} ran out of time"),
        Some(Reason::Forfeit) => format!("the {loser} forfeited"),
        Some(Reason::Agreed) => "the players agreed".to_owned(),
        _ => "so the record says".to_owned(),
    };
    match winner {
        Winner::Unfinished => "The game stopped here, unfinished.".to_owned(),
        Winner::Draw => format!("A draw: {why}."),
        _ => format!("The {winner} win: {why}."),
    }
}

fn last_move(made: &Undo) -> Value {
    let captured: Map<_, _> =
        made.captured().map(|(square, piece)| (square.to_string(), json!(piece_name(piece, Kind::Man)))).collect();
    json!({ "from": made.mv().from().to_string(), "to": made.mv().to().to_string(), "captured": captured, "text": WrittenMove::from(made).to_string() })
}

pub(crate) fn view(game: &Game, query: &Query) -> Value {
    let (last, game) = (game.played().last(), &query.live(game));
    let position = game.position();
    let legal = game.legal_moves().into_iter().map(|mv| {
        let is_lost = position.clone().make(mv).captured().any(|(square, _)| square == mv.to());
        json!({ "from": mv.from().to_string(), "to": mv.to().to_string(), "is_lost": is_lost })
    });
    let name = |square, piece| piece_name(piece, position.kind_on(square).unwrap_or(Kind::Man));
    let exits = position.king().filter(|_| game.ending().is_none()).map(|_| position.exits());
    json!({
        "position": position.record(),
        "side_to_move": position.side_to_move(),
        "pieces": position.pieces().map(|(square, piece)| (square.to_string(), json!(name(square, piece)))).collect::<Map<_, _>>(),
        "berserker": position.berserker().map(|square| square.to_string()),
        "legal": legal.collect::<Vec<_>>(),
        "last": last.map(last_move),
        "open_goals": exits.iter().flat_map(|exits| exits.moves()).map(|mv| mv.to().to_string()).collect::<Vec<_>>(),
        "ending": game.ending().map(|ending| json!({ "winner": ending.winner, "text": ending_words(ending.winner, Some(ending.reason), game.rules()) })),
    })
}

/// The rules, with this position as their start.
pub(crate) fn rules_from(position: &Position) -> Result<Rules> {
    let rules = position.rules();
    let mut builder = position.rules().to_builder();
    builder.set("board", &position.record())?;
    builder.set("first", position.side_to_move().name())?;
    if *position != Position::start(rules) {
        builder.rename(&format!("{} set-up", rules.name()));
    }
    Ok(builder.build()?)
}

/// The game as an OpenTafl record, and how OpenTafl's rules differ.
pub(crate) fn otg(game: &Game, stored: Option<&GameRecord>) -> Result<Value> {
    let mut record = stored.cloned().unwrap_or_else(|| GameRecord::new(0, "", ""));
    record.played = game.played().to_vec();
    if let Some(ending) = game.ending().filter(|_| stored.is_none()) {
        record.winner = ending.winner;
        record.reason = Some(ending.reason);
    }
    let writer = OtgWriter::nearest(&rules_from(&game.start())?)?;
    Ok(json!({ "text": writer.write(&record), "warnings": writer.warnings() }))
}
