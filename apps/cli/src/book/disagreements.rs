//! `tafl book disagreements`.

use clap::{Args, value_parser};
use serde_json::json;
use tafl_agents::AgentSpec;
use tafl_books::Disagreement;
use tafl_console::Answer;
use tafl_console::flags::{OutputFlag, ThreadsFlag, positive};
use tafl_engine::{Game, Side};
use tafl_jobs::Job;
use tafl_records::{Error, Result};
use tafl_reports::{percent, score_text};

use super::BookFlags;
use crate::agents::prepare_or_strongest;

const PRINTED: usize = 20;

/// List the moves of a book's games that the engine thinks are poor
#[derive(Args)]
#[command(after_help = "Example:\n  tafl book disagreements my.book --for defenders")]
pub struct Disagreements {
    #[command(flatten)]
    book: BookFlags,
    /// Only from the position after these moves
    #[arg(long, default_value = "", hide_default_value = true)]
    moves: String,
    /// Only this side's moves: attackers or defenders
    #[arg(long = "for", visible_alias = "side", value_name = "SIDE")]
    side: Option<Side>,
    /// How often a move must have been played
    #[arg(long, default_value_t = 3, value_name = "GAMES", value_parser = value_parser!(u64).range(1..))]
    min_games: u64,
    /// How much expected score it must lose
    #[arg(long, default_value_t = 0.05, value_name = "SHARE", value_parser = share)]
    min_loss: f64,
    /// Who values the moves that the book has not [default: neural:nodes=200000, or the heuristic where no network is built in]
    #[arg(long)]
    agent: Option<AgentSpec>,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    output: OutputFlag,
}

fn share(text: &str) -> Result<f64, &'static str> {
    positive(text).ok().filter(|&share| share < 1.0).ok_or("give a number between 0 and 1, such as 0.05")
}

fn describe(found: &Disagreement) -> String {
    let Disagreement { side_to_move, mv, games, best_move, best_games, .. } = found;
    let place = if found.moves.is_empty() { "At the start".to_owned() } else { format!("After {}", found.moves) };
    let score = score_text([found.defender_score, found.ci_low, found.ci_high]);
    let loss = 100.0 * found.loss;
    let judge = if found.valued_by_book { "the book" } else { "a new search" };
    format!(
        "\n{place}, the {side_to_move} lose {loss:.0} points, by {judge}:\n  played  {mv:<10} value {}, games {games}, score {score}\n  engine  {best_move:<10} value {}, games {best_games}\n",
        percent(found.value),
        percent(found.best_value)
    )
}

impl Disagreements {
    pub fn run(self, job: &Job) -> Result<Answer> {
        let book = self.book.open()?;
        let mut game = Game::new(book.rules());
        game.play_written(&self.moves).map_err(|error| Error::input("--moves", error))?;
        let search = tafl_books::Disagreements {
            judge: prepare_or_strongest(self.agent.as_ref(), "nodes=200000", book.rules())?.impartial(),
            side: self.side,
            min_games: self.min_games,
            min_loss: self.min_loss,
            threads: self.threads.get(),
        };
        let (found, judged) = search.find(&book, &game, job)?;
        let more = if found.len() > PRINTED {
            format!("\nThese are the first {PRINTED}; --json has them all.")
        } else {
            String::new()
        };
        let text = match judged {
            0 => format!(
                "No move here was played in {} games. Lower --min-games, or add games with `tafl book build`.",
                self.min_games
            ),
            _ => format!(
                "The engine disagrees with {} of the {judged} moves judged. Values and scores are the defenders'.\n{}{more}",
                found.len(),
                found.iter().take(PRINTED).map(describe).collect::<String>()
            ),
        };
        self.output
            .answer(json!({ "variant": book.rules().name(), "moves_judged": judged, "disagreements": found }), text)
    }
}
