//! `tafl show`.

use clap::Args;
use serde_json::json;
use tafl_console::Answer;
use tafl_console::flags::{OutputFlag, PositionFlags};
use tafl_engine::{Winner, WrittenMove};
use tafl_records::Result;

use crate::output::strings;

/// Show a position, its legal moves and its result
#[derive(Args)]
#[command(after_help = "Example:\n  tafl show --variant brandubh --moves \"d2-c2 c4-c3\"")]
pub struct Show {
    #[command(flatten)]
    position: PositionFlags,
    #[command(flatten)]
    output: OutputFlag,
}

impl Show {
    pub fn run(self) -> Result<Answer> {
        let game = self.position.game()?;
        let position = game.position();
        let last = game.played().last().map(WrittenMove::from);
        let mut moves = game.legal_moves();
        moves.sort_by_key(|mv| (mv.from(), mv.to()));
        let json = json!({
            "position": position.record(),
            "side_to_move": position.side_to_move(),
            "legal_moves": strings(&moves),
            "captured": strings(last.iter().flat_map(|last| &last.captured)),
            "winner": game.ending().map_or(Winner::Unfinished, |ending| ending.winner),
            "reason": game.ending().map(|ending| ending.reason),
        });
        let last = last.map_or(String::new(), |last| format!("After {last}: "));
        let state = match game.ending() {
            Some(ending) if ending.winner == Winner::Draw => format!("a draw ({})", ending.reason),
            Some(ending) => format!("the {} have won ({})", ending.winner, ending.reason),
            None => {
                let run = position
                    .berserker()
                    .map_or(String::new(), |square| format!(" again, as the piece on {square} is berserk"));
                format!("{} to move{run}, with {} legal moves", position.side_to_move(), moves.len())
            }
        };
        self.output.answer(json, format_args!("{position}\n\n{}\n{last}{state}", position.record()))
    }
}
