//! `tafl search`.

use std::time::Instant;

use clap::{Args, value_parser};
use serde_json::{Value, json};
use tafl_agents::{AgentSpec, Analysis, Forfeit, Variation};
use tafl_console::Answer;
use tafl_console::flags::{OutputFlag, PositionFlags};
use tafl_engine::{Dice, Game, Move, Side};
use tafl_jobs::Job;
use tafl_records::{Error, Result};

use crate::agents::{SearchFlags, prepare_or_strongest};
use crate::output::strings;

/// Show the best moves of a position, with their lines and scores
#[derive(Args)]
#[command(after_help = "Example:\n  tafl search --variant copenhagen --moves d1-d3 --agent neural:ms=2000 --lines 5")]
pub struct Search {
    /// Who searches, and for how long [default: neural:ms=1000, or the heuristic where no network is built in]
    #[arg(long)]
    agent: Option<AgentSpec>,
    /// How many of the best moves to show; mirror images count as one
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    lines: u16,
    #[command(flatten)]
    work: SearchFlags,
    #[command(flatten)]
    position: PositionFlags,
    #[command(flatten)]
    output: OutputFlag,
}

impl Search {
    pub fn run(self, job: &Job) -> Result<Answer> {
        let game = self.position.game()?;
        if let Some(ending) = game.ending() {
            return Err(Error::Input(format!(
                "there is nothing to search: the game is over ({}, {})",
                ending.winner, ending.reason
            )));
        }
        let entrant = prepare_or_strongest(self.agent.as_ref(), "ms=1000", game.rules())?.impartial();
        let agent = entrant.name();
        let mut dice = Dice::new(self.work.seed);
        let started = Instant::now();
        let forfeit = |cause: Forfeit| Error::System(format!("agent `{agent}` {cause}"));
        let is_in_book = entrant.book().is_some_and(|book| !book.moves(game.position()).is_empty())
            || entrant.book_choice(&game, &mut Dice::new(0)).map_err(forfeit)?.is_some();
        let Some((mut searcher, mut request)) = entrant.searcher().filter(|_| !is_in_book) else {
            let choice = entrant.create().choose(&game, &mut dice).map_err(forfeit)?;
            let mv = choice.mv;
            let score = choice.score.map(|score| score.defender_score(game.position().side_to_move()));
            let line = line_json(&game, &[mv], score, None);
            let text = format!("{mv}, by {agent}{}", if is_in_book { ", from its book" } else { "" });
            return self.output.answer(answer(agent, vec![line], None, started), text);
        };
        request.lines = self.lines.into();
        request.threads = self.work.threads.into();
        request.folds_mirror_images = true;
        // Ctrl-C gives the best line so far.
        request.stop = job.stop_flag();
        let analysis = searcher.search(&game, &request, &mut dice);
        let seconds = started.elapsed().as_secs_f64();
        let side = game.position().side_to_move();

        let line = |Variation { moves, score, .. }: &Variation| {
            line_json(&game, moves, Some(score.defender_score(side)), score.plies_to_end())
        };
        let json = answer(agent, analysis.variations.iter().map(line).collect(), Some(&analysis), started);
        let rows: String = analysis.variations.iter().map(|variation| describe(variation, side)).collect();
        let header = format!(
            "{side} to move; {agent} reached depth {}, with {} nodes in {seconds:.2} s",
            analysis.depth, analysis.nodes
        );
        self.output.answer(json, format_args!("{header}\n   defenders' score  line\n{rows}"))
    }
}

fn line_json(game: &Game, moves: &[Move], defender_score: Option<f64>, plies_to_end: Option<usize>) -> Value {
    json!({
        "best_move": moves[0].to_string(),
        "defender_score": defender_score,
        "plies_to_end": plies_to_end,
        "line": strings(moves),
        "mirror_images": strings(game.mirror_images(moves[0]).into_iter().filter(|&mv| mv != moves[0])),
    })
}

/// The best line's keys, beside all the lines. There is no analysis of a move that was not searched for.
fn answer(agent: &str, lines: Vec<Value>, analysis: Option<&Analysis>, started: Instant) -> Value {
    let mut json = lines[0].clone();
    json["agent"] = json!(agent);
    json["depth"] = json!(analysis.map(|analysis| analysis.depth));
    json["nodes"] = json!(analysis.map(|analysis| analysis.nodes));
    (json["seconds"], json["lines"]) = (json!(started.elapsed().as_secs_f64()), json!(lines));
    json
}

fn describe(variation: &Variation, side: Side) -> String {
    let score = variation.score.defender_score(side);
    let verdict = match variation.score.plies_to_end() {
        Some(plies) => format!("{} win in {plies}", if score > 0.5 { Side::Defenders } else { Side::Attackers }),
        None => format!("{:.1}%", 100.0 * score),
    };
    format!("{verdict:>19}  {}\n", strings(&variation.moves).join(" "))
}
