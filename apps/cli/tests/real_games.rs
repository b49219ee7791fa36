//! Other people's games, which are not part of the project. `make test-real-games GAMES=FOLDER` runs
//! these; `docs/development/testing.md` says what the folder holds.

#[path = "cli/support.rs"]
#[allow(dead_code)]
mod support;

use support::Desk;

fn file(name: &str) -> String {
    let folder = std::env::var("TAFL_REAL_GAMES").expect("TAFL_REAL_GAMES should name the folder of real games");
    shlex::try_quote(&format!("{folder}/{name}")).unwrap().into_owned()
}

#[test]
fn the_aagenielsen_lists_give_their_known_figures() {
    for (variant, results, plies, first_moves, commonest) in [
        ("copenhagen", [876, 473, 385, 3, 15], 43_119, 11, ["d1-d3", "672"]),
        ("brandubh", [262, 165, 92, 1, 4], 5_561, 3, ["d2-c2", "252"]),
    ] {
        let (desk, list) = (Desk::new(), file(&format!("{variant}.csv")));
        desk.refuses(&format!("import {list} --out run"), &format!("fit --variant {variant} better"));
        assert!(desk.json(&format!("import {list} --variant {variant} --out run"))["warnings"][0].is_null());
        let row = &desk.json("analyze run --out tables")["win_rates"][0];
        assert_eq!(
            ["games", "defender_wins", "attacker_wins", "draws", "unfinished"].map(|name| &row[name]),
            results.each_ref().map(|&count| serde_json::json!(count)).each_ref()
        );
        let product = |row: &support::Row| row["plies"].parse::<u64>().unwrap() * row["games"].parse::<u64>().unwrap();
        assert_eq!(desk.table("tables/game_lengths.csv").iter().map(product).sum::<u64>(), plies);
        let openings: Vec<_> =
            desk.table("tables/openings.csv").into_iter().filter(|row| row["depth"] == "1").collect();
        assert_eq!((openings.len(), [&*openings[0]["moves"], &*openings[0]["games"]]), (first_moves, commonest));
        assert_eq!(desk.json("export run --agent heuristic:depth=1 --out export")["positions"], plies);
    }
}

#[test]
fn the_opentafl_records_import_whole() {
    for (name, expected) in [
        ("Animals-Xerxes-Brandub-Triathlon-2015", ["Xerxes", "defenders", "resigned", "20"]),
        ("Ard-Ri-Escape-Puzzle", ["tuireann", "defenders", "escape", "18"]),
        ("Copenhagen-Escape-Puzzle", ["imported", "defenders", "escape", "18"]),
        ("Crust-vs-Schachus-Grandmasters-2015", ["Tim Millar", "defenders", "resigned", "68"]),
        ("Fish-Nasa-2015-Fetlar", ["Nasa", "defenders", "escape", "39"]),
    ] {
        let desk = Desk::new();
        desk.run(&format!("import {} --out run", file(&format!("opentafl/{name}.otg"))));
        let game = &desk.table("run/games.csv")[0];
        assert_eq!(["attackers", "winner", "reason", "plies"].map(|column| &game[column]), expected, "{name}");
    }
}

#[test]
fn the_losers_of_real_games_give_away_more_than_the_winners() {
    let desk = Desk::new();
    let numbers: Vec<String> = (0..262).step_by(10).map(|number| number.to_string()).collect();
    desk.run(&format!("import {} --variant brandubh --out run", file("brandubh.csv")));
    desk.run(&format!("review run --game {} --agent neural:nodes=500 --out review", numbers.join(",")));
    let (games, moves) = (desk.table("run/games.csv"), desk.table("review/moves.csv"));
    let mean_loss = |has_won: bool| {
        let own = moves
            .iter()
            .filter(|row| (games[row["game"].parse::<usize>().unwrap()]["winner"] == row["side"]) == has_won);
        own.clone().map(|row| row["loss"].parse::<f64>().unwrap()).sum::<f64>() / own.count() as f64
    };
    assert!(mean_loss(false) > mean_loss(true));
}
