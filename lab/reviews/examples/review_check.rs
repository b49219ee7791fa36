//! Checks the reviews of every Nth game of a run: who loses more, and whether blunders stand under ten times the search.
//!
//! `cargo run --release --example review_check -- RUN N`

use tafl_agents::{Entrant, Limit, Request, Solver};
use tafl_engine::{Game, Position, Winner};
use tafl_records::{Error, Result, Run};
use tafl_reviews::{Critic, Judgement};

fn mean(values: &[f64]) -> String {
    format!("{:.4} of {}", values.iter().sum::<f64>() / values.len() as f64, values.len())
}

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let step = words.get(1).and_then(|word| word.parse().ok()).filter(|&step| step > 0);
    let step =
        step.ok_or_else(|| Error::Input("name a run, and which games to take, such as 10 for every tenth".to_owned()))?;
    let run = Run::open(words[0].as_ref())?;
    let rules = &run.manifest().rules;
    let judge = Entrant::prepare(&"neural".parse()?, rules)?.impartial();
    let (mut searcher, request) = judge.searcher().expect("`neural` searches");
    let with_nodes = |nodes| -> Request {
        let mut request = request.clone();
        request.limit = Limit::Nodes(nodes);
        request
    };
    let [mut winners, mut losers, mut blunders, mut lost_wins] = [const { Vec::new() }; 4];
    for record in run.games()?.step_by(step) {
        let (record, mut game) = (record?, Game::new(rules));
        let moves: Vec<_> = record.played.iter().map(|made| made.mv()).collect();
        let ends_by_the_rules = moves.iter().all(|&mv| game.play(mv).is_ok()) && game.ending().is_some();
        let critic = |nodes| Critic::new(Position::start(rules), moves.clone(), ends_by_the_rules, with_nodes(nodes));
        let usual = critic(Critic::NODES);
        let deep = critic(10 * Critic::NODES);
        let mut position = Position::start(rules);
        for (ply, &mv) in moves.iter().enumerate() {
            let review = usual.review(ply, &mut searcher);
            let is_blunder = review.judgement == Some(Judgement::Blunder);
            if matches!(record.winner, Winner::Attackers | Winner::Defenders) {
                if record.winner == review.mover.into() { &mut winners } else { &mut losers }.push(review.loss);
            }
            if is_blunder {
                blunders.push(f64::from(deep.review(ply, &mut searcher).judgement >= Some(Judgement::Mistake)));
            }
            position.make(mv);
            if review.puzzle.is_some_and(|puzzle| puzzle.plies <= 5) {
                let mut solver = Solver::new(41);
                solver.nodes = 20_000_000;
                let kept = solver.solve(&Game::from_position(position.clone())).proof;
                lost_wins
                    .extend(kept.is_none_or(|proof| proof.winner != review.mover).then_some(f64::from(is_blunder)));
            }
        }
    }
    println!("mean loss of the winners' moves: {}", mean(&winners));
    println!("mean loss of the losers' moves: {}", mean(&losers));
    println!("short wins thrown away that are blunders: {}", mean(&lost_wins));
    println!("blunders that stay mistakes: {}", mean(&blunders));
    Ok(())
}
