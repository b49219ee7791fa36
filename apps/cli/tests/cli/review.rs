//! `tafl review`.

use tafl_agents::Solver;
use tafl_engine::{Game, Position, Rules, Side};

use crate::support::{Desk, Row};

const QUICK: &str = "--agent neural:nodes=300";

/// Careless players, who miss many wins.
fn careless_run() -> Desk {
    let desk = Desk::new();
    desk.run("selfplay --variant brandubh --attackers random --defenders random --games 4 --max-plies 40 --opening-plies 0 --out run");
    desk
}

fn game_at(row: &Row, side: &str) -> Game {
    let rules = Rules::preset("brandubh").unwrap();
    Game::from_position(Position::parse(&rules, &row["position"], row[side].parse().unwrap()).unwrap())
}

fn wins(game: &Game, side: Side, plies: usize) -> bool {
    let mut solver = Solver::new(plies);
    solver.megabytes = 1;
    solver.solve(game).proof.is_some_and(|proof| proof.winner == side)
}

#[test]
fn a_missed_win_is_a_blunder_and_each_puzzle_has_every_winning_move() {
    let desk = careless_run();
    let found = desk.json(&format!("review run {QUICK} --out review"));
    let (moves, puzzles) = (desk.table("review/moves.csv"), desk.table("review/puzzles.csv"));
    let blunders = moves.iter().filter(|row| row["judgement"] == "blunder").count();
    assert_eq!([&found["games"], &found["blunders"], &found["puzzles"]], [4, blunders, puzzles.len()]);
    let mut missed = 0;
    for row in &moves {
        let mut game = game_at(row, "side");
        let mover = game.position().side_to_move();
        let could_win = wins(&game, mover, 5);
        game.play_written(&row["move"]).unwrap();
        if could_win && wins(&game, mover, 4) {
            assert_eq!([&row["loss"], &row["judgement"]], ["0.0", ""], "{row:?}");
        } else if could_win && wins(&game, !mover, 5) {
            assert_eq!([&row["loss"], &row["judgement"]], ["1.0", "blunder"], "{row:?}");
        }
        if !row["missed_win"].is_empty() {
            assert!(could_win && !wins(&game, mover, 6) && row["judgement"] == "blunder", "{row:?}");
            missed += 1;
        }
    }
    assert!(missed > 3 && puzzles.len() > 3);
    for row in &puzzles {
        let (game, plies) = (game_at(row, "side_to_move"), row["plies"].parse::<usize>().unwrap());
        let mover = game.position().side_to_move();
        let is_winning = |mv: &String| {
            let mut next = game.clone();
            next.play_written(mv).unwrap();
            wins(&next, mover, plies - 1)
        };
        let winning: Vec<String> = game.legal_moves().iter().map(ToString::to_string).filter(is_winning).collect();
        assert_eq!(row["winning_moves"], winning.join(" "));
        assert!(!wins(&game, mover, plies - 1));
    }
}

#[test]
fn accuracy_counts_every_fault_even_in_a_won_position() {
    let desk = careless_run();
    desk.run(&format!("review run {QUICK} --out review"));
    let is_won = |row: &Row| !(0.05..=0.95).contains(&row["best_defender_score"].parse::<f64>().unwrap());
    assert!(desk.table("review/moves.csv").iter().any(|row| row["judgement"] == "blunder" && is_won(row)));
    let players = desk.table("review/players.csv");
    assert_eq!(players.len(), 2);
    for row in players {
        let number = |column: &str| row[column].parse::<f64>().unwrap();
        let faults = number("inaccuracies") + number("mistakes") + number("blunders");
        assert_eq!((number("undecided_moves") * (1.0 - number("accuracy"))).round(), faults, "{row:?}");
    }
}

#[test]
fn a_review_is_the_same_on_any_threads_and_after_a_kill_and_its_games_are_read_back() {
    let desk = careless_run();
    desk.run(&format!("review run {QUICK} --game 0,1 --threads 1 --out whole"));
    desk.run(&format!("review run {QUICK} --game 0 --threads 3 --out parts"));
    desk.write("parts/reviewed.jsonl", desk.read("parts/reviewed.jsonl") + "{\"game\":1,\"fing");
    desk.run(&format!("review run {QUICK} --game 0,1 --threads 3 --out parts"));
    for file in ["moves.csv", "puzzles.csv", "players.csv", "reviewed.jsonl", "game-000001.otg"] {
        assert_eq!(desk.read(&format!("whole/{file}")), desk.read(&format!("parts/{file}")));
    }
    desk.refuses(&format!("review run {QUICK} --game 1 --out parts"), "different games");
    desk.refuses("review run --agent neural:nodes=301 --out parts", "different --agent");
    assert!(desk.read("whole/game-000000.otg").contains("A blunder: "));
    desk.run("import whole --out again");
    assert_eq!(desk.table("again/games.csv")[1]["moves"], desk.table("run/games.csv")[1]["moves"]);
}

#[test]
fn one_players_games_are_picked_from_a_file_and_names_stay_text() {
    let desk = Desk::new();
    let games = "attackers,defenders,moves,result\n=Al,<b>Bo,d2-c2 e4-e2,White resigns\nCy,=Al,d1-c1 d3-e3 d2-e2,Black resigns\nCy,Di,d2-c2,White resigns\n";
    desk.write("games.txt", games);
    let review = format!("review games.txt --variant brandubh {QUICK}");
    assert_eq!(desk.json(&format!("{review} --player =al --out review"))["moves"], 5);
    let players = desk.table("review/players.csv");
    let own: Vec<_> = players.iter().filter(|row| row["player"] == "'=Al").map(|row| &row["side"]).collect();
    assert_eq!(own, ["attackers", "defenders"]);
    assert!(desk.read("review/report.html").contains("&lt;b&gt;Bo"));
    desk.refuses(&format!("{review} --player Ann --out other"), "their players include =Al, <b>Bo, Cy, Di");
    desk.refuses(&format!("{review} --game 3 --out other"), "no game 3");
    desk.refuses("review games.txt --variant brandubh --agent random --out other", "needs the search");
    assert!(!desk.path("other").exists());
}

#[test]
fn nobody_is_blamed_for_a_repetition_that_did_not_count_where_the_game_was_played() {
    let desk = Desk::new();
    desk.write("game.txt", format!("{} d1-d3 White resigns", "d1-d2 f4-f3 d2-d1 f3-f4 ".repeat(2)));
    desk.run(&format!("review game.txt --variant copenhagen {QUICK} --out review"));
    let moves = desk.table("review/moves.csv");
    assert_eq!(moves.len(), 9);
    assert!(moves.iter().all(|row| row["loss"].parse::<f64>().unwrap() < 0.4), "{moves:?}");
}

#[test]
fn nobody_is_blamed_for_the_random_plies_of_an_opening() {
    let desk = Desk::new();
    desk.run("selfplay --variant brandubh --attackers random --defenders random --games 3 --opening-plies 10 --max-plies 11 --out run");
    let found = desk.json(&format!("review run {QUICK} --out review"));
    let given: Vec<Row> = desk.table("review/moves.csv").into_iter().filter(|row| row["is_opening"] == "1").collect();
    assert!(given.iter().any(|row| row["loss"].parse::<f64>().unwrap() > 0.1));
    assert!(given.iter().all(|row| row["judgement"].is_empty()) && found["moves"] == 3);
}

#[test]
fn a_format_1_review_is_carried_on() {
    let desk = Desk::with_samples();
    let before = desk.read("format-1/review/reviewed.jsonl");
    assert_eq!(desk.json("review format-1/run --agent heuristic:depth=1 --out format-1/review")["games"], 4);
    assert!(!before.is_empty() && desk.read("format-1/review/reviewed.jsonl").starts_with(&before));
}

#[test]
fn games_that_an_earlier_fort_rule_judged_are_reviewed() {
    let desk = Desk::with_samples();
    for run in ["false-fort", "missed-fort"] {
        assert_eq!(desk.json(&format!("review format-1/{run} --agent heuristic:depth=1 --out {run}"))["games"], 1);
    }
}
