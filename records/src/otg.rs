//! Writing games as OpenTafl's `.otg` records.

use tafl_engine::{Game, Piece, Reason, Rules, Undo, Winner};

use crate::{GameRecord, Result};

/// Writes the games of one variant.
#[derive(Clone, Debug)]
pub struct OtgWriter {
    rules: Rules,
    rules_string: String,
    /// For a game that goes on where OpenTafl would end it by repetition.
    endless_rules_string: String,
    warnings: Vec<String>,
}

/// OpenTafl ends a tag at the first `]`.
fn tag(key: &str, value: &str) -> String {
    format!("[{key}:{}]\n", value.replace('[', "(").replace(']', ")").replace(char::is_control, " "))
}

fn notation(made: &Undo) -> String {
    let letter = |piece: Piece| if piece == Piece::King { "K" } else { "" };
    let captured: Vec<String> = made.captured().map(|(square, piece)| format!("{}{square}", letter(piece))).collect();
    format!("{}{}{}{}", letter(made.piece()), made.mv(), if made.is_capture() { "x" } else { "" }, captured.join("/"))
}

impl OtgWriter {
    /// Fails, saying what differs, if OpenTafl has no rules string for this variant.
    pub fn new(rules: &Rules) -> Result<OtgWriter> {
        let (rules_string, warnings) = rules.to_opentafl()?;
        let mut theirs = tafl_engine::RulesBuilder::opentafl(&rules_string)?;
        let rules = theirs.clone().build()?;
        theirs.set("repetition.result", "ignore")?;
        Ok(OtgWriter { rules, rules_string, endless_rules_string: theirs.build()?.to_opentafl()?.0, warnings })
    }

    /// The ways in which OpenTafl's repetition or quiet limit differs.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The text of a game's file.
    pub fn write(&self, game: &GameRecord) -> String {
        let result = match game.winner {
            Winner::Attackers => "1",
            Winner::Defenders => "-1",
            Winner::Draw => "0",
            Winner::Unfinished => "?",
        };
        let tags = [
            ("attackers", game.attackers.as_str()),
            ("defenders", &game.defenders),
            ("result", result),
            ("termination", game.reason.map_or("", Reason::name)),
            ("compiler", "tafl"),
            ("rules", if self.defies_repetition(game) { &self.endless_rules_string } else { &self.rules_string }),
        ];
        let mut text: String =
            tags.iter().filter(|(_, value)| !value.is_empty()).map(|(key, value)| tag(key, value)).collect();
        for (turn, moves) in (1..).zip(game.played.chunks(2)) {
            text += &format!("\n{turn}. {}", moves.iter().map(notation).collect::<Vec<_>>().join(" "));
        }
        text + "\n"
    }

    fn defies_repetition(&self, record: &GameRecord) -> bool {
        let mut game = Game::new(&self.rules);
        let goes_on = record.played.iter().any(|made| {
            let was_over = game.ending().is_some();
            game.play_unchecked(made.mv());
            was_over
        });
        goes_on || game.ending().is_some_and(|ending| ending.winner != record.winner)
    }
}
