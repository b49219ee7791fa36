//! How well an agent's moves and values agree with recorded games.
//!
//! `cargo run --release --example agreement -- positions.csv...`, for tables from `tafl export`.
//! Only games that one side won count.

use std::error::Error;

use serde::Deserialize;

#[derive(Deserialize)]
struct Row {
    ply: usize,
    plies: usize,
    side_to_move: String,
    value: f64,
    best_move: String,
    r#move: String,
    winner: String,
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// The chance that a game the defenders won is valued above one that they lost.
fn area_under_curve(games: &[(f64, f64)]) -> f64 {
    let values = |result: f64| games.iter().filter(move |game| game.1 == result).map(|game| game.0);
    mean(values(1.0).flat_map(|won| values(0.0).map(move |lost| f64::from(won > lost) + f64::from(won == lost) / 2.0)))
}

fn main() -> Result<(), Box<dyn Error>> {
    for path in std::env::args().skip(1) {
        let (mut picks, mut halfway) = (Vec::new(), Vec::new());
        for row in csv::Reader::from_path(&path)?.deserialize() {
            let row: Row = row?;
            if row.side_to_move == row.winner {
                picks.push(f64::from(row.best_move == row.r#move));
            }
            if row.ply == row.plies / 2 && ["attackers", "defenders"].contains(&row.winner.as_str()) {
                halfway.push((row.value, f64::from(row.winner == "defenders")));
            }
        }
        let brier = |guess: &dyn Fn(f64) -> f64| mean(halfway.iter().map(|game| (guess(game.0) - game.1).powi(2)));
        let usual = mean(halfway.iter().map(|game| game.1));
        let called = mean(halfway.iter().map(|game| f64::from(game.0.round() == game.1)));
        println!("{path}");
        println!("  picks {:.1}% of the winner's {} moves", 100.0 * mean(picks.iter().copied()), picks.len());
        println!("  halfway through {} games, of which the defenders won {:.1}%:", halfway.len(), 100.0 * usual);
        println!("    names the winner in {:.1}%, AUC {:.3}", 100.0 * called, area_under_curve(&halfway));
        println!("    Brier score {:.3}, against {:.3} for a constant", brier(&|value| value), brier(&|_| usual));
    }
    Ok(())
}
